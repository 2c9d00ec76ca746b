//! Circles and rays moving among tiles.

use super::{Tile, Tiles};
use glam::{DVec2, IVec2, Vec2};

/// Where a moving circle first meets a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallHit {
    /// How much of the move it made, from 0 to 1.
    pub fraction: f32,
    /// The unit vector from the wall to the circle's centre.
    pub normal: Vec2,
}

/// A circle's move, in tiles. Double precision keeps the contact exact on the longest sweeps.
struct CircleCast {
    from: DVec2,
    by: DVec2,
    radius: f64,
}

/// Where a [`CircleCast`] touches a tile.
#[derive(Clone, Copy)]
struct Contact {
    fraction: f64,
    normal: DVec2,
}

/// One side of a tile.
#[derive(Clone, Copy)]
struct Face {
    normal: DVec2,
    /// Whether it can be touched, which it can't if the tile next to it blocks too.
    exposed: bool,
}

/// Faces are lengthened by this fraction of a tile, so that rounding opens no crack between them.
const SEAM: f64 = 1e-9;

impl Tiles {
    /// The first wall that a circle meets on its way. A radius of zero makes it a ray.
    ///
    /// A circle that already touches a wall is free to move along it or away. One whose centre is in a wall hits at
    /// once.
    #[inline]
    pub fn sweep(&self, from: Vec2, to: Vec2, radius: f32) -> Option<WallHit> {
        if self.is_trivially_clear(from, radius + (to - from).abs().max_element()) {
            return None;
        }
        self.first_hit(from, to, radius, |tile| tile.solid)
    }

    /// Whether a circle can go straight from one point to another. Brushing a wall is allowed.
    pub fn passable(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.sweep(from, to, (radius - self.skin()).max(self.skin() / 8.0)).is_none()
    }

    /// Whether no opaque tile lies between two points.
    pub fn sees(&self, from: Vec2, to: Vec2) -> bool {
        self.first_hit(from, to, 0.0, |tile| tile.opaque).is_none()
    }

    /// Where a circle ends up when it tries to move, sliding along the walls that it meets.
    ///
    /// One that starts in a wall is first put outside it, and stays still if the map has no room for it.
    #[inline]
    pub fn slide(&self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        if self.is_trivially_clear(from, radius + (to - from).abs().max_element()) {
            return to;
        }
        self.slide_near_walls(from, to, radius)
    }

    fn slide_near_walls(&self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        // Beside a corner, or for a body wider than a tile, there is often still room for the whole move.
        let margin = from.distance(to) / 2.0 + 2.0 * self.skin();
        if margin < self.side && self.wall_under(from.midpoint(to), radius + margin).is_none() {
            return to;
        }
        let Some(start) = self.push_out(from, radius) else { return from };
        let wish = to - from;
        // A little slack lets a body into a gap of exactly its width, and stops rounding from hitting one wall twice.
        let slack = self.skin() / 4.0;
        let mut at = start;
        let mut left = wish;
        for _ in 0..4 {
            let Some(hit) = self.first_hit(at, at + left, (radius - slack).max(0.0), |tile| tile.solid) else {
                at += left;
                break;
            };
            at += left * hit.fraction + hit.normal * slack;
            left = (left * (1.0 - hit.fraction)).reject_from_normalized(hit.normal);
            if left.dot(wish) <= 0.0 {
                break;
            }
        }
        if at.is_finite() && self.fits(at, radius) { at } else { start }
    }

    /// The first tile that `blocks` a moving circle.
    ///
    /// It steps along the move's longer axis, testing one column or row at a time, until no tile could be hit sooner.
    fn first_hit(&self, from: Vec2, to: Vec2, radius: f32, blocks: impl Fn(Tile) -> bool) -> Option<WallHit> {
        let blocks = |cell| blocks(self.get(cell));
        if blocks(self.cell_at(from)) {
            return Some(WallHit { fraction: 0.0, normal: (from - to).normalize_or(Vec2::X) });
        }
        let side = f64::from(self.side);
        let by = (to.as_dvec2() - from.as_dvec2()) / side;
        let path = CircleCast { from: from.as_dvec2() / side, by, radius: f64::from(radius) / side };
        let along = if by.x.abs() >= by.y.abs() { 0 } else { 1 };
        let across = 1 - along;
        if by[along] == 0.0 {
            return None;
        }
        let reach = path.radius + SEAM;
        // The columns or rows that the circle covers between two fractions of its move.
        let lines = |axis: usize, enter: f64, leave: f64| {
            let a = path.from[axis] + by[axis] * enter;
            let b = path.from[axis] + by[axis] * leave;
            ((a.min(b) - reach) as i32).max(0)..((a.max(b) + reach + 1.0) as i32).min(self.size[axis])
        };
        let mut remaining = lines(along, 0.0, 1.0);
        let per_line = by[along].recip();
        let mut best: Option<Contact> = None;
        while let Some(line) = if per_line > 0.0 { remaining.next() } else { remaining.next_back() } {
            let [a, b] = [-reach, 1.0 + reach].map(|edge| (f64::from(line) + edge - path.from[along]) * per_line);
            let enter = a.min(b).max(0.0);
            let leave = a.max(b).min(1.0);
            if best.is_some_and(|best| best.fraction < enter) {
                break;
            }
            for other in lines(across, enter, leave) {
                let cell = if along == 0 { IVec2::new(line, other) } else { IVec2::new(other, line) };
                if blocks(cell) {
                    path.test_tile(cell, &blocks, &mut best);
                }
            }
        }
        best.map(|best| WallHit { fraction: best.fraction as f32, normal: best.normal.as_vec2() })
    }
}

impl CircleCast {
    /// Replaces `best` with the contact with one tile, if that is sooner. Faces and corners that another wall covers
    /// are skipped, so that nothing catches on the seams of a straight wall.
    fn test_tile(&self, cell: IVec2, blocks: &impl Fn(IVec2) -> bool, best: &mut Option<Contact>) {
        let mut keep = |fraction: f64, normal: DVec2| {
            if fraction <= 1.0 && best.is_none_or(|best| fraction < best.fraction) {
                *best = Some(Contact { fraction, normal });
            }
        };
        let from = self.from - (cell.as_dvec2() + 0.5);
        let face = |out: IVec2| Face { normal: out.as_dvec2(), exposed: !blocks(cell + out) };
        let faces = [face(IVec2::X), face(IVec2::NEG_X), face(IVec2::Y), face(IVec2::NEG_Y)];
        for Face { normal, .. } in faces.into_iter().filter(|face| face.exposed) {
            let height = from.dot(normal) - 0.5;
            let closing = -self.by.dot(normal);
            if closing > 0.0 && height >= -SEAM {
                let fraction = (height - self.radius).max(0.0) / closing;
                if (from + self.by * fraction).dot(normal.perp()).abs() <= 0.5 + SEAM {
                    keep(fraction, normal);
                }
            }
        }
        if self.radius == 0.0 {
            return;
        }
        // Each corner is where two faces meet.
        let [right, left, bottom, top] = faces;
        for (x, y) in [(right, bottom), (right, top), (left, bottom), (left, top)] {
            let offset = from - (x.normal + y.normal) / 2.0;
            let closing = -offset.dot(self.by);
            let gap = offset.length_squared() - self.radius * self.radius;
            let discriminant = closing * closing - self.by.length_squared() * gap;
            if x.exposed && y.exposed && closing > 0.0 && discriminant > 0.0 {
                let fraction = gap.max(0.0) / (closing + discriminant.sqrt());
                keep(fraction, (offset + self.by * fraction).normalize_or(x.normal));
            }
        }
    }
}
