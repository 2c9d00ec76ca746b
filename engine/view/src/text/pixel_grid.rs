//! Recognises a pixel font, whose outlines only trace squares.

use skrifa::outline::pen::PathElement;
use space::{Vec2, vec2};

/// How far a corner may be from the grid, in pixels. Fonts round their corners, and nudge those that would touch.
const SLACK: f32 = 0.06;
/// The most pixels to the em. On a finer grid, any blocky font would fit.
const FINEST: u8 = 48;

/// The side of a pixel in font units, if all of `outlines` are made of pixels of one size.
pub(super) fn pixel_side(outlines: &[Vec<PathElement>], units_per_em: f32) -> Option<f32> {
    // Each corner is measured from its own glyph's edge, since a glyph may stand half a pixel aside.
    let mut distances = Vec::new();
    for outline in outlines {
        let corners = corners(outline)?;
        let origin = corners.iter().copied().reduce(Vec2::min).unwrap_or_default();
        distances.extend(corners.iter().flat_map(|&corner| (corner - origin).to_array()));
    }

    let longest = distances.iter().copied().reduce(f32::max)?;
    let sides = (1..=FINEST).map(|pixels| longest / f32::from(pixels));
    let mut likely = sides.filter(|side| (4.0..=f32::from(FINEST)).contains(&(units_per_em / side)));
    likely.find(|side| distances.iter().map(|distance| distance / side).all(|at| (at - at.round()).abs() <= SLACK))
}

/// The corners of `outline`, unless it has a curve or a slope.
fn corners(outline: &[PathElement]) -> Option<Vec<Vec2>> {
    let mut corners: Vec<Vec2> = Vec::new();
    for element in outline {
        match *element {
            PathElement::MoveTo { x, y } => corners.push(vec2(x, y)),
            PathElement::LineTo { x, y } if (vec2(x, y) - *corners.last()?).abs().min_element() <= 1.0 => {
                corners.push(vec2(x, y));
            }
            PathElement::Close => {}
            _ => return None,
        }
    }
    Some(corners)
}
