//! Turning a path over cells into straight legs for a body to walk.

use super::grid::NavGrid;
use super::search::{Path, Turn};
use super::terrain::Terrain;
use glam::Vec2;

/// Two costs that differ by less than this share are taken to be equal.
const ROUNDING: f32 = 1e-5;

/// A shortcut keeps a body's sides off dearer ground, up to this share of a tile from its centre.
const MAX_MARGIN: f32 = 0.4;

/// A way for one body to go.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Where it turns and then where it ends.
    pub waypoints: Vec<Waypoint>,
    /// How far it walks. Links add nothing to this.
    pub length: f32,
    /// The length of bare ground that would cost as much.
    pub cost: f32,
    /// About how many nodes its search may have looked at. This depends only on the map and the question.
    pub work: u32,
}

/// A point of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// Where it is.
    pub at: Vec2,
    /// The index of the link that leads here from the point before. With none, a straight line does.
    pub link: Option<usize>,
}

impl From<Vec2> for Waypoint {
    fn from(at: Vec2) -> Self {
        Self { at, link: None }
    }
}

impl Waypoint {
    /// What it costs to get here from the point before.
    pub(super) fn cost_from(&self, terrain: Terrain, before: Vec2) -> f32 {
        self.link.map_or_else(|| terrain.line_cost(before, self.at), |link| terrain.link_cost(&terrain.links[link]))
    }
}

impl Route {
    pub(super) fn new(terrain: Terrain, mut from: Vec2, waypoints: Vec<Waypoint>) -> Self {
        let mut length = 0.0;
        let mut cost = 0.0;
        for waypoint in &waypoints {
            length += if waypoint.link.is_none() { from.distance(waypoint.at) } else { 0.0 };
            cost += waypoint.cost_from(terrain, from);
            from = waypoint.at;
        }
        Self { waypoints, length, cost, work: 0 }
    }

    /// The route from `from` along `path`, and then to `end` if there is one.
    pub(super) fn along(
        terrain: Terrain,
        grid: &NavGrid,
        path: &Path,
        from: Vec2,
        end: Option<Vec2>,
        radius: f32,
    ) -> Self {
        let points = |turns: &[Turn]| -> Vec<Waypoint> {
            let turns = corners(turns).map(|turn| Waypoint { at: grid.position(turn.cell), link: turn.link });
            turns.chain(end.map(Waypoint::from)).collect()
        };
        let smoothed = |points: &[Waypoint]| Self::new(terrain, from, smooth(terrain, from, points, radius));
        // What smoothing saves is spent first on staying clear of the corners of dear ground.
        if let Some(turns) = avoid_dear_corners(grid, &path.turns) {
            let wary = smoothed(&points(&turns));
            let [first, last] = [turns[0], turns[turns.len() - 1]].map(|turn| grid.position(turn.cell));
            let ends_cost = terrain.line_cost(from, first) + end.map_or(0.0, |end| terrain.line_cost(last, end));
            if wary.cost <= path.cost as f32 * grid.side + ends_cost {
                return wary;
            }
        }
        smoothed(&points(&path.turns))
    }
}

/// The turns, without those that lie on the straight line between their neighbours.
fn corners(turns: &[Turn]) -> impl Iterator<Item = &Turn> {
    turns.iter().enumerate().filter_map(|(index, turn)| {
        let (Some(before), Some(after)) = (turns[..index].last(), turns.get(index + 1)) else { return Some(turn) };
        let is_walked = turn.link.is_none() && after.link.is_none();
        let is_straight = (turn.cell - before.cell).perp_dot(after.cell - turn.cell) == 0;
        (!is_walked || !is_straight).then_some(turn)
    })
}

/// The turns, with two straight moves for each diagonal one that brushes a dearer cell. `None` if none does.
fn avoid_dear_corners(grid: &NavGrid, turns: &[Turn]) -> Option<Vec<Turn>> {
    if !grid.has_weights() {
        return None;
    }
    let mut wary = vec![*turns.first()?];
    for &[from, to] in turns.array_windows() {
        if to.link.is_none()
            && (to.cell - from.cell).abs().to_array() == [1, 1]
            && let [(cell, false), (_, true)] = grid.beside_diagonal(from.cell, to.cell)
        {
            wary.push(Turn { cell, link: None });
        }
        wary.push(to);
    }
    (wary.len() > turns.len()).then_some(wary)
}

/// Drops each point that the body can go straight past at no more cost.
fn smooth(terrain: Terrain, mut from: Vec2, points: &[Waypoint], radius: f32) -> Vec<Waypoint> {
    let mut kept = Vec::new();
    for &[point, next] in points.array_windows() {
        let is_walked = point.link.is_none() && next.link.is_none();
        if !is_walked || !is_shortcut(terrain, [from, point.at, next.at], radius) {
            from = point.at;
            kept.push(point);
        }
    }
    kept.extend(points.last());
    kept.dedup_by_key(|point| point.at);
    kept
}

/// Whether a body can walk straight from one point to another, and pay no more than it would by way of a third.
pub(super) fn is_shortcut(terrain: Terrain, [from, via, to]: [Vec2; 3], radius: f32) -> bool {
    if !terrain.tiles.passable(from, to, radius) {
        return false;
    }
    if terrain.is_uniform() || from == via {
        return true;
    }
    let most = (terrain.line_cost(from, via) + terrain.line_cost(via, to)) * (1.0 + ROUNDING);
    let margin = (to - from).normalize_or_zero().perp() * radius.min(MAX_MARGIN * terrain.tiles.side());
    [Vec2::ZERO, margin, -margin].into_iter().all(|offset| terrain.line_cost(from + offset, to + offset) <= most)
}

/// Whether a body can walk straight to a point and stand there.
pub(super) fn has_direct_path(terrain: Terrain, from: Vec2, to: Vec2, radius: f32) -> bool {
    terrain.tiles.passable(from, to, radius) && terrain.tiles.fits(to, radius)
}

/// Whether no way between two points could be cheaper than the straight line. Walls are not considered.
pub(super) fn is_line_cheapest(terrain: Terrain, from: Vec2, to: Vec2) -> bool {
    terrain.line_cost(from, to) <= terrain.lower_bound(from, to) * (1.0 + ROUNDING)
}
