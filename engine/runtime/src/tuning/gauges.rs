//! The figures that the panel plots.

use crate::Match;
use defs::Layer;
use sim::{Cue, World};
use space::{TICK_RATE, Vec2};
use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

/// Ticks between samples, and how many are kept.
const EVERY: u32 = TICK_RATE as u32 / 2;
const SAMPLES: usize = 120;
/// Damage is averaged over this many samples, or a slow weapon would be all spikes.
const SMOOTHING: usize = 6;
const SNAGS: usize = 64;

/// The match at one moment.
#[derive(Clone, Debug)]
pub struct Sample {
    /// When.
    pub seconds: f64,
    /// That of the entity of the seat that is followed.
    pub health: f32,
    /// The bodies on any other side than that.
    pub enemies: usize,
    /// The damage done so far, by the id of its source.
    damage: BTreeMap<Arc<str>, f64>,
}

/// The last minute of a match.
#[derive(Default)]
pub struct Gauges {
    /// Oldest first.
    pub samples: VecDeque<Sample>,
    /// Where and on which tick bodies were stuck, and whether they had to be moved.
    pub(crate) snags: VecDeque<(Vec2, u32, bool)>,
    /// The milliseconds that each phase takes of a tick, lately.
    pub phases: BTreeMap<&'static str, f64>,
    /// The same for each pack's scripts.
    pub packs: BTreeMap<Arc<str>, f64>,
    /// The steps since those were taken, and the time that scripts have taken of them.
    steps: u32,
    script_times: BTreeMap<Arc<str>, Duration>,
    /// The seat that is followed, and the side that it was last on.
    seat: u32,
    team: Option<sim::Team>,
}

impl Gauges {
    pub(crate) fn new(seat: u32) -> Self {
        Self { seat, ..Self::default() }
    }

    /// Takes note of a step. What lay after it has been wound back.
    pub(crate) fn observe(&mut self, game: &mut Match) {
        self.steps += 1;
        if self.steps == EVERY {
            let each = |time: Duration| time.as_secs_f64() * 1000.0 / f64::from(EVERY);
            let laps = game.take_phase_times();
            // A match that was just reloaded or wound back has timed nothing.
            if !laps.is_empty() {
                self.phases = laps.into_iter().map(|(phase, time)| (phase, each(time))).collect();
            }
            self.packs =
                std::mem::take(&mut self.script_times).into_iter().map(|(pack, time)| (pack, each(time))).collect();
            self.steps = 0;
        }
        self.sample(&game.world);
    }

    /// Takes the time that each pack's scripts have run since the last call, and adds it to `totals` too.
    pub(crate) fn time_scripts(&mut self, game: &Match, totals: &mut BTreeMap<Arc<str>, Duration>) {
        let mut fresh = BTreeMap::new();
        game.take_times(&mut fresh);
        for (pack, time) in fresh {
            *self.script_times.entry(pack.clone()).or_default() += time;
            *totals.entry(pack).or_default() += time;
        }
    }

    fn sample(&mut self, world: &World) {
        self.snags.retain(|snag| snag.1 < world.tick);
        let snag = |cue: &Cue| if let Cue::Stuck { at, moved } = *cue { Some((at, world.tick, moved)) } else { None };
        self.snags.extend(world.cues.iter().filter_map(snag));
        self.snags.drain(..self.snags.len().saturating_sub(SNAGS));
        self.samples.truncate(self.samples.partition_point(|sample| sample.seconds < world.time()));
        if !world.tick.is_multiple_of(EVERY) {
            return;
        }
        let player = world.seats[self.seat as usize].entity().and_then(|id| world.entity(id));
        self.team = player.map_or(self.team, sim::Entity::team);
        let bodies = world.entities().filter(|(_, entity)| entity.layer() == Layer::Body);
        let enemies = bodies.filter(|(_, entity)| entity.team().is_some() && entity.team() != self.team).count();
        let damage = world.content.defs().map(|(id, def)| (def, world.tally(id).damage)).filter(|it| it.1 > 0.0);
        let (health, damage) =
            (player.map_or(0.0, |it| it.hp), damage.map(|(def, sum)| (def.id.clone(), sum)).collect());
        self.samples.push_back(Sample { seconds: world.time(), health, enemies, damage });
        self.samples.drain(..self.samples.len().saturating_sub(SAMPLES + SMOOTHING));
    }

    /// The damage a second of each source, as (seconds, rate), the greatest first.
    pub fn damage_rates(&self) -> Vec<(Arc<str>, Vec<[f64; 2]>)> {
        let window = SMOOTHING as f64 * f64::from(EVERY) / f64::from(TICK_RATE);
        let first = self.samples.len().saturating_sub(SAMPLES);
        let curve = |id: &Arc<str>| {
            let point = |at: usize| {
                let (then, now) = (&self.samples[at.saturating_sub(SMOOTHING)], &self.samples[at]);
                let sum = |sample: &Sample| sample.damage.get(id).copied().unwrap_or(0.0);
                [now.seconds, (sum(now) - sum(then)) / (now.seconds - then.seconds).max(window)]
            };
            (id.clone(), (first..self.samples.len()).map(point).collect::<Vec<_>>())
        };
        let total = |curve: &(_, Vec<[f64; 2]>)| curve.1.iter().map(|point| point[1]).sum::<f64>();
        let sources = self.samples.back().into_iter().flat_map(|last| last.damage.keys());
        let mut curves: Vec<_> = sources.map(curve).filter(|curve| total(curve) > 0.0).collect();
        curves.sort_by(|a, b| total(b).total_cmp(&total(a)));
        curves
    }
}
