//! Sides. Any two different teams are foes, and an entity with no team is nobody's.

use crate::{EntityId, Error, World};
use defs::{Layer, Side};
use std::sync::Arc;

const MAX_TEAMS: usize = 256;

/// A side, numbered in the order in which the match first met its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Team(pub(crate) u8);

#[derive(Clone)]
pub(crate) struct Roster {
    name: Arc<str>,
    /// Each knows its place here by `Entity::rank`.
    pub bodies: Vec<EntityId>,
}

/// Whether `other` is on `side`, seen from `own`.
#[inline]
pub(crate) fn on_side(side: Side, own: Option<Team>, other: Option<Team>) -> bool {
    match side {
        Side::Nobody => false,
        Side::Foes => own.is_some() && other.is_some() && own != other,
        Side::Allies => own.is_some() && own == other,
        Side::Anyone => true,
    }
}

impl World {
    /// The team called `name`, if the match has met it.
    pub fn find_team(&self, name: &str) -> Option<Team> {
        self.teams.iter().position(|roster| *roster.name == *name).map(|index| Team(index as u8))
    }

    /// The team called `name`, founded now if need be.
    pub fn team(&mut self, name: &str) -> Result<Team, Error> {
        if let Some(team) = self.find_team(name) {
            return Ok(team);
        }
        Error::check(self.teams.len(), MAX_TEAMS, "teams")?;
        self.teams.push(Roster { name: name.into(), bodies: Vec::new() });
        Ok(Team((self.teams.len() - 1) as u8))
    }

    /// What `team` is called.
    pub fn team_name(&self, team: Team) -> &Arc<str> {
        &self.teams[team.0 as usize].name
    }

    /// Moves an entity to another side.
    pub fn set_team(&mut self, id: EntityId, team: Option<Team>) {
        self.join_team(id, team);
        if self.entities.get(id).is_some() {
            self.sync_entity(id);
        }
    }

    /// The same, for one that is coming or going.
    pub(crate) fn join_team(&mut self, id: EntityId, team: Option<Team>) {
        let Some(entity) = self.entities.get_mut(id) else { return };
        let (old, rank) = (std::mem::replace(&mut entity.team, team), entity.rank);
        if entity.layer != Layer::Body || old == team {
            return;
        }
        if let Some(team) = team {
            let bodies = &mut self.teams[team.0 as usize].bodies;
            entity.rank = bodies.len() as u32;
            bodies.push(id);
        }
        if let Some(old) = old {
            let bodies = &mut self.teams[old.0 as usize].bodies;
            bodies.swap_remove(rank as usize);
            if let Some(moved) = bodies.get(rank as usize).and_then(|&moved| self.entities.get_mut(moved)) {
                moved.rank = rank;
            }
        }
    }
}
