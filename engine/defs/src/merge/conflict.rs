//! Warns where two packs that know nothing of each other both set a field.

use crate::{
    common::Reporter,
    packs::BuildPlan,
    parse::{Node, NodeData, node_identity},
};
use std::collections::{BTreeMap, HashSet};

pub struct Conflicts<'a> {
    plan: &'a BuildPlan<'a>,
    reporter: &'a Reporter,
    /// The pairs of values that have been compared. An `all:` patch meets many definitions, but is warned of once.
    compared: HashSet<(usize, usize)>,
}

impl<'a> Conflicts<'a> {
    pub fn new(plan: &'a BuildPlan<'a>, reporter: &'a Reporter) -> Self {
        Self { plan, reporter, compared: HashSet::new() }
    }

    /// Looks through the patches of the definition `id`, which are in the order applied.
    pub fn check(&mut self, id: &str, patches: &[&Node]) {
        if patches.iter().all(|patch| patch.span.pack() == patches[0].span.pack()) {
            return;
        }
        // For each path within the definition, the value that was last set there.
        let mut latest: BTreeMap<Vec<&str>, &Node> = BTreeMap::new();
        for patch in patches {
            plain_values(patch, &mut Vec::new(), &mut |path, value| {
                // Setting a whole map also overwrites what was set inside it. Those paths sort right after its own.
                while let Some((inner, &earlier)) = latest.range(path.to_vec()..).next()
                    && inner.starts_with(path)
                {
                    let inner = inner.clone();
                    latest.remove(&inner);
                    self.compare(id, path, earlier, value);
                }
                latest.insert(path.to_vec(), value);
            });
        }
    }

    /// Warns if `later` overwrites `earlier` with another value, and neither one's pack builds on the other's.
    fn compare(&mut self, id: &str, path: &[&str], earlier: &Node, later: &Node) {
        let loser = earlier.span.pack();
        let winner = later.span.pack();
        if self.plan.builds_on(winner, loser) || self.plan.builds_on(loser, winner) {
            return;
        }
        let first_time = self.compared.insert((node_identity(earlier), node_identity(later)));
        if !first_time || earlier.canonical() == later.canonical() {
            return;
        }
        let message = format!("`{loser}` and `{winner}` both set `{id}.{}`, and `{winner}` wins", path.join("."));
        let help = format!(
            "to stack them, use `Times` or `Plus`; to agree, add `optional: {{\"{loser}\": \"*\"}}` to `{winner}`"
        );
        self.reporter.add(later.span.warning(message).note(&earlier.span, "this value is lost").help(help));
    }
}

/// Whether `patch` overwrites any value, without which it can clash with no other.
pub fn overwrites(patch: &Node) -> bool {
    let mut any = false;
    plain_values(patch, &mut Vec::new(), &mut |_, _| any = true);
    any
}

/// Calls `found` with each value in `patch` that overwrites the one before it, and with the keys that lead there.
fn plain_values<'n>(patch: &'n Node, path: &mut Vec<&'n str>, found: &mut impl FnMut(&[&'n str], &'n Node)) {
    match (&patch.data, patch.call()) {
        (NodeData::Change { .. }, _) | (_, Some(("Append" | "Remove", _))) => {}
        (NodeData::Map(fields), _) => {
            for (key, entry) in &fields.entries {
                path.push(key);
                plain_values(&entry.value, path, found);
                path.pop();
            }
        }
        _ => found(path, patch),
    }
}
