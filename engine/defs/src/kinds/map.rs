//! The ground that a match is played on.

use crate::{Colour, Link, SpriteDef};
use serde::Deserialize;
use std::collections::BTreeMap;

/// The fields of `Map`. A generated map gives a `size`, and its script's `start` sets the tiles.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MapDef {
    /// Width and height in pixels, for a map without `rows`.
    pub size: Option<(f32, f32)>,
    /// The side of a tile in pixels.
    pub tile: f32,
    /// One character for each tile. A space is bare ground.
    pub rows: Vec<String>,
    /// What each character stands for.
    pub legend: BTreeMap<char, TileDef>,
    /// The colour of bare ground.
    pub ground: Colour,
    /// The colour of lines between the tiles.
    pub grid: Option<Colour>,
}

impl Default for MapDef {
    fn default() -> Self {
        let ground = Colour([0, 0, 0, 255]);
        Self { size: None, tile: 40.0, rows: Vec::new(), legend: BTreeMap::new(), ground, grid: None }
    }
}

impl MapDef {
    /// Width and height in pixels.
    pub fn extent(&self) -> (f32, f32) {
        let columns = || self.rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        self.size.unwrap_or_else(|| (columns() as f32 * self.tile, self.rows.len() as f32 * self.tile))
    }
}

/// One entry of a map's legend.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TileDef {
    /// Whether it stops bodies and shots.
    pub solid: bool,
    /// Whether it stops sight.
    pub opaque: bool,
    /// Its fill.
    pub colour: Option<Colour>,
    /// Drawn over the fill.
    pub sprite: Option<Link<SpriteDef>>,
}
