//! A spatial hash: square cells, wrapped round a table of buckets whose size follows the number of bodies.
//!
//! Cells that are far apart may share a bucket. That only costs a distance test, and it keeps a huge, nearly empty map
//! as cheap as a small one. A horizontal row of cells is called a line here, because a row is a body's record.

use crate::maths::ROUNDING_BIAS;
use fearless_simd::{Simd, f32x16, prelude::*, u32x16};
use glam::Vec2;
use std::ops::Range;

/// The runs of rows that hold the neighbours of some cells, in order. They may overlap.
pub(super) enum NeighbourRuns {
    Three([Range<usize>; 3]),
    /// Near the table's ends, each line may be cut in two.
    Wrapped([Range<usize>; 6]),
}

#[derive(Clone, Default)]
pub(super) struct Grid {
    /// The largest radius of its bodies. A cell is twice as wide.
    pub max_radius: f32,
    /// The rows of the crowd that are in this grid.
    pub rows: Range<usize>,
    /// How many buckets lie between a cell and the one below it.
    pub stride: u32,
    /// The number of buckets, which is a power of two.
    pub buckets: u32,
    cells_per_pixel: f32,
    first_key: u32,
}

impl Grid {
    pub fn new(max_radius: f32, first_key: u32, rows: Range<usize>) -> Self {
        let buckets = (rows.len() as u32 * 2).next_power_of_two().max(16);
        Self {
            max_radius,
            rows,
            stride: buckets.isqrt() | 1,
            buckets,
            cells_per_pixel: 0.5 / max_radius.max(1.0),
            first_key,
        }
    }

    /// One more than the sort key of its last bucket. Its first bucket has `first_key`.
    pub fn end_key(&self) -> u32 {
        self.first_key + self.buckets
    }

    /// The number of the column or line of cells that holds `coordinate`. The numbering starts at an arbitrary place.
    #[inline(always)]
    pub fn line(&self, coordinate: f32) -> u32 {
        (coordinate * self.cells_per_pixel + ROUNDING_BIAS).to_bits()
    }

    #[inline(always)]
    pub fn bucket(&self, column: u32, line: u32) -> u32 {
        line.wrapping_mul(self.stride).wrapping_add(column) & (self.buckets - 1)
    }

    #[inline(always)]
    pub fn bucket_at(&self, at: Vec2) -> u32 {
        self.bucket(self.line(at.x), self.line(at.y))
    }

    /// Does what `bucket_at` does for sixteen positions at once.
    #[inline(always)]
    pub fn buckets_at<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
        let column: u32x16<S> = (x * self.cells_per_pixel + ROUNDING_BIAS).bitcast();
        let line: u32x16<S> = (y * self.cells_per_pixel + ROUNDING_BIAS).bitcast();
        (line * self.stride + column) & (self.buckets - 1)
    }

    /// The rows in `count` buckets, starting at `bucket`. The second run is the part that wraps round the table's end.
    #[inline(always)]
    pub fn runs(&self, bucket_starts: &[u32], bucket: u32, count: u32) -> [Range<usize>; 2] {
        let start = |bucket: u32| bucket_starts[(self.first_key + bucket) as usize] as usize;
        let bucket = bucket & (self.buckets - 1);
        match (bucket + count).checked_sub(self.buckets) {
            None => [start(bucket)..start(bucket + count), 0..0],
            Some(over) => [start(bucket)..self.rows.end, self.rows.start..start(over)],
        }
    }

    /// The rows in a box of cells that is three lines high and `count` wide, and starts above and left of `bucket`.
    #[inline(always)]
    pub fn neighbour_runs(&self, bucket_starts: &[u32], bucket: u32, count: u32) -> NeighbourRuns {
        let corner = bucket.wrapping_sub(self.stride + 1);
        if bucket > self.stride && corner + 2 * self.stride + count <= self.buckets {
            let stride = self.stride as usize;
            let count = count as usize;
            let bucket_starts = &bucket_starts[(self.first_key + corner) as usize..][..=2 * stride + count];
            let line = |at: usize| bucket_starts[at] as usize..bucket_starts[at + count] as usize;
            return NeighbourRuns::Three([line(0), line(stride), line(2 * stride)]);
        }
        let line = |at: u32| self.runs(bucket_starts, corner.wrapping_add(at * self.stride), count.min(self.buckets));
        let [a, b] = line(0);
        let [c, d] = line(1);
        let [e, f] = line(2);
        let mut runs = [a, b, c, d, e, f];
        runs.sort_unstable_by_key(|run| (run.start, run.end));
        NeighbourRuns::Wrapped(runs)
    }
}
