//! The keymap of a Wayland compositor. It is sent to each `wl_keyboard`, so this makes one beside winit's.

use std::{ffi::CStr, fs::File, os::unix::fs::FileExt, ptr};
use wayland_client::{
    Connection, Dispatch, EventQueue, QueueHandle, WEnum,
    backend::Backend,
    globals::{GlobalListContents, registry_queue_init},
    protocol::{
        wl_keyboard::{self, WlKeyboard},
        wl_registry::{self, WlRegistry},
        wl_seat::{self, Capability, WlSeat},
    },
};
use winit::raw_window_handle::WaylandDisplayHandle;
use xkbcommon_dl::{
    XkbCommon, xkb_context_flags, xkb_keymap, xkb_keymap_compile_flags, xkb_keymap_format, xkbcommon_option,
};

pub(in crate::layout) struct Keyboard {
    queue: EventQueue<Seat>,
    seat: Seat,
}

/// What the compositor has said of its keyboard.
#[derive(Default)]
struct Seat {
    keyboard: Option<WlKeyboard>,
    keymap: Option<Keymap>,
    layout: u32,
}

impl Keyboard {
    pub fn open(handle: WaylandDisplayHandle) -> Option<Self> {
        // SAFETY: it is the window's own connection, which outlives this.
        let backend = unsafe { Backend::from_foreign_display(handle.display.as_ptr().cast()) };
        let (globals, mut queue) = registry_queue_init(&Connection::from_backend(backend)).ok()?;
        globals.bind::<WlSeat, _, _>(&queue.handle(), 3..=5, ()).ok()?;
        let mut seat = Seat::default();
        // The first answer says that there is a keyboard, and the second brings its keymap.
        queue.roundtrip(&mut seat).ok()?;
        queue.roundtrip(&mut seat).ok()?;
        Some(Self { queue, seat })
    }

    pub fn layout_in_use(&mut self) -> u32 {
        // If the connection has failed, winit reports that.
        self.queue.dispatch_pending(&mut self.seat).ok();
        self.seat.layout
    }

    pub fn keysym(&self, layout: u32, keycode: u32) -> Option<u32> {
        self.seat.keymap.as_ref()?.keysym(layout, keycode)
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Seat {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

impl Dispatch<WlSeat, ()> for Seat {
    fn event(
        seat: &mut Self,
        proxy: &WlSeat,
        event: wl_seat::Event,
        _: &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        let wl_seat::Event::Capabilities { capabilities: WEnum::Value(capabilities) } = event else { return };
        if capabilities.contains(Capability::Keyboard) {
            seat.keyboard.get_or_insert_with(|| proxy.get_keyboard(queue, ()));
        } else if let Some(unplugged) = seat.keyboard.take() {
            unplugged.release();
        }
    }
}

impl Dispatch<WlKeyboard, ()> for Seat {
    fn event(
        seat: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            wl_keyboard::Event::Keymap { fd, size, .. } => seat.keymap = Keymap::read(&fd.into(), size as usize),
            wl_keyboard::Event::Modifiers { group, .. } => seat.layout = group,
            _ => {}
        }
    }
}

struct Keymap {
    xkb: &'static XkbCommon,
    compiled: *mut xkb_keymap,
}

impl Keymap {
    fn read(file: &File, size: usize) -> Option<Self> {
        let xkb = xkbcommon_option()?;
        // The byte beyond the file's own ends the text, if the compositor has not.
        let mut bytes = vec![0; size + 1];
        file.read_exact_at(&mut bytes[..size], 0).ok()?;
        let text = CStr::from_bytes_until_nul(&bytes).ok()?;
        let format = xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1;
        let flags = xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS;
        // SAFETY: the context is checked before its use, and the keymap holds a reference to it of its own.
        let compiled = unsafe {
            let context = ptr::NonNull::new((xkb.xkb_context_new)(xkb_context_flags::XKB_CONTEXT_NO_FLAGS))?.as_ptr();
            let compiled = (xkb.xkb_keymap_new_from_string)(context, text.as_ptr(), format, flags);
            (xkb.xkb_context_unref)(context);
            compiled
        };
        (!compiled.is_null()).then(|| Self { xkb, compiled })
    }

    fn keysym(&self, layout: u32, keycode: u32) -> Option<u32> {
        let mut keysyms = ptr::null();
        // SAFETY: the keymap is alive, and it checks the key and the layout. It gives either null or its own array.
        unsafe {
            (self.xkb.xkb_keymap_key_get_syms_by_level)(self.compiled, keycode, layout, 0, &mut keysyms);
            keysyms.as_ref().copied()
        }
    }
}

impl Drop for Keymap {
    fn drop(&mut self) {
        // SAFETY: this is the only reference to the keymap.
        unsafe { (self.xkb.xkb_keymap_unref)(self.compiled) };
    }
}
