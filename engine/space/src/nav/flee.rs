//! Choosing where to run.

use super::flood::{Flood, Reach, STRAIGHT};
use super::lattice::{Lattice, MOVES};
use glam::IVec2;

/// Memory that one search for a refuge leaves for the next.
#[derive(Debug, Default)]
pub struct Escape {
    danger: Flood,
    /// By cell, the sum of `Lattice::winding` along the threat's path to it.
    windings: Vec<i32>,
    runner: Flood,
}

impl Escape {
    /// The best refuge within `range` cells of the threats by path, unless the runner is already beyond that.
    pub fn find(&mut self, lattice: &Lattice, from: IVec2, threats: &[IVec2], range: f32) -> Option<IVec2> {
        let horizon = (range.min(lattice.size.element_product() as f32) * STRAIGHT as f32) as u32;
        self.windings.resize(lattice.size.element_product() as usize, 0);
        self.danger.begin(lattice, threats);
        while let Some((cell, reach)) = self.danger.next(lattice).filter(|next| next.1.cost <= horizon) {
            self.danger.spread(lattice, cell, reach);
            let parent = (reach.cost > 0).then(|| cell - MOVES[usize::from(reach.way)]);
            self.windings[lattice.index(cell)] =
                parent.map_or(0, |parent| self.windings[lattice.index(parent)] + lattice.winding(parent, cell));
        }
        self.danger.at(lattice, from)?;

        let mut best = (i64::MIN, from);
        self.runner.begin(lattice, &[from]);
        while let Some((cell, reach)) = self.runner.next(lattice) {
            let Some(danger) = self.danger.at(lattice, cell) else { continue };
            // The lead can only shrink along a shortest path, so this is also the closest call on the way here.
            let lead = i64::from(danger.cost) - i64::from(reach.cost);
            if lead < 0 {
                continue;
            }
            let leads_on = lead > 0 && (danger.cost > horizon || self.is_on_loop(lattice, cell, danger));
            let score = i64::from(danger.cost) + 2 * lead + if leads_on { i64::from(horizon) } else { 0 };
            if score > best.0 {
                best = (score, cell);
            }
            self.runner.spread(lattice, cell, reach);
        }
        Some(best.1)
    }

    /// Whether one threat's flood meets itself here, having gone both ways round a wall. Whichever way the threat
    /// comes, the other is open.
    fn is_on_loop(&self, lattice: &Lattice, cell: IVec2, danger: Reach) -> bool {
        let winding = |cell| self.windings[lattice.index(cell)];
        let mut beside = [0, 2, 4, 6].into_iter().filter(|&way| lattice.allows(cell, way)).map(|way| cell + MOVES[way]);
        beside.any(|next| {
            self.danger
                .at(lattice, next)
                .is_some_and(|other| other.source == danger.source && other.cost <= danger.cost)
                && winding(cell) + lattice.winding(cell, next) != winding(next)
        })
    }
}
