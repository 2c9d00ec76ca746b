//! Rules for built-in kinds that their types don't express, each reported at the field that breaks it.

use super::reachability::lint_unreachable;
use crate::{
    common::{Reporter, Span, limits},
    parse::Node,
    types::{FontDef, Light, Look, MapDef, ModeDef, SettingDef, SoundDef, Spec, SpriteDef, Value, WavesDef},
};
use std::collections::BTreeSet;

/// Checks `spec`, which was read from `node`.
pub fn check_spec(spec: &Spec, node: &Node, reporter: &Reporter) {
    let checker = SpecChecker { node, reporter };
    match spec {
        Spec::Map(map) => checker.map(map),
        Spec::Setting(setting) => checker.setting(setting),
        Spec::Mode(mode) => checker.mode(mode),
        Spec::Waves(waves) => checker.waves(waves),
        Spec::Entity(entity) => {
            checker.once_a_tick("rehit");
            checker.look(&entity.look);
        }
        Spec::Attachment(attachment) => attachment.look.iter().for_each(|look| checker.look(look)),
        Spec::Effect(effect) => checker.light(effect.light, &["light"]),
        Spec::Bot(_) => checker.once_a_tick("every"),
        Spec::Sprite(sprite) => checker.sprite(sprite),
        Spec::Font(font) => checker.font(font),
        Spec::Sound(sound) => checker.sound(sound),
        _ => {}
    }
}

struct SpecChecker<'a> {
    node: &'a Node,
    reporter: &'a Reporter,
}

impl SpecChecker<'_> {
    fn map(&self, map: &MapDef) {
        let side = limits::MAP_SIDE;
        let too_large = format!("this map is larger than the limit of {side} × {side} tiles");
        let (width, height) = map.extent();
        let (columns, rows) = map.size_of_rows();
        let rows_fit = columns.max(rows) <= side;

        self.require(map.tile_size > 0.0, &["tile_size"], "`tile_size` must be more than 0");
        if map.file.is_some() {
            self.require(map.size.is_none(), &["size"], "a map takes its size from its `file`, so leave `size` out");
        } else if map.size.is_some() {
            self.require(width.min(height) > 0.0, &["size"], "`size` must be more than 0 each way");
        } else {
            self.require(columns > 0, &["rows"], "a map needs `rows` or a `size`, or else a `file`");
        }
        self.require(rows_fit, &["rows"], &too_large);
        if map.tile_size > 0.0 {
            if map.size.is_some() {
                self.require(width.max(height) / map.tile_size <= side as f32, &["size"], &too_large);
            }
            self.require((width * height).is_finite(), &["tile_size"], "`tile_size` is too large");
        }
        self.legend(map);
        self.check_characters(&map.rows, &["rows"], map.legend.keys().copied(), "legend");
        for (number, layer) in (1..).zip(&map.layers) {
            let path = ["layers", &number.to_string(), "rows"];
            self.check_characters(&layer.rows, &path, map.legend.keys().copied(), "legend");
        }
        // Another layer or a link may bridge what the rows wall off.
        let has_links = !map.links.is_empty() || map.objects.values().any(|object| object.class == "link");
        if rows_fit && map.file.is_none() && map.layers.is_empty() && !has_links {
            lint_unreachable(map, self.node, self.reporter);
        }
    }

    fn legend(&self, map: &MapDef) {
        if map.legend.len() > limits::LEGEND {
            self.error(&["legend"], &format!("this legend has more than the limit of {} entries", limits::LEGEND));
        }
        for (key, tile) in &map.legend {
            let key = &key.to_string();
            for (field, message) in tile.faults() {
                self.error(&["legend", key, field], message);
            }
            self.light(tile.light, &["legend", key, "light"]);
        }
    }

    fn look(&self, look: &Look) {
        self.light(look.light, &["look", "light"]);
        if let Some(stroke) = &look.stroke {
            self.require(stroke.width > 0.0, &["look", "stroke", "width"], "a stroke's `width` must be more than 0");
            self.require(stroke.dash >= 0.0, &["look", "stroke", "dash"], "a stroke's `dash` can't be less than 0");
        }
    }

    /// Checks the light that is in the field `path`.
    fn light(&self, light: Option<Light>, path: &[&str]) {
        if let Some((field, message)) = light.and_then(|light| light.fault()) {
            self.error(&[path, &[field]].concat(), &message);
        }
    }

    fn setting(&self, setting: &SettingDef) {
        let is_scalar = matches!(setting.default, Value::Bool(_) | Value::Number(_) | Value::Text(_));
        self.require(is_scalar, &["default"], "a setting's `default` is `true`, `false`, a number or a string");
        self.require(setting.step > 0.0, &["step"], "`step` must be more than 0");
        self.require(setting.min < setting.max, &["max"], "`max` must be more than `min`");
        if is_scalar && !setting.allows(&setting.default) {
            self.error(&["default"], "`default` must be from `min` to `max`, or a key of `options`");
        }
    }

    fn mode(&self, mode: &ModeDef) {
        let (width, height) = mode.view;
        self.require((0.0..=1.0).contains(&mode.firmness), &["firmness"], "`firmness` must be from 0 to 1");
        self.require(width.min(height) > 0.0, &["view"], "`view` must be more than 0 each way");
    }

    fn waves(&self, waves: &WavesDef) {
        self.require(waves.every > 0.0, &["every"], "`every` must be more than 0");
        for (key, group) in &waves.groups {
            self.require(group.first >= 1, &["groups", key, "first"], "`first` must be at least 1, the first wave");
            self.require(group.period >= 1, &["groups", key, "period"], "`period` must be at least 1");
        }
    }

    /// Warns if `field` asks for more than once a tick of what can't happen more often.
    fn once_a_tick(&self, field: &str) {
        // A sixtieth of a second, as people round it.
        const TICK: f64 = 0.016;
        if let Some(node) = self.node.get(field)
            && node.number().is_some_and(|seconds| seconds > 0.0 && seconds < TICK)
        {
            let message = format!("`{field}` is under the limit of one tick, 1/60 s: write 0 to mean every tick");
            self.reporter.add(node.span.warning(message));
        }
    }

    fn sprite(&self, sprite: &SpriteDef) {
        self.check_characters(&sprite.rows, &["rows"], sprite.palette.keys().copied().chain(['.']), "palette");
    }

    fn font(&self, font: &FontDef) {
        for (field, file) in [("file", &font.file), ("bold", &font.bold)] {
            self.require(file.as_ref().is_none_or(|file| file.is_font()), &[field], "a font must be a TTF or an OTF");
        }
        self.require(font.file.is_some() || font.bold.is_none(), &["bold"], "a font with `bold` needs a `file` too");
        self.require((0.25..=4.0).contains(&font.scale), &["scale"], "`scale` must be from 0.25 to 4");
        self.require((0.5..=4.0).contains(&font.line_height), &["line_height"], "`line_height` must be from 0.5 to 4");
    }

    fn sound(&self, sound: &SoundDef) {
        let silent = sound.file.is_none() && sound.notes.is_empty() && sound.tunes.is_empty();
        self.require(!silent, &["notes"], "a sound needs `notes`, `tunes` or a `file`");
        for (name, tune) in &sound.tunes {
            let positive = tune.step.min(tune.voice.slide) > 0.0;
            self.require(positive, &["tunes", name], "`step` and `slide` must be more than 0");
            if let Err(word) = tune.notes() {
                let message = format!("`{word:.20}` is not a note such as `A4` or `C#5`, a hold `-` or a rest `.`");
                self.error(&["tunes", name, "score"], &message);
            }
        }
        if let Some(file) = &sound.file {
            self.require(file.is_sound(), &["file"], "a sound's file must be a sound, and not an image or a font");
        }
        self.require((0.0..=1.0).contains(&sound.volume), &["volume"], "`volume` must be from 0 to 1");
        for (number, note) in (1..).zip(&sound.notes) {
            let positive = note.hz.min(note.length).min(note.slide) > 0.0;
            self.require(positive, &["notes", &number.to_string()], "`hz`, `length` and `slide` must be more than 0");
        }
    }

    /// Reports the first use in `rows` of each character that is neither a space nor one of `keys`. The rows are
    /// at `path`, and the keys are those of the field `table`.
    fn check_characters(&self, rows: &[String], path: &[&str], keys: impl Iterator<Item = char>, table: &str) {
        let mut seen: BTreeSet<_> = keys.chain([' ']).collect();
        for (number, row) in (1..).zip(rows) {
            for letter in row.chars() {
                if !seen.insert(letter) {
                    continue;
                }
                if self.reporter.halted() {
                    return;
                }
                let row_span = &self.field(&[path, &[&number.to_string()]].concat()).span;
                let mut error = first_use(letter, row_span).error(format!("`{letter}` is not in the {table}"));
                if let Some(entries) = self.node.get(table)
                    && let Some(removed) = entries.child(&letter.to_string())
                {
                    error = error.note(&removed.span, "it is removed here");
                }
                self.reporter.add(error);
            }
        }
    }

    /// Reports `message` at the field `path`, unless `holds`.
    fn require(&self, holds: bool, path: &[&str], message: &str) {
        if !holds {
            self.error(path, message);
        }
    }

    fn error(&self, path: &[&str], message: &str) {
        self.reporter.add(self.field(path).error(message));
    }

    /// The node at `path`, or as near to it as was written.
    fn field(&self, path: &[&str]) -> &Node {
        self.node.nearest_to(path)
    }
}

/// The span of the first `letter` in `row`. If it was written as an escape, this is the start of the row.
fn first_use(letter: char, row: &Span) -> Span {
    let start = row.start + row.text().find(letter).unwrap_or(0) as u32;
    let end = row.end.min(start + letter.len_utf8() as u32);
    Span { start, end, ..row.clone() }
}
