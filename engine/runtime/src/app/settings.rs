//! The settings that the engine itself obeys. They are the `base` pack's saved data, so only it can change them.

use crate::saves::Saves;
use defs::Button;
use sim::Data;
use view::Settings;

/// Reads the settings, using the default for any that is not saved. `language` is the system's.
pub(super) fn read(saves: &Saves, language: &str) -> Settings {
    let default = Settings::default();
    let on = |key, default| saves.get(defs::BASE, key).and_then(switch).unwrap_or(default);
    let number = |key, default, least: f32, most: f32| match saves.get(defs::BASE, key) {
        Some(&Data::Number(value)) if value.is_finite() => (value as f32).clamp(least, most),
        _ => default,
    };
    let share = |key, default| number(key, default, 0.0, 1.0);
    let buttons = |list| entries(Some(list)).iter().filter_map(|(_, name)| Button::named(text(name)?)).collect();
    Settings {
        volume: share("volume", default.volume),
        music: share("music", default.music),
        muted: on("muted", default.muted),
        fullscreen: on("fullscreen", default.fullscreen),
        language: saves.get(defs::BASE, "language").and_then(text).unwrap_or(language).into(),
        shake: share("shake", default.shake),
        flashes: share("flashes", default.flashes),
        damage_numbers: on("damage_numbers", default.damage_numbers),
        text_size: number("text_size", default.text_size, 1.0, Settings::LARGEST_TEXT),
        bindings: table(saves, "bindings").map(|(action, list)| (action, buttons(list))).collect(),
        toggles: table(saves, "toggles").filter_map(|(action, on)| Some((action, switch(on)?))).collect(),
    }
}

/// Sets the two volumes. They are the only settings that a game's own screens may change.
pub(super) fn set_volumes(saves: &mut Saves, volume: Option<f32>, music: Option<f32>) {
    for (key, share) in [("volume", volume), ("music", music)] {
        if let Some(share) = share {
            saves.set(defs::BASE, key, Data::Number(share.into()));
        }
    }
}

pub(super) fn set_fullscreen(saves: &mut Saves, on: bool) {
    saves.set(defs::BASE, "fullscreen", Data::Bool(on));
}

/// The entries, by name, of a table that `base` has saved.
pub(super) fn table<'a>(saves: &'a Saves, key: &str) -> impl Iterator<Item = (String, &'a Data)> + use<'a> {
    entries(saves.get(defs::BASE, key)).iter().filter_map(|(name, value)| Some((text(name)?.into(), value)))
}

fn entries(data: Option<&Data>) -> &[(Data, Data)] {
    if let Some(Data::Table(entries)) = data { entries } else { &[] }
}

fn text(data: &Data) -> Option<&str> {
    if let Data::Text(text) = data { Some(text) } else { None }
}

fn switch(data: &Data) -> Option<bool> {
    if let Data::Bool(on) = data { Some(*on) } else { None }
}
