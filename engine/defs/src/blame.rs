//! Which pack to leave out for an error.
//!
//! It is not always the one whose text the error points at: a mod can make a game's own field wrong by changing
//! another. So packs are added back in load order, and the one that brings the error is at fault.

use crate::{
    build::{Plan, build},
    diagnostic::{Diagnostic, Diagnostics},
    pack::Pack,
};
use std::collections::HashMap;

pub struct Blame<'a> {
    plan: &'a Plan<'a>,
    /// What is wrong when the pack with this index is the last.
    trials: HashMap<usize, Diagnostics>,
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
        let culprit = (mentioned.unwrap_or(0)..packs.len()).find(|&last| self.arises(error, last))?;
        let pack = packs[culprit];
        if mentioned != Some(culprit) {
            error.notes.push((pack.span("id", "").place(), format!("this arises once `{}` is loaded", pack.id())));
        }
        Some(pack)
    }

    fn arises(&mut self, error: &Diagnostic, last: usize) -> bool {
        let plan = self.plan;
        if last + 1 == plan.packs.len() && plan.sets.is_empty() {
            return true;
        }
        let trial = || build(&Plan { packs: plan.packs[..=last].to_vec(), sets: Vec::new(), ..*plan }).1;
        let mut found = self.trials.entry(last).or_insert_with(trial).errors();
        found.any(|found| found.message == error.message && found.place.pack == error.place.pack)
    }
}
