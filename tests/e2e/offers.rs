//! Offers that coexist, orders, and stats whatever they are called.

use crate::{
    scene::{Scene, test_pack},
    support::Sandbox,
};
use sim::{Answer, Data, Order, Setup};

const RULES: &str = r#"
    local rules = {}
    function rules.start(self)
        world.seats[1]:offer("take", { kind = "standing", options = { 1, 2 } })
        self:after(0.1, "level")
    end
    function rules.level() world.seats[1]:offer("take", { kind = "level", options = { 10, 20 }, pauses = true }) end
    function rules.take(_, _, option) world.add_metric("taken", option) end
    function rules.any_order(_, _, name, data) world.add_metric(name, data or 1) end
    return rules"#;

fn scene() -> Scene {
    Scene::test(r#"Patch(id: "mode", script: "rules.luau")"#, &[("rules.luau", RULES)])
}

#[test]
fn a_standing_offer_does_not_hide_one_that_pauses() {
    let mut scene = scene();
    scene.step(60);
    assert_eq!((scene.world().tick, &*scene.world().seats[0].pending().unwrap().kind), (6, "level"));

    scene.input.answer = Some(Answer { offer: Some(1), option: 1 });
    scene.step(1);
    assert_eq!((scene.world().tick, scene.metric("taken")), (6, 2.0));
    // That offer has gone, so a second answer to it takes nothing.
    scene.input.answer = Some(Answer { offer: Some(1), option: 1 });
    scene.step(1);
    assert_eq!((scene.world().tick, scene.metric("taken")), (6, 2.0));
    scene.input.answer = Some(Answer::pending(0));
    scene.step(1);
    assert_eq!((scene.world().tick, scene.metric("taken")), (7, 12.0));
}

#[test]
fn an_order_past_a_limit_is_dropped() {
    let mut scene = scene();
    let order = |name: &str, data: Data| Order { name: name.into(), data };
    scene.input.orders = vec![order("nan", Data::Number(f64::NAN)), order("huge", "x".repeat(70_000).as_str().into())];
    scene.input.orders.extend(vec![order("sound", Data::Nil); 100]);
    scene.play(0.05);
    assert_eq!(["nan", "huge", "sound"].map(|name| scene.metric(name)), [0.0, 0.0, 14.0]);
}

#[test]
fn a_bot_sends_each_order_once_and_cannot_hold_up_a_match_by_answering_another_offer() {
    let bot = r#"return { think = function(self)
        if world.tick == 0 then self:order("hello", 5) end
        if self.pending and self.pending.kind == "level" then self:answer(2, 1) end
    end }"#;
    let defs = r#"Bot(id: "bot", script: "bot.luau", every: 1), Patch(id: "mode", script: "rules.luau", bot: "bot")"#;
    let sources = test_pack(defs, &[("rules.luau", RULES), ("bot.luau", bot)]);
    let mut scene = Scene::new(&sources, Setup { mode: "test:mode".into(), ..Setup::default() }.with_bots());
    scene.play(0.5);
    assert_eq!((scene.world().tick, scene.metric("hello"), scene.metric("taken")), (30, 5.0, 10.0));
}

#[test]
fn a_stat_is_reached_whatever_it_is_called_and_check_refuses_a_name_that_is_taken() {
    let sandbox = Sandbox::new();
    let defs = r#"[Stat(id: "aim", default: 1), Stat(id: "save", default: 2), Stat(id: "offers", default: 3),
        Stat(id: "age", default: 4), Enemy(id: "thing", hp: 10, aim: 5, age: 40)]"#;
    sandbox.pack("mine", "", defs);
    let tests = r#"test.case("stats", function()
        local thing, seat = world.spawn("thing"), world.seats[1]
        thing.save += 1
        world.set_stat(thing, "age", world.stat(thing, "age") + 1)
        test.equal({ thing.aim, thing.save, thing.offers, thing.age, world.stat(thing, "age") }, { 5, 3, 3, 0, 41 })
        seat:save("key", 7)
        test.equal({ seat:saved("key"), seat.offers, seat.aim }, { 7, {} })
        assert(not pcall(function() seat.offers = 1 end))
    end)"#;
    sandbox.write("mine/stats.test.luau", tests);
    assert_eq!(sandbox.run(&["test", "mine", "--json"]).json()["passed"], 1);

    let report = sandbox.run(&["check", "mine", "--json"]).exits(1).json();
    let [error] = &report["diagnostics"].as_array().unwrap()[..] else { panic!("{report}") };
    assert!(error["message"].as_str().unwrap().contains("`.age`") && error["line"] == 2, "{error}");
}

#[test]
fn any_entity_can_carry_waves() {
    let defs = r#"Prop(id: "nest", carries: {"young": (id: "brood")}), Prop(id: "stump"), Enemy(id: "grub", tags: ["brood"]),
        Waves(id: "brood", every: 1, waves: 2, margin: 5, groups: {"all": (tag: "brood", first: 1, period: 1, count: 3, more: 0)})"#;
    let mut scene = Scene::test(defs, &[]);
    scene.spawn("nest", space::Vec2::ONE);
    let stump = scene.spawn("stump", space::Vec2::ONE);
    scene.attach(stump, "brood", 1);
    scene.play(3.0);
    assert_eq!(scene.all("grub").len(), 12);
}
