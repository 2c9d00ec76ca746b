//! The packs of a build while some of them are being left out. Each is known by its place in the load order.

use crate::{
    common::Diagnostic,
    packs::{BuildPlan, Pack, left_out_warning},
};
use std::collections::{BTreeSet, HashMap};

pub struct Roster<'a> {
    packs: Vec<&'a Pack>,
    places: HashMap<&'a str, usize>,
    /// For each pack, those that it needs and the optional ones that load before it.
    dependencies: Vec<Vec<usize>>,
    /// For each pack, those that need it.
    dependants: Vec<Vec<usize>>,
    is_in: Vec<bool>,
}

impl<'a> Roster<'a> {
    pub fn new(plan: &BuildPlan<'a>) -> Self {
        let packs = plan.packs.clone();
        let places: HashMap<_, _> = packs.iter().enumerate().map(|(place, pack)| (&**pack.id(), place)).collect();
        let mut dependencies = Vec::new();
        let mut dependants = vec![Vec::new(); packs.len()];
        for (place, pack) in packs.iter().enumerate() {
            let mut own: Vec<_> = pack.needs.iter().filter_map(|id| places.get(&**id).copied()).collect();
            for &needed in &own {
                dependants[needed].push(place);
            }
            let optional = pack.manifest.optional.keys().filter_map(|id| places.get(&**id).copied());
            own.extend(optional.filter(|&other| other < place));
            dependencies.push(own);
        }
        Self { is_in: vec![true; packs.len()], packs, places, dependencies, dependants }
    }

    pub fn pack(&self, place: usize) -> &'a Pack {
        self.packs[place]
    }

    pub fn place_of(&self, id: &str) -> Option<usize> {
        self.places.get(id).copied()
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
