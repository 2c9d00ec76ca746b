//! The stored form of a follower.

use super::plan::Plan;
use super::planning::REMEMBERED_BLOCKS;
use super::pushing::{JUDGED_TICKS, LONGEST_QUEUE, Pushing};
use super::stuck::{Closest, MAX_TICKS_WITHOUT_GAIN, SAMPLE_TICKS, STRIKE_TICKS, Sample};
use super::{Clearance, Follower, PAUSE_TICKS, Progress, Steering, StuckDetector};
use crate::error::{InvalidState, ensure};
use crate::nav::traffic::{Courtesy, Precedence};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// All that a [`Follower`] remembers. Version 1 of the state lacks the fields that have a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FollowerState {
    /// The waypoints left, in the order in which they will be reached.
    waypoints: Vec<Vec2>,
    /// For each, the cost of the rest of the route.
    #[serde(default)]
    costs_after: Vec<f32>,
    /// The indices of those that are reached by a link, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    by_link: Vec<u32>,
    /// The goal that the route was planned for.
    planned_goal: Vec2,
    /// The most that changes to the terrain could have made another route cheaper by.
    #[serde(default)]
    saving: f32,
    #[serde(default)]
    ticks_waited: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    blocked_at: Vec<Vec2>,
    /// The conditions under which the way to the next waypoint is known to be clear.
    clearance: Option<ClearanceState>,
    progress: Progress,
    /// How long the body still waits after a recovery that found nowhere to go.
    pause_ticks: u32,
    steering: SteeringState,
    #[serde(default, skip_serializing_if = "is_default")]
    pushing: Pushing,
    #[serde(default, skip_serializing_if = "is_default")]
    precedence: Precedence,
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
    /// The nearest that the body has been to the end of its route.
    closest: Option<ClosestState>,
    /// How long ago it was found stuck, for up to three times that still count, newest first.
    ticks_since_stuck: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SampleState {
    position: Vec2,
    /// How far the body has tried to walk since it was there.
    attempted: f32,
    /// The farthest that it has been from there.
    #[serde(default)]
    strayed: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ClosestState {
    distance: f32,
    ticks_ago: u32,
}

impl Follower {
    /// The record from which [`Follower::restore`] continues.
    pub fn state(&self) -> FollowerState {
        let legs = || self.plan.legs.iter().rev();
        FollowerState {
            waypoints: self.waypoints().collect(),
            costs_after: legs().map(|leg| leg.cost_after).collect(),
            by_link: (0..).zip(legs()).filter(|(_, leg)| leg.is_link).map(|(index, _)| index).collect(),
            planned_goal: self.plan.goal,
            saving: self.plan.saving,
            ticks_waited: self.ticks_waited,
            blocked_at: self.blocked_at.clone(),
            clearance: self.clearance.map(|Clearance { position, radius, walls }| ClearanceState {
                position,
                radius,
                walls,
            }),
            progress: self.progress,
            pause_ticks: self.pause_ticks,
            steering: SteeringState {
                turning: self.steering.side.map(|side| if side > 0.0 { Turn::Right } else { Turn::Left }),
            },
            pushing: self.pushing,
            precedence: self.precedence,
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
        let Pushing { ticks, place_in_queue, .. } = state.pushing;
        ensure(ticks <= JUDGED_TICKS && place_in_queue <= LONGEST_QUEUE, "a follower's pushing is out of range")?;
        ensure(state.blocked_at.len() <= REMEMBERED_BLOCKS, "a follower was blocked in too many places")?;
        ensure(state.blocked_at.iter().all(|place| place.is_finite()), "a follower was blocked at no place")?;
        if let Some(Courtesy::StepAside(refuge)) = state.precedence.courtesy {
            ensure(refuge.is_finite(), "a follower is stepping aside to no place")?;
        }
        let legs = state.waypoints.iter().enumerate().rev().map(|(index, &to)| {
            let is_link = index > 0 && state.by_link.binary_search(&(index as u32)).is_ok();
            (to, is_link, state.costs_after.get(index).copied().unwrap_or(0.0))
        });
        Ok(Self {
            plan: Plan { saving: state.saving, ..Plan::from_legs(legs, state.planned_goal) },
            ticks_waited: state.ticks_waited,
            blocked_at: state.blocked_at.clone(),
            clearance: state.clearance.as_ref().map(|&ClearanceState { position, radius, walls }| Clearance {
                position,
                radius,
                walls,
            }),
            progress: state.progress,
            pause_ticks: state.pause_ticks,
            steering: Steering {
                side: state.steering.turning.map(|turn| if turn == Turn::Right { 1.0 } else { -1.0 }),
            },
            pushing: state.pushing,
            precedence: state.precedence,
            stuck_detector: state.stuck_detector.restore()?,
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
    fn of(Sample { position, attempted, strayed }: Sample) -> Self {
        Self { position, attempted, strayed }
    }

    fn restore(&self) -> Result<Sample, InvalidState> {
        ensure(self.position.is_finite(), "a follower's sampled position is not finite")?;
        ensure(self.attempted >= 0.0, "the distance that a follower tried to walk is out of range")?;
        Ok(Sample { position: self.position, attempted: self.attempted, strayed: self.strayed })
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
