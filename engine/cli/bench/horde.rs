//! `gloaming bench horde`: the crowd workload of `tests/peers/horde`, as an ordinary pack in an ordinary match.

use crate::{
    options::SimdArgs,
    output::{self, CommandResult, Failure},
};
use cpu_time::ProcessTime;
use defs::{Diagnostics, Layer, Library, Sources};
use runtime::Match;
use serde_json::json;
use sim::{Setup, World};
use space::Simd;
use std::time::Instant;

const WARM_UP: usize = 120;
const TICKS: usize = 600;
const SAMPLE_EVERY: usize = 60;

/// The share of the square that the enemies cover, and their radius.
const COVER: f64 = 0.35;
const RADIUS: f32 = 10.0;

const PACK: [(&str, &str); 3] = [
    ("mod.ron", include_str!("horde/mod.ron")),
    ("horde.ron", include_str!("horde/horde.ron")),
    ("rules.luau", include_str!("horde/rules.luau")),
];

const EXAMPLES: &str = "Examples:
  # 100,000 enemies, on four threads
  gloaming bench horde 100000 --threads 4";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many enemies
    #[arg(value_name = "N", value_parser = clap::value_parser!(u32).range(1..=240_000))]
    enemies: u32,
    /// With more than one, times are the wall's and not the processor's
    #[arg(long, value_name = "T", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    #[command(flatten)]
    simd: SimdArgs,
}

pub fn run(Args { enemies, threads, simd }: Args) -> CommandResult {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build();
    let pool = pool.map_err(|error| Failure::Usage(format!("can't start {threads} threads: {error}")))?;
    pool.install(|| measure(enemies, simd.chosen(), threads > 1))
}

fn measure(enemies: u32, simd: Simd, by_wall: bool) -> CommandResult {
    let side = (f64::from(enemies) * std::f64::consts::PI * f64::from(RADIUS).powi(2) / COVER).sqrt();
    let sources = Sources::default()
        .with_pack(PACK)
        .with_set(format!("horde:square.size=({side}, {side})"))
        .with_set(format!("horde:workload.params.enemies={enemies}"));
    let loaded = Library::open(&sources).load(Some("horde:workload"));
    output::diagnostics(&loaded.diagnostics)?;
    let setup = Setup { mode: "horde:workload".into(), seed: 1, ..Setup::default() };
    let mut game = Match::new(loaded.content, setup).map_err(|error| Failure::Usage(error.to_string()))?;
    game.world.simd = simd;

    let kills = |world: &World| world.metrics.get("kills").copied().unwrap_or(0.0) as u64;
    for _ in 0..WARM_UP {
        game.step(&runtime::SeatInputs::new());
    }
    let kills_before = kills(&game.world);
    let mut times = Vec::new();
    let mut overlaps = 0.0;
    for tick in 1..=TICKS {
        let processor = ProcessTime::now();
        let wall = Instant::now();
        game.step(&runtime::SeatInputs::new());
        let elapsed = if by_wall { wall.elapsed() } else { processor.elapsed() };
        times.push(elapsed.as_secs_f64() * 1e3);
        if tick % SAMPLE_EVERY == 0 {
            overlaps += overlap(&game.world);
        }
    }
    let mut faults = Diagnostics::default();
    faults.extend(game.faults().iter().map(|fault| fault.diagnostic(&game.world.content)));
    output::diagnostics(&faults)?;

    times.sort_by(f64::total_cmp);
    output::json(&json!({
        "peer": "gloaming",
        "n": enemies,
        "ms_per_tick": times.iter().sum::<f64>() / TICKS as f64,
        "p99_ms": times[TICKS * 99 / 100 - 1],
        "kills": kills(&game.world) - kills_before,
        "overlap": overlaps / (TICKS / SAMPLE_EVERY) as f64,
        "hash": format!("{:016x}", game.hash()),
    }));
    Ok(())
}

/// The mean depth of each body in its nearest neighbour, as a share of a diameter.
fn overlap(world: &World) -> f64 {
    let bodies = world.layer(Layer::Body);
    let depths = bodies.iter().map(|own| {
        let nearest = bodies.nearest(own.at, RADIUS, |other| other.id != own.id).0;
        nearest.map_or(0.0, |other| f64::from(1.0 - own.at.distance(other.at) / (2.0 * RADIUS)))
    });
    depths.sum::<f64>() / bodies.iter().count() as f64
}
