//! A tilemap as it is put together, held to its limits.

use super::rules::Rules;
use crate::{
    common::{Reporter, Span, limits},
    deserialize::{Cause, LoadError},
    read::resolver::Resolver,
    types::{
        Light, TileDef,
        tilemap::{Art, BARE, Cell, Layer, Rule, Tile, Tilemap},
    },
};
use glam::IVec2;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// How many cells count as one value against [`limits::VALUES`], which bounds all maps together.
const CELLS_PER_VALUE: usize = 16;

pub struct Builder<'a> {
    pub resolver: &'a Resolver<'a>,
    pub reporter: &'a Reporter,
    pub map: Tilemap,
    /// The ids of the entities that a class may have been meant as, by the pack in which it is written.
    pub entity_ids: HashMap<Arc<str>, Vec<&'a str>>,
    /// The classes that have been warned of.
    pub doubtful_classes: HashSet<Arc<str>>,
    /// The different rules of its tiles. The first says nothing.
    tile_rules: Vec<Rules>,
    /// What each layer says for the tiles in it.
    layer_rules: Vec<Rules>,
    /// The cells that have been unpacked or tested against a shape.
    cells_read: usize,
}

impl<'a> Builder<'a> {
    pub fn new(resolver: &'a Resolver<'a>, reporter: &'a Reporter) -> Self {
        let empty = Tile { key: BARE.into(), class: None, art: Art::Nothing, light: None, rule: 0 };
        Self {
            resolver,
            reporter,
            map: Tilemap {
                split: IVec2::ONE,
                kinds: vec![TileDef::default()],
                tiles: vec![empty],
                ..Tilemap::default()
            },
            entity_ids: HashMap::new(),
            doubtful_classes: HashSet::new(),
            tile_rules: vec![Rules::default()],
            layer_rules: Vec::new(),
            cells_read: 0,
        }
    }

    /// Counts `values` against the limit on all content, and fails once that is passed.
    pub fn charge(&self, values: usize, span: &Span) -> Result<(), LoadError> {
        self.reporter.charge(values, span);
        if self.reporter.halted() { Err(LoadError::new(Cause::AlreadyReported, "")) } else { Ok(()) }
    }

    /// Counts `cells` that are about to be unpacked, or tested against a shape.
    pub fn spend_cells(&mut self, cells: usize, span: &Span) -> Result<(), LoadError> {
        self.cells_read = self.cells_read.saturating_add(cells);
        require_within(self.cells_read, limits::MAP_CELLS, "cells in all its layers and under its shapes", span)?;
        self.charge(cells / CELLS_PER_VALUE, span)
    }

    /// The cells of a new layer, all empty.
    pub fn empty_grid(&self, span: &Span) -> Result<Vec<Cell>, LoadError> {
        let cells = self.map.size.element_product() as usize;
        self.charge(cells / CELLS_PER_VALUE, span)?;
        Ok(vec![Cell::default(); cells])
    }

    /// Where the cell `at` is in such a grid, if it is on the map.
    pub fn place_of(&self, at: IVec2) -> Option<usize> {
        let is_inside = at.cmpge(IVec2::ZERO).all() && at.cmplt(self.map.size).all();
        is_inside.then(|| (at.y * self.map.size.x + at.x) as usize)
    }

    pub fn add_tile(
        &mut self,
        key: String,
        class: &str,
        art: Art,
        light: Option<Light>,
        rules: &Rules,
        span: &Span,
    ) -> Result<Cell, LoadError> {
        require_within(self.map.tiles.len(), limits::MAP_TILES, "tiles in its tilesets", span)?;
        self.charge(1, span)?;
        let rule = self.tile_rules.iter().position(|known| known == rules).unwrap_or(self.tile_rules.len());
        if rule == self.tile_rules.len() {
            // The rules of one kind can differ only in what they say of sight, and in what they leave unsaid.
            if rule > 8 * limits::TILE_KINDS {
                return Err(too_many_kinds(span));
            }
            self.tile_rules.push(rules.clone());
        }
        let class = (!class.is_empty()).then(|| class.into());
        self.map.tiles.push(Tile { key: key.into(), class, art, light, rule });
        self.map.light_radius = self.map.light_radius.max(light.map_or(0.0, |light| light.radius));
        Ok(Cell(self.map.tiles.len() as u32 - 1))
    }

    /// The rules that the tile in `cell` was added with.
    pub fn rules_of(&self, cell: Cell) -> &Rules {
        &self.tile_rules[self.map.tile(cell).rule]
    }

    /// A name for the next layer: `wanted`, with a number after it if that is taken.
    pub fn layer_name(&self, wanted: &str) -> String {
        let taken: HashSet<&str> = self.map.layers.iter().map(|layer| &*layer.name).collect();
        unique_name(wanted, |name| taken.contains(name))
    }

    pub fn add_layer(&mut self, layer: Layer, rules: Rules, span: &Span) -> Result<(), LoadError> {
        require_within(self.map.layers.len(), limits::MAP_LAYERS, "layers", span)?;
        self.map.layers.push(layer);
        // An empty layer counts too, since a script may fill it.
        let cells = self.map.layers.len() * self.map.size.element_product() as usize;
        require_within(cells, limits::MAP_CELLS, "cells in all its layers", span)?;
        self.layer_rules.push(rules);
        Ok(())
    }

    /// Works out what each tile does in each layer. A script may lay any tile in any of them.
    pub fn finish(mut self, span: &Span) -> Result<Tilemap, LoadError> {
        for (number, defaults) in self.layer_rules.iter().enumerate() {
            let first_alike = self.layer_rules.iter().position(|other| other == defaults).unwrap_or(number);
            self.map.layers[number].rules = if first_alike < number {
                self.map.layers[first_alike].rules.clone()
            } else {
                self.charge(self.tile_rules.len() * self.map.kinds.len(), span)?;
                let rules = self.tile_rules.iter().map(|own| resolve(&own.or(defaults), &mut self.map.kinds));
                rules.collect::<Option<_>>().ok_or_else(|| too_many_kinds(span))?
            };
        }
        // A key stands over a class, and a legend's own space over bare ground. Of one class, the first tile stands.
        let tiles = || (0..self.map.tiles.len() as u32).zip(&self.map.tiles);
        let classes = tiles().rev().filter_map(|(index, tile)| Some((tile.class.clone()?, index)));
        self.map.tiles_by_name = classes.chain(tiles().map(|(index, tile)| (tile.key.clone(), index))).collect();
        Ok(self.map)
    }
}

/// Gives `rules` their place among `kinds`, unless there is no room for another.
fn resolve(rules: &Rules, kinds: &mut Vec<TileDef>) -> Option<Rule> {
    let mut rule = Rule { kind: None, solid: rules.solid, opaque: rules.opaque };
    if let Some(kind) = rules.kind() {
        let is_alike = |known: &TileDef| {
            (known.solid, known.speed, known.cost) == (kind.solid, kind.speed, kind.cost) && known.speeds == kind.speeds
        };
        let place = kinds.iter().position(is_alike).unwrap_or(kinds.len());
        if place == kinds.len() {
            kinds.push(kind);
        }
        rule.kind = Some(u8::try_from(place).ok()?);
    }
    Some(rule)
}

fn too_many_kinds(span: &Span) -> LoadError {
    past_limit(limits::TILE_KINDS, "mixes of `solid`, `speed`, `speeds` and `cost`", span)
}

/// Fails if a map has more than `limit` of `what`.
pub fn require_within(count: usize, limit: usize, what: &str, span: &Span) -> Result<(), LoadError> {
    if count > limit { Err(past_limit(limit, what, span)) } else { Ok(()) }
}

fn past_limit(limit: usize, what: &str, span: &Span) -> LoadError {
    span.error(format!("this map has more than the limit of {limit} {what}")).into()
}

/// `wanted`, or else the first of `wanted 2`, `wanted 3`, … that is free.
pub fn unique_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    [wanted.into()].into_iter().chain(numbered).find(|name: &String| !is_taken(name)).expect("there is no end to them")
}
