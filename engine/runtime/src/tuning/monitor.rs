//! The measurements of a match that the panel plots.

use crate::Match;
use defs::Layer;
use sim::{Cue, World};
use space::{TICK_RATE, Vec2};
use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

/// The ticks between samples.
const SAMPLE_TICKS: u32 = TICK_RATE as u32 / 2;
/// How many samples are plotted.
const SAMPLES: usize = 120;
/// Damage is averaged over this many samples, or a slow weapon would be all spikes.
const SMOOTHING: usize = 6;
/// How many stuck events are kept.
const MAX_STUCK_EVENTS: usize = 64;

/// The match at one moment.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The match's time.
    pub seconds: f64,
    /// The health of the followed seat's entity.
    pub health: f32,
    /// How many bodies are on another team than that entity.
    pub enemies: usize,
    /// The damage done so far, by the id of its source.
    damage: BTreeMap<Arc<str>, f64>,
}

/// A body that got stuck.
pub(super) struct StuckEvent {
    pub at: Vec2,
    pub tick: u32,
    /// Whether it had to be moved to get free.
    pub moved: bool,
}

/// The last minute of a match.
#[derive(Default)]
pub struct MatchMonitor {
    /// The samples, oldest first.
    pub samples: VecDeque<Sample>,
    pub(super) stuck_events: VecDeque<StuckEvent>,
    /// The milliseconds that each phase has lately taken in a tick.
    pub phases: BTreeMap<&'static str, f64>,
    /// The milliseconds that each pack's scripts have lately taken in a tick.
    pub packs: BTreeMap<Arc<str>, f64>,
    /// The steps since `phases` and `packs` were last updated.
    steps: u32,
    /// How long each pack's scripts have run in those steps.
    script_times: BTreeMap<Arc<str>, Duration>,
    /// The seat that is followed.
    seat: u32,
    /// The team that its entity was last on.
    team: Option<sim::Team>,
}

impl MatchMonitor {
    pub(crate) fn new(seat: u32) -> Self {
        Self { seat, ..Self::default() }
    }

    /// Records a step. Anything recorded for a later tick is dropped, since the match must have been rewound.
    pub(crate) fn observe(&mut self, game: &mut Match) {
        self.steps += 1;
        if self.steps == SAMPLE_TICKS {
            let per_tick = |time: Duration| time.as_secs_f64() * 1000.0 / f64::from(SAMPLE_TICKS);
            let phase_times = game.take_phase_times();
            // A match that was just reloaded or rewound has timed nothing.
            if !phase_times.is_empty() {
                self.phases = phase_times.into_iter().map(|(phase, time)| (phase, per_tick(time))).collect();
            }
            let script_times = std::mem::take(&mut self.script_times);
            self.packs = script_times.into_iter().map(|(pack, time)| (pack, per_tick(time))).collect();
            self.steps = 0;
        }
        self.record_stuck_events(&game.world);
        self.sample(&game.world);
    }

    /// Takes the time that each pack's scripts have run since the last call, and adds it to `totals` too.
    pub(crate) fn time_scripts(&mut self, game: &Match, totals: &mut BTreeMap<Arc<str>, Duration>) {
        let mut fresh = BTreeMap::new();
        game.take_script_times(&mut fresh);
        for (pack, time) in fresh {
            *self.script_times.entry(pack.clone()).or_default() += time;
            *totals.entry(pack).or_default() += time;
        }
    }

    fn record_stuck_events(&mut self, world: &World) {
        self.stuck_events.retain(|event| event.tick < world.tick);
        for cue in &world.cues {
            match *cue {
                Cue::Stuck { at, moved } => self.stuck_events.push_back(StuckEvent { at, tick: world.tick, moved }),
                Cue::MapStart { .. } => self.stuck_events.clear(),
                _ => {}
            }
        }
        self.stuck_events.drain(..self.stuck_events.len().saturating_sub(MAX_STUCK_EVENTS));
    }

    fn sample(&mut self, world: &World) {
        self.samples.truncate(self.samples.partition_point(|sample| sample.seconds < world.time()));
        if !world.tick.is_multiple_of(SAMPLE_TICKS) {
            return;
        }
        let player = world.seats[self.seat as usize].entity().and_then(|id| world.entity(id));
        if let Some(player) = player {
            self.team = player.team();
        }
        let health = player.map_or(0.0, |player| player.hp() as f32);
        let bodies = world.entities().filter(|(_, entity)| entity.layer() == Layer::Body);
        let enemies = bodies.filter(|(_, entity)| entity.team().is_some() && entity.team() != self.team).count();
        let mut damage = BTreeMap::new();
        for (id, def) in world.content.defs() {
            let total = world.tally(id).damage;
            if total > 0.0 {
                damage.insert(def.id.clone(), total);
            }
        }
        self.samples.push_back(Sample { seconds: world.time(), health, enemies, damage });
        self.samples.drain(..self.samples.len().saturating_sub(SAMPLES + SMOOTHING));
    }

    /// A curve of damage per second for each source, the greatest first. Each point is `[seconds, rate]`.
    pub fn damage_rates(&self) -> Vec<(Arc<str>, Vec<[f64; 2]>)> {
        let Some(latest) = self.samples.back() else { return Vec::new() };
        let total = |curve: &[[f64; 2]]| curve.iter().map(|[_, rate]| rate).sum::<f64>();
        let mut curves: Vec<_> =
            latest.damage.keys().map(|source| (source.clone(), self.damage_curve(source))).collect();
        curves.retain(|(_, curve)| total(curve) > 0.0);
        curves.sort_by(|(_, a), (_, b)| total(b).total_cmp(&total(a)));
        curves
    }

    fn damage_curve(&self, source: &str) -> Vec<[f64; 2]> {
        let window = SMOOTHING as f64 * f64::from(SAMPLE_TICKS) / f64::from(TICK_RATE);
        let damage = |sample: &Sample| sample.damage.get(source).copied().unwrap_or(0.0);
        let mut curve = Vec::new();
        for index in self.samples.len().saturating_sub(SAMPLES)..self.samples.len() {
            let earlier = &self.samples[index.saturating_sub(SMOOTHING)];
            let now = &self.samples[index];
            let rate = (damage(now) - damage(earlier)) / (now.seconds - earlier.seconds).max(window);
            curve.push([now.seconds, rate]);
        }
        curve
    }
}
