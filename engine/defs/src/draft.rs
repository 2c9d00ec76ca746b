//! Definitions as trees: gathered from the packs, then inherited and patched.

use crate::{
    build::BuildPlan,
    conflict,
    diagnostic::{Diagnostic, Reporter},
    fault::{Cause, LoadError},
    merge::{Merger, WRITE_COST, record_history},
    names::{SUGGESTION_CANDIDATES, local_name, pack_of},
    node::{Node, NodeData},
    pack::check_id,
    schema::{KindInfo, Registry},
    span::{Author, Span},
};
use indexmap::IndexMap;
use std::{collections::HashSet, sync::Arc};

pub struct Draft {
    pub id: Arc<str>,
    /// Where its id is written.
    pub span: Span,
    /// The word before its bracket.
    pub kind_span: Span,
    /// Known once it is merged.
    pub kind: Option<Arc<KindInfo>>,
    /// Its own fields, and after merging, all of them.
    pub node: Node,
    pub state: DraftState,
    like: Option<Node>,
    patches: Vec<Node>,
    sets: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DraftState {
    Unmerged,
    /// It is waiting for its parent.
    Merging,
    Merged,
    /// An error that has been reported leaves nothing to check.
    Broken,
    /// Its parent is in an optional pack that is absent.
    Orphaned,
}

impl Draft {
    /// Where `abstract` or `disabled` is set, if it is.
    pub fn flag(&self, name: &str) -> Option<&Span> {
        self.node.get(name).filter(|flag| matches!(flag.data, NodeData::Bool(true))).map(|flag| &flag.span)
    }

    /// Whether it goes into the content.
    pub fn is_live(&self) -> bool {
        self.state == DraftState::Merged && self.flag("abstract").is_none() && self.flag("disabled").is_none()
    }
}

/// A `Patch(all: …)`.
struct BulkPatch {
    kind: Span,
    tagged: Option<Arc<str>>,
    fields: Node,
}

#[derive(Default)]
pub struct Drafts {
    /// In load order.
    pub all: IndexMap<Arc<str>, Draft>,
    /// The ids of definitions that could not be parsed.
    unreadable: HashSet<String>,
    bulk_patches: Vec<BulkPatch>,
    /// The modes that some patch is limited to.
    pub patched_modes: HashSet<Arc<str>>,
}

impl Drafts {
    pub fn gather(plan: &BuildPlan, reporter: &Reporter) -> Self {
        let (mut drafts, mut patches) = (Self::default(), Vec::new());
        for pack in &plan.packs {
            let broken = pack.definitions.unparsed_ids.iter();
            drafts.unreadable.extend(broken.map(|name| pack.span("id", "").qualify(name)));
            for node in pack.definitions.nodes.iter().take_while(|_| !reporter.halted()) {
                match node.kind() {
                    Some("Patch") => patches.push(node),
                    Some(kind) => drafts.define(kind, node.clone(), reporter),
                    None => {
                        reporter.add(*LoadError::unexpected(node, "a definition such as `Enemy(id: …)`").diagnostic)
                    }
                }
            }
        }
        for patch in patches.into_iter().take_while(|_| !reporter.halted()) {
            drafts.add_patch(patch.clone(), plan).unwrap_or_else(|fault| fault.report(reporter));
        }
        for set in &plan.sets {
            match drafts
                .find(set.id.text(), &set.id, plan)
                .and_then(|index| forbid(&set.fields, &["id", "like"]).map(|()| index))
            {
                Ok(index) => drafts.all[index].sets.push(set.fields.clone()),
                Err(fault) => fault.report(reporter),
            }
        }
        drafts
    }

    fn define(&mut self, kind: &str, mut node: Node, reporter: &Reporter) {
        let kind_span = Span { end: node.span.start + kind.len() as u32, ..node.span.clone() };
        let Some(id) = node.take("id") else {
            return reporter.add(kind_span.error(format!("this `{kind}` has no `id`")));
        };
        let Some(name) = id.text() else { return LoadError::unexpected(&id, "an id as a string").report(reporter) };
        let name = name.strip_prefix(&**id.span.pack()).and_then(|name| name.strip_prefix(':')).unwrap_or(name);
        if name.contains(':') {
            return reporter.add(
                id.error(format!("`{name}` is another pack's id"))
                    .help("use `Patch` to change it, or `like` to copy it"),
            );
        }
        check_id(name, &id.span, reporter);
        let full: Arc<str> = id.span.qualify(name).into();
        if let Some(first) = self.all.get(&full) {
            return reporter
                .add(id.error(format!("`{full}` is defined twice")).note(&first.span, "it is first defined here"));
        }
        let (like, patches, sets) = (node.take("like"), Vec::new(), Vec::new());
        let draft = Draft {
            id: full.clone(),
            span: id.span,
            kind_span,
            kind: None,
            node,
            state: DraftState::Unmerged,
            like,
            patches,
            sets,
        };
        self.all.insert(full, draft);
    }

    /// Files `patch` with what it changes, unless it is for another mode.
    fn add_patch(&mut self, mut patch: Node, plan: &BuildPlan) -> Result<(), LoadError> {
        let mut applies = true;
        if let Some(mode) = patch.take("mode") {
            let draft = &self.all[self.find_node(&mode, plan)?];
            if draft.kind_span.text() != "Mode" {
                return Err(mode.error(format!("`{}` is not a Mode", draft.id)).into());
            }
            applies = plan.mode == Some(&draft.id);
            self.patched_modes.insert(draft.id.clone());
        }
        match (patch.take("id"), patch.take("all")) {
            (Some(id), None) => {
                let index = self.find_node(&id, plan)?;
                if applies {
                    let draft = &mut self.all[index];
                    draft.like = patch.take("like").or(draft.like.take());
                    draft.patches.push(patch);
                }
            }
            (None, Some(kind)) => {
                forbid(&patch, &["like"])?;
                let NodeData::Name(_) = kind.data else {
                    return Err(LoadError::unexpected(&kind, "a kind such as `Enemy`, without quotes"));
                };
                let tag = |tag: Node| {
                    tag.text().map(Arc::from).ok_or_else(|| LoadError::unexpected(&tag, "a tag as a string"))
                };
                let tagged = patch.take("tagged").map(tag).transpose()?;
                self.bulk_patches.extend(applies.then_some(BulkPatch { kind: kind.span, tagged, fields: patch }));
            }
            _ => return Err(patch.error("a `Patch` takes either an `id` or `all`").into()),
        }
        Ok(())
    }

    fn find_node(&self, id: &Node, plan: &BuildPlan) -> Result<usize, LoadError> {
        self.find(id.text().ok_or_else(|| LoadError::unexpected(id, "an id as a string"))?, &id.span, plan)
    }

    /// The index of the draft that `name`, written at `at`, stands for.
    pub fn find(&self, name: &str, span: &Span, plan: &BuildPlan) -> Result<usize, LoadError> {
        let id = span.qualify(name);
        if let Some(index) = self.all.get_index_of(&*id) {
            return Ok(index);
        }
        Err(if self.unreadable.contains(&id) {
            LoadError::placed(Cause::AlreadyReported, span.error(format!("`{id}` has errors")))
        } else if plan.is_optional_and_absent(pack_of(&id), span) {
            LoadError::placed(Cause::Unavailable, span.error(format!("`{id}` is in a pack that is not loaded")))
        } else {
            self.suggest_id(&id, span.error(format!("there is no `{id}`"))).into()
        })
    }

    /// Adds a guess at what `id` was meant to be: a slip of the keys, or the same name in another pack.
    pub fn suggest_id(&self, id: &str, error: Diagnostic) -> Diagnostic {
        match self.all.keys().take(SUGGESTION_CANDIDATES).find(|other| local_name(other) == local_name(id)) {
            Some(other) => error.did_you_mean(other),
            None => error.suggest(id, self.all.keys().map(|id| &**id)),
        }
    }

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
        let mut conflicts = conflict::Conflicts::new(plan, reporter);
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

/// These patches come after inheritance, too late to change it.
fn forbid(patch: &Node, keys: &[&str]) -> Result<(), LoadError> {
    match keys.iter().find_map(|key| Some((key, patch.child(key)?))) {
        Some((key, value)) => Err(value.error(format!("`{key}` can't be changed from here")).into()),
        None => Ok(()),
    }
}
