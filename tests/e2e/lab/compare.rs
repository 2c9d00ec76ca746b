//! `gloaming compare`.

use super::{assert_says, duel, gloaming, number};

#[test]
fn a_change_that_does_nothing_makes_a_difference_of_exactly_zero() {
    let sandbox = duel();
    let line = "compare duel:fight --runs 20 --set duel:fight.params.unused=2";
    let report = gloaming(&sandbox, &format!("{line} --json")).exits(0).json();
    assert_ne!(report["base"]["content"], report["changed"]["content"]);
    assert!(number(&report["metrics"]["win"]["base"]) > 0.0);
    for (name, metric) in report["metrics"].as_object().unwrap() {
        assert_eq!(metric["base"], metric["changed"], "{name}");
        assert_eq!(["difference", "low", "high"].map(|part| number(&metric[part])), [0.0; 3], "{name}");
    }
    assert_says(&gloaming(&sandbox, line).stdout, "The change made no difference");
}

#[test]
fn it_pairs_the_runs_that_sim_would_play_and_finds_a_real_change() {
    let sandbox = duel();
    sandbox.pack("slow", r#"needs: {"duel": "*"}"#, r#"[Patch(id: "duel:fight", params: (seconds: 1))]"#);
    let (both, change) = ("duel:fight.params.odds=0.1", "--set duel:fight.params.odds=Plus(0.3)");
    let line = format!("compare duel:fight --base-mod slow --base-set {both} {change}");
    let metrics = &gloaming(&sandbox, &format!("{line} --json")).exits(0).json()["metrics"];
    let alone = |more: &str| {
        let report =
            gloaming(&sandbox, &format!("sim duel:fight --runs 100 --json --mod slow --set {both} {more}")).json();
        report["summary"]["metrics"]["win"]["mean"].clone()
    };
    let win = &metrics["win"];
    assert_eq!([&win["base"], &win["changed"]], [&alone(""), &alone(change)]);
    assert!(0.0 < number(&win["low"]) && number(&win["low"]) < 0.3 && 0.3 < number(&win["high"]), "{win}");
    assert_eq!([number(&metrics["seconds"]["base"]), number(&metrics["roll"]["high"])], [1.0, 0.0]);
    assert_says(&gloaming(&sandbox, &line).stdout, "went from `loss` to `win`");
}

#[test]
fn a_small_change_is_called_noise_with_the_runs_that_would_settle_it() {
    let sandbox = duel();
    let line = "compare duel:fight --set duel:fight.params.odds=0.35 --runs";
    assert_says(&gloaming(&sandbox, &format!("{line} 40")).exits(0).stdout, "within noise: about");
    let win = |runs: f64| gloaming(&sandbox, &format!("{line} {runs} --json")).json()["metrics"]["win"].clone();
    let early = win(40.0);
    assert_eq!(early["clear"], false);
    assert_eq!(win(40.0 + number(&early["more_runs"]))["clear"], true);
}

#[test]
fn a_script_that_fails_on_one_side_fails_the_comparison_after_its_report() {
    let run = gloaming(&duel(), "compare duel:fight --runs 2 --set duel:fight.params.ogre=Delete --json").exits(1);
    assert_eq!(run.json()["metrics"]["unfinished"]["difference"], 1.0);
    assert_says(&run.stderr, "rules.luau:");
}
