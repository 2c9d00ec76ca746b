//! The whole program but its window: events go in, and frames come out.

mod commands;
mod controls;
mod event;
mod input;
mod mods;
mod notices;
mod paying;
mod player;
mod playing;
mod problems;
mod quitting;
mod reload;
mod scenes;
mod settings;
mod sticks;
mod suspending;
mod testing;
mod watcher;

pub use event::{Device, Event, Touch};
pub use testing::TestApp;

use crate::{
    Message, Replay, Session, Tuner,
    saves::Saves,
    suspend::{self, Autosave},
};
use controls::STICK_REACH;
use defs::{Content, Diagnostics, Library, Sources};
use player::LocalPlayer;
use problems::Problems;
use script::{AppState, ButtonLabels, Notice, PackStatus, ScreenContext, Screens, Stick, SuspendedMatch};
use sim::{Setup, World};
use space::Vec2;
use std::{
    collections::BTreeMap,
    hash::{BuildHasher, RandomState},
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};
use view::{Atlas, AudioCommand, DrawList, MatchView, PlaySound, Rect, Settings, Sounds, Trigger};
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
    /// A match to go straight into. Its seed and its first person's profile are filled in.
    pub start: Option<Setup>,
    /// The seed of every match and of the screens, in place of a fresh one each time.
    pub seed: Option<u64>,
    /// The language until the player chooses one, if not the system's.
    pub language: Option<String>,
    /// Where to record the first match, with all its files inside. Any other is recorded in `home`.
    pub record: Option<PathBuf>,
}

/// What one frame shows and plays.
pub struct Frame<'a> {
    /// What the first player sees.
    pub list: &'a DrawList,
    /// The texture that it is drawn with.
    pub atlas: &'a mut Atlas,
    /// What to play.
    pub audio: Vec<AudioCommand>,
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
    packs: PackStatus,
    /// The sources as launched, and the player's switches that `library` was opened with.
    sources: Sources,
    switches: BTreeMap<String, bool>,
    watcher: Option<Watcher>,
    /// The content that is shown, and the newest. They differ while a match shows its past.
    content: Arc<Content>,
    latest: Arc<Content>,

    /// One for each person in the match, and never none. The first owns the window and the data folder.
    players: Vec<LocalPlayer>,
    session: Option<Session>,
    /// Whether the match has ended and been paid.
    is_paid: bool,
    autosave: Option<Autosave>,
    /// The matches that could not be written as they ended or were left.
    overdue: Vec<Autosave>,
    suspended: Vec<SuspendedMatch>,
    /// Whether the match was resumed with packs that are not those on disk.
    plays_own_copy: bool,
    home: Option<PathBuf>,
    /// Where the next match is recorded, if not among the recent ones.
    record: Option<PathBuf>,
    seed: Option<u64>,
    /// The seed of the screens that were opened last.
    screens_seed: u64,

    atlas: Atlas,
    sounds: Sounds,
    /// The volumes that the mixer was last given.
    volumes: Option<AudioCommand>,
    settings: Settings,
    system_language: String,
    key_labels: ButtonLabels,
    /// The labels of each gamepad that is plugged in, by its number.
    pad_labels: BTreeMap<u32, ButtonLabels>,
    problems: Problems,
    notices: Vec<Notice>,
    log: Vec<String>,
    window: Vec2,
    /// The screen's own pixels to one of the window's.
    pixel_ratio: f32,
    time: f64,
    quit: bool,
    /// While the player is asked whether to quit, why not everything could be saved.
    unsaved: Vec<Message>,
    unsaved_flag: Arc<AtomicBool>,
}

impl App {
    /// Starts in the hall, or in the match that `launch` names. Only that match can fail: broken packs are left out.
    pub fn new(mut launch: Launch) -> Result<Self, Diagnostics> {
        let start = launch.start.take();
        let mut app = Self::open(launch);
        match start {
            Some(setup) => app.play(setup, None)?,
            None => app.go_home(),
        }
        Ok(app)
    }

    /// Shows `replay`, or says why it can't be played. It has no data folder, so it can touch no save.
    pub fn watch(replay: &Replay) -> Result<Self, String> {
        let session = Session::watch(replay)?;
        let mut app = Self::open(Launch::default());
        app.begin_match(session, &Diagnostics::default());
        Ok(app)
    }

    /// Opens the saves and the packs, and watches the packs. There is no scene yet.
    fn open(launch: Launch) -> Self {
        // This gives the player somewhere to drop a mod, and the watcher something to watch.
        if let Some(folder) = &launch.sources.user_mods {
            std::fs::create_dir_all(folder).ok();
        }
        let saves = Saves::open(launch.home.as_deref());
        let sources = mods::switched(launch.sources.clone(), &mods::switches(&saves));
        let watcher = Watcher::start(sources.clone());
        let mut app = Self::with_library(Arc::new(Library::open(&sources)), saves, launch);
        match watcher {
            Ok(watcher) => app.watcher = Some(watcher),
            Err(cause) => app.log.push(format!("edits will not reload: {cause}")),
        }
        app
    }

    fn with_library(library: Arc<Library>, saves: Saves, launch: Launch) -> Self {
        let Launch { sources, home, seed, language, record, .. } = launch;
        let content = Arc::<Content>::default();
        let system_language = language.or_else(sys_locale::get_locale).unwrap_or_default();
        Self {
            tuner: Tuner::new(library.clone(), sources.user_mods.clone()),
            library,
            packs: PackStatus { settings: mods::chosen(&saves), ..PackStatus::default() },
            sources,
            switches: mods::switches(&saves),
            watcher: None,
            latest: content.clone(),
            settings: settings::read(&saves, &system_language),
            players: vec![LocalPlayer::new(Screens::new(content.clone(), None, 0), saves)],
            content,
            session: None,
            is_paid: false,
            autosave: None,
            overdue: Vec::new(),
            suspended: Vec::new(),
            plays_own_copy: false,
            home,
            record,
            seed,
            screens_seed: seed.unwrap_or_else(|| RandomState::new().hash_one(())),
            atlas: Atlas::default(),
            sounds: Sounds::default(),
            volumes: None,
            system_language,
            key_labels: ButtonLabels::new(),
            pad_labels: BTreeMap::new(),
            problems: Problems::default(),
            notices: Vec::new(),
            log: Vec::new(),
            window: Vec2::ONE,
            pixel_ratio: 1.0,
            time: 0.0,
            quit: false,
            unsaved: Vec::new(),
            unsaved_flag: Arc::default(),
        }
    }

    /// Moves on by `dt` seconds, in a window of `window` pixels.
    pub fn frame(&mut self, dt: f32, window: Vec2) -> Frame<'_> {
        let dt = dt.min(LONGEST_FRAME);
        self.time += f64::from(dt);
        self.resize(window.max(Vec2::ONE));
        // What the last frame's drawing asked for is done first, before a reload changes what its ids mean.
        self.run_commands();
        if let Some(rebuilt) = self.watcher.as_ref().and_then(Watcher::poll) {
            self.reload(rebuilt);
        }
        if let Some(tuned) = self.tuner.poll() {
            self.apply_tuned(tuned);
        }
        self.follow_match();
        for index in 0..self.players.len() {
            self.take_events(index, dt);
        }
        self.run_commands();
        self.pass_on_saves();
        self.play_ticks(dt);
        self.pay_if_due(dt);
        // Nothing may change the saves between the drawing and the next frame's commands, which follow from what it read.
        self.saves_mut().sync_if_due(dt);
        self.draw();
        self.collect_warnings();

        let audio = self.changed_volumes().into_iter().chain(self.sounds.finish(dt)).collect();
        Frame {
            list: &self.players[0].list,
            atlas: &mut self.atlas,
            audio,
            content: &self.content,
            log: self.log.drain(..).map(|line| defs::printable(&line)).collect(),
            fullscreen: self.settings.fullscreen,
            quit: self.quit,
        }
    }

    /// The match being played.
    pub fn world(&self) -> Option<&World> {
        self.session.as_ref().map(Session::world)
    }

    /// The same, with its time controls and cheats.
    pub fn session(&mut self) -> Option<&mut Session> {
        self.session.as_mut()
    }

    /// The same to read, with the first player's view of it.
    pub fn shown_match(&self) -> Option<(&Session, &MatchView)> {
        self.session.as_ref().zip(self.players[0].match_view.as_ref())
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

    /// Every text that a local player's widgets showed in the last frame, and where in the window.
    pub fn words(&self, player: usize) -> &[(Arc<str>, Rect)] {
        self.players[player].ui.words()
    }

    /// The saves in the data folder, which hold the settings too.
    fn saves(&self) -> &Saves {
        &self.players[0].saves
    }

    fn saves_mut(&mut self) -> &mut Saves {
        &mut self.players[0].saves
    }

    /// Where suspended matches are kept, if anywhere.
    fn suspended_folder(&self) -> Option<PathBuf> {
        self.home.as_deref().map(suspend::folder)
    }

    fn changed_volumes(&mut self) -> Option<AudioCommand> {
        let loudness = if self.settings.muted { 0.0 } else { 1.0 };
        let volumes =
            AudioCommand::Volumes { effects: self.settings.volume * loudness, music: self.settings.music * loudness };
        (self.volumes.replace(volumes) != Some(volumes)).then_some(volumes)
    }

    fn draw(&mut self) {
        self.atlas.begin_frame();
        self.atlas.set_language(&self.settings.language);
        for index in 0..self.players.len() {
            self.draw_for(index);
        }
    }

    fn draw_for(&mut self, index: usize) {
        let mut layers = self.with_screens(index, Screens::draw);
        let halted = self.session.as_ref().is_some_and(|session| session.timeline.game.halted());
        layers.extend(self.problems.panel(halted, &self.settings.language));
        layers.extend(self.quit_question());

        let LocalPlayer { list, match_view, ui, .. } = &mut self.players[index];
        list.begin(self.window);
        list.pixel_ratio = self.pixel_ratio;
        let mut camera = view::Transform::default();
        if let Some((session, match_view)) = self.session.as_ref().zip(match_view.as_mut()) {
            match_view.draw(list, &mut self.atlas, session.world());
            camera = match_view.camera.transform;
        }
        ui.text_size = self.settings.text_size;
        ui.show(&mut layers, list, &mut self.atlas, &self.content, camera, self.time as f32);
    }

    /// Does what one of a player's widgets was pressed for.
    fn trigger(&mut self, index: usize, trigger: Trigger) {
        if trigger.handler == problems::DISMISS {
            return self.problems.dismiss();
        }
        if self.answer_whether_to_quit(trigger.handler) {
            return;
        }
        if let Some(sound) = trigger.sound {
            self.sounds.play(&self.content, PlaySound::of(sound));
        }
        self.with_screens(index, |screens, context| screens.trigger(context, trigger));
    }

    /// Runs `call` on a player's screens, with all that they can see.
    fn with_screens<R>(&mut self, index: usize, call: impl FnOnce(&mut Screens, &mut ScreenContext) -> R) -> R {
        let is_held = self.is_held_by_a_screen();
        let LocalPlayer { screens, controls, match_view, ui, saves, account, .. } = &mut self.players[index];
        let takes_input = self
            .session
            .as_ref()
            .zip(match_view.as_ref())
            .is_some_and(|(it, match_view)| it.takes_input(match_view.seat()));
        let last_pad = controls.last_pad.and_then(|pad| self.pad_labels.get(&pad));
        let earns = account.is_some() && self.session.as_ref().is_some_and(|session| !session.is_altered());
        let profile = account.as_mut().filter(|_| !self.is_paid).map_or(&saves.profile, |account| account.shown(saves));
        let app_state = AppState {
            time: self.time,
            window: self.window,
            pointer: controls.pointer,
            device: controls.device,
            key_labels: &self.key_labels,
            pad_labels: last_pad.or_else(|| self.pad_labels.values().next()),
            stick: controls.stick.map(|stick| Stick { at: stick.origin, lean: stick.lean, reach: STICK_REACH }),
            match_view: match_view.as_ref(),
            in_control: takes_input && !ui.is_modal() && !is_held,
            settings: &self.settings,
            profile,
            suspended: &self.suspended,
            suspends: self.autosave.as_ref().is_some_and(|autosave| autosave.suspends),
            earns,
            notices: &self.notices,
            library: &self.library,
            packs: &self.packs,
        };
        let world = self.session.as_mut().map(|session| &mut session.timeline.game.world);
        call(screens, &mut ScreenContext { world, app_state })
    }
}
