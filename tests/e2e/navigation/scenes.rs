//! Seeded scenes in which solid bodies of mixed sizes get in each other's way.

use super::Game;
use defs::Stat;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg32;
use rayon::prelude::*;
use sim::{Destination, EntityId, Progress, Stuck};
use space::ivec2;

type Cell = (i32, i32);

const HEIGHT: i32 = 21;
const ROOM: i32 = 14;

/// Two rooms, with `between` tiles of wall between them.
struct Floor {
    rows: Vec<Vec<u8>>,
    between: i32,
}

impl Floor {
    fn new(between: i32) -> Self {
        let width = 2 * ROOM + between;
        let is_wall =
            |x, y| y == 0 || y == HEIGHT - 1 || x == 0 || x == width - 1 || (ROOM..ROOM + between).contains(&x);
        let rows = (0..HEIGHT).map(|y| (0..width).map(|x| if is_wall(x, y) { b'#' } else { b'.' }).collect()).collect();
        Self { rows, between }
    }

    /// Digs a passage that enters at the row `from`, bends halfway, and leaves at the row `to`. Returns its cells.
    fn dig(&mut self, from: i32, to: i32, width: i32) -> Vec<Cell> {
        let bend = ROOM + (self.between - width) / 2;
        let along = (ROOM..ROOM + self.between)
            .flat_map(|x| (0..width).map(move |i| (x, i + if x < bend { from } else { to })));
        let across = (from.min(to)..from.max(to) + width).flat_map(|y| (0..width).map(move |i| (bend + i, y)));
        let cells: Vec<Cell> = along.chain(across.filter(|_| from != to)).collect();
        cells.iter().for_each(|&(x, y)| self.rows[y as usize][x as usize] = b'.');
        cells
    }

    /// Places in one of the rooms that are two tiles apart, clear of the wall between.
    fn places(&self, room: usize) -> Vec<Cell> {
        let x = move |column: i32| if room == 0 { 1 + column } else { 2 * ROOM + self.between - 2 - column };
        let all = (1..=10).flat_map(|column| (2..HEIGHT - 2).map(move |y| (column, y)));
        all.filter(|(column, y)| (column + y) % 2 == 0).map(|(column, y)| (x(column), y)).collect()
    }

    fn game(&self) -> Game {
        Game::new(&self.rows.iter().map(|row| String::from_utf8_lossy(row)).collect::<Vec<_>>())
    }
}

fn body(game: &mut Game, cell: Cell, [radius, speed, mass]: [f64; 3]) -> EntityId {
    let id = game.spawn("walker", cell);
    for (stat, value) in [(Stat::RADIUS, radius), (Stat::SPEED, speed), (Stat::MASS, mass)] {
        game.world.set_base(id.into(), stat, Some(value));
    }
    game.world.place(id, game.centre(cell));
    id
}

/// Plays until each of `walkers` has arrived at some time, and returns the seconds that took.
fn play(
    game: &mut Game,
    mut walkers: Vec<EntityId>,
    seconds: u32,
    mut each_tick: impl FnMut(&mut Game),
) -> Result<f64, String> {
    for _ in 0..seconds * 60 {
        each_tick(game);
        game.step();
        for id in walkers.extract_if(.., |&mut id| game.world.progress(id) == Some(Progress::Arrived)) {
            let Some(Destination::Point(goal)) = game.world.move_goal(id).map(|goal| goal.to) else { unreachable!() };
            // A mob of fifty that was sent to one place is about this wide.
            if game.at(id).distance(goal) > 320.0 {
                return Err(format!("one has stopped at {}, far from {goal}", game.at(id)));
            }
        }
        if game.world.navigation.stuck.teleports > 0 {
            return Err(format!("a teleport at tick {}", game.world.tick));
        }
        if walkers.is_empty() {
            return Ok(game.world.time());
        }
    }
    Err(format!("{} have not arrived, one at {}", walkers.len(), game.at(walkers[0])))
}

/// Up to thirty bodies that cross a maze of one-tile corridors with dead ends, or a field of rubble.
fn warren(rng: &mut Pcg32) -> Result<(f64, Stuck), String> {
    let is_maze: bool = rng.random();
    let mut is_wall = |x: i32, y: i32| match (x % 2, y % 2) {
        _ if x == 0 || y == 0 || x == 30 || y == 20 => true,
        _ if !is_maze => rng.random_bool(0.3),
        (0, 0) => true,
        (1, 1) => false,
        _ => rng.random_bool(0.4),
    };
    let rows: Vec<String> = (0..21).map(|y| (0..31).map(|x| if is_wall(x, y) { '#' } else { '.' }).collect()).collect();
    let mut game = Game::new(&rows);
    let mut free: Vec<Cell> = (0..21).flat_map(|y| (0..31).map(move |x| (x, y))).collect();
    free.retain(|&(x, y)| rows[y as usize].as_bytes()[x as usize] == b'.');
    free.shuffle(rng);
    let mut walkers = Vec::new();
    for pair in free.chunks(2).take(rng.random_range(2..=30)) {
        let id = body(&mut game, pair[0], [rng.random_range(6.0..=20.0), rng.random_range(60.0..240.0), 1.0]);
        let (terrain, planner) = game.world.ground(Some(id));
        // One that can't get there is an idler.
        if planner.reachable(terrain, game.centre(pair[0]), game.centre(pair[1]), 20.0) {
            game.send(id, pair[1]);
            walkers.push(id);
        }
    }
    Ok((play(&mut game, walkers, 300, |_| {})?, game.world.navigation.stuck))
}

/// A door or a corridor, perhaps a second, groups that cross from either side, idlers and changing walls.
fn crossing(rng: &mut Pcg32) -> Result<(f64, Stuck), String> {
    let mut floor = Floor::new([1, 1, 2, 5, 10, 20][rng.random_range(0..6)]);
    let width = [1, 1, 1, 2, 2, 3][rng.random_range(0..6)];
    let entry = rng.random_range(3..8);
    let exit = if floor.between >= 5 && rng.random() { rng.random_range(3..8) } else { entry };
    let passage = floor.dig(entry, exit, width);
    let second = rng.random_bool(0.5).then(|| floor.dig(14, 14, width));
    let mut game = floor.game();

    let widest = if width == 1 { 20.0 } else { [20.0, 36.0][rng.random_range(0..2)] };
    let (alike, is_mixed) = (rng.random_range(6.0..=20.0_f64).round(), rng.random_bool(0.7));
    let any_build = |rng: &mut Pcg32| match is_mixed {
        true if rng.random_bool(0.1) => [widest, rng.random_range(60.0..150.0), 8.0],
        true => [rng.random_range(6.0..=20.0), rng.random_range(60.0..240.0), [1.0, 1.0, 3.0][rng.random_range(0..3)]],
        false => [alike, 150.0, 1.0],
    };
    let mut walkers = Vec::new();
    for room in 0..2 {
        let [mut starts, mut goals] = [room, 1 - room].map(|room| floor.places(room));
        starts.shuffle(rng);
        goals.shuffle(rng);
        let most = [1, 5, 20, 50][rng.random_range(0..4)];
        let count = rng.random_range(most / 2..=most).max(1 - room);
        let has_one_goal = rng.random_bool(0.25);
        for (index, &start) in starts.iter().enumerate().take(count) {
            let id = body(&mut game, start, any_build(rng));
            game.send(id, goals[if has_one_goal { 0 } else { index }]);
            walkers.push(id);
        }
    }
    for _ in 0..[0, 0, 1, 4][rng.random_range(0..4)] {
        let [radius, speed, _] = any_build(rng);
        let mass = [1.0, 1.0, 3.0, 40.0][rng.random_range(0..4)];
        body(&mut game, passage[rng.random_range(0..passage.len())], [radius, speed, mass]);
    }

    // With a second way, the first is plugged for good, or else the two are shut by turns.
    let gate = |cells: &[Cell]| cells.iter().copied().filter(|cell| cell.0 == ROOM).collect::<Vec<_>>();
    let mut gates = None;
    match (second, rng.random_range(0..3)) {
        (Some(_), 0) => gate(&passage).into_iter().for_each(|cell| _ = body(&mut game, cell, [18.0, 0.0, 1e6])),
        (Some(second), 1) => gates = Some([gate(&passage), gate(&second)]),
        _ => {}
    }
    let period = rng.random_range(5..25) * 60;
    let shut_by_turns = |game: &mut Game| {
        let turn = game.world.tick / period;
        for (index, gate) in (0..)
            .zip(gates.iter().flatten())
            .filter(|_| game.world.tick.is_multiple_of(period) && turn < 4)
            .collect::<Vec<_>>()
        {
            for &(x, y) in gate {
                game.world.set_tile(ivec2(x, y), if turn % 2 == index { '#' } else { '.' }).unwrap();
            }
        }
    };
    Ok((play(&mut game, walkers, 300, shut_by_turns)?, game.world.navigation.stuck))
}

/// How long one scene takes, and how often its bodies stick.
fn scene(seed: u64) -> Result<(f64, Stuck), String> {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let result = if seed % 4 == 1 { warren(rng) } else { crossing(rng) };
    result.map_err(|fault| format!("seed {seed}: {fault}"))
}

fn assert_all_arrive(seeds: std::ops::Range<u64>) {
    let results: Vec<_> = seeds.into_par_iter().map(scene).collect();
    let played = || results.iter().flatten();
    let longest = played().map(|result| result.0).fold(0.0, f64::max);
    let mean = played().map(|result| result.0).sum::<f64>() / results.len() as f64;
    let recoveries: u32 = played().map(|result| result.1.recoveries).sum();
    println!("{mean:.1} s on average and {longest:.1} s at most, with {recoveries} recoveries");
    assert_eq!(results.iter().filter_map(|result| result.as_ref().err()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn all_arrive_with_no_teleport() {
    assert_all_arrive(0..40);
}

#[test]
#[ignore = "takes a minute: run it with --release"]
fn all_arrive_in_a_thousand_scenes() {
    assert_all_arrive(10_000..11_000);
}

#[test]
fn twenty_against_twenty_take_at_most_twice_as_long_as_forty_one_way() {
    for (length, radius) in [(1, 14.0), (10, 8.0), (10, 14.0), (10, 20.0), (40, 16.0)] {
        let time = |counts: [usize; 2]| {
            let mut floor = Floor::new(length);
            floor.dig(10, 10, 1);
            let mut game = floor.game();
            let mut walkers = Vec::new();
            for (room, count) in counts.into_iter().enumerate() {
                for (start, goal) in floor.places(room).into_iter().rev().zip(floor.places(1 - room)).take(count) {
                    let id = body(&mut game, start, [radius, 150.0, 1.0]);
                    game.send(id, goal);
                    walkers.push(id);
                }
            }
            play(&mut game, walkers, 200, |_| {}).unwrap()
        };
        let (one_way, both_ways) = (time([40, 0]), time([20, 20]));
        println!("{length} tiles, radius {radius}: {one_way:.1} s one way, {both_ways:.1} s both ways");
        assert!(both_ways <= 2.0 * one_way);
    }
}

#[test]
fn two_that_swap_places_inside_a_corridor_both_come_to_rest() {
    for (radius, left, right) in [(12.0, 16, 19), (18.0, 16, 19), (18.0, 17, 18), (14.0, 14, 21), (20.0, 15, 20)] {
        let mut floor = Floor::new(8);
        floor.dig(10, 10, 1);
        let mut game = floor.game();
        let pair = [(left, right), (right, left)].map(|(from, to)| {
            let id = body(&mut game, (from, 10), [radius, 100.0, 1.0]);
            game.send(id, (to, 10));
            (id, game.centre((to, 10)))
        });
        let are_there = |game: &Game| pair.iter().all(|&(id, goal)| game.at(id).distance(goal) <= 4.0);
        assert!(game.within(15, are_there), "radius {radius}, {left} and {right}");
        assert!(!game.within(3, |game| !are_there(game)));
    }
}

#[test]
fn a_slow_body_that_is_far_from_a_door_does_not_hold_it() {
    let mut floor = Floor::new(1);
    floor.dig(10, 10, 1);
    let mut game = floor.game();
    let (slow, fast) = (body(&mut game, (11, 10), [14.0, 5.0, 1.0]), body(&mut game, (22, 10), [14.0, 150.0, 1.0]));
    game.send(slow, (25, 10));
    game.send(fast, (7, 7));
    assert!(game.arrives(fast, 6));
}

#[test]
fn a_body_that_waits_its_turn_stands_still() {
    let mut floor = Floor::new(10);
    floor.dig(10, 10, 1);
    let mut game = floor.game();
    let (slow, waiter) = (body(&mut game, (15, 10), [14.0, 20.0, 1.0]), body(&mut game, (28, 10), [14.0, 100.0, 1.0]));
    game.send(slow, (34, 10));
    game.send(waiter, (5, 10));
    game.within(3, |_| false);
    let spot = game.at(waiter);
    assert!(!game.within(10, |game| game.at(waiter) != spot));
    assert!(game.arrives(waiter, 25));
}

/// Six rooms off one hallway a tile wide, between which workers run errands without end.
#[test]
fn more_workers_in_one_hallway_get_more_done_and_none_is_starved() {
    let is_floor = |x: i32, y: i32| match y {
        7 => (4..=20).contains(&x),
        6 | 8 => x % 8 == 4,
        _ => x % 8 != 0 && y % 14 != 0,
    };
    let row = |y| (0..25).map(|x| if is_floor(x, y) { '.' } else { '#' }).collect();
    let rows: Vec<String> = (0..15).map(row).collect();
    let errands = |count: usize| {
        let rng = &mut Pcg32::seed_from_u64(1);
        let anywhere = |rng: &mut Pcg32| {
            (8 * rng.random_range(0..3) + rng.random_range(1..8), 8 * rng.random_range(0..2) + rng.random_range(1..6))
        };
        let mut game = Game::new(&rows);
        let mut workers: Vec<_> = (0..count).map(|_| (body(&mut game, anywhere(rng), [12.0, 100.0, 1.0]), 0)).collect();
        let (mut trips, mut longest) = (0, 0);
        for tick in 0..180 * 60 {
            for (id, sent) in &mut workers {
                longest = longest.max(tick - *sent);
                if game.world.progress(*id).is_none_or(|progress| progress == Progress::Arrived) {
                    game.send(*id, anywhere(rng));
                    trips += u32::from(tick > 0);
                    *sent = tick;
                }
            }
            game.step();
        }
        println!("{count} workers: {trips} trips, the longest {} s, {:?}", longest / 60, game.world.navigation.stuck);
        assert!(longest < 60 * 60 && game.world.navigation.stuck.teleports == 0);
        trips
    };
    assert!([1, 12, 24, 36].map(errands).is_sorted());
}
