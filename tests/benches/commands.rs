//! Whole commands, by the wall's clock, starting the process included.

use crate::trial::gloaming;
use serde_json::Value;
use std::{fs, time::Instant};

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

pub fn loading() {
    let folder = tempfile::tempdir().unwrap();
    let packs = [1_000, 10_000].map(|count| {
        let pack = folder.path().join(format!("many{count}"));
        let enemy = |index| format!("Enemy(id: \"bat{index}\", like: \"night:bat\", tags: [], hp: Plus({index})),\n");
        fs::create_dir(&pack).unwrap();
        fs::write(pack.join("mod.ron"), r#"Mod(id: "many", name: "Many", version: "1.0.0", needs: {"night": "*"})"#)
            .unwrap();
        fs::write(pack.join("enemies.ron"), format!("[{}]", (0..count).map(enemy).collect::<String>())).unwrap();
        pack.to_str().unwrap().to_owned()
    });
    let commands: [&[&str]; 3] = [&["check"], &["show", "night:bat.hp"], &["sim", "night:classic", "--seconds", "0"]];
    for command in commands {
        let best = |more: &[&str]| (0..3).map(|_| timed(&[command, more].concat()).1 * 1e3).fold(f64::MAX, f64::min);
        let (bundled, [few, many]) = (best(&[]), packs.each_ref().map(|pack| best(&["--mod", pack])));
        let command = command.join(" ");
        println!("| `{command}`, and with 1000 and 10000 more enemies | {bundled:.0}, {few:.0} and {many:.0} ms |");
    }
}
