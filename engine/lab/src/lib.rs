//! Batches of bot matches, their statistics, and reports of them. It knows nothing of the window.
//!
//! A [`Batch`] plays one match from a seed, and a [`MatchRunner`] plays many at once. A [`Study`] is a batch that knows
//! where its content came from, so it can vary it. Every answer is a function of content, setup and seeds: which
//! thread or machine played a match never shows.

// Playing.
mod observer;
mod run;
mod runner;
mod seeds;
mod study;

// Counting.
mod column;
mod figures;
pub mod stats;
mod summary;

// Questions.
mod ban;
mod compare;
mod forecast;
mod patch;
mod results;
mod sweep;
mod testing;
mod tune;
mod vary;

// Showing the answers.
mod page;
mod present;

pub use ban::Bans;
pub use compare::{CompareResult, Comparison, Difference};
pub use figures::{MetricSummary, MetricTarget};
pub use forecast::{Forecast, ForecastProgress};
pub use page::{Page, Report, Spreadsheet};
pub use present::words::count;
pub use results::Results;
pub use run::{Batch, Run, ScriptError};
pub use runner::{MatchRunner, ProgressListener};
use seeds::Seeds;
pub use seeds::Shard;
pub use study::Study;
pub use summary::BatchSummary;
pub use sweep::Sweep;
pub use testing::{SCENE, Suite, Verdict};
pub use tune::{TuneRequest, TuneResult, TuneStatus};
pub use vary::FieldRange;

/// Why the lab has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The content, or a variation of it, is faulty.
    #[error("{}", .0.errors().next().map_or("", |error| &error.message))]
    Content(defs::Diagnostics),
    /// A match can't begin.
    #[error(transparent)]
    Setup(#[from] sim::Error),
    /// A script failed in the match of this seed.
    #[error("on seed {0}, {1}")]
    Script(u64, ScriptError),
    /// The question makes no sense.
    #[error("{0}")]
    Question(String),
}

impl Error {
    /// Returns the first script error in `runs`, if there is one.
    fn check_scripts(runs: &[Run]) -> Result<(), Self> {
        for run in runs {
            if let Some(error) = run.script_errors.first() {
                return Err(Self::Script(run.seed, error.clone()));
            }
        }
        Ok(())
    }
}
