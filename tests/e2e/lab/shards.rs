//! `gloaming sim --shard` and `gloaming report`.

use super::{assert_says, duel, gloaming};
use crate::support::Sandbox;
use std::process::Command;

fn save(sandbox: &Sandbox, name: &str, options: &str) -> String {
    let json = gloaming(sandbox, &format!("sim duel:fight --json {options}")).exits(0).stdout;
    sandbox.write(name, &json);
    json
}

#[test]
fn any_jobs_and_any_sharding_give_the_same_bytes() {
    let sandbox = duel();
    let whole = save(&sandbox, "whole", "--runs 5 --seed 7 --jobs 1 --csv whole.csv --html whole.html");
    assert_eq!(save(&sandbox, "whole", "--runs 5 --seed 7 --jobs 4"), whole);
    // With six shards, one has no seed to play.
    for shards in [1, 2, 6] {
        let names: Vec<_> = (1..=shards).rev().map(|shard| format!("{shard}/{shards}")).collect();
        names.iter().for_each(|name| drop(save(&sandbox, name, &format!("--runs 5 --seed 7 --shard {name}"))));
        let merged =
            gloaming(&sandbox, &format!("report {} --json --csv merged.csv --html merged.html", names.join(" ")));
        assert_eq!((&merged.stdout, &*merged.stderr), (&whole, ""));
        for form in ["csv", "html"] {
            let [whole, merged] =
                ["whole", "merged"].map(|name| std::fs::read(sandbox.path(&format!("{name}.{form}"))));
            assert!(whole.unwrap() == merged.unwrap(), "{form}");
        }
    }
    save(&sandbox, "early", "--runs 2 --seed 7");
    save(&sandbox, "late", "--runs 3 --seed 9");
    assert_eq!(gloaming(&sandbox, "report late early --json").stdout, whole);
}

#[test]
fn report_refuses_what_does_not_belong_together_and_names_what_is_missing() {
    let sandbox = duel();
    save(&sandbox, "first", "--runs 6 --shard 1/3");
    for (options, words) in [
        ("--shard 2/3 --set duel:ogre.hp=21", "first and other differ in content"),
        ("--shard 2/3 --character squire", "differ in --character: the default against duel:squire"),
        ("--shard 2/3 --seconds 9", "differ in --seconds: 3600 against 9"),
        ("--shard 2/2", "first and other overlap: both have seed 4"),
    ] {
        save(&sandbox, "other", &format!("--runs 6 {options}"));
        assert_says(&gloaming(&sandbox, "report first other").exits(1).stderr, words);
    }
    save(&sandbox, "third", "--runs 6 --shard 3/3");
    let partial = gloaming(&sandbox, "report first third").exits(0);
    assert_says(&partial.stderr, "warning: missing shard 2/3 warning: missing seeds 2, 5");
    assert_says(&partial.stdout, "4 runs");
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_spreads_a_job_as_the_manual_says() {
    let sandbox = duel();
    let (ours, mut parallel) = (sandbox.command(), Command::new("parallel"));
    parallel.current_dir(sandbox.path("")).envs(ours.get_envs().filter_map(|(name, value)| Some((name, value?))));
    parallel.env("HOME", sandbox.path("home")).args(["--quote", "--results", "shard-{}.out"]).arg(ours.get_program());
    let ran = parallel.args("sim duel:fight --runs 30 --shard {}/3 --json ::: 1 2 3".split(' ')).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    let merged = gloaming(&sandbox, "report shard-1.out shard-2.out shard-3.out --json").exits(0);
    assert_eq!(merged.stdout, save(&sandbox, "whole", "--runs 30"));
}
