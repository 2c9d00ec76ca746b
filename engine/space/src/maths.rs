//! Angles and circles.

use glam::{Vec2, vec2};

/// The limit on each coordinate, in pixels. At that distance an `f32` is still exact to a sixteenth of a pixel.
pub const FARTHEST: f32 = 1e6;

/// Adding this, 1.5 × 2²³, rounds a float to an integer and leaves that in its low bits. It is cheaper than a cast.
pub(crate) const ROUNDING_BIAS: f32 = 12_582_912.0;

/// The unit vector `angle` radians clockwise from the right.
pub fn heading(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    vec2(cos, sin)
}

/// The inverse of [`heading`].
pub fn angle_of(direction: Vec2) -> f32 {
    libm::atan2f(direction.y, direction.x)
}

/// How far along `step`, from 0 to 1, a point leaving `from` enters the upright square that reaches `reach` each way from
/// `centre`. A point that starts inside does not enter it.
pub fn entry_into_square(from: Vec2, step: Vec2, centre: Vec2, reach: f32) -> Option<f32> {
    let offset = centre - from;
    let mut enters = f32::NEG_INFINITY;
    let mut leaves = f32::INFINITY;
    for axis in 0..2 {
        if step[axis] != 0.0 {
            let [a, b] = [-reach, reach].map(|edge| (offset[axis] + edge) / step[axis]);
            enters = enters.max(a.min(b));
            leaves = leaves.min(a.max(b));
        } else if offset[axis].abs() >= reach {
            return None;
        }
    }
    ((0.0..1.0).contains(&enters) && enters < leaves).then_some(enters)
}

/// How far along `step`, from 0 to 1, a point leaving `from` first comes within `reach` of `centre`.
#[inline]
pub fn first_contact(from: Vec2, step: Vec2, centre: Vec2, reach: f32) -> Option<f32> {
    let offset = centre - from;
    if offset.length_squared() < reach * reach {
        return Some(0.0);
    }
    let length_squared = step.length_squared();
    let closest = offset.dot(step) / length_squared;
    // The contact is measured back from the closest approach, which stays accurate over a long step.
    let depth = reach * reach - (offset - step * closest).length_squared();
    if closest > 0.0 && depth > 0.0 {
        let fraction = (closest - (depth / length_squared).sqrt()).max(0.0);
        return (fraction <= 1.0).then_some(fraction);
    }
    None
}
