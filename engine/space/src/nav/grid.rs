//! The grid as a body of one width sees it.
//!
//! A body `width` tiles wide stands in the middle of a square of that many tiles, named by its top left cell. Such a
//! cell is *free* if the square holds no wall. Planning for any body is then planning for a point among free cells.

use crate::tiles::{BitGrid, cells_between, nearest_cell};
use crate::{Tiles, maths::ROUNDING_BIAS};
use glam::{IVec2, Vec2, ivec2};
use std::sync::Arc;

/// The eight moves, clockwise from the right. A *direction* is an index into this, and odd directions are diagonal.
pub const MOVES: [IVec2; 8] =
    [ivec2(1, 0), ivec2(1, 1), ivec2(0, 1), ivec2(-1, 1), ivec2(-1, 0), ivec2(-1, -1), ivec2(0, -1), ivec2(1, -1)];

/// The direction whose move has the same signs as `offset`, which should not be zero.
pub fn direction_of(offset: IVec2) -> usize {
    let sign = offset.signum() + 1;
    [5, 6, 7, 4, 0, 0, 3, 2, 1][(sign.y * 3 + sign.x) as usize]
}

/// If more tiles than this have changed, rebuilding the whole grid is cheaper than repairing round each.
const MAX_REPAIRS: usize = 64;

/// A box of cells, both corners included.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub low: IVec2,
    pub high: IVec2,
}

impl Area {
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        cells_between(self.low, self.high)
    }

    pub fn meets(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }
}

#[derive(Clone, Debug)]
pub struct NavGrid {
    /// The width of the body, in tiles.
    pub width: i32,
    pub size: IVec2,
    /// The side of a tile, in pixels.
    pub side: f32,
    cells_per_pixel: f32,
    /// The walls that the rest was derived from.
    walls: Arc<BitGrid>,
    /// The cells that are not free.
    blocked: BitGrid,
    /// For each cell, a bit for each move that neither meets a wall nor cuts a corner.
    moves: Vec<u8>,
}

impl NavGrid {
    pub fn new(tiles: &Tiles, width: i32) -> Self {
        Self::from_walls(tiles.walls().clone(), tiles.size(), tiles.side(), width)
    }

    /// The grid for a map of `size` tiles, each `side` pixels wide.
    pub fn from_walls(walls: Arc<BitGrid>, size: IVec2, side: f32, width: i32) -> Self {
        let moves = vec![0; size.element_product() as usize];
        let cells_per_pixel = side.recip();
        let mut grid = Self { width, size, side, cells_per_pixel, walls, blocked: BitGrid::new(size), moves };
        grid.rebuild(grid.whole());
        grid
    }

    /// Whether it was made for tiles of this number and size.
    pub fn has_shape_of(&self, tiles: &Tiles) -> bool {
        self.size == tiles.size() && self.side == tiles.side()
    }

    pub fn is_current(&self, tiles: &Tiles) -> bool {
        Arc::ptr_eq(&self.walls, tiles.walls())
    }

    /// Whether a cell was solid at the last `sync`.
    #[inline]
    pub fn is_wall(&self, cell: IVec2) -> bool {
        self.walls.get(cell)
    }

    /// Brings the grid up to date with the walls, and returns the areas in which moves may have changed.
    pub fn sync(&mut self, tiles: &Tiles) -> Vec<Area> {
        if self.is_current(tiles) {
            return Vec::new();
        }
        let old = std::mem::replace(&mut self.walls, tiles.walls().clone());
        let covering = |wall: IVec2| Area { low: (wall - (self.width - 1)).max(IVec2::ZERO), high: wall };
        let mut areas: Vec<Area> = old.differences(&self.walls).take(MAX_REPAIRS + 1).map(covering).collect();
        if areas.len() > MAX_REPAIRS {
            areas = vec![self.whole()];
        }
        areas.into_iter().map(|area| self.rebuild(area)).collect()
    }

    /// Works out which cells of an area are free, then the moves in and round it. Returns that wider area.
    fn rebuild(&mut self, area: Area) -> Area {
        let far = area.high.saturating_add(IVec2::splat(self.width - 1)).min(self.size - 1);
        // For each column, the side of the largest clear square whose top left corner is there. Rows are done upwards.
        let mut squares = vec![0; (far.x - area.low.x + 2) as usize];
        for y in (area.low.y..=far.y).rev() {
            let mut below_right = 0;
            for x in (area.low.x..=far.x).rev() {
                let cell = ivec2(x, y);
                let i = (x - area.low.x) as usize;
                let below = squares[i];
                squares[i] = if self.walls.get(cell) { 0 } else { 1 + below.min(below_right).min(squares[i + 1]) };
                below_right = below;
                if cell.cmple(area.high).all() {
                    self.blocked.set(cell, squares[i] < self.width);
                }
            }
        }
        let wider = Area { low: (area.low - 1).max(IVec2::ZERO), high: (area.high + 1).min(self.size - 1) };
        for cell in wider.cells() {
            let mut open = 0_u8;
            for (direction, step) in MOVES.into_iter().enumerate() {
                open |= u8::from(self.is_free(cell + step)) << direction;
            }
            // A diagonal move also needs the straight move on each side of it.
            let uncut = (open.rotate_left(1) & open.rotate_right(1)) | 0b0101_0101;
            let index = self.index(cell);
            self.moves[index] = if self.is_free(cell) { open & uncut } else { 0 };
        }
        wider
    }

    pub fn whole(&self) -> Area {
        Area { low: IVec2::ZERO, high: self.size - 1 }
    }

    #[inline]
    pub fn is_free(&self, cell: IVec2) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32 && !self.blocked.get(cell)
    }

    /// The last column of the unbroken row of free cells that starts at `cell`, which must be free.
    pub fn end_of_run(&self, cell: IVec2) -> i32 {
        cell.x + self.blocked.clear_after(cell)
    }

    /// A legal move's share of the area that a walk encloses. Over a closed walk, these add up to plus or minus the
    /// number of blocked cells inside it, so the sum is zero unless the walk goes round a wall.
    #[inline]
    pub fn winding(&self, from: IVec2, to: IVec2) -> i32 {
        (to.y - from.y) * self.blocked.count_before(from.min(to))
    }

    #[inline]
    pub fn moves(&self, cell: IVec2) -> u8 {
        self.moves[self.index(cell)]
    }

    #[inline]
    pub fn allows(&self, cell: IVec2, direction: usize) -> bool {
        self.moves(cell) >> direction & 1 == 1
    }

    #[inline]
    pub fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    /// The inverse of `index`, or `None` for an index beyond the grid.
    #[inline]
    pub fn cell(&self, index: u32) -> Option<IVec2> {
        let index = i32::try_from(index).ok().filter(|&index| index < self.size.element_product())?;
        Some(ivec2(index % self.size.x, index / self.size.x))
    }

    /// Where a body stands on a cell.
    #[inline]
    pub fn position(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + self.width as f32 / 2.0) * self.side
    }

    /// The inverse of `position`, with the fractions kept.
    #[inline]
    pub fn locate(&self, at: Vec2) -> Vec2 {
        at * self.cells_per_pixel - self.width as f32 / 2.0
    }

    /// Rounds a result of `locate` to the nearest cell whose whole square is on the grid.
    #[inline(always)]
    pub fn nearest(&self, place: Vec2) -> IVec2 {
        let whole = |value: f32| (value + ROUNDING_BIAS).to_bits().wrapping_sub(ROUNDING_BIAS.to_bits()) as i32;
        ivec2(whole(place.x), whole(place.y)).min(self.size - self.width).max(IVec2::ZERO)
    }

    /// The nearest free cell that a circle at `at` can walk straight to, if there is one close by.
    pub fn reachable_cell_near(&self, tiles: &Tiles, at: Vec2, radius: f32) -> Option<IVec2> {
        let usable = |cell| self.is_free(cell) && tiles.passable(at, self.position(cell), radius);
        nearest_cell(self.locate(at), self.size - 1, self.width.min(4) + 1, usable)
    }

    /// The free cell that a search should use for a point, even one that is in a wall or too near one.
    pub fn nearest_free_cell(&self, tiles: &Tiles, at: Vec2, radius: f32) -> Option<IVec2> {
        let close = self.reachable_cell_near(tiles, at, if tiles.fits(at, radius) { radius } else { 0.0 });
        close.or_else(|| nearest_cell(self.locate(at), self.size - 1, i32::MAX, |cell| self.is_free(cell)))
    }
}
