//! The packs as they are now, and the content that they make for each mode.

use crate::{
    Content, ModeDef, Rewrite,
    address::Set,
    blame::Blame,
    build::{Built, Plan, build},
    diagnostic::{Diagnostic, Diagnostics, Place, Report},
    files::Files,
    order::{self, Packs},
    pack::{self, LIBRARY, Pack, Scripts},
    sources::{Origin, Sources},
};
use std::{collections::BTreeSet, fs, sync::Arc};

/// Every pack that some [`Sources`] hold, ordered and parsed. To reload, open another.
#[derive(Clone)]
pub struct Library {
    packs: Packs,
    /// The packs that are on and whose dependencies are met.
    order: Vec<Arc<str>>,
    /// The files of the script library.
    pub script_files: Files,
    pub(crate) scripts: Scripts,
    pub(crate) sets: Vec<Set>,
    /// What is wrong whatever the mode.
    diagnostics: Diagnostics,
}

/// The content of the packs that are sound, and what is wrong with the others.
#[derive(Debug)]
pub struct Loaded {
    /// It lacks each pack that has errors, and each that needs one.
    pub content: Arc<Content>,
    /// Errors and warnings.
    pub diagnostics: Diagnostics,
}

impl Library {
    /// Finds and reads the packs. Whatever is wrong with them comes out of [`Library::load`].
    pub fn open(sources: &Sources) -> Self {
        let (report, mut diagnostics) = (Report::default(), Diagnostics::default());
        let mut packs = Packs::new();
        for candidate in sources.candidates() {
            let files = candidate.files.map_err(|why| Diagnostic::error(Place::whole(candidate.shown), why).into());
            match files.and_then(|files| Pack::open(files, candidate.origin)) {
                Ok(pack) => add(&mut packs, pack, &report),
                // Nobody asked for it, so it must not fail their run.
                Err(_) if candidate.origin == Origin::User && sources.user_mods_off => {}
                Err(errors) => diagnostics.extend(errors),
            }
        }
        order::switch_on(&mut packs, sources);
        packs.values_mut().filter(|pack| pack.on).for_each(|pack| diagnostics.extend(pack.read()));
        let order = order::order(&mut packs, &report);
        let script_files = sources.script_library().unwrap_or_else(|why| {
            report.add(Diagnostic::error(Place::whole(LIBRARY), why));
            Files::default()
        });
        let scripts = pack::scripts(&script_files, LIBRARY, &report);
        let sets = sources.sets.iter().filter_map(|set| Set::parse(set, &report)).collect();
        diagnostics.extend(report.finish());
        Self { packs, order, script_files, scripts, sets, diagnostics }
    }

    /// The same packs, as they would be if `rewrites` were saved.
    pub fn rewritten(&self, rewrites: &[Rewrite]) -> Self {
        let mut library = self.clone();
        for pack in library.packs.values_mut().filter(|pack| rewrites.iter().any(|it| it.pack == *pack.id())) {
            let own = rewrites.iter().filter(|rewrite| rewrite.pack == pack.manifest.id);
            own.for_each(|rewrite| pack.files.replace(&rewrite.path, &rewrite.after));
            pack.definitions = Default::default();
            library.diagnostics.extend(pack.read());
        }
        library
    }

    /// Every pack found, on or off, by id.
    pub fn packs(&self) -> impl Iterator<Item = &Pack> {
        self.packs.values()
    }

    /// The pack called `id`, on or off.
    pub fn pack(&self, id: &str) -> Option<&Pack> {
        self.packs.get(id)
    }

    /// The content for `mode`, or for the hall, unless anything has an error.
    pub fn content(&self, mode: Option<&str>) -> Result<Arc<Content>, Diagnostics> {
        let Loaded { content, diagnostics } = self.load(mode);
        if diagnostics.has_errors() { Err(diagnostics) } else { Ok(content) }
    }

    /// The content for `mode`, or for the hall, from whichever packs are sound.
    ///
    /// The hall has every pack, and no patch that is limited to a mode. A mode has the packs aimed at its game.
    pub fn load(&self, mode: Option<&str>) -> Loaded {
        let (built, diagnostics) = self.build(mode);
        Loaded { content: Arc::new(built.content), diagnostics }
    }

    /// What is wrong in the hall's content or in that of any mode.
    pub fn check(&self) -> Diagnostics {
        let (hall, mut diagnostics) = self.build(None);
        let mut games = BTreeSet::new();
        for mode in hall.content.all::<ModeDef>().map(|(id, _)| &hall.content[id]) {
            // A pack's modes all have the same content, but for those with patches of their own.
            if hall.drafts.retuned.contains(&mode.id) || games.insert(&mode.pack) {
                diagnostics.extend(self.build(Some(&mode.id)).1);
            }
        }
        diagnostics
    }

    /// Builds again and again, each time without the packs that were at fault, until no error is left.
    pub(crate) fn build(&self, mode: Option<&str>) -> (Built, Diagnostics) {
        let mut diagnostics = self.diagnostics.clone();
        let mut plan = Plan { library: self, packs: self.active(mode), mode, sets: self.sets.iter().collect() };
        loop {
            let (built, found) = build(&plan);
            let mut dropped: BTreeSet<_> =
                plan.packs.iter().filter(|pack| pack.faulty).map(|pack| pack.id().clone()).collect();
            if dropped.is_empty() && !found.has_errors() {
                diagnostics.extend(found);
                diagnostics.extend(mode.and_then(|mode| self.missing_mode(mode, &built.content)));
                return (built, diagnostics);
            }
            let (mut blame, mut bad_set) = (Blame::new(&plan), false);
            for mut error in found {
                match error.is_error().then(|| blame.find(&mut error)) {
                    Some(Some(pack)) => dropped.extend([pack.id().clone()]),
                    Some(None) => bad_set = true,
                    None => {}
                }
                diagnostics.extend([error]);
            }
            plan.sets.retain(|_| !bad_set);
            plan.packs.retain(|pack| !dropped.contains(pack.id()));
            while let Some((index, lost)) = plan
                .packs
                .iter()
                .enumerate()
                .find_map(|(index, pack)| Some((index, pack.needs.intersection(&dropped).next()?)))
            {
                diagnostics.extend([order::left_out(plan.packs[index], lost)]);
                dropped.insert(plan.packs.remove(index).id().clone());
            }
        }
    }

    /// The packs aimed at the game of `mode` or at no game, and what those need, in load order.
    fn active(&self, mode: Option<&str>) -> Vec<&Pack> {
        let all = || self.order.iter().map(|id| &self.packs[id]);
        let Some(home) = mode.and_then(|mode| self.pack(mode.split_once(':')?.0)) else { return all().collect() };
        let games: BTreeSet<_> =
            all().filter(|pack| pack.modes().next().is_some()).map(|pack| pack.id().clone()).collect();
        let aimed_here = |pack: &&Pack| {
            pack.builds_on.is_disjoint(&games)
                || pack.builds_on.intersection(&games).any(|game| home.builds_on.contains(game))
        };
        let (mut active, mut queue) = (BTreeSet::new(), all().filter(aimed_here).collect::<Vec<_>>());
        while let Some(pack) = queue.pop() {
            if active.insert(pack.id()) {
                queue.extend(pack.needs.iter().map(|id| &self.packs[id]));
            }
        }
        all().filter(|pack| active.contains(pack.id())).collect()
    }

    fn missing_mode(&self, mode: &str, content: &Content) -> Option<Diagnostic> {
        if content.find(mode).is_some_and(|id| content.get::<ModeDef>(id).is_some()) {
            return None;
        }
        let error = |message: String| Diagnostic::error(Place::whole("the command line"), message);
        let modes: Vec<_> = self.packs().flat_map(Pack::modes).collect();
        if modes.iter().any(|known| known == mode) {
            return Some(error(format!(
                "the mode `{mode}` can't be played: it is abstract or disabled, or its pack did not load"
            )));
        }
        Some(
            error(format!("there is no mode `{mode}`"))
                .choices(mode, &modes.iter().map(String::as_str).collect::<Vec<_>>()),
        )
    }
}

/// Adds `pack`, unless one with its id has the better claim.
fn add(packs: &mut Packs, pack: Pack, report: &Report) {
    let real = |pack: &Pack| fs::canonicalize(pack.location()).unwrap_or_else(|_| pack.location().into());
    match packs.get(pack.id()) {
        Some(first)
            if (pack.origin != Origin::Named || first.origin == Origin::Named) && real(first) != real(&pack) =>
        {
            let error = pack.span("id", "").error(format!("two packs have the id `{}`", pack.id()));
            report.add(error.note(first.span("id", ""), "this is the one that loads"));
        }
        _ => drop(packs.insert(pack.id().clone(), pack)),
    }
}
