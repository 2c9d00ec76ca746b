//! Gamepads as they really are: worn, plugged in and left lying, or pulled out in the middle of a press.

use super::*;
use runtime::Device;

const PAD: Device = Device::Gamepad(0);
const SPARE: Device = Device::Gamepad(1);

impl Player {
    fn send_from(&mut self, device: Device, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.app.event_from(device, event));
        self.wait(2.0 * DT);
    }

    fn walks(&self) -> Vec2 {
        self.world().seats[0].input.movement
    }
}

fn left_stick(left: Vec2) -> Event {
    Event::Sticks { left, right: Vec2::ZERO }
}

#[test]
fn the_dead_zone_is_round_and_beyond_it_the_direction_is_kept() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    for step in 0..16 {
        let direction = Vec2::from_angle(step as f32 * 0.4);
        // A pad with a square gate leans further than 1 into its corners.
        for (lean, speed) in [(0.23, 0.0), (0.278, 0.05), (0.62, 0.5), (1.0, 1.0), (1.3, 1.0)] {
            player.send_from(PAD, [left_stick(direction * lean)]);
            assert!(player.walks().abs_diff_eq(direction * speed, 1e-4), "{lean} to {direction}: {}", player.walks());
        }
    }
    player.send_from(PAD, [Event::Sticks { left: vec2(0.1, -0.15), right: vec2(-0.2, 0.1) }]);
    assert_eq!((player.walks(), player.world().seats[0].input.aim), (Vec2::ZERO, None));
}

#[test]
fn a_spare_pad_neither_stops_nor_releases_nor_pauses_the_one_in_use() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.send_from(PAD, [left_stick(Vec2::X)]);
    player.send_from(SPARE, [left_stick(vec2(-0.05, 0.1))]);
    assert_eq!(player.walks(), Vec2::X);

    player.send_from(SPARE, [Event::Down(Button::PadUp)]);
    player.send_from(PAD, [left_stick(Vec2::ZERO), Event::Down(Button::PadUp)]);
    player.send_from(SPARE, [Event::Up(Button::PadUp)]);
    assert_eq!(player.walks(), -Vec2::Y);

    player.send_from(SPARE, [Event::FocusLost]);
    assert!(!player.sees("Paused"));
    assert_eq!(player.walks(), -Vec2::Y);
}

#[test]
fn a_pad_that_is_pulled_out_lets_go_and_pauses_only_if_it_was_in_use() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.send_from(PAD, [Event::Down(Button::PadUp), left_stick(Vec2::X), Event::FocusLost]);
    player.expect(&["Paused"]);
    player.tap(Button::Escape);
    player.wait(0.1);
    assert_eq!((player.sees("Paused"), player.walks()), (false, Vec2::ZERO));

    player.send_from(PAD, [Event::Down(Button::PadUp)]);
    assert_eq!(player.walks(), -Vec2::Y);
    player.send([Event::Down(Button::D)]);
    player.send_from(PAD, [Event::FocusLost]);
    assert_eq!((player.sees("Paused"), player.walks()), (false, Vec2::X));
}

#[test]
fn a_trembling_stick_moves_the_focus_once_and_a_spare_pad_does_not_stop_it_repeating() {
    let sandbox = Sandbox::new();
    let screen = r#"function it.draw(self)
        local list = { { text = `pressed {self.state.pressed}.` } }
        for row = 1, 20 do
            table.insert(list, { text = `row {row}`, press = function() self.state.pressed = row end })
        end
        return list
    end"#;
    install(&sandbox, &format!(r#"{EXTRA_SCREEN}, Patch(id: "extra", modal: true)"#), screen, "");
    let mut player = Player::in_classic(&sandbox, &[]);
    player.send_from(PAD, [0.62, 0.58, 0.63, 0.55, 0.61, 0.0].map(|lean| left_stick(Vec2::Y * lean)));
    player.tap(Button::Enter);
    player.expect(&["pressed 2."]);

    player.send_from(PAD, [left_stick(Vec2::Y)]);
    player.send_from(SPARE, [left_stick(vec2(0.02, 0.0)), Event::Up(Button::PadLeftTrigger)]);
    player.wait(3.0);
    player.tap(Button::Enter);
    player.expect(&["pressed 20."]);
}

#[test]
fn buttons_are_named_as_on_the_pad_in_use() {
    let sandbox = Sandbox::new();
    let screen = r#"local controls = require("@scripts/ui/controls")
        function it.draw() return { text = `[{controls.prompt("base:confirm")}]` } end"#;
    install(&sandbox, EXTRA_SCREEN, screen, "");
    let mut player = Player::in_classic(&sandbox, &[]);
    player.app.set_pad_labels([(0, [].into()), (1, [(Button::PadSouth, '✕')].into())].into());
    for (device, name) in [(SPARE, "[✕]"), (PAD, "[A]")] {
        player.send_from(device, [Event::Down(Button::PadUp), Event::Up(Button::PadUp)]);
        player.expect(&[name]);
    }
}
