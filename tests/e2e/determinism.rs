//! A match is a function of its content, its setup and its input.

use crate::{
    scene::{Scene, test_pack},
    support::Sandbox,
};
use defs::Sources;
use runtime::{KEYFRAME, Match};
use sim::Setup;

fn hashes(more: &[&str]) -> Vec<String> {
    let args = [&["sim", "night:classic", "--runs", "3", "--seconds", "500", "--json"], more].concat();
    let report = Sandbox::new().run(&args).exits(0).json();
    report["runs"].as_array().unwrap().iter().map(|run| run["hash"].as_str().unwrap().into()).collect()
}

#[test]
fn sim_gives_the_same_hashes_in_any_process_on_any_jobs_and_instructions() {
    let first = hashes(&["--jobs", "1"]);
    assert!(first[0] != first[1] && first[1] != first[2]);
    assert_eq!(hashes(&["--jobs", "2"]), first);
    assert_eq!(hashes(&["--simd", "avx2"]), first);
    assert_eq!(hashes(&["--simd", "baseline"]), first);
    assert_eq!(hashes(&["--seed", "2"])[..2], first[1..]);
    assert_ne!(hashes(&["--set", "night:bat.speed=121"]), first);
}

/// Plays on with and without moving to a clone of the world and a new VM at every keyframe.
fn assert_rebuilding_changes_nothing(sources: &Sources, mode: &str, keyframes: u32) -> Scene {
    let setup = Setup { mode: mode.into(), seed: 7, ..Setup::default() }.with_bots();
    let (mut steady, mut rebuilt) = (Scene::new(sources, setup.clone()), Scene::new(sources, setup));
    let mut rebuilds = 0;
    while steady.world().tick < keyframes * KEYFRAME {
        assert_eq!((steady.game.faults(), &steady.world().outcome), (&[][..], &None));
        // Timing scripts, as the Mods screen does, must change nothing either.
        steady.game.take_script_times(&mut Default::default());
        steady.step(1);
        rebuilt.step(1);
        if rebuilt.game.is_at_keyframe() {
            assert_eq!(rebuilt.game.hash(), steady.game.hash(), "tick {}", steady.world().tick);
            rebuilt.game = Match::from(rebuilt.game.snapshot());
            rebuilds += 1;
        }
    }
    assert_eq!(rebuilds, keyframes);
    steady
}

#[test]
fn classic_goes_the_same_when_the_world_is_cloned_and_the_vm_rebuilt() {
    let scene = assert_rebuilding_changes_nothing(&Sources::bundled(), "night:classic", 120);
    assert!(scene.metric("level") > 5.0);
}

#[test]
fn so_does_a_script_that_depends_on_the_order_and_sharing_of_its_tables() {
    let script = r#"
        local rules = {}
        function rules.start(self)
            local shared = { turns = 0, far = math.huge }
            self.state.marks, self.state.one, self.state.other = {}, shared, shared
            shared.itself = shared
        end
        function rules.think(self)
            local marks = self.state.marks
            marks[world.spawn("dummy", { at = vec(random.number(900), 5) })] = true
            marks["name" .. random.integer(1, 50)] = random.chance(0.5) or nil
            marks[random.integer(1, 50)] = random.chance(0.5) or nil
            local place = 0
            for key in marks do
                place += 1
                if type(key) == "userdata" then
                    key:hurt(place)
                    marks[key] = key.alive or nil
                end
            end
            self.state.one.turns += 1
            world.set_metric("turns", self.state.other.itself.turns)
        end
        return rules"#;
    let defs = r#"Enemy(id: "dummy", hp: 300), Patch(id: "mode", script: "rules.luau")"#;
    let scene = assert_rebuilding_changes_nothing(&test_pack(defs, &[("rules.luau", script)]), "test:mode", 4);
    assert_eq!(scene.metric("turns"), f64::from(4 * KEYFRAME));
}
