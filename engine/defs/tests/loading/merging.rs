//! Random patches, checked against a plain model of the merge that also tracks where each value was written.

use crate::*;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A pack, a line and a column.
type Spot = (String, usize, usize);

/// A leaf's value and the spots that shaped it, by its path under `params`.
type Model = BTreeMap<String, (Value, Vec<Spot>)>;

/// Writes RON with random layout, and knows where it is.
struct Writer<'a> {
    random: &'a mut Pcg32,
    pack: String,
    text: String,
}

impl Writer<'_> {
    fn put(&mut self, token: &str) -> Spot {
        self.text += ["", " ", "\t", "\n", "\r\n  ", "/* 蝙蝠 */", " // é\n"].choose(self.random).unwrap();
        let spot = (
            self.pack.clone(),
            self.text.matches('\n').count() + 1,
            self.text.rsplit('\n').next().unwrap().chars().count() + 1,
        );
        self.text += token;
        spot
    }

    /// A struct that changes some of what is under `prefix`. A key's letter fixes its type: number, list or map.
    fn patch(&mut self, prefix: &str, model: &mut Model) {
        self.put("(");
        for key in ["n1", "n2", "l", "m1", "m2"] {
            let path = format!("{prefix}.{key}");
            if self.random.random_bool(0.4) || (key.starts_with('m') && prefix.len() > 4) {
                continue;
            }
            self.put(key);
            self.put(":");
            if key.starts_with('m') {
                self.map(&path, model)
            } else {
                self.leaf(path, key == "l", model)
            }
            self.put(",");
        }
        self.put(")");
    }

    fn map(&mut self, path: &str, model: &mut Model) {
        let choice = self.random.random_range(0..8);
        if choice < 2 {
            model.retain(|inner, _| !inner.starts_with(path));
        }
        match choice {
            0 => drop(self.put("Delete")),
            1 => {
                self.put("Replace(");
                self.patch(path, model);
                self.put(")");
            }
            _ => self.patch(path, model),
        }
    }

    fn leaf(&mut self, path: String, list: bool, model: &mut Model) {
        let (value, spots) = model.entry(path).or_default();
        let number = self.random.random_range(-3..4i64);
        let items = || value.as_array().into_iter().flatten().cloned();
        let (written, result) = match (self.random.random_range(0..6), list, value.as_i64()) {
            (0, ..) => ("Delete".into(), Value::Null),
            (1 | 2, false, Some(old)) => (format!("Times({number})"), json!(old * number)),
            (3 | 4, false, Some(old)) => (format!("Plus({number})"), json!(old + number)),
            (_, false, _) => (format!("{number}"), json!(number)),
            (1 | 2, true, _) => (format!("Append({number})"), items().chain([json!(number)]).collect()),
            (3 | 4, true, _) if value.is_array() => {
                (format!("Remove([{number}])"), items().filter(|item| *item != number).collect())
            }
            (_, true, _) => (format!("[{number}, 1]"), json!([number, 1])),
        };
        *value = result;
        spots.push(self.put(&written));
    }
}

fn leaves(prefix: &str, value: &Value) -> Vec<String> {
    let Some(map) = value.as_object() else { return vec![prefix.into()] };
    map.iter().flat_map(|(key, inner)| leaves(&format!("{prefix}.{key}"), inner)).collect()
}

#[test]
fn values_and_their_sources_match_the_model() {
    let mut compared = 0;
    for seed in 0..60 {
        let random = &mut Pcg32::seed_from_u64(seed);
        let (mut sources, mut model) = (Sources::default(), Model::new());
        // The heads are in the order that they apply, and the packs' ids put them in another.
        for (pack, head) in [
            ("e", r#"Enemy(id: "parent","#),
            ("f", r#"Patch(id: "e:parent","#),
            ("b", r#"Enemy(id: "child", like: "e:parent","#),
            ("c", r#"Patch(id: "b:child","#),
            ("d", r#"Patch(id: "b:child","#),
            ("a", r#"Patch(all: Enemy, tagged: "child","#),
        ] {
            let mut writer = Writer { random, pack: pack.into(), text: String::new() };
            for token in ["[", head, if pack == "b" { r#"tags: ["child"],"# } else { "" }, "params:"] {
                writer.put(token);
            }
            writer.patch("", &mut model);
            writer.put(")]");
            sources = sources.pack(pack, "", &writer.text);
        }
        let library = Library::open(&sources);
        let show = |path: &str| {
            let (shown, found) = library.show(None, &format!("b:child.params{path}"));
            assert!(!found.has_errors(), "seed {seed}: {found}");
            shown.unwrap()
        };
        model.retain(|_, (value, _)| !value.is_null());
        let mut found = leaves("", &json!(show("").value));
        found.sort();
        assert_eq!(found, model.keys().cloned().collect::<Vec<_>>(), "seed {seed}");
        for (path, expected) in model {
            let shown = show(&path);
            let spots =
                shown.sources.iter().map(|at| (at.pack.as_deref().unwrap().into(), at.line, at.column)).collect();
            assert_eq!((json!(shown.value), spots), expected, "seed {seed}, {path}");
            compared += 1;
        }
    }
    assert!(compared > 500);
}

#[test]
fn damaged_text_never_panics_and_errors_stay_inside_it() {
    let random = &mut Pcg32::seed_from_u64(1);
    let scraps = [
        "(", ")", "[", "]", "{", "}", ",", ":", "\"", "'", "\\", "/*", "r#", "蝙", "-", "\n", "Delete", "Times(2)",
        "Id", "#",
    ];
    let mut refused = 0;
    for _ in 0..2000 {
        let mut text = GAME.to_owned();
        for _ in 0..random.random_range(1..4) {
            let start = text.floor_char_boundary(random.random_range(0..text.len()));
            let end = text.floor_char_boundary(start + random.random_range(0..6));
            text.replace_range(start..end, scraps.choose(random).unwrap());
        }
        for found in Sources::default().pack("game", "", &text).diagnostics() {
            let line = text.split('\n').nth(found.place.line - 1).unwrap();
            assert!(found.place.column <= line.chars().count() + 1 && !found.render().is_empty(), "{found}");
            refused += 1;
        }
    }
    assert!(refused > 1000);
}
