//! New content under a running match.

use crate::scene::{Scene, assert_near, test_pack};
use space::vec2;

const COUNTER: &str = "return { start = function(self) self.state.count = 0 world.add_metric('starts', 1) end,
    think = function(self) self.state.count += self.params.by world.set_metric('count', self.state.count) end }";

#[test]
fn what_lives_takes_the_new_values_and_scripts_keep_their_state() {
    let pack = |before: &str, hp: u32, cooldown: u32, by: u32| {
        let defs = format!(
            r#"{before} Enemy(id: "bat", hp: {hp}, carries: {{"a": (id: "fang")}}, script: "count.luau", params: (by: {by})),
            Weapon(id: "fang", cooldown: {cooldown})"#
        );
        test_pack(&defs, &[("count.luau", COUNTER)])
    };
    let mut scene = Scene::of(&pack("", 8, 4, 1), "test:mode");
    let bat = scene.spawn("bat", vec2(50.0, 50.0));
    scene.hurt(bat, 2.0);
    scene.step(61);
    // Whatever is defined earlier moves every index.
    assert!(scene.reload(&pack(r#"Stat(id: "luck", default: 1), Enemy(id: "ant"),"#, 12, 8, 100)).is_empty());
    let fang = scene.world().attachment(scene.carried(bat, "fang").unwrap()).unwrap();
    assert_near(fang.seconds_to_ready(), 6.0, 0.001);
    scene.step(1);
    assert_eq!((scene.hp(bat), scene.metric("count"), scene.metric("starts")), (9.0, 161.0, 1.0));
    assert_eq!((scene.all("bat"), scene.stat(bat, "luck")), (vec![bat], 1.0));
}

#[test]
fn a_definition_deleted_while_it_lives_leaves_with_a_notice() {
    let mut scene = Scene::test(r#"Enemy(id: "bat", team: "a"), Enemy(id: "rat", team: "a"), Status(id: "wet")"#, &[]);
    let [_, rat] = ["bat", "rat"].map(|id| scene.spawn(id, vec2(50.0, 50.0)));
    scene.attach(rat, "wet", 1);
    let notices = scene.reload(&test_pack(r#"Enemy(id: "rat", team: "b")"#, &[]));
    assert_eq!(notices, ["test:bat left the match", "test:wet left the match"]);
    scene.play(1.0);
    assert_eq!((scene.world().entities().count(), scene.world().carried(rat)), (2, &[][..]));
    assert_eq!(scene.world().team_of(rat.into()), scene.world().teams.find("b"));
}

#[test]
fn a_wall_drawn_over_a_body_moves_it_to_a_free_cell() {
    let mut scene = Scene::test(r#"Enemy(id: "bat")"#, &[]);
    let bat = scene.spawn("bat", vec2(20.0, 20.0));
    let walled = r##"Enemy(id: "bat"), Patch(id: "field", rows: ["#", "#"], legend: {'#': (solid: true)})"##;
    scene.reload(&test_pack(walled, &[]));
    assert_eq!(scene.at(bat), vec2(60.0, 20.0));
}

#[test]
fn failed_rules_hold_the_match_until_they_are_mended() {
    let pack = |think: &str| {
        let rules = format!("return {{ think = function() {think} end }}");
        test_pack(r#"Patch(id: "mode", script: "rules.luau")"#, &[("rules.luau", &rules)])
    };
    let mut scene = Scene::of(&pack("assert(world.tick < 10)"), "test:mode");
    scene.step(60);
    assert_eq!((scene.game.halted(), scene.world().tick, scene.game.faults().len()), (true, 10, 1));
    scene.reload(&pack("world.add_metric('thoughts', 1)"));
    scene.play(1.0);
    assert_eq!((scene.world().tick, scene.metric("thoughts")), (70, 60.0));
}

#[test]
fn a_script_that_is_mended_or_added_starts_on_what_already_lives() {
    let defs = r#"Enemy(id: "bat", script: "count.luau", params: (by: 1))"#;
    for before in [test_pack(defs, &[("count.luau", "error()")]), test_pack(r#"Enemy(id: "bat")"#, &[])] {
        let mut scene = Scene::of(&before, "test:mode");
        scene.spawn("bat", vec2(50.0, 50.0));
        scene.step(5);
        scene.reload(&test_pack(defs, &[("count.luau", COUNTER)]));
        scene.play(1.0);
        assert_eq!((scene.metric("starts"), scene.metric("count")), (1.0, 60.0));
    }
}
