//! Finding and loading packs, through `check` and `show`.

use crate::support::{Run, Sandbox, manifest};
use serde_json::json;

const GAME: &str = r#"[
    Enemy(id: "bat", name: "Bat", hp: 8, speed: 100),
    Map(id: "field", size: (800, 600)),
    Mode(id: "classic", map: "field"),
    Mode(id: "long", map: "field"),
    Patch(id: "bat", mode: "long", hp: Times(3)),
]"#;
const NEEDS_GAME: &str = r#"needs: {"game": "*"}"#;
const DOUBLE: &str = "[\n    Patch(id: \"game:bat\", hp: Times(2)),\n]";

/// A sandbox in which one small game is all that is bundled.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.pack("root/content/game", "", GAME);
    sandbox
}

fn bat_hp(sandbox: &Sandbox, more: &[&str]) -> Run {
    sandbox.run(&[&["show", "game:bat.hp", "--json"], more].concat())
}

/// The message of the one error that checking `pack` gives.
#[track_caller]
fn refusal(sandbox: &Sandbox, pack: &str) -> String {
    let report = sandbox.run(&["check", pack, "--json"]).exits(1).json();
    assert_eq!(report["diagnostics"].as_array().unwrap().len(), 1, "{report}");
    report["diagnostics"][0]["message"].as_str().unwrap().into()
}

#[test]
fn show_gives_the_value_and_everything_that_shaped_it() {
    let sandbox = sandbox();
    sandbox.pack("tough", NEEDS_GAME, DOUBLE);
    let more = ["--mod", "tough", "--set", "game:bat.hp=Plus(0.5)"];
    let shown = bat_hp(&sandbox, &more).exits(0).json();
    assert_eq!(shown["value"], 16.5);
    let sources: Vec<_> =
        shown["sources"].as_array().unwrap().iter().map(|at| json!([at["pack"], at["line"]])).collect();
    assert_eq!(sources, [json!(["game", 2]), json!(["tough", 2]), json!([null, 1])]);
    assert_eq!(shown["sources"][1]["file"], "tough/defs.ron");
    assert_eq!(bat_hp(&sandbox, &["--mode", "game:long"]).exits(0).json()["value"], 24);

    let text = sandbox.run(&[&["show", "game:bat.hp"], &more[..]].concat()).exits(0).stdout;
    assert!(text.starts_with("game:bat.hp = 16.5\n") && text.contains("tough/defs.ron:2:31"), "{text}");
}

#[test]
fn check_reports_for_people_and_for_programs() {
    let sandbox = sandbox();
    assert_eq!(sandbox.run(&["check", "--json"]).exits(0).json(), json!({"diagnostics": []}));
    sandbox.pack("typo", NEEDS_GAME, "[\n    Enemy(id: \"wolf\", name: \"狼\", sped: 3),\n]");
    let run = sandbox.run(&["check", "typo", "--json"]).exits(1);
    let message = "unknown field `sped`; did you mean `speed`?";
    let expected = json!({"severity": "error", "pack": "typo", "file": "typo/defs.ron", "line": 2, "column": 34, "message": message});
    assert_eq!(run.json(), json!({"diagnostics": [expected]}));
    for part in ["typo/defs.ron:2:34", "Enemy(id: \"wolf\"", "^^^^", "help: did you mean `speed`?"] {
        assert!(run.stderr.contains(part), "{}", run.stderr);
    }
}

#[test]
fn wrong_usage_exits_2_and_faulty_content_exits_1() {
    let sandbox = sandbox();
    for args in [&["check", "--set", "game:bat.hp"][..], &["check", "--mod", "nowhere"], &["show", "bat"], &["chekc"]] {
        sandbox.run(args).exits(2);
    }
    assert!(sandbox.run(&["check", "gmae"]).exits(2).stderr.contains("did you mean `game`?"));
    assert!(sandbox.run(&["show", "game:bat.hpp"]).exits(1).stderr.contains("did you mean `hp`?"));
    assert!(sandbox.run(&["check", "--set", "game:bta.hp=1"]).exits(1).stderr.contains("did you mean `game:bat`?"));
    assert!(bat_hp(&sandbox, &["--mode", "game:lnog"]).exits(1).stderr.contains("did you mean `game:long`?"));
}

#[test]
fn dropped_packs_are_on_and_examples_are_off() {
    let sandbox = sandbox();
    sandbox.pack("root/content/examples/demo", NEEDS_GAME, r#"[Patch(id: "game:bat", hp: -1)]"#);
    sandbox.pack("home/mods/tough", NEEDS_GAME, DOUBLE);
    sandbox.zip("home/mods/zipped.zip", [("mod.ron", &*manifest("zipped", NEEDS_GAME)), ("a.ron", DOUBLE)]);
    assert_eq!(bat_hp(&sandbox, &[]).exits(0).json()["value"], 32);
    assert!(refusal(&sandbox, "demo").contains("`hp` must be at least 0"));
}

#[test]
fn a_named_pack_stands_in_for_an_installed_one_but_two_installed_clash() {
    let sandbox = sandbox();
    sandbox.pack("home/mods/tough", NEEDS_GAME, DOUBLE);
    sandbox.pack("work/tough", NEEDS_GAME, &DOUBLE.replace('2', "5"));
    assert_eq!(bat_hp(&sandbox, &["--mod", "work/tough", "--mod", "./work/tough/"]).exits(0).json()["value"], 40);
    sandbox.zip("home/mods/tough.zip", [("mod.ron", manifest("tough", ""))]);
    assert!(sandbox.run(&["check"]).exits(1).stderr.contains("two packs have the id `tough`"));
}

#[test]
fn the_newest_version_of_a_mod_loads_whatever_its_name() {
    let sandbox = sandbox();
    for (name, version, hp) in [("a", "1.9.0", 1), ("b", "1.9.0", 2), ("c", "1.10.0", 3), ("d", "1.10.0-beta", 4)] {
        let manifest = manifest("frost", NEEDS_GAME).replace("1.0.0", version);
        let defs = format!(r#"[Patch(id: "game:bat", hp: {hp})]"#);
        sandbox.zip(&format!("home/mods/{name}.zip"), [("mod.ron", manifest), ("a.ron", defs)]);
    }
    let run = bat_hp(&sandbox, &[]).exits(0);
    assert_eq!(run.json()["value"], 3);
    assert_eq!(run.stderr.matches("the newer, 1.10.0, is used in place of").count(), 3, "{}", run.stderr);

    sandbox.write("home/mods/impostor/mod.ron", manifest("game", "").replace("1.0.0", "9.0.0"));
    assert_eq!(bat_hp(&sandbox, &[]).exits(1).json()["value"], 3);
    sandbox.run(&["check", "frost"]).exits(0);
}

#[test]
fn what_cannot_be_a_mod_gets_a_notice() {
    let sandbox = sandbox();
    let strays = ["frost.7z", "frost.RAR", "frost.tar.gz", "frost.zip.part", "defs.ron", "a/b.zip", "c/mod.ron.txt"];
    for name in strays.iter().chain(&["README.txt", "Thumbs.db"]) {
        sandbox.write(&format!("home/mods/{name}"), "");
    }
    let run = sandbox.run(&["check"]).exits(0);
    assert!(run.stdout.ends_with("0 errors, 7 warnings\n"), "{}", run.stderr);
    for words in ["`frost.7z` is not loaded", "so unpack it here", "take `b.zip` out", "give `mod.ron.txt` exactly"] {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
    assert_eq!(sandbox.run(&["check", "game"]).exits(0).stderr, "");
}

#[test]
fn every_pack_of_a_collection_loads() {
    let sandbox = sandbox();
    let pack = |folder: &str, id: &str| {
        [(format!("{folder}/mod.ron"), manifest(id, NEEDS_GAME)), (format!("{folder}/a.ron"), DOUBLE.into())]
    };
    sandbox.pack("home/mods/download/repository-main/three", NEEDS_GAME, DOUBLE);
    sandbox.pack("home/mods/download/repository-main/four", NEEDS_GAME, DOUBLE);
    sandbox.zip("home/mods/all.zip", [pack("all/one", "one"), pack("all/second", "two")].concat());
    assert_eq!(bat_hp(&sandbox, &["--mod", "home/mods/all.zip"]).exits(0).json()["value"], 128);
    assert!(sandbox.run(&["pack", "home/mods/all.zip", "-o", "a.zip"]).exits(2).stderr.contains("several packs"));
}

#[test]
fn packs_at_any_depth_of_a_collection_load_and_an_archive_among_them_gets_a_notice() {
    let files = [("a", "a"), ("b-1.0/b", "b")].into_iter().flat_map(|(folder, id)| {
        [(format!("{folder}/mod.ron"), manifest(id, NEEDS_GAME)), (format!("{folder}/a.ron"), DOUBLE.into())]
    });
    let files: Vec<_> = files.chain([("c.zip".into(), String::new())]).collect();
    let sandbox = sandbox();
    sandbox.zip("all.zip", files.clone());
    for (name, text) in files {
        sandbox.write(&format!("all/{name}"), text);
    }
    for path in ["all", "all.zip"] {
        let run = bat_hp(&sandbox, &["--mod", path]).exits(0);
        assert_eq!(run.json()["value"], 32);
        assert!(run.stderr.contains("take `c.zip` out of it"), "{}", run.stderr);
    }
}

#[test]
fn a_mod_with_the_id_of_an_example_is_an_error_whatever_its_version() {
    let sandbox = sandbox();
    sandbox.pack("root/content/examples/demo", NEEDS_GAME, "[]");
    sandbox.pack("home/mods/mine", NEEDS_GAME, DOUBLE);
    for version in ["0.0.1", "1.0.0", "9.0.0"] {
        sandbox.write("home/mods/mine/mod.ron", manifest("demo", NEEDS_GAME).replace("1.0.0", version));
        let run = bat_hp(&sandbox, &[]).exits(1);
        assert_eq!(run.json()["value"], 16);
        assert!(run.stderr.contains("change the id of this one"), "{}", run.stderr);
        sandbox.run(&["check", "game"]).exits(0);
    }
}

#[test]
fn packs_that_fail_only_together_pass_their_tests() {
    let sandbox = sandbox();
    for (id, more) in [("a", r#"conflicts: {"b": "*"}"#), ("b", r#"conflicts: {"a": "*"}"#), ("c", ""), ("d", "")] {
        sandbox.pack(id, &format!("{NEEDS_GAME}, {more}"), r#"[Patch(id: "game:bat", hp: Plus(-5))]"#);
        sandbox.write(
            &format!("{id}/a.test.luau"),
            "test.case('hp', function() test.equal(content.get('game:bat').hp, 3) end)",
        );
    }
    assert_eq!(sandbox.run(&["test", "a", "b", "c", "d", "--json"]).exits(0).json()["passed"], 4);
    assert!(sandbox.run(&["test", "a", "--mod", "b"]).exits(1).stderr.contains("conflicts with"));
    assert!(sandbox.run(&["test", "a", "--set", "gmae:bat.hp=1"]).exits(1).stderr.contains("there is no `gmae:bat`"));
    sandbox.write("d/mod.ron", r#"Mod(id: "d")"#);
    assert!(sandbox.run(&["test", "c", "d"]).exits(1).stderr.contains("is missing"));
}

#[test]
fn an_archive_that_cannot_be_read_is_refused_with_its_cause() {
    let sandbox = sandbox();
    sandbox.zip("sound.zip", [("mod.ron", manifest("frost", ""))]);
    let sound = std::fs::read(sandbox.path("sound.zip")).unwrap();
    let directory = sound.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    let with_byte = |offset: usize, byte: u8| {
        let mut zip = sound.clone();
        zip[directory + offset] = byte;
        zip
    };
    let (flags, method) = (8, 10);
    for (bytes, message) in [
        (with_byte(flags, 1), "has a password"),
        (with_byte(method, 14), "and not the usual Deflate: unpack it"),
        (sound[..directory].into(), "cut short or damaged"),
        (b"7z\xbc\xaf\x27\x1c\0\x04".into(), "this is a .7z file"),
    ] {
        sandbox.write("frost.zip", bytes);
        let refusal = refusal(&sandbox, "frost.zip");
        assert!(refusal.contains(message), "{refusal}");
    }
    // Windows uses Deflate64 for large files. A short text is the same in that as in Deflate.
    sandbox.write("frost.zip", with_byte(method, 9));
    sandbox.run(&["check", "frost.zip"]).exits(0);
    sandbox.zip("outer.zip", [("frost.zip", &sound)]);
    assert!(refusal(&sandbox, "outer.zip").contains("take `frost.zip` out of it"));
}

#[test]
fn names_in_a_zip_load_or_the_error_names_their_encoding() {
    let sandbox = sandbox();
    let check = |written: &str, stored: &[u8]| {
        let placeholder = "?".repeat(stored.len());
        let defs = format!(r#"[Enemy(id: "imp", script: "{written}.lua"), Enemy(id: "cub", script: "cub.lua")]"#);
        let script = format!("{placeholder}.lua");
        let requirer = format!("return require('./{written}')");
        let files =
            [("mod.ron", &*manifest("frost", "")), ("a.ron", &defs), ("cub.lua", &requirer), (&script, "return {}")];
        sandbox.zip("frost.zip", files);
        let mut zip = std::fs::read(sandbox.path("frost.zip")).unwrap();
        while let Some(start) = zip.windows(script.len()).position(|bytes| bytes == script.as_bytes()) {
            zip[start..start + stored.len()].copy_from_slice(stored);
        }
        sandbox.write("frost.zip", zip);
        sandbox.run(&["check", "frost.zip"])
    };
    check("\u{e9}p\u{e9}e", "e\u{301}pe\u{301}e".as_bytes()).exits(0);
    check("e\u{301}pe\u{301}e", "e\u{301}pe\u{301}e".as_bytes()).exits(0);
    check("\u{e9}p\u{e9}e", b"\x82p\x82e").exits(0);
    assert!(check("蝙蝠", b"\xf2\xf9\xf2\xf0").exits(1).stderr.contains("because the zip's file names are not UTF-8"));
}

#[test]
fn the_last_line_says_that_a_command_failed() {
    let sandbox = sandbox();
    sandbox.pack("typo", NEEDS_GAME, r#"[Enemy(id: "a", hpp: 1)]"#);
    for line in ["show game:bat.hp", "sim game:classic", "pack game -o a.zip", "new frost --for game", "check --json"] {
        let args: Vec<_> = line.split(' ').chain(["--mod", "typo"]).collect();
        let run = sandbox.run(&args).exits(1);
        assert!(run.stderr.ends_with("error: the packs have 1 error\n"), "{line}: {}", run.stderr);
    }
    let run = sandbox.run(&["test", "typo"]).exits(1);
    assert_eq!(run.stdout, "FAILED: the packs have 1 error, and 0 tests ran\n");
}

#[test]
fn test_takes_the_packs_that_check_takes() {
    let sandbox = sandbox();
    let case = |hp| format!("test.case('hp', function() test.equal(content.get('game:bat').hp, {hp}) end)");
    for (id, more, hp) in [("a", r#"needs: {"b": "*"}"#, 32), ("b", NEEDS_GAME, 16), ("c", NEEDS_GAME, 16)] {
        sandbox.pack(&format!("work/{id}"), more, DOUBLE);
        sandbox.write(&format!("work/{id}/a.test.luau"), case(hp));
    }
    for packs in [&["work/a", "work/b", "work/c"][..], &["work/c", "work/b", "work/a"], &["work"]] {
        sandbox.run(&[&["check"], packs].concat()).exits(0);
        let run = sandbox.run(&[&["test"], packs].concat()).exits(0);
        assert!(run.stdout.ends_with("3 tests: 3 passed, 0 failed\n"), "{}", run.stdout);
    }
    for command in ["check", "test"] {
        assert!(sandbox.run(&[command, "work/a", "work/c"]).exits(1).stderr.contains("`b`, which is missing"));
    }
    crate::support::copy(&sandbox.path("work"), &sandbox.path("home/mods"));
    assert_eq!(sandbox.run(&["test", "--json"]).exits(0).json()["passed"], 3);
}

#[test]
fn a_folder_and_every_sort_of_zip_give_the_same_hash() {
    let sandbox = sandbox();
    let manifest = manifest("frost", NEEDS_GAME);
    let defs = r#"[Enemy(id: "imp", like: "game:bat", script: "imp.lua")]"#;
    let files = [("mod.ron", &*manifest), ("foes/imp.ron", defs), ("foes/imp.lua", "return {}\n")];
    let inside = |folder: &str| files.map(|(name, text)| (format!("{folder}{name}"), text));
    inside("folder/").into_iter().chain(inside("unzipped/frost/")).for_each(|(name, text)| sandbox.write(&name, text));
    sandbox.zip("flat.zip", files);
    sandbox.zip("wrapped.zip", inside("frost-1.0/"));
    sandbox.zip("mac.zip", inside("frost/").into_iter().chain([("__MACOSX/frost/._mod.ron".into(), "\0\u{5}")]));
    sandbox.zip(
        "windows.zip",
        files.map(|(name, text)| (name.replace('/', "\\"), format!("\u{feff}{}", text.replace('\n', "\r\n")))),
    );
    let hash = |pack: &str| {
        let (root, mods) = (defs::Root::Disk(sandbox.path("root")), vec![sandbox.path(pack)]);
        defs::Library::open(&defs::Sources { root, mods, ..Default::default() }).content(None).unwrap().hash
    };
    let first = hash("folder");
    for pack in ["unzipped", "flat.zip", "wrapped.zip", "mac.zip", "windows.zip"] {
        assert_eq!(hash(pack), first, "{pack}");
    }
    sandbox.write("folder/foes/imp.lua", "return { 1 }\n");
    assert_ne!(hash("folder"), first);
}

#[test]
fn litter_is_ignored_and_odd_names_are_loaded() {
    let sandbox = sandbox();
    let pack = "home/mods/我的 mod";
    sandbox.write(&format!("{pack}/mod.ron"), manifest("mine", NEEDS_GAME));
    sandbox.write(&format!("{pack}/敌人 and more/蝙蝠.ron"), DOUBLE);
    sandbox.write(&format!("{pack}/notes.ron"), "// Nothing yet");
    sandbox.write(&format!("{pack}/empty.ron"), "");
    for litter in [".DS_Store", "._x.ron", "x.ron~", "x.ron.bak", "#x.ron#", ".x.ron.swp", ".git/x.ron", "../.DS_Store"]
    {
        sandbox.write(&format!("{pack}/{litter}"), b"\xff\0 not RON");
    }
    std::fs::create_dir(sandbox.path("home/mods/empty")).unwrap();
    let run = bat_hp(&sandbox, &[]).exits(0);
    assert_eq!((&run.json()["value"], &*run.stderr), (&json!(16), ""));
}

#[test]
fn a_broken_pack_leaves_the_others_loaded() {
    let sandbox = sandbox();
    sandbox.pack("home/mods/tough", NEEDS_GAME, DOUBLE);
    sandbox.pack("home/mods/broken", NEEDS_GAME, r#"[Patch(id: "game:bat", hp: 1), Enemy(id: ]"#);
    sandbox.write("home/mods/junk.zip", "not a zip");
    sandbox.write("home/mods/nameless/a.ron", "[]");
    let run = bat_hp(&sandbox, &[]).exits(1);
    assert_eq!(run.json()["value"], 16);
    assert!(run.stderr.contains("junk.zip") && run.stderr.contains("no `mod.ron`"), "{}", run.stderr);
    sandbox.run(&["check", "tough"]).exits(0);
}

#[test]
fn a_way_out_of_the_pack_is_refused() {
    let sandbox = sandbox();
    sandbox.zip("climber.zip", [("mod.ron", &*manifest("climber", "")), ("../beside.ron", "[]")]);
    assert!(refusal(&sandbox, "climber.zip").contains("leads out of the pack"));
    #[cfg(unix)]
    {
        sandbox.write("beside.lua", "return {}");
        sandbox.pack("linked", "", r#"[Enemy(id: "imp", script: "imp.lua")]"#);
        std::os::unix::fs::symlink("../beside.lua", sandbox.path("linked/imp.lua")).unwrap();
        assert!(refusal(&sandbox, "linked").contains("`imp.lua` is a link that leads out of the pack"));
    }
}

#[test]
fn a_zip_past_a_limit_is_refused() {
    let sandbox = sandbox();
    let manifest = ("mod.ron".to_owned(), manifest("big", ""));
    sandbox
        .zip("many.zip", (0..10_000).map(|number| (format!("{number}.txt"), String::new())).chain([manifest.clone()]));
    assert!(refusal(&sandbox, "many.zip").contains("limit of 10000 entries"));

    // Rewriting the stated size stands in for packing 256 MiB, and then for a zip that understates it.
    sandbox.zip("big.zip", [manifest, ("a.ron".into(), " ".repeat(1000))]);
    let mut zip = std::fs::read(sandbox.path("big.zip")).unwrap();
    let size_at = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    for (size, message) in [(257u32 << 20, "limit of 256 MiB"), (10, "`a.ron` can't be read")] {
        zip[size_at..size_at + 4].copy_from_slice(&size.to_le_bytes());
        sandbox.write("big.zip", &zip);
        assert!(refusal(&sandbox, "big.zip").contains(message), "{size}");
    }
}

#[test]
fn a_mods_text_cannot_drive_the_terminal() {
    let sandbox = sandbox();
    sandbox.pack("loud", "", "[Enemy(id: \"imp\", like: \"\u{1b}]0;title\u{7}\")]");
    let output =
        sandbox.command().args(["check", "loud"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(stderr.contains("title") && !stderr.contains("\u{1b}]") && !stderr.contains('\u{7}'), "{stderr:?}");
}
