//! Estimates with 95% intervals.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The quantile at the top of a two-sided 95% interval.
const UPPER: f64 = 0.975;
/// How likely the runs that [`Estimate::runs_to_settle`] asks for are to be enough.
const POWER: f64 = 0.8;

/// A mean and its 95% interval. The interval is infinite when there are too few values to estimate it.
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

    /// A mean with Student's interval. `squares` is the sum of the squared distances of `count` values from `mean`.
    pub(crate) fn of_spread(mean: f64, squares: f64, count: usize) -> Self {
        let count = count as f64;
        // Past this many degrees of freedom the quantile no longer moves, and only gets harder to compute.
        let student = StudentsT::new(0.0, 1.0, (count - 1.0).min(1e5));
        let half = student.map_or(f64::INFINITY, |it| it.inverse_cdf(UPPER) * (squares / (count - 1.0) / count).sqrt());
        Self { mean, low: mean - half, high: mean + half }
    }

    /// The rate of `hits` in `tries`, with Wilson's interval.
    pub fn of_rate(hits: f64, tries: f64) -> Self {
        let z = normal(UPPER);
        let mean = hits / tries;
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
    // Deaths sort first, since a life that was last seen at the moment of a death was still at risk.
    lives.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    let mut curve = vec![(0.0, 1.0)];
    let mut alive = 1.0;
    for (before, &(time, _)) in lives.iter().enumerate().filter(|(_, life)| life.1) {
        alive *= 1.0 - 1.0 / (lives.len() - before) as f64;
        curve.push((time, alive));
    }
    curve
}

/// A noisy measurement of a curve.
#[derive(Clone, Copy)]
pub(crate) struct WeightedPoint {
    pub x: f64,
    pub y: f64,
    pub weight: f64,
}

impl WeightedPoint {
    /// The weighted mean of two points, which has the weight of both.
    fn pooled(self, other: Self) -> Self {
        let weight = self.weight + other.weight;
        let share = other.weight / weight;
        Self { x: self.x + (other.x - self.x) * share, y: self.y + (other.y - self.y) * share, weight }
    }
}

/// The `x` at which a rising curve reaches `level`, or its nearer end if it never does.
///
/// The curve is fitted to `points` by centred isotonic regression, which pools neighbours that are out of order.
pub(crate) fn crossing(mut points: Vec<WeightedPoint>, level: f64) -> f64 {
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let mut rising: Vec<WeightedPoint> = Vec::new();
    for same_x in points.chunk_by(|a, b| a.x == b.x) {
        let mut point = same_x.iter().copied().reduce(WeightedPoint::pooled).expect("a chunk is never empty");
        while let Some(last) = rising.pop_if(|last| last.y > point.y) {
            point = last.pooled(point);
        }
        rising.push(point);
    }
    match rising.iter().position(|point| point.y >= level) {
        Some(0) => points[0].x,
        Some(index) => {
            let below = rising[index - 1];
            let above = rising[index];
            below.x + (above.x - below.x) * (level - below.y) / (above.y - below.y)
        }
        None => points[points.len() - 1].x,
    }
}
