use super::{Land, Oracle, any_radius};
use crate::Tiles;
use crate::nav::FlowField;
use crate::tiles::tests::{WALL, drawn};
use glam::{ivec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

#[test]
fn a_field_leads_every_body_that_has_a_path_to_a_target_at_about_the_least_cost() {
    let mut rng = Pcg32::seed_from_u64(1);
    let (mut walks, mut crossings, mut total_paid, mut total_least) = (0, 0, 0.0, 0.0);
    for _ in 0..400 {
        let land = Land::any(&mut rng);
        let tiles = &land.tiles;
        let radius = any_radius(tiles, &mut rng).max(1.0);
        let oracle = Oracle::new(land.terrain(), radius);
        let cells: Vec<_> = (0..rng.random_range(1..4)).filter_map(|_| oracle.any_free(&mut rng)).collect();
        let targets: Vec<_> = (0..).zip(cells.iter().map(|&cell| oracle.position(cell))).collect();
        let mut field = FlowField::new(land.terrain(), tiles.width_of(radius));
        field.update(land.terrain(), &targets);
        for from in (0..8).filter_map(|_| oracle.any_free(&mut rng)) {
            let mut at = oracle.position(from);
            let Some(least) = cells.iter().filter_map(|&to| oracle.cheapest(from, to)).reduce(f64::min) else {
                assert!(oracle.width > 1 || field.aim(at).is_none());
                continue;
            };
            let mut paid = 0.0;
            let arrives = (0..10_000).any(|_| {
                let exits = land.links.iter().filter_map(|link| Some((link.cost, field.exit_by(link, at)?)));
                if let Some((cost, exit)) = exits.min_by(|a, b| a.0.total_cmp(&b.0)) {
                    paid += f64::from(cost);
                    crossings += 1;
                    at = exit;
                } else {
                    let step = (field.aim(at).unwrap() - at).clamp_length_max(tiles.side() / 10.0);
                    let from = at;
                    at = tiles.slide(at, at + step, radius);
                    paid += f64::from(land.terrain().line_cost(from, at) / tiles.side());
                }
                targets.iter().any(|target| target.1.distance(at) < 1.0)
            });
            assert!(arrives, "from {from} to {cells:?} with radius {radius}, it stopped at {}", at / tiles.side());
            // A body that is off the middle of its cell may clip a dearer one, which costs much on the dearest ground.
            if !land.costs.contains(&3000.0) {
                assert!(paid <= least * 1.3 + 4.0, "{paid} against {least}");
                total_paid += paid;
                total_least += least;
            }
            walks += 1;
        }
    }
    assert!(walks > 2000 && crossings > 150, "{walks} {crossings}");
    assert!(total_paid <= total_least * 1.01, "{total_paid} against {total_least}");
}

#[test]
fn a_body_aims_at_the_moving_target_itself_where_the_way_is_clear() {
    let mut tiles = drawn(&["............", "............", "............", "............", "....#......."]);
    let mut field = FlowField::new((&tiles).into(), 1);
    for target in [vec2(15.0, 175.0), vec2(22.0, 171.0)] {
        field.update((&tiles).into(), &[(7, target)]);
        assert_eq!(field.aim(vec2(380.0, 20.0)), Some(target));
        assert_ne!(field.aim(vec2(220.0, 180.0)), Some(target));
    }
    (0..5).for_each(|y| tiles.set(ivec2(4, y), WALL));
    field.update((&tiles).into(), &[(7, vec2(22.0, 171.0))]);
    assert_eq!(field.aim(vec2(380.0, 20.0)), None);
    field.update((&tiles).into(), &[]);
    assert_eq!(field.aim(vec2(20.0, 20.0)), None);
}

#[test]
fn a_large_map_takes_several_updates_and_keeps_its_old_signs_meanwhile() {
    let tiles = Tiles::new(256, 256, 40.0);
    let mut field = FlowField::new((&tiles).into(), 1);
    let far = vec2(10_000.0, 10_000.0);
    let first = (1, vec2(20.0, 20.0));
    let second = (2, vec2(500.0, 20.0));
    field.update((&tiles).into(), &[first]);
    assert_eq!((field.aim(vec2(900.0, 700.0)), field.aim(far)), (Some(first.1), None));
    (0..9).for_each(|_| field.update((&tiles).into(), &[first]));
    let snapshot = field.clone();
    field.update((&tiles).into(), &[second]);
    assert_eq!((field.aim(vec2(900.0, 700.0)), field.aim(far)), (Some(second.1), Some(first.1)));
    assert_eq!(snapshot.aim(vec2(900.0, 700.0)), Some(first.1));
}
