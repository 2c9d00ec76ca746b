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

/// The thread's clock is slow to read, so it is read only once in this much wall-clock time.
const CLOCK_READ_INTERVAL: Duration = Duration::from_millis(20);

/// One interrupt in this many checks the time limit.
const INTERRUPTS_PER_CHECK: u32 = 64;

/// How the current step stands with its time limit.
#[derive(Clone, Copy, Default)]
enum Clock {
    /// The time has not been checked yet in this step.
    #[default]
    Unread,
    Running {
        /// When the thread's clock was last read, or if it has not been, when the time was first checked.
        last_read: Instant,
        first_reading: Option<ThreadTime>,
    },
    /// The running call has passed the limit.
    Expired,
    /// The limit does not apply until the next step.
    Stopped,
}

/// Holds the running call to its limits of work and time.
#[derive(Default)]
pub(crate) struct Meter {
    /// What the running call may still spend. Once it is zero every charge fails, so `pcall` can't carry on.
    left: Cell<u64>,
    /// How many times Luau has interrupted a script. It wraps round.
    interrupts: Cell<u32>,
    clock: Cell<Clock>,
    /// Whether the running call was stopped for lack of memory.
    out_of_memory: Cell<bool>,
}

impl Meter {
    pub fn begin_step(&self) {
        self.clock.set(Clock::Unread);
    }

    /// Lifts the time limit until the next step.
    pub fn stop_clock(&self) {
        self.clock.set(Clock::Stopped);
    }

    /// Runs `call` on `allowance`, and returns its result and what it spent. A call that it is nested in pays nothing.
    pub fn with_budget<R>(&self, allowance: u64, call: impl FnOnce() -> Result<R>) -> (Result<R>, u64) {
        let outer = self.left.replace(allowance);
        let outer_out_of_memory = self.out_of_memory.replace(false);
        let mut result = call();
        // A script that caught the limit's error with `pcall` has still failed.
        if result.is_ok() && self.left.get() == 0 {
            result = Err(self.limit_error());
        }
        if matches!(self.clock.get(), Clock::Expired) {
            self.begin_step();
        }
        self.out_of_memory.set(outer_out_of_memory);
        let left = self.left.replace(outer);
        (result, allowance - left)
    }

    /// Makes the running call fail at its next step, whatever errors it catches.
    pub fn stop_call(&self) {
        self.left.set(0);
    }

    /// Stops the running call. Memory may have run out in the middle of a change, so the script must not carry on.
    pub fn run_out_of_memory(&self) {
        self.out_of_memory.set(true);
        self.stop_call();
    }

    /// Spends `work`, and fails if that leaves nothing.
    #[inline]
    pub fn charge(&self, work: usize) -> Result<()> {
        let left = self.left.get().saturating_sub(work as u64);
        self.left.set(left);
        if left == 0 { Err(self.limit_error()) } else { Ok(()) }
    }

    /// The fast way to count a loop, a call or a return. It returns false, and charges nothing, when the work is about
    /// to run out or the time is due to be checked. [`Meter::interrupt`] must then be called.
    #[inline]
    pub fn try_count_interrupt(&self) -> bool {
        self.interrupts.set(self.interrupts.get().wrapping_add(1));
        let counted = self.left.get() > 1 && !self.interrupts.get().is_multiple_of(INTERRUPTS_PER_CHECK);
        self.left.set(self.left.get() - u64::from(counted));
        counted
    }

    /// The slow way to count one, which checks the time limit too and can fail.
    pub fn interrupt(&self) -> Result<()> {
        self.check_time_limit();
        self.charge(1)
    }

    fn check_time_limit(&self) {
        match self.clock.get() {
            Clock::Unread => self.clock.set(Clock::Running { last_read: Instant::now(), first_reading: None }),
            Clock::Running { last_read, first_reading } if last_read.elapsed() > CLOCK_READ_INTERVAL => {
                let start = first_reading.unwrap_or_else(ThreadTime::now);
                if start.elapsed() > STEP_TIME {
                    self.left.set(0);
                    self.clock.set(Clock::Expired);
                } else {
                    self.clock.set(Clock::Running { last_read: Instant::now(), first_reading: Some(start) });
                }
            }
            _ => {}
        }
    }

    #[cold]
    fn limit_error(&self) -> Error {
        if self.out_of_memory.get() {
            return Error::MemoryError("not enough memory".into());
        }
        Error::runtime(match self.clock.get() {
            Clock::Expired => {
                format!("the script passed the time limit of {} seconds in one tick", STEP_TIME.as_secs())
            }
            _ => format!(
                "the script passed its work limit ({CALL_WORK} steps a call, {STEP_WORK} a tick): is a loop endless?"
            ),
        })
    }
}
