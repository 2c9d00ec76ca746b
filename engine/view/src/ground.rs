//! The map: bare ground, its grid and its tiles.

use crate::{
    atlas::Atlas,
    draw::{DrawList, Quad, Rect, WHITE},
};
use defs::{Link, SpriteDef};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use sim::World;
use space::{IVec2, Vec2, ivec2, vec2};

pub(crate) fn draw(list: &mut DrawList, atlas: &mut Atlas, world: &World, visible: Rect, seconds: f32) {
    let (map, side) = (world.map.def(), world.map.tiles().side());
    let area = visible.intersection(Rect { min: Vec2::ZERO, size: world.map.size() });
    list.push(Quad::rect(area, map.ground));

    let first = (area.min / side).as_ivec2().max(IVec2::ZERO);
    let end = (area.max() / side).ceil().as_ivec2().min(world.map.tiles().size());
    // Edges fall on whole pixels, or seams would show between tiles as the camera moves.
    let corner = |list: &DrawList, cell: IVec2| list.snap(cell.as_vec2() * side);
    if let Some(colour) = map.grid {
        let width = list.transform.scale.round().max(1.0) / list.transform.scale;
        for x in first.x..end.x {
            let min = vec2(corner(list, ivec2(x, 0)).x, area.min.y);
            list.push(Quad::rect(Rect { min, size: vec2(width, area.size.y) }, colour));
        }
        for y in first.y..end.y {
            let min = vec2(area.min.x, corner(list, ivec2(0, y)).y);
            list.push(Quad::rect(Rect { min, size: vec2(area.size.x, width) }, colour));
        }
    }

    let legend: Vec<_> = map.legend.values().collect();
    for cell in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| ivec2(x, y))) {
        let tile = usize::from(world.map.tiles().get(cell).kind).checked_sub(1).and_then(|at| legend.get(at));
        let min = corner(list, cell);
        let rect = Rect { min, size: corner(list, cell + 1) - min };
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
            let face = pick(&tile.faces, cell).filter(|_| !world.map.tiles().get(cell + IVec2::Y).opaque);
            lay(list, face.or(tile.sprite));
        }
    }
}

/// The same one for a cell every time, with no pattern to see among its neighbours.
fn pick(sprites: &[Link<SpriteDef>], cell: IVec2) -> Option<Link<SpriteDef>> {
    sprites.choose(&mut Pcg32::seed_from_u64((cell.x as u64) << 32 | cell.y as u64)).copied()
}
