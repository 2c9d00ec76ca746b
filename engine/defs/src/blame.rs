//! Which pack to leave out for an error.
//!
//! It is not always the one whose text the error points at: a mod can make a game's own field wrong by changing
//! another. So that pack is tried by itself, and if it is sound, the load order is bisected for the one that brings
//! the error.

use crate::{
    build::{Plan, build},
    diagnostic::{Diagnostic, Diagnostics},
    pack::Pack,
};
use std::collections::HashMap;

/// Some of the plan's packs, by the index of the last.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trial {
    /// That pack, and those that it builds on.
    Alone(usize),
    /// That pack, and all before it.
    UpTo(usize),
}

pub struct Blame<'a> {
    plan: &'a Plan<'a>,
    trials: HashMap<Trial, Diagnostics>,
}

impl<'a> Blame<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        Self { plan, trials: HashMap::new() }
    }

    /// The pack at fault, or none if a `--set` is. Where `error` didn't mention that pack, it now does.
    pub fn find(&mut self, error: &mut Diagnostic) -> Option<&'a Pack> {
        let Plan { packs, sets, .. } = self.plan;
        let places = || error.notes.iter().map(|(place, _)| place).chain([&error.place]);
        if !sets.is_empty() && places().any(|place| place.pack.is_none()) {
            return None;
        }
        let mentioned = packs.iter().rposition(|pack| places().any(|place| place.pack.as_ref() == Some(pack.id())));
        let culprit = mentioned.filter(|&pack| self.arises(error, Trial::Alone(pack))).unwrap_or_else(|| {
            let suspects: Vec<_> = (mentioned.unwrap_or(0)..packs.len()).collect();
            mentioned.unwrap_or(0) + suspects.partition_point(|&last| !self.arises(error, Trial::UpTo(last)))
        });
        let pack = *packs.get(culprit)?;
        if mentioned != Some(culprit) {
            error.notes.push((pack.span("id", "").place(), format!("this arises once `{}` is loaded", pack.id())));
        }
        Some(pack)
    }

    fn arises(&mut self, error: &Diagnostic, trial: Trial) -> bool {
        let plan = self.plan;
        let (Trial::Alone(last) | Trial::UpTo(last)) = trial;
        let takes_part = |pack: &&Pack| trial == Trial::UpTo(last) || plan.packs[last].builds_on(pack.id());
        // No later pack, and no `--set`, is there to take the blame.
        if last + 1 == plan.packs.len() && plan.sets.is_empty() {
            return true;
        }
        let attempt = || {
            build(&Plan {
                packs: plan.packs[..=last].iter().copied().filter(takes_part).collect(),
                sets: Vec::new(),
                ..*plan
            })
            .1
        };
        let mut found = self.trials.entry(trial).or_insert_with(attempt).errors();
        found.any(|found| found.message == error.message && found.place.pack == error.place.pack)
    }
}
