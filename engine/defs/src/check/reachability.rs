//! Warns of parts of a map that are walled off.

use crate::{
    common::{Reporter, Span},
    parse::Node,
    types::{MapDef, TileDef, widest},
};
use std::{cmp::Reverse, iter};

/// A map gets a warning for this many regions at most.
const MAX_UNREACHABLE_WARNINGS: usize = 3;

/// Open tiles that are connected to each other.
struct Region {
    /// The index of its first tile, counting row by row.
    first_tile: usize,
    size: usize,
}

/// Warns of open ground in a map's rows that is walled off from the largest region.
pub fn lint_unreachable(map: &MapDef, node: &Node, reporter: &Reporter) {
    let width = widest(&map.rows);
    reporter.charge(width * map.rows.len(), &node.span);
    let mut regions = find_regions(open_tiles(map, width), width);
    regions.sort_by_key(|region| Reverse(region.size));
    for region in regions.iter().skip(1).take(MAX_UNREACHABLE_WARNINGS) {
        if let Some(span) = tile_span(node, region.first_tile % width, region.first_tile / width) {
            let message = format!("this part of the map is unreachable from the rest (tiles: {})", region.size);
            reporter.add(span.warning(message).help("open a way to it, or fill it in"));
        }
    }
}

/// Whether anything can walk on each tile, row by row. Short rows are padded with spaces.
fn open_tiles(map: &MapDef, width: usize) -> Vec<bool> {
    let mut open = Vec::with_capacity(width * map.rows.len());
    for row in &map.rows {
        for letter in row.chars().chain(iter::repeat(' ')).take(width) {
            open.push(map.legend.get(&letter).is_none_or(is_passable));
        }
    }
    open
}

fn is_passable(tile: &TileDef) -> bool {
    !tile.solid || tile.speeds.values().any(|&speed| speed > 0.0)
}

fn find_regions(mut open: Vec<bool>, width: usize) -> Vec<Region> {
    let mut regions = Vec::new();
    for first_tile in 0..open.len() {
        if open[first_tile] {
            let size = flood_fill(&mut open, width, first_tile);
            regions.push(Region { first_tile, size });
        }
    }
    regions
}

/// Closes the open tiles that can be walked to from `first`, and counts them.
fn flood_fill(open: &mut [bool], width: usize, first: usize) -> usize {
    let mut pending = vec![first];
    let mut size = 0;
    while let Some(tile) = pending.pop() {
        if !open[tile] {
            continue;
        }
        open[tile] = false;
        size += 1;
        let x = tile % width;
        if x > 0 {
            pending.push(tile - 1);
        }
        if x + 1 < width {
            pending.push(tile + 1);
        }
        if tile >= width {
            pending.push(tile - width);
        }
        if tile + width < open.len() {
            pending.push(tile + width);
        }
    }
    size
}

/// An empty span at the character for the tile at `x`, `y` of the map in `node`.
fn tile_span(node: &Node, x: usize, y: usize) -> Option<Span> {
    let row = &node.get("rows")?.child(&(y + 1).to_string())?.span;
    // The row's text starts with its opening quote.
    let offset = row.text().char_indices().nth(x + 1).map_or(0, |(offset, _)| offset);
    let start = row.start + offset as u32;
    Some(Span { start, end: start, ..row.clone() })
}
