//! A comparison that runs in the background while someone plays.

use crate::{Batch, Comparison, Error, MatchRunner, Run, Seeds};
use defs::Content;
use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, Sender, channel},
    },
    thread,
};

/// Compares one edit after another with the same base, on threads of the lowest priority. No call blocks.
pub struct Forecast {
    base: Batch,
    pairs: u32,
    /// The base's runs so far, from its first seed on. Each edit after the first needs only its own side played.
    base_runs: Arc<Mutex<Vec<Run>>>,
    job: Option<ForecastJob>,
}

/// The game's handle on the thread that plays one edit. Dropping it stops that thread.
struct ForecastJob {
    stop: Arc<AtomicBool>,
    news: Receiver<ForecastProgress>,
    latest: ForecastProgress,
}

impl Drop for ForecastJob {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

/// What a forecast has found so far.
#[derive(Clone, Debug, Default)]
pub struct ForecastProgress {
    /// It has no metrics until the first pair has been played.
    pub comparison: Comparison,
    /// Whether the forecast has ended.
    pub done: bool,
    /// Why it gave up: a match could not begin, or a script failed in one.
    pub failure: Option<String>,
}

impl Forecast {
    /// A forecast that will play up to `pairs` seeds for each edit. Nothing starts until it is asked.
    pub fn new(base: Batch, pairs: u32) -> Self {
        Self { base, pairs, base_runs: Arc::default(), job: None }
    }

    /// Starts on `changed`, and abandons the edit before it.
    pub fn ask(&mut self, changed: Arc<Content>) {
        let stop = Arc::<AtomicBool>::default();
        let (sender, news) = channel();
        self.job = Some(ForecastJob { stop: stop.clone(), news, latest: ForecastProgress::default() });
        let changed = Batch { content: changed, ..self.base.clone() };
        let base = self.base.clone();
        let work = ForecastWorker { base, changed, pairs: self.pairs, base_runs: self.base_runs.clone(), sender };
        thread::spawn(move || {
            if let Err(error) = work.run(stop) {
                work.sender
                    .send(ForecastProgress {
                        done: true,
                        failure: Some(error.to_string()),
                        ..ForecastProgress::default()
                    })
                    .ok();
            }
        });
    }

    /// Abandons the edit, as dropping the forecast does. Its threads end within a tick of their matches.
    pub fn cancel(&mut self) {
        self.job = None;
    }

    /// The latest result for the edit, if there is an edit.
    pub fn poll(&mut self) -> Option<&ForecastProgress> {
        let job = self.job.as_mut()?;
        if let Some(outlook) = job.news.try_iter().last() {
            job.latest = outlook;
        }
        Some(&job.latest)
    }
}

/// All that the background thread needs to play one edit.
struct ForecastWorker {
    base: Batch,
    changed: Batch,
    pairs: u32,
    base_runs: Arc<Mutex<Vec<Run>>>,
    sender: Sender<ForecastProgress>,
}

impl ForecastWorker {
    fn run(&self, stop: Arc<AtomicBool>) -> Result<(), Error> {
        let mut runner = MatchRunner::in_background()?;
        runner.stop = stop;
        // An abandoned job may still hold the lock, but lets go of it within a tick.
        let mut base = self.base_runs.lock().map_err(|_| Error::Question("an earlier forecast broke down".into()))?;
        let seeds = Seeds::new(self.base.setup.seed, self.pairs)?.all();
        let outcomes = self.changed.outcomes();
        let mut changed = Vec::new();
        for round in seeds.chunks(runner.jobs()) {
            changed.extend(runner.play(&self.changed, round)?);
            let fresh = runner.play(&self.base, seeds.get(base.len()..changed.len()).unwrap_or_default())?;
            if runner.stopped() {
                break;
            }
            base.extend(fresh);
            Error::check_scripts(&changed)?;
            Error::check_scripts(&base)?;
            let comparison = Comparison::of(&base, &changed, &outcomes);
            self.sender.send(ForecastProgress { comparison, done: changed.len() == seeds.len(), failure: None }).ok();
        }
        Ok(())
    }
}
