//! Translates notan's input events into egui's.

use egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2, vec2};
use notan::prelude::{KeyCode, MouseButton};

#[derive(Default)]
pub(super) struct EguiInput {
    pub events: Vec<Event>,
    pub pointer: Pos2,
    pub modifiers: Modifiers,
}

impl EguiInput {
    /// Queues `event` for egui. Key presses are the game's, unless the user is `typing` or they are shortcuts.
    pub fn take(&mut self, event: &notan::Event, typing: bool) {
        use notan::Event::*;
        let modifiers = self.modifiers;
        let translated = match *event {
            MouseMove { x, y } => {
                self.pointer = pos2(x as f32, y as f32);
                Event::PointerMoved(self.pointer)
            }
            MouseDown { button: MouseButton::Left, .. } | MouseUp { button: MouseButton::Left, .. } => {
                let pressed = matches!(event, MouseDown { .. });
                Event::PointerButton { pos: self.pointer, button: PointerButton::Primary, pressed, modifiers }
            }
            MouseLeft { .. } => Event::PointerGone,
            MouseWheel { delta_x, delta_y } => Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: vec2(delta_x, delta_y),
                phase: TouchPhase::Move,
                source: MouseWheelSource::Unknown,
                modifiers,
            },
            ReceivedCharacter(letter) if typing && !letter.is_control() && !modifiers.command => {
                Event::Text(letter.into())
            }
            KeyDown { key } | KeyUp { key } => {
                let pressed = matches!(event, KeyDown { .. });
                match key {
                    KeyCode::ShiftLeft | KeyCode::ShiftRight => self.modifiers.shift = pressed,
                    KeyCode::SuperLeft | KeyCode::SuperRight if cfg!(target_os = "macos") => {
                        self.modifiers.mac_cmd = pressed;
                        self.modifiers.command = pressed;
                    }
                    KeyCode::ControlLeft | KeyCode::ControlRight => {
                        self.modifiers.ctrl = pressed;
                        self.modifiers.command = pressed;
                    }
                    _ => {}
                }
                // Both libraries name keys as the web does.
                match Key::from_name(format!("{key:?}").trim_start_matches("Key")) {
                    _ if self.modifiers != modifiers => Event::ModifiersChanged(self.modifiers),
                    Some(key) if typing || modifiers.command || !pressed => {
                        Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
                    }
                    _ => return,
                }
            }
            _ => return,
        };
        self.events.push(translated);
    }
}
