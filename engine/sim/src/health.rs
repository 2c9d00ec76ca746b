//! Health that adds up as it does on paper.

use defs::NOISE;
use serde::{Deserialize, Serialize};

/// A reading is rounded to this many parts of a point, if it is that but for noise.
const PARTS: f64 = 1e9;

/// What is left after a loss is taken for noise only if it is under this share of the loss. So losing half of what is
/// left, again and again, never kills.
const SLIVER: f64 = 0.01;

/// An entity's health.
///
/// It is a compensated sum, so the smallest hit counts against the largest health. A double can't hold 0.1 or a third,
/// so the sum also keeps a bound on its error, and health that is zero within that bound is zero.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Health {
    pub sum: f64,
    pub rounding: Rounding,
}

/// What a sum of health does not show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rounding {
    /// The part that was too small to be added to it.
    pub remainder: f64,
    /// How far it may be from its value on paper.
    pub error: f64,
}

/// How far `amount` may be from what was meant. Whole numbers are exact.
fn error_in(amount: f64) -> f64 {
    if amount == (amount as i64) as f64 { 0.0 } else { amount.abs() * NOISE * 2.0 }
}

/// `a + b`, and what rounding took from it.
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

impl Health {
    pub fn new(amount: f64) -> Self {
        Self { sum: amount, rounding: Rounding { remainder: 0.0, error: error_in(amount) } }
    }

    #[inline]
    pub fn get(self) -> f64 {
        if self.rounding.error == 0.0 {
            return self.sum;
        }
        let rounded = (self.sum * PARTS).round() / PARTS;
        let is_noise = (rounded - self.sum).abs() <= self.rounding.error.min(self.sum * 1e-6);
        // Past a million, a double is too coarse to count such parts.
        if is_noise && self.sum < 1e6 { rounded } else { self.sum }
    }

    /// Whether there is any.
    #[inline]
    pub fn remains(self) -> bool {
        self.sum > 0.0
    }

    /// Takes up to `amount`, and returns how much there was to take.
    pub fn take(&mut self, amount: f64) -> f64 {
        let had = self.get();
        if amount >= had {
            *self = Self::default();
            return had;
        }
        self.add(-amount);
        self.drop_noise(amount);
        amount
    }

    /// Gives up to `amount`, stopping at `full`, and returns how much there was room for.
    pub fn give(&mut self, amount: f64, full: f64) -> f64 {
        let mut after = *self;
        after.add(amount);
        after.add(-full);
        if after.sum < -after.rounding.error {
            self.add(amount);
            return amount;
        }
        // What is left of the sum is the part of `amount` that there was no room for.
        after.add(-amount);
        *self = Self::new(full);
        if -after.sum > after.rounding.error { -after.get() } else { 0.0 }
    }

    /// Changes to `amount`, which may have been worked out from what it was, as in `hp -= 0.1`.
    pub fn set(&mut self, amount: f64) {
        let had = self.get();
        let inherited = self.rounding.error + (had - self.sum).abs() + had * NOISE;
        *self = Self::new(amount);
        if self.rounding.error > 0.0 {
            self.rounding.error += inherited;
            self.drop_noise(had - amount);
        }
    }

    /// Keeps its share of a full health that has changed from `old_full` to `new_full`.
    pub fn rescale(&mut self, old_full: f64, new_full: f64) {
        if self.sum >= old_full {
            *self = Self::new(new_full);
            return;
        }
        let inherited = self.rounding.error / old_full * new_full;
        *self = Self::new((self.sum * new_full / old_full).min(new_full));
        self.rounding.error += inherited;
    }

    fn add(&mut self, amount: f64) {
        let (sum, lost) = two_sum(self.sum, amount);
        (self.sum, self.rounding.remainder) = two_sum(sum, self.rounding.remainder + lost);
        self.rounding.error += error_in(amount);
    }

    fn drop_noise(&mut self, loss: f64) {
        if self.sum <= self.rounding.error.min(loss * SLIVER) {
            *self = Self::default();
        }
    }
}
