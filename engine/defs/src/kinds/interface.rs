//! Screens and controls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The fields of `Action`: something that a player can do, and the buttons that do it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ActionDef {
    /// Any one of them does it.
    pub buttons: Vec<Button>,
    /// The way that it walks the player, and moves the focus in a menu. Down is positive.
    pub moves: Option<(f32, f32)>,
    /// Whether it presses the widget that has the focus.
    pub confirms: bool,
}

/// The fields of `Screen`. Its script's `draw` returns the widgets.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScreenDef {
    /// Higher is drawn over lower. Among equals, the one opened last is on top.
    pub order: i32,
    /// Whether the match stands still while it is open.
    pub pauses: bool,
    /// Whether, while it draws anything, it takes the focus and keeps input from all below it.
    pub modal: bool,
    /// Whether the program starts on it. Of several, the one loaded last wins.
    pub home: bool,
    /// Whether it is open in every scene.
    pub always: bool,
}

macro_rules! buttons {
    ($($name:ident)*) => {
        /// A key, by its place on a US keyboard, or a button of the mouse or a gamepad.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, JsonSchema)]
        pub enum Button {
            $(#[doc = stringify!($name)] $name,)*
        }
    };
}

buttons! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Up Down Left Right Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown
    Shift Control Alt Minus Equal Comma Period Slash Backslash Semicolon Quote Backquote BracketLeft BracketRight
    MouseLeft MouseRight MouseMiddle
    PadSouth PadEast PadWest PadNorth PadUp PadDown PadLeft PadRight PadStart PadSelect
    PadLeftBumper PadRightBumper PadLeftTrigger PadRightTrigger PadLeftStick PadRightStick
}
