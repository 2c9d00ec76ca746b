//! The snapshots that a seek starts from, within a budget.

use super::ContentVersion;
use crate::Snapshot;
use std::sync::Arc;

/// Past either, keyframes are thinned out: seeks get slower, and reach as far.
const MOST_BYTES: usize = 80 << 20;
const MOST: usize = 64;

pub(super) struct Keyframe {
    pub tick: u32,
    /// The place on the tape of the entry that follows it.
    pub position: usize,
    pub version: Arc<ContentVersion>,
    pub snapshot: Snapshot,
}

/// Oldest first.
#[derive(Default)]
pub(super) struct Keyframes(pub Vec<Keyframe>);

impl Keyframes {
    /// The newest that is no later than `tick`.
    pub fn before(&self, tick: u32) -> Option<&Keyframe> {
        self.0.iter().rfind(|keyframe| keyframe.tick <= tick)
    }

    /// Makes room for one of `weight` bytes at `tick`. The oldest always stays.
    pub fn make_room(&mut self, tick: u32, weight: usize) {
        let all = &mut self.0;
        while all.len() > 1
            && (all.len() >= MOST || weight + all.iter().map(|it| it.snapshot.weight).sum::<usize>() > MOST_BYTES)
        {
            let gap_without =
                |&at: &usize| all.get(at + 1).map_or(tick.max(all[at].tick), |next| next.tick) - all[at - 1].tick;
            all.remove((1..all.len()).min_by_key(gap_without).expect("there are at least two"));
        }
    }

    pub fn add(&mut self, keyframe: Keyframe) {
        self.0.insert(self.0.partition_point(|other| other.tick < keyframe.tick), keyframe);
    }
}
