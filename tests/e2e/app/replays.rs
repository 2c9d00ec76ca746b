//! Recording matches, and what `gloaming replay` makes of the files.

use super::{rewind::both_games, *};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use runtime::{Cheat, Replay};
use std::{
    fs,
    io::{Read, Write},
    path::PathBuf,
};

fn last_replay(sandbox: &Sandbox) -> PathBuf {
    runtime::replay::newest(&sandbox.path("home/replays")).unwrap()
}

fn pack(text: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(text).unwrap();
    packer.finish().unwrap()
}

/// Records 400 ticks of Classic, and returns the lines of the file.
fn recorded(sandbox: &Sandbox) -> String {
    Player::in_classic(sandbox, &[]).fight_until(400);
    let mut text = String::new();
    GzDecoder::new(fs::File::open(last_replay(sandbox)).unwrap()).read_to_string(&mut text).unwrap();
    text
}

/// Verifies `bytes`, beside the store of files.
fn verify(sandbox: &Sandbox, bytes: &[u8]) -> crate::support::Run {
    sandbox.write("home/replays/other.replay", bytes);
    sandbox.run(&["replay", "home/replays/other.replay", "--verify", "--json"])
}

#[test]
fn a_replay_with_edits_cheats_and_a_rewind_verifies_in_a_new_process_after_its_content_has_gone() {
    let sandbox = Sandbox::new();
    let defs = |hp| format!(r#"[Action(id: "early_{hp}", buttons: [Q]), Enemy(id: "post", hp: {hp}, speed: 5)]"#);
    sandbox.pack("home/mods/any", "", &defs(1));
    for (round, mut player) in (2..).zip(both_games(&sandbox)) {
        player.fight_until(200);
        player.session().cheat(Cheat::Spawn { id: "any:post".into(), at: vec2(300.0, 300.0), count: 3 });
        sandbox.write("home/mods/any/defs.ron", defs(round));
        player.await_edit(|player| player.stat("any:post", Stat::HP) == Some(f64::from(round)));
        player.fight_until(500);
        player.drag("any:post.speed", 9.0);
        player.fight_until(700);
        player.seek(450);
        let hash = player.fight_until(900);
        drop(player);

        let elsewhere = Sandbox::new();
        elsewhere.write("root/content/.keep", "");
        sandbox.run(&["replay", "--export", elsewhere.path("shared").to_str().unwrap()]).exits(0);
        for run in
            [sandbox.run(&["replay", "--verify", "--json"]), elsewhere.run(&["replay", "shared", "--verify", "--json"])]
        {
            let report = run.exits(0).json();
            assert_eq!((&report["hash"], &report["summary"]["edits"]), (&format!("{hash:016x}").into(), &2.into()));
        }
        fs::copy(last_replay(&sandbox), elsewhere.path("bare")).unwrap();
        assert!(elsewhere.run(&["replay", "bare", "--verify"]).exits(1).stderr.contains("--export"));
    }
}

#[test]
fn verify_names_the_first_tick_that_differs() {
    let sandbox = Sandbox::new();
    let text = recorded(&sandbox);
    let line = text.lines().find(|line| line.contains(r#""tick":250,"#)).unwrap();
    let altered = text.replace(line, &line.replace("[1.0,0.0]", "[0.0,1.0]"));
    let run = verify(&sandbox, &pack(altered.as_bytes())).exits(1);
    assert!(run.json()["first_difference"] == 250 && run.stderr.contains("tick 250"), "{}", run.stderr);
}

#[test]
fn a_game_that_is_still_running_or_was_killed_has_its_replay() {
    let sandbox = Sandbox::new();
    let launch = Launch { record: Some(sandbox.path("live")), ..launch(&sandbox, Some("night:classic"), &[]) };
    let mut player = Player::new(launch);
    let hash = player.fight_until(120);
    player.await_edit(|_| Replay::open(&sandbox.path("live")).is_ok_and(|replay| replay.summary.seconds == 2.0));
    let report = sandbox.run(&["replay", "live", "--verify", "--json"]).exits(0).json();
    assert_eq!((&report["hash"], &report["summary"]["cut_short"]), (&format!("{hash:016x}").into(), &true.into()));

    let bytes = fs::read(sandbox.path("live")).unwrap();
    for length in (0..24).map(|part| bytes.len() * part / 24).chain(bytes.len() - 8..bytes.len()) {
        sandbox.write("cut", &bytes[..length]);
        let played = Replay::open(&sandbox.path("cut")).and_then(|replay| replay.verify());
        assert!(matches!(played, Ok(Ok(_))) || (played.is_err() && length < bytes.len() - 8), "{length}: {played:?}");
    }
}

#[test]
fn one_from_a_newer_version_shows_its_summary_and_names_its_release() {
    let sandbox = Sandbox::new();
    let text = recorded(&sandbox);
    let header = r#"{"format":1,"simulation":99,"release":"7.1.0","mode":"night:classic","seed":1,"more":0}"#;
    let other = format!("{header}\n{{\"Unknown\":1}}\n{}", text.split_once('\n').unwrap().1);
    let run = verify(&sandbox, &pack(other.as_bytes())).exits(1);
    assert!(run.stderr.contains("unfinished after 0:06") && run.stderr.contains("7.1.0 plays it"), "{}", run.stderr);
}

#[test]
fn damaged_and_oversized_files_are_refused_by_name() {
    let sandbox = Sandbox::new();
    let text = recorded(&sandbox);
    let with = |line: &str| pack(format!("{text}{line}\n").as_bytes());
    let cases = [
        (b"not gzip".to_vec(), "not a replay"),
        (with("{]"), "is damaged"),
        (with(r#"{"File":{"size":18446744073709551615}}"#), "limit of 512 MiB"),
        (with(&" ".repeat(33 << 20)), "limit of 32 MiB"),
        (with(&format!(r#"{{"Setup":{{"options":{}"#, r#"{"Table":[["Nil","#.repeat(100_000))), "is damaged"),
        (with(r#"{"Content":{"files":{"packs/night/x":"../../saves"},"sets":[]}}"#), "hash is damaged"),
        (with(r#"{"Content":{"files":{"packs/night/mod.ron":null},"sets":[]}}"#), "do not make the content"),
        (
            with(r#"{"Step":{"tick":0,"pulse":0,"said":[[4000000000,{}],[0,{"held":["night:bat","x"],"answer":9}]]}}"#),
            "differs",
        ),
    ];
    for (bytes, cause) in cases {
        let stderr = verify(&sandbox, &bytes).exits(1).stderr;
        assert!(stderr.contains(cause), "no `{cause}` in {stderr}");
    }
}

#[test]
fn a_watched_replay_seeks_both_ways_takes_no_input_and_pays_nothing() {
    let sandbox = Sandbox::new();
    install_prize(&sandbox, 700);
    let mut player = Player::in_classic(&sandbox, &[]);
    let hashes = [100, 650, 700].map(|tick| player.fight_until(tick));
    drop(player);
    fs::remove_dir_all(sandbox.path("home/saves")).unwrap();

    let mut viewer = Player::of(App::watch(&Replay::open(&last_replay(&sandbox)).unwrap()).unwrap());
    assert_eq!([650, 100].map(|tick| viewer.seek(tick)), [hashes[1], hashes[0]]);
    viewer.session().cheat(Cheat::Spawn { id: "night:bat".into(), at: Vec2::ZERO, count: 1 });
    viewer.app.event(Event::Down(Button::W));
    viewer.session().set_pace(16.0);
    viewer.wait(1.0);
    assert_eq!(viewer.hash(), hashes[2]);
    drop(viewer);
    assert!(!sandbox.path("home/saves").exists());
}

#[test]
fn the_last_twenty_matches_are_kept_with_each_file_stored_once() {
    let sandbox = Sandbox::new();
    let count = |folder| fs::read_dir(sandbox.path(folder)).unwrap().count();
    recorded(&sandbox);
    let stored = count("home/replays/files");
    (0..25).for_each(|old| sandbox.write(&format!("home/replays/last-{old}-night-classic.replay"), ""));
    sandbox.write("home/replays/favourite.replay", "");
    recorded(&sandbox);
    assert_eq!((count("home/replays"), count("home/replays/files")), (20 + ["files", "favourite"].len(), stored));
}

#[test]
fn one_that_was_renamed_to_keep_it_outlasts_its_content_and_twenty_more_matches() {
    let sandbox = Sandbox::new();
    let stored = || fs::read_dir(sandbox.path("home/replays/files")).unwrap().map(|file| file.unwrap().path());
    install_prize(&sandbox, 50);
    Player::in_classic(&sandbox, &[]).wait(1.0);
    fs::rename(last_replay(&sandbox), sandbox.path("home/replays/best.replay")).unwrap();
    fs::remove_dir_all(sandbox.path("home/mods/test")).unwrap();

    sandbox.write("home/replays/files/unused", "");
    for file in stored() {
        fs::File::options().write(true).open(file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    (0..20).for_each(|old| sandbox.write(&format!("home/replays/last-9000{old:02}-night-classic.replay"), ""));
    drop(Player::in_classic(&sandbox, &[]));
    assert!(stored().all(|file| !file.ends_with("unused")));
    sandbox.run(&["replay", "home/replays/best.replay", "--verify"]).exits(0);
}

/// A replay of Classic as a release with another simulation would have left it: its input leads elsewhere here.
fn from_another_simulation(sandbox: &Sandbox, change: impl Fn(&str) -> Option<String>) -> (Replay, [u64; 2]) {
    install_prize(sandbox, 2000);
    let mut player = Player::in_classic(sandbox, &["night:bat.xp=40"]);
    let hashes = [1200, 2000].map(|tick| player.fight_until(tick));
    drop(player);
    let mut text = String::new();
    GzDecoder::new(fs::File::open(last_replay(sandbox)).unwrap()).read_to_string(&mut text).unwrap();
    let text = text.replacen(r#""simulation":2"#, r#""simulation":0"#, 1);
    // The hero dies within seconds, and levels up on other ticks.
    let deadly = r#"["night:bat.xp=90","night:bat.damage=5000","night:bat.speed=400"]"#;
    let text = text.replace(r#"["night:bat.xp=40"]"#, deadly);
    let lines: String = text.lines().filter_map(change).map(|line| line + "\n").collect();
    sandbox.write("home/replays/other.replay", pack(lines.as_bytes()));
    (Replay::open(&sandbox.path("home/replays/other.replay")).unwrap(), hashes)
}

#[test]
fn one_from_another_simulation_is_put_back_at_each_checkpoint_and_ends_as_recorded() {
    let sandbox = Sandbox::new();
    let (replay, hashes) = from_another_simulation(&sandbox, |line| Some(line.into()));
    let mut viewer = Player::of(App::watch(&replay).unwrap());
    viewer.wait(0.1);
    viewer.expect(&["put back on the recorded match"]);
    viewer.session().set_pace(8.0);
    while !viewer.session().timeline().at_end() {
        assert!(viewer.world().outcome.is_none() && !viewer.sees("not what was recorded"), "{}", viewer.world().tick);
        viewer.frame(DT);
    }
    assert_eq!((viewer.world().outcome.as_deref(), viewer.hash()), (Some("win"), hashes[1]));
    assert_eq!(viewer.seek(1200), hashes[0]);

    let stderr = sandbox.run(&["replay", "home/replays/other.replay", "--verify"]).exits(1).stderr;
    assert!(stderr.contains("watched here but not verified") && stderr.contains("On tick 600, `"), "{stderr}");
}

#[test]
fn one_from_another_simulation_with_no_checkpoints_opens_whole_and_says_how_to_upgrade_it() {
    let sandbox = Sandbox::new();
    let (replay, _) = from_another_simulation(&sandbox, |line| (!line.starts_with(r#"{"State""#)).then(|| line.into()));
    assert_eq!((replay.summary.checkpoints, replay.summary.outcome.as_deref()), (0, Some("win")));
    let mut viewer = Player::of(App::watch(&replay).unwrap());
    viewer.play_until(|viewer| viewer.sees("is the first that differs"));
    viewer.expect(&["Gloaming 0.1.1 plays it exactly"]);

    let run = sandbox.run(&["replay", "home/replays/other.replay", "--export", "copy"]).exits(0);
    assert!(run.stdout.contains("the copy has no checkpoints") && run.stdout.contains("0.1.1"), "{}", run.stdout);
    assert_eq!(Replay::open(&sandbox.path("copy")).unwrap().summary.seconds, replay.summary.seconds);
}
