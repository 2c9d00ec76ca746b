//! How soon an edit is felt, and what rewind costs.

use crate::playing::{WINDOW, jump, watch};
use crate::trial::{Times, Trial, bundled_definitions, many, mebibytes, side_for, sources_with};
use cpu_time::{ProcessTime, ThreadTime};
use defs::Bundle;
use runtime::{App, Cheat, Launch, NumberSheet, Timeline, Tuner};
use sim::{Data, Setup};
use space::vec2;
use std::{fs, sync::Arc, thread, time::Duration, time::Instant};

const EDITS: usize = 15;

pub fn edits() {
    for (size, more) in [("all bundled content", 0), ("ten times its definitions", bundled_definitions() * 9)] {
        let pack = many(more, &[]);
        let write = |name: &str, text: String| fs::write(pack.path().join(name), text).unwrap();
        let app = &mut watch("night:long", Data::Nil, Launch { sources: sources_with(&pack), ..Launch::default() });
        jump(app, 120.0);

        let saves = felt(app, |_, edit| write("edit.ron", format!(r#"[Patch(id: "night:bat", hp: {})]"#, 100 + edit)));
        println!("| a saved file, with {size} | {saves} |");
        let sheet = sheet(app);
        let number = sheet.numbers.iter().find(|number| number.address() == "night:creature.recoil").unwrap();
        let drags = felt(app, |app, edit| app.tuner().set(number, 100.0 + edit as f64));
        println!("| a drag in the panel, with {size} | {drags} |");
    }
}

/// Medians: the time from `edit` to its effect, the processor time of the other threads meanwhile, and that of the
/// whole frame in which the content is swapped. Only the first grows on a busy machine.
fn felt(app: &mut App, mut edit: impl FnMut(&mut App, usize)) -> String {
    let [mut waits, mut works, mut frames] = [const { Vec::new() }; 3];
    for count in 0..EDITS {
        let (before, start, mut frame) = (app.latest().hash, Instant::now(), 0.0);
        let (all, own) = (ProcessTime::now(), ThreadTime::now());
        edit(app, count);
        while app.latest().hash == before {
            thread::sleep(Duration::from_millis(1));
            frame = Times::of(1, || _ = app.frame(0.0, WINDOW)).mean();
        }
        waits.push(start.elapsed().as_secs_f64() * 1e3);
        works.push(all.elapsed().saturating_sub(own.elapsed()).as_secs_f64() * 1e3);
        frames.push(frame);
    }
    let [wait, work, frame] =
        [waits, works, frames].map(|mut times| *times.select_nth_unstable_by(EDITS / 2, f64::total_cmp).1);
    format!("felt in {wait:.0} ms, after {work:.0} ms of work; the frame of the swap takes {frame:.1} ms")
}

pub fn rewind() {
    let (count, side) = (100_000, side_for(100_000, 10.0));
    let world = Trial::new("empty", side, &[]).game.world;
    let mut timeline = Timeline::new(world.content.clone(), Bundle::default(), Setup::clone(&world.setup)).unwrap();
    for heap in 0..count / 10 {
        let at = vec2((heap % 100) as f32, (heap / 100) as f32) * side / 100.0;
        timeline.cheat(Cheat::Spawn { id: "trial:small".into(), at, count: 10 }).unwrap();
    }
    (0..sim::ticks(150.0)).for_each(|_| assert!(timeline.play(&runtime::SeatInputs::new())));
    let (first, last) = timeline.reach();
    timeline.approach(last - sim::ticks(60.0)).unwrap();
    println!(
        "| {count} enemies, with {} s of rewind | {:.0} MiB at the peak |",
        (last - first) / 60,
        mebibytes("VmHWM")
    );
}

pub fn panel() {
    for more in [0, 10_000, 30_000] {
        let pack = many(more, &[]);
        let app = &mut App::new(Launch { sources: sources_with(&pack), ..Launch::default() }).unwrap();
        let (start, sheet) = (Instant::now(), sheet(app));
        let opens = start.elapsed().as_secs_f64() * 1e3;
        assert!(Tuner::search(&sheet, "bat hp").len() > more);
        let search = Times::of(9, || drop(Tuner::search(&sheet, "bat speed"))).at(0.5);
        println!(
            "| the panel with {} numbers | filled in {opens:.0} ms; a search takes {search:.1} ms |",
            sheet.numbers.len()
        );
    }
}

fn sheet(app: &mut App) -> Arc<NumberSheet> {
    loop {
        match app.tuner().sheet() {
            Some(sheet) => return sheet,
            None => _ = app.frame(0.0, WINDOW),
        }
        thread::sleep(Duration::from_millis(1));
    }
}
