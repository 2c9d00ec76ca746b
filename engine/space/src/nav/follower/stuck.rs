//! Noticing that a body is stuck.

use crate::TICK_RATE;
use glam::Vec2;

const SECOND: u32 = TICK_RATE as u32;

/// The number of ticks between samples of the position.
pub const SAMPLE_TICKS: u32 = SECOND / 2;

/// A body that moves less than this in a second is stuck, and so is one that moves an eighth of it in one sample.
const MIN_DISTANCE_PER_SECOND: f32 = 8.0;

/// A body may move without getting any nearer to the end of its route for this many ticks, to get round a crowd.
pub const MAX_TICKS_WITHOUT_GAIN: u32 = 4 * SECOND;

/// Each time that a body is found stuck is a strike, and a strike counts for this many ticks.
pub const STRIKE_TICKS: u32 = 5 * SECOND;

/// Watches one body. Its clock runs only in ticks when the body wants to move and is allowed to.
#[derive(Clone, Debug, Default)]
pub struct StuckDetector {
    pub clock: u32,
    /// The last two samples, newest first.
    pub samples: [Option<Sample>; 2],
    pub since_sample: u32,
    pub closest: Option<Closest>,
    /// When it was last found stuck, newest first.
    pub strikes: [Option<u32>; 3],
}

/// A place where a body was.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub position: Vec2,
    /// How far the body has tried to walk since it was there.
    pub attempted: f32,
    /// The farthest that it has been from there. A body that turns back is not stuck when it passes the place again.
    pub strayed: f32,
}

/// The nearest that a body has been to the end of its route, and when.
#[derive(Clone, Copy, Debug)]
pub struct Closest {
    pub distance: f32,
    pub tick: u32,
}

impl StuckDetector {
    /// Notes a tick in which the body tries to walk `step`, with `left` to go to the end of its route. If it is stuck, this
    /// returns how many strikes it has, including the new one.
    pub fn observe(&mut self, at: Vec2, step: f32, left: f32) -> Option<usize> {
        self.clock += 1;
        let closest = match self.closest {
            Some(closest) if closest.distance <= left + step => closest,
            _ => Closest { distance: left, tick: self.clock },
        };
        self.closest = Some(closest);
        let mut stuck = self.clock - closest.tick >= MAX_TICKS_WITHOUT_GAIN;
        for sample in self.samples.iter_mut().flatten() {
            sample.strayed = sample.strayed.max(sample.position.distance(at));
        }
        if self.since_sample == 0 {
            // A body that is too slow to cover the distance need only cover a quarter of what it tried.
            let moved_less = |sample: Option<Sample>, least: f32| {
                sample.is_some_and(|sample| sample.strayed < least.min(sample.attempted / 4.0))
            };
            stuck |= self.samples.iter().all(|&sample| moved_less(sample, MIN_DISTANCE_PER_SECOND));
            stuck |= moved_less(self.samples[0], MIN_DISTANCE_PER_SECOND / 8.0);
            self.samples = [Some(Sample { position: at, ..Sample::default() }), self.samples[0]];
        }
        self.since_sample = (self.since_sample + 1) % SAMPLE_TICKS;
        for sample in self.samples.iter_mut().flatten() {
            sample.attempted += step;
        }
        if !stuck {
            return None;
        }
        self.reset();
        self.strikes = [Some(self.clock), self.strikes[0], self.strikes[1]];
        Some(self.strikes.iter().flatten().filter(|&&tick| self.clock - tick <= STRIKE_TICKS).count())
    }

    /// Whether the body has come no nearer to the end of its route for a quarter of a second, which is too soon to call it
    /// stuck.
    pub fn is_stalled(&self) -> bool {
        self.closest.is_some_and(|closest| self.clock - closest.tick >= SAMPLE_TICKS / 2)
    }

    /// Whether that has gone on for a second.
    pub fn is_circling(&self) -> bool {
        self.closest.is_some_and(|closest| self.clock - closest.tick >= SECOND)
    }

    /// Forgets the latest strike, which turned out to have a cause that no teleport would cure.
    pub fn forgive(&mut self) {
        self.strikes = [self.strikes[1], self.strikes[2], None];
    }

    /// Forgets how near the body came to the end of its last route.
    pub fn new_route(&mut self) {
        self.closest = None;
    }

    /// Forgets all but the strikes. Once a body stops trying, where it has been says nothing about its next walk.
    pub fn reset(&mut self) {
        *self = Self { clock: self.clock, strikes: self.strikes, ..Self::default() };
    }
}
