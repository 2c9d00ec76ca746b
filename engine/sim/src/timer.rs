//! Things to do on a later tick.

use crate::{
    Callback, Data, EntityId, Error, Handle, Hooks, MAX_ENTITIES, World, exact_ticks, seconds, ticks,
    time::{SLACK, whole_ticks},
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The fewest seconds between two beats of a timer.
const SHORTEST_INTERVAL: f64 = 1e-3;

/// A script's timer.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Timer {
    callback: Callback,
    argument: Data,
    /// The ticks after which it goes off again, if it repeats.
    every: Option<f64>,
    /// The part of a tick from the whole one that it goes off on to its exact time.
    #[serde(default)]
    offset: f64,
}

impl Timer {
    /// Moves one that repeats on to its next beat, and returns how many ticks later that goes off.
    fn advance(&mut self) -> Option<u32> {
        let wait = self.offset + self.every?;
        let ticks = whole_ticks(wait);
        self.offset = (wait - f64::from(ticks)).min(SLACK);
        Some(ticks)
    }

    fn is_sound(&self) -> bool {
        self.offset.abs() <= 1.0 && self.every.is_none_or(|every| every >= exact_ticks(SHORTEST_INTERVAL))
    }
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
    /// The owner and the offset of the timer that is going off.
    running: Option<(Handle, f64)>,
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
            Error::ensure(due.sequence <= state.timers_set && timer.is_sound(), "a timer is damaged")?;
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

    fn add(&mut self, tick: u32, timer: Timer) -> Due {
        self.timers_set += 1;
        let due = Due { tick, sequence: self.timers_set };
        self.insert(due, timer);
        due
    }

    /// Sets `timer`, which is going off on the tick `now`, for its first beat after that if it repeats. Returns how
    /// many beats it has in this tick, and when it is next due.
    fn repeat(&mut self, now: u32, timer: &Timer) -> (u32, Option<Due>) {
        if timer.every.is_none() {
            return (1, None);
        }
        let mut again = timer.clone();
        let mut beats = 1;
        loop {
            match again.advance().expect("it repeats") {
                0 => beats += 1,
                ticks => return (beats, Some(self.add(now.saturating_add(ticks), again))),
            }
        }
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
        }
        Some(task)
    }
}

impl World {
    /// Runs `callback` once, on the tick nearest to `seconds` from now, but not on this one.
    ///
    /// If a timer of the same owner is going off, the wait is from its exact time, so that a chain of waits adds up.
    pub fn call_after(&mut self, callback: Callback, seconds: f64, argument: Data) -> Result<(), Error> {
        let running = self.timers.running.filter(|&(who, _)| who == callback.who);
        let wait = exact_ticks(seconds) + running.map_or(0.0, |(_, offset)| offset);
        let ticks = ((wait + 0.5) as u32).max(1);
        let offset = (wait - f64::from(ticks)).clamp(-0.5, 0.5);
        self.add_timer(ticks, Timer { callback, argument, every: None, offset })
    }

    /// Runs `callback` every `seconds`, or with zero on every tick.
    pub fn call_every(&mut self, callback: Callback, seconds: f64, argument: Data) -> Result<(), Error> {
        if seconds > 0.0 && seconds < SHORTEST_INTERVAL {
            let limit = format!("{seconds} s is under the limit of {SHORTEST_INTERVAL} s: give 0 to mean every tick");
            return Err(Error::Invalid(limit));
        }
        let every = if seconds > 0.0 { exact_ticks(seconds).min(u32::MAX.into()) } else { 1.0 };
        let mut timer = Timer { callback, argument, every: Some(every), offset: 0.0 };
        let ticks = timer.advance().expect("it repeats");
        self.add_timer(ticks, timer)
    }

    fn add_timer(&mut self, ticks: u32, timer: Timer) -> Result<(), Error> {
        Error::check_room(self.timers.by_owner.len(), MAX_ENTITIES, "timers")?;
        if self.def_of(timer.callback.who).is_some() {
            self.timers.add(self.tick.saturating_add(ticks), timer);
        }
        Ok(())
    }

    /// Stops every timer that would run `callback`, and returns how many it looked at.
    pub fn cancel_timers(&mut self, callback: &Callback) -> usize {
        self.timers.cancel(callback.who, |other| other == callback)
    }

    /// Seconds until `who` expires, if it will.
    pub fn remaining(&self, who: Handle) -> Option<f64> {
        match who {
            Handle::Entity(id) => Some(seconds(self.entities.get(id)?.expires?.saturating_sub(self.tick))),
            Handle::Attachment(id) => Some(seconds(self.attachments.get(id)?.remaining?.max(0.0))),
            Handle::Seat(_) => None,
        }
    }

    /// Has `who` expire after `seconds`, or with `None` never.
    pub fn set_remaining(&mut self, who: Handle, seconds: Option<f64>) {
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
                    attachment.remaining = seconds.map(|seconds| exact_ticks(seconds).clamp(0.0, u32::MAX.into()));
                }
            }
            Handle::Seat(_) => {}
        }
    }

    pub(crate) fn run_timers(&mut self, hooks: &dyn Hooks) {
        while let Some(task) = self.timers.pop_due(self.tick) {
            match task {
                Task::Expire(id) => self.remove(hooks, id.into()),
                Task::Call(timer) => self.run_timer(hooks, timer),
            }
        }
    }

    /// Runs each beat of `timer` that falls in this tick.
    fn run_timer(&mut self, hooks: &dyn Hooks, timer: Timer) {
        // One that repeats is set again before it runs, so that its handler can cancel it.
        let (beats, next) = self.timers.repeat(self.tick, &timer);
        if let Handle::Attachment(id) = timer.callback.who
            && next.is_some()
            && self.attachments.get(id).is_some_and(|owner| owner.began_mid_tick && owner.has_run_out())
        {
            return;
        }
        let Some(def) = self.def_of(timer.callback.who) else { return };
        self.timers.running = Some((timer.callback.who, timer.offset));
        let arguments = [timer.argument];
        for _ in 0..beats {
            hooks.call(self, def, &timer.callback, &arguments);
            if next.is_none_or(|due| !self.timers.tasks.contains_key(&due)) {
                break;
            }
        }
        self.timers.running = None;
    }
}
