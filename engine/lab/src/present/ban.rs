//! The report of `sweep --ban`.

use super::{compare, described, preamble, words::Unit};
use crate::{
    Bans,
    ban::Ban,
    page::{Cell, Page, Plot, Report, Section, Spreadsheet, SpreadsheetCell, Table},
};

impl Report for Bans {
    fn page(&self) -> Page {
        let title = format!("{}: one thing banned at a time, seeds {}", self.conditions.mode, self.seeds);
        let shown = self.shown.iter().map(String::as_str);
        let head: Vec<_> = ["without", "pick rate"].into_iter().chain(shown).chain([""]).collect();
        let table = Table::new(&head, self.bans.iter().map(|ban| self.row(ban)));
        let plots =
            if self.bans.is_empty() { Vec::new() } else { self.shown.iter().map(|metric| self.plot(metric)).collect() };
        let needed = self.needed.iter().map(|(id, why)| vec![Cell::Words(id.clone()), Cell::Words(why.clone())]);
        let sections = [
            preamble([described(&self.conditions)]),
            Section { plots, ..Section::new("Changes from the whole game, with 95% intervals", table) },
            Section::new("The game can't be played without these", Table::new(&["", "why"], needed)),
        ];
        Page::new(title, sections)
    }

    fn sheet(&self) -> Spreadsheet {
        let mut rows = Vec::new();
        for ban in &self.bans {
            for mut row in compare::entries(&ban.comparison) {
                row.insert(0, SpreadsheetCell::Text(ban.id.clone()));
                rows.push(row);
            }
        }
        Spreadsheet { head: ["banned"].into_iter().chain(compare::COLUMNS).map(String::from).collect(), rows }
    }
}

impl Bans {
    fn row(&self, ban: &Ban) -> Vec<Cell> {
        let changes = || self.shown.iter().map(|metric| (metric, &ban.comparison.metrics[metric]));
        let numbers = changes().map(|(metric, change)| {
            let unit = Unit::of(metric, &self.conditions.outcomes);
            format!("{} ({})", unit.change(change.difference), unit.interval_of_change(change))
        });
        let verdict = match changes().find(|(_, change)| change.clear) {
            Some((metric, change)) if change.difference < 0.0 => format!("it raises `{metric}`"),
            Some((metric, _)) => format!("it lowers `{metric}`"),
            None if ban.comparison.identical == ban.comparison.pairs => "it plays no part".into(),
            None => "no effect beyond noise".into(),
        };
        let picked = ban.picks.map(|picks| Unit::Rate.write(picks.rate())).unwrap_or_default();
        let mut row = vec![Cell::Words(ban.id.clone()), Cell::Number(picked)];
        row.extend(numbers.map(Cell::Number));
        row.push(Cell::Words(verdict));
        row
    }

    fn plot(&self, metric: &String) -> Plot {
        let bars = self.bans.iter().map(|ban| (ban.id.clone(), ban.comparison.metrics[metric].estimate())).collect();
        let unit = Unit::of(metric, &self.conditions.outcomes);
        Plot::Bars { across: format!("change in {metric} without it"), unit, bars }
    }
}
