//! What the example packs bring beside rules: files, screens and saved data.

use super::*;

fn with_example(sandbox: &Sandbox, pack: &str, mode: &str, sets: &[&str]) -> Player {
    let mut launch = launch(sandbox, Some(mode), sets);
    launch.sources.switches.insert(pack.into(), true);
    Player::new(launch)
}

#[test]
fn a_mod_brings_sound_files_a_png_and_a_piece_of_the_hud() {
    let carries = r#"night:hero.carries={"weapon": (id: "armoury:revolver"), "b": (id: "armoury:bell"), "c": (id: "armoury:disc")}"#;
    let sandbox = Sandbox::new();
    let mut player = with_example(&sandbox, "armoury", "night:classic", &[carries]);
    player.expect(&["6 / 6"]);
    player.send([Event::Pointer(WINDOW / 3.0), Event::Down(Button::MouseLeft)]);
    player.send([Event::Up(Button::MouseLeft)]);
    player.expect(&["5 / 6"]);
    player.play_until(|player| player.times_heard("armoury:ping").min(player.times_heard("armoury:knell")) > 0);
    assert_eq!(player.log, [""; 0]);
}

#[test]
fn a_mods_mode_has_a_shop_of_its_own() {
    let sets = ["bazaar:bazaar.params.seconds=1", "bazaar:bazaar.behaviours.shop.params.price=0"];
    let sandbox = Sandbox::new();
    let mut player = with_example(&sandbox, "bazaar", "bazaar:bazaar", &sets);
    player.expect(&["Wave 1 of 20"]);
    player.wait(1.5);
    player.click("Bandages");
    assert!(!player.sees("Bandages"));
    player.click("Next wave");
    assert!(player.sees("Wave 2 of 20") && !player.sees("Next wave"));
}

#[test]
fn a_timing_check_shows_its_dial() {
    let sets = [
        "sawmill:checks.default=0.2",
        "arena:work.range=5000",
        "sawmill:mill.legend={'#': (opaque: false), 'H': (opaque: false)}",
    ];
    let sandbox = Sandbox::new();
    let mut player = with_example(&sandbox, "sawmill", "sawmill:hunt", &sets);
    player.send([Event::Down(Button::F)]);
    player.play_until(|player| player.words().contains(&"G"));
    assert_eq!(player.log, [""; 0]);
}

#[test]
fn the_ball_game_is_played_to_its_own_results() {
    let sandbox = Sandbox::new();
    let mut player = with_example(
        &sandbox,
        "kickabout",
        "kickabout:match",
        &["kickabout:minutes.min=0", "kickabout:minutes.default=0.05"],
    );
    player.expect(&["00:03", "You"]);
    player.play_until(|player| player.sees("A draw"));
    player.wait(0.2);
    player.click("Back to the hall");
    player.expect(&["Kickabout", "Football, two a side"]);
    assert_eq!(player.log, [""; 0]);
}
