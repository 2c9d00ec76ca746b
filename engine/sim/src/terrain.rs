//! The map as one sort of entity finds it: what is a wall to it, what slows it, and what it would go round.

use defs::{MapDef, TileDef};
use space::{
    IVec2, Tile, Tiles, Vec2, ivec2,
    nav::{Planner, Route},
};

/// The map for those who have one mix of the teams and tags that its tiles' `speeds` make exceptions for.
#[derive(Clone)]
pub(crate) struct Terrain {
    /// A bit for each of the map's exceptions.
    pub mix: u16,
    /// What multiplies speed, by a tile's `kind`, where 0 is a wall. It is empty if no tile slows or speeds.
    pub paces: Vec<f32>,
    /// What a step costs in a route, by `kind`. A tile is costly if that is over 1.
    costs: Vec<f32>,
    /// Its walls, unless they are the map's own.
    pub walls: Option<Tiles>,
    pub planner: Planner,
    /// The same with every costly tile a wall too, if the legend has any.
    pub avoiding: Option<(Tiles, Planner)>,
}

/// Every cell of a grid of `size`, row by row.
pub(crate) fn cells(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

impl Terrain {
    pub fn new(map: &MapDef, tiles: &Tiles, mix: u16) -> Self {
        let in_mix = (0..).zip(map.exceptions()).filter(|(bit, _)| mix >> bit & 1 == 1);
        let exceptions: Vec<&str> = in_mix.map(|(_, name)| name).collect();
        let pace = |tile: &TileDef| {
            let slowest = exceptions.iter().filter_map(|&name| tile.speeds.get(name).copied()).reduce(f32::min);
            slowest.unwrap_or(if tile.solid { 0.0 } else { tile.speed })
        };
        let mut paces: Vec<_> = map.tilemap.kinds.iter().map(pace).collect();
        let costs: Vec<_> = map.tilemap.kinds.iter().map(|tile| tile.cost / pace(tile)).collect();
        if paces.iter().all(|&pace| pace == 0.0 || pace == 1.0) {
            paces.clear();
        }
        let has_costly_tiles = costs.iter().any(|&cost| cost > 1.0 && cost.is_finite());
        let mut terrain = Self {
            mix,
            paces,
            costs,
            walls: (mix != 0).then(|| tiles.clone()),
            planner: Planner::default(),
            avoiding: has_costly_tiles.then(|| (tiles.clone(), Planner::default())),
        };
        if terrain.walls.is_some() || terrain.avoiding.is_some() {
            for cell in cells(tiles.size()) {
                terrain.set(cell, tiles.get(cell));
            }
        }
        terrain
    }

    /// Follows a change to one of the map's tiles.
    pub fn set(&mut self, cell: IVec2, tile: Tile) {
        let cost = self.costs[usize::from(tile.kind)];
        if let Some(walls) = &mut self.walls {
            walls.set(cell, Tile { solid: cost.is_infinite(), ..tile });
        }
        if let Some((walls, _)) = &mut self.avoiding {
            walls.set(cell, Tile { solid: cost > 1.0, ..tile });
        }
    }

    /// The cheaper of the shortest way over `tiles` and the way that avoids all costly tiles, and whether it is the
    /// second.
    pub fn route(&self, tiles: &Tiles, from: Vec2, to: Vec2, radius: f32) -> Option<(Route, bool)> {
        let direct = self.planner.route(tiles, from, to, radius)?;
        if let Some((walls, planner)) = &self.avoiding {
            let extra_cost = self.extra_cost(tiles, from, &direct);
            let ends_are_clear = || walls.fits(from, radius) && !walls.get(walls.cell_at(to)).solid;
            if extra_cost > 0.0
                && ends_are_clear()
                && let Some(detour) = planner.route(walls, from, to, radius)
                && detour.length < direct.length + extra_cost
            {
                return Some((detour, true));
            }
        }
        Some((direct, false))
    }

    /// What the costly tiles of `route` add to its length, sampled four times a tile.
    fn extra_cost(&self, tiles: &Tiles, mut at: Vec2, route: &Route) -> f32 {
        let mut extra = 0.0;
        for &next in &route.waypoints {
            let samples = (at.distance(next) / tiles.side() * 4.0).ceil().min(1e5);
            for sample in 0..samples as u32 {
                let tile = tiles.get(tiles.cell_at(at.lerp(next, (sample as f32 + 0.5) / samples)));
                let cost = Some(self.costs[usize::from(tile.kind)]).filter(|cost| cost.is_finite());
                extra += (cost.unwrap_or(1.0) - 1.0).max(0.0) * at.distance(next) / samples;
            }
            at = next;
        }
        extra
    }
}
