use super::{Land, Oracle, any_radius};
use crate::nav::{Link, Path, Planner, Terrain};
use crate::tiles::tests::{any_point, drawn};
use crate::{Tile, Tiles};
use glam::{Vec2, ivec2, vec2};
use rand::SeedableRng;
use rand_pcg::Pcg32;

/// Weights are rounded to whole numbers, which changes a cost by less than this share.
const ROUNDING: f64 = 1e-3;

/// What a path costs when it is walked move by move, each of which must be legal.
fn walk(oracle: &Oracle, path: &Path) -> f64 {
    let mut at = path.turns[0].cell;
    let mut cost = 0.0;
    for turn in &path.turns {
        if let Some(link) = turn.link {
            assert_eq!(oracle.jumps[link], Some((at, turn.cell)));
            cost += f64::from(oracle.terrain.links[link].cost);
            at = turn.cell;
        }
        while at != turn.cell {
            let step = (turn.cell - at).signum();
            assert!(oracle.allows(at, step));
            cost += oracle.cost_of(at, step);
            at += step;
        }
    }
    cost
}

#[test]
fn a_path_exists_exactly_when_dijkstra_finds_one_and_is_as_cheap() {
    let mut rng = Pcg32::seed_from_u64(1);
    let planner = Planner::default();
    let (mut cut_off, mut found, mut by_link) = (0, 0, 0);
    for _ in 0..400 {
        let land = Land::any(&mut rng);
        let terrain = land.terrain();
        let radius = any_radius(&land.tiles, &mut rng);
        let oracle = Oracle::new(terrain, radius);
        for _ in 0..8 {
            let (Some(from), Some(to)) = (oracle.any_free(&mut rng), oracle.any_free(&mut rng)) else { continue };
            let cheapest = oracle.cheapest(from, to);
            let path = planner.path(terrain, from, to, radius);
            assert_eq!(path.is_some(), cheapest.is_some());
            let [start, end] = [from, to].map(|cell| oracle.position(cell));
            let route = planner.route(terrain, start, end, radius);
            assert_eq!(route.is_some(), planner.reachable(terrain, start, end, radius));
            let (Some(path), Some(cheapest)) = (path, cheapest) else {
                cut_off += 1;
                continue;
            };
            assert_eq!((path.turns[0].cell, path.turns.last().unwrap().cell), (from, to));
            for cost in [path.cost, walk(&oracle, &path)] {
                assert!((cost - cheapest).abs() <= cheapest * ROUNDING, "{cost} against {cheapest}");
            }
            found += 1;
            by_link += usize::from(path.turns.iter().any(|turn| turn.link.is_some()));

            // Smoothing never makes it dearer, and the route knows its own cost.
            let route = route.unwrap();
            let mut at = start;
            let mut sampled = 0.0;
            for waypoint in &route.waypoints {
                assert!(waypoint.link.is_some() || land.tiles.passable(at, waypoint.at, radius));
                sampled += waypoint
                    .link
                    .map_or_else(|| oracle.cost_of_line(at, waypoint.at), |link| land.links[link].cost.into());
                at = waypoint.at;
            }
            let cost = f64::from(route.cost / land.tiles.side());
            assert!(at == end && cost <= cheapest * (1.0 + ROUNDING), "{cost} against {cheapest}");
            // A sample of the dearest ground is worth many tiles, and an even width walks on the edges of tiles.
            if !land.costs.contains(&3000.0) && oracle.width % 2 == 1 {
                assert!((sampled - cost).abs() <= 0.2 + cost * 0.01, "{sampled} against {cost}");
            }
        }
    }
    assert!(cut_off > 200 && found > 1500 && by_link > 150, "{cut_off} {found} {by_link}");
}

#[test]
fn answers_are_the_same_from_a_warm_a_mended_and_a_new_planner() {
    let mut rng = Pcg32::seed_from_u64(2);
    for _ in 0..100 {
        let mut land = Land::any(&mut rng);
        let kept = Planner::default();
        let radius = any_radius(&land.tiles, &mut rng);
        let first = land.clone();
        for round in 0..16 {
            for _ in 0..[1, 1, 3, 6, 1, 2, 4, 200][round % 8] {
                land.change(&mut rng);
            }
            // A rewind shows it an older map.
            let terrain = if round == 3 { first.terrain() } else { land.terrain() };
            if round % 4 == 0 {
                kept.prepare(terrain, radius);
            }
            for _ in 0..8 {
                let from = any_point(terrain.tiles, &mut rng);
                let to = any_point(terrain.tiles, &mut rng);
                let ask = |planner: &Planner| {
                    let spot = planner.random_spot(terrain, from, radius, 200.0, &mut rng.clone());
                    (planner.route(terrain, from, to, radius), planner.flee(terrain, from, radius, &[to], 600.0), spot)
                };
                assert_eq!(ask(&kept), ask(&Planner::default()));
            }
        }
    }
}

/// The tiles of `rows`, in which `f` is of kind 2.
fn drawn_with_fire(rows: &[&str]) -> Tiles {
    let mut tiles = drawn(rows);
    for (y, row) in (0..).zip(rows) {
        for (x, _) in row.match_indices('f') {
            tiles.set(ivec2(x as i32, y), Tile { kind: 2, ..Tile::default() });
        }
    }
    tiles
}

const FIRE: [f32; 3] = [1.0, f32::INFINITY, 15.0];

#[test]
fn a_route_keeps_a_body_clear_of_the_corners_of_dear_ground() {
    let tiles = drawn_with_fire(&[
        "....................",
        "......ffffffff......",
        "......ffffffff......",
        "......ffffffff......",
    ]);
    let start = tiles.centre(ivec2(0, 3));
    let route = Planner::default().route(
        Terrain { tiles: &tiles, costs: &FIRE, links: &[] },
        start,
        tiles.centre(ivec2(19, 3)),
        14.0,
    );
    let walled =
        drawn(&["....................", "......########......", "......########......", "......########......"]);
    let points: Vec<Vec2> = [start].into_iter().chain(route.unwrap().waypoints.iter().map(|point| point.at)).collect();
    assert!(points.windows(2).all(|leg| walled.passable(leg[0], leg[1], 12.0)), "{points:?}");
}

#[test]
fn the_dearest_tiles_add_up_across_the_largest_map() {
    for usual in [128.0, 256.0] {
        let mut tiles = Tiles::new(1024, 1024, 40.0);
        let [from, to] = [ivec2(0, 0), ivec2(1023, 1023)];
        [from, to].into_iter().for_each(|end| tiles.set(end, Tile { kind: 1, ..Tile::default() }));
        let terrain = Terrain { tiles: &tiles, costs: &[usual, 500_000.0], links: &[] };
        let cost = Planner::default().path(terrain, from, to, 14.0).unwrap().cost;
        let expected = 500_000.0 + 1023.0 * std::f64::consts::SQRT_2 * f64::from(usual);
        assert!((cost - expected).abs() < expected * ROUNDING, "{cost} against {expected}");
    }
}

#[test]
fn a_runner_keeps_out_of_fire_and_escapes_by_a_link() {
    let tiles = drawn_with_fire(&["..........ffffffffff", "######.#############", "######.#############"]);
    let flee = |links| {
        let terrain = Terrain { tiles: &tiles, costs: &FIRE, links };
        let refuge =
            Planner::default().flee(terrain, tiles.centre(ivec2(5, 0)), 14.0, &[tiles.centre(ivec2(0, 0))], 1200.0);
        tiles.cell_at(refuge.unwrap())
    };
    assert_eq!(flee(&[]), ivec2(9, 0));

    let tiles = drawn(&[".......#............"]);
    let links = [Link { from: ivec2(6, 0), to: ivec2(8, 0), cost: 1.0 }];
    let terrain = Terrain { tiles: &tiles, costs: &[], links: &links };
    let refuge =
        Planner::default().flee(terrain, tiles.centre(ivec2(5, 0)), 14.0, &[tiles.centre(ivec2(0, 0))], 1200.0);
    assert_eq!(refuge, Some(tiles.centre(ivec2(19, 0))));
}

#[test]
fn a_wide_body_takes_the_wide_corridor() {
    let tiles = drawn(&["...#...", ".......", "...#...", "...#...", ".......", ".......", "...#..."]);
    let distance =
        |radius| Some(Planner::default().route((&tiles).into(), vec2(60.0, 60.0), vec2(220.0, 60.0), radius)?.length);
    assert_eq!(distance(20.0), Some(160.0));
    assert!(distance(21.0).unwrap() > 300.0 && distance(40.0).unwrap() > 300.0);
    assert_eq!(distance(41.0), None);
}

#[test]
fn the_nearest_free_cell_stands_in_for_an_end_in_a_wall() {
    let tiles = drawn(&["##..###", "##..###", "#######"]);
    let route = Planner::default().route((&tiles).into(), vec2(20.0, 20.0), vec2(260.0, 70.0), 14.0);
    assert_eq!(route.unwrap().waypoints, [vec2(100.0, 20.0).into(), vec2(140.0, 60.0).into()]);
}

#[test]
fn random_spots_cover_what_is_reachable_and_nothing_else() {
    let tiles = drawn(&[".#..", ".#..", "..#."]);
    let planner = Planner::default();
    let mut rng = Pcg32::seed_from_u64(3);
    let mut spots = |within| {
        let spot =
            |_| tiles.cell_at(planner.random_spot((&tiles).into(), vec2(20.0, 20.0), 14.0, within, &mut rng).unwrap());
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
        let refuge =
            Planner::default().flee((&tiles).into(), tiles.centre(ivec2(4, 0)), 14.0, &[tiles.centre(threat)], range);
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
                let route = planner
                    .route((&tiles).into(), at, vec2(100.0, 100.0), size)
                    .into_iter()
                    .flat_map(|route| route.waypoints)
                    .map(|point| point.at);
                let others = [
                    planner.flee((&tiles).into(), at, 14.0, &[-at], size),
                    planner.random_spot((&tiles).into(), at, 14.0, size, &mut rng),
                    planner.nearest_cell((&tiles).into(), at, size),
                ];
                assert!(route.chain(others.into_iter().flatten()).all(|point| point.abs().max_element() <= 120.0));
            }
        }
    }
}
