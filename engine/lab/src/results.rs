//! What `sim` finds, and `report` puts together again.

use crate::{
    BatchSummary, Error, MatchRunner, MetricSummary, MetricTarget, Run, Seeds, Shard, Study, study::Conditions,
};
use defs::MapDef;
use serde::{Deserialize, Serialize};
use sim::TileLayers;
use space::{IVec2, ivec2};
use std::collections::{BTreeMap, BTreeSet};

/// `play_to` never stops at fewer runs than this. An error estimated from fewer is itself too uncertain.
const FEWEST: usize = 30;

/// The runs of one study.
#[derive(Debug, Serialize, Deserialize)]
pub struct Results {
    #[serde(flatten)]
    pub(crate) conditions: Conditions,
    /// The map that the matches begin on.
    pub(crate) ground: MapOutline,
    /// The other maps on which a player died, by id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) later_grounds: BTreeMap<String, MapOutline>,
    /// The seeds of the whole job, of which a shard plays a share.
    pub(crate) seeds: Vec<Seeds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<Shard>,
    /// In the order of their seeds.
    pub runs: Vec<Run>,
    /// What they came to.
    #[serde(skip_deserializing)]
    pub summary: BatchSummary,
    /// The shards and seeds of the job that are not here, in words.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
}

/// The map as its definition has it, to draw deaths on.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct MapOutline {
    pub size: (f32, f32),
    pub tile_size: f32,
    /// Rows in which `#` is solid. A generated map has none.
    pub walls: Vec<String>,
}

impl MapOutline {
    /// That of the map `id`, or with none, of the mode's own.
    fn of(study: &Study, id: Option<&str>) -> Option<Self> {
        let batch = &study.batch;
        let rules = batch.rules()?;
        let id = match id {
            Some(id) => batch.content.find(id)?,
            None => rules.map.id,
        };
        let map: &MapDef = batch.content.get(id)?;
        let layers = TileLayers::new(&map.tilemap);
        let split = map.tilemap.split;
        let is_drawn = map.tilemap.layers.iter().any(|layer| !layer.cells.is_empty());
        let size = if is_drawn { map.tilemap.size * split } else { IVec2::ZERO };
        let symbol = |cell: IVec2| if layers.tile(cell / split).solid { '#' } else { ' ' };
        let walls = (0..size.y).map(|y| (0..size.x).map(|x| symbol(ivec2(x, y))).collect()).collect();
        Some(Self { size: map.extent(), tile_size: map.tile_size, walls })
    }
}

impl Results {
    /// Plays `runs` matches, or a shard's share of them.
    pub fn play(runner: &MatchRunner, study: &Study, runs: u32, shard: Option<Shard>) -> Result<Self, Error> {
        let seeds = Seeds::new(study.batch.setup.seed, runs)?;
        let own = shard.map_or_else(|| seeds.all(), |shard| shard.share(seeds));
        runner.listener.expect(own.len());
        Ok(Self::new(study, seeds, shard, runner.play(&study.batch, &own)?))
    }

    /// Plays until half the interval of a metric is down to the goal, or for `most` matches.
    ///
    /// It goes in rounds whose sizes follow from the results alone, so it stops at the same seed on any machine.
    pub fn play_to(runner: &MatchRunner, study: &Study, error: &MetricTarget, most: u32) -> Result<Self, Error> {
        let all = Seeds::new(study.batch.setup.seed, most)?.all();
        let outcomes = study.batch.outcomes();
        let mut runs = Vec::new();
        let mut wanted = FEWEST.min(all.len());
        while runs.len() < wanted && !runner.stopped() {
            runs.extend(runner.play(&study.batch, &all[runs.len()..wanted])?);
            let figures = MetricSummary::all(&runs, &outcomes);
            MetricSummary::check_name(&error.metric, figures.keys())?;
            let estimate = MetricSummary::estimate(&figures, &error.metric);
            if estimate.error() > error.value && !runner.stopped() {
                let needed = (estimate.runs_for(error.value, wanted) as usize).clamp(wanted, all.len());
                runner.listener.expect(needed - wanted);
                // An early guess is rough, so go only part of the way on it.
                wanted = needed.max(wanted + FEWEST / 3).min(wanted * 2).min(all.len());
            }
        }
        Ok(Self::new(study, Seeds::new(all[0], wanted as u32)?, None, runs))
    }

    fn new(study: &Study, seeds: Seeds, shard: Option<Shard>, runs: Vec<Run>) -> Self {
        let conditions = study.conditions();
        let ground = MapOutline::of(study, study.batch.setup.map.as_deref()).unwrap_or_default();
        let deaths = runs.iter().flat_map(|run| &run.observed.deaths);
        let later_maps: BTreeSet<_> = deaths.filter_map(|death| death.map.as_deref()).collect();
        let outline = |id: &str| Some((id.to_owned(), MapOutline::of(study, Some(id))?));
        let later_grounds = later_maps.into_iter().filter_map(outline).collect();
        let results = Self {
            conditions,
            ground,
            later_grounds,
            seeds: vec![seeds],
            shard,
            runs,
            summary: BatchSummary::default(),
            missing: Vec::new(),
        };
        results.summed_up(Vec::new())
    }

    /// Joins results, each with the name of its file, into those that one machine would have got.
    pub fn merge(parts: Vec<(String, Self)>) -> Result<Self, String> {
        let (first_name, first) = parts.first().ok_or("there is nothing to merge")?;
        let mut owners = BTreeMap::new();
        for (name, part) in &parts {
            if let Some((what, one, other)) = first.conditions.mismatch(&part.conditions) {
                return Err(format!("{first_name} and {name} differ in {what}: {one} against {other}"));
            }
            for run in &part.runs {
                if let Some(owner) = owners.insert(run.seed, name) {
                    return Err(format!("{owner} and {name} overlap: both have seed {}", run.seed));
                }
            }
        }
        let absent = absent_shards(&parts);
        let mut parts = parts.into_iter().map(|(_, part)| part);
        let mut merged = parts.next().expect("there is a first");
        for part in parts {
            merged.seeds.extend(part.seeds);
            merged.runs.extend(part.runs);
            merged.later_grounds.extend(part.later_grounds);
        }
        merged.runs.sort_by_key(|run| run.seed);
        Ok(Self { seeds: Seeds::join(merged.seeds), shard: None, ..merged }.summed_up(absent))
    }

    /// Fills in `summary` and `missing`.
    fn summed_up(self, absent_shards: Vec<Shard>) -> Self {
        let played: Vec<_> = self.runs.iter().map(|run| run.seed).collect();
        let gaps: Vec<_> = self.seeds.iter().flat_map(|seeds| seeds.without(&played)).collect();
        let mut missing = Vec::new();
        // A shard plays only a share of the seeds, so its gaps are not reported.
        if self.shard.is_none() && !gaps.is_empty() {
            missing.extend(listed("shard", &absent_shards));
            missing.extend(listed("seed", &gaps));
        }
        Self { summary: BatchSummary::of(&self.runs, &self.conditions.outcomes), missing, ..self }
    }
}

/// If `parts` are all shards of one job, the shards of that job that are not among them.
fn absent_shards(parts: &[(String, Results)]) -> Vec<Shard> {
    let (_, first) = &parts[0];
    let Some(Shard { of, .. }) = first.shard else { return Vec::new() };
    let same_job = |part: &Results| part.shard.is_some_and(|shard| shard.of == of) && part.seeds == first.seeds;
    if !parts.iter().all(|(_, part)| same_job(part)) {
        return Vec::new();
    }
    let here: BTreeSet<_> = parts.iter().filter_map(|(_, part)| Some(part.shard?.index)).collect();
    (1..=of).filter(|index| !here.contains(index)).map(|index| Shard { index, of }).collect()
}

/// The first few of `items` in words, as in `seeds 3, 7-9`, or `None` if there are none.
fn listed(what: &str, items: &[impl ToString]) -> Option<String> {
    const SHOWN: usize = 20;
    let list = items.iter().take(SHOWN).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let plural = if list.contains([',', '-']) { "s" } else { "" };
    let more = if items.len() > SHOWN { " and more" } else { "" };
    (!items.is_empty()).then(|| format!("{what}{plural} {list}{more}"))
}
