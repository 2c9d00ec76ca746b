//! The panel's keyboard shortcuts. `COMMAND` is Cmd on macOS, and Ctrl elsewhere.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

pub(super) const SAVE: &[KeyboardShortcut] = &[KeyboardShortcut::new(Modifiers::COMMAND, Key::S)];
pub(super) const UNDO: &[KeyboardShortcut] = &[KeyboardShortcut::new(Modifiers::COMMAND, Key::Z)];
pub(super) const REDO: &[KeyboardShortcut] = &[
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
    KeyboardShortcut::new(Modifiers::COMMAND, Key::Y),
];

/// Whether exactly `shortcut` was pressed in this frame. egui's own test overlooks Shift, and so takes Redo for Undo.
pub(super) fn is_pressed(ui: &Ui, shortcut: &KeyboardShortcut) -> bool {
    let is_it = |event: &Event| match event {
        Event::Key { key, modifiers, pressed: true, .. } => {
            *key == shortcut.logical_key && modifiers.matches_exact(shortcut.modifiers)
        }
        _ => false,
    };
    ui.input(|input| input.events.iter().any(is_it))
}
