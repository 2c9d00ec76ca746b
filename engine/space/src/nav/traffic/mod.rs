//! Right of way, where there is no room for two bodies to pass.
//!
//! In order of rank, each walker claims the tiles of its *lane*: the stretch of its route that leads through the next
//! narrow place. One whose lane has been claimed for the other direction claims nothing, gets off the claimed tiles, and
//! waits. Those that already have the right of way rank first, so a whole group goes through before the other does.

mod lane;

use super::grid::{MOVES, NavGrid};
use super::{Follower, Planner, Terrain};
use crate::TICK_RATE;
use glam::{IVec2, Vec2};
use lane::{Narrows, Stretch};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// The right of way is decided anew after every so many ticks.
pub const TRAFFIC_TICKS: u32 = 6;

/// A body that has given way for this many rounds keeps newcomers from joining those that it waits for.
const PATIENCE: u16 = (15 * TICK_RATE as u32 / TRAFFIC_TICKS) as u16;

/// This many bodies on one tile's claim are a crowd, which needs twice the room to pass.
const CROWD: u32 = 6;

/// The most cells that are looked at for a place to stand aside in.
const MAX_REFUGE_SEARCH: usize = 1024;

/// A solid body that follows a route, and is free to move.
pub struct Traveller<'a> {
    /// What leads it.
    pub follower: &'a mut Follower,
    /// The map, as it finds it.
    pub terrain: Terrain<'a>,
    /// What plans routes over that.
    pub planner: &'a Planner,
    /// Its position.
    pub at: Vec2,
    /// Its radius.
    pub radius: f32,
    /// Its side. Bodies on different sides are foes.
    pub team: Option<u32>,
    /// Whether it is after a foe. If so, it gives way to none.
    pub is_hunting: bool,
}

/// Where one body stands in the traffic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Precedence {
    /// Whether it has claimed a lane.
    pub has_way: bool,
    /// What it does for those who have claimed its lane.
    pub courtesy: Option<Courtesy>,
    /// Whether it had to give way and had nowhere to go. If so, it gives way no more until it is out of the narrows.
    is_cornered: bool,
    /// Whether it has already arrived once, and is only going back after being pushed off. Such a body is never cornered,
    /// or it would block a dead end for good.
    pub is_returning: bool,
    /// For how many rounds it has been on this walk, and for how many it has now given way.
    age: u16,
    rounds_waited: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Courtesy {
    Wait,
    /// It walks to this point, which is on its way out of the lane.
    StepAside(Vec2),
}

impl Precedence {
    /// That of a body which has just arrived.
    pub fn arrived() -> Self {
        Self { is_returning: true, ..Self::default() }
    }

    /// Notes that it can't get out of the way.
    pub fn corner(&mut self) {
        self.is_cornered = !self.is_returning;
        self.courtesy = self.is_returning.then_some(Courtesy::Wait);
    }

    pub fn rank(&self) -> u64 {
        u64::from(self.is_cornered) << 17 | u64::from(self.has_way) << 16 | u64::from(self.age)
    }
}

/// Those who are to pass through a narrow tile in one direction.
#[derive(Clone, Copy, Debug, Default)]
struct Claim {
    count: u32,
    /// The radius of the widest.
    radius: f32,
    /// The side of the first.
    team: Option<u32>,
    /// Whether any of them has the right of way, and is not only next in line for it.
    is_granted: bool,
}

/// The claims of one round. They are only ever looked up, so the order of the maps does not matter.
#[derive(Default)]
struct Claims {
    /// The tiles of every lane that was granted.
    lanes: FxHashSet<IVec2>,
    /// The claims on each narrow tile, forwards and backwards.
    narrows: FxHashMap<IVec2, (Narrows, [Claim; 2])>,
    /// The tiles that those who give way are to stand on.
    refuges: FxHashSet<IVec2>,
}

/// Decides who has the right of way. Call it every [`TRAFFIC_TICKS`] ticks. Of equal ranks, the earlier goes first.
pub fn direct_traffic(travellers: &mut [Traveller]) {
    travellers.sort_by_key(|traveller| Reverse(traveller.follower.precedence.rank()));
    let widest = travellers.iter().map(|traveller| traveller.radius).fold(0.0, f32::max);
    let is_crowded = travellers.len() > CROWD as usize;
    let mut claims = Claims::default();
    let mut lane = Vec::new();
    let mut yielding = Vec::new();
    for traveller in travellers {
        lane::trace(traveller, room_to_pass(traveller.radius, widest, is_crowded), &mut lane);
        let old = traveller.follower.precedence;
        let must_yield = !old.is_cornered && claims.opposes(traveller, &lane);
        if !must_yield || old.rounds_waited >= PATIENCE {
            claims.add(traveller, &lane, !must_yield);
        }
        traveller.follower.precedence = Precedence {
            has_way: !must_yield && !lane.is_empty(),
            courtesy: None,
            is_cornered: old.is_cornered && !lane.is_empty(),
            is_returning: old.is_returning,
            age: old.age.saturating_add(1),
            rounds_waited: if must_yield { old.rounds_waited.saturating_add(1) } else { 0 },
        };
        if must_yield {
            yielding.push(traveller);
        }
    }

    // Those who are in a lane take the nearest places, and those who stood there move farther out.
    yielding.sort_by_key(|traveller| !claims.lanes.contains(&traveller.terrain.tiles.cell_at(traveller.at)));
    for traveller in yielding {
        let courtesy =
            traveller.planner.with_grid(traveller.terrain, traveller.radius, |grid| claims.clear_lane(grid, traveller));
        traveller.follower.precedence.courtesy = courtesy;
        if courtesy.is_none() {
            traveller.follower.precedence.corner();
        }
    }
}

/// How wide a gap must be for bodies of two radii to pass each other in it.
fn room_to_pass(radius: f32, other: f32, is_crowd: bool) -> f32 {
    (radius + other) * if is_crowd { 4.0 } else { 2.0 }
}

impl Claims {
    /// Whether part of a lane is claimed by those who come the other way, with no room to pass them.
    fn opposes(&self, traveller: &Traveller, lane: &[Stretch]) -> bool {
        lane.iter().any(|stretch| {
            let Some((narrows, claims)) = self.narrows.get(&stretch.tile) else { return false };
            let Some(direction) = narrows.direction_of(stretch.heading) else { return false };
            let other = claims[1 - direction];
            let is_foe = traveller.team.zip(other.team).is_some_and(|(own, other)| own != other);
            other.count > 0
                && narrows.width < room_to_pass(traveller.radius, other.radius, other.count >= CROWD)
                && !(traveller.is_hunting && is_foe)
                && (other.is_granted || !traveller.follower.precedence.has_way)
        })
    }

    fn add(&mut self, traveller: &Traveller, lane: &[Stretch], is_granted: bool) {
        for stretch in lane {
            if is_granted {
                self.lanes.insert(stretch.tile);
            }
            let Some(narrows) = stretch.narrows else { continue };
            let Some(direction) = narrows.direction_of(stretch.heading) else { continue };
            let claim = &mut self.narrows.entry(stretch.tile).or_insert((narrows, Default::default())).1[direction];
            *claim = Claim {
                count: claim.count + 1,
                radius: claim.radius.max(traveller.radius),
                team: if claim.count == 0 { traveller.team } else { claim.team },
                is_granted: claim.is_granted || is_granted,
            };
        }
    }

    /// What a body must do to be out of every lane. It is `None` if it can't get out.
    fn clear_lane(&mut self, grid: &NavGrid, &Traveller { terrain, at, radius, .. }: &Traveller) -> Option<Courtesy> {
        let start = grid.reachable_cell_near(terrain.tiles, at, radius)?;
        let way = self.way_to_refuge(grid, start)?;
        self.refuges.extend(grid.square(way[0]));
        let is_in_lane =
            terrain.tiles.cells_under(at - radius / 2.0, at + radius / 2.0).any(|tile| self.lanes.contains(&tile));
        if way.len() == 1 && !is_in_lane {
            return Some(Courtesy::Wait);
        }
        let mut ahead = way[way.len().saturating_sub(4)..].iter().map(|&cell| grid.position(cell));
        ahead.find(|&point| terrain.tiles.passable(at, point, radius)).map(Courtesy::StepAside)
    }

    /// The cells from the nearest place out of the lanes back to `start`. One that no other body has taken is preferred.
    fn way_to_refuge(&self, grid: &NavGrid, start: IVec2) -> Option<Vec<IVec2>> {
        let is_clear = |cell: IVec2| grid.square(cell).all(|tile| !self.lanes.contains(&tile));
        let search = |is_refuge: &dyn Fn(IVec2) -> bool| {
            let mut looked_at = 0;
            let successors = |&cell: &IVec2| {
                looked_at += 1;
                let directions = if looked_at < MAX_REFUGE_SEARCH { &[0, 2, 4, 6, 1, 3, 5, 7][..] } else { &[] };
                let steps = directions.iter().filter(move |&&direction| grid.allows(cell, direction));
                let steps = steps.map(|&direction| MOVES[direction]);
                steps.filter(move |&step| !self.is_against_traffic(grid, cell, step)).map(move |step| cell + step)
            };
            pathfinding::prelude::bfs(&start, successors, |&cell| is_refuge(cell))
        };
        let is_free = |cell: IVec2| is_clear(cell) && grid.square(cell).all(|tile| !self.refuges.contains(&tile));
        let mut way = search(&is_free).or_else(|| search(&is_clear))?;
        way.reverse();
        Some(way)
    }

    /// Whether a move would lead onto a narrow tile against those who have the right of way there.
    fn is_against_traffic(&self, grid: &NavGrid, cell: IVec2, step: IVec2) -> bool {
        grid.square(cell + step).chain(grid.square(cell)).filter_map(|tile| self.narrows.get(&tile)).any(
            |(narrows, claims)| {
                let direction = narrows.direction_of(step.as_vec2().normalize());
                direction.is_some_and(|direction| {
                    claims[1 - direction].is_granted && narrows.is_single_file(grid, &claims[1 - direction])
                })
            },
        )
    }
}

impl Narrows {
    fn is_single_file(&self, grid: &NavGrid, claim: &Claim) -> bool {
        self.width < room_to_pass(claim.radius, grid.width as f32 * grid.side / 2.0, false)
    }
}
