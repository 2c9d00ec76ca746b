//! Distances spreading over free cells from several sources, nearest first, one cell at a time.

use super::lattice::{Lattice, MOVES};
use glam::IVec2;

/// The costs of moves. They are small so that a ring of eight lists can be the queue.
pub const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;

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
