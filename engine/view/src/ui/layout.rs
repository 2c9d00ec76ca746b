//! Two passes over a tree: sizes from the leaves up, then places from the root down.

use super::widget::{Align, Anchor, Widget};
use crate::draw::{Rect, Transform};
use space::{Vec2, vec2};

/// Gives every widget its `rect`. The root fills the canvas unless it is anchored.
pub(super) fn lay_out(root: &mut Widget, canvas: Vec2, world: Transform) {
    if root.flows() {
        root.anchor = Some(Anchor::Fill);
    }
    measure(root, canvas.x);
    pin(root, Rect { min: Vec2::ZERO, size: canvas }, world);
}

/// Sets the size of `widget` and all that it holds, given the width that is `available`.
fn measure(widget: &mut Widget, available: f32) {
    let inset = widget.inset();
    let gap = widget.gap;
    let outer = widget.width.unwrap_or(available);
    let room = (outer - inset.x * 2.0).max(0.0);

    // In a row, the children that grow are measured last, and wrap their text in the width that the others leave.
    let shares = |child: &Widget| if widget.row && !widget.wrap && child.flows() { child.grow.max(0.0) } else { 0.0 };
    let mut left = room + gap;
    let mut total = 0.0;
    for child in &mut widget.children {
        total += shares(child);
        if shares(child) == 0.0 {
            measure(child, if child.flows() { room } else { available.max(outer) });
        }
        if child.flows() {
            left -= gap + if shares(child) == 0.0 { child.rect.size.x } else { 0.0 };
        }
    }
    for child in widget.children.iter_mut().filter(|child| shares(child) > 0.0) {
        measure(child, left * child.grow / total);
    }

    let words = widget.text_extent(room);
    let natural = extent(widget, room).max(words) + inset * 2.0;
    // A height that was chosen for smaller text is only a minimum once the text is enlarged.
    let least = if widget.is_enlarged() && widget.width.is_none() { natural.y } else { f32::MIN };
    widget.rect.size = vec2(widget.width.unwrap_or(natural.x), widget.height.unwrap_or(natural.y).max(least));
}

/// Children that stand together along their parent's direction.
struct Line {
    count: usize,
    /// The size along the parent's direction, and then across it.
    size: Vec2,
    grow: f32,
}

/// Swaps the axes of a column, so that `x` is always along and `y` across.
fn orient(row: bool, vector: Vec2) -> Vec2 {
    if row { vector } else { vec2(vector.y, vector.x) }
}

/// Groups the children that flow into lines. Only a row that wraps has more than one.
fn lines(widget: &Widget, room: f32) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for child in widget.children.iter().filter(|child| child.flows()) {
        let size = orient(widget.row, child.rect.size);
        let grow = child.grow.max(0.0);
        match lines.last_mut() {
            Some(line) if !(widget.row && widget.wrap) || line.size.x + widget.gap + size.x <= room + 0.01 => {
                line.size = vec2(line.size.x + widget.gap + size.x, line.size.y.max(size.y));
                line.count += 1;
                line.grow += grow;
            }
            _ => lines.push(Line { count: 1, size, grow }),
        }
    }
    lines
}

/// The size of the children that flow, in a box `room` wide.
pub(super) fn extent(widget: &Widget, room: f32) -> Vec2 {
    let sizes = lines(widget, room).into_iter().map(|line| line.size);
    let total = sizes.reduce(|all, line| vec2(all.x.max(line.x), all.y + widget.gap + line.y));
    orient(widget.row, total.unwrap_or_default())
}

/// Places a widget that is out of the flow, at its anchor in `parent` or at its point of the world.
fn pin(widget: &mut Widget, parent: Rect, world: Transform) {
    let anchor = widget.anchor.unwrap_or(Anchor::Centre);
    let size = if anchor == Anchor::Fill { parent.size } else { widget.rect.size };
    let point = widget.world.map_or(parent.min + parent.size * anchor.share(), |point| world.apply(point));
    place(widget, Rect { min: point - size * anchor.share(), size }, world);
}

/// Puts `widget` at `rect`, and places its children within it.
fn place(widget: &mut Widget, rect: Rect, world: Transform) {
    widget.rect = Rect { min: rect.min + vec2(widget.x, widget.y), ..rect };
    let row = widget.row;
    let inner = widget.rect.inset(widget.inset());
    let world = widget.map.as_ref().map_or(world, |chart| chart.transform(inner));
    let room = orient(row, inner.size);
    let lines = lines(widget, inner.size.x);
    let mut children = widget.children.iter_mut().filter(|child| child.flows());
    let mut across = 0.0;
    for line in &lines {
        let thickness = if lines.len() == 1 && !widget.wrap { room.y } else { line.size.y };
        // Children that grow also shrink to fit, except in a box that scrolls.
        let spare = if widget.scroll { (room.x - line.size.x).max(0.0) } else { room.x - line.size.x };
        let (mut along, gap) = match widget.justify {
            _ if line.grow > 0.0 => (0.0, widget.gap),
            Align::Stretch => (0.0, widget.gap + spare.max(0.0) / (line.count.max(2) - 1) as f32),
            justify => (spare * justify.share(), widget.gap),
        };
        for child in children.by_ref().take(line.count) {
            let mut size = orient(row, child.rect.size);
            if child.grow > 0.0 {
                size.x = (size.x + spare * child.grow / line.grow).max(0.0);
            }
            let fixed_across = if row { child.height } else { child.width };
            if widget.align == Align::Stretch && fixed_across.is_none() {
                size.y = thickness;
            }
            let offset = vec2(along, across + (thickness - size.y) * widget.align.share());
            place(child, Rect { min: inner.min + orient(row, offset), size: orient(row, size) }, world);
            along += size.x + gap;
        }
        across += thickness + widget.gap;
    }
    for child in widget.children.iter_mut().filter(|child| !child.flows()) {
        pin(child, widget.rect, world);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(width: f32, height: f32) -> Widget {
        Widget { width: Some(width), height: Some(height), ..Widget::default() }
    }

    fn boxes(mut root: Widget) -> Vec<[f32; 4]> {
        lay_out(&mut root, vec2(200.0, 100.0), Transform { scale: 2.0, offset: vec2(10.0, 0.0) });
        root.children.iter().map(|child| child.rect).map(|at| [at.min.x, at.min.y, at.size.x, at.size.y]).collect()
    }

    #[test]
    fn words_that_grow_wrap_in_what_a_row_leaves() {
        let words = Widget { grow: 1.0, ..Widget::with_words("aaaa bbbb cccc dddd") };
        let children = vec![words, block(70.0, 20.0)];
        let row = Widget { row: true, gap: 10.0, padding: 10.0, align: Align::Centre, children, ..Widget::default() };
        assert_eq!(boxes(row), [[10.0, 30.0, 100.0, 40.0], [120.0, 40.0, 70.0, 20.0]]);
    }

    #[test]
    fn a_full_row_wraps_and_each_line_is_justified() {
        let children = vec![block(80.0, 20.0); 3];
        let row = Widget { row: true, wrap: true, gap: 10.0, justify: Align::Centre, children, ..Widget::default() };
        assert_eq!(boxes(row), [[15.0, 0.0, 80.0, 20.0], [105.0, 0.0, 80.0, 20.0], [60.0, 30.0, 80.0, 20.0]]);
    }

    #[test]
    fn anchors_pin_to_the_parent_or_to_the_world() {
        let corner = Widget { anchor: Some(Anchor::BottomRight), x: -5.0, ..block(20.0, 10.0) };
        let plate = Widget { anchor: Some(Anchor::Bottom), world: Some(vec2(20.0, 20.0)), ..block(20.0, 10.0) };
        let root = Widget { children: vec![corner, plate], ..Widget::default() };
        assert_eq!(boxes(root), [[175.0, 90.0, 20.0, 10.0], [40.0, 30.0, 20.0, 10.0]]);
    }
}
