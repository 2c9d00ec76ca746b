//! How real time becomes ticks.

use space::DT;

/// Whether time passes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Run {
    Running,
    Paused,
    /// Paused, once one more tick has been played.
    OneTick,
}

pub(super) struct Clock {
    pub run: Run,
    /// How many times its own pace the match's screens run it at.
    pub speed: f32,
    /// The same for the panel. The two multiply.
    pub pace: f32,
    /// Seconds that have passed and are not yet a tick.
    owed: f32,
}

impl Clock {
    /// The slowest and the fastest that a match is run.
    pub const PACES: (f32, f32) = (0.1, 16.0);

    pub fn new() -> Self {
        Self { run: Run::Running, speed: 1.0, pace: 1.0, owed: 0.0 }
    }

    /// Lets `dt` real seconds pass, and returns how many that is for the match.
    pub fn advance(&mut self, dt: f32) -> f32 {
        let dt = match self.run {
            Run::Running => dt * (self.speed * self.pace).min(Self::PACES.1),
            Run::Paused => 0.0,
            Run::OneTick => {
                self.run = Run::Paused;
                DT
            }
        };
        self.owed += dt;
        dt
    }

    /// Whether a tick is due, which is then no longer owed.
    pub fn take_tick(&mut self) -> bool {
        let is_due = self.owed >= DT;
        if is_due {
            self.owed -= DT;
        }
        is_due
    }

    /// Forgets the whole ticks that are owed.
    pub fn drop_ticks(&mut self) {
        self.owed %= DT;
    }

    /// How far it is from the last tick to the next.
    pub fn fraction(&self) -> f32 {
        self.owed / DT
    }

    pub fn is_stopped(&self) -> bool {
        self.run != Run::Running || self.speed == 0.0
    }
}
