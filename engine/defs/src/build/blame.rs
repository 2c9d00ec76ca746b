//! Which packs to leave out for the errors of a build.
//!
//! It is not always the one whose text an error points at: a mod can make a game's own field wrong by changing
//! another. One pack's error can also hide those of hundreds more. So packs are tried out in small builds, and the
//! whole is built again only a few times, however many of them are broken.

use super::{assemble::Trial, roster::Roster, weight::Overflow};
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

/// The searches in the order in which they are made, from the quickest on. Every later one is thorough.
const SEARCHES: [Search; 4] = [Search::Mentioned, Search::Mentioned, Search::Alone, Search::Together];

/// How many groups a failing group of packs is split into. A small build takes about as long for this many as for one.
const GROUPS: usize = 16;

/// How often the packs are weighed in the hope that few have to go. After that, all that don't fit go at once.
const MOST_WEIGHINGS: usize = 4;

/// Follows the failed builds of one plan.
pub struct Blame<'a> {
    roster: Roster<'a>,
    searches: slice::Iter<'static, Search>,
    /// How often the packs have been weighed.
    weighings: usize,
    /// All that has been found so far, by place and message, since a smaller build may suggest another name.
    found: IndexMap<(Place, String), Diagnostic>,
}

impl<'a> Blame<'a> {
    pub fn new(plan: &BuildPlan<'a>) -> Self {
        Self { roster: Roster::new(plan), searches: SEARCHES.iter(), weighings: 0, found: IndexMap::new() }
    }

    /// Removes from `plan` something that is to blame for the errors of `failed`, which came from building it, and every
    /// pack that needs what was removed.
    pub fn remove_culprits(&mut self, plan: &mut BuildPlan<'a>, failed: Trial) {
        let mentioned = failed.diagnostics.errors().flat_map(places);
        let mentioned: BTreeSet<_> = mentioned.filter_map(|place| self.roster.author_of(place)).collect();
        let remaining = self.roster.remaining();
        let mut unreadable = remaining.clone();
        unreadable.retain(|&place| self.roster.pack(place).diagnostics.has_errors());
        let overran = failed.overran();
        let sets_are_wrong = unreadable.is_empty()
            && !plan.sets.is_empty()
            && !self.roster.try_out(plan, &remaining, None).diagnostics.has_errors();
        // The limit on values is passed in whichever pack is being read just then, which may have little part in it.
        if sets_are_wrong || !overran {
            self.record(failed.diagnostics);
        }

        if !unreadable.is_empty() {
            self.leave_out(&unreadable);
        } else if sets_are_wrong {
            plan.sets.clear();
        } else if overran {
            self.search(plan, Search::Mentioned, &mentioned);
            if self.roster.remaining() == remaining {
                self.leave_out_largest(plan);
            }
        }
        while !sets_are_wrong && self.roster.remaining() == remaining {
            let search = self.searches.next().copied().unwrap_or(Search::Thorough);
            self.search(plan, search, &mentioned);
        }
        plan.packs = self.roster.remaining().into_iter().map(|place| self.roster.pack(place)).collect();
    }

    /// The diagnostics of the failed builds with notes on the blame, and a warning for each pack that needed a culprit.
    pub fn into_diagnostics(self) -> impl Iterator<Item = Diagnostic> {
        self.found.into_values()
    }

    fn search(&mut self, plan: &BuildPlan, search: Search, mentioned: &BTreeSet<usize>) {
        match search {
            Search::Mentioned => self.sift(plan, &self.roster.with_dependencies(mentioned.iter().copied())),
            Search::Alone => self.sift(plan, &self.roster.remaining()),
            Search::Together => self.admit(plan, true),
            Search::Thorough => self.admit(plan, false),
        }
    }

    /// Leaves out each of `suspects` that fails with only what it depends on. Groups are tried first.
    fn sift(&mut self, plan: &BuildPlan, suspects: &[usize]) {
        for group in suspects.chunks(suspects.len().div_ceil(GROUPS).max(1)) {
            let group: Vec<_> = group.iter().copied().filter(|&place| self.roster.is_in(place)).collect();
            if group.is_empty() {
                continue;
            }
            let packs = self.roster.with_dependencies(group.iter().copied());
            let found = self.roster.try_out(plan, &packs, Some(&group)).diagnostics;
            match group[..] {
                _ if !found.has_errors() => {}
                [suspect] => match self.repairers(plan, suspect, &found) {
                    Some(repairers) => self.roster.add_dependencies(suspect, repairers),
                    None => self.convict(self.culprit(plan, suspect, &found), &found),
                },
                _ => self.sift(plan, &group),
            }
        }
    }

    /// Packs whose patches put right all the errors that were `found` in `suspect`, if there are such.
    fn repairers(&self, plan: &BuildPlan, suspect: usize, found: &Diagnostics) -> Option<Vec<usize>> {
        let mut team = vec![suspect];
        let mut errors = found.errors().count();
        for patcher in self.roster.patchers(suspect) {
            team.push(patcher);
            let packs = self.roster.with_dependencies(team.iter().copied());
            match self.roster.try_out(plan, &packs, Some(&team)).diagnostics.errors().count() {
                0 => return Some(team.split_off(1)),
                fewer if fewer < errors => errors = fewer,
                _ => drop(team.pop()),
            }
        }
        None
    }

    /// Leaves out each pack that fails with those admitted before it. The bundled packs go first, so that a mod can't
    /// displace a game. Packs are tried in batches, which grow while they work and shrink when they don't.
    fn admit(&mut self, plan: &BuildPlan, focused: bool) {
        let mut waiting = self.roster.remaining();
        waiting.sort_by_key(|&place| self.roster.pack(place).origin != Origin::Bundled);
        let mut admitted = Vec::new();
        let mut size = 1;
        while !waiting.is_empty() {
            let batch = &waiting[..size.min(waiting.len())];
            let packs = self.roster.with_dependencies(admitted.iter().chain(batch).copied());
            let found = self.roster.try_out(plan, &packs, focused.then_some(batch)).diagnostics;
            if !found.has_errors() {
                admitted = packs;
                size *= 2;
            } else if let [suspect] = *batch {
                self.convict(self.culprit(plan, suspect, &found), &found);
            } else {
                size = batch.len() / 2;
            }
            waiting.retain(|place| self.roster.is_in(*place) && admitted.binary_search(place).is_err());
        }
    }

    /// Who is to blame for what was `found` in trying `suspect`. It is the suspect, unless packs depend on each other in
    /// a circle and so can only be tried together. Of those, it is the one where the error is written, or one whose
    /// patch has broken that.
    fn culprit(&self, plan: &BuildPlan, suspect: usize, found: &Diagnostics) -> usize {
        let tried = self.roster.with_dependencies([suspect]);
        let is_unproven = |place: &usize| {
            tried.contains(place) && (*place >= suspect || self.roster.with_dependencies([*place]).contains(&suspect))
        };
        let writers: BTreeSet<_> = found.errors().filter_map(|error| self.roster.author_of(&error.place)).collect();
        let writer = writers.into_iter().find(is_unproven).unwrap_or(suspect);
        let has_broken_it = |&patcher: &usize| {
            let mut others = tried.clone();
            others.retain(|&place| place != patcher);
            !self.roster.patchers(patcher).any(|place| place == writer)
                && !self.roster.try_out(plan, &others, Some(&[writer])).diagnostics.has_errors()
        };
        self.roster.patchers(writer).filter(is_unproven).find(has_broken_it).unwrap_or(writer)
    }

    /// Leaves out the packs that there is no room for under the limit on values, with one error for the lot.
    fn leave_out_largest(&mut self, plan: &BuildPlan) {
        self.weighings += 1;
        let overflow = Overflow::find(&self.roster, plan);
        let largest = if self.weighings > MOST_WEIGHINGS { overflow.packs } else { overflow.certain };
        let Some((&first, others)) = largest.split_first() else { return };
        let first = self.roster.pack(first);
        let outcome = match largest.len() {
            1 => format!("`{}` is left out", first.id()),
            count => format!("the {count} largest are left out, from `{}` on", first.id()),
        };
        let message = format!("together the packs pass the limit of {} values, so {outcome}", limits::VALUES);
        self.record([first.id_span().error(message).help("switch some packs off")]);
        for &place in others {
            let pack = self.roster.pack(place);
            self.record([pack.id_span().warning(format!("`{}` is left out, along with `{}`", pack.id(), first.id()))]);
        }
        self.leave_out(&largest);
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
