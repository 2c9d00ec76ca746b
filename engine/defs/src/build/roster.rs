//! The packs of a build while some of them are being left out. Each is known by its place in the load order.

use super::assemble::{Trial, try_out};
use crate::{
    common::{Diagnostic, Place, pack_of},
    packs::{BuildPlan, Pack, left_out_warning},
};
use std::collections::{BTreeSet, HashMap};

pub struct Roster<'a> {
    packs: Vec<&'a Pack>,
    places: HashMap<&'a str, usize>,
    /// For each pack, those that it is tried out with: what it needs, what is optional to it, and what repairs it.
    dependencies: Vec<Vec<usize>>,
    /// For each pack, those that need it.
    dependants: Vec<Vec<usize>>,
    /// For each pack, the others that patch its definitions.
    patchers: Vec<BTreeSet<usize>>,
    is_in: Vec<bool>,
}

impl<'a> Roster<'a> {
    pub fn new(plan: &BuildPlan<'a>) -> Self {
        let packs = plan.packs.clone();
        let places: HashMap<_, _> = packs.iter().enumerate().map(|(place, pack)| (&**pack.id(), place)).collect();
        let mut dependencies = Vec::new();
        let mut dependants = vec![Vec::new(); packs.len()];
        let mut patchers = vec![BTreeSet::new(); packs.len()];
        for (place, pack) in packs.iter().enumerate() {
            let mut own: Vec<_> = pack.needs.iter().filter_map(|id| places.get(&**id).copied()).collect();
            for &needed in &own {
                dependants[needed].push(place);
            }
            own.extend(pack.manifest.optional.keys().filter_map(|id| places.get(&**id)));
            for patched in patched_by(pack, &own, &places).into_iter().filter(|&patched| patched != place) {
                patchers[patched].insert(place);
            }
            dependencies.push(own);
        }
        Self { is_in: vec![true; packs.len()], packs, places, dependencies, dependants, patchers }
    }

    pub fn pack(&self, place: usize) -> &'a Pack {
        self.packs[place]
    }

    /// The pack in which `place` is written.
    pub fn author_of(&self, place: &Place) -> Option<usize> {
        self.places.get(place.pack.as_deref()?).copied()
    }

    /// The other packs that patch the one at `place`, without any that has been left out.
    pub fn patchers(&self, place: usize) -> impl Iterator<Item = usize> {
        self.patchers[place].iter().copied().filter(|&patcher| self.is_in[patcher])
    }

    /// Has the pack at `place` tried out with `others` from now on.
    pub fn add_dependencies(&mut self, place: usize, others: Vec<usize>) {
        self.dependencies[place].extend(others);
    }

    /// Tries out the packs at `places` without any `--set`.
    pub fn try_out(&self, plan: &BuildPlan, places: &[usize], focus: Option<&[usize]>) -> Trial {
        let packs = places.iter().map(|&place| self.packs[place]).collect();
        let focus = focus.map(|places| places.iter().map(|&place| &**self.packs[place].id()).collect());
        try_out(&BuildPlan { packs, sets: Vec::new(), ..*plan }, focus.as_ref())
    }

    /// Whether the pack at `place` has not been left out.
    pub fn is_in(&self, place: usize) -> bool {
        self.is_in[place]
    }

    /// Those that have not been left out, in order.
    pub fn remaining(&self) -> Vec<usize> {
        (0..self.packs.len()).filter(|&place| self.is_in[place]).collect()
    }

    /// `places` and all that they depend on, in order, without any that has been left out.
    pub fn with_dependencies(&self, places: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut found = BTreeSet::new();
        let mut queue: Vec<_> = places.into_iter().collect();
        while let Some(place) = queue.pop() {
            if self.is_in[place] && found.insert(place) {
                queue.extend(&self.dependencies[place]);
            }
        }
        found.into_iter().collect()
    }

    /// Leaves out the packs at `places`, and those that need them. Returns a warning for each of the latter.
    pub fn leave_out(&mut self, places: &[usize]) -> Vec<Diagnostic> {
        for &place in places {
            self.is_in[place] = false;
        }
        let mut warnings = Vec::new();
        let mut queue = places.to_vec();
        while let Some(missing) = queue.pop() {
            for &place in &self.dependants[missing] {
                if self.is_in[place] {
                    self.is_in[place] = false;
                    warnings.push(left_out_warning(self.packs[place], self.packs[missing].id()));
                    queue.push(place);
                }
            }
        }
        warnings
    }
}

/// The packs that the patches of `pack` are aimed at. An `all:` patch is taken to be meant for its `dependencies`.
fn patched_by(pack: &Pack, dependencies: &[usize], places: &HashMap<&str, usize>) -> BTreeSet<usize> {
    let mut patched = BTreeSet::new();
    for patch in pack.definitions.nodes.iter().filter(|node| node.kind() == Some("Patch")) {
        match patch.get("id").and_then(|id| id.text()) {
            Some(id) => patched.extend(places.get(pack_of(&patch.span.qualify(id)))),
            None => patched.extend(dependencies),
        }
    }
    patched
}
