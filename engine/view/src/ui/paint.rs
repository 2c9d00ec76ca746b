//! Paints a laid-out tree as quads, and records on the way what can be pressed.

use super::{
    Control, ScrollPane, Ui, layout,
    widget::{Highlight, Widget},
};
use crate::{
    atlas::Atlas,
    draw::{DrawList, Paint, Quad, QuadKind, Rect, Transform, WHITE, faded},
    text::TextPaint,
};
use defs::{Colour, Content};
use space::{Vec2, vec2};
use std::{
    f32::consts::{FRAC_PI_2, TAU},
    sync::Arc,
};
use unicode_bidi::format_chars::{FSI, PDI};

/// The most opacity that a disabled widget has.
const DISABLED_OPACITY: f32 = 0.5;

pub(super) struct WidgetPainter<'a> {
    pub ui: &'a mut Ui,
    pub atlas: &'a mut Atlas,
    pub content: &'a Content,
    pub seconds: f32,
    pub layer: usize,
    /// The innermost pane that holds what is being painted.
    pub pane: Option<u64>,
}

impl<'a> WidgetPainter<'a> {
    pub fn paint(&mut self, list: &mut DrawList, widget: &Widget) {
        let transform = list.transform;
        let opacity = list.opacity;
        let interactive = widget.press.or(widget.change).or(widget.edit).is_some();
        let control = self.ui.controls.len();
        let first_word = self.ui.words.len();
        if interactive {
            self.ui.controls.push(Control::of(widget, self.layer, self.pane, transform.rect(widget.rect), list.clip()));
        }
        if let Some(action) = widget.touch.filter(|_| !widget.disabled) {
            let shown = transform.rect(widget.rect).intersection(list.clip());
            self.ui.touch_areas.push((action, shown));
        }
        self.ui.capture = widget.capture.filter(|_| !widget.disabled).or(self.ui.capture);
        let is_highlighted = interactive && !widget.disabled && self.ui.highlights(widget.key);
        let highlight = if is_highlighted { widget.focused } else { Highlight::default() };

        let middle = widget.rect.centre();
        let scale = transform.scale * widget.scale.max(1e-3);
        list.transform =
            Transform { scale, offset: transform.apply(middle - vec2(0.0, highlight.lift)) - middle * scale };
        list.opacity *= if widget.disabled { widget.opacity.min(DISABLED_OPACITY) } else { widget.opacity };
        self.background(list, widget, highlight);
        if let Some(chart) = &widget.map {
            chart.draw(list, widget.rect.inset(widget.inset()));
        }
        self.foreground(list, widget, highlight);
        if widget.scroll {
            self.scrolled(list, widget);
        } else if widget.clip {
            let area = list.transform.rect(widget.rect);
            list.clipped(area, |list| self.children(list, widget));
        } else {
            self.children(list, widget);
        }
        if interactive {
            self.ui.controls[control].words = (first_word, self.ui.words.len());
        }
        list.transform = transform;
        list.opacity = opacity;
    }

    fn children(&mut self, list: &mut DrawList, widget: &Widget) {
        for child in &widget.children {
            self.paint(list, child);
        }
    }

    /// Paints the glow, the shape, the bar and the vignette.
    fn background(&mut self, list: &mut DrawList, widget: &Widget, highlight: Highlight) {
        let min = list.snap(widget.rect.min);
        let rect = Rect { min, size: list.snap(widget.rect.max()) - min };
        let centre = rect.centre();
        let half = rect.size / 2.0;
        let mut fill = highlight.fill.or(widget.fill);
        let outline = highlight.outline.or(widget.outline);
        if let Some(glow) = highlight.glow.or(widget.glow) {
            list.push(Quad::glow(centre, half * 2.0, glow));
        }
        if let Some(top) = fill
            && let Some(bottom) = widget.fade
        {
            list.push(Quad::new(QuadKind::Gradient, centre, half, top).edged(bottom).turned(widget.angle));
            fill = None;
        }
        let paint = Paint { fill, outline, line: widget.line };
        if fill.or(outline).is_some()
            && let Some(quad) = Quad::shape(widget.shape, centre, half, paint, 360.0)
        {
            let sweep = widget.sweep.unwrap_or(1.0).clamp(-1.0, 1.0) * TAU;
            list.push(quad.rounded(widget.corner).turned(widget.angle).sliced(sweep / 2.0 - FRAC_PI_2, sweep.abs()));
        }
        if let Some(value) = widget.value {
            let track = rect.inset(Vec2::splat(outline.map_or(0.0, |_| widget.line)));
            let full = Rect { size: track.size * vec2(value.clamp(0.0, 1.0), 1.0), ..track };
            list.push(Quad::rect(full, highlight.colour.unwrap_or(widget.colour)).rounded(widget.corner - widget.line));
            if widget.change.is_some() {
                let knob = Rect::around(vec2(full.max().x, centre.y), vec2(8.0, rect.size.y + 8.0));
                list.push(Quad::rect(knob, highlight.outline.unwrap_or(WHITE)).rounded(2.0));
            }
        }
        if let Some(colour) = widget.vignette {
            list.push(Quad::new(QuadKind::Vignette, centre, half, colour));
        }
    }

    /// Paints the sprite and the text.
    fn foreground(&mut self, list: &mut DrawList, widget: &Widget, highlight: Highlight) {
        let inner = widget.rect.inset(widget.inset());
        let colour = highlight.colour.unwrap_or(widget.colour);
        if let Some(quad) = widget.sprite_quad(list, self.atlas, self.content, inner, colour, self.seconds) {
            list.push(quad);
        }
        if widget.edit.is_some() {
            self.field(list, widget, inner, colour);
        } else {
            self.words(list, widget, inner, colour);
        }
    }

    fn words(&mut self, list: &mut DrawList, widget: &Widget, inner: Rect, colour: Colour) {
        let (Some(text), Some(block), Some(ink)) = (&widget.text, widget.text_block(), widget.ink()) else { return };
        let paint = self.text_paint(widget, colour);
        let lines = block.wrap(inner.size.x);
        let mut top = inner.centre().y - lines.len() as f32 * block.line_height() / 2.0;
        for line in &lines {
            let left = ink.min.x + (ink.size.x - line.width) * widget.text_share(line);
            block.draw(list, self.atlas, line, vec2(left, top), paint);
            top += block.line_height();
        }
        self.ui.words.push((without_isolates(text), list.transform.rect(ink)));
    }

    pub(super) fn text_paint<'w>(&self, widget: &'w Widget, colour: Colour) -> TextPaint<'w>
    where
        'a: 'w,
    {
        TextPaint {
            colour,
            shadow: widget.shadow,
            styling: &widget.styling,
            content: self.content,
            seconds: self.seconds,
        }
    }

    /// Paints the children of a box that scrolls, and its scroll bar.
    fn scrolled(&mut self, list: &mut DrawList, widget: &Widget) {
        let rect = widget.rect;
        let inset = widget.inset();
        let whole = layout::extent(widget, rect.size.x - inset.x * 2.0).y + inset.y * 2.0;
        let before = self.ui.scrolls.get(&widget.key).copied().unwrap_or(0.0);
        let offset = before.min(whole - rect.size.y).max(0.0);
        self.ui.scrolls.insert(widget.key, offset);

        let transform = list.transform;
        let area = list.transform.rect(rect);
        self.ui.panes.push(ScrollPane { key: widget.key, layer: self.layer, area });
        let outer = self.pane.replace(widget.key);
        list.transform.offset.y -= offset * transform.scale;
        list.clipped(area, |list| self.children(list, widget));
        list.transform = transform;
        self.pane = outer;

        if whole > rect.size.y {
            let shown = rect.size.y / whole;
            let thumb = Rect {
                min: vec2(rect.max().x - 4.0, rect.min.y + offset * shown),
                size: vec2(4.0, rect.size.y * shown),
            };
            list.push(Quad::rect(thumb, faded(widget.colour, 0.4)).rounded(2.0));
        }
    }
}

/// `text` as a reader sees it, without the unseen marks that are put round a right-to-left value.
fn without_isolates(text: &Arc<str>) -> Arc<str> {
    if !text.is_ascii() && text.contains(FSI) { text.replace([FSI, PDI], "").into() } else { text.clone() }
}
