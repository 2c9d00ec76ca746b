//! Distances spreading over free cells from several sources, nearest first, one cell at a time.

use super::lattice::{Lattice, MOVES};
use glam::IVec2;

/// The costs of moves. They are small so that a ring of eight lists can be the queue.
pub const STRAIGHT: u32 = 5;
pub const DIAGONAL: u32 = 7;

/// What a flood knows of one cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    /// Which flood wrote it, so that a new one need not clear the map.
    round: u32,
    pub cost: u32,
    /// The index of the nearest source.
    pub source: u32,
    /// The move by which the flood came in.
    pub way: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Flood {
    /// How many floods have begun.
    pub round: u32,
    cells: Vec<Reach>,
    /// Cells to visit, by their cost modulo eight.
    queue: [Vec<IVec2>; 8],
    waiting: usize,
    cost: u32,
}

impl Flood {
    /// Starts again from some free cells.
    pub fn begin(&mut self, lattice: &Lattice, sources: &[IVec2]) {
        self.cells.resize(lattice.size.element_product() as usize, Reach::default());
        self.queue.iter_mut().for_each(Vec::clear);
        (self.round, self.waiting, self.cost) = (self.round + 1, 0, 0);
        for (source, &cell) in (0..).zip(sources) {
            self.offer(lattice, cell, Reach { round: self.round, cost: 0, source, way: 0 });
        }
    }

    pub fn is_done(&self) -> bool {
        self.waiting == 0
    }

    /// The nearest cell not yet given. The flood goes on through it only if it is passed to `spread`.
    #[inline]
    pub fn next(&mut self, lattice: &Lattice) -> Option<(IVec2, Reach)> {
        while self.waiting > 0 {
            let Some(cell) = self.queue[self.cost as usize % 8].pop() else {
                self.cost += 1;
                continue;
            };
            self.waiting -= 1;
            let reach = self.cells[lattice.index(cell)];
            if reach.cost == self.cost {
                return Some((cell, reach));
            }
        }
        None
    }

    #[inline]
    pub fn spread(&mut self, lattice: &Lattice, cell: IVec2, reach: Reach) {
        let moves = lattice.moves(cell);
        for (way, step) in (0..).zip(MOVES) {
            if moves >> way & 1 == 1 {
                let cost = reach.cost + if way % 2 == 0 { STRAIGHT } else { DIAGONAL };
                self.offer(lattice, cell + step, Reach { cost, way, ..reach });
            }
        }
    }

    /// The best way found so far to a cell of the grid.
    #[inline]
    pub fn at(&self, lattice: &Lattice, cell: IVec2) -> Option<Reach> {
        Some(self.cells[lattice.index(cell)]).filter(|reach| reach.round == self.round)
    }

    #[inline]
    fn offer(&mut self, lattice: &Lattice, cell: IVec2, reach: Reach) {
        let known = &mut self.cells[lattice.index(cell)];
        if known.round != reach.round || reach.cost < known.cost {
            *known = reach;
            self.queue[reach.cost as usize % 8].push(cell);
            self.waiting += 1;
        }
    }
}

/// Saving and restoring a flood that is under way.
impl Flood {
    /// The cost of the cells that are being visited now.
    pub fn cost(&self) -> u32 {
        self.cost
    }

    /// The cells that were queued at `cost`, which is less than eight above the current cost. The last is visited first.
    pub fn queued_at(&self, cost: u32) -> &[IVec2] {
        &self.queue[cost as usize % 8]
    }

    /// Empties the flood and moves it on to `cost`, ready for `mark_visited` and then `requeue`.
    pub fn resume_at(&mut self, lattice: &Lattice, cost: u32) {
        self.begin(lattice, &[]);
        self.cost = cost;
    }

    /// Closes a cell. Its true cost is never needed again, and a cost of zero keeps it from being offered a better one.
    pub fn mark_visited(&mut self, index: usize) {
        self.cells[index] = Reach { round: self.round, ..Reach::default() };
    }

    /// Puts a cell back in the queue. Call it in order of cost, since only a cell's first entry says how it was reached.
    pub fn requeue(&mut self, lattice: &Lattice, cell: IVec2, cost: u32, source: u32, way: u8) {
        let known = &mut self.cells[lattice.index(cell)];
        if known.round != self.round {
            *known = Reach { round: self.round, cost, source, way };
        }
        self.queue[cost as usize % 8].push(cell);
        self.waiting += 1;
    }
}
