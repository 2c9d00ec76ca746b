//! Dijkstra's search over free cells from several sources at once. It gives one cell at a time, so it can pause.

use super::grid::{MOVES, NavGrid};
use glam::IVec2;

/// The costs of moves. Both are below eight, so a ring of eight buckets can serve as the priority queue.
pub const STRAIGHT_COST: u32 = 5;
pub const DIAGONAL_COST: u32 = 7;

/// What a flood knows of one cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloodCell {
    /// The number of the flood that wrote it, so that a new flood need not clear every cell.
    generation: u32,
    pub cost: u32,
    /// The index of the nearest source.
    pub source: u32,
    /// The index into [`MOVES`] of the move by which the flood came in.
    pub direction: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Flood {
    /// How many floods have begun.
    pub generation: u32,
    cells: Vec<FloodCell>,
    /// Cells to visit, by their cost modulo eight.
    queue: [Vec<IVec2>; 8],
    /// The total length of the buckets. A cell that was reached again more cheaply is in more than one.
    queued: usize,
    /// The cost of the cells that are being visited now.
    cost: u32,
}

impl Flood {
    /// Starts again from some free cells.
    pub fn begin(&mut self, grid: &NavGrid, sources: &[IVec2]) {
        self.cells.resize(grid.size.element_product() as usize, FloodCell::default());
        self.queue.iter_mut().for_each(Vec::clear);
        self.generation += 1;
        self.queued = 0;
        self.cost = 0;
        for (source, &cell) in (0..).zip(sources) {
            self.relax(grid, cell, FloodCell { generation: self.generation, cost: 0, source, direction: 0 });
        }
    }

    pub fn is_done(&self) -> bool {
        self.queued == 0
    }

    /// The nearest cell that has not been visited. The flood continues through it only if it is passed to `expand`.
    #[inline]
    pub fn next(&mut self, grid: &NavGrid) -> Option<(IVec2, FloodCell)> {
        while self.queued > 0 {
            let Some(cell) = self.queue[self.cost as usize % 8].pop() else {
                self.cost += 1;
                continue;
            };
            self.queued -= 1;
            let visit = self.cells[grid.index(cell)];
            if visit.cost == self.cost {
                return Some((cell, visit));
            }
        }
        None
    }

    /// Queues the neighbours of a cell that `next` gave.
    #[inline]
    pub fn expand(&mut self, grid: &NavGrid, cell: IVec2, visit: FloodCell) {
        let moves = grid.moves(cell);
        for (direction, step) in (0..).zip(MOVES) {
            if moves >> direction & 1 == 1 {
                let cost = visit.cost + if direction % 2 == 0 { STRAIGHT_COST } else { DIAGONAL_COST };
                self.relax(grid, cell + step, FloodCell { cost, direction, ..visit });
            }
        }
    }

    /// The cheapest way found so far to a cell, which must be on the grid.
    #[inline]
    pub fn at(&self, grid: &NavGrid, cell: IVec2) -> Option<FloodCell> {
        Some(self.cells[grid.index(cell)]).filter(|visit| visit.generation == self.generation)
    }

    /// Records and queues a way to a cell, if it is the cheapest so far.
    #[inline]
    fn relax(&mut self, grid: &NavGrid, cell: IVec2, visit: FloodCell) {
        let known = &mut self.cells[grid.index(cell)];
        if known.generation != visit.generation || visit.cost < known.cost {
            *known = visit;
            self.queue[visit.cost as usize % 8].push(cell);
            self.queued += 1;
        }
    }
}

/// Saving and restoring a flood that is under way.
impl Flood {
    /// The cost of the cells that are being visited now.
    pub fn cost(&self) -> u32 {
        self.cost
    }

    /// The cells that were queued at `cost`, which is less than eight above the current cost. The last is visited
    /// first.
    pub fn queued_at(&self, cost: u32) -> &[IVec2] {
        &self.queue[cost as usize % 8]
    }

    /// Empties the flood and moves it on to `cost`, ready for `mark_visited` and then `requeue`.
    pub fn resume_at(&mut self, grid: &NavGrid, cost: u32) {
        self.begin(grid, &[]);
        self.cost = cost;
    }

    /// Closes a cell. Its true cost is never needed again, and a cost of zero keeps it from being offered a better one.
    pub fn mark_visited(&mut self, index: usize) {
        self.cells[index] = FloodCell { generation: self.generation, ..FloodCell::default() };
    }

    /// Puts a cell back in the queue. Call it in order of cost, since only a cell's first entry says how it was
    /// reached.
    pub fn requeue(&mut self, grid: &NavGrid, cell: IVec2, cost: u32, source: u32, direction: u8) {
        let known = &mut self.cells[grid.index(cell)];
        if known.generation != self.generation {
            *known = FloodCell { generation: self.generation, cost, source, direction };
        }
        self.queue[cost as usize % 8].push(cell);
        self.queued += 1;
    }
}
