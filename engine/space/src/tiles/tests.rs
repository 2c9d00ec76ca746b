use super::*;
use glam::vec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub const WALL: Tile = Tile { kind: 1, solid: true, opaque: true };

/// Tiles of 40 pixels, with a wall for each `#`.
pub fn drawn(rows: &[&str]) -> Tiles {
    let mut tiles = Tiles::new(rows[0].len() as i32, rows.len() as i32, 40.0);
    for cell in cells_between(IVec2::ZERO, tiles.size() - 1) {
        if rows[cell.y as usize].as_bytes()[cell.x as usize] == b'#' {
            tiles.set(cell, WALL);
        }
    }
    tiles
}

/// A map of any shape with scattered blocks and bars.
pub fn scattered(rng: &mut Pcg32) -> Tiles {
    let mut tiles =
        Tiles::new(rng.random_range(6..80), rng.random_range(6..40), [40.0, 24.0, 17.3][rng.random_range(0..3)]);
    let longest = rng.random_range(1..8);
    for _ in 0..rng.random_range(1..tiles.size().element_product() / (1 + 2 * longest)) {
        let start = any_cell(&tiles, rng);
        let step = IVec2::AXES[rng.random_range(0..2)];
        (0..rng.random_range(1..=longest)).for_each(|i| tiles.set(start + step * i, WALL));
    }
    tiles
}

pub fn any_cell(tiles: &Tiles, rng: &mut Pcg32) -> IVec2 {
    ivec2(rng.random_range(0..tiles.size().x), rng.random_range(0..tiles.size().y))
}

pub fn any_point(tiles: &Tiles, rng: &mut Pcg32) -> Vec2 {
    vec2(rng.random(), rng.random()) * tiles.size().as_vec2() * tiles.side()
}

/// The distance to the nearest wall, the slow way.
fn room_at(tiles: &Tiles, at: Vec2) -> f32 {
    let walls = cells_between(IVec2::ZERO, tiles.size() - 1).filter(|&cell| tiles.get(cell).solid);
    let gap = |cell| ((at - tiles.centre(cell)).abs() - tiles.side() / 2.0).max(Vec2::ZERO).length();
    walls.map(gap).fold(f32::INFINITY, f32::min)
}

#[test]
fn a_sweep_stops_at_the_first_touch() {
    let mut rng = Pcg32::seed_from_u64(1);
    for _ in 0..1500 {
        let tiles = scattered(&mut rng);
        let radius = rng.random_range(-10.0..50.0_f32).max(0.0);
        let from = any_point(&tiles, &mut rng);
        let to = any_point(&tiles, &mut rng) * 1.2 - 50.0;
        if room_at(&tiles, from) <= radius {
            continue;
        }
        let hit = tiles.sweep(from, to, radius);
        let end = from.lerp(to, hit.map_or(1.0, |hit| hit.fraction));
        assert!((0..=200).all(|i| tiles.fits(from.lerp(end, i as f32 / 201.0), radius)));
        if let Some(hit) = hit {
            assert!((room_at(&tiles, end) - radius).abs() < 0.01);
            assert!(room_at(&tiles, end - hit.normal * radius) < 0.01);
        }
    }
}

#[test]
fn sliding_never_enters_or_crosses_a_wall() {
    let mut rng = Pcg32::seed_from_u64(2);
    for _ in 0..200 {
        let tiles = scattered(&mut rng);
        let radius = [0.0, tiles.side() / 2.0, rng.random_range(0.0..45.0)][rng.random_range(0..3)];
        let Some(mut at) = tiles.nearest_free(any_point(&tiles, &mut rng), radius) else { continue };
        for _ in 0..20 {
            let step = (vec2(rng.random(), rng.random()) - 0.5) * [4.0, 20.0, 300.0][rng.random_range(0..3)];
            for _ in 0..20 {
                let to = tiles.slide(at, at + step, radius);
                assert!(tiles.fits(to, radius) && to.distance(at) < step.length() + 0.1);
                at = to;
            }
            assert!(room_at(&tiles, at) > radius - 0.05);
        }
    }
    let cell = drawn(&[".#.", "#.#", ".#."]);
    for step in cells_between(IVec2::splat(-3), IVec2::splat(3)) {
        for radius in [0.0, 1.0, 20.0] {
            let to = cell.slide(vec2(60.0, 60.0), 60.0 + step.as_vec2() * 100.0, radius);
            assert_eq!(cell.cell_at(to), IVec2::ONE);
        }
    }
}

#[test]
fn a_body_keeps_its_pace_along_a_wall_and_rounds_a_corner() {
    let tiles = drawn(&["..........", "########..", ".........."]);
    let walk = |ticks| (0..ticks).fold(vec2(20.0, 26.0), |at, _| tiles.slide(at, at + vec2(2.0, 2.0), 14.0));
    assert!(walk(140).distance(vec2(300.0, 26.0)) < 0.05);
    assert!(walk(190).y > 80.0);
}

#[test]
fn a_body_in_a_wall_is_put_beside_it() {
    let tiles = drawn(&["####", "#..#", "#..#", "####"]);
    assert_eq!(tiles.nearest_free(vec2(70.0, 70.0), 14.0), Some(vec2(70.0, 70.0)));
    assert_eq!(tiles.nearest_free(vec2(10.0, 95.0), 14.0), Some(vec2(60.0, 100.0)));
    assert_eq!(tiles.nearest_free(vec2(10.0, 95.0), 40.0), Some(vec2(80.0, 80.0)));
    assert_eq!(tiles.nearest_free(vec2(10.0, 95.0), 41.0), None);
    assert_eq!(tiles.slide(vec2(50.0, 80.0), vec2(50.0, 81.0), 14.0), vec2(54.0, 81.0));
}

#[test]
fn only_opaque_tiles_stop_sight() {
    let mut tiles = drawn(&[".#.", "...", "..."]);
    tiles.set(ivec2(1, 1), Tile { opaque: false, ..WALL });
    tiles.set(ivec2(1, 2), Tile { solid: false, ..WALL });
    assert_eq!([20.0, 60.0, 100.0].map(|y| tiles.sees(vec2(20.0, y), vec2(100.0, y))), [false, true, false]);
    assert_eq!(tiles.revision(), 3);
}

#[test]
fn huge_numbers_are_harmless() {
    let tiles = drawn(&["...", ".#.", "..."]);
    let sizes = [0.0, 60.0, 1e9, -1e9, f32::MAX, f32::MIN];
    for (a, b) in sizes.into_iter().flat_map(|a| sizes.map(|b| (vec2(a, b), vec2(b, 60.0)))) {
        for radius in [0.0, 10.0, 1e9, f32::MAX] {
            assert!(tiles.slide(a, b, radius).is_finite());
            assert!(tiles.sweep(a, b, radius).is_none_or(|hit| (0.0..=1.0).contains(&hit.fraction)));
            assert!(tiles.nearest_free(a, radius).is_none_or(|at| tiles.fits(at, radius)));
        }
    }
    assert!(!tiles.sees(vec2(-1e9, 60.0), vec2(1e9, 60.0)));
}
