//! Runs as columns of numbers. Whatever has a column can be compared, swept, tuned for or asserted.

use crate::{Run, stats::Estimate};
use std::collections::BTreeMap;

/// How long a match lasted.
pub const SECONDS: &str = "seconds";
/// Prefixes of the metrics that there is one of for each definition.
pub const BY_SOURCE: [&str; 3] = ["damage.", "kills.", "casts."];
/// The prefix of the metric that is 1 if the match moved on to a map.
const REACHED: &str = "reached.";

/// Whether `metric` is 0 or 1 in each run: one of `outcomes`, or whether a map was reached.
pub fn is_rate(metric: &String, outcomes: &[String]) -> bool {
    outcomes.contains(metric) || (metric.starts_with(REACHED) && metric.contains(':'))
}

/// One metric's value in each run. A run that never recorded it counts as 0 and is not stored, since a script can
/// name a new metric in every match.
pub struct Column {
    pub runs: usize,
    /// Each run's index and its value, in order of index.
    cells: Vec<(usize, f64)>,
}

/// A column for each metric, by its name.
pub fn columns(runs: &[Run]) -> BTreeMap<String, Column> {
    let mut columns = BTreeMap::new();
    for (row, run) in runs.iter().enumerate() {
        let mut set = |name, value| columns.entry(name).or_insert_with(|| Column::zeros(runs.len())).set(row, value);
        let [damage, kills, casts] = BY_SOURCE;
        for (name, &value) in &run.metrics {
            set(name.clone(), value);
        }
        for (id, &amount) in &run.observed.damage {
            set(format!("{damage}{id}"), amount);
        }
        for (id, &count) in &run.observed.kills {
            set(format!("{kills}{id}"), count.into());
        }
        for (id, &count) in &run.observed.casts {
            set(format!("{casts}{id}"), count.into());
        }
        for record in run.observed.maps.iter().skip(1) {
            set(format!("{REACHED}{}", record.map), 1.0);
        }
        set(SECONDS.into(), run.seconds);
        set("stuck.recoveries".into(), run.stuck.recoveries.into());
        set("stuck.teleports".into(), run.stuck.teleports.into());
    }
    columns
}

impl Column {
    pub fn zeros(runs: usize) -> Self {
        Self { runs, cells: Vec::new() }
    }

    /// Rows must be set in order. Setting one again replaces it, so the lab's own metrics override a script's.
    fn set(&mut self, row: usize, value: f64) {
        self.cells.pop_if(|last| last.0 == row);
        self.cells.push((row, value));
    }

    pub fn at(&self, row: usize) -> f64 {
        self.cells.binary_search_by_key(&row, |cell| cell.0).map_or(0.0, |found| self.cells[found].1)
    }

    pub fn recorded(&self) -> impl Iterator<Item = f64> + Clone {
        self.cells.iter().map(|cell| cell.1)
    }

    pub fn sum(&self) -> f64 {
        self.recorded().fold(0.0, |sum, value| sum + value)
    }

    pub fn mean(&self) -> f64 {
        self.sum() / self.runs as f64
    }

    /// The mean, with Student's interval.
    pub fn estimate(&self) -> Estimate {
        let mean = self.mean();
        let of_zeros = (self.runs - self.cells.len()) as f64 * mean * mean;
        let squares: f64 = self.recorded().map(|value| (value - mean) * (value - mean)).sum();
        Estimate::of_spread(mean, squares + of_zeros, self.runs)
    }

    /// The least value and the greatest.
    pub fn ends(&self) -> [f64; 2] {
        let implied_zero = (self.cells.len() < self.runs).then_some(0.0);
        let values = self.recorded().chain(implied_zero);
        let least = values.clone().reduce(f64::min).unwrap_or(0.0);
        let greatest = values.reduce(f64::max).unwrap_or(0.0);
        [least, greatest]
    }

    /// Subtracts `other` from this, row by row.
    pub fn minus(&self, other: &Self) -> Self {
        let mut cells = BTreeMap::from_iter(self.cells.iter().copied());
        for &(row, value) in &other.cells {
            *cells.entry(row).or_default() -= value;
        }
        Self { runs: self.runs, cells: cells.into_iter().collect() }
    }
}
