//! Which packs can load together, and in what order.

use super::{
    manifest::BASE,
    pack::Pack,
    sources::{Origin, Sources},
};
use crate::common::{Diagnostic, Reporter, is_name};
use semver::VersionReq;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// Every pack found, by id.
pub type Packs = BTreeMap<Arc<str>, Pack>;

/// The packs that have no place in the order yet, each with the ids of those that it loads after.
type Waiting = BTreeMap<Arc<str>, BTreeSet<Arc<str>>>;

/// Switches on the packs that start on or were asked for, and whatever those need that was not switched off.
pub fn switch_on(packs: &mut Packs, sources: &Sources) {
    let switch = |id: &str| sources.switches.get(id).copied();
    let wanted = |pack: &&Pack| match pack.origin {
        Origin::Named => true,
        Origin::Bundled => switch(pack.id()).unwrap_or(true),
        Origin::User => switch(pack.id()).unwrap_or(!sources.user_mods_off),
        Origin::Example => switch(pack.id()).unwrap_or(false),
    };
    let mut queue: Vec<_> = packs.values().filter(wanted).map(|pack| pack.id().clone()).collect();
    while let Some(id) = queue.pop() {
        if let Some(pack) = packs.get_mut(&id)
            && !pack.on
        {
            pack.on = true;
            queue.extend(pack.manifest.needs.keys().filter(|id| switch(id) != Some(false)).cloned());
        }
    }
}

/// The packs whose dependencies are met, sorted by dependency and then by id. It also fills in each one's `needs`
/// and `builds_on`.
///
/// Only a root cause is an error. A pack that is left out because another is gets a warning.
pub fn load_order(packs: &mut Packs, reporter: &Reporter) -> Vec<Arc<str>> {
    let mut waiting = Waiting::new();
    for pack in packs.values().filter(|pack| pack.on) {
        let errors = dependency_errors(pack, packs);
        if errors.is_empty() {
            waiting.insert(pack.id().clone(), predecessors(pack, packs));
        }
        for error in errors {
            reporter.add(error);
        }
    }

    let mut order: Vec<Arc<str>> = Vec::new();
    while !waiting.is_empty() {
        let Some((id, mut before)) = take_ready(&mut waiting) else {
            break_cycle(&mut waiting, packs, reporter);
            continue;
        };
        let pack = &packs[&id];
        if let Some(missing) = pack.manifest.needs.keys().find(|needed| !order.contains(needed)) {
            reporter.add(left_out_warning(pack, missing));
            continue;
        }
        before.retain(|other| order.contains(other));
        set_dependencies(packs, &id, &before);
        order.push(id);
    }

    for id in &order {
        let used = undeclared_dependencies(&packs[id], &order, reporter);
        let indirect = all_built_on(packs, &used);
        if let Some(pack) = packs.get_mut(id) {
            pack.builds_on.extend(indirect);
            pack.needs.extend(used);
        }
    }
    order
}

/// The warning that `pack` can't load because the pack `missing` did not.
pub fn left_out_warning(pack: &Pack, missing: &str) -> Diagnostic {
    let message = format!("`{}` is left out, because it needs `{missing}`, which did not load", pack.id());
    pack.dependency_span("needs", missing).warning(message)
}

/// The packs that `pack` loads after.
fn predecessors(pack: &Pack, packs: &Packs) -> BTreeSet<Arc<str>> {
    let mut ids: BTreeSet<_> = pack.manifest.needs.keys().chain(pack.manifest.optional.keys()).cloned().collect();
    if let Some(base) = packs.get(BASE)
        && base.id() != pack.id()
    {
        ids.insert(base.id().clone());
    }
    ids
}

/// Removes and returns the first pack that is waiting for no other.
fn take_ready(waiting: &mut Waiting) -> Option<(Arc<str>, BTreeSet<Arc<str>>)> {
    let (id, _) = waiting.iter().find(|(_, before)| before.iter().all(|other| !waiting.contains_key(other)))?;
    let id = id.clone();
    waiting.remove_entry(&id)
}

/// Records what the pack `id` needs and builds on, given those of its predecessors that are `loaded`.
fn set_dependencies(packs: &mut Packs, id: &Arc<str>, loaded: &BTreeSet<Arc<str>>) {
    let mut builds_on = all_built_on(packs, loaded);
    builds_on.insert(id.clone());
    if let Some(pack) = packs.get_mut(id) {
        let is_needed = |other: &str| other == BASE || pack.manifest.needs.contains_key(other);
        pack.needs = loaded.iter().filter(|other| is_needed(other)).cloned().collect();
        pack.builds_on = builds_on;
    }
}

/// Every pack that any of `ids` builds on.
fn all_built_on(packs: &Packs, ids: &BTreeSet<Arc<str>>) -> BTreeSet<Arc<str>> {
    ids.iter().flat_map(|id| &packs[id].builds_on).cloned().collect()
}

/// An error for each entry of `needs`, `optional` and `conflicts` in the manifest of `pack` that is not satisfied.
fn dependency_errors(pack: &Pack, packs: &Packs) -> Vec<Diagnostic> {
    let manifest = &pack.manifest;
    let lists = [("needs", &manifest.needs), ("optional", &manifest.optional), ("conflicts", &manifest.conflicts)];
    let mut errors = Vec::new();
    for (field, listed) in lists {
        for (name, range) in listed {
            errors.extend(dependency_error(pack, field, name, range, packs));
        }
    }
    errors
}

/// What is wrong, if anything, with `pack` listing the pack `name` at the versions `range` under `field`.
fn dependency_error(pack: &Pack, field: &str, name: &str, range: &VersionReq, packs: &Packs) -> Option<Diagnostic> {
    let id = pack.id();
    let error = |message: String| pack.dependency_span(field, name).error(message);
    // `*` means any version at all, though to the `semver` crate it leaves out pre-releases.
    let in_range = |other: &Pack| range.comparators.is_empty() || range.matches(&other.manifest.version);
    match (field, packs.get(name)) {
        ("needs", None) => {
            let others = packs.keys().filter(|other| *other != id).map(Arc::as_ref);
            Some(error(format!("`{id}` needs `{name}`, which is missing")).suggest(name, others))
        }
        ("needs", Some(other)) if !other.on => Some(error(format!("`{id}` needs `{name}`, which is switched off"))),
        ("needs" | "optional", Some(other)) if other.on && !in_range(other) => {
            Some(error(format!("`{id}` needs `{name}` {range}, but its version is {}", other.manifest.version)))
        }
        ("conflicts", Some(other)) if other.on && in_range(other) => {
            let message = format!("`{id}` conflicts with `{name}` {}", other.manifest.version);
            Some(error(message).help("switch one of them off"))
        }
        _ => None,
    }
}

/// Reports and removes one cycle. There must be one, since every pack that is left is waiting for another.
fn break_cycle(waiting: &mut Waiting, packs: &Packs, reporter: &Reporter) {
    let mut cycle: Vec<Arc<str>> = Vec::new();
    let mut next = waiting.keys().next();
    while let Some(id) = next {
        if let Some(start) = cycle.iter().position(|earlier| earlier == id) {
            // The packs before this one only lead into the cycle.
            cycle.drain(..start);
            break;
        }
        cycle.push(id.clone());
        next = waiting[id].iter().find(|id| waiting.contains_key(*id));
    }
    let first = &packs[&cycle[0]];
    let second = cycle.get(1).unwrap_or(&cycle[0]);
    let field = if first.manifest.needs.contains_key(second) { "needs" } else { "optional" };
    let message = format!("packs need each other in a circle: {} -> {}", cycle.join(" -> "), cycle[0]);
    reporter.add(first.dependency_span(field, second).error(message));
    waiting.retain(|id, _| !cycle.contains(id));
}

/// The packs whose ids `pack` uses without declaring them. Each gets a warning, since another player may lack it.
fn undeclared_dependencies(pack: &Pack, order: &[Arc<str>], reporter: &Reporter) -> BTreeSet<Arc<str>> {
    let mut used = BTreeSet::new();
    for definition in &pack.definitions.nodes {
        definition.walk(&mut |node| {
            if let Some((other, name)) = node.text().and_then(|text| text.split_once(':'))
                && is_name(name)
                && !pack.builds_on.contains(other)
                && let Some(other) = order.iter().find(|id| id.as_ref() == other)
                && used.insert(other.clone())
            {
                let warning = node.span.warning(format!("`{}` uses `{other}` without declaring it", pack.id()));
                reporter.add(warning.help(format!("add `needs: {{\"{other}\": \"*\"}}` to its mod.ron")));
            }
        });
    }
    used
}
