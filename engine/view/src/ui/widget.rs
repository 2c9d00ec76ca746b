//! The widget tree that a screen returns.

use crate::{
    chart::Chart,
    draw::{Rect, WHITE},
    text::{self, Line, ShapedText, Styling, TextBlock},
};
use defs::{Colour, DefId, Shape};
use space::{Vec2, vec2};
use std::sync::Arc;

/// The width of a field that has none of its own, in text sizes.
const FIELD_WIDTH: f32 = 12.0;

/// A box that can be painted, hold words or a sprite, take input and hold more boxes. Lengths are canvas units.
#[derive(Clone, Debug)]
pub struct Widget {
    /// Whether its children stand side by side, and not one under another.
    pub row: bool,
    /// Whether a row goes on to another line when it is full.
    pub wrap: bool,
    /// Whether what overflows its height is clipped and can be scrolled to.
    pub scroll: bool,
    /// Whether what overflows it is cut off.
    pub clip: bool,
    /// The space between its children.
    pub gap: f32,
    /// The space inside its edges.
    pub padding: f32,
    /// Replaces `padding` at its left and right edges.
    pub padding_x: Option<f32>,
    /// Its width, if not that of what it holds.
    pub width: Option<f32>,
    /// Its height, if not that of what it holds.
    pub height: Option<f32>,
    /// Its share of the room left over in its parent.
    pub grow: f32,
    /// Where its children stand across its direction, and where its words stand.
    pub align: Align,
    /// Where its children stand along its direction.
    pub justify: Align,
    /// Takes it out of the flow and pins it to this part of its parent.
    pub anchor: Option<Anchor>,
    /// Takes it out of the flow and pins its `anchor` (or its middle) to this point of the world.
    pub world: Option<Vec2>,
    /// Moves it right.
    pub x: f32,
    /// Moves it down.
    pub y: f32,

    /// The shape that `fill` and `outline` paint.
    pub shape: Shape,
    /// The colour inside the shape.
    pub fill: Option<Colour>,
    /// Makes the fill a rectangle that turns to this colour at the bottom.
    pub fade: Option<Colour>,
    /// The colour of the shape's edge.
    pub outline: Option<Colour>,
    /// The outline's width.
    pub line: f32,
    /// The radius of a rectangle's corners.
    pub corner: f32,
    /// The colour of a light behind it.
    pub glow: Option<Colour>,
    /// A colour that gathers at its edges.
    pub vignette: Option<Colour>,
    /// Radians that its shape and sprite are turned by, clockwise.
    pub angle: f32,
    /// The share of the shape that is painted, clockwise from the top; or if negative, anticlockwise.
    pub sweep: Option<f32>,
    /// The opacity of it and all that it holds.
    pub opacity: f32,
    /// Enlarges it and all that it holds about its middle, without moving anything else.
    pub scale: f32,

    /// A sprite that is scaled to fit it.
    pub sprite: Option<DefId>,
    /// The clip of that sprite.
    pub sprite_clip: Option<Arc<str>>,
    /// The seconds into that clip at which it is shown. With none, it loops.
    pub sprite_time: Option<f32>,
    /// Holds the sprite at this frame, counting from 1.
    pub frame: Option<u32>,
    /// Its words, which wrap.
    pub text: Option<Arc<str>>,
    /// The colours and icons in its words.
    pub styling: Styling,
    /// The font of its words, and of those in all that it holds.
    pub font: Option<DefId>,
    /// The height of its text.
    pub size: f32,
    /// Whether its text is bold.
    pub bold: bool,
    /// The colour of its text's drop shadow.
    pub shadow: Option<Colour>,
    /// The colour of its text, its sprite's tint, and the full part of its bar.
    pub colour: Colour,
    /// Makes it a bar this full, from 0 to 1.
    pub value: Option<f32>,
    /// Makes it a map, on which the `world` of what it holds is a place.
    pub map: Option<Box<Chart>>,

    /// The handler of a press.
    pub press: Option<HandlerId>,
    /// The handler of a new `value`, which makes a bar a slider.
    pub change: Option<HandlerId>,
    /// What one key press adds to a slider.
    pub step: f32,
    /// The handler of a new `text`, which makes it a field that can be typed in.
    pub edit: Option<HandlerId>,
    /// The handler of Enter in a field.
    pub submit: Option<HandlerId>,
    /// The most graphemes that can be typed into a field.
    pub max_length: u32,
    /// What an empty field shows.
    pub placeholder: Option<Arc<str>>,
    /// An action that presses it.
    pub shortcut: Option<DefId>,
    /// An action that a finger on it does, as a button would. The mouse passes through.
    pub touch: Option<DefId>,
    /// The handler of the next button to go down, whichever that is. The button then does nothing else.
    pub capture: Option<HandlerId>,
    /// The sound that plays when it is pressed or changed.
    pub sound: Option<DefId>,
    /// Whether it is drawn faint, and takes neither input nor the focus.
    pub disabled: bool,
    /// Whether it has the focus at first.
    pub autofocus: bool,
    /// How it differs while it has the focus or is pointed at.
    pub focused: Highlight,

    /// What it holds.
    pub children: Vec<Widget>,
    /// An id that is the same from frame to frame, so that focus and scrolling stay with it.
    pub key: u64,
    /// The glyphs of its words, which are found before it is laid out.
    pub shaped: Option<Arc<ShapedText>>,
    /// Where layout put it.
    pub rect: Rect,
    /// How many times larger layout found room to make its small text.
    pub text_size: f32,
}

/// The id of a function to call. Only the code that made the widget knows what it stands for.
pub type HandlerId = u32;

impl Default for Widget {
    fn default() -> Self {
        Self {
            row: false,
            wrap: false,
            scroll: false,
            clip: false,
            gap: 0.0,
            padding: 0.0,
            padding_x: None,
            width: None,
            height: None,
            grow: 0.0,
            align: Align::Start,
            justify: Align::Start,
            anchor: None,
            world: None,
            x: 0.0,
            y: 0.0,
            shape: Shape::Rect,
            fill: None,
            fade: None,
            outline: None,
            line: 2.0,
            corner: 0.0,
            glow: None,
            vignette: None,
            angle: 0.0,
            sweep: None,
            opacity: 1.0,
            scale: 1.0,
            sprite: None,
            sprite_clip: None,
            sprite_time: None,
            frame: None,
            text: None,
            styling: Styling::default(),
            font: None,
            size: text::BODY,
            bold: false,
            shadow: None,
            colour: WHITE,
            value: None,
            map: None,
            press: None,
            change: None,
            step: 0.1,
            edit: None,
            submit: None,
            max_length: 100,
            placeholder: None,
            shortcut: None,
            touch: None,
            capture: None,
            sound: None,
            disabled: false,
            autofocus: false,
            focused: Highlight::default(),
            children: Vec::new(),
            key: 0,
            shaped: None,
            rect: Rect::default(),
            text_size: 1.0,
        }
    }
}

impl Widget {
    /// The greatest `max_length`.
    pub const LONGEST_FIELD: u32 = 1000;

    /// The padding on each axis. Enlarged text takes up to half of it, so that a button can keep its size.
    pub(crate) fn inset(&self) -> Vec2 {
        let padding = vec2(self.padding_x.unwrap_or(self.padding), self.padding);
        let Some(block) = self.text_block().filter(|_| self.is_enlarged()) else { return padding };
        let growth = block.line_height() - TextBlock { size: self.size, ..block }.line_height();
        (padding - growth / 2.0).max(padding / 2.0)
    }

    pub(crate) fn is_enlarged(&self) -> bool {
        self.text_block().is_some_and(|block| block.size > self.size)
    }

    /// The box round its letters, once it is laid out.
    pub(crate) fn ink(&self) -> Option<Rect> {
        let block = self.text_block()?;
        let inner = self.rect.inset(self.inset());
        let size = self.text_extent(inner.size.x) - vec2(0.0, block.line_height() - block.size);
        Some(Rect { min: inner.min + (inner.size - size) * vec2(self.align.share(), 0.5), size })
    }

    /// Whether its parent places it among its siblings. If not, it is pinned to an anchor or to the world.
    pub(crate) fn flows(&self) -> bool {
        self.anchor.is_none() && self.world.is_none()
    }

    /// Its words, at the size that layout has found room for.
    pub(crate) fn text_block(&self) -> Option<TextBlock<'_>> {
        Some(TextBlock { shaped: self.shaped.as_ref()?, size: text::enlarged(self.size, self.text_size) })
    }

    /// The room that its words take in a box `room` wide. A field takes the same whatever is typed.
    pub(crate) fn text_extent(&self, room: f32) -> Vec2 {
        match self.text_block() {
            None => Vec2::ZERO,
            Some(block) if self.edit.is_some() => {
                vec2(room.clamp(0.0, FIELD_WIDTH * self.size.max(0.0)), block.line_height())
            }
            Some(block) => block.measure(room),
        }
    }

    /// The share of the spare room that comes before `line`. One that runs from right to left starts at the right.
    pub(crate) fn text_share(&self, line: &Line) -> f32 {
        let starts = matches!(self.align, Align::Start | Align::Stretch);
        if starts && line.is_reversed { 1.0 } else { self.align.share() }
    }
}

/// What replaces a widget's own fields while it has the focus.
#[derive(Clone, Copy, Debug, Default)]
pub struct Highlight {
    /// Its `fill`.
    pub fill: Option<Colour>,
    /// Its `outline`.
    pub outline: Option<Colour>,
    /// Its `glow`.
    pub glow: Option<Colour>,
    /// Its `colour`.
    pub colour: Option<Colour>,
    /// How far it rises.
    pub lift: f32,
}

/// A place along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Left or top.
    Start,
    /// The middle.
    Centre,
    /// Right or bottom.
    End,
    /// From end to end: children are stretched across, or spread along.
    Stretch,
}

impl Align {
    /// The share of the spare room that comes before.
    pub(crate) fn share(self) -> f32 {
        match self {
            Self::Start | Self::Stretch => 0.0,
            Self::Centre => 0.5,
            Self::End => 1.0,
        }
    }
}

/// A part of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Centre,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
    /// All of it.
    Fill,
}

impl Anchor {
    /// From (0, 0) at the top left to (1, 1) at the bottom right.
    pub(crate) fn share(self) -> Vec2 {
        let anchor = if self == Self::Fill { Self::Centre } else { self };
        // The variants are declared as a grid of three by three, row by row.
        let place = anchor as u8;
        vec2(f32::from(place % 3), f32::from(place / 3)) / 2.0
    }
}

#[cfg(test)]
impl Widget {
    /// Words in Unifont, each letter of which is half as wide as it is tall.
    pub(super) fn with_words(words: &str) -> Self {
        Self { text: Some(words.into()), shaped: Some(ShapedText::in_unifont(words)), ..Self::default() }
    }
}
