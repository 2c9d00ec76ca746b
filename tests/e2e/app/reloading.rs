//! Editing packs under the running game.

use super::*;
use std::fs;

const DEFS: &str = "home/mods/test/defs.ron";
const SCREEN: &str = "home/mods/test/screen.luau";
const FAILED: &str = "Reload failed";

fn bat_speed(speed: u32) -> String {
    format!(r#"[Patch(id: "night:bat", speed: {speed})]"#)
}

fn speed(player: &Player) -> f64 {
    player.stat("night:bat", Stat::SPEED).unwrap()
}

fn with_mod(sandbox: &Sandbox, defs: &str, screen: &str, rules: &str) -> Player {
    install(sandbox, defs, screen, rules);
    let mut player = Player::in_classic(sandbox, &[]);
    player.wait(0.2);
    player
}

#[test]
fn every_way_of_saving_is_one_reload_that_keeps_the_match() {
    let ways: [fn(&Sandbox, &str); 5] = [
        |sandbox, text| sandbox.write(DEFS, text),
        |sandbox, text| {
            sandbox.write("home/mods/test/.defs.tmp", text);
            fs::rename(sandbox.path("home/mods/test/.defs.tmp"), sandbox.path(DEFS)).unwrap();
        },
        |sandbox, text| {
            fs::remove_file(sandbox.path(DEFS)).unwrap();
            sandbox.write(DEFS, text);
        },
        // As vim does.
        |sandbox, text| {
            fs::rename(sandbox.path(DEFS), sandbox.path("home/mods/test/defs.ron~")).unwrap();
            sandbox.write(DEFS, text);
            fs::remove_file(sandbox.path("home/mods/test/defs.ron~")).unwrap();
        },
        // The watched folder itself is swapped, as a checkout can do.
        |sandbox, text| {
            sandbox.pack("next/test", r#"needs: {"night": "*"}"#, text);
            fs::rename(sandbox.path("home/mods"), sandbox.path(&format!("old {text}").replace(['"', ':'], "")))
                .unwrap();
            fs::rename(sandbox.path("next"), sandbox.path("home/mods")).unwrap();
        },
    ];
    let sandbox = Sandbox::new();
    let mut player = with_mod(&sandbox, "", "", "");
    for (new, save) in (121..).zip(ways.iter().chain(&ways)) {
        save(&sandbox, &bat_speed(new));
        let toast = format!("night:bat.speed {} -> {new}", new - 1);
        player.await_words(&toast);
        assert_eq!((speed(&player), player.world().tick), (f64::from(new), 12));
        assert!(matches!(&player.log.split_off(0)[..], [line] if line.starts_with(&format!("reloaded: {toast}"))));
    }
}

#[test]
fn a_broken_save_shows_its_place_while_the_last_good_content_plays() {
    let sandbox = Sandbox::new();
    let mut player = with_mod(&sandbox, r#"Patch(id: "night:bat", speed: 10)"#, "", "");
    for (good, next) in [(10.0, 20), (20.0, 30)] {
        sandbox.write(DEFS, "[\nPatch(id: \"night:bat\", sped: 99)]");
        player.await_words("sped: 99");
        player.expect(&[FAILED, "[test]", "defs.ron:2", "did you mean `speed`?"]);
        assert!(
            player.log.last().is_some_and(|line| line.starts_with("reload failed") && line.contains("defs.ron:2:24"))
        );
        let tick = player.world().tick;
        player.wait(0.1);
        assert_eq!((speed(&player), player.world().tick), (good, tick + 6));

        sandbox.write(DEFS, bat_speed(next));
        player.await_edit(|player| speed(player) == f64::from(next));
        assert!(!player.sees(FAILED));
    }
}

#[test]
fn a_pack_broken_at_start_up_holds_nothing_up_and_once_fixed_is_as_a_fresh_start() {
    let sandbox = Sandbox::new();
    sandbox.pack("home/mods/other", r#"needs: {"night": "*"}"#, "[]");
    let mut player = with_mod(&sandbox, "Enemy(id: ", "", "");
    player.expect(&["A pack is left out", "defs.ron:1", "Wave 1"]);

    sandbox.write("home/mods/other/defs.ron", bat_speed(50));
    player.await_edit(|player| speed(player) == 50.0);
    sandbox.write(DEFS, r#"[Patch(id: "night:bat", hp: 70)]"#);
    player.await_edit(|player| !player.sees("left out"));
    assert_eq!(player.stat("night:bat", Stat::HP), Some(70.0));
    assert_eq!(player.world().content.hash, Player::in_classic(&sandbox, &[]).world().content.hash);
}

#[test]
fn a_broken_base_pack_still_says_what_is_wrong() {
    let sandbox = Sandbox::new();
    sandbox.copy_checkout();
    sandbox.write("root/content/base/slip.ron", "[Screen(");
    let mut player = Player::in_hall(&sandbox);
    player.expect(&["slip.ron:1"]);
    fs::remove_file(sandbox.path("root/content/base/slip.ron")).unwrap();
    player.await_words("Night Survivors");
}

#[test]
fn a_game_dropped_into_the_mods_folder_appears_in_the_hall() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_hall(&sandbox);
    sandbox.pack("elsewhere/fresh", "", r#"[Mode(id: "m", name: "Fresh Game", map: "f"), Map(id: "f", size: (9, 9))]"#);
    fs::rename(sandbox.path("elsewhere/fresh"), sandbox.path("home/mods/fresh")).unwrap();
    player.await_words("Fresh Game");
}

#[test]
fn editing_a_parent_changes_its_children_and_deleting_what_lives_gives_a_notice() {
    let sandbox = Sandbox::new();
    let defs = |hp| {
        format!(
            r#"Enemy(id: "parent", hp: {hp}, abstract: true), Enemy(id: "child", like: "parent", tags: ["classic_bat"]), Patch(id: "night:bat", tags: [])"#
        )
    };
    let mut player = with_mod(&sandbox, &defs(5), "", "");
    sandbox.write(DEFS, format!("[{}]", defs(6)));
    player.await_edit(|player| player.stat("test:child", Stat::HP) == Some(6.0));

    sandbox.write(DEFS, "[]");
    player.await_words("test:child left the match");
    player.wait(0.1);
    assert_eq!(player.stat("test:child", Stat::HP), None);
}

#[test]
fn a_screen_keeps_its_state_when_a_module_that_it_requires_is_edited() {
    let sandbox = Sandbox::new();
    sandbox.write("home/mods/test/word.luau", "return 'Old'");
    let screen = r#"local word = require("./word")
        function it.start(self) self.state.clicks = 0 end
        function it.draw(self)
            return { anchor = "left", text = `{word} {self.state.clicks}`, press = function() self.state.clicks += 1 end }
        end"#;
    let mut player = with_mod(&sandbox, EXTRA_SCREEN, screen, "");
    player.click("Old 0");
    player.tap(Button::Escape);
    sandbox.write("home/mods/test/word.luau", "return 'New'");
    player.await_words("New 1");
    player.expect(&["Paused"]);
    assert_eq!(player.times_heard("night:start_jingle"), 1);
}

#[test]
fn a_script_that_does_not_compile_is_refused() {
    let sandbox = Sandbox::new();
    let mut player = with_mod(&sandbox, EXTRA_SCREEN, "function it.draw() return { text = 'Good' } end", "");
    sandbox.write(SCREEN, script("function it.draw() return { text = = 'Bad' } end"));
    player.await_words("screen.luau:2");
    player.expect(&[FAILED, "Good"]);
}

#[test]
fn rules_that_fail_hold_the_match_until_they_are_fixed() {
    let sandbox = Sandbox::new();
    let rules = |body| {
        format!(
            "function it.think() if world.tick >= 5 then {body} end end\nfunction it.start() world.seats[1].entity = world.spawn('night:hero') end"
        )
    };
    let mut player =
        with_mod(&sandbox, r#"Patch(id: "night:classic", script: "rules.luau")"#, "", &rules("error('oops')"));
    player.expect(&["The rules have failed", "[test]", "rules.luau:2", "oops"]);
    assert_eq!(player.world().tick, 5);

    sandbox.write("home/mods/test/rules.luau", script(&rules("")));
    player.await_edit(|player| !player.sees("oops"));
    player.wait(0.1);
    assert_eq!(player.world().tick, 11);
}

#[test]
fn deleting_the_mode_being_played_is_refused() {
    let sandbox = Sandbox::new();
    let mut player = with_mod(&sandbox, "", "", "");
    sandbox.write(DEFS, r#"[Patch(id: "night:classic", disabled: true)]"#);
    player.await_words(FAILED);
    player.wait(0.1);
    assert_eq!(player.world().tick, 18);
}

#[test]
#[cfg(unix)]
fn a_pack_is_watched_however_it_is_named() {
    let ways: [fn(&Sandbox, &mut Sources); 3] = [
        |sandbox, _| std::os::unix::fs::symlink(sandbox.path("work/test"), sandbox.path("home/mods/linked")).unwrap(),
        |sandbox, sources| sources.mods.push(sandbox.path("work/test/mod.ron")),
        |sandbox, sources| sources.mods.push(sandbox.path("home/../work/test/inner/..")),
    ];
    for name in ways {
        let sandbox = Sandbox::new();
        sandbox.pack("work/test", r#"needs: {"night": "*"}"#, &bat_speed(121));
        ["home/mods/.keep", "work/test/inner/.keep"].into_iter().for_each(|file| sandbox.write(file, ""));
        let mut launch = launch(&sandbox, Some("night:classic"), &[]);
        name(&sandbox, &mut launch.sources);
        let mut player = Player::new(launch);
        sandbox.write("work/test/defs.ron", bat_speed(122));
        player.await_words("night:bat.speed 121 -> 122");
    }
}
