//! The snapshots that a seek starts from, within a budget.

use super::ContentVersion;
use crate::Snapshot;
use std::sync::Arc;

/// Past either limit, keyframes are thinned out: seeks get slower, and reach as far.
const MOST_BYTES: usize = 80 << 20;
const MOST: usize = 64;

#[derive(Clone)]
pub(super) struct Keyframe {
    pub tick: u32,
    /// The place on the tape of the entry that follows it.
    pub position: usize,
    pub version: Arc<ContentVersion>,
    pub snapshot: Arc<Snapshot>,
    pub bytes: usize,
}

/// Oldest first.
#[derive(Default)]
pub(super) struct Keyframes(Vec<Keyframe>);

impl Keyframes {
    pub fn oldest(&self) -> Option<&Keyframe> {
        self.0.first()
    }

    /// The newest that is no later than `tick`.
    pub fn before(&self, tick: u32) -> Option<&Keyframe> {
        self.0.iter().rfind(|keyframe| keyframe.tick <= tick)
    }

    /// Makes room for one of `bytes` at `tick`, by dropping those that leave the smallest gaps. The oldest stays.
    pub fn make_room(&mut self, tick: u32, bytes: usize) {
        let all = &mut self.0;
        let is_full =
            |all: &[Keyframe]| all.len() >= MOST || bytes + all.iter().map(|it| it.bytes).sum::<usize>() > MOST_BYTES;
        while all.len() > 1 && is_full(all) {
            let gap_without = |&at: &usize| {
                let next = all.get(at + 1).map_or(tick.max(all[at].tick), |next| next.tick);
                next - all[at - 1].tick
            };
            all.remove((1..all.len()).min_by_key(gap_without).expect("there are at least two"));
        }
    }

    pub fn add(&mut self, keyframe: Keyframe) {
        self.0.insert(self.0.partition_point(|other| other.tick < keyframe.tick), keyframe);
    }

    /// Keeps those whose place on the tape is `wanted`.
    pub fn retain(&mut self, wanted: impl Fn(usize) -> bool) {
        self.0.retain(|keyframe| wanted(keyframe.position));
    }
}
