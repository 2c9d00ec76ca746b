//! The sounds that are asked for in a frame, thinned so that a thousand requests for one sound play it once.

use crate::PlaySound;
use defs::{Content, DefId, SoundDef};
use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

/// A command for the [`Mixer`](crate::Mixer).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AudioCommand {
    /// Start a sound.
    Play(PlaySound),
    /// Fade the music out.
    StopMusic,
    /// Set the two volumes, each from 0 to 1.
    Volumes {
        /// The volume of all that is not music.
        effects: f32,
        /// The volume of music.
        music: f32,
    },
}

/// The audio commands that wait for the end of the frame.
#[derive(Debug, Default)]
pub struct Sounds {
    commands: Vec<AudioCommand>,
    /// The seconds until each recently played sound may play again.
    cooldowns: HashMap<DefId, f32>,
    /// The id of the music that is playing. Unlike a [`DefId`], it stays valid after a reload.
    music: Option<Arc<str>>,
}

impl Sounds {
    /// Plays a sound, unless it is within its `gap` or is the music that is playing already.
    pub fn play(&mut self, content: &Content, playing: PlaySound) {
        let Some(sound) = content.get::<SoundDef>(playing.sound) else { return };
        if sound.music {
            let id = &content[playing.sound].id;
            if self.music.as_ref() == Some(id) {
                return;
            }
            // Music is asked for only once, so it must not be dropped for coming too soon after itself.
            self.music = Some(Arc::clone(id));
            self.commands.push(AudioCommand::Play(playing));
        } else if let Entry::Vacant(cooldown) = self.cooldowns.entry(playing.sound) {
            cooldown.insert(sound.gap);
            self.commands.push(AudioCommand::Play(playing));
        }
    }

    /// Fades the music out.
    pub fn stop_music(&mut self) {
        if self.music.take().is_some() {
            self.commands.push(AudioCommand::StopMusic);
        }
    }

    /// Follows a change of content. Music starts again only if it has changed.
    pub fn reload(&mut self, old: &Content, new: &Content) {
        self.cooldowns.clear();
        self.commands.retain_mut(|command| {
            let AudioCommand::Play(playing) = command else { return true };
            let Some(sound) = new.find(&old[playing.sound].id) else { return false };
            playing.sound = sound;
            true
        });
        let Some(id) = self.music.clone() else { return };
        let [before, after] = [old, new].map(|content| {
            let def = content.find(&id)?;
            Some((&content[def].data, &content.get::<SoundDef>(def)?.file))
        });
        if before != after {
            self.stop_music();
            if let Some(music) = new.find(&id) {
                self.play(new, PlaySound::of(music));
            }
        }
    }

    /// Ends a frame of `dt` seconds, and returns its commands.
    pub fn finish(&mut self, dt: f32) -> Vec<AudioCommand> {
        self.cooldowns.retain(|_, rest| {
            *rest -= dt;
            *rest > 0.0
        });
        std::mem::take(&mut self.commands)
    }
}
