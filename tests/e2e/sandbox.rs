//! No script can stop the game, reach outside it, or poison the world.

use crate::{
    scene::{Scene, test_pack},
    support::Sandbox,
};
use runtime::{Fault, KEYFRAME};
use space::vec2;

const DEFS: &str = r#"
    Enemy(id: "rogue", hp: 10, script: "rogue.luau"),
    Enemy(id: "dummy", hp: 1000000000),
    Enemy(id: "clock", script: "clock.luau"),"#;

const CLOCK: &str = r#"return { think = function() world.add_metric("ticks", 1) end }"#;

/// Plays `source` beside a script that counts ticks, and checks that play went on.
fn play_file(source: &str, ticks: u32) -> Scene {
    let mut scene = Scene::test(DEFS, &[("rogue.luau", source), ("clock.luau", CLOCK)]);
    scene.spawn("rogue", vec2(5.0, 5.0));
    scene.spawn("clock", vec2(50.0, 5.0));
    scene.step(ticks);
    assert_eq!(scene.metric("ticks"), f64::from(ticks));
    scene
}

/// A script whose `think` is `body`, on line 3.
fn thinking(body: &str) -> String {
    format!("local rogue = {{}}\nfunction rogue.think(self)\n{body}\nend\nreturn rogue")
}

#[track_caller]
fn assert_stopped(scene: &Scene, line: u32, cause: &str) {
    let [Fault { pack, file, line: at, message }] = scene.game.faults() else { panic!("{:?}", scene.game.faults()) };
    assert_eq!((&**pack, &**file, *at), ("test", "test/rogue.luau", line), "{message}");
    assert!(message.contains(cause), "{message}");
}

#[track_caller]
fn assert_refused(body: &str, cause: &str) {
    assert_stopped(&play_file(&thinking(body), 3), 3, cause);
}

#[test]
fn a_nul_is_not_taken_for_the_end_of_the_file() {
    assert_refused("-- \0", "NUL");
}

#[test]
fn endless_loops_are_stopped_wherever_they_hide() {
    assert_stopped(&play_file("\nwhile true do end", 3), 2, "work limit");
    for body in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "while true do xpcall(error, function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
        "table.sort({ 3, 2, 1 }, function() while true do end end)",
        "local list = table.create(100000, 1) while true do table.sort(list) end",
        "string.find(string.rep('a', 5000), '.-.-.-.-.-b')",
        "while true do world.find({}) end",
        "table.move({}, 1, 2^30, 2)",
        "table.move({}, -2^29, 2^29, 2)",
        "local list = table.create(100000, 1) while true do unpack(list) end",
        "local list = table.create(100000, 1) while true do table.insert(list, '1', 1) end",
        "local list = table.create(100000, 1) while true do table.find(list, 2) end",
        "local text = string.rep('a', 100000) while true do text:find('b') end",
        "local text = string.rep('a', 100000) while true do text:match('^a*()') end",
    ] {
        assert_refused(body, "work limit");
    }
}

#[test]
fn a_built_in_is_charged_only_for_what_it_does() {
    let long = "local list, text = table.create(50000, 'a'), string.rep('word ', 10000)";
    for body in [
        "local list = {} assert(pcall(table.insert, list, -1e9) and list[1] == -1e9)",
        "local list = { 1 } table.insert(list, -1e9, 2) assert(table.remove(list, -1e9) == nil)",
        "assert(string.rep('x', -1e9) == '' and string.rep('', 1e9) == '')",
        "assert(not pcall(table.create, -1e9) and #table.move({ 1 }, 1e9, 1, 1) == 1)",
        &format!("{long} for _ = 1, 9000 do assert(table.find(list, 'a') == 1) end"),
        &format!("{long} for _ = 1, 9000 do assert(table.concat(list, '', 2, 3) == 'aa' and unpack(list, 1, 2)) end"),
        &format!("{long} for at = 1, #text, 5 do assert(text:find(' ', at) == at + 4) end"),
        &format!("{long} for at = 1, #text, 5 do assert(text:match('^%a+', at) == 'word') end"),
        &format!("{long} for at = 1, #text, 5 do assert(not text:match('^%d', at)) end"),
        &format!("{long} local word, after = text:match('(%a+) ()', -5) assert(word == 'word' and after == 50001)"),
    ] {
        assert_eq!(play_file(&thinking(body), 1).game.faults(), [], "{body}");
    }
}

#[test]
fn a_script_that_runs_out_of_memory_goes_no_further() {
    let hoard = "local function hoard() local text = 'x' while true do text ..= text end end";
    for body in [
        "pcall(hoard)",
        "xpcall(hoard, function() world.add_metric('went on', 1) end)",
        "coroutine.resume(coroutine.create(hoard))",
        "pcall(table.sort, { 2, 1 }, hoard)",
        "pcall(function() return setmetatable({}, { __index = hoard }).field end)",
    ] {
        let scene = play_file(&thinking(&format!("{hoard} {body} world.add_metric('went on', 1)")), 2);
        let [fault] = scene.game.faults() else { panic!("{body}: {:?}", scene.game.faults()) };
        assert!(fault.message.contains("memory limit"), "{body}: {fault:?}");
        assert_eq!(scene.metric("went on"), 0.0, "{body}");
    }
}

#[test]
fn a_budget_trips_on_the_same_tick_every_time() {
    let source = thinking("world.add_metric('calls', 1) for _ = 1, world.tick * 1000000 do end");
    let scene = play_file(&source, 8);
    assert_stopped(&scene, 3, "work limit");
    assert_eq!(scene.metric("calls"), 5.0);
}

#[test]
fn many_cheap_calls_meet_the_limit_of_a_tick() {
    let source = thinking("for _ = 1, 1000000 do end world.add_metric('calls', 1)");
    let mut scene = Scene::test(DEFS, &[("rogue.luau", &source), ("clock.luau", CLOCK)]);
    for _ in 0..50 {
        scene.spawn("rogue", vec2(5.0, 5.0));
    }
    scene.step(2);
    assert_stopped(&scene, 3, "work limit");
    assert_eq!(scene.metric("calls"), 9.0);
}

#[test]
fn hoarding_memory_stops_only_the_hoarder() {
    for body in [
        "local text = 'x' while true do text ..= text end",
        "while true do table.insert(self.state, string.rep('x', 1000000) .. #self.state) end",
    ] {
        let scene = play_file(&thinking(body), 3);
        let [fault] = scene.game.faults() else { panic!("{:?}", scene.game.faults()) };
        assert!(&*fault.file == "test/rogue.luau" && fault.message.contains("limit"), "{fault:?}");
        assert!((2..=3).contains(&fault.line), "{fault:?}");
    }
}

#[test]
fn so_does_hoarding_it_in_the_world() {
    let body = "local text = string.rep('x', 60000) for _ = 1, 500 do world.spawn('dummy'):set('note', text) end";
    assert_stopped(&play_file(&thinking(body), 8), 3, "limit of 128 MiB");
}

#[test]
fn endless_spawning_and_recursion_are_stopped() {
    assert_refused("while true do world.spawn('dummy', { at = random.direction() * 1e4 }) end", "limit");
    assert_refused("local function down() return 1 + down() end down()", "stack overflow");
    assert_stopped(&play_file(&thinking("self:send('think')"), 3), 2, "trigger each other");
    let echo = "local rogue = {}\nfunction rogue.damaged(self)\nself:heal(1) self:hurt(1)\nend\n\
        function rogue.think(self) self:hurt(1) end return rogue";
    assert_stopped(&play_file(echo, 3), 2, "trigger each other");
}

#[test]
fn the_world_holds_no_more_than_its_limit_of_entities() {
    let scene =
        play_file(&thinking("for _ = 1, 60000 do world.spawn('dummy', { at = random.direction() * 1e5 }) end"), 6);
    assert_stopped(&scene, 3, "limit of 250000 live entities");
    assert_eq!(scene.world().entities().count(), 250_000);
}

#[test]
fn nothing_that_is_not_finite_gets_into_the_world() {
    for body in [
        "self.hp = 0 / 0",
        "self.speed = math.huge",
        "self.pos = vector.normalize(vector.zero)",
        "self:hurt(0 / 0)",
        "self:shove(vec(math.huge, 0))",
        "world.spawn('dummy', { stats = { radius = 0 / 0 } })",
        "world.set_metric('score', math.huge)",
        "self:set('key', { 0 / 0 })",
    ] {
        assert_refused(body, "NaN or infinity");
    }
    let extreme = "self.radius = 1e300 self.pos = vec(3e38, -3e38) self:shove(vec(3e38, 3e38)) self.mass = -1 \
        self:dash(vec(3e38, 1), 1e-30) self.heading = vec(3e38, 3e38) world.repel({}, 1e300) world.ray(self.pos, -self.pos)";
    let scene = play_file(&thinking(extreme), 5);
    assert_eq!(scene.game.faults(), []);
    assert!(scene.world().entities().all(|(id, _)| scene.at(id).is_finite()));
}

#[test]
fn a_handle_to_something_gone_is_safe() {
    let body = "local gone = world.spawn('dummy') gone:remove() local heir = world.spawn('dummy') \
        gone:hurt(5) gone:heal(5) gone:remove() gone.pos = vec(1, 1) gone.speed = 3 gone.team = 'x' gone:set('a', 1) \
        gone:shove(vec(1, 1)) gone.state.x = 1 gone.target = self self.target = gone world.seats[1].entity = gone \
        assert(not gone.alive and gone.hp == 0 and gone.pos == vector.zero and not gone:get('a') and not gone:is('dummy')) \
        assert(heir.alive and heir.hp == heir.max_hp and heir ~= gone)";
    assert_eq!(play_file(&thinking(body), 3).game.faults(), []);
}

#[test]
fn there_is_no_way_out() {
    let names = "{ os, io, debug, loadstring, load, getfenv, setfenv, collectgarbage, gcinfo, _G, buffer, newproxy }";
    assert_eq!(play_file(&thinking(&format!("assert(next({names}) == nil)")), 1).game.faults(), []);
    assert_refused("require('../../etc/passwd')", "leads out of the pack");
    assert_refused("require('./clok')", "did you mean `test/clock`");
    assert_refused("setmetatable({}, { __mode = 'k' })", "weak tables");
    assert_refused("assert(tostring({}) .. tostring(print) ~= 'tablefunction', 'no addresses')", "no addresses");
    for body in
        ["counter = 1", "math.pi = 3", "world.spawn = nil", "string.rep = nil", "self.def.hp = 1", "rogue.count = 1"]
    {
        assert_refused(body, "keep what changes in `self.state`");
    }
}

#[test]
fn state_that_a_snapshot_would_miss_is_caught() {
    let counter = "local rogue, bites = {}, 0\nfunction rogue.think() bites += 1 end\nreturn rogue";
    assert_stopped(&play_file(counter, KEYFRAME), 2, "`bites` belongs to the whole file");
    let table = "local rogue, seen = {}, {}\nfunction rogue.think() seen.x = 1 end\nreturn rogue";
    assert_stopped(&play_file(table, 1), 2, "self.state");
    assert_stopped(&play_file(&thinking("self.state.later = print"), KEYFRAME), 1, "holds a function");
    let guarded = "local seen = setmetatable({}, { __metatable = 1 })\nreturn { think = function() seen.x = 1 end }";
    assert_stopped(&play_file(guarded, 1), 2, "self.state");
    for kept in ["coroutine.create(print)", "coroutine.wrap(print)", "string.gmatch('a b', '%a')"] {
        let source = format!("local kept = {kept}\nreturn {{ think = function() return kept end }}");
        assert_stopped(&play_file(&source, 1), 1, "can't keep a coroutine");
    }
}

#[test]
fn slips_are_named_with_the_nearest_real_name() {
    assert_refused("print(self.sped)", "did you mean `speed`");
    assert_refused("self.age = 1", "`age` can't be set");
    assert_refused("world.spwan('dummy')", "did you mean `spawn`");
    assert_refused("world.spawn('dumy')", "did you mean `test:dummy`");
    assert_refused("world.find({ raduis = 5 })", "did you mean `radius`");
    assert_refused("self:after(1, 'thnk')", "did you mean `think`");
    assert_refused("self.hurt(5)", "`hurt`: expected an entity, but got a number");
    assert_refused("world.finish('won')", "not one of the mode's `outcomes`");
    assert_stopped(&play_file("local rogue = {}\n\nfunction rogue.think(\nreturn", 1), 4, "Expected");
    assert_stopped(&play_file("local rogue = {}", 1), 1, "returning its table of handlers");
    assert_stopped(&play_file("\nworld.spawn('dummy')", 1), 2, "no world while a file loads");
    assert_stopped(&play_file("\nreturn require('./rogue')", 1), 2, "requires itself");
}

#[test]
fn a_bot_can_only_give_input() {
    let defs = r#"Bot(id: "bot", script: "rogue.luau"), Patch(id: "mode", bot: "bot")"#;
    let sources = test_pack(defs, &[("rogue.luau", &thinking("world.finish('over')"))]);
    let mut scene = Scene::new(&sources, sim::Setup { mode: "test:mode".into(), ..Default::default() }.with_bots());
    scene.step(2);
    assert_stopped(&scene, 3, "can't change the world");
}

#[test]
fn sim_reports_a_failed_script_and_plays_on_unless_it_is_the_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("bad/bad.lua", "return {\n start = function() print('\\27[2J') error('boom') end }");
    for (patch, seconds) in [(r#"id: "night:bat""#, 40.0), (r#"id: "night:classic""#, 0.0)] {
        sandbox.pack("bad", r#"needs: {"night": "*"}"#, &format!(r#"[Patch({patch}, script: "bad.lua")]"#));
        let run = sandbox.run(&["sim", "night:classic", "--mod", "bad", "--seconds", "40", "--json"]).exits(1);
        let report = &run.json()["runs"][0];
        assert_eq!((report["seconds"].as_f64(), report["outcome"].as_str()), (Some(seconds), Some("unfinished")));
        let error = &report["script_errors"][0];
        assert_eq!((&error["pack"], &error["line"], &error["message"]), (&"bad".into(), &2.into(), &"boom".into()));
        assert!(sandbox.path(error["file"].as_str().unwrap()).is_file());
        assert!(!run.stderr.contains('\x1b'), "{}", run.stderr);
    }
}

#[test]
fn check_runs_each_top_level_and_knows_the_handlers() {
    let sandbox = Sandbox::new();
    sandbox.pack("bad", "", r#"[Enemy(id: "a", script: "a.lua"), Enemy(id: "b", script: "b.lua")]"#);
    sandbox.write("bad/a.lua", "\n\nerror('boom')");
    sandbox.write("bad/b.lua", "local b = {}\nfunction b.strat(self) end\nreturn b");
    let report = sandbox.run(&["check", "bad", "--json"]).exits(1).json();
    let found: Vec<_> = report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["line"], it["message"]))
        .collect();
    assert_eq!(found, [r#"3 "boom""#, r#"2 "there is no handler `strat`: did you mean `start`?""#]);
}

#[test]
fn check_covers_the_scripts_of_one_mode_and_spares_helpers_that_are_used() {
    let sandbox = Sandbox::new();
    let defs = r#"[Patch(id: "night:bat", mode: "night:classic", script: "a.lua"), Prop(id: "b", script: "b.lua")]"#;
    sandbox.pack("bad", r#"needs: {"night": "*"}"#, defs);
    sandbox.write("bad/a.lua", "require('./b').tough()\nerror('boom')");
    sandbox.write("bad/b.lua", "local b = {}\nfunction b.tough() end\nreturn b");
    let found = &sandbox.run(&["check", "bad", "--json"]).exits(1).json()["diagnostics"];
    assert_eq!((&found[0]["message"], found.get(1)), (&"boom".into(), None));
}

#[test]
fn slips_in_ron_and_in_scripts_come_in_one_run() {
    let sandbox = Sandbox::new();
    sandbox.pack("bad", "", r#"[Enemy(id: "a", sped: 1, script: "a.lua"), Enemy(id: "b", script: "b.lua")]"#);
    sandbox.write("bad/a.lua", "return { strat = function() end }");
    sandbox.write("bad/b.lua", "error({})");
    let stderr = sandbox.run(&["check", "bad"]).exits(1).stderr;
    assert!(["`speed`", "`start`", "was given a table"].iter().all(|part| stderr.contains(part)), "{stderr}");
}

#[test]
fn garbage_beside_a_large_state_does_not_count_against_the_memory_limit() {
    let source = thinking("local list = {} for _ = 1, 100000 do list = { list } end self.state.list = list");
    let mut scene = Scene::test(DEFS, &[("rogue.luau", &source), ("clock.luau", CLOCK)]);
    scene.step(KEYFRAME - 2);
    scene.spawn("rogue", vec2(5.0, 5.0));
    scene.step(40);
    assert_eq!(scene.game.faults(), []);
}

#[test]
fn a_change_to_a_hit_or_an_offer_that_would_be_lost_is_an_error() {
    let hit = "function it.think(self) self:hurt(1) end";
    let offer = "function it.think() world.seats[1]:offer('think', { options = { 1 } }) end";
    let cases = [
        (hit, "before_damage(self, hit) hit.victim = world.match", "only the `amount` of a hit"),
        (hit, "before_damage(self, hit) hit.direction = vec(0, 1)", "only the `amount` of a hit"),
        (hit, "before_damage(self, hit) hit.amout = 0", "only the `amount` of a hit"),
        (hit, "damaged(self, hit) hit.amount = 0", "the hit has landed"),
        (offer, "before_offer(self, seat, offer) offer.option = { 2 }", "did you mean `options`?"),
    ];
    for (cause, handler, message) in cases {
        let scene = play_file(&format!("local it = {{}}\n{cause}\nfunction it.{handler} end\nreturn it"), 3);
        let [fault] = scene.game.faults() else { panic!("{handler}: {:?}", scene.game.faults()) };
        assert!(fault.message.contains(message) && fault.line == 3, "{fault:?}");
    }
}

#[test]
fn a_search_for_a_long_text_is_charged_before_it_begins() {
    let body = "string.find(string.rep('a', 4e6), string.rep('a', 2e6) .. 'b', 1, true)";
    let scene = play_file(&thinking(body), 2);
    assert!(scene.game.faults()[0].message.contains("work limit"), "{:?}", scene.game.faults());
}

#[test]
fn a_file_can_keep_many_closures_of_one_function() {
    let source = "local all = {} for at = 1, 50000 do all[at] = function() return at end end return { all = all }";
    assert_eq!(play_file(source, 2).game.faults(), []);
}
