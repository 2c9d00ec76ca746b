//! Paints the part of one layer that is in view.

use super::{
    autotile, caption,
    cutouts::{Cutout, Cutouts, Part},
    snapped,
    stack::Stack,
};
use crate::{
    atlas::Atlas,
    draw::{DrawList, Quad, Rect},
    draw_queue::DrawQueue,
};
use defs::{
    Depth, Link, SpriteDef, TileDef,
    tilemap::{Art, Caption, Cell, Decal, Layer, Picture, Tilemap},
};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use sim::World;
use space::{IVec2, Vec2, ivec2, vec2};
use std::f32::consts::FRAC_PI_2;

/// The image of a layer is drawn in squares of this many pixels, so that only those in view take room and time.
const PIECE_SIDE: i32 = 128;
/// How many tiles down a sorted layer looks for the foot of what a tile is part of.
const TALLEST: i32 = 16;

pub(super) struct LayerPainter<'a> {
    pub list: &'a DrawList,
    pub atlas: &'a mut Atlas,
    pub queue: &'a mut DrawQueue,
    pub cutouts: &'a mut Cutouts,
    pub stack: &'a mut Stack,
    pub world: &'a World,
    pub map: &'a Tilemap,
    pub layer: &'a Layer,
    /// The layer's number.
    pub number: usize,
    pub visible: Rect,
}

/// Where a quad goes in the frame.
#[derive(Clone, Copy)]
struct Placing {
    /// The part of the world that it may touch.
    bounds: Rect,
    /// The y of the place where it meets the ground.
    foot: f32,
    /// Whether it rises from the ground, and so can hide a body.
    stands: bool,
    /// The cell of the map that it lies wholly within, if it does.
    within: Option<IVec2>,
    /// Whether it fills that cell and nothing shows through it.
    hides: bool,
}

impl LayerPainter<'_> {
    pub fn paint(mut self) {
        let scroll = self.scroll();
        let has_floor = self.number == self.map.rows_layer && !self.world.map.def().floor.is_empty();
        if has_floor || !self.world.map.layers().is_blank(self.number) {
            self.paint_grid(self.layer.offset + scroll, has_floor);
        }
        for decal in &self.layer.decals {
            if decal.stands {
                self.paint_object(decal, scroll);
            } else {
                self.paint_image(decal, scroll);
            }
        }
        for caption in &self.layer.captions {
            self.paint_caption(caption, scroll);
        }
        self.stack.end_layer();
    }

    /// How far parallax moves the layer. Nothing moves along an axis on which the camera can't.
    fn scroll(&self) -> Vec2 {
        let from_origin = self.visible.centre() - self.map.parallax_origin;
        let can_scroll = self.world.map.size().cmpgt(self.visible.size + 1.0);
        Vec2::select(can_scroll, (1.0 - self.layer.parallax) * from_origin, Vec2::ZERO)
    }

    fn paint_grid(&mut self, offset: Vec2, has_floor: bool) {
        let tile = self.map.tile_size;
        let reach = self.visible.inset(-Vec2::splat(self.map.overhang));
        let first = ((reach.min - offset) / tile).floor().as_ivec2().clamp(IVec2::ZERO, self.map.size);
        let end = ((reach.max() - offset) / tile).ceil().as_ivec2().clamp(first, self.map.size);
        for y in first.y..end.y {
            for x in first.x..end.x {
                let at = IVec2::select(self.map.reversed, first + end - 1 - ivec2(x, y), ivec2(x, y));
                let cell = self.world.map.layers().get(self.number, at);
                if cell.is_empty() && !has_floor {
                    continue;
                }
                let bounds = Rect { min: at.as_vec2() * tile + offset, size: tile };
                let foot = bounds.max().y + self.tiles_to_foot(at) as f32 * tile.y;
                let flat =
                    Placing { bounds, foot, stands: false, within: (offset == Vec2::ZERO).then_some(at), hides: true };
                let art = &self.map.tile(cell).art;
                if has_floor && !matches!(art, Art::Legend(tile) if tile.colour.is_some()) {
                    self.paint_floor(at, flat);
                }
                match art {
                    Art::Nothing => {}
                    Art::Legend(tile) => self.paint_legend_tile(tile, at, flat),
                    Art::Picture(picture) => self.paint_picture(picture, cell, flat),
                }
            }
        }
    }

    /// In a sorted layer, a tile that can be walked behind belongs with the first solid one below it, as a tree's crown
    /// does with its trunk.
    fn tiles_to_foot(&self, at: IVec2) -> i32 {
        if self.layer.depth != Some(Depth::Sorted) {
            return 0;
        }
        let is_foot = |&down: &i32| {
            let here = at + ivec2(0, down);
            let is_last = self.world.map.layers().get(self.number, here + IVec2::Y).is_empty();
            is_last || self.world.map.tiles().get(here * self.map.split).solid
        };
        (0..TALLEST).find(is_foot).unwrap_or(TALLEST)
    }

    fn sprite(&mut self, sprite: Link<SpriteDef>) -> Option<Rect> {
        self.atlas.sprite(&self.world.content, sprite.id, self.world.time() as f32)
    }

    fn paint_floor(&mut self, at: IVec2, flat: Placing) {
        if let Some(region) = pick(&self.world.map.def().floor, at).and_then(|sprite| self.sprite(sprite)) {
            let hides = self.atlas.is_opaque(region);
            self.add(self.upright(region, flat.bounds, 0), Placing { hides, ..flat });
        }
    }

    fn paint_legend_tile(&mut self, tile: &TileDef, at: IVec2, flat: Placing) {
        if let Some(colour) = tile.colour {
            let fill = Quad::rect(snapped(self.list, flat.bounds), colour.tinted(self.layer.tint));
            self.add(fill, Placing { hides: colour.0[3] == u8::MAX, ..flat });
        }
        let rise = vec2(0.0, (tile.height - 1.0) * flat.bounds.size.y);
        let bounds = Rect { min: flat.bounds.min - rise, size: flat.bounds.size + rise };
        let placing = if tile.height > 1.0 { Placing { bounds, stands: true, within: None, ..flat } } else { flat };

        // A tile shows its front face unless an opaque tile stands just below it.
        let is_covered = self.world.map.tiles().get((at + IVec2::Y) * self.map.split).opaque;
        let face = if is_covered { None } else { pick(&tile.faces, at) };
        let Some(auto) = tile.autotile.as_ref().filter(|_| face.is_none()) else {
            if let Some(region) = face.or(tile.sprite).and_then(|sprite| self.sprite(sprite)) {
                let hides = self.atlas.is_opaque(region);
                self.add(self.upright(region, bounds, 0), Placing { hides, ..placing });
            }
            return;
        };

        let Some(sheet) = self.sprite(auto.sprite) else { return };
        let (layers, map, number) = (self.world.map.layers(), self.map, self.number);
        let joins = |offset: IVec2| {
            let other = layers.get(number, at + offset);
            let is_off_map = (at + offset).min_element() < 0 || (at + offset).cmpge(map.size).any();
            is_off_map || other == layers.get(number, at) || auto.joins.contains(&*map.tile(other).key)
        };
        autotile::compose(auto.layout, joins, |part, source| {
            let region = share_of(sheet, source);
            let hides = part.size == Vec2::ONE && self.atlas.is_opaque(region);
            self.add(self.upright(region, share_of(bounds, part), 0), Placing { hides, ..placing });
        });
    }

    /// What the tile in `cell` shows now.
    fn frame(&mut self, picture: &Picture, cell: Cell) -> Option<Cutout> {
        let mut shown = cell;
        if let Some(&(_, length)) = picture.frames.last() {
            let now = (self.world.time() * 1000.0).round() as u64 % length.max(1);
            let frame = picture.frames.partition_point(|&(_, end)| end <= now);
            shown = picture.frames.get(frame).unwrap_or(&picture.frames[0]).0;
        }
        self.cutouts.tile(self.atlas, shown)
    }

    fn paint_picture(&mut self, picture: &Picture, cell: Cell, flat: Placing) {
        let size = if cell.flips() & Cell::DIAGONAL == 0 { picture.size } else { vec2(picture.size.y, picture.size.x) };
        let bounds = Rect { min: flat.bounds.min + picture.offset + vec2(0.0, flat.bounds.size.y - size.y), size };
        if !self.is_in_view(bounds) {
            return;
        }
        let Some(cutout) = self.frame(picture, cell) else { return };
        let fills_cell = size == flat.bounds.size && picture.offset == Vec2::ZERO;
        let is_tall = size.y > flat.bounds.size.y && bounds.min.y < flat.bounds.min.y;
        // A large tile with no outline, which nothing bumps into, is a piece of floor.
        let stands = is_tall && (!cutout.is_opaque || self.map.rule(self.number, cell).solid == Some(true));
        let placing =
            Placing { bounds, stands, within: flat.within.filter(|_| fills_cell), hides: cutout.is_opaque, ..flat };
        self.add(self.upright(cutout.region, bounds, cell.flips()), placing);
    }

    fn paint_object(&mut self, decal: &Decal, scroll: Vec2) {
        let Art::Picture(picture) = &self.map.tile(decal.cell).art else { return };
        let centre = decal.centre + scroll;
        if !self.is_in_view(Rect::around(centre, Vec2::splat(decal.size.element_sum()))) {
            return;
        }
        let Some(cutout) = self.frame(picture, decal.cell) else { return };
        let turn = Vec2::from_angle(decal.angle).abs();
        let bounds = Rect::around(centre, decal.size * turn.x + vec2(decal.size.y, decal.size.x) * turn.y);
        let mut quad = self.upright(cutout.region, Rect::around(centre, decal.size), decal.cell.flips());
        quad.angle += decal.angle;
        quad.fill[3] = (f32::from(quad.fill[3]) * decal.opacity.min(1.0)).round() as u8;
        self.add(quad, Placing { bounds, foot: bounds.max().y, stands: true, within: None, hides: false });
    }

    fn paint_caption(&mut self, caption: &Caption, scroll: Vec2) {
        let centre = caption.centre + scroll;
        // Our letters may be wider than those that its box was drawn round.
        if !self.is_in_view(Rect::around(centre, Vec2::splat(3.0 * caption.size.max_element()))) {
            return;
        }
        let colour = caption.colour.tinted(self.layer.tint);
        let bounds = Rect::around(centre, caption.size);
        for quad in caption::letters(self.list, self.atlas, &self.world.content, caption, centre, colour) {
            self.add(quad, Placing { bounds, foot: bounds.max().y, stands: false, within: None, hides: false });
        }
    }

    fn paint_image(&mut self, decal: &Decal, scroll: Vec2) {
        let Art::Picture(picture) = &self.map.tile(decal.cell).art else { return };
        let texels = picture.texels.as_ivec2();
        // A small pattern is repeated within a piece, or it would take a great many quads.
        let copies = IVec2::select(decal.repeats, (PIECE_SIDE / texels).max(IVec2::ONE), IVec2::ONE);
        let period = decal.size * copies.as_vec2();
        let corner = decal.centre + scroll - decal.size / 2.0;
        let first = Vec2::select(decal.repeats, ((self.visible.min - corner) / period).floor(), Vec2::ZERO);
        let end = Vec2::select(decal.repeats, ((self.visible.max() - corner) / period).ceil(), Vec2::ONE);
        // However far out the camera is, the work stays bounded.
        let repeats = (end - first).as_ivec2().min(IVec2::splat(64));
        let texel = decal.size / texels.as_vec2();
        for repeat in grid(repeats) {
            for piece in grid((texels + PIECE_SIDE - 1) / PIECE_SIDE) {
                let part = Part {
                    corner: piece * PIECE_SIDE,
                    texels: (texels - piece * PIECE_SIDE).min(IVec2::splat(PIECE_SIDE)),
                    copies,
                };
                let min = corner + (first + repeat.as_vec2()) * period + part.corner.as_vec2() * texel;
                let bounds = Rect { min, size: (part.texels * copies).as_vec2() * texel };
                if self.is_in_view(bounds)
                    && let Some(cutout) = self.cutouts.part(self.atlas, picture.image, part)
                {
                    let foot = corner.y + decal.size.y;
                    self.add(
                        self.upright(cutout.region, bounds, 0),
                        Placing { bounds, foot, stands: false, within: None, hides: false },
                    );
                }
            }
        }
    }

    #[inline]
    fn is_in_view(&self, bounds: Rect) -> bool {
        bounds.max().cmpgt(self.visible.min).all() && bounds.min.cmplt(self.visible.max()).all()
    }

    /// A quad that fills `bounds` with `region`, flipped as a cell's `flips` say.
    #[inline]
    fn upright(&self, region: Rect, bounds: Rect, flips: u8) -> Quad {
        let rect = snapped(self.list, bounds);
        let sign = |flip: u8| if flips & flip == 0 { 1.0 } else { -1.0 };
        let half = rect.size / 2.0 * vec2(sign(Cell::HORIZONTAL), sign(Cell::VERTICAL));
        if flips & Cell::DIAGONAL == 0 {
            Quad::image(region, rect.centre(), half, self.layer.tint)
        } else {
            // Swapping the axes is a mirroring and then a quarter turn.
            Quad::image(region, rect.centre(), vec2(half.y, -half.x), self.layer.tint).turned(FRAC_PI_2)
        }
    }

    /// Puts `quad` under the bodies, among them or over them.
    #[inline]
    fn add(&mut self, quad: Quad, placing: Placing) {
        let quad = quad.additive(self.layer.additive);
        let Placing { bounds, foot, stands, within, hides } = placing;
        // With no depth of its own, what is painted on something tall stays on it, as a torch does on a wall. That
        // is not so for the image of a layer, which spans too many depths, nor for the rows, which are the floor.
        let is_image = self.layer.decals.first().is_some_and(|decal| !decal.stands);
        let stays_on_top = stands || !(is_image || self.number == self.map.rows_layer);
        let depth = match self.layer.depth {
            Some(Depth::Over) => return self.stack.add_over(quad),
            Some(Depth::Under) => None,
            Some(Depth::Sorted) => Some(foot),
            None => {
                let below = if stays_on_top { self.stack.front(bounds) } else { None };
                if stands { Some(below.map_or(foot, |below| below.max(foot))) } else { below }
            }
        };
        match depth {
            Some(depth) => {
                self.queue.add_tile(depth, quad);
                if stands || self.layer.depth.is_some() {
                    self.stack.stand(bounds, depth);
                } else {
                    self.stack.cling(bounds, depth);
                }
            }
            None => {
                self.stack.add_under(quad, within, hides && self.layer.tint.0[3] == u8::MAX && !self.layer.additive)
            }
        }
    }
}

/// The part of `whole` that `share` is of a square of side 1.
fn share_of(whole: Rect, share: Rect) -> Rect {
    Rect { min: whole.min + share.min * whole.size, size: share.size * whole.size }
}

/// Every cell of a grid of `size`, row by row.
fn grid(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

/// Picks one of `sprites` at random, but always the same one for the same cell.
fn pick(sprites: &[Link<SpriteDef>], cell: IVec2) -> Option<Link<SpriteDef>> {
    sprites.choose(&mut Pcg32::seed_from_u64((cell.x as u64) << 32 | cell.y as u64)).copied()
}
