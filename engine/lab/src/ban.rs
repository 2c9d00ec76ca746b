//! Takes definitions out of the game one at a time, to measure how much each one matters.

use crate::{
    BatchSummary, Comparison, Error, MatchRunner, MetricSummary, Seeds, Study, figures::headline, study::Conditions,
    summary::PickRate, sweep::MOST_POINTS,
};
use defs::Content;
use serde::Serialize;
use std::{
    cmp::Ordering,
    collections::{BTreeMap, BTreeSet},
};

/// What `sweep --ban` finds.
#[derive(Debug, Serialize)]
pub struct Bans {
    #[serde(flatten)]
    pub(crate) conditions: Conditions,
    pub(crate) seeds: Seeds,
    /// Those whose loss lowers the first shown metric most come first.
    pub(crate) bans: Vec<Ban>,
    /// The ids that could not be banned, because the game fails without them, each with the error.
    pub(crate) needed: BTreeMap<String, String>,
    /// The metrics that reports put first.
    #[serde(skip)]
    pub(crate) shown: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Ban {
    pub id: String,
    /// How often it was offered and taken while it was in the game.
    pub picks: Option<PickRate>,
    /// The game without it, against the whole game.
    #[serde(flatten)]
    pub comparison: Comparison,
}

impl Bans {
    /// Plays `runs` seeds with everything, and again without each thing that `wanted` names by id or by tag. With
    /// nothing named, it bans each thing that bots were offered.
    pub fn play(
        runner: &MatchRunner,
        study: &Study,
        wanted: &[String],
        runs: u32,
        shown: &[String],
    ) -> Result<Self, Error> {
        let content = &study.batch.content;
        let conditions = study.conditions();
        let named = named(content, wanted)?;
        let seeds = Seeds::new(study.batch.setup.seed, runs)?;
        if !named.is_empty() {
            runner.listener.expect((named.len() + 1) * runs as usize);
        }
        let whole = runner.play(&study.batch, &seeds.all())?;
        let summary = BatchSummary::of(&whole, &conditions.outcomes);
        for metric in shown {
            MetricSummary::check_name(metric, summary.metrics.keys())?;
        }
        let picks = picks_by_id(content, &summary);
        let ids = if named.is_empty() { picks.keys().cloned().collect() } else { named };
        if ids.is_empty() && !runner.stopped() {
            return Err(Error::Question("bots were offered nothing with an id: give --ban an id or a tag".into()));
        }
        if ids.len() > MOST_POINTS {
            return Err(Error::Question(format!("this passes the limit of {MOST_POINTS} bans")));
        }

        let shown = headline(shown, &conditions.outcomes);
        let mut bans = Vec::new();
        let mut needed = BTreeMap::new();
        for (done, id) in ids.iter().enumerate() {
            runner.listener.expect((ids.len() - done) * runs as usize);
            let without = study.with([format!("{id}.disabled=true")]);
            match without.and_then(|without| runner.play(&without, &seeds.all())) {
                Ok(_) if runner.stopped() => break,
                Ok(without) => {
                    let comparison = Comparison::of(&whole, &without, &conditions.outcomes);
                    bans.push(Ban { id: id.clone(), picks: picks.get(id).copied(), comparison });
                }
                Err(why) => {
                    needed.insert(id.clone(), why.to_string());
                }
            }
        }
        bans.sort_by(|a, b| a.compare_effects(b, &shown));
        Ok(Self { conditions, seeds, bans, needed, shown })
    }
}

impl Ban {
    /// Orders two bans by their effect on the first of `metrics` in which they differ.
    fn compare_effects(&self, other: &Self, metrics: &[String]) -> Ordering {
        let effect = |ban: &Self, metric| ban.comparison.metrics.get(metric).map_or(0.0, |it| it.difference);
        let mut orders = metrics.iter().map(|metric| effect(self, metric).total_cmp(&effect(other, metric)));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// The ids of the definitions that `wanted` names, by id or by tag.
fn named(content: &Content, wanted: &[String]) -> Result<BTreeSet<String>, Error> {
    let mut ids = BTreeSet::new();
    for name in wanted {
        let defs = || content.defs().map(|(_, def)| def);
        let found: Vec<_> = defs().filter(|def| *def.id == **name || def.has_tag(name)).collect();
        if found.is_empty() {
            let known = defs().flat_map(|def| def.tags.iter().map(String::as_str).chain([&*def.id]));
            let complaint = format!("nothing has the id or the tag `{name}`");
            return Err(Error::Question(defs::with_suggestion(complaint, name, known)));
        }
        ids.extend(found.iter().map(|def| def.id.to_string()));
    }
    Ok(ids)
}

/// For each definition, the total picks of all the options whose labels name it.
fn picks_by_id(content: &Content, summary: &BatchSummary) -> BTreeMap<String, PickRate> {
    let mut picks = BTreeMap::<_, PickRate>::new();
    for (option, own) in summary.picks.values().flatten() {
        for id in option.split(' ').filter(|word| content.find(word).is_some()) {
            let sum = picks.entry(id.to_owned()).or_default();
            sum.offered += own.offered;
            sum.taken += own.taken;
        }
    }
    picks
}
