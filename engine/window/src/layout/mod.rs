//! What the player's keyboard has on its keys. winit tells that only of a key that is pressed, so the system is asked.

#![expect(unsafe_code, reason = "each system answers only through its C library")]

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use crate::devices::CHARACTER_KEYS;
use defs::Button;
use runtime::ButtonLabels;
use std::time::{Duration, Instant};
use winit::{platform::scancode::PhysicalKeyExtScancode, window::Window};

/// How often the system is asked, since winit has no event for a change of layout.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A layout is a Latin one if it has this many of the letters from A to Z.
const LATIN_LETTERS: usize = 20;

pub(crate) struct Layout {
    /// `None` if the system does not tell, which leaves the keys with the names of a US keyboard.
    keyboard: Option<system::Keyboard>,
    labels: ButtonLabels,
    next_poll: Instant,
}

impl Layout {
    /// It must be dropped before `window`.
    pub fn open(window: &Window) -> Self {
        Self { keyboard: system::Keyboard::open(window), labels: ButtonLabels::new(), next_poll: Instant::now() }
    }

    /// The labels of the keys, if they have changed since the last call.
    ///
    /// A keyboard for another script has Latin letters on its keys too, and its owner knows shortcuts by those. So the
    /// layout in use gives way to the first Latin one.
    pub fn changed_labels(&mut self) -> Option<ButtonLabels> {
        let keyboard = self.keyboard.as_mut().filter(|_| Instant::now() >= self.next_poll)?;
        self.next_poll = Instant::now() + POLL_INTERVAL;
        let mut layouts = keyboard.layouts().into_iter().map(|layout| read(keyboard, layout));
        let labels = layouts.find(is_latin).map(capitals).unwrap_or_default();
        if labels == self.labels {
            return None;
        }
        self.labels = labels.clone();
        Some(labels)
    }
}

/// What each key types in `layout` when it is pressed alone.
fn read(keyboard: &system::Keyboard, layout: system::LayoutId) -> ButtonLabels {
    let label = |&(key, button): &(winit::keyboard::KeyCode, Button)| {
        let character = keyboard.character(layout, key.to_scancode()?)?;
        (!character.is_control() && !character.is_whitespace()).then_some((button, character))
    };
    CHARACTER_KEYS.iter().filter_map(label).collect()
}

fn is_latin(labels: &ButtonLabels) -> bool {
    labels.values().filter(|character| character.is_ascii_alphabetic()).count() >= LATIN_LETTERS
}

fn capitals(mut labels: ButtonLabels) -> ButtonLabels {
    // Turkish has an I with a dot and one without, on two keys.
    let is_turkish = labels.values().any(|&character| character == 'ı');
    for character in labels.values_mut() {
        let mut capital = character.to_uppercase();
        if is_turkish && *character == 'i' {
            *character = 'İ';
        } else if capital.len() == 1 {
            *character = capital.next().unwrap_or(*character);
        }
    }
    labels
}
