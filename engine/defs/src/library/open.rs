//! Opening a library: every pack is found, ordered and parsed once.

use crate::{
    common::{Diagnostic, Diagnostics, Place, Reporter, Scripts},
    packs::{
        Files, LIBRARY, Origin, Pack, Packs, Sources, choose_versions, duplicate_diagnostic, load_order, read_scripts,
        switch_on,
    },
    parse::SetOption,
};
use std::sync::Arc;

/// Every pack that some [`Sources`] hold, ordered and parsed. To reload, open another.
#[derive(Clone)]
pub struct Library {
    pub(crate) packs: Packs,
    /// The packs that are on and whose dependencies are met, in load order.
    pub(super) order: Vec<Arc<str>>,
    /// The files of the script library.
    pub script_files: Files,
    pub(crate) scripts: Scripts,
    pub(crate) sets: Vec<SetOption>,
    /// What is wrong whatever the mode.
    pub(crate) diagnostics: Diagnostics,
    /// Those of the diagnostics that are about a stray file, a pack that can't be opened or a second copy of a pack.
    passed_over: Vec<Diagnostic>,
}

impl Library {
    /// Finds and reads the packs. Whatever is wrong with them comes out of [`Library::load`].
    pub fn open(sources: &Sources) -> Self {
        let reporter = Reporter::default();
        let mut diagnostics = Diagnostics::default();
        let mut found = Vec::new();
        let mut passed_over = sources.strays();
        for candidate in sources.candidates() {
            // A broken pack that the user did not ask for must not fail their run.
            let is_wanted = candidate.origin != Origin::User || !sources.user_mods_off;
            passed_over.extend(candidate.strays.into_iter().filter(|_| is_wanted));
            let opened = match candidate.files {
                Ok(files) => Pack::open(files, candidate.origin),
                Err(why) => Err(Diagnostic::error(Place::whole(candidate.shown), why).into()),
            };
            match opened {
                Ok(pack) => found.push(pack),
                Err(errors) if is_wanted => passed_over.extend(errors),
                Err(_) => {}
            }
        }

        let (mut packs, duplicates) = choose_versions(found);
        switch_on(&mut packs, sources);
        for other in &duplicates {
            let chosen = &packs[other.id()];
            let is_unwanted = sources.user_mods_off && [chosen.origin, other.origin].contains(&Origin::User);
            if !is_unwanted || (chosen.on && chosen.origin != Origin::Bundled) {
                passed_over.extend(duplicate_diagnostic(chosen, other));
            }
        }
        diagnostics.extend(passed_over.iter().cloned());
        for pack in packs.values_mut().filter(|pack| pack.on) {
            diagnostics.extend(pack.read());
        }
        let order = load_order(&mut packs, &reporter);

        let script_files = sources.script_library().unwrap_or_else(|why| {
            reporter.add(Diagnostic::error(Place::whole(LIBRARY), why));
            Files::default()
        });
        let scripts = read_scripts(&script_files, LIBRARY, &reporter);
        diagnostics.extend(reporter.finish());

        let library = Self { packs, order, script_files, scripts, sets: Vec::new(), diagnostics, passed_over };
        library.with_sets(&sources.sets)
    }

    /// The same packs, not read again, with these `ADDRESS=VALUE`s in place of any before.
    pub fn with_sets(mut self, sets: &[impl AsRef<str>]) -> Self {
        let reporter = Reporter::default();
        self.sets = sets.iter().filter_map(|set| SetOption::parse(set.as_ref(), &reporter)).collect();
        self.diagnostics.extend(reporter.finish());
        self
    }

    /// The same packs, not read again, and one made of `(path, text)` pairs. Its errors are said to be in `shown`.
    pub fn with_pack(mut self, shown: &str, files: &[(&str, impl AsRef<str>)]) -> Self {
        let files: Vec<_> =
            files.iter().map(|(path, text)| (path.to_string(), text.as_ref().as_bytes().into())).collect();
        let reporter = Reporter::default();
        match Pack::open(Files::memory(shown, "", &files), Origin::Named) {
            Ok(mut pack) => {
                pack.on = true;
                self.diagnostics.extend(pack.read());
                match self.packs.get(pack.id()).filter(|first| first.origin == Origin::Named) {
                    Some(first) => self.diagnostics.extend(duplicate_diagnostic(first, &pack)),
                    None => drop(self.packs.insert(pack.id().clone(), pack)),
                }
            }
            Err(errors) => self.diagnostics.extend(errors),
        }
        self.order = load_order(&mut self.packs, &reporter);
        self.diagnostics.extend(reporter.finish());
        self
    }

    /// The packs `ids` that are on, and those that they need, as if no others had been found. None is read again.
    pub fn with_only<'a>(&'a self, ids: impl IntoIterator<Item = &'a str>) -> Self {
        let mut packs = Packs::new();
        let mut diagnostics = Diagnostics::default();
        let mut queue: Vec<_> = ids.into_iter().collect();
        while let Some(id) = queue.pop() {
            if let Some(pack) = self.pack(id).filter(|pack| pack.on && !packs.contains_key(id)) {
                queue.extend(pack.needs.iter().chain(pack.manifest.needs.keys()).map(Arc::as_ref));
                diagnostics.extend(pack.diagnostics.iter().cloned());
                packs.insert(pack.id().clone(), pack.clone());
            }
        }
        let reporter = Reporter::default();
        let order = load_order(&mut packs, &reporter);
        diagnostics.extend(reporter.finish());
        let sets = self.sets.iter().filter(|set| packs.contains_key(set.id.pack())).cloned().collect();
        let script_files = self.script_files.clone();
        Self { packs, order, script_files, scripts: self.scripts.clone(), sets, diagnostics, passed_over: Vec::new() }
    }

    /// The warnings about what was found but is not used: stray files among the mods, and older versions of packs.
    pub fn passed_over(&self) -> impl Iterator<Item = &Diagnostic> {
        self.passed_over.iter().filter(|diagnostic| !diagnostic.is_error())
    }

    /// The errors about what was found but can't be used: packs that can't be opened, and second packs with one id.
    pub fn unusable(&self) -> impl Iterator<Item = &Diagnostic> {
        self.passed_over.iter().filter(|diagnostic| diagnostic.is_error())
    }

    /// Each `ADDRESS=VALUE`, in order.
    pub fn sets(&self) -> impl Iterator<Item = &str> {
        self.sets.iter().map(SetOption::text)
    }

    /// Every pack found, on or off, by id.
    pub fn packs(&self) -> impl Iterator<Item = &Pack> {
        self.packs.values()
    }

    /// The pack called `id`, on or off.
    pub fn pack(&self, id: &str) -> Option<&Pack> {
        self.packs.get(id)
    }
}
