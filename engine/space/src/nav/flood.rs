//! Dijkstra's search over free cells from several sources at once. It gives one cell at a time, so it can pause.
//!
//! Cells wait in buckets, each as wide as the cheapest move. No cell can then lower another in its own bucket, so a
//! bucket needs no order of its own and the costs are still exact.

use super::grid::{MOVES, NavGrid};
use super::weight::Cost;
use glam::IVec2;
use std::collections::BTreeMap;

/// How many buckets, from the current one on, are kept in a ring. Those beyond are kept in a map.
const RING: u64 = 32;

/// The `arrival` at a source. The values below this are directions, and those above it stand for links.
const AT_SOURCE: u16 = MOVES.len() as u16;

/// What a flood knows of one cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloodCell {
    pub cost: Cost,
    /// The index of the nearest source.
    pub source: u32,
    arrival: u16,
    /// The flood's `stamp` if it has reached this cell, or one more if it has visited it too.
    stamp: u16,
}

/// How a flood came to a cell.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Arrival {
    /// It began there.
    Source,
    /// By the move with this index in [`MOVES`].
    Move(u8),
    /// By the link with this index.
    Link(u16),
}

/// Which way a flood goes through links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sense {
    /// It finds the ways from its sources.
    Outward,
    /// It finds the ways to its sources.
    Inward,
}

#[derive(Clone, Debug, Default)]
pub struct Flood {
    cells: Vec<FloodCell>,
    /// An even number that differs for each flood, so that a new one need not clear every cell.
    stamp: u16,
    bucket_width: Cost,
    /// The number of the bucket that is being visited.
    bucket: u64,
    /// A cell that was reached again more cheaply may be in more than one bucket.
    near: [Vec<IVec2>; RING as usize],
    far: BTreeMap<u64, Vec<IVec2>>,
    /// How many cells have been reached and not yet visited.
    waiting: usize,
}

impl FloodCell {
    pub fn new(cost: Cost, source: u32, arrival: Arrival) -> Self {
        let arrival = match arrival {
            Arrival::Source => AT_SOURCE,
            Arrival::Move(direction) => direction.into(),
            Arrival::Link(link) => AT_SOURCE + 1 + link,
        };
        Self { cost, source, arrival, stamp: 0 }
    }

    #[inline]
    pub fn arrival(&self) -> Arrival {
        match self.arrival {
            0..AT_SOURCE => Arrival::Move(self.arrival as u8),
            AT_SOURCE => Arrival::Source,
            _ => Arrival::Link(self.arrival - AT_SOURCE - 1),
        }
    }
}

impl Flood {
    /// Starts again from some free cells.
    pub fn begin(&mut self, grid: &NavGrid, sources: &[IVec2]) {
        self.stamp = self.stamp.checked_add(2).unwrap_or_else(|| {
            self.cells.clear();
            2
        });
        self.cells.resize(grid.size.element_product() as usize, FloodCell::default());
        self.near.iter_mut().for_each(Vec::clear);
        self.far.clear();
        self.bucket_width = grid.cheapest_move().into();
        self.bucket = 0;
        self.waiting = 0;
        for (source, &cell) in (0..).zip(sources) {
            self.relax(grid, cell, FloodCell::new(0, source, Arrival::Source));
        }
    }

    pub fn is_done(&self) -> bool {
        self.waiting == 0
    }

    /// A cell whose cheapest way is now known. The flood continues through it only if it is passed to `expand`.
    #[inline]
    pub fn next(&mut self, grid: &NavGrid) -> Option<(IVec2, FloodCell)> {
        while self.waiting > 0 {
            let Some(cell) = self.near[(self.bucket % RING) as usize].pop() else {
                self.next_bucket();
                continue;
            };
            let visit = &mut self.cells[grid.index(cell)];
            if visit.stamp == self.stamp {
                visit.stamp += 1;
                self.waiting -= 1;
                return Some((cell, *visit));
            }
        }
        None
    }

    fn next_bucket(&mut self) {
        self.bucket += 1;
        while let Some(entry) = self.far.first_entry() {
            if self.near.iter().all(Vec::is_empty) {
                self.bucket = *entry.key();
            } else if *entry.key() >= self.bucket + RING {
                return;
            }
            let (bucket, cells) = entry.remove_entry();
            self.near[(bucket % RING) as usize].extend(cells);
        }
    }

    /// Queues the neighbours of a cell that `next` gave.
    #[inline]
    pub fn expand(&mut self, grid: &NavGrid, cell: IVec2, visit: FloodCell, sense: Sense) {
        let moves = grid.moves(cell);
        let weight = grid.weight(cell);
        for (direction, step) in MOVES.into_iter().enumerate() {
            if moves >> direction & 1 == 1 {
                let cost = Cost::from(weight.half_move(direction) + grid.weight(cell + step).half_move(direction));
                self.relax(
                    grid,
                    cell + step,
                    FloodCell { cost: visit.cost + cost, arrival: direction as u16, ..visit },
                );
            }
        }
        if !grid.jumps().is_empty() {
            self.expand_jumps(grid, cell, visit, sense);
        }
    }

    fn expand_jumps(&mut self, grid: &NavGrid, cell: IVec2, visit: FloodCell, sense: Sense) {
        let outward = grid.jumps_from(cell).filter(|_| sense == Sense::Outward).map(|jump| (jump.to, jump));
        let inward = grid.jumps_to(cell).filter(|_| sense == Sense::Inward).map(|jump| (jump.from, jump));
        for (end, jump) in outward.chain(inward) {
            let cost = visit.cost + Cost::from(jump.cost);
            self.relax(grid, end, FloodCell::new(cost, visit.source, Arrival::Link(jump.link as u16)));
        }
    }

    /// The cheapest way found so far to a cell, which must be on the grid.
    #[inline]
    pub fn at(&self, grid: &NavGrid, cell: IVec2) -> Option<FloodCell> {
        Some(self.cells[grid.index(cell)]).filter(|visit| visit.stamp & !1 == self.stamp)
    }

    /// Records and queues a way to a cell, if it is the cheapest so far.
    #[inline]
    pub fn relax(&mut self, grid: &NavGrid, cell: IVec2, visit: FloodCell) {
        let known = &mut self.cells[grid.index(cell)];
        if known.stamp & !1 != self.stamp {
            self.waiting += 1;
        } else if visit.cost >= known.cost {
            return;
        }
        *known = FloodCell { stamp: self.stamp, ..visit };
        let bucket = visit.cost / self.bucket_width;
        if bucket < self.bucket + RING {
            self.near[(bucket % RING) as usize].push(cell);
        } else {
            self.far.entry(bucket).or_default().push(cell);
        }
    }
}

/// Saving and restoring a flood that is under way.
impl Flood {
    /// The cells that wait to be visited. Giving them to `relax` in this order, after `resume`, queues them as they are.
    pub fn waiting(&self, grid: &NavGrid) -> Vec<(IVec2, FloodCell)> {
        let near = (self.bucket..self.bucket + RING).map(|bucket| &self.near[(bucket % RING) as usize]);
        // Of a cell's entries only the newest is ever used, so each bucket is read from its end.
        let mut listed = std::collections::BTreeSet::new();
        let mut waiting = Vec::new();
        for cells in near.chain(self.far.values()) {
            let first = waiting.len();
            for &cell in cells.iter().rev() {
                let visit = self.cells[grid.index(cell)];
                if visit.stamp == self.stamp && listed.insert(grid.index(cell)) {
                    waiting.push((cell, visit));
                }
            }
            waiting[first..].reverse();
        }
        waiting
    }

    /// Starts a flood that has already visited the cells with these indices. Their costs are never needed again.
    pub fn resume(&mut self, grid: &NavGrid, visited: impl Iterator<Item = usize>) {
        self.begin(grid, &[]);
        for index in visited {
            self.cells[index] = FloodCell { stamp: self.stamp + 1, ..FloodCell::default() };
        }
    }
}
