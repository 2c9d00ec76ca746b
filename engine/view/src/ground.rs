//! The map: bare ground, its grid and its tiles.

use crate::{
    atlas::Atlas,
    draw::{DrawList, Quad, Rect, WHITE},
};
use defs::{Colour, Link, SpriteDef};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use sim::World;
use space::{IVec2, Vec2, ivec2, vec2};

/// Draws the part of the map that is `visible`. Animated tiles are `seconds` into their animation.
pub(crate) fn draw(list: &mut DrawList, atlas: &mut Atlas, world: &World, visible: Rect, seconds: f32) {
    let map = world.map.def();
    let side = world.map.tiles().side();
    let area = visible.intersection(Rect { min: Vec2::ZERO, size: world.map.size() });
    list.push(Quad::rect(area, map.ground));

    let first = (area.min / side).as_ivec2().max(IVec2::ZERO);
    let end = (area.max() / side).ceil().as_ivec2().min(world.map.tiles().size());
    if let Some(colour) = map.grid {
        draw_grid(list, area, first, end, side, colour);
    }

    let legend: Vec<_> = map.legend.values().collect();
    for y in first.y..end.y {
        for x in first.x..end.x {
            let cell = ivec2(x, y);
            // Kind 0 is bare ground, and the legend's tiles count from 1.
            let kind = usize::from(world.map.tiles().get(cell).kind);
            let tile = kind.checked_sub(1).and_then(|index| legend.get(index));
            let min = corner(list, cell, side);
            let rect = Rect { min, size: corner(list, cell + 1, side) - min };
            let mut lay = |list: &mut DrawList, sprite: Option<Link<SpriteDef>>| {
                if let Some(region) = sprite.and_then(|link| atlas.sprite(&world.content, link.id, seconds)) {
                    list.push(Quad::image(region, rect.centre(), rect.size / 2.0, WHITE));
                }
            };
            match tile.and_then(|tile| tile.colour) {
                Some(colour) => list.push(Quad::rect(rect, colour)),
                None => lay(list, pick(&map.floor, cell)),
            }
            if let Some(tile) = tile {
                // A tile shows its front face unless an opaque tile stands just below it.
                let covered = world.map.tiles().get(cell + IVec2::Y).opaque;
                let face = if covered { None } else { pick(&tile.faces, cell) };
                lay(list, face.or(tile.sprite));
            }
        }
    }
}

/// Draws a thin line along the left and top edges of the cells from `first` up to `end`.
fn draw_grid(list: &mut DrawList, area: Rect, first: IVec2, end: IVec2, side: f32, colour: Colour) {
    let width = list.transform.scale.round().max(1.0) / list.transform.scale;
    for x in first.x..end.x {
        let min = vec2(corner(list, ivec2(x, 0), side).x, area.min.y);
        list.push(Quad::rect(Rect { min, size: vec2(width, area.size.y) }, colour));
    }
    for y in first.y..end.y {
        let min = vec2(area.min.x, corner(list, ivec2(0, y), side).y);
        list.push(Quad::rect(Rect { min, size: vec2(area.size.x, width) }, colour));
    }
}

/// The top left corner of `cell`. It falls on a whole pixel, or seams would show between tiles as the camera moves.
fn corner(list: &DrawList, cell: IVec2, side: f32) -> Vec2 {
    list.snap(cell.as_vec2() * side)
}

/// Picks one of `sprites` at random, but always the same one for the same cell.
fn pick(sprites: &[Link<SpriteDef>], cell: IVec2) -> Option<Link<SpriteDef>> {
    sprites.choose(&mut Pcg32::seed_from_u64((cell.x as u64) << 32 | cell.y as u64)).copied()
}
