//! `gloaming sim`.

use super::{assert_says, duel, gloaming, number};
use defs::{Root, Sources};
use runtime::{App, Launch};
use serde_json::json;
use sim::Setup;

#[test]
fn it_counts_what_happened_with_no_help_from_the_rules() {
    let sandbox = duel();
    let report = gloaming(&sandbox, "sim duel:fight --runs 40 --json").exits(0).json();
    let (runs, summary) = (report["runs"].as_array().unwrap(), &report["summary"]);
    let wins = runs.iter().filter(|run| number(&run["metrics"]["roll"]) < 0.5).count();
    let (losses, mean) = (40 - wins, |metric: &str| number(&summary["metrics"][metric]["mean"]));
    assert!(wins > 0 && losses > 0);

    assert_eq!(summary["outcomes"], json!({ "loss": losses, "win": wins }));
    assert_eq!(summary["deaths"], json!({ "duel:club": losses, "duel:knight": wins }));
    assert_eq!(mean("win"), wins as f64 / 40.0);
    assert_eq!(mean("damage.duel:club"), 10.0 * losses as f64 / 40.0);
    assert_eq!(mean("kills.duel:knight"), mean("win"));
    assert_eq!(mean("casts.duel:club"), 3.0);
    assert_eq!(number(&summary["matchups"]["ogres"]["duel:ogre"]["duel:knight"]["mean"]), mean("loss"));
    let gifts =
        json!({ "take duel:charm": { "offered": 40, "taken": 40 }, "take duel:pebble": { "offered": 40, "taken": 0 } });
    assert_eq!(summary["picks"], json!({ "gift": gifts }));
    let death = json!({ "seat": 0, "character": "duel:knight", "cause": "duel:club", "seconds": 0.5, "at": [30, 100] });
    assert_eq!(runs.iter().find(|run| run["outcome"] == "loss").unwrap()["deaths"], json!([death]));

    let table = gloaming(&sandbox, "sim duel:fight --runs 20 --set duel:fight.params.odds=-1").exits(0).stdout;
    for row in ["win 0% 0% to 16.1%", "duel:club 10 100.0% 1 3", "duel:club 20 100.0%", "take duel:pebble 20 0 0%"] {
        assert_says(&table, row);
    }
}

#[test]
fn a_target_error_stops_at_the_same_seed_on_any_jobs() {
    let sandbox = duel();
    let [one, three] =
        [1, 3].map(|jobs| gloaming(&sandbox, &format!("sim duel:fight --error win=8% --jobs {jobs} --json")));
    assert_eq!(one.stdout, three.stdout);
    let summary = &one.exits(0).json()["summary"];
    let win = &summary["metrics"]["win"];
    assert!((number(&win["high"]) - number(&win["low"])) / 2.0 <= 0.08);
    // Even odds need 147.
    assert!((130.0..170.0).contains(&number(&summary["runs"])), "{summary}");

    let capped = gloaming(&sandbox, "sim duel:fight --error win=1% --runs 35").exits(0);
    assert_says(&capped.stderr, "after 35 runs, the error in `win` is still above 0.01");
    assert_says(&gloaming(&sandbox, "sim duel:fight --error win=1% --runs 3").exits(0).stderr, "after 3 runs");
}

#[test]
fn naming_a_mode_switches_its_pack_on() {
    let sandbox = duel();
    for (folder, id) in [("root/content/examples", "spar"), ("home/mods", "brawl")] {
        sandbox.pack(&format!("{folder}/{id}"), r#"needs: {"duel": "*"}"#, r#"[Mode(id: "it", like: "duel:fight")]"#);
    }
    for id in ["spar", "brawl"] {
        let packs = &gloaming(&sandbox, &format!("sim {id}:it --json")).exits(0).json()["packs"];
        assert_eq!((packs[2]["id"].as_str(), packs.get(3)), (Some(id), None));
    }
}

#[test]
fn the_printed_command_plays_the_same_match() {
    let sandbox = duel();
    sandbox.pack("my mods/tough", r#"needs: {"duel": "*"}"#, r#"[Patch(id: "duel:ogre", hp: 50)]"#);
    sandbox.pack("home/mods/mine", r#"needs: {"duel": "*"}"#, r#"[Patch(id: "duel:knight", hp: 77)]"#);
    let set = "duel:squire.hp=Times(2)";
    let options = ["--runs", "3", "--json", "--character", "squire", "--mod", "my mods/tough", "--set", set];
    let report = sandbox.run(&[&["sim", "duel:fight"], &options[..]].concat()).exits(0).json();
    let (command, hash) = (format!("{} 3", report["watch"].as_str().unwrap()), &report["runs"][2]["hash"]);

    let words = shlex::split(&command).unwrap();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    assert_eq!(words[..5], ["gloaming", "play", "duel:fight", "--bot", "--fresh"]);
    assert_eq!(sandbox.run(&[&["sim", "duel:fight", "--json"], &words[5..]].concat()).json()["runs"][0]["hash"], *hash);
    // It gets as far as the window.
    assert_says(&sandbox.run(&words[1..]).exits(1).stderr, "display");

    let (root, mods) = (Root::Disk(sandbox.path("root")), vec![sandbox.path("my mods/tough")]);
    let sources = Sources { root, mods, ..Sources::default() }.with_set(set);
    let setup = Setup { mode: "duel:fight".into(), ..Setup::default() }.with_character("duel:squire").with_bots();
    let mut app = App::new(Launch { sources, start: Some(setup), seed: Some(3), ..Launch::default() }).unwrap();
    for _ in 0..50 {
        app.frame(0.023, space::Vec2::splat(400.0));
    }
    assert_eq!(format!("{:016x}", app.session().unwrap().timeline().game.hash()), *hash);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_runs_that_finished() {
    use std::{
        io::{BufRead, BufReader},
        process::{Command, Stdio},
    };
    let sandbox = duel();
    let talks = r#"[Patch(id: "duel:fight", behaviours: {"talk": (script: "talk.luau")})]"#;
    sandbox.pack("talk", r#"needs: {"duel": "*"}"#, talks);
    sandbox.write("talk/talk.luau", "return { start = function() print('begun') end }");
    let mut command = sandbox.command();
    command.args("sim duel:fight --mod talk --runs 1000000 --jobs 1 --json".split(' '));
    let mut child = command
        .stdout(std::fs::File::create(sandbox.path("cut.json")).unwrap())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    lines.by_ref().filter(|line| line.contains("begun")).nth(5).unwrap();
    assert!(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success());
    assert_says(&lines.last().unwrap(), "interrupted");
    assert_eq!(child.wait().unwrap().code(), Some(130));

    let kept = gloaming(&sandbox, "report cut.json --json").exits(0).json();
    let runs = kept["runs"].as_array().unwrap();
    assert_eq!(
        runs[..5],
        gloaming(&sandbox, "sim duel:fight --mod talk --runs 5 --json").json()["runs"].as_array().unwrap()[..]
    );
    assert_eq!(kept["missing"], json!([format!("seeds {}-1000000", runs.len() + 1)]));
}
