//! Whether a circle overlaps a wall, and the nearest place where it would not.

use super::Tiles;
use glam::{IVec2, Vec2, ivec2};

impl Tiles {
    /// Whether a circle overlaps no wall. Touching one is allowed.
    #[inline]
    pub fn fits(&self, at: Vec2, radius: f32) -> bool {
        self.is_trivially_clear(at, radius) || self.wall_under(at, radius).is_none()
    }

    /// The point itself if a circle fits there, or else the nearest cell centre where it does.
    ///
    /// A body an even number of tiles wide stands on the corners of cells instead, as it must in a corridor of its
    /// own width.
    pub fn nearest_free(&self, at: Vec2, radius: f32) -> Option<Vec2> {
        let Some(mut wall) = self.wall_under(at, radius) else { return Some(at) };
        let shift = if self.width_of(radius) % 2 == 0 { self.side / 2.0 } else { 0.0 };
        let mut has_room = |cell| {
            let spot = self.centre(cell) + shift;
            // The wall that ruled out one cell usually rules out the next, so testing it first saves most scans.
            if self.overlaps(wall, spot, radius) {
                return false;
            }
            let found = self.wall_under(spot, radius);
            wall = found.unwrap_or(wall);
            found.is_none()
        };
        let last = self.size - 1 - i32::from(shift > 0.0);
        let cell = nearest_cell((at - shift) / self.side - 0.5, last, i32::MAX, &mut has_room)?;
        Some(self.centre(cell) + shift)
    }

    /// How many tiles wide a gap must be for a circle to pass.
    #[inline]
    pub fn width_of(&self, radius: f32) -> i32 {
        (((2.0 * radius - self.skin() / 4.0) * self.cells_per_pixel) as i32).saturating_add(1)
    }

    /// Where a circle that overlaps walls should stand instead: just clear of them if that is near, or else on the
    /// nearest free cell.
    pub(super) fn push_out(&self, from: Vec2, radius: f32) -> Option<Vec2> {
        let mut at = from;
        for _ in 0..4 {
            let Some(wall) = self.wall_under(at, radius) else { return Some(at) };
            let touch = self.nearest_point(wall, at);
            let Some(away) = (at - touch).try_normalize() else { break };
            let to = touch + away * radius;
            if self.sweep(at, to, 0.0).is_some() {
                break;
            }
            at = to;
        }
        self.nearest_free(from, radius)
    }

    /// The first wall that a circle overlaps, if there is one.
    pub(super) fn wall_under(&self, at: Vec2, radius: f32) -> Option<IVec2> {
        self.cells_under(at - radius, at + radius).find(|&cell| self.get(cell).solid && self.overlaps(cell, at, radius))
    }

    fn overlaps(&self, cell: IVec2, at: Vec2, radius: f32) -> bool {
        let core = (radius - self.skin()).max(0.0);
        self.nearest_point(cell, at).distance_squared(at) <= core * core
    }

    fn nearest_point(&self, cell: IVec2, to: Vec2) -> Vec2 {
        to.max(cell.as_vec2() * self.side).min((cell + 1).as_vec2() * self.side)
    }
}

/// The cell from zero to `last` that is nearest to `point` and passes a test, looking at most `rings` cells outward.
/// `point` is in cells, with whole numbers at their centres.
pub(crate) fn nearest_cell(
    point: Vec2,
    last: IVec2,
    rings: i32,
    mut passes: impl FnMut(IVec2) -> bool,
) -> Option<IVec2> {
    if last.min_element() < 0 {
        return None;
    }
    let point = point.clamp(Vec2::ZERO, last.as_vec2());
    let home = (point + 0.5).as_ivec2();
    let mut best = None;
    let mut best_distance = f32::INFINITY;
    for ring in 0..=home.max(last - home).max_element().min(rings) {
        if best_distance <= ring as f32 - 0.5 {
            break;
        }
        let low = home - ring;
        let high = home + ring;
        let sides = [
            (low, ivec2(high.x, low.y)),
            (ivec2(high.x, low.y + 1), high),
            (ivec2(low.x, low.y + 1), ivec2(low.x, high.y - 1)),
            (ivec2(low.x, high.y), high - IVec2::X),
        ];
        for (from, to) in sides {
            for cell in super::cells_between(from.max(IVec2::ZERO), to.min(last)) {
                let distance = cell.as_vec2().distance(point);
                if distance < best_distance && passes(cell) {
                    best = Some(cell);
                    best_distance = distance;
                }
            }
        }
    }
    best
}
