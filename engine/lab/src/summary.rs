//! Many runs in a few figures.

use crate::{MetricSummary, Run, stats::Estimate};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// What a batch came to.
#[derive(Debug, Default, Serialize)]
pub struct BatchSummary {
    /// How many matches.
    pub runs: usize,
    /// How many ended each way.
    pub outcomes: BTreeMap<String, usize>,
    /// What scripts recorded, each outcome's rate, and what the lab measures by itself.
    pub metrics: BTreeMap<String, MetricSummary>,
    /// How many players each thing killed.
    pub(crate) deaths: BTreeMap<String, usize>,
    /// How often each option was picked, by the kind of offer and then by the option.
    pub(crate) picks: BTreeMap<String, BTreeMap<String, PickRate>>,
    /// The share of a foe's players who died. The keys are a team, one of its characters, and the foe's character.
    pub(crate) matchups: BTreeMap<String, BTreeMap<String, BTreeMap<String, Estimate>>>,
    /// What happened on each map, with those that most runs reached first.
    pub(crate) maps: Vec<MapSummary>,
}

/// The sums over all runs for one map.
#[derive(Debug, Default, Serialize)]
pub struct MapSummary {
    pub map: String,
    /// How many runs reached it.
    pub runs: usize,
    pub visits: u64,
    pub seconds: f64,
    /// How many players died on it.
    pub deaths: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct PickRate {
    pub offered: u64,
    pub taken: u64,
}

impl PickRate {
    pub fn rate(self) -> f64 {
        self.taken as f64 / self.offered as f64
    }
}

impl BatchSummary {
    /// Sums `runs` up. The metrics in `outcomes` are rates.
    pub fn of(runs: &[Run], outcomes: &[String]) -> Self {
        let mut summary = Self { runs: runs.len(), metrics: MetricSummary::all(runs, outcomes), ..Self::default() };
        for run in runs {
            *summary.outcomes.entry(run.outcome.clone()).or_default() += 1;
            for death in &run.observed.deaths {
                *summary.deaths.entry(death.cause.clone().unwrap_or("the rules".into())).or_default() += 1;
            }
            for (kind, options) in &run.observed.picks {
                for (option, picked) in options {
                    let sum = summary.picks.entry(kind.clone()).or_default().entry(option.clone()).or_default();
                    sum.offered += u64::from(picked.offered);
                    sum.taken += u64::from(picked.taken);
                }
            }
        }
        for ((team, character, foe), shares) in fallen_shares(runs) {
            let foes = summary.matchups.entry(team.into()).or_default().entry(character.into()).or_default();
            let Estimate { mean, low, high } = Estimate::of_mean(&shares);
            foes.insert(foe.into(), Estimate { mean, low: low.max(0.0), high: high.min(1.0) });
        }
        summary.maps = sum_by_map(runs);
        summary
    }
}

fn sum_by_map(runs: &[Run]) -> Vec<MapSummary> {
    let mut sums = Vec::new();
    let mut places = BTreeMap::new();
    for observed in runs.iter().map(|run| &run.observed) {
        for (index, record) in observed.maps.iter().enumerate() {
            let place = *places.entry(&record.map).or_insert_with(|| {
                sums.push(MapSummary { map: record.map.clone(), ..MapSummary::default() });
                sums.len() - 1
            });
            let later_map = (index > 0).then_some(&record.map);
            let sum = &mut sums[place];
            sum.runs += 1;
            sum.visits += u64::from(record.visits);
            sum.seconds += record.seconds;
            sum.deaths += observed.deaths.iter().filter(|death| death.map.as_ref() == later_map).count();
        }
    }
    sums.sort_by_key(|sum| std::cmp::Reverse(sum.runs));
    sums
}

/// For each team, character and foe, the share of that foe who died in each match in which the two met. A match gives
/// one share, and not one for each player, since the fates of teammates are not independent.
fn fallen_shares(runs: &[Run]) -> BTreeMap<(&str, &str, &str), Vec<f64>> {
    let mut shares = BTreeMap::<_, Vec<_>>::new();
    for observed in runs.iter().map(|run| &run.observed) {
        let fallen: BTreeSet<_> = observed.deaths.iter().map(|death| death.seat).collect();
        let mut fates = BTreeMap::<(&str, &str), Vec<f64>>::new();
        for player in &observed.players {
            if let Some(team) = &player.team {
                fates.entry((team, &player.character)).or_default().push(fallen.contains(&player.seat).into());
            }
        }
        for &(team, character) in fates.keys() {
            for (&(_, foe), fates) in fates.iter().filter(|((other, _), _)| *other != team) {
                shares.entry((team, character, foe)).or_default().push(crate::stats::mean(fates));
            }
        }
    }
    shares
}
