//! Collecting garbage at moments that are the same in every run.
//!
//! A collection turns the keys of a table's cleared entries into dead ones. That changes where later keys land,
//! and so the order in which a script walks the table. Luau times its collections by the clock; here they follow
//! the work that scripts have done, and Luau's own collector is only the backstop for a flood of garbage.

use crate::Vm;
use mlua::state::{GcIncParams, GcMode};
use serde::{Deserialize, Serialize};

/// The work between two collections, and what each table in the scripts' state adds to it.
const INTERVAL: u64 = 300_000;
const PER_TABLE: u64 = 50;

/// The bytes of garbage at which Luau's own collector steps in.
const FLOOD: usize = 48 << 20;

/// A call that does this much work may have made a flood.
const HEAVY: u64 = 1000;

/// When the next collection is due. It is part of a snapshot.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Collector {
    /// Since the last one.
    pub work: u64,
    /// In the scripts' state at the last keyframe.
    pub tables: u64,
}

impl Vm {
    /// Collects everything now, and puts Luau's next collection off until there is a flood.
    pub(crate) fn collect(&self) {
        loop {
            // Luau takes its threshold as a percentage of what survives, which is known only afterwards.
            let expected = self.survivors.get().max(1);
            let goal = 100 + (FLOOD * 100 / expected).min(100_000);
            self.lua.gc_set_mode(GcMode::Incremental(GcIncParams::default().goal(goal as i32)));
            self.lua.gc_collect().expect("collecting runs no script");
            self.survivors.set(self.lua.used_memory());
            if (expected * 3 / 4..=expected * 5 / 4).contains(&self.survivors.get()) {
                break;
            }
        }
    }

    /// Counts a call's work, and between calls collects if that is due.
    #[inline]
    pub(crate) fn count_towards_collection(&self, work: u64, between_calls: bool) {
        let mut collector = self.collector.get();
        collector.work += work;
        if between_calls && collector.work > INTERVAL + PER_TABLE * collector.tables {
            collector.work = 0;
            self.collect();
        } else if between_calls && work > HEAVY {
            self.collect_if_flooded();
        }
        self.collector.set(collector);
    }

    /// Left to itself, Luau would count a flood among the survivors, and next wait until past the memory limit.
    pub(crate) fn collect_if_flooded(&self) {
        if self.lua.used_memory() > self.survivors.get() + FLOOD {
            self.collect();
        }
    }
}
