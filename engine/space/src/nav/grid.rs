//! The grid as a body of one width sees it.
//!
//! A body `width` tiles wide stands in the middle of a square of that many tiles, named by its top left cell. Such a
//! cell is *free* if the square holds no wall, and it weighs as much as the dearest tile at the square's centre.
//! Planning for any body is then planning for a point among free cells.

use super::terrain::{Link, Terrain};
use super::weight::{STEP, Weight};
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

/// Once more than one tile in this many has changed, making the grid anew is cheaper than repairing round each.
const TILES_PER_REPAIR: usize = 256;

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
}

/// A link between two free cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jump {
    pub from: IVec2,
    pub to: IVec2,
    pub cost: u32,
    /// The index of its link in the terrain.
    pub link: usize,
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

    /// The costs that the weights were derived from. If there are none, so that every cell is bare ground, the next
    /// three fields are not used.
    costs: Vec<f32>,
    /// The weight of each kind of tile.
    weights: Box<[Weight; 256]>,
    /// For each cell, the kind of tile that gives it its weight.
    kinds: Vec<u8>,
    /// The [`Tiles::row_hashes`] that the kinds were read from.
    row_hashes: Arc<[u64]>,

    /// The links that the jumps were derived from.
    links: Vec<Link>,
    /// The links that this width can use, sorted by the cell that they leave, and again by the one that they reach.
    jumps: [Vec<Jump>; 2],
}

impl NavGrid {
    pub fn new(terrain: Terrain, width: i32) -> Self {
        let tiles = terrain.tiles;
        let size = tiles.size();
        let count = size.element_product() as usize;
        let mut grid = Self {
            width,
            size,
            side: tiles.side(),
            cells_per_pixel: tiles.side().recip(),
            walls: tiles.walls().clone(),
            blocked: BitGrid::new(size),
            moves: vec![0; count],
            costs: terrain.costs.to_vec(),
            weights: Box::new(std::array::from_fn(|kind| Weight::of(terrain.cost_of_kind(kind as u8)))),
            kinds: vec![0; if terrain.costs.is_empty() { 0 } else { count }],
            row_hashes: tiles.row_hashes().clone(),
            links: Vec::new(),
            jumps: Default::default(),
        };
        grid.rebuild(tiles, grid.whole());
        grid.set_jumps(terrain.links, grid.find_jumps(terrain));
        grid
    }

    /// Whether it was made for tiles of this number, size and cost.
    fn suits(&self, terrain: Terrain) -> bool {
        self.size == terrain.tiles.size() && self.side == terrain.tiles.side() && self.costs == terrain.costs
    }

    /// A quick test that nothing has changed. If it is false, there may still be no change that matters.
    #[inline]
    pub fn is_current(&self, terrain: Terrain) -> bool {
        Arc::ptr_eq(&self.walls, terrain.tiles.walls())
            && (self.costs.is_empty() || Arc::ptr_eq(&self.row_hashes, terrain.tiles.row_hashes()))
            && self.costs == terrain.costs
            && self.links == terrain.links
    }

    /// The areas in which cells have changed, or `None` if the grid should be made anew.
    pub fn changes(&self, terrain: Terrain) -> Option<Vec<Area>> {
        let tiles = terrain.tiles;
        if !self.suits(terrain) {
            return None;
        }
        let covering = |wall: IVec2| Area { low: (wall - (self.width - 1)).max(IVec2::ZERO), high: wall };
        let walls = self.walls.differences(tiles.walls()).map(covering);
        let weights = self.reweighed_cells(tiles).map(|cell| Area { low: cell, high: cell });
        let most = 8 + self.moves.len() / TILES_PER_REPAIR / self.width as usize;
        let areas: Vec<Area> = walls.chain(weights).take(most + 1).collect();
        (areas.len() <= most).then_some(areas)
    }

    /// The cells whose weight no longer agrees with the tiles.
    fn reweighed_cells(&self, tiles: &Tiles) -> impl Iterator<Item = IVec2> {
        let has_changed = |y: i32| self.row_hashes.get(y as usize) != tiles.row_hashes().get(y as usize);
        let rows = if self.costs.is_empty() { 0..0 } else { 0..self.size.y };
        rows.filter(move |y| has_changed(y + (self.width - 1) / 2) || has_changed(y + self.width / 2))
            .flat_map(|y| (0..self.size.x).map(move |x| ivec2(x, y)))
            .filter(|&cell| self.weights[usize::from(self.kind_under(tiles, cell))] != self.weight(cell))
    }

    /// Brings the cells up to date, given their [`NavGrid::changes`]. The jumps are left as they were.
    pub fn repair(&mut self, tiles: &Tiles, changes: &[Area]) {
        self.walls = tiles.walls().clone();
        self.row_hashes = tiles.row_hashes().clone();
        for &area in changes {
            self.rebuild(tiles, area);
        }
    }

    /// Brings the whole grid up to date.
    pub fn sync(&mut self, terrain: Terrain) {
        if self.is_current(terrain) {
            return;
        }
        match self.changes(terrain) {
            Some(changes) => {
                self.repair(terrain.tiles, &changes);
                self.set_jumps(terrain.links, self.find_jumps(terrain));
            }
            None => *self = Self::new(terrain, self.width),
        }
    }

    /// Works out which cells of an area are free and what they weigh, and then the moves in and round it.
    fn rebuild(&mut self, tiles: &Tiles, area: Area) {
        let far = area.high.saturating_add(IVec2::splat(self.width - 1)).min(self.size - 1);
        // For each column, the side of the largest clear square whose top left corner is there. Rows are done upwards.
        let mut squares = vec![0; (far.x - area.low.x + 2) as usize];
        for y in (area.low.y..=far.y).rev() {
            let mut below_right = 0;
            for x in (area.low.x..=far.x).rev() {
                let cell = ivec2(x, y);
                let i = (x - area.low.x) as usize;
                let below = squares[i];
                squares[i] = i32::from(!self.walls.get(cell)) * (1 + below.min(below_right).min(squares[i + 1]));
                below_right = below;
                if cell.cmple(area.high).all() {
                    self.blocked.set(cell, squares[i] < self.width);
                }
            }
        }
        if !self.costs.is_empty() {
            for cell in area.cells() {
                let index = self.index(cell);
                self.kinds[index] = self.kind_under(tiles, cell);
            }
        }
        self.find_moves(self.around(area));
    }

    /// The dearest kind of tile at the centre of a body. An even width has its centre at the corner of four tiles.
    #[inline]
    fn kind_under(&self, tiles: &Tiles, cell: IVec2) -> u8 {
        if self.width % 2 == 1 {
            return tiles.get(cell + self.width / 2).kind;
        }
        let kinds = cells_between(cell + self.width / 2 - 1, cell + self.width / 2).map(|cell| tiles.get(cell).kind);
        kinds.max_by_key(|&kind| self.weights[usize::from(kind)]).unwrap_or(0)
    }

    fn find_moves(&mut self, area: Area) {
        for y in area.low.y..=area.high.y {
            // Whether the cells above, at and below one in this row are free.
            let column = |grid: &Self, x| [-1, 0, 1].map(|dy| u8::from(grid.is_free(ivec2(x, y + dy))));
            let mut left = column(self, area.low.x - 1);
            let mut middle = column(self, area.low.x);
            for x in area.low.x..=area.high.x {
                let right = column(self, x + 1);
                let around = [right[1], right[2], middle[2], left[2], left[1], left[0], middle[0], right[0]];
                let open = around.into_iter().rev().fold(0, |bits, free| bits << 1 | free);
                // A diagonal move also needs the straight move on each side of it.
                let uncut = (open.rotate_left(1) & open.rotate_right(1)) | 0b0101_0101;
                let index = self.index(ivec2(x, y));
                self.moves[index] = (open & uncut) * middle[1];
                left = middle;
                middle = right;
            }
        }
    }

    /// The jumps that the terrain's links give this grid as it now is, in the order of [`NavGrid::jumps`].
    pub fn find_jumps(&self, terrain: Terrain) -> Vec<Jump> {
        let jump = |(index, link): (usize, &Link)| {
            let cost = 2 * Weight::of(terrain.steps_of_link(link)).straight;
            Some(Jump { from: self.cell_covering(link.from)?, to: self.cell_covering(link.to)?, cost, link: index })
        };
        let mut jumps: Vec<Jump> = terrain.links.iter().enumerate().filter_map(jump).collect();
        jumps.retain(|jump| jump.from != jump.to);
        jumps.sort_by_key(|jump| self.index(jump.from));
        jumps
    }

    /// Takes the result of [`NavGrid::find_jumps`] for these links.
    pub fn set_jumps(&mut self, links: &[Link], jumps: Vec<Jump>) {
        let mut by_exit = jumps.clone();
        by_exit.sort_by_key(|jump| self.index(jump.to));
        self.links = links.to_vec();
        self.jumps = [jumps, by_exit];
    }

    /// Of the free cells on which a body covers a tile, the one where it is most nearly centred on it.
    pub fn cell_covering(&self, tile: IVec2) -> Option<IVec2> {
        let cells = cells_between((tile - (self.width - 1)).max(IVec2::ZERO), tile.min(self.size - 1));
        let off_centre = |&cell: &IVec2| (2 * (cell - tile) + (self.width - 1)).length_squared();
        cells.filter(|&cell| self.is_free(cell)).min_by_key(off_centre)
    }

    /// The tiles that a body on `cell` covers.
    pub fn square(&self, cell: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        cells_between(cell, cell + self.width - 1)
    }

    /// Whether a body on `cell` covers `tile`.
    pub fn covers(&self, cell: IVec2, tile: IVec2) -> bool {
        cell.cmple(tile).all() && (tile - cell).max_element() < self.width
    }

    pub fn jumps(&self) -> &[Jump] {
        &self.jumps[0]
    }

    /// The jumps that leave a cell.
    #[inline]
    pub fn jumps_from(&self, cell: IVec2) -> impl Iterator<Item = &Jump> {
        let first = self.jumps[0].partition_point(|jump| self.index(jump.from) < self.index(cell));
        self.jumps[0][first..].iter().take_while(move |jump| jump.from == cell)
    }

    /// The jumps that reach a cell.
    #[inline]
    pub fn jumps_to(&self, cell: IVec2) -> impl Iterator<Item = &Jump> {
        let first = self.jumps[1].partition_point(|jump| self.index(jump.to) < self.index(cell));
        self.jumps[1][first..].iter().take_while(move |jump| jump.to == cell)
    }

    /// Whether some kind of tile weighs other than bare ground does.
    #[inline]
    pub fn has_weights(&self) -> bool {
        !self.kinds.is_empty()
    }

    #[inline]
    pub fn weight(&self, cell: IVec2) -> Weight {
        self.kinds.get(self.index(cell)).map_or(Weight::BARE, |&kind| self.weights[usize::from(kind)])
    }

    /// The cost of a straight move over the cheapest kind of tile. No move and no jump costs less.
    pub fn cheapest_move(&self) -> u32 {
        let kinds = self.weights.iter().take(self.costs.len());
        kinds.map(|weight| 2 * weight.straight).fold(STEP, u32::min)
    }

    /// Whether a straight move from this cell leads to another weight, or a diagonal one to a lighter.
    #[inline]
    pub fn borders_other_weight(&self, cell: IVec2) -> bool {
        let differs = |direction: usize| {
            let next = self.weight(cell + MOVES[direction]);
            if direction.is_multiple_of(2) { next != self.weight(cell) } else { next < self.weight(cell) }
        };
        self.has_weights() && (0..MOVES.len()).any(|direction| self.allows(cell, direction) && differs(direction))
    }

    /// The cells on each side of a legal diagonal move, the cheaper first, and whether each is dearer than both of its
    /// ends.
    pub fn beside_diagonal(&self, from: IVec2, to: IVec2) -> [(IVec2, bool); 2] {
        let ends = self.weight(from).max(self.weight(to));
        let mut sides = [ivec2(from.x, to.y), ivec2(to.x, from.y)];
        sides.sort_by_key(|&side| self.weight(side));
        sides.map(|side| (side, self.weight(side) > ends))
    }

    pub fn whole(&self) -> Area {
        Area { low: IVec2::ZERO, high: self.size - 1 }
    }

    /// An area and the cells that border it.
    pub fn around(&self, area: Area) -> Area {
        Area { low: (area.low - 1).max(IVec2::ZERO), high: (area.high + 1).min(self.size - 1) }
    }

    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    #[inline]
    pub fn is_free(&self, cell: IVec2) -> bool {
        self.contains(cell) && !self.blocked.get(cell)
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
        close.or_else(|| self.free_cell_near(self.locate(at)))
    }

    /// The free cell that is nearest to a result of `locate`, whatever lies between.
    pub fn free_cell_near(&self, place: Vec2) -> Option<IVec2> {
        nearest_cell(place, self.size - 1, i32::MAX, |cell| self.is_free(cell))
    }
}
