//! The map's grid of tiles, and what it does to bodies, shots and sight.

mod bits;
mod overlap;
mod sweep;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use bits::BitGrid;
pub(crate) use overlap::nearest_cell;
pub use sweep::WallHit;

use glam::{IVec2, Vec2, ivec2};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::sync::Arc;

/// One square of the map. The default is bare ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    /// Which entry of the map's legend it is. Geometry ignores it.
    pub kind: u8,
    /// Whether it stops bodies and shots.
    pub solid: bool,
    /// Whether it stops sight.
    pub opaque: bool,
}

/// A grid of square tiles with its top left corner at the origin. Clones share memory until one changes.
///
/// Outside the grid lies bare ground, over which no path is planned.
#[derive(Clone, Debug)]
pub struct Tiles {
    size: IVec2,
    side: f32,
    cells_per_pixel: f32,
    cells: Arc<[Tile]>,
    /// For each cell, a bit for each solid tile round it. One read of this shows that most bodies touch no wall.
    walls_near: Arc<[u16]>,
    /// A bit for each solid tile. Data derived from the walls keeps a copy of this, and compares it to see what
    /// changed.
    walls: Arc<BitGrid>,
    wall_count: u32,
    /// How many tiles there are of each kind.
    kind_counts: Arc<[u32; 256]>,
    /// A hash of the kinds in each row, by which data derived from them finds the rows that changed.
    row_hashes: Arc<[u64]>,
    kinds_hash: u64,
    revision: u64,
    walls_hash: u64,
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.side == other.side && self.cells == other.cells
    }
}

impl Tiles {
    /// A grid of bare ground, in tiles that are `side` pixels wide.
    pub fn new(columns: i32, rows: i32, side: f32) -> Self {
        let size = ivec2(columns, rows).max(IVec2::ZERO);
        let count = size.x as usize * size.y as usize;
        Self {
            size,
            side,
            cells_per_pixel: side.recip(),
            cells: vec![Tile::default(); count].into(),
            walls_near: vec![0; count].into(),
            walls: Arc::new(BitGrid::new(size)),
            wall_count: 0,
            kind_counts: Arc::new(std::array::from_fn(|kind| if kind == 0 { count as u32 } else { 0 })),
            row_hashes: vec![0; size.y as usize].into(),
            kinds_hash: 0,
            revision: 0,
            walls_hash: (size.x as u64) << 48 ^ (size.y as u64) << 32 ^ u64::from(side.to_bits()),
        }
    }

    /// The number of columns and rows.
    #[inline]
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The side of a tile in pixels.
    #[inline]
    pub fn side(&self) -> f32 {
        self.side
    }

    /// The tile in a cell.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Tile {
        self.index(cell).map_or_else(Tile::default, |index| self.cells[index])
    }

    /// Changes a tile. A cell outside the grid stays bare.
    pub fn set(&mut self, cell: IVec2, tile: Tile) {
        let Some(index) = self.index(cell) else { return };
        let was = self.cells[index];
        if was == tile {
            return;
        }
        Arc::make_mut(&mut self.cells)[index] = tile;
        self.revision += 1;
        if was.kind != tile.kind {
            let kind_counts = Arc::make_mut(&mut self.kind_counts);
            kind_counts[usize::from(was.kind)] -= 1;
            kind_counts[usize::from(tile.kind)] += 1;
            let hash = |kind: u8| scatter((u64::from(kind) + 1) << 32 | index as u64);
            let change = hash(was.kind) ^ hash(tile.kind);
            Arc::make_mut(&mut self.row_hashes)[cell.y as usize] ^= change;
            self.kinds_hash ^= change;
        }
        if was.solid == tile.solid {
            return;
        }
        let walls_near = Arc::make_mut(&mut self.walls_near);
        for near in cells_between((cell - 1).max(IVec2::ZERO), (cell + 1).min(self.size - 1)) {
            let place = cell - near + 1;
            walls_near[(near.y * self.size.x + near.x) as usize] ^= 1 << (place.y * 3 + place.x);
        }
        Arc::make_mut(&mut self.walls).set(cell, tile.solid);
        self.wall_count = if tile.solid { self.wall_count + 1 } else { self.wall_count - 1 };
        self.walls_hash ^= scatter(index as u64);
    }

    /// How many times a tile has changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// A hash of the grid's shape and walls, by which a plan can tell that it is out of date.
    ///
    /// It does not depend on the order in which tiles were set. Records hold it, so its formula must stay as it is.
    pub(crate) fn walls_hash(&self) -> u64 {
        self.walls_hash
    }

    /// A hash of the kind of each tile, in the same way.
    pub(crate) fn kinds_hash(&self) -> u64 {
        self.kinds_hash
    }

    /// Whether any tile is solid.
    #[inline]
    pub fn has_walls(&self) -> bool {
        self.wall_count > 0
    }

    /// The cell that holds a point. It may be outside the grid.
    #[inline]
    pub fn cell_at(&self, at: Vec2) -> IVec2 {
        // `f32::floor` is a slow library call on processors that have no instruction for it.
        let floor = |value: f32| (value as i32).saturating_sub(i32::from((value as i32 as f32) > value));
        ivec2(floor(at.x / self.side), floor(at.y / self.side))
    }

    /// The middle of a cell.
    #[inline]
    pub fn centre(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.side
    }

    /// For each cell, which of the three by three tiles centred on it are solid, row by row from bit 0.
    pub(crate) fn walls_near(&self) -> &[u16] {
        &self.walls_near
    }

    pub(crate) fn kind_counts(&self) -> &[u32; 256] {
        &self.kind_counts
    }

    pub(crate) fn row_hashes(&self) -> &Arc<[u64]> {
        &self.row_hashes
    }

    pub(crate) fn walls(&self) -> &Arc<BitGrid> {
        &self.walls
    }

    /// How far a body may overlap a wall and still count as only touching it. It exceeds any rounding error on any map.
    #[inline]
    pub(crate) fn skin(&self) -> f32 {
        self.side / 1024.0
    }

    #[inline]
    fn index(&self, cell: IVec2) -> Option<usize> {
        let inside = (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32;
        inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    /// A quick test that no wall is within `reach` of `at` along either axis. If it is false, there may still be none.
    #[inline]
    fn is_trivially_clear(&self, at: Vec2, reach: f32) -> bool {
        // Masks of `walls_near`, for a reach that crosses neither edge of its cell, the low one, the high one, or both.
        const COLUMNS: [u16; 4] = [0o222, 0o333, 0o666, 0o777];
        const ROWS: [u16; 4] = [0o070, 0o077, 0o770, 0o777];

        let place = at * self.cells_per_pixel;
        let reach = (reach + self.skin()) * self.cells_per_pixel;
        // Truncation puts the strip just outside the grid in the edge cells, which errs on the safe side.
        let cell = place.as_ivec2();
        let Some(index) = self.index(cell).filter(|_| reach < 1.0) else { return !self.has_walls() };
        let near = self.walls_near[index];
        // Which edges it crosses is unpredictable, so tables are faster than branches.
        let crossed = |within: f32| usize::from(within < reach) + 2 * usize::from(within + reach > 1.0);
        let within = place - cell.as_vec2();
        near == 0 || near & COLUMNS[crossed(within.x)] & ROWS[crossed(within.y)] == 0
    }

    /// The grid's cells that a box overlaps.
    #[inline]
    pub(crate) fn cells_under(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = IVec2> + use<> {
        cells_between(self.cell_at(low).max(IVec2::ZERO), self.cell_at(high).min(self.size - 1))
    }
}

/// A hash of one number.
pub(crate) fn scatter(number: u64) -> u64 {
    Pcg32::seed_from_u64(number).next_u64()
}

/// The cells of a box, both corners included, row by row.
#[inline]
pub(crate) fn cells_between(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..high.y + 1).flat_map(move |y| (low.x..high.x + 1).map(move |x| ivec2(x, y)))
}
