//! How hard each body is pushed by those that it overlaps.
//!
//! Four consecutive rows are tested against four neighbours at once, in sixteen lanes. A body that is too far away
//! pushes by zero, so the loop needs no branch and may read past the end of a run. There are sixteen lanes whatever the
//! processor's own width, so every sum has the same terms in the same order everywhere.

use super::{
    Crowd, Grid, Row,
    block::{Block, LANES, vector},
    classes::{ABSENT_RADIUS, Classes},
    grid::NeighbourRuns,
    kernel::for_each_chunk,
};
use fearless_simd::{Level, Simd, f32x4, f32x16, prelude::*, u32x16};
use glam::{Vec2, vec2};
use rayon::prelude::*;
use std::ops::Range;

/// How many rows are tested together, and against how many neighbours at a time.
const GROUP: usize = 4;

/// How many rows are processed as one piece of work. It is small enough for their pushes to stay in the L1 cache.
pub(super) const CHUNK: usize = 256;

/// This many rows are read from a run however short it is. Most runs are no longer, so the loop's exit is predictable.
const MIN_NEIGHBOURS: usize = 2 * GROUP;

/// A group reads at most this many bodies from a run of cells, plus [`MAX_NEIGHBOURS_PER_CELL`] for each cell. A packed
/// crowd stays under the limit. Without it, a heap on one spot would cost the square of its size.
const MAX_NEIGHBOURS: usize = 20;
const MAX_NEIGHBOURS_PER_CELL: usize = 4;

/// `scaled_rsqrt(RSQRT_SCALE, v)` is within 0.07% of 1 ÷ √v, and is large but finite at zero. It uses plain arithmetic,
/// because the instruction for an inverse square root gives different results on different processors.
pub(super) const RSQRT_SCALE: f32 = 0.703_952_25;
const RSQRT_MAGIC: u32 = 0x5f1f_fff9;
const RSQRT_STEP: f32 = 2.389_244_6;

/// Approximately `scale` ÷ ([`RSQRT_SCALE`] × √`value`). A caller that has folded that constant into `scale` cancels it.
#[inline(always)]
fn scaled_rsqrt<S: Simd>(simd: S, scale: f32x16<S>, value: f32x16<S>) -> f32x16<S> {
    let guess: f32x16<S> = (u32x16::splat(simd, RSQRT_MAGIC) - (value.bitcast::<u32x16<S>>() >> 1)).bitcast();
    (scale * guess) * (f32x16::splat(simd, RSQRT_STEP) - value * guess * guess)
}

/// One run of rows as it was before the tick, with an array for each field. The arrays are padded with absent bodies.
#[derive(Default)]
pub(super) struct Columns {
    x: Vec<f32>,
    y: Vec<f32>,
    reach: Vec<f32>,
    mass: Vec<f32>,
    /// Whether all solid bodies have the same mass.
    equal_masses: bool,
}

/// For each block of one chunk: the summed pushes in x and in y, and the summed overlap depths.
#[derive(Default)]
pub(super) struct Pushes([[[f32; LANES]; 3]; CHUNK / LANES]);

impl Columns {
    /// Copies `rows` and their classes' values into the columns.
    pub fn fill_from(&mut self, level: Level, rows: &[Row], classes: &Classes) {
        let mut masses = classes.in_use().filter(|traits| traits.solid).map(|traits| traits.mass);
        self.equal_masses = masses.next().is_none_or(|first| masses.all(|mass| mass == first));
        let Self { x, y, reach, mass, .. } = self;
        let mut columns = [x, y, reach, mass];
        for column in &mut columns {
            column.resize(rows.len().next_multiple_of(LANES) + MIN_NEIGHBOURS, 1.0);
        }
        let [x, y, reach, mass] = columns.map(|column| column.par_chunks_mut(CHUNK));
        for_each_chunk((rows.par_chunks(CHUNK), x, y, reach, mass).into_par_iter(), |(rows, x, y, reach, mass)| {
            fearless_simd::dispatch!(level, simd => {
                for (at, rows) in (0..).step_by(LANES).zip(rows.chunks(LANES)) {
                    let block = Block::load(simd, rows);
                    let [own_reach, own_mass, ..] = block.gather(classes, |class| &class.separation);
                    block.x.store_slice(&mut x[at..at + LANES]);
                    block.y.store_slice(&mut y[at..at + LANES]);
                    own_reach.store_slice(&mut reach[at..at + LANES]);
                    own_mass.store_slice(&mut mass[at..at + LANES]);
                }
            });
        });
        self.reach[rows.len()..].fill(ABSENT_RADIUS);
    }

    /// The old positions of the block that starts `first` rows into the run.
    #[inline(always)]
    pub fn positions<S: Simd>(&self, simd: S, first: usize) -> [f32x16<S>; 2] {
        [vector(simd, &self.x[first..]), vector(simd, &self.y[first..])]
    }

    fn at(&self, row: usize) -> Vec2 {
        vec2(self.x[row], self.y[row])
    }

    /// Works out the pushes on `rows`, which is a chunk of this run, sorted by `grid`.
    pub fn push(&self, level: Level, crowd: &Crowd, grid: &Grid, rows: Range<usize>, pushes: &mut Pushes) {
        let starts = &crowd.bucket_starts;
        // Many games give every body the same mass, and allowing for mass takes a division for every pair.
        if self.equal_masses {
            fearless_simd::dispatch!(level, simd => self.push_groups::<_, true>(simd, starts, grid, rows, pushes));
        } else {
            fearless_simd::dispatch!(level, simd => self.push_groups::<_, false>(simd, starts, grid, rows, pushes));
        }
    }

    #[inline(always)]
    fn push_groups<S: Simd, const EQUAL_MASSES: bool>(
        &self,
        simd: S,
        bucket_starts: &[u32],
        grid: &Grid,
        rows: Range<usize>,
        pushes: &mut Pushes,
    ) {
        let local = |run: Range<usize>| run.start - grid.rows.start..run.end - grid.rows.start;
        let padded = grid.rows.len() + MIN_NEIGHBOURS;
        let columns = [&self.x[..padded], &self.y[..padded], &self.reach[..padded], &self.mass[..padded]];
        let mut buckets = [[0; LANES]; CHUNK / LANES];
        for (buckets, first) in buckets.iter_mut().zip(rows.clone().step_by(LANES)) {
            let [x, y] = self.positions(simd, first);
            grid.buckets_at(x, y).store_array(buckets);
        }
        let mut totals = [[f32x16::splat(simd, 0.0); 3]; LANES / GROUP];
        for ((buckets, pushes), block) in buckets.iter().zip(&mut pushes.0).zip(rows.clone().step_by(LANES)) {
            let groups = totals.iter_mut().zip(buckets.as_chunks::<GROUP>().0);
            // Rows are in bucket order, and spare lanes repeat the last row, so `last` is never below `bucket`.
            for ((total, &[bucket, .., last]), first) in groups.zip((block..rows.end).step_by(GROUP)) {
                let mut group = Group::<S, EQUAL_MASSES>::new(simd, columns, first);
                let cells = last - bucket + 3;
                match grid.neighbour_runs(bucket_starts, bucket, cells) {
                    NeighbourRuns::Three([above, through, below]) => {
                        group.add_run(local(above), cells);
                        group.add_run(local(through), cells);
                        group.add_run(local(below), cells);
                    }
                    NeighbourRuns::Wrapped(runs) => {
                        for run in runs.into_iter().filter(|run| !run.is_empty()) {
                            group.add_run(local(run), cells);
                        }
                    }
                }
                *total = [group.push[0], group.push[1], group.depth];
            }
            for (part, sums) in pushes.iter_mut().enumerate() {
                let low = add_pairs(totals[0][part], totals[1][part]);
                let high = add_pairs(totals[2][part], totals[3][part]);
                let sum = add_pairs(low, high);
                // With equal masses each body takes half of a push, which `Group` left out.
                (if EQUAL_MASSES && part < 2 { sum * 0.5 } else { sum }).store_array(sums);
            }
        }
    }

    /// How far the bodies of `block` are pushed. It starts `first` rows into the run, within the chunk of `pushes`.
    #[inline(always)]
    pub fn displacement<S: Simd>(
        &self,
        block: &Block<S>,
        first: usize,
        pushes: &Pushes,
        firmness: f32,
    ) -> [f32x16<S>; 2] {
        let simd = block.simd;
        let [x, y, depth] = &pushes.0[first % CHUNK / LANES];
        let mut x = vector(simd, x);
        let mut y = vector(simd, y);
        let depth = vector(simd, depth);
        let zero = f32x16::splat(simd, 0.0);
        let reach = vector(simd, &self.reach[first..]).max(zero);

        // Each body is also tested against itself, which adds a known depth and no push. A much greater depth means
        // that another body is on exactly the same spot. That gives no push either, so the id picks a direction.
        let stacked = depth.simd_gt(reach * (2.1 * RSQRT_STEP * f32::from_bits(RSQRT_MAGIC)));
        if stacked.any_true() {
            let ways = block.id.to_array().map(escape_direction);
            let radius = reach / RSQRT_SCALE;
            x += stacked.select(vector(simd, &ways.map(|way| way.x)) * radius, zero);
            y += stacked.select(vector(simd, &ways.map(|way| way.y)) * radius, zero);
        }
        // However many bodies push it, a body moves no farther than its own width.
        let scale = scaled_rsqrt(simd, reach * 2.0, x * x + y * y).min(firmness);
        [x * scale, y * scale]
    }
}

/// Four rows, each repeated in four lanes, and the pushes on them so far. With `EQUAL_MASSES` the pushes are doubled.
struct Group<'a, S: Simd, const EQUAL_MASSES: bool> {
    simd: S,
    /// The whole run's x, y, reach and mass.
    columns: [&'a [f32]; 4],
    /// The same four values for the group's own rows.
    own: [f32x16<S>; 4],
    first: usize,
    /// The first row that has not been added yet. Runs come in order, so this keeps any row from counting twice.
    next_row: usize,
    push: [f32x16<S>; 2],
    depth: f32x16<S>,
}

impl<'a, S: Simd, const EQUAL_MASSES: bool> Group<'a, S, EQUAL_MASSES> {
    #[inline(always)]
    fn new(simd: S, columns: [&'a [f32]; 4], first: usize) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        let mut own = [zero; 4];
        for (own, column) in own.iter_mut().zip(columns) {
            let four = repeat_four(simd, column, first);
            let twice = four.zip_low(four);
            *own = twice.zip_low(twice);
        }
        Self { simd, columns, own, first, next_row: 0, push: [zero; 2], depth: zero }
    }

    /// Adds the pushes from a run of rows, which covers `cells` cells.
    #[inline(always)]
    fn add_run(&mut self, run: Range<usize>, cells: u32) {
        let last = self.columns[0].len() - MIN_NEIGHBOURS;
        let mut row = run.start.max(self.next_row).min(last);
        let mut end = run.end;
        if end > row + MAX_NEIGHBOURS {
            std::hint::cold_path();
            let sample = window(run, MAX_NEIGHBOURS + MAX_NEIGHBOURS_PER_CELL * cells as usize, self.first);
            row = sample.start.max(row).min(last);
            end = sample.end.min(last);
        }
        self.add_four(row);
        self.add_four(row + GROUP);
        row += MIN_NEIGHBOURS;
        while row < end.min(last) {
            self.add_four(row);
            row += GROUP;
        }
        self.next_row = row;
    }

    /// Adds the pushes from the four rows that start at `row`.
    #[inline(always)]
    fn add_four(&mut self, row: usize) {
        let simd = self.simd;
        let [x, y, reach, mass] = self.columns;
        let dx = self.own[0] - repeat_four(simd, x, row);
        let dy = self.own[1] - repeat_four(simd, y, row);
        let depth = scaled_rsqrt(simd, self.own[2] + repeat_four(simd, reach, row), dx * dx + dy * dy);
        let depth = (depth - 1.0).max(0.0);
        let other_mass = repeat_four(simd, mass, row);
        let force = if EQUAL_MASSES { depth } else { depth * (other_mass / (self.own[3] + other_mass)) };
        self.push = [self.push[0] + dx * force, self.push[1] + dy * force];
        self.depth += depth;
    }
}

/// Four rows of a column, repeated.
#[inline(always)]
fn repeat_four<S: Simd>(simd: S, column: &[f32], row: usize) -> f32x16<S> {
    f32x16::block_splat(f32x4::from_slice(simd, &column[row..row + GROUP]))
}

/// The sums of neighbouring lanes: those of `a`, then those of `b`.
#[inline(always)]
fn add_pairs<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.unzip_low(b) + a.unzip_high(b)
}

impl Crowd {
    /// Shifts each large body away from the usual ones that it overlaps, and those away from it.
    pub(super) fn separate_tiers(&self, rows: &mut [Row], before: &[Columns; 3], firmness: f32) {
        let [usual, large] = &self.grids;
        for giant in large.rows.clone() {
            let at = before[1].at(giant - large.rows.start);
            let own = &self.classes[rows[giant].class].traits;
            if !own.solid {
                continue;
            }
            let mut recoil = Vec2::ZERO;
            let cells = (own.radius / usual.max_radius.max(1.0) + 3.0) as usize;
            let limit = MAX_NEIGHBOURS + MAX_NEIGHBOURS_PER_CELL * cells;
            self.runs_in_box(usual, at - own.radius, at + own.radius, &mut |run| {
                for row in window(run, limit, giant.wrapping_mul(limit)) {
                    let other = &self.classes[rows[row].class].traits;
                    let offset = before[0].at(row) - at;
                    let overlap = own.radius + other.radius - offset.length();
                    if overlap > 0.0 && other.solid {
                        let away = offset.try_normalize().unwrap_or_else(|| escape_direction(rows[row].id));
                        let push = away * (overlap * firmness / (own.mass + other.mass));
                        rows[row].shift(push * own.mass);
                        recoil -= push * other.mass;
                    }
                }
            });
            rows[giant].shift(recoil.clamp_length_max(own.radius));
        }
    }
}

/// At most `limit` consecutive rows of `run`. They surround `row` if it is in the run, and otherwise it seeds the
/// choice.
fn window(run: Range<usize>, limit: usize, row: usize) -> Range<usize> {
    if run.len() <= limit {
        return run;
    }
    let spare = run.len() - limit;
    let skip = if run.contains(&row) { (row - run.start).saturating_sub(limit / 2).min(spare) } else { row % spare };
    run.start + skip..run.start + skip + limit
}

/// The direction in which `id` leaves a spot that it shares exactly with another body.
fn escape_direction(id: u32) -> Vec2 {
    let turns = id.wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
    crate::heading(turns * std::f32::consts::TAU)
}
