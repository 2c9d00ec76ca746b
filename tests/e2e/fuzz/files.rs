//! Replays and saves.

use super::{
    mutate::{Tokens, damage},
    *,
};
use crate::support::Sandbox;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use rand::{RngExt, seq::IndexedRandom};
use runtime::Replay;
use std::io::{Read, Write};

#[test]
fn replays() {
    let (sandbox, mut text) = (Sandbox::new(), String::new());
    GzDecoder::new(fs::File::open(fixtures().join("0.1.0/shared.replay")).unwrap()).read_to_string(&mut text).unwrap();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let make = |rng: &mut Pcg32| {
        let mut changed: Vec<Vec<u8>> = lines.iter().map(|&line| line.into()).collect();
        for _ in 0..rng.random_range(-1..=3).max(1) {
            // By sort, or nearly every change would be to a step.
            let sort = ["format", "Setup", "File", "Content", "Cheat", "Cheat", "Step", "Step", "Check"];
            let start = format!("{{\"{}", sort.choose(rng).unwrap());
            let of_sort: Vec<_> = (0..lines.len()).filter(|&at| lines[at].starts_with(&start)).collect();
            let (at, elsewhere) = (*of_sort.choose(rng).unwrap(), rng.random_range(0..lines.len()));
            match rng.random_range(0..8) {
                0 => changed[at].clear(),
                1 => changed[elsewhere].extend(lines[at].as_bytes()),
                2 => changed[at].extend(format!("{{\"Rewind\":{}}}\n", rng.random_range(0..1000)).as_bytes()),
                _ => changed[at] = [Tokens::of(lines[at].trim_end()).mutated(rng), b"\n".into()].concat(),
            }
        }
        changed.concat()
    };
    fuzz("replays", 100, make, |bytes| {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(bytes).unwrap();
        sandbox.write("it.replay", packer.finish().unwrap());
        let Ok(replay) = Replay::open(&sandbox.path("it.replay")) else { return false };
        let Ok(mut app) = App::watch(&replay) else { return false };
        // A viewer plays on past a difference, as `--verify` does not.
        for tick in [400, u32::MAX, 310] {
            app.session().unwrap().seek(tick);
            while app.session().unwrap().heading_for().is_some() {
                play(&mut app, 1, 0.0);
            }
            play(&mut app, 2, 1.0);
        }
        replay.export(&sandbox.path("copy.replay")).is_ok()
    });
}

/// With the bundled games, whose screens and rules must not bring the program down over what they find saved.
#[test]
fn saves() {
    let mut saves = files_in(&fixtures().join("0.1.0/saves"));
    saves.retain(|(name, _)| name.ends_with(".ron"));
    let make = |rng: &mut Pcg32| {
        let (name, bytes) = saves.choose(rng).unwrap();
        let mut bytes = Tokens::of(str::from_utf8(bytes).unwrap()).mutated(rng);
        if rng.random_ratio(1, 10) {
            damage(&mut bytes, rng);
        }
        [format!("{name}\n").into_bytes(), bytes].concat()
    };
    fuzz("saves", 40, make, |input| {
        let (name, bytes) = input.split_at(input.iter().position(|&byte| byte == b'\n').unwrap());
        let (sandbox, name, bytes) = (Sandbox::new(), str::from_utf8(name).unwrap(), &bytes[1..]);
        sandbox.write(&format!("home/saves/{name}"), bytes);
        let (sources, mode) = match name {
            "night.ron" => (Sources::bundled(), Some("night:long")),
            "arena.ron" => (Sources::bundled(), Some("arena:lobby")),
            "relic.ron" => (Sources::default().with_pack(game()), Some(MODE)),
            _ => (Sources::bundled(), None),
        };
        let start = mode.map(|mode| Setup { mode: mode.into(), ..Setup::default() });
        let mut app = App::new(Launch { start, home: Some(sandbox.path("home")), ..launch(sources) }).unwrap();
        let kept = files_in(&sandbox.path("home/saves"));
        assert!(kept.iter().any(|file| file.1 == bytes), "the save was lost");
        play(&mut app, 4, 1.0);
        drop(app);
        if let Some(replay) = runtime::replay::newest(&sandbox.path("home/replays")) {
            Replay::open(&replay).unwrap();
        }
        kept.len() == 1
    });
}
