//! Makes artists' files, and reads back what is drawn from them.

use super::*;
use flate2::{Compression, write::ZlibEncoder};
use image::RgbaImage;
use std::io::Write;

pub type Pixel = [u8; 4];

/// The colour that stands for frame `number`.
pub fn shade(number: u8) -> Pixel {
    [number, 1, 2, 255]
}

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

fn sized(body: &[u8]) -> Vec<u8> {
    [&longs(&[body.len() as u32 + 4]), body].concat()
}

pub fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A layer of an Aseprite file.
#[derive(Clone, Copy)]
pub struct Layer {
    pub flags: u16,
    /// 0 for an image, 1 for a group and 2 for a tilemap.
    pub kind: u16,
    pub depth: u16,
    pub blend: u16,
    pub opacity: u8,
}

pub const LAYER: Layer = Layer { flags: 1, kind: 0, depth: 0, blend: 0, opacity: 255 };

/// An Aseprite file. Each chunk goes into the last frame that was begun.
pub struct Aseprite {
    pub size: [u16; 2],
    pub bits: u16,
    pub flags: u32,
    /// The milliseconds and the chunks of each frame.
    frames: Vec<(u16, Vec<Vec<u8>>)>,
}

impl Aseprite {
    /// One with a frame of 100 ms and nothing in it.
    pub fn new(width: u16, height: u16) -> Self {
        Self { size: [width, height], bits: 32, flags: 1, frames: vec![(100, Vec::new())] }
    }

    /// A figure of 16 × 16 in the middle of a 64 × 64 canvas. Each of its frames lasts 100 ms and has its own [`shade`].
    pub fn figure(frames: u8) -> Self {
        let mut file = Self::new(64, 64);
        file.layer(LAYER);
        for number in 1..=frames {
            if number > 1 {
                file.frame(100);
            }
            file.cel(0, [24, 24], [16, 16], &shade(number).repeat(256));
        }
        file
    }

    pub fn frame(&mut self, milliseconds: u16) -> &mut Self {
        self.frames.push((milliseconds, Vec::new()));
        self
    }

    pub fn chunk(&mut self, kind: u16, parts: &[&[u8]]) -> &mut Self {
        self.frames.last_mut().unwrap().1.push(sized(&[words(&[kind]), parts.concat()].concat()));
        self
    }

    pub fn layer(&mut self, Layer { flags, kind, depth, blend, opacity }: Layer) -> &mut Self {
        self.chunk(
            0x2004,
            &[&words(&[flags, kind, depth, 0, 0, blend]), &[opacity, 0, 0, 0], &string("Layer"), &[0; 4]],
        )
    }

    /// A cel of any `kind`, whose own part is `body`.
    pub fn any_cel(&mut self, layer: u16, [x, y]: [i16; 2], z_index: i16, kind: u16, body: &[&[u8]]) -> &mut Self {
        let place = words(&[layer, x as u16, y as u16]);
        self.chunk(0x2005, &[&place, &[255], &words(&[kind, z_index as u16]), &[0; 5], &body.concat()])
    }

    pub fn cel(&mut self, layer: u16, corner: [i16; 2], size: [u16; 2], pixels: &[u8]) -> &mut Self {
        self.any_cel(layer, corner, 0, 2, &[&words(&size), &compressed(pixels)])
    }

    pub fn linked_cel(&mut self, layer: u16, corner: [i16; 2], frame: u16) -> &mut Self {
        self.any_cel(layer, corner, 0, 1, &[&words(&[frame])])
    }

    /// A tilemap of one row. The top three bits of a tile flip it across, down and along its diagonal.
    pub fn tilemap(&mut self, layer: u16, tiles: &[u32]) -> &mut Self {
        let masks = longs(&[(1 << 29) - 1, 1 << 31, 1 << 30, 1 << 29]);
        let size = words(&[tiles.len() as u16, 1, 32]);
        self.any_cel(layer, [0, 0], 0, 3, &[&size, &masks, &[0; 10], &compressed(&longs(tiles))])
    }

    pub fn tileset(&mut self, count: u32, side: u16, pixels: &[u8]) -> &mut Self {
        let packed = compressed(pixels);
        let head = [longs(&[0, 6, count]), words(&[side, side, 1]), vec![0; 14], string("Tiles")].concat();
        self.chunk(0x2023, &[&head, &longs(&[packed.len() as u32]), &packed])
    }

    pub fn palette(&mut self, colours: &[Pixel]) -> &mut Self {
        let entries: Vec<u8> = colours.iter().flat_map(|colour| [&[0, 0], &colour[..]].concat()).collect();
        let count = colours.len() as u32;
        self.chunk(0x2019, &[&longs(&[count, 0, count - 1, 0, 0]), &entries])
    }

    /// A tag from the frame `first` to `last`, which count from 1.
    pub fn tag_with(&mut self, name: &str, first: u16, last: u16, direction: u8, repeat: u16) -> &mut Self {
        let range = words(&[1, 0, 0, 0, 0, first - 1, last - 1]);
        self.chunk(0x2018, &[&range, &[direction], &words(&[repeat]), &[0; 10], &string(name)])
    }

    pub fn tags(&mut self, tags: &[(&str, u16, u16)]) -> &mut Self {
        tags.iter().fold(self, |file, &(name, first, last)| file.tag_with(name, first, last, 0, 0))
    }

    /// A slice of 8 × 8 with a pivot.
    pub fn slice(&mut self, [x, y]: [u32; 2], pivot: [u32; 2]) -> &mut Self {
        self.chunk(0x2022, &[&longs(&[1, 2, 0]), &string("Slice 1"), &longs(&[0, x, y, 8, 8]), &longs(&pivot)])
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut body = words(&[0xA5E0, self.frames.len() as u16, self.size[0], self.size[1], self.bits]);
        body.extend(longs(&[self.flags]));
        body.resize(124, 0);
        for (milliseconds, chunks) in &self.frames {
            let head = [words(&[0xF1FA, chunks.len() as u16, *milliseconds, 0]), longs(&[chunks.len() as u32])];
            body.extend(sized(&[head.concat(), chunks.concat()].concat()));
        }
        sized(&body)
    }
}

pub fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A sprite as it was drawn, in a view with one window pixel to each of the world's.
#[derive(Debug)]
pub struct Drawn {
    pub quad: Quad,
    /// Its part of the atlas.
    pub pixels: RgbaImage,
}

impl Drawn {
    /// The number of the frame whose [`shade`] it has, if it has one.
    pub fn frame(&self) -> Option<u8> {
        self.pixels.pixels().find(|pixel| pixel.0 == shade(pixel[0])).map(|pixel| pixel[0])
    }
}

/// Plays the mode `test:stage`, and keeps a copy of the atlas as the window would.
pub struct Stage {
    pub player: Player,
    atlas: RgbaImage,
}

impl Stage {
    /// Installs the mod `test` with `defs`, and a mode whose map is just as large as the window.
    pub fn install(sandbox: &Sandbox, defs: &str, screen: &str, rules: &str) {
        let stage = r#"Mode(id: "stage", map: "boards", view: (1280, 720), script: "rules.luau", screens: {"it": "it"}),
            Map(id: "boards", size: (1280, 720)), Screen(id: "it", script: "screen.luau"),"#;
        install(sandbox, &format!("{stage}\n{defs}"), screen, rules);
    }

    pub fn open(sandbox: &Sandbox) -> Self {
        Self::of(Player::new(launch(sandbox, Some("test:stage"), &[])))
    }

    pub fn of(player: Player) -> Self {
        Self { player, atlas: RgbaImage::new(0, 0) }
    }

    /// Every image that is drawn now.
    pub fn drawn(&mut self) -> Vec<Drawn> {
        let frame = self.player.app.frame(0.0, WINDOW);
        let width = frame.atlas.width();
        let size = (width as u32, frame.atlas.height() as u32);
        if size != self.atlas.dimensions() {
            self.atlas = RgbaImage::new(size.0, size.1);
        }
        if let Some((rows, bytes)) = frame.atlas.take_changes() {
            (*self.atlas)[rows.start * width * 4..rows.end * width * 4].copy_from_slice(bytes);
        }
        let images = frame.list.batches().flat_map(|(_, quads)| quads).filter(|quad| quad.mode[0] == 0);
        let cut_out = |&quad: &Quad| {
            let [left, top, right, bottom] = quad.detail.map(|edge| edge as u32);
            Drawn {
                quad,
                pixels: image::imageops::crop_imm(&self.atlas, left, top, right - left, bottom - top).to_image(),
            }
        };
        images.map(cut_out).collect()
    }

    /// Those whose frames are known by their [`shade`].
    pub fn figures(&mut self) -> Vec<Drawn> {
        self.drawn().into_iter().filter(|drawn| drawn.frame().is_some()).collect()
    }

    /// The frame of each figure, which is negative if it is mirrored.
    pub fn frames(&mut self) -> Vec<i32> {
        let signed = |drawn: &Drawn| i32::from(drawn.frame().unwrap()) * drawn.quad.half[0].signum() as i32;
        self.figures().iter().map(signed).collect()
    }

    /// The frames that the first figure goes through in the next `seconds`, with 0 for none.
    pub fn watch(&mut self, seconds: f32) -> Vec<i32> {
        let mut frames = Vec::new();
        for _ in 0..sim::ticks(seconds.into()) {
            self.player.frame(DT);
            frames.push(self.frames().first().copied().unwrap_or(0));
        }
        frames.dedup();
        frames
    }
}
