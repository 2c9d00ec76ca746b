//! What is heard. None of it can change a match.

use crate::Asset;
use serde::Deserialize;

/// The fields of `Sound`: notes to synthesise, or an OGG or WAV file.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SoundDef {
    /// Played together, each from its own `start`.
    pub notes: Vec<Note>,
    /// An OGG or a WAV, played with them.
    pub file: Option<Asset>,
    /// From 0 to 1.
    pub volume: f32,
    /// How many of it can sound at once. More are dropped.
    pub voices: u8,
    /// The least seconds from one playing to the next.
    pub gap: f32,
    /// Music loops, replaces the music before it, and has its own volume setting.
    pub music: bool,
}

impl Default for SoundDef {
    fn default() -> Self {
        Self { notes: Vec::new(), file: None, volume: 0.5, voices: 4, gap: 0.03, music: false }
    }
}

/// One synthesised tone.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Note {
    /// Its timbre.
    pub wave: Wave,
    /// Its pitch.
    pub hz: f32,
    /// With this, each playing draws a pitch between `hz` and it.
    pub up_to: Option<f32>,
    /// The pitch is multiplied by this over the note's length.
    pub slide: f32,
    /// Seconds into the sound.
    pub start: f32,
    /// Seconds.
    pub length: f32,
    /// Seconds of its length in which it swells.
    pub attack: f32,
    /// Seconds of its length in which it dies away.
    pub release: f32,
    /// From 0 to 1.
    pub volume: f32,
}

impl Default for Note {
    fn default() -> Self {
        let wave = Wave::Sine;
        Self {
            wave,
            hz: 440.0,
            up_to: None,
            slide: 1.0,
            start: 0.0,
            length: 0.1,
            attack: 0.003,
            release: 0.02,
            volume: 1.0,
        }
    }
}

/// The shape of a tone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Wave {
    /// Pure.
    Sine,
    /// Hollow and loud.
    Square,
    /// Soft.
    Triangle,
    /// Bright.
    Saw,
    /// A hiss, or at a low pitch a rumble.
    Noise,
}
