//! Patches that change every definition of a kind.
//!
//! Hundreds of mods may each bring some enemies and a patch of all enemies. To lay each patch over each enemy would
//! take the product of the two. So the patches that a definition gets are first folded into as few as will do the
//! same, and those serve every definition that gets the same patches.

use super::{
    draft::Draft,
    kind::KindInfo,
    merger::{Merger, WRITE_COST, record_history},
};
use crate::{
    common::{Reporter, Span},
    parse::{Fields, Node, NodeData},
};
use std::{collections::HashMap, sync::Arc};

/// A `Patch(all: …)`, which changes every definition of a kind, or those of them that have a tag.
pub struct BulkPatch {
    /// Where the kind is named.
    pub kind: Span,
    pub tagged: Option<Arc<str>>,
    pub fields: Node,
}

/// The `all:` patches of one build.
#[derive(Default)]
pub struct BulkPatches<'a> {
    /// The patches of each kind in load order, by the kind's address in memory.
    by_kind: HashMap<*const KindInfo, KindPatches<'a>>,
}

#[derive(Default)]
struct KindPatches<'a> {
    patches: Vec<&'a BulkPatch>,
    any_tagged: bool,
    /// Each choice of them that has been made so far, by their indexes.
    selections: HashMap<Vec<usize>, Selection<'a>>,
}

/// The patches that some definitions get.
pub struct Selection<'a> {
    /// The fields of each, as they are written.
    pub written: Vec<&'a Node>,
    /// Fields that have the same effect.
    pub folded: Vec<Node>,
    /// How many definitions have got them so far.
    pub uses: usize,
}

impl<'a> BulkPatches<'a> {
    /// Adds `patch`, which is for `kind`, after the others.
    pub fn push(&mut self, kind: &Arc<KindInfo>, patch: &'a BulkPatch) {
        let own = self.by_kind.entry(Arc::as_ptr(kind)).or_default();
        own.any_tagged |= patch.tagged.is_some();
        own.patches.push(patch);
    }

    /// The patches that `draft` gets, unless there are none for its kind.
    pub fn select(&mut self, draft: &Draft, reporter: &Reporter) -> Option<&Selection<'a>> {
        let own = self.by_kind.get_mut(&Arc::as_ptr(draft.kind.as_ref()?))?;
        reporter.charge(own.patches.len(), &draft.span);
        let indexes = own.indexes_for(draft, reporter);
        let selection = own.selections.entry(indexes).or_insert_with_key(|indexes| {
            let written: Vec<_> = indexes.iter().map(|&index| &own.patches[index].fields).collect();
            Selection { folded: fold_all(&written, reporter), written, uses: 0 }
        });
        selection.uses += 1;
        Some(selection)
    }
}

impl KindPatches<'_> {
    /// The indexes of those that select `draft`. One patch may give it the tag that a later one selects by.
    fn indexes_for(&self, draft: &Draft, reporter: &Reporter) -> Vec<usize> {
        if !self.any_tagged {
            return (0..self.patches.len()).collect();
        }
        let no_tags = || Node::new(NodeData::Deleted, draft.span.clone());
        let mut tags = draft.node.get("tags").cloned().unwrap_or_else(no_tags);
        let mut indexes = Vec::new();
        for (index, patch) in self.patches.iter().enumerate() {
            if patch.tagged.as_ref().is_some_and(|tag| !has_tag(&tags, tag)) {
                continue;
            }
            indexes.push(index);
            if let Some(change) = patch.fields.child("tags") {
                Merger { reporter, skip_missing: true }.apply(&mut tags, change);
            }
        }
        indexes
    }
}

fn has_tag(tags: &Node, tag: &str) -> bool {
    matches!(&tags.data, NodeData::List(tags) if tags.iter().any(|own| own.text() == Some(tag)))
}

/// Folds each of `patches` into the one before it, where that can be done.
fn fold_all(patches: &[&Node], reporter: &Reporter) -> Vec<Node> {
    let mut folded: Vec<Node> = Vec::new();
    for &patch in patches.iter().take_while(|_| !reporter.halted()) {
        if let Some(last) = folded.last_mut()
            && let (Some(earlier), Some(later)) = (last.fields(), patch.fields())
            && can_fold_fields(earlier, later)
        {
            fold(last, patch, reporter);
        } else {
            folded.push(patch.clone());
        }
    }
    folded
}

fn can_fold_fields(earlier: &Fields, later: &Fields) -> bool {
    later
        .entries
        .iter()
        .all(|(key, entry)| earlier.entries.get(key).is_none_or(|old| can_fold(&old.value, &entry.value)))
}

/// Whether one value can do what `earlier` and then `later` do, whatever they are laid over.
fn can_fold(earlier: &Node, later: &Node) -> bool {
    use NodeData::{Bool, Change, Computed, List, Map, Name, Number, Text};
    // The name of a variant, or the lack of any keys, can make a map replace what it is laid over.
    let only_merges = |fields: &Fields| fields.name.is_none() && !fields.entries.is_empty();
    match (&earlier.data, &later.data) {
        (Map(earlier), Map(later)) => only_merges(earlier) && only_merges(later) && can_fold_fields(earlier, later),
        (Change { .. } | Number(_) | Computed(_), Change { .. } | Number(_)) => true,
        (Bool(_) | Text(_) | Name(_) | List(_), Bool(_) | Text(_) | Name(_) | List(_)) => true,
        _ => false,
    }
}

/// Makes `earlier` do what `later` does too.
fn fold(earlier: &mut Node, later: &Node, reporter: &Reporter) {
    let Some(fields) = earlier.fields_mut() else {
        return Merger { reporter, skip_missing: false }.apply(earlier, later);
    };
    for (key, entry) in later.entries_with_deleted() {
        match fields.entries.get_mut(key) {
            Some(old) => fold(&mut old.value, &entry.value, reporter),
            None => {
                reporter.charge(WRITE_COST, &entry.key);
                fields.entries.insert(key.clone(), entry.clone());
            }
        }
    }
    record_history(earlier, later);
}
