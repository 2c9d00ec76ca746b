//! A whole match as bytes: writing it, reading it back, and comparing two.

use crate::{
    scene::{Scene, test_pack},
    support::Sandbox,
};
use defs::{Library, Sources};
use flate2::{Compression, write::GzEncoder};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use runtime::{KEYFRAME, Match, MatchState, Replay, SeatInputs, Timeline};
use sim::{Setup, ticks};
use space::vec2;
use std::{
    collections::BTreeSet,
    env, fs,
    io::{Read, Write},
    path::Path,
    process::Command,
    thread,
};

/// A script whose results depend on the order in which Lua walks a table, and so on that table's history.
const WALKER: &str = r#"
    local rules = {}
    function rules.start(self) self.state.marks, self.state.bag = {}, { keys = 1 } end
    function rules.think(self)
        local marks = self.state.marks
        marks[random.integer(100, 160)] = true
        marks[random.integer(100, 160)] = nil
        local place, sum = 0, 0
        for key in marks do place += 1 sum += place * key end
        world.add_metric("sum", sum)
    end
    function rules.pocket(self, keys) self.state.bag.keys = keys end
    function rules.signal(self, name, keys) rules.pocket(self, keys) end
    return rules"#;

fn walker() -> Sources {
    test_pack(r#"Enemy(id: "post", hp: 9), Patch(id: "mode", script: "rules.luau")"#, &[("rules.luau", WALKER)])
}

pub fn through_bytes(game: &Match) -> Match {
    let state = MatchState::from_bytes(&game.snapshot().state().to_bytes().unwrap()).unwrap();
    Match::restore(game.world.content.clone(), game.world.setup.clone(), state).unwrap()
}

fn bots_timeline(sources: &Sources, mode: &str) -> Timeline {
    let library = Library::open(sources);
    let content = library.content(Some(mode)).unwrap();
    Timeline::new(content, library.bundle(), Setup { mode: mode.into(), seed: 3, ..Setup::default() }.with_bots())
        .unwrap()
}

/// Plays until `tick` or the match's end, and returns the hash there.
fn play_to(timeline: &mut Timeline, tick: u32) -> u64 {
    while timeline.world().tick < tick && timeline.play(&SeatInputs::new()) {}
    assert_eq!(timeline.game.faults(), []);
    timeline.game.hash()
}

/// Writes a match of `seconds` at random ticks, and has a new process resume each copy.
///
/// Each copy is compared with the match that was left alone ten seconds later. With `GLOAMING_THOROUGH` set, there are
/// a hundred, and each is played to the end.
pub fn assert_resumes_anywhere(sources: &Sources, mode: &str, seconds: f64) {
    if let Some(folder) = env::var_os("GLOAMING_TEST_RESUME") {
        return resume_each(Path::new(&folder));
    }
    let is_thorough = env::var_os("GLOAMING_THOROUGH").is_some();
    let mut left_alone = bots_timeline(sources, mode);
    play_to(&mut left_alone, ticks(seconds));
    let end = left_alone.world().tick;
    let mut rng = Pcg32::seed_from_u64(1);
    let mut moments = BTreeSet::new();
    while moments.len() < if is_thorough { 100 } else { 12 } {
        moments.insert(rng.random_range(1..end));
    }
    let goal = |moment: u32| if is_thorough { end } else { end.min(moment + 600) };

    let sandbox = Sandbox::new();
    let mut written = bots_timeline(sources, mode);
    for &moment in &moments {
        play_to(&mut written, moment);
        written.excerpt().export(&sandbox.path(&format!("{moment}-{}", goal(moment)))).unwrap();
    }
    assert_eq!(play_to(&mut written, end), left_alone.game.hash(), "writing {mode} changed it");

    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    let output = child.env("GLOAMING_TEST_RESUME", sandbox.path("")).output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{stdout}{}", String::from_utf8_lossy(&output.stderr));
    let mut left_alone = bots_timeline(sources, mode);
    for moment in moments {
        let line = format!("{moment}-{} {:x}\n", goal(moment), play_to(&mut left_alone, goal(moment)));
        assert!(stdout.contains(&line), "{mode} went differently after tick {moment}");
    }
}

fn resume_each(folder: &Path) {
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        let mut timeline = Replay::open(&file.path()).unwrap().resume().unwrap();
        println!("{name} {:x}", play_to(&mut timeline, name.split_once('-').unwrap().1.parse().unwrap()));
    }
}

#[test]
fn classic_resumes_from_any_tick_in_a_new_process() {
    assert_resumes_anywhere(&Sources::bundled(), "night:classic", 3600.0);
}

#[test]
fn long_night_resumes_from_any_tick_in_a_new_process() {
    assert_resumes_anywhere(&Sources::bundled(), "night:long", 3600.0);
}

#[test]
fn a_hunt_resumes_from_any_tick_in_a_new_process() {
    assert_resumes_anywhere(&Sources::bundled(), "arena:hunt", 3600.0);
}

#[test]
fn the_lobby_resumes_from_any_tick_in_a_new_process() {
    assert_resumes_anywhere(&Sources::bundled(), "arena:lobby", 60.0);
}

#[test]
fn the_practice_room_resumes_from_any_tick_in_a_new_process() {
    assert_resumes_anywhere(&Sources::bundled(), "arena:practice", 60.0);
}

#[test]
fn a_script_that_depends_on_the_order_of_its_tables_resumes_from_any_tick_in_a_new_process() {
    assert_resumes_anywhere(&walker(), "test:mode", 30.0);
}

#[test]
fn every_example_goes_the_same_when_it_is_read_from_bytes_at_each_keyframe() {
    let all = Library::open(&Sources::bundled());
    let switches = all.packs().map(|pack| (pack.id().to_string(), true)).collect();
    let library = Library::open(&Sources { switches, ..Sources::bundled() });
    let hall = library.content(None).unwrap();
    let modes: Vec<_> = hall.all::<defs::ModeDef>().map(|(def, _)| hall[def].id.to_string()).collect();
    assert!(modes.len() > 8, "{modes:?}");
    for mode in modes {
        let setup = Setup { mode: mode.clone(), seed: 5, ..Setup::default() }.with_bots();
        let mut steady = Match::new(library.content(Some(&mode)).unwrap(), setup).unwrap();
        let mut restored = through_bytes(&steady);
        for _ in 0..8 * KEYFRAME {
            steady.step(&SeatInputs::new());
            restored.step(&SeatInputs::new());
            if restored.is_at_keyframe() {
                restored = through_bytes(&restored);
            }
        }
        let difference = restored.snapshot().state().first_difference(&steady.snapshot().state());
        assert_eq!((difference, restored.hash()), (None, steady.hash()), "{mode}");
    }
}

#[test]
fn two_states_are_compared_by_their_first_entity_and_field() {
    let mut scenes = [(); 2].map(|()| Scene::of(&walker(), "test:mode"));
    let posts = scenes.each_mut().map(|scene| [10.0, 50.0].map(|x| scene.spawn("post", vec2(x, 10.0))));
    let difference = |scenes: &[Scene; 2]| {
        let [own, other] = scenes.each_ref().map(|scene| scene.game.snapshot().state());
        let difference = own.first_difference(&other);
        assert_eq!(difference.is_some(), own.hash() != other.hash());
        difference.map(|difference| difference.to_string())
    };
    assert_eq!(difference(&scenes), None);

    scenes[1].game.edit(|world, hooks| world.signal(hooks, "pocket", &sim::Data::Number(4.0)));
    assert_eq!(difference(&scenes).unwrap(), "`state.bag.keys` of entity #0.1 (test:mode) is 1, and not 4");
    scenes[0].game.world.metrics.insert("score".into(), 2.0);
    assert_eq!(difference(&scenes).unwrap(), "`metrics.score` of the match is 2, and not absent");
    scenes[1].spawn("post", vec2(90.0, 10.0));
    assert!(difference(&scenes).unwrap().starts_with("`id` of entity #3.1 (test:post) is absent"));
    scenes[1].hurt(posts[1][1], 2.0);
    assert_eq!(difference(&scenes).unwrap(), "`hp` of entity #2.1 (test:post) is 9, and not 7");
    scenes[0].game.world.place(posts[0][0], vec2(11.0, 10.0));
    assert_eq!(difference(&scenes).unwrap(), "`position` of entity #1.1 (test:post) is [11, 10], and not [10, 10]");
}

#[test]
fn the_hash_is_the_same_beside_definitions_that_no_script_looks_at() {
    let unused = r#"[Stat(id: "aaa"), Enemy(id: "stranger", team: "strangers", chase: "weapon", speed: 5, aaa: 1)]"#;
    let files = [("mod.ron", r#"Mod(id: "aaa", name: "", version: "1.0.0")"#), ("defs.ron", unused)];
    let [plain, modded] = [walker(), walker().with_pack(files)].map(|sources| {
        let mut timeline = bots_timeline(&sources, "test:mode");
        (timeline.world().content.find("test:post"), play_to(&mut timeline, 1000))
    });
    assert!(plain.0 != modded.0 && plain.1 == modded.1);
}

#[test]
fn damaged_and_oversized_bytes_are_refused_by_name() {
    let scene = Scene::of(&walker(), "test:mode");
    let bytes = scene.game.snapshot().state().to_bytes().unwrap();
    let packed = |body: &[u8], times: usize| {
        let mut packer = GzEncoder::new(bytes[..8].to_vec(), Compression::fast());
        (0..times).for_each(|_| packer.write_all(body).unwrap());
        packer.finish().unwrap()
    };
    // The scripts' state with this many tables, each of which takes one byte.
    let with_tables = |count: u32| {
        let mut body = Vec::new();
        flate2::read::GzDecoder::new(&bytes[8..]).read_to_end(&mut body).unwrap();
        let list = body.windows(7).position(|it| it == b"\xa6tables").unwrap() + 7;
        let own = u32::from(body[list] - 0x90);
        let header = [&[0xdd][..], &(count + own).to_be_bytes(), &vec![0x90; count as usize]].concat();
        body.splice(list..=list, header);
        packed(&body, 1)
    };
    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 1;
    let cases = [
        (Vec::new(), "not the state of a match"),
        ([b"GLST\x63\0\0\0", &bytes[8..]].concat(), "from a newer version"),
        (bytes[..bytes.len() - 1].to_vec(), "is damaged"),
        (flipped, "is damaged"),
        (packed(&[0; 1 << 20], 129), "limit of 128 MiB"),
        // A list that claims four billion items, and an unknown field that nests without end.
        (packed(b"\x81\xa5world\x81\xa8entities\xdd\xff\xff\xff\xff", 1), "is damaged"),
        (packed(b"\x81\xa1x", 100_000), "is damaged"),
        (with_tables(3_000_000), "the scripts' state is damaged"),
        (with_tables(21_000_000), "the limit of 20000000 items"),
    ];
    for (bytes, cause) in cases {
        let error = MatchState::from_bytes(&bytes).err().unwrap();
        assert!(error.contains(cause), "no `{cause}` in {error}");
    }

    let mut scene = scene;
    scene.spawn("post", vec2(10.0, 10.0));
    let other = Scene::test("", &[]).world().clone();
    let error = Match::restore(other.content, other.setup, scene.game.snapshot().state()).err().unwrap();
    assert!(error.contains("entity #1.1: `test:post` is not an entity"), "{error}");
}

#[test]
fn a_refused_reload_changes_nothing() {
    let sources = |character: &str| {
        let defs = format!(r#"Character(id: "{character}"), Patch(id: "mode", script: "rules.luau")"#);
        test_pack(&defs, &[("rules.luau", WALKER)])
    };
    let renamed = Library::open(&sources("other")).content(Some("test:mode")).unwrap();
    let [steady, refused] = [false, true].map(|reloads| {
        let setup = Setup { mode: "test:mode".into(), ..Setup::default() }.with_character("test:own");
        let mut scene = Scene::new(&sources("own"), setup);
        scene.step(100);
        assert!(!reloads || scene.game.reload(renamed.clone()).is_err());
        scene.step(100);
        scene.game.hash()
    });
    assert_eq!(steady, refused);
}
