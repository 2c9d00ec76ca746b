//! Warnings about content that loads, but is unlikely to be what its author meant.

use crate::{MapDef, build::BuildPlan, diagnostic::Reporter, draft::Drafts, kinds::widest, node::Node, span::Span};
use std::collections::{BTreeMap, BTreeSet};

/// The fields that hold words for players in a definition of any kind.
const TEXT_FIELDS: [&str; 3] = ["name", "description", "text"];

/// A map gets a warning for this many pockets at most.
const MAX_UNREACHABLE_WARNINGS: usize = 3;

/// Warns of each text that lacks a language of its pack's `name`, or if it is translated, of its pack's other texts.
pub fn lint_translations(drafts: &Drafts, plan: &BuildPlan, reporter: &Reporter) {
    let mut packs: BTreeMap<&str, Vec<(&Node, BTreeSet<&str>)>> = BTreeMap::new();
    for draft in drafts.all.values().filter(|draft| draft.is_live()) {
        let pack = draft.span.pack();
        let own = |node: &&Node| node.origin().is_some_and(|first| first.pack() == pack);
        let has_words = |field: &&str| *field != "text" || draft.kind_span.text() == "Text";
        for text in TEXT_FIELDS.into_iter().filter(has_words).filter_map(|field| draft.node.get(field)).filter(own) {
            // What another pack adds is that pack's affair.
            let was_plain = text.origin().is_some_and(|first| first.text().starts_with('"'));
            let written =
                text.entries().filter(|(_, entry)| !was_plain && entry.key.pack() == pack).map(|(tag, _)| &**tag);
            packs.entry(pack).or_default().push((text, written.collect()));
        }
    }
    for (pack, texts) in &packs {
        let name = plan.pack(pack).map(|pack| &pack.manifest.name.0);
        let promised: BTreeSet<&str> = name.into_iter().flat_map(BTreeMap::keys).map(String::as_str).collect();
        let used = texts.iter().flat_map(|(_, written)| written).chain(&promised).copied().collect();
        for (text, written) in texts.iter().take_while(|_| !reporter.halted()) {
            let languages = if written.is_empty() { &promised } else { &used };
            reporter.charge(languages.len(), &text.span);
            let has = |tag: &str| text.get(tag).is_some() || tag == "en" && text.text().is_some();
            let missing: Vec<_> = languages.iter().filter(|tag| !has(tag)).take(8).copied().collect();
            if !missing.is_empty() {
                let span = text.history().find(|span| **span.pack() == **pack).unwrap_or(&text.span);
                let warning = span.warning(format!("this text has no translation into `{}`", missing.join("`, `")));
                reporter.add(warning.help(format!("`{pack}` has other texts in that language")));
            }
        }
    }
}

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
