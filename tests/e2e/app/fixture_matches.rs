//! Whole matches of every bundled mode, and the saves of a player who has bought things, as each release wrote them.

use super::{fixtures::releases, *};
use crate::support::{copy, files_in, fixtures};
use runtime::{Cheat, Replay};
use sim::Profile;
use std::fs;

const MODES: [&str; 5] = ["night:classic", "night:long", "arena:hunt", "arena:practice", "arena:lobby"];

fn file_name(mode: &str) -> String {
    format!("matches/{}.replay", mode.replace(':', "-"))
}

/// The releases that have `folder` among their fixtures.
pub(super) fn releases_with(folder: &str) -> Vec<(String, Sandbox)> {
    let mut all = releases();
    all.retain(|(_, sandbox)| sandbox.path("home").join(folder).exists());
    assert!(!all.is_empty(), "no release has {folder}");
    all
}

#[test]
fn a_whole_match_of_each_short_mode_verifies() {
    for mode in MODES.into_iter().filter(|&mode| mode != "night:long") {
        let sandbox = Sandbox::new();
        play_a_whole_match(&sandbox, mode);
        sandbox.run(&["replay", "--verify"]).exits(0);
    }
}

#[test]
fn twenty_minutes_of_long_night_verify_and_stay_under_ten_megabytes() {
    let sandbox = Sandbox::new();
    play_a_whole_match(&sandbox, "night:long");
    sandbox.run(&["replay", "--export", "copy"]).exits(0);
    let summary = Replay::open(&sandbox.path("copy")).unwrap().summary;
    assert_eq!((summary.seconds, summary.outcome.as_deref(), summary.edits), (1200.0, Some("win"), 1));
    let bytes = fs::metadata(sandbox.path("copy")).unwrap().len();
    assert!(summary.checkpoints > 100 && bytes < 10_000_000, "{} checkpoints in {bytes} bytes", summary.checkpoints);
    sandbox.run(&["replay", "copy", "--verify"]).exits(0);
}

#[test]
fn purchases_boons_and_unlocks_are_still_there() {
    for (release, old) in releases_with("veteran") {
        let sandbox = Sandbox::new();
        copy(&old.path("home/veteran/saves"), &sandbox.path("home/saves"));
        let files = files_in(&sandbox.path("home/saves"));
        let expected: Profile =
            serde_json::from_slice(&fs::read(old.path("home/veteran/saves.json")).unwrap()).unwrap();
        assert_eq!(*Player::in_classic(&sandbox, &[]).world().setup.seats[0].profile, expected, "{release}");
        assert_eq!(files_in(&sandbox.path("home/saves")), files, "{release}");

        let mut player = Player::in_hall(&sandbox);
        player.click("Long Night");
        player.click("Codex");
        assert!(player.sees("Unlocked ") && !player.sees("Unlocked 0/"), "{release}: {:?}", player.words());
        player.tap(Button::Escape);
        player.click("Boons");
        player.expect(&["+5% → +10%"]);

        let mut player = Player::new(launch(&sandbox, Some("arena:lobby"), &[]));
        player.tap(Button::PadNorth);
        let character = player.world().seats[0].character.unwrap();
        assert_eq!(&*player.world().content[character].id, "arena:chief", "{release}");
    }
}

#[test]
#[ignore = "writes tests/fixtures, for a release with a new simulation"]
fn write_whole_matches() {
    let folder = fixtures().join(env!("CARGO_PKG_VERSION"));
    let sandbox = Sandbox::new();
    for name in ["matches", "veteran"] {
        fs::remove_dir_all(folder.join(name)).ok();
    }
    fs::create_dir_all(folder.join("matches")).unwrap();

    let profile = become_a_veteran(&sandbox);
    copy(&sandbox.path("home/saves"), &folder.join("veteran/saves"));
    fs::write(folder.join("veteran/saves.json"), serde_json::to_string(&profile).unwrap() + "\n").unwrap();

    fs::remove_dir_all(sandbox.path("home/replays")).unwrap();
    for mode in MODES {
        play_a_whole_match(&sandbox, mode);
        let recorded = runtime::replay::newest(&sandbox.path("home/replays")).unwrap();
        fs::copy(recorded, folder.join(file_name(mode))).unwrap();
    }
    copy(&sandbox.path("home/replays/files"), &folder.join("matches/files"));
}

/// Earns and spends in both games, and returns the profile that a next match would begin with.
fn become_a_veteran(sandbox: &Sandbox) -> Profile {
    let gift = r#"Patch(id: "night:long", behaviours: {"gift": (script: "rules.luau")})"#;
    install(sandbox, gift, "", "function it.start() world.add_metric('gold', 2000) end");
    let mut player = Player::new(launch(sandbox, Some("night:long"), &[]));
    while player.world().outcome.is_none() {
        player.fight_until(player.world().tick + 1);
    }
    player.wait(0.1);
    drop(player);
    fs::remove_dir_all(sandbox.path("home/mods/test")).unwrap();
    let mut player = Player::in_hall(sandbox);
    for words in ["Long Night", "Boons", "Might"] {
        player.click(words);
    }
    drop(player);

    sandbox.write("home/saves/arena.ron", r#"(format: 1, data: {"coins": Number(900)})"#);
    let mut player = Player::new(launch(sandbox, Some("arena:lobby"), &[]));
    player.tap_each(&[Button::PadLeftBumper, Button::PadSouth, Button::PadSouth, Button::PadEast]);
    player.tap_each(&[Button::PadLeftTrigger, Button::PadDown, Button::PadRight, Button::PadSouth, Button::PadSouth]);
    drop(player);
    Profile::clone(&Player::in_classic(sandbox, &[]).world().setup.seats[0].profile)
}

/// A person begins it, a number is edited, and the mode's bot plays the rest.
fn play_a_whole_match(sandbox: &Sandbox, mode: &str) {
    let mut player = Player::new(launch(sandbox, Some(mode), &[]));
    player.app.event(Event::Pointer(vec2(900.0, 200.0)));
    player.frame(DT);
    if mode == "arena:lobby" {
        // The fighting keys would open its menus.
        player.send([Event::Down(Button::A)]);
        player.wait(20.0);
        return;
    }
    player.fight_until(900);
    player.drag(if mode.starts_with("night") { "night:bat.speed" } else { "arena:burst.cooldown" }, 50.0);
    if mode == "arena:practice" {
        player.tap(Button::Backspace);
        player.fight_until(1800);
        return;
    }
    player.session().cheat(Cheat::Autopilot { seat: 0, on: true });
    if mode.starts_with("night") {
        let hero = player.world().seats[0].entity().unwrap();
        player.session().cheat(Cheat::Invulnerable(hero, true));
    }
    player.session().set_pace(16.0);
    while player.world().outcome.is_none() {
        assert!(player.world().tick < 150_000 && player.log.is_empty(), "{mode} does not end: {:?}", player.log);
        player.frame(0.1);
    }
}
