//! Each fault gives one error, at its place, that names its cause.

use crate::*;

/// `definitions` has one error, which starts at its `^` and says `message`.
#[track_caller]
fn fails(definitions: &str, message: &str) {
    let column = definitions.split_once('^').unwrap().0.chars().count() + 2;
    let text = format!("\u{feff}[\r\n\t{}\r\n]", definitions.replace('^', ""));
    let complaint = game().pack("mod", NEEDS_GAME, &text).file("art/bat.lua", "return {}").complaint();
    assert!(complaint.starts_with(&format!("<memory 2>/defs.ron:2:{column}: ")), "{definitions}\n{complaint}");
    assert_has(&complaint, message);
}

#[test]
fn slips_of_syntax() {
    fails(r#"Enemy(id: "a", name: ^“Bat”)"#, "curly quote");
    fails(r#"Enemy(id: "a", name: "蝙蝠", speed: ^1,5)"#, "decimal comma");
    fails(r#"Enemy(id: "a", speed: ^1,5, hp: 2)"#, "decimal comma");
    fails(r#"Enemy(id: "a", params: {"x": ^1,5})"#, "decimal comma");
    fails(r#"Enemy(id: "a", speed: ^Times(1,5))"#, "with a point");
    fails(r#"Enemy(id: "a"^， hp: 1)"#, "full-width");
    fails(r#"Enemy(id: "a" ^hp: 1)"#, "expected `,` or `)`");
    fails(r#"Enemy(id: "a", hp ^= 1)"#, "`name: value`");
    fails(r#"Enemy(id: "a", name: ^"Bat)"#, "never closed");
    fails(r#"Enemy(id: "a", name: ^'Bat')"#, "double quotes");
    fails(r#"Enemy(id: "a", hp: ^12px)"#, "not a number");
    fails(r#"Enemy(id: "a", hp: 1, ^hp: 2)"#, "`hp` is given twice");
    fails(r#"Weapon(id: "a", levels: {2: (), ^2.0: ()})"#, "`2` is given twice");
    assert_has(&modded("").file("latin.ron", b"[\n// caf\xe9\n]").complaint(), "latin.ron:2:7: this file is not UTF-8");
    assert_has(&modded("").file("bare.ron", r#"Enemy(id: "a")"#).complaint(), "a list of definitions");
}

#[test]
fn bad_values() {
    for number in ["NaN", "inf", "-inf", "1e99"] {
        fails(&format!(r#"Enemy(id: "a", params: (x: ^{number}))"#), "not a finite number");
    }
    fails(r#"Enemy(id: "a", radius: ^-1)"#, "`radius` must be at least 0");
    fails(r#"Weapon(id: "a", cooldown: ^0)"#, "`cooldown` must be at least 0.001");
    fails(r#"Patch(id: "game:knife", levels: {2: (cooldown: ^Times(0))})"#, "`cooldown` must be at least");
    fails(r#"Patch(id: "game:bat", hp: ^Plus(-9))"#, "but is -1");
    fails(r#"Enemy(id: "a", hp: ^"8")"#, "expected a number, found the string");
    fails(r#"Enemy(id: "a", team: ^red)"#, "put it in quotes");
    fails(r#"Enemy(id: "a", params: (x: ^Times(2)))"#, "no number to change");
    fails(r#"Patch(id: "game:wolf", name: ^Times(2))"#, "`Times` needs a number");
    fails(r#"Map(id: "a", size: ^(1, 2, 3))"#, "expected 2 values");
    fails(r#"Map(id: "a", size: (1, 2), ground: ^"red")"#, "not a colour");
    fails(r#"Map(id: "a", size: (1, 2), tile_size: ^0)"#, "more than 0");
    fails(r##"Map(id: "a", rows: ["# ^?#"], legend: {'#': (solid: true)})"##, "`?` is not in the legend");
    fails(r#"Patch(id: "game:long", firmness: ^2)"#, "from 0 to 1");
    fails(r#"^Mode(id: "a")"#, "`map` is missing");
    fails(r#"Stat(id: ^"solid")"#, "the engine has a field of that name");
}

#[test]
fn misspelt_names_get_the_nearest_real_one() {
    fails(r#"Map(id: "a", size: (1, 1), ^tile: 2)"#, "did you mean `tile_size`");
    fails(r#"^Enemey(id: "a")"#, "did you mean `Enemy`?");
    fails(r#"Patch(all: ^enemy, hp: 1)"#, "did you mean `Enemy`?");
    fails(r#"Enemy(id: "a", ^sped: 1)"#, "did you mean `speed`?");
    fails(r#"Patch(all: Enemy, ^sped: Times(2))"#, "did you mean `speed`?");
    fails(r#"Mode(id: "a", ^mpa: "game:field")"#, "did you mean `map`?");
    fails(r#"Enemy(id: "a", carries: {"k": (id: "game:knife", ^levle: 2)})"#, "did you mean `level`?");
    fails(r#"Enemy(id: "a", walls: ^Bonce)"#, "did you mean `Bounce`?");
    fails(r#"Enemy(id: "a", hp: ^Time(2))"#, "did you mean `Times`?");
    fails(r#"Enemy(id: "a", like: ^"game:bta")"#, "did you mean `game:bat`?");
    fails(r#"Patch(id: ^"bat", hp: 1)"#, "did you mean `game:bat`?");
    fails(r#"Patch(id: ^"gmae:bat", hp: 1)"#, "did you mean `game:bat`?");
    fails(r#"Enemy(id: "a", params: (x: Id(^"game:wolff")))"#, "did you mean `game:wolf`?");
    fails(r#"Passive(id: "a", modifiers: {^"sped": (flat: 1)})"#, "did you mean `speed`?");
    fails(r#"Enemy(id: ^"Ice Bat")"#, "did you mean `ice_bat`?");
}

#[test]
fn bad_ids_and_links() {
    fails(r#"Enemy(id: "a"), Weapon(id: ^"a")"#, "defined twice; it is first defined here (<memory 2>/defs.ron:2:12)");
    fails(r#"Enemy(id: ^"game:bat")"#, "use `Patch`");
    fails(
        r#"Enemy(id: "a", like: ^"b"), Enemy(id: "b", like: "a"), Enemy(id: "c", like: "a")"#,
        "mod:a -> mod:b -> mod:a",
    );
    fails(r#"Enemy(id: "a", like: ^"game:knife")"#, "can't be like");
    fails(r#"Mode(id: "a", map: ^"game:bat")"#, "this field takes: Map");
    fails(r#"Map(id: "m", abstract: true), Mode(id: "a", map: ^"m")"#, "is abstract");
    fails(r#"Map(id: "m", disabled: true), Mode(id: "a", map: ^"m")"#, "is disabled");
    fails(r#"Enemy(id: "a", abstract: true, ^hpp: 1), Enemy(id: "b", like: "a"), Enemy(id: "c", like: "a")"#, "`hp`");
}

#[test]
fn paths_get_the_same_verdict_on_every_system() {
    fails(r#"Enemy(id: "a", script: ^"art/Bat.lua")"#, "did you mean `art/bat.lua`?");
    fails(r#"Enemy(id: "a", script: ^"bat.lua")"#, "did you mean `art/bat.lua`?");
    fails(r#"Enemy(id: "a", script: ^"art\\bat.lua")"#, "did you mean `art/bat.lua`?");
    fails(r#"Enemy(id: "a", script: ^"art\bat.lua")"#, "write paths with `/`");
    fails(r#"Enemy(id: "a", script: ^"defs.ron")"#, "not a script");
    for path in ["../game/x.lua", "/art/bat.lua", "C:/x.lua", "@game/../x.lua"] {
        fails(&format!(r#"Enemy(id: "a", script: ^"{path}")"#), "leads out of the pack");
    }
}

#[test]
fn every_error_comes_in_one_run_and_none_follows_from_another() {
    let sources = modded(
        r#"
    Enemy(id: "a", sped: 1, radius: -1, walls: Bonce, carries: {"x": (id: "no"), "y": (id: "nor")}),
    Enemy(id: "b", hp: 1,5),
    Enemy(id: "c", like: "b"),
    Mode(id: "d", map: "game:field", character: "b"),
    Enemy(id: "e" hp: 1),
    Wepon(id: "f"),
    Enemy(id: "g", carries: {"x": (id: "f")}),
"#,
    );
    let mut lines: Vec<_> = sources.diagnostics().iter().map(|error| error.place.line).collect();
    lines.sort();
    assert_eq!(lines, [2, 2, 2, 2, 2, 3, 6, 7]);
}

#[test]
fn bad_manifests() {
    for (text, message) in [
        (r#"Mod(id: "a", name: "A", version: "1.0")"#, "1:34: a version is a string of three numbers"),
        (r#"Mod(id: "a", name: "A", version: "1.0.0", need: {})"#, "did you mean `needs`?"),
        (r#"Mod(id: "a", name: "A", version: "1.0.0", needs: {"b": "new"})"#, "1:56: "),
        (r#"Mod(id: "a", format: 2, novel: true)"#, "reads format 1"),
        (r#"Mod(id: "scripts", name: "A", version: "1.0.0")"#, "script library"),
        (r#"Mod(name: "A", version: "1.0.0")"#, "`id` is missing"),
        ("", "expected a value"),
    ] {
        assert_has(&Sources::default().with_pack([("mod.ron", text)]).complaint(), message);
    }
}
