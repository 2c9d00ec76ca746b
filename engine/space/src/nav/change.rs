//! What a changed tile or link means to the routes that were planned before it.

use super::terrain::Terrain;
use glam::IVec2;
use pathfinding::prelude::dijkstra_reach;
use serde::{Deserialize, Serialize};

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The way round a wall that is being removed is looked for within this many tiles of it.
const DETOUR_RANGE: i32 = 6;

/// A change to a terrain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// A tile has become dearer or a wall, or a link from it has gone.
    Dearer(IVec2),
    /// A tile has become cheaper or open, or a link from it has been made. This is about the most that it can save a
    /// body no wider than a tile, in steps over bare ground.
    Cheaper(IVec2, f32),
    /// Too much has changed to tell.
    Everything,
}

impl Change {
    /// What it is for `tile` of `terrain` to take a new `cost`, which is infinite for a wall. `None` if it has that cost.
    pub fn of_tile(terrain: Terrain, tile: IVec2, cost: f32) -> Option<Self> {
        let old = if terrain.tiles.get(tile).solid { f32::INFINITY } else { terrain.cost_in(tile) };
        if cost >= old {
            return (cost > old).then_some(Self::Dearer(tile));
        }
        // The way through a wall that has gone takes two steps.
        let saving = if old.is_finite() {
            (old - cost) * std::f32::consts::SQRT_2
        } else {
            (detour_round(terrain, tile) - 2.0).max(1.0)
        };
        Some(Self::Cheaper(tile, saving))
    }

    /// What it is for a link to be made from `tile`.
    pub fn of_new_link(tile: IVec2) -> Self {
        Self::Cheaper(tile, f32::MAX)
    }
}

/// What it costs to get from one open side of a wall to the farthest other, or `f32::MAX` if no way is near.
fn detour_round(terrain: Terrain, wall: IVec2) -> f32 {
    if terrain.links.iter().any(|link| link.from == wall || link.to == wall) {
        return f32::MAX;
    }
    let is_open = |&tile: &IVec2| {
        let is_on_map = tile.cmpge(IVec2::ZERO).all() && tile.cmplt(terrain.tiles.size()).all();
        is_on_map && (tile - wall).abs().max_element() <= DETOUR_RANGE && !terrain.tiles.get(tile).solid
    };
    let neighbours = |tile: IVec2| SIDES.into_iter().map(move |side| tile + side).filter(is_open);
    let sides: Vec<IVec2> = neighbours(wall).collect();
    let Some(first) = sides.first() else { return 0.0 };
    let steps = |&tile: &IVec2| neighbours(tile).map(|next| (next, terrain.cost_in(next).ceil() as u32));
    let mut reached = dijkstra_reach(first, steps).filter(|item| sides.contains(&item.node));
    reached.nth(sides.len() - 1).map_or(f32::MAX, |last| last.total_cost as f32)
}
