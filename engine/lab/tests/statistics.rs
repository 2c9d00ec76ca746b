//! The statistics against known answers, and against synthetic data whose truth is known.

use gloaming_lab::{
    Comparison, Figure, Run,
    stats::{Estimate, survival},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const EXPERIMENTS: u32 = 2000;

#[track_caller]
fn assert_interval(found: Estimate, low: f64, high: f64, within: f64) {
    assert!((found.low - low).abs() <= within && (found.high - high).abs() <= within, "{found:?}");
}

/// Newcombe (1998), "Two-sided confidence intervals for the single proportion", the score method.
#[test]
fn rates_have_wilsons_published_intervals() {
    for (hits, tries, low, high) in
        [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
    {
        assert_interval(Estimate::of_rate(hits.into(), tries.into()), low, high, 5e-5);
    }
}

/// Fagerland, Lydersen and Laake (2014), "Recommended tests and confidence intervals for paired binomial proportions".
#[test]
fn paired_rates_have_bonett_and_prices_published_interval() {
    assert_interval(Estimate::of_paired_rates(1.0, 7.0, 21.0), -0.508, -0.013, 5e-4);
}

#[test]
fn means_have_the_intervals_of_a_table_of_students_t() {
    for (count, t) in [(2, 12.706), (6, 2.571), (10, 2.262), (30, 2.045), (1000, 1.962), (400_000, 1.960)] {
        // Their mean is 5, and their standard error is 1.
        let values: Vec<_> =
            (0..count).map(|at| 5.0 + f64::from(count - 1).sqrt() * f64::from(at % 2 * 2 - 1)).collect();
        assert_interval(Estimate::of_mean(&values), 5.0 - t, 5.0 + t, 5e-4);
    }
    assert_eq!(Estimate::of_mean(&[3.0]).error(), f64::INFINITY);
}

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
        let figures = Figure::all(&base, &["win".into()]);
        let claims = [
            (figures["seconds"].estimate, 300.0),
            (figures["win"].estimate, 0.4),
            (metrics["seconds"].estimate(), 3.0),
            (metrics["win"].estimate(), 0.1),
        ];
        covered.iter_mut().zip(claims).for_each(|(count, (claim, truth))| *count += u32::from(claim.covers(truth)));
    }
    let shares = covered.map(|count| f64::from(count) / f64::from(EXPERIMENTS));
    println!("{shares:?}");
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
