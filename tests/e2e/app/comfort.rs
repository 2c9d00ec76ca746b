//! The settings for shake, flashes, damage numbers and text size, which a mod obeys without knowing of them.

use super::*;

/// Classic, in which the hero is struck on the 30th tick, with `settings` saved.
fn struck(settings: &str) -> Player {
    let sandbox = Sandbox::new();
    sandbox.write("home/saves/base.ron", format!("(format: 1, data: {{{settings}}})"));
    let defs = r##"Effect(id: "blow", shake: 40, flash: (colour: "#123456", life: 1), text: (colour: "#abcdef", life: 9)),
        Patch(id: "night:hero", look: Replace((fill: "#111111", flash: "#654321", hurt: "blow")),
            behaviours: {"test": (script: "rules.luau")})"##;
    install(&sandbox, defs, "", "function it.think(self) if world.tick == 30 then self:hurt(7) end end");
    let mut player = Player::in_classic(&sandbox, &[]);
    player.wait(32.0 * DT);
    assert_eq!(player.log, [""; 0]);
    player
}

/// How opaque the last frame's `0xrrggbb` is at most.
fn strength(player: &Player, colour: u32) -> u8 {
    let quads = player.quads.iter().filter(|quad| quad.fill[..3] == colour.to_be_bytes()[1..]);
    quads.map(|quad| quad.fill[3]).max().unwrap_or(0)
}

#[test]
fn shake_flashes_and_damage_numbers_are_turned_down_and_the_match_is_the_same() {
    let off = r#""shake": Number(0), "flashes": Number(0), "damage_numbers": Bool(false)"#;
    let [full, half, none] = ["", r#""flashes": Number(0.5)"#, off].map(struck);
    for flash in [0x123456, 0x654321] {
        let [full, half, none] = [&full, &half, &none].map(|player| strength(player, flash));
        assert!(full > 100 && half.abs_diff(full / 2) < 3 && none == 0, "{full}, {half} and {none}");
    }
    assert!(strength(&full, 0xabcdef) > 200 && strength(&none, 0xabcdef) == 0);
    let [shaken, still] = [&full, &none].map(|player| player.drawn_in(0x111111)[0].centre);
    assert!(still == (WINDOW / 2.0).to_array() && shaken != still, "{still:?}");
    assert_eq!((full.position(), full.world().checksum()), (none.position(), none.world().checksum()));
}

#[test]
fn damage_numbers_on_one_spot_add_up_and_a_scripts_own_do_not() {
    let letters = |act: &str| {
        let sandbox = Sandbox::new();
        let defs = r##"Effect(id: "blow", text: (colour: "#abcdef", life: 9)),
            Patch(id: "night:hero", look: Replace((hurt: "blow")), behaviours: {"test": (script: "rules.luau")})"##;
        install(&sandbox, defs, "", &format!("function it.think(self) if world.tick // 3 == 9 then {act} end end"));
        let mut player = Player::in_classic(&sandbox, &[]);
        player.wait(32.0 * DT);
        player.quads.iter().filter(|quad| quad.fill[..3] == [0xab, 0xcd, 0xef]).count()
    };
    assert_eq!(letters("self:hurt(4)"), "12".len());
    assert_eq!(letters(r#"world.show("blow", { at = self.pos, text = 4 })"#), "444".len());
}

#[test]
fn every_setting_is_changed_by_the_keyboard_and_saved() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_hall(&sandbox);
    player.click("Settings");
    use Button::{Down, Enter, Left};
    player.tap_each(&[Down, Down, Down, Down, Enter, Enter, Down, Left, Down, Left, Left, Down, Enter]);
    drop(player);
    let mut player = Player::in_hall(&sandbox);
    player.click("Settings");
    player.expect(&["150%", "90%", "80%"]);
    assert_eq!(player.words().iter().filter(|words| **words == "Off").count(), 2, "fullscreen and damage numbers");
}

#[test]
fn the_largest_text_is_half_as_large_again_on_the_settings_screens_in_both_languages() {
    for (language, [settings, label, controls, action]) in
        [("en", ["Settings", "Damage numbers", "Controls", "Confirm"]), ("zh", ["设置", "伤害数字", "操作", "确认"])]
    {
        let sandbox = Sandbox::new();
        sandbox.write("home/saves/base.ron", r#"(format: 1, data: {"text_size": Number(1.5)})"#);
        let mut player = Player::new(Launch { language: Some(language.into()), ..launch(&sandbox, None, &[]) });
        for (button, words) in [(settings, label), (controls, action)] {
            player.click(button);
            player.wait(0.2);
            let shown = player.app.words(0).iter().rfind(|(text, _)| **text == *words).unwrap().1;
            assert_eq!(shown.size.y, 24.0, "{words}");
        }
    }
}
