//! Finding what many moving circles touch, in one batch.
//!
//! Searching for one at a time would wait for memory, and mispredict a branch, at every run of rows. Here each stage is
//! a short loop over all the searches, with few branches that depend on the data.

use super::Crowd;
use crate::first_contact;
use glam::Vec2;
use std::ops::Range;

/// A circle that moves in a straight line, or stands.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// Where it starts.
    pub from: Vec2,
    /// Where it ends.
    pub to: Vec2,
    /// Its radius.
    pub radius: f32,
}

/// A circle of the crowd that one sweep touches.
#[derive(Clone, Copy, Debug)]
pub struct SweepHit {
    /// The sweep's index in the list.
    pub sweep: u32,
    /// The id of the circle.
    pub id: u32,
    /// How far the sweep has gone by then, from 0 to 1.
    pub along: f32,
}

/// Candidate rows are appended this many at a time, and any past the end of their run are then removed.
const BATCH: usize = 4;

impl Crowd {
    /// Every circle that each of `sweeps` touches, in the order of the sweeps.
    ///
    /// `allowed` is given the number of rows read so far, and returns how many the next sweep may read.
    pub fn meetings(&self, sweeps: &[Sweep], allowed: impl Fn(usize) -> usize) -> impl Iterator<Item = SweepHit> {
        // First, pair each sweep's index with every row in the cells near it.
        let mut pairs: Vec<[u32; 2]> = Vec::with_capacity(sweeps.len() * BATCH);
        for (index, &Sweep { from, to, radius }) in (0..).zip(sweeps) {
            let limit = pairs.len().saturating_add(allowed(pairs.len()));
            self.runs_near(from.min(to) - radius, from.max(to) + radius, |rows: Range<usize>| {
                let end = limit.min(pairs.len() + (rows.end - rows.start));
                let mut row = rows.start as u32;
                loop {
                    pairs.extend_from_slice(&[0, 1, 2, 3].map(|next| [index, row + next]));
                    row += BATCH as u32;
                    if pairs.len() >= end {
                        break;
                    }
                }
                pairs.truncate(end);
            });
        }

        // Next, keep the pairs whose circle is within reach of the sweep's bounding box.
        let mut kept = 0;
        for at in 0..pairs.len() {
            let [index, row] = pairs[at];
            let Sweep { from, to, radius } = sweeps[index as usize];
            let found = self.found(row as usize);
            let gap = (from.min(to) - found.at).max(found.at - from.max(to)).max(Vec2::ZERO);
            let reach = radius + found.radius;
            pairs[kept] = [index, row];
            // The square keeps its sign, so that a vacated row's negative radius fails the test.
            kept += usize::from(gap.length_squared() < reach * reach.abs());
        }
        pairs.truncate(kept);

        // Last, test those exactly.
        pairs.into_iter().filter_map(|[sweep, row]| {
            let Sweep { from, to, radius } = sweeps[sweep as usize];
            let found = self.found(row as usize);
            let along = first_contact(from, to - from, found.at, radius + found.radius)?;
            Some(SweepHit { sweep, id: found.id, along })
        })
    }
}
