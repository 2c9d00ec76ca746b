//! The ground that a match is played on.

use super::{light::Light, link::LinkDef, sprite::SpriteDef};
use crate::types::{colour::Colour, link::Link, tilemap::Tilemap, value::Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// The fields of `Map`. A generated map gives a `size`, and its script's `start` sets the tiles.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MapDef {
    /// The path of a [map that Tiled saved](../maps.md#tiled), as TMX or JSON. It needs no other field.
    pub file: Option<String>,
    /// Width and height in pixels, for a map without `rows` or a `file`.
    pub size: Option<(f32, f32)>,
    /// The side of a tile in pixels. A `file` has its own, and is scaled if this is given.
    pub tile_size: f32,
    /// One character for each tile. A space is bare ground.
    pub rows: Vec<String>,
    /// More rows, laid over `rows` and over each other in order.
    pub layers: Vec<LayerDef>,
    /// What is placed on it, by name.
    pub objects: BTreeMap<String, ObjectDef>,
    /// Its portals, ladders and jump pads, by name.
    pub links: BTreeMap<String, LinkDef>,
    /// What each character stands for.
    pub legend: BTreeMap<char, TileDef>,
    /// The colour of bare ground. A `file` may have its own.
    pub ground: Colour,
    /// The light that falls everywhere, in place of the mode's.
    pub ambient: Option<Colour>,
    /// The colour of lines between the tiles.
    pub grid: Option<Colour>,
    /// Drawn on the ground, under any tile. Each cell has one of them, picked by its place.
    pub floor: Vec<Link<SpriteDef>>,
    /// All of its tiles and objects, whether they come from these fields or from its file.
    #[serde(skip)]
    pub tilemap: Arc<Tilemap>,
}

impl Default for MapDef {
    fn default() -> Self {
        Self {
            file: None,
            size: None,
            tile_size: 40.0,
            rows: Vec::new(),
            layers: Vec::new(),
            objects: BTreeMap::new(),
            links: BTreeMap::new(),
            legend: BTreeMap::new(),
            ground: Colour([0, 0, 0, 255]),
            ambient: None,
            grid: None,
            floor: Vec::new(),
            tilemap: Arc::default(),
        }
    }
}

impl MapDef {
    /// The teams and tags that its tiles and its links treat differently, in order.
    pub fn exceptions(&self) -> BTreeSet<&str> {
        let of_tiles = self.tilemap.kinds.iter().flat_map(|tile| tile.speeds.keys());
        of_tiles.chain(self.links.values().flat_map(|link| &link.only)).map(String::as_str).collect()
    }

    /// Width and height in pixels.
    pub fn extent(&self) -> (f32, f32) {
        if let Some(size) = self.size {
            return size;
        }
        let (columns, rows) = self.size_of_rows();
        (columns as f32 * self.tile_size, rows as f32 * self.tile_size)
    }

    /// How many tiles wide and high its rows are, with those of its layers.
    pub(crate) fn size_of_rows(&self) -> (usize, usize) {
        let all = self.layers.iter().map(|layer| &layer.rows).chain([&self.rows]);
        all.fold((0, 0), |(width, height), rows| (width.max(widest(rows)), height.max(rows.len())))
    }
}

/// One of a map's `layers`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "TileLayer")]
pub struct LayerDef {
    /// What scripts call it.
    pub name: String,
    /// One character of the legend for each tile. A space leaves what is below.
    #[serde(default)]
    pub rows: Vec<String>,
    /// Where it is drawn. Without this, its tall tiles are sorted and the rest are under.
    pub depth: Option<Depth>,
    /// Multiplies its colours and its opacity.
    pub tint: Option<Colour>,
}

/// Where a layer is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Depth {
    /// Under every body, as a floor is.
    Under,
    /// In front of the bodies that stand higher on the screen, as a tree is.
    Sorted,
    /// Over every body, as a roof is.
    Over,
}

/// One of a map's `objects`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectDef {
    /// If this is the id of an entity, one is spawned. Otherwise it is a label for scripts.
    #[serde(default)]
    pub class: String,
    /// Its middle, in pixels.
    pub at: (f32, f32),
    /// Its width and height, if it is a rectangle and not a point.
    pub size: Option<(f32, f32)>,
    /// How far it is turned, in degrees clockwise. What is spawned faces that way.
    #[serde(default)]
    pub angle: f32,
    /// Stats and a `team` for what is spawned, and any data for scripts.
    #[serde(default)]
    pub properties: BTreeMap<String, Value>,
}

/// One entry of a map's legend.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TileDef {
    /// Whether it stops bodies and shots.
    pub solid: bool,
    /// Whether it stops sight.
    pub opaque: bool,
    /// Multiplies the speed of a body that walks on it.
    pub speed: f32,
    /// In place of `solid` and `speed`, for whatever has one of these teams or tags. 0 is a wall; the least stands.
    pub speeds: BTreeMap<String, f32>,
    /// Routes count a step on it as this many, over its speed.
    pub cost: f32,
    /// Its fill.
    pub colour: Option<Colour>,
    /// Drawn over the fill.
    pub sprite: Option<Link<SpriteDef>>,
    /// One of these takes the place of `sprite` where the tile below is not opaque: the front of a wall.
    pub faces: Vec<Link<SpriteDef>>,
    /// Takes the place of `sprite`, with edges and corners that follow its neighbours.
    pub autotile: Option<Autotile>,
    /// How many tiles high its sprite is drawn. One over 1 is sorted with the bodies.
    pub height: f32,
    /// The light that it gives.
    pub light: Option<Light>,
    /// The class of an object that stands wherever the rows have this tile. An entity's id spawns one.
    pub object: Option<String>,
}

impl Default for TileDef {
    fn default() -> Self {
        Self {
            solid: false,
            opaque: false,
            speed: 1.0,
            speeds: BTreeMap::new(),
            cost: 1.0,
            colour: None,
            sprite: None,
            faces: Vec::new(),
            autotile: None,
            height: 1.0,
            light: None,
            object: None,
        }
    }
}

impl TileDef {
    /// Each field that is out of range, with what its range is.
    pub(crate) fn faults(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let speeds_in_range = self.speeds.values().all(|speed| (0.0..=100.0).contains(speed));
        let rules = [
            (self.speed > 0.0 && self.speed <= 100.0, "speed", "`speed` must be more than 0, up to 100"),
            (speeds_in_range, "speeds", "`speeds` must be from 0 to 100"),
            (self.cost >= 1.0 && self.cost.is_finite(), "cost", "`cost` must be at least 1"),
            ((1.0..=16.0).contains(&self.height), "height", "`height` must be from 1 to 16"),
        ];
        rules.into_iter().filter(|(holds, ..)| !holds).map(|(_, field, message)| (field, message))
    }
}

/// A sheet from which a tile is [put together](../maps.md#auto-tiled-walls) to fit its neighbours.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Autotile {
    /// The sheet.
    pub sprite: Link<SpriteDef>,
    /// How the sheet is laid out.
    #[serde(default)]
    pub layout: SheetLayout,
    /// The other characters that it joins, such as a door's. It always joins its own, and the map's edge.
    #[serde(default)]
    pub joins: String,
}

/// How the sheet of an auto-tile is laid out.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub enum SheetLayout {
    /// Five tiles in a row: a pillar, a wall running down, a wall running across, a crossing, and a wall's inside.
    #[default]
    Strip,
    /// Two tiles by three, as in RPG Maker: a preview and the inner corners, over a filled square of four.
    Block,
    /// Four tiles by four: a filled square of nine, with a column on its right, a row below it, and a pillar.
    Grid,
}

/// The characters in the longest row of a map or a sprite.
pub(crate) fn widest(rows: &[String]) -> usize {
    rows.iter().map(|row| row.chars().count()).max().unwrap_or(0)
}
