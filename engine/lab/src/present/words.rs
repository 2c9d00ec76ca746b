//! Numbers as people read them.

use crate::{Difference, column::is_rate, page::Cell, stats::Estimate};

/// How a metric's numbers are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Plain,
    /// From 0 to 1, as a percentage.
    Rate,
}

impl Unit {
    pub fn of(metric: &String, outcomes: &[String]) -> Self {
        if is_rate(metric, outcomes) { Self::Rate } else { Self::Plain }
    }

    pub fn write(self, value: f64) -> String {
        let size = value.abs();
        match self {
            _ if !value.is_finite() => "?".into(),
            Self::Rate if size == 0.0 => "0%".into(),
            Self::Rate => format!("{:.1}%", value * 100.0),
            Self::Plain if size == 0.0 => "0".into(),
            Self::Plain if !(0.01..1e15).contains(&size) => format!("{value:.1e}"),
            Self::Plain if size >= 1000.0 || value.fract() == 0.0 => format!("{value:.0}"),
            Self::Plain if size >= 100.0 => format!("{value:.1}"),
            Self::Plain => format!("{value:.2}"),
        }
    }

    /// Writes a change, with its sign.
    pub fn change(self, value: f64) -> String {
        format!("{}{}", if value > 0.0 && value.is_finite() { "+" } else { "" }, self.write(value))
    }

    /// Writes a value with no needless zeros, for an axis.
    pub fn tick(self, value: f64) -> String {
        let scaled = if self == Self::Rate { value * 100.0 } else { value };
        let suffix = if self == Self::Rate { "%" } else { "" };
        // Adding zero turns a negative zero into a plain one.
        format!("{}{suffix}", (scaled * 1e6).round() / 1e6 + 0.0)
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

/// A number and its noun, as in `1 run` or `2 runs`.
pub fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// What can be said of a difference.
pub fn verdict(change: &Difference) -> String {
    if change.clear {
        let direction = if change.difference > 0.0 { "higher" } else { "lower" };
        return direction.into();
    }
    if change.low == change.high {
        return "the same".into();
    }
    match change.more_runs {
        Some(1_000_000..) => "within noise, and too small to settle".into(),
        Some(more) => {
            // The number is rounded up to two significant digits.
            let unit = 10_u64.pow(more.ilog10().saturating_sub(1));
            format!("within noise: about {} would settle it", count((more.div_ceil(unit) * unit) as usize, "more run"))
        }
        None => "within noise".into(),
    }
}
