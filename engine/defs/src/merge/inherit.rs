//! Giving each draft its final fields: those of its parent, its own, and those of its patches.

use super::{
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
    parse::{Node, NodeData},
};
use std::sync::Arc;

impl Drafts {
    /// Merges the drafts that are still as written and whose kind is `wanted`.
    pub fn merge(&mut self, wanted: impl Fn(&str) -> bool, registry: &Registry, plan: &BuildPlan, reporter: &Reporter) {
        let batch: Vec<_> = (0..self.all.len())
            .filter(|&index| self.all[index].state == DraftState::Unmerged && wanted(self.all[index].kind_span.text()))
            .collect();
        for &index in batch.iter().take_while(|_| !reporter.halted()) {
            let draft = &mut self.all[index];
            draft.kind = registry.kind(&draft.kind_span, plan).map_err(|fault| fault.report(reporter)).ok();
        }
        for &index in batch.iter().take_while(|_| !reporter.halted()) {
            self.inherit(index, plan, reporter);
        }
        let bulk_patches = self.bulk_patches.iter().filter(|bulk| wanted(bulk.kind.text()) && !reporter.halted());
        let bulk_patches: Vec<_> = bulk_patches
            .filter_map(|bulk| {
                Some((registry.kind(&bulk.kind, plan).map_err(|fault| fault.report(reporter)).ok()?, bulk))
            })
            .collect();
        let mut conflicts = Conflicts::new(plan, reporter);
        for &index in batch.iter().take_while(|_| !reporter.halted()) {
            let draft = &mut self.all[index];
            let Some(own_kind) = draft.kind.as_ref().filter(|_| draft.state == DraftState::Merged) else { continue };
            let mut applied: Vec<_> = draft.patches.iter().collect();
            reporter.charge(bulk_patches.len(), &draft.span);
            for (kind, bulk) in &bulk_patches {
                if Arc::ptr_eq(kind, own_kind) && bulk.tagged.as_ref().is_none_or(|tag| has_tag(&draft.node, tag)) {
                    overlay(
                        &mut draft.node,
                        &bulk.fields,
                        |key| !(kind.has_stats() && (key == "levels" || registry.has_stat(key))),
                        reporter,
                    );
                    applied.push(&bulk.fields);
                }
            }
            conflicts.check(&draft.id, &applied);
            draft.sets.iter().for_each(|set| overlay(&mut draft.node, set, |_| false, reporter));
            if let Some((set, flag)) = draft.sets.first().zip(draft.flag("abstract")) {
                let error = set.error(format!("`{}` is abstract, and its children don't inherit a `--set`", draft.id));
                reporter.add(error.note(flag, "it is made abstract here").help("set a child, or `Patch` it in a mod"));
            }
        }
    }

    /// Gives a draft its patched parent's fields, then its own, then its patches. Ancestors go first.
    fn inherit(&mut self, first: usize, plan: &BuildPlan, reporter: &Reporter) {
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(index) = next.filter(|&index| self.all[index].state == DraftState::Unmerged) {
            self.all[index].state = DraftState::Merging;
            let parent = self.parent(index, plan);
            next = parent.as_ref().ok().copied().flatten();
            line.push((index, parent));
        }
        if let Some(again) = next.and_then(|next| line.iter().position(|(index, _)| *index == next)) {
            reporter.add(self.cycle_error(&line[again..].iter().map(|(index, _)| *index).collect::<Vec<_>>()));
        }
        for (index, parent) in line.into_iter().rev() {
            let start = match (parent, &self.all[index].kind) {
                _ if reporter.halted() => Err(DraftState::Broken),
                (Ok(Some(parent)), Some(kind)) => match self.all[parent].state {
                    DraftState::Merged => Ok(inherited_fields(&self.all[parent], kind, reporter)),
                    DraftState::Orphaned => Err(DraftState::Orphaned),
                    _ => Err(DraftState::Broken),
                },
                (Ok(None), Some(kind)) => Ok(kind.initial_fields.clone()),
                (Err(fault), _) if fault.cause == Cause::Unavailable => Err(DraftState::Orphaned),
                (parent, _) => {
                    parent.err().into_iter().for_each(|fault| fault.report(reporter));
                    Err(DraftState::Broken)
                }
            };
            let draft = &mut self.all[index];
            draft.state = start.as_ref().err().copied().unwrap_or(DraftState::Merged);
            if let Ok(mut node) = start {
                node = Node::new(node.data, draft.node.span.clone());
                [&draft.node]
                    .into_iter()
                    .chain(&draft.patches)
                    .for_each(|layer| overlay(&mut node, layer, |_| false, reporter));
                draft.node = node;
            }
        }
    }

    fn parent(&self, index: usize, plan: &BuildPlan) -> Result<Option<usize>, LoadError> {
        let child = &self.all[index];
        let (Some(like), Some(kind)) = (child.like.as_ref().filter(|like| !like.is_deleted()), &child.kind) else {
            return Ok(None);
        };
        let found = self.find_node(like, plan)?;
        let parent = &self.all[found];
        let related = match &parent.kind {
            Some(theirs) => theirs.family == kind.family,
            None => !matches!(&*kind.name, "Kind" | "Stat"),
        };
        if related {
            return Ok(Some(found));
        }
        Err(like
            .error(format!(
                "this {} can't be like `{}`, whose kind is {}",
                kind.name,
                parent.id,
                parent.kind_span.text()
            ))
            .into())
    }

    fn cycle_error(&self, members: &[usize]) -> Diagnostic {
        let ids: Vec<_> = members.iter().chain(&members[..1]).map(|&index| &*self.all[index].id).collect();
        let mut likes = members
            .iter()
            .map(|&index| &self.all[index])
            .map(|draft| draft.like.as_ref().map_or(&draft.span, |like| &like.span));
        let first = likes.next().expect("a circle has a member");
        let error = first.error(format!("`like` goes in a circle: {}", ids.join(" -> ")));
        likes.take(8).fold(error, |error, like| error.note(like, "it passes through here"))
    }
}

/// What a child of kind `kind` starts from.
fn inherited_fields(parent: &Draft, kind: &Arc<KindInfo>, reporter: &Reporter) -> Node {
    let mut node = parent.node.clone();
    let Some(fields) = node.fields_mut() else { return node };
    reporter.charge(fields.entries.len() * WRITE_COST, &parent.span);
    fields.entries.retain(|key, _| !matches!(&**key, "abstract" | "disabled"));
    if parent.kind.as_ref().is_some_and(|theirs| !Arc::ptr_eq(theirs, kind)) {
        // A `Zone` like a `Shot` is still a zone: only what a pack wrote comes across.
        fields.entries.retain(|_, entry| entry.value.span.file.author != Author::Engine);
        for (key, entry) in kind.initial_fields.entries() {
            fields.entries.entry(key.clone()).or_insert_with(|| entry.clone());
        }
    }
    node
}

/// Merges the fields of a definition or a patch into `node`.
fn overlay(node: &mut Node, layer: &Node, skip_missing: impl Fn(&str) -> bool, reporter: &Reporter) {
    if let (Some(fields), Some(changes)) = (node.fields_mut(), layer.fields()) {
        for (key, entry) in changes.entries.iter().take_while(|_| !reporter.halted()) {
            Merger { reporter, skip_missing: skip_missing(key) }.entry(fields, key, entry);
        }
    }
    record_history(node, layer);
}

fn has_tag(node: &Node, tag: &str) -> bool {
    matches!(node.get("tags"), Some(Node { data: NodeData::List(tags), .. }) if tags.iter().any(|own| own.text() == Some(tag)))
}
