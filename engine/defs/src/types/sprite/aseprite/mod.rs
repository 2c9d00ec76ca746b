//! Aseprite's own files, as its `docs/ase-file-specs.md` describes them.
//!
//! The crates that read this format allocate whatever sizes a file states, so a damaged one can end the process. Here
//! [`Document::parse`] holds every size to a limit before anything is unpacked.
//!
//! A colour profile is passed over, as it is in a PNG.

mod blend;
mod compose;
mod parse;
mod reader;

use super::Timeline;
use blend::BlendMode;
use std::{collections::HashMap, ops::Range, sync::Arc};

type Palette = [[u8; 4]; 256];

/// The layout of a file. Its pixels stay packed in the file's bytes.
#[derive(Debug, Default)]
pub struct Document {
    pub timeline: Timeline,
    format: PixelFormat,
    /// From the bottom up, with each group just before its members.
    layers: Vec<Layer>,
    frames: Vec<Frame>,
    tilesets: HashMap<u32, Tileset>,
    /// Whether a group is put together on its own and then blended, which older files do not ask for.
    blends_groups: bool,
    /// How many chunks it has, as a measure of the work of reading it.
    pub chunks: usize,
}

#[derive(Clone, Copy, Debug, Default)]
enum PixelFormat {
    #[default]
    Rgba,
    Grayscale,
    Indexed {
        transparent: u8,
    },
}

impl PixelFormat {
    fn bytes(self) -> u64 {
        match self {
            Self::Rgba => 4,
            Self::Grayscale => 2,
            Self::Indexed { .. } => 1,
        }
    }
}

#[derive(Debug)]
struct Layer {
    /// The index of the group that it is in.
    parent: Option<usize>,
    /// Whether it and all the groups round it are visible, and are not references for the artist.
    is_shown: bool,
    is_background: bool,
    blend_mode: BlendMode,
    opacity: u8,
    /// The id of its tileset, if it is a tilemap.
    tileset: Option<u32>,
}

#[derive(Debug)]
struct Frame {
    /// Those of the layers that are shown.
    cels: Vec<Cel>,
    palette: Arc<Palette>,
}

/// What one layer has in one frame.
#[derive(Clone, Debug)]
struct Cel {
    layer: usize,
    corner: [i16; 2],
    opacity: u8,
    /// How many layers later than its own it is drawn.
    z_index: i16,
    /// Its width and height, in pixels or in tiles.
    size: [u16; 2],
    data: Packed,
    tiles: Option<TileFormat>,
}

/// Which bits of a tilemap's numbers say what.
#[derive(Clone, Copy, Debug)]
struct TileFormat {
    bytes: usize,
    index: u32,
    flip_x: u32,
    flip_y: u32,
    flip_diagonal: u32,
}

#[derive(Debug)]
struct Tileset {
    tile_size: [u16; 2],
    /// Its tiles, one under another.
    data: Packed,
}

/// Bytes of the file that hold pixels or tiles.
#[derive(Clone, Debug)]
struct Packed {
    range: Range<usize>,
    is_compressed: bool,
    /// How many bytes they unpack to.
    length: u64,
}
