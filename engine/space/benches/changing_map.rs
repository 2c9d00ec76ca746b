//! What navigation costs in one tick while 50 bodies cross a 256² map on which a tile changes twice a second.

use cpu_time::ProcessTime;
use gloaming_space::nav::{FlowField, Follower, Planner, Progress, Stride, Stuck, Walker};
use gloaming_space::{IVec2, Tile, Tiles, ivec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const SIDE: i32 = 256;
const BODIES: usize = 50;
const TICKS: usize = 3600;
const RADIUS: f32 = 14.0;
const WALL: Tile = Tile { kind: 1, solid: true, opaque: true };

fn main() {
    let mut rng = Pcg32::seed_from_u64(1);
    let rooms = map(|cell| (cell % 16).min_element() == 0 && !(6..9).contains(&(cell % 16).max_element()));
    for (name, tiles) in [("rooms", rooms), ("20% random walls", map(|_| rng.random_bool(0.2)))] {
        // Every pass does the same work, so the least time for each tick is the one that nothing else disturbed.
        let passes = [(); 3].map(|()| play(tiles.clone()));
        for (part, label) in ["50 routes", "flow field"].into_iter().enumerate() {
            let least = |tick: usize| passes.iter().map(|pass| pass[tick][part]).fold(f64::MAX, f64::min);
            let mut times: Vec<f64> = (1..TICKS).map(least).collect();
            times.sort_by(f64::total_cmp);
            let mean = times.iter().sum::<f64>() / times.len() as f64;
            let (p99, worst) = (times[TICKS * 99 / 100], times[TICKS - 2]);
            println!("{name}, {label}: mean {mean:.3} ms, p99 {p99:.3}, worst {worst:.3}, first tick {:.1}", least(0));
        }
    }
}

fn map(mut is_wall: impl FnMut(IVec2) -> bool) -> Tiles {
    let mut tiles = Tiles::new(SIDE, SIDE, 40.0);
    (0..SIDE * SIDE)
        .map(|i| ivec2(i % SIDE, i / SIDE))
        .filter(|&cell| is_wall(cell))
        .for_each(|cell| tiles.set(cell, WALL));
    tiles
}

/// The milliseconds of each tick: for the followers, and for a flow field that leads to the first of them.
fn play(mut tiles: Tiles) -> Vec<[f64; 2]> {
    let (planner, mut rng, mut counts) = (Planner::default(), Pcg32::seed_from_u64(2), Stuck::default());
    let middle = tiles.centre(IVec2::splat(SIDE / 2));
    let spot = |tiles: &Tiles, rng: &mut Pcg32| planner.random_spot(tiles, middle, RADIUS, f32::MAX, rng).unwrap();
    let mut bodies: Vec<_> =
        (0..BODIES).map(|_| (spot(&tiles, &mut rng), spot(&tiles, &mut rng), Follower::default())).collect();
    let mut field = FlowField::new(&tiles, tiles.width_of(RADIUS));
    let tick = |tick: usize| {
        // Each change is in someone's way: a wall on a waypoint, or a hole in the wall that a route bends round.
        if let Some(waypoint) = bodies[tick / 30 % BODIES].2.waypoints().nth(1).filter(|_| tick.is_multiple_of(30)) {
            let cell = tiles.cell_at(waypoint);
            let corner = [1, -1]
                .into_iter()
                .flat_map(|x| [ivec2(x, 1), ivec2(x, -1)])
                .find(|&step| tiles.get(cell + step).solid);
            match corner.filter(|_| tick.is_multiple_of(60)) {
                Some(step) => tiles.set(cell + step, Tile::default()),
                None => tiles.set(cell, WALL),
            }
        }
        let before = ProcessTime::now();
        for (index, (at, goal, follower)) in bodies.iter_mut().enumerate() {
            let may_replan = (tick + index).is_multiple_of(30);
            let walker =
                Walker { at: *at, radius: RADIUS, goal: *goal, within: 0.0, step: 3.5, may_replan, neighbours: &[] };
            if let Stride::Walk(to) | Stride::Jump(to) =
                follower.advance(&tiles, &planner, walker, &mut rng, &mut counts)
            {
                *at = to;
            }
            if follower.progress() == Progress::Arrived {
                *goal = spot(&tiles, &mut rng);
            }
        }
        let routes = before.elapsed();
        field.update(&tiles, &[(0, bodies[0].0)]);
        [routes, before.elapsed() - routes].map(|time| time.as_secs_f64() * 1e3)
    };
    (0..TICKS).map(tick).collect()
}
