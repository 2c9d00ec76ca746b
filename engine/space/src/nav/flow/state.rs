//! The stored form of a flow field: one byte for each cell, and a little more along the edge of a search in progress.
//!
//! Whatever no later call can read is left out, such as signposts that are out of date and the costs of visited cells.
//! Cells are named by their index, row by row.

use super::{Field, FlowField, MAX_CELLS_PER_UPDATE, Signpost};
use crate::Tiles;
use crate::error::{InvalidState, ensure};
use crate::nav::flood::{DIAGONAL_COST, Flood};
use crate::nav::grid::{MOVES, NavGrid, direction_of};
use crate::tiles::BitGrid;
use glam::{IVec2, U16Vec2, Vec2, uvec2};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The most columns or rows in a field that was made for other tiles than those that it is restored with.
const MAX_SIDE: u32 = 4096;

// The parts of a cell's byte.

/// The cell is solid, as far as the field knows.
const WALL: u8 = 0x80;
/// The cell has a signpost from the latest search.
const LATEST: u8 = 0x40;
/// The cell has a signpost from the search before, which the latest has not yet overwritten.
const PREVIOUS: u8 = 0x20;
/// A body in the cell steers straight at its target.
const STRAIGHT: u8 = 0x10;
/// Where the path from the cell next turns: [`TURN_HERE`], [`TURN_LISTED`], or an index into [`MOVES`]. In the last
/// case the path makes that move, and carries on for as long as the next cell's path goes the same way.
const TURN: u8 = 0x0f;
/// The path ends in this cell.
const TURN_HERE: u8 = 8;
/// The turn is the next of `listed_turns`.
const TURN_LISTED: u8 = 9;

/// The numbers that a restored field gives its two searches. Only their difference matters.
const PREVIOUS_GENERATION: u32 = 1;
const LATEST_GENERATION: u32 = 2;

/// All that a [`FlowField`] remembers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlowFieldState {
    /// The width in tiles of the bodies that it leads.
    body_width: u32,
    columns: u32,
    rows: u32,
    tile_size: f32,
    /// The hash of the walls in `cells`. They lag behind the tiles until the next search begins.
    walls_hash: u64,
    /// One byte for each cell, made of the constants above.
    #[serde(with = "serde_bytes")]
    cells: Vec<u8>,
    /// The cell of each turn that does not follow from a neighbour's.
    listed_turns: Vec<u32>,
    /// For the cells that have a signpost, in order: a count of cells, and the index of the target that they lead to.
    target_runs: Vec<(u32, u32)>,
    /// The targets of the latest search.
    targets: Vec<TargetState>,
    /// For each of those, the cell from which the search began.
    source_cells: Vec<u32>,
    /// The latest search, if it has not finished.
    search: Option<SearchState>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct TargetState {
    key: u64,
    position: Vec2,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SearchState {
    cells_per_update: u32,
    /// The cost of the cells that are being visited now.
    cost: u32,
    /// The cells that were queued at that cost, and at each of the next seven.
    queue: [BucketState; 8],
    /// The visibility of the target from each visited cell that is one move from an unvisited one, in order of cell.
    #[serde(with = "serde_bytes")]
    edge_visibility: Vec<u8>,
    /// The targets of the search before.
    previous_targets: Vec<TargetState>,
}

/// The cells that were queued at one cost. The other two columns hold zero for a cell that has since been visited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct BucketState {
    cells: Vec<u32>,
    /// The index of the nearest target.
    targets: Vec<u32>,
    /// The index into [`MOVES`] of the move by which the search came in.
    #[serde(with = "serde_bytes")]
    moves: Vec<u8>,
}

impl FlowField {
    /// The record from which [`FlowField::restore`] continues.
    pub fn state(&self) -> FlowFieldState {
        let field = &*self.field;
        let grid = &field.grid;
        let mut state = FlowFieldState {
            body_width: grid.width as u32,
            columns: grid.size.x as u32,
            rows: grid.size.y as u32,
            tile_size: grid.side,
            walls_hash: field.walls_hash,
            cells: Vec::with_capacity(field.signposts.len()),
            listed_turns: Vec::new(),
            target_runs: Vec::new(),
            targets: save_targets(&self.targets[0]),
            source_cells: field.sources.iter().map(|&cell| grid.index(cell) as u32).collect(),
            search: (!field.flood.is_done()).then(|| self.save_search()),
        };
        grid.whole().cells().for_each(|cell| state.push_cell(field, cell));
        state
    }

    /// Rebuilds a field that behaves exactly as the one that gave `state` did.
    ///
    /// `tiles` should be those that it follows, whose memory it then shares. It is right with any others too, because a
    /// field that has not been updated lately may be for walls, or a map, that no longer exist.
    pub fn restore(state: &FlowFieldState, tiles: &Tiles) -> Result<Self, InvalidState> {
        let grid = state.restore_grid(tiles)?;
        let previous_targets = state.search.as_ref().map_or(&[][..], |search| &search.previous_targets);
        let targets = [restore_targets(&state.targets)?, restore_targets(previous_targets)?];
        ensure(state.source_cells.len() == state.targets.len(), "a flow field's targets and their cells don't match")?;
        let sources = state.source_cells.iter().map(|&index| cell_at(&grid, index)).collect::<Result<_, _>>()?;
        let signposts = state.restore_signposts(&grid, previous_targets.len())?;

        let mut field = Field {
            grid,
            flood: Flood::default(),
            sources,
            walls_hash: state.walls_hash,
            cells_per_update: 0,
            signposts,
        };
        if let Some(search) = &state.search {
            search.restore(&mut field)?;
        } else {
            field.flood.generation = LATEST_GENERATION;
        }
        state.restore_implied_turns(&mut field);
        Ok(Self { field: Arc::new(field), targets })
    }

    fn save_search(&self) -> SearchState {
        let field = &*self.field;
        let cost = field.flood.cost();
        SearchState {
            cells_per_update: field.cells_per_update as u32,
            cost,
            queue: std::array::from_fn(|extra| BucketState::of(field, cost + extra as u32)),
            edge_visibility: field.edge_cells().into_iter().map(|index| field.signposts[index].visibility).collect(),
            previous_targets: save_targets(&self.targets[1]),
        }
    }
}

impl FlowFieldState {
    /// Appends the next cell of `field`.
    fn push_cell(&mut self, field: &Field, cell: IVec2) {
        let mut byte = if field.grid.is_wall(cell) { WALL } else { 0 };
        if let Some(signpost) = field.valid_signpost(cell) {
            byte |= if signpost.generation == field.flood.generation { LATEST } else { PREVIOUS };
            byte |= if signpost.straight { STRAIGHT } else { 0 };

            let turn = signpost.turn.as_ivec2();
            let direction = direction_of(turn - cell);
            if turn == cell {
                byte |= TURN_HERE;
            } else if signpost.turn == field.implied_turn(cell, direction) {
                byte |= direction as u8;
            } else {
                byte |= TURN_LISTED;
                self.listed_turns.push(field.grid.index(turn) as u32);
            }

            match self.target_runs.last_mut() {
                Some((count, target)) if *target == signpost.target => *count += 1,
                _ => self.target_runs.push((1, signpost.target)),
            }
        }
        self.cells.push(byte);
    }

    fn restore_grid(&self, tiles: &Tiles) -> Result<NavGrid, InvalidState> {
        let size = uvec2(self.columns, self.rows);
        ensure(size.max_element() <= MAX_SIDE || size == tiles.size().as_uvec2(), "a flow field is too large")?;
        let size = size.as_ivec2();
        ensure(self.cells.len() == size.element_product() as usize, "a flow field has the wrong number of cells")?;
        ensure(self.tile_size > 0.0 && self.tile_size.is_finite(), "a flow field's tile size is out of range")?;
        ensure((1..=i32::MAX as u32).contains(&self.body_width), "a flow field's body width is out of range")?;

        let mut walls = BitGrid::new(size);
        for (cell, byte) in crate::tiles::cells_between(IVec2::ZERO, size - 1).zip(&self.cells) {
            walls.set(cell, byte & WALL != 0);
        }
        let walls = if walls == **tiles.walls() { tiles.walls().clone() } else { Arc::new(walls) };
        Ok(NavGrid::from_walls(walls, size, self.tile_size, self.body_width as i32))
    }

    /// The signposts, without their visibility. A turn that follows from a neighbour's is left at the signpost's own
    /// cell.
    fn restore_signposts(&self, grid: &NavGrid, previous_target_count: usize) -> Result<Vec<Signpost>, InvalidState> {
        let mut signposts = vec![Signpost::default(); self.cells.len()];
        let mut listed_turns = self.listed_turns.iter();
        let mut targets = self.target_runs.iter().flat_map(|&(count, target)| (0..count).map(move |_| target));
        for ((cell, &byte), signpost) in grid.whole().cells().zip(&self.cells).zip(&mut signposts) {
            if byte & !WALL == 0 {
                continue;
            }
            let (generation, target_count) = match byte & (LATEST | PREVIOUS) {
                LATEST => (LATEST_GENERATION, self.targets.len()),
                PREVIOUS => (PREVIOUS_GENERATION, previous_target_count),
                _ => return Err(InvalidState("a flow field's cell does not belong to one search")),
            };
            let target = targets.next().ok_or(InvalidState("a flow field's cell has no target"))?;
            ensure((target as usize) < target_count, "a flow field's cell leads to a target that does not exist")?;

            let turn = match byte & TURN {
                TURN_HERE => cell,
                TURN_LISTED => {
                    let index = listed_turns.next().ok_or(InvalidState("a flow field lists too few turns"))?;
                    cell_at(grid, *index)?
                }
                direction => {
                    let stays_inside =
                        MOVES.get(usize::from(direction)).is_some_and(|&step| contains(grid, cell + step));
                    ensure(stays_inside, "a flow field's cell does not lead to another")?;
                    cell
                }
            };
            *signpost =
                Signpost { generation, target, turn: turn.as_u16vec2(), visibility: 0, straight: byte & STRAIGHT != 0 };
        }
        ensure(listed_turns.next().is_none(), "a flow field lists too many turns")?;
        ensure(targets.next().is_none(), "a flow field gives targets for too many cells")?;
        Ok(signposts)
    }

    /// Fills in the turns that follow from a neighbour's, always doing that neighbour first.
    fn restore_implied_turns(&self, field: &mut Field) {
        let columns = field.grid.size.x;
        let mut fill = |index: usize, directions: std::ops::Range<u8>| {
            let byte = self.cells[index];
            if byte & (LATEST | PREVIOUS) != 0 && directions.contains(&(byte & TURN)) {
                let cell = IVec2::new(index as i32 % columns, index as i32 / columns);
                field.signposts[index].turn = field.implied_turn(cell, usize::from(byte & TURN));
            }
        };
        // The last four moves lead to a cell with a lower index, and the first four to one with a higher index.
        for index in 0..self.cells.len() {
            fill(index, 4..8);
        }
        for index in (0..self.cells.len()).rev() {
            fill(index, 0..4);
        }
    }
}

impl SearchState {
    fn restore(&self, field: &mut Field) -> Result<(), InvalidState> {
        field.cells_per_update = self.cells_per_update as usize;
        ensure(
            (1..=MAX_CELLS_PER_UPDATE).contains(&field.cells_per_update),
            "a flow field's search rate is out of range",
        )?;
        ensure(
            (self.cost / DIAGONAL_COST) as usize <= field.signposts.len(),
            "a flow field's search cost is out of range",
        )?;

        // Resuming counts as beginning, which moves the generation on by one.
        field.flood.generation = PREVIOUS_GENERATION;
        field.flood.resume_at(&field.grid, self.cost);
        for index in 0..field.signposts.len() {
            if field.is_visited(index) {
                field.flood.mark_visited(index);
            }
        }
        for (cost, bucket) in (self.cost..).zip(&self.queue) {
            bucket.restore(field, cost)?;
        }
        ensure(!field.flood.is_done(), "a flow field's unfinished search has nothing to visit")?;

        // Making a signpost divides by the distance to its source, unless the cell's cost is zero.
        for &source in &field.sources {
            let is_start = field.flood.at(&field.grid, source).is_some_and(|visit| visit.cost == 0);
            ensure(is_start, "a flow field's search did not begin at one of its targets")?;
        }

        let edge = field.edge_cells();
        ensure(edge.len() == self.edge_visibility.len(), "a flow field's visibility does not match its search")?;
        for (index, &visibility) in edge.into_iter().zip(&self.edge_visibility) {
            field.signposts[index].visibility = visibility;
        }
        Ok(())
    }
}

impl BucketState {
    fn of(field: &Field, cost: u32) -> Self {
        let mut bucket = Self::default();
        for &cell in field.flood.queued_at(cost) {
            let index = field.grid.index(cell);
            let visit = field.flood.at(&field.grid, cell).filter(|_| !field.is_visited(index)).unwrap_or_default();
            bucket.cells.push(index as u32);
            bucket.targets.push(visit.source);
            bucket.moves.push(visit.direction);
        }
        bucket
    }

    fn restore(&self, field: &mut Field, cost: u32) -> Result<(), InvalidState> {
        let count = self.cells.len();
        ensure(self.targets.len() == count && self.moves.len() == count, "a flow field's queue has uneven columns")?;
        for ((&index, &target), &direction) in self.cells.iter().zip(&self.targets).zip(&self.moves) {
            let cell = cell_at(&field.grid, index)?;
            ensure((target as usize) < field.sources.len(), "a flow field's queue names a target that does not exist")?;
            let step =
                MOVES.get(usize::from(direction)).ok_or(InvalidState("a flow field's queue has an unknown move"))?;
            if cost > 0 && !field.is_visited(index as usize) {
                ensure(contains(&field.grid, cell - step), "a flow field's search came from outside the grid")?;
            }
            field.flood.requeue(&field.grid, cell, cost, target, direction);
        }
        Ok(())
    }
}

impl Field {
    /// Whether the latest search has written a cell's signpost.
    fn is_visited(&self, index: usize) -> bool {
        self.signposts[index].generation == self.flood.generation
    }

    /// A cell's signpost, if [`FlowField::aim`] would still use it.
    fn valid_signpost(&self, cell: IVec2) -> Option<Signpost> {
        let signpost = self.signposts[self.grid.index(cell)];
        let max_age = u32::from(!self.flood.is_done());
        (signpost.generation > 0 && self.flood.generation - signpost.generation <= max_age).then_some(signpost)
    }

    /// Where a path that leaves `cell` by `direction` turns, going by the next cell's signpost.
    fn implied_turn(&self, cell: IVec2, direction: usize) -> U16Vec2 {
        let next = cell + MOVES[direction];
        match self.valid_signpost(next) {
            Some(signpost) if (signpost.turn.as_ivec2() - next).signum() == MOVES[direction] => signpost.turn,
            _ => next.as_u16vec2(),
        }
    }

    /// The sorted indices of the visited cells that are one move from a cell which the search has yet to visit.
    fn edge_cells(&self) -> Vec<usize> {
        let grid = &self.grid;
        let costs = self.flood.cost()..self.flood.cost() + 8;
        let mut edge = Vec::new();
        for &cell in costs.flat_map(|cost| self.flood.queued_at(cost)) {
            if !self.is_visited(grid.index(cell)) {
                let directions = (0..MOVES.len()).filter(|&direction| grid.allows(cell, direction));
                let neighbours = directions.map(|direction| grid.index(cell + MOVES[direction]));
                edge.extend(neighbours.filter(|&index| self.is_visited(index)));
            }
        }
        edge.sort_unstable();
        edge.dedup();
        edge
    }
}

fn save_targets(targets: &[(u64, Vec2)]) -> Vec<TargetState> {
    targets.iter().map(|&(key, position)| TargetState { key, position }).collect()
}

fn restore_targets(targets: &[TargetState]) -> Result<Vec<(u64, Vec2)>, InvalidState> {
    ensure(targets.iter().all(|target| target.position.is_finite()), "a flow field's target is not finite")?;
    Ok(targets.iter().map(|target| (target.key, target.position)).collect())
}

fn cell_at(grid: &NavGrid, index: u32) -> Result<IVec2, InvalidState> {
    grid.cell(index).ok_or(InvalidState("a flow field names a cell outside its grid"))
}

fn contains(grid: &NavGrid, cell: IVec2) -> bool {
    cell.cmpge(IVec2::ZERO).all() && cell.cmplt(grid.size).all()
}
