use super::{Oracle, any_radius};
use crate::nav::Planner;
use crate::tiles::tests::{WALL, any_cell, any_point, drawn, scattered};
use crate::{Tile, Tiles};
use glam::{Vec2, ivec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

#[test]
fn a_path_exists_exactly_when_the_goal_is_reachable_and_is_the_shortest() {
    let mut rng = Pcg32::seed_from_u64(1);
    let planner = Planner::default();
    let mut outcomes = [0, 0];
    for _ in 0..300 {
        let tiles = scattered(&mut rng);
        let radius = any_radius(&tiles, &mut rng);
        let oracle = Oracle::new(&tiles, radius);
        for _ in 0..8 {
            let (Some(from), Some(to)) = (oracle.any_free(&mut rng), oracle.any_free(&mut rng)) else { continue };
            let path = planner.path(&tiles, from, to, radius);
            let walked = path.map(|path| {
                let mut at = from;
                let mut cost = 0;
                for turn in path {
                    while at != turn {
                        let step = (turn - at).signum();
                        assert!(oracle.allows(at, step));
                        at += step;
                        cost += Oracle::cost_of(step);
                    }
                }
                assert_eq!(at, to);
                cost
            });
            assert_eq!(walked, oracle.shortest(from, to));
            outcomes[usize::from(walked.is_some())] += 1;

            let from = oracle.position(from);
            let to = oracle.position(to);
            let distance = planner.route(&tiles, from, to, radius).map(|route| route.length);
            assert_eq!(distance.is_some(), planner.reachable(&tiles, from, to, radius));
            if let Some(cost) = walked {
                assert!(distance.unwrap() <= cost as f32 / 2378.0 * tiles.side() + 0.1);
            }
        }
    }
    assert!(outcomes[0] > 200 && outcomes[1] > 1000, "{outcomes:?}");
}

#[test]
fn answers_are_the_same_from_a_warm_a_mended_and_a_new_planner() {
    let mut rng = Pcg32::seed_from_u64(2);
    for _ in 0..60 {
        let mut tiles = scattered(&mut rng);
        let kept = Planner::default();
        let radius = any_radius(&tiles, &mut rng);
        let first = tiles.clone();
        for round in 0..12 {
            for _ in 0..[1, 1, 3, 200][round % 4] {
                tiles.set(any_cell(&tiles, &mut rng), if rng.random_bool(0.3) { WALL } else { Tile::default() });
            }
            // A rewind shows it older tiles.
            let tiles = if round == 6 { &first } else { &tiles };
            if round % 3 == 0 {
                kept.prepare(tiles, radius);
            }
            for _ in 0..10 {
                let from = any_point(tiles, &mut rng);
                let to = any_point(tiles, &mut rng);
                let ask = |planner: &Planner| {
                    let spot = planner.random_spot(tiles, from, radius, 200.0, &mut rng.clone());
                    (planner.route(tiles, from, to, radius), planner.flee(tiles, from, radius, &[to], 600.0), spot)
                };
                assert_eq!(ask(&kept), ask(&Planner::default()));
            }
        }
    }
}

#[test]
fn a_wide_body_takes_the_wide_corridor() {
    let tiles = drawn(&["...#...", ".......", "...#...", "...#...", ".......", ".......", "...#..."]);
    let distance = |radius| Some(Planner::default().route(&tiles, vec2(60.0, 60.0), vec2(220.0, 60.0), radius)?.length);
    assert_eq!(distance(20.0), Some(160.0));
    assert!(distance(21.0).unwrap() > 300.0 && distance(40.0).unwrap() > 300.0);
    assert_eq!(distance(41.0), None);
}

#[test]
fn the_nearest_free_cell_stands_in_for_an_end_in_a_wall() {
    let tiles = drawn(&["##..###", "##..###", "#######"]);
    let route = Planner::default().route(&tiles, vec2(20.0, 20.0), vec2(260.0, 70.0), 14.0);
    assert_eq!(route.unwrap().waypoints, [vec2(100.0, 20.0), vec2(140.0, 60.0)]);
}

#[test]
fn random_spots_cover_what_is_reachable_and_nothing_else() {
    let tiles = drawn(&[".#..", ".#..", "..#."]);
    let planner = Planner::default();
    let mut rng = Pcg32::seed_from_u64(3);
    let mut spots = |within| {
        let spot = |_| tiles.cell_at(planner.random_spot(&tiles, vec2(20.0, 20.0), 14.0, within, &mut rng).unwrap());
        (0..99).map(spot).map(|cell| cell.to_array()).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(spots(f32::MAX), [[0, 0], [0, 1], [0, 2], [1, 2]].into());
    assert_eq!(spots(45.0), [[0, 0], [0, 1]].into());
}

#[test]
fn a_runner_prefers_a_loop_to_a_longer_dead_end() {
    let tiles = drawn(&[
        "....................", //
        "####.###############",
        "####.....###########",
        "####.###.###########",
        "####.....###########",
    ]);
    let flee = |threat, range| {
        let refuge = Planner::default().flee(&tiles, tiles.centre(ivec2(4, 0)), 14.0, &[tiles.centre(threat)], range);
        refuge.map(|at| tiles.cell_at(at))
    };
    assert_eq!(flee(ivec2(0, 0), 1200.0).unwrap().y, 4);
    assert_eq!(flee(ivec2(4, 2), 1200.0), Some(ivec2(19, 0)), "the loop lies beyond the threat");
    assert_eq!(flee(ivec2(19, 0), 200.0), None, "the threat is far off");
}

#[test]
fn huge_numbers_and_empty_maps_are_harmless() {
    let planner = Planner::default();
    let mut rng = Pcg32::seed_from_u64(4);
    for tiles in [drawn(&["...", ".#.", "..."]), drawn(&["#"]), Tiles::new(0, 0, 40.0), Tiles::new(0, 3, 40.0)] {
        for at in [Vec2::ZERO, vec2(1e9, -1e9), Vec2::MAX, Vec2::MIN] {
            for size in [0.0, 14.0, 1e9, f32::MAX] {
                let route =
                    planner.route(&tiles, at, vec2(100.0, 100.0), size).into_iter().flat_map(|route| route.waypoints);
                let others = [
                    planner.flee(&tiles, at, 14.0, &[-at], size),
                    planner.random_spot(&tiles, at, 14.0, size, &mut rng),
                    planner.nearest_cell(&tiles, at, size),
                ];
                assert!(route.chain(others.into_iter().flatten()).all(|point| point.abs().max_element() <= 120.0));
            }
        }
    }
}
