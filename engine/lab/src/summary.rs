//! Many runs in a few figures.

use crate::Run;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// What a batch came to.
#[derive(Debug, Serialize)]
pub struct Summary {
    /// How many matches.
    pub runs: usize,
    /// How many ended each way.
    pub outcomes: BTreeMap<String, usize>,
    /// Each metric, and `seconds`. A run that never recorded a metric counts as 0.
    pub metrics: BTreeMap<String, Figure>,
}

/// One metric over all the runs.
#[derive(Debug, Serialize)]
pub struct Figure {
    /// The average.
    pub mean: f64,
    /// The least.
    pub min: f64,
    /// The most.
    pub max: f64,
}

impl Figure {
    fn of(values: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let mean = values.clone().sum::<f64>() / values.len() as f64;
        Self { mean, min: values.clone().fold(mean, f64::min), max: values.fold(mean, f64::max) }
    }
}

impl Summary {
    /// Sums `runs` up.
    pub fn of(runs: &[Run]) -> Self {
        let mut outcomes = BTreeMap::new();
        for run in runs {
            *outcomes.entry(run.outcome.clone()).or_default() += 1;
        }
        let names: BTreeSet<&String> = runs.iter().flat_map(|run| run.metrics.keys()).collect();
        let figure = |name: &String| Figure::of(runs.iter().map(|run| run.metrics.get(name).copied().unwrap_or(0.0)));
        let mut metrics: BTreeMap<_, _> = names.into_iter().map(|name| (name.clone(), figure(name))).collect();
        metrics.insert("seconds".into(), Figure::of(runs.iter().map(|run| run.seconds)));
        Self { runs: runs.len(), outcomes, metrics }
    }
}
