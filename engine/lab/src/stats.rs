//! Estimates with 95% intervals.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The quantile at the top of a two-sided 95% interval.
const UPPER: f64 = 0.975;
/// How likely the runs that [`Estimate::runs_to_settle`] asks for are to be enough.
const POWER: f64 = 0.8;

/// A mean and its 95% interval, which is endless when there is too little to go on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The best guess.
    pub mean: f64,
    /// The bottom of the interval.
    pub low: f64,
    /// Its top.
    pub high: f64,
}

fn normal(quantile: f64) -> f64 {
    Normal::standard().inverse_cdf(quantile)
}

/// The plain average.
pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl Estimate {
    /// A value with no doubt about it.
    pub fn exactly(value: f64) -> Self {
        Self { mean: value, low: value, high: value }
    }

    /// The mean of `values`, with Student's interval.
    pub fn of_mean(values: &[f64]) -> Self {
        let mean = mean(values);
        Self::of_spread(mean, values.iter().map(|value| (value - mean) * (value - mean)).sum(), values.len())
    }

    /// The same, from the sum of the squares of `count` values' distances from their `mean`.
    pub(crate) fn of_spread(mean: f64, squares: f64, count: usize) -> Self {
        let count = count as f64;
        // Past this many degrees of freedom the quantile no longer moves, and only gets harder to compute.
        let student = StudentsT::new(0.0, 1.0, (count - 1.0).min(1e5));
        let half = student.map_or(f64::INFINITY, |it| it.inverse_cdf(UPPER) * (squares / (count - 1.0) / count).sqrt());
        Self { mean, low: mean - half, high: mean + half }
    }

    /// The rate of `hits` in `tries`, with Wilson's interval.
    pub fn of_rate(hits: f64, tries: f64) -> Self {
        let (z, mean) = (normal(UPPER), hits / tries);
        let centre = (hits + z * z / 2.0) / (tries + z * z);
        let half = z * (hits * (1.0 - mean) + z * z / 4.0).sqrt() / (tries + z * z);
        Self { mean, low: (centre - half).max(0.0).min(mean), high: (centre + half).min(1.0).max(mean) }
    }

    /// The change in a rate over `pairs` pairs, with Bonett and Price's interval. Student's would claim certainty
    /// whenever no pair happened to disagree.
    pub fn of_paired_rates(gained: f64, lost: f64, pairs: f64) -> Self {
        let [up, down] = [gained, lost].map(|count| (count + 1.0) / (pairs + 2.0));
        let centre = up - down;
        let half = normal(UPPER) * ((up + down - centre * centre) / (pairs + 2.0)).sqrt();
        Self { mean: (gained - lost) / pairs, low: (centre - half).max(-1.0), high: (centre + half).min(1.0) }
    }

    /// Half the interval's width.
    pub fn error(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Whether the interval holds `value`.
    pub fn covers(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// How many runs would bring the error down to `error`, if this came from `runs`.
    pub(crate) fn runs_for(&self, error: f64, runs: usize) -> f64 {
        let excess = self.error() / error;
        (runs as f64 * excess * excess).ceil()
    }

    /// How many runs would tell a difference of this size from zero, four times in five.
    pub fn runs_to_settle(&self, runs: usize) -> f64 {
        self.runs_for(self.mean.abs() * normal(UPPER) / (normal(UPPER) + normal(POWER)), runs)
    }
}

/// Kaplan and Meier's estimate of the share still alive, from each life's length and whether it ended in death.
/// It gives the start, and then the time and the share after each death.
pub fn survival(mut lives: Vec<(f64, bool)>) -> Vec<(f64, f64)> {
    // One that was last seen at the moment of a death was still at risk.
    lives.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    let (mut curve, mut alive) = (vec![(0.0, 1.0)], 1.0);
    for (before, &(time, _)) in lives.iter().enumerate().filter(|(_, life)| life.1) {
        alive *= 1.0 - 1.0 / (lives.len() - before) as f64;
        curve.push((time, alive));
    }
    curve
}

/// Where a rising curve reaches `level`, from noisy `(x, y, weight)` points: centred isotonic regression, which
/// pools neighbours that are out of order. If it never does, the nearer end.
pub(crate) fn crossing(mut points: Vec<[f64; 3]>, level: f64) -> f64 {
    let pool = |a: [f64; 3], b: [f64; 3]| {
        let (weight, share) = (a[2] + b[2], b[2] / (a[2] + b[2]));
        [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, weight]
    };
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut rising: Vec<[f64; 3]> = Vec::new();
    for mut point in points.chunk_by(|a, b| a[0] == b[0]).filter_map(|same| same.iter().copied().reduce(pool)) {
        while let Some(last) = rising.pop_if(|last| last[1] > point[1]) {
            point = pool(last, point);
        }
        rising.push(point);
    }
    match rising.iter().position(|point| point[1] >= level) {
        Some(0) => points[0][0],
        Some(above) => {
            let (a, b) = (rising[above - 1], rising[above]);
            a[0] + (b[0] - a[0]) * (level - a[1]) / (b[1] - a[1])
        }
        None => points[points.len() - 1][0],
    }
}
