//! One attempt at a [`Content`]: gather, declare, merge, read, hash.

use crate::{
    check::{check_spec, lint_translations},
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

/// The content is sound only if there are no errors.
pub fn build(plan: &BuildPlan) -> (BuildOutput, Diagnostics) {
    let reporter = Reporter::default();
    let mut drafts = Drafts::gather(plan, &reporter);
    // Stats and kinds go first, since they decide what the other definitions may say.
    let declares = |kind: &str| matches!(kind, "Stat" | "Kind");
    let mut registry = Registry::built_in();
    drafts.merge(declares, &registry, plan, &reporter);
    drafts
        .all
        .values()
        .filter(|draft| draft.is_live() && !reporter.halted())
        .for_each(|draft| registry.declare(draft, &reporter));
    drafts.merge(|kind| !declares(kind), &registry, plan, &reporter);

    check_value_limit(&drafts, &reporter);
    lint_translations(&drafts, plan, &reporter);

    let numbers =
        drafts.all.values().scan(0, |next, draft| Some(std::mem::replace(next, *next + u32::from(draft.is_live()))));
    let resolver =
        Resolver { plan, registry: &registry, drafts: &drafts, numbers: numbers.collect(), assets: Default::default() };
    let (mut content, mut left_out) = (Content::default(), Vec::new());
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
    content.assets = resolver.assets.into_inner().into_iter().map(|(path, asset)| (path, asset.hash)).collect();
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
    content.stats = registry.stats;
    content.hash = content.compute_hash();
    (BuildOutput { content, drafts, left_out, halted: reporter.halted() }, reporter.finish())
}

/// Halts if reading would pass the limit on values. Counting them first is far cheaper than finding out.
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
