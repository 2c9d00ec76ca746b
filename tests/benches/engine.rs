//! Benchmarks that set the engine against itself, or against a bare library. `tests/benches/run` adds the peers.
//!
//! Name words after `cargo bench --` to run only the benchmarks whose names hold one.

mod commands;
mod crowds;
mod playing;
mod scripts;
mod trial;
mod tuning;

const BENCHMARKS: [(&str, fn()); 17] = [
    ("rewind", tuning::rewind),
    ("memory", crowds::memory),
    ("real horde", crowds::real_horde),
    ("bad crowds", crowds::bad_crowds),
    ("frame", crowds::frame),
    ("tile change", crowds::tile_change),
    ("handlers", scripts::handlers),
    ("snapshots", scripts::snapshots),
    ("edits", tuning::edits),
    ("panel", tuning::panel),
    ("hall", playing::hall),
    ("screens", playing::screens),
    ("seeking", playing::seeking),
    ("matches", commands::matches),
    ("commands", commands::loading),
    ("other commands", commands::others),
    ("endless", playing::endless),
];

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    println!("| work | measured |\n| --- | --- |");
    for (name, run) in BENCHMARKS {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            // One thread, like the peers.
            rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(run);
        }
    }
}
