//! Questions about routes, for a body of any radius.

use super::flee::FleeSearch;
use super::grid::{Area, NavGrid};
use super::landmarks::Landmarks;
use super::regions::Regions;
use super::route::{Route, has_direct_path, is_line_cheapest};
use super::search::{Path, Search};
use super::subgoals::{Subgoals, Touched};
use super::terrain::Terrain;
use super::weight::Weight;
use crate::Tiles;
use glam::{IVec2, Vec2};
use rand::Rng;
use rustc_hash::FxHashSet;
use std::sync::{Arc, Mutex, PoisonError};

/// How many body widths are cached at once.
const MAX_CACHES: usize = 8;

/// For each node that a search expands, landmarks are measured over this many. The two take about as long.
const LANDMARK_WORK_PER_NODE: usize = 2;

/// The most nodes that they are measured over after one search, which takes about two milliseconds.
const MAX_LANDMARK_WORK: usize = 32_768;

/// Finds routes. Every answer depends only on the terrain and the question.
///
/// It holds only a cache, which is brought up to date with whatever terrain it is given. Clones share that cache, it
/// need not be saved, and no question changes the answer to a later one.
#[derive(Clone, Debug, Default)]
pub struct Planner {
    /// One cache for each body width, with the most recently used first.
    caches: Arc<Mutex<Vec<WidthCache>>>,
}

/// All that is known of the map for one width of body.
#[derive(Debug)]
struct WidthCache {
    grid: NavGrid,
    regions: Regions,
    graph: Subgoals,
    landmarks: Landmarks,
    search: Search,
    flee_search: FleeSearch,
}

impl Planner {
    /// Fills the cache now, where searches would otherwise each fill a little of it.
    pub fn prepare(&self, terrain: Terrain, radius: f32) {
        self.with_cache(terrain, radius, |cache| cache.measure(usize::MAX));
    }

    /// The cheapest way from one point to another.
    ///
    /// If an end is in a wall, the nearest free cell is used instead. The last waypoint is as near to `to` as the body
    /// can get from there.
    pub fn route(&self, terrain: Terrain, from: Vec2, to: Vec2, radius: f32) -> Option<Route> {
        let to = clamp_to_map(terrain.tiles, to);
        let direct = || Route::new(terrain, from, vec![to.into()]);
        let can_go_direct = has_direct_path(terrain, from, to, radius);
        if can_go_direct && is_line_cheapest(terrain, from, to) {
            return Some(direct());
        }
        let searched = self.with_cache(terrain, radius, |cache| cache.route(terrain, from, to, radius));
        if !can_go_direct {
            return searched;
        }
        let direct = Route { work: searched.as_ref().map_or(0, |route| route.work), ..direct() };
        Some(searched.filter(|route| route.cost < direct.cost).unwrap_or(direct))
    }

    /// The cheapest path in eight directions, which `route` smooths.
    ///
    /// A body wider than a tile is placed by the top left cell of those it covers.
    pub fn path(&self, terrain: Terrain, from: IVec2, to: IVec2, radius: f32) -> Option<Path> {
        self.with_cache(terrain, radius, |cache| cache.has_path(from, to).then(|| cache.path(terrain, [from, to]))?)
    }

    /// Whether there is a `route`. It needs no search.
    pub fn reachable(&self, terrain: Terrain, from: Vec2, to: Vec2, radius: f32) -> bool {
        let to = clamp_to_map(terrain.tiles, to);
        self.with_cache(terrain, radius, |cache| cache.ends(terrain.tiles, from, to, radius).is_some())
            || has_direct_path(terrain, from, to, radius)
    }

    /// The centre of the free cell that a route from this point would start on.
    pub fn nearest_cell(&self, terrain: Terrain, at: Vec2, radius: f32) -> Option<Vec2> {
        self.with_cache(terrain, radius, |WidthCache { grid, .. }| {
            Some(grid.position(grid.nearest_free_cell(terrain.tiles, at, radius)?))
        })
    }

    /// Where a body stands as it enters or leaves a link at `tile`, if it fits there.
    pub fn link_end(&self, terrain: Terrain, tile: IVec2, radius: f32) -> Option<Vec2> {
        self.with_grid(terrain, radius, |grid| Some(grid.position(grid.cell_covering(tile)?)))
    }

    /// The centre of a random free cell that a body can reach, at most `within` from it along either axis.
    pub fn random_spot(
        &self,
        terrain: Terrain,
        from: Vec2,
        radius: f32,
        within: f32,
        rng: &mut impl Rng,
    ) -> Option<Vec2> {
        self.with_cache(terrain, radius, |WidthCache { grid, regions, .. }| {
            let start = grid.nearest_free_cell(terrain.tiles, from, radius)?;
            let low = grid.locate(from - within).ceil().as_ivec2().max(IVec2::ZERO);
            let high = grid.locate(from + within).floor().as_ivec2().min(grid.size - 1);
            if low.cmpgt(high).any() {
                return None;
            }
            let cell = regions.pick(start, Area { low, high }, rng)?;
            Some(grid.position(cell))
        })
    }

    /// Where to run from some threats, looking `range` ahead by path.
    ///
    /// It picks a cell that the body reaches before they do and that is far from them, preferring one that is not a
    /// dead end and not beyond dear ground. It returns `None` if no threat can reach the body within `range`.
    pub fn flee(&self, terrain: Terrain, from: Vec2, radius: f32, threats: &[Vec2], range: f32) -> Option<Vec2> {
        let tiles = terrain.tiles;
        self.with_cache(terrain, radius, |WidthCache { grid, flee_search, .. }| {
            let threats: Vec<IVec2> =
                threats.iter().filter_map(|&at| grid.nearest_free_cell(tiles, at, radius)).collect();
            let start = grid.nearest_free_cell(tiles, from, radius)?;
            let refuge = flee_search.find(grid, start, &threats, range / tiles.side())?;
            Some(grid.position(refuge))
        })
    }

    /// Answers a question about the grid for one radius.
    pub(super) fn with_grid<T>(&self, terrain: Terrain, radius: f32, ask: impl FnOnce(&NavGrid) -> T) -> T {
        self.with_cache(terrain, radius, |cache| ask(&cache.grid))
    }

    fn with_cache<T>(&self, terrain: Terrain, radius: f32, ask: impl FnOnce(&mut WidthCache) -> T) -> T {
        // All bodies that are too wide for the map share one cache.
        let width = terrain.tiles.width_of(radius).min(terrain.tiles.size().min_element() + 1);
        let mut caches = self.caches.lock().unwrap_or_else(PoisonError::into_inner);
        match caches.iter().position(|cache| cache.grid.width == width) {
            Some(found) => caches[..=found].rotate_right(1),
            None => {
                caches.truncate(MAX_CACHES - 1);
                caches.insert(0, WidthCache::new(NavGrid::new(terrain, width)));
            }
        }
        caches[0].sync(terrain);
        ask(&mut caches[0])
    }
}

impl WidthCache {
    fn new(grid: NavGrid) -> Self {
        Self {
            regions: Regions::new(&grid),
            graph: Subgoals::new(&grid),
            grid,
            landmarks: Landmarks::default(),
            search: Search::default(),
            flee_search: FleeSearch::default(),
        }
    }

    fn sync(&mut self, terrain: Terrain) {
        if self.grid.is_current(terrain) {
            return;
        }
        let Some(changes) = self.grid.changes(terrain) else {
            *self = Self::new(NavGrid::new(terrain, self.grid.width));
            return;
        };
        let Self { grid, graph, .. } = self;
        let mut touched = Touched::default();
        let areas: Vec<Area> = changes.iter().map(|&area| grid.around(area)).collect();
        graph.follow_change(grid, &areas, &mut touched, |grid| grid.repair(terrain.tiles, &changes));

        let jumps = grid.find_jumps(terrain);
        let [old, new] = [grid.jumps(), &jumps]
            .map(|jumps| jumps.iter().map(|it| (it.from, it.to, it.cost)).collect::<FxHashSet<_>>());
        let moved = old.symmetric_difference(&new).flat_map(|&(from, to, _)| [from, to]);
        let ends: Vec<Area> = moved.map(|end| Area { low: end, high: end }).collect();
        graph.follow_change(grid, &ends, &mut touched, |grid| grid.set_jumps(terrain.links, jumps));

        if !areas.is_empty() || !ends.is_empty() {
            self.regions.repair(grid, &changes);
            self.landmarks.repair(grid, graph, touched);
        }
    }

    fn has_path(&self, from: IVec2, to: IVec2) -> bool {
        self.grid.is_free(from) && self.grid.is_free(to) && self.regions.has_path(from, to)
    }

    /// The free cells to use for two points, if a path joins them.
    fn ends(&self, tiles: &Tiles, from: Vec2, to: Vec2, radius: f32) -> Option<[IVec2; 2]> {
        let from = self.grid.nearest_free_cell(tiles, from, radius)?;
        let to = self.grid.nearest_free_cell(tiles, to, radius)?;
        self.has_path(from, to).then_some([from, to])
    }

    fn route(&mut self, terrain: Terrain, from: Vec2, to: Vec2, radius: f32) -> Option<Route> {
        let tiles = terrain.tiles;
        let ends = self.ends(tiles, from, to, radius)?;
        let path = self.path(terrain, ends)?;
        let last = self.grid.position(ends[1]);
        let end = (!tiles.get(tiles.cell_at(to)).solid).then(|| {
            let hit = if has_direct_path(terrain, last, to, radius) { None } else { tiles.sweep(last, to, radius) };
            hit.map_or(to, |hit| last.lerp(to, hit.fraction))
        });
        Some(Route {
            work: self.work_of(terrain, &path),
            ..Route::along(terrain, &self.grid, &path, from, end, radius)
        })
    }

    /// About how many nodes a search for `path` looks at with no landmarks. They are those of an ellipse round its ends,
    /// which is the wider the more that it costs over a straight line.
    fn work_of(&self, terrain: Terrain, path: &Path) -> u32 {
        let ends = [path.turns[0], path.turns[path.turns.len() - 1]].map(|turn| self.grid.position(turn.cell));
        let least_cost = f64::from(terrain.least_cost());
        let excess = (path.cost - f64::from(terrain.lower_bound(ends[0], ends[1]) / self.grid.side)).max(0.0);
        let share = path.cost * excess / (least_cost * least_cost) / f64::from(self.grid.size.element_product());
        (share.min(1.0) * self.graph.node_count() as f64) as u32 + path.turns.len() as u32
    }

    fn path(&mut self, terrain: Terrain, ends: [IVec2; 2]) -> Option<Path> {
        let lightest = Weight::of(terrain.least_cost());
        let path = self.search.run(&self.grid, &mut self.graph, &self.landmarks, lightest, ends);
        // Landmarks get as much time as the search took, so a map that is seldom searched wastes little on them.
        self.measure((self.search.expanded() * LANDMARK_WORK_PER_NODE).min(MAX_LANDMARK_WORK));
        path
    }

    fn measure(&mut self, nodes: usize) {
        self.landmarks.advance(&self.grid, &mut self.graph, nodes, || self.regions.cell_in_largest(&self.grid));
    }
}

/// The nearest point of the grid.
pub(super) fn clamp_to_map(tiles: &Tiles, at: Vec2) -> Vec2 {
    at.min(tiles.size().as_vec2() * tiles.side() - tiles.skin()).max(Vec2::ZERO)
}
