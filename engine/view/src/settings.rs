//! What the player has chosen about how a game looks, sounds and is controlled. None of it reaches a match's rules.

use defs::{ActionDef, Button, Content, DefId, Gesture};
use std::collections::BTreeMap;

/// The choices that the engine itself obeys.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The volume of all that is not music, from 0 to 1.
    pub volume: f32,
    /// The volume of music, from 0 to 1.
    pub music: f32,
    /// Whether all sound is silenced.
    pub muted: bool,
    /// Whether the window fills its screen.
    pub fullscreen: bool,
    /// A tag such as `en` or `zh-CN`.
    pub language: String,
    /// How hard the view shakes, from 0 to 1.
    pub shake: f32,
    /// How bright flashes are, from 0 to 1.
    pub flashes: f32,
    /// Whether damage and healing are shown as numbers.
    pub damage_numbers: bool,
    /// How many times larger small text is, up to [`Settings::LARGEST_TEXT`].
    pub text_size: f32,
    /// The buttons that replace an action's own, by the action's id.
    pub bindings: BTreeMap<String, Vec<Button>>,
    /// Whether an action is toggled instead of held, by the action's id.
    pub toggles: BTreeMap<String, bool>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            volume: 0.8,
            music: 0.6,
            muted: false,
            fullscreen: false,
            language: "en".into(),
            shake: 1.0,
            flashes: 1.0,
            damage_numbers: true,
            text_size: 1.0,
            bindings: BTreeMap::new(),
            toggles: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The most that `text_size` can be.
    pub const LARGEST_TEXT: f32 = 1.5;

    /// The buttons that do `action`.
    pub fn buttons<'a>(&'a self, content: &'a Content, action: DefId) -> &'a [Button] {
        let own = content.get::<ActionDef>(action).map(|action| &action.buttons);
        self.bindings.get(&*content[action].id).or(own).map_or(&[], Vec::as_slice)
    }

    /// The actions that `button` does.
    pub fn actions(&self, content: &Content, button: Button) -> Vec<DefId> {
        let all = content.all::<ActionDef>().map(|(action, _)| action);
        all.filter(|&action| self.buttons(content, action).contains(&button)).collect()
    }

    /// Whether one press turns `action` on, and the next turns it off.
    pub fn is_toggled(&self, content: &Content, action: DefId) -> bool {
        let gesture = content.get::<ActionDef>(action).map_or(Gesture::Press, |action| action.gesture);
        if gesture == Gesture::Press {
            return false;
        }
        self.toggles.get(&*content[action].id).copied().unwrap_or(gesture == Gesture::Toggle)
    }
}
