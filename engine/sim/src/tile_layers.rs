//! The layers of a map as they are now, and how scripts read and change them.

use crate::{Error, terrain::cells};
use defs::{
    Depth,
    tilemap::{Art, BARE, Cell, Rule, Tilemap},
};
use serde::{Deserialize, Serialize};
use space::{IVec2, Tile, Vec2, ivec2};
use std::{collections::BTreeMap, sync::Arc};

/// The cells of every layer. Places here count the map's own tiles, each of which may be several of the simulation's.
#[derive(Clone)]
pub struct TileLayers {
    map: Arc<Tilemap>,
    /// Each layer shares its cells with the definition until a script changes one.
    cells: Vec<Arc<Vec<Cell>>>,
    /// How many whole tiles each layer's offset moves it by, so that what is seen is what stops a body.
    shifts: Arc<[IVec2]>,
}

/// A cell that a script has changed: its place from the map's origin, the key of its tile unless it is empty, and its
/// flips.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Edit(IVec2, Option<Arc<str>>, u8);

/// Edits by the name of their layer.
pub(crate) type Edits = BTreeMap<Arc<str>, Vec<Edit>>;

impl TileLayers {
    /// The layers of `map`, as its author drew them.
    pub fn new(map: &Arc<Tilemap>) -> Self {
        let nearest = |tiles: Vec2| ((tiles.abs() - 0.5).ceil() * tiles.signum()).as_ivec2().clamp(-map.size, map.size);
        Self {
            map: map.clone(),
            cells: map.layers.iter().map(|layer| layer.cells.clone()).collect(),
            shifts: map.layers.iter().map(|layer| nearest(layer.offset / map.tile_size)).collect(),
        }
    }

    /// The map as it was made.
    pub fn tilemap(&self) -> &Arc<Tilemap> {
        &self.map
    }

    /// Whether the layer numbered `layer` has never had a tile.
    pub fn is_blank(&self, layer: usize) -> bool {
        self.cells[layer].is_empty()
    }

    /// The bytes of the layers that it no longer shares with the definition.
    pub(crate) fn own_bytes(&self) -> usize {
        let changed = (0..self.cells.len()).filter(|&layer| !self.is_as_drawn(layer));
        changed.map(|layer| size_of_val(self.cells[layer].as_slice())).sum()
    }

    /// What `layer` holds at `at` in its own grid, which its offset has yet to move.
    #[inline]
    pub fn get(&self, layer: usize, at: IVec2) -> Cell {
        self.read(&self.cells[layer], at)
    }

    /// What `layer` has over the map's tile `at`.
    #[inline]
    pub fn over(&self, layer: usize, at: IVec2) -> Cell {
        self.get(layer, at - self.shifts[layer])
    }

    /// What `layer` had there at first.
    fn first_over(&self, layer: usize, at: IVec2) -> Cell {
        self.read(&self.map.layers[layer].cells, at - self.shifts[layer])
    }

    #[inline]
    fn read(&self, cells: &[Cell], at: IVec2) -> Cell {
        self.index(at).and_then(|index| cells.get(index)).copied().unwrap_or_default()
    }

    #[inline]
    fn index(&self, at: IVec2) -> Option<usize> {
        let is_inside = at.cmpge(IVec2::ZERO).all() && at.cmplt(self.map.size).all();
        is_inside.then(|| (at.y * self.map.size.x + at.x) as usize)
    }

    fn put(&mut self, layer: usize, at: IVec2, cell: Cell) {
        if let Some(index) = self.index(at)
            && self.get(layer, at) != cell
        {
            let cells = Arc::make_mut(&mut self.cells[layer]);
            cells.resize(self.map.size.element_product() as usize, Cell::default());
            cells[index] = cell;
        }
    }

    fn put_over(&mut self, layer: usize, at: IVec2, cell: Cell) {
        self.put(layer, at - self.shifts[layer], cell);
    }

    /// What all the layers together make of the tile `at`.
    pub fn tile(&self, at: IVec2) -> Tile {
        let rules = (0..self.cells.len()).map(|layer| self.map.rule(layer, self.over(layer, at)));
        let rule = rules.fold(Rule::default(), Rule::under);
        Tile { kind: rule.kind.unwrap_or(0), solid: rule.solid == Some(true), opaque: rule.opaque == Some(true) }
    }

    /// Whether `cell` is more than decoration in `layer`: it has a rule, or it has a class and is not overhead.
    fn matters(&self, layer: usize, cell: Cell) -> bool {
        let is_named = self.map.tile(cell).class.is_some() && self.map.layers[layer].depth != Some(Depth::Over);
        is_named || self.map.rule(layer, cell) != Rule::default()
    }

    /// The topmost layer whose cell matters, and that cell. An unseen wall with no class gives way to the tile that is
    /// seen there, if that has one: it is a door, say, which a collision layer has shut.
    fn topmost(&self, cell_of: impl Fn(usize) -> Cell) -> Option<(usize, Cell)> {
        let stack = || (0..self.cells.len()).map(|layer| (layer, cell_of(layer)));
        let has_class = |&(_, cell): &(usize, Cell)| self.map.tile(cell).class.is_some();
        let is_seen = |&(layer, cell): &(usize, Cell)| {
            let layer = &self.map.layers[layer];
            layer.visible && layer.depth != Some(Depth::Over) && !matches!(self.map.tile(cell).art, Art::Nothing)
        };
        let top = stack().rfind(|&(layer, cell)| self.matters(layer, cell))?;
        if has_class(&top) || is_seen(&top) {
            return Some(top);
        }
        stack().rfind(is_seen).filter(has_class).or(Some(top))
    }

    fn name_of_topmost(&self, cell_of: impl Fn(usize) -> Cell) -> &str {
        self.topmost(cell_of).map_or(BARE, |(_, cell)| self.map.tile(cell).name())
    }

    /// What scripts call the tile `at` in the layer called `layer`. With no layer, it is the topmost that matters.
    pub(crate) fn name(&self, at: IVec2, layer: Option<&str>) -> Result<&str, Error> {
        if self.index(at).is_none() {
            return layer.map(|name| self.find_layer(name)).transpose().map(|_| BARE);
        }
        match layer {
            Some(name) => Ok(self.map.tile(self.over(self.find_layer(name)?, at)).name()),
            None => Ok(self.name_of_topmost(|layer| self.over(layer, at))),
        }
    }

    fn find_layer(&self, name: &str) -> Result<usize, Error> {
        self.map.find_layer(name).ok_or_else(|| Error::Not(name.into(), "a layer of the map"))
    }

    /// Lays the tile called `name` at `at`. Returns whether that is on the map.
    pub(crate) fn lay(&mut self, at: IVec2, name: &str, layer: Option<&str>) -> Result<bool, Error> {
        let has_tilesets = !self.map.images.is_empty();
        let known = if has_tilesets { "in the map's legend or its tilesets" } else { "in the map's legend" };
        let tile = self.map.find_tile(name).ok_or_else(|| Error::Not(name.into(), known))?;
        let layer = layer.map(|name| self.find_layer(name)).transpose()?;
        if self.index(at).is_none() {
            return Ok(false);
        }
        match layer {
            // What is laid in the rows stands in for the tile of any layer, as it does when no layer is named.
            Some(layer) if layer == self.map.rows_layer && self.first_over(layer, at).is_empty() => {
                let first = self.topmost(|layer| self.first_over(layer, at));
                self.replace(layer, at, name, tile, first.map(|(_, cell)| cell).unwrap_or_default());
            }
            Some(layer) => self.replace(layer, at, name, tile, self.first_over(layer, at)),
            None => self.lay_in_any_layer(at, name, tile),
        }
        Ok(true)
    }

    /// Makes the cell `at` be `tile`, and leaves its decoration alone.
    fn lay_in_any_layer(&mut self, at: IVec2, name: &str, tile: Cell) {
        let layers = 0..self.cells.len();
        let first = self.topmost(|layer| self.first_over(layer, at));
        let top = self.topmost(|layer| self.over(layer, at)).map(|(layer, _)| layer);
        if first.is_some_and(|(_, cell)| **self.map.tile(cell).name() == *name) {
            // A door that is shut again is as it was, in every layer.
            for layer in layers {
                let was = self.first_over(layer, at);
                if self.matters(layer, was) || self.matters(layer, self.over(layer, at)) {
                    self.put_over(layer, at, was);
                }
            }
            return;
        }

        // What lies under a door is not the door, even once the door has been taken away.
        let replaced = top.max(first.map(|(layer, _)| layer));
        let mut target = None;
        for layer in layers {
            let cell = self.over(layer, at);
            let rule = self.map.rule(layer, cell);
            if replaced == Some(layer) || rule.solid == Some(true) || rule.opaque == Some(true) {
                self.put_over(layer, at, Cell::default());
                target = self.shows(layer, tile, at).then_some(layer).or(target);
            }
        }
        let was = first.map(|(_, cell)| cell).unwrap_or_default();
        self.replace(target.unwrap_or(self.map.rows_layer), at, name, tile, was);
    }

    /// Whether `tile` would be seen in `layer`, and do there what it does by itself.
    fn shows(&self, layer: usize, tile: Cell, at: IVec2) -> bool {
        let is_itself = self.map.rule(layer, tile) == self.map.rule(self.map.rows_layer, tile);
        let is_shape = matches!(self.map.tile(self.first_over(layer, at)).art, Art::Nothing)
            && !self.first_over(layer, at).is_empty();
        self.map.layers[layer].visible && is_itself && !is_shape
    }

    /// Puts `tile`, which is called `name`, in `layer`. The map's author drew `was` there.
    fn replace(&mut self, layer: usize, at: IVec2, name: &str, tile: Cell, was: Cell) {
        let first = self.map.tile(was);
        let cell = if name == BARE && layer != self.map.rows_layer {
            Cell::default()
        } else if !was.is_empty() && **first.name() == *name {
            was
        } else if first.class.is_some() && matches!(self.map.tile(tile).art, Art::Picture(_)) {
            // An open door is turned as the shut one was.
            tile.flipped(was.flips())
        } else {
            tile
        };
        self.put_over(layer, at, cell);
    }

    /// Each tile of the map over which `layer` is not as it was drawn, with the key of what it has there now.
    pub fn laid(&self, layer: usize) -> impl Iterator<Item = (IVec2, &Arc<str>)> {
        let searched = if self.is_as_drawn(layer) { IVec2::ZERO } else { self.map.size };
        let changed = cells(searched).filter(move |&at| self.over(layer, at) != self.first_over(layer, at));
        changed.map(move |at| (at, &self.map.tile(self.over(layer, at)).key))
    }

    /// Whether no script has ever changed `layer`.
    pub fn is_as_drawn(&self, layer: usize) -> bool {
        Arc::ptr_eq(&self.cells[layer], &self.map.layers[layer].cells)
    }

    /// The legend's character for what the layer of `rows` holds at `at`, or else a space.
    pub(crate) fn symbol(&self, at: IVec2) -> char {
        let tile = self.map.tile(self.get(self.map.rows_layer, at));
        tile.key.chars().next().filter(|_| matches!(tile.art, Art::Legend(_))).unwrap_or(' ')
    }

    /// The layer of `rows` as characters, without the spaces at the end of a row.
    pub(crate) fn rows(&self) -> Vec<String> {
        let width = if self.is_blank(self.map.rows_layer) { 0 } else { self.map.size.x };
        let row = |y| (0..width).map(|x| self.symbol(ivec2(x, y))).collect::<String>().trim_end_matches(' ').into();
        (0..self.map.size.y).map(row).collect()
    }

    /// The layers of `map` with `rows` in place of its own.
    pub(crate) fn with_rows(map: &Arc<Tilemap>, rows: &[String]) -> Self {
        let mut layers = Self::new(map);
        layers.cells[map.rows_layer] = Arc::default();
        let mut tiles = BTreeMap::new();
        for (y, row) in (0..map.size.y).zip(rows) {
            for (x, symbol) in (0..map.size.x).zip(row.chars()) {
                let tile = tiles.entry(symbol).or_insert_with(|| map.find_tile(&symbol.to_string()));
                layers.put(map.rows_layer, ivec2(x, y), tile.unwrap_or_default());
            }
        }
        layers
    }

    /// The cell that the map's file calls (0, 0).
    pub(crate) fn origin(&self) -> IVec2 {
        (self.map.origin / self.map.tile_size).round().as_ivec2()
    }

    /// How it differs from `base`, which is of the same map.
    pub(crate) fn edits_from(&self, base: &Self) -> Edits {
        let mut edits = Edits::new();
        for layer in (0..self.cells.len()).filter(|&layer| self.cells[layer] != base.cells[layer]) {
            for at in cells(self.map.size).filter(|&at| self.get(layer, at) != base.get(layer, at)) {
                let cell = self.get(layer, at);
                let key = (!cell.is_empty()).then(|| self.map.tile(cell).key.clone());
                let edit = Edit(at - self.origin(), key, cell.flips());
                edits.entry(self.map.layers[layer].name.clone()).or_default().push(edit);
            }
        }
        edits
    }

    /// Makes those of `edits` whose layers it has. A tile that it lacks leaves an empty cell.
    pub(crate) fn apply(&mut self, edits: &Edits) {
        for (name, edits) in edits {
            let Some(layer) = self.map.find_layer(name) else { continue };
            for Edit(at, key, flips) in edits {
                let tile = key.as_ref().and_then(|key| self.map.find_tile(key)).unwrap_or_default();
                self.put(layer, at.saturating_add(self.origin()), tile.flipped(*flips));
            }
        }
    }

    /// The layers of `map`, which takes the place of this one. What scripts have changed stays, except where the map's
    /// author has changed the same cell.
    pub(crate) fn reloaded(&self, map: &Arc<Tilemap>, keeps_rows: bool) -> Self {
        let old = Self::new(&self.map);
        let mut new = Self::new(map);
        let mut edits = self.edits_from(&old);
        for (name, edits) in &mut edits {
            let Some((was, is)) = self.map.find_layer(name).zip(map.find_layer(name)) else { continue };
            let is_kept = keeps_rows || was != self.map.rows_layer;
            edits.retain(|edit| is_kept && old.painted(was, edit.0) == new.painted(is, edit.0));
        }
        new.apply(&edits);
        new
    }

    /// What `layer` holds at a place from the origin, in terms that mean the same in another version of the map.
    fn painted(&self, layer: usize, from_origin: IVec2) -> (&str, u8) {
        let cell = self.get(layer, from_origin + self.origin());
        (&self.map.tile(cell).key, cell.flips())
    }
}
