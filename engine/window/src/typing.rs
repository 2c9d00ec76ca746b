//! Translates the keyboard and the input method into edits of a text field, and keeps the clipboard.

use arboard::Clipboard;
use view::{Edit, Motion};
use winit::{
    event::{Ime, KeyEvent, WindowEvent},
    keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey},
};

const IS_MAC: bool = cfg!(target_os = "macos");

#[derive(Default)]
pub(crate) struct Typing {
    modifiers: ModifiersState,
    /// It is opened when it is first used. On Linux, what was copied lasts only while it is open.
    clipboard: Option<Clipboard>,
}

impl Typing {
    /// The edit that `event` stands for. The clipboard is read only if a field `has_keyboard`.
    pub fn translate(&mut self, event: &WindowEvent, has_keyboard: bool) -> Option<Edit> {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                None
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                self.key(event, has_keyboard)
            }
            WindowEvent::Ime(Ime::Preedit(text, caret)) => {
                Some(Edit::Compose(text.clone(), caret.map_or(text.len(), |(_, end)| end)))
            }
            WindowEvent::Ime(Ime::Commit(text)) => Some(Edit::Insert(text.clone())),
            WindowEvent::Ime(Ime::Disabled) | WindowEvent::Focused(false) => Some(Edit::Compose(String::new(), 0)),
            _ => None,
        }
    }

    fn key(&mut self, event: &KeyEvent, has_keyboard: bool) -> Option<Edit> {
        let held = self.modifiers;
        // Windows has Control and Alt together stand for AltGr, which types.
        let is_command = if IS_MAC { held.super_key() } else { held.control_key() && !held.alt_key() };
        let by_words = if IS_MAC { held.alt_key() } else { held.control_key() };
        let (back, forward) = match (by_words, IS_MAC && is_command) {
            (_, true) => (Motion::Start, Motion::End),
            (true, _) => (Motion::WordBack, Motion::WordForward),
            _ => (Motion::Back, Motion::Forward),
        };
        let go = if held.shift_key() { Edit::Select } else { Edit::Move };
        match (&event.logical_key, shortcut_letter(event).filter(|_| is_command)) {
            (Key::Named(NamedKey::ArrowLeft), _) => Some(go(back)),
            (Key::Named(NamedKey::ArrowRight), _) => Some(go(forward)),
            (Key::Named(NamedKey::Home), _) => Some(go(Motion::Start)),
            (Key::Named(NamedKey::End), _) => Some(go(Motion::End)),
            (Key::Named(NamedKey::Backspace), _) => Some(Edit::Delete(back)),
            (Key::Named(NamedKey::Delete), _) => Some(Edit::Delete(forward)),
            (_, Some('a')) => Some(Edit::SelectAll),
            (_, Some('c')) => Some(Edit::Copy),
            (_, Some('x')) => Some(Edit::Cut),
            (_, Some('v')) if has_keyboard => self.clipboard()?.get_text().ok().map(Edit::Insert),
            _ if is_command || held.super_key() => None,
            _ => event
                .text
                .as_deref()
                .filter(|text| !text.contains(char::is_control))
                .map(|text| Edit::Insert(text.into())),
        }
    }

    /// Puts `text` on the clipboard.
    pub fn copy(&mut self, text: String) {
        if let Some(Err(cause)) = self.clipboard().map(|clipboard| clipboard.set_text(text)) {
            defs::log(format_args!("the text could not be copied: {cause}"));
        }
    }

    fn clipboard(&mut self) -> Option<&mut Clipboard> {
        if self.clipboard.is_none() {
            let opened =
                Clipboard::new().inspect_err(|cause| defs::log(format_args!("there is no clipboard: {cause}")));
            self.clipboard = opened.ok();
        }
        self.clipboard.as_mut()
    }
}

/// The letter that a key has in a shortcut. In a layout with no Latin letters, that goes by the key's place.
fn shortcut_letter(event: &KeyEvent) -> Option<char> {
    match (event.logical_key.to_text()?.chars().next()?, event.physical_key) {
        (letter, _) if letter.is_ascii() => Some(letter.to_ascii_lowercase()),
        (_, PhysicalKey::Code(KeyCode::KeyA)) => Some('a'),
        (_, PhysicalKey::Code(KeyCode::KeyC)) => Some('c'),
        (_, PhysicalKey::Code(KeyCode::KeyV)) => Some('v'),
        (_, PhysicalKey::Code(KeyCode::KeyX)) => Some('x'),
        _ => None,
    }
}
