//! What can be made of where an image in the atlas is not clear: the box round it, and its outline.

use super::{Atlas, Region};
use crate::draw::Rect;
use image::RgbaImage;
use space::{Vec2, vec2};
use std::hash::BuildHasher;

/// A texel that is fainter than this, such as a painted shadow, gets no outline.
const SOLID: u8 = 128;
/// The distance to a texel's neighbour, and to one across a corner. They are about as 1 is to the root of 2.
const STRAIGHT: u16 = 5;
const SLANTED: u16 = 7;

impl Atlas {
    /// The least part of `region` that holds all of it that shows.
    pub fn ink(&self, region: Rect) -> Rect {
        let mut min = Vec2::MAX;
        let mut max = Vec2::MIN;
        for (x, y, _) in self.opacities(region).filter(|&(_, _, opacity)| opacity > 0) {
            let corner = region.min.floor() + vec2(x as f32, y as f32);
            min = min.min(corner);
            max = max.max(corner + 1.0);
        }
        if min.x > max.x { Rect { size: Vec2::ZERO, ..region } } else { Rect { min, size: max - min } }
    }

    /// A white line of `width` texels round what `region` shows. It is that much larger on every side.
    pub(crate) fn outline(&mut self, region: Region, width: u16) -> Option<Region> {
        let key = ("outline", region.min.as_uvec2(), region.size.as_uvec2(), width);
        if let Some(&known) = self.images.get(&self.images.hasher().hash_one(key)) {
            return known;
        }
        let margin = usize::from(width);
        let [columns, rows] = region.size.ceil().to_array().map(|side| side as usize + 2 * margin);
        let mut distances = vec![u16::MAX; columns * rows];
        for (x, y, _) in self.opacities(region).filter(|&(_, _, opacity)| opacity >= SOLID) {
            distances[(y + margin) * columns + x + margin] = 0;
        }
        spread(&mut distances, columns);
        let on_line = |x, y| (1..=width * STRAIGHT).contains(&distances[y as usize * columns + x as usize]);
        let image = RgbaImage::from_fn(columns as u32, rows as u32, |x, y| [u8::from(on_line(x, y)) * 255; 4].into());
        self.image(key, || Some(image))
    }

    /// The column, the row and the opacity of each texel of `region`, counted from its corner.
    fn opacities(&self, region: Rect) -> impl Iterator<Item = (usize, usize, u8)> {
        let [left, top] = region.min.to_array().map(|start| start as usize);
        let [columns, rows] = region.size.ceil().to_array().map(|side| side as usize);
        let rows = self.pixels.chunks(self.width).skip(top).take(rows).enumerate();
        rows.flat_map(move |(y, row)| {
            row.iter().skip(left).take(columns).enumerate().map(move |(x, texel)| (x, y, texel[3]))
        })
    }
}

/// Gives each cell of a grid its distance from the nearest that holds 0, by a chamfer transform.
fn spread(distances: &mut [u16], columns: usize) {
    // The second pass runs backwards, which is the first again on a grid that has been turned round.
    for _ in 0..2 {
        for index in 0..distances.len() {
            let has_left = index % columns > 0;
            let has_right = index % columns + 1 < columns;
            let earlier = [
                (has_left, 1, STRAIGHT),
                (has_left, columns + 1, SLANTED),
                (true, columns, STRAIGHT),
                (has_right, columns - 1, SLANTED),
            ];
            for (_, back, step) in earlier.into_iter().filter(|&(exists, back, _)| exists && back <= index) {
                distances[index] = distances[index].min(distances[index - back].saturating_add(step));
            }
        }
        distances.reverse();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_hugs_what_is_solid_and_may_pass_the_edge_of_the_image() {
        let mut atlas = Atlas::default();
        let image = RgbaImage::from_fn(4, 1, |x, _| [9, 9, 9, [255, 255, 40, 0][x as usize]].into());
        let region = atlas.image("bar", || Some(image)).unwrap();
        assert_eq!(atlas.ink(region).size, vec2(3.0, 1.0));

        let outline = atlas.outline(region, 1).unwrap();
        let picture: String =
            atlas.opacities(outline).map(|(.., opacity)| if opacity > 0 { '#' } else { '.' }).collect();
        assert_eq!(picture, [".##...", "#..#..", ".##..."].concat());
        assert_eq!(atlas.outline(region, 1), Some(outline));
    }
}
