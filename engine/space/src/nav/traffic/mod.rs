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

const ROUNDS_PER_SECOND: u16 = (TICK_RATE as u32 / TRAFFIC_TICKS) as u16;

/// A body that has waited this many rounds for others to pass keeps newcomers from joining them.
const PATIENCE: u16 = 8 * ROUNDS_PER_SECOND;

/// Giving way for this many rounds on end counts as being stuck.
const OVERDUE: u16 = 30 * ROUNDS_PER_SECOND;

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
    /// Its speed, in pixels a second.
    pub speed: f32,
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
    /// Whether it has already arrived once, and is only going back after being pushed off. Such a body claims no lane and
    /// gives way to none, but lets others slip past.
    pub is_returning: bool,
    /// Whether it is in a narrow place or close to one.
    pub is_in_narrows: bool,
    /// For how many rounds it has been on this walk, has now given way, and has now waited for those who are passing.
    age: u16,
    rounds_yielded: u16,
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
        self.is_cornered = true;
        self.courtesy = None;
    }

    /// Whether it has given way for too long. If so, the count begins again.
    pub fn take_overdue(&mut self) -> bool {
        let is_overdue = self.rounds_yielded >= OVERDUE;
        self.rounds_yielded %= OVERDUE;
        is_overdue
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

/// Who stands against a lane.
#[derive(Clone, Copy, Default)]
struct Opposition {
    /// Someone who has the right of way.
    is_passing: bool,
    /// Someone who has run out of patience, and is next in line for it.
    is_next: bool,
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
        let old = traveller.follower.precedence;
        lane::trace(traveller, room_to_pass(traveller.radius, widest, is_crowded), old.courtesy.is_some(), &mut lane);
        let is_in_narrows = !lane.is_empty();
        if old.is_returning {
            lane.clear();
        }
        let opposition = if old.is_cornered { Opposition::default() } else { claims.opposition(traveller, &lane) };
        let must_yield = opposition.is_passing || (opposition.is_next && !old.has_way);
        if !must_yield || (old.rounds_waited >= PATIENCE && !opposition.is_next) {
            claims.add(traveller, &lane, !must_yield);
        }
        let counted = |rounds: u16, goes_on: bool| if goes_on { rounds.saturating_add(1) } else { 0 };
        traveller.follower.precedence = Precedence {
            has_way: !must_yield && !lane.is_empty(),
            courtesy: None,
            is_cornered: old.is_cornered && !lane.is_empty(),
            is_returning: old.is_returning,
            is_in_narrows,
            age: old.age.saturating_add(1),
            rounds_yielded: counted(old.rounds_yielded, must_yield),
            rounds_waited: counted(old.rounds_waited, opposition.is_passing),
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
    /// Who has claimed part of a lane for the other direction, with no room to pass.
    fn opposition(&self, traveller: &Traveller, lane: &[Stretch]) -> Opposition {
        let mut opposition = Opposition::default();
        for stretch in lane {
            let Some((narrows, claims)) = self.narrows.get(&stretch.tile) else { continue };
            let Some(direction) = narrows.direction_of(stretch.heading) else { continue };
            let other = claims[1 - direction];
            let is_foe = traveller.team.zip(other.team).is_some_and(|(own, other)| own != other);
            let has_room = narrows.width >= room_to_pass(traveller.radius, other.radius, other.count >= CROWD);
            if other.count > 0 && !has_room && !(traveller.is_hunting && is_foe) {
                opposition.is_passing |= other.is_granted;
                opposition.is_next |= !other.is_granted;
            }
        }
        opposition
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
