//! Where each event goes: to the player whose device it is, then to their widgets, and to the match if those don't
//! want it.

use super::{
    App, Device, Event, Touch,
    controls::{Aim, STICK_REACH, Source, TouchStick},
    player::LocalPlayer,
    settings, sticks,
};
use defs::{ActionDef, Button, Content, DefId};
use script::{ButtonLabels, DeviceKind};
use space::Vec2;
use std::collections::BTreeMap;
use view::{Rect, Settings, Trigger, Ui};

/// What says which action a button does.
#[derive(Clone, Copy)]
struct Bindings<'a> {
    content: &'a Content,
    settings: &'a Settings,
}

impl App {
    /// Queues `event` of the keyboard, the mouse, the touch screen or the window for the next frame. Sticks are taken
    /// to be those of the first gamepad.
    pub fn event(&mut self, event: Event) {
        let is_sticks = matches!(event, Event::Sticks { .. });
        self.event_from(if is_sticks { Device::Gamepad(0) } else { Device::Window }, event);
    }

    /// Queues `event` for the player who has `device`.
    pub fn event_from(&mut self, device: Device, event: Event) {
        match device {
            Device::Window if event == Event::FocusLost => {
                for player in &mut self.players {
                    player.events.push_back((device, Event::FocusLost));
                }
            }
            Device::Window => self.players[0].events.push_back((device, event)),
            Device::Gamepad(pad) => {
                let owner = self.players.iter().position(|player| player.pad == Some(pad));
                let owner = owner.or_else(|| self.claim_pad(pad, &event)).unwrap_or(0);
                let player = &mut self.players[owner];
                // The pad may come back under another number.
                if event == Event::FocusLost {
                    player.pad = None;
                }
                player.events.push_back((device, event));
            }
        }
    }

    /// Gives `pad` to the first player who has no device yet, and returns their index. A pad that lies idle still
    /// sends events, so it is given only if `event` shows that someone is using it.
    fn claim_pad(&mut self, pad: u32, event: &Event) -> Option<usize> {
        let is_used = match *event {
            Event::Down(_) => true,
            Event::Sticks { left, right } => sticks::are_pushed(left, right),
            _ => false,
        };
        let index = (1..self.players.len()).find(|&index| is_used && self.players[index].pad.is_none())?;
        self.players[index].pad = Some(pad);
        self.players[0].controls.release_pad(pad);
        Some(index)
    }

    /// Says what the player's keyboard has on those of its keys that differ from one layout to another.
    pub fn set_key_labels(&mut self, labels: ButtonLabels) {
        self.key_labels = labels;
    }

    /// Says which gamepads are plugged in, and what each has on its buttons.
    pub fn set_pad_labels(&mut self, labels: BTreeMap<u32, ButtonLabels>) {
        self.pad_labels = labels;
    }

    /// Says how many of the screen's own pixels the window has to one of its own, so that text is drawn as finely.
    pub fn set_pixel_ratio(&mut self, ratio: f32) {
        self.pixel_ratio = ratio;
    }

    /// Where the caret is in the window, while a field has the keyboard.
    pub fn caret(&self) -> Option<Rect> {
        self.players[0].ui.caret()
    }

    /// What has been copied from a field since this was last called.
    pub fn take_copied(&mut self) -> Option<String> {
        self.players[0].copied.take()
    }

    /// Fits the cameras to a window of `size`. Until they are fitted, the pointer stands for the wrong place.
    pub(super) fn resize(&mut self, size: Vec2) {
        if size == self.window {
            return;
        }
        self.window = size;
        let Some(session) = &self.session else { return };
        for match_view in self.players.iter_mut().filter_map(|player| player.match_view.as_mut()) {
            match_view.advance(session.world(), 0.0, session.between_ticks(), size);
        }
    }

    /// Takes a player's events up to the first that presses a widget. The rest wait for the next frame's widgets.
    pub(super) fn take_events(&mut self, index: usize, dt: f32) {
        let player = &mut self.players[index];
        if player.ui.is_typing() {
            player.controls.release_keys();
        }
        let mut trigger = player.controls.repeated(dt).and_then(|direction| player.ui.navigate(direction));
        while trigger.is_none()
            && let Some((device, event)) = self.players[index].events.pop_front()
        {
            let player = &mut self.players[index];
            trigger = player.route(device, &event, Bindings { content: &self.content, settings: &self.settings });
            // A script hears of a burst of typing once, before anything else happens.
            if !player.events.front().is_some_and(|(_, next)| only_edits(next)) {
                trigger = trigger.or_else(|| player.ui.edited());
            }
            match event {
                // The errors must go whatever is broken, so this is no action of a pack's.
                Event::Down(Button::Escape | Button::PadEast) => {
                    self.problems.dismiss();
                    self.unsaved.clear();
                }
                Event::Fullscreen(on) => settings::set_fullscreen(self.saves_mut(), on),
                // A spare gamepad that switches itself off is no reason to pause.
                Event::FocusLost if device == Device::Window || player.controls.is_pad_in_use(device) => {
                    self.with_screens(index, |screens, context| screens.blur(context));
                }
                _ => {}
            }
        }
        if let Some(trigger) = trigger {
            self.trigger(index, trigger);
        }
    }
}

/// Whether `event` does nothing but edit, while a field has the keyboard.
fn only_edits(event: &Event) -> bool {
    match *event {
        Event::Edit(_) => true,
        Event::Down(button) | Event::Up(button) => button.is_key() && !Ui::leaves_field(button),
        _ => false,
    }
}

impl LocalPlayer {
    /// Takes one event, and returns the widget that it presses, if any.
    fn route(&mut self, device: Device, event: &Event, bindings: Bindings) -> Option<Trigger> {
        match *event {
            Event::Edit(ref edit) => self.copied = self.ui.edit(edit.clone()).or(self.copied.take()),
            Event::Down(button) if button.is_key() && self.ui.is_typing() => return self.ui.key_in_field(button),
            Event::Down(button) => return self.press(device, button, bindings),
            Event::Up(button) => {
                self.controls.release(Source::Button(device, button));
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
                let Device::Gamepad(pad) = device else { return None };
                if let Some(direction) = sticks::aim(right) {
                    self.controls.use_pad(pad);
                    self.controls.aim = Some(Aim::Stick(direction));
                }
                let direction = self.controls.lean(pad, left)?;
                return self.navigate(Source::Stick(pad), direction);
            }
            Event::FocusLost => match device {
                Device::Gamepad(pad) => self.controls.release_pad(pad),
                Device::Window => {
                    self.controls.release_all();
                    self.ui.release(None);
                }
            },
            Event::Fullscreen(_) => {}
        }
        None
    }

    fn press(&mut self, device: Device, button: Button, bindings: Bindings) -> Option<Trigger> {
        let was_up = self.controls.press(device, button);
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
            self.ui.stop_typing();
            self.controls.aim = Some(Aim::Pointer);
        }
        self.act(Source::Button(device, button), &bindings.settings.actions(bindings.content, button), bindings)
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
        self.navigate(source, direction.into())
    }

    fn navigate(&mut self, source: Source, direction: Vec2) -> Option<Trigger> {
        if !self.ui.is_modal() {
            return None;
        }
        self.controls.repeat(source, direction);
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
