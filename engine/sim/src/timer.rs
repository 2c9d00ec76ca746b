//! Things to do on a later tick.

use crate::{Callback, Data, EntityId, Error, Handle, Hooks, MAX_ENTITIES, World, ticks};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A script's timer.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Timer {
    callback: Callback,
    argument: Data,
    /// The ticks after which it goes off again, if it repeats.
    every: Option<u32>,
}

#[derive(Clone)]
enum Task {
    Expire(EntityId),
    Call(Timer),
}

/// When a task is due. Tasks of one tick run in the order of `sequence`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Due {
    tick: u32,
    sequence: u64,
}

/// The sequence numbers from here up are for entities that expire, which so come after every timer of their tick.
const FIRST_EXPIRY: u64 = 1 << 63;

impl Due {
    const EARLIEST: Self = Self { tick: 0, sequence: 0 };
    const LATEST: Self = Self { tick: u32::MAX, sequence: u64::MAX };

    fn expiry(tick: u32, id: EntityId) -> Self {
        Self { tick, sequence: FIRST_EXPIRY | id.bits() }
    }
}

/// The scripts' timers. Expiries are left out, since each entity knows its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TimersState {
    timers: Vec<(Due, Timer)>,
    timers_set: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Timers {
    tasks: BTreeMap<Due, Task>,
    /// The scripts' timers again, by their owners, so that they can be cancelled.
    by_owner: BTreeSet<(Handle, Due)>,
    timers_set: u64,
}

impl Timers {
    pub fn add_expiry(&mut self, tick: u32, id: EntityId) {
        self.tasks.insert(Due::expiry(tick, id), Task::Expire(id));
    }

    pub fn cancel_expiry(&mut self, tick: u32, id: EntityId) {
        self.tasks.remove(&Due::expiry(tick, id));
    }

    /// What each timer will be called with.
    pub fn arguments(&self) -> impl Iterator<Item = &Data> {
        self.timers().map(|(_, timer)| &timer.argument)
    }

    /// Drops the timers of `who` that `unwanted` picks, and returns how many `who` had.
    pub fn cancel(&mut self, who: Handle, unwanted: impl Fn(&Callback) -> bool) -> usize {
        let own: Vec<Due> =
            self.by_owner.range((who, Due::EARLIEST)..=(who, Due::LATEST)).map(|&(_, due)| due).collect();
        for &due in &own {
            if matches!(&self.tasks[&due], Task::Call(timer) if unwanted(&timer.callback)) {
                self.by_owner.remove(&(who, due));
                self.tasks.remove(&due);
            }
        }
        own.len()
    }

    pub fn state(&self) -> TimersState {
        let timers = self.timers().map(|(due, timer)| (due, timer.clone())).collect();
        TimersState { timers, timers_set: self.timers_set }
    }

    /// The inverse of [`Timers::state`].
    pub fn restore(state: &TimersState) -> Result<Self, Error> {
        Error::ensure(state.timers_set < FIRST_EXPIRY / 2, "too many timers have been set")?;
        Error::ensure(state.timers.is_sorted_by(|a, b| a.0 < b.0), "the timers are out of order")?;
        let mut timers = Self { timers_set: state.timers_set, ..Self::default() };
        for (due, timer) in &state.timers {
            Error::ensure(due.sequence <= state.timers_set && timer.every != Some(0), "a timer is damaged")?;
            timer.argument.check_plain().map_err(Error::Invalid)?;
            timers.insert(*due, timer.clone());
        }
        Ok(timers)
    }

    fn timers(&self) -> impl Iterator<Item = (Due, &Timer)> {
        self.tasks.iter().filter_map(|(&due, task)| match task {
            Task::Call(timer) => Some((due, timer)),
            Task::Expire(_) => None,
        })
    }

    fn add(&mut self, tick: u32, timer: Timer) {
        self.timers_set += 1;
        self.insert(Due { tick, sequence: self.timers_set }, timer);
    }

    fn insert(&mut self, due: Due, timer: Timer) {
        self.by_owner.insert((timer.callback.who, due));
        self.tasks.insert(due, Task::Call(timer));
    }

    /// Takes the next task that is due by the tick `now`.
    fn pop_due(&mut self, now: u32) -> Option<Task> {
        let (due, task) = self.tasks.first_entry().filter(|entry| entry.key().tick <= now)?.remove_entry();
        if let Task::Call(timer) = &task {
            self.by_owner.remove(&(timer.callback.who, due));
            // It is set again before it runs, so that its handler can cancel it.
            if let Some(wait) = timer.every {
                self.add(now.saturating_add(wait), timer.clone());
            }
        }
        Some(task)
    }
}

impl World {
    /// Runs `callback` after `seconds`, at least one tick, and if `repeat` again at that interval.
    pub fn set_timer(&mut self, callback: Callback, seconds: f32, repeat: bool, argument: Data) -> Result<(), Error> {
        Error::check_room(self.timers.by_owner.len(), MAX_ENTITIES, "timers")?;
        if self.def_of(callback.who).is_some() {
            let wait = ticks(seconds).max(1);
            let timer = Timer { callback, argument, every: repeat.then_some(wait) };
            self.timers.add(self.tick.saturating_add(wait), timer);
        }
        Ok(())
    }

    /// Stops every timer that would run `callback`, and returns how many it looked at.
    pub fn cancel_timers(&mut self, callback: &Callback) -> usize {
        self.timers.cancel(callback.who, |other| other == callback)
    }

    /// Ticks until `who` expires, if it will.
    pub fn remaining(&self, who: Handle) -> Option<u32> {
        match who {
            Handle::Entity(id) => Some(self.entities.get(id)?.expires?.saturating_sub(self.tick)),
            Handle::Attachment(id) => self.attachments.get(id)?.remaining,
            Handle::Seat(_) => None,
        }
    }

    /// Has `who` expire after `seconds`, or with `None` never.
    pub fn set_remaining(&mut self, who: Handle, seconds: Option<f32>) {
        match who {
            Handle::Entity(id) => {
                let Some(entity) = self.entities.get_mut(id) else { return };
                if let Some(tick) = entity.expires {
                    self.timers.cancel_expiry(tick, id);
                }
                entity.expires = seconds.map(|seconds| self.tick.saturating_add(ticks(seconds).max(1)));
                if let Some(tick) = entity.expires {
                    self.timers.add_expiry(tick, id);
                }
            }
            Handle::Attachment(id) => {
                if let Some(attachment) = self.attachments.get_mut(id) {
                    attachment.remaining = seconds.map(ticks);
                }
            }
            Handle::Seat(_) => {}
        }
    }

    pub(crate) fn run_timers(&mut self, hooks: &dyn Hooks) {
        while let Some(task) = self.timers.pop_due(self.tick) {
            match task {
                Task::Expire(id) => self.remove(hooks, id.into()),
                Task::Call(timer) => hooks.call(self, &timer.callback, &[timer.argument]),
            }
        }
    }
}
