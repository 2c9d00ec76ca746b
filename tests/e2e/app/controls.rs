//! From devices to the seat's input.

use super::*;
use runtime::Touch;

const START: Vec2 = vec2(400.0, 300.0);

fn movement(player: &Player) -> Vec2 {
    player.world().seats[0].input.movement
}

#[test]
fn a_match_is_the_same_at_any_frame_rate() {
    let hashes = [20, 60, 144, 240].map(|rate| {
        let sandbox = Sandbox::new();
        let mut player = Player::in_classic(&sandbox, &[]);
        player.app.event(Event::Down(Button::D));
        // Half a tick over, so that rounding can't decide whether the last one is played.
        player.frame(DT / 2.0);
        (0..rate).for_each(|_| player.frame(1.0 / rate as f32));
        assert_eq!(player.world().tick, 60);
        assert!(player.position().distance(START + vec2(200.0, 0.0)) < 0.1);
        player.hash()
    });
    assert_eq!(hashes, [hashes[0]; 4]);
}

#[test]
fn a_press_shorter_than_a_tick_counts_for_one() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    for event in [Event::Down(Button::Up), Event::Up(Button::Up)] {
        player.app.event(event);
        player.frame(DT / 10.0);
    }
    assert_eq!(player.world().tick, 0);
    player.wait(0.2);
    assert!(player.position().distance(START - vec2(0.0, 200.0 * DT)) < 0.01);
}

#[test]
fn a_held_key_survives_a_tap_of_its_opposite_and_diagonals_are_no_faster() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.send([Event::Down(Button::A), Event::Down(Button::D)]);
    assert_eq!(movement(&player), Vec2::X);
    player.send([Event::Up(Button::D)]);
    assert_eq!(movement(&player), -Vec2::X);
    player.send([Event::Down(Button::W)]);
    assert!(movement(&player).abs_diff_eq(-Vec2::ONE.normalize(), 1e-6));
}

#[test]
fn losing_the_focus_pauses_and_lets_go_of_keys() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.send([Event::Down(Button::A)]);
    player.send([Event::FocusLost]);
    player.expect(&["Paused"]);
    let place = player.position();
    player.tap(Button::Escape);
    player.wait(0.2);
    assert!(!player.sees("Paused"));
    assert_eq!(player.position(), place);
}

#[test]
fn a_finger_brings_a_stick_and_a_pad_walks_as_far_as_it_leans() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    let thumb = vec2(300.0, 500.0);
    let stick_is_drawn = |player: &Player| player.quads.iter().any(|quad| quad.centre == thumb.to_array());
    assert!(!stick_is_drawn(&player));
    player.send([Event::Touch(1, thumb, Touch::Start), Event::Touch(1, thumb + vec2(0.0, 200.0), Touch::Move)]);
    assert!(stick_is_drawn(&player));
    assert_eq!(movement(&player), Vec2::Y);

    player.send([Event::Touch(1, thumb, Touch::End), Event::Sticks { left: vec2(0.62, 0.0), right: Vec2::ZERO }]);
    assert!(!stick_is_drawn(&player));
    // That is half of the way from the dead zone to the rim.
    assert!(movement(&player).abs_diff_eq(vec2(0.5, 0.0), 1e-6));
}

#[test]
fn a_click_aims_and_acts_in_the_match_unless_a_widget_takes_it() {
    let sandbox = Sandbox::new();
    let screen = r#"function it.draw() return { anchor = "left", text = "Button", press = function() end } end"#;
    install(&sandbox, &format!(r#"{EXTRA_SCREEN}, Action(id: "fire", buttons: [MouseLeft])"#), screen, "");
    let mut player = Player::in_classic(&sandbox, &[]);
    let fire = player.world().content.find("test:fire").unwrap();

    player.send([Event::Pointer(player.place_of("Button")), Event::Down(Button::MouseLeft)]);
    assert!(!player.world().seats[0].holds(fire));
    player.send([
        Event::Up(Button::MouseLeft),
        Event::Pointer(WINDOW / 2.0 + vec2(120.0, 0.0)),
        Event::Down(Button::MouseLeft),
    ]);
    assert!(player.world().seats[0].holds(fire));
    assert!(player.world().seats[0].input.aim.unwrap().distance(START + vec2(100.0, 0.0)) < 0.01);
}

#[test]
fn the_pointer_aims_truly_in_the_first_tick_and_as_the_window_changes_size() {
    let sandbox = Sandbox::new();
    let mut app = App::new(launch(&sandbox, Some("night:classic"), &[])).unwrap();
    for (tick, window) in [(1, WINDOW), (2, WINDOW * 2.0)] {
        app.event(Event::Pointer(window / 2.0));
        app.frame(DT * 1.1, window);
        let world = app.world().unwrap();
        assert_eq!((world.tick, world.seats[0].input.aim.map(Vec2::round)), (tick, Some(START)));
    }
}

#[test]
fn keys_are_named_by_the_layout_and_follow_a_change_of_it() {
    let sandbox = Sandbox::new();
    let screen = r#"local controls = require("@scripts/ui/controls")
        function it.draw() return { text = `[{controls.walking()} {controls.prompt("base:toggle_mute")} {controls.choice(1)}]` } end"#;
    install(&sandbox, EXTRA_SCREEN, screen, "");
    let mut player = Player::in_classic(&sandbox, &[]);
    player.expect(&["[WASD M 1]"]);
    player.app.set_key_labels([(Button::W, 'Z'), (Button::A, 'Q'), (Button::M, ',')].into());
    player.send([Event::Down(Button::W)]);
    player.expect(&["[ZQSD , 1]"]);
    assert_eq!(movement(&player), -Vec2::Y);
}

#[test]
fn check_names_default_buttons_that_clash() {
    let sandbox = Sandbox::new();
    let check = |defs: &str| {
        sandbox.pack("mine", r#"needs: {"night": "*"}"#, &format!("[\n{defs}\n]"));
        sandbox.run(&["check", "mine"]).exits(0)
    };
    for (defs, warning) in [
        (r#"Action(id: "a", buttons: [Z, Space])"#, "`Space` does both `mine:a` and `base:toggle_pause`"),
        (r#"Action(id: "a", buttons: [PadUp], contexts: ["own"])"#, "`PadUp` does both `mine:a` and `base:up`"),
        (r#"Action(id: "a", buttons: [Z]), Action(id: "b", buttons: [Z])"#, "`Z` does both `mine:b` and `mine:a`"),
        (r#"Patch(id: "base:up", buttons: [M])"#, "`M` does both `base:up` and `base:toggle_mute`"),
        (r#"Action(id: "a", buttons: [F1])"#, "`F1` opens the tuning panel"),
    ] {
        let run = check(defs);
        assert!(run.stderr.contains(warning) && run.stderr.contains("defs.ron:2:"), "{}", run.stderr);
        assert!(run.stdout.contains(" 1 warning"), "{}", run.stdout);
    }
    // Enter confirms only in menus, and Q is an ability only in another game.
    let run = check(r#"Action(id: "a", buttons: [Enter, Q])"#);
    assert!(run.stdout.contains(" 0 warnings"), "{}", run.stderr);
}
