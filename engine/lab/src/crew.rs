//! Threads that play matches.

use crate::{Batch, Error, Run};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// As much as a main thread has, since scripts and the world call each other to some depth.
const STACK: usize = 8 << 20;

/// Follows a job's progress, from any thread.
pub trait Watcher: Send + Sync {
    /// About this many matches are left to play.
    fn expect(&self, _matches: usize) {}

    /// One has ended.
    fn played(&self, _run: &Run) {}
}

impl Watcher for () {}

/// A pool of threads, and the means to follow and to stop them.
pub struct Crew {
    pool: ThreadPool,
    /// Once raised, matches under way are abandoned and no more begin.
    pub stop: Arc<AtomicBool>,
    /// Hears of every match.
    pub watcher: Arc<dyn Watcher>,
}

impl Crew {
    /// One that plays `jobs` matches at once, or with 0 one for each core.
    pub fn new(jobs: usize) -> Result<Self, Error> {
        Self::with(ThreadPoolBuilder::new().num_threads(jobs))
    }

    /// One that leaves a core free, and gives way to any other thread.
    pub(crate) fn in_background() -> Result<Self, Error> {
        let jobs = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        // Where the system refuses, the matches are the same and only less polite.
        let give_way = |_| _ = thread_priority::ThreadPriority::Min.set_for_current();
        Self::with(ThreadPoolBuilder::new().num_threads(jobs).start_handler(give_way))
    }

    fn with(threads: ThreadPoolBuilder) -> Result<Self, Error> {
        let pool = threads.stack_size(STACK).thread_name(|index| format!("lab {index}")).build();
        let pool = pool.map_err(|error| Error::Question(format!("can't start the jobs: {error}")))?;
        Ok(Self { pool, stop: Arc::default(), watcher: Arc::new(()) })
    }

    /// How many matches it plays at once.
    pub fn jobs(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Whether it has been told to stop.
    pub fn stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Plays `batch` on each seed. The runs come in the seeds' order, less those that a stop cut short.
    pub(crate) fn play(&self, batch: &Batch, seeds: &[u64]) -> Result<Vec<Run>, Error> {
        Ok(self.play_each(std::slice::from_ref(batch), seeds)?.remove(0))
    }

    /// The same for several batches. After a stop they still all have runs of the same seeds.
    pub(crate) fn play_each(&self, batches: &[Batch], seeds: &[u64]) -> Result<Vec<Vec<Run>>, Error> {
        let play = |job: usize| {
            let run = batches[job % batches.len()].play(seeds[job / batches.len()], &self.stop).transpose()?;
            Some(run.inspect(|run| self.watcher.played(run)).map(|run| (job, run)))
        };
        // A bridge deals the jobs out one at a time and in order, so that a stop leaves few seeds half played.
        let jobs = (0..batches.len() * seeds.len()).take_while(|_| !self.stopped());
        let mut played: Vec<_> = self.pool.install(|| jobs.par_bridge().filter_map(play).collect::<Result<_, _>>())?;
        played.sort_unstable_by_key(|&(job, _)| job);

        let mut runs = vec![Vec::new(); batches.len()];
        let same_seed = played.chunk_by_mut(|a, b| a.0 / batches.len() == b.0 / batches.len());
        for whole in same_seed.filter(|some| some.len() == batches.len()) {
            runs.iter_mut().zip(whole).for_each(|(runs, (_, run))| runs.push(std::mem::take(run)));
        }
        Ok(runs)
    }
}
