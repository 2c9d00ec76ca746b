//! Which part of the world the window shows.

use crate::draw::{Rect, Transform};
use space::Vec2;

/// How quickly the camera closes on its target: the gap shrinks e-fold this many times a second.
const FOLLOW_RATE: f32 = 8.0;
/// How quickly a shake dies away, in the same unit.
const SHAKE_DECAY: f32 = 9.0;

/// A view of fixed size in the world, scaled to the window with its aspect kept.
#[derive(Clone, Debug, Default)]
pub struct Camera {
    /// `None` until the first frame, so that the camera starts on its target and does not slide to it.
    centre: Option<Vec2>,
    shake: f32,
    /// From the world to window pixels.
    pub transform: Transform,
    /// The part of the window that shows the world.
    pub viewport: Rect,
}

impl Camera {
    /// Eases towards `target` for `dt` seconds. The view stays inside a map of size `extent`, if it fits.
    pub(crate) fn follow(&mut self, target: Option<Vec2>, view: Vec2, extent: Vec2, dt: f32) {
        let margin = view.min(extent) / 2.0;
        let goal = target.or(self.centre).unwrap_or(extent / 2.0).min(extent - margin).max(margin);
        self.centre = Some(self.centre.map_or(goal, |centre| goal.lerp(centre, (-FOLLOW_RATE * dt).exp())));
        self.shake *= (-SHAKE_DECAY * dt).exp();
    }

    /// Fits `view` into `window`. `shake_offset` is a random offset of up to 1, for the shake.
    pub(crate) fn frame(&mut self, view: Vec2, window: Vec2, shake_offset: Vec2) {
        let scale = (window / view.max(Vec2::ONE)).min_element().max(1e-3);
        self.viewport = Rect::around(window / 2.0, (view * scale).round());
        let centre = self.centre.unwrap_or_default() + shake_offset * self.shake;
        self.transform = Transform { scale, offset: (window / 2.0 - centre * scale).round() };
    }

    pub(crate) fn shake(&mut self, pixels: f32) {
        self.shake = self.shake.max(pixels);
    }

    /// The part of the world that is shown.
    pub fn visible(&self) -> Rect {
        Rect { min: self.transform.undo(self.viewport.min), size: self.viewport.size / self.transform.scale }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use space::vec2;

    #[test]
    fn it_keeps_the_aspect_eases_and_stays_on_the_map() {
        let view = vec2(800.0, 600.0);
        let extent = vec2(2000.0, 600.0);
        let mut camera = Camera::default();
        let mut left_edge = |target, dt| {
            camera.follow(Some(target), view, extent, dt);
            camera.frame(view, vec2(1280.0, 720.0), Vec2::ZERO);
            assert_eq!((camera.viewport.min.x, camera.visible().min.y), (160.0, 0.0));
            camera.visible().min.x.round()
        };
        assert_eq!(left_edge(Vec2::ZERO, 0.0), 0.0);
        assert!((100.0..1100.0).contains(&left_edge(extent, 0.1)));
        assert_eq!(left_edge(extent, 10.0), 1200.0);
    }
}
