//! The sprite of a widget.

use super::Widget;
use crate::{
    atlas::{Atlas, Crop},
    draw::{DrawList, Quad, Rect},
    placement::{Placement, figure},
};
use defs::{Colour, Content, Role, SpriteDef};
use space::Vec2;

impl Widget {
    /// The quad of its sprite, fitted into `area`, at `seconds` on the screens' clock.
    pub(super) fn sprite_quad(
        &self,
        list: &DrawList,
        atlas: &mut Atlas,
        content: &Content,
        area: Rect,
        tint: Colour,
        seconds: f32,
    ) -> Option<Quad> {
        let id = self.sprite?;
        let sprite = content.get::<SpriteDef>(id)?;
        let clips = &sprite.sheet.clips;
        let named = self.sprite_clip.as_deref().and_then(|name| clips.find(name));
        let frame = match (self.frame, self.sprite_time) {
            (Some(frame), _) => clips[named.unwrap_or_default()].front().step(frame.saturating_sub(1) as usize),
            (None, Some(time)) => clips[named.unwrap_or(clips.resting)].front().frame(time.max(0.0)),
            (None, None) => clips[named.unwrap_or(clips.resting)].front().frame_looped(seconds),
        };

        // A character's canvas has room for its swings, which would leave it small in a portrait.
        if clips.role(Role::Idle).or(clips.role(Role::Walk)).is_some() {
            let figure = figure(sprite);
            let (scale, centre) = fit(list, figure.size, area);
            let placement = Placement { frame, scale, origin: figure.centre(), ..Placement::default() };
            return placement.quad(atlas, content, id, centre, self.angle, tint);
        }
        let region = atlas.frame(id, sprite, frame, Crop::Whole)?.region;
        let (scale, centre) = fit(list, region.size, area);
        Some(Quad::image(region, centre, region.size * scale / 2.0, tint).turned(self.angle))
    }
}

/// The scale at which a picture of `size` fits `area`, and the middle that puts its corner on a whole pixel.
fn fit(list: &DrawList, size: Vec2, area: Rect) -> (f32, Vec2) {
    let scale = (area.size / size).min_element();
    let half = size * scale / 2.0;
    (scale, list.snap(area.centre() - half) + half)
}
