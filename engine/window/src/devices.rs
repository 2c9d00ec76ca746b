//! Translates the input events of notan and gilrs into the app's.

use defs::Button;
use gilrs::{Axis, EventType, Gilrs};
use notan::prelude::{KeyCode, MouseButton};
use runtime::{Device, Event, Touch};
use space::vec2;
use std::collections::BTreeSet;

/// The keyboard, the mouse and the touch screen.
#[derive(Default)]
pub(crate) struct KeyboardAndPointer {
    /// The keys that are down. It tells repeats from presses, and keeps Shift held until both Shift keys are up.
    keys: BTreeSet<KeyCode>,
}

impl KeyboardAndPointer {
    /// Takes note of `event`, and returns whether it is only a held key repeating.
    pub fn repeats(&mut self, event: &notan::Event) -> bool {
        match *event {
            notan::Event::KeyDown { key } => !self.keys.insert(key),
            _ => false,
        }
    }

    pub fn translate(&mut self, event: notan::Event) -> Option<Event> {
        use notan::Event::*;
        let finger = |id, x, y, touch| Some(Event::Touch(id, vec2(x, y), touch));
        match event {
            KeyDown { key } => key_button(key).map(Event::Down),
            KeyUp { key } => {
                self.keys.remove(&key);
                let button = key_button(key)?;
                let still_held = self.keys.iter().any(|&other| key_button(other) == Some(button));
                if still_held { None } else { Some(Event::Up(button)) }
            }
            MouseDown { button, .. } => mouse_button(button).map(Event::Down),
            MouseUp { button, .. } => mouse_button(button).map(Event::Up),
            MouseMove { x, y } => Some(Event::Pointer(vec2(x as f32, y as f32))),
            MouseWheel { delta_y, .. } => Some(Event::Wheel(-delta_y)),
            TouchStart { id, x, y } => finger(id, x, y, Touch::Start),
            TouchMove { id, x, y } => finger(id, x, y, Touch::Move),
            TouchEnd { id, x, y } => finger(id, x, y, Touch::End),
            TouchCancel { id, x, y } => finger(id, x, y, Touch::Cancel),
            _ => None,
        }
    }
}

/// Undoes notan's division of a trackpad's scrolling by ten. A trackpad is told from a wheel by its two axes: notan
/// never lets either of a trackpad's be zero, while one of a wheel's always is.
pub(crate) fn unscale_trackpad(event: notan::Event) -> notan::Event {
    match event {
        notan::Event::MouseWheel { delta_x, delta_y } if delta_x != 0.0 && delta_y != 0.0 => {
            let restore = |delta: f32| if delta.abs() > 0.1 { delta * 10.0 } else { 0.0 };
            notan::Event::MouseWheel { delta_x: restore(delta_x), delta_y: restore(delta_y) }
        }
        other => other,
    }
}

/// The gamepads. Where the system has no way to list them, there are none.
pub(crate) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    pub fn poll(&mut self, mut send: impl FnMut(Device, Event)) {
        let Some(pads) = &mut self.0 else { return };
        while let Some(event) = pads.next_event() {
            if let Some(translated) = pad_event(&pads.gamepad(event.id), event.event) {
                send(Device::Gamepad(usize::from(event.id) as u32), translated);
            }
        }
    }
}

fn pad_event(pad: &gilrs::Gamepad, event: EventType) -> Option<Event> {
    let stick = |x, y| vec2(pad.value(x), -pad.value(y));
    match event {
        EventType::ButtonPressed(button, _) => pad_button(button).map(Event::Down),
        EventType::ButtonReleased(button, _) => pad_button(button).map(Event::Up),
        EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY | Axis::RightStickX | Axis::RightStickY, ..) => {
            let left = stick(Axis::LeftStickX, Axis::LeftStickY);
            let right = stick(Axis::RightStickX, Axis::RightStickY);
            Some(Event::Sticks { left, right })
        }
        // An unplugged pad sends no releases, so its buttons are let go as when the window loses the focus.
        EventType::Disconnected => Some(Event::FocusLost),
        _ => None,
    }
}

/// Defines a function from a library's buttons to ours. The names before the semicolon are the same in both.
macro_rules! buttons {
    ($function:ident($from:ty): $($same:ident)*; $($($theirs:ident)|+ => $ours:ident),* $(,)?) => {
        fn $function(button: $from) -> Option<Button> {
            type Theirs = $from;
            match button {
                $(Theirs::$same => Some(Button::$same),)*
                $($(Theirs::$theirs)|+ => Some(Button::$ours),)*
                _ => None,
            }
        }
    };
}

buttons! { mouse_button(MouseButton): ; Left => MouseLeft, Right => MouseRight, Middle => MouseMiddle }

buttons! {
    pad_button(gilrs::Button): ;
    South => PadSouth, East => PadEast, West => PadWest, North => PadNorth, Start => PadStart, Select => PadSelect,
    DPadUp => PadUp, DPadDown => PadDown, DPadLeft => PadLeft, DPadRight => PadRight,
    LeftTrigger => PadLeftBumper, RightTrigger => PadRightBumper, LeftTrigger2 => PadLeftTrigger,
    RightTrigger2 => PadRightTrigger, LeftThumb => PadLeftStick, RightThumb => PadRightStick,
}

buttons! {
    key_button(KeyCode):
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Space Escape Tab Backspace Delete Insert Home End PageUp PageDown
    Minus Equal Comma Period Slash Backslash Semicolon Quote Backquote BracketLeft BracketRight;
    KeyA => A, KeyB => B, KeyC => C, KeyD => D, KeyE => E, KeyF => F, KeyG => G, KeyH => H, KeyI => I,
    KeyJ => J, KeyK => K, KeyL => L, KeyM => M, KeyN => N, KeyO => O, KeyP => P, KeyQ => Q, KeyR => R,
    KeyS => S, KeyT => T, KeyU => U, KeyV => V, KeyW => W, KeyX => X, KeyY => Y, KeyZ => Z,
    Digit0 | Numpad0 => Digit0, Digit1 | Numpad1 => Digit1, Digit2 | Numpad2 => Digit2, Digit3 | Numpad3 => Digit3,
    Digit4 | Numpad4 => Digit4, Digit5 | Numpad5 => Digit5, Digit6 | Numpad6 => Digit6, Digit7 | Numpad7 => Digit7,
    Digit8 | Numpad8 => Digit8, Digit9 | Numpad9 => Digit9, Enter | NumpadEnter => Enter,
    ArrowUp => Up, ArrowDown => Down, ArrowLeft => Left, ArrowRight => Right,
    ShiftLeft | ShiftRight => Shift, ControlLeft | ControlRight => Control, AltLeft | AltRight => Alt,
}
