//! One search that leads a whole crowd to the nearest of its targets.

mod state;

pub use state::FlowFieldState;

use super::flood::{Flood, FloodCell};
use super::grid::{MOVES, NavGrid, direction_of};
use crate::Tiles;
use glam::{IVec2, U16Vec2, Vec2};
use std::{hint::select_unpredictable, sync::Arc};

/// The most cells that one update visits. A larger map takes several.
const MAX_CELLS_PER_UPDATE: usize = 8192;

/// A search that starts only because a target moved is spread over this many updates, within these limits on cells.
const UPDATES_PER_SEARCH: usize = 24;
const MIN_CELLS_PER_UPDATE: usize = 512;

/// A body steers straight at its target if at least this share of the shortest paths to it is open, out of 255.
const MIN_VISIBILITY: u8 = 160;

/// For every cell, where a body of one width should steer to reach the target that is nearest by path.
///
/// A new search overwrites the last in place, from the targets outward. Cells that it has not reached yet still lead to
/// where the targets were before. A field therefore depends on its history, and must be saved rather than recomputed.
#[derive(Clone, Debug)]
pub struct FlowField {
    field: Arc<Field>,
    /// The key and latest position of each target: first for the current search, then for the one before.
    targets: [Vec<(u64, Vec2)>; 2],
}

#[derive(Clone, Debug)]
struct Field {
    grid: NavGrid,
    flood: Flood,
    /// The cells that the current search began from.
    sources: Vec<IVec2>,
    /// The hash of the walls that `grid` was last brought up to date with.
    walls_hash: u64,
    /// How many cells each update of the current search visits.
    cells_per_update: usize,
    signposts: Vec<Signpost>,
}

/// Where a body in one cell should steer.
#[derive(Clone, Copy, Debug, Default)]
struct Signpost {
    /// The number of the search that wrote it, or zero if none has.
    generation: u32,
    /// The index of the nearest of that search's targets.
    target: u32,
    /// Where the path from here next turns.
    turn: U16Vec2,
    /// The share of shortest paths to the target that are open, out of 255.
    visibility: u8,
    /// Whether to steer at the target itself, and not at `turn`.
    straight: bool,
}

impl FlowField {
    /// A field with no targets, for bodies of one [`Tiles::width_of`].
    pub fn new(tiles: &Tiles, width: i32) -> Self {
        let grid = NavGrid::new(tiles, width);
        let signposts = vec![Signpost::default(); grid.size.element_product() as usize];
        let walls_hash = tiles.walls_hash();
        let field =
            Field { grid, flood: Flood::default(), sources: Vec::new(), walls_hash, cells_per_update: 0, signposts };
        Self { field: Arc::new(field), targets: Default::default() }
    }

    /// The width in tiles of the bodies that it leads.
    pub fn width(&self) -> i32 {
        self.field.grid.width
    }

    /// Follows the targets and the tiles. Call it once a tick, with the targets sorted by a key
    /// that each keeps from one tick to the next.
    pub fn update(&mut self, tiles: &Tiles, targets: &[(u64, Vec2)]) {
        if !self.field.grid.has_shape_of(tiles) {
            *self = Self::new(tiles, self.width());
        }
        for (key, at) in self.targets.iter_mut().flatten() {
            if let Ok(found) = targets.binary_search_by_key(key, |target| target.0) {
                *at = targets[found].1;
            }
        }
        if self.field.flood.is_done() {
            self.restart_if_stale(tiles, targets);
        }
        // A finished field is left alone, so that it goes on sharing memory with its clones.
        if !self.field.flood.is_done() {
            Arc::make_mut(&mut self.field).advance();
        }
    }

    /// Begins a new search if the walls, the targets or their cells have changed since the last one began.
    fn restart_if_stale(&mut self, tiles: &Tiles, targets: &[(u64, Vec2)]) {
        let walls_changed = self.field.walls_hash != tiles.walls_hash();
        if walls_changed {
            let field = Arc::make_mut(&mut self.field);
            field.grid.sync(tiles);
            field.walls_hash = tiles.walls_hash();
        }
        // If one target has no free cell then the map has none, and the search has no targets.
        let grid = &self.field.grid;
        let sources: Vec<_> = targets.iter().map_while(|&(_, at)| grid.nearest_free_cell(tiles, at, 0.0)).collect();
        let targets = &targets[..sources.len()];
        if !walls_changed && sources == self.field.sources && targets == self.targets[0] {
            return;
        }
        self.targets = [targets.to_vec(), std::mem::take(&mut self.targets[0])];
        let field = Arc::make_mut(&mut self.field);
        let is_urgent = walls_changed || field.sources.len() != sources.len();
        field.cells_per_update = if is_urgent {
            MAX_CELLS_PER_UPDATE
        } else {
            (field.signposts.len() / UPDATES_PER_SEARCH).clamp(MIN_CELLS_PER_UPDATE, MAX_CELLS_PER_UPDATE)
        };
        field.flood.begin(&field.grid, &sources);
        field.sources = sources;
    }

    /// The point to steer at: the target itself if the way is clear, or else the next turn. `None` where no path
    /// to a target is known.
    #[inline(always)]
    pub fn aim(&self, at: Vec2) -> Option<Vec2> {
        let grid = &self.field.grid;
        let place = grid.locate(at);
        let Some((signpost, targets)) = self.signpost(grid.nearest(place)) else { return self.aim_from_corner(place) };
        let turn = grid.position(signpost.turn.as_ivec2());
        Some(select_unpredictable(signpost.straight, targets[signpost.target as usize].1, turn))
    }

    /// A wide, round body can get closer to a corner than its square can, and so stand on a cell that is not free. This
    /// returns the centre of a neighbouring cell that has a signpost.
    #[cold]
    fn aim_from_corner(&self, place: Vec2) -> Option<Vec2> {
        let grid = &self.field.grid;
        if grid.width <= 1 {
            return None;
        }
        let around = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| grid.nearest(place + step - 0.5));
        around.into_iter().find(|&cell| self.signpost(cell).is_some()).map(|cell| grid.position(cell))
    }

    /// A cell's signpost and the targets that it refers to. One from the previous search counts until the current ends.
    #[inline(always)]
    fn signpost(&self, cell: IVec2) -> Option<(Signpost, &[(u64, Vec2)])> {
        let Field { grid, flood, signposts, .. } = &*self.field;
        let signpost = *signposts.get(grid.index(cell)).filter(|signpost| signpost.generation > 0)?;
        let age = flood.generation - signpost.generation;
        (age <= u32::from(!flood.is_done())).then(|| (signpost, &self.targets[age as usize][..]))
    }
}

impl Field {
    fn advance(&mut self) {
        for _ in 0..self.cells_per_update {
            let Some((cell, visit)) = self.flood.next(&self.grid) else { return };
            self.flood.expand(&self.grid, cell, visit);
            self.signposts[self.grid.index(cell)] = self.make_signpost(cell, visit);
        }
    }

    fn make_signpost(&self, cell: IVec2, visit: FloodCell) -> Signpost {
        let signpost = Signpost { generation: self.flood.generation, target: visit.source, ..Signpost::default() };
        if visit.cost == 0 {
            return Signpost { visibility: u8::MAX, straight: true, turn: cell.as_u16vec2(), ..signpost };
        }
        let back = -MOVES[usize::from(visit.direction)];
        let parent = cell + back;
        let onward = self.signposts[self.grid.index(parent)].turn;
        let turn = if (onward.as_ivec2() - parent).signum() == back { onward } else { parent.as_u16vec2() };

        // The straight line to the target lies between a straight move and a diagonal one. Visibility here is a
        // weighted mean of the visibility in the two cells that those moves lead to.
        let offset = self.sources[visit.source as usize] - cell;
        let long = offset.abs().max_element();
        let short = offset.abs().min_element();
        let along = if offset.x.abs() == long { offset.with_y(0) } else { offset.with_x(0) };
        let visibility_towards = |offset: IVec2| {
            let direction = direction_of(offset);
            if !self.grid.allows(cell, direction) {
                return None;
            }
            let next = self.signposts[self.grid.index(cell + MOVES[direction])];
            let same_target = next.generation == signpost.generation && next.target == signpost.target;
            Some(if same_target { i32::from(next.visibility) } else { 0 })
        };
        let straight = visibility_towards(along);
        let diagonal = visibility_towards(offset);
        let visibility =
            ((straight.unwrap_or(0) * (long - short) + diagonal.unwrap_or(0) * short + long / 2) / long) as u8;
        Signpost { turn, visibility, straight: visibility >= MIN_VISIBILITY && diagonal.is_some(), ..signpost }
    }
}
