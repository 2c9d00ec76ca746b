//! `gloaming new` and `gloaming pack`.

use crate::support::Sandbox;
use std::fs;

#[test]
fn a_new_mod_for_any_game_checks_passes_its_test_and_plays() {
    let sandbox = Sandbox::new();
    sandbox.pack("own", "", r#"[Mode(id: "idle", map: "map"), Map(id: "map", size: (99, 99))]"#);
    for (game, mode) in [("night", "night:classic"), ("arena", "arena:hunt"), ("own", "own:idle")] {
        let folder = format!("mods/My Mod-{game}");
        let run = |args: &[&str]| sandbox.run(&[args, &["--mod", "own"]].concat()).exits(0);
        run(&["new", &folder, "--for", game]);
        assert_eq!(run(&["check", &folder]).stderr, "");
        assert_eq!(run(&["test", &folder, "--json"]).json()["passed"], 1);
        let packs = run(&["sim", mode, "--mod", &folder, "--seconds", "10", "--json"]).json()["packs"].to_string();
        assert!(packs.contains(&format!("my_mod_{game}")), "{packs}");
    }
}

#[test]
fn a_new_game_needs_no_other_and_its_bot_sees_both_floors_from_a_zip() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["new", "My Game", "--game"]).exits(0).stdout.contains(r#"gloaming --mod "My Game""#));
    assert_eq!(sandbox.run(&["check", "My Game"]).exits(0).stderr, "");
    assert!(sandbox.path("My Game/.gloaming/scripts/gloaming.d.luau").is_file());

    sandbox.run(&["pack", "My Game", "-o", "game.zip"]).exits(0);
    let sim = sandbox.run(&["sim", "my_game:crawl", "--mod", "game.zip", "--seconds", "150", "--json"]).exits(0).json();
    let packs = sim["packs"].to_string();
    assert!(packs.contains("my_game") && !packs.contains("night") && !packs.contains("arena"), "{packs}");
    assert_eq!(sim["summary"]["metrics"]["reached.my_game:sanctum"]["mean"], 1.0);
}

#[test]
fn a_new_game_overwrites_nothing_and_is_no_mod() {
    let sandbox = Sandbox::new();
    sandbox.write("full/game.ron", "mine");
    for (args, cause) in [
        (&["new", "full", "--game"][..], "already exists"),
        (&["new", "full/game.ron", "--game"], "already exists"),
        (&["new", "night", "--game"], "is taken"),
        (&["new", "fresh", "--game", "--for", "night"], "cannot be used with"),
        (&["new", "fresh"], "--for"),
    ] {
        assert!(sandbox.run(args).exits(2).stderr.contains(cause), "{cause}");
    }
    assert_eq!(fs::read_to_string(sandbox.path("full/game.ron")).unwrap(), "mine");
    assert_eq!(fs::read_dir(sandbox.path("full")).unwrap().count(), 1);
    assert!(!sandbox.path("fresh").exists());
}

#[test]
fn the_editor_settings_of_a_new_mod_lead_to_real_files() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "mine", "--for", "night"]).exits(0);
    let read =
        |name: &str| serde_json::from_slice::<serde_json::Value>(&fs::read(sandbox.path(name)).unwrap()).unwrap();
    let (aliases, editor) = (&read("mine/.luaurc")["aliases"], read("mine/.vscode/settings.json"));
    let inside = |path: &serde_json::Value| sandbox.path("mine").join(path.as_str().unwrap());
    assert!(inside(&editor["luau-lsp.types.definitionFiles"]["@gloaming"]).is_file());
    for (alias, file) in [("scripts", "vectors.luau"), ("night", "gem.luau"), ("mine", "ice_bat.luau")] {
        assert!(inside(&aliases[alias]).join(file).is_file(), "{alias}");
    }
}

#[test]
fn new_overwrites_nothing_and_needs_a_game_and_a_free_id() {
    let sandbox = Sandbox::new();
    sandbox.write("full/mod.ron", "mine");
    for (path, game, cause) in [
        ("full", "night", "already exists"),
        ("fresh", "nigth", "did you mean `night`?"),
        ("fresh", "base", "not a game"),
        ("elsewhere/arena", "night", "is taken"),
    ] {
        assert!(sandbox.run(&["new", path, "--for", game]).exits(2).stderr.contains(cause), "{cause}");
    }
    assert_eq!(fs::read_to_string(sandbox.path("full/mod.ron")).unwrap(), "mine");
    assert!(!sandbox.path("fresh").exists());
}

#[test]
fn a_packed_mod_is_the_same_mod_and_a_broken_one_is_not_packed() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "mine", "--for", "night"]).exits(0);
    let pack = || {
        sandbox.run(&["pack", "mine", "-o", "mine/mine.zip"]).exits(0);
        fs::read(sandbox.path("mine/mine.zip")).unwrap()
    };
    assert_eq!(pack(), pack());
    let hash = |path| sandbox.run(&["sim", "night:classic", "--mod", path, "--seconds", "1", "--json"]).exits(0).json();
    assert_eq!(hash("mine")["content"].as_str().unwrap(), hash("mine/mine.zip")["content"]);
    assert_eq!(sandbox.run(&["test", "mine/mine.zip", "--json"]).exits(0).json()["passed"], 1);

    assert!(sandbox.run(&["pack", "mine", "-o", "nowhere/mine.zip"]).exits(2).stderr.contains("nowhere"));
    sandbox.write("mine/ice_bat.luau", "return (");
    sandbox.run(&["pack", "mine", "-o", "broken.zip"]).exits(1);
    assert!(!sandbox.path("broken.zip").exists());
}
