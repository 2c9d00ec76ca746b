//! Choosing where to run from some threats.

use super::flood::{Flood, FloodCell, STRAIGHT_COST};
use super::grid::{MOVES, NavGrid};
use glam::IVec2;

/// The buffers of a search for a refuge. They are kept only to save allocating them.
#[derive(Debug, Default)]
pub struct FleeSearch {
    /// The distance of each cell from the nearest threat.
    danger: Flood,
    /// For each cell, the sum of `NavGrid::winding` along that threat's path to it.
    windings: Vec<i32>,
    /// The distance of each cell from the runner.
    runner: Flood,
}

impl FleeSearch {
    /// The best refuge within `range` cells of the threats by path, or `None` if the runner is already beyond that.
    pub fn find(&mut self, grid: &NavGrid, from: IVec2, threats: &[IVec2], range: f32) -> Option<IVec2> {
        let horizon = (range.min(grid.size.element_product() as f32) * STRAIGHT_COST as f32) as u32;
        self.flood_danger(grid, threats, horizon);
        let in_danger = self.danger.at(grid, from).is_some();
        in_danger.then(|| self.best_refuge(grid, from, horizon))
    }

    fn flood_danger(&mut self, grid: &NavGrid, threats: &[IVec2], horizon: u32) {
        self.windings.resize(grid.size.element_product() as usize, 0);
        self.danger.begin(grid, threats);
        while let Some((cell, visit)) = self.danger.next(grid) {
            if visit.cost > horizon {
                break;
            }
            self.danger.expand(grid, cell, visit);
            self.windings[grid.index(cell)] = if visit.cost == 0 {
                0
            } else {
                let parent = cell - MOVES[usize::from(visit.direction)];
                self.windings[grid.index(parent)] + grid.winding(parent, cell)
            };
        }
    }

    /// Scores each cell that the runner can reach no later than a threat, and returns the best.
    fn best_refuge(&mut self, grid: &NavGrid, from: IVec2, horizon: u32) -> IVec2 {
        let mut best = from;
        let mut best_score = i64::MIN;
        self.runner.begin(grid, &[from]);
        while let Some((cell, visit)) = self.runner.next(grid) {
            let Some(danger) = self.danger.at(grid, cell) else { continue };
            // The runner's lead can only shrink along a shortest path, so this is also its least lead on the way here.
            let lead = i64::from(danger.cost) - i64::from(visit.cost);
            if lead < 0 {
                continue;
            }
            let has_exit = lead > 0 && (danger.cost > horizon || self.is_on_loop(grid, cell, danger));
            let score = i64::from(danger.cost) + 2 * lead + if has_exit { i64::from(horizon) } else { 0 };
            if score > best_score {
                best = cell;
                best_score = score;
            }
            self.runner.expand(grid, cell, visit);
        }
        best
    }

    /// Whether one threat's flood meets itself at `cell`, having gone both ways round a wall. Whichever way the threat
    /// then comes, the runner can leave by the other.
    fn is_on_loop(&self, grid: &NavGrid, cell: IVec2, danger: FloodCell) -> bool {
        let winding = |cell| self.windings[grid.index(cell)];
        [0, 2, 4, 6].into_iter().filter(|&direction| grid.allows(cell, direction)).any(|direction| {
            let next = cell + MOVES[direction];
            let Some(other) = self.danger.at(grid, next) else { return false };
            other.source == danger.source
                && other.cost <= danger.cost
                && winding(cell) + grid.winding(cell, next) != winding(next)
        })
    }
}
