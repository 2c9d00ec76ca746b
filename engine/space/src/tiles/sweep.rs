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

/// A fraction of a move, and the normal there.
type Contact = (f64, DVec2);

/// Faces overlap by this many tiles, so that rounding opens no crack between them.
const SEAM: f64 = 1e-9;

impl Tiles {
    /// The first wall that a circle meets on its way. A radius of zero makes it a ray.
    ///
    /// A circle that already touches a wall is free to move along it or away. One whose centre is in a wall hits at once.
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
        let slop = from.distance(to) / 2.0 + 2.0 * self.skin();
        if slop < self.side && self.wall_under(from.midpoint(to), radius + slop).is_none() {
            return to;
        }
        let Some(start) = self.push_out(from, radius) else { return from };
        // A sliver of slack lets a body into a gap of exactly its width, and keeps rounding from meeting a wall twice.
        let (wish, slack) = (to - from, self.skin() / 4.0);
        let (mut at, mut left) = (start, wish);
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

    /// Visits the tiles under the move one line at a time, across its longer axis, until none can be hit sooner.
    fn first_hit(&self, from: Vec2, to: Vec2, radius: f32, blocks: impl Fn(Tile) -> bool) -> Option<WallHit> {
        let blocks = |cell| blocks(self.get(cell));
        if blocks(self.cell_at(from)) {
            return Some(WallHit { fraction: 0.0, normal: (from - to).normalize_or(Vec2::X) });
        }
        let side = f64::from(self.side);
        let by = (to.as_dvec2() - from.as_dvec2()) / side;
        let path = CircleCast { from: from.as_dvec2() / side, by, radius: f64::from(radius) / side };
        let (along, across) = if by.x.abs() >= by.y.abs() { (0, 1) } else { (1, 0) };
        if by[along] == 0.0 {
            return None;
        }
        let reach = path.radius + SEAM;
        let lines = |axis: usize, enter: f64, leave: f64| {
            let (a, b) = (path.from[axis] + by[axis] * enter, path.from[axis] + by[axis] * leave);
            ((a.min(b) - reach) as i32).max(0)..((a.max(b) + reach + 1.0) as i32).min(self.size[axis])
        };
        let (mut remaining, pace) = (lines(along, 0.0, 1.0), by[along].recip());
        let mut best: Option<Contact> = None;
        while let Some(line) = if pace > 0.0 { remaining.next() } else { remaining.next_back() } {
            let [a, b] = [-reach, 1.0 + reach].map(|edge| (f64::from(line) + edge - path.from[along]) * pace);
            let (enter, leave) = (a.min(b).max(0.0), a.max(b).min(1.0));
            if best.is_some_and(|best| best.0 < enter) {
                break;
            }
            for other in lines(across, enter, leave) {
                let cell = if along == 0 { IVec2::new(line, other) } else { IVec2::new(other, line) };
                if blocks(cell) {
                    path.test_tile(cell, &blocks, &mut best);
                }
            }
        }
        best.map(|(fraction, normal)| WallHit { fraction: fraction as f32, normal: normal.as_vec2() })
    }
}

impl CircleCast {
    /// Keeps the contact with one tile if it is the soonest. Faces and corners that another wall covers are skipped,
    /// which is why nothing snags on the seams of a straight wall.
    fn test_tile(&self, cell: IVec2, blocks: &impl Fn(IVec2) -> bool, best: &mut Option<Contact>) {
        let mut keep = |fraction: f64, normal: DVec2| {
            if fraction <= 1.0 && best.is_none_or(|best| fraction < best.0) {
                *best = Some((fraction, normal));
            }
        };
        let from = self.from - (cell.as_dvec2() + 0.5);
        let face = |out: IVec2| (out.as_dvec2(), !blocks(cell + out));
        let open = [face(IVec2::X), face(IVec2::NEG_X), face(IVec2::Y), face(IVec2::NEG_Y)];
        for (normal, _) in open.into_iter().filter(|face| face.1) {
            let (height, closing) = (from.dot(normal) - 0.5, -self.by.dot(normal));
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
        for (x, y) in [(open[0], open[2]), (open[0], open[3]), (open[1], open[2]), (open[1], open[3])] {
            let offset = from - (x.0 + y.0) / 2.0;
            let (closing, gap) = (-offset.dot(self.by), offset.length_squared() - self.radius * self.radius);
            let discriminant = closing * closing - self.by.length_squared() * gap;
            if x.1 && y.1 && closing > 0.0 && discriminant > 0.0 {
                let fraction = gap.max(0.0) / (closing + discriminant.sqrt());
                keep(fraction, (offset + self.by * fraction).normalize_or(x.0));
            }
        }
    }
}
