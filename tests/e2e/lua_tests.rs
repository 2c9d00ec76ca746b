//! `gloaming test`.

use crate::support::Sandbox;
use std::{fs, path::Path};

/// A pack `mine`, whose `boom` fails when it starts, with `tests` as its one test file.
fn with_tests(tests: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.pack("mine", r#"needs: {"night": "*"}"#, r#"[Prop(id: "boom", script: "boom.luau"), Action(id: "jump")]"#);
    sandbox.write("mine/boom.luau", "return { start = function()\n error('boom') end }");
    sandbox.write("mine/a.test.luau", tests);
    sandbox
}

#[test]
fn every_bundled_and_example_pack_passes_its_tests() {
    let examples = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("content/examples"));
    let examples = examples.into_iter().flatten().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["test", "--json"]).exits(0).json()["passed"].as_u64() > Some(0));
    for example in examples {
        let example = example.to_str().unwrap();
        assert!(sandbox.run(&["test", example, "--json"]).exits(0).json()["passed"].as_u64() > Some(0), "{example}");
        assert_eq!(sandbox.run(&["check", example]).exits(0).stderr, "", "{example}");
    }
}

/// Runs the pack of Lua tests in this folder of `tests`.
fn assert_passes(folder: &str) {
    let pack = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    let report = Sandbox::new().run(&["test", pack.to_str().unwrap(), "--json"]).exits(0).json();
    assert!(report["passed"].as_u64() > Some(0));
}

#[test]
fn the_api_does_what_its_reference_says() {
    assert_passes("api");
}

#[test]
fn bodies_find_their_way_as_the_manual_says() {
    assert_passes("navigation");
}

#[test]
fn the_stock_scripts_do_what_their_names_say() {
    assert_passes("library");
}

#[test]
fn a_case_sets_a_scene_and_gives_input() {
    let sandbox = with_tests(
        r#"
        local scene = { defs = 'Character(id: "runner", speed: 100)', saved = { best = 7 }, set = { "scene:dummy.hp=5" } }
        test.case("runs", scene, function()
            local runner = world.spawn("scene:runner", { at = vec(100, 100) })
            world.seats[1].entity = runner
            test.input({ movement = vec(1, 0), hold = { "jump" } })
            test.play(1)
            test.near(runner.pos, vec(200, 100), 0.1)
            test.equal({ world.seats[1]:holds("jump"), world.saved("best"), world.spawn("scene:dummy").hp }, { true, 7, 5 })
        end)
        test.case("starts afresh", function() test.equal({ world.tick, world.count("scene:dummy") }, { 0, 0 }) end)
        "#,
    );
    assert!(sandbox.run(&["test", "mine"]).exits(0).stdout.ends_with("2 tests: 2 passed, 0 failed\n"));
    assert_eq!(sandbox.run(&["test", "mine", "--only", "afresh", "--json"]).exits(0).json()["passed"], 1);
}

#[test]
fn each_failure_names_its_file_and_line_and_none_hangs() {
    let cases = [
        ("test.equal({ 1, 2 }, { 1, 3 })", "expected {1, 3}, but got {1, 2}"),
        ("test.near(0 / 0, 1)", "but got"),
        ("test.step() assert(false)", "assertion failed"),
        ("world.spawn('night:bta')", "did you mean `night:bat`?"),
        ("test.wait(function() return false end, 1)", "did not happen within 1 seconds"),
        ("test.answer(1)", "there is no option 1"),
        ("while true do pcall(function() while true do end end) end", "work limit"),
        ("while true do test.step(0) end", "limit of 432000 steps"),
        ("test.play(1e6)", "limit of 432000 steps"),
        ("coroutine.yield()", "pauses only through"),
    ];
    let lines = cases.map(|(code, _)| format!("test.case('it', function() {code} end)\n")).concat();
    let sandbox = with_tests(&(lines + "test.case('faulty', function() world.spawn('boom') end)"));
    let report = sandbox.run(&["test", "mine", "--json"]).exits(1).json();
    let expected = (1..).zip(cases).map(|(line, (_, message))| ("mine/a.test.luau", line, message));
    assert_eq!(report["failed"], cases.len() + 1);
    for (index, (file, line, message)) in expected.chain([("mine/boom.luau", 2, "boom")]).enumerate() {
        let error = &report["tests"][index]["errors"][0];
        assert_eq!((error["file"].as_str(), error["line"].as_u64()), (Some(file), Some(line)), "{error}");
        assert!(error["message"].as_str().unwrap().contains(message), "{error}");
    }
}

#[test]
fn a_broken_test_file_or_pack_fails() {
    let sandbox = with_tests("\ntest.case('it', { mdoe = 'x' }, function() end)");
    let stderr = sandbox.run(&["test", "mine"]).exits(1).stderr;
    assert!(stderr.contains("a.test.luau:2") && stderr.contains("did you mean `mode`?"), "{stderr}");
    sandbox.write("mine/defs.ron", "[Prop(id: 1)]");
    assert!(sandbox.run(&["test", "mine"]).exits(1).stderr.contains("defs.ron:1"));
}

#[test]
fn tests_play_no_part_in_a_match() {
    let sandbox = with_tests("return {}");
    let hash = || {
        sandbox.run(&["sim", "night:classic", "--mod", "mine", "--seconds", "1", "--json"]).json()["content"].clone()
    };
    let before = hash();
    sandbox.write("mine/a.test.luau", "return { 1 }");
    assert!(before.is_string() && hash() == before);
    sandbox.write("mine/boom.luau", "return require('./a.test')");
    assert!(sandbox.run(&["check", "mine"]).exits(1).stderr.contains("only tests can use"));
}

#[test]
fn a_test_can_draw_and_press_screens_and_a_broken_screen_fails_it() {
    let sandbox = Sandbox::new();
    let defs = r#"[Mode(id: "shop", map: "room", script: "shop.luau", screens: {"till": "till"}),
        Map(id: "room", size: (99, 99)), Screen(id: "till", script: "till.luau")]"#;
    sandbox.pack("mine", "", defs);
    sandbox.write(
        "mine/shop.luau",
        "return { start = function() world.seats[1]:offer('buy', { options = { 3, 8 }, pauses = true }) end,
            buy = function(_, _, price) world.add_metric('spent', price) end }",
    );
    sandbox.write(
        "mine/till.luau",
        "return { draw = function()
            assert(world.metric('broken') == 0, 'jammed')
            return { { text = `Spent {world.metric('spent')}` }, { press = function() app.answer(2) end, { text = 'Buy' } } }
        end }",
    );
    sandbox.write(
        "mine/till.test.luau",
        "test.case('buys', { mode = 'shop' }, function() test.press('Buy') assert(table.find(test.draw(), 'Spent 8')) end)
        test.case('misses', { mode = 'shop' }, function() test.press('Sell') end)
        test.case('jams', { mode = 'shop' }, function() world.add_metric('broken', 1) test.draw() end)",
    );
    let run = sandbox.run(&["test", "mine"]).exits(1);
    assert!(run.stdout.ends_with("3 tests: 1 passed, 2 failed\n"), "{}{}", run.stdout, run.stderr);
    assert!(run.stderr.contains(r#"no button shows "Sell""#) && run.stderr.contains("jammed"), "{}", run.stderr);
}

#[test]
fn a_mod_reaches_the_saved_data_of_a_game_that_it_needs_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.pack("mine", r#"needs: {"arena": "*", "base": "*"}"#, "[]");
    sandbox.write(
        "mine/coins.test.luau",
        "test.case('pays', { mode = 'arena:hunt' }, function()
            world.save('coins', 1000, 'arena')
            world.match:send('conclude', 'survivors')
            test.equal({ world.saved('coins', 'arena'), world.saved('coins') }, { 1000 + world.metric('coins') })
            assert(world.metric('coins') > 0 and not pcall(world.saved, 'gold', 'night') and not pcall(world.save, 'muted', true, 'base'))
        end)",
    );
    assert_eq!(sandbox.run(&["test", "mine", "--json"]).exits(0).json()["passed"], 1);
}

#[test]
fn a_mode_that_is_misspelt_is_wrong_usage() {
    assert!(Sandbox::new().run(&["sim", "night:clasic"]).exits(2).stderr.contains("`night:classic`"));
}

#[test]
fn a_new_mod_is_for_the_game_and_not_its_lobby() {
    assert!(Sandbox::new().run(&["new", "mine", "--for", "arena"]).exits(0).stdout.contains("play arena:hunt"));
}

#[test]
fn a_test_can_draw_the_screens_of_each_bundled_game() {
    let sandbox = Sandbox::new();
    sandbox.pack("mine", r#"needs: {"arena": "*", "night": "*"}"#, "[]");
    sandbox.write(
        "mine/huds.test.luau",
        "for mode, clock in { ['night:classic'] = '00:02', ['night:long'] = '00:02', ['arena:hunt'] = '4:00' } do
            test.case(mode, { mode = mode }, function() test.play(2) assert(table.find(test.draw(), clock)) end)
        end",
    );
    assert_eq!(sandbox.run(&["test", "mine", "--json"]).exits(0).json()["passed"], 3);
}
