//! What the `ron` crate reads or writes means the same as what a modder types.

use crate::*;
use ron::{extensions::Extensions, ser::PrettyConfig};
use serde::Serialize;
use std::collections::BTreeMap;

#[track_caller]
fn hash(manifest: &str, defs: &str) -> u64 {
    let sources = game().with_pack([("mod.ron", manifest), ("defs.ron", defs)]);
    assert_eq!(sources.diagnostics(), [], "{manifest}\n{defs}");
    Library::open(&sources).content(None).unwrap().hash
}

#[derive(Serialize)]
enum Item {
    Mod(ManifestFields),
    Enemy(EnemyFields),
    Map {
        id: &'static str,
        size: Vec2,
        legend: BTreeMap<char, Tile>,
    },
    Patch {
        id: Option<&'static str>,
        all: Option<Kind>,
        like: Option<()>,
        mode: Option<()>,
        tagged: Option<()>,
        hp: Op,
    },
}

#[derive(Serialize)]
struct ManifestFields {
    id: &'static str,
    name: &'static str,
    description: Option<String>,
    version: &'static str,
    needs: BTreeMap<&'static str, &'static str>,
}

#[derive(Serialize)]
struct EnemyFields {
    id: &'static str,
    like: Option<&'static str>,
    name: Option<&'static str>,
    hp: u64,
    speed: f32,
    look: Look,
}

#[derive(Serialize)]
struct Look {
    scale: f64,
}

#[derive(Serialize)]
struct Tile {
    solid: bool,
}

#[derive(Serialize)]
struct Vec2(f32, i16);

#[derive(Serialize)]
enum Kind {
    Enemy,
}

#[derive(Serialize)]
enum Op {
    Times(f32),
}

#[test]
fn every_style_of_the_serializer_gives_the_same_content() {
    let typed = hash(
        &manifest("mod", NEEDS_GAME),
        r#"[
            Enemy(id: "imp", name: "\"Imp\"\n", hp: 5, speed: 0.1, look: (scale: 2)),
            Map(id: "pit", size: (64, 32), legend: {'\'': (solid: true)}),
            Patch(id: "game:bat", hp: Times(1.1)),
            Patch(all: Enemy, hp: Times(2)),
        ]"#,
    );
    let needs = [("game", "*")].into();
    let manifest = Item::Mod(ManifestFields { id: "mod", name: "mod", description: None, version: "1.0.0", needs });
    let patch = |id, all, times| Item::Patch { id, all, like: None, mode: None, tagged: None, hp: Op::Times(times) };
    let look = Look { scale: 2.0 };
    let items = [
        Item::Enemy(EnemyFields { id: "imp", like: None, name: Some("\"Imp\"\n"), hp: 5, speed: 0.1, look }),
        Item::Map { id: "pit", size: Vec2(64.0, 32), legend: [('\'', Tile { solid: true })].into() },
        patch(Some("game:bat"), None, 1.1),
        patch(None, Some(Kind::Enemy), 2.0),
    ];
    for style in 0..64 {
        let has = |bit: u32| style >> bit & 1 == 1;
        let mut extensions = Extensions::empty();
        extensions.set(Extensions::IMPLICIT_SOME, has(0));
        extensions.set(Extensions::UNWRAP_VARIANT_NEWTYPES, has(1));
        let config = PrettyConfig::new()
            .extensions(extensions)
            .struct_names(has(2))
            .number_suffixes(has(3))
            .escape_strings(has(4))
            .enumerate_arrays(true);
        let manifest = ron::ser::to_string_pretty(&manifest, config.clone()).unwrap();
        // An array is written as a tuple, and a slice as a list.
        let defs = if has(5) {
            ron::ser::to_string_pretty(&items, config)
        } else {
            ron::ser::to_string_pretty(&items[..], config)
        };
        assert_eq!(hash(&manifest, &defs.unwrap()), typed, "style {style}");
    }
}

#[test]
fn every_literal_of_the_grammar_is_read() {
    for (written, expected) in [
        ("[5u8, -5i128, +1_000u32, 0xffu8, 0x1f32, -0b11i8, 0o17]", "[5,-5,1000,255,7986,-3,15]"),
        (
            "[0.1f32, 1f64, .5f32, 1.f32, 1_0.2_5e0_1f64, 18446744073709551616]",
            "[0.1,1,0.5,1,102.5,1.8446744073709552e+19]",
        ),
        (r##"[b'a', b'\'', b"a\xff", br#"a"#]"##, "[97,39,[97,255],[97]]"),
        ("[1..5, -1.5..=2, 3.., ..4]", r#"[{"start":1,"end":5},{"start":-1.5,"end":2},{"start":3},{"end":4}]"#),
        ("{true: 1, 2u8: 2, Some('c'): 3}", r#"{"true":1,"2":2,"c":3}"#),
        ("(r#a.b-c: 1,\u{200e} น้ำ: 2)", r#"{"a.b-c":1,"น้ำ":2}"#),
        ("\"one \\\n    line\"", r#""one line""#),
    ] {
        let sources = modded(&format!(r#"r#Enemy(id: "a", params: (x: {written}))"#));
        assert_eq!(sources.value("mod:a.params.x"), expected, "{written}");
    }
    for (written, message) in [("inff32", "not a finite number"), ("300u8", "not a number"), ("1f16", "not a number")] {
        assert_has(&modded(&format!(r#"Enemy(id: "a", hp: {written})"#)).complaint(), message);
    }
    assert_has(&modded(r#"Enemy(id: "a", hp: None)"#).complaint(), "leave it out");
}

#[test]
fn attributes_are_skipped_however_they_are_laid_out() {
    for attributes in [
        "#![enable(\n    implicit_some, // ]\n    unwrap_newtypes,\n)]",
        "# ! [ enable(implicit_some) ] /* and */ #![enable(explicit_struct_names)]",
        r#"#![type = "Vec<[Def; 2]>"] #![schema = "./defs.schema"]"#,
    ] {
        let sources = game().pack("mod", "", &format!("{attributes}\n[Enemy(id: \"a\", hp: 3)]"));
        assert_eq!(sources.value("mod:a.hp"), "3");
    }
    assert_has(&game().pack("mod", "", "# My enemies\n[]").complaint(), "comments start with `//`");
}

#[test]
fn a_number_with_a_suffix_can_be_tuned() {
    let (_, numbers) = Library::open(&modded(r#"Enemy(id: "a", hp: 0.5f32)"#)).numbers(None);
    let number = numbers.iter().find(|number| number.address() == "mod:a.hp").unwrap();
    assert_eq!(number.value, 0.5);
}
