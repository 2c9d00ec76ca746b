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
    let packs = packs.join(", ");
    let mut choices = String::new();
    let given = [("as", &conditions.character), ("on", &conditions.map), ("bot level", &conditions.bot_level)];
    for (word, choice) in given {
        if let Some(choice) = choice {
            choices += &format!("; {word} {choice}");
        }
    }
    format!("{packs} (content {}){choices}; cut off at {} s", conditions.content, conditions.cut_off)
}

/// The lines under a page's title.
fn preamble(words: impl IntoIterator<Item = String>) -> Section {
    Section { words: words.into_iter().collect(), ..Section::default() }
}

/// The metrics that are not by source, in this order: outcomes, `seconds`, what scripts recorded, and `stuck.*`.
fn main_metrics<'a, T>(all: &'a BTreeMap<String, T>, outcomes: &[String]) -> Vec<(&'a String, &'a T)> {
    let mut main: Vec<_> = all.iter().filter(|(name, _)| !by_source(name)).collect();
    main.sort_by_key(|&(name, _)| {
        let outcome = outcomes.iter().position(|outcome| outcome == name);
        (outcome.unwrap_or(usize::MAX), name != SECONDS, name.starts_with("stuck."))
    });
    main
}

/// Whether `metric` is one of those that each definition has, such as `damage.pack:id`.
fn by_source(metric: &str) -> bool {
    BY_SOURCE.iter().any(|prefix| metric.starts_with(prefix)) && metric.contains(':')
}

/// A plot of the share of players still alive as time passes. Players share a curve if `name` gives them the same
/// name, from the index of their side, their team and their character.
fn survival(sides: &[&[Run]], name: impl Fn(usize, Option<&str>, &str) -> String) -> Section {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (side, runs) in sides.iter().enumerate() {
        for run in *runs {
            for player in &run.observed.players {
                let life = run.observed.death_time(player).map_or((run.seconds, false), |fall| (fall, true));
                groups.entry(name(side, player.team.as_deref(), &player.character)).or_default().push(life);
            }
        }
    }
    let curves: Vec<_> =
        groups.into_iter().map(|(name, lives)| Series { name, points: survival_steps(lives) }).collect();
    let mut plots = Vec::new();
    if !curves.is_empty() {
        plots.push(Plot::Curves { across: SECONDS.into(), up: "still alive".into(), unit: Unit::Rate, curves });
    }
    Section { title: "Survival".into(), plots, ..Section::default() }
}

/// The corners of a survival curve that is drawn as stairs, from each life's length and whether it ended in death.
fn survival_steps(lives: Vec<(f64, bool)>) -> Vec<(f64, Estimate)> {
    /// Enough steps to look smooth.
    const STEPS: usize = 200;
    let end = lives.iter().map(|life| life.0).fold(0.0, f64::max);
    let all = stats::survival(lives);
    let (last_death, survivors) = all[all.len() - 1];
    let mut kept: Vec<_> = all.iter().copied().step_by(all.len().div_ceil(STEPS)).collect();
    kept.extend([(last_death, survivors), (end, survivors)]);

    let mut corners = Vec::new();
    for step in kept.windows(2) {
        let (from, alive) = step[0];
        let (until, _) = step[1];
        corners.push((from, Estimate::exactly(alive)));
        corners.push((until, Estimate::exactly(alive)));
    }
    corners
}
