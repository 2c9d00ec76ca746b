//! Text fields: which one is being typed in, what typing does to it, and how it is painted.
//!
//! A field's text is its script's. An edit is handed to the script, and the field then shows whatever the script drew.

use super::{
    Argument, HandlerId, Trigger, Ui, Widget,
    editor::{Edit, Editor},
    paint::WidgetPainter,
};
use crate::{
    draw::{DrawList, Quad, Rect, faded},
    text::{Line, ShapedText, TextBlock},
};
use defs::{Button, Colour, DefId};
use space::{Vec2, vec2};
use std::sync::Arc;

/// The width of the caret, and of the line under an input method's unfinished text.
const CARET_WIDTH: f32 = 2.0;
/// The seconds for which the caret is shown, and then hidden.
const BLINK: f32 = 0.53;
/// The opacity of a field's `colour` in its placeholder, and behind its selection.
const PLACEHOLDER_OPACITY: f32 = 0.45;
const SELECTION_OPACITY: f32 = 0.3;

/// A field that can be typed in, as it was last painted.
#[derive(Debug)]
pub(super) struct Field {
    key: u64,
    text: Arc<str>,
    edit: HandlerId,
    submit: Option<HandlerId>,
    sound: Option<DefId>,
    max_length: usize,
    is_autofocused: bool,
    shaped: Arc<ShapedText>,
    /// The size of its text, and where that begins, in window pixels.
    size: f32,
    left: f32,
}

impl Field {
    fn block(&self) -> TextBlock<'_> {
        TextBlock { shaped: &self.shaped, size: self.size }
    }
}

/// The state of the field that is being typed in.
#[derive(Debug, Default)]
pub(super) struct Typing {
    key: u64,
    editor: Editor,
    /// How far its text is moved left to keep the caret in view, in canvas units.
    scroll: f32,
    /// When the caret was first painted where it is.
    still_since: Option<f32>,
    /// Where the caret is, in window pixels.
    caret: Rect,
}

impl Ui {
    /// Whether a field has the keyboard.
    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    /// Where the caret of that field is, in window pixels. An input method shows its choices beside it.
    pub fn caret(&self) -> Option<Rect> {
        self.typing.as_ref().map(|typing| typing.caret)
    }

    /// Does `edit` to the field that has the keyboard, and returns what it copies. [`Ui::edited`] tells the script.
    pub fn edit(&mut self, edit: Edit) -> Option<String> {
        let typing = self.typing.as_mut()?;
        let field = self.fields.iter().find(|field| field.key == typing.key)?;
        let is_reversed = !field.text.is_empty() && only_line(field.block()).is_some_and(|line| line.is_reversed);
        let edit = match edit {
            Edit::Move(motion) if is_reversed => Edit::Move(motion.mirrored()),
            Edit::Select(motion) if is_reversed => Edit::Select(motion.mirrored()),
            edit => edit,
        };
        typing.still_since = None;
        typing.editor.apply(edit, field.max_length)
    }

    /// The call that tells a field's script of the edits since it was painted, if they changed its text.
    pub fn edited(&mut self) -> Option<Trigger> {
        let typing = self.typing.as_ref()?;
        let field = self.fields.iter_mut().find(|field| field.key == typing.key)?;
        if *field.text == *typing.editor.text() {
            return None;
        }
        field.text = typing.editor.text().into();
        Some(Trigger { handler: field.edit, argument: Argument::Text(field.text.clone()), sound: None })
    }

    /// Whether `button` submits or leaves a field. While one is typed in, no other key does anything but edit it.
    pub fn leaves_field(button: Button) -> bool {
        matches!(button, Button::Enter | Button::Escape | Button::Tab | Button::Up | Button::Down)
    }

    /// Takes a key that went down while a field has the keyboard.
    pub fn key_in_field(&mut self, button: Button) -> Option<Trigger> {
        let typing = self.typing.as_ref().filter(|typing| !typing.editor.is_composing())?;
        let field = self.fields.iter().find(|field| field.key == typing.key)?;
        match (button, field.submit) {
            (Button::Enter, Some(handler)) => {
                let trigger = Trigger { handler, argument: Argument::Text(field.text.clone()), sound: field.sound };
                // In a form the player may have to try again. Over a match they want their keys back.
                if !self.is_modal() {
                    self.stop_typing();
                }
                return Some(trigger);
            }
            (Button::Enter | Button::Tab, _) => {
                self.stop_typing();
                self.focus_on_next();
            }
            (Button::Escape, _) => self.stop_typing(),
            (Button::Up, _) => return self.navigate(Vec2::NEG_Y),
            (Button::Down, _) => return self.navigate(Vec2::Y),
            _ => {}
        }
        None
    }

    fn is_field(&self, key: u64) -> bool {
        self.fields.iter().any(|field| field.key == key)
    }

    pub(super) fn typing_key(&self) -> Option<u64> {
        self.typing.as_ref().map(|typing| typing.key)
    }

    /// Gives the keyboard to the widget `key` if it is a field, and otherwise to none.
    pub(super) fn start_typing(&mut self, key: u64) {
        if self.typing_key() != Some(key) {
            self.typing = self.fields.iter().find(|field| field.key == key).map(|field| {
                let mut typing = Typing { key, ..Typing::default() };
                typing.editor.set_text(&field.text);
                typing
            });
        }
    }

    /// Takes the keyboard from the field that has it.
    pub fn stop_typing(&mut self) {
        self.typing = None;
    }

    /// Gives the keyboard to a field as the focus comes to it, or with no modal screen as an `autofocus` one appears.
    /// It takes the keyboard from one that has gone, or that the focus has left.
    pub(super) fn settle_typing(&mut self) {
        let focused = if self.is_modal() {
            self.focused_key().filter(|&key| self.is_field(key))
        } else {
            self.fields.iter().rfind(|field| field.is_autofocused).map(|field| field.key)
        };
        if std::mem::replace(&mut self.focused_field, focused) != focused {
            match focused {
                Some(key) => self.start_typing(key),
                None => self.stop_typing(),
            }
        }
        if self.typing_key().is_some_and(|key| !self.is_field(key)) {
            self.stop_typing();
        }
    }

    /// Puts the caret under a pointer that is `x` from the window's left.
    pub(super) fn point_in_field(&mut self, x: f32, selects: bool) {
        let Some(typing) = self.typing.as_mut().filter(|typing| !typing.editor.is_composing()) else { return };
        if let Some(field) = self.fields.iter().find(|field| field.key == typing.key)
            && let Some(line) = only_line(field.block())
        {
            typing.editor.put_caret(field.block().nearest_byte(&line, x - field.left), selects);
            typing.still_since = None;
        }
    }

    /// The words that the field `widget` shows: its text, with any that an input method has yet to commit.
    pub(super) fn field_text(&mut self, widget: &Widget) -> Arc<str> {
        let text = widget.text.clone().unwrap_or_default();
        let text = match self.typing.as_mut().filter(|typing| typing.key == widget.key) {
            Some(typing) => {
                typing.editor.set_text(&text);
                typing.editor.shown().0.into()
            }
            None => text,
        };
        let shown = if text.is_empty() { widget.placeholder.clone().unwrap_or(text) } else { text };
        if shown.contains('\n') { shown.replace('\n', " ").into() } else { shown }
    }
}

fn only_line(block: TextBlock) -> Option<Line> {
    block.wrap(f32::INFINITY).pop()
}

impl WidgetPainter<'_> {
    /// Paints the text of a field in `inner`, with its selection and its caret.
    pub(super) fn field(&mut self, list: &mut DrawList, widget: &Widget, inner: Rect, colour: Colour) {
        let (Some(edit), Some(shaped), Some(block)) = (widget.edit, &widget.shaped, widget.text_block()) else {
            return;
        };
        let text = widget.text.clone().unwrap_or_default();
        let line = only_line(block).unwrap_or_default();
        let typing = self.ui.typing.as_mut().filter(|typing| typing.key == widget.key);
        let is_empty = text.is_empty() && typing.as_ref().is_none_or(|typing| !typing.editor.is_composing());

        let spare = inner.size.x - CARET_WIDTH - line.width;
        let mut corner =
            inner.min + vec2(spare.max(0.0) * widget.text_share(&line), (inner.size.y - block.line_height()) / 2.0);
        let mut marks = Vec::new();
        if let Some(typing) = typing {
            let (_, caret, highlighted) = typing.editor.shown();
            let caret = block.caret(&line, caret);
            typing.scroll = typing.scroll.max(caret + CARET_WIDTH - inner.size.x).min(caret).min(-spare).max(0.0);
            corner.x -= typing.scroll;
            let stretch =
                |left: f32, width| Rect { min: corner + vec2(left, 0.0), size: vec2(width, block.line_height()) };

            for cell in block.cells(&line) {
                let [from, to] = [highlighted.start, highlighted.end].map(|at| cell.place_of(at));
                let area = stretch(from.min(to), (to - from).abs());
                if area.size.x > 0.0 {
                    marks.push(highlight(list, area, colour, typing.editor.is_composing()));
                }
            }
            let caret = stretch(caret, CARET_WIDTH);
            typing.caret = list.transform.rect(caret);
            if (self.seconds - *typing.still_since.get_or_insert(self.seconds)).rem_euclid(BLINK * 2.0) < BLINK {
                marks.push(Quad::rect(Rect { min: list.snap(caret.min), ..caret }, colour));
            }
        }

        let area = list.transform.rect(widget.rect.inset(vec2(widget.inset().x, 0.0)));
        list.clipped(area, |list| {
            let colour = if is_empty { faded(colour, PLACEHOLDER_OPACITY) } else { colour };
            let paint = self.text_paint(widget, colour);
            block.draw(list, self.atlas, &line, corner, paint);
            for mark in marks {
                list.push(mark);
            }
        });
        let shown = widget.placeholder.clone().filter(|_| is_empty).unwrap_or(text.clone());
        self.ui.words.push((shown, list.transform.rect(inner)));
        if !widget.disabled {
            self.ui.fields.push(Field {
                key: widget.key,
                text,
                edit,
                submit: widget.submit,
                sound: widget.sound,
                max_length: widget.max_length as usize,
                is_autofocused: widget.autofocus,
                shaped: shaped.clone(),
                size: block.size * list.transform.scale,
                left: list.transform.apply(corner).x,
            });
        }
    }
}

/// Shades selected letters, or underlines those that an input method has yet to commit.
fn highlight(list: &DrawList, area: Rect, colour: Colour, is_composing: bool) -> Quad {
    let top = if is_composing { area.max().y - CARET_WIDTH } else { area.min.y };
    let min = list.snap(vec2(area.min.x, top));
    let colour = if is_composing { colour } else { faded(colour, SELECTION_OPACITY) };
    Quad::rect(Rect { min, size: list.snap(area.max()) - min }, colour)
}
