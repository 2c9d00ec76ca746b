//! What the player is doing with their devices, in terms of the content's actions.

use super::{Device, sticks::WalkingSticks};
use defs::{ActionDef, Button, Content, DefId};
use script::DeviceKind;
use space::Vec2;
use std::sync::Arc;

/// Window pixels from the touch stick's middle to its rim.
pub(crate) const STICK_REACH: f32 = 56.0;
/// Seconds until a direction held in a menu first repeats.
const REPEAT_DELAY: f32 = 0.4;
/// Seconds between its repeats after that.
const REPEAT_INTERVAL: f32 = 0.1;

/// The stick that appears under a finger.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TouchStick {
    pub finger: u64,
    pub origin: Vec2,
    /// How far it is pushed, and which way. Its length is at most 1.
    pub lean: Vec2,
}

/// What the player points with.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Aim {
    /// The mouse, or a finger.
    Pointer,
    /// A gamepad's aiming stick, with its direction.
    Stick(Vec2),
}

/// What can hold an action or a direction down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Button(Device, Button),
    Finger(u64),
    /// The walking stick of a gamepad.
    Stick(u32),
}

impl Source {
    fn device(self) -> Device {
        match self {
            Self::Button(device, _) => device,
            Self::Finger(_) => Device::Window,
            Self::Stick(pad) => Device::Gamepad(pad),
        }
    }
}

/// A direction that is held in a menu.
#[derive(Debug)]
struct MenuRepeat {
    source: Source,
    direction: Vec2,
    /// Seconds until it next repeats.
    wait: f32,
}

/// The state of one player's devices. Actions are kept by their full ids, which stay the same across a reload.
#[derive(Debug, Default)]
pub(crate) struct Controls {
    down: Vec<Source>,
    /// The actions that are held, in the order in which they were pressed. A press that a widget took holds none.
    held: Vec<(Source, Arc<str>)>,
    /// What was pressed since the last tick, so that a press shorter than a tick still counts.
    tapped: Vec<Arc<str>>,
    toggled: Vec<Arc<str>>,
    walking_sticks: WalkingSticks,
    pub stick: Option<TouchStick>,
    /// The finger that is on the widgets.
    pub pointing: Option<u64>,
    /// The finger that aims.
    pub aiming: Option<u64>,
    pub pointer: Vec2,
    pub aim: Option<Aim>,
    /// The kind of device that was used last.
    pub device: DeviceKind,
    /// The gamepad that was used last.
    pub last_pad: Option<u32>,
    repeat: Option<MenuRepeat>,
}

impl Controls {
    /// Records that `button` is down, and returns whether it was up until now.
    pub fn press(&mut self, device: Device, button: Button) -> bool {
        let source = Source::Button(device, button);
        if self.down.contains(&source) {
            return false;
        }
        self.down.push(source);
        match device {
            Device::Gamepad(pad) => self.use_pad(pad),
            Device::Window => self.use_device(if button.is_pad() { DeviceKind::Gamepad } else { DeviceKind::Keys }),
        }
        true
    }

    /// Records that `device` was used. A change to a gamepad or to touch clears the aim, which would otherwise keep the
    /// player facing where the last device pointed.
    pub fn use_device(&mut self, device: DeviceKind) {
        if device != self.device && device != DeviceKind::Keys {
            self.aim = None;
        }
        self.device = device;
    }

    /// Records that the gamepad `pad` was used.
    pub fn use_pad(&mut self, pad: u32) {
        self.use_device(DeviceKind::Gamepad);
        self.last_pad = Some(pad);
    }

    /// Whether `device` is the gamepad that the player is playing with.
    pub fn is_pad_in_use(&self, device: Device) -> bool {
        self.device == DeviceKind::Gamepad && self.last_pad.map(Device::Gamepad) == Some(device)
    }

    /// Turns `action` on until `source` comes up.
    pub fn hold(&mut self, source: Source, action: &Arc<str>) {
        self.held.push((source, action.clone()));
        self.tapped.push(action.clone());
    }

    /// Turns `action` off if it is toggled on, and otherwise on until it is toggled again.
    pub fn toggle(&mut self, source: Source, action: &Arc<str>) {
        if self.toggled.contains(action) {
            self.toggled.retain(|other| other != action);
        } else {
            self.toggled.push(action.clone());
            self.hold(source, action);
        }
    }

    pub fn release(&mut self, source: Source) {
        self.release_if(|other| other == source);
    }

    /// Lets go of all that the gamepad `pad` holds, and of nothing else.
    pub fn release_pad(&mut self, pad: u32) {
        self.release_if(|source| source.device() == Device::Gamepad(pad));
        self.walking_sticks.forget(pad);
    }

    /// Lets go of the keys of the keyboard.
    pub fn release_keys(&mut self) {
        self.release_if(|source| matches!(source, Source::Button(_, button) if button.is_key()));
    }

    fn release_if(&mut self, is_released: impl Fn(Source) -> bool) {
        self.down.retain(|&source| !is_released(source));
        self.held.retain(|&(source, _)| !is_released(source));
        self.repeat.take_if(|repeat| is_released(repeat.source));
    }

    /// Lets go of everything.
    pub fn release_all(&mut self) {
        *self = Self { pointer: self.pointer, device: self.device, last_pad: self.last_pad, ..Self::default() };
    }

    /// Moves the walking stick of `pad`, and gives the direction that this presses in a menu, if any.
    pub fn lean(&mut self, pad: u32, lean: Vec2) -> Option<Vec2> {
        let before = self.walking_sticks.menu_direction(pad);
        self.walking_sticks.lean(pad, lean);
        let now = self.walking_sticks.menu_direction(pad);
        if now.is_some() {
            self.use_pad(pad);
        }
        if now == before {
            return None;
        }
        self.release(Source::Stick(pad));
        now
    }

    /// Starts repeating `direction` until `source` is released.
    pub fn repeat(&mut self, source: Source, direction: Vec2) {
        self.repeat = Some(MenuRepeat { source, direction, wait: REPEAT_DELAY });
    }

    /// The held direction, each time that it is due again.
    pub fn repeated(&mut self, dt: f32) -> Option<Vec2> {
        let repeat = self.repeat.as_mut()?;
        repeat.wait -= dt;
        if repeat.wait > 0.0 {
            return None;
        }
        repeat.wait = REPEAT_INTERVAL;
        Some(repeat.direction)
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
        let mut keys = Vec2::ZERO;
        for (x, y) in moves {
            if x != 0.0 {
                keys.x = x;
            }
            if y != 0.0 {
                keys.y = y;
            }
        }
        (keys + self.walking_sticks.movement() + self.stick.map_or(Vec2::ZERO, |stick| stick.lean))
            .clamp_length_max(1.0)
    }

    /// The way to walk in the next tick, and the actions that are on in it.
    pub fn take(&mut self, content: &Content) -> (Vec2, Vec<DefId>) {
        let movement = self.movement(content);
        if movement != Vec2::ZERO {
            self.toggled.retain(|action| !lasts_only_while_still(content, action));
        }
        let mut actions: Vec<_> = self.active(content).collect();
        actions.sort();
        actions.dedup();
        self.forget_taps();
        (movement, actions)
    }

    /// Drops the presses since the last tick, either because a tick has seen them or because none will.
    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    /// What was toggled on in one scene is not on in the next.
    pub fn leave_scene(&mut self) {
        self.forget_taps();
        self.toggled.clear();
    }
}

fn lasts_only_while_still(content: &Content, action: &str) -> bool {
    let spec = content.find(action).and_then(|def| content.get::<ActionDef>(def));
    spec.is_some_and(|spec| spec.while_still)
}
