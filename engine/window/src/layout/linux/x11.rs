//! The keymap of an X server. Xlib keeps a copy, and renews it when winit reads the event that says it has changed.

use std::mem;
use winit::raw_window_handle::XlibDisplayHandle;
use x11_dl::xlib::{Display, XkbStateRec, Xlib};

/// `XkbUseCoreKbd`: the keyboard that types into windows.
const CORE_KEYBOARD: u32 = 0x100;
/// The bit of a state of the modifiers at which its layout starts.
const LAYOUT_SHIFT: u32 = 13;

pub(in crate::layout) struct Keyboard {
    xlib: Xlib,
    /// The window's own connection, which outlives this.
    display: *mut Display,
}

impl Keyboard {
    pub fn open(handle: XlibDisplayHandle) -> Option<Self> {
        Some(Self { xlib: Xlib::open().ok()?, display: handle.display?.as_ptr().cast() })
    }

    pub fn layout_in_use(&self) -> u32 {
        // SAFETY: the display is open, and zeroes are a valid state for the call to overwrite.
        unsafe {
            let mut state: XkbStateRec = mem::zeroed();
            (self.xlib.XkbGetState)(self.display, CORE_KEYBOARD, &mut state);
            state.group.into()
        }
    }

    pub fn keysym(&self, layout: u32, keycode: u32) -> Option<u32> {
        let keycode = keycode.try_into().ok()?;
        let mut modifiers_used = 0;
        let mut keysym = 0;
        // SAFETY: the display is open, Xlib checks the key and the layout, and both results have somewhere to go.
        unsafe {
            (self.xlib.XkbLookupKeySym)(self.display, keycode, layout << LAYOUT_SHIFT, &mut modifiers_used, &mut keysym)
        };
        keysym.try_into().ok()
    }
}
