//! The statistics against known answers, and against synthetic data whose truth is known.

use gloaming_lab::{
    Comparison, MetricSummary, Run,
    stats::{Estimate, survival},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const EXPERIMENTS: u32 = 2000;

#[track_caller]
fn assert_interval(found: Estimate, low: f64, high: f64, within: f64) {
    assert!((found.low - low).abs() <= within && (found.high - high).abs() <= within, "{found:?}");
}

/// From SciPy 1.17: `binomtest(hits, tries).proportion_ci(method="wilson")`.
#[test]
fn rates_have_wilsons_intervals() {
    for (hits, tries, low, high) in [
        (81, 263, 0.255289, 0.366210),
        (15, 148, 0.062386, 0.160487),
        (0, 20, 0.0, 0.161125),
        (1, 29, 0.006113, 0.171755),
    ] {
        assert_interval(Estimate::of_rate(hits.into(), tries.into()), low, high, 1e-6);
    }
}

/// SciPy lacks this interval. The ends were worked out in Python from the formula in `Wald_CI_BonettPrice_paired_2x2`,
/// of the R package contingencytables, for the counts of its first example.
#[test]
fn paired_rates_have_bonett_and_prices_interval() {
    assert_interval(Estimate::of_paired_rates(1.0, 7.0, 21.0), -0.508359, -0.013380, 1e-6);
}

/// From SciPy 1.17: `t.ppf(0.975, count - 1)`.
#[test]
fn means_have_students_intervals() {
    for (count, t) in [(2, 12.7062), (6, 2.5706), (10, 2.2622), (30, 2.0452), (1000, 1.9623), (400_000, 1.9600)] {
        // Their mean is 5, and their standard error is 1.
        let values: Vec<_> =
            (0..count).map(|at| 5.0 + f64::from(count - 1).sqrt() * f64::from(at % 2 * 2 - 1)).collect();
        assert_interval(Estimate::of_mean(&values), 5.0 - t, 5.0 + t, 1e-4);
    }
    assert_eq!(Estimate::of_mean(&[3.0]).error(), f64::INFINITY);
}

#[test]
fn a_metric_that_a_run_never_recorded_counts_as_zero() {
    let runs = |values: [Option<f64>; 4]| {
        values.map(|value| {
            let mut run = Run::default();
            run.metrics.extend(value.map(|value| ("gold".into(), value)));
            run
        })
    };
    let (base, changed) = (runs([Some(4.0), None, Some(8.0), None]), runs([None, Some(2.0), Some(9.0), None]));
    let figure = MetricSummary::all(&base, &[])["gold"];
    assert_eq!((figure.estimate, figure.min, figure.max), (Estimate::of_mean(&[4.0, 0.0, 8.0, 0.0]), 0.0, 8.0));
    let change = Comparison::of(&base, &changed, &[]).metrics["gold"];
    assert_eq!((change.base, change.estimate()), (3.0, Estimate::of_mean(&[-4.0, 2.0, 1.0, 0.0])));
}

/// SciPy 1.17's `ecdf` of the same `CensoredData` agrees.
#[test]
fn survival_counts_the_living_only_while_they_were_seen() {
    let curve = survival(vec![(4.0, true), (2.0, false), (1.0, true), (2.0, true), (5.0, false)]);
    let expected = [(0.0, 1.0), (1.0, 4.0 / 5.0), (2.0, 3.0 / 5.0), (4.0, 3.0 / 10.0)];
    assert_eq!(curve.len(), expected.len());
    assert!(curve.iter().zip(expected).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-12), "{curve:?}");
}

/// A match whose length averages `seconds` and which is won at `odds`. Sides share `luck`, as they share a seed.
fn run(rng: &mut Pcg32, luck: f64, seconds: f64, odds: f64) -> Run {
    let mut run = Run::default();
    run.seconds = seconds + 100.0 * (luck - 0.5) + 20.0 * (rng.random::<f64>() - rng.random::<f64>());
    let draw = if rng.random_bool(0.5) { luck } else { rng.random() };
    run.metrics.insert("win".into(), f64::from(draw < odds));
    run
}

/// The change adds `longer` seconds, and takes the odds from 0.4 to 0.5.
fn compare(rng: &mut Pcg32, pairs: usize, longer: f64) -> (Vec<Run>, Comparison) {
    let pair = |_| {
        let luck = rng.random();
        (run(rng, luck, 300.0, 0.4), run(rng, luck, 300.0 + longer, 0.5))
    };
    let (base, changed): (Vec<_>, Vec<_>) = (0..pairs).map(pair).unzip();
    let comparison = Comparison::of(&base, &changed, &["win".into()]);
    (base, comparison)
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let (rng, mut covered) = (&mut Pcg32::seed_from_u64(1), [0; 4]);
    for _ in 0..EXPERIMENTS {
        let (base, Comparison { metrics, .. }) = compare(rng, 50, 3.0);
        let figures = MetricSummary::all(&base, &["win".into()]);
        let claims = [
            (figures["seconds"].estimate, 300.0),
            (figures["win"].estimate, 0.4),
            (metrics["seconds"].estimate(), 3.0),
            (metrics["win"].estimate(), 0.1),
        ];
        covered.iter_mut().zip(claims).for_each(|(count, (claim, truth))| *count += u32::from(claim.covers(truth)));
    }
    let shares = covered.map(|count| f64::from(count) / f64::from(EXPERIMENTS));
    assert!(shares.iter().all(|share| (0.93..=0.97).contains(share)), "{shares:?}");
}

#[test]
fn the_runs_said_to_settle_a_difference_do_so_four_times_in_five() {
    let rng = &mut Pcg32::seed_from_u64(2);
    let error = compare(rng, 5000, 3.0).1.metrics["seconds"].estimate().error();
    let needed = Estimate { mean: 3.0, low: 3.0 - error, high: 3.0 + error }.runs_to_settle(5000) as usize;
    let settled = (0..500).filter(|_| compare(rng, needed, 3.0).1.metrics["seconds"].clear).count();
    assert!((370..=430).contains(&settled), "{settled} of 500, with {needed} pairs");
}
