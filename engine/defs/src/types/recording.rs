//! Decoding an OGG or a WAV.

use crate::common::limits;
use std::{error::Error, io::Cursor, sync::Arc};
use symphonia::core::{codecs::CodecParameters, formats::TrackType, io::MediaSourceStream};

/// A decoded sound file.
#[derive(Debug)]
pub struct DecodedSound {
    /// Each frame is a left and a right sample.
    pub frames: Vec<[f32; 2]>,
    /// Frames a second.
    pub rate: u32,
}

impl DecodedSound {
    pub(crate) fn decode(bytes: Arc<[u8]>) -> Result<Self, Box<dyn Error>> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let mut file = symphonia::default::get_probe().probe(
            &Default::default(),
            source,
            Default::default(),
            Default::default(),
        )?;
        let track = file.default_track(TrackType::Audio).ok_or("it holds no sound")?;
        let track_id = track.id;
        let Some(CodecParameters::Audio(codec)) = &track.codec_params else {
            return Err("it is neither Vorbis nor PCM".into());
        };
        let rate = codec.sample_rate.filter(|&rate| rate > 0).ok_or("it has no sample rate")?;
        let mut decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;

        let mut frames = Vec::new();
        let mut samples: Vec<f32> = Vec::new();
        while let Some(packet) = file.next_packet()? {
            if packet.track_id != track_id {
                continue;
            }
            let block = decoder.decode(&packet)?;
            let channels = block.num_planes();
            if !(1..=2).contains(&channels) {
                return Err("it is neither mono nor stereo".into());
            }
            if frames.len() + block.frames() > limits::SOUND_SAMPLES {
                return Err(format!("it is longer than the limit of {} samples", limits::SOUND_SAMPLES).into());
            }
            block.copy_to_vec_interleaved(&mut samples);
            frames.extend(samples.chunks_exact(channels).map(|frame| [frame[0], frame[channels - 1]]));
        }
        if frames.is_empty() { Err("it holds no sound".into()) } else { Ok(Self { frames, rate }) }
    }

    /// The left and the right sample at `seconds`, interpolated between frames. Past the end it is silent.
    pub fn at(&self, seconds: f64) -> [f32; 2] {
        let position = seconds * f64::from(self.rate);
        let frame = |index: usize| self.frames.get(index).copied().unwrap_or_default();
        let before = frame(position as usize);
        let after = frame(position as usize + 1);
        let fraction = position.fract() as f32;
        [0, 1].map(|side| before[side] + (after[side] - before[side]) * fraction)
    }
}
