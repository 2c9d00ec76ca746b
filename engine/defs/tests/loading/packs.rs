//! How packs get on together.

use crate::*;

#[test]
fn packs_load_by_dependency_then_id_and_base_is_first() {
    let needs = |id: &str| format!(r#"needs: {{"{id}": "^1"}}"#);
    let sources =
        Sources::default().pack("a", &needs("z"), "").pack("z", "", "").pack("m", "", "").pack("base", "", "");
    assert_eq!(
        sources.pack("ab", r#"optional: {"m": "*", "absent": "*"}"#, "").loaded(None),
        ["base", "m", "ab", "z", "a"]
    );
}

#[test]
fn an_unmet_dependency_is_one_error_and_the_others_still_load() {
    for (more, message) in [
        (r#"needs: {"gaem": "*"}"#, "`a` needs `gaem`, which is missing; did you mean `game`?"),
        (r#"needs: {"game": ">=2"}"#, "`a` needs `game` >=2, but its version is 1.0.0"),
        (r#"optional: {"game": "^0.3"}"#, "but its version is 1.0.0"),
        (r#"conflicts: {"game": "<2"}"#, "`a` conflicts with `game`"),
        (r#"needs: {"b": "*"}"#, "a -> b -> a"),
    ] {
        let sources =
            game().pack("a", more, "").pack("b", r#"needs: {"a": "*"}"#, "").pack("c", r#"needs: {"b": "*"}"#, "");
        let errors: Vec<_> = sources.diagnostics().into_iter().filter(Diagnostic::is_error).collect();
        assert_eq!(errors.len(), 1, "{errors:?}");
        assert_has(&errors[0].to_string(), message);
        assert_eq!(sources.loaded(None), ["game"]);
    }
    assert_eq!(game().pack("a", r#"conflicts: {"game": ">=2"}"#, "").loaded(None), ["a", "game"]);
}

#[test]
fn the_mod_that_breaks_a_game_is_the_one_left_out() {
    for patch in [
        r#"Patch(id: "game:field", disabled: true)"#,
        r#"Patch(id: "game:classic", map: Delete)"#,
        r#"Patch(id: "game:knife", abstract: true)"#,
        r#"Patch(id: "game:classic", like: "game:long")"#,
        r#"Patch(id: "game:field", tile_size: 0.01)"#,
        r#"Patch(id: "game:hero", carries: {"second": (level: 2)})"#,
        r#"Patch(all: Enemy, hp: Times(-1))"#,
    ] {
        let sources = modded(patch).pack("child", r#"needs: {"mod": "*"}"#, "").pack("other", NEEDS_GAME, "");
        assert_eq!(sources.loaded(None), ["game", "other"], "{patch}");
        assert!(Library::open(&sources).content(None).is_err());
    }
    assert_has(&modded(r#"Patch(id: "game:field", tile_size: 0.01)"#).complaint(), "this arises once `mod` is loaded");
    for set in ["game:bat.hp=-1", "game:field.tile_size=0.01"] {
        assert_eq!(modded("").with_set(set).loaded(None), ["game", "mod"]);
    }
}

#[test]
fn a_mode_has_only_the_packs_aimed_at_its_game() {
    let both = r#"optional: {"game": "*", "rival": "*"}"#;
    let sources = modded("").pack("rival", "", GAME).pack("anywhere", "", "").pack(
        "both",
        both,
        r#"[Patch(id: "game:bat", hp: 1), Patch(id: "rival:bat", hp: 2), Enemy(id: "a", like: "game:bat")]"#,
    );
    assert_eq!(sources.diagnostics(), []);
    assert_eq!(sources.loaded(Some("game:classic")), ["anywhere", "game", "mod", "both"]);
    assert_eq!(sources.loaded(Some("rival:long")), ["anywhere", "rival", "both"]);
    assert_eq!(sources.with_set("game:bat.hp=3").value_in(Some("rival:long"), "rival:bat.hp"), "2");
}

#[test]
fn patches_for_an_absent_optional_pack_are_skipped() {
    let patch = r#"[Patch(id: "absent:bat", hp: 1), Patch(id: "game:bat", mode: "absent:mode", hp: 1)]"#;
    let sources = game().pack("mod", r#"optional: {"absent": "*", "game": "*"}"#, patch);
    assert_eq!((sources.diagnostics(), sources.value("game:bat.hp")), (vec![], "8".into()));
}

#[test]
fn an_undeclared_dependency_works_with_a_warning() {
    let sources = game().pack("rival", "", GAME).pack("a", "", r#"[Patch(id: "game:bat", hp: 1)]"#);
    assert_has(&sources.complaint(), "`a` uses `game` without declaring it");
    assert_eq!(sources.value_in(Some("game:long"), "game:bat.hp"), "1");
    assert_eq!(sources.loaded(Some("rival:long")), ["rival"]);
}

#[test]
fn two_unrelated_plain_values_conflict() {
    let patch = |fields: &str| format!(r#"[Patch(id: "game:bat", {fields})]"#);
    let pair = |first, second, more| game().pack("b", more, &patch(second)).pack("a", NEEDS_GAME, &patch(first));
    let clash = pair("hp: 1", "hp: 2", NEEDS_GAME);
    assert_has(&clash.complaint(), "`a` and `b` both set `game:bat.hp`, and `b` wins; this value is lost (<memory 3>");
    assert_eq!(clash.value("game:bat.hp"), "2");
    assert_has(&pair("params: (x: 1)", "params: Replace(y: 1)", NEEDS_GAME).complaint(), "`game:bat.params`");
    for (first, second, more) in [
        ("hp: Times(2)", "hp: Plus(1)", NEEDS_GAME),
        ("hp: 1", "hp: Plus(1)", NEEDS_GAME),
        ("hp: 1", "hp: 1.0", NEEDS_GAME),
        ("params: (x: 1)", "params: (y: 1)", NEEDS_GAME),
        ("hp: 1", "hp: 2", r#"needs: {"a": "*"}"#),
    ] {
        assert_eq!(pair(first, second, more).diagnostics(), [], "{first} then {second}");
    }
}

#[test]
fn built_in_packs_load_as_those_on_disk_do() {
    let files = [
        ("content/game/mod.ron", &*manifest("game", "")),
        ("content/game/defs.ron", r#"[Enemy(id: "bat", script: "@scripts/foes/bite.luau")]"#),
        ("content/examples/demo/mod.ron", &*manifest("demo", "")),
        ("scripts/foes/bite.luau", "return {}"),
    ];
    let root = gloaming_defs::Root::BuiltIn(files.map(|(path, text)| (path.into(), text.as_bytes().into())).into());
    let mut sources = Sources { root, ..Sources::default() };
    assert_eq!(sources.value("game:bat.script"), "\"scripts/foes/bite.luau\"");
    assert_eq!(sources.loaded(None), ["game"]);
    sources.switches.extend([("demo".into(), true), ("game".into(), false)]);
    assert_eq!(sources.loaded(None), ["demo"]);
    assert_has(&sources.pack("mod", NEEDS_GAME, "").complaint(), "which is switched off");
}

#[test]
fn among_many_packs_only_those_at_fault_are_left_out() {
    let defs = |number| match number {
        7 | 8 => r#"[Enemy(id: "a", hpp: 1)]"#,
        23 => r#"[Patch(id: "game:field", tile_size: 0.01)]"#,
        _ => r#"[Enemy(id: "a")]"#,
    };
    let sources = (0..40).fold(game(), |all, number| all.pack(&format!("p{number:02}"), NEEDS_GAME, defs(number)));
    let loaded = sources.loaded(None);
    let left_out: Vec<_> = (0..40).filter(|number| !loaded.contains(&format!("p{number:02}"))).collect();
    assert_eq!(left_out, [7, 8, 23]);
}

#[test]
fn a_cycle_through_optional_loads_in_a_fixed_order() {
    let optional = |id: &str| format!(r#"optional: {{"{id}": "*"}}"#);
    let needs = |id: &str| format!(r#"needs: {{"{id}": "*"}}"#);
    for (packs, expected) in [
        (vec![("a", optional("a"))], vec!["a"]),
        (vec![("a", optional("b")), ("b", optional("a"))], vec!["a", "b"]),
        (vec![("a", needs("b")), ("b", optional("a"))], vec!["b", "a"]),
        (vec![("a", optional("b")), ("b", optional("c")), ("c", optional("a"))], vec!["a", "c", "b"]),
        (vec![("a", needs("b")), ("b", needs("c")), ("c", optional("a")), ("d", needs("c"))], vec!["c", "b", "a", "d"]),
        (vec![("a", optional("base")), ("base", optional("a"))], vec!["base", "a"]),
    ] {
        let add = |sources: Sources, (id, more): &(&str, String)| sources.pack(id, more, "");
        for sources in [packs.iter().fold(Sources::default(), add), packs.iter().rfold(Sources::default(), add)] {
            assert_eq!(sources.diagnostics(), []);
            assert_eq!(sources.loaded(None), expected);
        }
    }
}

#[test]
fn packs_that_are_optional_to_each_other_can_use_each_other() {
    let first = r#"[Enemy(id: "imp", like: "b:ogre"), Spell(id: "zap", cost: 2)]"#;
    let second = r#"[
        Kind(id: "spell", kind: "Spell", fields: (cost: Number)), Enemy(id: "ogre", hp: 7), Patch(id: "a:zap", cost: Plus(1)),
    ]"#;
    let sources = game().pack("a", r#"optional: {"b": "*"}"#, first).pack("b", r#"optional: {"a": "*"}"#, second);
    assert_eq!(sources.diagnostics(), []);
    assert_eq!([sources.value("a:imp.hp"), sources.value("a:zap.cost")], ["7", "3"]);
}

#[test]
fn in_a_cycle_the_pack_at_fault_is_the_one_left_out() {
    let optional = |id: &str| format!(r#"optional: {{"{id}": "*"}}"#);
    let sound = r#"[Enemy(id: "imp"), Map(id: "field", size: (800, 600)), Mode(id: "play", map: "field")]"#;
    for (guilty, innocent) in [("a", "b"), ("b", "a")] {
        for definition in [
            r#"Patch(id: "other:imp", radius: -1)"#,
            r#"Patch(id: "other:field", disabled: true)"#,
            r#"Patch(id: "other:field", tile_size: 0.01)"#,
            r#"Patch(all: Enemy, radius: -1)"#,
            r#"Enemy(id: "cub", like: "other:imp", hpp: 1)"#,
        ] {
            let broken = format!("[{}]", definition.replace("other", innocent));
            let sources =
                Sources::default().pack(guilty, &optional(innocent), &broken).pack(innocent, &optional(guilty), sound);
            assert_eq!(sources.loaded(None), [innocent], "{broken}");
        }
    }
}

#[test]
fn a_file_that_notepad_renamed_is_not_passed_over_in_silence() {
    assert_has(&modded("").file("more.ron.txt", "[]").complaint(), "more.ron.txt:1:1: this file is not read");
}
