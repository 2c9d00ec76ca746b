//! The search along the line through the fields' ranges. A place on that line is a number from 0 to 1.

use super::{Trial, TrialKind, TuneRequest, TuneStatus};
use crate::{
    Error, FieldRange, MatchRunner, MetricSummary, Seeds, Study,
    patch::PatchMod,
    stats::{self, WeightedPoint},
};
use std::{fs, io, ops::RangeInclusive};

/// How many places along the line the scan tries.
const SCAN: u32 = 7;
/// The rounds of closing in before each attempt to confirm.
const ROUNDS: [u32; 3] = [10, 4, 4];

pub(super) struct Search<'a> {
    tuning: &'a TuneRequest,
    runner: &'a MatchRunner,
    study: &'a Study,
    patch_mod: PatchMod<'a>,
    /// For each field, whether it goes from low to high along the line.
    rising: Vec<bool>,
    pub trials: Vec<Trial>,
}

/// A part of the line, over which the metric crosses the target once.
struct Stretch {
    places: RangeInclusive<f64>,
    /// 1 if the metric rises over it, and -1 if it falls.
    slope: f64,
}

impl<'a> Search<'a> {
    pub fn new(tuning: &'a TuneRequest, runner: &'a MatchRunner, study: &'a Study, patch_mod: PatchMod<'a>) -> Self {
        Self { tuning, runner, study, patch_mod, rising: vec![true; tuning.fields.len()], trials: Vec::new() }
    }

    /// Plays trials until the target is met or given up. Of several crossings it takes the nearest to `before`.
    pub fn run(&mut self, before: &[f64], tolerance: f64) -> Result<TuneStatus, Error> {
        let TuneRequest { fields, runs, target, .. } = self.tuning;
        let scan_runs = (runs / 16).max(8);
        let round_runs = (runs / 8).max(8);
        let corners = if fields.len() > 1 { 1 << fields.len() } else { 0 };
        self.runner.listener.expect(((corners + SCAN) * scan_runs + ROUNDS[0] * round_runs + runs) as usize);
        if corners > 0 {
            self.find_directions(corners, scan_runs)?;
        }
        let scan = (0..SCAN).map(|at| self.values(f64::from(at) / f64::from(SCAN - 1)));
        let mut scan: Vec<_> = scan.collect();
        scan.dedup();
        self.try_out(TrialKind::Scan, scan, scan_runs)?;

        let home = self.place(before);
        let mut stretch = None;
        for rounds in ROUNDS {
            stretch = stretch.or_else(|| self.stretch(home));
            let rounds = if stretch.is_some() { rounds } else { 0 };
            self.runner.listener.expect((rounds * round_runs + runs) as usize);
            // Rounds fall on each side of the aim in turn. If all were aimed straight at it, they would creep up to one
            // lucky trial from one side, and never learn that it was luck.
            let search =
                (0..rounds).map(|turn| (TrialKind::Search, round_runs, if turn % 2 == 0 { 0.25 } else { -0.25 }));
            for (stage, runs, aside) in search.chain([(TrialKind::Confirm, *runs, 0.0)]) {
                if self.runner.stopped() {
                    return Ok(TuneStatus::Stopped);
                }
                let (aim, width) = match &stretch {
                    Some(stretch) => self.aim(stretch, round_runs),
                    None => (self.nearest(home), 0.0),
                };
                self.try_out(stage, vec![self.values((aim + aside * width).clamp(0.0, 1.0))], runs)?;
            }
            let Some(last) = self.trials.last().filter(|_| !self.runner.stopped()) else {
                return Ok(TuneStatus::Stopped);
            };
            // The tolerance allows for rounding, so that a rate of 55 in 100 is within 0.05 of a half.
            if (last.estimate.mean - target.value).abs() <= tolerance * (1.0 + 1e-9) {
                return Ok(TuneStatus::Reached);
            }
            if stretch.is_none() && self.stretch(home).is_none() {
                return Ok(TuneStatus::OutOfReach);
            }
        }
        Ok(TuneStatus::Unconfirmed)
    }

    /// Plays each of `candidates` on the same `runs` seeds, which no earlier trial has had.
    fn try_out(&mut self, stage: TrialKind, candidates: Vec<Vec<f64>>, runs: u32) -> Result<(), Error> {
        let seeds = match self.trials.last() {
            Some(last) => last.seeds.next(runs)?,
            None => Seeds::new(self.study.batch.setup.seed, runs)?,
        };
        let batches = candidates.iter().map(|values| self.patch_mod.batch(values)).collect::<Result<Vec<_>, _>>()?;
        let played = self.runner.play_each(&batches, &seeds.all())?;
        let metric = &self.tuning.target.metric;
        let outcomes = self.study.batch.outcomes();
        let figures: Vec<_> = played.iter().map(|runs| MetricSummary::all(runs, &outcomes)).collect();
        if stage == TrialKind::Scan {
            MetricSummary::check_name(metric, figures.iter().flat_map(|figures| figures.keys()))?;
        }
        let runs = played[0].len();
        if runs == 0 {
            return Ok(());
        }
        for (values, figures) in candidates.into_iter().zip(&figures) {
            self.trials.push(Trial { stage, values, seeds, runs, estimate: MetricSummary::estimate(figures, metric) });
        }
        Ok(())
    }

    /// A field rises along the line if, over all the corners, its top gives more of the metric than its bottom.
    fn find_directions(&mut self, corners: u32, runs: u32) -> Result<(), Error> {
        let fields = &self.tuning.fields;
        let end = |field: &FieldRange, top: bool| if top { field.high } else { field.low };
        let corner = |bits: u32| (0..).zip(fields).map(|(bit, field)| end(field, bits >> bit & 1 == 1)).collect();
        self.try_out(TrialKind::Corner, (0..corners).map(corner).collect(), runs)?;
        for (index, field) in fields.iter().enumerate() {
            let sign = |trial: &Trial| if trial.values[index] == field.high { 1.0 } else { -1.0 };
            self.rising[index] = self.trials.iter().map(|trial| sign(trial) * trial.estimate.mean).sum::<f64>() >= 0.0;
        }
        Ok(())
    }

    /// The fields' values at a place on the line, which runs from 0 to 1.
    fn values(&self, place: f64) -> Vec<f64> {
        let value = |(field, &rising): (&FieldRange, &bool)| {
            let step = field.step.expect("every field is given a step before the search");
            let share = if rising { place } else { 1.0 - place };
            field.after(((field.high - field.low) * share / step).round(), step)
        };
        self.tuning.fields.iter().zip(&self.rising).map(value).collect()
    }

    /// The place on the line that is nearest to `values`.
    fn place(&self, values: &[f64]) -> f64 {
        let mut shares = Vec::new();
        for ((field, &rising), value) in self.tuning.fields.iter().zip(&self.rising).zip(values) {
            let travelled = if rising { value - field.low } else { field.high - value };
            shares.push(travelled / (field.high - field.low));
        }
        stats::mean(&shares)
    }

    /// A point for each trial on the line: `x` is its place, `y` its distance above the target, and `weight` its runs.
    fn points(&self) -> Vec<WeightedPoint> {
        let on_line = self.trials.iter().filter(|trial| trial.stage != TrialKind::Corner);
        let point = |trial: &Trial| WeightedPoint {
            x: self.place(&trial.values),
            y: trial.estimate.mean - self.tuning.target.value,
            weight: trial.runs as f64,
        };
        on_line.map(point).collect()
    }

    /// The points in order along the line, with only the latest trial of each place.
    fn curve(&self) -> Vec<WeightedPoint> {
        let mut points: Vec<_> = self.points().into_iter().rev().collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points.dedup_by(|a, b| a.x == b.x);
        points
    }

    /// The two sides of the crossing that is nearest to `home`.
    fn stretch(&self, home: f64) -> Option<Stretch> {
        let curve = self.curve();
        // Each side is a run of points that are all below the target, or none of them.
        let sides: Vec<_> = curve.chunk_by(|a, b| (a.y < 0.0) == (b.y < 0.0)).collect();
        let distance = |&(left, right): &(&[WeightedPoint], &[WeightedPoint])| {
            let crossing = (left[left.len() - 1].x + right[0].x) / 2.0;
            (crossing - home).abs()
        };
        let neighbours = sides.windows(2).map(|pair| (pair[0], pair[1]));
        let (left, right) = neighbours.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let first = left[0];
        let last = right[right.len() - 1];
        Some(Stretch { places: first.x..=last.x, slope: if first.y < 0.0 { 1.0 } else { -1.0 } })
    }

    /// The likeliest place of the crossing, and the width over which a round of `runs` can't tell it from the target.
    fn aim(&self, stretch: &Stretch, runs: u32) -> (f64, f64) {
        let within = self.points().into_iter().filter(|point| stretch.places.contains(&point.x));
        let points: Vec<_> = within.map(|point| WeightedPoint { y: point.y * stretch.slope, ..point }).collect();
        let miss = |trial: &&Trial| (trial.estimate.mean - self.tuning.target.value).abs();
        let closest = self.trials.iter().filter(|trial| trial.runs > 1).min_by(|a, b| miss(a).total_cmp(&miss(b)));
        let noise = closest.map_or(0.0, |it| it.estimate.error() * (it.runs as f64 / f64::from(runs)).sqrt());
        // Levels that the curve barely reaches would drag the aim towards its ends.
        let above = points.iter().map(|point| point.y).fold(0.0, f64::max);
        let below = points.iter().map(|point| -point.y).fold(0.0, f64::max);
        let noise = noise.min(above / 2.0).min(below / 2.0);
        // Several levels are averaged, so that the aim rests on more trials than the two beside it.
        let places = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|level| stats::crossing(points.clone(), level * noise));
        (stats::mean(&places), places[4] - places[0])
    }

    /// The place that came nearest to the target, and among equals the one nearest to `home`.
    fn nearest(&self, home: f64) -> f64 {
        let order = |a: &WeightedPoint, b: &WeightedPoint| {
            let by_miss = a.y.abs().total_cmp(&b.y.abs());
            by_miss.then((a.x - home).abs().total_cmp(&(b.x - home).abs()))
        };
        self.curve().into_iter().min_by(order).map_or(home, |point| point.x)
    }

    /// Writes the last trial's mod, and returns where.
    pub fn write(&self) -> Result<String, Error> {
        let folder = self.tuning.folder.display();
        let values = &self.trials[self.trials.len() - 1].values;
        match self.write_files(values) {
            Ok(()) => Ok(folder.to_string()),
            Err(cause) => Err(Error::Question(format!("can't write the values {values:?} to {folder}: {cause}"))),
        }
    }

    fn write_files(&self, values: &[f64]) -> io::Result<()> {
        fs::create_dir_all(&self.tuning.folder)?;
        for (name, text) in self.patch_mod.files(values) {
            fs::write(self.tuning.folder.join(name), text)?;
        }
        Ok(())
    }
}
