//! The map as one sort of entity finds it: what is a wall to it, what slows it, and which links it can take.

use crate::links::Links;
use defs::{MapDef, TileDef};
use space::{
    IVec2, Tile, Tiles, Vec2, ivec2,
    nav::{self, Change, Link, Planner},
};
use std::sync::Arc;

/// If more tiles and links than this change between two ticks, every route is taken to be out of date.
pub(crate) const MAX_CHANGES: usize = 64;

/// A link with no `cost` counts as the way that a body of this speed walks in its `seconds`.
const WALKING_SPEED: f32 = 120.0;

/// The map for those who have one mix of the teams and tags that its tiles and links make exceptions for.
#[derive(Clone)]
pub(crate) struct Terrain {
    /// A bit for each of the map's exceptions.
    pub mix: u16,
    /// The names of those.
    pub exceptions: Vec<Arc<str>>,
    /// What multiplies speed, by a tile's `kind`, where 0 is a wall. It is empty if no tile slows or speeds.
    pub paces: Vec<f32>,
    /// What a step costs in a route, by `kind`. It is infinite for a wall.
    costs: Vec<f32>,
    /// Whether any of those is neither 1 nor infinite.
    has_costs: bool,
    /// Its walls, unless they are the map's own.
    walls: Option<Tiles>,
    /// Each way of each link that it can take, sorted by the row where it is entered, and the name of each.
    links: Vec<Link>,
    link_names: Vec<Arc<str>>,
    pub planner: Planner,
    /// What has changed that its walkers have yet to be told of.
    pub changes: Vec<Change>,
}

/// Every cell of a grid of `size`, row by row.
pub(crate) fn cells(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

impl Terrain {
    /// The terrain for those who have the `exceptions` in `mix`.
    pub fn new(map: &MapDef, tiles: &Tiles, links: &Links, mix: u16, exceptions: Vec<Arc<str>>) -> Self {
        let own_pace =
            |tile: &TileDef| exceptions.iter().filter_map(|name| tile.speeds.get(&**name).copied()).reduce(f32::min);
        let pace = |tile: &TileDef| own_pace(tile).unwrap_or(if tile.solid { 0.0 } else { tile.speed });
        let cost =
            |tile: &TileDef| if pace(tile) > 0.0 { (tile.cost / pace(tile)).min(f32::MAX) } else { f32::INFINITY };
        let kinds = &map.tilemap.kinds;
        let mut paces: Vec<_> = kinds.iter().map(pace).collect();
        let costs: Vec<_> = kinds.iter().map(cost).collect();
        if paces.iter().all(|&pace| pace == 0.0 || pace == 1.0) {
            paces.clear();
        }
        let walls = kinds.iter().any(|tile| own_pace(tile).is_some()).then(|| {
            let mut walls = tiles.clone();
            for cell in cells(tiles.size()) {
                walls.set(cell, as_found(&costs, tiles.get(cell)));
            }
            walls
        });
        let mut terrain = Self {
            mix,
            exceptions,
            paces,
            has_costs: costs.iter().any(|&cost| cost != 1.0 && cost.is_finite()),
            costs,
            walls,
            links: Vec::new(),
            link_names: Vec::new(),
            planner: Planner::default(),
            changes: Vec::new(),
        };
        terrain.list_links(tiles, links);
        terrain
    }

    /// The map's `tiles`, with the walls that they have here.
    #[inline]
    pub fn walls<'a>(&'a self, tiles: &'a Tiles) -> &'a Tiles {
        self.walls.as_ref().unwrap_or(tiles)
    }

    /// What its routes are planned over.
    #[inline]
    pub fn for_routes<'a>(&'a self, tiles: &'a Tiles) -> nav::Terrain<'a> {
        nav::Terrain {
            tiles: self.walls(tiles),
            costs: if self.has_costs { &self.costs } else { &[] },
            links: &self.links,
        }
    }

    /// Follows a change that is about to be made to one of the map's `tiles`.
    pub fn set(&mut self, tiles: &Tiles, cell: IVec2, tile: Tile) {
        if !self.changes.ends_with(&[Change::Everything]) {
            let change = Change::of_tile(self.for_routes(tiles), cell, self.costs[usize::from(tile.kind)]);
            self.note_changes(change);
        }
        if let Some(walls) = &mut self.walls {
            walls.set(cell, as_found(&self.costs, tile));
        }
    }

    /// Follows a change to the map's link `name`.
    pub fn relink(&mut self, tiles: &Tiles, links: &Links, name: &str) {
        let ways = |this: &Self| -> Vec<Link> {
            this.links.iter().zip(&this.link_names).filter(|(_, own)| ***own == *name).map(|(&link, _)| link).collect()
        };
        let old = ways(self);
        self.list_links(tiles, links);
        let new = ways(self);
        if old != new {
            self.note_changes(old.iter().map(|link| Change::Dearer(link.from)));
            self.note_changes(new.iter().map(|link| Change::of_new_link(link.from)));
        }
    }

    fn note_changes(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.changes.extend(changes);
        if self.changes.len() > MAX_CHANGES || self.changes.first() == Some(&Change::Everything) {
            self.changes = vec![Change::Everything];
        }
    }

    fn list_links(&mut self, tiles: &Tiles, links: &Links) {
        let mut ways = Vec::new();
        for (name, def) in links.iter() {
            if def.only.as_deref().is_none_or(|only| self.exceptions.iter().any(|own| **own == *only)) {
                let [from, to] = [def.from, def.to].map(|end| tiles.cell_at(end.into()).min(tiles.size() - 1));
                let usual_cost = (def.seconds * WALKING_SPEED / tiles.side()).max(1.0);
                let link = Link { from, to, cost: def.cost.unwrap_or(usual_cost) };
                ways.push((link, name.clone()));
                ways.extend(def.both_ways.then(|| (Link { from: to, to: from, ..link }, name.clone())));
            }
        }
        ways.retain(|(link, _)| link.from != link.to);
        ways.sort_by_key(|(link, _)| link.from.y);
        (self.links, self.link_names) = ways.into_iter().unzip();
    }

    /// The name of the link with this index.
    pub fn link_name(&self, index: usize) -> &Arc<str> {
        &self.link_names[index]
    }

    /// Each open link that a straight move enters, with its index and how far along the move that is. A link is entered
    /// within `reach` of the middle of its tile along both axes.
    pub fn links_entered<'a>(
        &'a self,
        tiles: &'a Tiles,
        [from, to]: [Vec2; 2],
        reach: f32,
    ) -> impl Iterator<Item = (usize, f32)> {
        let [top, bottom] = [from.min(to) - reach, from.max(to) + reach].map(|corner| tiles.cell_at(corner).y);
        let rows = self.links.partition_point(|link| link.from.y < top)
            ..self.links.partition_point(|link| link.from.y <= bottom);
        rows.filter(|&index| self.for_routes(tiles).is_link_open(&self.links[index])).filter_map(move |index| {
            Some((index, space::entry_into_square(from, to - from, tiles.centre(self.links[index].from), reach)?))
        })
    }
}

/// A tile of the map, solid or not according to a terrain's `costs`.
fn as_found(costs: &[f32], tile: Tile) -> Tile {
    Tile { solid: costs[usize::from(tile.kind)].is_infinite(), ..tile }
}
