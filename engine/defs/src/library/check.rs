//! Checking the hall's content and that of every mode.
//!
//! If each of hundreds of mods brings a mode, to build every mode from every mod would take the square of their number.
//! So that is done only up to a budget. Each further mode is checked with just the packs that define and patch it.

use super::open::Library;
use crate::{
    build::{BuildOutput, try_out},
    common::{Diagnostic, Diagnostics},
    packs::{BuildPlan, DecodeCache, Pack},
    parse::Node,
    types::{Content, Def, ModeDef},
};
use std::{
    collections::{BTreeSet, HashSet},
    sync::Arc,
};

/// How many definitions and patches may go into the modes that are built from all of their packs. It is enough for
/// some dozens of modes of a game with some dozens of mods.
const WHOLE_MODES_BUDGET: usize = 20_000;

/// If the hall leaves out more packs than this, they are not tried again in each mode.
const MOST_RETRIED: usize = 16;

impl Library {
    /// What is wrong in the hall's content or in that of any mode, with what `inspect` finds in each.
    pub fn check(&self, inspect: impl Fn(Arc<Content>) -> Vec<Diagnostic>) -> Diagnostics {
        let decode_cache = DecodeCache::default();
        let plan = |mode, packs| BuildPlan { decode_cache: Some(&decode_cache), ..self.plan(mode, packs) };
        // The first failed attempt is inspected too, so that one run also finds the errors in the scripts of a pack
        // that is left out.
        let mut first_failure = None;
        let (output, mut diagnostics) = self.build_without_errors(plan(None, self.packs_for(None)), |content| {
            first_failure.get_or_insert(content);
        });
        let BuildOutput { content, drafts, .. } = output;
        if let Some(content) = first_failure {
            diagnostics.extend(inspect(Arc::new(content)));
        }
        let hall = Arc::new(content);
        diagnostics.extend(inspect(hall.clone()));

        let in_hall: HashSet<_> = hall.packs.iter().map(|pack| &pack.id).collect();
        let retries = self.order.len() - in_hall.len() <= MOST_RETRIED;
        let mut checked = HashSet::new();
        let mut spent = 0;
        for (id, _) in hall.all::<ModeDef>() {
            let mode = &hall[id];
            let patches = drafts.mode_patches.get(&mode.id).map_or(&[][..], Vec::as_slice);
            let mut packs;
            if spent < WHOLE_MODES_BUDGET {
                packs = self.packs_for(Some(&mode.id));
                packs.retain(|pack| retries || in_hall.contains(pack.id()));
                // Modes that have the same packs have the same content, except for those with patches of their own.
                if patches.is_empty() && !checked.insert(packs.iter().map(|pack| pack.id()).collect::<Vec<_>>()) {
                    continue;
                }
                spent += packs.iter().map(|pack| pack.definitions.nodes.len()).sum::<usize>();
            } else {
                let authors = self.authors(mode, patches);
                let built_on = authors.iter().flat_map(|id| &self.packs[*id].builds_on);
                packs = self.with_needs(built_on.filter(|id| in_hall.contains(id)).map(|id| &self.packs[id]));
                let found = try_out(&plan(Some(&mode.id), packs.clone()), Some(&authors)).diagnostics;
                if !found.has_errors() && !patches.iter().any(names_scripts) {
                    diagnostics.extend(found);
                    continue;
                }
            }
            let (output, found) = self.build_without_errors(plan(Some(&mode.id), packs), drop);
            diagnostics.extend(found);
            diagnostics.extend(inspect(Arc::new(output.content)));
        }
        diagnostics
    }

    /// The pack that defines `mode`, and those that wrote its `patches` and are part of its content.
    fn authors<'a>(&self, mode: &'a Def, patches: &'a [Node]) -> BTreeSet<&'a str> {
        let game: &Pack = &self.packs[&mode.pack];
        let patchers = patches.iter().map(|patch| patch.span.pack());
        patchers.filter(|id| self.is_aimed_at(&self.packs[*id], game)).chain([&mode.pack]).map(Arc::as_ref).collect()
    }
}

/// Whether `patch` may bring in a script that the hall does not run.
fn names_scripts(patch: &Node) -> bool {
    patch.child("script").is_some() || patch.child("behaviours").is_some()
}
