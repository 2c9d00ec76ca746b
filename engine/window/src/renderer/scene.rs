//! Turns a draw list into the passes that draw it most cheaply. This runs on the game's thread, and needs no OpenGL.

use super::stamps::Stamps;
use bytemuck::{Pod, Zeroable};
use space::{Vec2, vec2};
use std::ops::Range;
use view::{Atlas, DrawList, LightMap, Quad, QuadKind, Rect};

/// A run of stamps that covers fewer device pixels than this saves less than its own draw call costs.
const LEAST_RUN_AREA: f32 = 2048.0;
/// Only this many runs of a batch are drawn as stamps, the largest first, which bounds the draw calls.
const MAX_RUNS: usize = 24;

/// All that a frame draws, for the window's thread. It is in device pixels, but for the clip rectangles.
pub(crate) struct Scene {
    pub(super) atlas_changes: Option<AtlasRows>,
    /// What to draw into the cache of stamps first.
    pub(super) new_stamps: Vec<Quad>,
    pub(super) light: Option<LightMap>,
    pub(super) darkness: Option<LightMap>,
    /// Each with the part of the window that it may touch.
    pub(super) passes: Vec<(Rect, Pass)>,
}

/// Rows of the atlas that have changed.
pub(super) struct AtlasRows {
    pub rows: Range<usize>,
    pub width: usize,
    /// Whether they are all of its rows.
    pub is_whole: bool,
    pub bytes: Vec<u8>,
}

/// One draw call.
pub(super) enum Pass {
    /// `darkens` says whether any of them lies under the darkness.
    Quads {
        quads: Vec<Quad>,
        darkens: bool,
    },
    Stamps(Vec<Blit>),
    Light(Blit),
    Darkness(Blit),
}

/// A copy from a texture to an upright rectangle, as the GPU reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Blit {
    /// Two corners, in device pixels.
    pub area: [f32; 4],
    /// The same two, from 0 to 1 across the texture.
    pub source: [f32; 4],
}

impl Blit {
    /// Copies the texels in `source`, of a square texture of `side`, to `area`.
    #[inline]
    pub fn new(area: Rect, source: Rect, side: usize) -> Self {
        let corners = |rect: Rect| [rect.min.x, rect.min.y, rect.max().x, rect.max().y];
        Self { area: corners(area), source: corners(source).map(|texels| texels / side as f32) }
    }

    fn of_map(map: &LightMap, clip: Rect) -> Self {
        Self::new(map.area, Rect { min: Vec2::ZERO, size: map.size.as_vec2() }, LightMap::MAX_SIDE).clipped(clip)
    }

    /// The part of it that is within `clip`. llvmpipe would cut a rectangle that leaves the window into slow triangles.
    #[inline]
    fn clipped(self, clip: Rect) -> Self {
        let corners = |[left, top, right, bottom]: [f32; 4]| [vec2(left, top), vec2(right, bottom)];
        let [min, max] = corners(self.area);
        if min.cmpge(clip.min).all() && max.cmple(clip.max()).all() {
            return self;
        }
        let area = Rect { min, size: max - min }.intersection(clip);
        let [first, last] = corners(self.source);
        let scale = (last - first) / (max - min).max(Vec2::splat(f32::EPSILON));
        Self::new(area, Rect { min: first + (area.min - min) * scale, size: area.size * scale }, 1)
    }

    fn pixels(&self) -> f32 {
        (self.area[2] - self.area[0]) * (self.area[3] - self.area[1])
    }
}

/// Makes each frame's scene, and remembers which stamps the window has.
#[derive(Default)]
pub(crate) struct SceneBuilder {
    stamps: Stamps,
    /// The quads of the batch in hand, and the blit that can stand for each.
    batch: Vec<(Quad, Option<Blit>)>,
}

impl SceneBuilder {
    /// The scene of `list`, in a window that has `scale` device pixels to one of its own. Every scene must be drawn.
    pub fn build(&mut self, list: &DrawList, atlas: &mut Atlas, scale: f32) -> Scene {
        let in_pixels = |rect: Rect| Rect { min: rect.min * scale, size: rect.size * scale };
        let maps = list.light_maps().map(|map| map.map(|map| LightMap { area: in_pixels(map.area), ..map }));
        let [light, darkness] = maps;

        self.stamps.begin_frame(atlas);
        let mut passes = Vec::new();
        for (clip, quads) in list.batches() {
            let mut add = |pass| passes.push((clip, pass));
            let seen = Rect { min: clip.min.round(), size: clip.max().round() - clip.min.round() };
            let seen = in_pixels(seen);
            for quad in quads.iter().filter(|quad| !quad.is_clear()) {
                let overlay = match quad.kind() {
                    QuadKind::Light => light.as_ref().map(|map| Pass::Light(Blit::of_map(map, seen))),
                    QuadKind::Darkness => darkness.as_ref().map(|map| Pass::Darkness(Blit::of_map(map, seen))),
                    _ => {
                        let quad = settle_darkness(quad.scaled(scale), darkness.as_ref());
                        let blit = self.stamps.blit(&quad, seen, atlas);
                        self.batch.push((quad, blit.map(|blit| blit.clipped(seen))));
                        continue;
                    }
                };
                self.end_batch(&mut add);
                overlay.into_iter().for_each(&mut add);
            }
            self.end_batch(&mut add);
        }
        Scene { atlas_changes: atlas_changes(atlas), new_stamps: self.stamps.take_new(), light, darkness, passes }
    }

    /// Cuts the batch in hand into passes.
    fn end_batch(&mut self, add: &mut impl FnMut(Pass)) {
        let runs = || self.batch.chunk_by(|a, b| a.1.is_some() == b.1.is_some());
        let blits = |run: &[(Quad, Option<Blit>)]| run.iter().filter_map(|(_, blit)| *blit).collect::<Vec<_>>();
        let area = |run: &[(Quad, Option<Blit>)]| run.iter().flat_map(|(_, blit)| blit).map(Blit::pixels).sum::<f32>();

        let mut best: Vec<_> = runs().map(area).enumerate().filter(|&(_, area)| area >= LEAST_RUN_AREA).collect();
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        best.truncate(MAX_RUNS);

        let mut quads = Vec::new();
        for (index, run) in runs().enumerate() {
            if best.iter().any(|&(chosen, _)| chosen == index) {
                end_quads(&mut quads, add);
                add(Pass::Stamps(blits(run)));
            } else {
                quads.extend(run.iter().map(|(quad, _)| quad));
            }
        }
        end_quads(&mut quads, add);
        self.batch.clear();
    }
}

fn end_quads(quads: &mut Vec<Quad>, add: &mut impl FnMut(Pass)) {
    if !quads.is_empty() {
        add(Pass::Quads { darkens: quads.iter().any(Quad::is_darkened), quads: std::mem::take(quads) });
    }
}

/// Spares a darkened image the darkness texture, if the darkness is the same all over it. It can then be a stamp.
#[inline]
fn settle_darkness(quad: Quad, darkness: Option<&LightMap>) -> Quad {
    if !quad.is_darkened() {
        return quad;
    }
    let Some(map) = darkness else { return quad.darkened(false) };
    let half = Vec2::from(quad.half).abs();
    let reach = if quad.angle == 0.0 { half } else { Vec2::splat(half.length()) };
    match map.even_colour(Rect::around(quad.centre.into(), reach * 2.0)) {
        Some(colour) if quad.kind() == QuadKind::Image => Quad { edge: colour.0, ..quad.darkened(false) },
        _ => quad,
    }
}

fn atlas_changes(atlas: &mut Atlas) -> Option<AtlasRows> {
    let width = atlas.width();
    let height = atlas.height();
    let (rows, bytes) = atlas.take_changes()?;
    Some(AtlasRows { is_whole: rows.len() == height, rows, width, bytes: bytes.to_vec() })
}
