//! Which packs can load together, and in what order.

use super::{
    manifest::BASE,
    pack::Pack,
    sources::{Origin, Sources},
};
use crate::common::{Diagnostic, Reporter, is_name};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// Every pack found, by id.
pub type Packs = BTreeMap<Arc<str>, Pack>;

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
        if let Some(pack) = packs.get_mut(&id).filter(|pack| !pack.on) {
            pack.on = true;
            queue.extend(pack.manifest.needs.keys().filter(|id| switch(id) != Some(false)).cloned());
        }
    }
}

/// The packs whose dependencies are met: by dependency, then by id.
///
/// Only a root cause is an error. A pack that is left out for another's sake gets a warning.
pub fn load_order(packs: &mut Packs, reporter: &Reporter) -> Vec<Arc<str>> {
    let mut waiting = BTreeMap::new();
    for pack in packs.values().filter(|pack| pack.on) {
        let errors = dependency_errors(pack, packs);
        if errors.is_empty() {
            waiting.insert(pack.id().clone(), predecessors(pack, packs));
        }
        errors.into_iter().for_each(|error| reporter.add(error));
    }
    let mut order: Vec<Arc<str>> = Vec::new();
    while !waiting.is_empty() {
        let ready = waiting.iter().find(|(_, after)| after.iter().all(|id| !waiting.contains_key(id)));
        let Some((id, after)) = ready.map(|(id, _)| id.clone()).and_then(|id| waiting.remove_entry(&id)) else {
            break_cycle(&mut waiting, packs, reporter);
            continue;
        };
        let pack = &packs[&id];
        if let Some(lost) = pack.manifest.needs.keys().find(|id| !order.contains(id)) {
            reporter.add(left_out_warning(pack, lost));
            continue;
        }
        let loaded = || after.iter().filter(|id| order.contains(id));
        let builds_on = loaded().flat_map(|id| &packs[id].builds_on).chain([&id]).cloned().collect();
        let needs = loaded().filter(|id| pack.manifest.needs.contains_key(*id) || &***id == BASE).cloned().collect();
        packs.entry(id.clone()).and_modify(|pack| (pack.builds_on, pack.needs) = (builds_on, needs));
        order.push(id);
    }
    for id in &order {
        let used = undeclared_dependencies(&packs[id], &order, reporter);
        let builds_on: Vec<_> = used.iter().flat_map(|id| packs[id].builds_on.clone()).collect();
        packs.entry(id.clone()).and_modify(|pack| {
            pack.builds_on.extend(builds_on);
            pack.needs.extend(used);
        });
    }
    order
}

pub fn left_out_warning(pack: &Pack, lost: &str) -> Diagnostic {
    pack.span("needs", lost)
        .warning(format!("`{}` is left out, because it needs `{lost}`, which did not load", pack.id()))
}

/// The packs that `pack` loads after.
fn predecessors(pack: &Pack, packs: &Packs) -> BTreeSet<Arc<str>> {
    let base = packs.get(BASE).map(Pack::id).filter(|base| *base != pack.id());
    pack.manifest.needs.keys().chain(pack.manifest.optional.keys()).chain(base).cloned().collect()
}

fn dependency_errors(pack: &Pack, packs: &Packs) -> Vec<Diagnostic> {
    let (id, manifest) = (pack.id(), &pack.manifest);
    let mut errors = Vec::new();
    for (field, listed) in
        [("needs", &manifest.needs), ("optional", &manifest.optional), ("conflicts", &manifest.conflicts)]
    {
        for (name, range) in listed {
            let error = |message: String| pack.span(field, name).error(message);
            // `*` means any version at all, though semver's own leaves out pre-releases.
            let fits = |other: &Pack| range.comparators.is_empty() || range.matches(&other.manifest.version);
            errors.push(match (field, packs.get(name)) {
                ("needs", None) => error(format!("`{id}` needs `{name}`, which is missing"))
                    .suggest(name, packs.keys().filter(|other| *other != id).map(|id| &**id)),
                ("needs", Some(other)) if !other.on => error(format!("`{id}` needs `{name}`, which is switched off")),
                ("needs" | "optional", Some(other)) if other.on && !fits(other) => {
                    error(format!("`{id}` needs `{name}` {range}, but its version is {}", other.manifest.version))
                }
                ("conflicts", Some(other)) if other.on && fits(other) => {
                    error(format!("`{id}` conflicts with `{name}` {}", other.manifest.version))
                        .help("switch one of them off")
                }
                _ => continue,
            });
        }
    }
    errors
}

/// Reports and removes one circle. There is one, since every pack left waits for another.
fn break_cycle(waiting: &mut BTreeMap<Arc<str>, BTreeSet<Arc<str>>>, packs: &Packs, reporter: &Reporter) {
    let mut path: Vec<Arc<str>> = Vec::new();
    let mut next = waiting.keys().next();
    while let Some(id) = next {
        if let Some(first) = path.iter().position(|earlier| earlier == id) {
            path.drain(..first);
            break;
        }
        path.push(id.clone());
        next = waiting[id].iter().find(|id| waiting.contains_key(*id));
    }
    let (first, second) = (&packs[&path[0]], &path[1 % path.len()]);
    let field = if first.manifest.needs.contains_key(second) { "needs" } else { "optional" };
    reporter.add(first.span(field, second).error(format!(
        "packs need each other in a circle: {} -> {}",
        path.join(" -> "),
        path[0]
    )));
    waiting.retain(|id, _| !path.contains(id));
}

/// The packs whose ids `pack` uses without declaring them. It works here, but may not where it is shared.
fn undeclared_dependencies(pack: &Pack, order: &[Arc<str>], reporter: &Reporter) -> BTreeSet<Arc<str>> {
    let mut used = BTreeSet::new();
    for definition in &pack.definitions.nodes {
        definition.walk(&mut |node| {
            if let Some((other, name)) = node.text().and_then(|text| text.split_once(':'))
                && is_name(name)
                && !pack.builds_on.contains(other)
                && let Some(other) = order.iter().find(|id| ***id == *other)
                && used.insert(other.clone())
            {
                let warning = node.span.warning(format!("`{}` uses `{other}` without declaring it", pack.id()));
                reporter.add(warning.help(format!("add `needs: {{\"{other}\": \"*\"}}` to its mod.ron")));
            }
        });
    }
    used
}
