//! Numbers as people read them.

use crate::{Difference, page::Cell, stats::Estimate};

/// How a metric's numbers are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Plain,
    /// From 0 to 1, as a percentage.
    Rate,
}

impl Unit {
    pub fn of(metric: &String, outcomes: &[String]) -> Self {
        if outcomes.contains(metric) { Self::Rate } else { Self::Plain }
    }

    pub fn write(self, value: f64) -> String {
        match (self, value.abs()) {
            _ if !value.is_finite() => "?".into(),
            (_, 0.0) => if self == Self::Rate { "0%" } else { "0" }.into(),
            (Self::Rate, _) => format!("{:.1}%", value * 100.0),
            (_, ..0.01 | 1e9..) => format!("{value:.1e}"),
            (_, size) if size >= 1000.0 || value.fract() == 0.0 => format!("{value:.0}"),
            (_, 100.0..) => format!("{value:.1}"),
            _ => format!("{value:.2}"),
        }
    }

    /// With its sign.
    pub fn change(self, value: f64) -> String {
        format!("{}{}", if value > 0.0 && value.is_finite() { "+" } else { "" }, self.write(value))
    }

    /// With no needless zeros, for an axis.
    pub fn tick(self, value: f64) -> String {
        let (value, sign) = if self == Self::Rate { (value * 100.0, "%") } else { (value, "") };
        format!("{}{sign}", (value * 1e6).round() / 1e6 + 0.0)
    }

    pub fn cell(self, value: f64) -> Cell {
        Cell::Number(self.write(value))
    }

    pub fn interval(self, estimate: Estimate) -> String {
        format!("{} to {}", self.write(estimate.low), self.write(estimate.high))
    }

    pub fn interval_of_change(self, change: &Difference) -> String {
        format!("{} to {}", self.change(change.low), self.change(change.high))
    }

    /// The mean, and its interval in brackets.
    pub fn in_full(self, estimate: Estimate) -> String {
        format!("{} ({})", self.write(estimate.mean), self.interval(estimate))
    }
}

/// `1 run`, `2 runs`.
pub fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// What can be said of a difference.
pub fn verdict(change: &Difference) -> String {
    match change.more_runs {
        _ if change.clear => if change.difference > 0.0 { "higher" } else { "lower" }.into(),
        _ if change.low == change.high => "the same".into(),
        Some(1_000_000..) => "within noise, and too small to settle".into(),
        Some(more) => {
            let unit = 10_u64.pow(more.ilog10().saturating_sub(1));
            format!("within noise: about {} would settle it", count((more.div_ceil(unit) * unit) as usize, "more run"))
        }
        None => "within noise".into(),
    }
}
