//! Angles and circles.

use glam::{Vec2, vec2};

/// No coordinate lies farther than this from the origin. A float still tells sixteenths of a pixel apart there.
pub const FARTHEST: f32 = 1e6;

/// Adding 1.5 × 2²³ leaves a float's nearest integer in its low bits, and is cheaper than a cast.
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

/// How far along `step`, from 0 to 1, a point leaving `from` first comes within `reach` of `centre`.
#[inline]
pub fn first_contact(from: Vec2, step: Vec2, centre: Vec2, reach: f32) -> Option<f32> {
    let apart = centre - from;
    if apart.length_squared() < reach * reach {
        return Some(0.0);
    }
    let length_squared = step.length_squared();
    let closest = apart.dot(step) / length_squared;
    // Measured from the closest approach, which stays accurate over a long step.
    let depth = reach * reach - (apart - step * closest).length_squared();
    (closest > 0.0 && depth > 0.0)
        .then(|| (closest - (depth / length_squared).sqrt()).max(0.0))
        .filter(|&fraction| fraction <= 1.0)
}
