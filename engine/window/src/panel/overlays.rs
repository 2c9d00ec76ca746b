//! Choosing overlays, and drawing them over the game.

use super::{style::GOLD, subject, words::say};
use defs::Stat;
use egui::{Align2, Color32, FontId, Rect, Stroke, Ui, pos2};
use runtime::{Overlay, OverlayMark, OverlayShape, Session};
use sim::EntityId;
use space::Vec2;
use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct Overlays(BTreeSet<Overlay>);

impl Overlays {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn switches(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (overlay, name) in Overlay::ALL {
                let mut on = self.0.contains(&overlay);
                ui.checkbox(&mut on, say!(name));
                if on {
                    self.0.insert(overlay);
                } else {
                    self.0.remove(&overlay);
                }
            }
        });
    }

    pub fn draw(&self, ui: &Ui, session: &Session, match_view: &view::MatchView, chosen: Option<EntityId>) {
        let world = session.world();
        let camera = &match_view.camera;
        let plain = |point: Vec2| pos2(point.x, point.y);
        let at = |point: Vec2| plain(camera.transform.apply(point));
        let painter = ui.painter_at(Rect::from_min_max(plain(camera.viewport.min), plain(camera.viewport.max())));
        let marks =
            |overlay: &Overlay| overlay.marks(world, &session.monitor, camera.visible(), subject(session, chosen));
        for OverlayMark(figure, defs::Colour([red, green, blue, alpha])) in self.0.iter().flat_map(marks) {
            let colour = Color32::from_rgba_unmultiplied(red, green, blue, alpha);
            let stroke = Stroke::new(1.2, colour);
            match figure {
                OverlayShape::Ring(centre, radius) => {
                    painter.circle_stroke(at(centre), radius * camera.transform.scale, stroke);
                }
                OverlayShape::Line(points) => {
                    painter.line(points.into_iter().map(at).collect(), stroke);
                }
                OverlayShape::Block(rect) => {
                    painter.rect_filled(Rect::from_min_max(at(rect.min), at(rect.max())), 0, colour);
                }
                OverlayShape::Label(point, words) => {
                    painter.text(at(point), Align2::CENTER_BOTTOM, words, FontId::proportional(13.0), colour);
                }
            }
        }
        if let Some(id) = chosen
            && let Some(point) = match_view.position(world, id)
            && let Some(radius) = world.stat_of(id.into(), Stat::RADIUS)
        {
            painter.circle_stroke(at(point), radius as f32 * camera.transform.scale + 5.0, Stroke::new(2.0, GOLD));
        }
    }
}
