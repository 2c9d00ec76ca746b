//! Each kind of answer as a page and as a sheet.

mod ban;
mod compare;
mod results;
mod sweep;
mod tune;
pub mod words;

use crate::{
    Run,
    column::{BY_SOURCE, SECONDS},
    page::{Plot, Section, Series},
    stats::{self, Estimate},
    study::Conditions,
};
use std::collections::BTreeMap;
use words::Unit;

/// What was played, in a line.
fn described(conditions: &Conditions) -> String {
    let packs: Vec<_> = conditions.packs.iter().map(|pack| format!("{} {}", pack.id, pack.version)).collect();
    let choices = [("as", &conditions.character), ("on", &conditions.map), ("bot level", &conditions.bot_level)];
    let choices = choices.into_iter().filter_map(|(word, choice)| Some(format!("; {word} {}", choice.as_ref()?)));
    let (packs, choices) = (packs.join(", "), choices.collect::<String>());
    format!("{packs} (content {}){choices}; cut off at {} s", conditions.content, conditions.cut_off)
}

/// The lines under a page's title.
fn preamble(words: impl IntoIterator<Item = String>) -> Section {
    Section { words: words.into_iter().collect(), ..Section::default() }
}

/// Outcomes, `seconds`, what scripts recorded, and then navigation's troubles. Those by source are left out.
fn main_metrics<'a, T>(all: &'a BTreeMap<String, T>, outcomes: &[String]) -> Vec<(&'a String, &'a T)> {
    let mut main: Vec<_> = all.iter().filter(|(name, _)| !by_source(name)).collect();
    main.sort_by_key(|&(name, _)| {
        let outcome = outcomes.iter().position(|outcome| outcome == name);
        (outcome.unwrap_or(usize::MAX), name != SECONDS, name.starts_with("stuck."))
    });
    main
}

fn by_source(metric: &str) -> bool {
    BY_SOURCE.iter().any(|prefix| metric.starts_with(prefix)) && metric.contains(':')
}

/// The share of players still alive as time passes, with a curve for each `name` of a side, a team and a character.
fn survival(sides: &[&[Run]], name: impl Fn(usize, Option<&str>, &str) -> String) -> Section {
    /// Enough steps to look smooth.
    const STEPS: usize = 200;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (side, run) in sides.iter().enumerate().flat_map(|(side, runs)| runs.iter().map(move |run| (side, run))) {
        for player in &run.seen.players {
            let life = run.seen.fall_of(player).map_or((run.seconds, false), |fall| (fall, true));
            groups.entry(name(side, player.team.as_deref(), &player.character)).or_default().push(life);
        }
    }
    let curve = |(name, lives): (String, Vec<(f64, bool)>)| {
        let end = lives.iter().map(|life| life.0).fold(0.0, f64::max);
        let all = stats::survival(lives);
        let last = (end, all[all.len() - 1].1);
        let kept = all.iter().copied().step_by(all.len().div_ceil(STEPS)).chain([all[all.len() - 1], last]);
        let kept: Vec<_> = kept.collect();
        let stairs = kept.windows(2).flat_map(|step| [step[0], (step[1].0, step[0].1)]);
        Series { name, points: stairs.map(|(time, alive)| (time, Estimate::exactly(alive))).collect() }
    };
    let curves: Vec<_> = groups.into_iter().map(curve).collect();
    let plot = |curves| Plot::Curves { across: SECONDS.into(), up: "still alive".into(), unit: Unit::Rate, curves };
    let plots = (!curves.is_empty()).then(|| plot(curves)).into_iter().collect();
    Section { title: "Survival".into(), plots, ..Section::default() }
}
