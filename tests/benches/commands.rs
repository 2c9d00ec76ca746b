//! Whole commands, by the wall's clock, starting the process included.

use crate::trial::{gloaming, many};
use serde_json::Value;
use std::{fs, time::Instant};
use tempfile::TempDir;

fn timed(args: &[&str]) -> (String, f64) {
    let before = Instant::now();
    (gloaming(args), before.elapsed().as_secs_f64())
}

pub fn matches() {
    for (mode, runs) in [("night:classic", "20"), ("night:long", "3"), ("arena:hunt", "40")] {
        let (report, took) = timed(&["sim", mode, "--runs", runs, "--jobs", "1", "--json"]);
        let report: Value = serde_json::from_str(&report).unwrap();
        let played: f64 = report["runs"].as_array().unwrap().iter().map(|run| run["seconds"].as_f64().unwrap()).sum();
        println!("| `sim {mode}` on one core | {:.0}× real time |", played / took);
    }
}

/// The best of three, in milliseconds.
fn best(args: &[&str]) -> f64 {
    (0..3).map(|_| timed(args).1 * 1e3).fold(f64::MAX, f64::min)
}

pub fn loading() {
    let packs = [1_000, 10_000].map(|count| many(count, &[]));
    let commands: [&[&str]; 3] = [&["check"], &["show", "night:bat.hp"], &["sim", "night:classic", "--seconds", "0"]];
    for command in commands {
        let [few, many] = packs.each_ref().map(|pack| best(&[command, &["--mod", path(pack)]].concat()));
        let (bundled, command) = (best(command), command.join(" "));
        println!("| `{command}`, and with 1000 and 10000 more enemies | {bundled:.0}, {few:.0} and {many:.0} ms |");
    }
}

/// Each on an input of a usual size, and on one ten times that.
pub fn others() {
    let folder = tempfile::tempdir().unwrap();
    let output = |name: &str| format!("{}/{name}", path(&folder));
    let row = |name: &str, time: &dyn Fn(usize) -> f64| println!("| {name} | {:.0} and {:.0} ms |", time(1), time(10));
    let scripts = |count: usize, ending: &str, text: &str| {
        many(0, &(0..count).map(|at| (format!("file{at}.{ending}"), format!("-- {at}\n{text}"))).collect::<Vec<_>>())
    };

    let case = r#"test.case("a second passes", { mode = "night:classic" }, function() test.play(1) end)"#;
    row("`test` of 20 and 200 files", &|times| best(&["test", path(&scripts(20 * times, "test.luau", case))]));
    row("`pack` of 500 and 5000 scripts", &|times| {
        let pack = scripts(500 * times, "luau", "return {}");
        let time = |run| timed(&["pack", path(&pack), "-o", &output(&format!("{times}-{run}.zip"))]).1 * 1e3;
        (0..3).map(time).fold(f64::MAX, f64::min)
    });
    row("`report` of 200 and 2000 runs", &|times| {
        let runs =
            gloaming(&["sim", "night:classic", "--seconds", "10", "--runs", &(200 * times).to_string(), "--json"]);
        fs::write(output("runs.json"), runs).unwrap();
        best(&["report", &output("runs.json")])
    });
    row("`sim` that only makes 10 arena maps, of the usual area and ten times it", &|times| {
        let wider = (times as f32).sqrt();
        let size = format!("arena:halls.size=({}, {})", 2400.0 * wider, 1600.0 * wider);
        let plots = format!("arena:halls.params.plots=({}, {})", (4.0 * wider) as u32, (3.0 * wider) as u32);
        best(&["sim", "arena:hunt", "--seconds", "0", "--runs", "10", "--jobs", "1", "--set", &size, "--set", &plots])
    });
}

fn path(folder: &TempDir) -> &str {
    folder.path().to_str().unwrap()
}
