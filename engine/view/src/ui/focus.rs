//! What the keyboard, a gamepad, the mouse and a finger do to the widgets last painted.

use super::{Control, HandlerId, Ui};
use defs::{Button, DefId};
use space::Vec2;
use std::{cmp::Reverse, sync::Arc};

/// Window pixels that a pointer must travel before a press becomes a scroll.
const DRAG: f32 = 12.0;

/// A handler to call.
#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    /// The function to call.
    pub handler: HandlerId,
    /// What to pass to it.
    pub argument: Argument,
    /// The sound that goes with it.
    pub sound: Option<DefId>,
}

/// What a handler is given.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// A press has none.
    Nothing,
    /// A slider's new value.
    Value(f32),
    /// The button that was captured.
    Button(Button),
    /// What a field holds.
    Text(Arc<str>),
}

/// A pointer that is down on a widget or a pane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grab {
    control: Option<u64>,
    pane: Option<u64>,
    last: Vec2,
}

impl Control {
    /// Whether pressing it does anything: it has a handler, or it is a field.
    fn answers(&self) -> bool {
        !self.disabled && (self.press.is_some() || self.is_field)
    }

    fn pressed(&self) -> Option<Trigger> {
        if self.disabled {
            return None;
        }
        let handler = self.press?;
        Some(Trigger { handler, argument: Argument::Nothing, sound: self.sound })
    }

    fn slid(&self, to: f32) -> Option<Trigger> {
        if self.disabled {
            return None;
        }
        let slider = self.slider?;
        let snapped = if slider.step > 0.0 { (to / slider.step).round() * slider.step } else { to };
        let value = snapped.clamp(0.0, 1.0);
        let trigger = Trigger { handler: slider.change, argument: Argument::Value(value), sound: self.sound };
        ((value - slider.value).abs() > 1e-4).then_some(trigger)
    }

    /// The cost of moving the focus from here to `to` by a step in `direction`, or `None` if it is not that way.
    ///
    /// Distances are between edges, and straying sideways counts for more, so that a wide button is next to each of
    /// the narrow ones over it.
    fn cost_to(&self, to: &Self, direction: Vec2) -> Option<f32> {
        let offset = to.area.centre() - self.area.centre();
        let gap = offset.abs() - (to.area.size + self.area.size) / 2.0;
        let gap_ahead = gap.dot(direction.abs());
        let sideways = direction.perp().abs();
        let cost = gap_ahead + gap.dot(sideways).max(0.0) * 3.0 + offset.abs().dot(sideways) * 0.01;
        let is_ahead = offset.dot(direction) > 0.0 && gap_ahead > -1.0;
        is_ahead.then_some(cost)
    }
}

impl Ui {
    /// Presses the topmost widget whose shortcut is one of `actions`.
    pub fn shortcut(&mut self, actions: &[DefId]) -> Option<Trigger> {
        let has_shortcut = |control: &&Control| control.shortcut.is_some_and(|action| actions.contains(&action));
        let control = *self.controls.iter().rev().filter(has_shortcut).find(|control| control.answers())?;
        self.press(&control)
    }

    /// Presses `control`. A field is thereby given the keyboard.
    fn press(&mut self, control: &Control) -> Option<Trigger> {
        if control.is_field {
            self.focus_on(control);
            self.start_typing(control.key);
        }
        control.pressed()
    }

    /// Gives `button` to the widget that waits for one. A click on another widget is still a click.
    pub fn capture(&self, button: Button, pointer: Vec2) -> Option<Trigger> {
        let handler = self.capture?;
        if button == Button::MouseLeft && self.control_at(pointer).is_some() {
            return None;
        }
        Some(Trigger { handler, argument: Argument::Button(button), sound: None })
    }

    /// The action that a finger at `point` does.
    pub fn touched(&self, point: Vec2) -> Option<DefId> {
        if self.control_at(point).is_some() {
            return None;
        }
        let &(action, _) = self.touch_areas.iter().rfind(|(_, area)| area.contains(point))?;
        Some(action)
    }

    /// Presses the widget that has the focus.
    pub fn confirm(&mut self) -> Option<Trigger> {
        let control = *self.focused()?;
        self.focus_on(&control);
        self.press(&control)
    }

    /// Scrolls to the button or the field that shows `label` and gives it the focus. Of several, that is the one in
    /// the topmost layer, and then the first and innermost. If there is one, this returns what pressing it gave.
    pub fn press_labelled(&mut self, label: &str) -> Option<Option<Trigger>> {
        let shows_label =
            |control: &&Control| self.words[control.words.0..control.words.1].iter().any(|(text, _)| **text == *label);
        let buttons = self.controls.iter().rev().filter(|control| control.answers()).filter(shows_label);
        let control = *buttons.min_by_key(|control| (Reverse(control.layer), control.words.1))?;
        self.focus_on(&control);
        self.reveal(&control);
        self.start_typing(control.key);
        Some(self.press(&control))
    }

    /// Moves the focus one step in `direction`, or slides the slider that has it.
    pub fn navigate(&mut self, direction: Vec2) -> Option<Trigger> {
        self.hovered = None;
        let Some(&from) = self.focused() else {
            self.scroll_on(None, direction);
            return None;
        };
        if let Some(slider) = from.slider
            && direction.x != 0.0
        {
            return from.slid(slider.value + slider.step * direction.x.signum());
        }
        let costs = self.focusable().filter_map(|control| Some((from.cost_to(control, direction)?, *control)));
        if let Some((_, next)) = costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
            self.move_focus(&next);
        } else {
            self.scroll_on(from.pane, direction);
        }
        None
    }

    /// Moves the focus to the widget that was painted after the one that has it, or else to the first.
    pub(super) fn focus_on_next(&mut self) {
        let after = self.focusable().skip_while(|control| Some(control.key) != self.focused_key()).nth(1);
        if let Some(&next) = after.or_else(|| self.focusable().next()) {
            self.move_focus(&next);
        }
    }

    fn move_focus(&mut self, to: &Control) {
        self.focus_on(to);
        self.reveal(to);
        self.start_typing(to.key);
    }

    /// Scrolls `pane`, or else the last pane, one step. Past the last button there may still be text to read.
    fn scroll_on(&mut self, pane: Option<u64>, direction: Vec2) {
        let pane = pane.or(self.panes.last().map(|pane| pane.key));
        self.scroll_by(pane, direction.y * 60.0 * self.scale);
    }

    /// The mouse or a finger has moved to `point`.
    pub fn point(&mut self, point: Vec2) -> Option<Trigger> {
        let Some(grab) = self.grab else {
            let control = self.control_at(point);
            self.hovered = control.map(|control| control.key);
            // A mouse that drifts must neither begin nor end the typing.
            if let Some(control) = control.filter(|control| !control.disabled && !control.is_field && !self.is_typing())
            {
                self.focus_on(&control);
            }
            return None;
        };
        if grab.control.is_some() && grab.control == self.typing_key() {
            self.point_in_field(point.x, true);
            return None;
        }
        let held = self.controls.iter().find(|control| Some(control.key) == grab.control);
        if let Some(control) = held.filter(|control| control.slider.is_some()) {
            return control.slid((point.x - control.area.min.x) / control.area.size.x.max(1.0));
        }
        if grab.pane.is_some() && (grab.control.is_none() || (point.y - grab.last.y).abs() > DRAG) {
            self.scroll_by(grab.pane, grab.last.y - point.y);
            self.grab = Some(Grab { control: None, last: point, ..grab });
        }
        None
    }

    /// Whether a press at `point` is for the widgets, and not for the match.
    pub fn covers(&self, point: Vec2) -> bool {
        self.is_modal() || self.control_at(point).is_some() || self.pane_at(point).is_some()
    }

    /// The mouse button or a finger has gone down at `point`.
    pub fn grab(&mut self, point: Vec2) -> Option<Trigger> {
        self.grab = None;
        match self.control_at(point).filter(|control| control.is_field && !control.disabled) {
            Some(field) => {
                self.move_focus(&field);
                self.point_in_field(point.x, false);
            }
            None => self.stop_typing(),
        }
        self.point(point);
        self.grab = Some(Grab { control: self.hovered, pane: self.pane_at(point), last: point });
        self.point(point)
    }

    /// The mouse button or a finger has come up at `point`. With `None`, the press was cancelled.
    pub fn release(&mut self, point: Option<Vec2>) -> Option<Trigger> {
        let grab = self.grab.take()?;
        let control = self.control_at(point?)?;
        if grab.control == Some(control.key) { control.pressed() } else { None }
    }

    /// The pointer has gone, as a finger does when it lifts.
    pub fn leave(&mut self) {
        self.hovered = None;
    }

    /// Scrolls what is under `point` down by `pixels`.
    pub fn wheel(&mut self, point: Vec2, pixels: f32) {
        self.scroll_by(self.pane_at(point), pixels);
    }

    pub(super) fn highlights(&self, key: u64) -> bool {
        [self.hovered, self.focused_key(), self.typing_key()].contains(&Some(key))
    }

    /// Gives the focus to a widget if none has it, and forgets a hovered widget that has gone.
    ///
    /// A disabled widget lends the focus to the nearest that is not. It gets it back once it is enabled, unless the
    /// player has used the focus meanwhile, so a screen that guards its cards for a moment still starts on the first.
    pub(super) fn settle_focus(&mut self) {
        self.stand_in = None;
        let kept = self.in_top_layer().find(|control| Some(control.key) == self.focused_key());
        let first =
            || self.in_top_layer().min_by_key(|control| (!control.autofocus, control.autofocus && control.disabled));
        if let Some(&chosen) = kept.or_else(first) {
            self.focus_on(&chosen);
            if chosen.disabled {
                let distance = |control: &Control| control.area.centre().distance(chosen.area.centre());
                let nearest = self.focusable().min_by(|a, b| distance(a).total_cmp(&distance(b)));
                self.stand_in = nearest.map(|control| control.key);
            }
        }
        if !self.controls.iter().any(|control| Some(control.key) == self.hovered) {
            self.hovered = None;
        }
    }

    /// The widgets of the topmost modal layer. One with no size is only a shortcut, and is left out.
    fn in_top_layer(&self) -> impl Iterator<Item = &Control> {
        self.controls
            .iter()
            .filter(|control| Some(control.layer) == self.modal && control.area.size.min_element() > 0.0)
    }

    fn focusable(&self) -> impl Iterator<Item = &Control> {
        self.in_top_layer().filter(|control| !control.disabled)
    }

    pub(super) fn focused_key(&self) -> Option<u64> {
        self.stand_in.or(self.focus.last()?.1)
    }

    fn focused(&self) -> Option<&Control> {
        let key = self.focused_key()?;
        self.focusable().find(|control| control.key == key)
    }

    fn focus_on(&mut self, control: &Control) {
        if self.modal == Some(control.layer)
            && let Some((_, focus)) = self.focus.last_mut()
        {
            *focus = Some(control.key);
            self.stand_in = None;
        }
    }

    /// Scrolls `control` into view.
    fn reveal(&mut self, control: &Control) {
        if let Some(pane) = self.panes.iter().find(|pane| Some(pane.key) == control.pane) {
            let above = control.area.min.y - pane.area.min.y - DRAG;
            let below = control.area.max().y - pane.area.max().y + DRAG;
            self.scroll_by(control.pane, below.max(0.0).min(above));
        }
    }

    fn scroll_by(&mut self, pane: Option<u64>, pixels: f32) {
        if let Some(offset) = pane.and_then(|key| self.scrolls.get_mut(&key)) {
            *offset += pixels / self.scale;
        }
    }

    fn control_at(&self, point: Vec2) -> Option<Control> {
        self.controls.iter().rev().find(|control| control.shown.contains(point)).copied()
    }

    fn pane_at(&self, point: Vec2) -> Option<u64> {
        self.panes.iter().rev().find(|pane| pane.area.contains(point)).map(|pane| pane.key)
    }
}
