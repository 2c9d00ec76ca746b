//! The draw list: every frame is one run of quads, cut into batches only where clipping changes.

use crate::{
    atlas::Region,
    light::{LightMap, Lighting},
};
use bytemuck::{Pod, Zeroable};
use defs::{Colour, Shape};
use space::{Vec2, vec2};
use std::f32::consts::PI;

pub(crate) const CLEAR: Colour = Colour([0; 4]);
pub(crate) const WHITE: Colour = Colour([255; 4]);
pub(crate) const BLACK: Colour = Colour([0, 0, 0, 255]);

/// `colour` with its opacity multiplied by `opacity`.
pub(crate) fn faded(Colour([r, g, b, a]): Colour, opacity: f32) -> Colour {
    Colour([r, g, b, (f32::from(a) * opacity.clamp(0.0, 1.0)) as u8])
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// Its top left corner.
    pub min: Vec2,
    /// Its width and height.
    pub size: Vec2,
}

impl Rect {
    /// The rectangle of `size` whose middle is `centre`.
    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, size }
    }

    /// Its bottom right corner.
    pub fn max(self) -> Vec2 {
        self.min + self.size
    }

    /// Its middle.
    pub fn centre(self) -> Vec2 {
        self.min + self.size / 2.0
    }

    /// Whether `point` lies in it.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max()).all()
    }

    pub(crate) fn inset(self, by: Vec2) -> Self {
        Self { min: self.min + by, size: (self.size - by * 2.0).max(Vec2::ZERO) }
    }

    /// The part that it shares with `other`, which may have no size.
    pub fn intersection(self, other: Self) -> Self {
        let min = self.min.max(other.min);
        Self { min, size: (self.max().min(other.max()) - min).max(Vec2::ZERO) }
    }
}

/// What the shader makes of a quad. The numbers are repeated in the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuadKind {
    /// Part of the atlas.
    Image = 0,
    /// A rectangle, whose corners may be round.
    Box = 1,
    /// The ellipse that fits the quad.
    Ellipse = 2,
    /// The middles of the quad's sides, joined.
    Diamond = 3,
    /// A triangle that points right.
    Triangle = 4,
    /// `fill` in the middle, fading to nothing at the rim.
    Glow = 5,
    /// Nothing in the middle, `fill` at the edges.
    Vignette = 6,
    /// `fill` at the top, `edge` at the bottom.
    Gradient = 7,
    /// A comet's tail, whose head is on the right.
    Streak = 8,
    /// The frame's map of light, which multiplies what is under it.
    Light = 9,
    /// The frame's map of darkness.
    Darkness = 10,
}

/// One instance, as the GPU reads it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// Its middle, in window pixels.
    pub centre: [f32; 2],
    /// Half its size. A negative width mirrors it.
    pub half: [f32; 2],
    /// For an image, its corners in the atlas. For a shape, its line width, corner radius, arc middle and half arc.
    pub detail: [f32; 4],
    /// Radians, clockwise.
    pub angle: f32,
    /// A shape's inside, or an image's tint.
    pub fill: [u8; 4],
    /// A shape's outline, or the colour that an image flashes.
    pub edge: [u8; 4],
    /// Its [`QuadKind`], and whether it is blended additively, lies under the darkness, and is oversampled.
    pub mode: [u8; 4],
}

impl Quad {
    pub(crate) fn new(kind: QuadKind, centre: Vec2, half: Vec2, fill: Colour) -> Self {
        Self {
            centre: centre.into(),
            half: half.into(),
            detail: [0.0, 0.0, 0.0, PI],
            angle: 0.0,
            fill: fill.0,
            edge: CLEAR.0,
            mode: [kind as u8, 0, 0, 0],
        }
    }

    pub(crate) fn rect(rect: Rect, fill: Colour) -> Self {
        Self::new(QuadKind::Box, rect.centre(), rect.size / 2.0, fill)
    }

    pub(crate) fn glow(centre: Vec2, half: Vec2, colour: Colour) -> Self {
        Self::new(QuadKind::Glow, centre, half, colour).additive(true)
    }

    pub(crate) fn line(from: Vec2, to: Vec2, width: f32, colour: Colour) -> Self {
        let half = vec2(from.distance(to) + width, width) / 2.0;
        Self::new(QuadKind::Box, from.midpoint(to), half, colour).rounded(width / 2.0).turned((to - from).to_angle())
    }

    pub(crate) fn image(region: Region, centre: Vec2, half: Vec2, tint: Colour) -> Self {
        let min = region.min;
        let max = region.max();
        Self { detail: [min.x, min.y, max.x, max.y], ..Self::new(QuadKind::Image, centre, half, tint) }
    }

    /// A quad for one of the shapes that content can name. `arc` is in degrees.
    pub(crate) fn shape(shape: Shape, centre: Vec2, half: Vec2, paint: Paint, arc: f32) -> Option<Self> {
        let kind = match shape {
            Shape::Nothing => return None,
            Shape::Rect => QuadKind::Box,
            Shape::Diamond => QuadKind::Diamond,
            Shape::Triangle => QuadKind::Triangle,
            Shape::Circle | Shape::Ring | Shape::Arc | Shape::Sector => QuadKind::Ellipse,
        };
        let hollow = matches!(shape, Shape::Ring | Shape::Arc);
        let fill = if hollow { None } else { paint.fill };
        let outline = if hollow { paint.outline.or(paint.fill) } else { paint.outline };
        let mut quad = Self::new(kind, centre, half, fill.unwrap_or(CLEAR));
        if let Some(outline) = outline {
            quad.edge = outline.0;
            quad.detail[0] = paint.line;
        }
        let partial = matches!(shape, Shape::Arc | Shape::Sector);
        Some(if partial { quad.sliced(0.0, arc.to_radians()) } else { quad })
    }

    pub(crate) fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    pub(crate) fn rounded(mut self, radius: f32) -> Self {
        self.detail[1] = radius;
        self
    }

    /// Keeps only the `span` radians about the direction `middle`.
    pub(crate) fn sliced(mut self, middle: f32, span: f32) -> Self {
        self.detail[2] = middle;
        self.detail[3] = span / 2.0;
        self
    }

    pub(crate) fn edged(self, edge: Colour) -> Self {
        Self { edge: edge.0, ..self }
    }

    pub(crate) fn additive(mut self, adds_light: bool) -> Self {
        self.mode[1] = adds_light.into();
        self
    }

    /// Has the darkness cover it, though it is drawn after the darkness is.
    pub fn darkened(mut self, is_darkened: bool) -> Self {
        self.mode[2] = is_darkened.into();
        self
    }

    /// Smooths a shape's edge over two pixels, for a picture that will be shown at half its size.
    pub fn oversampled(mut self) -> Self {
        self.mode[3] = 1;
        self
    }

    /// The same in a space that is `scale` times as fine.
    #[inline]
    pub fn scaled(mut self, scale: f32) -> Self {
        self.centre = [self.centre[0] * scale, self.centre[1] * scale];
        self.half = [self.half[0] * scale, self.half[1] * scale];
        if self.mode[0] != QuadKind::Image as u8 {
            self.detail[0] *= scale;
            self.detail[1] *= scale;
        }
        self
    }

    /// What it draws.
    #[inline]
    pub fn kind(&self) -> QuadKind {
        use QuadKind::*;
        let kinds = [Image, Box, Ellipse, Diamond, Triangle, Glow, Vignette, Gradient, Streak, Light, Darkness];
        kinds[usize::from(self.mode[0])]
    }

    /// The part of the atlas that an image shows.
    #[inline]
    pub fn region(&self) -> Rect {
        let [left, top, right, bottom] = self.detail;
        Rect { min: vec2(left, top), size: vec2(right - left, bottom - top) }
    }

    /// Whether it would change no pixel.
    #[inline]
    pub fn is_clear(&self) -> bool {
        self.fill[3] == 0 && self.edge[3] == 0
    }

    /// Whether the darkness covers it.
    #[inline]
    pub fn is_darkened(&self) -> bool {
        self.mode[2] != 0
    }

    /// Whether a shape is whole, and has no outline and no round corners.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.detail[0] <= 0.0 && self.detail[1] <= 0.0 && self.detail[3] >= PI
    }

    /// Whether it looks the same however it is turned.
    #[inline]
    pub fn is_round(&self) -> bool {
        let is_whole_disc = matches!(self.kind(), QuadKind::Ellipse | QuadKind::Glow) && self.detail[3] >= PI;
        is_whole_disc && self.half[0].abs() == self.half[1].abs()
    }
}

/// The colours of a shape.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Paint {
    pub fill: Option<Colour>,
    pub outline: Option<Colour>,
    pub line: f32,
}

/// A mapping from one space to another, which scales a point and then moves it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// How much larger things become.
    pub scale: f32,
    /// Where the origin lands.
    pub offset: Vec2,
}

impl Default for Transform {
    fn default() -> Self {
        Self { scale: 1.0, offset: Vec2::ZERO }
    }
}

impl Transform {
    /// Where `point` lands.
    pub fn apply(self, point: Vec2) -> Vec2 {
        point * self.scale + self.offset
    }

    /// What lands at `point`.
    pub fn undo(self, point: Vec2) -> Vec2 {
        (point - self.offset) / self.scale
    }

    pub(crate) fn rect(self, rect: Rect) -> Rect {
        Rect { min: self.apply(rect.min), size: rect.size * self.scale }
    }
}

/// Everything to draw in one frame, back to front.
#[derive(Debug, Default)]
pub struct DrawList {
    quads: Vec<Quad>,
    /// Each clip rectangle, with the index of the first quad that it applies to.
    clips: Vec<(Rect, usize)>,
    /// Takes the coordinates of pushed quads to window pixels.
    pub(crate) transform: Transform,
    /// Multiplies the opacity of pushed quads.
    pub(crate) opacity: f32,
    /// What its quads of light and of darkness show.
    pub(crate) lighting: Option<Lighting>,
    /// The screen's own pixels to one of the window's. It is 1 as a frame begins.
    pub pixel_ratio: f32,
}

impl DrawList {
    /// Starts a frame in a window of `size`.
    pub fn begin(&mut self, size: Vec2) {
        self.quads.clear();
        self.clips.clear();
        self.clips.push((Rect { min: Vec2::ZERO, size }, 0));
        self.transform = Transform::default();
        self.opacity = 1.0;
        self.pixel_ratio = 1.0;
        self.lighting = None;
    }

    /// Works out the frame's map of light and its map of darkness, if it has them.
    pub fn light_maps(&self) -> [Option<LightMap>; 2] {
        self.lighting.as_ref().map_or([None, None], Lighting::render)
    }

    /// Each run of quads, with the part of the window that it may touch.
    pub fn batches(&self) -> impl Iterator<Item = (Rect, &[Quad])> {
        let ends = self.clips.iter().skip(1).map(|&(_, start)| start).chain([self.quads.len()]);
        let batches = self.clips.iter().zip(ends).map(|(&(clip, start), end)| (clip, &self.quads[start..end]));
        batches.filter(|(clip, quads)| !quads.is_empty() && clip.size.min_element() >= 1.0)
    }

    pub(crate) fn clip(&self) -> Rect {
        self.clips.last().map_or_else(Rect::default, |&(clip, _)| clip)
    }

    /// Keeps what `draw` pushes inside `area`, which is in window pixels.
    pub(crate) fn clipped(&mut self, area: Rect, draw: impl FnOnce(&mut Self)) {
        let outer = self.clip();
        self.clips.push((outer.intersection(area), self.quads.len()));
        draw(self);
        self.clips.push((outer, self.quads.len()));
    }

    #[inline]
    pub(crate) fn push(&mut self, quad: Quad) {
        let mut quad = quad.scaled(self.transform.scale);
        quad.centre = (Vec2::from(quad.centre) + self.transform.offset).into();
        if self.opacity < 1.0 {
            quad.fill = faded(Colour(quad.fill), self.opacity).0;
            quad.edge = faded(Colour(quad.edge), self.opacity).0;
        }
        self.quads.push(quad);
    }

    /// Takes the coordinates of pushed quads to the screen's own pixels.
    pub(crate) fn to_screen(&self) -> Transform {
        Transform { scale: self.transform.scale * self.pixel_ratio, offset: self.transform.offset * self.pixel_ratio }
    }

    /// The nearest point that lands on a whole window pixel, where pixel art is sharp.
    pub(crate) fn snap(&self, point: Vec2) -> Vec2 {
        self.transform.undo(self.transform.apply(point).round())
    }
}
