use super::{Oracle, any_radius};
use crate::Tiles;
use crate::nav::FlowField;
use crate::tiles::tests::{WALL, drawn, scattered};
use glam::{ivec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

#[test]
fn a_field_leads_every_body_that_has_a_path_to_a_target() {
    let mut rng = Pcg32::seed_from_u64(1);
    let mut walks = 0;
    for _ in 0..400 {
        let tiles = scattered(&mut rng);
        let radius = any_radius(&tiles, &mut rng).max(1.0);
        let oracle = Oracle::new(&tiles, radius);
        let cells: Vec<_> = (0..rng.random_range(1..4)).filter_map(|_| oracle.any_free(&mut rng)).collect();
        let targets: Vec<_> = (0..).zip(cells.iter().map(|&cell| oracle.position(cell))).collect();
        let mut field = FlowField::new(&tiles, tiles.width_of(radius));
        field.update(&tiles, &targets);
        for from in (0..8).filter_map(|_| oracle.any_free(&mut rng)) {
            let mut at = oracle.position(from);
            let Some(cost) = cells.iter().filter_map(|&to| oracle.shortest(from, to)).min() else {
                assert!(oracle.width > 1 || field.aim(at).is_none());
                continue;
            };
            let arrives = (0..(cost as f32 / 2378.0 * 1.3 + 2.0) as u32 * 10).any(|_| {
                let step = (field.aim(at).unwrap() - at).clamp_length_max(tiles.side() / 10.0);
                at = tiles.slide(at, at + step, radius);
                targets.iter().any(|target| target.1.distance(at) < 1.0)
            });
            assert!(arrives, "from {from} to {cells:?} with radius {radius}, it stopped at {}", at / tiles.side());
            walks += 1;
        }
    }
    assert!(walks > 2000);
}

#[test]
fn a_body_aims_at_the_moving_target_itself_where_the_way_is_clear() {
    let mut tiles = drawn(&["............", "............", "............", "............", "....#......."]);
    let mut field = FlowField::new(&tiles, 1);
    for target in [vec2(15.0, 175.0), vec2(22.0, 171.0)] {
        field.update(&tiles, &[(7, target)]);
        assert_eq!(field.aim(vec2(380.0, 20.0)), Some(target));
        assert_ne!(field.aim(vec2(220.0, 180.0)), Some(target));
    }
    (0..5).for_each(|y| tiles.set(ivec2(4, y), WALL));
    field.update(&tiles, &[(7, vec2(22.0, 171.0))]);
    assert_eq!(field.aim(vec2(380.0, 20.0)), None);
    field.update(&tiles, &[]);
    assert_eq!(field.aim(vec2(20.0, 20.0)), None);
}

#[test]
fn a_large_map_takes_several_updates_and_keeps_its_old_signs_meanwhile() {
    let tiles = Tiles::new(256, 256, 40.0);
    let mut field = FlowField::new(&tiles, 1);
    let far = vec2(10_000.0, 10_000.0);
    let first = (1, vec2(20.0, 20.0));
    let second = (2, vec2(500.0, 20.0));
    field.update(&tiles, &[first]);
    assert_eq!((field.aim(vec2(900.0, 700.0)), field.aim(far)), (Some(first.1), None));
    (0..9).for_each(|_| field.update(&tiles, &[first]));
    let snapshot = field.clone();
    field.update(&tiles, &[second]);
    assert_eq!((field.aim(vec2(900.0, 700.0)), field.aim(far)), (Some(second.1), Some(first.1)));
    assert_eq!(snapshot.aim(vec2(900.0, 700.0)), Some(first.1));
}
