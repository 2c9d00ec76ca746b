//! Lays the cels of a frame over one another.

use super::{Cel, Document, Layer, Packed, Palette, PixelFormat, TileFormat, Tileset, blend::multiply};
use flate2::bufread::ZlibDecoder;
use image::RgbaImage;
use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    io::{self, Read, Write},
};

/// A cel, or a group that is blended as one.
enum Part<'a> {
    Cel(&'a Cel),
    Group(usize),
}

/// A part's layer as its z-index moves it, and then that z-index, which breaks ties.
type Order = (i64, i16);

/// Draws one frame.
struct Composer<'a> {
    document: &'a Document,
    file: &'a [u8],
    palette: &'a Palette,
    /// The parts of the frame by the group that they are drawn into, each with its place in the order.
    parts: BTreeMap<Option<usize>, Vec<(Order, Part<'a>)>>,
}

impl Document {
    /// The pixels of the frame at `index`. `file` is what this was parsed from.
    pub fn frame(&self, file: &[u8], index: u32) -> Result<RgbaImage, String> {
        let frame = self.frames.get(index as usize).ok_or("there is no such frame")?;
        let mut composer = Composer { document: self, file, palette: &frame.palette, parts: BTreeMap::new() };
        for cel in &frame.cels {
            composer.add(cel.layer, cel.z_index, Part::Cel(cel));
        }
        for group in self.blended_groups(&frame.cels) {
            composer.add(group, 0, Part::Group(group));
        }
        for parts in composer.parts.values_mut() {
            parts.sort_by_key(|&(order, _)| order);
        }
        composer.group(None).map_err(|why| format!("in frame {}, {why}", index + 1))
    }

    /// Whether all its pixels can be unpacked. Nothing else can go wrong in drawing it.
    pub fn unpacks(&self, file: &[u8]) -> Result<(), String> {
        let mut seen = HashSet::new();
        for (number, frame) in (1..).zip(&self.frames) {
            for cel in &frame.cels {
                let tiles = self.tileset_of(cel)?.map(|tileset| &tileset.data);
                for data in tiles.into_iter().chain([&cel.data]).filter(|data| seen.insert(data.range.clone())) {
                    data.unpack_into(file, &mut io::sink()).map_err(|why| format!("in frame {number}, {why}"))?;
                }
            }
        }
        Ok(())
    }

    /// How many pixels are unpacked and blended to draw a frame of `cels`.
    pub(super) fn pixels_to_draw(&self, cels: &[Cel]) -> Result<u64, String> {
        let area = |[width, height]: [u16; 2]| u64::from(width) * u64::from(height);
        let canvas = u64::from(self.timeline.canvas[0] * self.timeline.canvas[1]);
        let mut pixels = self.blended_groups(cels).len() as u64 * canvas;
        for cel in cels {
            let tileset = self.tileset_of(cel)?;
            let drawn = area(cel.size).saturating_mul(tileset.map_or(1, |tileset| area(tileset.tile_size)));
            let unpacked = tileset.map_or(0, |tileset| tileset.data.length / self.format.bytes());
            pixels = pixels.saturating_add(drawn).saturating_add(unpacked);
        }
        Ok(pixels)
    }

    /// The groups round `cels` that are put together on their own.
    fn blended_groups(&self, cels: &[Cel]) -> BTreeSet<usize> {
        let mut groups = BTreeSet::new();
        for cel in cels {
            let mut inner = cel.layer;
            while let Some(group) = self.target_of(inner).filter(|&group| groups.insert(group)) {
                inner = group;
            }
        }
        groups
    }

    /// The group that `layer` is drawn into, if it is not drawn straight onto the frame.
    fn target_of(&self, layer: usize) -> Option<usize> {
        self.layers[layer].parent.filter(|_| self.blends_groups)
    }

    /// The tileset of `cel`, if it is a tilemap.
    fn tileset_of(&self, cel: &Cel) -> Result<Option<&Tileset>, String> {
        if cel.tiles.is_none() {
            return Ok(None);
        }
        let tileset = self.layers[cel.layer].tileset.and_then(|id| self.tilesets.get(&id));
        tileset.map(Some).ok_or_else(|| "a tilemap's tiles are not in the file".into())
    }
}

impl<'a> Composer<'a> {
    fn add(&mut self, layer: usize, z_index: i16, part: Part<'a>) {
        let order = (layer as i64 + i64::from(z_index), z_index);
        self.parts.entry(self.document.target_of(layer)).or_default().push((order, part));
    }

    /// The picture of `group`, or with none, of the whole frame.
    fn group(&self, group: Option<usize>) -> Result<RgbaImage, String> {
        let [width, height] = self.document.timeline.canvas;
        let mut canvas = RgbaImage::new(width, height);
        for (_, part) in self.parts.get(&group).into_iter().flatten() {
            match *part {
                Part::Cel(cel) => self.cel(&mut canvas, cel)?,
                Part::Group(inner) => {
                    let Layer { blend_mode, opacity, .. } = self.document.layers[inner];
                    for (below, above) in canvas.pixels_mut().zip(self.group(Some(inner))?.pixels()) {
                        below.0 = blend_mode.blend(below.0, above.0, opacity);
                    }
                }
            }
        }
        Ok(canvas)
    }

    fn cel(&self, canvas: &mut RgbaImage, cel: &Cel) -> Result<(), String> {
        let layer = &self.document.layers[cel.layer];
        let data = cel.data.unpack(self.file)?;
        let tilemap = match cel.tiles.zip(self.document.tileset_of(cel)?) {
            Some((format, tileset)) => {
                Some((format, tileset.tile_size.map(usize::from), tileset.data.unpack(self.file)?))
            }
            None => None,
        };
        let columns = usize::from(cel.size[0]);
        let colour_at = |x: usize, y: usize| match &tilemap {
            None => self.colour(&data, y * columns + x, layer),
            Some((format, [width, height], tiles)) => {
                let tile = &data[(y / height * columns + x / width) * format.bytes..][..format.bytes];
                self.colour(tiles, format.pixel(tile, [x % width, y % height], [*width, *height])?, layer)
            }
        };

        let opacity = multiply(cel.opacity, layer.opacity);
        let unit = tilemap.as_ref().map_or([1; 2], |(_, tile_size, _)| *tile_size);
        let [left, top] = cel.corner.map(i64::from);
        let right = (left + (columns * unit[0]) as i64).min(canvas.width().into());
        let bottom = (top + (usize::from(cel.size[1]) * unit[1]) as i64).min(canvas.height().into());
        for y in (top.max(0)..bottom).take_while(|_| right > left.max(0)) {
            for x in left.max(0)..right {
                if let Some(above) = colour_at((x - left) as usize, (y - top) as usize) {
                    let below = canvas.get_pixel_mut(x as u32, y as u32);
                    below.0 = layer.blend_mode.blend(below.0, above, opacity);
                }
            }
        }
        Ok(())
    }

    /// The colour at `index` of `pixels`, unless there is none.
    #[inline]
    fn colour(&self, pixels: &[u8], index: usize, layer: &Layer) -> Option<[u8; 4]> {
        match self.document.format {
            PixelFormat::Rgba => pixels.as_chunks().0.get(index).copied(),
            PixelFormat::Grayscale => pixels.as_chunks().0.get(index).map(|&[grey, alpha]| [grey, grey, grey, alpha]),
            PixelFormat::Indexed { transparent } => {
                let entry = pixels.get(index).filter(|&&entry| entry != transparent || layer.is_background)?;
                Some(self.palette[usize::from(*entry)])
            }
        }
    }
}

impl TileFormat {
    /// The index in its tileset of the pixel at `x` and `y` of a tile, whose number in the map is `bytes`.
    fn pixel(self, bytes: &[u8], [x, y]: [usize; 2], [width, height]: [usize; 2]) -> Option<usize> {
        let number = bytes.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte));
        let x = if number & self.flip_x == 0 { x } else { width - 1 - x };
        let y = if number & self.flip_y == 0 { y } else { height - 1 - y };
        let [x, y] = if number & self.flip_diagonal == 0 { [x, y] } else { [y, x] };
        (x < width && y < height).then(|| ((number & self.index) as usize * height + y) * width + x)
    }
}

impl Packed {
    fn unpack(&self, file: &[u8]) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        self.unpack_into(file, &mut bytes)?;
        Ok(bytes)
    }

    /// Stops just past the stated length, however much more there may be.
    fn unpack_into(&self, file: &[u8], out: &mut impl Write) -> Result<(), String> {
        let packed = &file[self.range.clone()];
        let copied = if self.is_compressed {
            io::copy(&mut ZlibDecoder::new(packed).take(self.length + 1), out)
        } else {
            io::copy(&mut packed.take(self.length), out)
        };
        match copied {
            Ok(length) if length == self.length => Ok(()),
            Ok(_) => Err("it is damaged: a cel is not of the size that it states".into()),
            Err(cause) => Err(format!("it is damaged: {cause}")),
        }
    }
}
