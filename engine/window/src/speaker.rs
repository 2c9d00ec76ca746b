//! The sound device. It is opened, and files are decoded, on a thread of their own, so that no frame waits.

use cpal::{
    ErrorKind, FromSample, SampleFormat, SizedSample,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use defs::{Content, SoundDef};
use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};
use view::{AudioCommand, Mixer};

/// How often it looks for a device while there is none.
const RETRY: Duration = Duration::from_secs(2);

/// A frame's audio commands, with the content that they refer to.
type Commands = (Arc<Content>, Vec<AudioCommand>);

pub(crate) struct Speaker(mpsc::Sender<Commands>);

impl Speaker {
    pub fn open() -> Self {
        let (sender, commands) = mpsc::channel();
        thread::spawn(move || serve(&commands));
        Self(sender)
    }

    pub fn play(&self, content: &Arc<Content>, audio: Vec<AudioCommand>) {
        if !audio.is_empty() {
            self.0.send((Arc::clone(content), audio)).ok();
        }
    }
}

/// The audio thread. It keeps a device open, and passes commands to the mixer until the sender is dropped.
fn serve(commands: &mpsc::Receiver<Commands>) {
    // ALSA prints a page about each card that it fails to find, unless it is given somewhere else to write.
    let connect = |output: &AudioOutput| {
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        output.connect()
    };
    let output = AudioOutput::default();
    let mut stream = connect(&output);
    let mut tried = Instant::now();
    if stream.is_none() {
        defs::log("there is no sound device, so the game is silent");
    }
    let mut recordings = HashMap::new();
    let mut decoded_from = 0;
    loop {
        if output.lost.load(Ordering::Relaxed) {
            stream = None;
        }
        if stream.is_none() && tried.elapsed() >= RETRY {
            stream = connect(&output);
            tried = Instant::now();
        }
        let (content, audio) = match commands.recv_timeout(RETRY) {
            Ok(commands) => commands,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        if decoded_from != content.hash {
            decoded_from = content.hash;
            recordings.clear();
        }
        for command in audio {
            let sound =
                if let AudioCommand::Play(playing) = command { content.get::<SoundDef>(playing.sound) } else { None };
            // With no device, only music is started. Other sounds would pile up, and all play when one appeared.
            if stream.is_none() && sound.is_some_and(|sound| !sound.music) {
                continue;
            }
            let recording = sound.and_then(|sound| sound.file.as_ref()).and_then(|file| {
                let decode = || file.recording().inspect_err(|cause| defs::log(cause)).ok().map(Arc::new);
                recordings.entry(file.hash).or_insert_with(decode).clone()
            });
            output.mixer().apply(command, &content, recording);
        }
    }
}

/// The state that is shared with the device's callback thread.
#[derive(Clone, Default)]
struct AudioOutput {
    mixer: Arc<Mutex<Mixer>>,
    /// Whether the stream has failed, as when its device is pulled out or is no longer the default.
    lost: Arc<AtomicBool>,
}

impl AudioOutput {
    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays the mix on the default device, for as long as the stream is kept.
    fn connect(&self) -> Option<cpal::Stream> {
        self.lost.store(false, Ordering::Relaxed);
        let device = cpal::default_host().default_output_device()?;
        let config = device.default_output_config().ok()?;
        let stream = match config.sample_format() {
            SampleFormat::I16 => self.stream::<i16>(&device, config.config()),
            SampleFormat::I32 => self.stream::<i32>(&device, config.config()),
            _ => self.stream::<f32>(&device, config.config()),
        };
        stream.ok().filter(|stream| stream.play().is_ok())
    }

    fn stream<S: SizedSample + FromSample<f32>>(
        &self,
        device: &cpal::Device,
        config: cpal::StreamConfig,
    ) -> Result<cpal::Stream, cpal::Error> {
        let output = self.clone();
        let lost = self.lost.clone();
        let dt = f64::from(config.sample_rate).recip();
        let fill = move |samples: &mut [S], _: &_| {
            let mut mixer = output.mixer();
            for frame in samples.chunks_mut(config.channels.into()) {
                let [left, right] = mixer.next(dt);
                let sides = if frame.len() == 1 { [left.midpoint(right); 2] } else { [left, right] };
                for (sample, side) in frame.iter_mut().zip(sides) {
                    *sample = S::from_sample(side);
                }
            }
        };
        let fail = move |error: cpal::Error| {
            let plays_on =
                matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
            if !plays_on {
                lost.store(true, Ordering::Relaxed);
            }
        };
        device.build_output_stream(config, fill, fail, None)
    }
}
