//! What a player of each release had on disk still opens, whole. `tests/fixtures/README.md` has the rule.

use super::*;
use crate::support::{copy, files_in, fixtures};
use runtime::Cheat;
use sim::{Data, Profile};
use std::{collections::BTreeSet, fs};

pub(super) const IF_UNRELEASED: &str =
    "If that version has not been released, `cargo test --test e2e write_the_fixtures -- --ignored`.";

/// A mode of each game that saves, by its pack.
const EARNERS: [(&str, &str); 3] = [("night", "night:long"), ("arena", "arena:hunt"), ("relic", "relic:vault")];

/// For each release, its name and a sandbox whose data folder is a copy of its own.
pub(super) fn releases() -> Vec<(String, Sandbox)> {
    let folders = fs::read_dir(fixtures()).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let open = |folder: fs::DirEntry| {
        let sandbox = Sandbox::new();
        copy(&folder.path(), &sandbox.path("home"));
        (folder.file_name().into_string().unwrap(), sandbox)
    };
    let all: Vec<_> = folders.map(open).collect();
    assert!(!all.is_empty());
    all
}

/// The ids and the scripts that a mod or a save can name.
fn names() -> BTreeSet<String> {
    let content = defs::Library::open(&Sources::bundled()).content(None).unwrap();
    let ids = content.defs().map(|(_, def)| format!("{} {}", def.id, def.kind));
    ids.chain(content.scripts.keys().filter(|path| path.starts_with("scripts/")).map(|path| format!("@{path}")))
        .collect()
}

/// Plays a short match of each game to its end, and returns the profile that a next one would begin with.
fn earn(sandbox: &Sandbox) -> Profile {
    let fall = r#"function it.start(self) self:after(30, "fall") end
        function it.fall() for _, seat in world.seats do if seat.entity then seat.entity.hp = 0 end end end"#;
    let patch = |mode| format!(r#"Patch(id: "{mode}", behaviours: {{"fall": (script: "fall.luau")}}),"#);
    sandbox.pack(
        "home/mods/fall",
        r#"needs: {"night": "*", "arena": "*"}"#,
        &format!("[{}]", ["night:long", "arena:hunt"].map(patch).concat()),
    );
    sandbox.write("home/mods/fall/fall.luau", script(fall));
    for (_, mode) in EARNERS {
        let mut player = Player::new(launch(sandbox, Some(mode), &[]));
        while player.world().outcome.is_none() {
            assert!(player.world().tick < 36_000 && player.log.is_empty(), "{mode} does not end: {:?}", player.log);
            player.fight_until(player.world().tick + 1);
        }
        player.wait(0.1);
        assert_eq!(player.log, [""; 0], "{mode}");
    }
    Profile::clone(&Player::in_classic(sandbox, &[]).world().setup.seats[0].profile)
}

#[test]
fn every_setting_is_still_obeyed() {
    for (release, sandbox) in releases() {
        let mut player = Player::in_classic(&sandbox, &[]);
        player.expect(&["The night is bitter"]);
        assert!(player.fullscreen && player.volume == 0.0 && player.app.language() == "zh", "{release}");
        assert!(player.world().content.packs.iter().any(|pack| &*pack.id == "bestiary"), "{release}");
        player.tap(Button::M);
        assert_eq!((player.volume, &player.log[..]), (0.25, &[][..]), "{release}");
    }
}

#[test]
fn every_save_is_read_whole_and_its_game_carries_on_from_it() {
    for (release, sandbox) in releases() {
        let on_disk = || files_in(&sandbox.path("home/saves"));
        let (files, old) = (on_disk(), Player::in_classic(&sandbox, &[]).world().setup.seats[0].profile.clone());
        let expected: Profile = serde_json::from_slice(&fs::read(sandbox.path("home/saves.json")).unwrap()).unwrap();
        assert_eq!((&*old, on_disk()), (&expected, files), "{release}");

        let carried_on = earn(&sandbox);
        EARNERS.iter().for_each(|(pack, _)| fs::remove_file(sandbox.path(&format!("home/saves/{pack}.ron"))).unwrap());
        let afresh = earn(&sandbox);
        for (pack, _) in EARNERS {
            assert!(old[pack].keys().all(|key| carried_on[pack].contains_key(key)), "{pack} of {release} lost a key");
            let builds_on = |(key, value): (&String, &Data)| carried_on[pack].get(key) != Some(value);
            assert!(
                afresh[pack].iter().any(builds_on),
                "{pack} no longer reads its save of {release}. {IF_UNRELEASED}"
            );
        }
    }
}

#[test]
fn every_mod_loads_and_passes_its_tests() {
    for (release, sandbox) in releases() {
        sandbox.run(&["check"]).exits(0);
        assert!(sandbox.run(&["test", "frost", "--json"]).exits(0).json()["passed"].as_u64() > Some(0), "{release}");
    }
}

#[test]
fn every_name_that_a_mod_or_a_save_could_use_is_still_there() {
    let names = names();
    for (release, sandbox) in releases() {
        let old = fs::read_to_string(sandbox.path("home/names.txt")).unwrap();
        let gone: Vec<_> = old.lines().filter(|name| !names.contains(*name)).collect();
        assert!(gone.is_empty(), "{release} had {gone:?}. {IF_UNRELEASED}");
    }
}

#[test]
#[ignore = "writes tests/fixtures, for a release"]
fn write_the_fixtures() {
    let (folder, sandbox) = (fixtures().join(env!("CARGO_PKG_VERSION")), Sandbox::new());
    let keep = |from: &Sandbox, name: &str| {
        fs::remove_dir_all(folder.join(name)).ok();
        copy(&from.path("home").join(name), &folder.join(name));
    };
    copy(&folder.join("mods"), &sandbox.path("home/mods"));
    let chosen = r#"(format: 1, data: {
        "volume": Number(0.25), "music": Number(0.5), "language": Text("zh"), "auto_pause": Bool(false),
        "packs": Table([(Text("bestiary"), Bool(true))]), "settings": Table([(Text("frost:weather"), Text("bitter"))]),
    })"#;
    sandbox.write("home/saves/base.ron", chosen);
    let mut player = Player::in_hall(&sandbox);
    [Button::F11, Button::M].into_iter().for_each(|key| player.tap(key));
    drop(player);
    let profile = earn(&sandbox);
    assert!(EARNERS.iter().all(|(pack, _)| !profile[*pack].is_empty()), "{profile:?}");
    keep(&sandbox, "saves");
    fs::write(folder.join("saves.json"), serde_json::to_string(&profile).unwrap() + "\n").unwrap();

    let alone = Sandbox::new();
    copy(&folder.join("mods/relic"), &alone.path("root/content/relic"));
    alone.write("home/saves/relic.ron", fs::read(folder.join("saves/relic.ron")).unwrap());
    record_a_match(&alone);
    keep(&alone, "replays");
    alone.run(&["replay", "--export", folder.join("shared.replay").to_str().unwrap()]).exits(0);
    fs::write(folder.join("names.txt"), names().into_iter().map(|name| name + "\n").collect::<String>()).unwrap();
}

/// With every sort of thing that a tape can hold.
fn record_a_match(sandbox: &Sandbox) {
    let mut player = Player::new(launch(sandbox, Some("relic:vault"), &["relic:rat.hp=7"]));
    player.app.event(Event::Pointer(vec2(900.0, 200.0)));
    player.fight_until(150);
    let digger = player.world().seats[0].entity().unwrap();
    player.session().cheat(Cheat::Spawn { id: "relic:rat".into(), at: vec2(500.0, 300.0), count: 40 });
    player.session().cheat(Cheat::Grant(digger, "relic:boots".into()));
    player.fight_until(350);
    player.drag("relic:rat.speed", 120.0);
    player.fight_until(500);
    player.seek(450);
    player.session().jump(500);
    player.arrive();
    player.fight_until(840);
    assert!(player.world().metrics["coins"] > 8.0 && player.log.is_empty(), "{:?}", player.log);
}
