//! What many moving circles meet, found all at once.
//!
//! One search at a time would wait for memory and mispredict at every run of rows. Here each stage is a short loop over
//! all the searches, with hardly a branch that depends on what it reads.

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
    /// Its size.
    pub radius: f32,
}

/// A circle of the crowd that one sweep touches.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// The sweep's place in the list.
    pub sweep: u32,
    /// The caller's name for the circle.
    pub id: u32,
    /// How far the sweep has gone by then, from 0 to 1.
    pub along: f32,
}

/// Rows are listed this many at a time, whatever the run's length, and the surplus taken back.
const BATCH: usize = 4;

impl Crowd {
    /// All that `sweeps` touch, in their order. Given the rows read so far, `allowed` says how many the next may read.
    pub fn meetings(&self, sweeps: &[Sweep], allowed: impl Fn(usize) -> usize) -> impl Iterator<Item = Meeting> {
        let mut pairs: Vec<[u32; 2]> = Vec::with_capacity(sweeps.len() * BATCH);
        for (index, &Sweep { from, to, radius }) in (0..).zip(sweeps) {
            let limit = pairs.len().saturating_add(allowed(pairs.len()));
            self.runs_near(from.min(to) - radius, from.max(to) + radius, |rows: Range<usize>| {
                let (end, mut row) = (limit.min(pairs.len() + (rows.end - rows.start)), rows.start as u32);
                loop {
                    pairs.extend_from_slice(&[0, 1, 2, 3].map(|next| [index, row + next]));
                    row += BATCH as u32;
                    if pairs.len() >= end {
                        break pairs.truncate(end);
                    }
                }
            });
        }

        let mut kept = 0;
        for at in 0..pairs.len() {
            let [index, row] = pairs[at];
            let (Sweep { from, to, radius }, found) = (sweeps[index as usize], self.found(row as usize));
            let aside = (from.min(to) - found.at).max(found.at - from.max(to)).max(Vec2::ZERO);
            let reach = radius + found.radius;
            pairs[kept] = [index, row];
            kept += usize::from(aside.length_squared() < reach * reach.abs());
        }
        pairs.truncate(kept);

        pairs.into_iter().filter_map(|[sweep, row]| {
            let (Sweep { from, to, radius }, found) = (sweeps[sweep as usize], self.found(row as usize));
            Some(Meeting {
                sweep,
                id: found.id,
                along: first_contact(from, to - from, found.at, radius + found.radius)?,
            })
        })
    }
}
