//! Collecting garbage between calls, before it can count against the memory limit.
//!
//! Collections follow the work that scripts have done, and Luau's own collector runs only if a great deal of garbage
//! piles up. No script can tell when either has run.

use crate::{ScriptState, Vm};
use mlua::state::{GcIncParams, GcMode};

/// The work between two collections.
const WORK_PER_COLLECTION: u64 = 300_000;

/// What each table in the scripts' state adds to that interval, since a large state takes longer to collect.
const WORK_PER_TABLE: u64 = 50;

/// The bytes of garbage at which Luau's own collector steps in.
const MAX_GARBAGE: usize = 48 << 20;

/// After a call that does more work than this, the amount of garbage is checked.
const HEAVY_CALL_WORK: u64 = 1000;

/// The counts that decide when the next collection is due.
#[derive(Clone, Copy, Default)]
pub(crate) struct Collector {
    /// The work done since the last collection.
    work: u64,
    /// How many tables the scripts' state had at the last keyframe.
    tables: u64,
}

impl Vm {
    /// Collects everything now, and puts Luau's own next collection off until there are [`MAX_GARBAGE`] bytes of
    /// garbage.
    pub(crate) fn collect(&self) {
        loop {
            // Luau takes its threshold as a percentage of what survives, which is known only afterwards.
            // So guess, and collect again if the guess was more than a quarter out.
            let expected = self.live_bytes.get().max(1);
            let goal = 100 + (MAX_GARBAGE * 100 / expected).min(100_000);
            self.lua.gc_set_mode(GcMode::Incremental(GcIncParams::default().goal(goal as i32)));
            self.lua.gc_collect().expect("collecting runs no script");
            self.live_bytes.set(self.lua.used_memory());
            if (expected * 3 / 4..=expected * 5 / 4).contains(&self.live_bytes.get()) {
                break;
            }
        }
    }

    /// Counts the garbage of rebuilding the tables of `state` as work.
    pub(crate) fn count_rebuild(&self, state: &ScriptState) {
        let rebuilding: u64 = state.tables.iter().map(|table| 8 + table.len() as u64).sum();
        let work = self.collector.get().work + rebuilding;
        self.collector.set(Collector { work, tables: state.tables.len() as u64 });
    }

    /// Counts a call's work. If no other call is running, it then collects if that is due.
    #[inline]
    pub(crate) fn count_towards_collection(&self, work: u64, between_calls: bool) {
        let mut collector = self.collector.get();
        collector.work += work;
        if between_calls && collector.work > WORK_PER_COLLECTION + WORK_PER_TABLE * collector.tables {
            collector.work = 0;
            self.collect();
        } else if between_calls && work > HEAVY_CALL_WORK {
            self.collect_if_much_garbage();
        }
        self.collector.set(collector);
    }

    /// Collects if there are more than [`MAX_GARBAGE`] bytes of garbage. Luau's own collector would count them as live,
    /// and so put its next collection off until past the memory limit.
    pub(crate) fn collect_if_much_garbage(&self) {
        if self.lua.used_memory() > self.live_bytes.get() + MAX_GARBAGE {
            self.collect();
        }
    }
}
