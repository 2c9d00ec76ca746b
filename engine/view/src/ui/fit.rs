//! Enlarges text on screens that were not made for it, in each widget only as far as it still fits.
//!
//! The layout at the usual size is the baseline. Wherever larger text overflows more than that does, or runs into
//! other text, it is made a step smaller and everything is laid out again.

use super::{layout, widget::Widget};
use crate::draw::{Rect, Transform};
use space::{Vec2, vec2};
use std::collections::HashMap;

/// How much text shrinks in one round, which is two pixels of body text.
const STEP: f32 = 0.125;
/// A screen that still does not fit after this many layouts keeps its usual size.
const ROUNDS: usize = 16;
/// An overflow of less than this is rounding error.
const SLACK: f32 = 0.5;
/// Each text is tested against this many of those below it, which keeps the work linear.
const NEIGHBOURS: usize = 32;

/// Lays `root` out with small text up to `text_size` times larger.
pub(super) fn lay_out(root: &mut Widget, canvas: Vec2, world: Transform, text_size: f32) {
    layout::lay_out(root, canvas, world);
    if text_size <= 1.0 {
        return;
    }
    let usual = measure_fits(root, canvas);
    each(root, &mut |widget| widget.text_size = text_size);
    for _ in 0..ROUNDS {
        layout::lay_out(root, canvas, world);
        let now = measure_fits(root, canvas);
        let shrank = shrink_cramped(root, &mut cramped(&now, &usual).into_iter());
        if !shrank {
            return;
        }
    }
    limit(root, 1.0);
    layout::lay_out(root, canvas, world);
}

/// How well one widget fits.
struct Fit {
    /// How far its contents overflow it, or it overflows the canvas, whichever is more.
    spill: Vec2,
    /// Whether it lies within its parent. Only an anchored widget can fail to.
    within: bool,
    /// Whether it is a label on one line: words that are bold, or have a `height`.
    one_line: bool,
    /// The box round its text, or all of it if it is a button. `None` if it moves with the world.
    ink: Option<Rect>,
    /// The key of the box that scrolls it. Only texts in the same box can overlap.
    pane: Option<u64>,
}

/// Measures the fit of every widget, with children before their parent.
fn measure_fits(root: &Widget, canvas: Vec2) -> Vec<Fit> {
    let canvas = Rect { min: Vec2::ZERO, size: canvas };
    let mut fits = Vec::new();
    visit(root, canvas, Some(canvas), None, &mut fits);
    fits
}

/// Adds the fit of `widget` and all that it holds. `canvas` is `None` inside a widget that moves with the world.
fn visit(widget: &Widget, parent: Rect, canvas: Option<Rect>, pane: Option<u64>, fits: &mut Vec<Fit>) {
    let canvas = canvas.filter(|_| widget.world.is_none());
    let inner_pane = if widget.scroll { Some(widget.key) } else { pane };
    for child in &widget.children {
        visit(child, widget.rect, canvas, inner_pane, fits);
    }

    let room = widget.rect.inset(widget.inset()).size;
    let ink = widget.ink();
    let block = widget.text_block();
    let word = block.filter(|_| widget.edit.is_none()).map_or(0.0, |block| block.widest_word());
    let held = layout::extent(widget, room.x).max(vec2(word, ink.map_or(0.0, |ink| ink.size.y)));
    let spill = (held - room) * vec2(1.0, if widget.scroll { 0.0 } else { 1.0 });
    let outside = |outer: Rect| {
        let own = ink.unwrap_or(widget.rect);
        if widget.flows() { Vec2::ZERO } else { (outer.min - own.min).max(own.max() - outer.max()) }
    };
    let off_canvas = match canvas {
        Some(canvas) if pane.is_none() => outside(canvas),
        _ => Vec2::ZERO,
    };
    let is_label = widget.bold || widget.height.is_some();
    let covered = if widget.press.or(widget.edit).is_some() { Some(widget.rect) } else { ink };
    fits.push(Fit {
        spill: spill.max(off_canvas).max(Vec2::ZERO),
        within: widget.world.is_some() || outside(parent).max_element() < SLACK,
        one_line: is_label && ink.zip(block).is_some_and(|(ink, block)| ink.size.y < block.line_height()),
        ink: if canvas.is_some() { covered } else { None },
        pane,
    });
}

/// For each widget, whether it fits worse `now` than it does at the `usual` size.
fn cramped(now: &[Fit], usual: &[Fit]) -> Vec<bool> {
    let worse = |(now, usual): (&Fit, &Fit)| {
        (now.spill - usual.spill).max_element() > SLACK
            || (usual.within && !now.within)
            || (usual.one_line && !now.one_line)
    };
    let mut cramped: Vec<bool> = now.iter().zip(usual).map(worse).collect();

    let meet = |a: &Fit, b: &Fit| {
        a.pane == b.pane && a.ink.zip(b.ink).is_some_and(|(a, b)| a.intersection(b).size.min_element() > SLACK)
    };
    let mut tops: Vec<_> = now.iter().enumerate().filter_map(|(at, it)| Some((it.ink?.min.y, at))).collect();
    tops.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (place, &(_, a)) in tops.iter().enumerate() {
        for &(_, b) in tops[place + 1..].iter().take(NEIGHBOURS) {
            if meet(&now[a], &now[b]) && !meet(&usual[a], &usual[b]) {
                cramped[a] = true;
                cramped[b] = true;
            }
        }
    }
    cramped
}

/// Shrinks the text of the innermost widgets that are `cramped`, and returns whether there were any.
fn shrink_cramped(widget: &mut Widget, cramped: &mut impl Iterator<Item = bool>) -> bool {
    // Siblings of one size, such as a row of cards, keep one size of text.
    let shape = |child: &Widget| child.width.map(|width| (width.to_bits(), child.height.map(f32::to_bits)));
    let mut inside = false;
    let mut limits = HashMap::new();
    for child in &mut widget.children {
        inside |= shrink_cramped(child, cramped);
        if let Some(shape) = shape(child) {
            let least = limits.entry(shape).or_insert(child.text_size);
            *least = least.min(child.text_size);
        }
    }
    if inside {
        for child in &mut widget.children {
            if let Some(shape) = shape(child) {
                limit(child, limits[&shape]);
            }
        }
    }
    let shrinks = cramped.next() == Some(true) && !inside && widget.text_size > 1.0;
    if shrinks {
        limit(widget, (widget.text_size - STEP).max(1.0));
    }
    inside || shrinks
}

/// Caps the text size of `widget` and all that it holds.
fn limit(widget: &mut Widget, most: f32) {
    each(widget, &mut |widget| widget.text_size = widget.text_size.min(most));
}

fn each(widget: &mut Widget, change: &mut impl FnMut(&mut Widget)) {
    change(widget);
    for child in &mut widget.children {
        each(child, change);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Anchor;

    /// Each letter is half as wide as it is tall.
    fn words(text: &str) -> Widget {
        Widget::with_words(text)
    }

    /// The size of every text, when the largest is asked for.
    fn sizes(children: Vec<Widget>) -> Vec<f32> {
        let mut root = Widget { children, ..Widget::default() };
        let mut sizes = Vec::new();
        lay_out(&mut root, vec2(200.0, 100.0), Transform::default(), 1.5);
        each(&mut root, &mut |widget| sizes.extend(widget.text_block().map(|block| block.size)));
        sizes
    }

    #[test]
    fn small_text_grows_and_a_heading_does_not() {
        assert_eq!(sizes(vec![words("body"), Widget { size: 32.0, ..words("Title") }]), [24.0, 32.0]);
    }

    #[test]
    fn a_word_is_never_cut_and_its_neighbours_still_grow() {
        assert_eq!(sizes(vec![Widget { width: Some(100.0), ..words("abcdefghij") }, words("free")]), [20.0, 24.0]);
    }

    #[test]
    fn a_paragraph_takes_another_line_and_a_label_does_not() {
        let narrow = |height| Widget {
            width: Some(100.0),
            children: vec![Widget { height, ..words("abcde fghi") }],
            ..Widget::default()
        };
        assert_eq!([None, Some(20.0)].map(|height| sizes(vec![narrow(height)])), [[24.0], [20.0]]);
    }

    #[test]
    fn a_full_screen_grows_less_unless_it_scrolls() {
        let lines = || vec![words("line"); 4];
        assert_eq!(sizes(lines()), [20.0; 4]);
        assert_eq!(sizes(vec![Widget { scroll: true, grow: 1.0, children: lines(), ..Widget::default() }]), [24.0; 4]);
    }

    #[test]
    fn cards_of_one_size_keep_one_size_of_text() {
        let card =
            |text| Widget { width: Some(90.0), height: Some(40.0), children: vec![words(text)], ..Widget::default() };
        let hand = Widget { row: true, children: vec![card("a"), card("aaaa bbbbb")], ..Widget::default() };
        assert_eq!(sizes(vec![hand]), [18.0, 18.0]);
    }

    #[test]
    fn words_in_two_corners_stop_short_of_each_other() {
        let corner = |anchor| Widget { anchor: Some(anchor), ..words("abcde fghi") };
        assert_eq!(sizes(vec![corner(Anchor::TopLeft), corner(Anchor::TopRight)]), [20.0, 20.0]);
    }
}
