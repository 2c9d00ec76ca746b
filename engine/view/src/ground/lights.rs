//! The lights that tiles give.

use crate::{draw::Rect, light::LightInstance};
use defs::tilemap::Cell;
use sim::World;
use space::{IVec2, Vec2, ivec2};

/// Adds to `lights` those of the tiles that shine on `visible`, from no farther off than its own width.
pub(crate) fn gather_lights(world: &World, visible: Rect, lights: &mut Vec<LightInstance>) {
    let map = world.map.tilemap();
    if map.light_radius == 0.0 {
        return;
    }
    let near = visible.inset(-Vec2::splat(map.light_radius.min(visible.size.max_element())));
    let mut add = |cell: Cell, at: Vec2| {
        let Some(light) = map.tile(cell).light else { return };
        let seed = at.x.to_bits().rotate_left(13) ^ at.y.to_bits().rotate_right(15);
        let light = LightInstance { light, at, facing: Vec2::Y, age: world.time() as f32, seed, unhidden: true };
        if light.reaches(visible) {
            lights.push(light);
        }
    };
    for (number, layer) in map.layers.iter().enumerate() {
        for decal in &layer.decals {
            add(decal.cell, decal.centre);
        }
        if world.map.layers().is_blank(number) {
            continue;
        }
        let cell_at =
            |point: Vec2| ((point - layer.offset) / map.tile_size).as_ivec2().clamp(IVec2::ZERO, map.size - 1);
        let [first, last] = [near.min, near.max()].map(cell_at);
        for at in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y))) {
            add(world.map.layers().get(number, at), (at.as_vec2() + 0.5) * map.tile_size + layer.offset);
        }
    }
}
