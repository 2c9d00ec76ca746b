//! Seeded fuzzing of all that reads outside bytes or values. Nothing may panic, hang or poison the world.
//!
//! Each test tries a few seeds. `GLOAMING_FUZZ=1000..50000 cargo test --test e2e fuzz` tries those instead. The input
//! being tried, and each that failed, is written to `target/tmp/`.

mod api;
mod files;
pub mod mutate;
mod packs;
mod state;

use crate::support::{files_in, fixtures};
use cpu_time::ThreadTime;
use defs::{Button, Sources};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use runtime::{App, Event, Launch};
use sim::{Setup, World};
use space::{DT, vec2};
use std::{
    cell::RefCell,
    collections::BTreeMap,
    env, fs,
    panic::{self, AssertUnwindSafe},
    path::Path,
    sync::Once,
    time::Duration,
};

/// The mode of [`game`].
const MODE: &str = "relic:vault";
/// Of the thread's own time, so a busy machine does not count. It catches a hang; it is no measure of speed.
const HANG: Duration = Duration::from_secs(20);
/// A match that has been made to spawn more than this is rightly slow, and is played no further.
const HORDE: usize = 5000;

thread_local! {
    /// Where this thread first panicked, and why. Lua's `pcall` would hide a panic from `catch_unwind`.
    static PANIC: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

/// For each seed, `make`s an input and `try_out`s it, which says whether it was accepted.
fn fuzz(name: &str, seeds: u64, make: impl Fn(&mut Pcg32) -> Vec<u8>, try_out: impl Fn(&[u8]) -> bool) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let place = info.location().map(ToString::to_string).unwrap_or_default();
            PANIC.with_borrow_mut(|first| _ = first.get_or_insert((place, info.to_string())));
            usual(info);
        }));
    });
    let asked = env::var("GLOAMING_FUZZ").map(|range| range.split("..").map(|end| end.parse().unwrap()).collect());
    let [from, to]: [u64; 2] = asked.unwrap_or(vec![0, seeds]).try_into().expect("GLOAMING_FUZZ is FROM..TO");
    let file = |which: &str| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{name}-{which}"));

    let (mut failures, mut accepted) = (BTreeMap::new(), 0);
    for seed in from..to {
        let (input, start) = (make(&mut Pcg32::seed_from_u64(seed)), ThreadTime::now());
        fs::write(file("last"), &input).unwrap();
        accepted += u64::from(panic::catch_unwind(AssertUnwindSafe(|| try_out(&input))).unwrap_or(false));
        let slow = (start.elapsed() > HANG).then(|| (seed.to_string(), format!("it took {:?}", start.elapsed())));
        if let Some((place, why)) = PANIC.take().or(slow) {
            failures.entry(place).or_insert_with(|| {
                fs::write(file(&seed.to_string()), &input).unwrap();
                format!("seed {seed}: {why}")
            });
        }
    }
    println!("{name}: {accepted} of {} were accepted", to - from);
    assert!(failures.is_empty(), "{}", failures.into_values().collect::<Vec<_>>().join("\n"));
    assert!(to - from < seeds || accepted * 20 > to - from, "too few inputs get past the first check");
}

/// The files of a small game that has something of every kind.
fn game() -> Vec<(String, Vec<u8>)> {
    files_in(&fixtures().join("0.1.0/mods/relic"))
}

fn setup() -> Setup {
    Setup { mode: MODE.into(), ..Setup::default() }
}

/// Starts in the game's match.
fn launch(sources: Sources) -> Launch {
    Launch { sources, start: Some(setup()), seed: Some(1), ..Launch::default() }
}

/// Walks, leaps and clicks for `frames` of `ticks` each, and checks the world after each.
fn play(app: &mut App, frames: u32, ticks: f32) {
    for frame in 0..frames {
        let button = [Button::D, Button::Q, Button::MouseLeft, Button::S][frame as usize / 2 % 4];
        app.event(Event::Pointer(vec2(640.0, 360.0)));
        app.event(if frame % 2 == 0 { Event::Down(button) } else { Event::Up(button) });
        app.frame(ticks * DT, vec2(1280.0, 720.0));
        app.world().into_iter().for_each(assert_sound);
        if app.world().is_some_and(|world| world.entities().count() > HORDE) {
            return;
        }
    }
}

fn assert_sound(world: &World) {
    for (id, entity) in world.entities() {
        let (at, facing) = (world.position(id).unwrap(), world.facing(id).unwrap());
        assert!(at.is_finite() && facing.is_finite() && entity.hp().is_finite(), "{at} {facing} {}", entity.hp());
    }
    for ((who, _), stat) in world.everything().flat_map(|it| (0..world.content.stats.len()).map(move |stat| (it, stat)))
    {
        let value = world.stat_of(who, defs::Stat(stat as u16));
        assert!(value.is_none_or(f64::is_finite), "{} is {value:?}", world.content.stats[stat].name);
    }
}
