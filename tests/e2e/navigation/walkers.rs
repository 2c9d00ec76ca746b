//! One body on an errand.

use super::{Game, NoScripts};
use defs::Stat;
use sim::{Destination, MoveGoal, Progress, Stuck};
use space::{ivec2, vec2};

/// An L-shaped wall with a one-tile gap in it.
const ELL: [&str; 9] = [
    "............",
    "............",
    ".......#....",
    ".......#....",
    "............",
    ".......#....",
    "..######....",
    "............",
    "............",
];

const CORRIDOR: [&str; 3] = ["############", "............", "############"];

#[test]
fn a_narrow_body_takes_a_one_tile_gap_and_a_wide_one_goes_round() {
    for (name, takes_gap) in [("walker", true), ("wide", false)] {
        let mut game = Game::new(&ELL);
        let body = game.spawn(name, (5, 4));
        game.send(body, (10, 4));
        assert_eq!(game.arrives(body, 2), takes_gap);
        assert!(game.arrives(body, 2));
        assert!(game.at(body).distance(game.centre((10, 4))) <= 4.0);
        assert_eq!(game.world.navigation.stuck, Stuck::default());
    }
}

#[test]
fn a_body_that_ignores_walls_goes_straight() {
    let mut game = Game::new(&ELL);
    let ghost = game.spawn("ghost", (5, 5));
    game.send(ghost, (5, 8));
    assert!(game.within(2, |game| game.at(ghost) == game.centre((5, 8))) && game.world.tick <= 61);
}

#[test]
fn a_wall_that_appears_across_the_route_and_over_the_body_is_gone_round() {
    let mut game = Game::new(&["............"; 6]);
    let body = game.spawn("walker", (1, 1));
    game.send(body, (11, 1));
    assert!(game.within(2, |game| game.at(body).x > 170.0));
    for cell in (0..5).map(|y| ivec2(8, y)).chain([ivec2(4, 1)]) {
        game.world.set_tile(cell, '#').unwrap();
    }
    assert!(game.arrives(body, 5));
    assert_eq!(game.world.navigation.stuck, Stuck::default());
}

#[test]
fn a_body_that_covers_three_tiles_a_tick_rounds_corners_at_full_speed() {
    let mut game = Game::new(&[".#...#.", ".#.#.#.", "...#..."]);
    let body = game.spawn("walker", (0, 0));
    game.world.set_base(body.into(), Stat::SPEED, Some(7200.0));
    game.send(body, (6, 0));
    (0..5).for_each(|_| game.step());
    assert_eq!(game.at(body), game.centre((6, 0)));
}

#[test]
fn a_seat_walks_to_its_destination_unless_it_steers_for_itself() {
    let mut game = Game::new(&ELL);
    let body = game.spawn("walker", (4, 5));
    game.world.control(0, Some(body));
    game.inputs[0].destination = Some(game.centre((4, 7)));
    assert!(game.arrives(body, 3));
    game.inputs[0].movement = vec2(1.0, 0.0);
    assert!(game.within(2, |game| game.at(body).x > 380.0) && game.world.progress(body).is_none());
    (game.inputs[0].movement, game.inputs[0].destination) = (vec2(0.0, 0.0), Some(vec2(f32::NAN, 0.0)));
    let before = game.at(body);
    game.step();
    assert_eq!(game.at(body), before);
}

#[test]
fn a_body_sent_after_another_follows_it_until_it_is_gone() {
    let mut game = Game::new(&ELL);
    let (hunter, prey) = (game.spawn("runner", (4, 5)), game.spawn("walker", (4, 7)));
    game.send(prey, (10, 0));
    game.world.set_move_goal(hunter, Some(MoveGoal { to: Destination::Entity(prey), within: 0.0 }));
    assert!(game.within(4, |game| game.at(hunter).distance(game.at(prey)) < 32.0));
    assert!(
        !game.within(5, |game| game.world.navigation.stuck != Stuck::default()),
        "pressing on its prey is not being stuck"
    );
    game.world.remove(&NoScripts, prey.into());
    game.step();
    assert_eq!(game.world.progress(hunter), None);
}

#[test]
fn a_wedged_body_recovers_and_carries_on_once_it_is_freed() {
    let mut game = Game::new(&CORRIDOR);
    let (body, boulder) = (game.spawn("walker", (1, 1)), game.spawn("boulder", (4, 1)));
    game.send(body, (10, 1));
    assert!(game.within(2, |game| game.world.navigation.stuck.recoveries == 1));
    game.world.remove(&NoScripts, boulder.into());
    assert!(game.arrives(body, 3));
    assert_eq!(game.world.navigation.stuck, Stuck { recoveries: 1, teleports: 0 });
}

#[test]
fn a_body_that_stays_wedged_is_teleported_at_the_third_strike() {
    let mut game = Game::new(&CORRIDOR);
    let body = game.spawn("walker", (5, 1));
    for x in [200.0 - 7.0, 240.0 + 19.0] {
        let boulder = game.spawn("boulder", (0, 1));
        game.world.place(boulder, vec2(x, 60.0));
    }
    game.send(body, (11, 1));
    assert!(game.within(5, |game| game.world.navigation.stuck.teleports == 1));
    assert_eq!((game.world.navigation.stuck.recoveries, game.world.progress(body)), (3, Some(Progress::Recovering)));
    assert!(game.world.cues.iter().any(|cue| matches!(cue, sim::Cue::Jump { id } if *id == body)));
}

#[test]
fn a_body_that_a_boulder_bars_waits_and_is_counted() {
    let mut game = Game::new(&CORRIDOR);
    let body = game.spawn("walker", (1, 1));
    game.spawn("boulder", (4, 1));
    game.send(body, (11, 1));
    assert!(game.within(8, |game| game.world.navigation.stuck.recoveries == 4));
    assert_eq!((game.world.navigation.stuck.teleports, game.world.progress(body)), (0, Some(Progress::Recovering)));
}

#[test]
fn walkers_that_set_out_together_on_a_large_map_plan_over_several_ticks() {
    let row =
        |y: usize| (0..300).map(|x| if (x * 7 + y * y * 13 + x * y).is_multiple_of(6) { '#' } else { '.' }).collect();
    let mut game = Game::new(&(0..300).map(row).collect::<Vec<String>>());
    let walkers: Vec<_> = (0..120).map(|index| game.spawn("walker", (1 + index % 2 * 2, index))).collect();
    let (terrain, planner) = game.world.ground(None);
    let goal = planner.nearest_cell(terrain, game.centre((290, 290)), 14.0).unwrap();
    let walkers: Vec<_> =
        walkers.into_iter().filter(|&id| planner.reachable(terrain, game.at(id), goal, 14.0)).collect();
    walkers
        .iter()
        .for_each(|&id| game.world.set_move_goal(id, Some(MoveGoal { to: Destination::Point(goal), within: 0.0 })));
    let planned = |game: &Game| walkers.iter().filter(|&&id| game.world.waypoints(id).next().is_some()).count();
    game.step();
    assert!((1..walkers.len() / 2).contains(&planned(&game)), "{} of {}", planned(&game), walkers.len());
    assert!(game.within(1, |game| planned(game) == walkers.len()));
    assert_eq!(game.world.navigation.stuck, Stuck::default());
}
