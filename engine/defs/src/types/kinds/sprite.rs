//! Sprites and their clips, as RON gives them.

use crate::types::{asset::Asset, colour::Colour, sprite::Sheet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// The fields of `Sprite`: an artist's file, or rows of pixels.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SpriteDef {
    /// An `.aseprite` or `.ase` file, the `.json` of a sheet that Aseprite exported, or a PNG.
    pub file: Option<Asset>,
    /// In place of a file, one character for each pixel. A dot or a space is clear.
    pub rows: Vec<String>,
    /// What each character stands for.
    pub palette: BTreeMap<char, Colour>,
    /// How many frames stand side by side in a PNG or in the rows.
    pub frames: u16,
    /// The width and height of a frame, if they make a grid instead.
    pub frame_size: Option<(u16, u16)>,
    /// The pixels round that grid.
    pub margin: u16,
    /// The pixels between its frames.
    pub spacing: u16,
    /// Frames a second, unless the file gives durations.
    pub rate: f32,
    /// Clips by name, beside the file's tags. One with a tag's name changes that tag.
    pub clips: BTreeMap<String, ClipDef>,
    /// The clip that it shows when nothing calls for another, as on a tile. By default it is `idle`.
    pub clip: Option<String>,
    /// The point that stands on its entity, in pixels from a frame's top left corner. By default it is a slice's pivot.
    pub pivot: Option<(f32, f32)>,
    /// The world's pixels to one of its own. By default its entity's radius decides.
    pub scale: Option<f32>,
    /// What all that comes to.
    #[serde(skip)]
    pub sheet: Arc<Sheet>,
}

impl Default for SpriteDef {
    fn default() -> Self {
        Self {
            file: None,
            rows: Vec::new(),
            palette: BTreeMap::new(),
            frames: 1,
            frame_size: None,
            margin: 0,
            spacing: 0,
            rate: 8.0,
            clips: BTreeMap::new(),
            clip: None,
            pivot: None,
            scale: None,
            sheet: Arc::default(),
        }
    }
}

/// A named run of a sprite's frames.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClipDef {
    /// The tag of the file that it is made from, with all of that tag's facings.
    pub tag: Option<String>,
    /// The row of the grid that it is made from, counting from 1. Empty frames at the row's end are left out.
    pub row: Option<u16>,
    /// The way that it faces in `row`, and in each row after that.
    pub facings: Vec<Facing>,
    /// Its frames in order, counting from 1 within the tag, the row or else the whole sprite. By default it has them all.
    pub frames: Vec<u16>,
    /// Frames a second, in place of the sprite's.
    pub rate: Option<f32>,
    /// The seconds that each frame lasts, in place of a rate.
    pub durations: Vec<f32>,
    /// What it does at its end, in place of what its tag says.
    pub play: Option<Playback>,
}

/// What a clip does at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Playback {
    /// It starts again.
    Loop,
    /// It stays on its last frame.
    Once,
    /// It goes back to its first frame, and so to and fro.
    PingPong,
}

/// A way of facing on the screen. They go clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Facing {
    /// East.
    Right,
    /// South-east.
    DownRight,
    /// South, towards the player.
    Down,
    /// South-west.
    DownLeft,
    /// West.
    Left,
    /// North-west.
    UpLeft,
    /// North, away from the player.
    Up,
    /// North-east.
    UpRight,
}
