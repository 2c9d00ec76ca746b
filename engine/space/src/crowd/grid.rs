//! Square cells, wrapped round a table whose size follows the head count and not the map.
//!
//! Far-apart cells may share an entry. That costs a distance test and is never wrong, and it keeps a
//! huge, nearly empty map as cheap as a small one.

use crate::maths::ROUNDING;
use fearless_simd::{Simd, f32x16, prelude::*, u32x16};
use glam::Vec2;
use std::ops::Range;

/// Runs of rows, in order. They may overlap.
pub(super) enum Lines {
    Three([Range<usize>; 3]),
    /// Near the table's ends, each line may be cut in two.
    Wrapped([Range<usize>; 6]),
}

#[derive(Clone, Default)]
pub(super) struct Grid {
    /// The largest radius in it. A cell is twice as wide.
    pub widest: f32,
    /// The rows that it sorts.
    pub rows: Range<usize>,
    /// Entries from a cell to the one below it.
    pub stride: u32,
    /// A power of two.
    pub entries: u32,
    per_pixel: f32,
    first_key: u32,
}

impl Grid {
    pub fn new(widest: f32, first_key: u32, rows: Range<usize>) -> Self {
        let entries = (rows.len() as u32 * 2).next_power_of_two().max(16);
        Self { widest, rows, stride: entries.isqrt() | 1, entries, per_pixel: 0.5 / widest.max(1.0), first_key }
    }

    pub fn end_key(&self) -> u32 {
        self.first_key + self.entries
    }

    /// The column or line of cells that holds `coordinate`, counted from somewhere arbitrary.
    #[inline(always)]
    pub fn line(&self, coordinate: f32) -> u32 {
        (coordinate * self.per_pixel + ROUNDING).to_bits()
    }

    #[inline(always)]
    pub fn entry(&self, column: u32, line: u32) -> u32 {
        line.wrapping_mul(self.stride).wrapping_add(column) & (self.entries - 1)
    }

    #[inline(always)]
    pub fn entry_at(&self, at: Vec2) -> u32 {
        self.entry(self.line(at.x), self.line(at.y))
    }

    /// The same for sixteen places.
    #[inline(always)]
    pub fn entries_at<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
        let column: u32x16<S> = (x * self.per_pixel + ROUNDING).bitcast();
        let line: u32x16<S> = (y * self.per_pixel + ROUNDING).bitcast();
        (line * self.stride + column) & (self.entries - 1)
    }

    /// The rows in `count` entries from `entry` on. The second run is what wraps round the table's end.
    #[inline(always)]
    pub fn runs(&self, starts: &[u32], entry: u32, count: u32) -> [Range<usize>; 2] {
        let start = |entry: u32| starts[(self.first_key + entry) as usize] as usize;
        let entry = entry & (self.entries - 1);
        match (entry + count).checked_sub(self.entries) {
            None => [start(entry)..start(entry + count), 0..0],
            Some(over) => [start(entry)..self.rows.end, self.rows.start..start(over)],
        }
    }

    /// The rows in the lines above, through and below `count` cells that start one before `entry`, in order.
    #[inline(always)]
    pub fn lines_round(&self, starts: &[u32], entry: u32, count: u32) -> Lines {
        let corner = entry.wrapping_sub(self.stride + 1);
        if entry > self.stride && corner + 2 * self.stride + count <= self.entries {
            let (stride, count) = (self.stride as usize, count as usize);
            let starts = &starts[(self.first_key + corner) as usize..][..=2 * stride + count];
            let line = |at: usize| starts[at] as usize..starts[at + count] as usize;
            return Lines::Three([line(0), line(stride), line(2 * stride)]);
        }
        let line = |at: u32| self.runs(starts, corner.wrapping_add(at * self.stride), count.min(self.entries));
        let ([a, b], [c, d], [e, f]) = (line(0), line(1), line(2));
        let mut runs = [a, b, c, d, e, f];
        runs.sort_unstable_by_key(|run| (run.start, run.end));
        Lines::Wrapped(runs)
    }
}
