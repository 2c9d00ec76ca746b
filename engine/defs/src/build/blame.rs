//! Which pack to leave out for an error.
//!
//! It is not always the one whose text the error points at: a mod can make a game's own field wrong by changing
//! another. So that pack is first built by itself. If the error doesn't appear, the load order is bisected for the
//! pack that brings it.

use super::assemble::build;
use crate::{
    common::{Diagnostic, Diagnostics, Place},
    packs::{BuildPlan, Pack, left_out_warning},
};
use std::{
    collections::{BTreeSet, HashMap},
    iter,
    sync::Arc,
};

/// Removes from `plan` whatever is to blame for the errors in `found`, which came from building it, and every pack
/// that needs what was removed. Returns `found` with notes on the blame, and a warning for each such pack.
pub fn remove_culprits(plan: &mut BuildPlan, found: Diagnostics) -> Diagnostics {
    let mut removed: BTreeSet<_> =
        plan.packs.iter().filter(|pack| pack.diagnostics.has_errors()).map(|pack| pack.id().clone()).collect();
    let mut set_is_to_blame = false;
    let mut diagnostics = Diagnostics::default();
    let mut blame = Blame { plan, results: HashMap::new() };
    for mut diagnostic in found {
        if diagnostic.is_error() {
            if let Some(pack) = blame.find(&mut diagnostic) {
                removed.insert(pack.id().clone());
            } else {
                set_is_to_blame = true;
            }
        }
        diagnostics.push(diagnostic);
    }

    if set_is_to_blame {
        plan.sets.clear();
    }
    plan.packs.retain(|pack| !removed.contains(pack.id()));
    while let Some((index, missing)) = first_with_missing_need(&plan.packs, &removed) {
        let pack = plan.packs.remove(index);
        diagnostics.push(left_out_warning(pack, &missing));
        removed.insert(pack.id().clone());
    }
    diagnostics
}

/// The index of the first of `packs` that needs one of `removed`, and the id of the one that it needs.
fn first_with_missing_need(packs: &[&Pack], removed: &BTreeSet<Arc<str>>) -> Option<(usize, Arc<str>)> {
    for (index, pack) in packs.iter().enumerate() {
        if let Some(missing) = pack.needs.intersection(removed).next() {
            return Some((index, missing.clone()));
        }
    }
    None
}

/// Some of the plan's packs, given by the index of the last of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PackSubset {
    /// That pack, and those that it builds on.
    WithDependencies(usize),
    /// That pack, and all before it.
    Prefix(usize),
}

impl PackSubset {
    fn last(self) -> usize {
        match self {
            Self::WithDependencies(last) | Self::Prefix(last) => last,
        }
    }

    /// Builds these packs of `plan`, without any `--set`.
    fn diagnostics(self, plan: &BuildPlan) -> Diagnostics {
        let mut packs = plan.packs[..=self.last()].to_vec();
        if let Self::WithDependencies(last) = self {
            packs.retain(|pack| plan.packs[last].builds_on(pack.id()));
        }
        let (_, diagnostics) = build(&BuildPlan { packs, sets: Vec::new(), ..*plan });
        diagnostics
    }
}

struct Blame<'a> {
    plan: &'a BuildPlan<'a>,
    /// The diagnostics of each subset that has been built.
    results: HashMap<PackSubset, Diagnostics>,
}

impl<'a> Blame<'a> {
    /// The pack to blame for `error`, or none if a `--set` is. If the error doesn't mention that pack, it gets a note.
    fn find(&mut self, error: &mut Diagnostic) -> Option<&'a Pack> {
        let BuildPlan { packs, sets, .. } = self.plan;
        if !sets.is_empty() && places(error).any(|place| place.pack.is_none()) {
            return None;
        }
        let last_mentioned = packs.iter().rposition(|pack| mentions(error, pack));
        if let Some(index) = last_mentioned
            && self.reproduces(error, PackSubset::WithDependencies(index))
        {
            return Some(packs[index]);
        }

        let first_suspect = last_mentioned.unwrap_or(0);
        let suspects: Vec<_> = (first_suspect..packs.len()).collect();
        let cleared = suspects.partition_point(|&last| !self.reproduces(error, PackSubset::Prefix(last)));
        let culprit = first_suspect + cleared;
        // If all the packs together don't bring the error, then a `--set` does.
        let pack = *packs.get(culprit)?;
        if last_mentioned != Some(culprit) {
            error.notes.push((pack.id_span().place(), format!("this arises once `{}` is loaded", pack.id())));
        }
        Some(pack)
    }

    /// Whether building only `subset` gives `error` too.
    fn reproduces(&mut self, error: &Diagnostic, subset: PackSubset) -> bool {
        let plan = self.plan;
        // With no later pack and no `--set` to blame, there is no need to build.
        if subset.last() + 1 == plan.packs.len() && plan.sets.is_empty() {
            return true;
        }
        let found = self.results.entry(subset).or_insert_with(|| subset.diagnostics(plan));
        found.errors().any(|other| other.message == error.message && other.place.pack == error.place.pack)
    }
}

/// The place of `error`, and those of its notes.
fn places(error: &Diagnostic) -> impl Iterator<Item = &Place> {
    iter::once(&error.place).chain(error.notes.iter().map(|(place, _)| place))
}

fn mentions(error: &Diagnostic, pack: &Pack) -> bool {
    places(error).any(|place| place.pack.as_ref() == Some(pack.id()))
}
