//! The report of `sim` and `report`.

use super::{
    described, main_metrics, preamble, survival,
    words::{Unit, count},
};
use crate::{
    MetricSummary, Results, Run,
    column::{BY_SOURCE, columns},
    page::{Cell, Page, Plot, Report, Section, Series, Spreadsheet, SpreadsheetCell, Table},
    results::MapOutline,
    run::UNFINISHED,
    stats::Estimate,
    summary::MapSummary,
};
use std::collections::{BTreeMap, BTreeSet};

/// The most runs that a page lists, and deaths that it draws.
const LISTED: usize = 2000;
/// The most bars in a plot, and maps of deaths on a page.
const BARS: usize = 20;

impl Report for Results {
    fn page(&self) -> Page {
        let seeds = self.seeds.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let shard = self.shard.map(|shard| format!("shard {shard} of ")).unwrap_or_default();
        let title = format!("{}: {}, {shard}seeds {seeds}", self.conditions.mode, count(self.runs.len(), "run"));
        let outcomes: Vec<_> = self.summary.outcomes.iter().map(|(name, count)| format!("{count} {name}")).collect();
        let mut words = vec![described(&self.conditions), outcomes.join(", ")];
        words.extend(self.missing.iter().map(|what| format!("Missing: {what}.")));
        if self.runs.len() == 1 {
            words.push("One run gives no error bars: try --runs 100.".into());
        }

        let mut metrics = self.metrics();
        metrics.plots = survival(&[&self.runs], |_, _, character| character.into()).plots;
        let mut sections = vec![preamble(words), metrics];
        sections.extend(self.maps());
        sections.extend([self.sources(), self.deaths()]);
        sections.extend(self.matchups());
        sections.extend(self.picks());
        sections.extend([self.worth_watching(), self.all_runs()]);
        Page::new(title, sections)
    }

    fn sheet(&self) -> Spreadsheet {
        let columns = columns(&self.runs);
        let head = ["seed", "outcome", "hash", "script_errors"].map(String::from);
        let row = |(index, run): (usize, &Run)| {
            let own =
                [run.seed.to_string(), run.outcome.clone(), run.hash.clone(), run.script_errors.len().to_string()];
            let mut row = Vec::from(own.map(SpreadsheetCell::Text));
            row.extend(columns.values().map(|column| SpreadsheetCell::Number(column.at(index))));
            row
        };
        let rows = self.runs.iter().enumerate().map(row).collect();
        Spreadsheet { head: head.into_iter().chain(columns.into_keys()).collect(), rows }
    }
}

impl Results {
    fn metrics(&self) -> Section {
        let outcomes = &self.conditions.outcomes;
        let row = |(name, figure): (&String, &MetricSummary)| {
            let unit = Unit::of(name, outcomes);
            let mut row = vec![
                Cell::Words(name.clone()),
                unit.cell(figure.estimate.mean),
                Cell::Number(unit.interval(figure.estimate)),
            ];
            // A rate is 0 or 1 in each run, so its least and greatest values say nothing.
            for end in [figure.min, figure.max] {
                row.push(if unit == Unit::Plain { unit.cell(end) } else { Cell::Number(String::new()) });
            }
            row
        };
        let main = main_metrics(&self.summary.metrics, outcomes).into_iter();
        let rows = main.filter(|(name, figure)| *name != UNFINISHED || figure.max > 0.0).map(row);
        Section::new("Metrics", Table::new(&["", "mean", "95% interval", "least", "most"], rows))
    }

    /// Whether any match moved to a map.
    fn has_moves(&self) -> bool {
        self.summary.maps.iter().map(|sum| sum.visits).sum::<u64>() > self.runs.len() as u64
    }

    /// How far the matches got, if any moved. Visits, seconds and deaths are means over the runs that reached the map.
    fn maps(&self) -> Option<Section> {
        let row = |sum: &MapSummary| {
            let reached = Unit::Rate.cell(sum.runs as f64 / self.runs.len() as f64);
            let means = [sum.visits as f64, sum.seconds, sum.deaths as f64].map(|total| total / sum.runs as f64);
            [Cell::Words(sum.map.clone()), reached]
                .into_iter()
                .chain(means.map(|mean| Unit::Plain.cell(mean)))
                .collect()
        };
        let table = Table::new(&["", "reached", "visits", "seconds", "deaths"], self.summary.maps.iter().map(row));
        self.has_moves().then(|| Section::new("By map, in a match that reaches it", table))
    }

    fn sources(&self) -> Section {
        let metrics = &self.summary.metrics;
        let [damage, ..] = BY_SOURCE;
        let of = |prefix: &str, id: &str| MetricSummary::estimate(metrics, &format!("{prefix}{id}"));
        let observed = self.runs.iter().map(|run| &run.observed);
        let ids = observed
            .flat_map(|observed| observed.damage.keys().chain(observed.kills.keys()).chain(observed.casts.keys()));
        let mut ids: Vec<_> = ids.collect::<BTreeSet<_>>().into_iter().map(|id| (id, of(damage, id))).collect();
        ids.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
        let total: f64 = ids.iter().map(|(_, dealt)| dealt.mean).sum();

        let row = |&(id, dealt): &(&String, Estimate)| {
            let mean = |prefix| metrics.get(&format!("{prefix}{id}")).map(|figure| figure.estimate.mean);
            let [damage, kills, casts] = BY_SOURCE.map(|prefix| mean(prefix).map(|mean| Unit::Plain.write(mean)));
            let share = damage.as_ref().map(|_| Unit::Rate.write(dealt.mean / total));
            let numbers = [damage, share, kills, casts].map(|text| Cell::Number(text.unwrap_or_default()));
            [Cell::Words(id.clone())].into_iter().chain(numbers).collect()
        };
        let table = Table::new(&["", "damage", "share", "kills", "uses"], ids.iter().map(row));
        let share = |&(id, Estimate { mean, low, high }): &(&String, Estimate)| {
            (id.clone(), Estimate { mean: mean / total, low: low.max(0.0) / total, high: high / total })
        };
        let bars = ids.iter().filter(|(_, dealt)| dealt.mean > 0.0).take(BARS).map(share).collect();
        let mut section = Section::new("By source, in a match", table);
        if total > 0.0 {
            section.plots.push(Plot::Bars { across: "share of all damage".into(), unit: Unit::Rate, bars });
        }
        section
    }

    fn deaths(&self) -> Section {
        let mut causes: Vec<_> = self.summary.deaths.iter().collect();
        causes.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
        let total: usize = self.summary.deaths.values().sum();
        let rows = causes.into_iter().map(|(cause, &count)| {
            vec![
                Cell::Words(cause.clone()),
                Unit::Plain.cell(count as f64),
                Unit::Rate.cell(count as f64 / total as f64),
            ]
        });
        let mut section = Section::new("What killed players", Table::new(&["", "deaths", "share"], rows));
        let later = self.later_grounds.iter().map(|(id, ground)| (Some(id), ground));
        let grounds = [(None, &self.ground)].into_iter().chain(later);
        section.plots.extend(grounds.filter_map(|(id, ground)| self.map_of_deaths(id, ground)).take(BARS));
        section
    }

    /// The deaths on the map `id`, or with none on the first map, if there were any.
    fn map_of_deaths(&self, id: Option<&String>, ground: &MapOutline) -> Option<Plot> {
        let mut dots = BTreeMap::<_, Vec<_>>::new();
        let deaths = self.runs.iter().flat_map(|run| &run.observed.deaths);
        for death in deaths.filter(|death| death.map.as_ref() == id).take(LISTED) {
            dots.entry(death.character.clone()).or_default().push((death.at[0].into(), death.at[1].into()));
        }
        if dots.is_empty() {
            return None;
        }
        let first = self.summary.maps.first().map(|sum| &sum.map);
        let name = id.or(first).filter(|_| self.has_moves()).cloned();
        let mut walls = Vec::new();
        let tile = f64::from(ground.tile_size);
        for (row, symbols) in ground.walls.iter().enumerate() {
            let top = row as f64 * tile;
            let mut left = 0.0;
            for alike in symbols.as_bytes().chunk_by(u8::eq) {
                let right = left + alike.len() as f64 * tile;
                if alike[0] == b'#' {
                    walls.push([(left, top), (right, top + tile)]);
                }
                left = right;
            }
        }
        let dots = dots.into_iter().map(|(name, points)| Series { name, points }).collect();
        Some(Plot::Map { name, size: (ground.size.0.into(), ground.size.1.into()), walls, dots })
    }

    /// A table for each team against which any foe died.
    fn matchups(&self) -> Vec<Section> {
        let mut sections = Vec::new();
        for (team, rows) in &self.summary.matchups {
            if rows.values().flatten().any(|(_, died)| died.mean > 0.0) {
                sections
                    .push(Section::new(format!("The share who die against the team `{team}`"), matchup_table(rows)));
            }
        }
        sections
    }

    /// A table for each kind of offer, with the option that is most often taken first.
    fn picks(&self) -> impl Iterator<Item = Section> {
        self.summary.picks.iter().map(|(kind, options)| {
            let mut options: Vec<_> = options.iter().collect();
            options.sort_by(|a, b| b.1.rate().total_cmp(&a.1.rate()));
            let rows = options.into_iter().map(|(option, picks)| {
                let offered = Unit::Plain.cell(picks.offered as f64);
                let taken = Unit::Plain.cell(picks.taken as f64);
                let rate = Cell::Heat(Unit::Rate.write(picks.rate()), picks.rate());
                vec![Cell::Words(option.clone()), offered, taken, rate]
            });
            Section::new(format!("Picks from `{kind}` offers"), Table::new(&["", "offered", "taken", "rate"], rows))
        })
    }

    /// A few runs that stand out, and the command that shows a run.
    fn worth_watching(&self) -> Section {
        let by_length = |a: &&Run, b: &&Run| a.seconds.total_cmp(&b.seconds);
        let first = |wanted: &dyn Fn(&Run) -> bool| self.runs.iter().find(|run| wanted(run));
        let outcomes = self.summary.outcomes.keys();
        let notable = outcomes.map(|name| (format!("first `{name}`"), first(&|run| run.outcome == *name))).chain([
            ("shortest".into(), self.runs.iter().min_by(by_length)),
            ("longest".into(), self.runs.iter().rev().max_by(by_length)),
            ("a script fails".into(), first(&|run| !run.script_errors.is_empty())),
            ("a stuck body is teleported".into(), first(&|run| run.stuck.teleports > 0)),
        ]);
        let rows = notable.filter_map(|(why, run)| Some([vec![Cell::Words(why)], cells(run?)].concat()));
        let commands = self.runs.first().map(|run| format!("{} {}", self.conditions.watch, run.seed));
        let table = Table::new(&["", "seed", "outcome", "seconds"], rows);
        Section {
            commands: commands.into_iter().collect(),
            ..Section::new("Any run can be watched from its seed", table)
        }
    }

    fn all_runs(&self) -> Section {
        let command = |run: &Run| Cell::Words(format!("{} {}", self.conditions.watch, run.seed));
        let rows = self.runs.iter().take(LISTED).map(|run| [cells(run), vec![command(run)]].concat());
        let title = if self.runs.len() > LISTED { format!("The first {LISTED} runs") } else { "Every run".into() };
        Section { folded: true, ..Section::new(title, Table::new(&["seed", "outcome", "seconds", "to watch"], rows)) }
    }
}

/// A row for each of a team's characters, and a column for each foe.
fn matchup_table(rows: &BTreeMap<String, BTreeMap<String, Estimate>>) -> Table {
    let foes: BTreeSet<_> = rows.values().flat_map(BTreeMap::keys).map(String::as_str).collect();
    let row = |(character, own): (&String, &BTreeMap<String, Estimate>)| {
        let cell = |foe: &&str| match own.get(*foe) {
            Some(&died) => Cell::Heat(Unit::Rate.in_full(died), died.mean),
            None => Cell::Number(String::new()),
        };
        [Cell::Words(character.clone())].into_iter().chain(foes.iter().map(cell)).collect()
    };
    let head: Vec<_> = ["against"].into_iter().chain(foes.iter().copied()).collect();
    Table::new(&head, rows.iter().map(row))
}

/// The seed, the outcome and the length of `run`.
fn cells(run: &Run) -> Vec<Cell> {
    vec![Cell::Number(run.seed.to_string()), Cell::Words(run.outcome.clone()), Unit::Plain.cell(run.seconds)]
}
