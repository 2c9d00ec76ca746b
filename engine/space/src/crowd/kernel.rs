//! One tick of movement for a whole crowd: steer, part, and keep in bounds.

use super::{
    Crowd, Grid,
    block::{Block, LANES, lanes},
    parting::{CHUNK, Parting, Pushes},
};
use crate::{FARTHEST, Tiles, nav::FlowField};
use fearless_simd::{Level, f32x16, prelude::*};
use glam::Vec2;
use rayon::prelude::*;
use std::ops::Range;

/// Added to a squared distance, so that nothing divides by zero.
const TINY: f32 = 1e-6;

/// Past this many pairs of a body and a point of its goal, bodies weigh only a share of the points.
const MOST_PAIRS: usize = 1 << 26;

/// From this many bodies on, the threads of the current rayon pool share the work. Each row's result depends
/// on nothing but the rows as they were, so it is the same on any number.
const WORTH_SHARING: usize = 16_384;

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
    /// The way to them round walls, for bodies of some grounds and widths. Any other body goes straight.
    pub fields: Vec<(u8, FlowField)>,
}

/// The map as some bodies find it.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    /// The walls.
    pub tiles: &'a Tiles,
    /// What multiplies a body's speed, by a tile's `kind`. Any that is missing or 0 counts as 1.
    pub paces: &'a [f32],
}

impl Ground<'_> {
    /// What multiplies the speed of a body at `at`.
    #[inline]
    pub fn pace(&self, at: Vec2) -> f32 {
        if self.paces.is_empty() {
            return 1.0;
        }
        let kind = self.tiles.get(self.tiles.cell_at(at)).kind;
        self.paces.get(usize::from(kind)).copied().filter(|&pace| pace > 0.0).unwrap_or(1.0)
    }
}

/// What a crowd moves through.
pub struct Surroundings<'a> {
    /// Indexed by [`Traits::goal`](super::Traits::goal).
    pub goals: &'a [Goal],
    /// The far corner of the area. The near one is the origin.
    pub area: Vec2,
    /// Indexed by [`Traits::ground`](super::Traits::ground).
    pub grounds: &'a [Ground<'a>],
    /// The share of an overlap that is undone in one tick.
    pub firmness: f32,
    /// The instructions to use.
    pub simd: Simd,
}

impl Surroundings<'_> {
    /// Whether no tile stops or slows any body.
    #[inline]
    fn is_bare(&self) -> bool {
        self.grounds.iter().all(|ground| !ground.tiles.has_walls() && ground.paces.is_empty())
    }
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
        let mut parting = std::mem::take(&mut self.scratch.parting);
        let [usual, large] = self.grids.each_ref().map(|grid| (grid.rows.clone(), Some(grid)));
        for (rows, grid) in [usual, large, (self.loose(), None)].into_iter().filter(|run| !run.0.is_empty()) {
            if let Some(grid) = grid {
                fearless_simd::dispatch!(around.simd.0, simd => parting.spell_out(simd, self, grid));
            }
            let (x, y) = (&mut next.x[rows.clone()], &mut next.y[rows.clone()]);
            let advance = |(chunk, (x, y)): (usize, (&mut [f32], &mut [f32]))| {
                let (first, parting) = (rows.start + chunk * CHUNK, grid.map(|grid| (&parting, grid)));
                fearless_simd::dispatch!(around.simd.0, simd => self.advance_chunk(simd, around, parting, first, [x, y]));
            };
            if rows.len() >= WORTH_SHARING {
                x.par_chunks_mut(CHUNK).zip(y.par_chunks_mut(CHUNK)).enumerate().with_min_len(8).for_each(advance);
            } else {
                x.chunks_mut(CHUNK).zip(y.chunks_mut(CHUNK)).enumerate().for_each(advance);
            }
        }
        self.scratch.parting = parting;
        std::mem::swap(&mut self.rows.x, &mut next.x);
        std::mem::swap(&mut self.rows.y, &mut next.y);
        self.scratch.rows = next;
        self.sort(around.simd);
    }

    /// Turns the steps in `next`, which are those of the rows from `first` on, into new places.
    #[inline(always)]
    fn advance_chunk<S: fearless_simd::Simd>(
        &self,
        simd: S,
        around: &Surroundings,
        parting: Option<(&Parting, &Grid)>,
        first: usize,
        [x, y]: [&mut [f32]; 2],
    ) {
        let rows = first..first + x.len();
        let mut pushes = Pushes::default();
        if let Some((parting, grid)) = parting {
            parting.push(simd, &self.starts, grid, rows.clone(), &mut pushes);
        }
        for (at, (x, y)) in (0..).step_by(LANES).zip(x.chunks_mut(LANES).zip(y.chunks_mut(LANES))) {
            let block = Block::new(simd, self, first + at, rows.end);
            let (step, push) = (block.steer(around), pushes.on(&block, at, around.firmness));
            let inset = block.gather(|class| class.inset);
            block.take_step(block.x + step[0] + push[0], inset, around.area.x, x);
            block.take_step(block.y + step[1] + push[1], inset, around.area.y, y);
        }
        if !around.is_bare() {
            for ((row, x), y) in rows.zip(x).zip(y) {
                let traits = &self.classes[self.rows.class[row]].traits;
                if let Some(ground) = traits.ground.map(|ground| &around.grounds[usize::from(ground)]) {
                    let (from, to) = (self.rows.at(row), Vec2::new(*x, *y));
                    // One that steers for itself has allowed for its pace already.
                    let pace = if traits.goal.is_some() { ground.pace(from) } else { 1.0 };
                    let to = if pace == 1.0 { to } else { from + (to - from) * pace };
                    (*x, *y) = ground.tiles.slide(from, to, traits.radius).into();
                }
            }
        }
    }

    /// Replaces the offset that each of `rows` steers along, wherever a flow field knows the way.
    fn follow_fields(&self, rows: Range<usize>, around: &Surroundings, x: &mut [f32], y: &mut [f32]) {
        let (mut class, mut field) = (None, None);
        for (lane, row) in rows.enumerate() {
            if class.replace(self.rows.class[row]) != Some(self.rows.class[row]) {
                let traits = &self.classes[self.rows.class[row]].traits;
                field = traits.goal.zip(traits.ground).and_then(|(goal, ground)| {
                    let width = around.grounds[usize::from(ground)].tiles.width_of(traits.radius);
                    let mut fields = around.goals[goal as usize].fields.iter();
                    fields.find(|(own, field)| (*own, field.width()) == (ground, width)).map(|(_, field)| field)
                });
            }
            if let Some(aim) = field.and_then(|field| field.aim(self.rows.at(row))) {
                (x[lane], y[lane]) = (aim - self.rows.at(row)).into();
            }
        }
    }
}

impl<S: fearless_simd::Simd> Block<'_, S> {
    /// Each body's step towards the nearest point of its goal.
    #[inline(always)]
    fn steer(&self, around: &Surroundings) -> [f32x16<S>; 2] {
        let zero = f32x16::splat(self.simd, 0.0);
        let own_goal = self.gather(|class| class.traits.goal.map_or(-1.0, f32::from));
        let (mut dx, mut dy, mut least) = (zero, zero, zero + f32::MAX);
        for (index, goal) in around.goals.iter().enumerate() {
            let follows = own_goal.simd_eq(index as f32);
            if follows.any_true() {
                let spacing = 1 + goal.points.len() * self.crowd.rows.len() / MOST_PAIRS;
                for point in goal.points.iter().step_by(spacing) {
                    let (to_x, to_y) = (-self.x + point.x, -self.y + point.y);
                    let distance = to_x * to_x + to_y * to_y;
                    let nearer = follows & distance.simd_lt(least);
                    (dx, dy) = (nearer.select(to_x, dx), nearer.select(to_y, dy));
                    least = nearer.select(distance, least);
                }
            }
        }
        if !around.is_bare() {
            let (mut to_x, mut to_y): ([f32; LANES], [f32; LANES]) = (dx.into(), dy.into());
            self.crowd.follow_fields(self.rows.clone(), around, &mut to_x, &mut to_y);
            (dx, dy) = (f32x16::from_slice(self.simd, &to_x), f32x16::from_slice(self.simd, &to_y));
            least = dx * dx + dy * dy;
        }
        let share = (self.gather(|class| class.step) / (least + TINY).sqrt()).min(1.0);
        [dx * share, dy * share]
    }

    /// Along one axis: adds the steps in `next` to `to`, and leaves in `next` the places that they lead to.
    #[inline(always)]
    fn take_step(&self, to: f32x16<S>, inset: f32x16<S>, extent: f32, next: &mut [f32]) {
        let to = to + f32x16::from_slice(self.simd, &lanes(next));
        let to = to.min(-inset + extent).max(inset).min(FARTHEST).max(-FARTHEST);
        match next.len() {
            LANES => to.store_slice(next),
            short => next.copy_from_slice(&to.as_slice()[..short]),
        }
    }
}
