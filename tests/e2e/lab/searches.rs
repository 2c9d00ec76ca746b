//! `gloaming sweep` and `gloaming tune`.

use super::{assert_says, duel, gloaming, number};
use crate::support::Sandbox;
use defs::{Library, Root, Sources};
use lab::{Batch, MatchRunner, Study, Sweep};
use serde_json::json;
use sim::Setup;

const ODDS: &str = "duel:fight.params.odds";
const WRATH: &str = "duel:fight.params.ogre.wrath";

#[test]
fn a_sweep_plays_each_point_as_sim_would() {
    let sandbox = duel();
    let line = format!("sweep duel:fight --runs 20 --vary {ODDS}=0..0.3:0.1 --vary {WRATH}=0..1:1 --json");
    let report = gloaming(&sandbox, &line).exits(0).json();
    let points = report["points"].as_array().unwrap();
    let values: Vec<_> = points.iter().map(|point| [0, 1].map(|field| number(&point["values"][field]))).collect();
    assert_eq!(values, [0.0, 0.1, 0.2, 0.3].map(|odds| [[odds, 0.0], [odds, 1.0]]).concat());
    let alone = gloaming(&sandbox, &format!("sim duel:fight --runs 20 --set {ODDS}=0.2 --json")).json();
    assert_eq!(points[4]["metrics"], alone["summary"]["metrics"]);
    assert_eq!(points[5]["metrics"]["win"]["mean"], 0.0);
}

#[test]
fn sweep_and_tune_both_vary_a_template() {
    let sandbox = duel();
    let defs = r#"[
        Mode(id: "any", like: "duel:fight", abstract: true),
        Mode(id: "bout", like: "any"),
    ]"#;
    sandbox.pack("root/content/ring", r#"needs: {"duel": "*"}"#, defs);
    let vary = "ring:bout --vary ring:any.params.odds=-1..1";
    let report = gloaming(&sandbox, &format!("sweep {vary}:2 --runs 5 --json")).exits(0).json();
    assert_eq!([0, 1].map(|point| number(&report["points"][point]["metrics"]["win"]["mean"])), [0.0, 1.0]);
    gloaming(&sandbox, &format!("tune {vary} --target win=50% --tolerance 20% --runs 60 -o fair")).exits(0);
}

#[test]
fn a_swept_value_gives_the_same_game_once_it_is_written_in_a_mod() {
    let sandbox = duel();
    let needs = r#"needs: {"duel": "*"}"#;
    let defs = r#"[Mode(id: "bout", like: "duel:fight"), Patch(all: Mode, params: (seconds: Times(2)))]"#;
    sandbox.pack("root/content/ring", needs, defs);
    sandbox.pack("written", needs, r#"[Patch(id: "duel:fight", params: (seconds: 3))]"#);
    for mode in ["duel:fight", "ring:bout"] {
        let line = format!("sweep {mode} --vary duel:fight.params.seconds=3..3:1 --runs 5 --json");
        let swept = &gloaming(&sandbox, &line).exits(0).json()["points"][0]["metrics"];
        let written = gloaming(&sandbox, &format!("sim {mode} --mod written --runs 5 --json")).exits(0).json();
        assert_eq!(*swept, written["summary"]["metrics"]);
        assert!((number(&swept["seconds"]["mean"]) - 6.0).abs() < 0.02, "{swept}");
    }
}

#[test]
fn bans_tell_a_dominant_pick_from_a_useless_one() {
    let sandbox = duel();
    let table = gloaming(&sandbox, "sweep duel:fight --runs 60 --ban").exits(0).stdout;
    assert_says(&table, "duel:charm 100.0% -");
    assert_says(&table, "it raises `win` duel:pebble 0% 0%");

    let report = gloaming(&sandbox, "sweep duel:fight --runs 2 --ban gift duel:pit --json").exits(0).json();
    assert_eq!(report["bans"].as_array().unwrap().len(), 2);
    assert_says(report["needed"]["duel:pit"].as_str().unwrap(), "pit");
}

fn shown(sandbox: &Sandbox, address: &str, mods: &str) -> f64 {
    number(&gloaming(sandbox, &format!("show {address} {mods} --json")).exits(0).json()["value"])
}

#[test]
fn tune_undoes_an_unfair_mod_with_one_that_holds_on_fresh_seeds() {
    let sandbox = duel();
    sandbox.pack("unfair", r#"needs: {"duel": "*"}"#, r#"[Patch(id: "duel:fight", params: (odds: 0.9))]"#);
    let line = format!("tune duel:fight --mod unfair --vary {ODDS}=-1..3 --target win=50% -o Fair-Again --json");
    let report = gloaming(&sandbox, &line).exits(0).json();
    let (last, earlier) = report["trials"].as_array().unwrap().split_last().unwrap();
    assert_eq!([&last["stage"], &last["runs"]], [&json!("confirm"), &json!(400)]);
    assert!(earlier.iter().all(|trial| number(&trial["seeds"]["last"]) < number(&last["seeds"]["first"])));

    let mods = "--mod unfair --mod Fair-Again";
    assert!((shown(&sandbox, ODDS, mods) - 0.3).abs() <= 0.05, "{report}");
    assert_eq!(gloaming(&sandbox, &format!("check {mods}")).exits(0).stderr, "");
    let again =
        gloaming(&sandbox, &format!("sim duel:fight {mods} --runs 400 --seed {} --json", last["seeds"]["first"]));
    assert_eq!(again.json()["summary"]["metrics"]["win"]["mean"], last["mean"]);
}

#[test]
fn tune_moves_fields_in_opposite_directions_and_past_a_set() {
    let sandbox = duel();
    let fields = format!("--vary {ODDS}=0..0.5 --vary {WRATH}=0..0.5");
    gloaming(&sandbox, &format!("tune duel:fight --set {ODDS}=-5 {fields} --target win=0.6 --runs 200 -o out"))
        .exits(0);
    let [odds, wrath] = [ODDS, WRATH].map(|address| shown(&sandbox, address, "--mod out"));
    assert!((odds + 0.2 - wrath - 0.6).abs() < 0.08, "{odds} {wrath}");
}

#[test]
fn tune_takes_any_metric_and_says_when_a_target_is_out_of_reach() {
    let sandbox = duel();
    let line = "tune duel:fight --runs 8 -o out --vary";
    let beyond = gloaming(&sandbox, &format!("{line} duel:fight.params.seconds=0.5..1 --target seconds=2")).exits(1);
    assert_says(&beyond.stdout, "can't be reached within these ranges");
    assert_says(&beyond.stdout, "duel:fight.params.seconds 0.5 -> 1 ");
    let jumps = format!("{line} duel:fight.params.seconds=1..2:1 --target seconds=1.5");
    assert_says(&gloaming(&sandbox, &jumps).exits(1).stdout, "It may jump there");
    // It takes only whole numbers.
    assert_says(&gloaming(&sandbox, &format!("{line} duel:club.max_level=1..5 --target seconds=2")).stdout, "scan 4 ");
    assert!(!sandbox.path("out").exists());

    gloaming(&sandbox, &format!("{line} duel:fight.params.seconds=0.1..2 --target seconds=1.25")).exits(0);
    assert!((shown(&sandbox, "duel:fight.params.seconds", "--mod out") - 1.25).abs() < 0.02);
}

#[test]
fn a_long_sweep_has_every_point_and_refuses_a_late_fault_at_once() {
    let sandbox = duel();
    let line = "sweep duel:fight --runs 2 --json --vary";
    let report = gloaming(&sandbox, &format!("{line} duel:fight.params.seconds=0.1..7:0.1")).exits(0).json();
    let points = report["points"].as_array().unwrap();
    assert_eq!((points.len(), &report["runs"]), (70, &json!(2)));
    assert!(
        points.iter().all(|it| (number(&it["values"][0]) - number(&it["metrics"]["seconds"]["mean"])).abs() < 0.02)
    );
    // These matches would never end.
    let endless = format!("{line} duel:fight.firmness=0..2:0.01 --set duel:fight.params.seconds=5e7 --seconds 1e7");
    assert_says(&gloaming(&sandbox, &endless).exits(1).stderr, "`firmness` must be from 0 to 1");
}

#[test]
fn files_that_are_saved_during_a_study_change_nothing_in_it() {
    let sandbox = duel();
    let library = Library::open(&Sources { root: Root::Disk(sandbox.path("root")), ..Sources::default() });
    let setup = Setup { mode: "duel:fight".into(), ..Setup::default() };
    let batch = Batch::new(library.content(Some(&setup.mode)).unwrap(), setup);
    sandbox.write("root/content/duel/rules.luau", "return { start = function() world.finish('loss') end }");

    let (study, fields) = (Study { library, mods: Vec::new(), batch }, vec![format!("{ODDS}=1..1:1").parse().unwrap()]);
    let sweep = Sweep::play(&MatchRunner::new(1).unwrap(), &study, fields, 3, &[]).unwrap();
    assert_eq!(json!(sweep)["points"][0]["metrics"]["win"]["mean"], 1.0);
}
