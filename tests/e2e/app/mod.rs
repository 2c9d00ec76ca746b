//! The whole program but its window, played as a person would: by keys, clicks, touches and saved files.

mod animation;
mod arena;
mod art;
mod bindings;
mod churn;
mod classic;
mod comfort;
mod controls;
mod crashes;
mod crawler;
mod earning;
mod examples;
mod fixture_matches;
mod fixture_replays;
mod fixture_suspended;
mod fixtures;
mod gamepads;
mod interrupted;
mod light;
mod long_night;
mod looks;
mod messages;
mod mods;
mod people;
mod reloading;
mod replays;
mod rewind;
mod saves;
mod screens;
mod soak;
mod sound;
mod sprite_files;
mod suspending;
mod text;
mod travel;
mod tuning;

use crate::support::Sandbox;
use defs::{Button, Root, Sources, Stat};
use runtime::{App, Event, Launch};
use sim::{Setup, World};
use space::{DT, Vec2, vec2};
use std::{
    thread,
    time::{Duration, Instant},
};
use view::{AudioCommand, Quad};

const WINDOW: Vec2 = vec2(1280.0, 720.0);

/// Sits at a running app, and remembers what came out of it.
struct Player {
    app: App,
    window: Vec2,
    /// The last frame's orders for the mixer.
    audio: Vec<AudioCommand>,
    /// The ids of all sounds so far.
    heard: Vec<String>,
    /// All lines for stderr so far.
    log: Vec<String>,
    volume: f32,
    quads: Vec<Quad>,
    fullscreen: bool,
    quit: bool,
}

/// How to start in `sandbox`: on its copy of the checkout if it has one, and straight into `mode` if given.
fn launch(sandbox: &Sandbox, mode: Option<&str>, sets: &[&str]) -> Launch {
    let sources = Sources {
        root: Root::Disk(sandbox.root()),
        user_mods: Some(sandbox.path("home/mods")),
        sets: sets.iter().map(|&set| set.into()).collect(),
        ..Sources::default()
    };
    let start = mode.map(|mode| Setup { mode: mode.into(), ..Setup::default() });
    Launch {
        sources,
        home: Some(sandbox.path("home")),
        start,
        seed: Some(1),
        language: Some("en-GB".into()),
        record: None,
    }
}

impl Player {
    fn new(launch: Launch) -> Self {
        Self::of(App::new(launch).unwrap())
    }

    fn of(app: App) -> Self {
        let mut player = Self {
            app,
            window: WINDOW,
            audio: Vec::new(),
            heard: Vec::new(),
            log: Vec::new(),
            volume: 0.0,
            quads: Vec::new(),
            fullscreen: false,
            quit: false,
        };
        player.frame(0.0);
        player
    }

    fn in_hall(sandbox: &Sandbox) -> Self {
        Self::new(launch(sandbox, None, &[]))
    }

    fn in_classic(sandbox: &Sandbox, sets: &[&str]) -> Self {
        Self::new(launch(sandbox, Some("night:classic"), sets))
    }

    fn frame(&mut self, dt: f32) {
        let frame = self.app.frame(dt, self.window);
        self.audio = frame.audio;
        for &order in &self.audio {
            match order {
                AudioCommand::Play(playing) => self.heard.push(frame.content[playing.sound].id.to_string()),
                AudioCommand::Volumes { effects, .. } => self.volume = effects,
                AudioCommand::StopMusic => {}
            }
        }
        self.log.extend(frame.log);
        self.quads = frame.list.batches().flat_map(|(_, quads)| quads).copied().collect();
        (self.fullscreen, self.quit) = (frame.fullscreen, frame.quit);
    }

    fn wait(&mut self, seconds: f32) {
        (0..sim::ticks(seconds.into())).for_each(|_| self.frame(DT));
    }

    /// Plays on until `done`, for at most a minute of the match.
    #[track_caller]
    fn play_until(&mut self, done: impl Fn(&Self) -> bool) {
        for _ in 0..1200 {
            if done(self) {
                return;
            }
            self.frame(0.05);
        }
        panic!("it never happened; on screen: {:?}", self.words());
    }

    /// Waits for an edit to show `words`, while no time passes in the game.
    #[track_caller]
    fn await_words(&mut self, words: &str) {
        self.await_edit(|player| player.sees(words));
    }

    #[track_caller]
    fn await_edit(&mut self, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < Duration::from_secs(30), "it never happened; on screen: {:?}", self.words());
            thread::sleep(Duration::from_millis(10));
            self.frame(0.0);
        }
    }

    /// All within one frame, which is followed by enough for its effects to show.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.app.event(event));
        self.wait(2.0 * DT);
    }

    fn tap(&mut self, button: Button) {
        self.send([Event::Down(button), Event::Up(button)]);
    }

    fn tap_each(&mut self, buttons: &[Button]) {
        buttons.iter().for_each(|&button| self.tap(button));
    }

    #[track_caller]
    fn click(&mut self, words: &str) {
        self.send([Event::Pointer(self.place_of(words)), Event::Down(Button::MouseLeft), Event::Up(Button::MouseLeft)]);
    }

    /// The middle of the topmost text that is exactly `words`.
    #[track_caller]
    fn place_of(&self, words: &str) -> Vec2 {
        let found = self.app.words(0).iter().rfind(|(text, _)| **text == *words);
        found.unwrap_or_else(|| panic!("no `{words}` among {:?}", self.words())).1.centre()
    }

    fn words(&self) -> Vec<&str> {
        self.app.words(0).iter().map(|(text, _)| &**text).collect()
    }

    fn sees(&self, words: &str) -> bool {
        self.words().iter().any(|text| text.contains(words))
    }

    #[track_caller]
    fn expect(&self, all: &[&str]) {
        for words in all {
            assert!(self.sees(words), "no `{words}` among {:?}", self.words());
        }
    }

    fn times_heard(&self, sound: &str) -> usize {
        self.heard.iter().filter(|heard| *heard == sound).count()
    }

    /// The quads of the last frame that are filled with the opaque colour `0xrrggbb`.
    fn drawn_in(&self, colour: u32) -> Vec<Quad> {
        self.quads.iter().filter(|quad| quad.fill == (colour << 8 | 0xff).to_be_bytes()).copied().collect()
    }

    fn world(&self) -> &World {
        self.app.world().expect("a match")
    }

    fn hash(&self) -> u64 {
        self.app.shown_match().expect("a match").0.timeline().game.hash()
    }

    fn position(&self) -> Vec2 {
        self.world().position(self.world().seats[0].entity().unwrap()).unwrap()
    }

    /// A stat of the first living entity made from `id`.
    fn stat(&self, id: &str, stat: Stat) -> Option<f64> {
        let world = self.world();
        world
            .entities()
            .find(|(_, entity)| *world.content[entity.def].id == *id)
            .map(|(_, entity)| world.stat(entity, stat))
    }
}

/// Runs the calling test again in a process of its own, with `variable` set to `value`.
fn alone(variable: &str, value: impl AsRef<std::ffi::OsStr>) -> (String, String) {
    let mut test = std::process::Command::new(std::env::current_exe().unwrap());
    let output = test.args(["--exact", thread::current().name().unwrap(), "--nocapture"]).env(variable, value).output();
    let output = output.unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).into()
}

/// Installs the mod `test`, whose `defs` may use `screen.luau` and `rules.luau`, each given by its handlers on `it`.
fn install(sandbox: &Sandbox, defs: &str, screen: &str, rules: &str) {
    sandbox.write("home/mods/test/screen.luau", script(screen));
    sandbox.write("home/mods/test/rules.luau", script(rules));
    sandbox.pack("home/mods/test", r#"needs: {"base": "*", "night": "*"}"#, &format!("[{defs}]"));
}

/// Installs a mod with which Classic is won on `tick`, and pays 5 of the mod's `coins`.
fn install_prize(sandbox: &Sandbox, tick: u32) {
    let pay = "world.save('coins', (world.saved('coins') or 0) + 5) world.finish('win')";
    install(sandbox, RULES_OF_CLASSIC, "", &format!("function it.think() if world.tick == {tick} then {pay} end end"));
}

/// The first line of `handlers` is the file's second.
fn script(handlers: &str) -> String {
    format!("local it = {{}}\n{handlers}\nreturn it\n")
}

/// A mod's own layer in Classic's HUD.
const EXTRA_SCREEN: &str =
    r#"Screen(id: "extra", script: "screen.luau"), Patch(id: "night:classic", screens: {"extra": "extra"})"#;

/// A mod's own behaviour in Classic's rules.
const RULES_OF_CLASSIC: &str = r#"Patch(id: "night:classic", behaviours: {"own": (script: "rules.luau")})"#;
