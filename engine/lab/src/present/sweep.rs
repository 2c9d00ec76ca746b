//! The report of `sweep --vary`.

use super::{
    described, preamble,
    words::{Unit, count},
};
use crate::{
    MetricSummary, Sweep,
    page::{Cell, Page, Plot, Report, Section, Series, Spreadsheet, SpreadsheetCell, Table},
    sweep::SweepPoint,
};

impl Report for Sweep {
    fn page(&self) -> Page {
        let conditions = &self.conditions;
        let runs = count(self.runs, "run");
        let points = count(self.points.len(), "point");
        let title = format!("{}: {runs} at each of {points}, seeds {}", conditions.mode, self.seeds);
        let head: Vec<_> =
            self.fields.iter().map(|field| &field.address).chain(&self.shown).map(String::as_str).collect();
        let row = |point: &SweepPoint| {
            let figure = |metric| {
                Unit::of(metric, &conditions.outcomes).in_full(MetricSummary::estimate(&point.metrics, metric))
            };
            point.values.iter().map(f64::to_string).chain(self.shown.iter().map(figure)).map(Cell::Number).collect()
        };
        let mut table = Table::new(&head, []);
        let mut plots = Vec::new();
        // A sweep that was stopped before any seed finished has nothing to show.
        if self.runs > 0 {
            table.rows.extend(self.points.iter().map(row));
            plots.extend(self.shown.iter().map(|metric| self.plot(metric)));
        }
        let curves = Section { title: "Curves".into(), plots, ..Section::default() };
        Page::new(title, [preamble([described(conditions)]), curves, Section::new("Means, with 95% intervals", table)])
    }

    fn sheet(&self) -> Spreadsheet {
        let mut rows = Vec::new();
        for point in &self.points {
            for (name, MetricSummary { estimate, .. }) in &point.metrics {
                let mut row: Vec<_> = point.values.iter().copied().map(SpreadsheetCell::Number).collect();
                row.push(SpreadsheetCell::Text(name.clone()));
                row.extend([estimate.mean, estimate.low, estimate.high].map(SpreadsheetCell::Number));
                rows.push(row);
            }
        }
        let mut head: Vec<_> = self.fields.iter().map(|field| field.address.clone()).collect();
        head.extend(["metric", "mean", "low", "high"].map(String::from));
        Spreadsheet { head, rows }
    }
}

impl Sweep {
    /// Plots `metric` against the first field, with a curve for each value of the second.
    fn plot(&self, metric: &String) -> Plot {
        let mut curves: Vec<Series<_>> = Vec::new();
        for same_first in self.points.chunk_by(|a, b| a.values[0] == b.values[0]) {
            for (index, point) in same_first.iter().enumerate() {
                if index == curves.len() {
                    let name = self.fields.get(1).map(|second| second.label(point.values[1])).unwrap_or_default();
                    curves.push(Series { name, points: Vec::new() });
                }
                curves[index].points.push((point.values[0], MetricSummary::estimate(&point.metrics, metric)));
            }
        }
        let unit = Unit::of(metric, &self.conditions.outcomes);
        Plot::Curves { across: self.fields[0].address.clone(), up: metric.clone(), unit, curves }
    }
}
