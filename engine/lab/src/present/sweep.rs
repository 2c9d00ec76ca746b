//! The report of `sweep --vary`.

use super::{
    described, preamble,
    words::{Unit, count},
};
use crate::{
    Figure, Sweep,
    page::{Cell, Entry, Page, Plot, Present, Section, Series, Sheet, Table},
    sweep::Point,
};

impl Present for Sweep {
    fn page(&self) -> Page {
        let (conditions, runs) = (&self.conditions, count(self.runs, "run"));
        let title = format!(
            "{}: {runs} at each of {}, seeds {}",
            conditions.mode,
            count(self.points.len(), "point"),
            self.seeds
        );
        let head: Vec<_> =
            self.fields.iter().map(|field| &field.address).chain(&self.shown).map(String::as_str).collect();
        let row = |point: &Point| {
            let figure =
                |metric| Unit::of(metric, &conditions.outcomes).in_full(Figure::estimate(&point.metrics, metric));
            point.values.iter().map(f64::to_string).chain(self.shown.iter().map(figure)).map(Cell::Number).collect()
        };
        let table = Table::new(&head, self.points.iter().filter(|_| self.runs > 0).map(row));
        let plots = self.shown.iter().filter(|_| self.runs > 0).map(|metric| self.plot(metric)).collect();
        let curves = Section { title: "Curves".into(), plots, ..Section::default() };
        Page::new(title, [preamble([described(conditions)]), curves, Section::new("Means, with 95% intervals", table)])
    }

    fn sheet(&self) -> Sheet {
        let rows = self.points.iter().flat_map(|point| {
            point.metrics.iter().map(|(name, Figure { estimate, .. })| {
                let values = point.values.iter().copied().map(Entry::Number);
                let numbers = [estimate.mean, estimate.low, estimate.high].map(Entry::Number);
                values.chain([Entry::Text(name.clone())]).chain(numbers).collect()
            })
        });
        let fields = self.fields.iter().map(|field| field.address.clone());
        Sheet {
            head: fields.chain(["metric", "mean", "low", "high"].map(String::from)).collect(),
            rows: rows.collect(),
        }
    }
}

impl Sweep {
    /// Along the first field, with a curve for each value of the second.
    fn plot(&self, metric: &String) -> Plot {
        let mut curves: Vec<Series<_>> = Vec::new();
        for same_first in self.points.chunk_by(|a, b| a.values[0] == b.values[0]) {
            for (index, point) in same_first.iter().enumerate() {
                if index == curves.len() {
                    let name = self.fields.get(1).map(|second| second.set(point.values[1])).unwrap_or_default();
                    curves.push(Series { name, points: Vec::new() });
                }
                curves[index].points.push((point.values[0], Figure::estimate(&point.metrics, metric)));
            }
        }
        let unit = Unit::of(metric, &self.conditions.outcomes);
        Plot::Curves { across: self.fields[0].address.clone(), up: metric.clone(), unit, curves }
    }
}
