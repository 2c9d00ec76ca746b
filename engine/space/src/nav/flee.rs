//! Choosing where to run from some threats.

use super::flood::{Arrival, Flood, FloodCell, Sense};
use super::grid::{MOVES, NavGrid};
use super::weight::{Cost, STEP, Weight};
use glam::IVec2;

/// A runner counts staying on dear ground as this many steps over it.
const STEPS_OF_STAYING: i64 = 4;

/// The buffers of a search for a refuge. They are kept only to save allocating them.
#[derive(Debug, Default)]
pub struct FleeSearch {
    /// The cheapest ways from the threats.
    danger: Flood,
    /// The cheapest ways from the runner.
    runner: Flood,
    /// For each cell, what else is known of those two ways to it.
    trails: Vec<[Trail; 2]>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Trail {
    /// What the way would cost if it were all bare ground.
    length: Cost,
    /// The sum of `NavGrid::winding` along it.
    winding: i32,
}

const DANGER: usize = 0;
const RUNNER: usize = 1;

impl FleeSearch {
    /// The best refuge within `range` cells of the threats by path, or `None` if the runner is already beyond that.
    pub fn find(&mut self, grid: &NavGrid, from: IVec2, threats: &[IVec2], range: f32) -> Option<IVec2> {
        let horizon = (range.min(grid.size.element_product() as f32) * STEP as f32) as Cost;
        self.trails.resize(grid.size.element_product() as usize, Default::default());
        self.danger.begin(grid, threats);
        while let Some((cell, visit)) = self.danger.next(grid) {
            if self.extend_trail(grid, DANGER, cell, visit).length <= horizon {
                self.danger.expand(grid, cell, visit, Sense::Outward);
            }
        }
        let in_danger = self.danger.at(grid, from).is_some();
        in_danger.then(|| self.best_refuge(grid, from, horizon as i64))
    }

    /// Works out and records the trail of one of the two floods to a cell that it is visiting.
    #[inline]
    fn extend_trail(&mut self, grid: &NavGrid, flood: usize, cell: IVec2, visit: FloodCell) -> Trail {
        let extended = |parent: IVec2, length: u32, winding: i32| {
            let trail = self.trails[grid.index(parent)][flood];
            Trail { length: trail.length + Cost::from(length), winding: trail.winding.wrapping_add(winding) }
        };
        let trail = match visit.arrival() {
            Arrival::Source => Trail::default(),
            Arrival::Move(direction) => {
                let parent = cell - MOVES[usize::from(direction)];
                extended(parent, 2 * Weight::BARE.half_move(direction.into()), grid.winding(parent, cell))
            }
            // A link makes a loop just as a wall does, so it winds by more than any wall.
            Arrival::Link(link) => {
                let jump = grid.jumps_to(cell).find(|jump| jump.link == usize::from(link));
                jump.map_or_else(Trail::default, |jump| extended(jump.from, STEP, i32::MAX / 2 - i32::from(link)))
            }
        };
        self.trails[grid.index(cell)][flood] = trail;
        trail
    }

    /// Scores each cell that the runner can reach no later than a threat, and returns the best.
    fn best_refuge(&mut self, grid: &NavGrid, from: IVec2, horizon: i64) -> IVec2 {
        let bare = i64::from(Weight::BARE.straight);
        // Ground that is no dearer than the runner's own is no reason to stay.
        let usual = i64::from(grid.weight(from).straight).max(bare);
        let mut best = from;
        let mut best_score = i64::MIN;
        self.runner.begin(grid, &[from]);
        while let Some((cell, visit)) = self.runner.next(grid) {
            // The runner's lead can only shrink along a cheapest path, so this is also its least lead on the way here.
            let Some(danger) = self.danger.at(grid, cell).filter(|danger| danger.cost >= visit.cost) else { continue };
            let run = self.extend_trail(grid, RUNNER, cell, visit).length as i64;
            let chase = self.trails[grid.index(cell)][DANGER].length as i64;
            let has_exit = danger.cost > visit.cost && (chase > horizon || self.is_on_loop(grid, cell, danger));
            let toll = (visit.cost as i64 - (run / bare).saturating_add(1).saturating_mul(usual)).max(0);
            let rent = 2 * STEPS_OF_STAYING * (i64::from(grid.weight(cell).straight) - bare).max(0);
            let score = chase + 2 * (chase - run) + if has_exit { horizon } else { 0 } - toll - rent;
            if score > best_score {
                best = cell;
                best_score = score;
            }
            self.runner.expand(grid, cell, visit, Sense::Outward);
        }
        best
    }

    /// Whether one threat's flood meets itself at `cell`, having gone both ways round a wall. Whichever way the threat
    /// then comes, the runner can leave by the other.
    fn is_on_loop(&self, grid: &NavGrid, cell: IVec2, danger: FloodCell) -> bool {
        let winding = |cell| self.trails[grid.index(cell)][DANGER].winding;
        [0, 2, 4, 6].into_iter().filter(|&direction| grid.allows(cell, direction)).any(|direction| {
            let next = cell + MOVES[direction];
            let Some(other) = self.danger.at(grid, next) else { return false };
            other.source == danger.source
                && other.cost <= danger.cost
                && winding(cell).wrapping_add(grid.winding(cell, next)) != winding(next)
        })
    }
}
