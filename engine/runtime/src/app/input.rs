//! Where each event goes: to the player whose device it is, then to their widgets, and to the match if those don't
//! want it.

use super::{
    App, Device, Event, Touch,
    controls::{Aim, STICK_REACH, Source, TouchStick},
    player::LocalPlayer,
    settings,
};
use defs::{ActionDef, Button, Content, DefId};
use script::DeviceKind;
use space::Vec2;
use view::{Settings, Trigger};

/// How far the aiming stick must lean before it takes over from the mouse.
const AIM_LEAN: f32 = 0.3;

/// What says which action a button does.
#[derive(Clone, Copy)]
struct Bindings<'a> {
    content: &'a Content,
    settings: &'a Settings,
}

impl App {
    /// Queues `event` of the keyboard, the mouse, the touch screen or the window for the next frame.
    pub fn event(&mut self, event: Event) {
        self.event_from(Device::Window, event);
    }

    /// Queues `event` for the player who has `device`. A gamepad that no one has goes to the first player who has no
    /// device yet, or else to the first player of all.
    pub fn event_from(&mut self, device: Device, event: Event) {
        match device {
            Device::Window if event == Event::FocusLost => {
                for player in &mut self.players {
                    player.events.push_back(event);
                }
            }
            Device::Window => self.players[0].events.push_back(event),
            Device::Gamepad(pad) => {
                let owner = self.players.iter().position(|player| player.pad == Some(pad));
                let owner = owner.or_else(|| (1..self.players.len()).find(|&index| self.players[index].pad.is_none()));
                if let Some(index) = owner {
                    self.players[index].pad = Some(pad);
                }
                self.players[owner.unwrap_or(0)].events.push_back(event);
            }
        }
    }

    /// Takes a player's events up to the first that presses a widget. The rest wait for the next frame's widgets.
    pub(super) fn take_events(&mut self, index: usize, dt: f32) {
        let player = &mut self.players[index];
        let mut trigger = player.controls.repeated(dt).and_then(|direction| player.ui.navigate(direction));
        while trigger.is_none()
            && let Some(event) = self.players[index].events.pop_front()
        {
            trigger = self.players[index].route(event, Bindings { content: &self.content, settings: &self.settings });
            match event {
                // The errors must go whatever is broken, so this is no action of a pack's.
                Event::Down(Button::Escape | Button::PadEast) => self.problems.dismiss(),
                Event::Fullscreen(on) => settings::set_fullscreen(self.saves_mut(), on),
                Event::FocusLost => self.with_screens(index, |screens, context| screens.blur(context)),
                _ => {}
            }
        }
        if let Some(trigger) = trigger {
            self.trigger(index, trigger);
        }
    }
}

impl LocalPlayer {
    /// Takes one event, and returns the widget that it presses, if any.
    fn route(&mut self, event: Event, bindings: Bindings) -> Option<Trigger> {
        match event {
            Event::Down(button) => return self.press(button, bindings),
            Event::Up(button) => {
                self.controls.release(Source::Button(button));
                if button == Button::MouseLeft {
                    return self.ui.release(Some(self.controls.pointer));
                }
            }
            Event::Pointer(at) => {
                self.controls.pointer = at;
                // A mouse that only clicked through a menu is not aiming.
                if !self.ui.is_modal() {
                    self.controls.aim = Some(Aim::Pointer);
                }
                return self.ui.point(at);
            }
            Event::Wheel(pixels) => self.ui.wheel(self.controls.pointer, pixels),
            Event::Touch(finger, at, Touch::Start) => return self.land(finger, at, bindings),
            Event::Touch(finger, at, touch) => return self.slide_or_lift(finger, at, touch),
            Event::Sticks { left, right } => {
                if right.length() > AIM_LEAN {
                    self.controls.use_device(DeviceKind::Gamepad);
                    self.controls.aim = Some(Aim::Stick(right.normalize()));
                }
                return self.controls.lean(left).and_then(|direction| self.navigate(direction));
            }
            Event::FocusLost => {
                self.controls.release_all();
                self.ui.release(None);
            }
            Event::Fullscreen(_) => {}
        }
        None
    }

    fn press(&mut self, button: Button, bindings: Bindings) -> Option<Trigger> {
        let was_up = self.controls.press(button);
        if !was_up {
            return None;
        }
        if let Some(trigger) = self.ui.capture(button, self.controls.pointer) {
            return Some(trigger);
        }
        if button == Button::MouseLeft && self.ui.covers(self.controls.pointer) {
            return self.ui.grab(self.controls.pointer);
        }
        if matches!(button, Button::MouseLeft | Button::MouseRight | Button::MouseMiddle) {
            self.controls.aim = Some(Aim::Pointer);
        }
        self.act(Source::Button(button), &bindings.settings.actions(bindings.content, button), bindings)
    }

    /// Does `actions`, which `source` has just gone down for.
    fn act(&mut self, source: Source, actions: &[DefId], Bindings { content, settings }: Bindings) -> Option<Trigger> {
        let defs = || actions.iter().filter_map(|&action| content.get::<ActionDef>(action));
        if let Some(trigger) = self.ui.shortcut(actions) {
            return Some(trigger);
        }
        if defs().any(|action| action.confirms)
            && let Some(trigger) = self.ui.confirm()
        {
            return Some(trigger);
        }
        for &action in actions {
            if !settings.is_toggled(content, action) {
                self.controls.hold(source, &content[action].id);
            } else if !self.ui.is_modal() {
                self.controls.toggle(source, &content[action].id);
            }
        }
        let direction = defs().find_map(|action| action.moves)?;
        self.navigate(direction.into())
    }

    fn navigate(&mut self, direction: Vec2) -> Option<Trigger> {
        if !self.ui.is_modal() {
            return None;
        }
        self.controls.repeat(direction);
        self.ui.navigate(direction)
    }

    /// Gives a finger its job. On the field, the first becomes the stick and the second aims.
    fn land(&mut self, finger: u64, at: Vec2, bindings: Bindings) -> Option<Trigger> {
        self.controls.use_device(DeviceKind::Touch);
        if let Some(action) = self.ui.touched(at) {
            return self.act(Source::Finger(finger), &[action], bindings);
        }
        let controls = &mut self.controls;
        if self.match_view.is_none() || self.ui.covers(at) {
            controls.pointing = Some(finger);
            return self.ui.grab(at);
        }
        if controls.stick.is_none() {
            controls.stick = Some(TouchStick { finger, origin: at, lean: Vec2::ZERO });
        } else {
            controls.aiming = Some(finger);
            controls.aim = Some(Aim::Pointer);
            controls.pointer = at;
        }
        None
    }

    /// A finger keeps the job that it was given where it landed.
    fn slide_or_lift(&mut self, finger: u64, at: Vec2, touch: Touch) -> Option<Trigger> {
        let controls = &mut self.controls;
        let lifted = touch != Touch::Move;
        if let Some(stick) = controls.stick.as_mut().filter(|stick| stick.finger == finger) {
            stick.lean = ((at - stick.origin) / STICK_REACH).clamp_length_max(1.0);
            if lifted {
                controls.stick = None;
            }
        } else if controls.aiming == Some(finger) {
            controls.pointer = at;
            if lifted {
                controls.aiming = None;
                controls.aim = None;
            }
        } else if controls.pointing == Some(finger) {
            if !lifted {
                return self.ui.point(at);
            }
            controls.pointing = None;
            self.ui.leave();
            return self.ui.release((touch == Touch::End).then_some(at));
        } else if lifted {
            controls.release(Source::Finger(finger));
        }
        None
    }
}
