//! Metrics over a range of one or two fields.

use crate::{
    Error, FieldRange, MatchRunner, MetricSummary, Seeds, Study, figures::headline, patch::PatchMod, study::Conditions,
};
use serde::Serialize;
use std::collections::BTreeMap;

/// The most points, or bans, in one sweep.
pub const MOST_POINTS: usize = 1000;

/// How many points are played together. Each holds a whole content in memory meanwhile.
const AT_ONCE: usize = 32;

/// What `sweep --vary` finds.
#[derive(Debug, Serialize)]
pub struct Sweep {
    #[serde(flatten)]
    pub(crate) conditions: Conditions,
    pub(crate) seeds: Seeds,
    /// How many matches were played at each point.
    pub(crate) runs: usize,
    pub(crate) fields: Vec<FieldRange>,
    /// Every combination of values, in which the last field changes fastest.
    pub(crate) points: Vec<SweepPoint>,
    /// The metrics that reports put first.
    #[serde(skip)]
    pub(crate) shown: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct SweepPoint {
    /// The value of each field.
    pub values: Vec<f64>,
    pub metrics: BTreeMap<String, MetricSummary>,
}

impl Sweep {
    /// Plays the same `runs` seeds at every point. Reports will put the metrics in `shown` first.
    pub fn play(
        runner: &MatchRunner,
        study: &Study,
        fields: Vec<FieldRange>,
        runs: u32,
        shown: &[String],
    ) -> Result<Self, Error> {
        let grid = grid(&fields)?;
        let seeds = Seeds::new(study.batch.setup.seed, runs)?;
        FieldRange::current(&fields, study)?;
        let patch_mod = PatchMod::new("sweep", study, &fields);
        let varied = |values: &Vec<f64>| patch_mod.batch(values);
        // A value that the content can't take is found now, and not after hours of matches.
        for values in grid.iter().skip(AT_ONCE) {
            varied(values)?;
        }
        runner.listener.expect(grid.len() * runs as usize);

        let conditions = study.conditions();
        let mut points = Vec::new();
        let mut played = 0;
        for some in grid.chunks(AT_ONCE) {
            let batches = some.iter().map(varied).collect::<Result<Vec<_>, _>>()?;
            let runs = runner.play_each(&batches, &seeds.all())?;
            // After a stop, all points that are reported still have the same seeds.
            if runs[0].len() >= played {
                played = runs[0].len();
                let metrics = runs.iter().map(|runs| MetricSummary::all(runs, &conditions.outcomes));
                points
                    .extend(some.iter().cloned().zip(metrics).map(|(values, metrics)| SweepPoint { values, metrics }));
            }
            if runner.stopped() {
                break;
            }
        }
        let known = points.iter().flat_map(|point| point.metrics.keys());
        for metric in shown {
            MetricSummary::check_name(metric, known.clone())?;
        }
        let shown = headline(shown, &conditions.outcomes);
        Ok(Self { conditions, seeds, runs: played, fields, points, shown })
    }
}

/// Every combination of the fields' values.
fn grid(fields: &[FieldRange]) -> Result<Vec<Vec<f64>>, Error> {
    if fields.len() > 2 {
        return Err(Error::Question("a sweep varies one field or two".into()));
    }
    let mut grid = vec![Vec::new()];
    for field in fields {
        let FieldRange { address, low, high, .. } = field;
        let step =
            field.step.ok_or_else(|| Error::Question(format!("give a step, as in {address}={low}..{high}:1")))?;
        // A little is added, so that rounding can't lose the top of the range.
        let count = ((high - low) / step + 1e-9).floor() + 1.0;
        if count * grid.len() as f64 > MOST_POINTS as f64 {
            return Err(Error::Question(format!("this sweep passes the limit of {MOST_POINTS} points")));
        }
        let values: Vec<_> = (0..count as u32).map(|steps| field.after(steps.into(), step)).collect();
        let mut wider = Vec::new();
        for point in &grid {
            for &value in &values {
                wider.push([point.as_slice(), &[value]].concat());
            }
        }
        grid = wider;
    }
    Ok(grid)
}
