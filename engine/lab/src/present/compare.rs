//! The report of `compare`.

use super::{
    by_source, described, main_metrics, preamble, survival,
    words::{Unit, count, verdict},
};
use crate::{
    CompareResult, Comparison, Difference,
    page::{Cell, Page, Plot, Report, Section, Spreadsheet, SpreadsheetCell, Table},
    run::UNFINISHED,
    stats::Estimate,
};

/// The heads of the columns that [`entries`] fills.
pub const COLUMNS: [&str; 6] = ["metric", "base", "changed", "difference", "low", "high"];

/// A row of a sheet for each metric.
pub fn entries(comparison: &Comparison) -> impl Iterator<Item = Vec<SpreadsheetCell>> {
    comparison.metrics.iter().map(|(name, it)| {
        let numbers = [it.base, it.changed, it.difference, it.low, it.high].map(SpreadsheetCell::Number);
        [SpreadsheetCell::Text(name.clone())].into_iter().chain(numbers).collect()
    })
}

impl Report for CompareResult {
    fn page(&self) -> Page {
        let Comparison { pairs, identical, metrics } = &self.comparison;
        let title = format!("{}: {} on each side, seeds {}", self.base.mode, count(*pairs, "run"), self.seeds);
        let sides = [format!("Base: {}", described(&self.base)), format!("Changed: {}", described(&self.changed))];
        let sets = self.sets.iter().map(|set| format!("  with {set}"));
        let alike = match *identical {
            0 => None,
            all if all == *pairs => Some("The change made no difference: every match went exactly the same.".into()),
            some => Some(format!("{some} of the {pairs} matches went exactly the same.")),
        };

        let mut main = main_metrics(metrics, &self.changed.outcomes);
        main.retain(|(name, it)| *name != UNFINISHED || it.base > 0.0 || it.changed > 0.0);
        let moved: Vec<_> = metrics.iter().filter(|(name, it)| by_source(name) && it.clear).collect();
        let name = |side: usize, team: Option<&str>, character: &str| {
            format!("{}, {}", team.unwrap_or(character), ["base", "changed"][side])
        };
        let mut curves = survival(&[&self.runs[0], &self.runs[1]], name);
        curves.plots.extend(relative(&main));
        let sections = [
            preamble(sides.into_iter().chain(sets).chain(alike)),
            Section::new("Metrics", self.table(&main)),
            Section { title: "Survival, and the size of each change".into(), ..curves },
            Section::new("By source, where the change is clear", self.table(&moved)),
            self.worth_watching(),
        ];
        Page::new(title, sections)
    }

    fn sheet(&self) -> Spreadsheet {
        Spreadsheet { head: COLUMNS.map(String::from).into(), rows: entries(&self.comparison).collect() }
    }
}

impl CompareResult {
    fn table(&self, metrics: &[(&String, &Difference)]) -> Table {
        let row = |&(name, it): &(&String, &Difference)| {
            let unit = Unit::of(name, &self.changed.outcomes);
            let [change, interval] = [unit.change(it.difference), unit.interval_of_change(it)].map(Cell::Number);
            let name = Cell::Words(name.clone());
            let verdict = Cell::Words(verdict(it));
            vec![name, unit.cell(it.base), unit.cell(it.changed), change, interval, verdict]
        };
        Table::new(&["", "base", "changed", "difference", "95% interval", ""], metrics.iter().map(row))
    }

    /// The first seed whose outcome the change altered, with the commands that show both of its matches.
    fn worth_watching(&self) -> Section {
        let mut pairs = self.runs[0].iter().zip(&self.runs[1]);
        let Some((base, changed)) = pairs.find(|(base, changed)| base.outcome != changed.outcome) else {
            return Section::default();
        };
        Section {
            title: format!("Seed {} went from `{}` to `{}`", base.seed, base.outcome, changed.outcome),
            commands: [&self.base, &self.changed].map(|side| format!("{} {}", side.watch, base.seed)).into(),
            ..Section::default()
        }
    }
}

/// Each difference as a share of its base, so that all fit on one axis.
fn relative(metrics: &[(&String, &Difference)]) -> Option<Plot> {
    let bar = |&(name, it): &(&String, &Difference)| {
        let [mean, low, high] = [it.difference, it.low, it.high].map(|value| value / it.base.abs());
        (name.clone(), Estimate { mean, low, high })
    };
    let bars: Vec<_> = metrics.iter().filter(|(_, it)| it.base != 0.0).map(bar).collect();
    (!bars.is_empty()).then(|| Plot::Bars { across: "change, as a share of the base".into(), unit: Unit::Rate, bars })
}
