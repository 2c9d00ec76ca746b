//! The clips that effects play once.

use super::{EffectParams, Effects};
use crate::{
    atlas::Atlas,
    draw::{DrawList, WHITE},
    placement::{Placement, canvas, pivot},
};
use defs::{Animation, ClipId, Colour, Content, DefId, SpriteDef};
use space::Vec2;

/// Clips past this many are dropped.
const MAX_ANIMATIONS: usize = 2000;

#[derive(Debug)]
pub(super) struct RunningAnimation {
    sprite: DefId,
    clip: ClipId,
    at: Vec2,
    /// The way to the effect's second point.
    facing: Vec2,
    angle: f32,
    scale: f32,
    tint: Colour,
    glows: bool,
    age: f32,
    life: f32,
}

impl Effects {
    pub fn animate(&mut self, content: &Content, animation: &Animation, params: &EffectParams) {
        if self.animations.len() >= MAX_ANIMATIONS {
            return;
        }
        let sprite = &content[animation.sprite];
        let clips = &sprite.sheet.clips;
        let clip = animation.clip.as_deref().and_then(|name| clips.find(name)).unwrap_or(clips.resting);
        let heading = params.to.map(|to| to - params.at);
        let facing = heading.unwrap_or(Vec2::Y);
        let fitted = params.radius.map(|radius| radius * 2.0 / canvas(sprite).max_element());
        self.animations.push(RunningAnimation {
            sprite: animation.sprite.id,
            clip,
            at: params.at,
            facing,
            angle: heading.filter(|_| animation.turns).map_or(0.0, Vec2::to_angle),
            scale: fitted.or(sprite.scale).unwrap_or(1.0) * animation.scale,
            tint: params.colour.unwrap_or(WHITE),
            glows: animation.glows,
            age: 0.0,
            life: clips[clip].facing(facing.into()).0.length(),
        });
    }
}

impl RunningAnimation {
    /// Moves on by `dt` seconds, and returns whether it is still playing.
    pub fn advance(&mut self, dt: f32) -> bool {
        self.age += dt;
        self.age < self.life
    }

    pub fn draw(&self, list: &mut DrawList, atlas: &mut Atlas, content: &Content) {
        let Some(sprite) = content.get::<SpriteDef>(self.sprite) else { return };
        let (sequence, is_mirrored) = sprite.sheet.clips[self.clip].facing(self.facing.into());
        let frame = sequence.frame_once(self.age);
        let origin = pivot(sprite, frame).unwrap_or((canvas(sprite) / 2.0).floor());
        let placement = Placement { frame, is_mirrored, scale: self.scale, origin, ..Placement::default() };
        if let Some(quad) = placement.quad(atlas, content, self.sprite, self.at, self.angle, self.tint) {
            list.push(quad.additive(self.glows));
        }
    }
}
