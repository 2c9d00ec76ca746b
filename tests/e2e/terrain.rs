//! Tiles that stop some and not others, that slow, and that routes go round.

use crate::scene::{Scene, assert_near, test_pack};
use defs::Sources;
use sim::{Destination, EntityId, MoveGoal};
use space::{Vec2, vec2};

const START: Vec2 = vec2(60.0, 60.0);
const GOAL: Vec2 = vec2(340.0, 60.0);

/// A wall between `START` and `GOAL`, with `tile` in it on the straight way and a gap far down.
fn sources(tile: &str) -> Sources {
    let rows = ["    #     ", "    x     "].into_iter().chain(["    #     "; 5]).chain(["          "]);
    let defs = format!(
        r#"Patch(id: "field", size: Delete, rows: {:?}, legend: {{'#': (solid: true), 'x': {tile}}}),
        Character(id: "walker", speed: 120, radius: 10),
        Character(id: "ghost", like: "walker", tags: ["ghost"]),
        Enemy(id: "chaser", like: "walker", chase: "bait", solid: false),
        Enemy(id: "ghost_chaser", like: "chaser", team: "ghost"),
        Prop(id: "bait", tags: ["bait"]),
        Status(id: "ethereal", carrier_tags: ["ghost"])"#,
        rows.collect::<Vec<_>>()
    );
    test_pack(&defs, &[])
}

fn send(scene: &mut Scene, id: &str) -> EntityId {
    scene.spawn("bait", GOAL);
    let body = scene.spawn(id, START);
    if !id.ends_with("chaser") {
        scene.game.world.set_move_goal(body, Some(MoveGoal { to: Destination::Point(GOAL), within: 0.0 }));
    }
    body
}

/// The seconds until `body` arrives.
fn arrival(scene: &mut Scene, body: EntityId) -> f64 {
    while scene.at(body).distance(GOAL) > 4.0 {
        scene.step(1);
        assert!(scene.world().time() < 20.0, "it is still at {}", scene.at(body));
    }
    assert_eq!(scene.world().navigation.stuck.teleports, 0);
    scene.world().time()
}

fn trip(tile: &str, id: &str) -> f64 {
    let mut scene = Scene::of(&sources(tile), "test:mode");
    let body = send(&mut scene, id);
    arrival(&mut scene, body)
}

const STRAIGHT: f64 = 280.0 / 120.0;
const ROUND: f64 = 4.9;

#[test]
fn a_tile_is_a_wall_to_some_teams_and_tags_only() {
    for (plain, ghost) in [("walker", "ghost"), ("chaser", "ghost_chaser")] {
        let (window, ward) = (r#"(solid: true, speeds: {"ghost": 1})"#, r#"(speeds: {"ghost": 0})"#);
        assert_near(trip(window, ghost), STRAIGHT, 0.05);
        assert_near(trip(window, plain), ROUND, 0.4);
        assert_near(trip(ward, ghost), ROUND, 0.4);
        assert_near(trip(ward, plain), STRAIGHT, 0.05);
    }
}

#[test]
fn a_slow_or_dear_tile_is_crossed_only_if_that_is_cheaper() {
    assert_near(trip("(speed: 0.25)", "walker"), STRAIGHT + 1.0, 0.1);
    assert_near(trip("(speed: 0.25)", "chaser"), STRAIGHT + 1.0, 0.1);
    assert_near(trip("(speed: 0.05)", "walker"), ROUND, 0.4);
    assert_near(trip("(cost: 4)", "walker"), STRAIGHT, 0.05);
    assert_near(trip("(cost: 20)", "walker"), ROUND, 0.4);
}

#[test]
fn routes_follow_new_tags_new_tiles_and_reloads() {
    let window = sources(r#"(solid: true, speeds: {"ghost": 1})"#);
    let mut scene = Scene::of(&window, "test:mode");
    let body = send(&mut scene, "walker");
    scene.attach(body, "ethereal", 1);
    assert_near(arrival(&mut scene, body), STRAIGHT, 0.05);

    for reload in [false, true] {
        let mut scene = Scene::of(&window, "test:mode");
        let body = send(&mut scene, "ghost");
        scene.step(10);
        if reload {
            scene.reload(&sources("(solid: true)"));
        } else {
            scene.game.world.set_tile(space::ivec2(4, 1), '#').unwrap();
        }
        assert_near(arrival(&mut scene, body), ROUND, 0.4);
    }
}
