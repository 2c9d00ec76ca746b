//! What the player is doing with their devices, in terms of the content's actions.

use defs::{ActionDef, Button, Content, DefId};
use script::DeviceKind;
use space::{Vec2, vec2};
use std::sync::Arc;

/// Window pixels from the touch stick's middle to its rim.
pub(crate) const STICK_REACH: f32 = 56.0;
/// How far a stick must lean to count as a press in a menu.
const LEAN: f32 = 0.6;
/// Seconds until a direction held in a menu repeats, and then between repeats.
const REPEAT: (f32, f32) = (0.4, 0.1);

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
    /// The mouse, or a finger.
    Pointer,
    /// A direction.
    Stick(Vec2),
}

/// What can hold an action down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Button(Button),
    Finger(u64),
}

/// Actions are kept by id, which outlasts a reload.
#[derive(Debug, Default)]
pub(crate) struct Controls {
    down: Vec<Button>,
    /// What is held, in the order of the presses. A press that a widget took holds nothing.
    held: Vec<(Source, Arc<str>)>,
    /// What was pressed since the last tick, so that a press shorter than a tick still counts.
    tapped: Vec<Arc<str>>,
    toggled: Vec<Arc<str>>,
    pad: Vec2,
    pub stick: Option<TouchStick>,
    /// The finger that is on the widgets, and the one that aims.
    pub pointing: Option<u64>,
    pub aiming: Option<u64>,
    pub pointer: Vec2,
    pub aim: Option<Aim>,
    /// What was last pressed or leant on.
    pub device: DeviceKind,
    /// The direction held in a menu, and the seconds until it repeats.
    repeat: Option<(Vec2, f32)>,
}

impl Controls {
    /// Whether `button` was up until now.
    pub fn press(&mut self, button: Button) -> bool {
        let fresh = !self.down.contains(&button);
        if fresh {
            self.down.push(button);
            self.use_device(if button.is_pad() { DeviceKind::Gamepad } else { DeviceKind::Keys });
        }
        fresh
    }

    /// The aim of the device before would hold the player facing one way.
    pub fn use_device(&mut self, device: DeviceKind) {
        if std::mem::replace(&mut self.device, device) != device && device != DeviceKind::Keys {
            self.aim = None;
        }
    }

    /// Turns `action` on until `source` comes up.
    pub fn hold(&mut self, source: Source, action: &Arc<str>) {
        self.held.push((source, action.clone()));
        self.tapped.push(action.clone());
    }

    /// Turns `action` on until further notice, or else off.
    pub fn toggle(&mut self, source: Source, action: &Arc<str>) {
        if self.toggled.contains(action) {
            self.toggled.retain(|other| other != action);
        } else {
            self.toggled.push(action.clone());
            self.hold(source, action);
        }
    }

    pub fn release(&mut self, source: Source) {
        self.down.retain(|&button| Source::Button(button) != source);
        self.held.retain(|&(other, _)| other != source);
        self.repeat = None;
    }

    /// Lets go of everything.
    pub fn release_all(&mut self) {
        *self = Self { pointer: self.pointer, device: self.device, ..Self::default() };
    }

    /// Moves the pad's walking stick, and gives the direction that this presses in a menu, if any.
    pub fn lean(&mut self, lean: Vec2) -> Option<Vec2> {
        let step = |lean: Vec2| {
            let axis =
                if lean.x.abs() > lean.y.abs() { vec2(lean.x.signum(), 0.0) } else { vec2(0.0, lean.y.signum()) };
            (lean.length() > LEAN).then_some(axis)
        };
        let (before, now) = (step(std::mem::replace(&mut self.pad, lean)), step(lean));
        if now.is_some() {
            self.use_device(DeviceKind::Gamepad);
        }
        if before != now {
            self.repeat = None;
        }
        now.filter(|_| before != now)
    }

    /// Starts repeating `direction` until something is released.
    pub fn repeat(&mut self, direction: Vec2) {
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

    /// The actions that are on, the latest last.
    fn active<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = DefId> + 'a {
        let held = || self.held.iter().map(|(_, action)| action);
        let released = self.tapped.iter().filter(move |&tapped| held().all(|action| action != tapped));
        self.toggled.iter().chain(held()).chain(released).filter_map(|action| content.find(action))
    }

    /// The way to walk, at most 1 long. Of two opposite keys the later wins, so that a turn is never a stop.
    fn movement(&self, content: &Content) -> Vec2 {
        let moves = self.active(content).filter_map(|action| content.get::<ActionDef>(action)?.moves);
        let keys = moves.fold(Vec2::ZERO, |sum, (x, y)| Vec2::select(vec2(x, y).cmpne(Vec2::ZERO), vec2(x, y), sum));
        (keys + self.pad + self.stick.map_or(Vec2::ZERO, |stick| stick.lean)).clamp_length_max(1.0)
    }

    /// The way to walk in the next tick, and the actions that are on in it.
    pub fn take(&mut self, content: &Content) -> (Vec2, Vec<DefId>) {
        let movement = self.movement(content);
        let is_stationary =
            |id: &str| content.find(id).and_then(|id| content.get(id)).is_some_and(|it: &ActionDef| it.while_still);
        self.toggled.retain(|action| movement == Vec2::ZERO || !is_stationary(action));
        let mut actions: Vec<_> = self.active(content).collect();
        actions.sort();
        actions.dedup();
        self.forget_taps();
        (movement, actions)
    }

    /// A tick has seen the input, or none will.
    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    /// What was toggled on in one scene is not on in the next.
    pub fn leave_scene(&mut self) {
        self.forget_taps();
        self.toggled.clear();
    }
}
