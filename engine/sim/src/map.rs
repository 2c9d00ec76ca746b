//! From a map's characters to tiles, and back.

use crate::{Error, Filter, Shape, World};
use defs::{Layer, MapDef};
use space::{IVec2, Tile, Tiles, Vec2, ivec2};

/// The character for bare ground.
const BARE: char = ' ';

fn tile(map: &MapDef, symbol: char) -> Option<Tile> {
    let entry = (1..).zip(&map.legend).find(|(_, entry)| *entry.0 == symbol);
    let tile = entry.map(|(kind, (_, def))| Tile { kind, solid: def.solid, opaque: def.opaque });
    tile.or((symbol == BARE).then(Tile::default))
}

fn symbol(map: &MapDef, tile: Tile) -> char {
    usize::from(tile.kind).checked_sub(1).and_then(|at| map.legend.keys().nth(at)).copied().unwrap_or(BARE)
}

impl World {
    /// The map's own fields.
    pub fn map_def(&self) -> &MapDef {
        self.content.get(self.map).expect("checked as the match began")
    }

    /// Replaces every tile with what the map's rows say.
    pub(crate) fn lay_map(&mut self) {
        let map = self.map_def();
        let size = Vec2::from(map.extent());
        let cells = (size / map.tile_size).ceil().as_ivec2().max(IVec2::ONE);
        let mut tiles = Tiles::new(cells.x, cells.y, map.tile_size);
        for (y, row) in (0..cells.y).zip(&map.rows) {
            for (x, symbol) in (0..cells.x).zip(row.chars()) {
                tiles.set(ivec2(x, y), tile(map, symbol).unwrap_or_default());
            }
        }
        (self.tiles, self.size) = (tiles, size);
        self.reset_terrains();
    }

    /// Follows a change of the map's definition from `old`. Tiles that scripts set stay unless the rows changed.
    pub(crate) fn relay_map(&mut self, old: &MapDef) {
        let new = self.map_def();
        let kept = (new.rows == old.rows && new.tile_size == old.tile_size).then(|| self.tiles.clone());
        self.lay_map();
        let Some(kept) = kept else { return };
        let shared = kept.size().min(self.tiles.size());
        for cell in (0..shared.y).flat_map(|y| (0..shared.x).map(move |x| ivec2(x, y))) {
            self.tiles.set(cell, tile(self.map_def(), symbol(old, kept.get(cell))).unwrap_or_default());
        }
        self.reset_terrains();
    }

    /// The legend's character for the tile at `cell`.
    pub fn symbol_at(&self, cell: IVec2) -> char {
        symbol(self.map_def(), self.tiles.get(cell))
    }

    /// Sets the tile at `cell` by its character in the legend, and moves aside whatever a new wall covers.
    /// Returns how much work that was.
    pub fn set_tile(&mut self, cell: IVec2, symbol: char) -> Result<usize, Error> {
        let tile = tile(self.map_def(), symbol).ok_or_else(|| Error::Not(symbol.into(), "in the map's legend"))?;
        if cell.cmplt(IVec2::ZERO).any() || cell.cmpge(self.tiles.size()).any() {
            return Ok(0);
        }
        let mut work = 0;
        self.tiles.set(cell, tile);
        self.terrains.iter_mut().for_each(|terrain| terrain.set(cell, tile));
        if tile.solid || !self.exceptions.is_empty() {
            let around = Shape::Circle { at: self.tiles.centre(cell), radius: self.tiles.side() };
            for layer in [Layer::Body, Layer::Pickup] {
                let (covered, rows) = self.find(around, &Filter { layer, ..Filter::default() });
                work += rows + covered.len() * 16;
                for id in covered {
                    self.free_from_walls(id);
                }
            }
        }
        Ok(work)
    }
}
