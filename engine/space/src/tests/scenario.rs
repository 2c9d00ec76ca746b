//! A small seeded game that uses all of the crate, and hashes every result.

use crate::nav::{
    Bearing, Change, FlowField, Follower, Link, Neighbour, Obstacle, Planner, PlanningBudget, Stride, Stuck,
    Surroundings, TRAFFIC_TICKS, Terrain, Traveller, Walker, direct_traffic,
};
use crate::tiles::tests::{WALL, any_cell, any_point};
use crate::{Crowd, Environment, Goal, Ground, Simd, Sweep, Tile, Tiles, Traits, Vec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// The lowest ids are led by followers. They never leave, and they are the targets that the rest chase.
const WALKERS: u32 = 6;
const IDS: u32 = 300;

const MUD: Tile = Tile { kind: 2, solid: false, opaque: false };
const PACES: [f32; 3] = [1.0, 0.0, 0.5];
const COSTS: [f32; 3] = [1.0, f32::INFINITY, 2.0];

#[derive(Clone)]
pub struct Scenario {
    pub tiles: Tiles,
    pub links: Vec<Link>,
    pub crowd: Crowd,
    pub goals: [Goal; 1],
    pub followers: Vec<Follower>,
    pub planner: Planner,
    pub stuck: Stuck,
    pub digest: u64,
    destinations: Vec<Vec2>,
    present: Vec<bool>,
    rng: Pcg32,
    ticks: u32,
}

impl Scenario {
    pub fn new(seed: u64) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        // The last map is too large for a flow field to cover in one update, even when it hurries.
        let (columns, rows) = [(14, 9), (70, 33), (120, 90)][seed as usize % 3];
        let mut tiles = Tiles::new(columns, rows, [40.0, 17.3][seed as usize % 2]);
        for _ in 0..columns * rows / 10 {
            tiles.set(any_cell(&tiles, &mut rng), WALL);
            tiles.set(any_cell(&tiles, &mut rng), MUD);
        }
        let mut link = |cost| Link { from: any_cell(&tiles, &mut rng), to: any_cell(&tiles, &mut rng), cost };
        let links = vec![link(1.0), link(2.5), link(60.0)];
        let fields = [1, 2].map(|width| (0, FlowField::new(terrain(&tiles, &links), width))).into();
        let mut scenario = Self {
            destinations: (0..WALKERS).map(|_| any_point(&tiles, &mut rng)).collect(),
            tiles,
            links,
            crowd: Crowd::default(),
            goals: [Goal { points: Vec::new(), fields }],
            followers: vec![Follower::default(); WALKERS as usize],
            planner: Planner::default(),
            stuck: Stuck::default(),
            digest: 0,
            present: vec![false; IDS as usize],
            rng,
            ticks: 0,
        };
        (0..IDS / 2).for_each(|id| scenario.change_member(id));
        scenario
    }

    /// The id, position and traits of each member, sorted by id.
    pub fn members(&self) -> Vec<(u32, Vec2, Traits)> {
        let ids = (0..IDS).filter(|&id| self.present[id as usize]);
        ids.map(|id| (id, self.crowd.position(id), self.crowd.traits(id))).collect()
    }

    pub fn tick(&mut self) {
        self.ticks += 1;
        if self.rng.random_bool(0.03) {
            self.change_tile();
        }
        if self.rng.random_bool(0.01) {
            self.links[0].to = any_cell(&self.tiles, &mut self.rng);
        }
        if self.ticks.is_multiple_of(TRAFFIC_TICKS) {
            self.direct_traffic();
        }
        self.search();
        let moves: Vec<_> = (0..WALKERS).map(|id| (id, self.walk(id))).collect();
        self.update_fields();
        let grounds = [Ground { tiles: &self.tiles, paces: &PACES }];
        let area = self.tiles.size().as_vec2() * self.tiles.side();
        let environment =
            Environment { goals: &self.goals, area, grounds: &grounds, firmness: 0.7, simd: Simd::best() };
        self.crowd.advance(&environment, moves);
        // Changes come last, so that a record made between ticks has vacated and unsorted rows.
        for _ in 0..self.rng.random_range(0..6) {
            let id = self.rng.random_range(WALKERS..IDS);
            self.change_member(id);
        }
    }

    fn change_tile(&mut self) {
        let tile = [WALL, MUD, Tile::default()][self.rng.random_range(0..3)];
        let cell = any_cell(&self.tiles, &mut self.rng);
        let change = Change::of_tile(terrain(&self.tiles, &self.links), cell, COSTS[usize::from(tile.kind)]);
        self.tiles.set(cell, tile);
        for (id, follower) in (0..).zip(&mut self.followers) {
            let radius = self.tiles.side() * 0.35;
            follower.notice(terrain(&self.tiles, &self.links), self.crowd.position(id), radius, change.as_slice());
        }
    }

    fn direct_traffic(&mut self) {
        let traveller = |(id, follower)| Traveller {
            follower,
            terrain: terrain(&self.tiles, &self.links),
            planner: &self.planner,
            at: self.crowd.position(id),
            radius: self.tiles.side() * 0.35,
            speed: 180.0,
            team: Some(id % 2),
            is_hunting: id == 5,
        };
        direct_traffic(&mut (0..).zip(&mut self.followers).map(traveller).collect::<Vec<_>>());
    }

    pub fn ask_planner(&mut self) {
        let from = any_point(&self.tiles, &mut self.rng);
        let to = any_point(&self.tiles, &mut self.rng);
        let radius = self.tiles.side() * [0.0, 0.4, 0.9][self.rng.random_range(0..3)];
        let terrain = terrain(&self.tiles, &self.links);
        let route = self.planner.route(terrain, from, to, radius);
        let mut points: Vec<Vec2> = route.iter().flat_map(|route| &route.waypoints).map(|point| point.at).collect();
        points.extend(route.map(|route| vec2(route.length, route.cost)));
        points.extend(self.planner.flee(terrain, from, radius, &[to], 600.0));
        points.extend(self.planner.random_spot(terrain, from, radius, 200.0, &mut self.rng));
        points.extend(self.tiles.nearest_free(from, radius));
        points.extend(self.tiles.sweep(from, to, radius).map(|hit| hit.normal * (1.0 + hit.fraction)));
        points.push(self.tiles.slide(from, to, radius));
        points.into_iter().for_each(|point| hash_point(&mut self.digest, point));
        hash(&mut self.digest, self.tiles.sees(from, to).into());
    }

    /// Adds `id` if it is absent, and otherwise removes, moves or changes it.
    fn change_member(&mut self, id: u32) {
        let at = any_point(&self.tiles, &mut self.rng);
        let traits = self.any_traits(id);
        if !self.present[id as usize] {
            self.present[id as usize] = true;
            return self.crowd.insert(id, at, traits);
        }
        match self.rng.random_range(0..5) {
            0 => {
                self.present[id as usize] = false;
                self.crowd.remove(id);
            }
            1 => self.crowd.place(id, at),
            2 => self.crowd.place(id, self.crowd.position(id) + vec2(1.0, -2.0)),
            3 => self.crowd.place(id, self.crowd.position(0)),
            _ => self.crowd.set_traits(id, traits),
        }
    }

    fn any_traits(&mut self, id: u32) -> Traits {
        let is_giant = id % 70 == 69;
        let radius = self.tiles.side() * if is_giant { 1.6 } else { [0.2, 0.35, 0.6][self.rng.random_range(0..3)] };
        Traits {
            radius,
            // Masses are all equal on half of the maps, which takes another path through the kernel.
            mass: if self.tiles.side() == 40.0 { 1.0 } else { [1.0, 3.0][self.rng.random_range(0..2)] },
            solid: id % 11 != 10,
            goal: (id >= WALKERS && id % 5 != 4).then_some(0),
            speed: [40.0, 150.0][self.rng.random_range(0..2)],
            inset: (id % 7 != 6).then_some(radius),
            ground: (id % 13 != 12).then_some(0),
        }
    }

    fn search(&mut self) {
        let from = any_point(&self.tiles, &mut self.rng);
        let to = self.crowd.position(0);
        let digest = &mut self.digest;
        for found in self.crowd.iter() {
            hash(digest, found.id);
            hash_point(digest, found.at);
        }
        let rows_read = self.crowd.each_in_circle(to, 90.0, |found| hash(digest, found.id));
        hash(digest, rows_read as u32);
        let (nearest, rows_read) = self.crowd.nearest(from, 500.0, |found| found.id % 3 == 0);
        hash(digest, nearest.map_or(IDS, |found| found.id));
        hash(digest, rows_read as u32);
        let sweeps = [Sweep { from, to, radius: 5.0 }, Sweep { from: to, to, radius: 20.0 }];
        for meeting in self.crowd.meetings(&sweeps, |_| 100) {
            hash(digest, meeting.id);
            hash(digest, meeting.along.to_bits());
        }
    }

    /// This tick's step of a body that a follower leads.
    fn walk(&mut self, id: u32) -> Vec2 {
        if self.rng.random_bool(0.005) {
            self.destinations[id as usize] = any_point(&self.tiles, &mut self.rng);
        }
        let at = self.crowd.position(id);
        let radius = self.tiles.side() * 0.35;
        let mut neighbours = Vec::new();
        self.crowd.each_in_circle(at, 3.0 * radius, |found| {
            if found.id != id && neighbours.len() < 16 {
                let bearing = match self.followers.get(found.id as usize) {
                    Some(follower) => follower.bearing(found.at),
                    None if found.id % 9 == 0 => Bearing::arrived(found.at),
                    None => Bearing::steered([Vec2::ZERO, Vec2::X, Vec2::NEG_Y][found.id as usize % 3]),
                };
                let is_foe = found.id % 5 == 0;
                let obstacle = (found.id % 21 == 0).then_some(Obstacle {
                    at: found.at,
                    radius: found.radius,
                    is_immovable: is_foe,
                });
                neighbours.push(Neighbour { at: found.at, radius: found.radius, is_foe, obstacle, bearing });
            }
        });
        let goal = self.destinations[id as usize];
        let may_replan = (self.ticks + id).is_multiple_of(30);
        let walker = Walker { at, radius, goal, within: 0.0, step: 3.0, may_replan, neighbours: &neighbours };
        let follower = &mut self.followers[id as usize];
        let obstacles_near = &|_| neighbours.iter().filter_map(|other| other.obstacle).collect();
        let surroundings =
            Surroundings { terrain: terrain(&self.tiles, &self.links), planner: &self.planner, obstacles_near };
        let mut budget =
            if self.ticks.is_multiple_of(7) { PlanningBudget::spent(0) } else { PlanningBudget::default() };
        let stride = follower.advance(surroundings, walker, &mut budget, &mut self.rng, &mut self.stuck);
        hash(&mut self.digest, follower.progress() as u32);
        match stride {
            // One walker is held back, so that it gets stuck again and again.
            Stride::Walk(to) if id != 1 => to - at,
            Stride::Jump(to) | Stride::Cross(_, to) => {
                self.crowd.place(id, to);
                Vec2::ZERO
            }
            _ => Vec2::ZERO,
        }
    }

    fn update_fields(&mut self) {
        let count = [3, 1, 3, 0, 2][self.ticks as usize / 70 % 5];
        let targets: Vec<_> = (0..count).map(|id| (u64::from(id), self.crowd.position(id))).collect();
        self.goals[0].points = targets.iter().map(|target| target.1).collect();
        for (_, field) in &mut self.goals[0].fields {
            field.update(terrain(&self.tiles, &self.links), &targets);
            for _ in 0..20 {
                let aim = field.aim(any_point(&self.tiles, &mut self.rng));
                hash_point(&mut self.digest, aim.unwrap_or(Vec2::NEG_ONE));
            }
        }
    }
}

pub fn terrain<'a>(tiles: &'a Tiles, links: &'a [Link]) -> Terrain<'a> {
    Terrain { tiles, costs: &COSTS, links }
}

/// One step of FNV-1a, taking a whole word at a time.
fn hash(digest: &mut u64, word: u32) {
    *digest = (*digest ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
}

fn hash_point(digest: &mut u64, point: Vec2) {
    hash(digest, point.x.to_bits());
    hash(digest, point.y.to_bits());
}
