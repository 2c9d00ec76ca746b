//! Finding circles by position.

use super::{Crowd, Grid, clamp_to_bounds};
use glam::Vec2;
use std::ops::Range;

/// A circle that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    /// Its id.
    pub id: u32,
    /// Its centre.
    pub at: Vec2,
    /// Its radius.
    pub radius: f32,
}

impl Crowd {
    /// Every circle, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = Found> {
        (0..self.rows.len()).map(|row| self.found(row)).filter(|found| found.radius >= 0.0)
    }

    /// Visits each circle whose bounding square meets the box, and returns how many rows it read.
    #[inline]
    pub fn each_in_box(&self, min: Vec2, max: Vec2, visit: impl FnMut(Found)) -> usize {
        self.some_in_box(min, max, usize::MAX, visit)
    }

    /// Does what `each_in_box` does, but stops after reading `most` rows.
    #[inline]
    fn some_in_box(&self, min: Vec2, max: Vec2, most: usize, mut visit: impl FnMut(Found)) -> usize {
        let mut read = 0;
        self.runs_near(min, max, |rows| {
            let rows = rows.start..rows.start + (rows.end - rows.start).min(most - read);
            read += rows.end - rows.start;
            for row in rows {
                let found = self.found(row);
                if (min - found.at).max(found.at - max).max_element() <= found.radius && found.radius >= 0.0 {
                    visit(found);
                }
            }
        });
        read
    }

    /// Visits each circle that overlaps the given one, and returns how many rows it read.
    #[inline]
    pub fn each_in_circle(&self, centre: Vec2, radius: f32, visit: impl FnMut(Found)) -> usize {
        self.some_in_circle(centre, radius, usize::MAX, visit)
    }

    /// Does what [`Crowd::each_in_circle`] does, but stops after reading `most` rows.
    #[inline]
    pub fn some_in_circle(&self, centre: Vec2, radius: f32, most: usize, mut visit: impl FnMut(Found)) -> usize {
        self.some_in_box(centre - radius, centre + radius, most, |found| {
            let reach = radius + found.radius;
            if found.at.distance_squared(centre) < reach * reach {
                visit(found);
            }
        })
    }

    /// Of the circles that overlap the given one and are `wanted`, the one whose centre is nearest. Also returns how
    /// many rows it read.
    pub fn nearest(&self, centre: Vec2, radius: f32, mut wanted: impl FnMut(Found) -> bool) -> (Option<Found>, usize) {
        let mut best: Option<(f32, Found)> = None;
        let mut read = 0;
        // In a big crowd, search a small circle first, and widen it until something is found.
        let mut reach = if self.rows.len() > 256 { radius.min(self.grids[0].max_radius * 4.0 + 8.0) } else { radius };
        loop {
            read += self.each_in_circle(centre, reach, |found| {
                let distance = found.at.distance_squared(centre);
                if best.is_none_or(|(least, other)| (distance, found.id) < (least, other.id)) && wanted(found) {
                    best = Some((distance, found));
                }
            });
            if reach >= radius || best.is_some_and(|(distance, _)| distance < reach * reach) {
                return (best.map(|(_, found)| found), read);
            }
            reach = if read > self.rows.len() { radius } else { radius.min(reach * 3.0) };
        }
    }

    /// Calls `scan` with runs of rows that include every circle which may overlap the box. No row is given twice.
    #[inline(always)]
    pub(super) fn runs_near(&self, min: Vec2, max: Vec2, mut scan: impl FnMut(Range<usize>)) {
        for grid in &self.grids {
            self.runs_in_box(grid, min, max, &mut scan);
        }
        if !self.unsorted_rows().is_empty() {
            scan(self.unsorted_rows());
        }
    }

    /// Does what `runs_near` does, for the rows of one grid.
    #[inline(always)]
    pub(super) fn runs_in_box(&self, grid: &Grid, min: Vec2, max: Vec2, scan: &mut impl FnMut(Range<usize>)) {
        if grid.rows.is_empty() {
            return;
        }
        let min = clamp_to_bounds(min - grid.max_radius);
        let max = clamp_to_bounds(max + grid.max_radius);
        let left = grid.line(min.x);
        let top = grid.line(min.y);
        let columns = grid.line(max.x).saturating_sub(left) + 1;
        let lines = grid.line(max.y).saturating_sub(top) + 1;
        // A box this large would wrap round the table and meet some buckets twice.
        if columns > grid.stride || lines >= grid.buckets / grid.stride {
            scan(grid.rows.clone());
            return;
        }
        for line in top..top + lines {
            let [run, wrapped] = grid.runs(&self.bucket_starts, grid.bucket(left, line), columns);
            scan(run);
            if !wrapped.is_empty() {
                scan(wrapped);
            }
        }
    }

    #[inline(always)]
    pub(super) fn found(&self, row: usize) -> Found {
        let row = &self.rows[row];
        Found { id: row.id, at: row.at(), radius: self.classes[row.class].traits.radius }
    }
}
