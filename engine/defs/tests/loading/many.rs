//! Hundreds of mods, sound or broken.

use crate::*;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use std::cell::Cell;

/// The game, and `count` mods for it that are called `m000` and so on.
fn mods(count: usize, definitions: impl Fn(usize) -> String) -> Sources {
    let add = |sources: Sources, number| sources.pack(&id(number), NEEDS_GAME, &format!("[{}]", definitions(number)));
    (0..count).fold(game(), add)
}

fn id(number: usize) -> String {
    format!("m{number:03}")
}

/// The numbers of the mods that the hall has, which must have the game too.
#[track_caller]
fn survivors(sources: &Sources) -> Vec<usize> {
    let loaded = sources.loaded(None);
    assert!(loaded.contains(&"game".into()));
    loaded.iter().filter_map(|id| id.strip_prefix('m')?.parse().ok()).collect()
}

#[test]
fn each_of_hundreds_of_mods_may_patch_every_enemy() {
    let enemies: String = (1..=5).map(|hp| format!(r#"Enemy(id: "e{hp}", hp: {hp}),"#)).collect();
    let sources = mods(600, |_| format!("{enemies} Patch(all: Enemy, hp: Plus(0.1))"));
    let (shown, found) = Library::open(&sources).show(Some("game:long"), "m300:e4.hp");
    assert_eq!(found.iter().count(), 0, "{found}");
    let shown = shown.unwrap();
    assert_eq!(shown.value.to_string(), "64");
    let packs: Vec<_> = shown.sources.iter().map(|place| place.pack.as_deref().unwrap().to_owned()).collect();
    assert_eq!(packs, [300].into_iter().chain(0..600).map(id).collect::<Vec<_>>());
}

#[test]
fn patches_of_all_do_what_the_same_patches_of_one_would() {
    const CHANGES: [&str; 16] = [
        "hp: Times(3)",
        "hp: Plus(0.1), speed: Times(0.5)",
        "hp: 7",
        "hp: Delete",
        "radius: Plus(1)",
        "solid: false",
        "solid: true, speed: 30",
        "params: (x: Plus(-0.3))",
        "params: (x: Times(3), y: Times(2))",
        "params: (y: [4, 5])",
        "params: (y: {1: Plus(1)})",
        "params: Replace(x: 0.1, y: [1, 1])",
        r#"tags: Append("big")"#,
        r#"tags: Remove("big")"#,
        r#"name: {"fr": "Lutin"}"#,
        r#"name: "Imp""#,
    ];
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    for _ in 0..150 {
        let [mut of_all, mut of_one] = [(); 2].map(|()| String::new());
        let mut is_big = false;
        for _ in 0..random.random_range(2..10) {
            let change = CHANGES.choose(&mut random).unwrap();
            let is_tagged = random.random_bool(0.3);
            of_all += &format!("Patch(all: Prop, {} {change}),", if is_tagged { r#"tagged: "big","# } else { "" });
            if is_big || !is_tagged {
                of_one += &format!(r#"Patch(id: "imp", {change}),"#);
                is_big = if change.starts_with("tags") { change.contains("Append") } else { is_big };
            }
        }
        let [all, one] = [&of_all, &of_one].map(|patches| {
            let sources =
                modded(&format!(r#"Prop(id: "imp", hp: 2, tags: [], params: (x: 0.1, y: [1, 2])), {patches}"#));
            let shown = Library::open(&sources).show(None, "mod:imp").0.unwrap();
            (shown.value.to_string(), shown.sources.len())
        });
        assert_eq!(all, one, "{of_all}");
    }
}

#[test]
fn every_broken_mod_is_reported_though_each_hides_the_one_before() {
    let sources = mods(300, |number| match number % 3 {
        0 => r#"Enemy(id: "imp", like: "game:bat")"#.into(),
        1 => r#"Patch(id: "game:bat", radius: -1)"#.into(),
        _ => r#"Patch(all: Enemy, hp: "many")"#.into(),
    });
    assert_eq!(survivors(&sources), (0..300).step_by(3).collect::<Vec<_>>());
    let found = sources.diagnostics();
    for number in (0..300).filter(|number| number % 3 != 0) {
        assert!(found.iter().any(|error| error.place.pack.as_deref() == Some(&id(number))), "{number}");
    }
}

#[test]
fn of_mods_that_fail_only_together_the_first_ones_load() {
    let sources =
        mods(100, |number| if number % 2 == 0 { r#"Patch(id: "game:bat", hp: Plus(-1))"# } else { "" }.into());
    let expected: Vec<_> = (0..100).filter(|number| number % 2 == 1 || *number < 16).collect();
    assert_eq!(survivors(&sources), expected);
}

#[test]
fn no_mod_is_blamed_for_what_another_did_to_the_game() {
    let sources = mods(60, |number| match number {
        10 => r#"Patch(id: "game:field", disabled: true)"#.into(),
        20 => r#"Patch(id: "game:knife", abstract: true)"#.into(),
        _ => r#"Patch(id: "game:hero", hp: Plus(1)), Patch(id: "game:classic", firmness: Times(1))"#.into(),
    });
    assert_eq!(survivors(&sources), (0..60).filter(|number| ![10, 20].contains(number)).collect::<Vec<_>>());
}

#[test]
fn a_mod_that_another_repairs_is_kept_when_a_third_is_broken() {
    let sources = mods(40, |number| match number {
        1 => r#"Enemy(id: "imp", radius: -1)"#.into(),
        20 => r#"Enemy(id: "imp", hpp: 1)"#.into(),
        39 => r#"Patch(id: "m001:imp", radius: 1)"#.into(),
        _ => String::new(),
    });
    assert_eq!(survivors(&sources), (0..40).filter(|number| *number != 20).collect::<Vec<_>>());
}

#[test]
fn a_repaired_mod_is_kept_when_one_that_needs_it_is_broken() {
    let needs = r#"needs: {"a": "*"}"#;
    for broken in ["b", "z"] {
        let sources = Sources::default()
            .pack("a", "", r#"[Enemy(id: "imp", radius: -1, hp: -1)]"#)
            .pack("fix", needs, r#"[Patch(id: "a:imp", radius: 1)]"#)
            .pack("mend", needs, r#"[Patch(all: Enemy, hp: 1)]"#)
            .pack(broken, needs, r#"[Enemy(id: "cub", like: "a:imp", hpp: 1)]"#);
        assert_eq!(sources.loaded(None), ["a", "fix", "mend"]);
        assert_has(&sources.complaint(), "unknown field `hpp`");
    }
}

#[test]
fn each_of_hundreds_of_mods_may_patch_by_a_tag_of_its_own() {
    let sources = mods(700, |number| {
        format!(
            r#"Enemy(id: "imp", hp: 1, tags: ["t{number}"]), Patch(all: Enemy, tagged: "t{number}", hp: Times(2)),
            Patch(all: Enemy, hp: Plus(1), speed: Plus(1), damage: Plus(1))"#
        )
    });
    // It gains 450 before it is doubled, and 250 after.
    assert_eq!(sources.value("m450:imp.hp"), "1152");
}

#[test]
fn no_small_mod_is_left_out_because_of_large_ones() {
    // One of these fits under the limit on values, but two don't.
    let weapons: String = (0..800).map(|number| format!(r#"Weapon(id: "w{number}", max_level: 999),"#)).collect();
    let sources = mods(30, |number| if number < 3 { weapons.clone() } else { r#"Enemy(id: "imp")"#.into() });
    assert_eq!(survivors(&sources), (0..1).chain(3..30).collect::<Vec<_>>());
}

/// A mod `a` with 60 modes that use up the budget for reading modes whole, and then one that has `patch`.
fn late_mode(patch: &str) -> Sources {
    let mode = |name: &str, patch: &str| {
        format!(r#"Mode(id: "{name}", like: "game:classic"), Patch(mode: "{name}", {patch}),"#)
    };
    let early: String = (0..60).map(|number| mode(&id(number), r#"id: "game:bat", hp: 1"#)).collect();
    let filler = r#"Patch(id: "game:wolf", mode: "m000", hp: 1),"#.repeat(400);
    modded("").pack(
        "a",
        NEEDS_GAME,
        &format!(r#"[Map(id: "cave", size: (9, 9)), {early} {filler} {}]"#, mode("last", patch)),
    )
}

#[test]
fn a_late_mode_is_checked_with_all_of_its_packs() {
    let other = r#"[
        Enemy(id: "gnat", hp: 1), Mode(id: "deep", map: "a:cave"),
        Action(id: "hop", buttons: [Space]), Action(id: "dig", buttons: [E]),
    ]"#;
    for (patch, message) in [
        ("all: Enemy, hp: Plus(-2)", "`hp` must be at least 0"),
        (r#"id: "cave", disabled: true"#, "`a:cave` is disabled"),
        ("all: Action, buttons: [E]", "does both"),
    ] {
        assert_has(&late_mode(patch).pack("b", r#"needs: {"a": "*"}"#, other).complaint(), message);
    }
}

#[test]
fn a_late_mode_is_inspected_if_a_script_may_read_its_values() {
    let sources = late_mode(r#"id: "game:bat", hp: 77"#).file("a.lua", "assert(content.get('game:bat').hp < 50)");
    let seen = Cell::new(false);
    Library::open(&sources).check(|content| {
        seen.update(|seen| seen || content[content.find("game:bat").unwrap()].data.to_string().contains("77"));
        Vec::new()
    });
    assert!(seen.get());
}

#[test]
fn the_mode_patches_of_broken_mods_are_checked_too() {
    let sources = mods(20, |_| r#"Enemy(id: "imp", hpp: 1), Patch(id: "game:bat", mode: "game:long", hp: -1)"#.into());
    assert_eq!(sources.diagnostics().len(), 40);
}

#[test]
fn modes_past_the_limit_of_a_check_are_refused_by_name() {
    let mode = |number| {
        format!(
            r#"Mode(id: "m{number}", like: "game:classic"), Patch(id: "game:wolf", mode: "m{number}", disabled: true),"#
        )
    };
    let filler = r#"Patch(id: "game:wolf", mode: "m0"),"#.repeat(10_000);
    let sources = modded(&((0..50).map(mode).collect::<String>() + &filler));
    assert_has(&sources.complaint(), "`mod:m49` is not checked: the modes before it pass the limit of 500000");
}

#[test]
fn past_the_limit_on_values_the_last_mods_are_left_out_together() {
    // Each weapon has a row of stats for each of its levels.
    let weapons: String = (0..10).map(|number| format!(r#"Weapon(id: "w{number}", max_level: 999),"#)).collect();
    let sources = mods(200, |_| weapons.clone());
    let loaded = Library::open(&sources).load(None);
    let errors: Vec<_> = loaded.diagnostics.errors().map(|error| &error.message).collect();
    assert!(errors.len() < 5 && errors[0].contains("limit of 20000000 values"), "{errors:?}");
    assert_has(errors[errors.len() - 1], "left out, from `m");
    assert!(loaded.content.find("game:classic").is_some() && loaded.content.find("m020:w0").is_some());
}

#[test]
fn hundreds_of_patched_modes_are_each_checked_but_not_each_built_whole() {
    let mut sources = mods(300, |number| {
        let patch = match number {
            290 => r#"all: Enemy, hp: Plus(-9)"#,
            291 => r#"id: "game:field", disabled: true"#,
            292 => r#"id: "game:bat", script: "late.lua""#,
            _ => r#"all: Enemy, hp: Times(2)"#,
        };
        format!(r#"Mode(id: "own", like: "game:classic"), Patch(mode: "own", {patch})"#)
    });
    sources.memory[1 + 292].push(("late.lua".into(), b"return {}".as_slice().into()));
    let inspected = Cell::new(0);
    let saw_late_script = Cell::new(false);
    let found = Library::open(&sources).check(|content| {
        inspected.set(inspected.get() + 1);
        saw_late_script.update(|seen| seen || content.defs().any(|(_, def)| !def.scripts.is_empty()));
        Vec::new()
    });
    assert!(inspected.get() < 50 && saw_late_script.get(), "{inspected:?}");
    for message in ["`hp` must be at least 0", "`game:field` is disabled"] {
        assert_has(&found.to_string(), message);
    }
}

#[test]
fn a_long_chain_loads_in_order_and_falls_with_its_broken_link() {
    let chain = |broken: usize| {
        let link = |sources: Sources, number: usize| {
            let needs = format!(r#"needs: {{"{}": "*"}}"#, if number == 499 { "game".into() } else { id(number + 1) });
            sources.pack(&id(number), &needs, if number == broken { r#"[Enemy(id: "a", hpp: 1)]"# } else { "" })
        };
        (0..500).fold(game(), link)
    };
    assert_eq!(survivors(&chain(500)), (0..500).rev().collect::<Vec<_>>());
    assert_eq!(survivors(&chain(200)), (201..500).rev().collect::<Vec<_>>());
}
