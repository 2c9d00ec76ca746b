//! The map: bare ground, and its layers under, among and over the bodies.

mod autotile;
mod caption;
mod cutouts;
mod layer;
mod lights;
mod stack;

pub(crate) use lights::gather_lights;

use crate::{
    atlas::Atlas,
    draw::{DrawList, Quad, Rect},
    draw_queue::DrawQueue,
};
use cutouts::Cutouts;
use defs::Colour;
use layer::LayerPainter;
use sim::World;
use space::{IVec2, Vec2, ivec2, vec2};
use stack::Stack;

/// Draws the map. It keeps only what spares it work in the next frame.
#[derive(Debug, Default)]
pub(crate) struct Ground {
    cutouts: Cutouts,
    stack: Stack,
}

impl Ground {
    /// Draws the part of the map that is `visible` and lies under the bodies, and adds to `queue` what stands among them.
    pub fn draw(
        &mut self,
        list: &mut DrawList,
        atlas: &mut Atlas,
        queue: &mut DrawQueue,
        world: &World,
        visible: Rect,
    ) {
        let map = world.map.tilemap();
        let area = visible.intersection(Rect { min: Vec2::ZERO, size: world.map.size() });
        let first = (area.min / map.tile_size).as_ivec2().clamp(IVec2::ZERO, map.size);
        let end = (area.max() / map.tile_size).ceil().as_ivec2().clamp(first, map.size);
        self.cutouts.begin(map, atlas);
        self.stack.begin(first, end, map.tile_size);

        for (number, layer) in map.layers.iter().enumerate().filter(|(_, layer)| layer.visible && layer.tint.0[3] > 0) {
            let Self { cutouts, stack } = self;
            LayerPainter { list, atlas, queue, cutouts, stack, world, map, layer, number, visible }.paint();
        }
        self.draw_bare_ground(list, world, area);
        if let Some(colour) = world.map.def().grid {
            draw_grid(list, area, first, end, map.tile_size, colour);
        }
        for quad in self.stack.under() {
            list.push(quad);
        }
    }

    /// Draws the layers that lie over the bodies, as [`Ground::draw`] last found them.
    pub fn draw_overhead(&self, list: &mut DrawList) {
        for &quad in self.stack.over() {
            list.push(quad.darkened(true));
        }
    }

    /// Fills `area` with the ground's colour, except where tiles will hide it.
    fn draw_bare_ground(&self, list: &mut DrawList, world: &World, area: Rect) {
        let colour = world.map.def().ground;
        if self.stack.is_mostly_bare() {
            list.push(Quad::rect(area, colour));
            return;
        }
        let tile = world.map.tilemap().tile_size;
        for (first, length) in self.stack.bare_runs() {
            let run = Rect { min: first.as_vec2() * tile, size: tile * vec2(length as f32, 1.0) };
            list.push(Quad::rect(snapped(list, run.intersection(area)), colour));
        }
    }
}

/// Draws a thin line along the left and top edges of the cells from `first` up to `end`.
fn draw_grid(list: &mut DrawList, area: Rect, first: IVec2, end: IVec2, tile: Vec2, colour: Colour) {
    let width = list.transform.scale.round().max(1.0) / list.transform.scale;
    for x in first.x..end.x {
        let min = vec2(list.snap(ivec2(x, 0).as_vec2() * tile).x, area.min.y);
        list.push(Quad::rect(Rect { min, size: vec2(width, area.size.y) }, colour));
    }
    for y in first.y..end.y {
        let min = vec2(area.min.x, list.snap(ivec2(0, y).as_vec2() * tile).y);
        list.push(Quad::rect(Rect { min, size: vec2(area.size.x, width) }, colour));
    }
}

/// `rect` with its corners on whole pixels, or seams would show between tiles as the camera moves.
fn snapped(list: &DrawList, rect: Rect) -> Rect {
    /// A corner that two tiles share is worked out with two different errors. Were it half way between pixels, as it
    /// often is, they would round it differently.
    const NUDGE: f32 = 0.0137;
    let nudge = NUDGE / list.transform.scale;
    let min = list.snap(rect.min + nudge);
    Rect { min, size: list.snap(rect.max() + nudge) - min }
}
