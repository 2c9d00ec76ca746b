//! The keyboard on Linux, where X11 and Wayland both describe it with XKB's keysyms.

mod wayland;
mod x11;

use winit::{
    raw_window_handle::{HasDisplayHandle, RawDisplayHandle},
    window::Window,
};
use xkbcommon_dl::{keysyms, xkbcommon_option};

/// XKB numbers keys from this much higher than the kernel does.
const KEYCODE_OFFSET: u32 = 8;
/// The most layouts that a keymap has.
const MOST_LAYOUTS: u32 = 4;

pub(super) type LayoutId = u32;

pub(super) enum Keyboard {
    X11(Box<x11::Keyboard>),
    Wayland(wayland::Keyboard),
}

impl Keyboard {
    pub fn open(window: &Window) -> Option<Self> {
        match window.display_handle().ok()?.as_raw() {
            RawDisplayHandle::Xlib(handle) => Some(Self::X11(Box::new(x11::Keyboard::open(handle)?))),
            RawDisplayHandle::Wayland(handle) => Some(Self::Wayland(wayland::Keyboard::open(handle)?)),
            _ => None,
        }
    }

    /// The player's layouts, starting with the one in use.
    pub fn layouts(&mut self) -> Vec<LayoutId> {
        let in_use = match self {
            Self::X11(keyboard) => keyboard.layout_in_use(),
            Self::Wayland(keyboard) => keyboard.layout_in_use(),
        };
        std::iter::once(in_use).chain(0..MOST_LAYOUTS).collect()
    }

    pub fn character(&self, layout: LayoutId, scancode: u32) -> Option<char> {
        let keycode = scancode + KEYCODE_OFFSET;
        let keysym = match self {
            Self::X11(keyboard) => keyboard.keysym(layout, keycode),
            Self::Wayland(keyboard) => keyboard.keysym(layout, keycode),
        };
        character_of(keysym?)
    }
}

/// The character that `keysym` types, or for a dead key, the accent that it adds.
fn character_of(keysym: u32) -> Option<char> {
    match keysym {
        keysyms::dead_grave => Some('`'),
        keysyms::dead_acute => Some('´'),
        keysyms::dead_circumflex => Some('^'),
        keysyms::dead_tilde => Some('~'),
        keysyms::dead_diaeresis => Some('¨'),
        keysyms::dead_cedilla => Some('¸'),
        keysyms::dead_caron => Some('ˇ'),
        keysyms::dead_abovering => Some('°'),
        keysyms::dead_abovedot => Some('˙'),
        keysyms::dead_ogonek => Some('˛'),
        // SAFETY: the function takes any number.
        _ => char::from_u32(unsafe { (xkbcommon_option()?.xkb_keysym_to_utf32)(keysym) }),
    }
}
