//! Definitions as trees: gathered from the packs, then inherited and patched.

use crate::{
    build::Plan,
    conflict,
    diagnostic::{Diagnostic, Report},
    fault::{Cause, Fault},
    merge::{Merge, WRITE, sign},
    names::{GUESSES, bare, pack_of},
    node::{Node, Shape},
    pack::check_name,
    schema::{Kind, Schema},
    span::{Author, Span},
};
use indexmap::IndexMap;
use std::{collections::HashSet, sync::Arc};

pub struct Draft {
    pub id: Arc<str>,
    /// Where its id is written.
    pub at: Span,
    /// The word before its bracket.
    pub kind_at: Span,
    /// Known once it is merged.
    pub kind: Option<Arc<Kind>>,
    /// Its own fields, and after merging, all of them.
    pub node: Node,
    pub state: State,
    like: Option<Node>,
    patches: Vec<Node>,
    sets: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Written,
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
        self.node.get(name).filter(|flag| matches!(flag.shape, Shape::Bool(true))).map(|flag| &flag.at)
    }

    /// Whether it goes into the content.
    pub fn is_live(&self) -> bool {
        self.state == State::Merged && self.flag("abstract").is_none() && self.flag("disabled").is_none()
    }
}

/// A `Patch(all: …)`.
struct Sweep {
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
    sweeps: Vec<Sweep>,
    /// The modes that some patch is limited to.
    pub retuned: HashSet<Arc<str>>,
}

impl Drafts {
    pub fn gather(plan: &Plan, report: &Report) -> Self {
        let (mut drafts, mut patches) = (Self::default(), Vec::new());
        for pack in &plan.packs {
            let broken = pack.definitions.broken.iter();
            drafts.unreadable.extend(broken.map(|name| pack.span("id", "").qualify(name)));
            for node in pack.definitions.sound.iter().take_while(|_| !report.halted()) {
                match node.kind() {
                    Some("Patch") => patches.push(node),
                    Some(kind) => drafts.define(kind, node.clone(), report),
                    None => report.add(*Fault::unexpected(node, "a definition such as `Enemy(id: …)`").diagnostic),
                }
            }
        }
        for patch in patches.into_iter().take_while(|_| !report.halted()) {
            drafts.aim(patch.clone(), plan).unwrap_or_else(|fault| fault.report(report));
        }
        for set in &plan.sets {
            match drafts
                .find(set.id.text(), &set.id, plan)
                .and_then(|index| forbid(&set.fields, &["id", "like"]).map(|()| index))
            {
                Ok(index) => drafts.all[index].sets.push(set.fields.clone()),
                Err(fault) => fault.report(report),
            }
        }
        drafts
    }

    fn define(&mut self, kind: &str, mut node: Node, report: &Report) {
        let kind_at = Span { end: node.at.start + kind.len() as u32, ..node.at.clone() };
        let Some(id) = node.take("id") else { return report.add(kind_at.error(format!("this `{kind}` has no `id`"))) };
        let Some(name) = id.text() else { return Fault::unexpected(&id, "an id as a string").report(report) };
        let name = name.strip_prefix(&**id.at.pack()).and_then(|name| name.strip_prefix(':')).unwrap_or(name);
        if name.contains(':') {
            return report.add(
                id.error(format!("`{name}` is another pack's id"))
                    .help("use `Patch` to change it, or `like` to copy it"),
            );
        }
        check_name(name, &id.at, report);
        let full: Arc<str> = id.at.qualify(name).into();
        if let Some(first) = self.all.get(&full) {
            return report
                .add(id.error(format!("`{full}` is defined twice")).note(&first.at, "it is first defined here"));
        }
        let (like, patches, sets) = (node.take("like"), Vec::new(), Vec::new());
        let draft = Draft {
            id: full.clone(),
            at: id.at,
            kind_at,
            kind: None,
            node,
            state: State::Written,
            like,
            patches,
            sets,
        };
        self.all.insert(full, draft);
    }

    /// Files `patch` with what it changes, unless it is for another mode.
    fn aim(&mut self, mut patch: Node, plan: &Plan) -> Result<(), Fault> {
        let mut applies = true;
        if let Some(mode) = patch.take("mode") {
            let draft = &self.all[self.named(&mode, plan)?];
            if draft.kind_at.text() != "Mode" {
                return Err(mode.error(format!("`{}` is not a Mode", draft.id)).into());
            }
            applies = plan.mode == Some(&draft.id);
            self.retuned.insert(draft.id.clone());
        }
        match (patch.take("id"), patch.take("all")) {
            (Some(id), None) => {
                let index = self.named(&id, plan)?;
                if applies {
                    let draft = &mut self.all[index];
                    draft.like = patch.take("like").or(draft.like.take());
                    draft.patches.push(patch);
                }
            }
            (None, Some(kind)) => {
                forbid(&patch, &["like"])?;
                let Shape::Name(_) = kind.shape else {
                    return Err(Fault::unexpected(&kind, "a kind such as `Enemy`, without quotes"));
                };
                let tag =
                    |tag: Node| tag.text().map(Arc::from).ok_or_else(|| Fault::unexpected(&tag, "a tag as a string"));
                let tagged = patch.take("tagged").map(tag).transpose()?;
                self.sweeps.extend(applies.then_some(Sweep { kind: kind.at, tagged, fields: patch }));
            }
            _ => return Err(patch.error("a `Patch` takes either an `id` or `all`").into()),
        }
        Ok(())
    }

    fn named(&self, id: &Node, plan: &Plan) -> Result<usize, Fault> {
        self.find(id.text().ok_or_else(|| Fault::unexpected(id, "an id as a string"))?, &id.at, plan)
    }

    /// The index of the draft that `name`, written at `at`, stands for.
    pub fn find(&self, name: &str, at: &Span, plan: &Plan) -> Result<usize, Fault> {
        let id = at.qualify(name);
        if let Some(index) = self.all.get_index_of(&*id) {
            return Ok(index);
        }
        Err(if self.unreadable.contains(&id) {
            Fault::placed(Cause::Consequence, at.error(format!("`{id}` has errors")))
        } else if plan.may_lack(pack_of(&id), at) {
            Fault::placed(Cause::Gone, at.error(format!("`{id}` is in a pack that is not loaded")))
        } else {
            self.unknown(&id, at.error(format!("there is no `{id}`"))).into()
        })
    }

    /// Adds a guess at what `id` was meant to be: a slip of the keys, or the same name in another pack.
    pub fn unknown(&self, id: &str, error: Diagnostic) -> Diagnostic {
        match self.all.keys().take(GUESSES).find(|other| bare(other) == bare(id)) {
            Some(other) => error.meant(other),
            None => error.suggest(id, self.all.keys().map(|id| &**id)),
        }
    }

    /// Merges the drafts that are still as written and whose kind is `wanted`.
    pub fn merge(&mut self, wanted: impl Fn(&str) -> bool, schema: &Schema, plan: &Plan, report: &Report) {
        let batch: Vec<_> = (0..self.all.len())
            .filter(|&index| self.all[index].state == State::Written && wanted(self.all[index].kind_at.text()))
            .collect();
        for &index in batch.iter().take_while(|_| !report.halted()) {
            let draft = &mut self.all[index];
            draft.kind = schema.kind(&draft.kind_at, plan).map_err(|fault| fault.report(report)).ok();
        }
        for &index in batch.iter().take_while(|_| !report.halted()) {
            self.inherit(index, plan, report);
        }
        let sweeps = self.sweeps.iter().filter(|sweep| wanted(sweep.kind.text()) && !report.halted());
        let sweeps: Vec<_> = sweeps
            .filter_map(|sweep| {
                Some((schema.kind(&sweep.kind, plan).map_err(|fault| fault.report(report)).ok()?, sweep))
            })
            .collect();
        let mut conflicts = conflict::Conflicts::new(plan, report);
        for &index in batch.iter().take_while(|_| !report.halted()) {
            let draft = &mut self.all[index];
            let Some(own_kind) = draft.kind.as_ref().filter(|_| draft.state == State::Merged) else { continue };
            let mut applied: Vec<_> = draft.patches.iter().collect();
            report.spend(sweeps.len(), &draft.at);
            for (kind, sweep) in &sweeps {
                if Arc::ptr_eq(kind, own_kind) && sweep.tagged.as_ref().is_none_or(|tag| has_tag(&draft.node, tag)) {
                    overlay(
                        &mut draft.node,
                        &sweep.fields,
                        |key| !(kind.has_stats() && (key == "levels" || schema.has_stat(key))),
                        report,
                    );
                    applied.push(&sweep.fields);
                }
            }
            conflicts.check(&draft.id, &applied);
            draft.sets.iter().for_each(|set| overlay(&mut draft.node, set, |_| false, report));
            if let Some((set, flag)) = draft.sets.first().zip(draft.flag("abstract")) {
                let error = set.error(format!("`{}` is abstract, and its children don't inherit a `--set`", draft.id));
                report.add(error.note(flag, "it is made abstract here").help("set a child, or `Patch` it in a mod"));
            }
        }
    }

    /// Gives a draft its patched parent's fields, then its own, then its patches. Ancestors go first.
    fn inherit(&mut self, first: usize, plan: &Plan, report: &Report) {
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(index) = next.filter(|&index| self.all[index].state == State::Written) {
            self.all[index].state = State::Merging;
            let parent = self.parent(index, plan);
            next = parent.as_ref().ok().copied().flatten();
            line.push((index, parent));
        }
        if let Some(again) = next.and_then(|next| line.iter().position(|(index, _)| *index == next)) {
            report.add(self.circle(&line[again..].iter().map(|(index, _)| *index).collect::<Vec<_>>()));
        }
        for (index, parent) in line.into_iter().rev() {
            let start = match (parent, &self.all[index].kind) {
                _ if report.halted() => Err(State::Broken),
                (Ok(Some(parent)), Some(kind)) => match self.all[parent].state {
                    State::Merged => Ok(heritage(&self.all[parent], kind, report)),
                    State::Orphaned => Err(State::Orphaned),
                    _ => Err(State::Broken),
                },
                (Ok(None), Some(kind)) => Ok(kind.start.clone()),
                (Err(fault), _) if fault.cause == Cause::Gone => Err(State::Orphaned),
                (parent, _) => {
                    parent.err().into_iter().for_each(|fault| fault.report(report));
                    Err(State::Broken)
                }
            };
            let draft = &mut self.all[index];
            draft.state = start.as_ref().err().copied().unwrap_or(State::Merged);
            if let Ok(mut node) = start {
                node = Node::new(node.shape, draft.node.at.clone());
                [&draft.node]
                    .into_iter()
                    .chain(&draft.patches)
                    .for_each(|layer| overlay(&mut node, layer, |_| false, report));
                draft.node = node;
            }
        }
    }

    fn parent(&self, index: usize, plan: &Plan) -> Result<Option<usize>, Fault> {
        let child = &self.all[index];
        let (Some(like), Some(kind)) = (child.like.as_ref().filter(|like| !like.is_deleted()), &child.kind) else {
            return Ok(None);
        };
        let found = self.named(like, plan)?;
        let parent = &self.all[found];
        let related = match &parent.kind {
            Some(theirs) => theirs.family == kind.family,
            None => !matches!(&*kind.name, "Kind" | "Stat"),
        };
        if related {
            return Ok(Some(found));
        }
        Err(like
            .error(format!("this {} can't be like `{}`, whose kind is {}", kind.name, parent.id, parent.kind_at.text()))
            .into())
    }

    fn circle(&self, members: &[usize]) -> Diagnostic {
        let ids: Vec<_> = members.iter().chain(&members[..1]).map(|&index| &*self.all[index].id).collect();
        let mut likes = members
            .iter()
            .map(|&index| &self.all[index])
            .map(|draft| draft.like.as_ref().map_or(&draft.at, |like| &like.at));
        let first = likes.next().expect("a circle has a member");
        let error = first.error(format!("`like` goes in a circle: {}", ids.join(" -> ")));
        likes.take(8).fold(error, |error, like| error.note(like, "it passes through here"))
    }
}

/// What a child of kind `kind` starts from.
fn heritage(parent: &Draft, kind: &Arc<Kind>, report: &Report) -> Node {
    let mut node = parent.node.clone();
    let Some(fields) = node.fields_mut() else { return node };
    report.spend(fields.entries.len() * WRITE, &parent.at);
    fields.entries.retain(|key, _| !matches!(&**key, "abstract" | "disabled"));
    if parent.kind.as_ref().is_some_and(|theirs| !Arc::ptr_eq(theirs, kind)) {
        // A `Zone` like a `Shot` is still a zone: only what a pack wrote comes across.
        fields.entries.retain(|_, entry| entry.value.at.file.author != Author::Engine);
        for (key, entry) in kind.start.entries() {
            fields.entries.entry(key.clone()).or_insert_with(|| entry.clone());
        }
    }
    node
}

/// Merges the fields of a definition or a patch into `node`.
fn overlay(node: &mut Node, layer: &Node, sparse: impl Fn(&str) -> bool, report: &Report) {
    if let (Some(fields), Some(changes)) = (node.fields_mut(), layer.fields()) {
        for (key, entry) in changes.entries.iter().take_while(|_| !report.halted()) {
            Merge { report, sparse: sparse(key) }.entry(fields, key, entry);
        }
    }
    sign(node, layer);
}

fn has_tag(node: &Node, tag: &str) -> bool {
    matches!(node.get("tags"), Some(Node { shape: Shape::List(tags), .. }) if tags.iter().any(|own| own.text() == Some(tag)))
}

/// These patches come after inheritance, too late to change it.
fn forbid(patch: &Node, keys: &[&str]) -> Result<(), Fault> {
    match keys.iter().find_map(|key| Some((key, patch.child(key)?))) {
        Some((key, value)) => Err(value.error(format!("`{key}` can't be changed from here")).into()),
        None => Ok(()),
    }
}
