//! Telling of deaths, and removing the dead.
//!
//! Both wait for the deaths phase. But handlers must be able to read a hit's victim, source and attacker, so a death is
//! told sooner if one of those is about to go. One death is never told inside another, or a chain of them would nest
//! without end. So if it is a death's handler that removes such an entity, the removal waits for the phase instead.

use crate::{Args, Cue, Entity, EntityId, Handle, Handler, Hit, Hooks, World, entity::Life};
use serde::{Deserialize, Serialize};
use space::Vec2;
use std::collections::BTreeSet;

/// Deaths that cause deaths are followed this far in one phase. The rest wait for the next.
const ROUNDS: usize = 8;

/// How much has been told of a death.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Told {
    #[default]
    Nothing,
    /// `died` is running.
    Victim,
    /// `killed` and `any_died` are running, or have run.
    Everyone,
}

#[derive(Clone)]
pub(crate) struct Death {
    pub hit: Hit,
    pub told: Told,
    /// Whether a script has removed the victim, which can then not be saved and shows no death.
    pub removed: bool,
}

impl Death {
    pub fn new(hit: Hit) -> Self {
        Self { hit, told: Told::Nothing, removed: false }
    }
}

/// The source and the attacker of `hit`.
fn killers(hit: &Hit) -> impl Iterator<Item = Handle> + use<> {
    [hit.source, hit.attacker.map(Handle::from)].into_iter().flatten()
}

/// The deaths since the last deaths phase. An entity that is dying knows its own by its place here, and any other
/// entry is of one that was saved or has gone.
#[derive(Clone, Default)]
pub(crate) struct Deaths {
    pub list: Vec<Death>,
    /// The source and the attacker of each that has yet to be told to everyone.
    by_killer: BTreeSet<(Handle, u32)>,
    /// Whether the handlers of one are running.
    is_telling: bool,
}

impl Deaths {
    fn caused_by(&self, killer: Handle) -> impl Iterator<Item = u32> {
        self.by_killer.range((killer, 0)..=(killer, u32::MAX)).map(|&(_, place)| place)
    }
}

impl World {
    /// Marks the victim of a fatal hit, which is still here, as dying.
    pub(crate) fn begin_death(&mut self, death: Death) {
        let place = self.deaths.list.len() as u32;
        self.set_life(death.hit.victim, Life::Dying(place));
        let is_heard =
            [Handler::Died, Handler::Killed, Handler::AnyDied].into_iter().any(|it| self.defs.any_handles(it));
        if is_heard && death.told != Told::Everyone {
            self.deaths.by_killer.extend(killers(&death.hit).map(|killer| (killer, place)));
        }
        self.deaths.list.push(death);
    }

    /// The deaths of those that are still dying, oldest first.
    pub(crate) fn pending_deaths(&self) -> impl Iterator<Item = &Death> {
        (0..self.deaths.list.len() as u32).filter_map(|place| self.pending_death(place))
    }

    fn pending_death(&self, place: u32) -> Option<&Death> {
        let death = &self.deaths.list[place as usize];
        (self.entities.get(death.hit.victim)?.life == Life::Dying(place)).then_some(death)
    }

    /// The deaths phase: removes those that are out of health, unless a handler saves them.
    pub(crate) fn resolve_deaths(&mut self, hooks: &dyn Hooks) {
        let mut done = 0;
        for _ in 0..ROUNDS {
            let end = self.deaths.list.len() as u32;
            for place in done..end {
                self.tell_death(hooks, place);
                match self.pending_death(place) {
                    Some(death) if death.removed => self.remove(hooks, death.hit.victim.into()),
                    Some(death) => self.destroy(hooks, death.hit.victim),
                    None => {}
                }
            }
            done = end;
        }
        self.renumber_deaths();
    }

    /// Drops the entries that are done with, and indexes the rest afresh. No death may be in the telling.
    pub(crate) fn renumber_deaths(&mut self) {
        let pending: Vec<Death> = self.pending_deaths().cloned().collect();
        self.deaths.list.clear();
        self.deaths.by_killer.clear();
        for death in pending {
            self.begin_death(death);
        }
    }

    /// Called as `id` is about to be removed. Tells of its death if it is dying, and returns whether it may go now.
    #[inline]
    pub(crate) fn prepare_removal(&mut self, hooks: &dyn Hooks, id: EntityId) -> bool {
        let place = self.place_of_death(id);
        if !self.deaths.is_telling {
            if let Some(place) = place {
                self.tell_death(hooks, place);
            }
            return true;
        }
        if let Some(place) = place {
            self.deaths.list[place as usize].removed = true;
            return false;
        }
        let has_killed = self.deaths.caused_by(id.into()).any(|place| self.pending_death(place).is_some());
        if has_killed && self.entities.get(id).is_some_and(Entity::alive) {
            let hit = self.hit(id, 0.0, None, Vec2::ZERO);
            self.begin_death(Death { hit, told: Told::Everyone, removed: true });
        }
        !has_killed
    }

    /// Tells of every death of which `who` is the source or the attacker.
    #[inline]
    pub(crate) fn tell_deaths_caused_by(&mut self, hooks: &dyn Hooks, who: Handle) {
        while !self.deaths.is_telling {
            let Some(place) = self.deaths.caused_by(who).next() else { return };
            self.deaths.by_killer.remove(&(who, place));
            self.tell_death(hooks, place);
        }
    }

    /// Runs the handlers of one death, unless they have run or its victim has been saved.
    fn tell_death(&mut self, hooks: &dyn Hooks, place: u32) {
        let Some(death) = self.pending_death(place).filter(|death| death.told != Told::Everyone) else { return };
        let mut hit = death.hit.clone();
        // These are read first, since a handler may move the seat to another body.
        let victim = self.entities.get(hit.victim).expect("it is dying");
        let seat = victim.seat();
        let def = victim.def;

        self.deaths.is_telling = true;
        self.deaths.list[place as usize].told = Told::Victim;
        self.dispatch_with_carried(hooks, hit.victim, Handler::Died, &mut Args::Hit(&mut hit));
        self.deaths.list[place as usize].told = Told::Everyone;
        if self.pending_death(place).is_some() {
            if let Some(seat) = seat {
                let at = self.position(hit.victim).expect("it is dying");
                self.cues.push(Cue::Fall { seat, def, at, cause: hit.cause });
            }
            self.count_kill(&hit, 1);
            self.dispatch_to_attacker(hooks, Handler::Killed, &mut hit);
            self.broadcast(hooks, Handler::AnyDied, &mut Args::Hit(&mut hit));
            if self.pending_death(place).is_none() {
                self.count_kill(&hit, -1);
            }
        }
        for killer in killers(&hit) {
            self.deaths.by_killer.remove(&(killer, place));
        }
        self.deaths.is_telling = false;
    }

    fn count_kill(&mut self, hit: &Hit, change: i32) {
        if let Some(cause) = hit.cause {
            let tally = &mut self.defs.counts_mut(cause).tally;
            tally.kills = tally.kills.saturating_add_signed(change);
        }
    }

    fn place_of_death(&self, id: EntityId) -> Option<u32> {
        match self.entities.get(id)?.life {
            Life::Dying(place) => Some(place),
            Life::Alive | Life::Leaving => None,
        }
    }

    /// Whether `id` is out of health or has been removed, and is still here.
    pub(crate) fn is_dying(&self, id: EntityId) -> bool {
        self.place_of_death(id).is_some()
    }

    /// How much has been told of the death of `id`, if it is dying and health would save it.
    pub(crate) fn avertable_death(&self, id: EntityId) -> Option<Told> {
        let death = &self.deaths.list[self.place_of_death(id)? as usize];
        (!death.removed).then_some(death.told)
    }
}
