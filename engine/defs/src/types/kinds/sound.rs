//! What is heard. None of it can change a match.

use crate::types::asset::Asset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The fields of `Sound`: notes to synthesise, or a sound file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SoundDef {
    /// Played together, each from its own `start`.
    pub notes: Vec<Note>,
    /// Lines of music by any name, played with them. The shorter ones repeat until the longest ends.
    pub tunes: BTreeMap<String, Tune>,
    /// An Ogg Vorbis, WAV, MP3, FLAC or AIFF file, played with them.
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
        Self { notes: Vec::new(), tunes: BTreeMap::new(), file: None, volume: 0.5, voices: 4, gap: 0.03, music: false }
    }
}

impl SoundDef {
    /// The most notes that a sound's tunes come to. Any more are left out.
    pub const MAX_NOTES: usize = 20_000;

    /// Seconds that its longest tune lasts, rests included.
    pub fn tunes_length(&self) -> f32 {
        self.tunes.values().map(Tune::length).fold(0.0, f32::max)
    }

    /// Its own notes, and those of its tunes.
    pub fn all_notes(&self) -> Vec<Note> {
        let end = self.tunes_length();
        let mut notes = self.notes.clone();
        let played = self.tunes.values().flat_map(|tune| tune.repeated_until(end));
        notes.extend(played.take(Self::MAX_NOTES));
        notes
    }
}

/// One line of music.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tune {
    /// How each note sounds. The score gives its `hz`, `start` and `length`.
    #[serde(default)]
    pub voice: Note,
    /// Seconds for each word of the score.
    pub step: f32,
    /// Words: a note such as `A4`, `C#5` or `Eb2`; `-` to hold the last one; `.` to rest. Bar lines, `|`, are skipped.
    pub score: String,
}

impl Tune {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.score.split_whitespace().filter(|&word| word != "|")
    }

    fn length(&self) -> f32 {
        self.words().count() as f32 * self.step
    }

    /// Its notes, repeated as many whole times as best fill `end` seconds.
    fn repeated_until(&self, end: f32) -> impl Iterator<Item = Note> {
        let notes = self.notes().unwrap_or_default();
        let length = self.length();
        let rounds = if notes.is_empty() { 0 } else { (end / length).round() as usize };
        (0..rounds).flat_map(move |round| {
            let delay = round as f32 * length;
            notes.clone().into_iter().map(move |note| Note { start: note.start + delay, ..note })
        })
    }

    /// Its notes, or else the first word that is not one.
    pub fn notes(&self) -> Result<Vec<Note>, &str> {
        let mut notes: Vec<Note> = Vec::new();
        let mut sounding = false;
        for (index, word) in self.words().enumerate() {
            match word {
                "." => sounding = false,
                "-" => {
                    if sounding && let Some(note) = notes.last_mut() {
                        note.length += self.step;
                    }
                }
                _ => {
                    let hz = pitch(word).ok_or(word)?;
                    let start = index as f32 * self.step;
                    notes.push(Note { hz, start, length: self.step, ..self.voice.clone() });
                    sounding = true;
                }
            }
        }
        Ok(notes)
    }
}

/// The frequency of a note's name. A4 is 440.
fn pitch(name: &str) -> Option<f32> {
    let (letter, rest) = name.split_at_checked(1)?;
    // A letter's position in this string is its number of semitones above C.
    let natural = "C D EF G A B".find(letter)? as f32;
    let (shift, octave) = match rest.split_at_checked(1)? {
        ("#", octave) => (1.0, octave),
        ("b", octave) => (-1.0, octave),
        _ => (0.0, rest),
    };
    let octave = octave.parse::<u8>().ok().filter(|&octave| octave <= 9)?;
    let octaves_above_a4 = f32::from(octave) - 4.0 + (natural + shift - 9.0) / 12.0;
    Some(440.0 * octaves_above_a4.exp2())
}

/// One synthesised tone.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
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
        Self {
            wave: Wave::Sine,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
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
