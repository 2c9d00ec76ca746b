//! Where each event goes: to the widgets first, and to the match if they don't want it.

use super::{
    App,
    controls::{self, Aim, Controls, Event, STICK_REACH, Touch, TouchStick},
};
use defs::Button;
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
                self.controls.release(button);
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
                    self.controls.aim = Some(Aim::Stick(right.normalize()));
                }
                self.controls.lean(left).and_then(|direction| self.navigate(direction))
            }
            Event::FocusLost => {
                self.controls = Controls::default();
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
        if button == Button::MouseLeft && self.ui.covers(self.controls.pointer) {
            self.controls.take(button);
            return self.ui.grab(self.controls.pointer);
        }
        if matches!(button, Button::MouseLeft | Button::MouseRight | Button::MouseMiddle) {
            self.controls.aim = Some(Aim::Pointer);
        }
        let content = self.content.clone();
        let actions = || controls::actions(&content, button);
        let shortcut = self.ui.shortcut(&actions().map(|(id, _)| id).collect::<Vec<_>>());
        let trigger = shortcut.or_else(|| actions().any(|(_, action)| action.confirms).then(|| self.ui.confirm())?);
        if trigger.is_some() {
            self.controls.take(button);
        }
        trigger.or_else(|| self.navigate(actions().find_map(|(_, action)| action.moves)?.into()))
    }

    fn navigate(&mut self, direction: Vec2) -> Option<Trigger> {
        if !self.ui.is_modal() {
            return None;
        }
        self.controls.hold(direction);
        self.ui.navigate(direction)
    }

    /// A finger that lands on no widget during a match becomes the stick, and any other is a pointer.
    fn touch(&mut self, finger: u64, at: Vec2, touch: Touch) -> Option<Trigger> {
        if let Some(stick) = self.controls.stick.as_mut().filter(|stick| stick.finger == finger) {
            stick.lean = ((at - stick.origin) / STICK_REACH).clamp_length_max(1.0);
            self.controls.stick.take_if(|_| touch != Touch::Move);
            return None;
        }
        match touch {
            Touch::Start if self.session.is_some() && !self.ui.covers(at) => {
                self.controls.stick.get_or_insert(TouchStick { finger, origin: at, lean: Vec2::ZERO });
                None
            }
            Touch::Start => self.ui.grab(at),
            Touch::Move => self.ui.point(at),
            Touch::End | Touch::Cancel => {
                self.ui.leave();
                self.ui.release((touch == Touch::End).then_some(at))
            }
        }
    }
}
