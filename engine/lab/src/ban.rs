//! Taking things out of the game one at a time, to see which it leans on and which it would not miss.

use crate::{
    Comparison, Crew, Error, Figure, Seeds, Study, Summary, figures::headline, study::Conditions, summary::PickRate,
    sweep::MOST_POINTS,
};
use defs::Content;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// What `sweep --ban` finds.
#[derive(Debug, Serialize)]
pub struct Bans {
    #[serde(flatten)]
    pub(crate) conditions: Conditions,
    pub(crate) seeds: Seeds,
    /// Those whose loss lowers the first shown metric most come first.
    pub(crate) bans: Vec<Ban>,
    /// What the content can't load without, and why.
    pub(crate) needed: BTreeMap<String, String>,
    #[serde(skip)]
    pub(crate) shown: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Ban {
    pub id: String,
    /// While it was in the game.
    pub picks: Option<PickRate>,
    /// The game without it, against the whole game.
    #[serde(flatten)]
    pub comparison: Comparison,
}

impl Bans {
    /// Plays `runs` seeds with everything, and again without each thing that `wanted` names by id or by tag. With
    /// nothing named, it bans each thing that bots were offered.
    pub fn play(crew: &Crew, study: &Study, wanted: &[String], runs: u32, shown: &[String]) -> Result<Self, Error> {
        let (content, conditions) = (&study.batch.content, study.conditions());
        let (named, seeds) = (named(content, wanted)?, Seeds::new(study.batch.setup.seed, runs)?);
        if !named.is_empty() {
            crew.watcher.expect((named.len() + 1) * runs as usize);
        }
        let whole = crew.play(&study.batch, &seeds.all())?;
        let summary = Summary::of(&whole, &conditions.outcomes);
        shown.iter().try_for_each(|metric| Figure::check_name(metric, summary.metrics.keys()))?;
        let picks = picks_by_id(content, &summary);
        let ids = if named.is_empty() { picks.keys().cloned().collect() } else { named };
        if ids.is_empty() && !crew.stopped() {
            return Err(Error::Question("bots were offered nothing with an id: give --ban an id or a tag".into()));
        }
        if ids.len() > MOST_POINTS {
            return Err(Error::Question(format!("this passes the limit of {MOST_POINTS} bans")));
        }

        let (shown, mut bans, mut needed) = (headline(shown, &conditions.outcomes), Vec::new(), BTreeMap::new());
        for (done, id) in ids.iter().enumerate() {
            crew.watcher.expect((ids.len() - done) * runs as usize);
            let without = study.with([format!("{id}.disabled=true")]);
            match without.and_then(|without| crew.play(&without, &seeds.all())) {
                Ok(_) if crew.stopped() => break,
                Ok(without) => {
                    let comparison = Comparison::of(&whole, &without, &conditions.outcomes);
                    bans.push(Ban { id: id.clone(), picks: picks.get(id).copied(), comparison });
                }
                Err(why) => drop(needed.insert(id.clone(), why.to_string())),
            }
        }
        let effects = |ban: &Ban| -> Vec<f64> {
            shown.iter().map(|metric| ban.comparison.metrics.get(metric).map_or(0.0, |it| it.difference)).collect()
        };
        bans.sort_by(|a, b| {
            let mut orders = effects(a).into_iter().zip(effects(b)).map(|(a, b)| a.total_cmp(&b));
            orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
        });
        Ok(Self { conditions, seeds, bans, needed, shown })
    }
}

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

/// The picks of every option that names each definition.
fn picks_by_id(content: &Content, summary: &Summary) -> BTreeMap<String, PickRate> {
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
