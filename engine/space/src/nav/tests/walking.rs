use super::{Land, Oracle, any_radius};
use crate::nav::{
    Bearing, Change, Follower, Neighbour, Planner, PlanningBudget, Progress, Stride, Stuck, Surroundings, Walker,
};
use crate::tiles::tests::{WALL, drawn, scattered};
use crate::{Tile, Tiles};
use glam::{IVec2, Vec2, ivec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// One body on a map, with the least that a game would put round its follower.
struct Walk {
    land: Land,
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
            land: Land { tiles, costs: Vec::new(), links: Vec::new() },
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
        let surroundings =
            Surroundings { terrain: self.land.terrain(), planner: &self.planner, obstacles_near: &|_| Vec::new() };
        self.follower.advance(surroundings, walker, &mut PlanningBudget::default(), &mut self.rng, &mut self.counts)
    }

    /// Builds or removes a wall, and tells the follower.
    fn set(&mut self, cell: IVec2, tile: Tile) {
        let change = Change::of_tile(self.land.terrain(), cell, if tile.solid { f32::INFINITY } else { 1.0 });
        self.land.tiles.set(cell, tile);
        self.follower.notice(self.land.terrain(), self.body.at, self.body.radius, change.as_slice());
    }

    fn tick(&mut self) {
        match self.decide() {
            Stride::Stand => return,
            Stride::Walk(to) => {
                assert!(to.distance(self.body.at) <= self.body.step + 0.1);
                self.body.at = to;
            }
            Stride::Jump(to) | Stride::Cross(_, to) => self.body.at = to,
        }
        assert!(self.land.tiles.fits(self.body.at, self.body.radius));
    }

    fn arrives_within(&mut self, ticks: u32) -> bool {
        (0..ticks).any(|_| {
            self.tick();
            self.follower.progress() == Progress::Arrived
        })
    }
}

fn idler(at: Vec2) -> Neighbour {
    Neighbour { at, radius: 14.0, is_foe: false, obstacle: None, bearing: Bearing::default() }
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
        let land = Land::any(&mut rng);
        let tiles = land.tiles.clone();
        let radius = any_radius(&tiles, &mut rng);
        let oracle = Oracle::new(land.terrain(), radius);
        let (Some(from), Some(to)) = (oracle.any_free(&mut rng), oracle.any_free(&mut rng)) else { continue };
        let Some(path) = Planner::default().path(land.terrain(), from, to, radius) else { continue };
        let legs = path.turns.windows(2).map(|pair| {
            if pair[1].link.is_some() {
                1.0 + 120.0 / tiles.side()
            } else {
                (pair[1].cell - pair[0].cell).as_vec2().length()
            }
        });
        let length: f32 = legs.sum();
        let [from, to] = [from, to].map(|cell| {
            let centre = oracle.position(cell);
            let shift = (vec2(rng.random(), rng.random()) - 0.5) * 0.9;
            tiles.slide(centre, centre + shift * tiles.side(), radius)
        });
        let step = [1.2, 3.7, 120.0][rng.random_range(0..3)];
        let ticks = (length * if land.costs.is_empty() { 1.0 } else { 1.15 } + 2.0) * tiles.side() / step;
        let mut walk = Walk { land: land.clone(), ..Walk::new(tiles, from, to, radius, step) };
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
        let oracle = Oracle::new((&tiles).into(), radius);
        let (Some(from), Some(to)) = (oracle.any_free(&mut rng), oracle.any_free(&mut rng)) else { continue };
        if oracle.cheapest(from, to).is_some() {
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
    (0..4).for_each(|y| walk.set(ivec2(6, y), WALL));
    walk.tick();
    assert!(walk.follower.waypoints().any(|point| point.y > 160.0));
    walk.set(ivec2(6, 2), Tile::default());
    assert!(!walk.arrives_within(30));
    assert!(walk.follower.waypoints().all(|point| point.y < 120.0));
    assert!(walk.arrives_within(150));
    assert_eq!(walk.counts, Stuck::default());
}

#[test]
fn only_a_change_that_touches_a_route_has_it_planned_again() {
    let plans_again = |cell: IVec2, tile: Tile| {
        let mut tiles = Tiles::new(60, 30, 40.0);
        (0..12).for_each(|y| tiles.set(ivec2(30, y), WALL));
        [ivec2(10, 25), ivec2(12, 3)].into_iter().for_each(|cell| tiles.set(cell, WALL));
        let mut walk = Walk::new(tiles, vec2(20.0, 20.0), vec2(2380.0, 20.0), 14.0, 2.0);
        walk.tick();
        walk.set(cell, tile);
        // With nothing left to spend, a body that wants to plan is kept waiting.
        let mut budget = PlanningBudget::spent(0);
        let surroundings =
            Surroundings { terrain: walk.land.terrain(), planner: &walk.planner, obstacles_near: &|_| Vec::new() };
        walk.follower.advance(
            surroundings,
            Walker { may_replan: true, ..walk.body },
            &mut budget,
            &mut walk.rng,
            &mut walk.counts,
        );
        budget.longest_wait() > 0
    };
    assert!(plans_again(ivec2(30, 12), WALL), "a wall on its route");
    assert!(plans_again(ivec2(30, 1), Tile::default()), "a door that saves it a long way");
    assert!(!plans_again(ivec2(45, 20), WALL), "a wall off its route");
    assert!(!plans_again(ivec2(10, 25), Tile::default()), "an opening too far out of its way");
    assert!(!plans_again(ivec2(12, 3), Tile::default()), "a pillar that was never much in the way");
}

#[test]
fn a_body_that_turns_back_over_its_own_steps_is_not_stuck() {
    let mut walk = hall();
    walk.body.at.x = 200.0;
    for tick in 0..600 {
        walk.body.goal.x = if tick / 15 % 2 == 0 { 380.0 } else { 20.0 };
        walk.tick();
    }
    assert_eq!(walk.counts, Stuck::default());
}

#[test]
fn a_body_goes_round_others_without_touching_them() {
    let mut walk = hall();
    walk.others = [100.0, 72.0].map(|y| idler(vec2(200.0, y))).into();
    while !walk.arrives_within(1) {
        assert!(walk.ticks < 200 && walk.others.iter().all(|other| other.at.distance(walk.body.at) >= 28.0));
    }
}

#[test]
fn a_goal_that_another_body_stands_on_is_reached_beside_it() {
    let mut walk = hall();
    walk.others = vec![idler(walk.body.goal)];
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
    (0..5).for_each(|y| walk.set(ivec2(6, y), WALL));
    assert!(!walk.arrives_within(600));
    assert!((3..30).contains(&walk.counts.recoveries) && walk.counts.teleports == 0, "{:?}", walk.counts);
    walk.set(ivec2(6, 0), Tile::default());
    assert!(walk.arrives_within(600));
}

#[test]
fn a_body_in_a_wall_is_nudged_to_the_nearest_free_cell() {
    let mut walk = hall();
    walk.body.at = vec2(75.0, 100.0);
    walk.set(ivec2(1, 2), WALL);
    assert_eq!(walk.decide(), Stride::Jump(vec2(100.0, 100.0)));
    assert_eq!(walk.counts, Stuck { recoveries: 1, teleports: 0 });
}
