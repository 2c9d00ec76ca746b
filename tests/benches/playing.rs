//! What a player waits for, through the whole program but for its window.

use crate::trial::{Times, bundled_definitions, many, mebibytes, sources_with};
use defs::Sources;
use runtime::{App, Launch, Replay};
use sim::{Data, Setup, ticks};
use space::{DT, Vec2, vec2};
use std::time::Instant;

pub const WINDOW: Vec2 = vec2(1280.0, 720.0);

fn bundled() -> Launch {
    Launch { sources: Sources::bundled(), ..Launch::default() }
}

/// A match that a bot plays.
pub fn watch(mode: &str, options: Data, launch: Launch) -> App {
    let start = Some(Setup { mode: mode.into(), options, ..Setup::default() }.with_bots());
    App::new(Launch { start, seed: Some(1), ..launch }).unwrap()
}

/// Goes to `seconds` into the match, and returns the milliseconds that it took.
pub fn jump(app: &mut App, seconds: f64) -> f64 {
    let start = Instant::now();
    app.session().unwrap().jump(ticks(seconds));
    while app.session().unwrap().heading_for().is_some() {
        app.frame(0.0, WINDOW);
    }
    assert_eq!(app.world().unwrap().tick, ticks(seconds));
    start.elapsed().as_secs_f64() * 1e3
}

pub fn hall() {
    let [usual, large] = [0, bundled_definitions() * 9].map(|more| {
        let (pack, start) = (many(more, &[]), Instant::now());
        let mut app = App::new(Launch { sources: sources_with(&pack), ..Launch::default() }).unwrap();
        app.frame(DT, WINDOW);
        start.elapsed().as_secs_f64() * 1e3
    });
    println!("| start to the hall, and with ten times the definitions | {usual:.0} and {large:.0} ms |");
}

pub fn screens() {
    for (mode, minute) in [("night:classic", 10.0), ("night:long", 1.0), ("night:long", 18.0), ("arena:hunt", 1.0)] {
        let app = &mut watch(mode, Data::Nil, bundled());
        jump(app, minute * 60.0);
        let frames = Times::of(600, || _ = app.frame(DT, WINDOW));
        let (median, p99) = (frames.at(0.5), frames.at(0.99));
        println!(
            "| a frame of {mode} at minute {minute}: its tick, HUD and draw list | {median:.2} ms; p99 {p99:.2} |"
        );
    }
}

pub fn seeking() {
    for seconds in [110.0, 1100.0] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("match.replay");
        jump(&mut watch("night:classic", Data::Nil, Launch { record: Some(file.clone()), ..bundled() }), seconds);
        let start = Instant::now();
        let app = &mut App::watch(&Replay::open(&file).unwrap()).unwrap();
        let (opens, first) = (start.elapsed().as_secs_f64() * 1e3, jump(app, seconds - 1.0));
        let later = (1..20).map(|at| jump(app, f64::from(at * 7 % 20) / 20.0 * seconds)).fold(0.0, f64::max);
        println!(
            "| a replay of {seconds} s of Classic | opens in {opens:.0} ms; the first seek to its end takes {first:.0}, \
             and any other up to {later:.0} |"
        );
    }
}

/// What the game's thread does for each autosave, and what a whole match leaves on disk.
pub fn suspending() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("match.replay");
    let mut app = watch("night:long", Data::Nil, Launch { record: Some(file.clone()), ..bundled() });
    for minute in [1.0, 10.0, 19.0] {
        jump(&mut app, minute * 60.0 + 4.9);
        let timeline = app.session().unwrap().timeline();
        let mut copies = Vec::new();
        let copying = Times::of(100, || copies.push(timeline.excerpt()));
        let snapshot = timeline.game.snapshot();
        let mut bytes = Vec::new();
        let encoding = Times::of(10, || bytes = snapshot.state().to_bytes().unwrap());
        println!(
            "| keeping Long Night at minute {minute}, with {} entities | {:.2} ms of the game's thread, at worst {:.2}; \
             a state of {} kB takes {:.1} ms to encode on another |",
            timeline.world().entities().count(),
            copying.at(0.5),
            copying.at(0.99),
            bytes.len() / 1000,
            encoding.at(0.5),
        );
    }
    jump(&mut app, 20.0 * 60.0);
    drop(app);
    let megabytes = file.metadata().unwrap().len() as f64 / 1e6;
    let checkpoints = Replay::open(&file).unwrap().summary.checkpoints;
    println!(
        "| a replay of 20 minutes of Long Night | {megabytes:.1} MB, with its packs and {checkpoints} checkpoints |"
    );
}

/// The hero can't be hurt, and rewind and recording are on.
pub fn endless() {
    let home = tempfile::tempdir().unwrap();
    let options = Data::table(vec![(Data::Text("span".into()), Data::Text("night:endless_night".into()))]);
    let app = &mut watch("night:long", options, Launch { home: Some(home.path().into()), ..bundled() });
    let held = [20.0, 40.0, 60.0, 80.0, 100.0, 120.0].map(|minutes| {
        jump(app, minutes * 60.0);
        format!("{:.0}", mebibytes("VmRSS"))
    });
    println!("| memory after each 20 minutes of an endless Long Night | {} MiB |", held.join(", "));
}
