//! What a change did, from pairs of matches on the same seeds.

use crate::{
    Error, MatchRunner, Run, Seeds, Study,
    column::{Column, columns, is_rate},
    stats::Estimate,
    study::Conditions,
};
use serde::Serialize;
use std::collections::BTreeMap;

/// Every metric, before and after.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    /// How many seeds both sides played.
    pub pairs: usize,
    /// On how many of them the two matches were the same in every way.
    pub identical: usize,
    /// Each outcome's rate, `seconds`, and all else that a run has.
    pub metrics: BTreeMap<String, Difference>,
}

/// What a change did to one metric.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The mean without it.
    pub base: f64,
    /// The mean with it.
    pub changed: f64,
    /// The mean of `changed - base` over the pairs.
    pub difference: f64,
    /// The bottom of that mean's 95% interval. One pair gives no bottom, and no top.
    pub low: f64,
    /// Its top.
    pub high: f64,
    /// Whether the interval leaves out zero. If not, the difference is within noise.
    pub clear: bool,
    /// For one within noise: about how many more pairs would settle it, if it is as large as it looks.
    pub more_runs: Option<u64>,
}

impl Difference {
    fn of(base: &Column, changed: &Column, rate: bool, all_identical: bool) -> Self {
        let steps = changed.minus(base);
        let count = |step: f64| steps.recorded().filter(|&own| own == step).count() as f64;
        let estimate = if all_identical {
            Estimate::exactly(0.0)
        } else if rate {
            Estimate::of_paired_rates(count(1.0), count(-1.0), steps.runs as f64)
        } else {
            steps.estimate()
        };
        let clear = estimate.low > 0.0 || estimate.high < 0.0;
        let needed = estimate.runs_to_settle(steps.runs);
        let more_runs =
            (!clear && needed.is_finite()).then(|| (needed as u64).saturating_sub(steps.runs as u64).max(1));
        let Estimate { mean: difference, low, high } = estimate;
        Self { base: base.mean(), changed: changed.mean(), difference, low, high, clear, more_runs }
    }

    /// The difference and its interval.
    pub fn estimate(&self) -> Estimate {
        Estimate { mean: self.difference, low: self.low, high: self.high }
    }
}

impl Comparison {
    /// Pairs the runs off in order. The metrics in `outcomes` are rates.
    pub fn of(base: &[Run], changed: &[Run], outcomes: &[String]) -> Self {
        let pairs = base.len().min(changed.len());
        let identical = base.iter().zip(changed).filter(|(base, changed)| base == changed).count();
        let base = columns(&base[..pairs]);
        let changed = columns(&changed[..pairs]);
        let zeros = Column::zeros(pairs);
        let mut metrics = BTreeMap::new();
        let only_changed = changed.keys().filter(|name| !base.contains_key(*name));
        for name in base.keys().chain(only_changed) {
            let before = base.get(name).unwrap_or(&zeros);
            let after = changed.get(name).unwrap_or(&zeros);
            metrics.insert(name.clone(), Difference::of(before, after, is_rate(name, outcomes), identical == pairs));
        }
        Self { pairs, identical, metrics }
    }
}

/// What `compare` finds.
#[derive(Debug, Serialize)]
pub struct CompareResult {
    pub(crate) base: Conditions,
    pub(crate) changed: Conditions,
    /// The `--set`s that only the changed side has. Its mods show among its packs.
    pub(crate) sets: Vec<String>,
    pub(crate) seeds: Seeds,
    #[serde(flatten)]
    pub(crate) comparison: Comparison,
    /// The runs of the base, and then those of the changed side.
    #[serde(skip)]
    pub(crate) runs: Vec<Vec<Run>>,
}

impl CompareResult {
    /// Plays `pairs` seeds on both sides.
    pub fn play(runner: &MatchRunner, base: &Study, changed: &Study, pairs: u32) -> Result<Self, Error> {
        let seeds = Seeds::new(base.batch.setup.seed, pairs)?;
        runner.listener.expect(2 * pairs as usize);
        let runs = runner.play_each(&[base.batch.clone(), changed.batch.clone()], &seeds.all())?;
        let comparison = Comparison::of(&runs[0], &runs[1], &changed.batch.outcomes());
        let sets = changed.library.sets().skip(base.library.sets().count()).map(String::from).collect();
        Ok(Self { base: base.conditions(), changed: changed.conditions(), sets, seeds, comparison, runs })
    }
}
