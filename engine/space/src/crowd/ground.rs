//! What the map does to a block of bodies: its flow fields lead them, and its tiles slow and stop them.

use super::{
    Surroundings,
    block::{Block, LANES, set_lanes, vector},
    classes::Classes,
};
use crate::{Tiles, nav::FlowField};
use fearless_simd::{Simd, f32x16, prelude::*, u32x16};
use glam::{Vec2, vec2};

/// The map as some bodies find it.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    /// The walls. Those of all the grounds of one crowd are on one grid.
    pub tiles: &'a Tiles,
    /// What multiplies a body's speed, by a tile's `kind`. Any that is missing or 0 counts as 1.
    pub paces: &'a [f32],
}

impl Ground<'_> {
    /// What multiplies the speed of a body at `at`.
    #[inline]
    pub fn pace(&self, at: Vec2) -> f32 {
        if self.paces.is_empty() {
            return 1.0;
        }
        let kind = self.tiles.get(self.tiles.cell_at(at)).kind;
        self.paces.get(usize::from(kind)).copied().filter(|&pace| pace > 0.0).unwrap_or(1.0)
    }
}

/// What one class of bodies walks on in this tick.
#[derive(Clone, Copy, Default)]
struct ClassGround<'a> {
    tiles: Option<&'a Tiles>,
    /// [`Tiles::walls_near`] of those, or nothing.
    walls_near: &'a [u16],
    /// Its ground, if that changes its speed. One that steers for itself has allowed for that already.
    paced: Option<&'a Ground<'a>>,
    field: Option<&'a FlowField>,
}

/// The footing of every class, on a map where some tile stops or slows some body.
pub(super) struct GroundTable<'a> {
    by_class: Vec<ClassGround<'a>>,
    grid: &'a Tiles,
    any_paced: bool,
    any_field: bool,
}

impl<'a> GroundTable<'a> {
    pub fn new(classes: &Classes, around: &Surroundings<'a>) -> Option<Self> {
        let grid = around.grounds.iter().find(|ground| ground.tiles.has_walls() || !ground.paces.is_empty())?.tiles;
        let ground_table = classes.all().map(|traits| {
            let index = traits.ground?;
            let ground = around.grounds.get(usize::from(index))?;
            let (tiles, width) = (ground.tiles, ground.tiles.width_of(traits.radius));
            let goal = traits.goal.and_then(|goal| around.goals.get(usize::from(goal)));
            let field = goal.and_then(|goal| goal.fields.iter().find(|it| (it.0, it.1.width()) == (index, width)));
            let paced = goal.and(Some(ground)).filter(|ground| !ground.paces.is_empty());
            Some(ClassGround {
                tiles: Some(tiles),
                walls_near: tiles.walls_near(),
                paced,
                field: field.map(|it| &it.1),
            })
        });
        let by_class: Vec<ClassGround> = ground_table.map(Option::unwrap_or_default).collect();
        let any_paced = by_class.iter().any(|class_ground| class_ground.paced.is_some());
        let any_field = by_class.iter().any(|class_ground| class_ground.field.is_some());
        Some(Self { by_class, grid, any_paced, any_field })
    }

    /// Replaces the point that each body steers at, wherever a flow field knows the way.
    #[inline(always)]
    pub fn follow_fields<S: Simd>(&self, block: &Block<S>, from: [f32x16<S>; 2], aim: &mut [f32x16<S>; 2]) {
        if !self.any_field {
            return;
        }
        let (by_class, [x, y]) = (&self.by_class[..], [from[0].as_array(), from[1].as_array()]);
        let mut aims = [aim[0].to_array(), aim[1].to_array()];
        for (lane, &class) in block.class.as_array().iter().enumerate() {
            if let Some(point) = by_class[class as usize].field.and_then(|field| field.aim(vec2(x[lane], y[lane]))) {
                (aims[0][lane], aims[1][lane]) = point.into();
            }
        }
        *aim = [vector(block.simd, &aims[0]), vector(block.simd, &aims[1])];
    }

    /// Cuts short, and slides along the walls, the moves that end at the places in `block`.
    #[inline(always)]
    pub fn apply_tiles<S: Simd>(&self, block: &mut Block<S>, from: [f32x16<S>; 2], radius: f32x16<S>) {
        let (simd, class) = (block.simd, block.class.to_array());
        if self.any_paced {
            let mut paces = [1.0; LANES];
            for (lane, pace) in paces.iter_mut().enumerate() {
                if let Some(ground) = self.by_class[class[lane] as usize].paced {
                    *pace = ground.pace(vec2(from[0][lane], from[1][lane]));
                }
            }
            let (pace, usual) = (vector(simd, &paces), vector(simd, &paces).simd_eq(1.0));
            block.x = usual.select(block.x, from[0] + (block.x - from[0]) * pace);
            block.y = usual.select(block.y, from[1] + (block.y - from[1]) * pace);
        }
        let wished = [block.x.to_array(), block.y.to_array()];
        for lane in set_lanes(self.push_out_of_walls(block, from, radius)) {
            let (from, to) = (vec2(from[0][lane], from[1][lane]), vec2(wished[0][lane], wished[1][lane]));
            let tiles = self.by_class[class[lane] as usize].tiles;
            (block.x[lane], block.y[lane]) = tiles.map_or(to, |tiles| tiles.slide(from, to, radius[lane])).into();
        }
    }

    /// Takes each body out of the walls that it has stepped into. Returns the lanes that need [`Tiles::slide`] instead.
    ///
    /// Most bodies are no wider than a tile and move less than their radius. Such a one can't pass through anything,
    /// and can overlap only the three tiles round the nearest corner of its own.
    #[inline(always)]
    fn push_out_of_walls<S: Simd>(&self, block: &mut Block<S>, from: [f32x16<S>; 2], radius: f32x16<S>) -> u64 {
        let (simd, side, size) = (block.simd, self.grid.side(), self.grid.size().as_vec2());
        let (place_x, place_y) = (block.x * side.recip(), block.y * side.recip());
        let (column, line) = (place_x.floor(), place_y.floor());
        let on_grid = column.simd_ge(0.0) & column.simd_lt(size.x) & line.simd_ge(0.0) & line.simd_lt(size.y);
        let cells: u32x16<S> = on_grid.select(line * size.x + column, f32x16::splat(simd, 0.0)).to_int();
        let (by_class, mut near) = (&self.by_class[..], [0; LANES]);
        for ((near, &cell), &class) in near.iter_mut().zip(cells.as_array()).zip(block.class.as_array()) {
            *near = by_class[class as usize].walls_near.get(cell as usize).map_or(0, |&bits| u32::from(bits));
        }
        let near = u32x16::from_slice(simd, &near);

        let (left, up) = ((place_x - column).simd_lt(0.5), (place_y - line).simd_lt(0.5));
        let columns = left.select(u32x16::splat(simd, 0o111), u32x16::splat(simd, 0o444));
        let lines = up.select(u32x16::splat(simd, 0o007), u32x16::splat(simd, 0o700));
        let (beside, over) = ((near & columns & 0o070).simd_ne(0), (near & lines & 0o222).simd_ne(0));
        let across = (near & columns & lines).simd_ne(0) & !(beside | over);

        let (corner_x, corner_y) = (left.select(column, column + 1.0) * side, up.select(line, line + 1.0) * side);
        let (out_x, out_y) = (block.x - corner_x, block.y - corner_y);
        let distance = (out_x * out_x + out_y * out_y).sqrt();
        let (step_x, step_y) = (block.x - from[0], block.y - from[1]);
        let short = (step_x * step_x + step_y * step_y).simd_lt(radius * radius) & radius.simd_le(side / 2.0);
        let settled = short & on_grid & (near & 0o020).simd_eq(0) & distance.simd_gt(0.0);

        let (rounds, stretch) = (across & distance.simd_lt(radius), radius / distance);
        block.x = (beside & out_x.abs().simd_lt(radius)).select(corner_x + left.select(radius, -radius), block.x);
        block.y = (over & out_y.abs().simd_lt(radius)).select(corner_y + up.select(radius, -radius), block.y);
        block.x = rounds.select(corner_x + out_x * stretch, block.x);
        block.y = rounds.select(corner_y + out_y * stretch, block.y);
        (!settled).to_bitmask()
    }
}
