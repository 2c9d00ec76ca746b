//! What a window tells the program.

use defs::Button;
use space::Vec2;
use view::Edit;

/// What an event comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// The window itself, with its keyboard, mouse and touch screen.
    Window,
    /// One gamepad, by a number that it keeps while the program runs.
    Gamepad(u32),
}

/// Something that happened at the window. Places are in its pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A key or a button went down.
    Down(Button),
    /// It came up.
    Up(Button),
    /// The keyboard or an input method edited text, which does nothing unless a field has the keyboard. It comes before
    /// the `Down` of its key, so that the key that opens a field is not typed in it.
    Edit(Edit),
    /// The mouse moved here.
    Pointer(Vec2),
    /// The wheel turned, to scroll down by this much.
    Wheel(f32),
    /// One finger, by its number, did something here.
    Touch(u64, Vec2, Touch),
    /// A gamepad's sticks lean this way, with no dead zone taken out. Down is positive.
    Sticks {
        /// Walks.
        left: Vec2,
        /// Aims.
        right: Vec2,
    },
    /// The window lost the keyboard, or a gamepad was pulled out, so nothing will be heard of buttons coming up.
    FocusLost,
    /// The system made the window fill its screen, or stop, without being asked by the program.
    Fullscreen(bool),
}

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    /// Landed.
    Start,
    /// Slid.
    Move,
    /// Lifted.
    End,
    /// Was taken over by the system.
    Cancel,
}
