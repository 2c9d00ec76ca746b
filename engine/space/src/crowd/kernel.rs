//! One tick of movement for a whole crowd: steer, part, and keep in bounds.
//!
//! Eight consecutive rows move together, each tested against every body near any of them. A body that
//! is too far away pushes by zero, so the inner loop has no branch. The eight is fixed, whatever the
//! processor's own width, so every sum has the same terms in the same order everywhere.

use super::{Crowd, Grid, Rows, classes::Class};
use crate::{FARTHEST, Tiles, nav::FlowField};
use fearless_simd::{Level, f32x8, prelude::*, u32x8};
use glam::Vec2;
use std::ops::Range;

pub(super) const LANES: usize = 8;

/// Added to squared distances, so that nothing divides by zero.
const TINY: f32 = 1e-6;

/// A block feels this many bodies in a run of cells, plus [`FELT_PER_CELL`] for each cell. A packed
/// crowd stays under that; a heap on one spot would otherwise cost the square of its size.
const FELT: usize = 24;
const FELT_PER_CELL: usize = 4;

/// Which instructions to use. The results are the same with any.
#[derive(Clone, Copy, Debug)]
pub struct Simd(pub(super) Level);

impl Simd {
    /// The best that this processor has.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// Those that every processor of this family has.
    pub fn baseline() -> Self {
        Self(Level::baseline())
    }
}

/// What some bodies steer at.
#[derive(Clone, Default)]
pub struct Goal {
    /// Each body makes for the nearest of these.
    pub points: Vec<Vec2>,
    /// The way to them round walls, for bodies of some widths. Any other body goes straight.
    pub fields: Vec<FlowField>,
}

/// What a crowd moves through.
pub struct Surroundings<'a> {
    /// Indexed by [`Traits::goal`](super::Traits::goal).
    pub goals: &'a [Goal],
    /// The far corner of the area. The near one is the origin.
    pub area: Vec2,
    /// The walls.
    pub tiles: &'a Tiles,
    /// The share of an overlap that is undone in one tick.
    pub firmness: f32,
    /// The instructions to use.
    pub simd: Simd,
}

impl Crowd {
    /// Moves every body one tick. Each of `moves` adds to the step of one body.
    pub fn advance(&mut self, around: &Surroundings, moves: impl IntoIterator<Item = (u32, Vec2)>) {
        self.tidy(around.simd);
        // Holds each body's step until the kernel turns it into the body's new place.
        let mut next = std::mem::take(&mut self.scratch.rows);
        for column in [&mut next.x, &mut next.y] {
            column.clear();
            column.resize(self.rows.len(), 0.0);
        }
        for (id, step) in moves {
            next.shift(self.row(id), step);
        }
        self.part_tiers(around.firmness, &mut next);
        fearless_simd::dispatch!(around.simd.0, simd => {
            let [usual, large] = &self.grids;
            for (rows, grid) in [(usual.rows.clone(), Some(usual)), (large.rows.clone(), Some(large)), (self.loose(), None)] {
                for first in rows.clone().step_by(LANES) {
                    Block::new(simd, self, first..rows.end.min(first + LANES)).advance(grid, around, &mut next);
                }
            }
        });
        if around.tiles.has_walls() {
            for (row, &class) in self.rows.class.iter().enumerate() {
                let traits = &self.classes[class].traits;
                if traits.walled {
                    (next.x[row], next.y[row]) =
                        around.tiles.slide(self.rows.at(row), next.at(row), traits.radius).into();
                }
            }
        }
        std::mem::swap(&mut self.rows.x, &mut next.x);
        std::mem::swap(&mut self.rows.y, &mut next.y);
        self.scratch.rows = next;
        self.sort(around.simd);
    }

    /// Replaces the offset that each of `rows` steers along, wherever a flow field knows the way.
    fn follow_fields(&self, rows: Range<usize>, around: &Surroundings, x: &mut [f32], y: &mut [f32]) {
        let (mut class, mut field) = (None, None);
        for (lane, row) in rows.enumerate() {
            if class.replace(self.rows.class[row]) != Some(self.rows.class[row]) {
                let traits = &self.classes[self.rows.class[row]].traits;
                let fields = traits.goal.filter(|_| traits.walled).map(|goal| &around.goals[goal as usize].fields);
                let width = around.tiles.width_of(traits.radius);
                field = fields.and_then(|fields| fields.iter().find(|field| field.width() == width));
            }
            if let Some(aim) = field.and_then(|field| field.aim(self.rows.at(row))) {
                (x[lane], y[lane]) = (aim - self.rows.at(row)).into();
            }
        }
    }

    /// Parts each large body from the usual ones that it overlaps.
    fn part_tiers(&self, firmness: f32, steps: &mut Rows) {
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

impl Rows {
    fn shift(&mut self, row: usize, step: Vec2) {
        self.x[row] += step.x;
        self.y[row] += step.y;
    }
}

/// At most `most` rows of `run`: those around `row` if it is there, or else some that `row` picks.
#[inline(always)]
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

/// Turns counts into the sum of all the counts before each.
#[inline(always)]
pub(super) fn running_totals<S: fearless_simd::Simd>(simd: S, counts: &mut [u32]) {
    let mut before = u32x8::splat(simd, 0);
    for chunk in counts.as_chunks_mut::<LANES>().0 {
        let own = u32x8::from_slice(simd, chunk);
        let mut sums = own + own.shift_elements_right::<1>(0);
        sums += sums.shift_elements_right::<2>(0);
        sums += sums.shift_elements_right::<4>(0);
        (before + sums - own).store_slice(chunk);
        before += sums[LANES - 1];
    }
}

/// 1 ÷ √`value` to within 0.07%, from plain arithmetic: the instruction for it differs between makers.
#[inline(always)]
fn inverse_root<S: fearless_simd::Simd>(simd: S, value: f32x8<S>) -> f32x8<S> {
    let guess: f32x8<S> = (u32x8::splat(simd, 0x5f1f_fff9) - (value.bitcast::<u32x8<S>>() >> 1)).bitcast();
    guess * 0.703_952_25 * (f32x8::splat(simd, 2.389_244_6) - value * guess * guess)
}

/// Up to eight consecutive rows. A short block repeats its last row.
struct Block<'a, S: fearless_simd::Simd> {
    simd: S,
    crowd: &'a Crowd,
    rows: Range<usize>,
    x: f32x8<S>,
    y: f32x8<S>,
    class: [u32; LANES],
    alike: bool,
}

#[inline(always)]
fn lanes<T: Copy>(column: &[T], rows: &Range<usize>) -> [T; LANES] {
    let values = &column[rows.clone()];
    values.try_into().unwrap_or_else(|_| std::array::from_fn(|lane| values[lane.min(values.len() - 1)]))
}

impl<'a, S: fearless_simd::Simd> Block<'a, S> {
    #[inline(always)]
    fn new(simd: S, crowd: &'a Crowd, rows: Range<usize>) -> Self {
        let x = f32x8::from_slice(simd, &lanes(&crowd.rows.x, &rows));
        let y = f32x8::from_slice(simd, &lanes(&crowd.rows.y, &rows));
        let class = lanes(&crowd.rows.class, &rows);
        let alike = u32x8::from_slice(simd, &class).simd_eq(class[0]).all_true();
        Self { simd, crowd, rows, x, y, class, alike }
    }

    #[inline(always)]
    fn gather(&self, field: impl Fn(&Class) -> f32) -> f32x8<S> {
        let mut values = [field(&self.crowd.classes[self.class[0]]); LANES];
        if !self.alike {
            for (value, &class) in values.iter_mut().zip(&self.class) {
                *value = field(&self.crowd.classes[class]);
            }
        }
        f32x8::from_slice(self.simd, &values)
    }

    #[inline(always)]
    fn advance(&self, grid: Option<&Grid>, around: &Surroundings, next: &mut Rows) {
        let mut step = self.steer(around);
        if let Some(grid) = grid {
            let push = self.part(grid, around.firmness);
            step = [step[0] + push[0], step[1] + push[1]];
        }
        let inset = self.gather(|class| class.inset);
        for (column, from, step, extent) in
            [(&mut next.x, self.x, step[0], around.area.x), (&mut next.y, self.y, step[1], around.area.y)]
        {
            let to = from + step + f32x8::from_slice(self.simd, &lanes(column, &self.rows));
            let to = to.min(-inset + extent).max(inset).min(FARTHEST).max(-FARTHEST);
            match &mut column[self.rows.clone()] {
                full if full.len() == LANES => to.store_slice(full),
                short => short.copy_from_slice(&to.as_slice()[..short.len()]),
            }
        }
    }

    /// Each body's step towards the nearest point of its goal.
    #[inline(always)]
    fn steer(&self, around: &Surroundings) -> [f32x8<S>; 2] {
        let zero = f32x8::splat(self.simd, 0.0);
        let own_goal = self.gather(|class| class.traits.goal.map_or(-1.0, f32::from));
        let (mut dx, mut dy, mut least) = (zero, zero, zero + f32::MAX);
        for (index, goal) in around.goals.iter().enumerate() {
            let follows = own_goal.simd_eq(index as f32);
            if follows.any_true() {
                for point in &goal.points {
                    let (to_x, to_y) = (-self.x + point.x, -self.y + point.y);
                    let distance = to_x * to_x + to_y * to_y;
                    let nearer = follows & distance.simd_lt(least);
                    (dx, dy) = (nearer.select(to_x, dx), nearer.select(to_y, dy));
                    least = nearer.select(distance, least);
                }
            }
        }
        if around.tiles.has_walls() {
            let (mut to_x, mut to_y): ([f32; LANES], [f32; LANES]) = (dx.into(), dy.into());
            self.crowd.follow_fields(self.rows.clone(), around, &mut to_x, &mut to_y);
            (dx, dy) = (f32x8::from_slice(self.simd, &to_x), f32x8::from_slice(self.simd, &to_y));
            least = dx * dx + dy * dy;
        }
        let share = (self.gather(|class| class.step) / (least + TINY).sqrt()).min(1.0);
        [dx * share, dy * share]
    }

    /// Each body's push away from those that it overlaps.
    #[inline(always)]
    fn part(&self, grid: &Grid, firmness: f32) -> [f32x8<S>; 2] {
        let (simd, rows, classes) = (self.simd, &self.crowd.rows, &self.crowd.classes);
        let (radius, mass) = (self.gather(|class| class.solid_radius), self.gather(|class| class.traits.mass));
        let zero = f32x8::splat(simd, 0.0);
        let (mut push_x, mut push_y, mut pressure) = (zero, zero, zero);

        let first = grid.entry_at(rows.at(self.rows.start));
        let cells = grid.entry_at(rows.at(self.rows.end - 1)) - first + 3;
        let corner = first.wrapping_sub(grid.stride + 1);
        // The lines above, through and below the block, or one run where those would overlap.
        let (lines, cells) = match cells + 2 * grid.stride {
            all if cells >= grid.stride || all > grid.entries => (1, all.min(grid.entries)),
            _ => (3, cells),
        };
        let most = FELT + FELT_PER_CELL * cells as usize;
        for line in 0..lines {
            for run in grid.runs(&self.crowd.starts, corner.wrapping_add(line * grid.stride), cells) {
                let run = window(run, most, self.rows.start);
                for ((&x, &y), &class) in rows.x[run.clone()].iter().zip(&rows.y[run.clone()]).zip(&rows.class[run]) {
                    let other = &classes[class];
                    let (dx, dy) = (self.x - x, self.y - y);
                    let closeness = inverse_root(simd, dx * dx + dy * dy + TINY);
                    let depth = ((radius + other.solid_radius) * closeness - 1.0).max(zero);
                    let force = depth * (f32x8::splat(simd, other.traits.mass) / (mass + other.traits.mass));
                    push_x += dx * force;
                    push_y += dy * force;
                    pressure += depth;
                }
            }
        }

        // A body presses on itself by a known amount, with no direction. Much more than that means another on
        // the very same spot, which pushes in no direction either.
        let stacked = pressure.simd_gt(radius.max(zero) * (2.5 / TINY.sqrt()));
        if stacked.any_true() {
            let ways = lanes(&rows.id, &self.rows).map(way_out);
            push_x += stacked.select(f32x8::from_slice(simd, &ways.map(|way| way.x)) * radius, zero);
            push_y += stacked.select(f32x8::from_slice(simd, &ways.map(|way| way.y)) * radius, zero);
        }
        // However many press on it, a body is not flung farther than its own width.
        let limit = radius.max(zero) * 2.0 * inverse_root(simd, push_x * push_x + push_y * push_y + TINY);
        let scale = limit.min(firmness);
        [push_x * scale, push_y * scale]
    }
}
