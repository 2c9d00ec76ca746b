use super::{Oracle, any_radius};
use crate::nav::{Follower, Neighbour, Planner, Progress, Stride, Stuck, Walker};
use crate::tiles::tests::{WALL, drawn, scattered};
use crate::{Tile, Tiles};
use glam::{Vec2, ivec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// One body on a map, with the least that a game would put round its follower.
struct Walk {
    tiles: Tiles,
    planner: Planner,
    follower: Follower,
    body: Walker<'static>,
    others: Vec<Neighbour>,
    counts: Stuck,
    rng: Pcg32,
    ticks: u32,
}

impl Walk {
    fn new(tiles: Tiles, at: Vec2, goal: Vec2, radius: f32, step: f32) -> Self {
        let body = Walker { at, radius, goal, within: 0.0, step, may_replan: false, neighbours: &[] };
        Self {
            tiles,
            planner: Planner::default(),
            follower: Follower::default(),
            body,
            others: Vec::new(),
            counts: Stuck::default(),
            rng: Pcg32::seed_from_u64(0),
            ticks: 0,
        }
    }

    /// Asks for a stride without taking it.
    fn decide(&mut self) -> Stride {
        self.ticks += 1;
        let walker = Walker { may_replan: self.ticks.is_multiple_of(30), neighbours: &self.others, ..self.body };
        self.follower.advance(&self.tiles, &self.planner, walker, &mut self.rng, &mut self.counts)
    }

    fn tick(&mut self) {
        match self.decide() {
            Stride::Stand => return,
            Stride::Walk(to) => {
                assert!(to.distance(self.body.at) <= self.body.step + 0.1);
                self.body.at = to;
            }
            Stride::Jump(to) => self.body.at = to,
        }
        assert!(self.tiles.fits(self.body.at, self.body.radius));
    }

    fn arrives_within(&mut self, ticks: u32) -> bool {
        (0..ticks).any(|_| {
            self.tick();
            self.follower.progress() == Progress::Arrived
        })
    }
}

fn hall() -> Walk {
    let tiles = drawn(&["..........", "..........", "..........", "..........", ".........."]);
    Walk::new(tiles, vec2(30.0, 100.0), vec2(380.0, 100.0), 14.0, 2.0)
}

#[test]
fn a_body_that_follows_a_route_arrives_on_time_and_never_enters_a_wall() {
    let mut rng = Pcg32::seed_from_u64(1);
    let mut walks = 0;
    for _ in 0..2000 {
        let tiles = scattered(&mut rng);
        let radius = any_radius(&tiles, &mut rng);
        let oracle = Oracle::new(&tiles, radius);
        let (Some(from), Some(to)) = (oracle.any_free(&mut rng), oracle.any_free(&mut rng)) else { continue };
        let Some(cost) = oracle.shortest(from, to) else { continue };
        let [from, to] = [from, to].map(|cell| {
            let centre = oracle.position(cell);
            let shift = (vec2(rng.random(), rng.random()) - 0.5) * 0.9;
            tiles.slide(centre, centre + shift * tiles.side(), radius)
        });
        let step = [1.2, 3.7, 120.0][rng.random_range(0..3)];
        let ticks = (cost as f32 / 2378.0 + 2.0) * tiles.side() / step;
        let mut walk = Walk::new(tiles, from, to, radius, step);
        assert!(walk.arrives_within(ticks as u32 + 3), "{:?} {:?}", walk.body, walk.follower);
        assert!(walk.body.at.distance(to) <= 4.0);
        assert_eq!(walk.counts, Stuck::default());
        walks += 1;
    }
    assert!(walks > 1000);
}

#[test]
fn a_body_that_is_jostled_on_its_way_still_arrives() {
    let mut rng = Pcg32::seed_from_u64(2);
    for _ in 0..300 {
        let tiles = scattered(&mut rng);
        let radius = rng.random_range(0.1..0.5) * tiles.side();
        let oracle = Oracle::new(&tiles, radius);
        let (Some(from), Some(to)) = (oracle.any_free(&mut rng), oracle.any_free(&mut rng)) else { continue };
        if oracle.shortest(from, to).is_some() {
            let mut walk = Walk::new(tiles.clone(), oracle.position(from), oracle.position(to), radius, 3.0);
            assert!((0..900).any(|_| {
                let push = (vec2(rng.random(), rng.random()) - 0.5) * 20.0;
                walk.body.at = tiles.slide(walk.body.at, walk.body.at + push, radius);
                walk.arrives_within(10)
            }));
            assert_eq!(walk.counts, Stuck::default());
        }
    }
}

#[test]
fn a_route_follows_walls_that_come_and_go() {
    let mut walk = hall();
    assert!(!walk.arrives_within(10));
    (0..4).for_each(|y| walk.tiles.set(ivec2(6, y), WALL));
    walk.tick();
    assert!(walk.follower.waypoints().any(|point| point.y > 160.0));
    walk.tiles.set(ivec2(6, 2), Tile::default());
    assert!(!walk.arrives_within(30));
    assert!(walk.follower.waypoints().all(|point| point.y < 120.0));
    assert!(walk.arrives_within(150));
    assert_eq!(walk.counts, Stuck::default());
}

#[test]
fn a_body_goes_round_others_without_touching_them() {
    let mut walk = hall();
    walk.others = [100.0, 72.0]
        .map(|y| Neighbour { at: vec2(200.0, y), radius: 14.0, heading: Vec2::ZERO, arrived_at: None })
        .into();
    while !walk.arrives_within(1) {
        assert!(walk.ticks < 200 && walk.others.iter().all(|other| other.at.distance(walk.body.at) >= 28.0));
    }
}

#[test]
fn a_goal_that_another_body_stands_on_is_reached_beside_it() {
    let mut walk = hall();
    walk.others = vec![Neighbour { at: walk.body.goal, radius: 14.0, heading: Vec2::ZERO, arrived_at: None }];
    assert!(walk.arrives_within(200));
    assert!((28.0..=32.0).contains(&walk.body.at.distance(walk.body.goal)));
}

#[test]
fn a_body_held_still_recovers_twice_and_is_then_teleported() {
    let mut walk = hall();
    let mut events = Vec::new();
    for _ in 0..100 {
        let before = walk.counts;
        let stride = walk.decide();
        if walk.counts != before {
            events.push((walk.ticks, stride, walk.follower.progress(), walk.counts.teleports));
        }
    }
    let expected = [
        (31, Stride::Stand, Progress::Walking, 0),
        (62, Stride::Stand, Progress::Recovering, 0),
        (93, Stride::Jump(vec2(20.0, 100.0)), Progress::Recovering, 1),
    ];
    assert_eq!(events, expected);
    assert!(walk.arrives_within(600), "it carries on once it is let go");
}

#[test]
fn creeping_under_eight_pixels_a_second_is_stuck_unless_that_is_its_speed() {
    let recoveries = |step, gain: f32| {
        let mut walk = hall();
        walk.body.step = step;
        for _ in 0..61 {
            walk.decide();
            walk.body.at.x += gain / 60.0;
        }
        walk.counts.recoveries
    };
    assert_eq!([recoveries(2.0, 7.9), recoveries(2.0, 8.1), recoveries(0.05, 3.0)], [1, 0, 0]);
}

#[test]
fn time_in_which_a_body_may_not_move_does_not_count() {
    let mut walk = hall();
    for _ in 0..5 {
        walk.body.step = 0.0;
        assert!(!walk.arrives_within(300));
        walk.body.step = 2.0;
        walk.arrives_within(40);
    }
    assert_eq!((walk.follower.progress(), walk.counts), (Progress::Arrived, Stuck::default()));
}

#[test]
fn a_body_cut_off_from_its_goal_wanders_until_the_way_opens() {
    let mut walk = hall();
    (0..5).for_each(|y| walk.tiles.set(ivec2(6, y), WALL));
    assert!(!walk.arrives_within(600));
    assert!((3..30).contains(&walk.counts.recoveries) && walk.counts.teleports == 0, "{:?}", walk.counts);
    walk.tiles.set(ivec2(6, 0), Tile::default());
    assert!(walk.arrives_within(600));
}

#[test]
fn a_body_in_a_wall_is_nudged_to_the_nearest_free_cell() {
    let mut walk = hall();
    walk.body.at = vec2(75.0, 100.0);
    walk.tiles.set(ivec2(1, 2), WALL);
    assert_eq!(walk.decide(), Stride::Jump(vec2(100.0, 100.0)));
    assert_eq!(walk.counts, Stuck { recoveries: 1, teleports: 0 });
}
