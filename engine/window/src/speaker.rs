//! The sound device. It is opened, and files are decoded, on a thread of their own, so that no frame waits.

use defs::{Content, DefId, SoundDef};
use kira::{
    AudioManager, AudioManagerSettings, DefaultBackend, Frame,
    info::Info,
    sound::{Sound, SoundData, static_sound::StaticSoundData},
};
use std::{
    collections::HashMap,
    convert::Infallible,
    io::Cursor,
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread,
};
use view::{Audio, Mixer, Recording};

type Orders = (Arc<Content>, Vec<Audio>);

pub(crate) struct Speaker(mpsc::Sender<Orders>);

impl Speaker {
    pub fn open() -> Self {
        let (sender, orders) = mpsc::channel();
        thread::spawn(move || serve(&orders));
        Self(sender)
    }

    pub fn play(&self, content: &Arc<Content>, audio: Vec<Audio>) {
        if !audio.is_empty() {
            // With no device the thread has gone, and the game is silent.
            let _ = self.0.send((Arc::clone(content), audio));
        }
    }
}

fn serve(orders: &mpsc::Receiver<Orders>) {
    // ALSA prints a page about each card that it fails to find, unless it is given somewhere else to write.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();
    let output = Output::default();
    let device = AudioManager::<DefaultBackend>::new(AudioManagerSettings::default());
    let Some(_device) = device.ok().and_then(|mut device| device.play(output.clone()).is_ok().then_some(device)) else {
        return defs::log("there is no sound device, so the game is silent");
    };

    let (mut recordings, mut decoded_from) = (HashMap::new(), 0);
    for (content, audio) in orders {
        if std::mem::replace(&mut decoded_from, content.hash) != content.hash {
            recordings.clear();
        }
        for order in audio {
            match order {
                Audio::Play(playing) => {
                    let Some(sound) = content.get::<SoundDef>(playing.sound) else { continue };
                    let recording = recordings.entry(playing.sound).or_insert_with(|| decode(&content, playing.sound));
                    output.mixer().play(playing, sound, recording.clone());
                }
                Audio::StopMusic => output.mixer().stop_music(),
                Audio::Volumes { effects, music } => {
                    let mut mixer = output.mixer();
                    (mixer.effects, mixer.music) = (effects, music);
                }
            }
        }
    }
}

fn decode(content: &Content, id: DefId) -> Option<Arc<Recording>> {
    let file = content.get::<SoundDef>(id)?.file.as_ref()?;
    let data = StaticSoundData::from_cursor(Cursor::new(Arc::clone(&file.bytes)));
    let data = data
        .inspect_err(|cause| defs::log(format_args!("the file of {} can't be played: {cause}", content[id].id)))
        .ok()?;
    let frames = data.frames.iter().map(|frame| [frame.left, frame.right]).collect();
    Some(Arc::new(Recording { frames, rate: data.sample_rate }))
}

/// The whole mix, as one endless sound.
#[derive(Clone, Default)]
struct Output(Arc<Mutex<Mixer>>);

impl Output {
    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SoundData for Output {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

impl Sound for Output {
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        let mut mixer = self.mixer();
        out.fill_with(|| {
            let [left, right] = mixer.next(dt);
            Frame::new(left, right)
        });
    }

    fn finished(&self) -> bool {
        false
    }
}
