//! Many circles, kept in cell order so that neighbours lie side by side in memory.
//!
//! Each circle has a row, and the rows form three runs. The usual bodies come first, sorted by the cells of a fine
//! grid. The few large bodies follow, sorted by a coarse grid. Last come the unsorted rows, which were added or moved
//! since the last [`Crowd::sort`]. Searches read every unsorted row, so a change takes effect without waiting for a
//! sort.

mod block;
mod classes;
mod grid;
mod ground;
mod kernel;
mod search;
mod separation;
mod sort;
mod state;
mod sweeps;

pub use classes::Traits;
pub use ground::Ground;
pub use kernel::{Environment, Goal, Simd};
pub use search::Found;
pub use state::CrowdLayout;
pub use sweeps::{Sweep, SweepHit};

use crate::FARTHEST;
use classes::{Classes, VACATED};
use glam::{Vec2, vec2};
use grid::Grid;

/// The part of a body that a sort has to move. Everything else about it is in its class.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(16))]
struct Row {
    x: f32,
    y: f32,
    id: u32,
    class: u32,
}

impl Row {
    #[inline]
    fn at(&self) -> Vec2 {
        vec2(self.x, self.y)
    }

    #[inline]
    fn shift(&mut self, step: Vec2) {
        let to = self.at() + step;
        self.x = to.x;
        self.y = to.y;
    }
}

/// Buffers that are kept only to save allocating them. They carry nothing between calls, so a clone starts empty.
#[derive(Default)]
struct Scratch {
    rows: Vec<Row>,
    keys: Vec<u32>,
    ranks: Vec<u32>,
    /// One for each run of rows.
    columns: [separation::Columns; 3],
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A set of circles that can be searched and, if they are bodies, moved and pushed apart.
///
/// The caller identifies each circle by a small integer of its own choosing.
#[derive(Clone, Default)]
pub struct Crowd {
    rows: Vec<Row>,
    /// The row of each id.
    row_of: Vec<u32>,
    classes: Classes,
    /// The grid of the usual bodies, then that of the large ones.
    grids: [Grid; 2],
    /// The bucket with sort key `key` holds rows `bucket_starts[key]..bucket_starts[key + 1]`.
    bucket_starts: Vec<u32>,
    /// How many sorted rows have lost their body. Such a row keeps its place until the next sort.
    vacated_rows: usize,
    scratch: Scratch,
}

impl Crowd {
    /// Adds `id`, which must not be in the crowd.
    pub fn insert(&mut self, id: u32, at: Vec2, traits: Traits) {
        let class = self.classes.acquire(traits);
        self.append(id, at, class);
    }

    /// Takes `id` out.
    pub fn remove(&mut self, id: u32) {
        let class = self.vacate(id);
        self.classes.release(class);
    }

    /// Where `id` is.
    #[inline]
    pub fn position(&self, id: u32) -> Vec2 {
        self.rows[self.row(id)].at()
    }

    /// The traits of `id`.
    pub fn traits(&self, id: u32) -> Traits {
        self.classes[self.rows[self.row(id)].class].traits
    }

    /// Puts `id` at `at`.
    pub fn place(&mut self, id: u32, at: Vec2) {
        let row = self.row(id);
        let at = clamp_to_bounds(at);
        if self.grid_of(row).is_some_and(|grid| grid.bucket_at(at) != grid.bucket_at(self.rows[row].at())) {
            let class = self.vacate(id);
            self.append(id, at, class);
        } else {
            self.rows[row].x = at.x;
            self.rows[row].y = at.y;
        }
    }

    /// Changes the traits of `id`.
    pub fn set_traits(&mut self, id: u32, traits: Traits) {
        let row = self.row(id);
        if self.grid_of(row).is_some_and(|grid| traits.radius > grid.max_radius) {
            let at = self.rows[row].at();
            self.remove(id);
            self.insert(id, at, traits);
        } else if self.classes[self.rows[row].class].traits != traits {
            self.classes.release(self.rows[row].class);
            self.rows[row].class = self.classes.acquire(traits);
        }
    }

    /// Each different set of traits that its circles have, narrowest first.
    pub fn kinds(&self) -> impl Iterator<Item = &Traits> {
        self.classes.in_use()
    }

    #[inline]
    fn row(&self, id: u32) -> usize {
        self.row_of[id as usize] as usize
    }

    fn unsorted_rows(&self) -> std::ops::Range<usize> {
        self.grids[1].rows.end..self.rows.len()
    }

    fn grid_of(&self, row: usize) -> Option<&Grid> {
        self.grids.iter().find(|grid| grid.rows.contains(&row))
    }

    fn append(&mut self, id: u32, at: Vec2, class: u32) {
        if self.row_of.len() <= id as usize {
            self.row_of.resize(id as usize + 1, 0);
        }
        self.row_of[id as usize] = self.rows.len() as u32;
        let Vec2 { x, y } = clamp_to_bounds(at);
        self.rows.push(Row { x, y, id, class });
    }

    /// Frees the row of `id` and returns its class.
    fn vacate(&mut self, id: u32) -> u32 {
        let row = self.row(id);
        if !self.unsorted_rows().contains(&row) {
            self.vacated_rows += 1;
            return std::mem::replace(&mut self.rows[row].class, VACATED);
        }
        let last_id = self.rows[self.rows.len() - 1].id;
        self.row_of[last_id as usize] = row as u32;
        self.rows.swap_remove(row).class
    }
}

#[inline]
fn clamp_to_bounds(at: Vec2) -> Vec2 {
    at.clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST))
}

#[cfg(test)]
mod tests;
