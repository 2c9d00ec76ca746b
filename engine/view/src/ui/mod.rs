//! Widgets: laid out and painted afresh each frame. Only focus, scrolling and the caret are remembered.

mod editor;
mod field;
mod fit;
mod focus;
mod layout;
mod paint;
mod picture;
mod widget;

pub use editor::{Edit, Motion};
pub use focus::{Argument, Trigger};
pub use widget::{Align, Anchor, HandlerId, Highlight, Widget};

use crate::{
    atlas::Atlas,
    draw::{DrawList, Rect, Transform},
    text::FontChoice,
};
use defs::{Content, DefId};
use paint::WidgetPainter;
use space::{Vec2, vec2};
use std::{collections::HashMap, sync::Arc};

/// The canvas that screens are laid out on is at least this large, and has the window's shape.
const LEAST_CANVAS: Vec2 = vec2(960.0, 720.0);

/// What one screen drew this frame.
#[derive(Debug)]
pub struct UiLayer {
    /// Its widgets.
    pub root: Widget,
    /// Whether it takes the focus and keeps input from the layers under it.
    pub modal: bool,
}

/// Something that can be pressed or slid, as it was last painted.
#[derive(Clone, Copy, Debug)]
struct Control {
    key: u64,
    layer: usize,
    pane: Option<u64>,
    /// Where it is, in window pixels.
    area: Rect,
    /// The part of `area` that is not clipped or scrolled away.
    shown: Rect,
    press: Option<HandlerId>,
    slider: Option<Slider>,
    is_field: bool,
    shortcut: Option<DefId>,
    sound: Option<DefId>,
    disabled: bool,
    autofocus: bool,
    /// The start and end of the range of [`Ui::words`] that it holds.
    words: (usize, usize),
}

#[derive(Clone, Copy, Debug)]
struct Slider {
    change: HandlerId,
    value: f32,
    step: f32,
}

impl Control {
    fn of(widget: &Widget, layer: usize, pane: Option<u64>, area: Rect, clip: Rect) -> Self {
        Self {
            key: widget.key,
            layer,
            pane,
            area,
            shown: area.intersection(clip),
            press: widget.press,
            slider: widget.change.map(|change| Slider {
                change,
                value: widget.value.unwrap_or(0.0),
                step: widget.step,
            }),
            is_field: widget.edit.is_some(),
            shortcut: widget.shortcut,
            sound: widget.sound,
            disabled: widget.disabled,
            autofocus: widget.autofocus,
            words: (0, 0),
        }
    }
}

/// A box that scrolls, as it was last painted.
#[derive(Clone, Copy, Debug)]
struct ScrollPane {
    key: u64,
    layer: usize,
    area: Rect,
}

/// The widgets of every open screen, and the player's place among them.
#[derive(Debug, Default)]
pub struct Ui {
    /// How many times larger small text is drawn, where there is room. Up to 1 leaves it as it is.
    pub text_size: f32,
    controls: Vec<Control>,
    /// The action and the area of each widget that a finger can hold, from the top modal layer up.
    touch_areas: Vec<(DefId, Rect)>,
    /// The handler of the topmost widget that waits for a button, from the top modal layer up.
    capture: Option<HandlerId>,
    panes: Vec<ScrollPane>,
    /// Every text that was painted, with its place in the window.
    words: Vec<(Arc<str>, Rect)>,
    /// How far each pane is scrolled, by its key.
    scrolls: HashMap<u64, f32>,
    /// Window pixels to a canvas unit.
    scale: f32,
    /// For each modal layer, the keys of its root and its focused widget. Closing a layer thus restores the focus.
    focus: Vec<(u64, Option<u64>)>,
    /// The widget that has the focus for as long as the one that `focus` names is disabled.
    stand_in: Option<u64>,
    /// The topmost modal layer.
    modal: Option<usize>,
    hovered: Option<u64>,
    grab: Option<focus::Grab>,
    /// The text fields, from the top modal layer up.
    fields: Vec<field::Field>,
    typing: Option<field::Typing>,
    /// The field that was last given the keyboard by the focus, so that leaving it does not give it the keyboard again.
    focused_field: Option<u64>,
}

impl Ui {
    /// From canvas units to the pixels of a window of `size`.
    pub fn canvas(size: Vec2) -> Transform {
        Transform { scale: (size / LEAST_CANVAS).min_element().max(1e-3), offset: Vec2::ZERO }
    }

    /// Lays out and paints `layers`, the last on top. `world` takes the world's points to window pixels.
    pub fn show(
        &mut self,
        layers: &mut [UiLayer],
        list: &mut DrawList,
        atlas: &mut Atlas,
        content: &Content,
        world: Transform,
        seconds: f32,
    ) {
        let window = list.clip().size;
        list.transform = Self::canvas(window);
        self.scale = list.transform.scale;
        let world = Transform { scale: world.scale / self.scale, offset: world.offset / self.scale };

        let focus_of = |root| self.focus.iter().find(|(key, _)| *key == root).copied().unwrap_or((root, None));
        self.focus = layers.iter().filter(|layer| layer.modal).map(|layer| focus_of(layer.root.key)).collect();
        self.modal = layers.iter().rposition(|layer| layer.modal);
        self.forget_input();
        self.panes.clear();
        self.words.clear();
        for (index, layer) in layers.iter_mut().enumerate() {
            if layer.modal {
                self.forget_input();
            }
            self.shape(&mut layer.root, None, atlas, content);
            fit::lay_out(&mut layer.root, window / self.scale, world, self.text_size);
            let mut painter = WidgetPainter { ui: self, atlas, content, seconds, layer: index, pane: None };
            painter.paint(list, &layer.root);
        }

        self.scrolls.retain(|key, _| self.panes.iter().any(|pane| pane.key == *key));
        let lowest = self.modal.unwrap_or(0);
        self.panes.retain(|pane| pane.layer >= lowest);
        self.settle_focus();
        self.settle_typing();
    }

    /// Finds the glyphs of `widget` and of all that it holds. `font` is that of its parent.
    fn shape(&mut self, widget: &mut Widget, font: Option<DefId>, atlas: &mut Atlas, content: &Content) {
        let font = widget.font.or(font);
        let text = if widget.edit.is_some() { Some(self.field_text(widget)) } else { widget.text.clone() };
        widget.shaped =
            text.map(|text| atlas.typesetter.shape(content, FontChoice { font, is_bold: widget.bold }, &text));
        for child in &mut widget.children {
            self.shape(child, font, atlas, content);
        }
    }

    /// Forgets the widgets painted so far that take input.
    fn forget_input(&mut self) {
        self.controls.clear();
        self.touch_areas.clear();
        self.fields.clear();
        self.capture = None;
    }

    /// Whether a modal screen is showing.
    pub fn is_modal(&self) -> bool {
        self.modal.is_some()
    }

    /// Every text that was last painted, and where in the window.
    pub fn words(&self) -> &[(Arc<str>, Rect)] {
        &self.words
    }
}
