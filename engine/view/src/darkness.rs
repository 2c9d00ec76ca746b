//! The darkness over whatever the camera's entity can't see, in a mode that has `darkness`.

use crate::draw::{DrawList, Quad, Rect, faded};
use defs::{Colour, Look, Stat};
use sim::{EntityId, Team, World};
use space::{Vec2, ivec2, vec2};

/// The dark is drawn in squares, of which about this many span the view.
const SQUARES: f32 = 120.0;
/// The light fades out in this many steps.
const SHADES: f32 = 8.0;
/// The outer share of the sight radius over which the light fades out.
const FADE_SHARE: f32 = 0.35;

/// The point from which a seat sees through the darkness, and how far it sees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vision {
    at: Vec2,
    reach: f32,
    colour: Colour,
    /// The team whose entities the darkness never hides.
    team: Option<Team>,
}

impl Vision {
    /// The sight of `id`, which is drawn at `at`. Returns `None` in a mode with no darkness.
    pub fn of(world: &World, id: EntityId, at: Vec2, team: Option<Team>) -> Option<Self> {
        let colour = world.rules().darkness?;
        let reach = world.stat_f32(world.entity(id)?, Stat::SIGHT);
        Some(Self { at, reach, colour, team })
    }

    /// Whether the darkness hides something of `team` with this `look`, which is at `point`.
    pub fn hides(&self, world: &World, team: Option<Team>, look: &Look, point: Vec2) -> bool {
        let always_shown = look.unhidden || (team.is_some() && team == self.team);
        !always_shown && (self.at.distance(point) > self.reach || !world.map.tiles().sees(self.at, point))
    }

    /// How dark it is at `point`, from 0 in full light to 1.
    fn shade(&self, world: &World, point: Vec2) -> f32 {
        let fading = (self.at.distance(point) / self.reach - 1.0) / FADE_SHARE + 1.0;
        if fading < 1.0 && self.is_lit(world, point) { (fading.max(0.0) * SHADES).floor() / SHADES } else { 1.0 }
    }

    /// Whether light reaches `point`, however far off it is.
    fn is_lit(&self, world: &World, point: Vec2) -> bool {
        let tiles = world.map.tiles();
        let cell = tiles.cell_at(point);
        // A wall is lit if the ground just before its nearest side is.
        let half = Vec2::splat(tiles.side() / 2.0 + 1.0);
        let probe = if tiles.get(cell).opaque {
            self.at.max(tiles.centre(cell) - half).min(tiles.centre(cell) + half)
        } else {
            point
        };
        let in_sight = |point| !tiles.get(tiles.cell_at(point)).opaque && tiles.sees(self.at, point);
        if in_sight(probe) {
            return true;
        }
        // The ground before the nearest corner may be hidden while that straight across from the point is not.
        probe != point && (in_sight(vec2(probe.x, point.y)) || in_sight(vec2(point.x, probe.y)))
    }

    /// Darkens `visible`, with one quad for each run of equally dark squares in a row.
    pub fn draw(&self, list: &mut DrawList, world: &World, visible: Rect) {
        let tile = world.map.tiles().side();
        let rough = visible.size.max_element().max(1.0) / SQUARES;
        // A whole number of squares spans a tile, so that shadows line up with walls.
        let side = if rough < tile { tile / (tile / rough).round() } else { rough };
        let first = (visible.min / side).floor().as_ivec2();
        let end = (visible.max() / side).ceil().as_ivec2();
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
