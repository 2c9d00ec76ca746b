//! Settings and profiles on disk.

use super::*;
use std::fs;

const SETTINGS: &str = "home/saves/base.ron";

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path(name)).unwrap()
}

#[test]
fn settings_are_changed_by_keys_alone_and_outlast_the_program() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_hall(&sandbox);
    use Button::{Down, Enter, Escape, Left};
    [Down, Down, Down, Left, Enter].into_iter().for_each(|key| player.tap(key));
    [Left, Left, Down, Down, Enter, Down, Enter, Escape].into_iter().for_each(|key| player.tap(key));
    assert!(!player.sees("语言"));
    drop(player);

    let player = Player::in_hall(&sandbox);
    player.expect(&["暗夜幸存者"]);
    assert!(player.fullscreen && (player.volume - 0.6).abs() < 1e-6);
}

#[test]
fn a_slider_follows_the_mouse() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_hall(&sandbox);
    player.click("Settings");
    player.wait(0.2);
    // A slider is shorter than a button by its figure.
    let middle = vec2(player.place_of("English").x - 30.0, player.place_of("Sound").y);
    player.send([Event::Pointer(middle), Event::Down(Button::MouseLeft)]);
    assert_eq!(player.volume, 0.5);
    player.send([Event::Pointer(WINDOW), Event::Up(Button::MouseLeft)]);
    assert_eq!(player.volume, 1.0);
}

#[test]
fn what_rules_save_is_there_for_the_next_match_even_after_their_pack_was_away() {
    let sandbox = Sandbox::new();
    let defs =
        format!(r#"{EXTRA_SCREEN}, Patch(id: "night:classic", behaviours: {{"count": (script: "rules.luau")}})"#);
    let rules = r#"function it.start() world.save("runs", (world.saved("runs") or 0) + 1) end"#;
    let add_mod =
        || install(&sandbox, &defs, r#"function it.draw() return { text = `Runs {app.saved("runs")}` } end"#, rules);
    add_mod();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.expect(&["Runs 1"]);
    player.tap(Button::Escape);
    player.wait(0.2);
    player.click("Restart");
    player.expect(&["Runs 2"]);
    drop(player);

    fs::remove_dir_all(sandbox.path("home/mods/test")).unwrap();
    Player::in_classic(&sandbox, &[]).tap(Button::M);
    add_mod();
    Player::in_classic(&sandbox, &[]).expect(&["Runs 3"]);
}

#[test]
fn a_damaged_save_is_kept_aside_and_nothing_is_lost() {
    let forged = r#"(format: 1, data: {"muted": Handle(Seat(9))})"#;
    for damage in ["", "\0\0\0\0", "(format: 1, data: {\"mu", r#"(format: 1, data: {"volume": Number(NaN)})"#, forged] {
        let sandbox = Sandbox::new();
        let mut player = Player::in_hall(&sandbox);
        player.tap(Button::F11);
        player.tap(Button::M);
        drop(player);
        let sound = read(&sandbox, SETTINGS);
        sandbox.write(SETTINGS, damage);

        let mut player = Player::in_hall(&sandbox);
        player.wait(0.1);
        player.expect(&["a damaged save was moved"]);
        assert!(player.fullscreen && player.volume == 0.0);
        assert_eq!((read(&sandbox, SETTINGS), &*read(&sandbox, "home/saves/base.ron.damaged-1")), (sound, damage));
    }
}

#[test]
fn when_the_backup_is_damaged_too_both_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, "one");
    sandbox.write("home/saves/base.ron.bak", "two");
    let mut player = Player::in_hall(&sandbox);
    player.tap(Button::M);
    player.expect(&["and so was its backup"]);
    drop(player);
    let kept =
        ["base.ron.damaged-1", "base.ron.bak.damaged-1"].map(|name| read(&sandbox, &format!("home/saves/{name}")));
    assert_eq!(kept, ["one", "two"]);
}

#[test]
fn a_save_or_a_backup_from_a_newer_version_is_never_overwritten() {
    let newer = "(format: 2, shelves: [1, 2, 3])";
    for name in [SETTINGS, "home/saves/base.ron.bak"] {
        let sandbox = Sandbox::new();
        sandbox.write(SETTINGS, "");
        sandbox.write(name, newer);
        let mut player = Player::in_hall(&sandbox);
        player.tap(Button::M);
        player.expect(&["was not saved: it was written by a newer version"]);
        assert_eq!(player.volume, 0.0);
        drop(player);
        assert_eq!(read(&sandbox, name), newer);
    }
}

#[test]
fn the_data_of_a_pack_that_is_switched_off_is_kept() {
    let (sandbox, coins) = (Sandbox::new(), r#"(format: 1, data: {"coins": Number(7)})"#);
    sandbox.write(SETTINGS, r#"(format: 1, data: {"packs": Table([(Text("arena"), Bool(false))])})"#);
    sandbox.write("home/saves/arena.ron", coins);
    let mut player = Player::in_classic(&sandbox, &[]);
    player.tap(Button::M);
    assert_eq!(player.world().setup.seats[0].profile["arena"]["coins"], sim::Data::Number(7.0));
    drop(player);
    assert_eq!(read(&sandbox, "home/saves/arena.ron"), coins);
}

/// What is saved of the coins that [`install_prize`] pays.
fn coins(sandbox: &Sandbox) -> sim::Data {
    Player::in_classic(sandbox, &[]).world().setup.seats[0].profile["test"]["coins"].clone()
}

#[test]
fn a_copy_that_was_open_all_along_builds_on_what_another_has_earned() {
    let sandbox = Sandbox::new();
    install_prize(&sandbox, 5);
    let mut waiting = Player::in_hall(&sandbox);
    Player::in_classic(&sandbox, &[]).wait(0.2);
    waiting.click("Classic");
    waiting.wait(0.2);
    assert_eq!(waiting.log, [""; 0]);
    drop(waiting);
    assert_eq!(coins(&sandbox), sim::Data::Number(10.0));
}

#[test]
fn matches_that_are_played_at_once_are_all_paid() {
    let sandbox = Sandbox::new();
    install_prize(&sandbox, 150);
    let mut slow = Player::in_classic(&sandbox, &[]);
    (0..2).for_each(|_| Player::in_classic(&sandbox, &[]).wait(3.0));
    slow.wait(3.0);
    assert_eq!(slow.log, [""; 0]);
    assert_eq!(coins(&sandbox), sim::Data::Number(15.0));
}

#[test]
fn tables_nested_to_the_limit_come_back_from_the_save_and_from_the_replay() {
    let sandbox = Sandbox::new();
    let rules = r#"function it.start()
        local deep = {}
        for _ = 2, 32 do deep = { deep } end
        world.save("deep", deep)
        world.save("deeper", { deep })
    end"#;
    install(&sandbox, RULES_OF_CLASSIC, "", rules);
    let first = Player::in_classic(&sandbox, &[]);
    assert!(first.log[0].contains("nest past the limit of 32"));
    let saved = first.world().seats[0].saved.changes()["test"].clone();
    drop(first);
    assert_eq!(Player::in_classic(&sandbox, &[]).world().setup.seats[0].profile["test"], saved);
    sandbox.run(&["replay", "--verify"]).exits(0);
}

#[test]
fn two_copies_of_the_game_keep_each_others_changes() {
    let sandbox = Sandbox::new();
    let (mut first, mut second) = (Player::in_hall(&sandbox), Player::in_hall(&sandbox));
    first.tap(Button::F11);
    second.tap(Button::M);
    drop((first, second));
    let third = Player::in_hall(&sandbox);
    assert!(third.fullscreen && third.volume == 0.0);
}

#[test]
fn a_save_that_can_not_be_written_is_reported_and_tried_again() {
    let sandbox = Sandbox::new();
    sandbox.write("home/saves", "a file where the folder should be");
    let mut player = Player::in_hall(&sandbox);
    player.tap(Button::F11);
    player.expect(&["was not saved"]);
    fs::remove_file(sandbox.path("home/saves")).unwrap();
    player.wait(2.5);
    assert!(Player::in_hall(&sandbox).fullscreen && player.log.len() == 1);
}

#[test]
fn a_pack_that_saves_without_end_is_stopped_at_the_limit() {
    let sandbox = Sandbox::new();
    let screen = "function it.draw() for n = 1, 50 do app.save(`{app.time} {n}`, string.rep('a', 60000)) end end";
    install(&sandbox, EXTRA_SCREEN, screen, "");
    let mut player = Player::in_classic(&sandbox, &[]);
    player.wait(0.2);
    assert_eq!(player.log, ["`test` can save no more: the limit is 8 MiB"]);
    drop(player);
    assert!((8_000_000..9_000_000).contains(&read(&sandbox, "home/saves/test.ron").len()));
}
