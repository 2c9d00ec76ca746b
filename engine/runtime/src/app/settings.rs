//! The settings that the engine itself obeys. They are the `base` pack's saved data, so only it can change them.

use super::saves::Saves;
use script::Settings;
use sim::Data;

/// What is saved, or where nothing is, the default. `language` is the system's.
pub(super) fn read(saves: &Saves, language: &str) -> Settings {
    let on = |key| saves.get(defs::BASE, key) == Some(&Data::Bool(true));
    let share = |key, default| match saves.get(defs::BASE, key) {
        Some(&Data::Number(value)) if value.is_finite() => value.clamp(0.0, 1.0) as f32,
        _ => default,
    };
    let language = if let Some(Data::Text(chosen)) = saves.get(defs::BASE, "language") { chosen } else { language };
    Settings {
        volume: share("volume", 0.8),
        music: share("music", 0.6),
        muted: on("muted"),
        fullscreen: on("fullscreen"),
        language: language.into(),
    }
}

/// The exception: a game's own settings screen may have the two volumes.
pub(super) fn set_volumes(saves: &mut Saves, volume: Option<f32>, music: Option<f32>) {
    for (key, share) in [("volume", volume), ("music", music)] {
        share.into_iter().for_each(|share| saves.set(defs::BASE, key, Data::Number(share.into())));
    }
}
