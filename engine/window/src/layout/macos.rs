//! The keyboard on macOS, through Text Input Sources. Those may be used only on the main thread.

use std::ffi::{c_ulong, c_void};
use winit::window::Window;

/// `kUCKeyActionDisplay`: what is printed on the key.
const ACTION_DISPLAY: u16 = 3;
/// `kUCKeyTranslateNoDeadKeysMask`: a dead key gives its accent.
const NO_DEAD_KEYS: u32 = 1;

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    static kTISPropertyUnicodeKeyLayoutData: *const c_void;
    fn TISCopyCurrentASCIICapableKeyboardLayoutInputSource() -> *const c_void;
    fn TISGetInputSourceProperty(source: *const c_void, key: *const c_void) -> *const c_void;
    fn LMGetKbdType() -> u8;
    fn UCKeyTranslate(
        layout: *const u8,
        key: u16,
        action: u16,
        modifiers: u32,
        keyboard_type: u32,
        options: u32,
        dead_key_state: *mut u32,
        room: c_ulong,
        length: *mut c_ulong,
        text: *mut u16,
    ) -> i32;
}

#[link(name = "CoreFoundation", kind = "framework")]
unsafe extern "C" {
    fn CFDataGetBytePtr(data: *const c_void) -> *const u8;
    fn CFRelease(object: *const c_void);
}

/// The tables of a layout, which last until the layouts are next listed.
pub(super) type LayoutId = *const u8;

pub(super) struct Keyboard {
    /// The input source that was last listed, or null.
    source: *const c_void,
}

impl Keyboard {
    pub fn open(_: &Window) -> Option<Self> {
        Some(Self { source: std::ptr::null() })
    }

    /// The Latin layout that the player used last.
    pub fn layouts(&mut self) -> Vec<LayoutId> {
        // SAFETY: the call takes nothing, and its result is released when this is dropped or replaced.
        *self = Self { source: unsafe { TISCopyCurrentASCIICapableKeyboardLayoutInputSource() } };
        if self.source.is_null() {
            return Vec::new();
        }
        // SAFETY: the source is alive, and this property is either null or a `CFData` that the source owns.
        unsafe {
            let data = TISGetInputSourceProperty(self.source, kTISPropertyUnicodeKeyLayoutData);
            if data.is_null() { Vec::new() } else { vec![CFDataGetBytePtr(data)] }
        }
    }

    pub fn character(&self, layout: LayoutId, scancode: u32) -> Option<char> {
        let key = scancode.try_into().ok()?;
        let mut dead_key_state = 0;
        let mut length = 0;
        let mut text = [0; 4];
        // SAFETY: the layout belongs to the source that is held, and `text` has the room that is stated.
        let status = unsafe {
            UCKeyTranslate(
                layout,
                key,
                ACTION_DISPLAY,
                0,
                LMGetKbdType().into(),
                NO_DEAD_KEYS,
                &mut dead_key_state,
                text.len() as c_ulong,
                &mut length,
                text.as_mut_ptr(),
            )
        };
        char::from_u32(text[0].into()).filter(|_| status == 0 && length > 0)
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        if !self.source.is_null() {
            // SAFETY: the source was copied, so this owns one reference to it.
            unsafe { CFRelease(self.source) };
        }
    }
}
