//! Decoding a sound file.

use super::wav;
use crate::common::limits;
use std::{
    io::{Cursor, ErrorKind},
    sync::Arc,
};
use symphonia::core::{
    codecs::{
        CodecParameters,
        audio::well_known::{CODEC_ID_MP3, CODEC_ID_OPUS},
    },
    errors::Error,
    formats::TrackType,
    io::MediaSourceStream,
};

/// The formats that can be played, for a message.
pub(super) const SOUND_FORMATS: &str = "Ogg Vorbis, WAV (PCM), MP3, FLAC or AIFF";

/// A decoded sound file.
#[derive(Debug)]
pub struct DecodedSound {
    /// Each frame is a left and a right sample.
    pub frames: Vec<[f32; 2]>,
    /// Frames a second.
    pub rate: u32,
}

impl DecodedSound {
    pub(crate) fn decode(bytes: Arc<[u8]>) -> Result<Self, String> {
        let bytes = wav::with_true_lengths(&bytes).map_or(bytes, Arc::from);
        let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let mut file = symphonia::default::get_probe()
            .probe(&Default::default(), source, Default::default(), Default::default())
            .map_err(explain)?;
        let track = file.default_track(TrackType::Audio).ok_or_else(|| explain(UNKNOWN_CODEC))?;
        let track_id = track.id;
        let Some(CodecParameters::Audio(codec)) = &track.codec_params else { return Err(explain(UNKNOWN_CODEC)) };
        if codec.codec == CODEC_ID_OPUS {
            return Err(format!("its codec is Opus, so export it again as {SOUND_FORMATS}"));
        }
        let is_mp3 = codec.codec == CODEC_ID_MP3;
        let rate = codec.sample_rate.filter(|&rate| rate > 0).ok_or("it has no sample rate")?;
        let mut decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).map_err(explain)?;

        let mut frames = Vec::new();
        let mut samples: Vec<f32> = Vec::new();
        loop {
            let packet = match file.next_packet() {
                Ok(Some(packet)) if packet.track_id == track_id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => break,
                // A file that was written as a stream does not say where it ends.
                Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => break,
                Err(error) => return Err(explain(error)),
            };
            let block = match decoder.decode(&packet) {
                Ok(block) => block,
                // An MP3 that was cut or joined has frames that lean on others which are gone.
                Err(Error::DecodeError(_)) if is_mp3 => continue,
                Err(error) => return Err(explain(error)),
            };
            let channels = block.num_planes();
            if !(1..=2).contains(&channels) {
                return Err(format!("it has {channels} channels, so mix it down to mono or stereo"));
            }
            if frames.len() + block.frames() > limits::SOUND_SAMPLES {
                return Err(format!("it is longer than the limit of {} samples", limits::SOUND_SAMPLES));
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

const UNKNOWN_CODEC: Error = Error::Unsupported("codec");

/// The cause and the cure of a decoder's `error`.
fn explain(error: Error) -> String {
    let cause = match error {
        Error::Unsupported(_) => "it is in another format or codec".into(),
        Error::ResetRequired => "it is several files joined end to end".into(),
        Error::IoError(_) => "it is cut short or damaged".into(),
        other => format!("it is damaged ({other})"),
    };
    format!("{cause}, so export it again as {SOUND_FORMATS}")
}
