//! What the darkness hides from a seat, in a mode that has `darkness`.

use crate::light::Lighting;
use defs::{Colour, Look, Stat};
use sim::{EntityId, Team, World};
use space::Vec2;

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
        !self.always_shows(team, look) && !self.sees(world, point)
    }

    /// Whether something of `team` with this `look` is drawn wherever it is.
    pub fn always_shows(&self, team: Option<Team>, look: &Look) -> bool {
        look.unhidden || (team.is_some() && team == self.team)
    }

    pub fn sees(&self, world: &World, point: Vec2) -> bool {
        self.at.distance(point) <= self.reach && world.map.tiles().sees(self.at, point)
    }

    /// Covers all that it does not see.
    pub fn darken(&self, lighting: &mut Lighting, world: &World) {
        lighting.darken(world.map.tiles(), self.colour, self.at, self.reach);
    }
}
