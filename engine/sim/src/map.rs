//! The map being played: its tiles as they are now, and the terrain that each sort of entity finds on them.

use crate::{
    EntityId, Error, TileLayers,
    links::{LinkEdits, Links},
    terrain::{MAX_CHANGES, Terrain, cells},
    tile_layers::Edits,
};
use defs::{Content, DefId, LinkDef, MapDef, TileDef, limits, tilemap::Tilemap};
use serde::{Deserialize, Serialize};
use space::{
    IVec2, Tile, Tiles, Vec2,
    nav::{self, Change},
};
use std::{collections::BTreeMap, sync::Arc};

/// How many mixes of a map's exceptions are told apart. Any further mix finds the map as it is for everyone.
const MAX_TERRAINS: usize = 16;

/// The map of a match. Every terrain is kept in step with its tiles.
#[derive(Clone)]
pub struct Map {
    content: Arc<Content>,
    id: DefId,
    size: Vec2,
    layers: TileLayers,
    /// What the layers come to, on a grid of square cells.
    tiles: Tiles,
    links: Links,
    /// The teams and tags that its tiles and its links treat differently. Those that scripts have named come last.
    exceptions: Vec<Arc<str>>,
    /// The first is for those who have none of the exceptions.
    terrains: Vec<Terrain>,
    /// The entity that each object has spawned, by the object's id.
    spawned: Arc<BTreeMap<Arc<str>, EntityId>>,
}

/// A map as plain data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MapState {
    id: Arc<str>,
    /// Each tile by its character in the legend, without the bare ground at the end of a row.
    rows: Vec<String>,
    /// The exceptions of each terrain after the first.
    terrains: Vec<Vec<Arc<str>>>,
    /// What scripts have changed that `rows` can't hold.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    edits: Edits,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    spawned: Arc<BTreeMap<Arc<str>, EntityId>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    link_edits: Arc<LinkEdits>,
    /// The exceptions that only scripts' links have named.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    added_exceptions: Vec<Arc<str>>,
    /// By terrain, the changes that its walkers have yet to be told of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    changes: Vec<(u8, Vec<Change>)>,
}

fn tilemap_of(content: &Content, id: DefId) -> &Arc<Tilemap> {
    &content.get::<MapDef>(id).expect("callers check its kind").tilemap
}

impl Map {
    /// The `Map` definition `id`, as its author drew it.
    pub(crate) fn new(content: &Arc<Content>, id: DefId) -> Self {
        Self::with_layers(content, id, TileLayers::new(tilemap_of(content, id)))
    }

    fn with_layers(content: &Arc<Content>, id: DefId, layers: TileLayers) -> Self {
        let def: &MapDef = content.get(id).expect("callers check its kind");
        let size = Vec2::from(def.extent());
        let split = def.tilemap.split;
        let grid = def.tilemap.size * split;
        let mut tiles = Tiles::new(grid.x, grid.y, def.tile_size);
        if (0..def.tilemap.layers.len()).any(|layer| !layers.is_blank(layer)) {
            for cell in cells(grid) {
                tiles.set(cell, layers.tile(cell / split));
            }
        }
        let exceptions = def.exceptions().into_iter().map(Into::into).collect();
        let links = Links::of(def);
        let terrains = vec![Terrain::new(def, &tiles, &links, 0, Vec::new())];
        Self { content: content.clone(), id, size, layers, tiles, links, exceptions, terrains, spawned: Arc::default() }
    }

    /// The map `id` of new content, with only its first terrain. Tiles that scripts set stay, unless the size of a tile
    /// has changed, or the rows or the cell of a layer that they were set in.
    pub(crate) fn reloaded(&self, content: &Arc<Content>, id: DefId) -> Self {
        let new: &MapDef = content.get(id).expect("callers check its kind");
        let old = self.def();
        let layers = if (new.tile_size, &new.file) == (old.tile_size, &old.file) {
            self.layers.reloaded(&new.tilemap, new.rows == old.rows)
        } else {
            TileLayers::new(&new.tilemap)
        };
        let mut map = Self { spawned: self.spawned.clone(), ..Self::with_layers(content, id, layers) };
        for (name, link) in self.links.edits().iter() {
            // One that no longer fits on the map is dropped, and so is an edit to a link that its author has changed.
            if new.links.get(&**name) == old.links.get(&**name) {
                map.set_link(name, link.clone()).ok();
            }
        }
        map
    }

    /// Takes over the terrains of `old`, with their numbers and all that is cached, if every route is as it was there.
    /// Returns whether it did.
    pub(crate) fn inherit_terrains(&mut self, old: Self) -> bool {
        let are_alike = |(a, b): (&TileDef, &TileDef)| {
            (a.solid, a.speed, a.cost, &a.speeds) == (b.solid, b.speed, b.cost, &b.speeds)
        };
        let [kinds, old_kinds] = [&*self, &old].map(|map| &map.tilemap().kinds);
        let is_same = kinds.len() == old_kinds.len()
            && kinds.iter().zip(old_kinds).all(are_alike)
            && self.def().exceptions() == old.def().exceptions()
            && self.links == old.links
            && self.tiles == old.tiles;
        if is_same {
            self.exceptions = old.exceptions;
            self.terrains = old.terrains;
        }
        is_same
    }

    /// The `Map` definition.
    pub fn id(&self) -> DefId {
        self.id
    }

    /// The fields of that definition.
    pub fn def(&self) -> &MapDef {
        self.content.get(self.id).expect("checked as it was made")
    }

    /// Its width and height in pixels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Its tiles as they are now. A tile's `kind` is its place in the tilemap's `kinds`.
    #[inline]
    pub fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    /// Its layers and its objects, as its author made them.
    pub fn tilemap(&self) -> &Arc<Tilemap> {
        self.layers.tilemap()
    }

    /// Its layers as they are now.
    pub fn layers(&self) -> &TileLayers {
        &self.layers
    }

    /// The legend's character for the tile of its rows at `cell`.
    pub fn symbol_at(&self, cell: IVec2) -> char {
        self.layers.symbol(cell.div_euclid(self.tilemap().split))
    }

    /// What scripts call the tile at `cell`, in `layer` if one is named.
    pub fn tile_name(&self, cell: IVec2, layer: Option<&str>) -> Result<&str, Error> {
        self.layers.name(cell.div_euclid(self.tilemap().split), layer)
    }

    /// How much more work it is to lay a tile here than on a map with one layer of square tiles.
    pub fn work_of_a_tile(&self) -> usize {
        self.tilemap().layers.len() - 1 + self.tilemap().split.element_product() as usize - 1
    }

    /// Lays the tile called `name`. Returns whether that may have put a wall over someone.
    pub(crate) fn set(&mut self, cell: IVec2, name: &str, layer: Option<&str>) -> Result<bool, Error> {
        let split = self.tilemap().split;
        let at = cell.div_euclid(split);
        if !self.layers.lay(at, name, layer)? {
            return Ok(false);
        }
        let tile = self.layers.tile(at);
        for part in cells(split) {
            self.put(at * split + part, tile);
        }
        Ok(tile.solid || self.has_exceptions())
    }

    /// The entity that the object `id` has spawned, which may have gone since.
    pub(crate) fn spawned(&self, id: &str) -> Option<EntityId> {
        self.spawned.get(id).copied()
    }

    /// Notes which entity the object `id` stands for, and returns the one that it stood for before.
    pub(crate) fn set_spawned(&mut self, id: &Arc<str>, entity: Option<EntityId>) -> Option<EntityId> {
        let spawned = Arc::make_mut(&mut self.spawned);
        match entity {
            Some(entity) => spawned.insert(id.clone(), entity),
            None => spawned.remove(id),
        }
    }

    fn put(&mut self, cell: IVec2, tile: Tile) {
        for terrain in &mut self.terrains {
            terrain.set(&self.tiles, cell, tile);
        }
        self.tiles.set(cell, tile);
    }

    /// Its links as they are now, in order of name.
    pub fn links(&self) -> impl Iterator<Item = (&Arc<str>, &LinkDef)> {
        self.links.iter()
    }

    pub(crate) fn link(&self, name: &str) -> Option<&LinkDef> {
        self.links.get(name)
    }

    #[inline]
    pub(crate) fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    /// Makes, changes or takes away a link. Returns whether it is for a team or a tag that was no exception before.
    pub(crate) fn set_link(&mut self, name: &Arc<str>, link: Option<LinkDef>) -> Result<bool, Error> {
        let only = link.as_ref().and_then(|link| link.only.as_deref());
        let exception: Option<Arc<str>> = only.filter(|&only| self.mix(|name| name == only) == 0).map(Arc::from);
        if exception.is_some() {
            Error::check_room(
                self.exceptions.len(),
                limits::EXCEPTIONS,
                "teams and tags in a map's `speeds` and links",
            )?;
        }
        self.links.set(self.content.get(self.id).expect("checked as it was made"), name, link)?;
        for terrain in &mut self.terrains {
            terrain.relink(&self.tiles, &self.links, name);
        }
        self.exceptions.extend(exception.clone());
        Ok(exception.is_some())
    }

    /// By terrain, the changes since this was last called. It is empty if there are none.
    pub(crate) fn take_changes(&mut self) -> Vec<Vec<Change>> {
        if self.terrains.iter().all(|terrain| terrain.changes.is_empty()) {
            return Vec::new();
        }
        self.terrains.iter_mut().map(|terrain| std::mem::take(&mut terrain.changes)).collect()
    }

    pub(crate) fn has_exceptions(&self) -> bool {
        !self.exceptions.is_empty()
    }

    /// The mix of exceptions for an entity that `has` some teams and tags.
    pub(crate) fn mix(&self, has: impl Fn(&str) -> bool) -> u16 {
        (0..).zip(&self.exceptions).filter(|(_, name)| has(name)).map(|(bit, _)| 1 << bit).sum()
    }

    /// The number of the terrain for `mix`, which is made if it is new.
    pub(crate) fn terrain_for(&mut self, mix: u16) -> u8 {
        match self.terrains.iter().position(|terrain| terrain.mix == mix) {
            Some(number) => number as u8,
            None if self.terrains.len() == MAX_TERRAINS => 0,
            None => {
                let in_mix = (0..).zip(&self.exceptions).filter(|(bit, _)| mix >> bit & 1 == 1);
                let exceptions = in_mix.map(|(_, name)| name.clone()).collect();
                self.terrains.push(Terrain::new(self.def(), &self.tiles, &self.links, mix, exceptions));
                (self.terrains.len() - 1) as u8
            }
        }
    }

    pub(crate) fn terrain_numbers(&self) -> std::ops::Range<u8> {
        0..self.terrains.len() as u8
    }

    #[inline]
    pub(crate) fn terrain(&self, number: u8) -> &Terrain {
        &self.terrains[usize::from(number)]
    }

    /// The tiles, with the walls that they have on one terrain.
    #[inline]
    pub(crate) fn walls(&self, terrain: u8) -> &Tiles {
        self.terrain(terrain).walls(&self.tiles)
    }

    /// What routes on one terrain are planned over.
    #[inline]
    pub(crate) fn for_routes(&self, terrain: u8) -> nav::Terrain<'_> {
        self.terrain(terrain).for_routes(&self.tiles)
    }

    pub(crate) fn state(&self) -> MapState {
        let rows = self.layers.rows();
        let changed = (0..).zip(&self.terrains).filter(|(_, terrain)| !terrain.changes.is_empty());
        MapState {
            id: self.content[self.id].id.clone(),
            edits: self.layers.edits_from(&TileLayers::with_rows(self.tilemap(), &rows)),
            rows,
            spawned: self.spawned.clone(),
            terrains: self.terrains[1..].iter().map(|terrain| terrain.exceptions.clone()).collect(),
            link_edits: self.links.edits().clone(),
            added_exceptions: self.exceptions[self.def().exceptions().len()..].to_vec(),
            changes: changed.map(|(number, terrain)| (number, terrain.changes.clone())).collect(),
        }
    }

    /// The inverse of [`Map::state`].
    pub(crate) fn restore(content: &Arc<Content>, state: &MapState) -> Result<Self, Error> {
        let id = crate::setup::find::<MapDef>(content, &state.id, "a map")?;
        let mut layers = TileLayers::with_rows(tilemap_of(content, id), &state.rows);
        layers.apply(&state.edits);
        let mut map = Self { spawned: state.spawned.clone(), ..Self::with_layers(content, id, layers) };
        map.exceptions.extend_from_slice(&state.added_exceptions);
        Error::ensure(map.exceptions.len() <= limits::EXCEPTIONS, "a map has too many exceptions")?;
        Error::ensure(state.link_edits.len() <= 2 * limits::LINKS, "a map has too many links")?;
        // Those that are taken away go first, to make room.
        let (removed, made): (Vec<_>, Vec<_>) = state.link_edits.iter().partition(|(_, link)| link.is_none());
        for (name, link) in removed.into_iter().chain(made) {
            map.set_link(name, link.clone())?;
        }
        map.take_changes();
        for exceptions in &state.terrains {
            map.terrain_for(map.mix(|name| exceptions.iter().any(|own| **own == *name)));
        }
        for (number, changes) in &state.changes {
            let terrain = map.terrains.get_mut(usize::from(*number)).filter(|_| changes.len() <= MAX_CHANGES);
            terrain.ok_or(Error::Invalid("a terrain's changes are out of range".into()))?.changes = changes.clone();
        }
        Ok(map)
    }
}
