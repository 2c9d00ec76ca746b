//! The picture in a map widget: the floors and walls that a seat knows of, and dots for what it can see.

use crate::draw::{DrawList, Quad, QuadKind, Rect, Transform};
use defs::Colour;
use sim::World;
use space::{IVec2, Vec2, ivec2};

/// The most cells that are drawn across. In a larger area each stands for several tiles.
const MAX_CELLS: i32 = 256;

/// Part of the map, as a widget shows it. Places are the world's.
#[derive(Clone, Debug)]
pub struct Chart {
    area: Rect,
    /// Whether `area` fills the widget and is cropped by it. If not, all of it fits inside.
    is_cropped: bool,
    patches: Vec<(Rect, Colour)>,
    /// They are drawn in order.
    pub dots: Vec<Dot>,
    /// How many cells were read to make it.
    pub work: usize,
}

/// The mark of one entity.
#[derive(Clone, Copy, Debug)]
pub struct Dot {
    /// Where the entity is.
    pub at: Vec2,
    /// Its colour.
    pub colour: Colour,
    /// Its diameter, in canvas units.
    pub size: f32,
}

impl Chart {
    /// What `seat` knows of the square `crop`, or else of the whole map, with no dots yet.
    pub fn new(world: &World, seat: u32, crop: Option<Rect>, floor: Colour, wall: Colour) -> Self {
        let tiles = world.map.tiles();
        let whole = Rect { min: Vec2::ZERO, size: world.map.size() };
        let area = crop.unwrap_or(whole);
        let across = (area.size.min(whole.size).max_element() / tiles.side()).ceil() as i32;
        let stride = (across - 1).max(0) / MAX_CELLS + 1;
        let first = tiles.cell_at(area.min).max(IVec2::ZERO) / stride;
        let last = tiles.cell_at(area.max()).min(tiles.size() - 1).div_euclid(IVec2::splat(stride));
        let explored = world.explored(seat);
        let colour_at = |cell: IVec2| {
            let is_known = explored.is_none_or(|explored| explored.contains(cell * stride));
            is_known.then(|| if tiles.get(cell * stride).solid { wall } else { floor })
        };

        let mut patches: Vec<(IVec2, IVec2, Colour)> = Vec::new();
        let mut work = 0;
        // For each column, the last patch that starts there. A run that matches it from the row above lengthens it.
        let mut above = vec![usize::MAX; (first.x..=last.x).count()];
        for y in first.y..=last.y {
            let row: Vec<_> = (first.x..=last.x).map(|x| colour_at(ivec2(x, y))).collect();
            work += row.len();
            let mut column = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let min = ivec2(first.x + column as i32, y);
                let max = min + ivec2(run.len() as i32, 1);
                match (run[0], patches.get_mut(above[column])) {
                    (None, _) => {}
                    (Some(colour), Some(patch)) if patch.1 == ivec2(max.x, y) && patch.2 == colour => patch.1 = max,
                    (Some(colour), _) => {
                        above[column] = patches.len();
                        patches.push((min, max, colour));
                    }
                }
                column += run.len();
            }
        }
        let side = tiles.side() * stride as f32;
        let in_world = |(min, max, colour): (IVec2, IVec2, _)| {
            (Rect { min: min.as_vec2() * side, size: (max - min).as_vec2() * side }.intersection(whole), colour)
        };
        let patches = patches.into_iter().map(in_world).collect();
        Self { area, is_cropped: crop.is_some(), patches, dots: Vec::new(), work }
    }

    /// The part of the world that it shows.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// From the world to a widget that lies at `frame`.
    pub(crate) fn transform(&self, frame: Rect) -> Transform {
        let scales = frame.size / self.area.size;
        let scale = if self.is_cropped { scales.max_element() } else { scales.min_element() };
        Transform { scale, offset: frame.centre() - self.area.centre() * scale }
    }

    pub(crate) fn draw(&self, list: &mut DrawList, frame: Rect) {
        let transform = self.transform(frame);
        list.clipped(list.transform.rect(frame), |list| {
            for &(patch, colour) in &self.patches {
                // Patches meet on whole pixels, or seams would show between them.
                let [min, max] = [patch.min, patch.max()].map(|corner| list.snap(transform.apply(corner)));
                list.push(Quad::rect(Rect { min, size: max - min }, colour));
            }
            for dot in &self.dots {
                list.push(Quad::new(
                    QuadKind::Ellipse,
                    transform.apply(dot.at),
                    Vec2::splat(dot.size / 2.0),
                    dot.colour,
                ));
            }
        });
    }
}
