//! Which packs there is no room for, when together they pass the limit on values.

use super::roster::Roster;
use crate::{
    common::limits,
    packs::{BuildPlan, Origin},
};
use std::collections::HashMap;

/// The packs that are left over when as many as fit have been taken, the bundled ones first and then the smallest.
pub struct Overflow {
    /// All of them, from the smallest up.
    pub packs: Vec<usize>,
    /// The first of them, and those that are larger than the room that is left. The others may yet fit.
    pub certain: Vec<usize>,
}

impl Overflow {
    pub fn find(roster: &Roster, plan: &BuildPlan) -> Self {
        let weights = weigh(roster, plan);
        let mut packs = roster.remaining();
        // No pack comes before a larger one that it depends on.
        packs.sort_by_cached_key(|&place| {
            let largest = roster.with_dependencies([place]).into_iter().map(|place| weights[&place]).max();
            (roster.pack(place).origin != Origin::Bundled, largest)
        });

        let mut room = limits::VALUES;
        let counts: Vec<_> = (1..packs.len()).collect();
        let fitting = counts.partition_point(|&count| {
            let trial = roster.try_out(plan, &roster.with_dependencies(packs[..count].iter().copied()), None);
            if let Some(left) = limits::VALUES.checked_sub(trial.work) {
                room = room.min(left);
            }
            !trial.overran()
        });
        let packs = packs.split_off(fitting);
        let certain = packs.iter().copied().filter(|place| *place == packs[0] || weights[place] > room).collect();
        Self { packs, certain }
    }
}

/// The work that each pack adds to that of the packs that it depends on. A bundled pack counts as none.
fn weigh(roster: &Roster, plan: &BuildPlan) -> HashMap<usize, usize> {
    let mut baselines = HashMap::new();
    let weight = |place: usize| {
        if roster.pack(place).origin == Origin::Bundled {
            return (place, 0);
        }
        let mut packs = roster.with_dependencies([place]);
        let trial = roster.try_out(plan, &packs, Some(&[place]));
        packs.retain(|&other| other != place);
        let baseline = baselines.entry((packs, trial.read_all)).or_insert_with_key(|(packs, read_all)| {
            roster.try_out(plan, packs, if *read_all { None } else { Some(&[]) }).work
        });
        (place, trial.work.saturating_sub(*baseline))
    };
    roster.remaining().into_iter().map(weight).collect()
}
