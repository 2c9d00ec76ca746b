//! One tick of movement for a whole crowd: bodies steer, push each other apart, and are kept in bounds.

use super::{
    Crowd, Grid, Ground, Row,
    block::{Block, LANES},
    ground::GroundTable,
    separation::{CHUNK, Columns, Pushes},
    sort::SortPlan,
};
use crate::{FARTHEST, nav::FlowField};
use fearless_simd::{Level, f32x16, prelude::*};
use glam::Vec2;
use rayon::{
    iter::plumbing::{Producer, ProducerCallback},
    prelude::*,
};

/// This is added to a squared distance, so that nothing divides by zero.
const EPSILON: f32 = 1e-6;

/// If bodies times the points of a goal exceed this, only an evenly spaced sample of the points is tested.
const MAX_GOAL_PAIRS: usize = 1 << 26;

/// With at least this many bodies, the threads of the current rayon pool share the work. A row's result depends only
/// on the rows as they were before the tick, so the number of threads does not affect it.
const PARALLEL_THRESHOLD: usize = 16_384;

/// Which SIMD instructions to use. The results are the same with any.
#[derive(Clone, Copy, Debug)]
pub struct Simd(pub(super) Level);

impl Simd {
    /// The best that this processor has.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// The best that are no wider than AVX2.
    pub fn up_to_avx2() -> Self {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = Level::new().as_avx2() {
            return Self(Level::Avx2(avx2));
        }
        Self::best()
    }

    /// Those that every processor of this family has.
    pub fn baseline() -> Self {
        Self(Level::baseline())
    }
}

/// What some bodies steer at.
#[derive(Clone, Default)]
pub struct Goal {
    /// Each body steers at the nearest of these.
    pub points: Vec<Vec2>,
    /// Flow fields that lead to the points, each for one ground and one body width. A body without one goes straight.
    pub fields: Vec<(u8, FlowField)>,
}

impl Goal {
    /// The field for bodies of one width on one ground.
    pub fn field_for(&self, ground: u8, width: i32) -> Option<&FlowField> {
        self.fields.iter().find(|(own, field)| *own == ground && field.width() == width).map(|(_, field)| field)
    }
}

/// What a crowd moves through.
pub struct Environment<'a> {
    /// The goals, indexed by [`Traits::goal`](super::Traits::goal).
    pub goals: &'a [Goal],
    /// The far corner of the area. The near one is the origin.
    pub area: Vec2,
    /// The grounds, indexed by [`Traits::ground`](super::Traits::ground).
    pub grounds: &'a [Ground<'a>],
    /// The share of an overlap that is undone in one tick.
    pub firmness: f32,
    /// The instructions to use.
    pub simd: Simd,
}

/// Does `work` on every chunk of a run. A short run is done in order on this thread, and a long one in parallel.
pub(super) fn for_each_chunk<I: IndexedParallelIterator>(chunks: I, work: impl Fn(I::Item) + Send + Sync) {
    /// Drains a parallel iterator by hand. Driving it in the usual way would start rayon's threads even for one chunk.
    struct InOrder<F>(F);
    impl<T, F: Fn(T)> ProducerCallback<T> for InOrder<F> {
        type Output = ();
        fn callback<P: Producer<Item = T>>(self, producer: P) {
            producer.into_iter().for_each(self.0);
        }
    }
    if chunks.len() * CHUNK < PARALLEL_THRESHOLD {
        chunks.with_producer(InOrder(work));
    } else {
        chunks.with_min_len(8).for_each(work);
    }
}

impl Crowd {
    /// Moves every body one tick. Each of `moves` adds to the step of one body.
    pub fn advance(&mut self, environment: &Environment, moves: impl IntoIterator<Item = (u32, Vec2)>) {
        self.tidy(environment.simd);
        let plan = self.plan();
        let [usual, large] = self.grids.each_ref().map(|grid| (grid.rows.clone(), Some(grid)));
        let runs = [usual, large, (self.unsorted_rows(), None)];
        let mut rows = std::mem::take(&mut self.rows);
        let mut keys = std::mem::take(&mut self.scratch.keys);

        // From here on, the columns hold the old positions, and each movement is added to the rows.
        for ((run, _), columns) in runs.iter().zip(&mut self.scratch.columns) {
            if !run.is_empty() {
                columns.fill_from(environment.simd.0, &rows[run.clone()], &self.classes);
            }
        }
        for (id, step) in moves {
            rows[self.row(id)].shift(step);
        }
        self.separate_tiers(&mut rows, &self.scratch.columns, environment.firmness);

        let ground_table = GroundTable::new(&self.classes, environment);
        let ground_table = ground_table.as_ref();
        let count = rows.len();
        for ((run, grid), before) in runs.into_iter().zip(&self.scratch.columns) {
            if run.is_empty() {
                continue;
            }
            let kernel = Kernel { crowd: self, count, environment, ground_table, plan: &plan, grid, before };
            let chunks = rows[run.clone()].par_chunks_mut(CHUNK).zip(keys[run].par_chunks_mut(CHUNK));
            for_each_chunk(chunks.enumerate(), |(chunk, (rows, keys))| {
                fearless_simd::dispatch!(environment.simd.0, simd => kernel.advance(simd, chunk * CHUNK, rows, keys));
            });
        }
        self.rows = rows;
        self.scratch.keys = keys;
        self.sort_by_keys(plan, environment.simd);
    }
}

/// Everything that is read while one run of rows is moved.
struct Kernel<'a> {
    /// The crowd, whose rows have been taken out.
    crowd: &'a Crowd,
    /// How many rows the whole crowd has.
    count: usize,
    environment: &'a Environment<'a>,
    ground_table: Option<&'a GroundTable<'a>>,
    plan: &'a SortPlan,
    /// The grid that the run is sorted by. Unsorted rows have none, and do not push each other.
    grid: Option<&'a Grid>,
    /// The run as it was before this tick.
    before: &'a Columns,
}

impl Kernel<'_> {
    /// Moves `rows`, which start `first` rows into the run, and leaves their keys for the sort.
    #[inline(always)]
    fn advance<S: fearless_simd::Simd>(&self, simd: S, first: usize, rows: &mut [Row], keys: &mut [u32]) {
        let area = self.environment.area;
        let mut pushes = Pushes::default();
        if let Some(grid) = self.grid {
            self.before.push(self.environment.simd.0, self.crowd, grid, first..first + rows.len(), &mut pushes);
        }
        for (first, (rows, keys)) in (first..).step_by(LANES).zip(rows.chunks_mut(LANES).zip(keys.chunks_mut(LANES))) {
            let mut block = Block::load(simd, rows);
            let from = self.before.positions(simd, first);
            let [stride, goal, inset, radius] = block.gather(&self.crowd.classes, |class| &class.movement);
            let mut aim = self.nearest_points(from, goal);
            if let Some(ground_table) = self.ground_table {
                ground_table.follow_fields(&block, from, &mut aim);
            }
            let to_x = aim[0] - from[0];
            let to_y = aim[1] - from[1];
            let share = (stride / (to_x * to_x + to_y * to_y + EPSILON).sqrt()).min(1.0);
            let push = self.before.displacement(&block, first, &pushes, self.environment.firmness);
            block.x = clamp_inside(block.x + (to_x * share + push[0]), inset, area.x);
            block.y = clamp_inside(block.y + (to_y * share + push[1]), inset, area.y);
            if let Some(ground_table) = self.ground_table {
                ground_table.apply_tiles(&mut block, from, radius);
            }
            block.store(rows);
            self.plan.keys(&block, radius, keys);
        }
    }

    /// The nearest point of each body's goal. A body with no such point gets its own position.
    #[inline(always)]
    fn nearest_points<S: fearless_simd::Simd>(&self, [x, y]: [f32x16<S>; 2], own_goal: f32x16<S>) -> [f32x16<S>; 2] {
        let mut nearest = [x, y];
        let mut least = f32x16::splat(x.simd, f32::MAX);
        for (index, goal) in self.environment.goals.iter().enumerate() {
            let follows = own_goal.simd_eq(index as f32);
            if follows.any_true() {
                for point in goal.points.iter().step_by(1 + goal.points.len() * self.count / MAX_GOAL_PAIRS) {
                    let point_x = f32x16::splat(x.simd, point.x);
                    let point_y = f32x16::splat(x.simd, point.y);
                    let distance = (point_x - x) * (point_x - x) + (point_y - y) * (point_y - y);
                    let nearer = follows & distance.simd_lt(least);
                    nearest = [nearer.select(point_x, nearest[0]), nearer.select(point_y, nearest[1])];
                    least = nearer.select(distance, least);
                }
            }
        }
        nearest
    }
}

/// Clamps a coordinate to lie at least `inset` inside the range from 0 to `extent`.
#[inline(always)]
fn clamp_inside<S: fearless_simd::Simd>(to: f32x16<S>, inset: f32x16<S>, extent: f32) -> f32x16<S> {
    to.min(-inset + extent).max(inset).min(FARTHEST).max(-FARTHEST)
}
