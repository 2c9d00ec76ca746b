//! Counting a script's work.

use cpu_time::ThreadTime;
use mlua::{Error, Result};
use std::{
    cell::Cell,
    time::{Duration, Instant},
};

/// What one call of a handler may spend. A unit is about one turn of a loop, or one call.
pub(crate) const CALL_WORK: u64 = 5_000_000;

/// What one script may spend in one step, over all its calls.
pub(crate) const STEP_WORK: u64 = 10_000_000;

/// The backstop for work that can't be counted, such as joining huge strings. It is the thread's own time, so a
/// busy or sleeping machine gets no script blamed.
const STEP_TIME: Duration = Duration::from_secs(2);

/// The thread's clock is dear to read, so it is read only this often, by the wall's.
const QUICK: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Default)]
enum Clock {
    #[default]
    Unread,
    /// When the thread's clock was last read or the step began, and its first reading.
    Running(Instant, Option<ThreadTime>),
    RunOut,
    Stopped,
}

#[derive(Default)]
pub(crate) struct Meter {
    /// What the running call may still spend. Once nothing, every charge fails, so `pcall` can't carry on.
    left: Cell<u64>,
    steps: Cell<u32>,
    clock: Cell<Clock>,
}

impl Meter {
    pub fn begin_step(&self) {
        self.clock.set(Clock::Unread);
    }

    /// Until the next step, time does not count.
    pub fn stop_clock(&self) {
        self.clock.set(Clock::Stopped);
    }

    /// Runs `call` on `allowance`, and returns what it spent. Whatever it interrupted keeps its own.
    pub fn allow<R>(&self, allowance: u64, call: impl FnOnce() -> Result<R>) -> (Result<R>, u64) {
        let outer = self.left.replace(allowance);
        let result = call().and_then(|value| self.charge(0).map(|()| value));
        if matches!(self.clock.get(), Clock::RunOut) {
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

    /// Counts a loop, a call or a return, unless it is time for [`Meter::interrupt`] to. Returns whether it did.
    #[inline]
    pub fn step(&self) -> bool {
        self.steps.set(self.steps.get().wrapping_add(1));
        let plain = self.left.get() > 1 && !self.steps.get().is_multiple_of(64);
        self.left.set(self.left.get() - u64::from(plain));
        plain
    }

    pub fn interrupt(&self) -> Result<()> {
        self.look_at_clock();
        self.charge(1)
    }

    fn look_at_clock(&self) {
        self.clock.set(match self.clock.get() {
            Clock::Unread => Clock::Running(Instant::now(), None),
            Clock::Running(looked, start) if looked.elapsed() > QUICK => {
                let start = start.unwrap_or_else(ThreadTime::now);
                if start.elapsed() > STEP_TIME {
                    self.left.set(0);
                    Clock::RunOut
                } else {
                    Clock::Running(Instant::now(), Some(start))
                }
            }
            unchanged => unchanged,
        });
    }

    #[cold]
    fn spent(&self) -> Error {
        Error::runtime(match self.clock.get() {
            Clock::RunOut => format!("the script passed the time limit of {} seconds in one tick", STEP_TIME.as_secs()),
            _ => format!(
                "the script passed its work limit ({CALL_WORK} steps a call, {STEP_WORK} a tick): is a loop endless?"
            ),
        })
    }
}
