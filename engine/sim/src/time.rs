//! Between seconds and ticks.
//!
//! Whatever repeats counts in fractions of a tick, so that it keeps its rate, and happens on the first whole tick that
//! is not before its time.

use defs::denoise;
use space::TICK_RATE;

/// A wait with less than this much of a tick left is over: the rest is rounding error.
pub(crate) const SLACK: f64 = 1e-5;

/// The whole ticks nearest to `seconds`.
pub fn ticks(seconds: f64) -> u32 {
    (exact_ticks(seconds) + 0.5) as u32
}

/// The ticks in `seconds`, with their fraction.
#[inline]
pub fn exact_ticks(seconds: f64) -> f64 {
    seconds * f64::from(TICK_RATE)
}

/// The seconds in `ticks`.
#[inline]
pub fn seconds(ticks: impl Into<f64>) -> f64 {
    let ticks = ticks.into();
    let seconds = ticks / f64::from(TICK_RATE);
    if ticks == f64::from(ticks as u32) { seconds } else { denoise(seconds) }
}

/// How many whole ticks pass before a wait of `ticks` is over.
pub(crate) fn whole_ticks(ticks: f64) -> u32 {
    (ticks - SLACK).ceil() as u32
}

/// Whether something that has happened every `interval` seconds since tick 0 happens on `tick`.
pub fn is_turn(tick: u32, interval: f64) -> bool {
    let turns_by = |tick: f64| ((tick + SLACK) / exact_ticks(interval).max(1.0)).floor();
    turns_by(tick.into()) != turns_by(f64::from(tick) - 1.0)
}
