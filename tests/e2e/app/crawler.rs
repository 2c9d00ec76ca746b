//! The game that `gloaming new --game` writes.

use super::*;
use view::Edit;

fn installed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "home/mods/deep", "--game"]).exits(0);
    sandbox
}

#[test]
fn a_typed_name_is_in_the_ending_and_is_kept() {
    let sandbox = installed();
    let mut player = Player::in_hall(&sandbox);
    player.send([Event::Edit(Edit::Insert("Zoë".into()))]);
    player.tap(Button::Enter);
    player.expect(&["The Crypt", "3 crystals"]);

    player.send([Event::Down(Button::W)]);
    player.wait(2.0);
    player.send([Event::Up(Button::W)]);
    player.play_until(|player| player.sees("The dark took"));
    player.expect(&["Zoë", "2 coins and 0 kills"]);
    assert_eq!(player.times_heard("deep:dirge"), 1);

    player.wait(0.5);
    player.click("Title");
    player.expect(&["Emberdeep", "Zoë", "Best haul"]);
    player.click("Other games");
    player.expect(&["GLOAMING", "A twin-stick crawler."]);
}

#[test]
fn a_gamepad_starts_a_run_fires_and_rolls() {
    let sandbox = installed();
    let mut player = Player::in_hall(&sandbox);
    player.tap_each(&[Button::PadDown, Button::PadSouth]);
    player.expect(&["The Crypt", "RT"]);

    let start = player.position();
    player.send([Event::Sticks { left: Vec2::ZERO, right: Vec2::X }, Event::Down(Button::PadRightTrigger)]);
    player.wait(0.1);
    assert_eq!(player.times_heard("deep:zap"), 1);
    player.send([Event::Up(Button::PadRightTrigger), Event::Down(Button::PadLeftTrigger)]);
    player.wait(0.5);
    assert!(player.position().x > start.x + 40.0, "{}", player.position());
}

#[test]
fn the_pause_menu_leads_back_to_the_title() {
    let sandbox = installed();
    let mut player = Player::in_hall(&sandbox);
    player.click("Descend");
    player.tap(Button::Escape);
    player.wait(0.5);
    player.click("Back to the title");
    player.expect(&["Who carries the flame?"]);
}
