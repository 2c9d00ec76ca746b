//! The hall, and Classic's screens and sounds.

use super::*;
use runtime::Touch;

/// The first gem brings the first cards.
const QUICK_LEVEL: [&str; 2] = ["night:classic.behaviours.levels.params.cost=2", "night:hero.magnet=900"];

fn at_the_cards(sandbox: &Sandbox) -> Player {
    let mut player = Player::in_classic(sandbox, &QUICK_LEVEL);
    player.play_until(|player| player.sees("Level up!"));
    player
}

/// The levels of the hero's weapons.
fn weapons(player: &Player) -> Vec<u32> {
    let world = player.world();
    world.carried(world.seats[0].entity().unwrap()).iter().map(|&id| world.attachment(id).unwrap().level()).collect()
}

#[test]
fn the_hall_leads_into_classic_and_back_and_out() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_hall(&sandbox);
    player.expect(&["Night Survivors"]);
    player.click("Classic");
    player.wait(1.0);
    player.expect(&["00:01", "Wave 1", "Lv.1", "0 / 50", "100"]);
    assert_eq!(player.times_heard("night:start_jingle"), 1);

    player.tap(Button::Escape);
    player.wait(0.2);
    player.click("Back to the hall");
    assert!(player.app.world().is_none() && !player.quit);
    player.click("Quit");
    assert!(player.quit);
}

#[test]
fn a_mode_with_no_card_and_no_screens_can_be_played_and_left() {
    let sandbox = Sandbox::new();
    let defs = r#"[Mode(id: "bare", name: "Bare Bones", map: "floor"), Map(id: "floor", size: (400, 400))]"#;
    sandbox.pack("home/mods/bare", "", defs);
    let mut player = Player::in_hall(&sandbox);
    player.expect(&["Bare Bones"]);
    player.click("Play");
    assert_eq!(player.world().setup.mode, "bare:bare");
    player.tap(Button::PadStart);
    player.expect(&["Back to the hall"]);
}

#[test]
fn cards_stop_time_and_ignore_a_pick_until_their_guard_has_passed() {
    let sandbox = Sandbox::new();
    let mut player = at_the_cards(&sandbox);
    player.expect(&["Magic Knife", "Lv.1 → Lv.2", "New weapon", "+40 HP"]);
    let tick = player.world().tick;
    player.tap(Button::Digit1);
    player.wait(1.0);
    assert_eq!((player.world().tick, weapons(&player), player.times_heard("night:level_up_sound")), (tick, vec![1], 1));

    player.tap(Button::Digit1);
    assert_eq!(weapons(&player), [2]);
    assert!(player.world().tick > tick);
}

#[test]
fn cards_take_a_click_a_tap_and_a_gamepad() {
    let picks: [fn(&mut Player); 3] = [
        |player| player.click("New weapon"),
        |player| {
            player.send([Touch::Start, Touch::End].map(|touch| Event::Touch(7, player.place_of("New weapon"), touch)))
        },
        |player| {
            player.send([Vec2::X, Vec2::ZERO].map(|left| Event::Sticks { left, right: Vec2::ZERO }));
            player.tap(Button::PadSouth);
        },
    ];
    for pick in picks {
        let sandbox = Sandbox::new();
        let mut player = at_the_cards(&sandbox);
        player.wait(0.5);
        pick(&mut player);
        assert_eq!(weapons(&player), [1, 1]);
    }
}

#[test]
fn space_pauses_and_resumes() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.tap(Button::Space);
    let tick = player.world().tick;
    player.wait(0.5);
    player.expect(&["Paused"]);
    assert_eq!(player.world().tick, tick);
    player.tap(Button::Space);
    assert!(player.world().tick > tick && !player.sees("Paused"));
}

#[test]
fn defeat_shows_the_figures_and_restarts() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &["night:hero.hp=1", "night:bat.hp=1000"]);
    player.play_until(|player| player.sees("You have fallen"));
    player.wait(0.5);
    player.expect(&["Time", "Kills", "Level"]);
    assert!(player.times_heard("night:hurt_sound") > 0);
    assert_eq!(player.times_heard("night:defeat_jingle"), 1);

    player.tap(Button::Enter);
    assert!(player.world().outcome.is_none() && player.world().tick < 5);
}

#[test]
fn victory_is_announced_in_the_system_language() {
    let sandbox = Sandbox::new();
    let launch = launch(&sandbox, Some("night:classic"), &["night:classic.params.seconds=5"]);
    let mut player = Player::new(Launch { language: Some("zh-CN".into()), ..launch });
    player.play_until(|player| player.sees("黎明到来"));
    player.expect(&["00:05", "击杀", "第 1 波"]);
    assert_eq!(player.times_heard("night:victory_jingle"), 1);
    assert!(player.times_heard("night:kill_sound") > 0);
}

#[test]
fn every_text_of_the_hall_and_classic_has_english_and_chinese() {
    let content = defs::Library::open(&Sources::bundled()).content(None).unwrap();
    let mut texts = 0;
    for (_, def) in content.defs().filter(|(_, def)| ["base", "night"].contains(&&*def.pack)) {
        let fields = if &*def.kind == "Text" { &["text"][..] } else { &["name", "description"] };
        for text in fields.iter().filter_map(|field| def.data.get(field)) {
            assert!(text.get("en").and(text.get("zh")).is_some(), "{} lacks a language", def.id);
            texts += 1;
        }
    }
    assert!(texts > 40);
}
