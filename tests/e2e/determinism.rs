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

/// Lua that walks the table `set`, and mixes the order of its values into the metric `order`.
const MIX_ORDER: &str = "
    local mixed = self.state.mixed or 0
    for _, number in set do mixed = (mixed * 31 + number) % 1000003 end
    self.state.mixed = mixed
    world.set_metric('order', mixed)";

#[test]
fn so_does_one_that_walks_a_table_whose_keys_are_tables_and_functions() {
    let script = format!(
        r#"
        local constants = {{ {{}}, {{}}, {{}}, function() end, math.sin, math, world.spawn }}
        local rules = {{}}
        function rules.think(self)
            self.state.kept = self.state.kept or {{ {{}}, {{}}, {{}} }}
            local set = {{ name = 1, [{{}}] = 2, [coroutine.create(print)] = 3, [function() end] = 4 }}
            -- A new VM meets the definitions, and loads the other file, at another point than the first one did.
            local lists = {{ constants, self.state.kept, content.list({{ kind = "Enemy" }}), require("./late") }}
            for _ = 1, 30 do
                set[random.pick(random.pick(lists))] = random.integer(1, 1000)
            end
            {MIX_ORDER}
        end
        return rules"#
    );
    let files = [("rules.luau", &*script), ("late.luau", "return { {}, {}, content.get('one') }")];
    let sources = test_pack(r#"Enemy(id: "one"), Enemy(id: "two"), Patch(id: "mode", script: "rules.luau")"#, &files);
    assert!(assert_rebuilding_changes_nothing(&sources, "test:mode", 3).metric("order") > 0.0);
}

#[test]
fn the_moment_of_a_collection_does_not_change_the_order_of_a_table() {
    let order_beside_garbage = |megabytes: u32| {
        let script = format!(
            "return {{ think = function(self)
                local set, keys = {{}}, {{}}
                for number = 1, 80 do keys[number] = if number > 40 then {{}} else `key{{number}}` end
                for number = 1, 80 do set[keys[number]] = number end
                for number = 1, 80, 2 do set[keys[number]] = nil end
                for count = 1, {megabytes} do local _ = string.rep('x', 1000000 + count) end
                for number = 79, 1, -2 do set[keys[number]] = number end
                {MIX_ORDER}
            end }}"
        );
        let mut scene = Scene::test(r#"Patch(id: "mode", script: "rules.luau")"#, &[("rules.luau", &script)]);
        scene.step(1);
        assert_eq!(scene.game.faults(), []);
        scene.metric("order")
    };
    assert_eq!(order_beside_garbage(70), order_beside_garbage(0));
}
