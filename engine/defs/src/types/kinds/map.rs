//! The ground that a match is played on.

use super::sprite::SpriteDef;
use crate::types::{colour::Colour, link::Link};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// The fields of `Map`. A generated map gives a `size`, and its script's `start` sets the tiles.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MapDef {
    /// Width and height in pixels, for a map without `rows`.
    pub size: Option<(f32, f32)>,
    /// The side of a tile in pixels.
    pub tile_size: f32,
    /// One character for each tile. A space is bare ground.
    pub rows: Vec<String>,
    /// What each character stands for.
    pub legend: BTreeMap<char, TileDef>,
    /// The colour of bare ground.
    pub ground: Colour,
    /// The light that falls everywhere, in place of the mode's.
    pub ambient: Option<Colour>,
    /// The colour of lines between the tiles.
    pub grid: Option<Colour>,
    /// Drawn on the ground, under any tile. Each cell has one of them, picked by its place.
    pub floor: Vec<Link<SpriteDef>>,
}

impl Default for MapDef {
    fn default() -> Self {
        Self {
            size: None,
            tile_size: 40.0,
            rows: Vec::new(),
            legend: BTreeMap::new(),
            ground: Colour([0, 0, 0, 255]),
            ambient: None,
            grid: None,
            floor: Vec::new(),
        }
    }
}

impl MapDef {
    /// The teams and tags that its tiles treat differently, in order.
    pub fn exceptions(&self) -> BTreeSet<&str> {
        self.legend.values().flat_map(|tile| tile.speeds.keys()).map(String::as_str).collect()
    }

    /// Width and height in pixels.
    pub fn extent(&self) -> (f32, f32) {
        if let Some(size) = self.size {
            return size;
        }
        let width = widest(&self.rows) as f32 * self.tile_size;
        let height = self.rows.len() as f32 * self.tile_size;
        (width, height)
    }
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
    /// Routes count a step on it as this many, over its speed. One that chases a tag pays no heed.
    pub cost: f32,
    /// Its fill.
    pub colour: Option<Colour>,
    /// Drawn over the fill.
    pub sprite: Option<Link<SpriteDef>>,
    /// One of these takes the place of `sprite` where the tile below is not opaque: the front of a wall.
    pub faces: Vec<Link<SpriteDef>>,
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
        }
    }
}

/// The characters in the longest row of a map or a sprite.
pub(crate) fn widest(rows: &[String]) -> usize {
    rows.iter().map(|row| row.chars().count()).max().unwrap_or(0)
}
