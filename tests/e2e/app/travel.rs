//! What a player sees of a match that moves to another map.

use super::*;

const HERO: u32 = 0x110000;
const SPARK: u32 = 0x220000;

/// A match that moves on tick 30, to the same place on another map or to one far away.
fn moving_to(sandbox: &Sandbox, x: u32) -> Player {
    let defs = r##"
        Mode(id: "run", map: "upper", view: (800, 600), script: "rules.luau", screens: {"name": "name"}),
        Map(id: "upper", size: (4000, 600)),
        Map(id: "lower", like: "upper"),
        Screen(id: "name", script: "screen.luau"),
        Character(id: "hero", look: (fill: "#110000")),
        Effect(id: "mark", ring: (colour: "#220000", life: 100)),"##;
    let rules = format!(
        r#"function it.start()
            world.seats[1].entity = world.spawn("hero", {{ at = vec(1000, 300) }})
        end
        function it.think()
            if world.tick == 30 then
                world.show("mark", {{ at = vec(1000, 300), radius = 50 }})
                world.set_map("lower", {{ at = vec({x}, 300) }})
            end
        end
        function it.map_changed()
            world.show("mark", {{ at = vec({x} + 100, 300), radius = 50 }})
        end"#
    );
    install(sandbox, defs, "function it.draw() return { text = world.map } end", &rules);
    let mut player =
        Player::new(Launch { record: Some(sandbox.path("run.replay")), ..launch(sandbox, Some("test:run"), &[]) });
    while player.world().tick < 30 {
        player.expect(&["test:upper"]);
        player.frame(DT / 2.0);
    }
    player
}

#[test]
fn the_camera_cuts_to_the_new_map_and_only_its_effects_are_seen() {
    for x in [1000, 3000] {
        let sandbox = Sandbox::new();
        let mut player = moving_to(&sandbox, x);
        player.expect(&["test:lower"]);
        assert!(Vec2::from(player.drawn_in(HERO)[0].centre).distance(WINDOW / 2.0) < 0.01);
        player.wait(0.1);
        let is_mark = |quad: &&Quad| quad.edge[..3] == SPARK.to_be_bytes()[1..];
        let marks: Vec<_> = player.quads.iter().filter(is_mark).map(|quad| quad.centre[0].round()).collect();
        assert_eq!(marks, [WINDOW.x / 2.0 + 120.0]);
    }
}

#[test]
fn rewinding_goes_back_to_the_map_that_was_left() {
    let sandbox = Sandbox::new();
    let mut player = moving_to(&sandbox, 3000);
    let hash = player.hash();
    player.wait(0.5);
    player.seek(10);
    player.expect(&["test:upper"]);
    assert!(Vec2::from(player.drawn_in(HERO)[0].centre).distance(WINDOW / 2.0) < 0.01);
    assert_eq!(player.seek(30), hash);
}

#[test]
fn the_replay_of_a_run_verifies_through_a_checkpoint_on_the_new_map() {
    let sandbox = Sandbox::new();
    let mut player = moving_to(&sandbox, 3000);
    player.play_until(|player| player.world().time() > 11.0);
    let hash = player.hash();
    drop(player);
    let replay = runtime::Replay::open(&sandbox.path("run.replay")).unwrap();
    assert!(replay.summary.checkpoints > 0);
    assert_eq!(replay.verify().unwrap().ok(), Some(hash));
}
