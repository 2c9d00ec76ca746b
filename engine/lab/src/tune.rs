//! Searching fields for the values at which a metric meets a target.
//!
//! One target can't fix several fields, so they move together along a line across their ranges, each in the direction
//! that raises the metric. A coarse scan finds where the line crosses the target, small rounds close in on the place,
//! and seeds that the search never saw confirm it. Each candidate is played as the very mod that would be written.

use crate::{
    Crew, Error, Figure, Goal, Seeds, Study, Vary, patch,
    stats::{self, Estimate},
    study::Conditions,
};
use defs::{Library, split_set};
use serde::Serialize;
use std::{fs, path::PathBuf};

/// Directions come from trying every corner, of which this many fields have 64.
const MOST_FIELDS: usize = 6;
/// The places along the line that the scan tries.
const SCAN: u32 = 7;
/// The rounds of closing in before each attempt to confirm.
const ROUNDS: [u32; 3] = [10, 4, 4];
/// A rate may miss by this much, and any other metric by this share of its target.
const TOLERANCE: f64 = 0.05;

/// What to search for.
pub struct Tuning {
    /// What may change.
    pub fields: Vec<Vary>,
    /// What should come of it.
    pub target: Goal,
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
pub enum Ending {
    /// Fresh seeds came within the tolerance, and the mod was written.
    Reached,
    /// The metric stays on one side of the target.
    OutOfReach,
    /// It crosses the target, but no values that were tried came near enough.
    Unconfirmed,
    /// The crew was stopped.
    Stopped,
}

/// What `tune` finds.
#[derive(Debug, Serialize)]
pub struct Tuned {
    #[serde(flatten)]
    pub(crate) conditions: Conditions,
    pub(crate) fields: Vec<Vary>,
    /// What the fields were.
    pub(crate) before: Vec<f64>,
    pub(crate) target: Goal,
    pub(crate) tolerance: f64,
    /// How it ended.
    pub ending: Ending,
    /// In order. Unless it was stopped, the last is the answer or the nearest to one.
    pub(crate) trials: Vec<Trial>,
    pub(crate) written: Option<String>,
}

/// Some values, and what came of them.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    pub stage: Stage,
    pub values: Vec<f64>,
    pub seeds: Seeds,
    pub runs: usize,
    #[serde(flatten)]
    pub estimate: Estimate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Corner,
    Scan,
    Search,
    Confirm,
}

impl Tuning {
    /// Searches, and writes the mod if the target is reached.
    pub fn play(mut self, crew: &Crew, study: &Study) -> Result<Tuned, Error> {
        let (before, conditions) = (Vary::current(&self.fields, study)?, study.conditions());
        let rate = conditions.outcomes.contains(&self.target.metric);
        self.check(rate)?;
        let tolerance = self.tolerance.unwrap_or(if rate { TOLERANCE } else { TOLERANCE * self.target.value.abs() });
        self.fields.iter_mut().for_each(|field| field.step = field.step.or_else(|| Some(usual_step(field, study))));

        // A `--set` comes after every mod, so it would hide the one that is being tuned.
        let varied =
            |set: &&str| split_set(set).is_some_and(|(address, _)| self.fields.iter().any(|it| it.address == address));
        let sets: Vec<_> = study.library.sets().filter(|set| !varied(set)).collect();
        let library = study.library.clone().with_sets(&sets);
        let id = patch::id_for(&self.folder.file_name().unwrap_or_default().to_string_lossy(), &library);

        let rising = vec![true; self.fields.len()];
        let mut search = Search { tuning: &self, crew, study, library, id, rising, trials: Vec::new() };
        let ending = search.run(&before, tolerance)?;
        let written = (ending == Ending::Reached).then(|| search.write()).transpose()?;
        let trials = search.trials;
        Ok(Tuned { conditions, fields: self.fields, before, target: self.target, tolerance, ending, trials, written })
    }

    fn check(&self, rate: bool) -> Result<(), Error> {
        let (Goal { metric, value }, folder) = (&self.target, self.folder.display());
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
fn usual_step(field: &Vary, study: &Study) -> f64 {
    let step = 10_f64.powi((field.high - field.low).log10().floor() as i32 - 2);
    if study.with([field.set(field.after(1.0, step))]).is_ok() { step } else { step.max(1.0) }
}

struct Search<'a> {
    tuning: &'a Tuning,
    crew: &'a Crew,
    study: &'a Study,
    /// What the mod is added to.
    library: Library,
    id: String,
    /// For each field, whether it goes from low to high along the line.
    rising: Vec<bool>,
    trials: Vec<Trial>,
}

/// A part of the line, over which the metric crosses the target once.
struct Stretch {
    places: std::ops::RangeInclusive<f64>,
    /// 1 if the metric rises over it, and -1 if it falls.
    slope: f64,
}

impl Search<'_> {
    fn run(&mut self, before: &[f64], tolerance: f64) -> Result<Ending, Error> {
        let Tuning { fields, runs, target, .. } = self.tuning;
        let (glance, round) = ((runs / 16).max(8), (runs / 8).max(8));
        let corners = if fields.len() > 1 { 1 << fields.len() } else { 0 };
        self.crew.watcher.expect(((corners + SCAN) * glance + ROUNDS[0] * round + runs) as usize);
        if corners > 0 {
            self.find_directions(corners, glance)?;
        }
        let scan = (0..SCAN).map(|at| self.values(f64::from(at) / f64::from(SCAN - 1)));
        let mut scan: Vec<_> = scan.collect();
        scan.dedup();
        self.try_out(Stage::Scan, scan, glance)?;

        let home = self.place(before);
        let mut stretch = None;
        for rounds in ROUNDS {
            stretch = stretch.or_else(|| self.stretch(home));
            let rounds = if stretch.is_some() { rounds } else { 0 };
            self.crew.watcher.expect((rounds * round + runs) as usize);
            // Rounds fall on each side of the aim in turn. Aimed dead on, they would creep up to one lucky trial from
            // one side, and never learn that it was luck.
            let search = (0..rounds).map(|turn| (Stage::Search, round, if turn % 2 == 0 { 0.25 } else { -0.25 }));
            for (stage, runs, aside) in search.chain([(Stage::Confirm, *runs, 0.0)]) {
                if self.crew.stopped() {
                    return Ok(Ending::Stopped);
                }
                let (aim, width) = stretch.as_ref().map_or_else(|| (self.nearest(home), 0.0), |it| self.aim(it, round));
                self.try_out(stage, vec![self.values((aim + aside * width).clamp(0.0, 1.0))], runs)?;
            }
            match self.trials.last().filter(|_| !self.crew.stopped()) {
                None => return Ok(Ending::Stopped),
                // With a hair to spare, so that 55 wins in 100 are within 0.05 of a half.
                Some(last) if (last.estimate.mean - target.value).abs() <= tolerance * (1.0 + 1e-9) => {
                    return Ok(Ending::Reached);
                }
                Some(_) if stretch.is_none() && self.stretch(home).is_none() => return Ok(Ending::OutOfReach),
                Some(_) => {}
            }
        }
        Ok(Ending::Unconfirmed)
    }

    /// Plays each of `candidates` on the same `runs` seeds, which no earlier trial has had.
    fn try_out(&mut self, stage: Stage, candidates: Vec<Vec<f64>>, runs: u32) -> Result<(), Error> {
        let first = || Seeds::new(self.study.batch.setup.seed, runs);
        let seeds = self.trials.last().map_or_else(first, |last| last.seeds.next(runs))?;
        let with_mod =
            |values: &Vec<f64>| self.study.made_from(&self.library.clone().with_pack(&self.id, &self.files(values)));
        let batches = candidates.iter().map(with_mod).collect::<Result<Vec<_>, _>>()?;
        let played = self.crew.play_each(&batches, &seeds.all())?;
        let (metric, outcomes) = (&self.tuning.target.metric, self.study.batch.outcomes());
        let figures: Vec<_> = played.iter().map(|runs| Figure::all(runs, &outcomes)).collect();
        if stage == Stage::Scan {
            Figure::check_name(metric, figures.iter().flat_map(|figures| figures.keys()))?;
        }
        let runs = played[0].len();
        for (values, figures) in candidates.into_iter().zip(&figures).filter(|_| runs > 0) {
            self.trials.push(Trial { stage, values, seeds, runs, estimate: Figure::estimate(figures, metric) });
        }
        Ok(())
    }

    /// A field rises along the line if, over all the corners, its top gives more of the metric than its bottom.
    fn find_directions(&mut self, corners: u32, runs: u32) -> Result<(), Error> {
        let fields = &self.tuning.fields;
        let end = |field: &Vary, top: bool| if top { field.high } else { field.low };
        let corner = |bits: u32| (0..).zip(fields).map(|(bit, field)| end(field, bits >> bit & 1 == 1)).collect();
        self.try_out(Stage::Corner, (0..corners).map(corner).collect(), runs)?;
        for (index, field) in fields.iter().enumerate() {
            let sign = |trial: &Trial| if trial.values[index] == field.high { 1.0 } else { -1.0 };
            self.rising[index] = self.trials.iter().map(|trial| sign(trial) * trial.estimate.mean).sum::<f64>() >= 0.0;
        }
        Ok(())
    }

    /// The fields' values at a place on the line, which runs from 0 to 1.
    fn values(&self, place: f64) -> Vec<f64> {
        let value = |(field, &rising): (&Vary, &bool)| {
            let (step, share) = (field.step.expect("filled in"), if rising { place } else { 1.0 - place });
            field.after(((field.high - field.low) * share / step).round(), step)
        };
        self.tuning.fields.iter().zip(&self.rising).map(value).collect()
    }

    /// The place on the line that is nearest to `values`.
    fn place(&self, values: &[f64]) -> f64 {
        let share = |((field, &rising), value): ((&Vary, &bool), &f64)| {
            (if rising { value - field.low } else { field.high - value }) / (field.high - field.low)
        };
        stats::mean(&self.tuning.fields.iter().zip(&self.rising).zip(values).map(share).collect::<Vec<_>>())
    }

    /// The place, the distance above the target and the runs of each trial on the line.
    fn points(&self) -> Vec<[f64; 3]> {
        let on_line = self.trials.iter().filter(|trial| trial.stage != Stage::Corner);
        let point = |it: &Trial| [self.place(&it.values), it.estimate.mean - self.tuning.target.value, it.runs as f64];
        on_line.map(point).collect()
    }

    /// The same in order along the line, with only the latest trial of each place.
    fn curve(&self) -> Vec<[f64; 3]> {
        let mut points: Vec<_> = self.points().into_iter().rev().collect();
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        points.dedup_by(|a, b| a[0] == b[0]);
        points
    }

    /// The two sides of the crossing that is nearest to `home`.
    fn stretch(&self, home: f64) -> Option<Stretch> {
        let curve = self.curve();
        let sides: Vec<_> = curve.chunk_by(|a, b| (a[1] < 0.0) == (b[1] < 0.0)).collect();
        let distance = |pair: &[&[[f64; 3]]]| ((pair[0][pair[0].len() - 1][0] + pair[1][0][0]) / 2.0 - home).abs();
        let pair = sides.windows(2).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let (first, last) = (pair[0][0], pair[1][pair[1].len() - 1]);
        Some(Stretch { places: first[0]..=last[0], slope: if first[1] < 0.0 { 1.0 } else { -1.0 } })
    }

    /// The likeliest place of the crossing, and the width over which a round of `runs` can't tell it from the target.
    fn aim(&self, stretch: &Stretch, runs: u32) -> (f64, f64) {
        let within = self.points().into_iter().filter(|point| stretch.places.contains(&point[0]));
        let points: Vec<_> = within.map(|[place, above, runs]| [place, above * stretch.slope, runs]).collect();
        let miss = |trial: &&Trial| (trial.estimate.mean - self.tuning.target.value).abs();
        let closest = self.trials.iter().filter(|trial| trial.runs > 1).min_by(|a, b| miss(a).total_cmp(&miss(b)));
        let noise = closest.map_or(0.0, |it| it.estimate.error() * (it.runs as f64 / f64::from(runs)).sqrt());
        // Levels that the curve barely reaches would drag the aim towards its ends.
        let [above, below] = [1.0, -1.0].map(|side| points.iter().map(|point| point[1] * side).fold(0.0, f64::max));
        let noise = noise.min(above / 2.0).min(below / 2.0);
        // Several levels, so that the aim rests on more trials than the two beside it.
        let places = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|level| stats::crossing(points.clone(), level * noise));
        (stats::mean(&places), places[4] - places[0])
    }

    /// The place that came nearest to the target, and among equals the one nearest to `home`.
    fn nearest(&self, home: f64) -> f64 {
        let order = |a: &[f64; 3], b: &[f64; 3]| {
            a[1].abs().total_cmp(&b[1].abs()).then((a[0] - home).abs().total_cmp(&(b[0] - home).abs()))
        };
        self.curve().into_iter().min_by(order).map_or(home, |point| point[0])
    }

    fn files(&self, values: &[f64]) -> Vec<(&str, String)> {
        patch::FILES.into_iter().zip(patch::write(&self.id, self.study, &self.tuning.fields, values)).collect()
    }

    /// Writes the last trial's mod, and returns where.
    fn write(&self) -> Result<String, Error> {
        let (folder, last) = (&self.tuning.folder, &self.trials[self.trials.len() - 1]);
        fs::create_dir_all(folder)
            .and_then(|()| {
                self.files(&last.values).iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
            })
            .map(|()| folder.display().to_string())
            .map_err(|cause| {
                Error::Question(format!("can't write the values {:?} to {}: {cause}", last.values, folder.display()))
            })
    }
}
