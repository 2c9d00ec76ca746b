//! Sound: notes are synthesised as they play, and a limiter keeps the sum of all voices from clipping.

use crate::AudioCommand;
use defs::{Content, DecodedSound, DefId, Note, SoundDef, Wave};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::{f32::consts::TAU, sync::Arc};

/// The most sounds at once, and the most notes at once in each.
const MAX_VOICES: usize = 32;
/// The loudest sample that leaves the mixer.
const CEILING: f32 = 0.9;
/// The seconds in which the limiter returns to full gain, and in which music fades out.
const RECOVERY: f32 = 0.4;

/// A sound to play, and how to play it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaySound {
    /// The sound's definition.
    pub sound: DefId,
    /// Multiplies its volume.
    pub volume: f32,
    /// Multiplies its pitch.
    pub pitch: f32,
    /// From −1 on the left to 1 on the right.
    pub pan: f32,
}

impl PlaySound {
    /// Plays `sound` with the volume and pitch of its definition.
    pub fn of(sound: DefId) -> Self {
        Self { sound, volume: 1.0, pitch: 1.0, pan: 0.0 }
    }
}

/// Every sound that is playing.
#[derive(Debug)]
pub struct Mixer {
    /// The volume of all that is not music.
    effects: f32,
    /// The volume of music.
    music: f32,
    voices: Vec<Voice>,
    /// The limiter's gain.
    gain: f32,
    random: Pcg32,
}

/// One sound that is playing.
#[derive(Debug)]
struct Voice {
    playing: PlaySound,
    music: bool,
    /// The gain of a fade-out, which falls from 1 once the voice is told to stop.
    fading: Option<f32>,
    seconds: f64,
    length: f64,
    recording: Option<Arc<DecodedSound>>,
    /// Sorted by start time. Those before the index `next` have begun.
    notes: Vec<Note>,
    next: usize,
    tones: Vec<Tone>,
}

/// A note that is sounding.
#[derive(Debug)]
struct Tone {
    note: usize,
    phase: f32,
    noise: f32,
}

impl Default for Mixer {
    fn default() -> Self {
        Self { effects: 1.0, music: 1.0, voices: Vec::new(), gain: 1.0, random: Pcg32::seed_from_u64(0) }
    }
}

impl Mixer {
    /// Carries out a command about a sound of `content`. `recording` is that sound's file, decoded.
    pub fn apply(&mut self, command: AudioCommand, content: &Content, recording: Option<Arc<DecodedSound>>) {
        match command {
            AudioCommand::Play(playing) => {
                if let Some(sound) = content.get(playing.sound) {
                    self.play(playing, sound, recording);
                }
            }
            AudioCommand::StopMusic => self.stop_music(),
            AudioCommand::Volumes { effects, music } => {
                self.effects = effects;
                self.music = music;
            }
        }
    }

    /// Starts `sound`, unless it or the mixer has no voice left. `recording` is its file, decoded.
    pub fn play(&mut self, mut playing: PlaySound, sound: &SoundDef, recording: Option<Arc<DecodedSound>>) {
        let same = self.voices.iter().filter(|voice| voice.playing.sound == playing.sound).count();
        if sound.music {
            self.stop_music();
        } else if same >= usize::from(sound.voices) || self.voices.len() >= MAX_VOICES {
            return;
        }
        playing.volume = (playing.volume * sound.volume).clamp(0.0, 1.0);
        playing.pitch = playing.pitch.clamp(0.05, 20.0);
        let mut notes = sound.all_notes();
        notes.sort_by(|a, b| a.start.total_cmp(&b.start));
        for note in &mut notes {
            note.hz += (note.up_to.unwrap_or(note.hz) - note.hz) * self.random.random::<f32>();
        }
        let recorded =
            recording.as_ref().map_or(0.0, |file| file.frames.len() as f32 / file.rate as f32 / playing.pitch);
        let note_ends = notes.iter().map(|note| note.start + note.length);
        let length = note_ends.fold(recorded.max(sound.tunes_length()), f32::max);
        self.voices.push(Voice {
            playing,
            music: sound.music,
            fading: None,
            seconds: 0.0,
            length: length.into(),
            recording,
            notes,
            next: 0,
            tones: Vec::with_capacity(MAX_VOICES),
        });
    }

    /// Fades the music out, and cuts off any that was fading already.
    fn stop_music(&mut self) {
        self.voices.retain(|voice| voice.fading.is_none());
        for voice in &mut self.voices {
            if voice.music {
                voice.fading = Some(1.0);
            }
        }
    }

    /// The next left and right samples, `dt` seconds on.
    pub fn next(&mut self, dt: f64) -> [f32; 2] {
        let mut sum = [0.0; 2];
        self.voices.retain_mut(|voice| {
            let [left, right] = voice.next(dt, &mut self.random);
            let setting = if voice.music { self.music } else { self.effects };
            let volume = voice.playing.volume * voice.fading.unwrap_or(1.0) * setting;
            sum[0] += left * volume * (1.0 - voice.playing.pan).clamp(0.0, 1.0);
            sum[1] += right * volume * (1.0 + voice.playing.pan).clamp(0.0, 1.0);
            voice.seconds < voice.length && voice.fading.is_none_or(|left| left > 0.0)
        });
        // Extreme numbers in a pack can make a sample infinite or NaN, which must not reach the speakers.
        let sum = sum.map(|sample| if sample.is_finite() { sample } else { 0.0 });
        let peak = sum[0].abs().max(sum[1].abs());
        self.gain = (self.gain + dt as f32 / RECOVERY).min(1.0).min(CEILING / peak);
        sum.map(|sample| sample * self.gain)
    }
}

impl Voice {
    fn next(&mut self, dt: f64, random: &mut Pcg32) -> [f32; 2] {
        let now = self.seconds as f32;
        let pitch = self.playing.pitch;
        while self.notes.get(self.next).is_some_and(|note| note.start <= now) {
            if self.tones.len() < MAX_VOICES {
                self.tones.push(Tone { note: self.next, phase: 0.0, noise: 0.0 });
            }
            self.next += 1;
        }
        let mut sample = 0.0;
        self.tones.retain_mut(|tone| {
            let note = &self.notes[tone.note];
            sample += tone.next(note, now - note.start, dt as f32 * pitch, random);
            now < note.start + note.length
        });
        let [left, right] = self.recording.as_ref().map_or([0.0; 2], |file| file.at(self.seconds * f64::from(pitch)));

        self.seconds += dt;
        self.fading = self.fading.map(|left| left - dt as f32 / RECOVERY);
        if self.music && self.seconds >= self.length {
            self.seconds = 0.0;
            self.next = 0;
            self.tones.clear();
        }
        [left + sample, right + sample]
    }
}

impl Tone {
    fn next(&mut self, note: &Note, age: f32, dt: f32, random: &mut Pcg32) -> f32 {
        let slide = if note.slide == 1.0 { 1.0 } else { note.slide.powf(age / note.length) };
        self.phase += note.hz * slide * dt;
        if self.phase >= 1.0 {
            self.phase = self.phase.fract();
            self.noise = random.random_range(-1.0..1.0);
        }
        let level = match note.wave {
            Wave::Sine => (self.phase * TAU).sin(),
            Wave::Square => (0.5 - self.phase).signum(),
            Wave::Triangle => 1.0 - 4.0 * (self.phase - 0.5).abs(),
            Wave::Saw => 2.0 * self.phase - 1.0,
            Wave::Noise => self.noise,
        };
        let envelope = (age / note.attack).min((note.length - age) / note.release).clamp(0.0, 1.0);
        level * envelope * note.volume
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: usize = 48_000;

    fn beep(wave: Wave, hz: f32) -> SoundDef {
        SoundDef { notes: vec![Note { wave, hz, length: 0.5, ..Note::default() }], volume: 1.0, ..SoundDef::default() }
    }

    fn second(mixer: &mut Mixer) -> Vec<f32> {
        (0..RATE).map(|_| mixer.next(1.0 / RATE as f64)[0]).collect()
    }

    fn peak(samples: &[f32]) -> f32 {
        samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    #[test]
    fn a_note_has_its_pitch_and_its_length() {
        let mut mixer = Mixer::default();
        mixer.play(PlaySound::of(DefId(0)), &beep(Wave::Square, 200.0), None);
        let samples = second(&mut mixer);
        assert_eq!(samples.windows(2).filter(|pair| pair[0] > 0.0 && pair[1] < 0.0).count(), 100);
        assert_eq!(peak(&samples[RATE / 2 + 1..]), 0.0);
    }

    #[test]
    fn a_tune_holds_and_rests_and_a_shorter_one_repeats() {
        let cycles = |scores: &[&str]| {
            let voice = Note { wave: Wave::Square, ..Note::default() };
            let tune = |score: &str| defs::Tune { voice: voice.clone(), step: 0.125, score: score.into() };
            let tunes = scores.iter().map(|&score| (score.into(), tune(score))).collect();
            let mut mixer = Mixer::default();
            mixer.play(PlaySound::of(DefId(0)), &SoundDef { tunes, ..SoundDef::default() }, None);
            second(&mut mixer).windows(2).filter(|pair| pair[0] > 0.0 && pair[1] < 0.0).count()
        };
        assert_eq!(cycles(&["A4 - . - | A5"]), 110 + 110);
        assert_eq!(cycles(&["G#4"]), cycles(&["Ab4"]));
        assert_eq!(cycles(&["A4 .", ". . . . . ."]), 3 * 55);
    }

    #[test]
    fn hundreds_of_sounds_at_once_do_not_clip() {
        let mut mixer = Mixer::default();
        for id in 0..400 {
            mixer.play(PlaySound::of(DefId(id / 100)), &beep(Wave::Square, 300.0), None);
        }
        assert_eq!(mixer.voices.len(), 4 * usize::from(SoundDef::default().voices));
        assert!((0.8..0.901).contains(&peak(&second(&mut mixer))));
    }

    #[test]
    fn music_loops_until_it_is_stopped() {
        let mut mixer = Mixer::default();
        let recording = Arc::new(DecodedSound { frames: vec![[0.5; 2]; 100], rate: 1000 });
        mixer.play(PlaySound::of(DefId(0)), &SoundDef { music: true, ..SoundDef::default() }, Some(recording));
        assert_eq!(peak(&second(&mut mixer)[RATE / 2..]), 0.25);
        mixer.stop_music();
        assert_eq!(peak(&second(&mut mixer)[RATE / 2..]), 0.0);
    }
}
