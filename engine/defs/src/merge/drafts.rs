//! Gathering the packs' definitions, and the patches of each.

use super::draft::{Draft, DraftState};
use crate::{
    common::{Diagnostic, Reporter, SUGGESTION_CANDIDATES, Span, local_name, pack_of},
    deserialize::{Cause, LoadError},
    packs::{BuildPlan, check_id},
    parse::{Node, NodeData},
};
use indexmap::IndexMap;
use std::{collections::HashSet, sync::Arc};

/// A `Patch(all: …)`.
pub struct BulkPatch {
    pub kind: Span,
    pub tagged: Option<Arc<str>>,
    pub fields: Node,
}

#[derive(Default)]
pub struct Drafts {
    /// In load order.
    pub all: IndexMap<Arc<str>, Draft>,
    /// The ids of definitions that could not be parsed.
    unreadable: HashSet<String>,
    pub(super) bulk_patches: Vec<BulkPatch>,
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

    pub(super) fn find_node(&self, id: &Node, plan: &BuildPlan) -> Result<usize, LoadError> {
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
}

/// These patches come after inheritance, too late to change it.
fn forbid(patch: &Node, keys: &[&str]) -> Result<(), LoadError> {
    match keys.iter().find_map(|key| Some((key, patch.child(key)?))) {
        Some((key, value)) => Err(value.error(format!("`{key}` can't be changed from here")).into()),
        None => Ok(()),
    }
}
