//! Patches that change every definition of a kind.
//!
//! Hundreds of mods may each bring some enemies and a patch of all enemies. To lay each patch over each enemy would
//! take the product of the two. So the patches that a definition gets are first folded into as few as will do the
//! same, and those serve every definition that gets the same patches. Tags make many such choices, so the
//! untagged patches between two tagged ones are folded in blocks that all the choices share.

use super::{
    conflict::overwrites,
    draft::Draft,
    kind::KindInfo,
    merger::{Merger, WRITE_COST, record_history},
};
use crate::{
    common::{Reporter, Span},
    parse::{Fields, Node, NodeData},
};
use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
    rc::Rc,
    sync::Arc,
};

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
    /// The indexes of the tagged ones, by tag.
    by_tag: HashMap<&'a str, Vec<usize>>,
    /// The indexes of the untagged ones that change tags.
    retagging: Vec<usize>,
    /// The indexes of the untagged ones that overwrite a value.
    overwriting: Vec<usize>,
    /// The untagged ones among a range of indexes, folded. Each range is a power of two long, and starts at a multiple
    /// of that.
    blocks: HashMap<Range<usize>, Rc<[Node]>>,
    /// Each choice that has been made so far, by the indexes of its tagged patches.
    selections: HashMap<Vec<usize>, Selection<'a>>,
}

/// The patches that some definitions get.
pub struct Selection<'a> {
    /// The fields of each that may clash with another, as they are written.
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
        let index = own.patches.len();
        if let Some(tag) = &patch.tagged {
            own.by_tag.entry(tag).or_default().push(index);
        } else {
            own.retagging.extend(patch.fields.child("tags").map(|_| index));
            own.overwriting.extend(overwrites(&patch.fields).then_some(index));
        }
        own.patches.push(patch);
    }

    /// The patches that `draft` gets, unless there are none for its kind.
    pub fn select(&mut self, draft: &Draft, reporter: &Reporter) -> Option<&Selection<'a>> {
        let own = self.by_kind.get_mut(&Arc::as_ptr(draft.kind.as_ref()?))?;
        let tagged = own.tagged_for(draft, reporter);
        if !own.selections.contains_key(&tagged) {
            let selection = own.selection(&tagged, reporter);
            own.selections.insert(tagged.clone(), selection);
        }
        let selection = own.selections.get_mut(&tagged)?;
        selection.uses += 1;
        Some(selection)
    }
}

impl<'a> KindPatches<'a> {
    /// The indexes of the tagged patches that select `draft`. One patch may give it the tag that a later one selects by.
    fn tagged_for(&self, draft: &Draft, reporter: &Reporter) -> Vec<usize> {
        if self.by_tag.is_empty() {
            return Vec::new();
        }
        let no_tags = || Node::new(NodeData::Deleted, draft.span.clone());
        let mut tags = draft.node.get("tags").cloned().unwrap_or_else(no_tags);
        let selecting = |tags: &Node| -> Vec<usize> {
            let found: Vec<_> = names(tags).filter_map(|tag| self.by_tag.get(tag)).flatten().copied().collect();
            reporter.charge(names(tags).count() + found.len(), &draft.span);
            found
        };
        let mut waiting: BTreeSet<_> = selecting(&tags).into_iter().chain(self.retagging.iter().copied()).collect();
        let mut indexes = Vec::new();
        while let Some(index) = waiting.pop_first().filter(|_| !reporter.halted()) {
            let patch = self.patches[index];
            match &patch.tagged {
                Some(tag) if names(&tags).all(|own| own != &**tag) => continue,
                Some(_) => indexes.push(index),
                None => {}
            }
            if let Some(change) = patch.fields.child("tags") {
                Merger { reporter, skip_missing: true }.apply(&mut tags, change);
                waiting.extend(selecting(&tags).into_iter().filter(|&later| later > index));
            }
        }
        indexes
    }

    /// All the untagged patches, and between them those at the indexes `tagged`.
    fn selection(&mut self, tagged: &[usize], reporter: &Reporter) -> Selection<'a> {
        let mut pieces = Vec::new();
        let mut start = 0;
        for end in tagged.iter().copied().chain([self.patches.len()]) {
            while start < end {
                let length = 1 << start.trailing_zeros().min((end - start).ilog2());
                pieces.extend_from_slice(&self.block(start..start + length, reporter));
                start += length;
            }
            pieces.extend(self.patches.get(end).map(|patch| patch.fields.clone()));
            start += 1;
        }
        let written: BTreeSet<_> = self.overwriting.iter().chain(tagged).collect();
        let written = written.into_iter().map(|&index| &self.patches[index].fields).collect();
        Selection { written, folded: fold_all(&pieces, reporter), uses: 0 }
    }

    /// The entry of `blocks` for `range`, which is folded from its two halves when it is first wanted.
    fn block(&mut self, range: Range<usize>, reporter: &Reporter) -> Rc<[Node]> {
        if let Some(folded) = self.blocks.get(&range) {
            return folded.clone();
        }
        let folded: Rc<[Node]> = if let [patch] = self.patches[range.clone()] {
            patch.tagged.is_none().then(|| patch.fields.clone()).into_iter().collect()
        } else {
            let middle = range.start.midpoint(range.end);
            let halves = [self.block(range.start..middle, reporter), self.block(middle..range.end, reporter)];
            fold_all(&halves.concat(), reporter).into()
        };
        self.blocks.insert(range, folded.clone());
        folded
    }
}

/// The strings in the list `tags`.
fn names(tags: &Node) -> impl Iterator<Item = &str> {
    let items = if let NodeData::List(items) = &tags.data { items.as_slice() } else { &[] };
    items.iter().filter_map(Node::text)
}

/// Folds each of `patches` into the one before it, where that can be done.
fn fold_all(patches: &[Node], reporter: &Reporter) -> Vec<Node> {
    let mut folded: Vec<Node> = Vec::new();
    for patch in patches.iter().take_while(|_| !reporter.halted()) {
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
        (Change { .. } | Number(_) | Computed(_), Change { .. } | Number(_) | Computed(_)) => true,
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
