//! The stored form of a flow field: one byte for each cell, and a little more along the edge of a search in progress.
//!
//! Whatever no later call can read is left out, such as signposts that are out of date and the costs of visited cells.
//! Cells are named by their index, row by row.

use super::{Field, FlowField, MAX_CELLS_PER_UPDATE, Signpost, Way};
use crate::error::{InvalidState, ensure};
use crate::nav::flood::{Arrival, FloodCell};
use crate::nav::grid::{MOVES, NavGrid, direction_of};
use crate::nav::terrain::{Link, MAX_LINKS, Terrain};
use crate::nav::weight::Cost;
use crate::{Tile, Tiles};
use glam::{IVec2, U16Vec2, Vec2};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// No path on any map costs this much.
const HIGHEST_COST: Cost = 1 << 60;

// The parts of a cell's byte.

/// The cell has a signpost from the latest search.
const LATEST: u8 = 0x80;
/// The cell has a signpost from the search before, which the latest has not yet overwritten.
const PREVIOUS: u8 = 0x40;
/// The two bits above this many are an index into [`WAYS`].
const WAY_SHIFT: u8 = 4;
const WAYS: [Way; 4] = [Way::Turn, Way::Straight, Way::Step, Way::Link];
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
    /// The fingerprint of the terrain when the latest search began.
    fingerprint: u64,
    /// One byte for each cell, made of the constants above.
    #[serde(with = "serde_bytes")]
    cells: Vec<u8>,
    /// The cell of each turn that does not follow from a neighbour's.
    listed_turns: Vec<u32>,
    /// The escapes of each cell whose way is a step.
    #[serde(with = "serde_bytes")]
    escapes: Vec<u8>,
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
    /// The index, the kind and the solidity of each tile that has changed since it began, as they were then.
    old_tiles: Vec<(u32, u8, bool)>,
    /// The links when it began.
    links: Vec<Link>,
    /// The cells that wait to be visited, in order. Each has its cost, the index of its target and how it was reached.
    queue: Vec<(u32, Cost, u32, Arrival)>,
    /// The visibility of the target from each visited cell that is one move from an unvisited one, in order of cell.
    #[serde(with = "serde_bytes")]
    edge_visibility: Vec<u8>,
    /// The targets of the search before.
    previous_targets: Vec<TargetState>,
}

impl FlowField {
    /// The record from which [`FlowField::restore`] continues, given the terrain as it is now.
    pub fn state(&self, terrain: Terrain) -> FlowFieldState {
        let field = &*self.field;
        let grid = &field.grid;
        let mut state = FlowFieldState {
            body_width: grid.width as u32,
            fingerprint: field.fingerprint,
            cells: Vec::with_capacity(field.signposts.len()),
            listed_turns: Vec::new(),
            escapes: Vec::new(),
            target_runs: Vec::new(),
            targets: save_targets(&self.targets[0]),
            source_cells: field.sources.iter().map(|&cell| grid.index(cell) as u32).collect(),
            search: field.searched.as_ref().map(|(tiles, links)| self.save_search(terrain, tiles, links)),
        };
        grid.whole().cells().for_each(|cell| state.push_cell(field, cell));
        state
    }

    /// Rebuilds a field that behaves exactly as the one that gave `state` did, given the same terrain.
    pub fn restore(state: &FlowFieldState, terrain: Terrain) -> Result<Self, InvalidState> {
        let cell_count = terrain.tiles.size().element_product() as usize;
        ensure(state.cells.len() == cell_count, "a flow field has the wrong number of cells")?;
        ensure((1..=i32::MAX as u32).contains(&state.body_width), "a flow field's body width is out of range")?;
        let searched = state.search.as_ref().map(|search| search.restore_terrain(terrain.tiles)).transpose()?;
        let terrain = searched.as_ref().map_or(terrain, |(tiles, links)| Terrain { tiles, links, ..terrain });
        let grid = NavGrid::new(terrain, state.body_width as i32);

        let previous_targets = state.search.as_ref().map_or(&[][..], |search| &search.previous_targets);
        let targets = [restore_targets(&state.targets)?, restore_targets(previous_targets)?];
        ensure(state.source_cells.len() == state.targets.len(), "a flow field's targets and their cells don't match")?;
        let mut field = Field {
            sources: state.source_cells.iter().map(|&index| cell_at(&grid, index)).collect::<Result<_, _>>()?,
            signposts: state.restore_signposts(&grid, previous_targets.len())?,
            grid,
            flood: Default::default(),
            generation: LATEST_GENERATION,
            fingerprint: state.fingerprint,
            searched,
            cells_per_update: 0,
        };
        if let Some(search) = &state.search {
            search.restore(&mut field)?;
        }
        state.restore_implied_turns(&mut field);
        Ok(Self { field: Arc::new(field), targets })
    }

    fn save_search(&self, now: Terrain, tiles: &Tiles, links: &[Link]) -> SearchState {
        let field = &*self.field;
        let grid = &field.grid;
        let old_tile = |cell: IVec2| {
            let [old, new] = [tiles, now.tiles].map(|tiles| tiles.get(cell));
            let differs = old.solid != new.solid || now.cost_of_kind(old.kind) != now.cost_of_kind(new.kind);
            differs.then(|| (grid.index(cell) as u32, old.kind, old.solid))
        };
        let has_changed = now.fingerprint() != field.fingerprint;
        let queue = field.flood.waiting(grid).into_iter();
        SearchState {
            cells_per_update: field.cells_per_update as u32,
            old_tiles: if has_changed { grid.whole().cells().filter_map(old_tile).collect() } else { Vec::new() },
            links: links.to_vec(),
            queue: queue.map(|(cell, it)| (grid.index(cell) as u32, it.cost, it.source, it.arrival())).collect(),
            edge_visibility: field.edge_cells().into_iter().map(|index| field.signposts[index].visibility).collect(),
            previous_targets: save_targets(&self.targets[1]),
        }
    }
}

impl FlowFieldState {
    /// Appends the next cell of `field`.
    fn push_cell(&mut self, field: &Field, cell: IVec2) {
        let Some(signpost) = field.valid_signpost(cell) else { return self.cells.push(0) };
        let search = if signpost.generation == field.generation { LATEST } else { PREVIOUS };
        let way = WAYS.iter().take_while(|&&way| way != signpost.way).count() as u8;
        let direction = direction_of(signpost.turn.as_ivec2() - cell);
        let turn = if signpost.turn.as_ivec2() == cell {
            TURN_HERE
        } else if signpost.turn == field.implied_turn(cell, direction) {
            direction as u8
        } else {
            self.listed_turns.push(field.grid.index(signpost.turn.as_ivec2()) as u32);
            TURN_LISTED
        };
        self.cells.push(search | way << WAY_SHIFT | turn);
        self.escapes.extend((signpost.way == Way::Step).then_some(signpost.escapes));
        match self.target_runs.last_mut() {
            Some((count, target)) if *target == signpost.target => *count += 1,
            _ => self.target_runs.push((1, signpost.target)),
        }
    }

    /// The signposts, without their visibility. A turn that follows from a neighbour's is left at the signpost's own
    /// cell.
    fn restore_signposts(&self, grid: &NavGrid, previous_target_count: usize) -> Result<Vec<Signpost>, InvalidState> {
        let mut signposts = vec![Signpost::default(); self.cells.len()];
        let mut listed_turns = self.listed_turns.iter();
        let mut escapes = self.escapes.iter().copied();
        let mut targets = self.target_runs.iter().flat_map(|&(count, target)| (0..count).map(move |_| target));
        for ((cell, &byte), signpost) in grid.whole().cells().zip(&self.cells).zip(&mut signposts) {
            if byte == 0 {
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
                        MOVES.get(usize::from(direction)).is_some_and(|&step| grid.contains(cell + step));
                    ensure(stays_inside, "a flow field's cell does not lead to another")?;
                    cell
                }
            };
            let way = WAYS[usize::from(byte >> WAY_SHIFT) % WAYS.len()];
            let escapes = if way == Way::Step { escapes.next() } else { Some(0) };
            let escapes = escapes.ok_or(InvalidState("a flow field lists too few escapes"))?;
            *signpost = Signpost { generation, target, turn: turn.as_u16vec2(), visibility: 0, way, escapes };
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
    /// The tiles and the links as they were when it began.
    fn restore_terrain(&self, now: &Tiles) -> Result<(Tiles, Vec<Link>), InvalidState> {
        let mut tiles = now.clone();
        let columns = now.size().x.max(1) as u32;
        for &(index, kind, solid) in &self.old_tiles {
            tiles.set(
                IVec2::new((index % columns) as i32, (index / columns) as i32),
                Tile { kind, solid, opaque: false },
            );
        }
        let is_on_map = |cell: IVec2| cell.cmpge(IVec2::ZERO).all() && cell.cmplt(now.size()).all();
        let is_sound = |link: &Link| is_on_map(link.from) && is_on_map(link.to) && link.cost >= 0.0;
        ensure(
            self.links.len() <= MAX_LINKS && self.links.iter().all(is_sound),
            "a flow field's links are out of range",
        )?;
        Ok((tiles, self.links.clone()))
    }

    fn restore(&self, field: &mut Field) -> Result<(), InvalidState> {
        field.cells_per_update = self.cells_per_update as usize;
        ensure(
            (1..=MAX_CELLS_PER_UPDATE).contains(&field.cells_per_update),
            "a flow field's search rate is out of range",
        )?;
        let Field { grid, flood, signposts, sources, .. } = field;
        flood.resume(grid, (0..signposts.len()).filter(|&index| signposts[index].generation == LATEST_GENERATION));
        for &(index, cost, target, arrival) in &self.queue {
            let cell = cell_at(grid, index)?;
            ensure(cost < HIGHEST_COST, "a flow field's search cost is out of range")?;
            ensure((target as usize) < sources.len(), "a flow field's queue names a target that does not exist")?;
            let is_possible = match arrival {
                Arrival::Source => true,
                Arrival::Move(direction) => direction < 8 && grid.allows(cell, usize::from(direction + 4) % 8),
                Arrival::Link(link) => usize::from(link) < self.links.len(),
            };
            ensure(is_possible, "a flow field's search came by a way that does not exist")?;
            flood.relax(grid, cell, FloodCell::new(cost, target, arrival));
        }
        ensure(!flood.is_done(), "a flow field's unfinished search has nothing to visit")?;

        let edge = field.edge_cells();
        ensure(edge.len() == self.edge_visibility.len(), "a flow field's visibility does not match its search")?;
        for (index, &visibility) in edge.into_iter().zip(&self.edge_visibility) {
            field.signposts[index].visibility = visibility;
        }
        Ok(())
    }
}

impl Field {
    /// A cell's signpost, if [`FlowField::aim`] would still use it.
    fn valid_signpost(&self, cell: IVec2) -> Option<Signpost> {
        let signpost = self.signposts[self.grid.index(cell)];
        let max_age = u32::from(!self.flood.is_done());
        (signpost.generation > 0 && self.generation - signpost.generation <= max_age).then_some(signpost)
    }

    /// Where a path that leaves `cell` by `direction` turns, going by the next cell's signpost.
    fn implied_turn(&self, cell: IVec2, direction: usize) -> U16Vec2 {
        let next = cell + MOVES[direction];
        let is_step = self.signposts[self.grid.index(cell)].way == Way::Step;
        let onward = self.valid_signpost(next).filter(|_| !is_step);
        onward.map_or(next.as_u16vec2(), |signpost| signpost.turn_after(next, MOVES[direction]))
    }

    /// The sorted indices of the visited cells that are one move from a cell which the search has yet to visit.
    fn edge_cells(&self) -> Vec<usize> {
        let grid = &self.grid;
        let mut edge = Vec::new();
        for (cell, _) in self.flood.waiting(grid) {
            let directions = (0..MOVES.len()).filter(|&direction| grid.allows(cell, direction));
            let neighbours = directions.map(|direction| grid.index(cell + MOVES[direction]));
            edge.extend(neighbours.filter(|&index| self.signposts[index].generation == self.generation));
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
