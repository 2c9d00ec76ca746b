//! The Controls screen, and what it changes.

use super::*;
use defs::Button::*;
use runtime::Touch;

impl Player {
    fn in_hunt(sandbox: &Sandbox) -> Self {
        let mut player = Self::new(launch(sandbox, Some("arena:hunt"), &["arena:hunt.bot=Delete"]));
        player.play_until(|player| player.sees("HUNT!"));
        player
    }

    /// From the hall or the pause menu.
    fn open_controls(&mut self, page: &str) {
        for words in ["Settings", "Controls", page] {
            self.click(words);
            self.wait(0.2);
        }
    }

    /// Clicks the cell that shows `words` on the line of `action`.
    #[track_caller]
    fn click_cell(&mut self, action: &str, words: &str) {
        let line = self.place_of(action).y;
        let cell = self.app.words(0).iter().rfind(|(text, at)| **text == *words && (at.centre().y - line).abs() < 4.0);
        let at = cell.unwrap_or_else(|| panic!("no `{words}` by `{action}` in {:?}", self.words())).1.centre();
        self.send([Event::Pointer(at), Event::Down(MouseLeft), Event::Up(MouseLeft)]);
    }

    #[track_caller]
    fn rebind(&mut self, action: &str, old: &str, new: Button) {
        self.click_cell(action, old);
        self.tap(new);
    }

    fn resume(&mut self) {
        (0..3).for_each(|_| self.tap(Escape));
    }

    fn holds(&self, action: &str) -> bool {
        self.world().seats[0].holds(self.world().content.find(action).unwrap())
    }
}

#[test]
fn a_rebound_key_replaces_the_old_one_in_the_match_and_its_prompts_and_outlasts_the_program() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_hall(&sandbox);
    player.open_controls("General");
    player.rebind("Up", "W", I);
    player.click("Forsaken Arena");
    player.rebind("Sprint", "Shift", Control);
    player.rebind("First ability", "Q", Semicolon);
    assert!(!player.sees("!"), "{:?}", player.words());
    drop(player);

    Player::in_classic(&sandbox, &[]).expect(&["Move: IASD"]);
    let mut player = Player::in_hunt(&sandbox);
    assert!(player.words().contains(&";") && !player.words().contains(&"Q"), "{:?}", player.words());
    player.send([Event::Down(W), Event::Down(Shift)]);
    assert!(!player.holds("base:up") && !player.holds("arena:sprint"));
    player.send([Event::Down(I), Event::Down(Control)]);
    assert!(player.holds("base:up") && player.holds("arena:sprint"));
    assert_eq!(player.log, [""; 0]);
}

#[test]
fn a_conflict_is_named_on_both_sides_until_a_confirmed_reset() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_hall(&sandbox);
    player.open_controls("Forsaken Arena");
    player.rebind("Sprint", "Shift", Q);
    player.expect(&["! Q is also First ability", "! Q is also Sprint"]);
    assert!(!player.sees("is also Shop"), "the shop is in the lobby");
    player.click("Reset to defaults");
    player.expect(&["Q !"]);
    player.click("Press again to reset");
    assert!(player.sees("Shift") && !player.sees("!"));
}

#[test]
fn the_menus_can_not_be_locked() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_hall(&sandbox);
    player.open_controls("General");
    player.rebind("Confirm", "Enter", Enter);
    player.expect(&["Confirm would have no button of its own"]);
    player.tap(Escape);
    player.rebind("Mute", "···", PadSouth);
    assert!(!player.sees("Press a key"), "a button of the other device cancels");
    player.click_cell("Pause", "Start");
    player.wait(6.5);
    assert!(!player.sees("Press a gamepad"), "and so does waiting");

    // The two change places, since neither may be left without.
    player.rebind("Confirm", "A", PadEast);
    assert!(!player.sees("!"));
    player.tap(PadSouth);
    assert!(player.sees("Text size") && !player.sees("Gamepad"));
    player.tap(PadEast);
    player.expect(&["Gamepad"]);
}

#[test]
fn a_gamepad_alone_rebinds_one_of_its_buttons() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    let to_controls = [PadStart, PadDown, PadSouth].into_iter().chain([PadDown; 9]).chain([PadSouth]);
    to_controls.chain([PadDown, PadRight, PadRight, PadRight, PadSouth]).for_each(|button| player.tap(button));
    player.expect(&["Press a gamepad button"]);
    player.tap_each(&[PadNorth, PadEast, PadEast, PadEast]);
    player.send([Event::Down(PadNorth)]);
    assert_eq!(player.world().seats[0].input.movement, -Vec2::Y);
}

#[test]
fn a_toggled_action_stays_on_and_its_replay_needs_no_setting() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_hunt(&sandbox);
    player.tap(Escape);
    player.open_controls("Forsaken Arena");
    ["Sprint", "Interact"].into_iter().for_each(|action| player.click_cell(action, "Hold"));
    player.resume();

    player.tap_each(&[Shift, F]);
    player.wait(0.5);
    assert!(player.holds("arena:sprint") && player.holds("arena:interact"));
    player.send([Event::Down(D)]);
    assert!(player.holds("arena:sprint") && !player.holds("arena:interact"), "work ends with a step away");
    player.wait(0.5);
    player.tap(Shift);
    assert!(!player.holds("arena:sprint"));

    let hash = player.hash();
    drop(player);
    let file = runtime::replay::newest(&sandbox.path("home/replays")).unwrap();
    let mut timeline = runtime::Replay::open(&file).unwrap().timeline().unwrap();
    while !timeline.at_end() {
        timeline.advance().unwrap();
    }
    assert_eq!(timeline.game.hash(), hash);
}

#[test]
fn fingers_walk_sprint_aim_and_use_an_ability_at_once_and_losing_the_focus_pauses_the_hunt() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_hunt(&sandbox);
    let thumb = vec2(250.0, 500.0);
    player.send([Event::Touch(1, thumb, Touch::Start), Event::Touch(1, thumb + vec2(90.0, 0.0), Touch::Move)]);
    player.send([
        Event::Touch(2, player.place_of("Sprint"), Touch::Start),
        Event::Touch(3, vec2(900.0, 300.0), Touch::Start),
    ]);
    let input = &player.world().seats[0].input;
    assert!(input.movement == Vec2::X && input.aim.is_some() && player.holds("arena:sprint"));

    // The buttons stand three to a row, from the corner.
    let buttons = (0..6).map(|place| WINDOW - 62.0 - vec2((place % 3) as f32, (place / 3) as f32) * 102.0);
    let works = |at| {
        player.send([Event::Touch(4, at, Touch::Start)]);
        let held = player.holds("arena:ability_1");
        player.send([Event::Touch(4, at, Touch::End)]);
        held
    };
    assert!(buttons.into_iter().any(works));
    player.send([Event::Touch(2, thumb, Touch::End), Event::Touch(3, thumb, Touch::Cancel)]);
    let input = &player.world().seats[0].input;
    assert!(input.movement == Vec2::X && input.aim.is_none() && input.held.is_empty());

    player.send([Event::FocusLost]);
    let tick = player.world().tick;
    player.wait(0.5);
    assert!(player.sees("Paused") && player.world().tick == tick);
}
