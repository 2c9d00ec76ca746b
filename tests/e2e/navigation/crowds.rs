//! Many bodies at once.

use super::Game;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sim::{EntityId, Progress, Stuck};

/// A pocket that faces away from the prey, which would trap whatever steered straight.
const POCKET: [&str; 12] = [
    "....................",
    "....................",
    "....................",
    "......#####.........",
    "..........#.........",
    "..........#.........",
    "..........#.........",
    "..........#.........",
    "......#####.........",
    "....................",
    "....................",
    "....................",
];

fn horde() -> (Game, Vec<EntityId>) {
    let mut game = Game::new(&POCKET);
    game.spawn("walker", (16, 6));
    let horde =
        (0..120).map(|i| game.spawn(if i % 40 == 0 { "ogre" } else { "rat" }, (4 + i % 5, 4 + i % 4))).collect();
    (game, horde)
}

#[test]
fn a_horde_of_two_widths_flows_out_of_a_pocket_and_round_the_wall() {
    let (mut game, horde) = horde();
    assert!(game.within(10, |game| horde.iter().all(|&id| game.at(id).x > 440.0)));
}

#[test]
fn chasers_are_counted_as_stuck_behind_a_boulder_and_not_behind_their_prey() {
    for (is_plugged, prey) in [(true, 11), (false, 11), (false, 6)] {
        let mut game = Game::new(&["....####....", "....####....", "............", "....####....", "....####...."]);
        let prey = game.spawn("walker", (prey, 2));
        game.world.set_base(prey.into(), defs::Stat::MASS, Some(1e6));
        if is_plugged {
            game.spawn("boulder", (5, 2));
        }
        (0..12).for_each(|i| _ = game.spawn("rat", (i % 3, i / 3)));
        assert_eq!(game.within(10, |game| game.world.navigation.stuck.recoveries > 0), is_plugged);
    }
}

#[test]
fn a_snapshot_plays_on_alike_whatever_is_asked_of_the_planner() {
    let (mut game, _) = horde();
    let walker = game.spawn("wide", (18, 1));
    game.send(walker, (8, 6));
    game.within(1, |_| false);
    let play = |mut game: Game, asks: bool| {
        for tick in 0..240 {
            game.world.set_tile(space::ivec2(10, 3 + tick / 50), if tick % 100 < 50 { '.' } else { '#' }).unwrap();
            if asks {
                game.world.ground(None).1.prepare(game.world.ground(None).0, 10.0 * (tick % 30) as f32);
            }
            game.step();
        }
        format!("{:?}", game.world.state())
    };
    assert_eq!(play(game.clone(), false), play(game, true));
}

#[test]
fn a_mob_sent_to_one_spot_gathers_round_it() {
    let mut game = Game::new(&POCKET);
    let mob: Vec<_> = (0..24).map(|i| game.spawn("walker", (i % 4, i / 4))).collect();
    mob.iter().for_each(|&id| game.send(id, (15, 6)));
    assert!(!game.within(20, |game| game.world.navigation.stuck != Stuck::default()));
    assert!(mob.iter().all(|&id| game.world.progress(id) == Some(Progress::Arrived)));
    assert!(mob.iter().all(|&id| game.at(id).distance(game.centre((15, 6))) < 160.0));
}

/// Rooms joined in a ring by corridors two tiles wide, and the middle of each.
fn dungeon(rng: &mut Pcg32) -> (Vec<String>, Vec<(i32, i32)>) {
    let rooms: Vec<(i32, i32)> = (0..10).map(|_| (rng.random_range(4..56), rng.random_range(4..36))).collect();
    let mut boxes = Vec::new();
    for (&(x, y), &(next_x, next_y)) in rooms.iter().zip(rooms.iter().cycle().skip(1)) {
        boxes.push((x - rng.random_range(1..4)..=x + 2, y - rng.random_range(1..4)..=y + 2));
        boxes.push((x.min(next_x)..=x.max(next_x) + 1, y..=y + 1));
        boxes.push((next_x..=next_x + 1, y.min(next_y)..=y.max(next_y) + 1));
    }
    let tile = |x, y| if boxes.iter().any(|(xs, ys)| xs.contains(&x) && ys.contains(&y)) { '.' } else { '#' };
    ((0..40).map(|y| (0..60).map(|x| tile(x, y)).collect()).collect(), rooms)
}

#[test]
fn bodies_that_cross_in_corridors_seldom_stick_and_are_never_teleported() {
    let mut recoveries = 0;
    for seed in 0..20 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let (rows, rooms) = dungeon(rng);
        let mut game = Game::new(&rows);
        let bodies: Vec<_> = (0..9).map(|i| game.spawn(["runner", "walker"][i % 2], rooms[i])).collect();
        let mut sent = [0; 9];
        for tick in 0..7200 {
            for (&body, sent) in bodies.iter().zip(&mut sent) {
                // Some stand about for a while, in the way of the rest.
                if game.world.progress(body).is_none_or(|it| it == Progress::Arrived) && rng.random_bool(0.02) {
                    let room = rooms[rng.random_range(0..rooms.len())];
                    let anywhere = game.world.ground(None).1.random_spot(
                        game.world.ground(None).0,
                        game.at(body),
                        18.0,
                        f32::MAX,
                        rng,
                    );
                    let anywhere = game.world.map.tiles().cell_at(anywhere.unwrap()).into();
                    game.send(body, if rng.random() { room } else { anywhere });
                    *sent = tick;
                }
                assert!(tick - *sent < 3600, "seed {seed}: a walk took a minute");
            }
            game.step();
        }
        assert_eq!(game.world.navigation.stuck.teleports, 0, "seed {seed}");
        recoveries += game.world.navigation.stuck.recoveries;
    }
    assert!(recoveries <= 5, "{recoveries}");
}
