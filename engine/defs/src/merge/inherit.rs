//! Giving each draft its final fields.
//!
//! The layers go on in this order: its parent's fields, its own, the patches that name it, `all:` patches, and
//! `--set`. A child inherits the first three from its parent, but not the last two. A template is there only
//! to be inherited from, so a `--set` on one counts as the last patch that names it.

use super::{
    bulk::BulkPatches,
    conflict::Conflicts,
    draft::{Draft, DraftState},
    drafts::Drafts,
    kind::KindInfo,
    merger::{Merger, WRITE_COST, record_history},
    registry::Registry,
};
use crate::{
    common::{Author, Diagnostic, Reporter},
    deserialize::{Cause, LoadError},
    packs::BuildPlan,
    parse::Node,
};
use std::sync::Arc;

/// What a draft's `like` names: the index of its parent, no parent, or something that can't be one.
type Parent = Result<Option<usize>, LoadError>;

impl Drafts {
    /// Merges the drafts that are still unmerged and whose kind is `wanted`.
    pub fn merge(&mut self, wanted: impl Fn(&str) -> bool, registry: &Registry, plan: &BuildPlan, reporter: &Reporter) {
        let mut batch = Vec::new();
        for (index, draft) in self.all.values().enumerate() {
            if draft.state == DraftState::Unmerged && wanted(draft.kind_span.text()) {
                batch.push(index);
            }
        }
        for &index in batch.iter().take_while(|_| !reporter.halted()) {
            let draft = &mut self.all[index];
            match registry.kind(&draft.kind_span, plan) {
                Ok(kind) => draft.kind = Some(kind),
                Err(error) => error.report(reporter),
            }
        }
        for &index in batch.iter().take_while(|_| !reporter.halted()) {
            self.inherit(index, plan, reporter);
        }

        let mut bulk_patches = BulkPatches::default();
        for bulk in self.bulk_patches.iter().take_while(|_| !reporter.halted()) {
            if wanted(bulk.kind.text()) {
                match registry.kind(&bulk.kind, plan) {
                    Ok(kind) => bulk_patches.push(&kind, bulk),
                    Err(error) => error.report(reporter),
                }
            }
        }
        let mut conflicts = Conflicts::new(plan, reporter);
        for &index in batch.iter().take_while(|_| !reporter.halted()) {
            let draft = &mut self.all[index];
            if draft.state != DraftState::Merged {
                continue;
            }
            let mut patches: Vec<_> = draft.patches.iter().collect();
            let selection = bulk_patches.select(draft, reporter);
            // Clashes among the `all:` patches themselves are the same for each definition that gets them.
            if let Some(selection) = selection.filter(|selection| selection.uses == 1 || !patches.is_empty()) {
                patches.extend(&selection.written);
            }
            conflicts.check(&draft.id, &patches);
            if let Some(selection) = selection {
                apply_bulk_patches(draft, &selection.folded, registry, reporter);
            }
            apply_sets(draft, reporter);
        }
    }

    /// Gives the draft at `first` its parent's fields, then its own, then its patches. Any of its ancestors that are
    /// unmerged go first. This is a loop and not a recursion, because a chain of `like` can be very long.
    fn inherit(&mut self, first: usize, plan: &BuildPlan, reporter: &Reporter) {
        let mut chain: Vec<(usize, Parent)> = Vec::new();
        let mut next = Some(first);
        while let Some(index) = next
            && self.all[index].state == DraftState::Unmerged
        {
            self.all[index].state = DraftState::Merging;
            let parent = self.parent(index, plan);
            next = match parent {
                Ok(Some(parent)) => Some(parent),
                Ok(None) | Err(_) => None,
            };
            chain.push((index, parent));
        }
        if let Some(last_parent) = next
            && let Some(start) = chain.iter().position(|&(index, _)| index == last_parent)
        {
            let members: Vec<_> = chain[start..].iter().map(|&(index, _)| index).collect();
            reporter.add(self.cycle_error(&members));
        }
        for (index, parent) in chain.into_iter().rev() {
            match self.starting_fields(index, parent, reporter) {
                Ok(start) => apply_own_layers(&mut self.all[index], start, reporter),
                Err(state) => self.all[index].state = state,
            }
        }
    }

    fn parent(&self, index: usize, plan: &BuildPlan) -> Parent {
        let child = &self.all[index];
        let Some(kind) = &child.kind else { return Ok(None) };
        let Some(like) = child.like.as_ref().filter(|like| !like.is_deleted()) else { return Ok(None) };
        let parent_index = self.find_node(like, plan)?;
        let parent = &self.all[parent_index];
        let related = match &parent.kind {
            Some(parent_kind) => parent_kind.family == kind.family,
            // Stats and kinds merge before anything else has its kind looked up. For any other child, the parent's
            // unknown kind has been reported already.
            None => !matches!(&*kind.name, "Kind" | "Stat"),
        };
        if !related {
            let parent_kind = parent.kind_span.text();
            let message = format!("this {} can't be like `{}`, whose kind is {parent_kind}", kind.name, parent.id);
            return Err(like.error(message).into());
        }
        Ok(Some(parent_index))
    }

    /// The fields that the draft at `index` starts from. If there are none, the error is the state to leave it in.
    fn starting_fields(&self, index: usize, parent: Parent, reporter: &Reporter) -> Result<Node, DraftState> {
        if reporter.halted() {
            return Err(DraftState::Broken);
        }
        let parent = match parent {
            Ok(parent) => parent,
            Err(error) if error.cause == Cause::Unavailable => return Err(DraftState::Orphaned),
            Err(error) => {
                error.report(reporter);
                return Err(DraftState::Broken);
            }
        };
        let Some(kind) = &self.all[index].kind else { return Err(DraftState::Broken) };
        let Some(parent) = parent else { return Ok(kind.initial_fields.clone()) };
        let parent = &self.all[parent];
        match parent.state {
            DraftState::Merged => Ok(inherited_fields(parent, kind, reporter)),
            DraftState::Orphaned => Err(DraftState::Orphaned),
            _ => Err(DraftState::Broken),
        }
    }

    /// The error for the drafts at `members`, each of which is `like` the next, and the last `like` the first.
    fn cycle_error(&self, members: &[usize]) -> Diagnostic {
        const MOST_NOTES: usize = 8;
        let like_span = |index: usize| {
            let draft = &self.all[index];
            draft.like.as_ref().map_or(&draft.span, |like| &like.span)
        };
        let mut ids: Vec<&str> = members.iter().map(|&index| &*self.all[index].id).collect();
        ids.push(ids[0]);
        let mut error = like_span(members[0]).error(format!("`like` goes in a circle: {}", ids.join(" -> ")));
        for &index in members[1..].iter().take(MOST_NOTES) {
            error = error.note(like_span(index), "it passes through here");
        }
        error
    }
}

/// What a child of kind `kind` takes from `parent`.
fn inherited_fields(parent: &Draft, kind: &Arc<KindInfo>, reporter: &Reporter) -> Node {
    let mut node = parent.node.clone();
    let Some(fields) = node.fields_mut() else { return node };
    reporter.charge(fields.entries.len() * WRITE_COST, &parent.span);
    fields.entries.retain(|key, _| !matches!(&**key, "abstract" | "disabled"));
    if parent.kind.as_ref().is_some_and(|parent_kind| !Arc::ptr_eq(parent_kind, kind)) {
        // A `Zone` that is like a `Shot` is still a zone. It takes only what packs wrote, and its own kind's
        // starting fields for the rest.
        fields.entries.retain(|_, entry| entry.value.span.file.author != Author::Engine);
        for (key, entry) in kind.initial_fields.entries() {
            fields.entries.entry(key.clone()).or_insert_with(|| entry.clone());
        }
    }
    node
}

/// Lays the draft's own fields over `start`, and then the patches that name it.
fn apply_own_layers(draft: &mut Draft, start: Node, reporter: &Reporter) {
    let mut node = Node::new(start.data, draft.node.span.clone());
    overlay(&mut node, &draft.node, |_| false, reporter);
    for patch in &draft.patches {
        overlay(&mut node, patch, |_| false, reporter);
    }
    draft.node = node;
    draft.state = DraftState::Merged;
    if draft.flag("abstract").is_some() {
        // `disabled` is not inherited, so a `--set` of that stays behind to be refused.
        for set in draft.sets.extract_if(.., |set| set.child("disabled").is_none()) {
            overlay(&mut draft.node, &set, |_| false, reporter);
        }
    }
}

fn apply_bulk_patches(draft: &mut Draft, patches: &[Node], registry: &Registry, reporter: &Reporter) {
    let has_stats = draft.kind.as_ref().is_some_and(|kind| kind.has_stats());
    // A stat has a default for an operator to work on, even where the definition doesn't give it.
    let is_stat = |key: &str| has_stats && (key == "levels" || registry.has_stat(key));
    for patch in patches {
        overlay(&mut draft.node, patch, |key| !is_stat(key), reporter);
    }
}

fn apply_sets(draft: &mut Draft, reporter: &Reporter) {
    for set in &draft.sets {
        overlay(&mut draft.node, set, |_| false, reporter);
    }
    if let Some(set) = draft.sets.first()
        && let Some(flag) = draft.flag("abstract")
    {
        let error = set.error(format!("`{}` is abstract, and its children don't inherit this `--set`", draft.id));
        reporter.add(error.note(flag, "it is made abstract here").help("set a child, or `Patch` it in a mod"));
    }
}

/// Merges the fields of a definition or a patch into `node`. `skip_missing` gives [`Merger::skip_missing`] by field.
fn overlay(node: &mut Node, layer: &Node, skip_missing: impl Fn(&str) -> bool, reporter: &Reporter) {
    if let Some(fields) = node.fields_mut()
        && let Some(changes) = layer.fields()
    {
        for (key, entry) in changes.entries.iter().take_while(|_| !reporter.halted()) {
            let merger = Merger { reporter, skip_missing: skip_missing(key) };
            merger.entry(fields, key, entry);
        }
    }
    record_history(node, layer);
}
