//! Which pack to leave out for an error.
//!
//! It is not always the one whose text the error points at: a mod can make a game's own field wrong by changing
//! another. So that pack is tried by itself, and if it is sound, the load order is bisected for the one that brings
//! the error.

use super::assemble::build;
use crate::{
    common::{Diagnostic, Diagnostics},
    packs::{BuildPlan, Pack},
};
use std::collections::HashMap;

/// Some of the plan's packs, by the index of the last.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PackSubset {
    /// That pack, and those that it builds on.
    WithDependencies(usize),
    /// That pack, and all before it.
    Prefix(usize),
}

pub struct Blame<'a> {
    plan: &'a BuildPlan<'a>,
    results: HashMap<PackSubset, Diagnostics>,
}

impl<'a> Blame<'a> {
    pub fn new(plan: &'a BuildPlan<'a>) -> Self {
        Self { plan, results: HashMap::new() }
    }

    /// The pack at fault, or none if a `--set` is. Where `error` didn't mention that pack, it now does.
    pub fn find(&mut self, error: &mut Diagnostic) -> Option<&'a Pack> {
        let BuildPlan { packs, sets, .. } = self.plan;
        let places = || error.notes.iter().map(|(place, _)| place).chain([&error.place]);
        if !sets.is_empty() && places().any(|place| place.pack.is_none()) {
            return None;
        }
        let mentioned = packs.iter().rposition(|pack| places().any(|place| place.pack.as_ref() == Some(pack.id())));
        let culprit =
            mentioned.filter(|&pack| self.reproduces(error, PackSubset::WithDependencies(pack))).unwrap_or_else(|| {
                let suspects: Vec<_> = (mentioned.unwrap_or(0)..packs.len()).collect();
                mentioned.unwrap_or(0)
                    + suspects.partition_point(|&last| !self.reproduces(error, PackSubset::Prefix(last)))
            });
        let pack = *packs.get(culprit)?;
        if mentioned != Some(culprit) {
            error.notes.push((pack.span("id", "").place(), format!("this arises once `{}` is loaded", pack.id())));
        }
        Some(pack)
    }

    fn reproduces(&mut self, error: &Diagnostic, subset: PackSubset) -> bool {
        let plan = self.plan;
        let (PackSubset::WithDependencies(last) | PackSubset::Prefix(last)) = subset;
        let takes_part = |pack: &&Pack| subset == PackSubset::Prefix(last) || plan.packs[last].builds_on(pack.id());
        // No later pack, and no `--set`, is there to take the blame.
        if last + 1 == plan.packs.len() && plan.sets.is_empty() {
            return true;
        }
        let attempt = || {
            build(&BuildPlan {
                packs: plan.packs[..=last].iter().copied().filter(takes_part).collect(),
                sets: Vec::new(),
                ..*plan
            })
            .1
        };
        let mut found = self.results.entry(subset).or_insert_with(attempt).errors();
        found.any(|found| found.message == error.message && found.place.pack == error.place.pack)
    }
}
