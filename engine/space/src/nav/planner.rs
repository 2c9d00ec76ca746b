//! Questions about routes, for a body of any radius.

use super::flee::FleeSearch;
use super::grid::{Area, NavGrid};
use super::landmarks::Landmarks;
use super::regions::Regions;
use super::search::Search;
use super::subgoals::Subgoals;
use crate::Tiles;
use glam::{IVec2, Vec2};
use rand::Rng;
use std::sync::{Arc, Mutex, PoisonError};

/// How many body widths are cached at once.
const MAX_CACHES: usize = 8;

/// The most nodes that landmarks are measured over after one search.
const MAX_LANDMARK_WORK: usize = 1500;

/// A way for one body to go.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Where it turns and then where it ends, each in a straight line from the last.
    pub waypoints: Vec<Vec2>,
    /// How far it walks.
    pub length: f32,
}

impl Route {
    fn new(from: Vec2, waypoints: Vec<Vec2>) -> Self {
        let mut at = from;
        let mut length = 0.0;
        for &next in &waypoints {
            length += at.distance(next);
            at = next;
        }
        Self { waypoints, length }
    }
}

/// Finds routes. Every answer depends only on the tiles and the question.
///
/// It holds only a cache, which is brought up to date with whatever tiles it is given. Clones share that cache, it need
/// not be saved, and no question changes the answer to a later one.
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
    pub fn prepare(&self, tiles: &Tiles, radius: f32) {
        self.with_cache(tiles, radius, |cache| cache.measure(usize::MAX));
    }

    /// The way from one point to another.
    ///
    /// If an end is in a wall, the nearest free cell is used instead. The last waypoint is as near to `to` as the body
    /// can get from there.
    pub fn route(&self, tiles: &Tiles, from: Vec2, to: Vec2, radius: f32) -> Option<Route> {
        let to = clamp_to_map(tiles, to);
        if has_direct_path(tiles, from, to, radius) {
            return Some(Route::new(from, vec![to]));
        }
        let mut points: Vec<Vec2> = self.with_cache(tiles, radius, |cache| {
            let ends = cache.ends(tiles, from, to, radius)?;
            Some(cache.path(ends)?.into_iter().map(|cell| cache.grid.position(cell)).collect())
        })?;
        let last = *points.last()?;
        if !tiles.get(tiles.cell_at(to)).solid {
            let hit = if has_direct_path(tiles, last, to, radius) { None } else { tiles.sweep(last, to, radius) };
            points.push(hit.map_or(to, |hit| last.lerp(to, hit.fraction)));
        }
        Some(Route::new(from, smooth(tiles, from, &points, radius)))
    }

    /// The turning points of the shortest path in eight directions that `route` smooths, both ends included.
    ///
    /// A body wider than a tile is placed by the top left cell of those it covers.
    pub fn path(&self, tiles: &Tiles, from: IVec2, to: IVec2, radius: f32) -> Option<Vec<IVec2>> {
        self.with_cache(
            tiles,
            radius,
            |cache| if cache.are_connected(from, to) { cache.path([from, to]) } else { None },
        )
    }

    /// Whether there is a `route`. It needs no search.
    pub fn reachable(&self, tiles: &Tiles, from: Vec2, to: Vec2, radius: f32) -> bool {
        let to = clamp_to_map(tiles, to);
        self.with_cache(tiles, radius, |cache| cache.ends(tiles, from, to, radius).is_some())
            || has_direct_path(tiles, from, to, radius)
    }

    /// The centre of the free cell that a route from this point would start on.
    pub fn nearest_cell(&self, tiles: &Tiles, at: Vec2, radius: f32) -> Option<Vec2> {
        self.with_cache(tiles, radius, |WidthCache { grid, .. }| {
            Some(grid.position(grid.nearest_free_cell(tiles, at, radius)?))
        })
    }

    /// The centre of a random free cell that a body can reach, at most `within` from it along either axis.
    pub fn random_spot(&self, tiles: &Tiles, from: Vec2, radius: f32, within: f32, rng: &mut impl Rng) -> Option<Vec2> {
        self.with_cache(tiles, radius, |WidthCache { grid, regions, .. }| {
            let region = regions.of(grid.nearest_free_cell(tiles, from, radius)?);
            let low = grid.locate(from - within).ceil().as_ivec2().max(IVec2::ZERO);
            let high = grid.locate(from + within).floor().as_ivec2().min(grid.size - 1);
            if low.cmpgt(high).any() {
                return None;
            }
            let cell = regions.pick(region, Area { low, high }, rng)?;
            Some(grid.position(cell))
        })
    }

    /// Where to run from some threats, looking `range` ahead by path.
    ///
    /// It picks a cell that the body reaches before they do and that is far from them, preferring one that is not a
    /// dead end. It returns `None` if no threat can reach the body within `range`.
    pub fn flee(&self, tiles: &Tiles, from: Vec2, radius: f32, threats: &[Vec2], range: f32) -> Option<Vec2> {
        self.with_cache(tiles, radius, |WidthCache { grid, flee_search, .. }| {
            let threats: Vec<IVec2> =
                threats.iter().filter_map(|&at| grid.nearest_free_cell(tiles, at, radius)).collect();
            let start = grid.nearest_free_cell(tiles, from, radius)?;
            let refuge = flee_search.find(grid, start, &threats, range / tiles.side())?;
            Some(grid.position(refuge))
        })
    }

    fn with_cache<T>(&self, tiles: &Tiles, radius: f32, ask: impl FnOnce(&mut WidthCache) -> T) -> T {
        // All bodies that are too wide for the map share one cache.
        let width = tiles.width_of(radius).min(tiles.size().min_element() + 1);
        let mut caches = self.caches.lock().unwrap_or_else(PoisonError::into_inner);
        match caches.iter().position(|cache| cache.grid.width == width && cache.grid.has_shape_of(tiles)) {
            Some(found) => caches[..=found].rotate_right(1),
            None => {
                caches.truncate(MAX_CACHES - 1);
                caches.insert(0, WidthCache::new(NavGrid::new(tiles, width)));
            }
        }
        caches[0].sync(tiles);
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

    fn sync(&mut self, tiles: &Tiles) {
        let changed = self.grid.sync(tiles);
        if !changed.is_empty() {
            for area in changed {
                self.graph.repair(&self.grid, area);
            }
            self.regions = Regions::new(&self.grid);
            self.landmarks.clear();
        }
    }

    fn are_connected(&self, from: IVec2, to: IVec2) -> bool {
        self.grid.is_free(from) && self.grid.is_free(to) && self.regions.of(from) == self.regions.of(to)
    }

    /// The free cells to use for two points, if a path joins them.
    fn ends(&self, tiles: &Tiles, from: Vec2, to: Vec2, radius: f32) -> Option<[IVec2; 2]> {
        let from = self.grid.nearest_free_cell(tiles, from, radius)?;
        let to = self.grid.nearest_free_cell(tiles, to, radius)?;
        self.are_connected(from, to).then_some([from, to])
    }

    fn path(&mut self, ends: [IVec2; 2]) -> Option<Vec<IVec2>> {
        let path = self.search.run(&self.grid, &mut self.graph, &self.landmarks, ends);
        // Measuring landmarks takes no more work than the search did, so a map that keeps changing wastes little on it.
        self.measure(self.search.expanded.min(MAX_LANDMARK_WORK));
        path
    }

    fn measure(&mut self, nodes: usize) {
        if self.landmarks.is_unstarted()
            && let Some(cell) = self.regions.cell_in_largest()
        {
            self.landmarks.begin(&self.grid, &mut self.graph, cell);
        }
        self.landmarks.advance(&self.grid, &mut self.graph, nodes);
    }
}

/// The nearest point of the grid.
pub(super) fn clamp_to_map(tiles: &Tiles, at: Vec2) -> Vec2 {
    at.min(tiles.size().as_vec2() * tiles.side() - tiles.skin()).max(Vec2::ZERO)
}

/// Whether a body can walk straight to a point and stand there.
pub(super) fn has_direct_path(tiles: &Tiles, from: Vec2, to: Vec2, radius: f32) -> bool {
    tiles.passable(from, to, radius) && tiles.fits(to, radius)
}

/// Drops each point that the body can sweep straight past.
fn smooth(tiles: &Tiles, mut from: Vec2, points: &[Vec2], radius: f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for pair in points.windows(2) {
        if !tiles.passable(from, pair[1], radius) {
            from = pair[0];
            kept.push(from);
        }
    }
    kept.extend(points.last());
    kept.dedup();
    kept
}
