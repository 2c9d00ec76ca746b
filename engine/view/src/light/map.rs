//! The grid that light is worked out on, and the picture that comes of it.

use crate::draw::Rect;
use defs::Colour;
use space::{IVec2, Vec2};

/// About this many texels span the longer side of the view.
const TEXELS_ACROSS: f32 = 300.0;

/// A small picture of the light or of the darkness, to stretch over the view.
#[derive(Debug)]
pub struct LightMap {
    /// The part of the window that it covers.
    pub area: Rect,
    /// Its columns and rows.
    pub size: IVec2,
    /// Row by row. Light multiplies a colour, with 128 for no change. Darkness is a premultiplied colour.
    pub texels: Vec<[u8; 4]>,
}

impl LightMap {
    /// No map has more columns or rows than this.
    pub const MAX_SIDE: usize = 512;

    /// The texel under a point of the window, or else the nearest.
    pub fn at(&self, point: Vec2) -> [u8; 4] {
        let cell = self.cell(point, 0);
        self.texels[(cell.y * self.size.x + cell.x) as usize]
    }

    /// The colour of a map of darkness all over `area`, if it has only one there. It is not premultiplied.
    pub fn even_colour(&self, area: Rect) -> Option<Colour> {
        let first = self.cell(area.min, -1);
        let last = self.cell(area.max(), 1);
        let texel @ [r, g, b, a] = self.at(area.min);
        let row = |y: i32| &self.texels[(y * self.size.x) as usize..][first.x as usize..=last.x as usize];
        let [r, g, b] = [r, g, b].map(|channel| (u16::from(channel) * 255 / u16::from(a.max(1))) as u8);
        (first.y..=last.y).flat_map(row).all(|&other| other == texel).then_some(Colour([r, g, b, a]))
    }

    fn cell(&self, point: Vec2, shift: i32) -> IVec2 {
        let cell = ((point - self.area.min) / self.area.size * self.size.as_vec2()).as_ivec2();
        cell.saturating_add(IVec2::splat(shift)).clamp(IVec2::ZERO, self.size - 1)
    }
}

/// Square texels that are fixed to the world, so that shadows do not swim as the camera moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    /// The top left corner of the first.
    pub origin: Vec2,
    /// The side of each.
    pub side: f32,
    pub size: IVec2,
}

impl Grid {
    /// A grid over `visible`, with a texel to spare all round, on a map whose tiles are `tile` wide.
    pub fn covering(visible: Rect, tile: f32) -> Self {
        let rough = visible.size.max_element().max(1.0) / TEXELS_ACROSS;
        // A whole number of texels spans a tile, so that shadows line up with walls.
        let side = if rough < tile { tile / (tile / rough).round() } else { rough };
        let size = ((visible.size / side).ceil() + 3.0).min(Vec2::splat(LightMap::MAX_SIDE as f32));
        Self { origin: ((visible.min / side).floor() - 1.0) * side, side, size: size.as_ivec2().max(IVec2::ONE) }
    }

    pub fn area(&self) -> Rect {
        Rect { min: self.origin, size: self.size.as_vec2() * self.side }
    }

    pub fn len(&self) -> usize {
        self.size.element_product() as usize
    }
}
