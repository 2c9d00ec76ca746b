//! What a light or an eye can reach, with the shadows of opaque tiles cut out.
//!
//! Each side of a wall that faces away casts a polygon. The polygons are filled as a font's outlines are, by summing
//! signed areas along each row, so a texel on a shadow's edge gets its exact share and the edge has no steps.

use super::map::Grid;
use space::{IVec2, Tiles, Vec2, ivec2, vec2};
use std::ops::Range;

/// The most cells across that are searched for walls. Where tiles are smaller than that allows, a cell spans several.
const MAX_CELLS: f32 = 512.0;
/// The most sides of walls that cast shadows from one point. Where there are more, the cells are made larger.
const MAX_EDGES: usize = 8192;

/// The texels round one light or eye, and the walls among them.
#[derive(Debug)]
pub(super) struct Field {
    at: Vec2,
    radius: f32,
    /// The first of its columns and rows in the grid, and how many there are.
    first: IVec2,
    size: IVec2,
    /// The ends of each side of a wall that casts a shadow.
    edges: Vec<[Vec2; 2]>,
    cells_searched: usize,
}

/// One row of a field.
pub(super) struct Row<'a> {
    /// Where it is among the grid's texels.
    pub texels: Range<usize>,
    /// How far its first texel is from the middle of the field, and how far each is from the last, in radii.
    start: Vec2,
    step: f32,
    open: &'a [f32],
}

impl Row<'_> {
    /// For each texel, its offset from the middle in radii, and the share of it that is not in shadow.
    #[inline]
    pub fn samples(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let offset = |column: usize| self.start + vec2(column as i32 as f32 * self.step, 0.0);
        self.open.iter().enumerate().map(move |(column, &open)| (offset(column), open))
    }
}

impl Field {
    /// The part of `grid` within `radius` of `at`. With no `tiles`, nothing casts a shadow.
    pub fn new(grid: &Grid, tiles: Option<&Tiles>, at: Vec2, radius: f32) -> Self {
        let texel = |point: Vec2| ((point - grid.origin) / grid.side).max(Vec2::ZERO).min(grid.size.as_vec2());
        let first = texel(at - radius).floor().as_ivec2();
        let size = if radius > 0.0 { texel(at + radius).ceil().as_ivec2() - first } else { IVec2::ZERO };
        let mut field = Self { at, radius, first, size, edges: Vec::new(), cells_searched: 0 };
        if let Some(tiles) = tiles.filter(|_| size.min_element() > 0) {
            let min = grid.origin + first.as_vec2() * grid.side;
            let max = min + size.as_vec2() * grid.side;
            let [min, max] = [min.min(at), max.max(at)];
            let mut stride = ((max - min).max_element() / tiles.side() / MAX_CELLS).ceil().clamp(1.0, 4096.0) as i32;
            field.find_edges(tiles, min, max, stride);
            while field.edges.len() > MAX_EDGES {
                stride *= 2;
                field.edges.clear();
                field.find_edges(tiles, min, max, stride);
            }
        }
        field
    }

    /// About what it costs to draw, in texels.
    pub fn work(&self) -> usize {
        let shadows = self.edges.len() * self.size.element_sum() as usize * 4;
        self.size.element_product() as usize + shadows + self.cells_searched + 256
    }

    /// Finds the sides that cast shadows between two corners, in cells that are `stride` tiles wide.
    ///
    /// Light falls one cell deep into a wall, to show it.
    fn find_edges(&mut self, tiles: &Tiles, min: Vec2, max: Vec2, stride: i32) {
        let side = tiles.side() * stride as f32;
        let cell_at = |point: Vec2| (point / side).floor().as_ivec2();
        let first = cell_at(min).max(IVec2::ZERO);
        let last = cell_at(max).min(tiles.size() / stride);
        if first.cmpgt(last).any() {
            return;
        }
        self.cells_searched += (last - first + 1).element_product() as usize;
        let source = cell_at(self.at);
        let is_opaque = |cell: IVec2| tiles.get(cell * stride).opaque;

        // For the row in hand and then for each column, the index of the last edge on each of a cell's four sides.
        let mut last_edges = vec![[usize::MAX; 4]; (last.x - first.x + 2) as usize];
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let cell = ivec2(x, y);
                if !is_opaque(cell) {
                    continue;
                }
                let toward = source.saturating_sub(cell).signum();
                let nearer = [toward * IVec2::X, toward * IVec2::Y, toward];
                if cell != source && nearer.iter().all(|&step| is_opaque(cell + step)) {
                    continue;
                }
                for (number, away) in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].into_iter().enumerate() {
                    let along = away.perp().abs();
                    // Light passes on to the next tile of a wall whose face it falls on.
                    let passes_on = is_opaque(cell + away) && !is_opaque(cell + toward * along);
                    if away.dot(toward) > 0 || passes_on {
                        continue;
                    }
                    let start = cell + away.max(IVec2::ZERO);
                    let ends = [start, start + along].map(|corner| corner.as_vec2() * side);
                    let line = if along.y == 1 { (x - first.x + 1) as usize } else { 0 };
                    self.add_edge(ends, &mut last_edges[line][number]);
                }
            }
        }
    }

    /// Adds an edge, or lengthens the one at `last` if this carries straight on from it.
    fn add_edge(&mut self, ends: [Vec2; 2], last: &mut usize) {
        match self.edges.get_mut(*last) {
            Some(edge) if edge[1] == ends[0] => edge[1] = ends[1],
            _ => {
                *last = self.edges.len();
                self.edges.push(ends);
            }
        }
    }

    /// Calls `visit` with each of its rows.
    #[inline]
    pub fn each_row(&self, grid: &Grid, mut visit: impl FnMut(&Row)) {
        if self.size.min_element() <= 0 {
            return;
        }
        let width = self.size.x as usize;
        let corner = grid.origin + self.first.as_vec2() * grid.side;
        let shade = (!self.edges.is_empty()).then(|| self.shade(corner, grid.side));
        let mut open = vec![1.0; width];
        for y in 0..self.size.y {
            if let Some(shade) = &shade {
                let mut sum = 0.0;
                for (open, change) in open.iter_mut().zip(&shade.changes[y as usize * width..]) {
                    sum += change;
                    *open = (1.0 - sum).clamp(0.0, 1.0);
                }
            }
            let first = ((self.first.y + y) * grid.size.x + self.first.x) as usize;
            let start = (corner + vec2(0.5, y as f32 + 0.5) * grid.side - self.at) / self.radius;
            visit(&Row { texels: first..first + width, start, step: grid.side / self.radius, open: &open });
        }
    }

    /// Fills the shadow of every edge, on texels of `side` that start at `corner`.
    fn shade(&self, corner: Vec2, side: f32) -> Coverage {
        let mut coverage = Coverage { size: self.size, changes: vec![0.0; self.size.element_product() as usize] };
        let source = (self.at - corner) / side;
        let farthest = source.abs().max((source - self.size.as_vec2()).abs()).length();
        for edge in &self.edges {
            let [mut a, mut b] = edge.map(|end| (end - corner) / side - source);
            if a.perp_dot(b) < 0.0 {
                std::mem::swap(&mut a, &mut b);
            }
            let reach = 1.5 * farthest.max(a.length()).max(b.length());
            let [ray_a, ray_b] = [a, b].map(Vec2::normalize_or_zero);
            // A corner between the two rays keeps the far side out of the field, however wide the shadow is.
            let between = (ray_a + ray_b - (b - a).normalize_or_zero().perp() * 0.01).normalize_or_zero();
            let polygon = [a, b, ray_b * reach, between * reach, ray_a * reach, a];
            for pair in polygon.windows(2) {
                coverage.add_side(pair[0] + source, pair[1] + source);
            }
        }
        coverage
    }
}

/// How much of each texel polygons cover, kept as the change from the texel on its left.
struct Coverage {
    size: IVec2,
    changes: Vec<f32>,
}

impl Coverage {
    /// Adds one side of a polygon. One that runs down covers what is on its right, and one that runs up uncovers it.
    fn add_side(&mut self, from: Vec2, to: Vec2) {
        let (top, bottom, sign) = if from.y < to.y { (from, to, 1.0) } else { (to, from, -1.0) };
        if bottom.y - top.y < 1e-4 || top.x.min(bottom.x) >= self.size.x as f32 {
            return;
        }
        let slope = (bottom.x - top.x) / (bottom.y - top.y);
        let width = self.size.x as usize;
        for y in (top.y as i32).max(0)..(bottom.y.ceil() as i32).min(self.size.y) {
            let enter = top.y.max(y as f32);
            let leave = bottom.y.min(y as f32 + 1.0);
            let [a, b] = [enter, leave].map(|y| top.x + (y - top.y) * slope);
            let (left, right) = (a.min(b), a.max(b));
            let row = &mut self.changes[y as usize * width..][..width];
            let mut before = 0.0;
            for (x, change) in row.iter_mut().enumerate().take((right as usize).saturating_add(2)).skip(left as usize) {
                let share = share_right_of(left - x as f32, right - x as f32);
                *change += (share - before) * (leave - enter) * sign;
                before = share;
            }
        }
    }
}

/// The share of the unit square that is on the right of a line across it from x = `left` to x = `right`.
#[inline]
fn share_right_of(left: f32, right: f32) -> f32 {
    if right - left < 0.01 || right <= 0.0 {
        return (1.0 - left.midpoint(right)).clamp(0.0, 1.0);
    }
    let integral = |depth: f32| if depth < 1.0 { depth.max(0.0).powi(2) / 2.0 } else { depth - 0.5 };
    (integral(1.0 - left) - integral(1.0 - right)) / (right - left)
}

/// Where a light at `at` shines from. One in an opaque tile is moved just past its nearest open side, or its front.
pub(super) fn out_of_wall(tiles: &Tiles, at: Vec2) -> Vec2 {
    let cell = tiles.cell_at(at);
    if !tiles.get(cell).opaque {
        return at;
    }
    let sides = [IVec2::Y, IVec2::X, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
    let outside = sides.filter(|&step| !tiles.get(cell + step).opaque).map(|step| {
        let normal = step.as_vec2();
        at + normal * (tiles.side() * 0.75 - (at - tiles.centre(cell)).dot(normal))
    });
    outside.min_by_key(|point| point.distance(at).round() as u32).unwrap_or(at)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rect;
    use rand::{RngExt, SeedableRng};
    use space::Tile;

    #[test]
    fn shadows_on_the_ground_agree_with_what_the_rules_can_see() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let mut counts = [0; 2];
        for _ in 0..12 {
            let mut tiles = Tiles::new(24, 18, 32.0);
            for _ in 0..80 {
                let cell = ivec2(random.random_range(0..24), random.random_range(0..18));
                tiles.set(cell, Tile { kind: 1, solid: true, opaque: true });
            }
            let eye = out_of_wall(&tiles, vec2(random.random_range(0.0..768.0), random.random_range(0.0..576.0)));
            let grid = Grid::covering(Rect { min: vec2(90.0, 70.0), size: vec2(600.0, 400.0) }, 32.0);
            Field::new(&grid, Some(&tiles), eye, 1000.0).each_row(&grid, |row| {
                for (offset, open) in row.samples().step_by(23) {
                    let point = eye + offset * 1000.0;
                    // A texel that is all in light or all in shadow must be so at its middle.
                    if !tiles.get(tiles.cell_at(point)).opaque && !(0.001..0.999).contains(&open) {
                        let is_seen = tiles.sees(eye, point);
                        counts[usize::from(is_seen == (open > 0.5))] += 1;
                        assert!(is_seen || open < 0.5, "{point} is lit, but can't be seen from {eye}");
                    }
                }
            });
        }
        // Where the edges of two shadows share a texel, their shares are added though they may overlap.
        assert!(counts[0] * 1000 < counts[1], "{counts:?}");
    }
}
