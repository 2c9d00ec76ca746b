//! What the player is doing with their devices, in terms of the content's actions.

use defs::{ActionDef, Button, Content, DefId};
use space::{Vec2, vec2};

/// Window pixels from the touch stick's middle to its rim.
pub(crate) const STICK_REACH: f32 = 56.0;
/// How far a stick must lean to count as a press in a menu.
const LEAN: f32 = 0.6;
/// Seconds until a direction held in a menu repeats, and then between repeats.
const REPEAT: (f32, f32) = (0.4, 0.1);

/// Something that happened at the window. Places are in its pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A key or a button went down.
    Down(Button),
    /// It came up.
    Up(Button),
    /// The mouse moved here.
    Pointer(Vec2),
    /// The wheel turned, to scroll down by this much.
    Wheel(f32),
    /// One finger, by its number, did something here.
    Touch(u64, Vec2, Touch),
    /// A gamepad's sticks lean this way. Down is positive.
    Sticks {
        /// Walks.
        left: Vec2,
        /// Aims.
        right: Vec2,
    },
    /// The window lost the keyboard, and will not hear of keys coming up.
    FocusLost,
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

/// The stick that appears under a finger.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TouchStick {
    pub finger: u64,
    pub origin: Vec2,
    /// At most 1 long.
    pub lean: Vec2,
}

/// What the player points with.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Aim {
    /// The mouse.
    Pointer,
    /// A direction.
    Stick(Vec2),
}

#[derive(Debug, Default)]
pub(crate) struct Controls {
    /// In the order in which they went down.
    held: Vec<Button>,
    /// Held buttons that a widget took, which the match must not see.
    taken: Vec<Button>,
    /// What went down since the last tick, so that a press shorter than a tick still counts.
    tapped: Vec<Button>,
    pad: Vec2,
    pub stick: Option<TouchStick>,
    pub pointer: Vec2,
    pub aim: Option<Aim>,
    /// Whether the last button or lean was a gamepad's.
    pub gamepad: bool,
    /// The direction held in a menu, and the seconds until it repeats.
    repeat: Option<(Vec2, f32)>,
}

/// The actions that `button` does.
pub(crate) fn actions(content: &Content, button: Button) -> impl Iterator<Item = (DefId, &ActionDef)> {
    content.all::<ActionDef>().filter(move |(_, action)| action.buttons.contains(&button))
}

impl Controls {
    /// Whether `button` was up until now.
    pub fn press(&mut self, button: Button) -> bool {
        let fresh = !self.held.contains(&button);
        if fresh {
            self.held.push(button);
            self.tapped.push(button);
            self.gamepad = format!("{button:?}").starts_with("Pad");
        }
        fresh
    }

    /// Keeps the press of `button` from the match.
    pub fn take(&mut self, button: Button) {
        self.tapped.retain(|&other| other != button);
        self.taken.push(button);
    }

    pub fn release(&mut self, button: Button) {
        self.held.retain(|&other| other != button);
        self.taken.retain(|&other| other != button);
        self.repeat = None;
    }

    /// Moves the pad's walking stick, and gives the direction that this presses in a menu, if any.
    pub fn lean(&mut self, lean: Vec2) -> Option<Vec2> {
        let step = |lean: Vec2| {
            let axis =
                if lean.x.abs() > lean.y.abs() { vec2(lean.x.signum(), 0.0) } else { vec2(0.0, lean.y.signum()) };
            (lean.length() > LEAN).then_some(axis)
        };
        let (before, now) = (step(std::mem::replace(&mut self.pad, lean)), step(lean));
        self.gamepad |= now.is_some();
        if before != now {
            self.repeat = None;
        }
        now.filter(|_| before != now)
    }

    /// Starts repeating `direction` until something is released.
    pub fn hold(&mut self, direction: Vec2) {
        self.repeat = Some((direction, REPEAT.0));
    }

    /// The held direction, each time that it is due again.
    pub fn repeated(&mut self, dt: f32) -> Option<Vec2> {
        let (direction, wait) = self.repeat.as_mut()?;
        *wait -= dt;
        (*wait <= 0.0).then(|| {
            *wait = REPEAT.1;
            *direction
        })
    }

    fn active(&self) -> impl Iterator<Item = Button> {
        let released = self.tapped.iter().filter(|button| !self.held.contains(button));
        self.held.iter().filter(|button| !self.taken.contains(button)).chain(released).copied()
    }

    /// The way to walk, at most 1 long. Of two opposite keys the later wins, so that a turn is never a stop.
    pub fn movement(&self, content: &Content) -> Vec2 {
        let moves = self.active().flat_map(|button| actions(content, button)).filter_map(|(_, action)| action.moves);
        let keys = moves.fold(Vec2::ZERO, |sum, (x, y)| Vec2::select(vec2(x, y).cmpne(Vec2::ZERO), vec2(x, y), sum));
        (keys + self.pad + self.stick.map_or(Vec2::ZERO, |stick| stick.lean)).clamp_length_max(1.0)
    }

    /// The actions that are on for the next tick.
    pub fn actions<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = DefId> + 'a {
        self.active().flat_map(|button| actions(content, button)).map(|(id, _)| id)
    }

    /// A tick has seen the input, or none will.
    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }
}
