//! Telling of deaths, and removing the dead.
//!
//! Both wait for the deaths phase. But handlers must be able to read a hit's victim, source and attacker, so a death is
//! told sooner if one of those is about to go.

use crate::{Args, Cue, EntityId, Handle, Handler, Hit, Hooks, World, entity::Life};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Deaths that cause deaths are followed this far in one phase. The rest wait for the next.
const ROUNDS: usize = 8;

/// How much has been told of a death.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Told {
    #[default]
    Nothing,
    /// `died` has been called, or is running.
    Victim,
    /// So have `killed` and `any_died`.
    Everyone,
}

#[derive(Clone)]
pub(crate) struct Death {
    pub hit: Hit,
    pub told: Told,
}

/// The deaths since the last deaths phase. An entity that is dying knows its own by its place here, and any other
/// entry is of one that was saved or has gone.
#[derive(Clone, Default)]
pub(crate) struct Deaths {
    pub list: Vec<Death>,
    /// The source and the attacker of each.
    by_killer: BTreeSet<(Handle, u32)>,
}

impl Deaths {
    /// Forgets and returns the first death that `killer` caused.
    fn pop_caused_by(&mut self, killer: Handle) -> Option<u32> {
        let &(_, place) = self.by_killer.range((killer, 0)..=(killer, u32::MAX)).next()?;
        self.by_killer.remove(&(killer, place));
        Some(place)
    }
}

impl World {
    /// Marks the victim of a fatal hit, which is still here, as dying.
    pub(crate) fn begin_death(&mut self, death: Death) {
        let place = self.deaths.list.len() as u32;
        self.set_life(death.hit.victim, Life::Dying(place));
        if [Handler::Died, Handler::Killed, Handler::AnyDied].into_iter().any(|it| self.defs.any_handles(it)) {
            let killers = [death.hit.source, death.hit.attacker.map(Handle::from)];
            self.deaths.by_killer.extend(killers.into_iter().flatten().map(|killer| (killer, place)));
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
                if let Some(death) = self.pending_death(place) {
                    self.destroy(hooks, death.hit.victim);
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

    /// Tells of the death of `id`, if it is dying.
    #[inline]
    pub(crate) fn tell_own_death(&mut self, hooks: &dyn Hooks, id: EntityId) {
        if let Some(Life::Dying(place)) = self.entities.get(id).map(|entity| entity.life) {
            self.tell_death(hooks, place);
        }
    }

    /// Tells of every death of which `who` is the source or the attacker.
    #[inline]
    pub(crate) fn tell_deaths_caused_by(&mut self, hooks: &dyn Hooks, who: Handle) {
        // What these handlers kill in turn is left to the deaths phase, or two could keep each other going for ever.
        let end = self.deaths.list.len() as u32;
        while let Some(place) = self.deaths.pop_caused_by(who).filter(|&place| place < end) {
            self.tell_death(hooks, place);
        }
    }

    /// Tells whatever has not yet been told of one death. A handler that removes the victim comes back here.
    fn tell_death(&mut self, hooks: &dyn Hooks, place: u32) {
        if let Some(mut hit) = self.advance_death(place, Told::Nothing, Told::Victim) {
            // These are read first, since a handler may move the seat to another body.
            let victim = self.entities.get(hit.victim).expect("it is dying");
            let fall = victim.seat().map(|seat| {
                let at = self.layer(victim.layer).position(hit.victim.slot());
                Cue::Fall { seat, def: victim.def, at, cause: hit.cause }
            });
            self.dispatch_with_carried(hooks, hit.victim, Handler::Died, &mut Args::Hit(&mut hit));
            if self.pending_death(place).is_some() || self.deaths.list[place as usize].told == Told::Everyone {
                self.cues.extend(fall);
            }
        }
        if let Some(mut hit) = self.advance_death(place, Told::Victim, Told::Everyone) {
            self.count_kill(&hit, 1);
            self.dispatch_to_attacker(hooks, Handler::Killed, &mut hit);
            self.broadcast(hooks, Handler::AnyDied, &mut Args::Hit(&mut hit));
            let was_saved = self.entities.get(hit.victim).is_some_and(|victim| victim.life != Life::Dying(place));
            if was_saved {
                self.count_kill(&hit, -1);
            }
        }
    }

    fn count_kill(&mut self, hit: &Hit, change: i32) {
        if let Some(cause) = hit.cause {
            let tally = &mut self.defs.counts_mut(cause).tally;
            tally.kills = tally.kills.saturating_add_signed(change);
        }
    }

    /// Moves a death on to the stage `next` and returns its hit, if it still stands and is at the stage `now`.
    fn advance_death(&mut self, place: u32, now: Told, next: Told) -> Option<Hit> {
        let hit = self.pending_death(place).filter(|death| death.told == now)?.hit.clone();
        self.deaths.list[place as usize].told = next;
        Some(hit)
    }

    /// Whether the `died` handlers of `id` are running.
    pub(crate) fn is_hearing_of_death(&self, id: EntityId) -> bool {
        let Some(Life::Dying(place)) = self.entities.get(id).map(|entity| entity.life) else { return false };
        self.deaths.list[place as usize].told == Told::Victim
    }

    /// Whether `id` is out of health and has yet to be removed.
    pub(crate) fn is_dying(&self, id: EntityId) -> bool {
        self.entities.get(id).is_some_and(|entity| matches!(entity.life, Life::Dying(_)))
    }
}
