//! What screens can learn of the installed packs.

use crate::{Vm, convert::Give};
use defs::{Diagnostic, Library, Pack};
use mlua::{Result, Value};
use sim::Data;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

/// The most errors, and the most warnings, that are listed for one pack.
const MAX_LISTED: usize = 20;

/// What the running program knows of the packs, beyond what their [`Library`] does.
#[derive(Debug, Default)]
pub struct PackStatus {
    /// The errors and warnings from loading the scene's content, and the faults of scripts since then.
    pub diagnostics: Vec<Diagnostic>,
    /// How long each pack's scripts have run in the latest match.
    pub times: BTreeMap<Arc<str>, Duration>,
    /// How many ticks that match has run for.
    pub ticks: u32,
    /// The `Setting`s that the player has changed, by id.
    pub settings: BTreeMap<String, Data>,
}

impl PackStatus {
    /// The value of `app.packs`.
    pub(super) fn list(&self, vm: &Vm, library: &Library, language: &str) -> Result<Value> {
        vm.meter.charge(64 * library.packs().count() + self.diagnostics.len())?;
        let mut by_pack: BTreeMap<&str, Vec<&Diagnostic>> = BTreeMap::new();
        for diagnostic in &self.diagnostics {
            for pack in packs_pointed_into(diagnostic) {
                by_pack.entry(pack).or_default().push(diagnostic);
            }
        }
        let record = |pack: &Pack| self.record(vm, pack, &by_pack.remove(&**pack.id()).unwrap_or_default(), language);
        library.packs().map(record).collect::<Result<Vec<_>>>()?.give(vm)
    }

    fn record(&self, vm: &Vm, pack: &Pack, diagnostics: &[&Diagnostic], language: &str) -> Result<Value> {
        let manifest = &pack.manifest;
        let errors = diagnostics.iter().copied().filter(|diagnostic| diagnostic.is_error());
        let warnings = diagnostics.iter().copied().filter(|diagnostic| !diagnostic.is_error());
        let time = self.times.get(pack.id()).map(|time| time.as_secs_f64() * 1e3 / f64::from(self.ticks.max(1)));
        [
            ("id", pack.id().give(vm)?),
            ("name", manifest.name.get(language).give(vm)?),
            ("description", manifest.description.get(language).give(vm)?),
            ("version", manifest.version.to_string().give(vm)?),
            ("needs", manifest.needs.keys().collect::<Vec<_>>().give(vm)?),
            ("on", pack.on.give(vm)?),
            ("errors", lines_about(pack, errors).give(vm)?),
            ("warnings", lines_about(pack, warnings).give(vm)?),
            ("milliseconds", time.give(vm)?),
        ]
        .give(vm)
    }
}

/// A line for each of the first few `diagnostics`, which point into `pack`.
fn lines_about<'a>(pack: &Pack, diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Vec<String> {
    diagnostics.take(MAX_LISTED).map(|diagnostic| summary(pack, diagnostic)).collect()
}

fn packs_pointed_into(diagnostic: &Diagnostic) -> BTreeSet<&str> {
    let places = diagnostic.notes.iter().map(|(place, _)| place).chain([&diagnostic.place]);
    places.filter_map(|place| place.pack.as_deref()).collect()
}

/// A diagnostic on one line. The path of a file in `pack` starts with the pack's id, in place of its folder.
fn summary(pack: &Pack, diagnostic: &Diagnostic) -> String {
    let Diagnostic { place, message, .. } = diagnostic;
    match place.file.strip_prefix(pack.location()) {
        Some(inner) => format!("{}{inner}:{}: {message}", pack.id(), place.line),
        None => format!("{}:{}: {message}", place.file, place.line),
    }
}
