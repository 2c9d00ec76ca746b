//! Navigation as a pack's scripts use it, through `gloaming sim`.

use super::definitions;
use crate::support::{Run, Sandbox};
use serde_json::{Value, json};

/// A wall with a way round its foot, and a sealed cell at the top right.
const YARD: [&str; 6] = ["...#..#.", "...#..##", "...#....", "...#....", "........", "........"];

/// Plays ten seconds under `rules`, with `bot` in the first seat. Both are the bodies of a script that returns `it`.
fn play(rules: &str, bot: &str) -> Run {
    let sandbox = Sandbox::new();
    let mode =
        r#"script: "rules.luau", bot: "bot", outcomes: ["done"]), Bot(id: "bot", every: 0.1, script: "bot.luau""#;
    sandbox.pack("maze", "", &definitions(&YARD, mode));
    for (name, body) in [("rules", rules), ("bot", bot)] {
        sandbox.write(&format!("maze/{name}.luau"), format!("local it = {{}}\n{body}\nreturn it"));
    }
    sandbox.run(&["sim", "maze:play", "--mod", "maze", "--seconds", "10", "--json"])
}

fn result(rules: &str, bot: &str) -> Value {
    play(rules, bot).exits(0).json()["runs"][0].take()
}

const SEATED: &str = r#"
    function it.start(self)
        world.seats[1].entity = world.spawn("walker", { at = vec(20, 20) })
    end
    function it.think(self)
        local body = world.seats[1].entity
        if body.travel == "arrived" and vector.magnitude(body.pos - vec(180, 20)) <= 4 then
            world.finish("done")
        end
    end"#;

#[test]
fn a_bot_walks_by_its_seats_destination_and_its_questions_change_nothing() {
    let plain = result(SEATED, "function it.think(self) self.destination = vec(180, 20) end");
    assert_eq!((&plain["outcome"], &plain["stuck"]), (&json!("done"), &json!({ "recoveries": 0, "teleports": 0 })));
    let curious = "function it.think(self)
        self.destination = vec(180, 20)
        world.flee(self.entity, { random.spot(self.entity) })
        world.route(self.entity, random.spawns.spot(self.entity), random.number(50))
    end";
    assert_eq!(result(SEATED, curious)["hash"], plain["hash"]);
}

#[test]
fn a_bot_cannot_order_a_body_about() {
    let run = play(SEATED, "function it.think(self) self.entity:go_to(vec(180, 20)) end").exits(1);
    assert!(run.stderr.contains("bot.luau:2: screens and bots can't change the world"), "{}", run.stderr);
}

#[test]
fn rules_can_ask_the_way() {
    let rules = r#"function it.start(self)
        local body, sealed = world.spawn("walker", { at = vec(100, 20) }), vec(300, 20)
        local route = world.route(body, vec(180, 20))
        assert(#route == 3 and route[1] == vec(100, 180) and route[3] == vec(180, 20))
        assert(world.route_length(body, vec(180, 20)) == 400)
        assert(world.reachable(body, vec(180, 20)) and not world.reachable(body, sealed))
        assert(world.route_length(body, sealed) == nil and world.route(vec(60, 60), vec(200, 120), 130) == nil)
        assert(world.free_spot(vec(125, 60), 14) == vec(100, 60) and world.free_spot(body) == body.pos)
        assert(world.flee(vec(100, 180), { body }).x > 160 and world.flee(body, { sealed }) == nil)
        for _ = 1, 50 do
            assert(world.reachable(body, random.spot(body)) and random.spot(sealed) == sealed)
            assert(random.spot(body, 40).y <= 60)
        end
        body:remove()
        assert(world.route(body, sealed) == nil and not world.reachable(sealed, body) and random.spot(body) == nil)
        world.finish("done")
    end"#;
    assert_eq!(result(rules, "")["outcome"], "done");
}

#[test]
fn rules_can_send_a_body_after_another_and_stop_it() {
    let rules = r#"function it.start(self)
        self.state.hunter = world.spawn("walker", { at = vec(20, 20) })
        self.state.hunter:go_to(world.spawn("walker", { at = vec(180, 20) }), 90)
    end
    function it.think(self)
        local hunter = self.state.hunter
        if hunter.travel == "arrived" then
            assert(hunter.pos.x > 160 and math.abs(hunter.pos.y - 110) < 4, "it stops short, on the same side of the wall")
            hunter:go_to(nil)
            assert(hunter.travel == nil)
            world.finish("done")
        else
            assert(#hunter.waypoints > 0)
        end
    end"#;
    assert_eq!(result(rules, "")["outcome"], "done");
}

#[test]
fn the_report_counts_recoveries_and_teleports() {
    let rules = r#"function it.start(self)
        self.state.body = world.spawn("walker", { at = vec(20, 20) })
        self.state.body:go_to(vec(180, 20))
    end
    function it.think(self)
        self.state.body.pos = vec(20, 20)
        if world.time > 2 then world.finish("done") end
    end"#;
    assert_eq!(result(rules, "")["stuck"], json!({ "recoveries": 3, "teleports": 1 }));
}

#[test]
fn questions_are_charged_to_the_budget() {
    let rules = "function it.start(self) for _ = 1, 100000 do world.route(vec(100, 20), vec(180, 20)) end end";
    let run = play(rules, "").exits(1);
    assert!(run.stderr.contains("work limit"), "{}", run.stderr);
}
