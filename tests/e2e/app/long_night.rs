//! Long Night's screens, from its title to its results and back.

use super::*;

#[test]
fn a_run_is_played_by_its_cards_and_pays_for_a_boon_that_can_be_refunded() {
    let sandbox = Sandbox::new();
    let rules = r#"
        function it.start(self) self:after(0.5, "gifts") self:after(1.5, "fall") end
        function it.gifts(self)
            local hero = world.seats[1].entity
            hero:attachment("weapon").level = 8
            hero:attach("night:hourglass")
            hero.luck, hero.greed = 0, 10
            world.signal("chest")
            world.signal("xp", { to = hero, amount = self:get("need") })
        end
        function it.fall() world.seats[1].entity.hp = 0 end"#;
    install(&sandbox, r#"Patch(id: "night:long", behaviours: {"test": (script: "rules.luau")})"#, "", rules);
    let mut player = Player::in_hall(&sandbox);
    player.click("Long Night");
    player.click("Seed: Random");
    player.wait(0.2);
    ["4", "2", "Done", "Begin the night"].into_iter().for_each(|words| player.click(words));
    assert_eq!(player.world().setup.seed, 42);

    player.play_until(|player| player.sees("Splinter Storm"));
    player.wait(0.7);
    player.tap(Button::Enter);
    for key in [Button::R, Button::B, Button::Digit1] {
        player.wait(0.4);
        player.tap(key);
    }
    player.wait(0.4);
    player.expect(&["Level up!", "Reroll ×1", "Skip ×2", "Banish ×1"]);
    player.tap(Button::Digit2);
    player.tap(Button::Escape);
    player.expect(&["Your build", "Hourglass", "seed 42"]);
    player.tap(Button::Escape);

    player.play_until(|player| player.sees("You have fallen"));
    player.wait(0.4);
    player.expect(&["Splinter Storm", "Sister Orla"]);
    ["Back to the hall", "Long Night", "Codex"].into_iter().for_each(|words| player.click(words));
    player.expect(&["The slain burst into more stakes.", "Unlocked 2/30"]);
    player.tap(Button::Escape);
    ["Boons", "Might"].into_iter().for_each(|words| player.click(words));
    player.expect(&["+5% → +10%", "90"]);
    player.click("Refund all");
    assert!(!player.sees("+5% → +10%"));
    assert_eq!(player.log, [""; 0]);
    assert!(player.times_heard("night:title_music") > 0 && player.times_heard("night:graveyard_music") > 0);
}

#[test]
fn its_music_neither_falls_silent_nor_leans_on_the_limiter() {
    const RATE: usize = 4000;
    let content = defs::Library::open(&Sources::bundled()).content(None).unwrap();
    for name in ["title", "graveyard", "witchwood", "hall", "boss"] {
        let id = content.find(&format!("night:{name}_music")).unwrap();
        let (sound, mut mixer) = (content.get::<defs::SoundDef>(id).unwrap(), view::Mixer::default());
        mixer.play(view::PlaySound::of(id), sound, None);
        // On past the end, where it loops.
        for half_second in 0..2 * (sound.tunes_length() as usize + 2) {
            let peak = (0..RATE / 2).map(|_| mixer.next(1.0 / RATE as f64)[0].abs()).fold(0.0, f32::max);
            assert!((0.03..0.6).contains(&peak), "{name} peaks at {peak} in half-second {half_second}");
        }
    }
}
