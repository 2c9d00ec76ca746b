//! Where each event goes: to the widgets first, and to the match if they don't want it.

use super::{
    App, Event, Touch,
    controls::{Aim, STICK_REACH, Source, TouchStick},
    settings,
};
use defs::{ActionDef, Button, DefId};
use script::Device;
use space::Vec2;
use view::Trigger;

/// How far the aiming stick must lean before it takes over from the mouse.
const AIM_LEAN: f32 = 0.3;

impl App {
    /// Takes events up to the first that presses a widget. The rest wait for the next frame's widgets.
    pub(super) fn take_events(&mut self, dt: f32) {
        let mut trigger = self.controls.repeated(dt).and_then(|direction| self.ui.navigate(direction));
        while trigger.is_none()
            && let Some(event) = self.events.pop_front()
        {
            trigger = self.route(event);
        }
        if let Some(trigger) = trigger {
            self.pull(trigger);
        }
    }

    fn route(&mut self, event: Event) -> Option<Trigger> {
        match event {
            Event::Down(button) => self.press(button),
            Event::Up(button) => {
                self.controls.release(Source::Button(button));
                (button == Button::MouseLeft).then(|| self.ui.release(Some(self.controls.pointer)))?
            }
            Event::Pointer(at) => {
                self.controls.pointer = at;
                // A mouse that only clicked through a menu is not aiming.
                if !self.ui.is_modal() {
                    self.controls.aim = Some(Aim::Pointer);
                }
                self.ui.point(at)
            }
            Event::Wheel(pixels) => {
                self.ui.wheel(self.controls.pointer, pixels);
                None
            }
            Event::Touch(finger, at, touch) => self.touch(finger, at, touch),
            Event::Sticks { left, right } => {
                if right.length() > AIM_LEAN {
                    self.controls.use_device(Device::Gamepad);
                    self.controls.aim = Some(Aim::Stick(right.normalize()));
                }
                self.controls.lean(left).and_then(|direction| self.navigate(direction))
            }
            Event::Fullscreen(on) => {
                settings::set_fullscreen(&mut self.saves, on);
                None
            }
            Event::FocusLost => {
                self.controls.release_all();
                self.ui.release(None);
                self.with_screens(|screens, scene| screens.blur(scene));
                None
            }
        }
    }

    fn press(&mut self, button: Button) -> Option<Trigger> {
        if !self.controls.press(button) {
            return None;
        }
        // The errors must go whatever is broken, so this is no action of a pack's.
        if matches!(button, Button::Escape | Button::PadEast) {
            self.problems.dismiss();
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
        self.act(Source::Button(button), &self.settings.actions(&self.content, button))
    }

    /// Does `actions`, which `source` has just gone down for.
    fn act(&mut self, source: Source, actions: &[DefId]) -> Option<Trigger> {
        let content = self.content.clone();
        let defs = || actions.iter().filter_map(|&action| content.get::<ActionDef>(action));
        let confirmed = || defs().any(|action| action.confirms).then(|| self.ui.confirm())?;
        if let Some(trigger) = self.ui.shortcut(actions).or_else(confirmed) {
            return Some(trigger);
        }
        for &action in actions {
            if !self.settings.is_toggled(&content, action) {
                self.controls.hold(source, &content[action].id);
            } else if !self.ui.is_modal() {
                self.controls.toggle(source, &content[action].id);
            }
        }
        self.navigate(defs().find_map(|action| action.moves)?.into())
    }

    fn navigate(&mut self, direction: Vec2) -> Option<Trigger> {
        if !self.ui.is_modal() {
            return None;
        }
        self.controls.repeat(direction);
        self.ui.navigate(direction)
    }

    /// A finger keeps the job that it was given where it landed.
    fn touch(&mut self, finger: u64, at: Vec2, touch: Touch) -> Option<Trigger> {
        let (controls, lifted) = (&mut self.controls, touch != Touch::Move);
        if touch == Touch::Start {
            return self.land(finger, at);
        } else if let Some(stick) = controls.stick.as_mut().filter(|stick| stick.finger == finger) {
            stick.lean = ((at - stick.origin) / STICK_REACH).clamp_length_max(1.0);
            controls.stick.take_if(|_| lifted);
        } else if controls.aiming == Some(finger) {
            controls.pointer = at;
            if lifted {
                (controls.aiming, controls.aim) = (None, None);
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

    /// On the field, the first finger becomes the stick and the second aims.
    fn land(&mut self, finger: u64, at: Vec2) -> Option<Trigger> {
        self.controls.use_device(Device::Touch);
        if let Some(action) = self.ui.touched(at) {
            return self.act(Source::Finger(finger), &[action]);
        }
        let controls = &mut self.controls;
        if self.session.is_none() || self.ui.covers(at) {
            controls.pointing = Some(finger);
            return self.ui.grab(at);
        }
        match controls.stick {
            None => controls.stick = Some(TouchStick { finger, origin: at, lean: Vec2::ZERO }),
            Some(_) => (controls.aiming, controls.aim, controls.pointer) = (Some(finger), Some(Aim::Pointer), at),
        }
        None
    }
}
