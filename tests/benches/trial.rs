//! Setting up a match, and timing it.

use cpu_time::ThreadTime;
use defs::{Library, Sources};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use runtime::Match;
use serde_json::Value;
use sim::{EntityId, Input, Setup, Spawn};
use space::{Vec2, vec2};
use std::{fs, path::Path, process::Command};
use tempfile::TempDir;

pub struct Trial {
    pub game: Match,
    pub rng: Pcg32,
}

impl Trial {
    /// A mode of the benchmarks' pack, on a square.
    pub fn new(mode: &str, side: f32, sets: &[&str]) -> Self {
        let mods = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/benches/pack")];
        let sets = sets.iter().map(|&set| set.into()).chain([format!("trial:ground.size=({side}, {side})")]).collect();
        let setup = Setup { mode: format!("trial:{mode}"), ..Setup::default() };
        let content = Library::open(&Sources { mods, sets, ..Sources::bundled() }).content(Some(&setup.mode)).unwrap();
        Self { game: Match::new(content, setup).unwrap(), rng: Pcg32::seed_from_u64(1) }
    }

    pub fn anywhere(&mut self) -> Vec2 {
        vec2(self.rng.random(), self.rng.random()) * self.game.world.map.size()
    }

    pub fn spawn(&mut self, id: &str, at: Vec2) -> EntityId {
        let def = self.game.world.content.find(id).unwrap();
        self.game.edit(|world, hooks| world.spawn(hooks, def, &Spawn { at, ..Spawn::default() })).unwrap()
    }

    pub fn scatter(&mut self, id: &str, count: usize) {
        for _ in 0..count {
            let at = self.anywhere();
            self.spawn(id, at);
        }
    }

    /// The milliseconds of each of `ticks` ticks, in which the first seat walks in a circle.
    pub fn ticks(&mut self, ticks: usize) -> Times {
        let times = Times::of(ticks, || {
            let movement = space::heading(self.game.world.tick as f32 / 120.0);
            self.game.step(&[(0, Input { movement, ..Input::default() })].into());
        });
        assert_eq!(self.game.faults(), []);
        times
    }
}

/// Milliseconds of this thread's time, least first.
pub struct Times(Vec<f64>);

impl Times {
    pub fn of(count: usize, mut work: impl FnMut()) -> Self {
        let time = |_| {
            let before = ThreadTime::now();
            work();
            before.elapsed().as_secs_f64() * 1e3
        };
        let mut times: Vec<f64> = (0..count).map(time).collect();
        times.sort_by(f64::total_cmp);
        Self(times)
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// The time that `share` of them do not pass.
    pub fn at(&self, share: f64) -> f64 {
        self.0[((self.0.len() as f64 * share).ceil() as usize).max(1) - 1]
    }
}

/// The side of a square that `count` bodies of `radius` cover 35% of, as in the plain workload.
pub fn side_for(count: usize, radius: f32) -> f32 {
    (count as f32 * std::f32::consts::PI * radius * radius / 0.35).sqrt()
}

/// What the binary prints.
pub fn gloaming(args: &[&str]) -> String {
    let home = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_gloaming")).args(args).env("GLOAMING_HOME", home.path()).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Milliseconds a tick of the plain horde workload.
pub fn plain_horde(count: usize) -> f64 {
    let report: Value = serde_json::from_str(&gloaming(&["bench", "horde", &count.to_string()])).unwrap();
    report["ms_per_tick"].as_f64().unwrap()
}

/// A line of Linux's account of this process's memory. Elsewhere it is NaN.
pub fn mebibytes(line: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let figure = |text: &str| text.strip_prefix(line)?.split_whitespace().nth(1)?.parse::<f64>().ok();
    status.lines().find_map(figure).unwrap_or(f64::NAN) / 1024.0
}

/// A mod of Night Survivors, with `count` more enemies and these other files.
pub fn many(count: usize, files: &[(String, String)]) -> TempDir {
    let pack = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(pack.path().join(name), text).unwrap();
    let enemy = |index| format!("Enemy(id: \"bat{index}\", like: \"night:bat\", tags: [], hp: Plus({index})),\n");
    write("mod.ron", r#"Mod(id: "many", name: "Many", version: "1.0.0", needs: {"night": "*"})"#);
    write("enemies.ron", &format!("[{}]", (0..count).map(enemy).collect::<String>()));
    files.iter().for_each(|(name, text)| write(name, text));
    pack
}

pub fn bundled_definitions() -> usize {
    Library::open(&Sources::bundled()).load(None).content.defs().len()
}

/// The bundled packs and this one.
pub fn sources_with(pack: &TempDir) -> Sources {
    Sources { mods: vec![pack.path().into()], ..Sources::bundled() }
}
