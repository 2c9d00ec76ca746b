//! What the map does to a block of bodies: its flow fields lead them, and its tiles slow and stop them.

use super::{
    Environment,
    block::{Block, LANES, set_lanes, vector},
    classes::{Classes, Traits},
};
use crate::{Tiles, nav::FlowField};
use fearless_simd::{Simd, f32x16, prelude::*, u32x16};
use glam::{Vec2, vec2};

/// The map as it is for some bodies: which tiles are walls to them, and which change their speed.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    /// The walls. All the grounds of one crowd must have tiles of the same number and size.
    pub tiles: &'a Tiles,
    /// The speed multiplier for each tile `kind`. One that is missing or 0 counts as 1.
    pub paces: &'a [f32],
}

impl Ground<'_> {
    /// The speed multiplier for a body at `at`.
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
    /// The [`Tiles::walls_near`] of those tiles, or an empty slice if there are none.
    walls_near: &'a [u16],
    /// Its ground, if that changes its speed. It is `None` for a body without a goal, whose caller applies the pace.
    paced: Option<&'a Ground<'a>>,
    field: Option<&'a FlowField>,
}

/// The ground of every class. There is a table only if some tile stops or slows some body, or a field leads one.
pub(super) struct GroundTable<'a> {
    by_class: Vec<ClassGround<'a>>,
    /// The tiles of any one ground, which give the shape that all of them share.
    grid: &'a Tiles,
    any_paced: bool,
    any_field: bool,
}

impl<'a> ClassGround<'a> {
    /// Returns `None` for a class that tiles do not affect.
    fn new(traits: &Traits, environment: &Environment<'a>) -> Option<Self> {
        let index = traits.ground?;
        let ground = environment.grounds.get(usize::from(index))?;
        let tiles = ground.tiles;
        let mut this = Self { tiles: Some(tiles), walls_near: tiles.walls_near(), paced: None, field: None };
        if let Some(goal) = traits.goal.and_then(|goal| environment.goals.get(usize::from(goal))) {
            this.field = goal.field_for(index, tiles.width_of(traits.radius));
            this.paced = (!ground.paces.is_empty()).then_some(ground);
        }
        Some(this)
    }
}

impl<'a> GroundTable<'a> {
    pub fn new(classes: &Classes, environment: &Environment<'a>) -> Option<Self> {
        let has_fields = environment.goals.iter().any(|goal| !goal.fields.is_empty());
        let matters = |ground: &&Ground| has_fields || ground.tiles.has_walls() || !ground.paces.is_empty();
        let grid = environment.grounds.iter().find(matters)?.tiles;
        let by_class: Vec<_> =
            classes.all().map(|traits| ClassGround::new(traits, environment).unwrap_or_default()).collect();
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
        let by_class = &self.by_class[..];
        let x = from[0].as_array();
        let y = from[1].as_array();
        let mut aims = [aim[0].to_array(), aim[1].to_array()];
        for (lane, &class) in block.class.as_array().iter().enumerate() {
            if let Some(point) = by_class[class as usize].field.and_then(|field| field.aim(vec2(x[lane], y[lane]))) {
                aims[0][lane] = point.x;
                aims[1][lane] = point.y;
            }
        }
        *aim = [vector(block.simd, &aims[0]), vector(block.simd, &aims[1])];
    }

    /// Scales each move from `from` to its position in `block` by its tile's pace, and slides it along any walls.
    #[inline(always)]
    pub fn apply_tiles<S: Simd>(&self, block: &mut Block<S>, from: [f32x16<S>; 2], radius: f32x16<S>) {
        let simd = block.simd;
        let class = block.class.to_array();
        if self.any_paced {
            let mut paces = [1.0; LANES];
            for (lane, pace) in paces.iter_mut().enumerate() {
                if let Some(ground) = self.by_class[class[lane] as usize].paced {
                    *pace = ground.pace(vec2(from[0][lane], from[1][lane]));
                }
            }
            let pace = vector(simd, &paces);
            let usual = pace.simd_eq(1.0);
            block.x = usual.select(block.x, from[0] + (block.x - from[0]) * pace);
            block.y = usual.select(block.y, from[1] + (block.y - from[1]) * pace);
        }
        let wished = [block.x.to_array(), block.y.to_array()];
        for lane in set_lanes(self.push_out_of_walls(block, from, radius)) {
            let from = vec2(from[0][lane], from[1][lane]);
            let to = vec2(wished[0][lane], wished[1][lane]);
            let tiles = self.by_class[class[lane] as usize].tiles;
            let end = tiles.map_or(to, |tiles| tiles.slide(from, to, radius[lane]));
            block.x[lane] = end.x;
            block.y[lane] = end.y;
        }
    }

    /// Moves each body out of the walls that it has stepped into. Returns a mask of the lanes that need
    /// [`Tiles::slide`] instead.
    ///
    /// Most bodies are no wider than a tile and move less than their radius. Such a body can't pass through anything,
    /// and can only overlap the three other tiles that share the nearest corner of its own tile.
    #[inline(always)]
    fn push_out_of_walls<S: Simd>(&self, block: &mut Block<S>, from: [f32x16<S>; 2], radius: f32x16<S>) -> u64 {
        let simd = block.simd;
        let side = self.grid.side();
        let size = self.grid.size().as_vec2();
        let place_x = block.x * side.recip();
        let place_y = block.y * side.recip();
        let column = place_x.floor();
        let line = place_y.floor();
        let on_grid = column.simd_ge(0.0) & column.simd_lt(size.x) & line.simd_ge(0.0) & line.simd_lt(size.y);
        let cells: u32x16<S> = on_grid.select(line * size.x + column, f32x16::splat(simd, 0.0)).to_int();
        let by_class = &self.by_class[..];
        let mut near = [0; LANES];
        for ((near, &cell), &class) in near.iter_mut().zip(cells.as_array()).zip(block.class.as_array()) {
            *near = by_class[class as usize].walls_near.get(cell as usize).map_or(0, |&bits| u32::from(bits));
        }
        let near = u32x16::from_slice(simd, &near);

        // Each octal digit of a mask is one row of the three by three tiles round the body, with the top row lowest.
        let left = (place_x - column).simd_lt(0.5);
        let up = (place_y - line).simd_lt(0.5);
        let columns = left.select(u32x16::splat(simd, 0o111), u32x16::splat(simd, 0o444));
        let lines = up.select(u32x16::splat(simd, 0o007), u32x16::splat(simd, 0o700));
        let beside = (near & columns & 0o070).simd_ne(0);
        let over = (near & lines & 0o222).simd_ne(0);
        let across = (near & columns & lines).simd_ne(0) & !(beside | over);

        let corner_x = left.select(column, column + 1.0) * side;
        let corner_y = up.select(line, line + 1.0) * side;
        let out_x = block.x - corner_x;
        let out_y = block.y - corner_y;
        let distance = (out_x * out_x + out_y * out_y).sqrt();
        let step_x = block.x - from[0];
        let step_y = block.y - from[1];
        let short = (step_x * step_x + step_y * step_y).simd_lt(radius * radius) & radius.simd_le(side / 2.0);
        let settled = short & on_grid & (near & 0o020).simd_eq(0) & distance.simd_gt(0.0);

        // A wall beside or over the body pushes it straight out. A wall diagonally across pushes it from the corner.
        let rounds = across & distance.simd_lt(radius);
        let stretch = radius / distance;
        block.x = (beside & out_x.abs().simd_lt(radius)).select(corner_x + left.select(radius, -radius), block.x);
        block.y = (over & out_y.abs().simd_lt(radius)).select(corner_y + up.select(radius, -radius), block.y);
        block.x = rounds.select(corner_x + out_x * stretch, block.x);
        block.y = rounds.select(corner_y + out_y * stretch, block.y);
        (!settled).to_bitmask()
    }
}
