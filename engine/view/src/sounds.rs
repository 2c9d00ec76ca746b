//! The sounds asked for in a frame, thinned so that a thousand kills at once make one.

use crate::Playing;
use defs::{Content, DefId, SoundDef};
use std::{collections::HashMap, sync::Arc};

/// An order for the [`Mixer`](crate::Mixer).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audio {
    /// Start a sound.
    Play(Playing),
    /// Fade the music out.
    StopMusic,
    /// Set the two volumes, each from 0 to 1.
    Volumes {
        /// Of all that is not music.
        effects: f32,
        /// Of music.
        music: f32,
    },
}

/// Orders that wait for the end of the frame.
#[derive(Debug, Default)]
pub struct Sounds {
    orders: Vec<Audio>,
    /// Seconds until each sound lately played can play again.
    resting: HashMap<DefId, f32>,
    /// By id, which outlasts a reload.
    music: Option<Arc<str>>,
}

impl Sounds {
    /// Plays a sound, unless it is within its `gap` or is the music that is playing already.
    pub fn play(&mut self, content: &Content, playing: Playing) {
        let Some(sound) = content.get::<SoundDef>(playing.sound) else { return };
        let id = &content[playing.sound].id;
        let repeats = sound.music && self.music.replace(Arc::clone(id)).as_ref() == Some(id);
        if !repeats && !self.resting.contains_key(&playing.sound) {
            self.resting.insert(playing.sound, sound.gap);
            self.orders.push(Audio::Play(playing));
        }
    }

    /// Fades the music out.
    pub fn stop_music(&mut self) {
        if self.music.take().is_some() {
            self.orders.push(Audio::StopMusic);
        }
    }

    /// Follows a change of content. Music starts again only if it has changed.
    pub fn reload(&mut self, old: &Content, new: &Content) {
        self.resting.clear();
        self.orders.retain_mut(|order| match order {
            Audio::Play(playing) => new.find(&old[playing.sound].id).map(|sound| playing.sound = sound).is_some(),
            _ => true,
        });
        let Some(id) = self.music.clone() else { return };
        let [before, after] = [old, new].map(|content| {
            let def = content.find(&id)?;
            Some((&content[def].data, &content.get::<SoundDef>(def)?.file))
        });
        if before != after {
            self.stop_music();
            new.find(&id).into_iter().for_each(|music| self.play(new, Playing::of(music)));
        }
    }

    /// Ends a frame of `dt` seconds, and gives its orders.
    pub fn finish(&mut self, dt: f32) -> Vec<Audio> {
        self.resting.retain(|_, rest| {
            *rest -= dt;
            *rest > 0.0
        });
        std::mem::take(&mut self.orders)
    }
}
