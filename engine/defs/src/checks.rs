//! Rules for built-in kinds that their types don't express, each reported at the field that breaks it.

use crate::{MapDef, Spec, diagnostic::Report, limits, node::Node, span::Span};

pub fn check(spec: &Spec, node: &Node, report: &Report) {
    let require = |holds: bool, path: &[&str], message: &str| {
        if !holds {
            report.add(field(node, path).error(message));
        }
    };
    match spec {
        Spec::Map(map) => {
            let (side, (width, height)) = (limits::MAP_SIDE, map.extent());
            let columns = map.rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
            let too_big = format!("this map is larger than the limit of {side} × {side} tiles");
            require(map.tile > 0.0, &["tile"], "`tile` must be more than 0");
            require(map.size.is_some() || columns > 0, &["rows"], "a map needs `rows` or a `size`");
            require(map.size.is_none() || width.min(height) > 0.0, &["size"], "`size` must be more than 0 each way");
            require(columns.max(map.rows.len()) <= side, &["rows"], &too_big);
            require(
                map.size.is_none() || map.tile <= 0.0 || width.max(height) / map.tile <= side as f32,
                &["size"],
                &too_big,
            );
            require(map.tile <= 0.0 || (width * height).is_finite(), &["tile"], "`tile` is too large");
            require(
                map.legend.len() <= limits::LEGEND,
                &["legend"],
                &format!("this legend has more than the limit of {} entries", limits::LEGEND),
            );
            legend(map, node, report);
        }
        Spec::Mode(mode) => {
            require((0.0..=1.0).contains(&mode.firmness), &["firmness"], "`firmness` must be from 0 to 1");
            require(mode.view.0.min(mode.view.1) > 0.0, &["view"], "`view` must be more than 0 each way");
        }
        Spec::Waves(waves) => {
            require(waves.every > 0.0, &["every"], "`every` must be more than 0");
            for (key, group) in &waves.groups {
                require(group.period >= 1, &["groups", key, "period"], "`period` must be at least 1");
            }
        }
        _ => {}
    }
}

/// The node at `path`, or as near to it as was written.
fn field<'a>(node: &'a Node, path: &[&str]) -> &'a Node {
    path.iter().fold(node, |node, key| node.child(key).unwrap_or(node))
}

/// Reports the first use of each character that the legend lacks.
fn legend(map: &MapDef, node: &Node, report: &Report) {
    let mut known: std::collections::BTreeSet<_> = map.legend.keys().copied().chain([' ']).collect();
    for (number, row) in (1..).zip(&map.rows) {
        for letter in row.chars().filter(|&letter| known.insert(letter)).take_while(|_| !report.halted()) {
            let row = &field(node, &["rows", &number.to_string()]).at;
            let start = row.start + row.text().find(letter).unwrap_or(0) as u32;
            let error = Span { start, end: row.end.min(start + letter.len_utf8() as u32), ..row.clone() }
                .error(format!("`{letter}` is not in the map's legend"));
            let removed = node.get("legend").and_then(|legend| legend.child(&letter.to_string()));
            report.add(removed.into_iter().fold(error, |error, entry| error.note(&entry.at, "it is removed here")));
        }
    }
}
