//! Noticing chasers that have stuck, and getting them going again.
//!
//! A crowd can lock itself into an arch across a door. Only the chaser at the head of such a jam is watched, and it
//! pushes harder until it is through. The rest cost a glance now and then.

use crate::{Cue, EntityId, World, neighbours::OBSTACLE_MASS, team::on_side};
use defs::{Layer, Side, Stat};
use serde::{Deserialize, Serialize};
use space::{DT, Found, Traits, Vec2, nav::Effort};

/// Each chaser is glanced at after this many ticks, or less often if that would be more than so many in one tick.
const GLANCE_TICKS: u32 = 30;
const MOST_GLANCES: u32 = 256;

/// A watched chaser's headway is judged after this many ticks.
const JUDGED_TICKS: u32 = 12;

/// It is held up if it has moved less than this share of what its speed allows.
const MIN_HEADWAY: f32 = 0.25;

/// Being held up so many times running, which is a second, counts as a recovery.
const HOLDS_TO_A_RECOVERY: u8 = 5;

/// Bodies with less than this many pixels between them are touching.
const TOUCHING_GAP: f32 = 2.0;

/// The most bodies that are looked at round one chaser.
const MOST_NEIGHBOURS: usize = 64;

/// A chaser that is being watched.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Jam {
    /// Where it was when it was last judged, and on which tick.
    at: Vec2,
    tick: u32,
    /// How many times running it has been held up since its last recovery.
    holds: u8,
    pub effort: Effort,
}

impl World {
    /// Watches the chasers at the heads of crowds that are near walls.
    pub(crate) fn watch_chasers(&mut self) {
        let is_due = |jam: &Jam| self.tick.wrapping_sub(jam.tick) >= JUDGED_TICKS;
        let due: Vec<_> =
            self.navigation.jams.iter().filter(|(_, jam)| is_due(jam)).map(|(&id, &jam)| (id, jam)).collect();
        for (id, jam) in due {
            let judged = self.judge(id, jam);
            match judged {
                Some(jam) => self.navigation.jams.insert(id, jam),
                None => self.navigation.jams.remove(&id),
            };
            if judged.map_or(Effort::NONE, |jam| jam.effort) != jam.effort && self.entities.get(id).is_some() {
                self.sync_entity(id);
            }
        }
        if self.navigation.field_count() == 0 {
            return;
        }
        let period = GLANCE_TICKS.max(self.entities.slots() / MOST_GLANCES);
        for slot in (self.tick % period..self.entities.slots()).step_by(period as usize) {
            if let Some((id, _)) = self.entities.in_slot(slot)
                && let Some((at, _)) = self.head_of_crowd(id)
            {
                self.navigation.jams.entry(id).or_insert(Jam { at, tick: self.tick, holds: 0, effort: Effort::NONE });
            }
        }
    }

    /// How a watched chaser now stands, unless it is on its way or behind another.
    fn judge(&mut self, id: EntityId, jam: Jam) -> Option<Jam> {
        let (at, limit) = self.head_of_crowd(id)?;
        let speed = self.layer(Layer::Body).traits(id.slot()).speed * self.pace_of(id);
        if at.distance(jam.at) >= MIN_HEADWAY * speed * DT * JUDGED_TICKS as f32 {
            return None;
        }
        let holds = jam.holds.saturating_add(1) % HOLDS_TO_A_RECOVERY;
        if holds == 0 {
            self.navigation.stuck.recoveries = self.navigation.stuck.recoveries.saturating_add(1);
            self.cues.push(Cue::Stuck { at, moved: false });
        }
        Some(Jam { at, tick: self.tick, holds, effort: jam.effort.raised(limit) })
    }

    /// If `id` is a chaser near a wall that is behind no other, and has reached neither its prey nor a foe: where it is,
    /// and how hard it may push.
    fn head_of_crowd(&self, id: EntityId) -> Option<(Vec2, Effort)> {
        let entity = self.entities.get(id).filter(|entity| entity.layer == Layer::Body)?;
        let bodies = self.layer(Layer::Body);
        let traits = bodies.traits(id.slot());
        let goal = usize::from(traits.goal?);
        let walls = self.map.walls(traits.ground?);
        let at = bodies.position(id.slot());
        if walls.fits(at, traits.radius + walls.side() / 2.0) {
            return None;
        }
        let heading = self.chasing_heading(&traits, at)?;
        let mut limit = Some(Effort::UTMOST);
        bodies.some_in_circle(at, traits.radius + TOUCHING_GAP, MOST_NEIGHBOURS, |found: Found| {
            let Some((other, body)) =
                self.entities.in_slot(found.id).filter(|&(other, _)| other != id && limit.is_some())
            else {
                return;
            };
            let others = bodies.traits(found.id);
            let jostles = traits.solid && others.solid;
            if self.navigation.is_chased(goal, other) || (jostles && on_side(Side::Foes, entity.team, body.team)) {
                limit = None;
            } else if jostles && others.goal.is_some() {
                // One that has arrived is ahead of all that touch it. Of two others, exactly one is ahead.
                let lead =
                    self.chasing_heading(&others, found.at).map_or(1.0, |own| (found.at - at).dot(heading + own));
                limit = limit.filter(|_| (lead, found.id) < (0.0, id.slot()));
            } else if jostles && others.mass > OBSTACLE_MASS * self.stat_f32(entity, Stat::MASS) {
                limit = limit.min(Some(Effort::NUDGE));
            }
        });
        Some((at, limit?))
    }

    /// The way that a chaser at `at` is steering, unless it is already on the point that it chases.
    fn chasing_heading(&self, traits: &Traits, at: Vec2) -> Option<Vec2> {
        let points = self.navigation.goals()[usize::from(traits.goal?)].points.iter().copied().take(MOST_NEIGHBOURS);
        let nearest = points.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)))?;
        let field = self.navigation.field_for(traits, self.map.tiles());
        let aim = field.and_then(|field| field.aim(at)).unwrap_or(nearest);
        (at.distance(nearest) > traits.radius + TOUCHING_GAP).then(|| (aim - at).normalize_or_zero())
    }
}
