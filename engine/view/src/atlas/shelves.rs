//! Finds room for rectangles in an area that grows.

use super::Atlas;
use std::ops::Range;

/// A shelf's height is a multiple of this, so that images of nearly the same height share one.
const STEP: usize = 8;

/// Strips that lie one under another, each filled from the left with images of similar height.
#[derive(Debug)]
pub struct Shelves {
    shelves: Vec<Shelf>,
    size: [usize; 2],
    /// The most that it grows to, in each direction.
    max_side: usize,
}

#[derive(Debug)]
struct Shelf {
    rows: Range<usize>,
    used: usize,
}

impl Default for Shelves {
    fn default() -> Self {
        Self { shelves: Vec::new(), size: [512, 128], max_side: Atlas::MAX_SIDE }
    }
}

impl Shelves {
    /// A square area that never grows.
    pub fn fixed(side: usize) -> Self {
        Self { shelves: Vec::new(), size: [side; 2], max_side: side }
    }

    /// The width and height of the area.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// Takes room for a rectangle, and returns its top left corner.
    pub fn reserve(&mut self, width: usize, height: usize) -> Option<[usize; 2]> {
        if width.max(height) > self.max_side {
            return None;
        }
        let tall = height.next_multiple_of(STEP);
        self.size[0] = self.size[0].max(width.next_power_of_two());
        loop {
            if let Some(corner) = self.take(width, tall..tall + tall / 2 + 1) {
                return Some(corner);
            }
            let top = self.shelves.last().map_or(0, |shelf| shelf.rows.end);
            if top + tall <= self.size[1] {
                self.shelves.push(Shelf { rows: top..top + tall, used: width });
                return Some([0, top]);
            }
            // The shorter side doubles, which keeps the area about square.
            let side = self.size.iter_mut().rev().min()?;
            if *side == self.max_side {
                return self.take(width, tall..usize::MAX);
            }
            *side *= 2;
        }
    }

    /// Takes room on the first shelf that has it, and whose height is among `heights`.
    fn take(&mut self, width: usize, heights: Range<usize>) -> Option<[usize; 2]> {
        let fits = |shelf: &&mut Shelf| heights.contains(&shelf.rows.len()) && shelf.used + width <= self.size[0];
        let shelf = self.shelves.iter_mut().find(fits)?;
        shelf.used += width;
        Some([shelf.used - width, shelf.rows.start])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_of_the_largest_images_fit_and_no_more() {
        let mut shelves = Shelves::default();
        let corners: Vec<_> = (0..5).map(|_| shelves.reserve(4096, 4096)).collect();
        assert_eq!(corners.iter().flatten().collect::<std::collections::HashSet<_>>().len(), 4);
        assert_eq!(corners[4], None);
    }
}
