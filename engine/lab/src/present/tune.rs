//! The report of `tune`.

use super::{
    described, preamble,
    words::{Unit, count},
};
use crate::{
    TuneResult, TuneStatus,
    page::{Cell, Page, Plot, Report, Section, Series, Spreadsheet, SpreadsheetCell, Table},
    stats::Estimate,
    tune::{Trial, TrialKind},
};

fn stage(trial: &Trial) -> String {
    format!("{:?}", trial.stage).to_lowercase()
}

impl Report for TuneResult {
    fn page(&self) -> Page {
        let metric = &self.target.metric;
        let unit = self.unit();
        let [target, tolerance] = [self.target.value, self.tolerance].map(|value| unit.tick(value));
        let title = format!("{}: tuning for {metric} = {target} ± {tolerance}", self.conditions.mode);
        let addresses = self.fields.iter().map(|field| &*field.address);
        let head: Vec<_> = [""].into_iter().chain(addresses).chain(["seeds", metric]).collect();
        let row = |trial: &Trial| {
            let numbers = trial.values.iter().map(f64::to_string);
            let numbers = numbers.chain([trial.seeds.to_string(), unit.in_full(trial.estimate)]);
            [Cell::Words(stage(trial))].into_iter().chain(numbers.map(Cell::Number)).collect()
        };
        let table = Table::new(&head, self.trials.iter().map(row));
        let trials =
            Section { plots: self.plot().into_iter().collect(), ..Section::new("Trials, with 95% intervals", table) };
        let answer = Section { title: "Answer".into(), words: self.answer(), ..Section::default() };
        Page::new(title, [preamble([described(&self.conditions)]), trials, answer])
    }

    fn sheet(&self) -> Spreadsheet {
        let row = |trial: &Trial| {
            let figures = [trial.runs as f64, trial.estimate.mean, trial.estimate.low, trial.estimate.high];
            let numbers = trial.values.iter().copied().chain(figures).map(SpreadsheetCell::Number);
            [SpreadsheetCell::Text(stage(trial))].into_iter().chain(numbers).collect()
        };
        let addresses = self.fields.iter().map(|field| &*field.address);
        let head = ["stage"].into_iter().chain(addresses).chain(["runs", "mean", "low", "high"]);
        Spreadsheet { head: head.map(String::from).collect(), rows: self.trials.iter().map(row).collect() }
    }
}

impl TuneResult {
    fn unit(&self) -> Unit {
        Unit::of(&self.target.metric, &self.conditions.outcomes)
    }

    fn answer(&self) -> Vec<String> {
        let Some(last) = self.trials.last().filter(|_| self.ending != TuneStatus::Stopped) else {
            return vec!["Stopped before an answer. Nothing was written.".into()];
        };
        let verdict = match (&self.written, self.ending) {
            (Some(folder), _) => format!("Reached, and written to {folder} as a mod:"),
            (None, TuneStatus::OutOfReach) => {
                "The target can't be reached within these ranges, so nothing was written. The nearest is:".into()
            }
            (None, _) if last.estimate.covers(self.target.value) => {
                "Too noisy to confirm, so nothing was written: raise --runs or --tolerance. The last try was:".into()
            }
            (None, _) => "The metric crosses the target but was not held near it, so nothing was written. \
                          It may jump there: try a finer step or another field. The last try was:"
                .into(),
        };
        let changes = self.fields.iter().zip(&self.before).zip(&last.values);
        let changes = changes.map(|((field, before), after)| format!("  {} {before} -> {after}", field.address));
        let metric = &self.target.metric;
        let figure = self.unit().in_full(last.estimate);
        let proof = format!("On {} ({}), {metric} was {figure}.", count(last.runs, "fresh seed"), last.seeds);
        [verdict].into_iter().chain(changes).chain([proof]).collect()
    }

    /// Plots the scan, the target and the confirming trial against the first field.
    fn plot(&self) -> Option<Plot> {
        let scan = self.trials.iter().filter(|trial| trial.stage == TrialKind::Scan);
        let scan: Vec<_> = scan.map(|trial| (trial.values[0], trial.estimate)).collect();
        let level = [scan.first()?, scan.last()?].map(|&(value, _)| (value, Estimate::exactly(self.target.value)));
        let confirmed = self.trials.last().filter(|last| last.stage == TrialKind::Confirm);
        let confirmed = confirmed.map(|last| (last.values[0], last.estimate)).into_iter().collect();
        let curves = [("scan", scan), ("target", level.into()), ("on fresh seeds", confirmed)];
        let curves = curves.map(|(name, points)| Series { name: name.into(), points }).into();
        let across = self.fields[0].address.clone();
        let up = self.target.metric.clone();
        Some(Plot::Curves { across, up, unit: self.unit(), curves })
    }
}
