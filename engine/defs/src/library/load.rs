//! The content that a library makes for each mode.

use super::open::Library;
use crate::{
    build::{BuildOutput, build, remove_culprits},
    common::{Diagnostic, Diagnostics, Place},
    packs::{BuildPlan, DecodeCache, Pack},
    types::{Content, ModeDef},
};
use std::{collections::BTreeSet, sync::Arc};

/// The content of the packs that have no errors, and what is wrong with the others.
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

    /// The content for `mode`, or for the hall, from whichever packs have no errors.
    ///
    /// The hall has every pack, and no patch that is limited to a mode. A mode has the packs aimed at its game.
    pub fn load(&self, mode: Option<&str>) -> Loaded {
        let (output, diagnostics) = self.build(mode);
        Loaded { content: Arc::new(output.content), diagnostics }
    }

    /// What is wrong in the hall's content or in that of any mode, with what `inspect` finds in each.
    pub fn check(&self, inspect: impl Fn(Arc<Content>) -> Vec<Diagnostic>) -> Diagnostics {
        let decode_cache = DecodeCache::default();
        // The first failed attempt is inspected too, so that one run also finds the errors in the scripts of a pack
        // that is left out.
        let mut first_failure = None;
        let (output, mut diagnostics) = self.build_without_errors(None, Some(&decode_cache), |content| {
            if first_failure.is_none() {
                first_failure = Some(content);
            }
        });
        let BuildOutput { content, drafts, .. } = output;
        if let Some(content) = first_failure {
            diagnostics.extend(inspect(Arc::new(content)));
        }
        let hall = Arc::new(content);
        diagnostics.extend(inspect(hall.clone()));

        let mut checked_games = BTreeSet::new();
        for (id, _) in hall.all::<ModeDef>() {
            let mode = &hall[id];
            // A pack's modes all have the same content, except for those with patches of their own.
            if drafts.patched_modes.contains(&mode.id) || checked_games.insert(&mode.pack) {
                let (output, found) = self.build_without_errors(Some(&mode.id), Some(&decode_cache), drop);
                diagnostics.extend(found);
                diagnostics.extend(inspect(Arc::new(output.content)));
            }
        }
        diagnostics
    }

    pub(crate) fn build(&self, mode: Option<&str>) -> (BuildOutput, Diagnostics) {
        self.build_without_errors(mode, None, drop)
    }

    /// Builds again and again, each time without the packs that were to blame, until no error is left.
    ///
    /// `on_failure` is given the content of each failed attempt that ran to its end.
    fn build_without_errors(
        &self,
        mode: Option<&str>,
        decode_cache: Option<&DecodeCache>,
        mut on_failure: impl FnMut(Content),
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
            let (output, found) = build(&plan);
            let failed = found.has_errors() || plan.packs.iter().any(|pack| pack.diagnostics.has_errors());
            if !failed {
                diagnostics.extend(found);
                if let Some(mode) = mode {
                    diagnostics.extend(self.missing_mode(mode, &output.content));
                }
                return (output, diagnostics);
            }
            // Finding the culprits takes more builds, so this attempt's memory is freed first.
            if let Some(content) = output.into_complete_content() {
                on_failure(content);
            }
            diagnostics.extend(remove_culprits(&mut plan, found));
        }
    }

    /// The packs aimed at the game of `mode` or at no game, and what those need, in load order.
    fn packs_for(&self, mode: Option<&str>) -> Vec<&Pack> {
        let mut packs: Vec<&Pack> = self.order.iter().map(|id| &self.packs[id]).collect();
        let Some(game) = mode.and_then(|mode| self.game_of(mode)) else { return packs };
        let mut wanted = BTreeSet::new();
        let mut queue: Vec<&Pack> = packs.iter().copied().filter(|pack| self.is_aimed_at(pack, game)).collect();
        while let Some(pack) = queue.pop() {
            if wanted.insert(pack.id()) {
                queue.extend(pack.needs.iter().map(|id| &self.packs[id]));
            }
        }
        packs.retain(|pack| wanted.contains(pack.id()));
        packs
    }

    /// The pack that the full id `mode` names.
    fn game_of(&self, mode: &str) -> Option<&Pack> {
        let (pack, _) = mode.split_once(':')?;
        self.pack(pack)
    }

    /// Whether `pack` builds on no game at all, or on one that `game` is or builds on.
    fn is_aimed_at(&self, pack: &Pack, game: &Pack) -> bool {
        let its_games: Vec<_> = pack.builds_on.iter().filter(|id| !self.packs[*id].modes.is_empty()).collect();
        its_games.is_empty() || its_games.iter().any(|id| game.builds_on(id))
    }

    /// The error to give if `content` lacks `mode`.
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
