//! Benchmarks that set the engine against itself, or against a bare library. `tests/benches/run` adds the peers.
//!
//! Name words after `cargo bench --` to run only the benchmarks whose names hold one.

mod commands;
mod crowds;
mod playing;
mod scripts;
mod trial;
mod tuning;
mod walkers;

use std::{env, process::Command};

const BENCHMARKS: [(&str, fn()); 18] = [
    ("rewind", tuning::rewind),
    ("memory", crowds::memory),
    ("real horde", crowds::real_horde),
    ("bad crowds", crowds::bad_crowds),
    ("frame", crowds::frame),
    ("tile change", walkers::tile_change),
    ("handlers", scripts::handlers),
    ("snapshots", scripts::snapshots),
    ("edits", tuning::edits),
    ("panel", tuning::panel),
    ("hall", playing::hall),
    ("screens", playing::screens),
    ("seeking", playing::seeking),
    ("suspending", playing::suspending),
    ("matches", commands::matches),
    ("commands", commands::loading),
    ("other commands", commands::others),
    ("endless", playing::endless),
];

/// Names the one benchmark that a child process runs.
const ALONE: &str = "GLOAMING_BENCHMARK";

fn main() {
    if let Some((_, run)) = BENCHMARKS.into_iter().find(|it| env::var(ALONE).is_ok_and(|name| name == it.0)) {
        // One thread, like the peers.
        return rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(run);
    }
    let words: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    println!("| work | measured |\n| --- | --- |");
    for (name, _) in
        BENCHMARKS.into_iter().filter(|it| words.is_empty() || words.iter().any(|word| it.0.contains(word)))
    {
        // A process each, or memory that one has freed would hide what the next takes.
        assert!(Command::new(env::current_exe().unwrap()).env(ALONE, name).status().unwrap().success(), "{name}");
    }
}
