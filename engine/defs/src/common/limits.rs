//! How much a pack may hold. Each limit is far above real use, and is refused before the work is done.

/// Bytes in a RON file or a script.
pub const TEXT_BYTES: u64 = 8 << 20;
/// Brackets open at once in RON.
pub const NESTING: usize = 64;
/// Bytes in an unpacked zip, and so in any one file.
pub const PACK_BYTES: u64 = 256 << 20;
/// Files and folders in a pack.
pub const PACK_ENTRIES: usize = 10_000;
/// The longer side of an image, in pixels.
pub const IMAGE_SIDE: u32 = 4096;
/// Frames in a sprite.
pub const FRAMES: usize = 20_000;
/// Tags in a sprite's file, and likewise clips in its RON.
pub const CLIPS: usize = 1000;
/// Bytes in the name of a tag or a clip.
pub const CLIP_NAME: usize = 256;
/// Frames in all the clips of a sprite together.
pub const CLIP_FRAMES: usize = 100_000;
/// Cels, layers and other chunks in an Aseprite file.
pub const ASEPRITE_CHUNKS: usize = 1_000_000;
/// Pixels in all the cels of an Aseprite file's visible layers. A small file can hold billions.
pub const ASEPRITE_PIXELS: u64 = 500_000_000;
/// Pixels in all the visible layers of one of its frames.
pub const FRAME_PIXELS: u64 = 100_000_000;
/// Bytes in a font.
pub const FONT_BYTES: usize = 64 << 20;
/// Lines and curves in all the glyphs of a font. One that has every Chinese character has some five million.
pub const FONT_SEGMENTS: usize = 50_000_000;
/// Samples in each channel of a sound file: over ten minutes at 48 kHz. A small OGG can hold hours.
pub const SOUND_SAMPLES: usize = 30_000_000;
/// The longer side of a map, in tiles.
pub const MAP_SIDE: usize = 1024;
/// Bytes in a map, a tileset or a template of Tiled's.
pub const TILED_BYTES: u64 = 64 << 20;
/// Elements in such a file, apart from the cells of its layers.
pub const TILED_ELEMENTS: usize = 1_000_000;
/// The farthest that anything on a map is from its corner, in pixels.
pub const MAP_DISTANCE: f32 = 10_000_000.0;
/// Layers in a map.
pub const MAP_LAYERS: usize = 1000;
/// The cells of a map times its layers. Likewise the cells that are unpacked from its file or lie under its shapes.
pub const MAP_CELLS: usize = 32 << 20;
/// Tilesets in a map.
pub const MAP_TILESETS: usize = 1000;
/// Tiles in all the tilesets of a map.
pub const MAP_TILES: usize = 500_000;
/// Objects on a map.
pub const MAP_OBJECTS: usize = 100_000;
/// Bytes in a text object on a map.
pub const CAPTION_BYTES: usize = 10_000;
/// Classes and lists within each other, in the properties of an object.
pub const PROPERTY_NESTING: usize = 24;
/// Different mixes of `solid`, `speed`, `speeds` and `cost` on a map, besides that of bare ground.
pub const TILE_KINDS: usize = 255;
/// Entries in a map's legend.
pub const LEGEND: usize = 255;
/// Links on one map.
pub const LINKS: usize = 1024;
/// Teams and tags in the `speeds` and the links of one map.
pub const EXCEPTIONS: usize = 16;
/// The radius of a light, in pixels.
pub const LIGHT_RADIUS: f32 = 10_000.0;
/// The highest level of an attachment.
pub const LEVELS: u32 = 999;
/// Stats, built in and declared.
pub const STATS: usize = 1000;
/// Values merged and read for one content. `like`, `all:` and levels can multiply a small file's.
pub const VALUES: usize = 20_000_000;
/// Definitions and patches that one check reads, counted again for each mode that has to be read whole.
pub const CHECKED: usize = 500_000;
/// Errors, and likewise warnings, that one stage of loading reports.
pub const DIAGNOSTICS: usize = 500;
