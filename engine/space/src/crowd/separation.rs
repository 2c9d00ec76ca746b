//! How hard each body is pushed by those that it overlaps.
//!
//! Four consecutive rows are tested against four neighbours at once, in sixteen lanes. A body that is too far
//! away pushes by zero, so the loop has no branch and may read past the end of a run. The sixteen is fixed,
//! whatever the processor's own width, so every sum has the same terms in the same order everywhere.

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

const GROUP: usize = 4;

/// The rows that are worked on together, which is few enough for their pushes to stay in the nearest cache.
pub(super) const CHUNK: usize = 256;

/// Neighbours read from each run however short it is. Most are no longer, so the branch is seldom mispredicted.
const MIN_NEIGHBOURS: usize = 2 * GROUP;

/// A group feels this many bodies in a run of cells, plus [`MAX_NEIGHBOURS_PER_CELL`] for each cell. A packed crowd stays
/// under that; a heap on one spot would otherwise cost the square of its size.
const MAX_NEIGHBOURS: usize = 20;
const MAX_NEIGHBOURS_PER_CELL: usize = 4;

/// 1 ÷ √v is within 0.07% of `scaled_rsqrt(RSQRT_SCALE, v)`. It is plain arithmetic, because the
/// instruction for it differs between makers, and it is large but finite at zero.
pub(super) const RSQRT_SCALE: f32 = 0.703_952_25;
const RSQRT_MAGIC: u32 = 0x5f1f_fff9;
const RSQRT_STEP: f32 = 2.389_244_6;

/// `scale` times the rough inverse root of `value`.
#[inline(always)]
fn scaled_rsqrt<S: Simd>(simd: S, scale: f32x16<S>, value: f32x16<S>) -> f32x16<S> {
    let guess: f32x16<S> = (u32x16::splat(simd, RSQRT_MAGIC) - (value.bitcast::<u32x16<S>>() >> 1)).bitcast();
    (scale * guess) * (f32x16::splat(simd, RSQRT_STEP) - value * guess * guess)
}

/// One run of rows as the tick found them, spelt out and padded with absent bodies.
#[derive(Default)]
pub(super) struct Columns {
    x: Vec<f32>,
    y: Vec<f32>,
    reach: Vec<f32>,
    mass: Vec<f32>,
    /// Whether all that are solid weigh the same.
    equal_masses: bool,
}

/// For each block of one chunk: the pushes across and down, and the sums of the depths behind them.
#[derive(Default)]
pub(super) struct Pushes([[[f32; LANES]; 3]; CHUNK / LANES]);

impl Columns {
    pub fn fill_from(&mut self, level: Level, rows: &[Row], classes: &Classes) {
        let mut masses = classes.in_use().filter(|traits| traits.solid).map(|traits| traits.mass);
        self.equal_masses = masses.next().is_none_or(|first| masses.all(|mass| mass == first));
        let Self { x, y, reach, mass, .. } = self;
        let mut columns = [x, y, reach, mass];
        columns.iter_mut().for_each(|column| column.resize(rows.len().next_multiple_of(LANES) + MIN_NEIGHBOURS, 1.0));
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

    /// Where the block that starts `first` rows into the run was.
    #[inline(always)]
    pub fn positions<S: Simd>(&self, simd: S, first: usize) -> [f32x16<S>; 2] {
        [vector(simd, &self.x[first..]), vector(simd, &self.y[first..])]
    }

    fn at(&self, row: usize) -> Vec2 {
        vec2(self.x[row], self.y[row])
    }

    /// Works out the pushes on `rows`, which is a chunk of this run, sorted by `grid`.
    pub fn push(&self, level: Level, crowd: &Crowd, grid: &Grid, rows: Range<usize>, pushes: &mut Pushes) {
        // Mass is a stat that many games leave alone, and weighing it takes a division for every pair.
        if self.equal_masses {
            fearless_simd::dispatch!(level, simd => self.push_groups::<_, true>(simd, &crowd.bucket_starts, grid, rows, pushes));
        } else {
            fearless_simd::dispatch!(level, simd => self.push_groups::<_, false>(simd, &crowd.bucket_starts, grid, rows, pushes));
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
        let mut felt = [[f32x16::splat(simd, 0.0); 3]; LANES / GROUP];
        for ((buckets, pushes), block) in buckets.iter().zip(&mut pushes.0).zip(rows.clone().step_by(LANES)) {
            let groups = felt.iter_mut().zip(buckets.as_chunks::<GROUP>().0);
            // The lanes past the end of the run repeat its last row, so the entries never fall.
            for ((felt, &[bucket, .., last]), first) in groups.zip((block..rows.end).step_by(GROUP)) {
                let (mut group, cells) = (Group::<S, EQUAL_MASSES>::new(simd, columns, first), last - bucket + 3);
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
                *felt = [group.push[0], group.push[1], group.depth];
            }
            for (part, sums) in pushes.iter_mut().enumerate() {
                let sum = add_pairs(add_pairs(felt[0][part], felt[1][part]), add_pairs(felt[2][part], felt[3][part]));
                (if EQUAL_MASSES && part < 2 { sum * 0.5 } else { sum }).store_array(sums);
            }
        }
    }

    /// The pushes on `block`, which starts `first` rows into the run and is in the chunk of `pushes`.
    #[inline(always)]
    pub fn displacement<S: Simd>(
        &self,
        block: &Block<S>,
        first: usize,
        pushes: &Pushes,
        firmness: f32,
    ) -> [f32x16<S>; 2] {
        let (simd, [x, y, depth]) = (block.simd, &pushes.0[first % CHUNK / LANES]);
        let (mut x, mut y, depth) = (vector(simd, x), vector(simd, y), vector(simd, depth));
        let zero = f32x16::splat(simd, 0.0);
        let reach = vector(simd, &self.reach[first..]).max(zero);

        // A body presses on itself by a known amount, with no direction. Much more than that means another on
        // the very same spot, which pushes in no direction either.
        let stacked = depth.simd_gt(reach * (2.1 * RSQRT_STEP * f32::from_bits(RSQRT_MAGIC)));
        if stacked.any_true() {
            let (ways, radius) = (block.id.to_array().map(escape_direction), reach / RSQRT_SCALE);
            x += stacked.select(vector(simd, &ways.map(|way| way.x)) * radius, zero);
            y += stacked.select(vector(simd, &ways.map(|way| way.y)) * radius, zero);
        }
        // However many press on it, a body is not flung farther than its own width.
        let scale = scaled_rsqrt(simd, reach * 2.0, x * x + y * y).min(firmness);
        [x * scale, y * scale]
    }
}

/// Four rows, each in four lanes, and what has pushed them so far. With `EQUAL_MASSES` masses, that is counted double.
struct Group<'a, S: Simd, const EQUAL_MASSES: bool> {
    simd: S,
    /// x, y, reach and mass.
    columns: [&'a [f32]; 4],
    own: [f32x16<S>; 4],
    first: usize,
    /// Runs come in order, and the rows before this have been felt.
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

    #[inline(always)]
    fn add_run(&mut self, run: Range<usize>, cells: u32) {
        let last = self.columns[0].len() - MIN_NEIGHBOURS;
        let (mut row, mut end) = (run.start.max(self.next_row).min(last), run.end);
        if end > row + MAX_NEIGHBOURS {
            std::hint::cold_path();
            let felt = window(run, MAX_NEIGHBOURS + MAX_NEIGHBOURS_PER_CELL * cells as usize, self.first);
            (row, end) = (felt.start.max(row).min(last), felt.end.min(last));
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

    #[inline(always)]
    fn add_four(&mut self, row: usize) {
        let (simd, [x, y, reach, mass]) = (self.simd, self.columns);
        let (dx, dy) = (self.own[0] - repeat_four(simd, x, row), self.own[1] - repeat_four(simd, y, row));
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
            let (at, own) = (before[1].at(giant - large.rows.start), &self.classes[rows[giant].class].traits);
            if !own.solid {
                continue;
            }
            let mut felt = Vec2::ZERO;
            let most =
                MAX_NEIGHBOURS + MAX_NEIGHBOURS_PER_CELL * (own.radius / usual.max_radius.max(1.0) + 3.0) as usize;
            self.runs_in_box(usual, at - own.radius, at + own.radius, &mut |run| {
                for row in window(run, most, giant.wrapping_mul(most)) {
                    let (other, apart) = (&self.classes[rows[row].class].traits, before[0].at(row) - at);
                    let overlap = own.radius + other.radius - apart.length();
                    if overlap > 0.0 && other.solid {
                        let away = apart.try_normalize().unwrap_or_else(|| escape_direction(rows[row].id));
                        let push = away * (overlap * firmness / (own.mass + other.mass));
                        rows[row].shift(push * own.mass);
                        felt -= push * other.mass;
                    }
                }
            });
            rows[giant].shift(felt.clamp_length_max(own.radius));
        }
    }
}

/// At most `most` rows of `run`: those around `row` if it is there, or else some that `row` picks.
fn window(run: Range<usize>, most: usize, row: usize) -> Range<usize> {
    if run.len() <= most {
        return run;
    }
    let spare = run.len() - most;
    let skip = if run.contains(&row) { (row - run.start).saturating_sub(most / 2).min(spare) } else { row % spare };
    run.start + skip..run.start + skip + most
}

/// The way in which `id` leaves a spot that it shares with another body.
fn escape_direction(id: u32) -> Vec2 {
    let turns = id.wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
    crate::heading(turns * std::f32::consts::TAU)
}
