mod crowds;
mod routes;
mod walking;

use crate::Tiles;
use crate::tiles::cells_between;
use glam::{IVec2, Vec2, ivec2};
use pathfinding::prelude::dijkstra;
use rand::RngExt;
use rand_pcg::Pcg32;

/// A radius from a point's to three tiles across, often one that fills its tiles exactly.
fn any_radius(tiles: &Tiles, rng: &mut Pcg32) -> f32 {
    let small = rng.random_range(0.0..0.5);
    let large = rng.random_range(0.5..1.5);
    tiles.side() * [0.0, 0.5, 1.0, small, small, small, large][rng.random_range(0..7)]
}

/// The map as a body sees it, worked out the slow way.
struct Oracle<'a> {
    tiles: &'a Tiles,
    width: i32,
}

impl<'a> Oracle<'a> {
    fn new(tiles: &'a Tiles, radius: f32) -> Self {
        Self { tiles, width: ((2.0 * radius / tiles.side()).ceil() as i32).max(1) }
    }

    fn is_free(&self, cell: IVec2) -> bool {
        cell.min_element() >= 0
            && (cell + self.width).cmple(self.tiles.size()).all()
            && cells_between(cell, cell + self.width - 1).all(|cell| !self.tiles.get(cell).solid)
    }

    fn allows(&self, cell: IVec2, step: IVec2) -> bool {
        [step, ivec2(step.x, 0), ivec2(0, step.y)].into_iter().all(|step| self.is_free(cell + step))
    }

    fn any_free(&self, rng: &mut Pcg32) -> Option<IVec2> {
        (0..50).map(|_| crate::tiles::tests::any_cell(self.tiles, rng)).find(|&cell| self.is_free(cell))
    }

    fn position(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + self.width as f32 / 2.0) * self.tiles.side()
    }

    fn cost_of(step: IVec2) -> u32 {
        [0, 2378, 3363][step.length_squared() as usize]
    }

    fn shortest(&self, from: IVec2, to: IVec2) -> Option<u32> {
        let successors = |&cell: &IVec2| {
            let steps = cells_between(IVec2::NEG_ONE, IVec2::ONE).filter(move |&step| self.allows(cell, step));
            steps.map(move |step| (cell + step, Self::cost_of(step)))
        };
        dijkstra(&from, successors, |&cell| cell == to).map(|found| found.1)
    }
}
