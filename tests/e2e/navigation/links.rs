//! Links as content: written in RON or placed as objects, checked, reloaded and saved.

use crate::{
    scene::{Scene, test_pack},
    state::through_bytes,
    support::Sandbox,
};
use defs::{LinkDef, Sources};
use runtime::SeatInputs;
use space::vec2;

const ROOMS: &str = r#"size: Delete, legend: {'#': (solid: true)}, rows: ["   #   ", "   #   ", "   #   "]"#;

fn rooms(fields: &str) -> Sources {
    test_pack(&format!(r#"Patch(id: "field", {ROOMS}, {fields})"#), &[])
}

fn links(scene: &Scene) -> Vec<(String, LinkDef)> {
    scene.world().map.links().map(|(name, link)| (name.to_string(), link.clone())).collect()
}

#[test]
fn an_object_of_the_class_link_is_one() {
    let objects = r#"objects: {
        "ladder": (class: "link", at: (20, 20), properties: {"to": "top", "both_ways": true, "only": "red", "cost": 3}),
        "top": (at: (260, 100)),
    }"#;
    let link = LinkDef { both_ways: true, only: Some("red".into()), cost: Some(3.0), ..LinkDef::default() };
    let expected = LinkDef { from: (20.0, 20.0), to: (260.0, 100.0), ..link };
    assert_eq!(links(&Scene::of(&rooms(objects), "test:mode")), [("ladder".into(), expected)]);
}

#[test]
fn check_names_what_is_wrong_with_a_link() {
    for (fields, message) in [
        (r#"links: {"a": (from: (20, 20), to: (900, 20))}"#, "`to` is outside the map"),
        (r#"links: {"a": (from: (20, 20), to: (60, 20), cost: -2)}"#, "can't be below 0"),
        (r#"objects: {"a": (class: "link", at: (20, 20))}"#, "object `a`: a link needs a property `to`"),
        (r#"objects: {"a": (class: "link", at: (20, 20), properties: {"to": "b"})}"#, "`b`, which is no object"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.pack("mod", "", &format!(r#"[Map(id: "map", size: (400, 400), {fields})]"#));
        let said = sandbox.run(&["check", "./mod"]).exits(1).stderr;
        assert!(said.contains(message), "{said}");
    }
}

#[test]
fn a_reload_changes_the_links_of_the_map_and_keeps_those_of_scripts() {
    let gate = |x: u32| format!(r#"links: {{"gate": (from: (20, 20), to: ({x}, 20))}}"#);
    let mut scene = Scene::of(&rooms(&gate(60)), "test:mode");
    let own = LinkDef { from: (20.0, 100.0), to: (100.0, 100.0), only: Some("red".into()), ..LinkDef::default() };
    scene.game.world.set_link(&"own".into(), Some(own.clone())).unwrap();
    let is_joined = |scene: &Scene| {
        let (terrain, planner) = scene.world().ground(None);
        planner.reachable(terrain, vec2(20.0, 60.0), vec2(260.0, 60.0), 10.0)
    };
    assert!(!is_joined(&scene));
    scene.reload(&rooms(&gate(220)));
    assert!(is_joined(&scene));
    assert_eq!(links(&scene)[1], ("own".into(), own));
}

/// Walkers and chasers on a map whose doors, mud and links keep changing, among boulders.
const BUSTLE: &str = r#"
    local rules = {}
    local function anywhere() return world.free_spot(world.size * vec(random.number(), random.number()), 20) end
    function rules.start(self)
        for row = 0, 24 do
            if row % 8 ~= 3 then world.set_tile(vec(500, row * 40 + 20), '#') end
        end
        world.spawn("boulder", { at = vec(500, 460) })
        for index = 1, 30 do
            world.spawn(if index % 3 == 0 then "chaser" else "walker", { at = anywhere(), team = if index % 4 == 0 then "red" else nil })
        end
        world.spawn("bait", { at = vec(900, 100) })
    end
    function rules.think(self)
        for _, body in world.find({ tag = "walker" }) do
            if body.travel ~= "walking" then body:go_to(anywhere()) end
        end
        if world.tick % 20 == 0 then world.set_tile(anywhere(), random.pick({ '#', "m", " " })) end
        if world.tick % 90 == 0 then
            local link = { from = anywhere(), to = anywhere(), seconds = random.pick({ 0, 0.5 }), cost = 2 }
            link.only = if world.tick % 180 == 0 then "red" else nil
            world.set_link(`link {world.tick % 270}`, link)
        end
    end
    function rules.any_crossed(self) world.add_metric("crossings", 1) end
    return rules"#;

#[test]
fn a_busy_match_goes_the_same_when_it_is_read_from_bytes_after_every_few_ticks() {
    let defs = r#"Patch(id: "mode", script: "rules.luau"),
        Patch(id: "field", legend: {'#': (solid: true), 'm': (speed: 0.5)}),
        Character(id: "walker", tags: ["walker"], speed: 150, radius: 17),
        Enemy(id: "chaser", chase: "bait", speed: 150, radius: 20),
        Enemy(id: "boulder", radius: 18, mass: 1000000),
        Prop(id: "bait", tags: ["bait"])"#;
    let mut scene = Scene::test(defs, &[("rules.luau", BUSTLE)]);
    let mut restored = through_bytes(&scene.game);
    for tick in 0..900 {
        scene.step(1);
        restored.step(&SeatInputs::new());
        if tick % 7 == 0 {
            restored = through_bytes(&restored);
            assert_eq!(
                restored.snapshot().state().first_difference(&scene.game.snapshot().state()),
                None,
                "tick {tick}"
            );
        }
    }
    assert!(scene.metric("crossings") > 3.0);
}
