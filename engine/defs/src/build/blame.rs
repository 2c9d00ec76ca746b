//! Which packs to leave out for the errors of a build.
//!
//! It is not always the one whose text an error points at: a mod can make a game's own field wrong by changing
//! another. One pack's error can also hide those of hundreds more. So packs are tried out in small builds, and the
//! whole is built again only a few times, however many of them are broken.

use super::{
    assemble::{Trial, try_out},
    roster::Roster,
};
use crate::{
    common::{Diagnostic, Diagnostics, Place, limits},
    packs::{BuildPlan, Origin},
};
use indexmap::IndexMap;
use std::{collections::BTreeSet, iter, slice};

/// A way of finding culprits.
#[derive(Clone, Copy)]
enum Search {
    /// Each pack that an error mentions is tried with only what it depends on.
    Mentioned,
    /// Every pack is tried with only what it depends on.
    Alone,
    /// Packs are added to those that work together, and only what the newcomers can have broken is read.
    Together,
    /// The same, but everything is read. What is left after this has no errors.
    Thorough,
}

/// The searches in the order in which they are made, from the quickest to the surest.
const SEARCHES: [Search; 5] = [Search::Mentioned, Search::Mentioned, Search::Alone, Search::Together, Search::Thorough];

/// How many groups a failing group of packs is split into. A small build takes about as long for this many as for one.
const GROUPS: usize = 16;

/// The work that one search for packs that clash with others may do. Past it, those not yet tried are left out.
const CLASH_WORK: usize = 8 * limits::VALUES;

/// What a trial that passes the limit on values counts as, since those after it are likely to pass it too.
const OVERRUN_WORK: usize = CLASH_WORK / 3;

/// Follows the failed builds of one plan.
pub struct Blame<'a> {
    roster: Roster<'a>,
    searches: slice::Iter<'static, Search>,
    /// All that has been found so far, by place and message, since a smaller build may suggest another name.
    found: IndexMap<(Place, String), Diagnostic>,
}

impl<'a> Blame<'a> {
    pub fn new(plan: &BuildPlan<'a>) -> Self {
        Self { roster: Roster::new(plan), searches: SEARCHES.iter(), found: IndexMap::new() }
    }

    /// Removes from `plan` something that is to blame for the errors in `found`, which came from building it, and every
    /// pack that needs what was removed.
    pub fn remove_culprits(&mut self, plan: &mut BuildPlan<'a>, found: Diagnostics) {
        let mentioned: BTreeSet<_> =
            found.errors().flat_map(places).filter_map(|place| self.roster.place_of(place.pack.as_ref()?)).collect();
        self.record(found);

        let mut unreadable = self.roster.remaining();
        unreadable.retain(|&place| self.roster.pack(place).diagnostics.has_errors());
        if !unreadable.is_empty() {
            self.leave_out(&unreadable);
        } else if !plan.sets.is_empty() && !self.try_out(plan, &self.roster.remaining(), None).diagnostics.has_errors()
        {
            plan.sets.clear();
        } else {
            while self.roster.remaining().len() == plan.packs.len() {
                match self.searches.next() {
                    Some(Search::Mentioned) => {
                        self.sift(plan, &self.roster.with_dependencies(mentioned.iter().copied()))
                    }
                    Some(Search::Alone) => self.sift(plan, &self.roster.remaining()),
                    Some(Search::Together) => self.admit(plan, true),
                    Some(Search::Thorough) => self.admit(plan, false),
                    None => self.give_up(&self.roster.remaining()),
                }
            }
        }
        plan.packs = self.roster.remaining().into_iter().map(|place| self.roster.pack(place)).collect();
    }

    /// The diagnostics of the failed builds with notes on the blame, and a warning for each pack that needed a culprit.
    pub fn into_diagnostics(self) -> impl Iterator<Item = Diagnostic> {
        self.found.into_values()
    }

    /// Leaves out each of `suspects` that fails with only what it depends on. Groups are tried first.
    fn sift(&mut self, plan: &BuildPlan, suspects: &[usize]) {
        for group in suspects.chunks(suspects.len().div_ceil(GROUPS).max(1)) {
            let group: Vec<_> = group.iter().copied().filter(|&place| self.roster.is_in(place)).collect();
            if group.is_empty() {
                continue;
            }
            let packs = self.roster.with_dependencies(group.iter().copied());
            let found = self.try_out(plan, &packs, Some(&group)).diagnostics;
            match group[..] {
                _ if !found.has_errors() => {}
                [culprit] => self.convict(culprit, &found),
                _ => self.sift(plan, &group),
            }
        }
    }

    /// Leaves out each pack that fails with those admitted before it. The bundled packs go first, so that a mod can't
    /// displace a game. Packs are tried in batches, which grow while they work and shrink when they don't.
    fn admit(&mut self, plan: &BuildPlan, focused: bool) {
        let mut waiting = self.roster.remaining();
        waiting.sort_by_key(|&place| self.roster.pack(place).origin != Origin::Bundled);
        let mut admitted = Vec::new();
        let mut work = 0;
        let mut size = 1;
        while !waiting.is_empty() {
            if work > CLASH_WORK {
                return self.give_up(&waiting);
            }
            let batch = &waiting[..size.min(waiting.len())];
            let packs = self.roster.with_dependencies(admitted.iter().chain(batch).copied());
            let trial = self.try_out(plan, &packs, focused.then_some(batch));
            work += if trial.work > limits::VALUES { OVERRUN_WORK } else { trial.work };
            if !trial.diagnostics.has_errors() {
                admitted = packs;
                size *= 2;
            } else if let [culprit] = *batch {
                self.convict(culprit, &trial.diagnostics);
            } else {
                size = batch.len() / 2;
            }
            waiting.retain(|place| self.roster.is_in(*place) && admitted.binary_search(place).is_err());
        }
    }

    /// Leaves out all of `untried`, with one error for the lot.
    fn give_up(&mut self, untried: &[usize]) {
        let Some(&first) = untried.first() else { return };
        let first = self.roster.pack(first);
        let message = format!(
            "these packs are too many or clash too often to load together, so the last {} are left out, from `{}` on",
            untried.len(),
            first.id()
        );
        self.record([first.id_span().error(message).help("switch some packs off")]);
        for &place in &untried[1..] {
            let pack = self.roster.pack(place);
            self.record([pack.id_span().warning(format!("`{}` is left out, along with `{}`", pack.id(), first.id()))]);
        }
        self.leave_out(untried);
    }

    /// Tries out the packs at `places` without any `--set`.
    fn try_out(&self, plan: &BuildPlan, places: &[usize], focus: Option<&[usize]>) -> Trial {
        let packs = places.iter().map(|&place| self.roster.pack(place)).collect();
        let focus = focus.map(|places| places.iter().map(|&place| &**self.roster.pack(place).id()).collect());
        try_out(&BuildPlan { packs, sets: Vec::new(), ..*plan }, focus.as_ref())
    }

    /// Leaves out `culprit` for the errors in `found`. Each that doesn't mention it gets a note that does.
    fn convict(&mut self, culprit: usize, found: &Diagnostics) {
        let pack = self.roster.pack(culprit);
        for error in found.errors() {
            let kept = self.found.entry((error.place.clone(), error.message.clone())).or_insert_with(|| error.clone());
            if places(kept).all(|place| place.pack.as_ref() != Some(pack.id())) {
                kept.notes.push((pack.id_span().place(), format!("this arises once `{}` is loaded", pack.id())));
            }
        }
        self.leave_out(&[culprit]);
    }

    fn leave_out(&mut self, places: &[usize]) {
        let warnings = self.roster.leave_out(places);
        self.record(warnings);
    }

    fn record(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.found.entry((diagnostic.place.clone(), diagnostic.message.clone())).or_insert(diagnostic);
        }
    }
}

/// The place of `error`, and those of its notes.
fn places(error: &Diagnostic) -> impl Iterator<Item = &Place> {
    iter::once(&error.place).chain(error.notes.iter().map(|(place, _)| place))
}
