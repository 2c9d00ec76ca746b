//! Opening a library: every pack is found, ordered and parsed once.

use crate::{
    common::{Diagnostic, Diagnostics, Place, Reporter, Scripts},
    packs::{Files, LIBRARY, Origin, Pack, Packs, Sources, load_order, read_scripts, switch_on},
    parse::SetOption,
};
use std::{fs, path::PathBuf, sync::Arc};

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
}

impl Library {
    /// Finds and reads the packs. Whatever is wrong with them comes out of [`Library::load`].
    pub fn open(sources: &Sources) -> Self {
        let reporter = Reporter::default();
        let mut diagnostics = Diagnostics::default();
        let mut packs = Packs::new();
        for candidate in sources.candidates() {
            let opened = match candidate.files {
                Ok(files) => Pack::open(files, candidate.origin),
                Err(why) => Err(Diagnostic::error(Place::whole(candidate.shown), why).into()),
            };
            match opened {
                Ok(pack) => insert_pack(&mut packs, pack, &reporter),
                // A broken pack that the user did not ask for must not fail their run.
                Err(_) if candidate.origin == Origin::User && sources.user_mods_off => {}
                Err(errors) => diagnostics.extend(errors),
            }
        }

        switch_on(&mut packs, sources);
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

        let library = Self { packs, order, script_files, scripts, sets: Vec::new(), diagnostics };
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
                insert_pack(&mut self.packs, pack, &reporter);
            }
            Err(errors) => self.diagnostics.extend(errors),
        }
        self.order = load_order(&mut self.packs, &reporter);
        self.diagnostics.extend(reporter.finish());
        self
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

/// Adds `pack`. If its id is taken, it replaces the other only if it is the same folder, or if it was named by the
/// user and the other was not.
fn insert_pack(packs: &mut Packs, pack: Pack, reporter: &Reporter) {
    if let Some(first) = packs.get(pack.id()) {
        let overrides = pack.origin == Origin::Named && first.origin != Origin::Named;
        if !overrides && real_location(first) != real_location(&pack) {
            let error = pack.id_span().error(format!("two packs have the id `{}`", pack.id()));
            reporter.add(error.note(first.id_span(), "this is the one that loads"));
            return;
        }
    }
    packs.insert(pack.id().clone(), pack);
}

/// Where `pack` is, with any links followed.
fn real_location(pack: &Pack) -> PathBuf {
    fs::canonicalize(pack.location()).unwrap_or_else(|_| pack.location().into())
}
