//! One attempt at a [`Content`]: gather, declare, merge, read, hash.

use crate::{
    check::{check_clips, check_spec, lint_buttons, lint_templates, lint_translations},
    common::{Diagnostics, Reporter, Span, limits},
    merge::{Draft, DraftState, Drafts, Registry},
    packs::{BuildPlan, Pack},
    parse::Node,
    read::{Resolver, read_def},
    types::{Content, Def, DefId, PackInfo},
};
use std::collections::BTreeSet;

/// A content, and what `show` needs to explain it.
pub struct BuildOutput {
    pub content: Content,
    pub drafts: Drafts,
    /// The abstract and disabled definitions.
    pub left_out: Vec<Def>,
    /// Whether there were so many errors, or so much work, that some definitions were not read at all.
    pub halted: bool,
    /// Whether every definition was to be read, and not just some.
    read_all: bool,
}

impl BuildOutput {
    /// Frees everything but the content, and that too if the build was halted.
    pub fn into_complete_content(self) -> Option<Content> {
        if self.halted { None } else { Some(self.content) }
    }
}

/// Makes one content of `plan`. It is fit to play only if the diagnostics have no errors.
pub fn build(plan: &BuildPlan) -> (BuildOutput, Trial) {
    let reporter = Reporter::default();
    let mut output = merge_and_read(plan, None, &reporter);
    add_packs_and_scripts(&mut output.content, plan);
    output.content.hash = output.content.compute_hash();
    let trial = Trial::new(&output, reporter);
    (output, trial)
}

/// What a build finds wrong, without the content.
pub struct Trial {
    pub diagnostics: Diagnostics,
    /// What it counted against [`limits::VALUES`].
    pub work: usize,
    /// Whether every definition was to be read, whatever the focus.
    pub read_all: bool,
}

impl Trial {
    fn new(output: &BuildOutput, reporter: Reporter) -> Self {
        Self { work: reporter.charged(), read_all: output.read_all, diagnostics: reporter.finish() }
    }

    /// Whether it passed the limit on values.
    pub fn overran(&self) -> bool {
        self.work > limits::VALUES
    }
}

/// Finds what is wrong with `plan`. With a `focus`, only the definitions that those packs can have broken are read,
/// which is many times quicker.
pub fn try_out(plan: &BuildPlan, focus: Option<&BTreeSet<&str>>) -> Trial {
    let reporter = Reporter::default();
    let output = merge_and_read(plan, focus, &reporter);
    Trial::new(&output, reporter)
}

/// Merges all the definitions of `plan`. It reads them all, or those that the packs in `focus` can have broken.
fn merge_and_read(plan: &BuildPlan, focus: Option<&BTreeSet<&str>>, reporter: &Reporter) -> BuildOutput {
    let mut drafts = Drafts::gather(plan, reporter);
    let registry = merge_all(&mut drafts, plan, reporter);
    let shaped = focus.and_then(|packs| shaped_by(&drafts, packs));
    let read_all = shaped.is_none();
    let mut to_read = shaped.unwrap_or_else(|| drafts.all.values().collect());
    check_value_limit(&to_read, reporter);
    to_read.retain(|draft| draft.state == DraftState::Merged);
    lint_translations(&drafts, plan, reporter);
    lint_templates(&drafts, reporter);

    let resolver = Resolver::new(plan, &registry, &drafts);
    let mut content = Content::default();
    let mut left_out = Vec::new();
    for draft in to_read.into_iter().take_while(|_| !reporter.halted()) {
        let Some(kind) = &draft.kind else { continue };
        let def = read_def(draft, kind, &resolver, reporter, |spec| check_spec(spec, &draft.node, reporter));
        if draft.is_live() {
            content.by_id.insert(def.id.clone(), DefId(content.defs.len() as u32));
            content.defs.push(def);
        } else {
            left_out.push(def);
        }
    }
    if read_all && !reporter.halted() {
        check_clips(&content, &drafts, reporter);
    }
    if plan.mode.is_some() && focus.is_none() {
        lint_buttons(&content, &drafts, reporter);
    }
    content.assets = resolver.into_asset_hashes();
    content.stats = registry.stats;
    BuildOutput { content, drafts, left_out, halted: reporter.halted(), read_all }
}

/// The drafts that `packs` have had a part in, unless what they did can break others too.
fn shaped_by<'a>(drafts: &'a Drafts, packs: &BTreeSet<&str>) -> Option<Vec<&'a Draft>> {
    let is_theirs = |span: &Span| packs.contains(&**span.pack());
    let mut shaped = Vec::new();
    for draft in drafts.all.values() {
        let values = draft.node.entries_with_deleted().map(|(_, entry)| &entry.value).chain(&draft.like);
        if !is_theirs(&draft.span) && !values.flat_map(Node::history).any(is_theirs) {
            continue;
        }
        // Others may name what is now left out, or inherit from what has a new parent.
        let flags = [draft.flag("abstract"), draft.flag("disabled"), draft.like.as_ref().map(|like| &like.span)];
        let is_restructured = !is_theirs(&draft.span) && flags.into_iter().flatten().any(is_theirs);
        if is_restructured || is_declaration(draft.kind_span.text()) {
            return None;
        }
        shaped.push(draft);
    }
    Some(shaped)
}

fn is_declaration(kind: &str) -> bool {
    matches!(kind, "Stat" | "Kind")
}

/// Merges every draft. Stats and kinds go first, since they decide what the other definitions may say.
fn merge_all(drafts: &mut Drafts, plan: &BuildPlan, reporter: &Reporter) -> Registry {
    let mut registry = Registry::built_in();
    drafts.merge(is_declaration, &registry, plan, reporter);
    for draft in drafts.all.values().filter(|draft| draft.is_live() && !reporter.halted()) {
        registry.declare(draft, reporter);
    }
    drafts.merge(|kind| !is_declaration(kind), &registry, plan, reporter);
    registry
}

/// Halts if reading would pass the limit on values. Counting them is far cheaper than reading them.
fn check_value_limit(drafts: &[&Draft], reporter: &Reporter) {
    /// Each value is read once for its type and once as plain data.
    const READS: usize = 2;
    let mut values = 0;
    for draft in drafts.iter().take_while(|_| !reporter.halted()) {
        draft.node.walk(&mut |node| values += READS * node.cost());
        if reporter.charged() + values > limits::VALUES {
            reporter.charge(values, &draft.span);
        }
    }
}

fn add_packs_and_scripts(content: &mut Content, plan: &BuildPlan) {
    for Pack { manifest, scripts, .. } in &plan.packs {
        content.packs.push(PackInfo {
            id: manifest.id.clone(),
            name: manifest.name.clone(),
            version: manifest.version.clone(),
            needs: manifest.needs.keys().chain(manifest.optional.keys()).cloned().collect(),
        });
        content.script_files.extend(scripts.clone());
    }
    content.script_files.extend(plan.scripts.clone());
    content.scripts = content.script_files.iter().map(|(key, file)| (key.clone(), file.text.clone())).collect();
}
