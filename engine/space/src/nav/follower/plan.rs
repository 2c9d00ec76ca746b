//! The route that a follower has, and how changes to the terrain bear on it.

use crate::nav::{Change, Route, Terrain};
use glam::{IVec2, Vec2};

/// A body plans again when changes could save it this share of what is left of its route.
const WORTHWHILE_SAVING: f32 = 0.05;

/// The `saving` of a plan that should be made again whatever is left of it.
pub const OUTDATED: f32 = f32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    /// The legs left, in reverse order. The final one stays when it is reached, in case the body is pushed off it.
    pub legs: Vec<Leg>,
    /// The goal that it was made for.
    pub goal: Vec2,
    /// The most that changes to the terrain could have made another route cheaper by.
    pub saving: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leg {
    pub to: Vec2,
    /// Whether it is taken by a link, and not walked.
    pub is_link: bool,
    /// The cost of the legs after it, and how far they are walked.
    pub cost_after: f32,
    pub length_after: f32,
}

impl Plan {
    pub fn new(terrain: Terrain, route: &Route, goal: Vec2) -> Self {
        let mut cost_after = 0.0;
        let legs = route.waypoints.iter().enumerate().rev().map(|(index, waypoint)| {
            let leg = (waypoint.at, waypoint.link.is_some(), cost_after);
            cost_after += route.waypoints[..index].last().map_or(0.0, |before| waypoint.cost_from(terrain, before.at));
            leg
        });
        Self::from_legs(legs, goal)
    }

    /// The plan that has these legs, last first. Each is its end, whether it is a link, and the cost after it.
    pub fn from_legs(reversed: impl Iterator<Item = (Vec2, bool, f32)>, goal: Vec2) -> Self {
        let mut legs: Vec<Leg> = Vec::new();
        for (to, is_link, cost_after) in reversed {
            let length_after = legs
                .last()
                .map_or(0.0, |next| next.length_after + if next.is_link { 0.0 } else { to.distance(next.to) });
            legs.push(Leg { to, is_link, cost_after, length_after });
        }
        Self { legs, goal, saving: 0.0 }
    }

    /// How far a body at `at` has yet to walk.
    #[inline]
    pub fn length_from(&self, at: Vec2) -> f32 {
        self.legs.last().map_or(0.0, |leg| at.distance(leg.to) + leg.length_after)
    }

    /// The point that the body is walking to. There must be a leg.
    #[inline]
    pub fn waypoint(&self) -> Vec2 {
        self.legs[self.legs.len() - 1].to
    }

    /// The leg after this one.
    #[inline]
    pub fn next_leg(&self) -> Option<Leg> {
        self.legs.iter().rev().nth(1).copied()
    }

    /// The ends of each leg, and whether it is a link, for a body at `at`.
    pub fn segments(&self, mut at: Vec2) -> impl Iterator<Item = (Vec2, Vec2, bool)> {
        self.legs.iter().rev().map(move |leg| (std::mem::replace(&mut at, leg.to), leg.to, leg.is_link))
    }

    /// What is left to pay, for a body at `at`.
    fn cost_from(&self, terrain: Terrain, at: Vec2) -> f32 {
        self.legs.last().map_or(0.0, |leg| terrain.line_cost(at, leg.to) + leg.cost_after)
    }

    /// Whether enough has changed for it to be worth making again.
    pub fn is_outdated(&self, terrain: Terrain, at: Vec2) -> bool {
        self.saving > 0.0 && self.saving >= WORTHWHILE_SAVING * self.cost_from(terrain, at)
    }

    /// Takes account of changes to the terrain. A detour is a plan that leads somewhere else than its goal.
    pub fn notice(&mut self, terrain: Terrain, at: Vec2, radius: f32, is_detour: bool, changes: &[Change]) {
        let Some(&Leg { to: end, .. }) = self.legs.first() else { return };
        let tiles = terrain.tiles;
        let cost = self.cost_from(terrain, at);
        let shortfall = if end == self.goal { 0.0 } else { end.distance(self.goal) + 2.0 * radius + tiles.side() };
        for &change in changes {
            let saving = match change {
                _ if self.saving == OUTDATED => return,
                Change::Everything => OUTDATED,
                Change::Dearer(tile) if self.passes_over(terrain, at, radius, tile) => OUTDATED,
                Change::Dearer(_) => 0.0,
                // A route that ends short of its goal may now be able to go farther.
                Change::Cheaper(tile, _) if is_detour || tiles.centre(tile).distance(self.goal) < shortfall => OUTDATED,
                Change::Cheaper(tile, most) => {
                    let via = tiles.centre(tile);
                    let slack = (tiles.side() + 2.0 * radius) * terrain.least_cost();
                    let best_case = terrain.lower_bound(at, via) + terrain.lower_bound(via, end) - slack;
                    let most = if tiles.width_of(radius) > 1 { f32::MAX } else { most * tiles.side() };
                    (cost - best_case).min(most).max(0.0)
                }
            };
            self.saving = (self.saving + saving).min(OUTDATED);
        }
    }

    /// Whether a body that follows it may come onto a tile.
    fn passes_over(&self, terrain: Terrain, at: Vec2, radius: f32, tile: IVec2) -> bool {
        let centre = terrain.tiles.centre(tile);
        let reach = radius + terrain.tiles.side() * std::f32::consts::FRAC_1_SQRT_2;
        self.segments(at).any(|(from, to, is_link)| {
            let from = if is_link { to } else { from };
            crate::first_contact(from, to - from, centre, reach).is_some()
        })
    }
}
