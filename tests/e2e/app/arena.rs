//! The screens of Forsaken Arena.

use super::{Player, launch};
use crate::{arena::PLAIN, support::Sandbox};
use defs::Button::*;
use runtime::Event;

/// Installs a mod of `defs`, and of `script` as a behaviour of the match, in which no bot moves.
fn match_view(sandbox: &Sandbox, defs: &str, script: &str) {
    let still = r#"Patch(id: "arena:hunt", bot: Delete, behaviours: {"stage": (script: "stage.luau")})"#;
    sandbox.pack("home/mods/stage", r#"needs: {"arena": "*"}"#, &format!("[{PLAIN} {still}, {defs}]"));
    sandbox.write("home/mods/stage/stage.luau", super::script(script));
}

fn in_lobby(sandbox: &Sandbox, coins: u32) -> Player {
    sandbox.write("home/saves/arena.ron", format!(r#"(format: 1, data: {{"coins": Number({coins})}})"#));
    Player::new(launch(sandbox, Some("arena:lobby"), &[]))
}

fn in_match(sandbox: &Sandbox) -> Player {
    Player::new(launch(sandbox, Some("arena:hunt"), &[]))
}

impl Player {
    fn count(&self, words: &str) -> usize {
        self.words().iter().filter(|text| **text == words).count()
    }

    fn character(&self) -> &str {
        &self.world().content[self.world().seats[0].character.unwrap()].id
    }
}

#[test]
fn a_gamepad_alone_buys_chief_and_starts_a_match_as_him() {
    let sandbox = Sandbox::new();
    let mut player = in_lobby(&sandbox, 125);
    player.tap(PadLeftBumper);
    player.expect(&["Chief", "Sentinel", "120", "OWNED", "Buy", "LB"]);
    player.tap_each(&[PadSouth, PadSouth, PadEast, PadWest]);
    player.expect(&["Fist", "Damage 30", "Stunned 4s", "Miss: Slowness III 3s", "Cooldown 45s"]);
    assert_eq!((player.count("5"), player.times_heard("arena:buy_sound")), (2, 1), "the balance, and a choice");
    player.tap_each(&[PadEast, PadNorth]);
    assert_eq!((player.character(), &player.log[..]), ("arena:chief", &[][..]));
}

#[test]
fn what_is_too_dear_is_refused_and_a_mods_character_is_on_sale_with_its_own_figures() {
    let sandbox = Sandbox::new();
    let defs = r#"Character(id: "imp", like: "arena:survivor", name: "Imp", price: 77, carries: {"q": (id: "arena:burst")}),
        Patch(id: "arena:burst", cooldown: 12.5)"#;
    match_view(&sandbox, defs, "");
    let mut player = in_lobby(&sandbox, 76);
    player.tap_each(&[Q, Enter]);
    player.expect(&["Imp", "77", "76"]);
    assert_eq!((player.times_heard("arena:refuse_sound"), player.times_heard("arena:buy_sound")), (1, 0));
    player.tap_each(&[Up, Enter]);
    player.expect(&["Cooldown 12.5s", "Speed V 1s"]);
}

#[test]
fn a_gamepad_alone_buys_a_mods_perk_and_brings_it_to_a_match_on_another_day() {
    let sandbox = Sandbox::new();
    let boots = r#"Passive(id: "boots", name: "Boots", tags: ["survivor_perk"], price: 50, modifiers: {"speed": (percent: 5)})"#;
    match_view(&sandbox, boots, "");
    let mut player = in_lobby(&sandbox, 57);
    player.tap(PadLeftTrigger);
    player.expect(&["Boots", "Pace +5%", "Marathon", "Stamina +15%"]);
    player.tap_each(&[PadDown, PadRight, PadSouth, PadSouth]);
    assert_eq!((player.count("Equipped"), player.times_heard("arena:buy_sound")), (2, 1));
    player.wait(1.0);
    drop(player);

    let mut player = Player::new(launch(&sandbox, Some("arena:lobby"), &[]));
    player.expect(&["7"]);
    player.tap(PadNorth);
    player.send([Event::Down(PadSelect)]);
    player.play_until(|player| player.sees("Boots") && player.sees("Marathon"));
}

#[test]
fn the_mouse_alone_tries_an_unowned_survivor_in_the_practice_room() {
    let sandbox = Sandbox::new();
    let mut player = in_lobby(&sandbox, 0);
    ["Practice", "Set up", "Shade", "Bandage", "Done"].into_iter().for_each(|words| player.click(words));
    player.expect(&["Backtrack", "Bandage", "Killer dummy"]);
    player.tap(T);
    player.expect(&["75", "Bandaged"]);
    player.click("Set up");
    player.click("Reset");
    player.play_until(|player| !player.sees("Bandaged") && player.count("75") == 0);
    assert_eq!((player.character(), &player.log[..]), ("arena:shade", &[][..]));
}

#[test]
fn the_mouse_alone_picks_the_killer_and_the_number_of_survivors() {
    let sandbox = Sandbox::new();
    let mut player = in_lobby(&sandbox, 0);
    ["Ready Up", "Killer", "3", "Start Match"].into_iter().for_each(|words| player.click(words));
    assert_eq!((player.character(), player.world().seats.len()), ("arena:parasite", 4));
    player.expect(&["5000/5000", "4:00", "LMB", "Swipe", "Mimic", "Slime Throw"]);
    assert!(!player.sees("You"), "a disguise has no nameplate");
}

#[test]
fn the_volume_is_the_programs_and_data_is_reset_only_when_that_is_confirmed() {
    let sandbox = Sandbox::new();
    let mut player = in_lobby(&sandbox, 321);
    let loud = player.volume;
    player.tap_each(&[Tab, Left]);
    assert!(player.volume < loud);
    player.click("Reset Data");
    player.tap(Enter);
    player.expect(&["321", "Controls", "WASD"]);
    player.click("Reset Data");
    player.click("Erase");
    assert_eq!((player.count("321"), player.count("0")), (0, 1));
}

#[test]
fn the_hud_counts_down_teaches_and_lists_statuses_and_cooldowns() {
    let sandbox = Sandbox::new();
    let script = r#"function it.start(self) self:after(4, "wound") end
        function it.wound() world.seats[1].entity:attach("arena:bleeding", { level = 4 }) end"#;
    match_view(&sandbox, "", script);
    let mut player = in_match(&sandbox);
    for words in ["3", "2", "1", "HUNT!", "Bleeding", "IV"] {
        player.play_until(|player| player.count(words) == 1);
    }
    player.expect(&["Move", "WASD"]);
    player.tap_each(&[D, Q]);
    player.expect(&["Hold to sprint", "60"]);
    player.send([Event::Down(Tab)]);
    player.expect(&["Regeneration I 5s", "Slowness I 5s"]);
    assert_eq!(player.log, [""; 0]);
}

#[test]
fn the_dead_spectate_and_fast_forward_through_last_man_standing_to_their_coins() {
    let sandbox = Sandbox::new();
    let script = r#"function it.start(self) self:after(4, "cull") end
        function it.cull() for seat = 1, 5 do world.seats[seat].entity.hp = 0 end end"#;
    match_view(&sandbox, "", script);
    let mut player = in_match(&sandbox);
    player.play_until(|player| player.sees("SPECTATING"));
    player.expect(&["LAST MAN STANDING", "1:13"]);
    player.tap(D);
    player.expect(&["5000/5000"]);
    player.tap_each(&[Shift, Shift]);
    player.wait(11.0);
    player.expect(&["SURVIVORS WIN", "Time survived", "0:01", "Damage dealt", "Damage taken", "Kills"]);
    assert!(!player.sees("+50"), "the coins are still being counted");
    player.play_until(|player| player.sees("+50"));
    assert_eq!(player.times_heard("arena:last_man_music"), 1);
    player.click("Return to Lobby");
    player.expect(&["Ready Up", "50"]);
    assert_eq!(player.log, [""; 0]);
}

#[test]
fn a_killer_behind_a_wall_is_heard_but_not_drawn() {
    let sandbox = Sandbox::new();
    let defs = r##"Map(id: "field", size: (2000, 2000), legend: {'#': (solid: true, opaque: true)}),
        Patch(id: "arena:hunt", map: "field"),
        Patch(id: "arena:parasite", carries: Remove("p"), look: Replace((fill: "#123456")))"##;
    let script = r##"function it.start(self) self:after(0, "place") self:after(2, "build") end
        function it.place() world.seats[1].entity.pos, world.seats[7].entity.pos = vec(900, 900), vec(1100, 900) end
        function it.build() world.set_tile(vec(1020, 900), "#") end"##;
    match_view(&sandbox, defs, script);
    let mut player = in_match(&sandbox);
    let seen = |player: &Player| (player.drawn_in(0x123456).len(), player.count("Parasite"));
    player.wait(1.5);
    assert_eq!((seen(&player), player.times_heard("arena:chase_music")), ((1, 1), 1));
    player.wait(1.0);
    let beats = player.times_heard("arena:heartbeat_sound");
    player.wait(2.0);
    assert_eq!(seen(&player), (0, 0));
    assert!(player.times_heard("arena:heartbeat_sound") >= beats + 2);
}
