//! Translates the events of gilrs into the app's.

use crate::devices::buttons;
use defs::Button;
use gilrs::{Axis, EventType, Filter, Gamepad, GamepadId, Gilrs, GilrsBuilder, ev::filter::axis_dpad_to_button};
use runtime::{ButtonLabels, Device, Event};
use space::vec2;
use std::collections::BTreeMap;

/// The USB vendor ids of the makers whose face buttons are not labelled as on an Xbox pad.
const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;

/// Where a trigger that reads from -1 to 1 counts as pressed. It is three quarters of the way, as for those of gilrs.
const TRIGGER_PRESS: f32 = 0.5;
/// Where it counts as let go again.
const TRIGGER_RELEASE: f32 = 0.3;

/// The gamepads. Where the system has no way to list them, there are none.
pub(crate) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn open() -> Self {
        // The default filters would add a dead zone of the driver's choosing to the app's own.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        Self(builder.with_force_feedback(false).build().ok())
    }

    pub fn poll(&mut self, mut send: impl FnMut(Device, Event)) {
        let Some(pads) = &mut self.0 else { return };
        while let Some(event) = pads.next_event().filter_ev(&axis_dpad_to_button, pads) {
            pads.update(&event);
            if let Some(translated) = translate(&pads.gamepad(event.id), event.event) {
                send(Device::Gamepad(number(event.id)), translated);
            }
        }
    }

    /// The labels of each pad that is plugged in.
    pub fn labels(&self) -> BTreeMap<u32, ButtonLabels> {
        self.0.iter().flat_map(Gilrs::gamepads).map(|(id, pad)| (number(id), labels(&pad))).collect()
    }

    /// Sends where all the sticks are. One that is held against its rim sends nothing by itself.
    pub fn resend_sticks(&self, mut send: impl FnMut(Device, Event)) {
        for (id, pad) in self.0.iter().flat_map(Gilrs::gamepads) {
            send(Device::Gamepad(number(id)), sticks(&pad));
        }
    }
}

fn number(id: GamepadId) -> u32 {
    usize::from(id) as u32
}

fn labels(pad: &Gamepad) -> ButtonLabels {
    let printed = match pad.vendor_id() {
        Some(SONY) => "✕○□△",
        Some(NINTENDO) => "BAYX",
        _ => "",
    };
    [Button::PadSouth, Button::PadEast, Button::PadWest, Button::PadNorth].into_iter().zip(printed.chars()).collect()
}

fn translate(pad: &Gamepad, event: EventType) -> Option<Event> {
    // A pad that gilrs has no mapping for reports its triggers as Z axes, unless those are its second stick.
    let has_z_triggers =
        || pad.button_code(gilrs::Button::LeftTrigger2).is_none() && pad.axis_code(Axis::RightStickX).is_some();
    match event {
        EventType::ButtonPressed(button, _) => pad_button(button).map(Event::Down),
        EventType::ButtonReleased(button, _) => pad_button(button).map(Event::Up),
        EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY | Axis::RightStickX | Axis::RightStickY, ..) => {
            Some(sticks(pad))
        }
        EventType::AxisChanged(Axis::LeftZ, pull, _) if has_z_triggers() => trigger(Button::PadLeftTrigger, pull),
        EventType::AxisChanged(Axis::RightZ, pull, _) if has_z_triggers() => trigger(Button::PadRightTrigger, pull),
        // An unplugged pad sends no releases, so its buttons are let go as when the window loses the focus.
        EventType::Disconnected => Some(Event::FocusLost),
        _ => None,
    }
}

fn sticks(pad: &Gamepad) -> Event {
    let stick = |x, y| vec2(pad.value(x), -pad.value(y));
    Event::Sticks {
        left: stick(Axis::LeftStickX, Axis::LeftStickY),
        right: stick(Axis::RightStickX, Axis::RightStickY),
    }
}

/// The app ignores a press of what is down and a release of what is up, so this need remember nothing.
fn trigger(button: Button, pull: f32) -> Option<Event> {
    if pull >= TRIGGER_PRESS {
        Some(Event::Down(button))
    } else {
        (pull <= TRIGGER_RELEASE).then_some(Event::Up(button))
    }
}

buttons! {
    pad_button(gilrs::Button): ;
    South => PadSouth, East => PadEast, West => PadWest, North => PadNorth, Start => PadStart, Select => PadSelect,
    DPadUp => PadUp, DPadDown => PadDown, DPadLeft => PadLeft, DPadRight => PadRight,
    LeftTrigger => PadLeftBumper, RightTrigger => PadRightBumper, LeftTrigger2 => PadLeftTrigger,
    RightTrigger2 => PadRightTrigger, LeftThumb => PadLeftStick, RightThumb => PadRightStick,
}
