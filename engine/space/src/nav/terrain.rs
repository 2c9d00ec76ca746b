//! What routes are planned over: walls, the cost of each tile, and links.

use crate::{Tiles, tiles::scatter};
use glam::{DVec2, IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// The most links that a terrain may have.
pub const MAX_LINKS: usize = 2048;

/// A tile or a link that costs less or more than this counts as costing this.
const LEAST_COST: f32 = 0.01;
const GREATEST_COST: f32 = 500_000.0;

/// A line that runs through a tile for less than this share of its side only touches its corner.
const SLIVER: f64 = 1e-3;

/// A one-way passage from one tile to another. It is shut while either of them is a wall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The tile where a body enters it.
    pub from: IVec2,
    /// The tile where the body comes out.
    pub to: IVec2,
    /// How many steps over bare ground it counts as.
    pub cost: f32,
}

/// A map as some sort of body finds it.
#[derive(Clone, Copy, Debug)]
pub struct Terrain<'a> {
    /// Its tiles, of which the solid ones are walls.
    pub tiles: &'a Tiles,
    /// What a step costs on each `kind` of tile, where bare ground costs 1. It is infinite for a kind that is always
    /// a wall, and it may be empty if every other kind costs 1.
    pub costs: &'a [f32],
    /// Its links.
    pub links: &'a [Link],
}

impl<'a> From<&'a Tiles> for Terrain<'a> {
    fn from(tiles: &'a Tiles) -> Self {
        Self { tiles, costs: &[], links: &[] }
    }
}

/// Brings the cost of a tile or a link into the range that searches can add up.
fn clamp_cost(cost: f32) -> f32 {
    cost.clamp(LEAST_COST, GREATEST_COST)
}

impl Terrain<'_> {
    /// What a step costs on one kind of tile.
    #[inline]
    pub(super) fn cost_of_kind(&self, kind: u8) -> f32 {
        self.costs.get(usize::from(kind)).filter(|cost| cost.is_finite()).map_or(1.0, |&cost| clamp_cost(cost))
    }

    /// What a step costs in a cell, if it is not a wall.
    #[inline]
    pub fn cost_in(&self, cell: IVec2) -> f32 {
        self.cost_of_kind(self.tiles.get(cell).kind)
    }

    /// The costs of the kinds of open tile that the map now has.
    fn present_costs(&self) -> impl Iterator<Item = f32> {
        let kinds = self.costs.iter().zip(self.tiles.kind_counts());
        kinds.filter(|&(cost, &count)| count > 0 && cost.is_finite()).map(|(&cost, _)| clamp_cost(cost))
    }

    /// What a step costs on the cheapest tile that the map now has.
    pub(super) fn least_cost(&self) -> f32 {
        self.present_costs().reduce(f32::min).unwrap_or(1.0)
    }

    /// Whether all of its open tiles cost the same.
    #[inline]
    pub fn is_uniform(&self) -> bool {
        let mut costs = self.present_costs();
        costs.next().is_none_or(|first| costs.all(|cost| cost == first))
    }

    /// Whether the cheapest way to anywhere is a straight line.
    #[inline]
    pub fn is_open(&self) -> bool {
        !self.tiles.has_walls() && self.links.is_empty() && self.is_uniform()
    }

    /// A hash of its walls, its kinds of tile and its links. Records hold it, so its formula must stay as it is.
    pub(super) fn fingerprint(&self) -> u64 {
        let kinds = if self.costs.is_empty() { 0 } else { self.tiles.kinds_hash() };
        let numbers = self
            .links
            .iter()
            .flat_map(|link| [link.from.x, link.from.y, link.to.x, link.to.y, link.cost.to_bits() as i32]);
        numbers.fold(self.tiles.walls_hash() ^ kinds, |hash, number| scatter(hash ^ number as u64))
    }

    /// Whether neither end of a link is a wall.
    pub fn is_link_open(&self, link: &Link) -> bool {
        !self.tiles.get(link.from).solid && !self.tiles.get(link.to).solid
    }

    /// What a link costs, in pixels of bare ground.
    pub(super) fn link_cost(&self, link: &Link) -> f32 {
        self.steps_of_link(link) * self.tiles.side()
    }

    /// How many steps over bare ground a link counts as. A flood needs it to cost no less than some move does.
    pub(super) fn steps_of_link(&self, link: &Link) -> f32 {
        let cheapest = || self.costs.iter().copied().fold(1.0, f32::min);
        clamp_cost(if link.cost >= 1.0 { link.cost } else { link.cost.max(cheapest()) })
    }

    /// No way between two points costs less than this, in pixels of bare ground.
    pub(super) fn lower_bound(&self, from: Vec2, to: Vec2) -> f32 {
        let least_cost = self.least_cost();
        // A wide body enters and leaves a link up to a tile from the middle of its end.
        let walk =
            |at: Vec2, end: IVec2| (at.distance(self.tiles.centre(end)) - self.tiles.side()).max(0.0) * least_cost;
        let mut to_entry = f32::INFINITY;
        let mut from_entry = f32::INFINITY;
        for link in self.links {
            to_entry = to_entry.min(walk(from, link.from));
            from_entry = from_entry.min(self.link_cost(link) + walk(to, link.to));
        }
        (from.distance(to) * least_cost).min(to_entry + from_entry)
    }

    /// What it costs to walk a straight line that meets no wall, in pixels of bare ground.
    pub fn line_cost(&self, from: Vec2, to: Vec2) -> f32 {
        if self.is_uniform() {
            return from.distance(to) * self.least_cost();
        }
        let side = f64::from(self.tiles.side());
        let bounds = self.tiles.size().as_dvec2();
        // What lies outside the map is left out, so that the work depends only on the map's size.
        let [start, end] = [from, to].map(|point| (point.as_dvec2() / side).max(DVec2::ZERO).min(bounds));
        let (direction, length) = (end - start).normalize_and_length();
        let step = direction.signum().as_ivec2();
        let between_edges = direction.abs().recip();
        let mut cell = start.as_ivec2();
        // How far along the line it next crosses into another column, and into another row.
        let mut next_edge = ((cell + step.max(IVec2::ZERO)).as_dvec2() - start).abs() * between_edges;
        next_edge = DVec2::select(direction.cmpeq(DVec2::ZERO), DVec2::INFINITY, next_edge);
        let mut walked = 0.0;
        let mut total = 0.0;
        while walked < length {
            let axis = usize::from(next_edge.y < next_edge.x);
            let reached = next_edge[axis].min(length);
            if reached - walked > SLIVER {
                total += (reached - walked) * f64::from(self.cost_in(cell));
            }
            walked = reached;
            cell[axis] += step[axis];
            next_edge[axis] += between_edges[axis];
        }
        (total * side) as f32
    }
}
