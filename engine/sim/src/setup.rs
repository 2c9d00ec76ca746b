//! All that a match starts from, besides its content.

use crate::{Data, Error, Profile, seat::MAX_SEATS};
use defs::{Content, DefId, EntityDef, Family, MapDef, ModeDef, SettingDef, Value};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// How a match begins. It names content by id, so it outlives any one load.
///
/// Replays hold it, so a new field must by default mean what happened before there was one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The full id of the mode.
    pub mode: String,
    /// Decides every random draw.
    pub seed: u64,
    /// In place of the mode's own map.
    pub map: Option<String>,
    /// The seats that the match begins with, of which there is at least one. The rules may add more, for bots.
    pub seats: Vec<SeatSetup>,
    /// A word for how well bots should play. Its meaning is the game's.
    pub bot_level: Option<String>,
    /// Whatever else the screen that started the match wants its rules to know.
    pub options: Data,
    /// The `Setting`s that differ from their defaults, by id.
    pub settings: BTreeMap<String, Data>,
}

/// Who fills one seat as a match begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SeatSetup {
    /// What the others call them.
    pub name: Option<String>,
    /// In place of the mode's own character.
    pub character: Option<String>,
    /// Whether the mode's bot fills it, and not a person.
    pub bot: bool,
    /// A copy of their saved data.
    pub profile: Arc<Profile>,
}

impl Default for Setup {
    /// One seat, for a person.
    fn default() -> Self {
        Self {
            mode: String::new(),
            seed: 0,
            map: None,
            seats: vec![SeatSetup::default()],
            bot_level: None,
            options: Data::Nil,
            settings: BTreeMap::new(),
        }
    }
}

/// The definitions that a setup means in one content.
pub(crate) struct ResolvedSetup {
    pub mode: DefId,
    pub map: DefId,
    /// One for each of its seats.
    pub characters: Vec<Option<DefId>>,
}

impl Setup {
    /// The same, with the mode's bot in every seat.
    pub fn with_bots(mut self) -> Self {
        for seat in &mut self.seats {
            seat.bot = true;
        }
        self
    }

    /// The same, with every seat playing the character `id`.
    pub fn with_character(mut self, id: &str) -> Self {
        for seat in &mut self.seats {
            seat.character = Some(id.into());
        }
        self
    }

    /// The seats that people fill.
    pub fn people(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.seats).filter(|(_, seat)| !seat.bot).map(|(index, _)| index)
    }

    /// Fails if it holds data that could not have been saved. One that is read from a file must pass.
    pub fn check_savable(&self) -> Result<(), String> {
        let saves = self.seats.iter().flat_map(|seat| seat.profile.values());
        let values = saves.chain([&self.settings]).flat_map(BTreeMap::values);
        values.chain([&self.options]).try_for_each(Data::check_savable)
    }

    pub(crate) fn resolve(&self, content: &Content) -> Result<ResolvedSetup, Error> {
        if !(1..=MAX_SEATS).contains(&self.seats.len()) {
            return Err(Error::Invalid(format!("a match has from 1 seat up to the limit of {MAX_SEATS}")));
        }
        let mode = find::<ModeDef>(content, &self.mode, "a mode")?;
        let rules: &ModeDef = content.get(mode).expect("just found");
        let map = match &self.map {
            Some(id) => find::<MapDef>(content, id, "a map")?,
            None => rules.map.id,
        };
        let character = |seat: &SeatSetup| match &seat.character {
            Some(id) => find::<EntityDef>(content, id, "a character").map(Some),
            None => Ok(rules.character.map(|link| link.id)),
        };
        let characters = self.seats.iter().map(character).collect::<Result<_, _>>()?;
        Ok(ResolvedSetup { mode, map, characters })
    }
}

/// The definition `id`, which must be of `T`'s family. `what` says what it should have been.
pub(crate) fn find<T: Family>(content: &Content, id: &str, what: &'static str) -> Result<DefId, Error> {
    content.find(id).filter(|&def| content.get::<T>(def).is_some()).ok_or_else(|| Error::Not(id.into(), what))
}

/// The value of a setting: what was `chosen`, unless its definition no longer allows that.
pub fn setting(def: &SettingDef, chosen: Option<&Data>) -> Data {
    let chosen = match chosen {
        Some(Data::Bool(on)) => Some(Value::Bool(*on)),
        Some(Data::Number(number)) => Some(Value::Number(*number)),
        Some(Data::Text(key)) => Some(Value::Text(key.to_string())),
        _ => None,
    };
    chosen.as_ref().filter(|value| def.allows(value)).unwrap_or(&def.default).into()
}
