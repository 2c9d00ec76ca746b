use super::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

fn body(radius: f32, mass: f32) -> Traits {
    Traits { mass, solid: true, ..Traits::inert(radius) }
}

fn advance(crowd: &mut Crowd, goals: &[Goal], simd: Simd) {
    let environment = Environment { goals, area: vec2(800.0, 600.0), grounds: &[], firmness: 1.0, simd };
    crowd.advance(&environment, []);
}

/// A crowd of mixed sizes with a few giants, spread over `side` squared.
fn scatter(rng: &mut Pcg32, count: u32, side: f32) -> (Crowd, Vec<(Vec2, Traits)>) {
    let mut crowd = Crowd::default();
    let mut all = Vec::new();
    for id in 0..count {
        let radius = if id % 50 == 49 { rng.random_range(30.0..90.0) } else { [6.0, 8.0, 10.0][id as usize % 3] };
        let at = vec2(rng.random_range(-side..side), rng.random_range(-side..side)) / 2.0;
        all.push((at, body(radius, 1.0 + (id % 4) as f32)));
        crowd.insert(id, at, all[id as usize].1);
    }
    (crowd, all)
}

#[test]
fn parting_matches_a_test_of_every_pair() {
    for seed in 0..40 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let count = rng.random_range(2..700);
        let (mut crowd, mut all) = scatter(rng, count, (count as f32).sqrt() * [40.0, 70.0, 400.0][seed as usize % 3]);
        for (id, (_, traits)) in (0..).zip(&mut all).filter(|_| seed % 2 == 0) {
            traits.mass = 3.0;
            crowd.set_traits(id, *traits);
        }
        crowd.sort(Simd::best());
        advance(&mut crowd, &[], Simd::best());
        for (id, &(at, own)) in all.iter().enumerate() {
            let pushes = all.iter().filter(|other| other.0 != at).map(|&(other_at, other)| {
                let overlap = (own.radius + other.radius - at.distance(other_at)).max(0.0);
                (at - other_at).normalize() * overlap * other.mass / (own.mass + other.mass)
            });
            if pushes.clone().map(Vec2::length).sum::<f32>() < own.radius {
                let expected = at + pushes.sum::<Vec2>();
                assert!(crowd.position(id as u32).distance(expected) < 0.15, "seed {seed}, body {id}");
            }
        }
    }
}

#[test]
fn searches_match_a_test_of_every_circle_through_any_changes() {
    for seed in 0..30 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let side = [300.0, 2000.0, 1e5][seed as usize % 3];
        let (mut crowd, all) = scatter(rng, 600, side);
        let mut all: Vec<_> = all.into_iter().map(Some).collect();
        for _ in 0..300 {
            let id = rng.random_range(0..600);
            let at = vec2(rng.random_range(-side..side), rng.random_range(-side..side)) / 2.0;
            let traits = body(rng.random_range(1.0..40.0), 1.0);
            match (&mut all[id as usize], rng.random_range(0..3)) {
                (slot @ None, _) => crowd.insert(id, at, slot.insert((at, traits)).1),
                (slot, 0) => crowd.remove(slot.take().map(|_| id).unwrap()),
                (Some(known), 1) => {
                    known.0 = at;
                    crowd.place(id, at);
                }
                (Some(known), _) => {
                    known.1 = traits;
                    crowd.set_traits(id, traits);
                }
            }
            crowd.tidy(Simd::best());
            let centre = at * 0.9;
            let radius = rng.random_range(0.0..1.0f32).powi(3) * side;
            let within = |id: &u32| {
                all[*id as usize].is_some_and(|(at, own)| at.distance_squared(centre) < (radius + own.radius).powi(2))
            };
            let expected: Vec<u32> = (0..600).filter(within).collect();
            let mut found = Vec::new();
            crowd.each_in_circle(centre, radius, |circle| found.push(circle.id));
            found.sort();
            assert_eq!(found, expected, "seed {seed}");
            let distance = |id: &u32| all[*id as usize].unwrap().0.distance_squared(centre).to_bits();
            let nearest = crowd.nearest(centre, radius, |circle| circle.id % 7 == 0).0;
            assert_eq!(
                nearest.map(|circle| circle.id),
                expected.into_iter().filter(|id| id % 7 == 0).min_by_key(distance)
            );
        }
    }
}

#[test]
fn bodies_on_one_spot_part() {
    for count in [2, 2000] {
        let mut crowd = Crowd::default();
        (0..count).for_each(|id| crowd.insert(id, vec2(400.0, 300.0), body(10.0, 1.0)));
        (0..count).for_each(|_| advance(&mut crowd, &[], Simd::best()));
        for own in crowd.iter() {
            let other = crowd.nearest(own.at, 1e4, |other| other.id != own.id).0.unwrap();
            assert!(own.at.distance(other.at) > 15.0, "{own:?} and {other:?} of {count}");
        }
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let places = [Simd::best(), Simd::up_to_avx2(), Simd::baseline()].map(|simd| {
        let (mut crowd, all) = scatter(&mut Pcg32::seed_from_u64(1), 1500, 1200.0);
        for (id, (_, traits)) in (0..).zip(all) {
            let inset = (id % 5 == 0).then_some(traits.radius);
            crowd.set_traits(id, Traits { goal: Some(id as u16 % 2), speed: 90.0, inset, ..traits });
        }
        let goals = [vec![vec2(10.0, 20.0)], vec![vec2(500.0, 0.0), vec2(0.0, 400.0)]]
            .map(|points| Goal { points, ..Goal::default() });
        (0..200).for_each(|_| advance(&mut crowd, &goals, simd));
        crowd.iter().map(|found| (found.id, found.at.to_array().map(f32::to_bits))).collect::<Vec<_>>()
    });
    assert!(places[0] == places[1] && places[1] == places[2]);
}

#[test]
fn sweeps_meet_what_a_test_of_every_circle_finds() {
    for seed in 0..30 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let side = [300.0, 2000.0][seed as usize % 2];
        let (mut crowd, all) = scatter(rng, 600, side);
        crowd.sort(Simd::best());
        (0..20).for_each(|id| crowd.remove(id));
        (0..10).for_each(|id| crowd.insert(id, all[id as usize].0, all[id as usize].1));
        let mut within = |reach: f32| vec2(rng.random_range(-reach..reach), rng.random_range(-reach..reach));
        let sweeps = [0.0, 0.01, 0.1, 1.0].repeat(10).into_iter().map(|length| {
            let from = within(side / 2.0);
            Sweep { from, to: from + within(side) * length, radius: within(30.0).x.max(0.0) }
        });
        let sweeps: Vec<Sweep> = sweeps.collect();
        let mut met: Vec<_> = crowd.meetings(&sweeps, |_| usize::MAX).map(|it| (it.sweep, it.id, it.along)).collect();
        met.sort_by_key(|it| (it.0, it.1));
        let pairs = (0..sweeps.len() as u32).flat_map(|sweep| (0..10).chain(20..600).map(move |id| (sweep, id)));
        let expected = pairs.filter_map(|(sweep, id)| {
            let Sweep { from, to, radius } = sweeps[sweep as usize];
            let (at, traits) = all[id as usize];
            Some((sweep, id, crate::first_contact(from, to - from, at, radius + traits.radius)?))
        });
        assert_eq!(met, expected.collect::<Vec<_>>(), "seed {seed}");
        assert!(!met.is_empty());
    }
}

#[test]
fn no_body_is_pressed_into_or_through_a_wall_with_any_instructions() {
    for seed in 0..30 {
        let places = [Simd::best(), Simd::up_to_avx2(), Simd::baseline()].map(|simd| {
            let rng = &mut Pcg32::seed_from_u64(seed);
            let tiles = crate::tiles::tests::scattered(rng);
            let mut crowd = Crowd::default();
            let area = tiles.size().as_vec2() * tiles.side();
            for id in 0..100 {
                let radius = tiles.side() * [0.1, 0.3, 0.5, 0.7][id as usize % 4];
                if let Some(at) = tiles.nearest_free(vec2(rng.random(), rng.random()) * area, radius) {
                    let speed = tiles.side() * [3.0, 10.0, 90.0][id as usize % 3];
                    crowd.insert(id, at, Traits { goal: Some(0), speed, ground: Some(0), ..body(radius, 1.0) });
                }
            }
            let goals = [Goal { points: vec![area / 2.0], ..Goal::default() }];
            let grounds = [Ground { tiles: &tiles, paces: &[] }];
            for _ in 0..60 {
                let before: Vec<Found> = crowd.iter().collect();
                crowd.advance(&Environment { goals: &goals, area, grounds: &grounds, firmness: 1.0, simd }, []);
                for Found { id, at, radius } in before {
                    let now = crowd.position(id);
                    assert!(tiles.fits(now, radius), "seed {seed}: body {id} went from {at} into a wall at {now}");
                    assert!(now.distance(at) > radius || tiles.sweep(at, now, 0.0).is_none(), "seed {seed}: body {id}");
                }
            }
            crowd.iter().map(|found| (found.id, found.at.to_array().map(f32::to_bits))).collect::<Vec<_>>()
        });
        assert!(places[0] == places[1] && places[1] == places[2]);
    }
}
