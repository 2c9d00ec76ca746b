//! Reads the chunks of a file, and holds what they state to the limits.

use super::{
    BlendMode, Cel, Document, Frame, Layer, Packed, Palette, PixelFormat, TileFormat, Tileset, reader::Reader,
};
use crate::{
    common::limits,
    types::sprite::{Slice, SliceKey, Tag},
};
use std::{collections::HashMap, sync::Arc};

const FILE_MAGIC: u16 = 0xA5E0;
const FRAME_MAGIC: u16 = 0xF1FA;
const HEADER_BYTES: usize = 128;

// The chunks that bear on how a sprite looks.
const OLD_PALETTE: u16 = 0x0004;
const OLDEST_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

/// What is remembered from one chunk to the next.
struct Parser {
    document: Document,
    /// Whether the opacity of its layers means anything.
    has_opacity: bool,
    /// The milliseconds of a frame that gives none.
    speed: u16,
    palette: Arc<Palette>,
    /// Whether there has been a palette with alpha, which outranks the older sorts.
    has_new_palette: bool,
    /// The groups that the next layer may be in, the outermost first.
    open_groups: Vec<usize>,
    /// Every cel so far by its frame and its layer, for later ones to link to.
    cels: HashMap<(usize, usize), Cel>,
    /// The pixels in all cels and tilesets so far.
    stored_pixels: u64,
}

impl Document {
    /// Reads all of `file` but its pixels.
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        let mut reader = Reader::new(file);
        if file.get(4..6) != Some(&FILE_MAGIC.to_le_bytes()) {
            let held = infer::get(file).map(|format| format!("it holds {}, and ", format.extension().to_uppercase()));
            return Err(format!("{}it is not an Aseprite file as its name says", held.unwrap_or_default()));
        }
        let mut parser = Parser::new(reader.take(HEADER_BYTES)?)?;
        for index in 0..parser.document.timeline.durations.len() {
            let frame = reader.block().and_then(|frame| parser.frame(frame));
            frame.map_err(|why| format!("in frame {}, {why}", index + 1))?;
        }
        parser.document.timeline.check()?;
        Ok(parser.document)
    }
}

impl Parser {
    fn new(mut header: Reader) -> Result<Self, String> {
        let mut document = Document::default();
        header.skip(6)?;
        document.timeline.durations = vec![0.0; header.u16()?.into()];
        document.timeline.canvas = [header.u16()?.into(), header.u16()?.into()];
        document.timeline.check()?;
        let depth = header.u16()?;
        let flags = header.u32()?;
        let speed = header.u16()?;
        header.skip(8)?;
        document.blends_groups = flags & 2 != 0;
        document.format = match depth {
            32 => PixelFormat::Rgba,
            16 => PixelFormat::Grayscale,
            8 => PixelFormat::Indexed { transparent: header.u8()? },
            _ => return Err(format!("it is damaged: no sprite has {depth} bits to a pixel")),
        };
        Ok(Self {
            document,
            has_opacity: flags & 1 != 0,
            speed,
            palette: Arc::new([[0; 4]; 256]),
            has_new_palette: false,
            open_groups: Vec::new(),
            cels: HashMap::new(),
            stored_pixels: 0,
        })
    }

    fn frame(&mut self, mut frame: Reader) -> Result<(), String> {
        if frame.u16()? != FRAME_MAGIC {
            return Err("it is damaged".into());
        }
        let old_count = frame.u16()?;
        let milliseconds = Some(frame.u16()?).filter(|&own| own > 0).unwrap_or(self.speed);
        frame.skip(2)?;
        let count = Some(frame.u32()?).filter(|&count| count > 0).unwrap_or(old_count.into());
        self.document.chunks += count as usize;
        if self.document.chunks > limits::ASEPRITE_CHUNKS {
            return Err(format!("it passes the limit of {} cels, layers and other parts", limits::ASEPRITE_CHUNKS));
        }

        let mut cels = Vec::new();
        for _ in 0..count {
            let mut chunk = frame.block()?;
            match chunk.u16()? {
                OLD_PALETTE if !self.has_new_palette => self.old_palette(chunk, 255)?,
                OLDEST_PALETTE if !self.has_new_palette => self.old_palette(chunk, 63)?,
                PALETTE => self.new_palette(chunk)?,
                LAYER => self.layer(chunk)?,
                CEL => cels.extend(self.cel(chunk)?),
                TAGS => self.tags(chunk)?,
                SLICE => self.slice(chunk)?,
                TILESET => self.tileset(chunk)?,
                _ => {}
            }
        }
        if self.document.pixels_to_draw(&cels)? > limits::FRAME_PIXELS {
            return Err(format!("its layers pass the limit of {} million pixels", limits::FRAME_PIXELS / 1_000_000));
        }
        self.document.timeline.durations[self.document.frames.len()] = f32::from(milliseconds) / 1000.0;
        self.document.frames.push(Frame { cels, palette: self.palette.clone() });
        Ok(())
    }

    /// Reads a palette with no alpha, whose channels go up to `brightest`.
    fn old_palette(&mut self, mut chunk: Reader, brightest: u16) -> Result<(), String> {
        let mut index = 0;
        for _ in 0..chunk.u16()? {
            index += usize::from(chunk.u8()?);
            // A count of 0 means 256.
            for _ in 0..=chunk.u8()?.wrapping_sub(1) {
                let [r, g, b] = chunk.array()?.map(|channel| (u16::from(channel) * 255 / brightest) as u8);
                self.set_colour(index, [r, g, b, u8::MAX]);
                index += 1;
            }
        }
        Ok(())
    }

    fn new_palette(&mut self, mut chunk: Reader) -> Result<(), String> {
        self.has_new_palette = true;
        chunk.skip(4)?;
        let indexes = chunk.u32()?..=chunk.u32()?;
        chunk.skip(8)?;
        for index in indexes {
            let is_named = chunk.u16()? & 1 != 0;
            self.set_colour(index as usize, chunk.array()?);
            if is_named {
                chunk.string()?;
            }
        }
        Ok(())
    }

    fn set_colour(&mut self, index: usize, colour: [u8; 4]) {
        if let Some(entry) = Arc::make_mut(&mut self.palette).get_mut(index) {
            *entry = colour;
        }
    }

    fn layer(&mut self, mut chunk: Reader) -> Result<(), String> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        const GROUP: u16 = 1;
        const TILEMAP: u16 = 2;
        let flags = chunk.u16()?;
        let kind = chunk.u16()?;
        let depth = chunk.u16()?;
        chunk.skip(4)?;
        let blend_mode = BlendMode::from_number(chunk.u16()?)?;
        let opacity = chunk.u8()?;
        chunk.skip(3)?;
        chunk.string()?;

        self.open_groups.truncate(depth.into());
        if self.open_groups.len() > limits::NESTING {
            return Err(format!("its groups pass the limit of {}, one inside another", limits::NESTING));
        }
        let layers = &mut self.document.layers;
        let parent = self.open_groups.last().copied();
        if kind == GROUP {
            self.open_groups.push(layers.len());
        }
        layers.push(Layer {
            parent,
            is_shown: flags & (VISIBLE | REFERENCE) == VISIBLE && parent.is_none_or(|group| layers[group].is_shown),
            is_background: flags & BACKGROUND != 0,
            blend_mode,
            opacity: if self.has_opacity { opacity } else { u8::MAX },
            tileset: if kind == TILEMAP { Some(chunk.u32()?) } else { None },
        });
        Ok(())
    }

    /// Reads a cel, unless its layer is not shown.
    fn cel(&mut self, mut chunk: Reader) -> Result<Option<Cel>, String> {
        const RAW: u16 = 0;
        const LINKED: u16 = 1;
        const COMPRESSED: u16 = 2;
        const TILEMAP: u16 = 3;
        let layer = usize::from(chunk.u16()?);
        let corner = [chunk.i16()?, chunk.i16()?];
        let opacity = chunk.u8()?;
        let kind = chunk.u16()?;
        let z_index = chunk.i16()?;
        chunk.skip(5)?;
        if !self.document.layers.get(layer).ok_or("it is damaged: a cel has no layer")?.is_shown {
            return Ok(None);
        }
        let cel = match kind {
            LINKED => {
                let original = self.cels.get(&(chunk.u16()?.into(), layer));
                Cel { corner, opacity, z_index, ..original.ok_or("it is damaged: a cel is linked to none")?.clone() }
            }
            RAW | COMPRESSED | TILEMAP => {
                let size = [chunk.u16()?, chunk.u16()?];
                let tiles = if kind == TILEMAP { Some(tile_format(&mut chunk)?) } else { None };
                let each = tiles.map_or(self.document.format.bytes(), |tiles| tiles.bytes as u64);
                let length = self.store(u64::from(size[0]) * u64::from(size[1]))? * each;
                let data = Packed { range: chunk.rest(), is_compressed: kind != RAW, length };
                Cel { layer, corner, opacity, z_index, size, data, tiles }
            }
            _ => return Err(format!("a cel is of the unknown type {kind}")),
        };
        self.cels.insert((self.document.frames.len(), layer), cel.clone());
        Ok(Some(cel))
    }

    /// Counts `pixels` against the limit of the whole file, and returns them.
    fn store(&mut self, pixels: u64) -> Result<u64, String> {
        self.stored_pixels = self.stored_pixels.saturating_add(pixels);
        if self.stored_pixels > limits::ASEPRITE_PIXELS {
            return Err(format!("its cels pass the limit of {} million pixels", limits::ASEPRITE_PIXELS / 1_000_000));
        }
        Ok(pixels)
    }

    fn tileset(&mut self, mut chunk: Reader) -> Result<(), String> {
        const LINKED: u32 = 1;
        const EMBEDDED: u32 = 2;
        let id = chunk.u32()?;
        let flags = chunk.u32()?;
        let count = chunk.u32()?;
        let tile_size = [chunk.u16()?, chunk.u16()?];
        chunk.skip(16)?;
        chunk.string()?;
        if flags & LINKED != 0 {
            chunk.skip(8)?;
        }
        if self.document.tilesets.contains_key(&id) || tile_size.contains(&0) {
            return Err("it is damaged: a tileset comes twice, or has tiles of no size".into());
        }
        if flags & EMBEDDED != 0 {
            let pixels = self.store(u64::from(tile_size[0]) * u64::from(tile_size[1]) * u64::from(count))?;
            let packed = chunk.u32()? as usize;
            let length = pixels * self.document.format.bytes();
            let data = Packed { range: chunk.take(packed)?.rest(), is_compressed: true, length };
            self.document.tilesets.insert(id, Tileset { tile_size, data });
        }
        Ok(())
    }

    fn tags(&mut self, mut chunk: Reader) -> Result<(), String> {
        const REVERSE: u8 = 1;
        const PING_PONG: u8 = 2;
        let count = chunk.u16()?;
        if count == 0 {
            return Ok(());
        }
        chunk.skip(8)?;
        for _ in 0..count {
            let first = chunk.u16()?.into();
            let last = chunk.u16()?.into();
            let direction = chunk.u8()?;
            let repeat = chunk.u16()?;
            chunk.skip(10)?;
            let name = chunk.string()?;
            let is_reversed = direction & REVERSE != 0;
            let is_ping_pong = direction & PING_PONG != 0;
            self.document.timeline.tags.push(Tag { name, first, last, is_reversed, is_ping_pong, repeat });
        }
        self.document.timeline.check()
    }

    fn slice(&mut self, mut chunk: Reader) -> Result<(), String> {
        const NINE_PATCH: u32 = 1;
        const PIVOT: u32 = 2;
        let pair = |chunk: &mut Reader| Ok::<_, String>([chunk.i32()? as f32, chunk.i32()? as f32]);
        let count = chunk.u32()?;
        let flags = chunk.u32()?;
        chunk.skip(4)?;
        let mut slice = Slice { name: chunk.string()?, keys: Vec::new() };
        for _ in 0..count {
            let frame = chunk.u32()?;
            let corner = pair(&mut chunk)?;
            let size = pair(&mut chunk)?;
            if flags & NINE_PATCH != 0 {
                chunk.skip(16)?;
            }
            let pivot = if flags & PIVOT != 0 { Some(pair(&mut chunk)?) } else { None };
            slice.keys.push(SliceKey { frame, corner, size, pivot });
        }
        self.document.timeline.slices.push(slice);
        Ok(())
    }
}

fn tile_format(chunk: &mut Reader) -> Result<TileFormat, String> {
    let bits = chunk.u16()?;
    if ![8, 16, 32].contains(&bits) {
        return Err(format!("it is damaged: no tilemap has {bits} bits to a tile"));
    }
    let format = TileFormat {
        bytes: usize::from(bits / 8),
        index: chunk.u32()?,
        flip_x: chunk.u32()?,
        flip_y: chunk.u32()?,
        flip_diagonal: chunk.u32()?,
    };
    chunk.skip(10)?;
    Ok(format)
}
