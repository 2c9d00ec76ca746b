//! A tall wall is drawn over the ground behind it, which is in its own shadow. So it takes the light at its foot.

use super::map::Grid;
use crate::draw::Quad;
use space::{IVec2, Tiles, Vec2, vec2};

/// The walls of one frame may cover the grid this many times over. Those past that keep their shadows.
const MAX_COVER: usize = 16;

/// The tall tiles that stand on opaque cells, from back to front.
#[derive(Debug, Default)]
pub(super) struct TallWalls(Vec<Wall>);

#[derive(Debug)]
struct Wall {
    /// Its first texel, and the one past its last.
    first: IVec2,
    end: IVec2,
    /// The row of texels through the middle of the cell that it stands on.
    foot: i32,
}

impl TallWalls {
    /// Those of `quads` that are walls. Each comes with the y of its foot.
    pub fn new<'a>(grid: &Grid, tiles: &Tiles, quads: impl Iterator<Item = (&'a Quad, f32)>) -> Self {
        let texel = |point: Vec2| ((point - grid.origin) / grid.side).round().as_ivec2().clamp(IVec2::ZERO, grid.size);
        let mut walls = Vec::new();
        let mut cover = 0;
        for (quad, foot) in quads {
            let centre = Vec2::from(quad.centre);
            let half = Vec2::from_angle(quad.angle).rotate(quad.half.into()).abs();
            let base = vec2(centre.x, foot - tiles.side() / 2.0);
            let wall = Wall { first: texel(centre - half), end: texel(centre + half), foot: texel(base).y };
            let rises = centre.y - half.y < foot - tiles.side() * 1.05;
            if rises && wall.foot < grid.size.y && tiles.get(tiles.cell_at(base)).opaque {
                cover += (wall.end - wall.first).element_product() as usize;
                walls.extend((cover <= MAX_COVER * grid.len()).then_some(wall));
            }
        }
        walls.sort_by_key(|wall| wall.foot);
        Self(walls)
    }

    /// Makes each texel of a wall the `brighter` of itself and the texel at the wall's foot.
    pub fn spread<T: Copy>(&self, grid: &Grid, texels: &mut [T], brighter: impl Fn(T, T) -> T) {
        let index = |x: i32, y: i32| (y * grid.size.x + x) as usize;
        for &Wall { first, end, foot } in &self.0 {
            for y in first.y..end.y.min(foot) {
                for x in first.x..end.x {
                    texels[index(x, y)] = brighter(texels[index(x, y)], texels[index(x, foot)]);
                }
            }
        }
    }
}
