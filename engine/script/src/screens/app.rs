//! The `app` global: what a screen knows of the program, and what it may ask of it.

use super::Packs;
use crate::{
    Vm,
    api::{Group, of_kind},
    context::{Power, with_world},
    convert::{Give, SeatId, options},
    fault::unknown,
};
use defs::{ActionDef, DefId, EntityDef, Library, MapDef, ModeDef, ScreenDef, SoundDef};
use mlua::{AppDataRefMut, Error, Function, Lua, Result, StdLib, Table, Value};
use scoped_tls_hkt::scoped_thread_local;
use sim::{Answer, Data, EntityId, Order, Profile, SeatSetup, Setup};
use space::Vec2;
use std::sync::Arc;
use view::{Playing, Settings, Stage, Transform, Ui};

/// The work of one command, which bounds how many a frame can hold.
const COMMAND_WORK: usize = 5_000;
/// How many times its own pace a match can be run at.
const FASTEST: f32 = 16.0;

/// Where the VM's registry has Lua's own `os.date`.
const DATE: &str = "date";

/// The program's state in one frame, as screens read it.
#[derive(Clone, Copy)]
pub struct AppState<'a> {
    /// Seconds since the program started.
    pub time: f64,
    /// The window's size in pixels.
    pub window: Vec2,
    /// The mouse, in window pixels.
    pub pointer: Vec2,
    /// What was used last.
    pub device: DeviceKind,
    /// The touch stick, while a finger holds it.
    pub stick: Option<Stick>,
    /// The stage on which this player sees the match, if one is being played. It knows their seat.
    pub stage: Option<&'a Stage>,
    /// Whether a person's input is moving a match along.
    pub in_control: bool,
    /// The settings.
    pub settings: &'a Settings,
    /// This player's saved data.
    pub profile: &'a Profile,
    /// The matches that can be continued, the latest first.
    pub suspended: &'a [SuspendedMatch],
    /// Whether the match will join them if it is left now.
    pub suspends: bool,
    /// The latest things that the engine has had to say.
    pub notices: &'a [Notice],
    /// Every pack that is installed.
    pub library: &'a Library,
    /// How they fare.
    pub packs: &'a Packs,
}

/// What the player gives input with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceKind {
    /// The keyboard and the mouse.
    #[default]
    Keys,
    /// A gamepad.
    Gamepad,
    /// A touch screen.
    Touch,
}

/// The stick under a finger, in window pixels.
#[derive(Clone, Copy, Debug)]
pub struct Stick {
    /// Its middle.
    pub at: Vec2,
    /// How it leans, at most 1 long.
    pub lean: Vec2,
    /// From its middle to its rim.
    pub reach: f32,
}

/// Something for the player to know, such as what a reload changed.
#[derive(Clone, Debug)]
pub struct Notice {
    /// A few lines.
    pub text: String,
    /// When it was given.
    pub time: f64,
}

/// A match that was left before its end.
#[derive(Clone, Debug)]
pub struct SuspendedMatch {
    /// What tells it from the others.
    pub id: Arc<str>,
    /// The id of its mode, which may no longer be installed.
    pub mode: String,
    /// What that was called.
    pub name: defs::Text,
    /// How long it has been played.
    pub seconds: f64,
}

/// What a screen asks of the program.
#[derive(Clone, Debug)]
pub enum Command {
    /// Start a match, on this seed or else a fresh one.
    Play(Box<Setup>, Option<u64>),
    /// Continue the suspended match with this id.
    Resume(Arc<str>),
    /// Throw it away.
    Discard(Arc<str>),
    /// Start this match again.
    Restart,
    /// Leave the match, or close all that is over the home screen.
    Home,
    /// End the program.
    Quit,
    /// Open a screen, with arguments.
    Open(DefId, Data),
    /// Close one.
    Close(DefId),
    /// Answer one of the seat's offers.
    Answer(Answer),
    /// Send the rules an order from the seat.
    Order(Order),
    /// Play a sound.
    Sound(Playing),
    /// Fade the music out.
    StopMusic,
    /// Change the setting for the volume of sounds, or of music, or both.
    Volumes(Option<f32>, Option<f32>),
    /// Point the camera at this, or with none at the seat's own entity.
    Follow(Option<EntityId>),
    /// Show this many times the mode's view.
    View(f32),
    /// Run the match at this many times its own pace.
    Speed(f32),
    /// Save a value under a pack and a key.
    Save(Arc<str>, Arc<str>, Data),
}

/// What passes between [`Screens`](super::Screens) and the API.
#[derive(Default)]
pub(super) struct CommandQueue {
    pub commands: Vec<Command>,
    pub open: Vec<DefId>,
}

pub(super) fn queue(vm: &Vm) -> AppDataRefMut<'_, CommandQueue> {
    vm.lua.app_data_mut().expect("set by `install`")
}

scoped_thread_local!(static AROUND: for<'a> &'a AppState<'a>);

pub(super) fn lend<R>(around: &AppState, call: impl FnOnce() -> R) -> R {
    AROUND.set(around, call)
}

pub(super) fn around<R>(vm: &Vm, read: impl FnOnce(&AppState) -> Result<R>) -> Result<R> {
    pack(vm)?;
    AROUND.with(|around| read(around))
}

/// The pack whose script is running.
fn pack(vm: &Vm) -> Result<&Arc<str>> {
    let loading = || Error::runtime("there is no `app` or `text` while a file loads: do this in a handler");
    vm.frame.get().script.map(|script| vm.pack_of(script)).ok_or_else(loading)
}

fn ask(vm: &Vm, command: Command) -> Result<()> {
    pack(vm)?;
    vm.meter.charge(COMMAND_WORK)?;
    queue(vm).commands.push(command);
    Ok(())
}

options! {
    struct PlayOptions { character: DefId, map: DefId, seed: u32, bot: bool, bot_level: Arc<str>, options: Data }
}

options! {
    struct SoundOptions { volume: f32, pitch: f32, pan: f32 }
}

options! {
    struct Volumes { volume: f32, music: f32 }
}

pub(crate) type Fact = fn(&Vm, &AppState, Transform) -> Result<Value>;

/// `app.name`. Each is given the transform from canvas units to window pixels.
pub(crate) const FACTS: [(&str, Fact); 14] = [
    ("time", |vm, around, _| around.time.give(vm)),
    ("date", |vm, _, _| vm.lua.named_registry_value::<Function>(DATE)?.call("!%Y-%m-%d")),
    ("size", |vm, around, canvas| canvas.undo(around.window).give(vm)),
    ("view", |vm, around, canvas| {
        canvas.undo(around.stage.map_or(around.window, |it| it.camera.viewport.size)).give(vm)
    }),
    ("pointer", |vm, around, canvas| canvas.undo(around.pointer).give(vm)),
    ("gamepad", |vm, around, _| (around.device == DeviceKind::Gamepad).give(vm)),
    ("touch", |vm, around, _| (around.device == DeviceKind::Touch).give(vm)),
    ("seat", |vm, around, _| around.stage.map(|stage| SeatId(stage.seat())).give(vm)),
    ("suspended", |vm, around, _| {
        let record = |it: &SuspendedMatch| {
            Ok([
                ("id", (&it.id).give(vm)?),
                ("mode", it.mode.as_str().give(vm)?),
                ("name", it.name.get(&around.settings.language).give(vm)?),
                ("seconds", it.seconds.give(vm)?),
            ])
        };
        around.suspended.iter().map(record).collect::<Result<Vec<_>>>()?.give(vm)
    }),
    ("suspends", |vm, around, _| around.suspends.give(vm)),
    ("in_control", |vm, around, _| around.in_control.give(vm)),
    ("packs", |vm, around, _| around.packs.list(vm, around.library, &around.settings.language)),
    ("stick", |vm, around, canvas| {
        let Some(Stick { at, lean, reach }) = around.stick else { return Ok(Value::Nil) };
        [("at", canvas.undo(at).give(vm)?), ("lean", lean.give(vm)?), ("reach", (reach / canvas.scale).give(vm)?)]
            .give(vm)
    }),
    ("settings", |vm, around, _| {
        let settings = around.settings;
        [
            ("volume", settings.volume.give(vm)?),
            ("music", settings.music.give(vm)?),
            ("muted", settings.muted.give(vm)?),
            ("fullscreen", settings.fullscreen.give(vm)?),
            ("language", settings.language.as_str().give(vm)?),
            ("shake", settings.shake.give(vm)?),
            ("flashes", settings.flashes.give(vm)?),
            ("damage_numbers", settings.damage_numbers.give(vm)?),
            ("text_size", settings.text_size.give(vm)?),
        ]
        .give(vm)
    }),
    ("notices", |vm, around, _| {
        let record =
            |it: &Notice| Ok([("text", it.text.as_str().give(vm)?), ("age", (around.time - it.time).give(vm)?)]);
        around.notices.iter().map(record).collect::<Result<Vec<_>>>()?.give(vm)
    }),
];

pub(super) fn install(lua: &Lua) -> Result<()> {
    lua.set_app_data(CommandQueue::default());
    // Only the calendar is kept of Lua's `os`, and only for `app.date`.
    lua.load_std_libs(StdLib::OS)?;
    lua.set_named_registry_value(DATE, lua.globals().get::<Table>("os")?.get::<Function>("date")?)?;
    lua.globals().raw_remove("os")?;
    let (app, meta) = (Group::new(lua)?, Group::new(lua)?);
    scenes(&app)?;
    senses(&app)?;
    app.plain("save", |vm, (key, value, pack): (Arc<str>, Data, _)| {
        ask(vm, Command::Save(vm.saver(pack)?, key, crate::api::savable(value)?))
    })?;
    app.plain("setting", |vm, (def,)| around(vm, |around| crate::api::setting(vm, def, &around.packs.settings)))?;
    app.plain("saved", |vm, (key, pack): (Arc<str>, _)| {
        let pack = &vm.saver(pack)?;
        let just_saved = queue(vm).commands.iter().rev().find_map(|command| match command {
            Command::Save(by, under, value) if by == pack && *under == key => Some(value.clone()),
            _ => None,
        });
        around(vm, |around| just_saved.as_ref().or_else(|| around.profile.get(&**pack)?.get(&*key)).give(vm))
    })?;

    let functions: Vec<String> = app.table.pairs::<String, Value>().flatten().map(|(name, _)| name).collect();
    meta.plain("__index", move |vm, (_, name): (Value, Arc<str>)| match FACTS.iter().find(|fact| *fact.0 == *name) {
        Some((_, read)) => around(vm, |around| read(vm, around, Ui::canvas(around.window))),
        None => Err(unknown(
            "property or function",
            &name,
            FACTS.iter().map(|fact| fact.0).chain(functions.iter().map(String::as_str)),
        )),
    })?;
    app.table.set_metatable(Some(meta.table))?;
    app.publish("app")
}

fn scenes(app: &Group) -> Result<()> {
    app.plain("play", |vm, (mode, given): (DefId, PlayOptions)| {
        let id = |def: DefId| vm.content[def].id.to_string();
        let seat = SeatSetup {
            character: given.character.map(|character| of_kind::<EntityDef>(vm, character)).transpose()?.map(id),
            bot: given.bot.unwrap_or(false),
            ..SeatSetup::default()
        };
        let setup = Setup {
            mode: id(of_kind::<ModeDef>(vm, mode)?),
            map: given.map.map(|map| of_kind::<MapDef>(vm, map)).transpose()?.map(id),
            seats: vec![seat],
            bot_level: given.bot_level.map(|level| level.to_string()),
            options: crate::api::savable(given.options.unwrap_or_default())?,
            ..Setup::default()
        };
        ask(vm, Command::Play(Box::new(setup), given.seed.map(u64::from)))
    })?;
    for (name, command) in [("restart", Command::Restart), ("home", Command::Home), ("quit", Command::Quit)] {
        app.plain(name, move |vm, ()| ask(vm, command.clone()))?;
    }
    app.plain("open", |vm, (screen, args)| ask(vm, Command::Open(of_kind::<ScreenDef>(vm, screen)?, args)))?;
    app.plain("close", |vm, (screen,)| ask(vm, Command::Close(of_kind::<ScreenDef>(vm, screen)?)))?;
    app.plain("is_open", |vm, (screen,): (DefId,)| Ok(queue(vm).open.contains(&screen)))?;
    app.plain("resume", |vm, (id,)| ask(vm, Command::Resume(suspended(vm, id)?)))?;
    app.plain("discard", |vm, (id,)| ask(vm, Command::Discard(suspended(vm, id)?)))?;
    app.plain("answer", answer)?;
    app.plain("order", |vm, (name, data)| ask(vm, Command::Order(crate::api::order(name, data)?)))?;
    app.plain("set_speed", |vm, (times,): (f32,)| ask(vm, Command::Speed(times.clamp(0.0, FASTEST))))
}

/// `id`, if it is that of a suspended match.
fn suspended(vm: &Vm, id: Arc<str>) -> Result<Arc<str>> {
    around(vm, |around| {
        if around.suspended.iter().any(|it| it.id == id) {
            return Ok(id);
        }
        Err(unknown("suspended match", &id, around.suspended.iter().map(|it| &*it.id)))
    })
}

/// The answer names its offer by number at once, so that a second click can't take an option of the next offer.
fn answer(vm: &Vm, (option, number): (u32, Option<u32>)) -> Result<()> {
    let option = option.checked_sub(1).ok_or_else(|| Error::runtime("options count from 1"))?;
    let Some(seat) = around(vm, |around| Ok(around.stage.map(Stage::seat)))? else { return Ok(()) };
    let offer = with_world(vm, Power::Watch, |world| Ok(world.seats[seat as usize].offer(number).map(|it| it.number)))?;
    if offer.is_some() {
        ask(vm, Command::Answer(Answer { offer, option }))?;
    }
    Ok(())
}

fn senses(app: &Group) -> Result<()> {
    app.plain("sound", |vm, (sound, SoundOptions { volume, pitch, pan })| {
        let (volume, pitch, pan) = (volume.unwrap_or(1.0), pitch.unwrap_or(1.0), pan.unwrap_or(0.0));
        ask(vm, Command::Sound(Playing { sound: of_kind::<SoundDef>(vm, sound)?, volume, pitch, pan }))
    })?;
    app.plain("stop_music", |vm, ()| ask(vm, Command::StopMusic))?;
    app.plain("set_volumes", |vm, (Volumes { volume, music },)| ask(vm, Command::Volumes(volume, music)))?;
    app.plain("set_view", |vm, (times,): (f32,)| ask(vm, Command::View(times.clamp(0.1, 10.0))))?;
    app.plain("follow", |vm, (entity,)| ask(vm, Command::Follow(entity)))?;
    app.plain("project", |vm, (point,): (Vec2,)| {
        around(vm, |around| {
            Ok(around.stage.map(|stage| Ui::canvas(around.window).undo(stage.camera.transform.apply(point))))
        })
    })?;
    app.plain("buttons", |vm, (action,)| {
        let action = of_kind::<ActionDef>(vm, action)?;
        around(vm, |around| {
            Ok(around.settings.buttons(&vm.content, action).iter().map(|it| it.name()).collect::<Vec<_>>())
        })
    })?;
    app.plain("is_toggled", |vm, (action,)| {
        around(vm, |around| Ok(around.settings.is_toggled(&vm.content, of_kind::<ActionDef>(vm, action)?)))
    })
}
