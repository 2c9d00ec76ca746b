//! What each metric comes to over many runs, and metrics as the command line names them.

use crate::{
    Error, Run,
    column::{Column, SECONDS, columns, is_rate},
    stats::Estimate,
};
use serde::Serialize;
use std::{collections::BTreeMap, str::FromStr};

/// One metric over many runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MetricSummary {
    /// The average, with Wilson's interval for an outcome's rate and Student's for anything else.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The least value in any run.
    pub min: f64,
    /// The greatest value in any run.
    pub max: f64,
}

impl MetricSummary {
    /// Every metric of `runs`. Those in `outcomes` are rates.
    pub fn all(runs: &[Run], outcomes: &[String]) -> BTreeMap<String, Self> {
        let figure = |(name, column): (String, Column)| {
            let estimate = if is_rate(&name, outcomes) {
                Estimate::of_rate(column.sum(), column.runs as f64)
            } else {
                column.estimate()
            };
            let [min, max] = column.ends();
            (name, Self { estimate, min, max })
        };
        columns(runs).into_iter().map(figure).collect()
    }

    /// The estimate of `metric` among `all`, where one that no run recorded is 0.
    pub(crate) fn estimate(all: &BTreeMap<String, Self>, metric: &str) -> Estimate {
        all.get(metric).map_or(Estimate::exactly(0.0), |figure| figure.estimate)
    }

    /// Fails if `metric` is not among `known`. If nothing is known, as when there were no runs, any name passes.
    pub(crate) fn check_name<'a>(metric: &str, known: impl Iterator<Item = &'a String> + Clone) -> Result<(), Error> {
        if known.clone().next().is_none() || known.clone().any(|name| name == metric) {
            return Ok(());
        }
        let complaint = format!("no match recorded a metric `{metric}`");
        Err(Error::Question(defs::with_suggestion(complaint, metric, known.map(String::as_str))))
    }
}

/// The metrics to put first: those `chosen`, or else the mode's first outcome and `seconds`.
pub fn headline(chosen: &[String], outcomes: &[String]) -> Vec<String> {
    if !chosen.is_empty() {
        return chosen.to_vec();
    }
    // The last outcome is always `unfinished`, which is not the mode's own.
    match outcomes {
        [first, _, ..] => vec![first.clone(), SECONDS.into()],
        _ => vec![SECONDS.into()],
    }
}

/// A number for a metric, written `METRIC=VALUE`.
#[derive(Clone, Debug, Serialize)]
pub struct MetricTarget {
    /// The metric's name.
    pub metric: String,
    /// The number, in which `50%` is 0.5.
    pub value: f64,
}

impl MetricTarget {
    /// Reads a number or a percentage.
    pub fn amount(text: &str) -> Result<f64, String> {
        let (digits, scale) = match text.trim().strip_suffix('%') {
            Some(digits) => (digits, 100.0),
            None => (text.trim(), 1.0),
        };
        match digits.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number / scale),
            _ => Err(format!("`{text}` is not a number, such as 0.5 or 50%")),
        }
    }
}

impl FromStr for MetricTarget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (metric, value) = text.rsplit_once('=').ok_or("write it as METRIC=VALUE")?;
        Ok(Self { metric: metric.trim().into(), value: Self::amount(value)? })
    }
}
