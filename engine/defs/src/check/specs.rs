//! Rules for built-in kinds that their types don't express, each reported at the field that breaks it.

use super::reachability::lint_unreachable;
use crate::{
    common::{Reporter, Span, limits},
    parse::Node,
    types::{Asset, Spec, Value, widest},
};

pub fn check_spec(spec: &Spec, node: &Node, reporter: &Reporter) {
    let require = |holds: bool, path: &[&str], message: &str| {
        if !holds {
            reporter.add(field(node, path).error(message));
        }
    };
    match spec {
        Spec::Map(map) => {
            let (side, (width, height)) = (limits::MAP_SIDE, map.extent());
            let columns = widest(&map.rows);
            let too_big = format!("this map is larger than the limit of {side} × {side} tiles");
            require(map.tile_size > 0.0, &["tile_size"], "`tile_size` must be more than 0");
            require(map.size.is_some() || columns > 0, &["rows"], "a map needs `rows` or a `size`");
            require(map.size.is_none() || width.min(height) > 0.0, &["size"], "`size` must be more than 0 each way");
            require(columns.max(map.rows.len()) <= side, &["rows"], &too_big);
            require(
                map.size.is_none() || map.tile_size <= 0.0 || width.max(height) / map.tile_size <= side as f32,
                &["size"],
                &too_big,
            );
            require(map.tile_size <= 0.0 || (width * height).is_finite(), &["tile_size"], "`tile_size` is too large");
            require(
                map.legend.len() <= limits::LEGEND,
                &["legend"],
                &format!("this legend has more than the limit of {} entries", limits::LEGEND),
            );
            require(
                map.exceptions().len() <= limits::EXCEPTIONS,
                &["legend"],
                &format!("its `speeds` name more than the limit of {} teams and tags", limits::EXCEPTIONS),
            );
            for (key, tile) in &map.legend {
                let (key, sane) = (&*key.to_string(), |speed: &f32| (0.0..=100.0).contains(speed));
                require(
                    tile.speed > 0.0 && sane(&tile.speed),
                    &["legend", key, "speed"],
                    "`speed` must be more than 0, up to 100",
                );
                require(tile.speeds.values().all(sane), &["legend", key, "speeds"], "`speeds` must be from 0 to 100");
                require(tile.cost >= 1.0, &["legend", key, "cost"], "`cost` must be at least 1");
            }
            check_characters(&map.rows, map.legend.keys().copied(), "legend", node, reporter);
            if columns.max(map.rows.len()) <= side {
                lint_unreachable(map, node, reporter);
            }
        }
        Spec::Setting(setting) => {
            let typed = matches!(setting.default, Value::Bool(_) | Value::Number(_) | Value::Text(_));
            require(typed, &["default"], "a setting's `default` is `true`, `false`, a number or a string");
            require(setting.step > 0.0, &["step"], "`step` must be more than 0");
            require(setting.min < setting.max, &["max"], "`max` must be more than `min`");
            require(
                !typed || setting.allows(&setting.default),
                &["default"],
                "`default` must be from `min` to `max`, or a key of `options`",
            );
        }
        Spec::Mode(mode) => {
            require((0.0..=1.0).contains(&mode.firmness), &["firmness"], "`firmness` must be from 0 to 1");
            require(mode.view.0.min(mode.view.1) > 0.0, &["view"], "`view` must be more than 0 each way");
        }
        Spec::Waves(waves) => {
            require(waves.every > 0.0, &["every"], "`every` must be more than 0");
            for (key, group) in &waves.groups {
                require(group.first >= 1, &["groups", key, "first"], "`first` must be at least 1, the first wave");
                require(group.period >= 1, &["groups", key, "period"], "`period` must be at least 1");
            }
        }
        Spec::Sprite(sprite) => {
            let (side, frames) = (limits::IMAGE_SIDE as usize, usize::from(sprite.frames));
            let width = widest(&sprite.rows);
            require(sprite.file.is_some() != (width > 0), &["rows"], "a sprite needs either `rows` or a `file`");
            require(sprite.file.as_ref().is_none_or(Asset::is_image), &["file"], "a sprite's file must be a PNG");
            require(
                width.max(sprite.rows.len()) <= side,
                &["rows"],
                &format!("this sprite is larger than the limit of {side} × {side} pixels"),
            );
            require(
                frames > 0 && width.is_multiple_of(frames),
                &["frames"],
                &format!("rows {width} wide can't be cut into {frames} equal frames"),
            );
            require(sprite.rate > 0.0, &["rate"], "`rate` must be more than 0");
            check_characters(&sprite.rows, sprite.palette.keys().copied().chain(['.']), "palette", node, reporter);
        }
        Spec::Sound(sound) => {
            let silent = sound.file.is_none() && sound.notes.is_empty() && sound.tunes.is_empty();
            require(!silent, &["notes"], "a sound needs `notes`, `tunes` or a `file`");
            for (name, tune) in &sound.tunes {
                require(
                    tune.step.min(tune.voice.slide) > 0.0,
                    &["tunes", name],
                    "`step` and `slide` must be more than 0",
                );
                if let Err(word) = tune.notes() {
                    let message = format!("`{word:.20}` is not a note such as `A4` or `C#5`, a hold `-` or a rest `.`");
                    require(false, &["tunes", name, "score"], &message);
                }
            }
            require(
                !sound.file.as_ref().is_some_and(Asset::is_image),
                &["file"],
                "a sound's file must be an OGG or a WAV",
            );
            require((0.0..=1.0).contains(&sound.volume), &["volume"], "`volume` must be from 0 to 1");
            for (number, note) in (1..).zip(&sound.notes) {
                let sounds = note.hz.min(note.length).min(note.slide) > 0.0;
                require(sounds, &["notes", &number.to_string()], "`hz`, `length` and `slide` must be more than 0");
            }
        }
        _ => {}
    }
}

/// The node at `path`, or as near to it as was written.
fn field<'a>(node: &'a Node, path: &[&str]) -> &'a Node {
    path.iter().fold(node, |node, key| node.child(key).unwrap_or(node))
}

/// Reports the first use of each character that is neither a space nor one of the `keys` of the field `table`.
fn check_characters(rows: &[String], keys: impl Iterator<Item = char>, table: &str, node: &Node, reporter: &Reporter) {
    let mut known: std::collections::BTreeSet<_> = keys.chain([' ']).collect();
    for (number, row) in (1..).zip(rows) {
        for letter in row.chars().filter(|&letter| known.insert(letter)).take_while(|_| !reporter.halted()) {
            let row = &field(node, &["rows", &number.to_string()]).span;
            let start = row.start + row.text().find(letter).unwrap_or(0) as u32;
            let error = Span { start, end: row.end.min(start + letter.len_utf8() as u32), ..row.clone() }
                .error(format!("`{letter}` is not in the {table}"));
            let removed = node.get(table).and_then(|table| table.child(&letter.to_string()));
            reporter.add(removed.into_iter().fold(error, |error, entry| error.note(&entry.span, "it is removed here")));
        }
    }
}
