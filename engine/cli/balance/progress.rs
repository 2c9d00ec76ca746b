//! What a job shows on stderr while it runs.

use crate::output;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use lab::{ProgressListener, Run, ScriptError};
use std::{
    collections::BTreeSet,
    sync::{Mutex, Once},
    time::Duration,
};

/// No estimate is given until this much time has passed, since it would be too rough.
const WARM_UP: Duration = Duration::from_secs(2);
/// A job with more than this left prints an estimate of its time, even if stderr is not a terminal.
const LONG: Duration = Duration::from_secs(10);

pub struct Progress {
    /// Draws nothing unless stderr is a terminal.
    bar: ProgressBar,
    jobs: u64,
    /// Makes sure that the estimate is printed only once.
    told: Once,
    script_errors: Mutex<BTreeSet<ScriptError>>,
}

impl Progress {
    pub fn new(jobs: usize) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} left").expect("it is valid");
        let bar = ProgressBar::no_length().with_style(style);
        Self { bar, jobs: jobs as u64, told: Once::new(), script_errors: Mutex::default() }
    }

    /// Clears the bar, and returns the failures of scripts in any match.
    pub fn finish(&self) -> BTreeSet<ScriptError> {
        self.bar.finish_and_clear();
        std::mem::take(&mut self.script_errors.lock().expect("no holder panics"))
    }
}

impl ProgressListener for Progress {
    fn expect(&self, matches: usize) {
        // The time spent on loading says nothing of the pace.
        if self.bar.position() == 0 {
            self.bar.reset_elapsed();
        }
        self.bar.set_length(self.bar.position() + matches as u64);
    }

    fn played(&self, run: &Run) {
        self.script_errors.lock().expect("no holder panics").extend(run.script_errors.iter().cloned());
        self.bar.inc(1);
        let done = self.bar.position();
        let total = self.bar.length().unwrap_or(0);
        let spent = self.bar.elapsed();
        let left = spent.mul_f64(total.saturating_sub(done) as f64 / done as f64);
        if done >= self.jobs && spent > WARM_UP && left > LONG {
            let expected = HumanDuration(spent + left);
            self.told.call_once(|| {
                self.bar.suspend(|| output::note(format_args!("{total} matches will take about {expected}")));
            });
        }
    }
}
