//! Checking the hall's content and that of every mode.
//!
//! Hundreds of mods may each bring a mode with patches of its own. Every such mode is merged from all of its packs, but
//! past a budget only what its patches can have changed is read again.

use super::open::Library;
use crate::{
    build::{BuildOutput, try_out},
    common::{Diagnostic, Diagnostics, is_test, limits},
    packs::{BuildPlan, DecodeCache, Origin, Pack},
    parse::Node,
    types::{Content, Def, ModeDef},
};
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// How many definitions and patches are read for modes before any is spared. It is enough for some dozens of modes of a
/// game with some dozens of mods.
const WHOLE_MODES_BUDGET: usize = 20_000;

/// The fields by which a patch reaches beyond the definitions that it changes: to what names them, to the scripts that
/// run, or to the buttons of other actions.
const FAR_REACHING: [&str; 7] = ["abstract", "disabled", "like", "script", "behaviours", "buttons", "contexts"];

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
        let mut checked_unpatched = HashSet::new();
        // For each set of packs, whether a mode that has them can be checked by its patches alone.
        let mut is_settled = HashMap::new();
        let mut spent = 0;
        for (id, _) in hall.all::<ModeDef>() {
            let mode = &hall[id];
            let patches = drafts.mode_patches.get(&mode.id).map_or(&[][..], Vec::as_slice);
            // A pack that the hall left out has failed the check already, but its patches for a mode are still unread.
            let packs = self.packs_for(Some(&mode.id)).into_iter();
            let packs = self.with_needs(packs.filter(|pack| in_hall.contains(pack.id()) || has_patch_for(pack, mode)));
            let ids: Vec<_> = packs.iter().map(|pack| pack.id()).collect();
            // Modes that have the same packs have the same content, except for those with patches of their own.
            if patches.is_empty() && ids.iter().all(|id| in_hall.contains(id)) && !checked_unpatched.insert(ids.clone())
            {
                continue;
            }
            if spent > WHOLE_MODES_BUDGET && !patches.iter().any(reaches_far) && is_settled.get(&ids) == Some(&true) {
                let authors = patches.iter().map(|patch| &**patch.span.pack()).collect();
                let found = try_out(&plan(Some(&mode.id), packs.clone()), Some(&authors)).diagnostics;
                if !found.has_errors() {
                    diagnostics.extend(found);
                    continue;
                }
            }
            if spent > limits::CHECKED {
                diagnostics.push(self.unchecked(mode));
                continue;
            }
            spent += packs.iter().map(|pack| pack.definitions.nodes.len()).sum::<usize>();
            if spent > WHOLE_MODES_BUDGET && !patches.is_empty() {
                is_settled.entry(ids).or_insert_with(|| {
                    !packs.iter().any(|pack| !in_hall.contains(pack.id()) || may_read_content(pack))
                        && !try_out(&plan(None, packs.clone()), None).diagnostics.has_errors()
                });
            }
            let (output, found) = self.build_without_errors(plan(Some(&mode.id), packs), drop);
            diagnostics.extend(found);
            diagnostics.extend(inspect(Arc::new(output.content)));
        }
        diagnostics
    }

    /// The error for a `mode` that comes after the limit has been passed.
    fn unchecked(&self, mode: &Def) -> Diagnostic {
        let Def { id, pack, .. } = mode;
        let limit = limits::CHECKED;
        let message =
            format!("`{id}` is not checked: the modes before it pass the limit of {limit} definitions and patches");
        let help =
            format!("name fewer packs at a time, as in `gloaming check {pack}`, or try it with `gloaming sim {id}`");
        self.packs[pack].id_span().error(message).help(help)
    }
}

/// Whether `pack` has a patch that is limited to `mode`.
fn has_patch_for(pack: &Pack, mode: &Def) -> bool {
    let mut modes = pack.definitions.nodes.iter().filter_map(|node| node.get("mode"));
    modes.any(|name| name.text().is_some_and(|text| name.span.qualify(text) == *mode.id))
}

fn reaches_far(patch: &Node) -> bool {
    FAR_REACHING.iter().any(|field| patch.child(field).is_some())
}

/// Whether `pack` is a mod with a script whose top level may fail on a value that a mode has patched.
fn may_read_content(pack: &Pack) -> bool {
    pack.origin != Origin::Bundled
        && pack.scripts.iter().any(|(key, file)| !is_test(key) && file.text.contains("content"))
}
