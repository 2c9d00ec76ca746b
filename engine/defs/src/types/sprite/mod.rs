//! A sprite's frames and clips, alike whether they come from Aseprite, a sheet with its JSON, a grid or rows of letters.
//!
//! Loading reads only the layout of a file. A frame's pixels are decoded when it is first drawn.

pub(crate) mod aseprite;
mod clips;
pub(crate) mod json;
pub(crate) mod names;
mod pixels;
mod sequence;

pub use clips::{Clip, ClipId, Clips, Role};
pub use pixels::{Bounds, ImageCache};
pub use sequence::Sequence;

pub(crate) use clips::{Take, no_such};
pub(crate) use sequence::Repeat;

use super::asset::Asset;
use crate::common::limits;
use std::sync::OnceLock;

/// The frames of a sprite, and the clips that are made of them.
#[derive(Debug, Default)]
pub struct Sheet {
    /// The width and height of every frame.
    pub canvas: [u32; 2],
    /// The pivot of each frame, if it has pivots.
    pub pivots: Vec<[f32; 2]>,
    /// Its clips.
    pub clips: Clips,
    /// Whether it is only a picture or a strip, with no clips, grid, pivot or scale. Such a sprite is drawn whole.
    pub is_plain: bool,
    pub(crate) source: Source,
    /// The cache of [`SpriteDef::figure`](crate::SpriteDef::figure).
    pub(crate) figure: OnceLock<Bounds>,
}

/// Where the pixels of a sprite's frames are.
#[derive(Debug, Default)]
pub(crate) enum Source {
    /// The sprite has errors.
    #[default]
    Nowhere,
    /// In the sprite's own `rows`.
    Rows(Vec<Cell>),
    Png(Asset, Vec<Cell>),
    Aseprite(Asset, Box<aseprite::Document>),
}

/// The part of an image that holds one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell {
    /// Its top left corner in the image.
    pub corner: [u32; 2],
    /// Its width and height in the frame.
    pub size: [u32; 2],
    /// Its top left corner in the frame, of which only clear pixels were trimmed.
    pub offset: [u32; 2],
    /// Whether the image has it turned a quarter clockwise.
    pub is_turned: bool,
}

/// What an artist's file says of its frames, apart from their pixels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timeline {
    pub canvas: [u32; 2],
    /// The seconds of each frame.
    pub durations: Vec<f32>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
}

/// A named range of frames.
#[derive(Clone, Debug)]
pub(crate) struct Tag {
    pub name: String,
    pub first: u32,
    pub last: u32,
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// How many passes it makes, or 0 if it does not say.
    pub repeat: u16,
}

/// A named rectangle, which may move from frame to frame.
#[derive(Clone, Debug)]
pub(crate) struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

/// Where a slice is from one frame on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SliceKey {
    pub frame: u32,
    pub corner: [f32; 2],
    pub size: [f32; 2],
    /// From its corner.
    pub pivot: Option<[f32; 2]>,
}

impl Timeline {
    /// Refuses one that is empty or past a limit.
    pub fn check(&self) -> Result<(), String> {
        let [width, height] = self.canvas;
        let side = limits::IMAGE_SIDE;
        if self.durations.is_empty() || width.min(height) == 0 {
            Err("it has no frames".into())
        } else if width.max(height) > side {
            Err(format!("its frames are {width} × {height} pixels, past the limit of {side} × {side}"))
        } else if self.durations.len() > limits::FRAMES {
            Err(format!("it has more than the limit of {} frames", limits::FRAMES))
        } else if self.tags.len() > limits::CLIPS {
            Err(format!("it has more than the limit of {} tags", limits::CLIPS))
        } else if self.tags.iter().any(|tag| tag.name.len() > limits::CLIP_NAME) {
            Err(format!("the name of a tag passes the limit of {} bytes", limits::CLIP_NAME))
        } else {
            Ok(())
        }
    }

    /// The pivot of each frame. A slice that is named for the purpose is preferred, and needs no pivot of its own.
    pub fn pivots(&self) -> Vec<[f32; 2]> {
        let is_named = |slice: &&Slice| matches!(&*slice.name.to_lowercase(), "pivot" | "origin");
        let has_pivot = |slice: &&Slice| slice.keys.iter().any(|key| key.pivot.is_some());
        let Some(slice) = self.slices.iter().find(is_named).or_else(|| self.slices.iter().find(has_pivot)) else {
            return Vec::new();
        };
        // A key with no size hides the slice, which leaves the pivot where it was.
        let mut keys: Vec<_> = slice.keys.iter().filter(|key| key.size[0] > 0.0).collect();
        keys.sort_by_key(|key| key.frame);
        let pivot_in = |frame| {
            let key = keys.get(keys.partition_point(|key| key.frame <= frame).saturating_sub(1))?;
            let [x, y] = key.pivot.unwrap_or(key.size.map(|side| side / 2.0));
            Some([key.corner[0] + x, key.corner[1] + y])
        };
        (0..self.durations.len() as u32).map_while(pivot_in).collect()
    }
}
