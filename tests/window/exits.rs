//! Every way of ending the program keeps what the match has only just earned.

use crate::desktop::Desktop;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::{
    fs,
    io::{BufRead, BufReader, Lines},
    os::unix::process::ExitStatusExt,
    process::{ChildStderr, Command},
};

type Log = Lines<BufReader<ChildStderr>>;

/// Starts a match that counts its ticks in the save, under `wrapper` if there is one. Returns the game's stderr.
fn start(desktop: &mut Desktop, wrapper: Option<&str>) -> Log {
    let defs = r#"[Mode(id: "count", map: "field", script: "rules.luau", outcomes: ["end"]), Map(id: "field", size: (640, 480))]"#;
    let rules = r#"return { think = function()
        world.save("ticks", world.tick)
        if world.tick % 20 == 0 then print(`tick {world.tick}`) end
    end }"#;
    desktop.sandbox.pack("home/mods/clock", "", defs);
    desktop.sandbox.write("home/mods/clock/rules.luau", rules);
    let game = desktop.command();
    let mut command = Command::new("env");
    for (name, value) in game.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command.current_dir(desktop.sandbox.path("")).arg("--default-signal=HUP").args(wrapper);
    command.arg(game.get_program()).args(["play", "clock:count"]);
    BufReader::new(desktop.start_piped(&mut command)).lines()
}

#[track_caller]
fn await_tick(log: &mut Log, tick: u32) {
    assert!(log.any(|line| line.unwrap().contains(&format!("tick {tick}"))), "it ended before tick {tick}");
}

#[track_caller]
fn assert_kept(desktop: &Desktop, tick: u32) {
    let save = fs::read_to_string(desktop.sandbox.path("home/saves/clock.ron")).expect("there is a save");
    let number = save.split("Number(").nth(1).and_then(|rest| rest.split(')').next());
    assert!(number.unwrap().parse::<f64>().unwrap() >= tick.into(), "{save}");
}

#[test]
#[ignore = "needs Xvfb"]
fn signals_keep_it_even_with_the_terminal_gone() {
    for (name, number) in [("TERM", SIGTERM), ("INT", SIGINT), ("HUP", SIGHUP)] {
        let mut desktop = Desktop::new();
        let mut log = start(&mut desktop, None);
        await_tick(&mut log, 20);
        drop(log);
        desktop.signal_game(name);
        desktop.signal_game(name);
        assert_eq!(desktop.exit_status().signal(), Some(number));
        assert_kept(&desktop, 20);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_signal_keeps_it_while_the_display_does_not_answer() {
    let mut desktop = Desktop::new();
    let mut log = start(&mut desktop, None);
    await_tick(&mut log, 20);
    desktop.signal_server("STOP");
    desktop.signal_game("TERM");
    assert_eq!(desktop.exit_status().signal(), Some(SIGTERM));
    assert_kept(&desktop, 20);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_lost_display_keeps_it_and_is_no_crash() {
    let mut desktop = Desktop::new();
    let mut log = start(&mut desktop, None);
    await_tick(&mut log, 20);
    desktop.signal_server("KILL");
    assert_eq!(desktop.exit_code(), Some(1));
    assert_kept(&desktop, 20);
    assert_eq!(log.last().unwrap().unwrap(), "error: the connection to the display was lost");
    assert!(!desktop.sandbox.path("home/crashes").exists());
}

#[test]
#[ignore = "needs Xvfb"]
fn a_window_that_another_program_destroys_keeps_it() {
    let mut desktop = Desktop::new();
    let mut log = start(&mut desktop, None);
    desktop.until("the window opens", || desktop.xdotool("getactivewindow getwindowname") == "Gloaming");
    await_tick(&mut log, 20);
    desktop.xdotool("getactivewindow windowclose");
    desktop.exit_status();
    assert_kept(&desktop, 20);
    assert!(!desktop.sandbox.path("home/crashes").exists());
}

#[test]
#[ignore = "needs Xvfb"]
fn under_nohup_the_game_outlives_its_terminal() {
    let mut desktop = Desktop::new();
    let mut log = start(&mut desktop, Some("nohup"));
    await_tick(&mut log, 20);
    desktop.signal_game("HUP");
    await_tick(&mut log, 80);
    desktop.signal_game("TERM");
    assert_eq!(desktop.exit_status().signal(), Some(SIGTERM));
    assert_kept(&desktop, 80);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_window_that_is_closed_with_something_unsaved_asks_first_and_ends_in_failure() {
    /// The colour of the question's heading and its edge.
    const ALARM: u32 = 0xff6b6b;
    let mut desktop = Desktop::new();
    desktop.sandbox.write("home/saves", "a file where the folder should be");
    let mut log = start(&mut desktop, None);
    desktop.until("the window opens", || desktop.xdotool("getactivewindow getwindowname") == "Gloaming");
    await_tick(&mut log, 20);
    desktop.xdotool("key alt+F4");
    desktop.until("the question shows", || desktop.picture().find(ALARM).is_some());
    desktop.xdotool("key Right Right Return");
    assert_eq!(desktop.exit_code(), Some(1));
    assert_eq!(log.last().unwrap().unwrap(), "error: not everything could be saved");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_signal_ends_a_game_that_is_blocked_on_its_terminal() {
    let mut desktop = Desktop::new();
    let mut log = start(&mut desktop, None);
    await_tick(&mut log, 20);
    let flood = r#"return { think = function() for _ = 1, 2000 do print(string.rep("tick 0 ", 20)) end end }"#;
    desktop.sandbox.write("home/mods/clock/rules.luau", flood);
    await_tick(&mut log, 0);
    desktop.signal_game("TERM");
    assert_eq!(desktop.exit_status().signal(), Some(SIGTERM));
}
