//! Bodies that follow routes across the largest map, while its walls change.

use crate::trial::Trial;
use rand::RngExt;
use sim::{Destination, EntityId, MoveGoal};
use space::{IVec2, ivec2, nav::Progress};
use std::collections::VecDeque;

const SIDE: i32 = 1024;
const WALKERS: usize = 200;

/// How many half seconds are played, and how many of the first count as setting out.
const TURNS: usize = 360;
const SETTING_OUT: usize = 120;

/// No more than this many tiles are changed at a time.
const MOST_CHANGED: usize = 20;

type Layout = fn(IVec2, &mut Trial) -> char;

/// Rooms of sixteen tiles, with a door two wide in each wall.
fn rooms(cell: IVec2, _: &mut Trial) -> char {
    if [cell, ivec2(cell.y, cell.x)].iter().any(|at| at.x % 16 == 0 && at.y % 16 / 2 != 4) { '#' } else { ' ' }
}

fn rubble(_: IVec2, trial: &mut Trial) -> char {
    if trial.rng.random_bool(0.2) { '#' } else { ' ' }
}

fn muddy_rooms(cell: IVec2, trial: &mut Trial) -> char {
    if rooms(cell, trial) == ' ' && trial.rng.random_bool(0.03) { 'm' } else { rooms(cell, trial) }
}

pub fn tile_change() {
    let layouts: [(&str, &str, Layout); 3] =
        [("rooms", "empty", rooms), ("rooms with mud", "muddy", muddy_rooms), ("20% random walls", "empty", rubble)];
    for (name, mode, layout) in layouts {
        let [still, changing] = [false, true].map(|walls_change| play(mode, layout, walls_change));
        let mean = |turns: &[(f64, f64)]| turns.iter().map(|turn| turn.0).sum::<f64>() / turns.len() as f64;
        let worst = |turns: &[(f64, f64)]| turns.iter().map(|turn| turn.1).fold(0.0, f64::max);
        let ratio = |turns: std::ops::Range<usize>| mean(&changing[turns.clone()]) / mean(&still[turns]);
        println!(
            "| {WALKERS} walkers on {SIDE}² of {name} | {:.3} ms a tick with still walls, and {:.2}× that as they change, \
             at worst {:.1} ms; in the first minute {:.3} ms, {:.2}× and {:.1} ms |",
            mean(&still[SETTING_OUT..]),
            ratio(SETTING_OUT..TURNS),
            worst(&changing[SETTING_OUT..]),
            mean(&still[..SETTING_OUT]),
            ratio(0..SETTING_OUT),
            worst(&changing[..SETTING_OUT]),
        );
    }
}

/// The mean and the worst tick of each turn. Whoever arrives sets out again. If walls change, one tile becomes a wall or
/// stops being one at each turn, or else an earlier one is put back.
fn play(mode: &str, layout: Layout, walls_change: bool) -> Vec<(f64, f64)> {
    let side = SIDE as f32 * 40.0;
    let mut trial = Trial::new(mode, side, &[&format!("trial:marsh.size=({side}, {side})")]);
    for cell in (0..SIDE * SIDE).map(|at| ivec2(at % SIDE, at / SIDE)) {
        let symbol = layout(cell, &mut trial);
        trial.game.world.set_tile(cell, symbol).unwrap();
    }
    let spawn = |_| {
        let at = trial.anywhere();
        trial.spawn("trial:walker", at)
    };
    let walkers: Vec<EntityId> = (0..WALKERS).map(spawn).collect();
    let cells: Vec<IVec2> = (0..TURNS).map(|_| (trial.anywhere() / 40.0).as_ivec2()).collect();
    let mut changed = VecDeque::new();
    let mut turns = Vec::new();
    for cell in cells {
        send_the_idle(&mut trial, &walkers);
        let world = &mut trial.game.world;
        if changed.len() == MOST_CHANGED
            && let Some((cell, was)) = changed.pop_front()
        {
            world.set_tile(cell, was).unwrap();
        } else if walls_change {
            let was = world.map.symbol_at(cell);
            world.set_tile(cell, if was == '#' { ' ' } else { '#' }).unwrap();
            changed.push_back((cell, was));
        }
        let times = trial.ticks(30);
        turns.push((times.mean(), times.at(1.0)));
    }
    turns
}

fn send_the_idle(trial: &mut Trial, walkers: &[EntityId]) {
    for &walker in walkers {
        if trial.game.world.progress(walker) != Some(Progress::Walking) {
            let to = Destination::Point(trial.anywhere());
            trial.game.world.set_move_goal(walker, Some(MoveGoal { to, within: 0.0 }));
        }
    }
}
