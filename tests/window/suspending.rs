//! Closing the window in the middle of a match, and continuing it.

use crate::{GOLD, HERO, desktop::Desktop};
use std::fs;

/// Starts the game, presses the hall's first button, and closes the pause menu that the match opens with.
fn start_and_continue(desktop: &mut Desktop) {
    desktop.start(&[]);
    desktop.until("the hall shows", || desktop.picture().find(GOLD).is_some());
    desktop.xdotool("key Return");
    desktop.until("the match shows under its pause menu", || {
        let picture = desktop.picture();
        picture.part(0, 0, 1280, 160).find(GOLD).is_none() && picture.find(GOLD).is_some()
    });
    desktop.xdotool("key Escape");
    desktop.until("the hero shows", || desktop.picture().find(HERO).is_some());
}

/// Walks with `key` until the hero's place on the screen is as wanted, and returns where the hero comes to rest.
fn walk(desktop: &Desktop, key: &str, is_far_enough: impl Fn(u32) -> bool) -> (u32, u32) {
    let hero = || desktop.picture().find(HERO);
    desktop.xdotool(&format!("keydown {key}"));
    desktop.until("the hero has walked", || hero().is_some_and(|(x, _)| is_far_enough(x)));
    desktop.xdotool(&format!("keyup {key}"));
    let rested = seconds_kept(desktop);
    desktop.until("the match is written twice more", || seconds_kept(desktop) > rested + 4.0);
    hero().unwrap()
}

/// How far into the match its file on disk is.
fn seconds_kept(desktop: &Desktop) -> f64 {
    let folders = fs::read_dir(desktop.sandbox.path("home/suspended")).into_iter().flatten();
    let files = folders.filter_map(|folder| fs::read(folder.unwrap().path().join("match")).ok());
    let labels = files.map(|bytes| {
        let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap();
        serde_json::from_slice::<serde_json::Value>(first_line).unwrap()
    });
    labels.map(|label| label["seconds"].as_f64().unwrap()).fold(0.0, f64::max)
}

#[track_caller]
fn assert_hero_is_at(desktop: &Desktop, (x, y): (u32, u32)) {
    let found = desktop.picture().find(HERO).unwrap();
    assert!(found.0.abs_diff(x) + found.1.abs_diff(y) < 8, "the hero is at {found:?}, not ({x}, {y})");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_match_is_continued_after_the_window_is_closed_and_after_the_game_is_killed() {
    let mut desktop = Desktop::new();
    // No enemies come, and the hero is too slow to reach the dark edge of the field between two pictures.
    let defs = r#"[Patch(id: "night:classic_waves", waves: 0), Patch(id: "night:hero", speed: 40)]"#;
    desktop.sandbox.pack("home/mods/calm", r#"needs: {"night": "*"}"#, defs);
    desktop.start(&["play", "night:classic"]);
    desktop.until("the match shows", || desktop.picture().find(HERO).is_some());
    let right = walk(&desktop, "d", |x| x > 700);
    assert_eq!(desktop.close(), Some(0));

    start_and_continue(&mut desktop);
    assert_hero_is_at(&desktop, right);
    let left = walk(&desktop, "a", |x| x < 600);
    desktop.kill();

    start_and_continue(&mut desktop);
    assert_hero_is_at(&desktop, left);
    assert_eq!(desktop.stderr(), "there is no sound device, so the game is silent\n");
}
