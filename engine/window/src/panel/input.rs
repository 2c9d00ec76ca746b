//! Translates winit's input events into egui's.

use crate::devices;
use egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use runtime::ButtonLabels;
use winit::{
    event::{KeyEvent, MouseButton, WindowEvent},
    keyboard::{self, ModifiersState},
};

#[derive(Default)]
pub(super) struct EguiInput {
    pub events: Vec<Event>,
    pub pointer: Pos2,
    pub modifiers: Modifiers,
    pub key_labels: ButtonLabels,
}

impl EguiInput {
    /// Queues `event` for egui. Key presses are the game's, unless the user is `typing` or they are shortcuts.
    pub fn take(&mut self, event: &WindowEvent, scale: f64, typing: bool) {
        let modifiers = self.modifiers;
        let translated = match *event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = devices::point(position, scale).to_array().into();
                Event::PointerMoved(self.pointer)
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                let pressed = state.is_pressed();
                Event::PointerButton { pos: self.pointer, button: PointerButton::Primary, pressed, modifiers }
            }
            WindowEvent::CursorLeft { .. } => Event::PointerGone,
            WindowEvent::MouseWheel { delta, .. } => Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: devices::scrolled(delta, scale).to_array().into(),
                phase: TouchPhase::Move,
                source: MouseWheelSource::Unknown,
                modifiers,
            },
            WindowEvent::ModifiersChanged(changed) => {
                self.modifiers = translate_modifiers(changed.state(), cfg!(target_os = "macos"));
                Event::ModifiersChanged(self.modifiers)
            }
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                // A key that was down before the window had the focus was typed into another.
                if !(is_synthetic && event.state.is_pressed()) {
                    self.take_key(event, typing);
                }
                return;
            }
            _ => return,
        };
        self.events.push(translated);
    }

    fn take_key(&mut self, event: &KeyEvent, typing: bool) {
        let modifiers = self.modifiers;
        let pressed = event.state.is_pressed();
        if let Some(key) = self.meaning(event)
            && (typing || modifiers.command || !pressed)
        {
            self.events.push(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
        if let Some(text) = &event.text
            && (typing && pressed && !modifiers.command && !modifiers.ctrl)
            && !text.contains(char::is_control)
        {
            self.events.push(Event::Text(text.as_str().into()));
        }
    }

    /// What a key means in the player's layout. A letter of another script stands for the Latin one on the same key.
    fn meaning(&self, event: &KeyEvent) -> Option<Key> {
        match &event.logical_key {
            // Both libraries name keys as the web does.
            keyboard::Key::Named(name) => Key::from_name(&format!("{name:?}")),
            keyboard::Key::Character(text) if text.is_ascii() => Key::from_name(text),
            _ => {
                let button = devices::button_of(event)?;
                Key::from_name(&self.key_labels.get(&button).map_or_else(|| button.name(), char::to_string))
            }
        }
    }
}

fn translate_modifiers(held: ModifiersState, is_mac: bool) -> Modifiers {
    // On Windows, Ctrl with Alt stands for AltGr, which types characters.
    let ctrl = held.control_key() && !held.alt_key();
    let mac_cmd = is_mac && held.super_key();
    Modifiers {
        alt: held.alt_key(),
        ctrl,
        shift: held.shift_key(),
        mac_cmd,
        command: if is_mac { mac_cmd } else { ctrl },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortcuts_take_cmd_on_macos_and_ctrl_elsewhere_and_never_altgr() {
        let held = [ModifiersState::CONTROL, ModifiersState::SUPER, ModifiersState::CONTROL | ModifiersState::ALT];
        assert_eq!(held.map(|held| translate_modifiers(held, true).command), [false, true, false]);
        assert_eq!(held.map(|held| translate_modifiers(held, false).command), [true, false, false]);
    }
}
