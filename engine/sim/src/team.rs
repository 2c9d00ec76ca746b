//! Sides. Any two different teams are foes, and an entity with no team is nobody's foe or ally.

use crate::{EntityId, Error};
use defs::Side;
use std::sync::Arc;

const MAX_TEAMS: usize = 256;

/// A side, numbered in the order in which the match first met its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Team(u8);

impl Team {
    pub(crate) fn number(self) -> u8 {
        self.0
    }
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

#[derive(Clone)]
struct Roster {
    name: Arc<str>,
    bodies: Vec<EntityId>,
}

/// Every team that a match has met, and the bodies on each.
#[derive(Clone, Default)]
pub struct Teams {
    rosters: Vec<Roster>,
    /// By slot, each body's place in its team's roster, so that it can leave without a search.
    places: Vec<u32>,
}

impl Teams {
    /// The team called `name`, if the match has met it.
    pub fn find(&self, name: &str) -> Option<Team> {
        self.rosters.iter().position(|roster| *roster.name == *name).map(|index| Team(index as u8))
    }

    /// The team called `name`, which is added if it is new.
    pub fn find_or_add(&mut self, name: &str) -> Result<Team, Error> {
        if let Some(team) = self.find(name) {
            return Ok(team);
        }
        Error::check_room(self.rosters.len(), MAX_TEAMS, "teams")?;
        self.rosters.push(Roster { name: name.into(), bodies: Vec::new() });
        Ok(Team((self.rosters.len() - 1) as u8))
    }

    /// What `team` is called.
    pub fn name(&self, team: Team) -> &Arc<str> {
        &self.rosters[usize::from(team.0)].name
    }

    /// Each team, with its bodies.
    pub(crate) fn rosters(&self) -> impl Iterator<Item = (Team, &[EntityId])> {
        (0..=u8::MAX).zip(&self.rosters).map(|(index, roster)| (Team(index), &roster.bodies[..]))
    }

    /// Moves the body `id` from the roster of `from` to that of `to`.
    pub(crate) fn transfer(&mut self, id: EntityId, from: Option<Team>, to: Option<Team>) {
        if from == to {
            return;
        }
        let slot = id.slot() as usize;
        if let Some(from) = from {
            let place = self.places[slot];
            let bodies = &mut self.rosters[usize::from(from.0)].bodies;
            bodies.swap_remove(place as usize);
            if let Some(moved) = bodies.get(place as usize) {
                self.places[moved.slot() as usize] = place;
            }
        }
        if let Some(to) = to {
            if self.places.len() <= slot {
                self.places.resize(slot + 1, 0);
            }
            let bodies = &mut self.rosters[usize::from(to.0)].bodies;
            self.places[slot] = bodies.len() as u32;
            bodies.push(id);
        }
    }
}
