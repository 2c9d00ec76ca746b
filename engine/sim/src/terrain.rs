//! The map as different entities find it: what is a wall to them, what slows them, and what they would go round.

use crate::{EntityId, World};
use defs::{MapDef, TileDef};
use space::{
    IVec2, Tile, Tiles, Vec2, ivec2,
    nav::{Planner, Route},
};

/// The mixes of a map's exceptions that are told apart. Any further mix finds the map as it is for everyone.
const MAX_TERRAINS: usize = 16;

/// The map for those who have one mix of the teams and tags in its tiles' `speeds`.
#[derive(Clone, Default)]
pub(crate) struct Terrain {
    /// A bit for each of the map's exceptions.
    mix: u16,
    /// What multiplies speed, by a tile's `kind`, where 0 is a wall. It is empty if no tile slows or speeds.
    pub paces: Vec<f32>,
    /// What a step counts as in a route, by `kind`.
    prices: Vec<f32>,
    /// Its walls, unless they are [`World::tiles`].
    pub walls: Option<Tiles>,
    pub planner: Planner,
    /// The same with every dear tile a wall too, if the legend has any.
    pub avoiding: Option<(Tiles, Planner)>,
}

impl Terrain {
    fn new(map: &MapDef, tiles: &Tiles, mix: u16) -> Self {
        let own: Vec<_> = (0..).zip(map.exceptions()).filter(|(bit, _)| mix >> bit & 1 == 1).map(|it| it.1).collect();
        let pace = |tile: &TileDef| {
            let excepted = own.iter().filter_map(|&word| tile.speeds.get(word).copied()).reduce(f32::min);
            excepted.unwrap_or(if tile.solid { 0.0 } else { tile.speed })
        };
        let by_kind = |of: &dyn Fn(&TileDef) -> f32| [1.0].into_iter().chain(map.legend.values().map(of)).collect();
        let (paces, prices): (Vec<_>, Vec<_>) = (by_kind(&pace), by_kind(&|tile| tile.cost / pace(tile)));
        let mut terrain = Self {
            mix,
            walls: (mix != 0).then(|| tiles.clone()),
            avoiding: prices
                .iter()
                .any(|&price| price > 1.0 && price.is_finite())
                .then(|| (tiles.clone(), Planner::default())),
            paces: if paces.iter().all(|&pace| pace == 0.0 || pace == 1.0) { Vec::new() } else { paces },
            prices,
            planner: Planner::default(),
        };
        if terrain.walls.is_some() || terrain.avoiding.is_some() {
            for cell in (0..tiles.size().y).flat_map(|y| (0..tiles.size().x).map(move |x| ivec2(x, y))) {
                terrain.set(cell, tiles.get(cell));
            }
        }
        terrain
    }

    pub fn set(&mut self, cell: IVec2, tile: Tile) {
        let price = self.prices[usize::from(tile.kind)];
        if let Some(walls) = &mut self.walls {
            walls.set(cell, Tile { solid: price.is_infinite(), ..tile });
        }
        if let Some((avoiding, _)) = &mut self.avoiding {
            avoiding.set(cell, Tile { solid: price > 1.0, ..tile });
        }
    }

    /// What the dear tiles of `route` add to its length.
    fn toll(&self, tiles: &Tiles, mut at: Vec2, route: &Route) -> f32 {
        let mut toll = 0.0;
        for &next in &route.waypoints {
            let samples = (at.distance(next) / tiles.side() * 4.0).ceil().min(1e5);
            for sample in 0..samples as u32 {
                let tile = tiles.get(tiles.cell_at(at.lerp(next, (sample as f32 + 0.5) / samples)));
                let price = Some(self.prices[usize::from(tile.kind)]).filter(|price| price.is_finite());
                toll += (price.unwrap_or(1.0) - 1.0).max(0.0) * at.distance(next) / samples;
            }
            at = next;
        }
        toll
    }
}

impl World {
    /// Starts again from [`World::tiles`]. Every entity must then be refitted.
    pub(crate) fn reset_terrains(&mut self) {
        self.exceptions = self.map_def().exceptions().into_iter().map(Into::into).collect();
        self.terrains = vec![Terrain::new(self.map_def(), &self.tiles, 0)];
        self.entities.values_mut().for_each(|entity| entity.terrain = 0);
    }

    /// Finds the terrain that the team and the tags of `id` now give it.
    pub(crate) fn choose_terrain(&mut self, id: EntityId) {
        if self.exceptions.is_empty() {
            return;
        }
        let team = self.team_of(id.into()).map(|team| self.team_name(team));
        let has = |word| team == Some(word) || self.has_tag(id, word);
        let mix = (0..).zip(&self.exceptions).filter(|(_, word)| has(word)).map(|(bit, _)| 1 << bit).sum();
        if self.terrains.len() < MAX_TERRAINS && self.terrains.iter().all(|terrain| terrain.mix != mix) {
            self.terrains.push(Terrain::new(self.map_def(), &self.tiles, mix));
        }
        let terrain = self.terrains.iter().position(|terrain| terrain.mix == mix).unwrap_or(0);
        self.entities.get_mut(id).expect("only the living are refitted").terrain = terrain as u8;
    }

    pub(crate) fn terrain(&self, of: Option<EntityId>) -> &Terrain {
        &self.terrains[of.and_then(|id| self.entities.get(id)).map_or(0, |entity| entity.terrain.into())]
    }

    /// The tiles as the entity `of` finds them, or anyone does, and what answers questions about routes over them.
    /// Asking never changes what the world does.
    #[inline]
    pub fn ground(&self, of: Option<EntityId>) -> (&Tiles, &Planner) {
        let terrain = self.terrain(of);
        (terrain.walls.as_ref().unwrap_or(&self.tiles), &terrain.planner)
    }

    /// What the tile at `at` multiplies the speed of `id` by.
    pub(crate) fn pace(&self, id: EntityId, at: Vec2) -> f32 {
        space::Ground { tiles: &self.tiles, paces: &self.terrain(Some(id)).paces }.pace(at)
    }

    /// The cheaper of the shortest way and the way that keeps off all dear tiles, and whether it is the second.
    pub fn route(&self, of: Option<EntityId>, from: Vec2, to: Vec2, radius: f32) -> Option<(Route, bool)> {
        let (terrain, (tiles, planner)) = (self.terrain(of), self.ground(of));
        let direct = planner.route(tiles, from, to, radius)?;
        let round = terrain.avoiding.as_ref().and_then(|(avoiding, planner)| {
            let toll = terrain.toll(tiles, from, &direct);
            let worth_asking = toll > 0.0 && avoiding.fits(from, radius) && !avoiding.get(avoiding.cell_at(to)).solid;
            worth_asking
                .then(|| planner.route(avoiding, from, to, radius))?
                .filter(|it| it.length < direct.length + toll)
        });
        Some(round.map_or((direct, false), |round| (round, true)))
    }
}
