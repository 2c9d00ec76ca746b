//! The comparison that runs in the background.

use super::{assert_says, duel, gloaming, number};
use crate::support::Sandbox;
use defs::{Content, Library, Root, Sources};
use lab::{Batch, Forecast, ForecastProgress};
use sim::Setup;
use std::{sync::Arc, thread, time::Duration};

fn content(sandbox: &Sandbox, set: &str) -> Arc<Content> {
    let sources = Sources { root: Root::Disk(sandbox.path("root")), ..Sources::default() };
    Library::open(&sources.with_set(format!("duel:fight.params.{set}"))).content(Some("duel:fight")).unwrap()
}

fn forecast(sandbox: &Sandbox, pairs: u32) -> Forecast {
    let setup = Setup { mode: "duel:fight".into(), seed: 1, ..Setup::default() };
    Forecast::new(Batch { ticks: u32::MAX, ..Batch::new(content(sandbox, "unused=1"), setup) }, pairs)
}

fn wait(forecast: &mut Forecast, until: impl Fn(&ForecastProgress) -> bool) -> ForecastProgress {
    while !until(forecast.poll().unwrap()) {
        thread::sleep(Duration::from_millis(1));
    }
    forecast.poll().unwrap().clone()
}

#[test]
fn it_ends_at_what_compare_says_whatever_edits_came_before() {
    let sandbox = duel();
    let mut forecast = forecast(&sandbox, 12);
    assert!(forecast.poll().is_none());
    forecast.ask(content(&sandbox, "odds=0"));
    wait(&mut forecast, |outlook| outlook.comparison.pairs > 0);
    // Its first match would never end.
    forecast.ask(content(&sandbox, "seconds=5e7"));
    assert_eq!(forecast.poll().unwrap().comparison.pairs, 0);
    forecast.ask(content(&sandbox, "odds=0.7"));

    let win = wait(&mut forecast, |outlook| outlook.done).comparison.metrics["win"];
    let report = gloaming(&sandbox, "compare duel:fight --runs 12 --set duel:fight.params.odds=0.7 --json").json();
    assert_eq!([win.difference, win.low], ["difference", "low"].map(|part| number(&report["metrics"]["win"][part])));
    assert!(win.difference > 0.0);

    forecast.ask(content(&sandbox, "ogre=Delete"));
    assert_says(&wait(&mut forecast, |outlook| outlook.done).failure.unwrap(), "rules.luau:");
}

#[test]
fn it_narrows_as_results_arrive_and_lets_go_when_cancelled() {
    let sandbox = duel();
    let (mut forecast, changed) = (forecast(&sandbox, 1_000_000), content(&sandbox, "odds=0.6"));
    forecast.ask(changed.clone());
    let early = wait(&mut forecast, |outlook| outlook.comparison.identical < outlook.comparison.pairs).comparison;
    let late = wait(&mut forecast, |outlook| outlook.comparison.pairs >= 4 * early.pairs + 10);
    assert!(late.comparison.metrics["win"].estimate().error() < early.metrics["win"].estimate().error() && !late.done);

    #[cfg(target_os = "linux")]
    {
        let threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
        let stats: Vec<_> = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("stat"))).collect();
        let mut niceness = stats.iter().filter_map(|stat| stat.split_once("(lab 0) ")?.1.split(' ').nth(16));
        assert!(niceness.any(|nice| nice == "19"), "{stats:?}");
    }

    forecast.cancel();
    assert!(forecast.poll().is_none());
    while Arc::strong_count(&changed) > 1 {
        thread::sleep(Duration::from_millis(1));
    }
}
