//! The Mods screen.

use super::*;

fn on_page(sandbox: &Sandbox, pack: &str) -> Player {
    let mut player = Player::in_hall(sandbox);
    player.click("Mods");
    player.wait(0.2);
    player.click(pack);
    player
}

#[test]
fn a_pack_is_switched_off_and_on_and_stays_so() {
    let sandbox = Sandbox::new();
    sandbox.pack(
        "home/mods/a_game",
        "",
        r#"[Mode(id: "it", name: "Tag", map: "map"), Map(id: "map", size: (99, 99))]"#,
    );
    let mut player = on_page(&sandbox, "a_game");
    player.expect(&["a_game 1.0.0", "Tag"]);
    player.click("On");
    assert!(player.sees("Off") && !player.sees("Tag"));
    drop(player);

    let mut player = on_page(&sandbox, "a_game");
    assert!(!player.sees("Tag"));
    player.click("Off");
    player.expect(&["Tag"]);
    sandbox.pack(
        "home/mods/a_game",
        "",
        r#"[Mode(id: "it", name: "Hide", map: "map"), Map(id: "map", size: (99, 99))]"#,
    );
    player.await_words("Hide");
}

#[test]
fn a_pack_goes_off_with_all_that_needs_it_and_on_with_all_that_it_needs() {
    let sandbox = Sandbox::new();
    for (id, needs) in [("a_low", ""), ("a_mid", r#"needs: {"a_low": "*"}"#), ("a_top", r#"needs: {"a_mid": "*"}"#)] {
        sandbox.pack(&format!("home/mods/{id}"), needs, r#"[Enemy(id: "it")]"#);
    }
    let loaded = |player: &Player| player.app.latest().packs.iter().filter(|pack| pack.id.starts_with("a_")).count();
    let mut player = on_page(&sandbox, "a_low");
    player.click("On");
    assert_eq!(loaded(&player), 0);
    ["a_top", "Off"].into_iter().for_each(|words| player.click(words));
    assert_eq!((loaded(&player), &player.log[..]), (3, &[][..]));
}

#[test]
fn the_player_is_told_of_what_is_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.pack("home/mods/old/frost", "", "[]");
    sandbox.write("home/mods/new/mod.ron", r#"Mod(id: "frost", name: "Frost", version: "2.0.0")"#);
    let mut player = Player::in_hall(&sandbox);
    player.await_words("the newer, 2.0.0, is used");
    sandbox.write("home/mods/fire.7z", "");
    player.await_words("`fire.7z` is not loaded");
    assert_eq!(player.log.iter().filter(|line| line.contains("the newer")).count(), 1);
}

#[test]
fn the_screen_lists_hundreds_of_broken_mods() {
    let sandbox = Sandbox::new();
    let defs = format!("[\n{}]", "Enemy(id 1),\n".repeat(60));
    for number in 0..300 {
        sandbox.pack(&format!("home/mods/a{number:03}"), "", &defs);
    }
    let mut player = Player::in_hall(&sandbox);
    player.click("A pack is left out until it is fixed");
    player.click("Mods");
    player.frame(0.2);
    player.expect(&["a000/defs.ron:2: expected"]);
}

#[test]
fn errors_and_conflicts_are_listed_under_their_packs() {
    let sandbox = Sandbox::new();
    for (id, field) in [("a_one", "hp: 1"), ("a_two", "hp: 2"), ("a_typo", "hpp: 3")] {
        sandbox.pack(
            &format!("home/mods/{id}"),
            r#"needs: {"night": "*"}"#,
            &format!(r#"[Patch(id: "night:bat", {field})]"#),
        );
    }
    let mut player = Player::in_hall(&sandbox);
    player.click("A pack is left out until it is fixed");
    player.click("Mods");
    player.wait(0.2);
    for (pack, conflict, error) in [("a_one", true, false), ("a_two", true, false), ("a_typo", false, true)] {
        player.click(pack);
        let seen = (player.sees("night:bat.hp"), player.sees("a_typo/defs.ron:1: unknown field `hpp`"));
        assert_eq!(seen, (conflict, error), "{:?}", player.words());
    }
}

#[test]
fn settings_reach_the_next_match_whose_script_time_is_shown() {
    let sandbox = Sandbox::new();
    let defs = r#"[
        Setting(id: "pace", default: "slow", options: {"slow": "Amble", "fast": "Gallop"}),
        Setting(id: "lives", default: 3, min: 1, max: 9, step: 1),
        Patch(id: "night:classic", behaviours: {"mine": (script: "rules.luau")}),
    ]"#;
    sandbox.pack("home/mods/a_mod", r#"needs: {"night": "*"}"#, defs);
    let rules = "function it.think() world.set_metric(world.setting('pace'), world.setting('lives')) end";
    sandbox.write("home/mods/a_mod/rules.luau", script(rules));
    let mut player = on_page(&sandbox, "a_mod");
    player.click("Amble");
    player.tap(Button::Down);
    player.tap(Button::Right);
    player.expect(&["Gallop"]);
    drop(player);

    let figures = || {
        let mut player = Player::in_classic(&sandbox, &[]);
        player.wait(0.5);
        player.tap(Button::Escape);
        player.wait(0.2);
        player.click("Mods");
        player.wait(0.2);
        player.click("a_mod");
        player.expect(&["ms a tick"]);
        ["slow", "fast"].map(|pace| player.world().metrics.get(pace).copied())
    };
    assert_eq!(figures(), [None, Some(4.0)]);
    // A new version no longer allows what was chosen.
    sandbox.write("home/mods/a_mod/defs.ron", defs.replace("max: 9", "max: 3").replace("fast", "brisk"));
    assert_eq!(figures(), [Some(3.0), None]);
}
