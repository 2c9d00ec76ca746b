//! Searching fields for the values at which a metric meets a target.
//!
//! One target can't fix several fields, so they move together along a line across their ranges, each in the direction
//! that raises the metric. A coarse scan finds where the line crosses the target, small rounds close in on the place,
//! and seeds that the search never saw confirm it. Each candidate is played as the very mod that would be written.

mod search;

use crate::{
    Error, FieldRange, MatchRunner, MetricTarget, Seeds, Study,
    column::is_rate,
    patch::{self, PatchMod},
    stats::Estimate,
    study::Conditions,
};
use search::Search;
use serde::Serialize;
use std::{fs, path::PathBuf, slice};

/// The most fields in one search. Every corner of their ranges is played, and six fields have 64.
const MOST_FIELDS: usize = 6;
/// A rate may miss by this much, and any other metric by this share of its target.
const TOLERANCE: f64 = 0.05;

/// What to search for.
pub struct TuneRequest {
    /// What may change.
    pub fields: Vec<FieldRange>,
    /// What should come of it.
    pub target: MetricTarget,
    /// How far from the target is near enough, if not the usual.
    pub tolerance: Option<f64>,
    /// How many matches confirm the answer. The search takes about twice as many.
    pub runs: u32,
    /// Where to write the mod.
    pub folder: PathBuf,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TuneStatus {
    /// Fresh seeds came within the tolerance, and the mod was written.
    Reached,
    /// The metric stays on one side of the target.
    OutOfReach,
    /// It crosses the target, but no values that were tried came near enough.
    Unconfirmed,
    /// It was told to stop.
    Stopped,
}

/// What `tune` finds.
#[derive(Debug, Serialize)]
pub struct TuneResult {
    #[serde(flatten)]
    pub(crate) conditions: Conditions,
    pub(crate) fields: Vec<FieldRange>,
    /// The value of each field before tuning.
    pub(crate) before: Vec<f64>,
    pub(crate) target: MetricTarget,
    pub(crate) tolerance: f64,
    /// How it ended.
    pub ending: TuneStatus,
    /// Every trial, in order. Unless the search was stopped, the last is the answer or the nearest to one.
    pub(crate) trials: Vec<Trial>,
    /// The folder that the mod was written to.
    pub(crate) written: Option<String>,
}

/// Some values, and what came of them.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    pub stage: TrialKind,
    pub values: Vec<f64>,
    pub seeds: Seeds,
    pub runs: usize,
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// The part of the search that a trial belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TrialKind {
    /// Each field is at one end of its range, to learn which way it moves the metric.
    Corner,
    /// Places are spread evenly along the line.
    Scan,
    /// A small round is played near the likeliest place.
    Search,
    /// The likeliest place is played on as many seeds as were asked for.
    Confirm,
}

impl TuneRequest {
    /// Searches, and writes the mod if the target is reached.
    pub fn play(mut self, runner: &MatchRunner, study: &Study) -> Result<TuneResult, Error> {
        let before = FieldRange::current(&self.fields, study)?;
        let conditions = study.conditions();
        let rate = is_rate(&self.target.metric, &conditions.outcomes);
        self.check(rate)?;
        let tolerance = self.tolerance.unwrap_or(if rate { TOLERANCE } else { TOLERANCE * self.target.value.abs() });
        for field in &mut self.fields {
            if field.step.is_none() {
                field.step = Some(usual_step(field, study));
            }
        }

        let name = self.folder.file_name().unwrap_or_default().to_string_lossy();
        let mut search = Search::new(&self, runner, study, PatchMod::new(&name, study, &self.fields));
        let ending = search.run(&before, tolerance)?;
        let written = if ending == TuneStatus::Reached { Some(search.write()?) } else { None };
        let trials = search.trials;
        Ok(TuneResult {
            conditions,
            fields: self.fields,
            before,
            target: self.target,
            tolerance,
            ending,
            trials,
            written,
        })
    }

    /// Refuses a search that makes no sense, or whose mod would overwrite files that `tune` did not write.
    fn check(&self, rate: bool) -> Result<(), Error> {
        let MetricTarget { metric, value } = &self.target;
        let folder = self.folder.display();
        let ours = |entry: fs::DirEntry| patch::FILES.iter().any(|name| entry.file_name() == *name);
        let free = !self.folder.exists() || fs::read_dir(&self.folder).is_ok_and(|files| files.flatten().all(ours));
        let handwritten = self.folder.join(patch::FILES[0]).exists() && !self.folder.join(patch::FILES[1]).exists();
        let why = if self.fields.len() > MOST_FIELDS {
            format!("this passes the limit of {MOST_FIELDS} fields")
        } else if let Some(field) = self.fields.iter().find(|field| field.low == field.high) {
            format!("the range of `{}` holds only one value", field.address)
        } else if rate && !(0.0..=1.0).contains(value) {
            format!("`{metric}` is a rate, so its target is from 0 to 1, or from 0% to 100%")
        } else if !free || handwritten {
            format!("{folder} holds something that `tune` did not write")
        } else {
            return Ok(());
        };
        Err(Error::Question(why))
    }
}

/// A round number near a few hundredths of the range, or 1 for a field that takes only whole numbers.
fn usual_step(field: &FieldRange, study: &Study) -> f64 {
    let step = 10_f64.powi((field.high - field.low).log10().floor() as i32 - 2);
    let patch_mod = PatchMod::new("step", study, slice::from_ref(field));
    if patch_mod.batch(&[field.after(1.0, step)]).is_ok() { step } else { step.max(1.0) }
}
