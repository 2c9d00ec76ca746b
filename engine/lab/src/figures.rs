//! Runs as columns of numbers. Whatever has a column can be compared, swept, tuned for or asserted.

use crate::{Error, Run, stats::Estimate};
use serde::Serialize;
use std::{collections::BTreeMap, str::FromStr};

/// How long a match lasted.
pub const SECONDS: &str = "seconds";
/// Prefixes of the metrics that there is one of for each definition.
pub const BY_SOURCE: [&str; 3] = ["damage.", "kills.", "casts."];

/// A value for each run, by metric.
pub type Columns = BTreeMap<String, Vec<f64>>;

/// A run that never recorded a metric counts as 0.
pub fn columns(runs: &[Run]) -> Columns {
    let mut columns = Columns::new();
    for (row, run) in runs.iter().enumerate() {
        let mut set =
            |name: String, value: f64| columns.entry(name).or_insert_with(|| vec![0.0; runs.len()])[row] = value;
        let [damage, kills, casts] = BY_SOURCE;
        run.metrics.iter().for_each(|(name, &value)| set(name.clone(), value));
        run.seen.damage.iter().for_each(|(id, &amount)| set(format!("{damage}{id}"), amount));
        run.seen.kills.iter().for_each(|(id, &count)| set(format!("{kills}{id}"), count.into()));
        run.seen.casts.iter().for_each(|(id, &count)| set(format!("{casts}{id}"), count.into()));
        set(SECONDS.into(), run.seconds);
        set("stuck.recoveries".into(), run.stuck.recoveries.into());
        set("stuck.teleports".into(), run.stuck.teleports.into());
    }
    columns
}

/// One metric over many runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figure {
    /// The average, with Wilson's interval for an outcome's rate and Student's for anything else.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The least.
    pub min: f64,
    /// The most.
    pub max: f64,
}

impl Figure {
    /// Every metric of `runs`. Those in `outcomes` are rates.
    pub fn all(runs: &[Run], outcomes: &[String]) -> BTreeMap<String, Self> {
        let figure = |(name, values): (String, Vec<f64>)| {
            let estimate = if outcomes.contains(&name) {
                Estimate::of_rate(values.iter().sum(), values.len() as f64)
            } else {
                Estimate::of_mean(&values)
            };
            let [min, max] = [f64::min, f64::max].map(|keep| values.iter().copied().fold(values[0], keep));
            (name, Self { estimate, min, max })
        };
        columns(runs).into_iter().map(figure).collect()
    }

    /// The estimate of `metric` among `all`, where one that no run recorded is 0.
    pub(crate) fn estimate(all: &BTreeMap<String, Self>, metric: &str) -> Estimate {
        all.get(metric).map_or(Estimate::exactly(0.0), |figure| figure.estimate)
    }

    /// Refuses a `metric` that is not among `known`, unless there were no runs to know of any.
    pub fn check_name<'a>(metric: &str, known: impl Iterator<Item = &'a String> + Clone) -> Result<(), Error> {
        if known.clone().next().is_none() || known.clone().any(|name| name == metric) {
            return Ok(());
        }
        let near = defs::nearest(metric, known.map(String::as_str));
        let help =
            near.map_or("`gloaming sim` lists those that there are".into(), |near| format!("did you mean `{near}`?"));
        Err(Error::Question(format!("no match recorded a metric `{metric}`: {help}")))
    }
}

/// The metrics to put first: those `chosen`, or else the mode's first outcome and `seconds`.
pub fn headline(chosen: &[String], outcomes: &[String]) -> Vec<String> {
    let own = outcomes.split_last().and_then(|(_unfinished, own)| own.first());
    if chosen.is_empty() { own.cloned().into_iter().chain([SECONDS.into()]).collect() } else { chosen.to_vec() }
}

/// A number for a metric, written `METRIC=VALUE`.
#[derive(Clone, Debug, Serialize)]
pub struct Goal {
    /// Which.
    pub metric: String,
    /// `50%` is 0.5.
    pub value: f64,
}

impl Goal {
    /// Reads a number or a percentage.
    pub fn amount(text: &str) -> Result<f64, String> {
        let (digits, scale) = text.trim().strip_suffix('%').map_or((text.trim(), 1.0), |digits| (digits, 100.0));
        let number = digits.parse::<f64>().ok().filter(|number| number.is_finite());
        number.map(|number| number / scale).ok_or_else(|| format!("`{text}` is not a number, such as 0.5 or 50%"))
    }
}

impl FromStr for Goal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (metric, value) = text.rsplit_once('=').ok_or("write it as METRIC=VALUE")?;
        Ok(Self { metric: metric.trim().into(), value: Self::amount(value)? })
    }
}
