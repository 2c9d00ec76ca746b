//! The content that a library makes for each mode.

use super::open::Library;
use crate::{
    build::{Blame, BuildOutput, build},
    common::{Diagnostic, Diagnostics, Place},
    packs::{BuildPlan, DecodeCache, Pack, left_out_warning},
    types::{Content, ModeDef},
};
use std::{collections::BTreeSet, sync::Arc};

/// The content of the packs that are sound, and what is wrong with the others.
#[derive(Debug)]
pub struct Loaded {
    /// It lacks each pack that has errors, and each that needs one.
    pub content: Arc<Content>,
    /// Errors and warnings.
    pub diagnostics: Diagnostics,
}

impl Library {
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

    /// What is wrong in the hall's content or in that of any mode, with what `inspect` finds in each.
    pub fn check(&self, inspect: impl Fn(Arc<Content>) -> Vec<Diagnostic>) -> Diagnostics {
        // What could be read of faulty packs is inspected too, so that one run finds the slips in their scripts.
        let (mut faulty, decode_cache) = (None, DecodeCache::default());
        let (BuildOutput { content, drafts, .. }, mut diagnostics) =
            self.build_without_errors(None, Some(&decode_cache), |attempt| _ = faulty.get_or_insert(attempt));
        let (hall, mut games) = (Arc::new(content), BTreeSet::new());
        diagnostics.extend(faulty.map(Arc::new).into_iter().chain([hall.clone()]).flat_map(&inspect));
        for mode in hall.all::<ModeDef>().map(|(id, _)| &hall[id]) {
            // A pack's modes all have the same content, but for those with patches of their own.
            if drafts.patched_modes.contains(&mode.id) || games.insert(&mode.pack) {
                let (built, found) = self.build_without_errors(Some(&mode.id), Some(&decode_cache), drop);
                diagnostics.extend(found.into_iter().chain(inspect(Arc::new(built.content))));
            }
        }
        diagnostics
    }

    pub(crate) fn build(&self, mode: Option<&str>) -> (BuildOutput, Diagnostics) {
        self.build_without_errors(mode, None, drop)
    }

    /// Builds again and again, each time without the packs that were at fault, until no error is left.
    fn build_without_errors(
        &self,
        mode: Option<&str>,
        decode_cache: Option<&DecodeCache>,
        mut unsound: impl FnMut(Content),
    ) -> (BuildOutput, Diagnostics) {
        let mut diagnostics = self.diagnostics.clone();
        let mut plan = BuildPlan {
            all_packs: &self.packs,
            script_files: &self.script_files,
            scripts: &self.scripts,
            packs: self.packs_for(mode),
            mode,
            sets: self.sets.iter().collect(),
            decode_cache,
        };
        loop {
            let (built, found) = build(&plan);
            let mut dropped: BTreeSet<_> =
                plan.packs.iter().filter(|pack| pack.has_errors).map(|pack| pack.id().clone()).collect();
            if dropped.is_empty() && !found.has_errors() {
                diagnostics.extend(found);
                diagnostics.extend(mode.and_then(|mode| self.missing_mode(mode, &built.content)));
                return (built, diagnostics);
            }
            // Finding the culprit builds again, so this attempt's memory is given back first.
            Some(built).filter(|built| !built.halted).into_iter().for_each(|built| unsound(built.content));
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
                diagnostics.extend([left_out_warning(plan.packs[index], lost)]);
                dropped.insert(plan.packs.remove(index).id().clone());
            }
        }
    }

    /// The packs aimed at the game of `mode` or at no game, and what those need, in load order.
    fn packs_for(&self, mode: Option<&str>) -> Vec<&Pack> {
        let all = || self.order.iter().map(|id| &self.packs[id]);
        let Some(home) = mode.and_then(|mode| self.pack(mode.split_once(':')?.0)) else { return all().collect() };
        let aimed_here = |pack: &&Pack| {
            let mut games = pack.builds_on.iter().filter(|id| !self.packs[*id].modes.is_empty()).peekable();
            games.peek().is_none() || games.any(|game| home.builds_on(game))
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
        let error = |message: String| Diagnostic::error(Place::command_line(), message);
        let modes: Vec<_> = self.packs().flat_map(|pack| &pack.modes).map(String::as_str).collect();
        if modes.contains(&mode) {
            return Some(error(format!(
                "the mode `{mode}` can't be played: it is abstract or disabled, or its pack did not load"
            )));
        }
        Some(error(format!("there is no mode `{mode}`")).choices(mode, &modes))
    }
}
