//! Noticing that a body is stuck.

use crate::TICK_RATE;
use glam::Vec2;

const SECOND: u32 = TICK_RATE as u32;

/// Ticks between samples of the position.
pub const SAMPLE_TICKS: u32 = SECOND / 2;

/// A body that moves less than this in a second is stuck, and so is one that moves an eighth of it in one sample.
const MIN_DISTANCE_PER_SECOND: f32 = 8.0;

/// A body may move without getting any nearer to its waypoint for this many ticks, to get round a crowd.
pub const MAX_TICKS_WITHOUT_GAIN: u32 = 4 * SECOND;

/// Strikes count together for this many ticks.
pub const STRIKE_TICKS: u32 = 5 * SECOND;

/// Watches one body. Its clock runs only while the body wants to move and may.
#[derive(Clone, Debug, Default)]
pub struct StuckDetector {
    pub clock: u32,
    /// The last two samples, newest first: where it was, and how far it has tried to walk since.
    pub samples: [Option<(Vec2, f32)>; 2],
    pub since_sample: u32,
    /// The nearest it has been to its waypoint, and when.
    pub nearest: Option<(f32, u32)>,
    /// When it was last found stuck, newest first.
    pub strikes: [Option<u32>; 3],
}

impl StuckDetector {
    /// Notes a tick in which the body tries to walk `step`, with `left` to go to its waypoint. If it is stuck, returns
    /// how many times it has been so of late.
    pub fn observe(&mut self, at: Vec2, step: f32, left: f32) -> Option<usize> {
        self.clock += 1;
        let (_, gained) =
            *self.nearest.insert(self.nearest.filter(|best| best.0 <= left + step).unwrap_or((left, self.clock)));
        let mut stuck = self.clock - gained >= MAX_TICKS_WITHOUT_GAIN;
        if self.since_sample == 0 {
            // A body too slow to cover the distance is judged against a quarter of what it tried.
            let short_of = |sample: Option<(Vec2, f32)>, least: f32| {
                sample.is_some_and(|(was, tried)| was.distance(at) < least.min(tried / 4.0))
            };
            stuck |= self.samples.iter().all(|&sample| short_of(sample, MIN_DISTANCE_PER_SECOND));
            stuck |= short_of(self.samples[0], MIN_DISTANCE_PER_SECOND / 8.0);
            self.samples = [Some((at, 0.0)), self.samples[0]];
        }
        self.since_sample = (self.since_sample + 1) % SAMPLE_TICKS;
        self.samples.iter_mut().flatten().for_each(|sample| sample.1 += step);
        stuck.then(|| {
            self.reset();
            self.strikes = [Some(self.clock), self.strikes[0], self.strikes[1]];
            self.strikes.iter().flatten().filter(|&&when| self.clock - when <= STRIKE_TICKS).count()
        })
    }

    /// Whether the body has come no nearer to its waypoint for a moment: less long than it takes to be found stuck.
    pub fn is_stalled(&self) -> bool {
        self.nearest.is_some_and(|(_, gained)| self.clock - gained >= SAMPLE_TICKS / 2)
    }

    /// The body has a new waypoint.
    pub fn new_waypoint(&mut self) {
        self.nearest = None;
    }

    /// The body has stopped trying, so where it has been says nothing about its next walk.
    pub fn reset(&mut self) {
        *self = Self { clock: self.clock, strikes: self.strikes, ..Self::default() };
    }
}
