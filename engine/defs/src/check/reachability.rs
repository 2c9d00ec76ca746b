//! Warns of parts of a map that are walled off.

use crate::{
    common::{Reporter, Span},
    parse::Node,
    types::{MapDef, widest},
};

/// A map gets a warning for this many pockets at most.
const MAX_UNREACHABLE_WARNINGS: usize = 3;

/// Warns of open ground in a map's rows that is walled off from the largest part.
pub fn lint_unreachable(map: &MapDef, node: &Node, reporter: &Reporter) {
    let width = widest(&map.rows);
    let passable =
        |letter| map.legend.get(&letter).is_none_or(|it| !it.solid || it.speeds.values().any(|&it| it > 0.0));
    let mut open = vec![false; width * map.rows.len()];
    reporter.charge(open.len(), &node.span);
    for (cells, row) in open.chunks_mut(width.max(1)).zip(&map.rows) {
        cells.iter_mut().zip(row.chars().chain(std::iter::repeat(' '))).for_each(|(cell, it)| *cell = passable(it));
    }
    let mut parts: Vec<_> =
        (0..open.len()).map(|first| (first, flood_fill(&mut open, width, first))).filter(|it| it.1 > 0).collect();
    parts.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    for &(first, size) in parts.iter().skip(1).take(MAX_UNREACHABLE_WARNINGS) {
        let (x, y) = (first % width, first / width);
        let Some(row) = node.get("rows").and_then(|rows| rows.child(&(y + 1).to_string())) else { continue };
        // Past the opening quote.
        let start = row.span.start + row.span.text().char_indices().nth(x + 1).map_or(0, |(span, _)| span as u32);
        let message = format!("this part of the map is unreachable from the rest (tiles: {size})");
        reporter.add(
            Span { start, end: start, ..row.span.clone() }.warning(message).help("open a way to it, or fill it in"),
        );
    }
}

/// Closes the open cells that can be walked to from `first`, and counts them.
fn flood_fill(open: &mut [bool], width: usize, first: usize) -> usize {
    let (mut pending, mut size) = (Vec::from_iter(open[first].then_some(first)), 0);
    while let Some(cell) = pending.pop() {
        if open.get_mut(cell).is_some_and(std::mem::take) {
            size += 1;
            let x = cell % width;
            let around = [
                (x > 0).then(|| cell - 1),
                (x + 1 < width).then_some(cell + 1),
                cell.checked_sub(width),
                Some(cell + width),
            ];
            pending.extend(around.into_iter().flatten());
        }
    }
    size
}
