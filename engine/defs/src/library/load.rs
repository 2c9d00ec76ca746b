//! The content that a library makes for each mode.

use super::open::Library;
use crate::{
    build::{Blame, BuildOutput, build},
    common::{Diagnostic, Diagnostics, Place},
    packs::{BuildPlan, Pack},
    types::{Content, ModeDef},
};
use std::{collections::HashSet, sync::Arc};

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

    pub(crate) fn build(&self, mode: Option<&str>) -> (BuildOutput, Diagnostics) {
        self.build_without_errors(self.plan(mode, self.packs_for(mode)), drop)
    }

    /// The plan for building `mode` from `packs`, which are in load order.
    pub(super) fn plan<'a>(&'a self, mode: Option<&'a str>, packs: Vec<&'a Pack>) -> BuildPlan<'a> {
        BuildPlan {
            all_packs: &self.packs,
            script_files: &self.script_files,
            scripts: &self.scripts,
            packs,
            mode,
            sets: self.sets.iter().collect(),
            decode_cache: None,
        }
    }

    /// Builds again and again, each time without the packs that were to blame, until no error is left.
    ///
    /// `on_failure` is given the content of each failed attempt that ran to its end.
    pub(super) fn build_without_errors(
        &self,
        mut plan: BuildPlan,
        mut on_failure: impl FnMut(Content),
    ) -> (BuildOutput, Diagnostics) {
        let mut blame: Option<Blame> = None;
        loop {
            let (output, trial) = build(&plan);
            let failed = trial.diagnostics.has_errors() || plan.packs.iter().any(|pack| pack.diagnostics.has_errors());
            if !failed {
                let mut diagnostics = self.diagnostics.clone();
                diagnostics.extend(blame.into_iter().flat_map(Blame::into_diagnostics));
                diagnostics.extend(trial.diagnostics);
                diagnostics.extend(plan.mode.and_then(|mode| self.missing_mode(mode, &output.content)));
                return (output, diagnostics);
            }
            // Finding the culprits takes more builds, so this attempt's memory is freed first.
            if let Some(content) = output.into_complete_content() {
                on_failure(content);
            }
            blame.get_or_insert_with(|| Blame::new(&plan)).remove_culprits(&mut plan, trial);
        }
    }

    /// The packs aimed at the game of `mode` or at no game, and what those need, in load order.
    pub(super) fn packs_for(&self, mode: Option<&str>) -> Vec<&Pack> {
        let packs = self.order.iter().map(|id| &self.packs[id]);
        match mode.and_then(|mode| self.game_of(mode)) {
            Some(game) => self.with_needs(packs.filter(|pack| self.is_aimed_at(pack, game))),
            None => packs.collect(),
        }
    }

    /// `packs` and those that they need, in load order.
    pub(super) fn with_needs<'a>(&'a self, packs: impl Iterator<Item = &'a Pack>) -> Vec<&'a Pack> {
        let mut wanted = HashSet::new();
        let mut queue: Vec<_> = packs.collect();
        while let Some(pack) = queue.pop() {
            if wanted.insert(pack.id()) {
                queue.extend(pack.needs.iter().map(|id| &self.packs[id]));
            }
        }
        self.order.iter().filter(|id| wanted.contains(id)).map(|id| &self.packs[id]).collect()
    }

    /// The pack that the full id `mode` names.
    fn game_of(&self, mode: &str) -> Option<&Pack> {
        let (pack, _) = mode.split_once(':')?;
        self.pack(pack)
    }

    /// Whether `pack` builds on no game at all, or on one that `game` is or builds on.
    pub(super) fn is_aimed_at(&self, pack: &Pack, game: &Pack) -> bool {
        let mut its_games = pack.builds_on.iter().filter(|id| self.packs[*id].is_game()).peekable();
        its_games.peek().is_none() || its_games.any(|id| game.builds_on(id))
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
