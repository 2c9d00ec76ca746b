//! A bare id belongs to the pack of the file in which it is written, and a saved key to that of the running script.

use crate::support::Sandbox;

const TOOLS: &str = r#"
    local tools = { boss = "ogre" }
    function tools.spawn_bat() return world.spawn("bat") end
    function tools.spawn_safely() return select(2, pcall(world.spawn, "bat")) end
    function tools.spawn_by_parts() return world.spawn("ba" .. string.lower("T")) end
    function tools.spawn(id) return world.spawn(id) end -- As in spawn("imp").
    function tools.is_bat(thing) return thing:is("bat") end
    function tools.knows_imp() return content.has("imp") end
    function tools.call(callback) return callback() end
    function tools.hurt(victim) victim:hurt(1) end
    function tools.count_use() world.save("uses", 1) end
    function tools.remember(key) world.save(key, 2) end
    function tools.greeting() return text("greeting") end
    return tools"#;

/// Runs `body` as a test case of the pack `game`, which needs `kit`. Most ids are defined by both.
#[track_caller]
fn run_case(body: &str, files: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    let shared = r#"Enemy(id: "bat"), Enemy(id: "ogre"), Enemy(id: "rat")"#;
    sandbox.pack("kit", "", &format!(r#"[{shared}, Text(id: "greeting", text: "from the kit")]"#));
    sandbox.write("kit/tools.luau", TOOLS);
    let own = r#"Enemy(id: "imp", hp: 9, script: "imp.luau", params: {"summons": "ogre"}),
        Text(id: "greeting", text: "from the game"), Screen(id: "hud", script: "hud.luau", always: true)"#;
    sandbox.pack("game", r#"needs: {"kit": "*"}"#, &format!("[{shared}, {own}]"));
    sandbox.write("game/imp.luau", "return {}");
    sandbox.write("game/hud.luau", "return { draw = function() end }");
    for (name, source) in files {
        sandbox.write(name, source);
    }
    let case = format!("local tools = require('@kit/tools')\ntest.case('scope', function()\n{body}\nend)");
    sandbox.write("game/scope.test.luau", case);
    let run = sandbox.run(&["test", "game", "--mod", "kit"]).exits(0);
    assert!((run.stdout + &run.stderr).contains("1 passed"));
}

#[test]
fn an_id_in_a_required_file_is_of_that_files_pack() {
    run_case(
        "assert(tools.spawn_bat().id == 'kit:bat' and world.spawn('bat').id == 'game:bat')
        assert(tools.spawn_safely().id == 'kit:bat' and coroutine.wrap(tools.spawn_bat)().id == 'kit:bat')
        assert(tools.is_bat(world.spawn('kit:bat')) and not tools.is_bat(world.spawn('bat')))
        assert(content.has('imp') and not tools.knows_imp())
        assert(world.spawn(tools.boss).id == 'kit:ogre')",
        &[],
    );
    run_case("assert(tools.spawn_by_parts().id == 'kit:bat')", &[]);
}

#[test]
fn an_id_that_is_handed_to_a_required_file_stays_the_callers() {
    run_case(
        "local id = 'rat'
        assert(tools.spawn(id).id == 'game:rat')
        assert(tools.spawn('bat').id == 'game:bat')
        for _, id in { 'bat', 'imp' } do
            assert(tools.spawn(id).id == 'game:' .. id)
        end
        assert(tools.spawn(`og{string.lower('RE')}`).id == 'game:' .. string.lower('OGRE'))
        assert(tools.call(function() return world.spawn('bat') end).id == 'game:bat')",
        &[],
    );
}

#[test]
fn a_handler_keeps_its_own_ids_whoever_sets_it_off() {
    let imp = "local _ = require('@kit/tools')
        return { damaged = function(self) self:set('made', world.spawn(self.params.summons).id) end }";
    let body = "local imp = world.spawn('imp') tools.hurt(imp) assert(imp:get('made') == 'game:ogre')";
    run_case(body, &[("game/imp.luau", imp)]);
}

#[test]
fn texts_are_of_the_pack_that_writes_them_and_saved_keys_of_the_one_that_runs() {
    let hud = "local tools, ui = require('@kit/tools'), require('@scripts/ui/widgets')
        return { draw = function() return ui.label({ text = `{tools.greeting()}, {text('greeting')}` }) end }";
    run_case(
        "tools.count_use()
        assert(world.saved('uses') == 1 and world.saved('uses', 'kit') == nil)
        tools.remember('gold')
        assert(world.saved('gold') == 2 and world.saved('gold', 'kit') == nil)
        assert(table.find(test.draw(), 'from the kit, from the game'))",
        &[("game/hud.luau", hud)],
    );
}
