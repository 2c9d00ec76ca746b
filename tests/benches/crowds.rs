//! Hordes that are harder than the plain workload.

use crate::trial::{Times, Trial, mebibytes, plain_horde, side_for};
use rand::RngExt;
use space::{ivec2, vec2};
use view::{Atlas, DrawList, MatchView, Sounds};

/// Classic's enemies in the proportions of its last wave, among walls on one tile in twenty.
fn horde(count: usize, sets: &[&str]) -> Trial {
    let mut trial = Trial::new("horde", side_for(count, 13.0), sets);
    let size = trial.game.world.map.tiles().size();
    for _ in 0..size.element_product() / 20 {
        let cell = ivec2(trial.rng.random_range(0..size.x), trial.rng.random_range(0..size.y));
        trial.game.world.set_tile(cell, '#').unwrap();
    }
    for (id, share) in [("night:bat", 515), ("night:skeleton", 245), ("night:wolf", 233), ("night:boss", 7)] {
        trial.scatter(id, count * share / 1000);
    }
    trial.ticks(120);
    trial
}

pub fn real_horde() {
    for count in [10_000, 100_000] {
        let times = horde(count, &[]).ticks(600);
        let (mean, ratio) = (times.mean(), times.mean() / plain_horde(count));
        let p99 = times.at(0.99) / mean;
        println!(
            "| a real horde of {count} | {mean:.3} ms a tick: {ratio:.1}× the plain workload, p99 {p99:.1}× the mean |"
        );
    }
}

pub fn bad_crowds() {
    type Arrange = fn(usize) -> Trial;
    let on_one_spot: Arrange = |count| {
        let mut trial = Trial::new("empty", 1000.0, &[]);
        for _ in 0..count {
            trial.spawn("trial:small", vec2(500.0, 500.0));
        }
        trial
    };
    let with_giants: Arrange = |count| {
        let mut trial = Trial::new("empty", side_for(count, 10.0), &[]);
        trial.scatter("trial:small", count);
        trial.scatter("trial:giant", count / 1000);
        trial
    };
    let far_apart: Arrange = |count| {
        let mut trial = Trial::new("empty", 1e6, &["trial:ground.tile_size=1000"]);
        trial.scatter("trial:small", count);
        trial
    };
    for (name, arrange) in [("on one spot", on_one_spot), ("among giants", with_giants), ("on a huge map", far_apart)] {
        let [few, many] = [10_000, 100_000].map(|count| {
            let mut trial = arrange(count);
            trial.spawn("trial:hero", trial.game.world.map.size() / 2.0);
            trial.ticks(60).mean()
        });
        println!("| 10000 and 100000 bodies {name} | {few:.3} and {many:.3} ms a tick: {:.1}× |", many / few);
    }
}

pub fn frame() {
    let whole = side_for(100_000, 13.0);
    for (name, side) in [("the usual view", 1200.0), ("a view of them all", whole)] {
        let mut trial = horde(100_000, &[&format!("trial:horde.view=({side}, {side})")]);
        let tick = trial.ticks(60).mean();
        let (world, window) = (&trial.game.world, vec2(1920.0, 1080.0));
        let (mut match_view, mut list, mut atlas) =
            (MatchView::new(world, 0, window), DrawList::default(), Atlas::default());
        let (mut sounds, settings) = (Sounds::default(), view::Settings::default());
        let frame = Times::of(60, || {
            match_view.observe(world, &mut sounds, &settings);
            match_view.advance(world, space::DT, 0.5, window);
            list.begin(window);
            match_view.draw(&mut list, &mut atlas, world);
        });
        let (calls, quads) = (list.batches().count(), list.batches().map(|batch| batch.1.len()).sum::<usize>());
        let (frame, ratio) = (frame.at(0.5), frame.at(0.5) / tick);
        println!(
            "| a frame of that 100000, in {name} | {frame:.2} ms: {ratio:.2}× its tick, {quads} quads in {calls} draw calls |"
        );
    }
}

pub fn memory() {
    let mut trial = Trial::new("empty", side_for(100_000, 10.0), &[]);
    let before = mebibytes("VmRSS");
    trial.scatter("trial:small", 100_000);
    trial.ticks(10);
    println!("| memory for a plain enemy | {:.0} bytes |", (mebibytes("VmRSS") - before) * f64::from(1 << 20) / 1e5);
}
