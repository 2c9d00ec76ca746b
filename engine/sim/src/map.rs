//! The map being played: its tiles as they are now, and the terrain that each sort of entity finds on them.

use crate::{
    Error,
    terrain::{Terrain, cells},
};
use defs::{Content, DefId, MapDef};
use serde::{Deserialize, Serialize};
use space::{IVec2, Tile, Tiles, Vec2, ivec2};
use std::sync::Arc;

/// The character for bare ground.
const BARE: char = ' ';

/// How many mixes of a map's exceptions are told apart. Any further mix finds the map as it is for everyone.
const MAX_TERRAINS: usize = 16;

/// The map of a match. Every terrain is kept in step with its tiles.
#[derive(Clone)]
pub struct Map {
    content: Arc<Content>,
    id: DefId,
    size: Vec2,
    tiles: Tiles,
    /// The teams and tags that its tiles treat differently.
    exceptions: Vec<Arc<str>>,
    /// The first is for those who have none of the exceptions.
    terrains: Vec<Terrain>,
}

/// A map as plain data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MapState {
    id: Arc<str>,
    /// Each tile by its character in the legend, without the bare ground at the end of a row.
    rows: Vec<String>,
    /// The exceptions of each terrain after the first.
    terrains: Vec<Vec<Arc<str>>>,
}

fn tile_for(map: &MapDef, symbol: char) -> Option<Tile> {
    match (1..).zip(&map.legend).find(|(_, entry)| *entry.0 == symbol) {
        Some((kind, (_, def))) => Some(Tile { kind, solid: def.solid, opaque: def.opaque }),
        None => (symbol == BARE).then(Tile::default),
    }
}

impl Map {
    /// The `Map` definition `id`, as its rows draw it.
    pub(crate) fn new(content: &Arc<Content>, id: DefId) -> Self {
        Self::with_rows(content, id, &content.get::<MapDef>(id).expect("callers check its kind").rows)
    }

    fn with_rows(content: &Arc<Content>, id: DefId, rows: &[String]) -> Self {
        let def: &MapDef = content.get(id).expect("callers check its kind");
        let size = Vec2::from(def.extent());
        let cells = (size / def.tile_size).ceil().as_ivec2().max(IVec2::ONE);
        let mut tiles = Tiles::new(cells.x, cells.y, def.tile_size);
        for (y, row) in (0..cells.y).zip(rows) {
            for (x, symbol) in (0..cells.x).zip(row.chars()) {
                tiles.set(ivec2(x, y), tile_for(def, symbol).unwrap_or_default());
            }
        }
        let exceptions = def.exceptions().into_iter().map(Into::into).collect();
        let terrains = vec![Terrain::new(def, &tiles, 0)];
        Self { content: content.clone(), id, size, tiles, exceptions, terrains }
    }

    /// The map `id` of new content, with only its first terrain. Tiles that scripts set stay unless the rows changed.
    pub(crate) fn reloaded(&self, content: &Arc<Content>, id: DefId) -> Self {
        let mut new = Self::new(content, id);
        if new.def().rows == self.def().rows && new.def().tile_size == self.def().tile_size {
            for cell in cells(self.tiles.size().min(new.tiles.size())) {
                let tile = tile_for(new.def(), self.symbol_at(cell));
                new.put(cell, tile.unwrap_or_default());
            }
        }
        new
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

    /// Its tiles as they are now. A tile's `kind` is 0 for bare ground, or 1 + its place in the legend.
    #[inline]
    pub fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    /// The legend's character for the tile at `cell`.
    pub fn symbol_at(&self, cell: IVec2) -> char {
        let place = usize::from(self.tiles.get(cell).kind).checked_sub(1);
        place.and_then(|place| self.def().legend.keys().nth(place)).copied().unwrap_or(BARE)
    }

    /// Sets a tile by its character in the legend. Returns whether that may have put a wall over someone.
    pub(crate) fn set(&mut self, cell: IVec2, symbol: char) -> Result<bool, Error> {
        let tile = tile_for(self.def(), symbol).ok_or_else(|| Error::Not(symbol.into(), "in the map's legend"))?;
        if cell.cmplt(IVec2::ZERO).any() || cell.cmpge(self.tiles.size()).any() {
            return Ok(false);
        }
        self.put(cell, tile);
        Ok(tile.solid || self.has_exceptions())
    }

    fn put(&mut self, cell: IVec2, tile: Tile) {
        self.tiles.set(cell, tile);
        for terrain in &mut self.terrains {
            terrain.set(cell, tile);
        }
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
                self.terrains.push(Terrain::new(self.def(), &self.tiles, mix));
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
        self.terrain(terrain).walls.as_ref().unwrap_or(&self.tiles)
    }

    pub(crate) fn state(&self) -> MapState {
        let symbols: Vec<char> = [BARE].into_iter().chain(self.def().legend.keys().copied()).collect();
        let row = |y| {
            let mut kinds: Vec<u8> = (0..self.tiles.size().x).map(|x| self.tiles.get(ivec2(x, y)).kind).collect();
            while kinds.pop_if(|kind| symbols[usize::from(*kind)] == BARE).is_some() {}
            kinds.into_iter().map(|kind| symbols[usize::from(kind)]).collect()
        };
        let exceptions_of = |terrain: &Terrain| {
            let in_mix = (0..).zip(&self.exceptions).filter(|(bit, _)| terrain.mix >> bit & 1 == 1);
            in_mix.map(|(_, name)| name.clone()).collect()
        };
        MapState {
            id: self.content[self.id].id.clone(),
            rows: (0..self.tiles.size().y).map(row).collect(),
            terrains: self.terrains[1..].iter().map(exceptions_of).collect(),
        }
    }

    /// The inverse of [`Map::state`].
    pub(crate) fn restore(content: &Arc<Content>, state: &MapState) -> Result<Self, Error> {
        let id = crate::setup::find::<MapDef>(content, &state.id, "a map")?;
        let mut map = Self::with_rows(content, id, &state.rows);
        for exceptions in &state.terrains {
            map.terrain_for(map.mix(|name| exceptions.iter().any(|own| **own == *name)));
        }
        Ok(map)
    }
}
