//! The properties of the `app` global.

use super::app_state::{AppState, DeviceKind, Stick, with_app_state};
use crate::{
    Vm,
    convert::{Give, SeatId},
    fault::unknown,
};
use mlua::{Function, Lua, Result, StdLib, Table, Value};
use view::{Settings, Transform, Ui};

/// The key under which the VM's registry keeps Lua's own `os.date`.
const DATE_KEY: &str = "date";

/// Reads one property. It is given the transform from canvas units to window pixels.
pub(crate) type Getter = fn(&Vm, &AppState, Transform) -> Result<Value>;

/// Every property of `app`, by name.
pub(crate) const PROPERTIES: [(&str, Getter); 16] = [
    ("time", |vm, state, _| state.time.give(vm)),
    ("date", |vm, _, _| vm.lua.named_registry_value::<Function>(DATE_KEY)?.call("!%Y-%m-%d")),
    ("size", |vm, state, canvas| canvas.undo(state.window).give(vm)),
    ("view", view_size),
    ("pointer", |vm, state, canvas| canvas.undo(state.pointer).give(vm)),
    ("gamepad", |vm, state, _| (state.device == DeviceKind::Gamepad).give(vm)),
    ("touch", |vm, state, _| (state.device == DeviceKind::Touch).give(vm)),
    ("seat", |vm, state, _| state.match_view.map(|match_view| SeatId(match_view.seat())).give(vm)),
    ("suspended", |vm, state, _| suspended_matches(vm, state)),
    ("in_control", |vm, state, _| state.in_control.give(vm)),
    ("suspends", |vm, state, _| state.suspends.give(vm)),
    ("earns", |vm, state, _| state.earns.give(vm)),
    ("packs", |vm, state, _| state.packs.list(vm, state.library, &state.settings.language)),
    ("stick", stick),
    ("settings", |vm, state, _| settings(vm, state.settings)),
    ("notices", |vm, state, _| notices(vm, state)),
];

/// Keeps `os.date` for `app.date`. Scripts get no other part of Lua's `os`.
pub(super) fn keep_date_function(lua: &Lua) -> Result<()> {
    lua.load_std_libs(StdLib::OS)?;
    let os: Table = lua.globals().get("os")?;
    lua.set_named_registry_value(DATE_KEY, os.get::<Function>("date")?)?;
    lua.globals().raw_remove("os")
}

/// Reads `app.name`. If there is no such property, the error may suggest one of `functions` too.
pub(super) fn read(vm: &Vm, name: &str, functions: &[String]) -> Result<Value> {
    let Some((_, getter)) = PROPERTIES.iter().find(|&&(known, _)| known == name) else {
        let properties = PROPERTIES.iter().map(|&(known, _)| known);
        return Err(unknown("property or function", name, properties.chain(functions.iter().map(String::as_str))));
    };
    with_app_state(vm, |state| getter(vm, state, Ui::canvas(state.window)))
}

fn view_size(vm: &Vm, state: &AppState, canvas: Transform) -> Result<Value> {
    let pixels = state.match_view.map_or(state.window, |match_view| match_view.camera.viewport.size);
    canvas.undo(pixels).give(vm)
}

fn suspended_matches(vm: &Vm, state: &AppState) -> Result<Value> {
    let mut records = Vec::new();
    for suspended in state.suspended {
        records.push([
            ("id", (&suspended.id).give(vm)?),
            ("mode", suspended.mode.as_str().give(vm)?),
            ("name", suspended.name.get(&state.settings.language).give(vm)?),
            ("seconds", suspended.seconds.give(vm)?),
        ]);
    }
    records.give(vm)
}

fn stick(vm: &Vm, state: &AppState, canvas: Transform) -> Result<Value> {
    let Some(Stick { at, lean, reach }) = state.stick else { return Ok(Value::Nil) };
    let record =
        [("at", canvas.undo(at).give(vm)?), ("lean", lean.give(vm)?), ("reach", (reach / canvas.scale).give(vm)?)];
    record.give(vm)
}

fn settings(vm: &Vm, settings: &Settings) -> Result<Value> {
    let record = [
        ("volume", settings.volume.give(vm)?),
        ("music", settings.music.give(vm)?),
        ("muted", settings.muted.give(vm)?),
        ("fullscreen", settings.fullscreen.give(vm)?),
        ("language", settings.language.as_str().give(vm)?),
        ("shake", settings.shake.give(vm)?),
        ("flashes", settings.flashes.give(vm)?),
        ("damage_numbers", settings.damage_numbers.give(vm)?),
        ("text_size", settings.text_size.give(vm)?),
    ];
    record.give(vm).map(crate::convert::read_only)
}

fn notices(vm: &Vm, state: &AppState) -> Result<Value> {
    let mut records = Vec::new();
    for notice in state.notices {
        records.push([("text", notice.text.as_str().give(vm)?), ("age", (state.time - notice.time).give(vm)?)]);
    }
    records.give(vm)
}
