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
    /// Pairs of values already warned of, since an `all:` patch meets many definitions.
    known: HashSet<(usize, usize)>,
}

impl<'a> Conflicts<'a> {
    pub fn new(plan: &'a BuildPlan<'a>, reporter: &'a Reporter) -> Self {
        Self { plan, reporter, known: HashSet::new() }
    }

    /// Looks through the patches of the definition `id`, which are in the order applied.
    pub fn check(&mut self, id: &str, patches: &[&Node]) {
        if patches.iter().all(|patch| patch.span.pack() == patches[0].span.pack()) {
            return;
        }
        let mut claims: BTreeMap<Vec<&str>, &Node> = BTreeMap::new();
        for patch in patches {
            plain_values(patch, &mut Vec::new(), &mut |path, value| {
                // Setting a whole map also undoes what was set inside it.
                let undone: Vec<_> = claims
                    .range(path.to_vec()..)
                    .map(|(inner, _)| inner)
                    .take_while(|inner| inner.starts_with(path))
                    .cloned()
                    .collect();
                for earlier in undone.iter().filter_map(|path| claims.remove(path)) {
                    self.compare(id, path, earlier, value);
                }
                claims.insert(path.to_vec(), value);
            });
        }
    }

    fn compare(&mut self, id: &str, path: &[&str], earlier: &Node, later: &Node) {
        let (loser, winner) = (earlier.span.pack(), later.span.pack());
        let related = self.plan.builds_on(winner, loser) || self.plan.builds_on(loser, winner);
        if !related
            && self.known.insert((node_identity(earlier), node_identity(later)))
            && earlier.canonical() != later.canonical()
        {
            let warning = later
                .span
                .warning(format!("`{loser}` and `{winner}` both set `{id}.{}`, and `{winner}` wins", path.join(".")));
            let help = format!(
                "to stack them, use `Times` or `Plus`; to agree, add `optional: {{\"{loser}\": \"*\"}}` to `{winner}`"
            );
            self.reporter.add(warning.note(&earlier.span, "this value is lost").help(help));
        }
    }
}

/// Calls `found` with each value in `patch` that takes no account of the one before it.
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
