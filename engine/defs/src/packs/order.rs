//! Which packs can load together, and in what order.

use super::{
    manifest::BASE,
    pack::Pack,
    queue::{Next, Queue},
    sources::{Origin, Sources},
};
use crate::common::{Diagnostic, Reporter, is_name};
use indexmap::IndexSet;
use semver::VersionReq;
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// Every pack found, by id.
pub type Packs = BTreeMap<Arc<str>, Pack>;

/// The ids of the packs that load, in the order in which they do.
type Order = IndexSet<Arc<str>>;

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
    let mut predecessors = BTreeMap::new();
    for pack in packs.values().filter(|pack| pack.on) {
        let errors = dependency_errors(pack, packs);
        if errors.is_empty() {
            predecessors.insert(pack.id().clone(), loads_after(pack, packs));
        }
        for error in errors {
            reporter.add(error);
        }
    }

    let mut queue = Queue::new(&predecessors);
    let mut order = Order::new();
    while let Some(next) = queue.next() {
        let id = match next {
            Next::Ready(id) => id,
            Next::Cycle(cycle) => {
                break_cycle(&cycle, &mut queue, packs, reporter);
                continue;
            }
        };
        let pack = &packs[id];
        if let Some(missing) = pack.manifest.needs.keys().find(|needed| !order.contains(*needed)) {
            reporter.add(left_out_warning(pack, missing));
            continue;
        }
        let loaded = predecessors[id].iter().filter(|other| order.contains(*other)).cloned().collect();
        set_dependencies(packs, id, &loaded);
        order.insert(id.clone());
    }

    for id in &order {
        let pack = &packs[id];
        let used = undeclared_dependencies(pack, &order, reporter);
        // An optional pack comes later only in a cycle. Its kinds can be used all the same.
        let later = pack.manifest.optional.keys().filter(|other| order.get_index_of(*other) > order.get_index_of(id));
        let indirect = all_built_on(packs, used.iter().chain(later));
        if let Some(pack) = packs.get_mut(id) {
            pack.builds_on.extend(indirect);
            pack.needs.extend(used);
        }
    }
    order.into_iter().collect()
}

/// The warning that `pack` can't load because the pack `missing` did not.
pub fn left_out_warning(pack: &Pack, missing: &str) -> Diagnostic {
    let message = format!("`{}` is left out, because it needs `{missing}`, which did not load", pack.id());
    pack.dependency_span("needs", missing).warning(message)
}

/// The packs that `pack` loads after.
fn loads_after(pack: &Pack, packs: &Packs) -> BTreeSet<Arc<str>> {
    let mut ids: BTreeSet<_> = pack.manifest.needs.keys().chain(pack.manifest.optional.keys()).cloned().collect();
    if let Some(base) = packs.get(BASE)
        && base.id() != pack.id()
    {
        ids.insert(base.id().clone());
    }
    ids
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
fn all_built_on<'a>(packs: &Packs, ids: impl IntoIterator<Item = &'a Arc<str>>) -> BTreeSet<Arc<str>> {
    let mut widest_first: Vec<_> = ids.into_iter().map(|id| &packs[id]).collect();
    widest_first.sort_by_key(|pack| Reverse(pack.builds_on.len()));
    let mut all = widest_first.first().map(|pack| pack.builds_on.clone()).unwrap_or_default();
    for pack in widest_first {
        // A pack that is there already came with all that it builds on.
        if !all.contains(pack.id()) {
            all.extend(pack.builds_on.iter().cloned());
        }
    }
    all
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
            let missing = error(format!("`{id}` needs `{name}`, which is missing"));
            Some(missing.help("put it in `mods/`, or name it with `--mod PATH`").suggest(name, others))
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

/// Ends a `cycle` of packs, each of which waits for the next. The first of them by id for which the next is only
/// optional stops waiting. If each needs the next, they are all left out.
fn break_cycle<'a>(cycle: &[&'a Arc<str>], queue: &mut Queue<'a>, packs: &Packs, reporter: &Reporter) {
    let links = cycle.iter().zip(cycle.iter().cycle().skip(1));
    let is_optional =
        |id: &str, next: &str| !packs[id].manifest.needs.contains_key(next) && (next != BASE || id == BASE);
    if let Some((id, next)) = links.filter(|(id, next)| is_optional(id, next)).min() {
        queue.stop_waiting(id, next);
        return;
    }
    let names: Vec<&str> = cycle.iter().map(|id| id.as_ref()).collect();
    let message = format!("packs need each other in a circle: {} -> {}", names.join(" -> "), names[0]);
    reporter.add(packs[cycle[0]].dependency_span("needs", names[1 % names.len()]).error(message));
    queue.remove(cycle);
}

/// The packs whose ids `pack` uses without declaring them. Each gets a warning, since another player may lack it.
fn undeclared_dependencies(pack: &Pack, order: &Order, reporter: &Reporter) -> BTreeSet<Arc<str>> {
    let mut used = BTreeSet::new();
    for definition in &pack.definitions.nodes {
        definition.walk(&mut |node| {
            if let Some((other, name)) = node.text().and_then(|text| text.split_once(':'))
                && is_name(name)
                && !pack.builds_on.contains(other)
                && !pack.manifest.optional.contains_key(other)
                && let Some(other) = order.get(other)
                && used.insert(other.clone())
            {
                let warning = node.span.warning(format!("`{}` uses `{other}` without declaring it", pack.id()));
                reporter.add(warning.help(format!("add `needs: {{\"{other}\": \"*\"}}` to its mod.ron")));
            }
        });
    }
    used
}
