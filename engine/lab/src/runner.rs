//! Threads that play matches.

use crate::{Batch, Error, Run};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// Each thread has as much stack as a main thread, since scripts and the world call each other to some depth.
const STACK: usize = 8 << 20;

/// Follows a job's progress, from any thread.
pub trait ProgressListener: Send + Sync {
    /// About this many matches are left to play.
    fn expect(&self, _matches: usize) {}

    /// A match has ended.
    fn played(&self, _run: &Run) {}
}

impl ProgressListener for () {}

/// A pool of threads, and the means to follow and to stop them.
pub struct MatchRunner {
    pool: ThreadPool,
    /// Once this is set, matches under way are abandoned and no more begin.
    pub stop: Arc<AtomicBool>,
    /// Is told of every match that ends.
    pub listener: Arc<dyn ProgressListener>,
}

impl MatchRunner {
    /// A pool that plays `jobs` matches at once, or with 0, one for each core.
    pub fn new(jobs: usize) -> Result<Self, Error> {
        Self::with(ThreadPoolBuilder::new().num_threads(jobs))
    }

    /// A pool that leaves a core free, and runs at the lowest priority.
    pub(crate) fn in_background() -> Result<Self, Error> {
        let jobs = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        // If the system refuses, the threads keep their usual priority, which changes no result.
        let give_way = |_| {
            thread_priority::ThreadPriority::Min.set_for_current().ok();
        };
        Self::with(ThreadPoolBuilder::new().num_threads(jobs).start_handler(give_way))
    }

    fn with(threads: ThreadPoolBuilder) -> Result<Self, Error> {
        let pool = threads.stack_size(STACK).thread_name(|index| format!("lab {index}")).build();
        let pool = pool.map_err(|error| Error::Question(format!("can't start the jobs: {error}")))?;
        Ok(Self { pool, stop: Arc::default(), listener: Arc::new(()) })
    }

    /// How many matches it plays at once.
    pub fn jobs(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Whether it has been told to stop.
    pub fn stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Plays `batch` on each seed, and returns the runs in the seeds' order. Any that a stop cut short are left out.
    pub(crate) fn play(&self, batch: &Batch, seeds: &[u64]) -> Result<Vec<Run>, Error> {
        Ok(self.play_each(std::slice::from_ref(batch), seeds)?.remove(0))
    }

    /// Plays each of `batches` on each seed. After a stop, only the seeds that all of them finished are kept.
    pub(crate) fn play_each(&self, batches: &[Batch], seeds: &[u64]) -> Result<Vec<Vec<Run>>, Error> {
        let play = |job: usize| {
            let batch = &batches[job % batches.len()];
            let seed = seeds[job / batches.len()];
            match batch.play(seed, &self.stop) {
                Ok(Some(run)) => {
                    self.listener.played(&run);
                    Some(Ok((job, run)))
                }
                Ok(None) => None,
                Err(error) => Some(Err(error)),
            }
        };
        // `par_bridge` deals the jobs out one at a time and in order, so that a stop leaves few seeds half played.
        let jobs = (0..batches.len() * seeds.len()).take_while(|_| !self.stopped());
        let mut played: Vec<_> = self.pool.install(|| jobs.par_bridge().filter_map(play).collect::<Result<_, _>>())?;
        played.sort_unstable_by_key(|&(job, _)| job);

        let mut runs = vec![Vec::new(); batches.len()];
        let same_seed = played.chunk_by_mut(|a, b| a.0 / batches.len() == b.0 / batches.len());
        for whole in same_seed.filter(|some| some.len() == batches.len()) {
            for (of_batch, (_, run)) in runs.iter_mut().zip(whole) {
                of_batch.push(std::mem::take(run));
            }
        }
        Ok(runs)
    }
}
