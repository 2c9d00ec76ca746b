//! What the entity that the camera follows can't see, in a mode that has `darkness`.

use crate::draw::{DrawList, Quad, Rect, faded};
use defs::{Colour, Look, Stat};
use sim::{EntityId, Team, World};
use space::{Vec2, ivec2};

/// The dark is drawn in squares, of which about this many span the view.
const SQUARES: f32 = 120.0;
/// The light fails in this many steps, over this share of the eye's reach.
const SHADES: f32 = 8.0;
const DUSK: f32 = 0.35;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Eye {
    at: Vec2,
    reach: f32,
    colour: Colour,
    /// The side that is never hidden from it.
    team: Option<Team>,
}

impl Eye {
    /// The eye of `id`, which is drawn `at` this point. There is none in a mode with no darkness.
    pub fn of(world: &World, id: EntityId, at: Vec2, team: Option<Team>) -> Option<Self> {
        Some(Self { at, team, colour: world.rules().darkness?, reach: world.stat(world.entity(id)?, Stat::SIGHT) })
    }

    /// Whether the darkness hides something of `team` with this `look`, which is at `point`.
    pub fn misses(&self, world: &World, team: Option<Team>, look: &Look, point: Vec2) -> bool {
        let known = look.unhidden || team.is_some() && team == self.team;
        !known && (self.at.distance(point) > self.reach || !world.map.tiles().sees(self.at, point))
    }

    /// From 0 in full light to 1.
    fn shade(&self, world: &World, point: Vec2) -> f32 {
        let (tiles, fading) = (world.map.tiles(), (self.at.distance(point) / self.reach - 1.0) / DUSK + 1.0);
        let cell = tiles.cell_at(point);
        // A wall is lit if the ground just before its nearest side is.
        let half = Vec2::splat(tiles.side() / 2.0 + 1.0);
        let probe = if tiles.get(cell).opaque {
            self.at.max(tiles.centre(cell) - half).min(tiles.centre(cell) + half)
        } else {
            point
        };
        let beside = |axis: Vec2| Vec2::select(axis.cmpeq(Vec2::ONE), probe, point);
        let lit = |point| !tiles.get(tiles.cell_at(point)).opaque && tiles.sees(self.at, point);
        let seen = || lit(probe) || probe != point && (lit(beside(Vec2::X)) || lit(beside(Vec2::Y)));
        if fading < 1.0 && seen() { (fading.max(0.0) * SHADES).floor() / SHADES } else { 1.0 }
    }

    /// Covers what it can't see of `visible`, with one quad for each run of equal squares in a row.
    pub fn draw(&self, list: &mut DrawList, world: &World, visible: Rect) {
        let (tile, rough) = (world.map.tiles().side(), visible.size.max_element().max(1.0) / SQUARES);
        let side = if rough < tile { tile / (tile / rough).round() } else { rough };
        let (first, end) = ((visible.min / side).floor().as_ivec2(), (visible.max() / side).ceil().as_ivec2());
        for y in first.y..end.y {
            let shades: Vec<_> =
                (first.x..end.x).map(|x| self.shade(world, (ivec2(x, y).as_vec2() + 0.5) * side)).collect();
            let mut left = first.x;
            for run in shades.chunk_by(|a, b| a == b) {
                let right = left + run.len() as i32;
                let [min, max] = [ivec2(left, y), ivec2(right, y + 1)].map(|at| list.snap(at.as_vec2() * side));
                if run[0] > 0.0 {
                    list.push(Quad::rect(Rect { min, size: max - min }, faded(self.colour, run[0])));
                }
                left = right;
            }
        }
    }
}
