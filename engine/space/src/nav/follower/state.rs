//! The stored form of a follower.

use super::stuck::{Closest, MAX_TICKS_WITHOUT_GAIN, SAMPLE_TICKS, STRIKE_TICKS, Sample};
use super::{Clearance, Follower, PAUSE_TICKS, Progress, Steering, StuckDetector};
use crate::error::{InvalidState, ensure};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// All that a [`Follower`] remembers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FollowerState {
    /// The waypoints left, in the order in which they will be reached.
    waypoints: Vec<Vec2>,
    /// The goal that the route was planned for.
    planned_goal: Vec2,
    /// The hash of the walls that the route was planned among.
    planned_walls: u64,
    /// The conditions under which the way to the next waypoint is known to be clear.
    clearance: Option<ClearanceState>,
    progress: Progress,
    /// How long the body still waits after a recovery that found nowhere to go.
    pause_ticks: u32,
    steering: SteeringState,
    stuck_detector: StuckDetectorState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ClearanceState {
    position: Vec2,
    radius: f32,
    walls: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SteeringState {
    /// The way that the body is turning to pass another.
    turning: Option<Turn>,
    /// Where it last made headway.
    headway: SampleState,
    sidestep_direction: Vec2,
    /// How far it has yet to step aside.
    sidestep_distance: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Turn {
    Left,
    Right,
}

/// Times are counted back from the present, so the detector's own clock need not be stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StuckDetectorState {
    /// At most two, newest first.
    samples: Vec<SampleState>,
    ticks_since_sample: u32,
    /// The nearest that the body has been to its waypoint.
    closest: Option<ClosestState>,
    /// How long ago it was found stuck, for up to three times that still count, newest first.
    ticks_since_stuck: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SampleState {
    position: Vec2,
    /// How far the body has tried to walk since it was there.
    attempted: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ClosestState {
    distance: f32,
    ticks_ago: u32,
}

impl Follower {
    /// The record from which [`Follower::restore`] continues.
    pub fn state(&self) -> FollowerState {
        FollowerState {
            waypoints: self.waypoints().collect(),
            planned_goal: self.planned_goal,
            planned_walls: self.planned_walls,
            clearance: self.clearance.map(|Clearance { position, radius, walls }| ClearanceState {
                position,
                radius,
                walls,
            }),
            progress: self.progress,
            pause_ticks: self.pause_ticks,
            steering: SteeringState::of(&self.steering),
            stuck_detector: StuckDetectorState::of(&self.stuck_detector),
        }
    }

    /// Rebuilds a follower that behaves exactly as the one that gave `state` did.
    pub fn restore(state: &FollowerState) -> Result<Self, InvalidState> {
        ensure(state.waypoints.iter().all(|point| point.is_finite()), "a follower's waypoint is not finite")?;
        ensure(state.planned_goal.is_finite(), "a follower's goal is not finite")?;
        ensure(state.pause_ticks <= PAUSE_TICKS, "a follower's pause is too long")?;
        if let Some(clearance) = &state.clearance {
            ensure(clearance.position.is_finite(), "a follower's position is not finite")?;
            ensure(clearance.radius >= 0.0, "a follower's radius is out of range")?;
        }
        Ok(Self {
            route: state.waypoints.iter().rev().copied().collect(),
            planned_goal: state.planned_goal,
            planned_walls: state.planned_walls,
            clearance: state.clearance.as_ref().map(|&ClearanceState { position, radius, walls }| Clearance {
                position,
                radius,
                walls,
            }),
            progress: state.progress,
            pause_ticks: state.pause_ticks,
            steering: state.steering.restore()?,
            stuck_detector: state.stuck_detector.restore()?,
        })
    }
}

impl SteeringState {
    fn of(steering: &Steering) -> Self {
        Self {
            turning: steering.side.map(|side| if side > 0.0 { Turn::Right } else { Turn::Left }),
            headway: SampleState::of(steering.headway),
            sidestep_direction: steering.sidestep_direction,
            sidestep_distance: steering.sidestep_distance,
        }
    }

    fn restore(&self) -> Result<Steering, InvalidState> {
        let direction = self.sidestep_direction;
        ensure(direction == Vec2::ZERO || direction.is_normalized(), "a follower's sidestep is not a direction")?;
        ensure(self.sidestep_distance >= 0.0, "the length of a follower's sidestep is out of range")?;
        Ok(Steering {
            side: self.turning.map(|turn| if turn == Turn::Right { 1.0 } else { -1.0 }),
            headway: self.headway.restore()?,
            sidestep_direction: direction,
            sidestep_distance: self.sidestep_distance,
        })
    }
}

impl StuckDetectorState {
    fn of(detector: &StuckDetector) -> Self {
        let ticks_since = |tick: u32| detector.clock - tick;
        let ticks_since_stuck = detector.strikes.into_iter().flatten().map(ticks_since);
        let closest =
            detector.closest.map(|it| ClosestState { distance: it.distance, ticks_ago: ticks_since(it.tick) });
        Self {
            samples: detector.samples.into_iter().flatten().map(SampleState::of).collect(),
            ticks_since_sample: detector.since_sample,
            closest,
            ticks_since_stuck: ticks_since_stuck.filter(|&ticks| ticks <= STRIKE_TICKS).collect(),
        }
    }

    fn restore(&self) -> Result<StuckDetector, InvalidState> {
        // The clock starts late enough for every remembered event to have a tick of its own.
        let clock = STRIKE_TICKS.max(MAX_TICKS_WITHOUT_GAIN);
        let mut detector = StuckDetector { clock, since_sample: self.ticks_since_sample, ..StuckDetector::default() };
        ensure(self.ticks_since_sample < SAMPLE_TICKS, "a follower's last sample is too old")?;

        ensure(self.samples.len() <= detector.samples.len(), "a follower has too many samples")?;
        for (slot, sample) in detector.samples.iter_mut().zip(&self.samples) {
            *slot = Some(sample.restore()?);
        }

        if let Some(closest) = &self.closest {
            ensure(closest.distance >= 0.0, "the distance of a follower's closest approach is out of range")?;
            ensure(closest.ticks_ago < MAX_TICKS_WITHOUT_GAIN, "a follower's closest approach is too old")?;
            detector.closest = Some(Closest { distance: closest.distance, tick: clock - closest.ticks_ago });
        }

        ensure(self.ticks_since_stuck.len() <= detector.strikes.len(), "a follower was stuck too many times")?;
        for (slot, &ticks) in detector.strikes.iter_mut().zip(&self.ticks_since_stuck) {
            ensure(ticks <= STRIKE_TICKS, "a follower was stuck too long ago to remember it")?;
            *slot = Some(clock - ticks);
        }
        Ok(detector)
    }
}

impl SampleState {
    fn of(Sample { position, attempted }: Sample) -> Self {
        Self { position, attempted }
    }

    fn restore(&self) -> Result<Sample, InvalidState> {
        ensure(self.position.is_finite(), "a follower's sampled position is not finite")?;
        ensure(self.attempted >= 0.0, "the distance that a follower tried to walk is out of range")?;
        Ok(Sample { position: self.position, attempted: self.attempted })
    }
}
