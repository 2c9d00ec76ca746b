//! One attempt at a [`Content`]: gather, declare, merge, read, hash.

use crate::{
    check::{check_spec, lint_buttons, lint_translations},
    common::{Diagnostics, Reporter, limits},
    merge::{DraftState, Drafts, Registry},
    packs::{BuildPlan, Pack},
    read::{Resolver, read_def},
    types::{Content, Def, DefId, PackInfo},
};

/// A content, and what `show` needs to explain it.
pub struct BuildOutput {
    pub content: Content,
    pub drafts: Drafts,
    /// The abstract and disabled definitions.
    pub left_out: Vec<Def>,
    /// Whether there were so many errors, or so much work, that some definitions were not read at all.
    pub halted: bool,
}

impl BuildOutput {
    /// Frees everything but the content, and that too if the build was halted.
    pub fn into_complete_content(self) -> Option<Content> {
        if self.halted { None } else { Some(self.content) }
    }
}

/// Makes one content of `plan`. It is fit to play only if the diagnostics have no errors.
pub fn build(plan: &BuildPlan) -> (BuildOutput, Diagnostics) {
    let reporter = Reporter::default();
    let mut drafts = Drafts::gather(plan, &reporter);
    let registry = merge_all(&mut drafts, plan, &reporter);
    check_value_limit(&drafts, &reporter);
    lint_translations(&drafts, plan, &reporter);

    let resolver = Resolver::new(plan, &registry, &drafts);
    let mut content = Content::default();
    let mut left_out = Vec::new();
    for draft in drafts.all.values().filter(|draft| draft.state == DraftState::Merged && !reporter.halted()) {
        let Some(kind) = &draft.kind else { continue };
        let def = read_def(draft, kind, &resolver, &reporter, |spec| check_spec(spec, &draft.node, &reporter));
        if draft.is_live() {
            content.by_id.insert(def.id.clone(), DefId(content.defs.len() as u32));
            content.defs.push(def);
        } else {
            left_out.push(def);
        }
    }
    if plan.mode.is_some() {
        lint_buttons(&content, &drafts, &reporter);
    }
    content.assets = resolver.into_asset_hashes();
    content.stats = registry.stats;
    add_packs_and_scripts(&mut content, plan);
    content.hash = content.compute_hash();

    let output = BuildOutput { content, drafts, left_out, halted: reporter.halted() };
    (output, reporter.finish())
}

/// Merges every draft. Stats and kinds go first, since they decide what the other definitions may say.
fn merge_all(drafts: &mut Drafts, plan: &BuildPlan, reporter: &Reporter) -> Registry {
    let is_declaration = |kind: &str| matches!(kind, "Stat" | "Kind");
    let mut registry = Registry::built_in();
    drafts.merge(is_declaration, &registry, plan, reporter);
    for draft in drafts.all.values().filter(|draft| draft.is_live() && !reporter.halted()) {
        registry.declare(draft, reporter);
    }
    drafts.merge(|kind| !is_declaration(kind), &registry, plan, reporter);
    registry
}

/// Halts if reading would pass the limit on values. Counting them is far cheaper than reading them.
fn check_value_limit(drafts: &Drafts, reporter: &Reporter) {
    /// Each value is read once for its type and once as plain data.
    const READS: usize = 2;
    let mut values = 0;
    for draft in drafts.all.values().take_while(|_| !reporter.halted()) {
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
