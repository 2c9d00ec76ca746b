//! Which cells of a map a shape covers.

use crate::types::tilemap::{Object, Outline};
use glam::{IVec2, Vec2, Vec2Swizzles, ivec2};

/// The cells of a map.
#[derive(Clone, Copy)]
pub struct Grid {
    pub size: IVec2,
    pub tile: Vec2,
}

impl Grid {
    /// The cells whose middles `object` covers. One that is thinner than a cell still covers those that it lies along.
    pub fn covered_by(self, object: &Object) -> Vec<IVec2> {
        let mut cells = match object.shape {
            Outline::Polyline => self.along(object.points.iter()),
            Outline::Polygon => self.in_polygon(object),
            _ => self.in_box(object),
        };
        if cells.is_empty() {
            cells = self.along(object.points.iter().chain(object.points.first()));
            cells.push(self.cell_at(object.at));
        }
        cells
    }

    /// About how many steps [`Grid::covered_by`] takes at most.
    pub fn work(self, object: &Object) -> usize {
        let (first, last) = self.bounds(object);
        let span = (last - first + 1).max(IVec2::ZERO);
        let length: f32 = object.points.windows(2).map(|ends| self.steps(ends[0], ends[1])).sum();
        let filling = span.element_product() as usize + span.element_sum() as usize * object.points.len();
        filling.saturating_add((2.0 * length) as usize)
    }

    fn cell_at(self, point: Vec2) -> IVec2 {
        (point / self.tile).floor().as_ivec2()
    }

    fn middle(self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.tile
    }

    /// Half the size of a box, which is made as wide as a cell if it is less.
    fn half(self, object: &Object) -> Vec2 {
        object.size.abs().max(self.tile) / 2.0
    }

    /// The first and the last cell of the map that `object` may touch.
    fn bounds(self, object: &Object) -> (IVec2, IVec2) {
        let (min, max) = extremes(object.points.iter().copied()).unwrap_or_else(|| {
            let turn = Vec2::from_angle(object.angle).abs();
            let half = self.half(object);
            let reach = half * turn.x + Vec2::new(half.y, half.x) * turn.y;
            (object.at - reach, object.at + reach)
        });
        (self.cell_at(min).clamp(IVec2::ZERO, self.size), self.cell_at(max).clamp(IVec2::NEG_ONE, self.size - 1))
    }

    fn in_box(self, object: &Object) -> Vec<IVec2> {
        let half = self.half(object);
        let turn_back = Vec2::from_angle(-object.angle);
        let is_inside = |&cell: &IVec2| {
            let point = turn_back.rotate(self.middle(cell) - object.at);
            let radius = half.min_element();
            match object.shape {
                Outline::Ellipse => (point / half).length_squared() <= 1.0,
                Outline::Capsule => (point.abs() - half + radius).max(Vec2::ZERO).length() <= radius,
                _ => point.cmpgt(-half).all() && point.cmple(half).all(),
            }
        };
        let (first, last) = self.bounds(object);
        (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y))).filter(is_inside).collect()
    }

    /// Rows would miss a thin part of a polygon that runs across, so its columns are filled too.
    fn in_polygon(self, object: &Object) -> Vec<IVec2> {
        let (first, last) = self.bounds(object);
        let transposed = Self { size: self.size.yx(), tile: self.tile.yx() };
        let transposed_points: Vec<_> = object.points.iter().map(|point| point.yx()).collect();
        let rows = (first.y..=last.y).flat_map(|y| self.fill_row(&object.points, y));
        let columns = (first.x..=last.x).flat_map(|x| transposed.fill_row(&transposed_points, x));
        rows.chain(columns.map(IVec2::yx)).collect()
    }

    /// Fills the row `y` between the places where the edges of a polygon cross its middle. A stretch that holds no
    /// cell's middle takes the cell that it lies in.
    fn fill_row(self, points: &[Vec2], y: i32) -> Vec<IVec2> {
        let level = self.middle(ivec2(0, y)).y;
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let crossing = edges.filter(|(from, to)| (from.y < level) != (to.y < level));
        let mut places: Vec<f32> =
            crossing.map(|(from, to)| from.lerp(*to, (level - from.y) / (to.y - from.y)).x / self.tile.x).collect();
        places.sort_by(f32::total_cmp);
        let mut cells = Vec::new();
        for &[left, right] in places.as_chunks::<2>().0 {
            if left.round() == right.round() {
                cells.push(ivec2(left.midpoint(right).floor() as i32, y));
            }
            let [first, end] = [left, right].map(|x| (x.round() as i32).clamp(0, self.size.x));
            cells.extend((first..end).map(|x| ivec2(x, y)));
        }
        cells
    }

    /// How many steps of half a cell lead from one point to the other.
    fn steps(self, from: Vec2, to: Vec2) -> f32 {
        (((to - from) / self.tile).abs().max_element() * 2.0).ceil().max(1.0)
    }

    fn along<'a>(self, points: impl Iterator<Item = &'a Vec2> + Clone) -> Vec<IVec2> {
        let mut cells = Vec::new();
        for (&from, &to) in points.clone().zip(points.skip(1)) {
            let steps = self.steps(from, to);
            cells.extend((0..=steps as u32).map(|step| self.cell_at(from + (to - from) * (step as f32 / steps))));
        }
        cells
    }
}

/// The top left and the bottom right corner of the box round `points`.
pub fn extremes(points: impl Iterator<Item = Vec2>) -> Option<(Vec2, Vec2)> {
    points.map(|point| (point, point)).reduce(|(min, max), (point, _)| (min.min(point), max.max(point)))
}
