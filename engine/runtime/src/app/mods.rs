//! Which packs the player has switched on or off, and the settings that they have chosen for them.

use super::{App, settings, watcher::Watcher};
use crate::saves::Saves;
use defs::{Library, Sources};
use sim::Data;
use std::{collections::BTreeMap, sync::Arc};

/// The `Setting`s that the player has changed.
pub(super) fn chosen(saves: &Saves) -> BTreeMap<String, Data> {
    settings::table(saves, "settings").map(|(id, value)| (id, value.clone())).collect()
}

/// The packs that the player has switched. `base` stays on, since it holds the screen that undoes this.
pub(super) fn switches(saves: &Saves) -> BTreeMap<String, bool> {
    let allowed = settings::table(saves, "packs").filter(|(id, _)| id != defs::BASE);
    allowed.map(|(id, on)| (id, *on == Data::Bool(true))).collect()
}

/// Adds the player's `switches` to `sources`. Any switch that `sources` already has wins.
pub(super) fn switched(sources: Sources, switches: &BTreeMap<String, bool>) -> Sources {
    Sources { switches: switches.clone().into_iter().chain(sources.switches).collect(), ..sources }
}

impl App {
    /// Applies the choices that `base` has saved. A match keeps its packs and its settings, so only the hall
    /// changes at once.
    pub(super) fn apply_mod_choices(&mut self) {
        self.packs.settings = chosen(self.saves());
        let switches = switches(self.saves());
        if self.session.is_some() || switches == self.switches {
            return;
        }
        let sources = switched(self.sources.clone(), &switches);
        self.library = Arc::new(Library::open(&sources));
        self.switches = switches;
        self.tuner.set_disk_library(self.library.clone());
        self.watcher = Watcher::start(sources).ok();
        let loaded = self.library.load(None);
        self.swap(loaded.content, self.library.bundle()).expect("only a match can refuse new content");
        self.reset_problems(&loaded.diagnostics);
    }
}
