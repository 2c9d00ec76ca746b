//! Screens and controls.

use super::font::FontDef;
use crate::types::link::Link;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::value};

/// The fields of `Action`: something that a player can do, and the buttons that do it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ActionDef {
    /// Any one of them does it, until the player chooses others.
    pub buttons: Vec<Button>,
    /// The way that it walks the player, and moves the focus in a menu. Down is positive.
    pub moves: Option<(f32, f32)>,
    /// Whether it presses the widget that has the focus.
    pub confirms: bool,
    /// How its button is used.
    pub gesture: Gesture,
    /// Whether moving lets go of it, when it is toggled on.
    pub while_still: bool,
    /// Where it is used, such as `"match"` or `"menu"`; with none, everywhere. Actions that have one in common
    /// conflict if they are given the same button.
    pub contexts: Vec<String>,
}

impl Default for ActionDef {
    fn default() -> Self {
        Self {
            buttons: Vec::new(),
            moves: None,
            confirms: false,
            gesture: Gesture::Press,
            while_still: false,
            contexts: vec!["match".into()],
        }
    }
}

/// How an action's button is used. A match only ever sees whether the action is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Gesture {
    /// It is on while the button is down.
    Press,
    /// The same, but the player may choose `Toggle`.
    Hold,
    /// One press turns it on and the next turns it off, unless the player chooses `Hold`.
    Toggle,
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
    /// The font of its words, in place of the mode's. That of the `home` screen serves every screen outside a match.
    pub font: Option<Link<FontDef>>,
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

impl Button {
    /// The one that RON calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::deserialize(value::StrDeserializer::<value::Error>::new(name)).ok()
    }

    /// What RON calls it.
    pub fn name(self) -> String {
        format!("{self:?}")
    }

    /// Whether it is a key of the keyboard.
    pub fn is_key(self) -> bool {
        self < Self::MouseLeft
    }

    /// Whether it is a gamepad's.
    pub fn is_pad(self) -> bool {
        self >= Self::PadSouth
    }
}
