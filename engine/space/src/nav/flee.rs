//! Choosing where to run.

use super::flood::{Flood, FloodCell, STRAIGHT_COST};
use super::grid::{MOVES, NavGrid};
use glam::IVec2;

/// Memory that one search for a refuge leaves for the next.
#[derive(Debug, Default)]
pub struct FleeSearch {
    danger: Flood,
    /// By cell, the sum of `NavGrid::winding` along the threat's path to it.
    windings: Vec<i32>,
    runner: Flood,
}

impl FleeSearch {
    /// The best refuge within `range` cells of the threats by path, unless the runner is already beyond that.
    pub fn find(&mut self, grid: &NavGrid, from: IVec2, threats: &[IVec2], range: f32) -> Option<IVec2> {
        let horizon = (range.min(grid.size.element_product() as f32) * STRAIGHT_COST as f32) as u32;
        self.windings.resize(grid.size.element_product() as usize, 0);
        self.danger.begin(grid, threats);
        while let Some((cell, visit)) = self.danger.next(grid).filter(|next| next.1.cost <= horizon) {
            self.danger.expand(grid, cell, visit);
            let parent = (visit.cost > 0).then(|| cell - MOVES[usize::from(visit.direction)]);
            self.windings[grid.index(cell)] =
                parent.map_or(0, |parent| self.windings[grid.index(parent)] + grid.winding(parent, cell));
        }
        self.danger.at(grid, from)?;

        let mut best = (i64::MIN, from);
        self.runner.begin(grid, &[from]);
        while let Some((cell, visit)) = self.runner.next(grid) {
            let Some(danger) = self.danger.at(grid, cell) else { continue };
            // The lead can only shrink along a shortest path, so this is also the closest call on the way here.
            let lead = i64::from(danger.cost) - i64::from(visit.cost);
            if lead < 0 {
                continue;
            }
            let leads_on = lead > 0 && (danger.cost > horizon || self.is_on_loop(grid, cell, danger));
            let score = i64::from(danger.cost) + 2 * lead + if leads_on { i64::from(horizon) } else { 0 };
            if score > best.0 {
                best = (score, cell);
            }
            self.runner.expand(grid, cell, visit);
        }
        Some(best.1)
    }

    /// Whether one threat's flood meets itself here, having gone both ways round a wall. Whichever way the threat
    /// comes, the other is open.
    fn is_on_loop(&self, grid: &NavGrid, cell: IVec2, danger: FloodCell) -> bool {
        let winding = |cell| self.windings[grid.index(cell)];
        let mut beside = [0, 2, 4, 6]
            .into_iter()
            .filter(|&direction| grid.allows(cell, direction))
            .map(|direction| cell + MOVES[direction]);
        beside.any(|next| {
            self.danger.at(grid, next).is_some_and(|other| other.source == danger.source && other.cost <= danger.cost)
                && winding(cell) + grid.winding(cell, next) != winding(next)
        })
    }
}
