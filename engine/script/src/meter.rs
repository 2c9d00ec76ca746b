//! Counting a script's work.

use mlua::{Error, Result};
use std::{
    cell::Cell,
    time::{Duration, Instant},
};

/// What one call of a handler may spend. A unit is about one turn of a loop, or one call.
pub(crate) const CALL_WORK: u64 = 5_000_000;

/// What one script may spend in one step, over all its calls.
pub(crate) const STEP_WORK: u64 = 10_000_000;

/// The backstop for work that can't be counted, such as joining huge strings.
const STEP_TIME: Duration = Duration::from_secs(2);

/// A longer gap between two looks at the clock means that the whole process was stopped.
const LONGEST_GAP: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Meter {
    /// What the running call may still spend. Once nothing, every charge fails, so `pcall` can't carry on.
    left: Cell<u64>,
    interrupts: Cell<u32>,
    last_look: Cell<Option<Instant>>,
    elapsed: Cell<Duration>,
    untimed: Cell<bool>,
}

impl Meter {
    pub fn begin_step(&self) {
        self.last_look.set(None);
        self.elapsed.set(Duration::ZERO);
        self.untimed.set(false);
    }

    /// Until the next step, time does not count.
    pub fn stop_clock(&self) {
        self.untimed.set(true);
    }

    /// Runs `call` on `allowance`, and returns what it spent. Whatever it interrupted keeps its own.
    pub fn allow<R>(&self, allowance: u64, call: impl FnOnce() -> Result<R>) -> (Result<R>, u64) {
        let outer = self.left.replace(allowance);
        let result = call().and_then(|value| self.charge(0).map(|()| value));
        if self.elapsed.get() > STEP_TIME {
            self.begin_step();
        }
        (result, allowance - self.left.replace(outer))
    }

    #[inline]
    pub fn charge(&self, work: usize) -> Result<()> {
        let left = self.left.get().saturating_sub(work as u64);
        self.left.set(left);
        if left == 0 { Err(self.spent()) } else { Ok(()) }
    }

    /// Luau calls this at every loop, call and return.
    #[inline]
    pub fn interrupt(&self) -> Result<()> {
        self.interrupts.set(self.interrupts.get().wrapping_add(1));
        if self.interrupts.get().is_multiple_of(64) && !self.untimed.get() {
            let now = Instant::now();
            let gap = self.last_look.replace(Some(now)).map_or(Duration::ZERO, |last| now - last);
            self.elapsed.set(self.elapsed.get() + gap.min(LONGEST_GAP));
            if self.elapsed.get() > STEP_TIME {
                self.left.set(0);
            }
        }
        self.charge(1)
    }

    #[cold]
    fn spent(&self) -> Error {
        Error::runtime(if self.elapsed.get() > STEP_TIME {
            format!("the script passed the time limit of {} seconds in one tick", STEP_TIME.as_secs())
        } else {
            format!(
                "the script passed its work limit ({CALL_WORK} steps a call, {STEP_WORK} a tick): is a loop endless?"
            )
        })
    }
}
