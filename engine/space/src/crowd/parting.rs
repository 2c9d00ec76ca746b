//! How hard each body is pushed by those that it overlaps.
//!
//! Four consecutive rows are tested against four neighbours at once, in sixteen lanes. A body that is too far
//! away pushes by zero, so the loop has no branch and may read past the end of a run. The sixteen is fixed,
//! whatever the processor's own width, so every sum has the same terms in the same order everywhere.

use super::{
    Crowd, Grid, Rows,
    block::{Block, LANES},
    classes::ABSENT,
    grid::Lines,
};
use fearless_simd::{Simd, f32x4, f32x16, prelude::*, u32x16};
use glam::Vec2;
use std::ops::Range;

const GROUP: usize = 4;

/// The rows that are worked on together, which is few enough for their pushes to stay in the nearest cache.
pub(super) const CHUNK: usize = 256;

/// Neighbours read from each run however short it is. Most are no longer, so the branch is seldom mispredicted.
const AT_LEAST: usize = 2 * GROUP;

/// A group feels this many bodies in a run of cells, plus [`FELT_PER_CELL`] for each cell. A packed crowd stays
/// under that; a heap on one spot would otherwise cost the square of its size.
const FELT: usize = 20;
const FELT_PER_CELL: usize = 4;

/// 1 ÷ √v is within 0.07% of `ROOT_SCALE × rough_inverse_root(v)`. It is plain arithmetic, because the
/// instruction for it differs between makers, and it is large but finite at zero.
const ROOT_SCALE: f32 = 0.703_952_25;
const ROOT_GUESS: u32 = 0x5f1f_fff9;
const ROOT_STEP: f32 = 2.389_244_6;

#[inline(always)]
fn rough_inverse_root<S: Simd>(simd: S, value: f32x16<S>) -> f32x16<S> {
    let guess: f32x16<S> = (u32x16::splat(simd, ROOT_GUESS) - (value.bitcast::<u32x16<S>>() >> 1)).bitcast();
    guess * (f32x16::splat(simd, ROOT_STEP) - value * guess * guess)
}

/// The rows of one grid, spelt out and padded with absent bodies.
#[derive(Default)]
pub(super) struct Parting {
    x: Vec<f32>,
    y: Vec<f32>,
    /// The solid radius, times [`ROOT_SCALE`].
    reach: Vec<f32>,
    mass: Vec<f32>,
    entry: Vec<u32>,
}

/// The pushes across and down on one chunk of rows, and the sums of the depths behind them.
pub(super) struct Pushes([[f32; CHUNK]; 3]);

impl Default for Pushes {
    fn default() -> Self {
        Self([[0.0; CHUNK]; 3])
    }
}

impl Parting {
    /// Works out the pushes on `rows`, a chunk of the grid that was last spelt out.
    #[inline(always)]
    pub fn push<S: Simd>(&self, simd: S, starts: &[u32], grid: &Grid, rows: Range<usize>, pushes: &mut Pushes) {
        let count = grid.rows.len();
        let local = |run: Range<usize>| run.start - grid.rows.start..run.end - grid.rows.start;
        let padded = count + AT_LEAST;
        let columns = [&self.x[..padded], &self.y[..padded], &self.reach[..padded], &self.mass[..padded]];
        for (at, first) in (0..CHUNK).step_by(GROUP).zip(local(rows).step_by(GROUP)) {
            let mut group = Group::new(simd, columns, first);
            let entry = self.entry[first];
            let cells = self.entry[(first + GROUP).min(count) - 1] - entry + 3;
            match grid.lines_round(starts, entry, cells) {
                Lines::Three([above, through, below]) => {
                    group.feel(local(above), cells);
                    group.feel(local(through), cells);
                    group.feel(local(below), cells);
                }
                Lines::Wrapped(runs) => {
                    for run in runs.into_iter().filter(|run| !run.is_empty()) {
                        group.feel(local(run), cells);
                    }
                }
            }
            for (column, sums) in pushes.0.iter_mut().zip(group.sums()) {
                column[at..at + GROUP].copy_from_slice(&sums);
            }
        }
    }

    #[inline(always)]
    pub fn spell_out<S: Simd>(&mut self, simd: S, crowd: &Crowd, grid: &Grid) {
        let count = grid.rows.len();
        let padded = count.next_multiple_of(LANES) + AT_LEAST;
        for column in [&mut self.x, &mut self.y, &mut self.reach, &mut self.mass] {
            column.resize(padded, 1.0);
        }
        for first in (0..count).step_by(LANES) {
            let block = Block::new(simd, crowd, grid.rows.start + first, grid.rows.end);
            let to = first..first + LANES;
            block.x.store_slice(&mut self.x[to.clone()]);
            block.y.store_slice(&mut self.y[to.clone()]);
            (block.gather(|class| class.solid_radius) * ROOT_SCALE).store_slice(&mut self.reach[to.clone()]);
            block.gather(|class| class.traits.mass).store_slice(&mut self.mass[to]);
        }
        self.reach[count..].fill(ABSENT);
        self.entry.resize(count, 0);
        for ((entry, &x), &y) in self.entry.iter_mut().zip(&self.x).zip(&self.y) {
            *entry = grid.entry_at(Vec2::new(x, y));
        }
    }
}

impl Pushes {
    /// Those on `block`, which starts `first` rows into the chunk.
    #[inline(always)]
    pub fn on<S: Simd>(&self, block: &Block<S>, first: usize, firmness: f32) -> [f32x16<S>; 2] {
        let (simd, rows) = (block.simd, first..first + LANES);
        let mut x = f32x16::from_slice(simd, &self.0[0][rows.clone()]);
        let mut y = f32x16::from_slice(simd, &self.0[1][rows.clone()]);
        let depth = f32x16::from_slice(simd, &self.0[2][rows]);
        let zero = f32x16::splat(simd, 0.0);
        let radius = block.gather(|class| class.solid_radius).max(zero);

        // A body presses on itself by a known amount, with no direction. Much more than that means another on
        // the very same spot, which pushes in no direction either.
        let stacked = depth.simd_gt(radius * (2.1 * ROOT_SCALE * ROOT_STEP * f32::from_bits(ROOT_GUESS)));
        if stacked.any_true() {
            let ways = block.ids().map(way_out);
            x += stacked.select(f32x16::from_slice(simd, &ways.map(|way| way.x)) * radius, zero);
            y += stacked.select(f32x16::from_slice(simd, &ways.map(|way| way.y)) * radius, zero);
        }
        // However many press on it, a body is not flung farther than its own width.
        let scale = (radius * (2.0 * ROOT_SCALE) * rough_inverse_root(simd, x * x + y * y)).min(firmness);
        [x * scale, y * scale]
    }
}

/// Four rows, each in four lanes, and what has pushed them so far.
struct Group<'a, S: Simd> {
    simd: S,
    /// x, y, reach and mass.
    columns: [&'a [f32]; 4],
    own: [f32x16<S>; 4],
    first: usize,
    /// Runs come in order, and the rows before this have been felt.
    done: usize,
    push: [f32x16<S>; 2],
    depth: f32x16<S>,
}

impl<'a, S: Simd> Group<'a, S> {
    #[inline(always)]
    fn new(simd: S, columns: [&'a [f32]; 4], first: usize) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        let mut own = [zero; 4];
        for (own, column) in own.iter_mut().zip(columns) {
            let four = four_times(simd, column, first);
            let twice = four.zip_low(four);
            *own = twice.zip_low(twice);
        }
        Self { simd, columns, own, first, done: 0, push: [zero; 2], depth: zero }
    }

    #[inline(always)]
    fn feel(&mut self, run: Range<usize>, cells: u32) {
        let last = self.columns[0].len() - AT_LEAST;
        let (mut row, mut end) = (run.start.max(self.done).min(last), run.end);
        if end > row + FELT {
            let felt = window(run, FELT + FELT_PER_CELL * cells as usize, self.first);
            (row, end) = (felt.start.max(row).min(last), felt.end.min(last));
        }
        self.feel_four(row);
        self.feel_four(row + GROUP);
        row += AT_LEAST;
        while row < end.min(last) {
            self.feel_four(row);
            row += GROUP;
        }
        self.done = row;
    }

    #[inline(always)]
    fn feel_four(&mut self, row: usize) {
        let (simd, [x, y, reach, mass]) = (self.simd, self.columns);
        let (dx, dy) = (self.own[0] - four_times(simd, x, row), self.own[1] - four_times(simd, y, row));
        let other_mass = four_times(simd, mass, row);
        let closeness = rough_inverse_root(simd, dx * dx + dy * dy);
        let depth = ((self.own[2] + four_times(simd, reach, row)) * closeness - 1.0).max(0.0);
        let force = depth * (other_mass / (self.own[3] + other_mass));
        self.push = [self.push[0] + dx * force, self.push[1] + dy * force];
        self.depth += depth;
    }

    /// Adds up each row's four lanes.
    #[inline(always)]
    fn sums(&self) -> [[f32; GROUP]; 4] {
        let sums = add_pairs(add_pairs(self.push[0], self.push[1]), add_pairs(self.depth, self.depth));
        sums.as_slice().as_chunks().0.try_into().expect("sixteen is four fours")
    }
}

// Functions and not closures, which would be compiled without the processor's wider instructions.

/// Four rows of a column, repeated.
#[inline(always)]
fn four_times<S: Simd>(simd: S, column: &[f32], row: usize) -> f32x16<S> {
    f32x16::block_splat(f32x4::from_slice(simd, &column[row..row + GROUP]))
}

/// The sums of neighbouring lanes: those of `a`, then those of `b`.
#[inline(always)]
fn add_pairs<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.unzip_low(b) + a.unzip_high(b)
}

impl Crowd {
    /// Parts each large body from the usual ones that it overlaps.
    pub(super) fn part_tiers(&self, firmness: f32, steps: &mut Rows) {
        let [usual, large] = &self.grids;
        for giant in large.rows.clone() {
            let (at, class) = (self.rows.at(giant), &self.classes[self.rows.class[giant]]);
            if !class.traits.solid {
                continue;
            }
            let (radius, mut felt) = (class.solid_radius, Vec2::ZERO);
            let most = FELT + FELT_PER_CELL * (radius / usual.widest.max(1.0) + 3.0) as usize;
            self.runs_in_box(usual, at - radius, at + radius, &mut |run| {
                for row in window(run, most, giant.wrapping_mul(most)) {
                    let other = &self.classes[self.rows.class[row]];
                    let apart = self.rows.at(row) - at;
                    let overlap = radius + other.solid_radius - apart.length();
                    if overlap > 0.0 {
                        let away = apart.try_normalize().unwrap_or_else(|| way_out(self.rows.id[row]));
                        let push = away * (overlap * firmness / (class.traits.mass + other.traits.mass));
                        steps.shift(row, push * class.traits.mass);
                        felt -= push * other.traits.mass;
                    }
                }
            });
            steps.shift(giant, felt.clamp_length_max(radius));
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
fn way_out(id: u32) -> Vec2 {
    let turns = id.wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
    crate::heading(turns * std::f32::consts::TAU)
}
