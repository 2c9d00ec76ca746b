//! The keyboard on Windows.

use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetKeyboardLayout, GetKeyboardLayoutList, HKL, MAPVK_VSC_TO_VK, MapVirtualKeyExW, ToUnicodeEx,
};
use winit::window::Window;

/// The flag that keeps `ToUnicodeEx` from disturbing a dead key that the player has typed.
const KEEP_KEYBOARD_STATE: u32 = 1 << 2;
const MOST_LAYOUTS: usize = 16;

pub(super) type LayoutId = HKL;

pub(super) struct Keyboard;

impl Keyboard {
    pub fn open(_: &Window) -> Option<Self> {
        Some(Self)
    }

    /// The player's layouts, starting with the one in use. It must be called on the window's thread.
    pub fn layouts(&mut self) -> Vec<LayoutId> {
        // SAFETY: zero stands for this thread.
        let in_use = unsafe { GetKeyboardLayout(0) };
        let mut layouts = vec![in_use; 1 + MOST_LAYOUTS];
        // SAFETY: there is room for that many after the first.
        let count = unsafe { GetKeyboardLayoutList(MOST_LAYOUTS as i32, layouts[1..].as_mut_ptr()) };
        layouts.truncate(1 + count as usize);
        layouts
    }

    pub fn character(&self, layout: LayoutId, scancode: u32) -> Option<char> {
        let keys_down = [0; 256];
        let mut text = [0; 4];
        // SAFETY: the layout is one that Windows listed, and both arrays have the lengths that the call expects.
        let length = unsafe {
            let key = MapVirtualKeyExW(scancode, MAPVK_VSC_TO_VK, layout);
            let room = text.len() as i32;
            ToUnicodeEx(key, scancode, keys_down.as_ptr(), text.as_mut_ptr(), room, KEEP_KEYBOARD_STATE, layout)
        };
        // A dead key gives a negative length and its accent. An accent that is still pending comes before the letter.
        let last = if length < 0 { 0 } else { (length as usize).checked_sub(1)? };
        char::from_u32((*text.get(last)?).into())
    }
}
