//! The whole program but its window: events go in, and frames come out.

mod controls;
mod event;
mod input;
mod mods;
mod notices;
mod problems;
mod reload;
mod saves;
mod scenes;
mod session;
mod settings;
mod transport;
mod watcher;

pub use event::{Event, Touch};
pub use session::Session;

use crate::{Replay, Tuner};
use controls::{Controls, STICK_REACH};
use defs::{Content, Diagnostics, Library, Sources};
use problems::Problems;
use saves::Saves;
use script::{AppState, Notice, Packs, Scene, Screens, Stick};
use sim::{Setup, World};
use space::Vec2;
use std::{
    collections::{BTreeMap, VecDeque},
    path::PathBuf,
    sync::Arc,
};
use view::{Atlas, Audio, DrawList, Playing, Rect, Settings, Sounds, Trigger, Ui};
use watcher::Watcher;

/// After a longer frame the match loses time, and does not leap.
const LONGEST_FRAME: f32 = 0.1;

/// How the program starts.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// Where packs come from. Those on disk are watched.
    pub sources: Sources,
    /// The folder for saves. With none, nothing is saved.
    pub home: Option<PathBuf>,
    /// A match to go straight into. Its seed and profile are filled in.
    pub start: Option<Setup>,
    /// The seed of every match, in place of a fresh one each time.
    pub seed: Option<u64>,
    /// The language until the player chooses one, if not the system's.
    pub language: Option<String>,
    /// Where to record the first match, with all its files inside. Any other is recorded in `home`.
    pub record: Option<PathBuf>,
}

/// What one frame shows and plays.
pub struct Frame<'a> {
    /// What to draw.
    pub list: &'a DrawList,
    /// The texture that it is drawn with.
    pub atlas: &'a mut Atlas,
    /// What to play.
    pub audio: Vec<Audio>,
    /// What the sounds are defined in.
    pub content: &'a Arc<Content>,
    /// Lines for stderr: what was reloaded, and what went wrong.
    pub log: Vec<String>,
    /// Whether the window should fill its screen.
    pub fullscreen: bool,
    /// Whether the player has asked to leave.
    pub quit: bool,
}

/// A scene, which is some screens over at most one match, and all that outlasts it.
pub struct App {
    /// The packs as they last were sound, with the panel's edits.
    library: Arc<Library>,
    tuner: Tuner,
    packs: Packs,
    /// As launched, and the player's switches that `library` was opened with.
    sources: Sources,
    switches: BTreeMap<String, bool>,
    watcher: Option<Watcher>,
    /// What is shown, and the newest. They differ while a match shows its past.
    content: Arc<Content>,
    latest: Arc<Content>,
    /// Where the next match is recorded, and where any other is.
    record: Option<PathBuf>,
    replays: Option<PathBuf>,
    screens: Screens,
    session: Option<Session>,
    seed: Option<u64>,

    events: VecDeque<Event>,
    controls: Controls,
    ui: Ui,
    list: DrawList,
    atlas: Atlas,
    sounds: Sounds,
    /// Those that the mixer was last told.
    volumes: Option<Audio>,

    saves: Saves,
    settings: Settings,
    system_language: String,
    problems: Problems,
    notices: Vec<Notice>,
    log: Vec<String>,
    window: Vec2,
    time: f64,
    quit: bool,
}

impl App {
    /// Starts in the hall, or in the match that `launch` names. Only that match can fail: broken packs are left out.
    pub fn new(mut launch: Launch) -> Result<Self, Diagnostics> {
        let start = launch.start.take();
        let mut app = Self::with_no_scene(launch);
        match start {
            Some(setup) => app.play(setup, None)?,
            None => app.go_home(),
        }
        Ok(app)
    }

    /// Shows `replay`, or says why it can't be played. It has no data folder, so it can touch no save.
    pub fn watch(replay: &Replay) -> Result<Self, String> {
        let timeline = replay.timeline()?;
        let mut app = Self::with_no_scene(Launch::default());
        app.begin_match(timeline, None, &Diagnostics::default());
        Ok(app)
    }

    fn with_no_scene(launch: Launch) -> Self {
        let Launch { sources, home, seed, language, record, .. } = launch;
        // So that there is somewhere to drop a mod, and something to watch.
        sources.user_mods.iter().for_each(|folder| _ = std::fs::create_dir_all(folder));
        let (content, saves) = (Arc::<Content>::default(), Saves::open(home.as_deref()));
        let switches = mods::switches(&saves);
        let switched = mods::switched(sources.clone(), &switches);
        let watcher = Watcher::start(switched.clone());
        let log = watcher.as_ref().err().map(|cause| format!("edits will not reload: {cause}")).into_iter().collect();
        let system_language = language.or_else(sys_locale::get_locale).unwrap_or_default();
        let library = Arc::new(Library::open(&switched));
        Self {
            tuner: Tuner::new(library.clone(), sources.user_mods.clone()),
            library,
            record,
            replays: home.as_deref().map(crate::replay::folder),
            latest: content.clone(),
            packs: Packs { settings: mods::chosen(&saves), ..Packs::default() },
            sources,
            switches,
            watcher: watcher.ok(),
            screens: Screens::new(content.clone(), None),
            content,
            session: None,
            seed,
            events: VecDeque::new(),
            controls: Controls::default(),
            ui: Ui::default(),
            list: DrawList::default(),
            atlas: Atlas::default(),
            sounds: Sounds::default(),
            volumes: None,
            settings: settings::read(&saves, &system_language),
            saves,
            system_language,
            problems: Problems::default(),
            notices: Vec::new(),
            log,
            window: Vec2::ONE,
            time: 0.0,
            quit: false,
        }
    }

    /// Queues `event` for the next frame.
    pub fn event(&mut self, event: Event) {
        self.events.push_back(event);
    }

    /// Moves on by `dt` seconds, in a window of `window` pixels.
    pub fn frame(&mut self, dt: f32, window: Vec2) -> Frame<'_> {
        let dt = dt.min(LONGEST_FRAME);
        (self.time, self.window) = (self.time + f64::from(dt), window.max(Vec2::ONE));
        // What the last frame's drawing asked for, before a reload changes what its ids mean.
        self.obey();
        if let Some(rebuilt) = self.watcher.as_ref().and_then(Watcher::poll) {
            self.reload(rebuilt);
        }
        if let Some(tuned) = self.tuner.poll() {
            self.retune(tuned);
        }
        self.follow_match();
        self.take_events(dt);
        self.obey();
        self.play_ticks(dt);
        self.follow_match();
        self.draw();
        self.saves.sync_if_due(dt);
        self.collect_troubles();

        let (list, atlas, content) = (&self.list, &mut self.atlas, &self.content);
        let loudness = if self.settings.muted { 0.0 } else { 1.0 };
        let volumes =
            Audio::Volumes { effects: self.settings.volume * loudness, music: self.settings.music * loudness };
        let changed = (self.volumes.replace(volumes) != Some(volumes)).then_some(volumes);
        let audio = changed.into_iter().chain(self.sounds.finish(dt)).collect();
        let log = self.log.drain(..).map(|line| defs::printable(&line)).collect();
        Frame { list, atlas, audio, content, log, fullscreen: self.settings.fullscreen, quit: self.quit }
    }

    /// The match being played.
    pub fn world(&self) -> Option<&World> {
        self.session.as_ref().map(Session::world)
    }

    /// The same, with its time controls and cheats.
    pub fn session(&mut self) -> Option<&mut Session> {
        self.session.as_mut()
    }

    /// The numbers of the content, to change while it plays.
    pub fn tuner(&mut self) -> &mut Tuner {
        &mut self.tuner
    }

    /// The newest content.
    pub fn latest(&self) -> &Arc<Content> {
        &self.latest
    }

    /// The player's language.
    pub fn language(&self) -> &str {
        &self.settings.language
    }

    /// Every text that the last frame's widgets showed, and where in the window.
    pub fn words(&self) -> &[(Arc<str>, Rect)] {
        self.ui.words()
    }

    fn play_ticks(&mut self, dt: f32) {
        let Some(session) = &mut self.session else { return };
        if self.ui.is_modal() || self.screens.pause() {
            self.controls.forget_taps();
        }
        let controls = Some(&mut self.controls).filter(|_| !self.ui.is_modal());
        let dt = if self.screens.pause() { 0.0 } else { dt };
        let dt = session.play(dt, controls, &mut self.sounds, &self.settings);
        session.travel(self.window);
        session.gauges.time_scripts(&session.timeline.game, &mut self.packs.times);
        self.packs.ticks = session.world().tick;
        session.look(dt, self.window);
        if session.world().outcome.is_some() {
            session.pay(&mut self.saves);
        }
    }

    fn draw(&mut self) {
        let mut layers = self.with_screens(Screens::draw);
        let halted = self.session.as_ref().is_some_and(Session::halted);
        layers.extend(self.problems.panel(halted, &self.settings.language));
        self.list.begin(self.window);
        let camera = self.session.as_mut().map(|session| session.draw(&mut self.list, &mut self.atlas));
        self.ui.text_size = self.settings.text_size;
        self.ui.show(
            &mut layers,
            &mut self.list,
            &mut self.atlas,
            &self.content,
            camera.unwrap_or_default(),
            self.time as f32,
        );
    }

    fn pull(&mut self, trigger: Trigger) {
        if trigger.handler == problems::DISMISS {
            return self.problems.dismiss();
        }
        trigger.sound.into_iter().for_each(|sound| self.sounds.play(&self.content, Playing::of(sound)));
        self.with_screens(|screens, scene| screens.pull(scene, trigger));
    }

    fn with_screens<R>(&mut self, call: impl FnOnce(&mut Screens, &mut Scene) -> R) -> R {
        let in_control =
            self.session.as_ref().is_some_and(Session::takes_input) && !self.ui.is_modal() && !self.screens.pause();
        let (world, stage) = self.session.as_mut().map(Session::lend).unzip();
        let around = AppState {
            time: self.time,
            window: self.window,
            pointer: self.controls.pointer,
            device: self.controls.device,
            stick: self.controls.stick.map(|stick| Stick { at: stick.origin, lean: stick.lean, reach: STICK_REACH }),
            stage,
            in_control,
            settings: &self.settings,
            profile: &self.saves.profile,
            notices: &self.notices,
            library: &self.library,
            packs: &self.packs,
        };
        call(&mut self.screens, &mut Scene { world, around })
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.obey_but(|command| !matches!(command, script::Command::Save(..)));
        self.leave_match();
        self.saves.sync();
        self.saves.troubles.iter().for_each(defs::log);
    }
}
