mod crowds;
mod routes;
mod walking;

use crate::nav::{Link, Terrain};
use crate::tiles::cells_between;
use crate::tiles::tests::{WALL, any_cell, scattered};
use crate::{Tile, Tiles};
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

/// A random map. Two in three have ground of several costs, and half have links.
#[derive(Clone)]
struct Land {
    tiles: Tiles,
    costs: Vec<f32>,
    links: Vec<Link>,
}

impl Land {
    fn any(rng: &mut Pcg32) -> Self {
        let mut land = Self { tiles: scattered(rng), costs: Vec::new(), links: Vec::new() };
        if rng.random_bool(0.67) {
            land.costs = vec![1.0, f32::INFINITY];
            land.costs.extend((0..3).map(|_| [0.25, 0.8, 1.0, 1.3, 2.0, 2.0, 15.0, 3000.0][rng.random_range(0..8)]));
            let largest = [1, 1, 3, 9][rng.random_range(0..4)];
            for _ in 0..rng.random_range(1..=1 + land.tiles.size().element_product() / (largest * largest)) {
                let corner = any_cell(&land.tiles, rng);
                let tile = Tile { kind: rng.random_range(2..5), ..Tile::default() };
                for cell in
                    cells_between(corner, corner + ivec2(rng.random_range(0..largest), rng.random_range(0..largest)))
                {
                    if !land.tiles.get(cell).solid {
                        land.tiles.set(cell, tile);
                    }
                }
            }
        }
        if rng.random() {
            (0..rng.random_range(1..6)).for_each(|_| land.add_link(rng));
        }
        land
    }

    fn add_link(&mut self, rng: &mut Pcg32) {
        let [from, to] = [(); 2].map(|()| any_cell(&self.tiles, rng));
        let link = Link { from, to, cost: [1.0, 1.0, 4.5, 30.0][rng.random_range(0..4)] };
        self.links.push(link);
        self.links.extend(rng.random_bool(0.5).then_some(Link { from: to, to: from, ..link }));
    }

    /// Changes a tile, or now and then a link.
    fn change(&mut self, rng: &mut Pcg32) {
        let ground = Tile {
            kind: if self.costs.is_empty() { 0 } else { [0, 2, 3, 4][rng.random_range(0..4)] },
            ..Tile::default()
        };
        match rng.random_range(0..12) {
            0 if self.links.len() < 12 => self.add_link(rng),
            1 if !self.links.is_empty() => _ = self.links.remove(rng.random_range(0..self.links.len())),
            2..=4 => self.tiles.set(any_cell(&self.tiles, rng), WALL),
            _ => self.tiles.set(any_cell(&self.tiles, rng), ground),
        }
    }

    fn terrain(&self) -> Terrain<'_> {
        Terrain { tiles: &self.tiles, costs: &self.costs, links: &self.links }
    }
}

/// The map as a body sees it, worked out the slow way.
struct Oracle<'a> {
    terrain: Terrain<'a>,
    tiles: &'a Tiles,
    width: i32,
    /// The cells at the ends of each link, if the body fits at both.
    jumps: Vec<Option<(IVec2, IVec2)>>,
}

impl<'a> Oracle<'a> {
    fn new(terrain: Terrain<'a>, radius: f32) -> Self {
        let tiles = terrain.tiles;
        let width = ((2.0 * radius / tiles.side()).ceil() as i32).max(1);
        let mut oracle = Self { terrain, tiles, width, jumps: Vec::new() };
        let end = |tile: IVec2| {
            let cells = cells_between(tile - (width - 1), tile).filter(|&cell| oracle.is_free(cell));
            cells.min_by_key(|&cell| (2 * (cell - tile) + width - 1).length_squared())
        };
        oracle.jumps = terrain.links.iter().map(|link| end(link.from).zip(end(link.to))).collect();
        oracle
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
        (0..50).map(|_| any_cell(self.tiles, rng)).find(|&cell| self.is_free(cell))
    }

    fn position(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + self.width as f32 / 2.0) * self.tiles.side()
    }

    fn cost_of_tile(&self, tile: IVec2) -> f64 {
        self.terrain.costs.get(usize::from(self.tiles.get(tile).kind)).map_or(1.0, |&cost| cost.into())
    }

    /// The cost of a move, in steps over bare ground.
    fn cost_of(&self, cell: IVec2, step: IVec2) -> f64 {
        let under = |cell: IVec2| cells_between(cell + (self.width - 1) / 2, cell + self.width / 2);
        let dearest = |cell| under(cell).map(|tile| self.cost_of_tile(tile)).fold(0.0, f64::max);
        step.as_dvec2().length() * (dearest(cell) + dearest(cell + step)) / 2.0
    }

    /// The cost of a straight walk, from many samples along it.
    fn cost_of_line(&self, from: Vec2, to: Vec2) -> f64 {
        let length = f64::from(from.distance(to) / self.tiles.side());
        let count = (length * 200.0).ceil();
        let samples =
            (0..count as u32).map(|sample| from.as_dvec2().lerp(to.as_dvec2(), (f64::from(sample) + 0.4321) / count));
        samples
            .map(|at| self.cost_of_tile((at / f64::from(self.tiles.side())).as_ivec2()).min(1e6) * length / count)
            .sum()
    }

    /// The cost of the cheapest path, by Dijkstra's search over cells.
    fn cheapest(&self, from: IVec2, to: IVec2) -> Option<f64> {
        const UNITS: f64 = 1e9;
        let successors = |&cell: &IVec2| {
            let steps = cells_between(IVec2::NEG_ONE, IVec2::ONE).filter(move |&step| self.allows(cell, step));
            let links = self.jumps.iter().zip(self.terrain.links).filter_map(move |(&ends, link)| {
                ends.filter(|ends| ends.0 == cell).map(|ends| (ends.1, f64::from(link.cost)))
            });
            let moves = steps.map(move |step| (cell + step, self.cost_of(cell, step)));
            moves.chain(links).map(|(next, cost)| (next, (cost * UNITS) as u64))
        };
        dijkstra(&from, successors, |&cell| cell == to).map(|found| found.1 as f64 / UNITS)
    }
}
