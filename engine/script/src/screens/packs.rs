//! What screens can learn of the installed packs.

use crate::{Vm, convert::Give};
use defs::{Diagnostic, Library, Pack};
use mlua::{Result, Value};
use sim::Data;
use std::{collections::BTreeMap, sync::Arc, time::Duration};

/// The most errors, and the most warnings, that are listed for one pack.
const LISTED: usize = 20;

/// How things stand with the packs, beside what their [`Library`] knows.
#[derive(Debug, Default)]
pub struct Packs {
    /// What was found as the scene's content loaded, and the scripts that have failed since.
    pub diagnostics: Vec<Diagnostic>,
    /// How long each pack's scripts have run in the latest match.
    pub times: BTreeMap<Arc<str>, Duration>,
    /// How far that match got.
    pub ticks: u32,
    /// The `Setting`s that the player has changed, by id.
    pub settings: BTreeMap<String, Data>,
}

impl Packs {
    /// `app.packs`.
    pub(super) fn list(&self, vm: &Vm, library: &Library, language: &str) -> Result<Value> {
        vm.meter.charge(library.packs().count() * (64 + self.diagnostics.len()))?;
        library.packs().map(|pack| self.record(vm, pack, language)).collect::<Result<Vec<_>>>()?.give(vm)
    }

    fn record(&self, vm: &Vm, pack: &Pack, language: &str) -> Result<Value> {
        let manifest = &pack.manifest;
        let found = |errors: bool| {
            let concerns = |it: &&Diagnostic| {
                let mut places = it.notes.iter().map(|note| &note.0).chain([&it.place]);
                it.is_error() == errors && places.any(|place| place.pack.as_ref() == Some(pack.id()))
            };
            let line = |it: &Diagnostic| {
                let file = it.place.file.strip_prefix(pack.location()).map(|inner| format!("{}{inner}", pack.id()));
                format!("{}:{}: {}", file.as_ref().unwrap_or(&it.place.file), it.place.line, it.message)
            };
            self.diagnostics.iter().filter(concerns).take(LISTED).map(line).collect::<Vec<_>>().give(vm)
        };
        let time = self.times.get(pack.id()).map(|time| time.as_secs_f64() * 1e3 / f64::from(self.ticks.max(1)));
        [
            ("id", pack.id().give(vm)?),
            ("name", manifest.name.get(language).give(vm)?),
            ("description", manifest.description.get(language).give(vm)?),
            ("version", manifest.version.to_string().give(vm)?),
            ("needs", manifest.needs.keys().collect::<Vec<_>>().give(vm)?),
            ("on", pack.on.give(vm)?),
            ("errors", found(true)?),
            ("warnings", found(false)?),
            ("milliseconds", time.give(vm)?),
        ]
        .give(vm)
    }
}
