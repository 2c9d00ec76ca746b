//! A match that moves from map to map. `tests/api/travel.test.luau` has what scripts see of it.

use crate::{
    scene::{Scene, assert_near, test_pack},
    state::{assert_resumes_anywhere, through_bytes},
};
use defs::{Library, Sources};
use sim::{MapChange, Setup};
use space::vec2;

/// Two maps of different sizes and terrains. On each, a wall stands between the hero's places and the hound's.
const FLOORS: &str = r##"
    Patch(id: "mode", map: "upper", script: "rules.luau", bot: "walker"),
    Map(
        id: "upper", rows: ["      ", "  ##  ", "  #~  ", "      "], script: "floor.luau",
        legend: {'#': (solid: true), '~': (speeds: {"heroes": 0.5, "hounds": 0})},
    ),
    Map(
        id: "lower", tile_size: 30, script: "floor.luau", legend: {'#': (solid: true)},
        rows: ["            ", "     #      ", "     #      ", "     #      ", "     #      ", "     #      "],
    ),
    Character(id: "hero", team: "heroes", tags: ["prey"], hp: 100, speed: 80, radius: 10),
    Enemy(id: "hound", team: "hounds", chase: "prey", speed: 200, radius: 10),
    Bot(id: "walker", script: "bot.luau", every: 0.5),"##;

const FLOOR: &str = "return { start = function()
    world.add_metric('starts', 1)
    world.spawn('hound', { at = world.size - vec(20, 20) })
end }";

/// It chooses where to go once, as it starts.
const BOT: &str = "return {
    start = function(self) self.state.goal = vec(world.size.x - 20, 20) end,
    think = function(self) self.destination = self.state.goal end,
}";

/// Rules that go to the other map every `seconds`.
fn floors(seconds: f64, defs: &str) -> Sources {
    let rules = format!(
        "return {{
            start = function(self)
                world.seats[1].entity = world.spawn('hero', {{ at = vec(20, 140) }})
                self:every({seconds}, 'climb')
            end,
            climb = function()
                world.set_map(if world.map == 'test:upper' then 'lower' else 'upper', {{ at = vec(20, 140) }})
            end,
        }}"
    );
    test_pack(defs, &[("rules.luau", &rules), ("floor.luau", FLOOR), ("bot.luau", BOT)])
}

fn on_the_lower_floor() -> Scene {
    let mut scene = Scene::of(&floors(6.0, FLOORS), "test:mode");
    scene.play(6.0);
    assert_eq!(scene.world().map.id(), scene.def("lower"));
    scene
}

#[test]
fn chasers_find_their_way_round_the_new_walls() {
    let mut scene = on_the_lower_floor();
    scene.play(4.0);
    let [hound] = scene.all("hound")[..] else { panic!("only the lower floor's hound is left") };
    assert!(scene.at(hound).distance(scene.at(scene.player())) < 25.0);
}

#[test]
fn a_bot_starts_again_and_walks_the_new_map() {
    let defs = FLOORS.replace(r#"chase: "prey","#, "");
    let setup = Setup { mode: "test:mode".into(), ..Setup::default() }.with_bots();
    let mut scene = Scene::new(&floors(7.2, &defs), setup);
    scene.play(7.4);
    assert_eq!(scene.at(scene.player()), vec2(20.0, 140.0), "it does not set out for the last map's goal");
    scene.play(6.5);
    assert_near(scene.at(scene.player()).distance(vec2(340.0, 20.0)), 0.0, 5.0);
}

#[test]
fn a_run_resumes_from_any_tick() {
    assert_resumes_anywhere(&floors(1.25, FLOORS), "test:mode", 12.0);
}

#[test]
fn a_move_that_waits_is_part_of_the_state() {
    let mut scene = Scene::of(&floors(60.0, FLOORS), "test:mode");
    let before = scene.game.hash();
    let change = MapChange { at: Some(vec2(45.0, 45.0)), keep: scene.all("hound"), seed: Some(1) };
    scene.game.world.set_map(scene.def("lower"), change).unwrap();
    assert_ne!(scene.game.hash(), before);
    let mut copy = Scene { game: through_bytes(&scene.game), input: scene.input.clone() };
    scene.play(1.0);
    copy.play(1.0);
    assert_eq!((copy.game.hash(), copy.all("hound").len()), (scene.game.hash(), 2));
}

#[test]
fn a_reload_edits_the_map_that_the_match_is_on_and_may_not_delete_it() {
    let mut scene = on_the_lower_floor();
    let edited = format!(r#"Enemy(id: "ant"), {}"#, FLOORS.replace("tile_size: 30", "tile_size: 50"));
    assert!(scene.reload(&floors(6.0, &edited)).is_empty());
    assert_eq!((scene.world().map.size(), scene.metric("starts")), (vec2(600.0, 300.0), 2.0));

    let renamed = floors(6.0, &FLOORS.replace(r#"id: "lower""#, r#"id: "cellar""#));
    let refusal = scene.game.reload(Library::open(&renamed).content(Some("test:mode")).unwrap()).unwrap_err();
    assert_eq!(refusal.to_string(), "`test:lower` is not a map any more, but the match is on it");
    scene.play(6.0);
    assert_eq!(scene.world().map.id(), scene.def("upper"));
}

#[test]
fn the_rules_can_choose_the_map_as_they_start() {
    let defs = r#"Patch(id: "mode", script: "rules.luau"), Map(id: "deep", size: (80, 80))"#;
    let scene = Scene::test(defs, &[("rules.luau", "return { start = function() world.set_map('deep') end }")]);
    assert_eq!((scene.world().map.id(), scene.world().tick), (scene.def("deep"), 0));
}

#[test]
fn a_move_is_charged_by_the_size_of_the_map() {
    let defs = r#"Patch(id: "mode", script: "rules.luau"), Map(id: "vast", size: (40000, 40000))"#;
    for (map, faults) in [("field", 0), ("vast", 1)] {
        let rules = format!("return {{ start = function() for _ = 1, 6 do world.set_map('{map}') end end }}");
        assert_eq!(Scene::test(defs, &[("rules.luau", &rules)]).game.faults().len(), faults);
    }
}

#[test]
fn an_object_that_cannot_be_spawned_is_reported_and_the_rest_of_its_map_starts() {
    let defs = r#"Prop(id: "flag", script: "count.luau"),
        Map(id: "camp", size: (100, 100), script: "count.luau", objects: {
            "a": (class: "flag", at: (10, 10)),
            "b": (class: "flag", at: (20, 10), properties: {"team": "late"}),
            "c": (class: "flag", at: (30, 10)),
        })"#;
    let mut scene =
        Scene::test(defs, &[("count.luau", "return { start = function() world.add_metric('starts', 1) end }")]);
    for team in 0.. {
        if scene.game.world.teams.find_or_add(&format!("team{team}")).is_err() {
            break;
        }
    }
    let camp = scene.def("camp");
    scene.game.world.set_map(camp, MapChange::default()).unwrap();
    scene.step(1);
    assert_eq!((scene.all("flag").len(), scene.world().metrics["starts"]), (2, 3.0));
    let [fault] = scene.game.faults() else { panic!("there is one fault") };
    let said = fault.diagnostic(&scene.world().content).to_string();
    assert!(said.contains("test:camp") && said.contains("object `b`: the limit of 256 teams"), "{said}");
}
