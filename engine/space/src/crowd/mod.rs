//! Many circles, kept in cell order so that neighbours lie side by side in memory.
//!
//! The rows come in three runs: the usual bodies by cell, the few large ones by the cells of a coarser
//! grid, and the loose ones, which were added or moved since the last [`Crowd::sort`]. Searches read
//! every loose row, so no change has to wait for a sort.

mod block;
mod classes;
mod grid;
mod kernel;
mod parting;
mod search;

pub use classes::Traits;
pub use kernel::{Goal, Ground, Simd, Surroundings};
pub use search::Found;

use crate::FARTHEST;
use classes::{Classes, GONE};
use glam::{Vec2, vec2};
use grid::Grid;

/// The columns that a sort moves. All else about a body is behind its class.
#[derive(Clone, Default)]
struct Rows {
    x: Vec<f32>,
    y: Vec<f32>,
    id: Vec<u32>,
    class: Vec<u32>,
}

impl Rows {
    fn len(&self) -> usize {
        self.id.len()
    }

    fn shift(&mut self, row: usize, step: Vec2) {
        self.x[row] += step.x;
        self.y[row] += step.y;
    }

    #[inline]
    fn at(&self, row: usize) -> Vec2 {
        vec2(self.x[row], self.y[row])
    }

    fn resize(&mut self, len: usize) {
        self.x.resize(len, 0.0);
        self.y.resize(len, 0.0);
        self.id.resize(len, 0);
        self.class.resize(len, GONE);
    }
}

/// Room to work in, which holds nothing from one call to the next and so is not cloned.
#[derive(Default)]
struct Scratch {
    rows: Rows,
    keys: Vec<u32>,
    ranks: Vec<u32>,
    parting: parting::Parting,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A set of circles that can be searched and, if they are bodies, moved and parted.
///
/// The caller names each by a small integer of its own choosing.
#[derive(Clone, Default)]
pub struct Crowd {
    rows: Rows,
    row_of: Vec<u32>,
    classes: Classes,
    /// The usual bodies, then the large.
    grids: [Grid; 2],
    /// Cell `key` owns rows `starts[key]..starts[key + 1]`.
    starts: Vec<u32>,
    /// Sorted rows whose body has left. They keep their place until the next sort.
    gone: usize,
    scratch: Scratch,
}

impl Crowd {
    /// Adds `id`, which must not be in the crowd.
    pub fn insert(&mut self, id: u32, at: Vec2, traits: Traits) {
        let class = self.classes.join(traits);
        self.append(id, at, class);
    }

    /// Takes `id` out.
    pub fn remove(&mut self, id: u32) {
        let class = self.vacate(id);
        self.classes.leave(class);
    }

    /// Where `id` is.
    #[inline]
    pub fn position(&self, id: u32) -> Vec2 {
        self.rows.at(self.row(id))
    }

    /// Puts `id` at `at`.
    pub fn place(&mut self, id: u32, at: Vec2) {
        let (row, at) = (self.row(id), within_reach(at));
        match self.grid_of(row) {
            Some(grid) if grid.key(at) != grid.key(self.rows.at(row)) => {
                let class = self.vacate(id);
                self.append(id, at, class);
            }
            _ => (self.rows.x[row], self.rows.y[row]) = at.into(),
        }
    }

    /// Changes what `id` is like.
    pub fn set_traits(&mut self, id: u32, traits: Traits) {
        let row = self.row(id);
        if self.grid_of(row).is_some_and(|grid| traits.radius > grid.widest) {
            let at = self.rows.at(row);
            self.remove(id);
            self.insert(id, at, traits);
        } else if self.classes[self.rows.class[row]].traits != traits {
            self.classes.leave(self.rows.class[row]);
            self.rows.class[row] = self.classes.join(traits);
        }
    }

    /// Each different set of traits that its circles have, narrowest first.
    pub fn kinds(&self) -> impl Iterator<Item = &Traits> {
        self.classes.in_use()
    }

    /// Sorts, if enough has changed since the last sort to slow searches down.
    pub fn tidy(&mut self, simd: Simd) {
        if self.loose().len() + self.gone > 32 + self.rows.len() / 32 {
            self.sort(simd);
        }
    }

    /// Puts every row in cell order, by a stable counting sort.
    fn sort(&mut self, simd: Simd) {
        let (count, live) = (self.rows.len(), self.rows.len() - self.gone);
        let [(usual, usual_count), (large, large_count)] = self.classes.tiers(live);
        let first = Grid::new(usual, 0, 0..usual_count);
        let second = Grid::new(large, first.end_key(), usual_count..live);
        let (rows, Scratch { rows: sorted, keys, ranks, .. }) = (&self.rows, &mut self.scratch);

        let nowhere = second.end_key();
        keys.resize(count, 0);
        ranks.resize(count, 0);
        fearless_simd::dispatch!(simd.0, _ => {
            for (((key, &x), &y), &class) in keys.iter_mut().zip(&rows.x).zip(&rows.y).zip(&rows.class) {
                *key = if class == GONE { nowhere } else { first.key(vec2(x, y)) };
            }
        });
        if large_count > 0 {
            for (row, &class) in rows.class.iter().enumerate() {
                if self.classes[class].traits.radius > usual {
                    keys[row] = second.key(rows.at(row));
                }
            }
        }

        self.starts.clear();
        self.starts.resize((nowhere as usize + 1).next_multiple_of(block::LANES), 0);
        let starts = &mut self.starts[..];
        for (rank, &key) in ranks.iter_mut().zip(&*keys) {
            *rank = starts[key as usize];
            starts[key as usize] += 1;
        }
        fearless_simd::dispatch!(simd.0, simd => block::running_totals(simd, starts));

        sorted.resize(count);
        let (x, y, id, class) = (&rows.x[..count], &rows.y[..count], &rows.id[..count], &rows.class[..count]);
        let (keys, ranks, row_of) = (&keys[..count], &ranks[..count], &mut self.row_of[..]);
        let to = (&mut sorted.x[..count], &mut sorted.y[..count], &mut sorted.id[..count], &mut sorted.class[..count]);
        for old in 0..count {
            let new = (starts[keys[old] as usize] + ranks[old]) as usize;
            if new < live {
                (to.0[new], to.1[new], to.2[new], to.3[new]) = (x[old], y[old], id[old], class[old]);
                row_of[id[old] as usize] = new as u32;
            }
        }
        sorted.resize(live);
        std::mem::swap(&mut self.rows, sorted);
        (self.grids, self.gone) = ([first, second], 0);
    }

    #[inline]
    fn row(&self, id: u32) -> usize {
        self.row_of[id as usize] as usize
    }

    fn loose(&self) -> std::ops::Range<usize> {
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
        let at = within_reach(at);
        self.rows.x.push(at.x);
        self.rows.y.push(at.y);
        self.rows.id.push(id);
        self.rows.class.push(class);
    }

    /// Frees the row of `id` and returns its class.
    fn vacate(&mut self, id: u32) -> u32 {
        let row = self.row(id);
        if !self.loose().contains(&row) {
            self.gone += 1;
            return std::mem::replace(&mut self.rows.class[row], GONE);
        }
        self.row_of[self.rows.id[self.rows.len() - 1] as usize] = row as u32;
        self.rows.x.swap_remove(row);
        self.rows.y.swap_remove(row);
        self.rows.id.swap_remove(row);
        self.rows.class.swap_remove(row)
    }
}

#[inline]
fn within_reach(at: Vec2) -> Vec2 {
    at.clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST))
}

#[cfg(test)]
mod tests;
