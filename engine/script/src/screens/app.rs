//! The `app` global and its functions, with which a screen asks things of the program.

use super::{
    app_state::with_app_state,
    command::{Command, CommandQueue, queue, queue_command},
    properties,
};
use crate::{
    Vm,
    api::{ApiTable, of_kind},
    context::{Access, with_world},
    convert::{Give, options},
    fault::unknown,
};
use defs::{ActionDef, Button, DefId, EntityDef, MapDef, ModeDef, ScreenDef, SoundDef};
use mlua::{Error, Lua, Result, Value};
use sim::{Answer, Data, SeatSetup, Setup};
use space::Vec2;
use std::sync::Arc;
use view::{MatchView, PlaySound, Ui};

/// The greatest multiple of its normal speed that a screen can run a match at.
const MAX_SPEED: f32 = 16.0;

options! {
    struct PlayOptions { name: Arc<str>, character: DefId, map: DefId, seed: u32, bot: bool, bot_level: Arc<str>, options: Data }
}

options! {
    struct SoundOptions { volume: f32, pitch: f32, pan: f32 }
}

options! {
    struct VolumeOptions { volume: f32, music: f32 }
}

pub(super) fn install(lua: &Lua) -> Result<()> {
    lua.set_app_data(CommandQueue::default());
    properties::keep_date_function(lua)?;
    let app = ApiTable::new(lua)?;
    let metatable = ApiTable::new(lua)?;
    register_scene_commands(&app)?;
    register_sound_camera_and_input(&app)?;
    register_saved_data(&app)?;

    let functions: Vec<String> = app.table.pairs::<String, Value>().flatten().map(|(name, _)| name).collect();
    metatable.plain("__index", move |vm, (_, name): (Value, Arc<str>)| properties::read(vm, &name, &functions))?;
    app.table.set_metatable(Some(metatable.table))?;
    app.publish("app")
}

fn register_saved_data(app: &ApiTable) -> Result<()> {
    app.plain("save", |vm, (key, value, pack): (Arc<str>, Data, _)| {
        queue_command(vm, Command::Save(vm.save_pack(pack)?, key, crate::api::savable(value)?))
    })?;
    app.plain("setting", |vm, (def,)| with_app_state(vm, |state| crate::api::setting(vm, def, &state.packs.settings)))?;
    app.plain("saved", |vm, (key, pack): (Arc<str>, _)| {
        let pack = vm.save_pack(pack)?;
        let queued = queued_save(vm, &pack, &key);
        with_app_state(vm, |state| queued.as_ref().or_else(|| state.profile.get(&*pack)?.get(&*key)).give(vm))
    })
}

/// The latest value that a script has saved under `pack` and `key`, if the program has not stored it yet.
fn queued_save(vm: &Vm, pack: &str, key: &str) -> Option<Data> {
    queue(vm).commands.iter().rev().find_map(|command| match command {
        Command::Save(saved_pack, saved_key, value) if **saved_pack == *pack && **saved_key == *key => {
            Some(value.clone())
        }
        _ => None,
    })
}

fn register_scene_commands(app: &ApiTable) -> Result<()> {
    app.plain("play", |vm, (mode, given): (DefId, PlayOptions)| {
        let id = |def: DefId| vm.content[def].id.to_string();
        let seat = SeatSetup {
            name: given.name.map(|name| name.to_string()),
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
        queue_command(vm, Command::Play(Box::new(setup), given.seed.map(u64::from)))
    })?;
    for (name, command) in [("restart", Command::Restart), ("home", Command::Home), ("quit", Command::Quit)] {
        app.plain(name, move |vm, ()| queue_command(vm, command.clone()))?;
    }
    app.plain("open", |vm, (screen, args)| queue_command(vm, Command::Open(of_kind::<ScreenDef>(vm, screen)?, args)))?;
    app.plain("close", |vm, (screen,)| queue_command(vm, Command::Close(of_kind::<ScreenDef>(vm, screen)?)))?;
    app.plain("is_open", |vm, (screen,): (DefId,)| Ok(queue(vm).open.contains(&of_kind::<ScreenDef>(vm, screen)?)))?;
    app.plain("resume", |vm, (id,)| queue_command(vm, Command::Resume(check_suspended_id(vm, id)?)))?;
    app.plain("discard", |vm, (id,)| queue_command(vm, Command::Discard(check_suspended_id(vm, id)?)))?;
    app.plain("answer", answer)?;
    app.plain("order", |vm, (name, data)| queue_command(vm, Command::Order(crate::api::order(name, data)?)))?;
    app.plain("set_speed", |vm, (times,): (f32,)| queue_command(vm, Command::Speed(times.clamp(0.0, MAX_SPEED))))
}

/// Returns `id`, or an error if no suspended match has it.
fn check_suspended_id(vm: &Vm, id: Arc<str>) -> Result<Arc<str>> {
    with_app_state(vm, |state| {
        if state.suspended.iter().any(|known| known.id == id) {
            return Ok(id);
        }
        Err(unknown("suspended match", &id, state.suspended.iter().map(|known| &*known.id)))
    })
}

/// Queues an answer. It carries the number of the offer that is open now, so that a second click can't take an option
/// of the next offer.
fn answer(vm: &Vm, (option, number): (u32, Option<u32>)) -> Result<()> {
    let option = option.checked_sub(1).ok_or_else(|| Error::runtime("options count from 1"))?;
    let Some(seat) = with_app_state(vm, |state| Ok(state.match_view.map(MatchView::seat)))? else { return Ok(()) };
    let offer =
        with_world(vm, Access::Watch, |world| Ok(world.seats[seat as usize].offer(number).map(|offer| offer.number)))?;
    if offer.is_some() {
        queue_command(vm, Command::Answer(Answer { offer, option }))?;
    }
    Ok(())
}

fn register_sound_camera_and_input(app: &ApiTable) -> Result<()> {
    app.plain("sound", |vm, (sound, SoundOptions { volume, pitch, pan })| {
        let playing = PlaySound {
            sound: of_kind::<SoundDef>(vm, sound)?,
            volume: volume.unwrap_or(1.0),
            pitch: pitch.unwrap_or(1.0),
            pan: pan.unwrap_or(0.0),
        };
        queue_command(vm, Command::Sound(playing))
    })?;
    app.plain("stop_music", |vm, ()| queue_command(vm, Command::StopMusic))?;
    app.plain("set_volumes", |vm, (VolumeOptions { volume, music },)| {
        queue_command(vm, Command::Volumes(volume, music))
    })?;
    app.plain("set_view", |vm, (times,): (f32,)| queue_command(vm, Command::View(times.clamp(0.1, 10.0))))?;
    app.plain("follow", |vm, (entity,)| queue_command(vm, Command::Follow(entity)))?;
    app.plain("project", |vm, (point,): (Vec2,)| {
        with_app_state(vm, |state| {
            let Some(match_view) = state.match_view else { return Ok(None) };
            let in_window = match_view.camera.transform.apply(point);
            Ok(Some(Ui::canvas(state.window).undo(in_window)))
        })
    })?;
    app.plain("buttons", |vm, (action,)| {
        let action = of_kind::<ActionDef>(vm, action)?;
        with_app_state(vm, |state| {
            Ok(state.settings.buttons(&vm.content, action).iter().map(|button| button.name()).collect::<Vec<_>>())
        })
    })?;
    app.plain("button_label", |vm, (name,): (Arc<str>,)| {
        with_app_state(vm, |state| {
            let label = |button: Button| state.key_labels.get(&button).or_else(|| state.pad_labels?.get(&button));
            Ok(Button::named(&name).and_then(label).map(char::to_string))
        })
    })?;
    app.plain("is_toggled", |vm, (action,)| {
        with_app_state(vm, |state| Ok(state.settings.is_toggled(&vm.content, of_kind::<ActionDef>(vm, action)?)))
    })
}
