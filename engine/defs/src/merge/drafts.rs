//! Gathering the packs' definitions, and the patches of each.

use super::{
    bulk::BulkPatch,
    draft::{Draft, DraftState},
};
use crate::{
    common::{Diagnostic, Reporter, SUGGESTION_CANDIDATES, Span, local_name, pack_of},
    deserialize::{Cause, LoadError},
    packs::{BuildPlan, check_id},
    parse::{Node, NodeData, SetOption},
};
use indexmap::IndexMap;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// The definitions of one build.
#[derive(Default)]
pub struct Drafts {
    /// The drafts by full id, in load order.
    pub all: IndexMap<Arc<str>, Draft>,
    /// The full ids of definitions that could not be parsed.
    unparsed: HashSet<String>,
    pub(super) bulk_patches: Vec<BulkPatch>,
    /// The fields of the patches that are limited to a mode, by that mode.
    pub mode_patches: HashMap<Arc<str>, Vec<Node>>,
}

impl Drafts {
    /// Collects the definitions, the patches and each `--set` of `plan`. Nothing is merged yet.
    pub fn gather(plan: &BuildPlan, reporter: &Reporter) -> Self {
        let mut drafts = Self::default();
        // Patches wait until every definition is in, since one may name a definition that comes after it.
        let mut patches = Vec::new();
        for pack in &plan.packs {
            for name in &pack.definitions.unparsed_ids {
                drafts.unparsed.insert(pack.id_span().qualify(name));
            }
            for node in pack.definitions.nodes.iter().take_while(|_| !reporter.halted()) {
                match node.kind() {
                    Some("Patch") => patches.push(node),
                    Some(kind) => {
                        if let Err(error) = drafts.define(kind, node.clone(), reporter) {
                            error.report(reporter);
                        }
                    }
                    None => LoadError::unexpected(node, "a definition such as `Enemy(id: …)`").report(reporter),
                }
            }
        }
        for patch in patches.into_iter().take_while(|_| !reporter.halted()) {
            if let Err(error) = drafts.add_patch(patch.clone(), plan) {
                error.report(reporter);
            }
        }
        for set in &plan.sets {
            if let Err(error) = drafts.add_set(set, plan) {
                error.report(reporter);
            }
        }
        drafts
    }

    fn define(&mut self, kind: &str, mut node: Node, reporter: &Reporter) -> Result<(), LoadError> {
        let kind_span = Span { end: node.span.start + kind.len() as u32, ..node.span.clone() };
        let Some(id) = node.take("id") else {
            return Err(kind_span.error(format!("this `{kind}` has no `id`")).into());
        };
        let written = id.text().ok_or_else(|| LoadError::unexpected(&id, "an id as a string"))?;
        // A pack may write its own id in front of the name.
        let own_pack: &str = id.span.pack();
        let name = written.strip_prefix(own_pack).and_then(|rest| rest.strip_prefix(':')).unwrap_or(written);
        if name.contains(':') {
            let error = id.error(format!("`{name}` is another pack's id"));
            return Err(error.help("use `Patch` to change it, or `like` to copy it").into());
        }
        check_id(name, &id.span, reporter);
        let full_id: Arc<str> = id.span.qualify(name).into();
        if let Some(first) = self.all.get(&full_id) {
            let error = id.error(format!("`{full_id}` is defined twice"));
            return Err(error.note(&first.span, "it is first defined here").into());
        }
        let like = node.take_given("like");
        let draft = Draft {
            id: full_id.clone(),
            span: id.span,
            kind_span,
            kind: None,
            node,
            state: DraftState::Unmerged,
            like,
            patches: Vec::new(),
            sets: Vec::new(),
        };
        self.all.insert(full_id, draft);
        Ok(())
    }

    /// Stores `patch` with what it changes. One that is for another mode is checked, and then dropped.
    fn add_patch(&mut self, mut patch: Node, plan: &BuildPlan) -> Result<(), LoadError> {
        let mut applies = true;
        if let Some(mode) = patch.take_given("mode") {
            let draft = &self.all[self.find_node(&mode, plan)?];
            if draft.kind_span.text() != "Mode" {
                return Err(mode.error(format!("`{}` is not a Mode", draft.id)).into());
            }
            applies = plan.mode == Some(&draft.id);
            self.mode_patches.entry(draft.id.clone()).or_default().push(patch.clone());
        }
        // A serializer writes `None` for each of these that a patch does not use.
        for key in ["like", "tagged"] {
            if patch.get(key).is_some_and(Node::is_none) {
                patch.take(key);
            }
        }
        match (patch.take_given("id"), patch.take_given("all")) {
            (Some(id), None) => {
                let index = self.find_node(&id, plan)?;
                if applies {
                    let draft = &mut self.all[index];
                    if let Some(like) = patch.take("like") {
                        draft.like = Some(like);
                    }
                    draft.patches.push(patch);
                }
            }
            (None, Some(kind)) => {
                let bulk = BulkPatch::new(kind, patch)?;
                if applies {
                    self.bulk_patches.push(bulk);
                }
            }
            _ => return Err(patch.error("a `Patch` takes either an `id` or `all`").into()),
        }
        Ok(())
    }

    fn add_set(&mut self, set: &SetOption, plan: &BuildPlan) -> Result<(), LoadError> {
        let index = self.find(set.id.text(), &set.id, plan)?;
        forbid(&set.fields, &["id", "like"])?;
        self.all[index].sets.push(set.fields.clone());
        Ok(())
    }

    /// The index of the draft that the string `id` names.
    pub(super) fn find_node(&self, id: &Node, plan: &BuildPlan) -> Result<usize, LoadError> {
        let name = id.text().ok_or_else(|| LoadError::unexpected(id, "an id as a string"))?;
        self.find(name, &id.span, plan)
    }

    /// The index of the draft that `name`, written at `span`, stands for.
    pub fn find(&self, name: &str, span: &Span, plan: &BuildPlan) -> Result<usize, LoadError> {
        let id = span.qualify(name);
        if let Some(index) = self.all.get_index_of(&*id) {
            return Ok(index);
        }
        if self.unparsed.contains(&id) {
            return Err(LoadError::placed(Cause::AlreadyReported, span.error(format!("`{id}` has errors"))));
        }
        if plan.is_optional_and_absent(pack_of(&id), span) {
            let error = span.error(format!("`{id}` is in a pack that is not loaded"));
            return Err(LoadError::placed(Cause::Unavailable, error));
        }
        Err(self.suggest_id(&id, span.error(format!("there is no `{id}`"))).into())
    }

    /// Adds a guess at what `id` was meant to be: the same name in another pack, or else a near spelling.
    pub fn suggest_id(&self, id: &str, error: Diagnostic) -> Diagnostic {
        match self.all.keys().take(SUGGESTION_CANDIDATES).find(|other| local_name(other) == local_name(id)) {
            Some(other) => error.did_you_mean(other),
            None => error.suggest(id, self.all.keys().map(Arc::as_ref)),
        }
    }
}

impl BulkPatch {
    /// `kind` is the value of the patch's `all`, and `fields` is the rest of it.
    fn new(kind: Node, mut fields: Node) -> Result<Self, LoadError> {
        forbid(&fields, &["like"])?;
        if !matches!(kind.data, NodeData::Name(_)) {
            return Err(LoadError::unexpected(&kind, "a kind such as `Enemy`, without quotes"));
        }
        let mut tagged = None;
        if let Some(tag) = fields.take("tagged") {
            let text = tag.text().ok_or_else(|| LoadError::unexpected(&tag, "a tag as a string"))?;
            tagged = Some(text.into());
        }
        Ok(Self { kind: kind.span, tagged, fields })
    }
}

/// Refuses any of `keys` in `patch`. A `--set` or an `all:` patch is applied after inheritance, so it can't alter that.
fn forbid(patch: &Node, keys: &[&str]) -> Result<(), LoadError> {
    for key in keys {
        if let Some(value) = patch.child(key) {
            return Err(value.error(format!("`{key}` can't be changed from here")).into());
        }
    }
    Ok(())
}
