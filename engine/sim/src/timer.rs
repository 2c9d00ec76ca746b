//! Things to do on a later tick.

use crate::{Callback, Data, EntityId, Error, Handle, Hooks, MAX_ENTITIES, World, ticks};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
enum Task {
    Expire(EntityId),
    Call { callback: Callback, argument: Data, every: Option<u32> },
}

/// The tick on which a task is due, and then how many were set before it.
type When = (u32, u64);

fn expiry(tick: u32, id: EntityId) -> When {
    (tick, 1 << 63 | id.bits())
}

#[derive(Clone, Default)]
pub(crate) struct Timers {
    due: BTreeMap<When, Task>,
    /// The scripts' timers by whose they are, so that they can be cancelled.
    calls: BTreeSet<(Handle, When)>,
    set: u64,
}

impl Timers {
    /// Has `id` removed on `tick`, after that tick's other tasks.
    pub fn expire(&mut self, tick: u32, id: EntityId) {
        self.due.insert(expiry(tick, id), Task::Expire(id));
    }

    pub fn cancel_expiry(&mut self, tick: u32, id: EntityId) {
        self.due.remove(&expiry(tick, id));
    }

    pub fn arguments(&self) -> impl Iterator<Item = &Data> {
        self.due.values().filter_map(|task| if let Task::Call { argument, .. } = task { Some(argument) } else { None })
    }

    fn add(&mut self, tick: u32, task: Task) {
        self.set += 1;
        if let Task::Call { callback, .. } = &task {
            self.calls.insert((callback.who, (tick, self.set)));
        }
        self.due.insert((tick, self.set), task);
    }

    /// Drops the timers of `who` that `unwanted` picks, and returns how many `who` had.
    pub fn cancel(&mut self, who: Handle, unwanted: impl Fn(&Callback) -> bool) -> usize {
        let own = self.calls.range((who, (0, 0))..=(who, (u32::MAX, u64::MAX)));
        let count = own.clone().count();
        let picked = |when| matches!(&self.due[when], Task::Call { callback, .. } if unwanted(callback));
        for key in own.filter(|key| picked(&key.1)).copied().collect::<Vec<_>>() {
            self.calls.remove(&key);
            self.due.remove(&key.1);
        }
        count
    }

    pub fn ticks(&self) -> impl Iterator<Item = u32> {
        self.due.keys().map(|when| when.0)
    }
}

impl World {
    /// Runs `callback` after `seconds`, at least one tick, and if `repeat` again at that interval.
    pub fn set_timer(&mut self, callback: Callback, seconds: f32, repeat: bool, argument: Data) -> Result<(), Error> {
        Error::check(self.timers.calls.len(), MAX_ENTITIES, "timers")?;
        if self.def_of(callback.who).is_none() {
            return Ok(());
        }
        let wait = ticks(seconds).max(1);
        self.timers
            .add(self.tick.saturating_add(wait), Task::Call { callback, argument, every: repeat.then_some(wait) });
        Ok(())
    }

    /// Ticks until `who` goes by itself, if it will.
    pub fn remaining(&self, who: Handle) -> Option<u32> {
        match who {
            Handle::Entity(id) => Some(self.entities.get(id)?.expires?.saturating_sub(self.tick)),
            Handle::Attachment(id) => self.attachments.get(id)?.remaining,
            Handle::Seat(_) => None,
        }
    }

    /// Has `who` go after `seconds`, or with `None` last.
    pub fn set_remaining(&mut self, who: Handle, seconds: Option<f32>) {
        match who {
            Handle::Entity(id) => {
                let Some(entity) = self.entities.get_mut(id) else { return };
                let new = seconds.map(|seconds| self.tick.saturating_add(ticks(seconds).max(1)));
                if let Some(old) = std::mem::replace(&mut entity.expires, new) {
                    self.timers.cancel_expiry(old, id);
                }
                new.into_iter().for_each(|tick| self.timers.expire(tick, id));
            }
            Handle::Attachment(id) => {
                self.attachments.get_mut(id).into_iter().for_each(|it| it.remaining = seconds.map(ticks))
            }
            Handle::Seat(_) => {}
        }
    }

    /// Stops every timer that would run `callback`, and returns how many it looked at.
    pub fn cancel_timers(&mut self, callback: &Callback) -> usize {
        self.timers.cancel(callback.who, |other| other == callback)
    }

    pub(crate) fn run_timers(&mut self, hooks: &dyn Hooks) {
        while let Some(entry) = self.timers.due.first_entry().filter(|entry| entry.key().0 <= self.tick) {
            match entry.remove_entry() {
                (_, Task::Expire(id)) => self.remove(hooks, id.into()),
                (when, Task::Call { callback, argument, every }) => {
                    self.timers.calls.remove(&(callback.who, when));
                    // Set again first, so that the handler can cancel it.
                    if let Some(wait) = every {
                        let again = Task::Call { callback: callback.clone(), argument: argument.clone(), every };
                        self.timers.add(self.tick.saturating_add(wait), again);
                    }
                    hooks.call(self, &callback, &[argument]);
                }
            }
        }
    }
}
