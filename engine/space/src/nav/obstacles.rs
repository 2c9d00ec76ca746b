//! Planning round bodies that are too heavy to push.

use super::{Planner, Route, Terrain, Waypoint};
use crate::tiles::nearest_cell;
use crate::{Tile, Tiles, first_contact};
use glam::Vec2;

/// Bodies give a little, so a walker gets by an obstacle if this share of its radius is clear of it.
const CLEAR_SHARE: f32 = 0.75;

/// An obstacle counts as reaching at most this many tiles from its centre.
const MAX_REACH: f32 = 32.0;

/// A body that stands still and is hard to push aside.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    /// Its centre.
    pub at: Vec2,
    /// Its radius.
    pub radius: f32,
    /// Whether no effort of the walker's would move it.
    pub is_immovable: bool,
}

impl Obstacle {
    /// Whether it is in the way of a straight walk. A body that already touches it may move away.
    fn bars(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let reach = (self.radius + radius * CLEAR_SHARE).min(from.distance(self.at) * 0.99);
        first_contact(from, to - from, self.at, reach).is_some()
    }

    /// Makes a wall of each tile on which a body would run into it.
    fn wall_off(&self, tiles: &mut Tiles, radius: f32) {
        let reach = (self.radius + radius.min(tiles.side() / 2.0) * CLEAR_SHARE).min(MAX_REACH * tiles.side());
        for cell in tiles.cells_under(self.at - reach, self.at + reach) {
            if cell == tiles.cell_at(self.at) || tiles.centre(cell).distance(self.at) < reach {
                tiles.set(cell, Tile { solid: true, ..tiles.get(cell) });
            }
        }
    }
}

/// Whether any of the obstacles lies on a route.
pub(super) fn is_barred(route: &Route, mut from: Vec2, radius: f32, obstacles: &[Obstacle]) -> bool {
    route.waypoints.iter().any(|&Waypoint { at, link }| {
        let from = std::mem::replace(&mut from, at);
        link.is_none() && obstacles.iter().any(|obstacle| obstacle.bars(from, at, radius))
    })
}

/// The cheapest route that keeps off the tiles where the obstacles stand.
pub(super) fn route_round(
    terrain: Terrain,
    planner: &Planner,
    [from, to]: [Vec2; 2],
    radius: f32,
    obstacles: &[Obstacle],
) -> Option<Route> {
    let mut tiles = terrain.tiles.clone();
    for obstacle in obstacles {
        obstacle.wall_off(&mut tiles, radius);
    }
    let walled = Terrain { tiles: &tiles, ..terrain };

    // The body may be on one of the new walls, and must leave it on its own side.
    let is_clear = |to: Vec2| {
        terrain.tiles.passable(from, to, radius) && !obstacles.iter().any(|obstacle| obstacle.bars(from, to, radius))
    };
    let start = planner.with_grid(walled, radius, |grid| {
        let is_usable = |cell| grid.is_free(cell) && is_clear(grid.position(cell));
        nearest_cell(grid.locate(from), grid.size - 1, grid.width.min(4) + 2, is_usable).map(|cell| grid.position(cell))
    })?;
    let Route { mut waypoints, work, .. } = planner.route(walled, start, to, radius)?;
    waypoints.insert(0, start.into());

    // So may its goal.
    let end = waypoints[waypoints.len() - 1].at;
    if end != to && terrain.tiles.passable(end, to, radius) {
        let covers_goal = |obstacle: &Obstacle| obstacle.at.distance(to) < obstacle.radius + radius;
        if obstacles.iter().any(|obstacle| obstacle.bars(end, to, radius) && !covers_goal(obstacle)) {
            return None;
        }
        waypoints.push(to.into());
    }
    Some(Route { work, ..Route::new(terrain, from, waypoints) })
}
