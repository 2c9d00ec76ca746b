//! Translates winit's events of the keyboard, the mouse and the touch screen into the app's.

use defs::Button;
use runtime::{Event, Touch};
use space::{Vec2, vec2};
use std::collections::HashMap;
use winit::{
    dpi::PhysicalPosition,
    event::{KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent},
    keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey},
};

/// Window pixels that one notch of a wheel scrolls.
const WHEEL_NOTCH: f32 = 50.0;

#[derive(Default)]
pub(crate) struct KeyboardAndPointer {
    /// The keys that are down, with the button that each went down as. Shift is held until both Shift keys are up.
    keys: HashMap<PhysicalKey, Button>,
    modifiers: ModifiersState,
}

impl KeyboardAndPointer {
    /// The app's event for `event`, in a window that has `scale` device pixels to one of its own.
    pub fn translate(&mut self, event: &WindowEvent, scale: f64) -> Option<Event> {
        match *event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                None
            }
            // winit makes up a press for each key that is down as the focus comes, which was meant for another program.
            WindowEvent::KeyboardInput { ref event, is_synthetic: true, .. } if event.state.is_pressed() => None,
            WindowEvent::KeyboardInput { ref event, .. } if event.state.is_pressed() => self.press(event),
            WindowEvent::KeyboardInput { ref event, .. } => {
                let button = self.keys.remove(&event.physical_key)?;
                let still_held = self.keys.values().any(|&other| other == button);
                if still_held { None } else { Some(Event::Up(button)) }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                mouse_button(button).map(if state.is_pressed() { Event::Down } else { Event::Up })
            }
            WindowEvent::CursorMoved { position, .. } => Some(Event::Pointer(point(position, scale))),
            WindowEvent::MouseWheel { delta, .. } => Some(Event::Wheel(-scrolled(delta, scale).y)),
            WindowEvent::Touch(touch) => Some(Event::Touch(touch.id, point(touch.location, scale), phase(touch.phase))),
            _ => None,
        }
    }

    fn press(&mut self, event: &KeyEvent) -> Option<Event> {
        let button = button_of(event)?;
        let repeats = self.keys.insert(event.physical_key, button).is_some() || event.repeat;
        // Shortcuts with Cmd or the Windows key are meant for the system.
        (!repeats && !self.modifiers.super_key()).then_some(Event::Down(button))
    }
}

/// A place in the window's own pixels.
pub(crate) fn point(position: PhysicalPosition<f64>, scale: f64) -> Vec2 {
    vec2((position.x / scale) as f32, (position.y / scale) as f32)
}

/// How many window pixels a wheel or a trackpad moves what is under it.
pub(crate) fn scrolled(delta: MouseScrollDelta, scale: f64) -> Vec2 {
    match delta {
        MouseScrollDelta::LineDelta(x, y) => vec2(x, y) * WHEEL_NOTCH,
        MouseScrollDelta::PixelDelta(pixels) => point(pixels, scale),
    }
}

/// The button that a key is. It goes by the key's place, unless the player has made the key into another, as many make
/// Caps Lock into Escape or Control.
pub(crate) fn button_of(event: &KeyEvent) -> Option<Button> {
    match (&event.logical_key, event.physical_key) {
        (Key::Named(NamedKey::Escape), _) => Some(Button::Escape),
        (Key::Named(NamedKey::Control), _) => Some(Button::Control),
        (Key::Named(NamedKey::Backspace), _) => Some(Button::Backspace),
        (Key::Named(NamedKey::CapsLock), PhysicalKey::Code(KeyCode::Escape)) => None,
        (_, PhysicalKey::Code(place)) => {
            let character = CHARACTER_KEYS.iter().find(|&&(key, _)| key == place);
            character.map(|&(_, button)| button).or_else(|| other_key(place))
        }
        (_, PhysicalKey::Unidentified(_)) => None,
    }
}

fn phase(phase: TouchPhase) -> Touch {
    match phase {
        TouchPhase::Started => Touch::Start,
        TouchPhase::Moved => Touch::Move,
        TouchPhase::Ended => Touch::End,
        TouchPhase::Cancelled => Touch::Cancel,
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
pub(crate) use buttons;

buttons! { mouse_button(MouseButton): ; Left => MouseLeft, Right => MouseRight, Middle => MouseMiddle }

buttons! {
    other_key(KeyCode):
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Space Escape Tab Backspace Delete Insert Home End PageUp PageDown;
    Digit0 | Numpad0 => Digit0, Digit1 | Numpad1 => Digit1, Digit2 | Numpad2 => Digit2, Digit3 | Numpad3 => Digit3,
    Digit4 | Numpad4 => Digit4, Digit5 | Numpad5 => Digit5, Digit6 | Numpad6 => Digit6, Digit7 | Numpad7 => Digit7,
    Digit8 | Numpad8 => Digit8, Digit9 | Numpad9 => Digit9, Enter | NumpadEnter => Enter,
    ArrowUp => Up, ArrowDown => Down, ArrowLeft => Left, ArrowRight => Right,
    ShiftLeft | ShiftRight => Shift, ControlLeft | ControlRight => Control, AltLeft | AltRight => Alt,
}

/// The keys whose names depend on the layout. The digits are not among them: they are printed on their row even where
/// they take Shift, as on AZERTY.
#[rustfmt::skip]
pub(crate) const CHARACTER_KEYS: [(KeyCode, Button); 37] = [
    (KeyCode::KeyA, Button::A), (KeyCode::KeyB, Button::B), (KeyCode::KeyC, Button::C), (KeyCode::KeyD, Button::D),
    (KeyCode::KeyE, Button::E), (KeyCode::KeyF, Button::F), (KeyCode::KeyG, Button::G), (KeyCode::KeyH, Button::H),
    (KeyCode::KeyI, Button::I), (KeyCode::KeyJ, Button::J), (KeyCode::KeyK, Button::K), (KeyCode::KeyL, Button::L),
    (KeyCode::KeyM, Button::M), (KeyCode::KeyN, Button::N), (KeyCode::KeyO, Button::O), (KeyCode::KeyP, Button::P),
    (KeyCode::KeyQ, Button::Q), (KeyCode::KeyR, Button::R), (KeyCode::KeyS, Button::S), (KeyCode::KeyT, Button::T),
    (KeyCode::KeyU, Button::U), (KeyCode::KeyV, Button::V), (KeyCode::KeyW, Button::W), (KeyCode::KeyX, Button::X),
    (KeyCode::KeyY, Button::Y), (KeyCode::KeyZ, Button::Z),
    (KeyCode::Minus, Button::Minus), (KeyCode::Equal, Button::Equal),
    (KeyCode::Comma, Button::Comma), (KeyCode::Period, Button::Period),
    (KeyCode::Slash, Button::Slash), (KeyCode::Backslash, Button::Backslash),
    (KeyCode::Semicolon, Button::Semicolon), (KeyCode::Quote, Button::Quote),
    (KeyCode::Backquote, Button::Backquote), (KeyCode::BracketLeft, Button::BracketLeft),
    (KeyCode::BracketRight, Button::BracketRight),
];
