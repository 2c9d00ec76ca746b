//! What a match earns counts once, whatever else changes the saves meanwhile, and only while the match is unaltered.

use super::{suspending::set_read_only, *};
use runtime::{Cheat, Replay};
use sim::{Data, Profile};
use std::fs;

/// A mode that runs `rules.luau` under `screen.luau`.
fn install_game(sandbox: &Sandbox, mode_fields: &str, screen: &str, rules: &str) {
    let defs = format!(
        r#"Mode(id: "game", map: "room", script: "rules.luau", outcomes: ["done"], screens: {{"own": "own"}},
            params: (prize: 100), {mode_fields}),
        Map(id: "room", size: (400, 400)),
        Screen(id: "own", script: "screen.luau")"#
    );
    install(sandbox, &defs, screen, rules);
}

fn start(sandbox: &Sandbox) -> Player {
    Player::new(launch(sandbox, Some("test:game"), &[]))
}

/// Rules that add their prize to `gold` once a second.
const WAGE: &str = r#"
    function it.start(self) self:every(1, "earn") end
    function it.earn(self) world.save("gold", (world.saved("gold") or 0) + self.params.prize) end"#;

/// What the save of `pack` has under `key`, as its file writes it.
fn on_disk(sandbox: &Sandbox, pack: &str, key: &str) -> String {
    let text = fs::read_to_string(sandbox.path(&format!("home/saves/{pack}.ron"))).unwrap_or_default();
    let value = text.lines().find_map(|line| line.trim().strip_prefix(&format!("\"{key}\": ")).map(String::from));
    value.unwrap_or_default().trim_end_matches(',').into()
}

fn gold(sandbox: &Sandbox) -> String {
    on_disk(sandbox, "test", "gold")
}

fn write_save(sandbox: &Sandbox, data: &str) {
    sandbox.write("home/saves/test.ron", format!("(format: 1, data: {{\n{data},\n}})"));
}

impl Player {
    fn play_ticks_to(&mut self, tick: u32) {
        while self.world().tick < tick && self.world().outcome.is_none() {
            self.frame(DT);
        }
    }
}

#[test]
fn two_copies_that_earn_at_the_same_moments_both_count() {
    for suspends in ["suspends: true", "suspends: false"] {
        let sandbox = Sandbox::new();
        install_game(&sandbox, suspends, "", WAGE);
        let mut copies = [start(&sandbox), start(&sandbox)];
        for tick in 1..=630 {
            for copy in &mut copies {
                copy.play_ticks_to(tick);
            }
        }
        assert!(copies.iter().all(|copy| copy.log.is_empty()));
        drop(copies);
        assert_eq!(gold(&sandbox), "Number(2000.0)", "{suspends}");
        for replay in fs::read_dir(sandbox.path("home/replays")).unwrap().map(|file| file.unwrap().path()) {
            assert!(replay.is_dir() || Replay::open(&replay).unwrap().verify().unwrap().is_ok());
        }
    }
}

#[test]
fn a_record_that_two_copies_raise_in_turn_is_the_higher_and_not_the_sum() {
    let sandbox = Sandbox::new();
    let rules = r#"function it.think()
        if world.tick == 60 then world.save("high", math.max(world.saved("high") or 0, world.seed)) end
    end"#;
    install_game(&sandbox, "", "", rules);
    let seeded = |seed| Player::new(Launch { seed: Some(seed), ..launch(&sandbox, Some("test:game"), &[]) });
    let (mut first, mut second) = (seeded(70), seeded(50));
    first.play_ticks_to(60);
    first.await_edit(|_| on_disk(&sandbox, "test", "high") == "Number(70.0)");
    second.play_ticks_to(90);
    drop((first, second));
    assert_eq!(on_disk(&sandbox, "test", "high"), "Number(70.0)");
}

/// Saves the first of each case's values, and then has two matches that both began from those save the second and the
/// third. All are Lua. Returns what is saved in the end.
fn merged(sandbox: &Sandbox, cases: &[(&str, [&str; 3])]) -> Profile {
    let change = |(key, values): &(&str, [&str; 3])| {
        format!("world.saved('{key}') world.save('{key}', ({{ {} }})[world.seed])\n", values.join(", "))
    };
    let changes: String = cases.iter().map(change).collect();
    install_game(sandbox, "", "", &format!("function it.think() {changes} world.finish('done') end"));
    let seeded = |seed| Player::new(Launch { seed: Some(seed), ..launch(sandbox, Some("test:game"), &[]) });
    seeded(1).play_ticks_to(5);
    for mut copy in [seeded(2), seeded(3)] {
        copy.play_ticks_to(5);
    }
    start(sandbox).world().seats[0].saved.profile()
}

#[test]
fn changes_that_were_made_apart_are_merged_by_what_they_are() {
    let cases = [
        ("gold", ["10", "110", "110"], "210"),
        ("reset", ["1000", "nil", "1005"], "5"),
        ("best_score", ["10", "60", "50"], "60"),
        ("highScore", ["10", "60", "50"], "60"),
        ("best_time", ["90", "70", "80"], "70"),
        (
            "nested",
            ["{ n = 1 }", "{ best = { a = 7 }, n = 2 }", "{ best = { a = 5 }, n = 3 }"],
            "{ best = { a = 7 }, n = 4 }",
        ),
        ("bought", ["{ 'cap' }", "{ 'cap', 'axe' }", "{ 'cap', 'bow' }"], "{ 'cap', 'axe', 'bow' }"),
        ("sold", ["{ 'a', 'b', 'c' }", "{ 'b', 'c' }", "{ 'a', 'b', 'd' }"], "{ 'b', 'd' }"),
        ("twice", ["nil", "{ 'potion' }", "{ 'potion' }"], "{ 'potion', 'potion' }"),
        ("stars", ["{ 1, 0, 0 }", "{ 1, 2, 0 }", "{ 1, 0, 3 }"], "{ 1, 2, 3 }"),
        ("cleared", ["{ true }", "{ true, true }", "{ true, true }"], "{ true, true }"),
    ];
    let sandbox = Sandbox::new();
    let outcome = merged(&sandbox, &cases.map(|(key, values, _)| (key, values)));
    assert_eq!(outcome, merged(&Sandbox::new(), &cases.map(|(key, _, expected)| (key, [expected; 3]))));
    assert_eq!(outcome["test"]["gold"], Data::Number(210.0));
    assert!(!sandbox.path("home/saves/test.ron.replaced-1").exists());
}

#[test]
fn what_can_not_be_merged_is_kept_aside() {
    let sandbox = Sandbox::new();
    assert_eq!(merged(&sandbox, &[("code", ["'old'", "'theirs'", "'ours'"])])["test"]["code"], Data::from("ours"));
    assert!(fs::read_to_string(sandbox.path("home/saves/test.ron.replaced-1")).unwrap().contains("theirs"));
}

#[test]
fn lists_whose_items_have_moved_gain_no_value_that_neither_had_and_a_guess_keeps_the_other_save() {
    let cases = [
        (["{ 300, 200, 100 }", "{ 300, 250, 200 }", "{ 400, 300, 200 }"], "{ 400, 300, 250 }"),
        (["{ 300, 200, 100 }", "{ 300, 200, 150 }", "{ 300, 200, 120 }"], "{ 300, 200, 150 }"),
        (["{ 10, 20 }", "{ 10, 15, 20 }", "{ 5, 10, 20 }"], "{ 5, 10, 15, 20 }"),
        (["{ 7, 2, 9 }", "{ 2, 9, 4 }", "{ 2, 9, 5 }"], "{ 2, 9, 4, 5 }"),
        (
            ["{ { n = 1 } }", "{ { n = 3 }, { n = 1 } }", "{ { n = 2 }, { n = 1 } }"],
            "{ { n = 3 }, { n = 1 }, { n = 2 } }",
        ),
        (["{ 5, 5 }", "{ 6, 5 }", "{ 7, 5 }"], "{ 8, 5 }"),
    ];
    let outcome_of = |sandbox: &Sandbox, values| merged(sandbox, &[("top", values)]);
    for (values, expected) in cases {
        let sandbox = Sandbox::new();
        assert_eq!(outcome_of(&sandbox, values), outcome_of(&Sandbox::new(), [expected; 3]), "{values:?}");
        assert!(sandbox.path("home/saves/test.ron.replaced-1").exists(), "{values:?}");
    }
}

#[test]
fn a_guess_that_is_made_as_the_rules_save_keeps_the_other_save_and_says_so() {
    let sandbox = Sandbox::new();
    let rules = r#"function it.start() world.saved("top") end
        function it.think() if world.tick == 60 then world.save("top", { 400, 300, 200 }) world.finish("done") end end"#;
    install_game(&sandbox, "", "", rules);
    let list = |[first, second, third]: [f64; 3]| {
        let item = |place: f64, score: f64| format!("(Number({place:?}), Number({score:?}))");
        format!("Table([{}, {}, {}])", item(1.0, first), item(2.0, second), item(3.0, third))
    };
    write_save(&sandbox, &format!(r#""top": {}"#, list([300.0, 200.0, 100.0])));
    let mut player = start(&sandbox);
    player.play_ticks_to(10);
    write_save(&sandbox, &format!(r#""top":   {}"#, list([300.0, 250.0, 200.0])));
    player.play_ticks_to(70);
    assert_eq!(on_disk(&sandbox, "test", "top"), list([400.0, 300.0, 250.0]));
    assert!(player.log.concat().contains("test.ron.replaced-1"), "{:?}", player.log);
}

#[test]
fn long_lists_are_merged_whole() {
    let list = |numbers: &mut dyn Iterator<Item = i32>| {
        let item = |number| Data::table(vec![(Data::from("id"), Data::Number(f64::from(number)))]);
        Data::table((1..).map(|place| Data::Number(f64::from(place))).zip(numbers.map(item)).collect())
    };
    let [base, theirs, ours] = [0..20_000, 0..20_001, -10_000..10_000].map(|mut numbers| list(&mut numbers));
    let expected = list(&mut (0..10_000).chain([20_000]).chain(-10_000..0));
    assert!(sim::merge("log", &base, &theirs, &ours).value == expected);
}

#[test]
fn what_the_screens_of_two_copies_save_at_once_both_counts() {
    let sandbox = Sandbox::new();
    let screen = r#"function it.draw() return { anchor = "top", text = "Mint", press = function()
        app.save("gold", (app.saved("gold") or 0) + 100)
    end } end"#;
    install_game(&sandbox, "", screen, "");
    let mut copies = [start(&sandbox), start(&sandbox)];
    for _ in 0..3 {
        for copy in &mut copies {
            copy.click("Mint");
        }
    }
    drop(copies);
    assert_eq!(gold(&sandbox), "Number(600.0)");
}

#[test]
fn two_copies_that_change_settings_at_once_keep_every_choice_and_add_up_none() {
    let sandbox = Sandbox::new();
    let save = |data: &str| sandbox.write("home/saves/base.ron", format!("(format: 1, data: {{{data}}})"));
    save(r#""volume": Number(1)"#);
    // While the file can't be written, this copy's choices wait in memory.
    set_read_only(&sandbox.path("home/saves/base.ron"), true);
    let mut player = Player::in_hall(&sandbox);
    player.click("Settings");
    player.wait(0.2);
    let middle = vec2(player.place_of("English").x - 30.0, player.place_of("Sound").y);
    player.send([Event::Pointer(middle), Event::Down(Button::MouseLeft), Event::Up(Button::MouseLeft)]);
    player.tap(Button::Escape);
    player.click("Mods");
    player.wait(0.2);
    player.click("Forsaken Arena");
    player.click("On");

    set_read_only(&sandbox.path("home/saves/base.ron"), false);
    save(r#""volume": Number(0.75), "packs": Table([(Text("theirs"), Bool(false))])"#);
    drop(player);
    assert_eq!(on_disk(&sandbox, "base", "volume"), "Number(0.5)");
    let packs = on_disk(&sandbox, "base", "packs");
    assert!(packs.contains("theirs") && packs.matches("Text").count() > 1, "{packs}");
}

#[test]
fn what_a_screen_spends_in_a_match_stays_spent_and_the_rules_see_it() {
    let sandbox = Sandbox::new();
    let screen = r#"function it.draw() return { anchor = "top", text = "Buy", press = function()
        app.save("gold", app.saved("gold") - 30)
    end } end"#;
    install_game(&sandbox, "", screen, WAGE);
    write_save(&sandbox, r#""gold": Number(50)"#);
    let mut player = start(&sandbox);
    player.play_ticks_to(130);
    player.click("Buy");
    assert_eq!(player.world().seats[0].saved.get("test", "gold"), &Data::Number(220.0));
    player.play_ticks_to(190);
    drop(player);
    assert_eq!(gold(&sandbox), "Number(320.0)");
}

#[test]
fn a_script_that_kept_an_old_reading_loses_nothing_of_another_copys_when_another_script_reads_afresh() {
    let sandbox = Sandbox::new();
    let rules = r#"function it.start(self) self.state.gold = world.saved("gold") self:after(2, "earn") end
        function it.earn(self) world.save("gold", self.state.gold + 5) end"#;
    install_game(&sandbox, r#"behaviours: {"look": (script: "look.luau")}"#, "", rules);
    sandbox.write("home/mods/test/look.luau", script(r#"function it.think() world.saved("gold") end"#));
    write_save(&sandbox, r#""gold": Number(10)"#);
    let mut player = start(&sandbox);
    player.play_ticks_to(30);
    write_save(&sandbox, r#""gold": Number(500)"#);
    player.play_ticks_to(150);
    drop(player);
    assert_eq!(gold(&sandbox), "Number(505.0)");
}

#[test]
fn after_a_suspension_a_new_reading_by_one_script_holds_for_all() {
    let sandbox = Sandbox::new();
    let rules = r#"function it.start(self) world.saved("gold") self:after(2, "earn") end
        function it.earn() world.save("gold", world.saved("total")) end"#;
    install_game(&sandbox, r#"behaviours: {"count": (script: "count.luau")}"#, "", rules);
    let counts = r#"function it.think() world.save("total", world.saved("gold") + 5) end"#;
    sandbox.write("home/mods/test/count.luau", script(counts));
    write_save(&sandbox, r#""gold": Number(100)"#);
    start(&sandbox).play_ticks_to(60);
    let save = fs::read_to_string(sandbox.path("home/saves/test.ron")).unwrap();
    sandbox.write("home/saves/test.ron", save.replace("Number(100.0)", "Number(70)"));
    Player::continuing(&sandbox).unpaused().play_ticks_to(150);
    assert_eq!(gold(&sandbox), "Number(75.0)");
}

/// A screen that runs each piece of Lua once, as it is drawn at that tick.
fn screen_that_does(steps: &[(u32, &str)]) -> String {
    let step = |(tick, lua): &(u32, &str)| {
        format!("if world.tick >= {tick} and not self.state[{tick}] then self.state[{tick}] = true {lua} end\n")
    };
    format!("function it.draw(self) {} return nil end", steps.iter().map(step).collect::<String>())
}

const DRINKS: &str = r#"function it.think()
    if (world.saved("potions") or 0) > 0 then
        world.save("potions", world.saved("potions") - 1)
        world.save("drunk", (world.saved("drunk") or 0) + 1)
    end
    if world.saved("quest") == "accepted" then world.save("quest", "done") end
end"#;
const BUYS: &str = r#"app.save("potions", (app.saved("potions") or 0) + 1) app.save("quest", "accepted")"#;

fn assert_one_potion_was_drunk(sandbox: &Sandbox) {
    let saved = ["potions", "drunk", "quest"].map(|key| on_disk(sandbox, "test", key));
    assert_eq!(saved, ["Number(0.0)", "Number(1.0)", r#"Text("done")"#]);
    assert!(!sandbox.path("home/saves/test.ron.replaced-1").exists());
}

#[test]
fn what_a_screen_gives_the_rules_is_used_once_even_while_the_save_can_not_be_written() {
    for (suspends, is_full) in [(true, false), (true, true), (false, false), (false, true)] {
        let sandbox = Sandbox::new();
        let screen = screen_that_does(&[(30, r#"app.save("tab", 2)"#), (42, BUYS)]);
        install_game(&sandbox, &format!("suspends: {suspends}"), &screen, DRINKS);
        write_save(&sandbox, r#""quest": Text("offered")"#);
        set_read_only(&sandbox.path("home/saves/test.ron"), is_full);
        let mut player = start(&sandbox);
        player.play_ticks_to(200);
        set_read_only(&sandbox.path("home/saves/test.ron"), false);
        player.play_ticks_to(500);
        drop(player);
        assert_one_potion_was_drunk(&sandbox);
    }
}

#[test]
fn a_match_pays_on_top_of_what_could_not_be_written_before_it_began() {
    let sandbox = Sandbox::new();
    let screen = format!(
        r#"function it.draw() return {{ anchor = "top", text = "Buy", press = function() {BUYS} app.restart() end }} end"#
    );
    let rules = DRINKS.replace("think()", "think() if world.tick < 40 then return end");
    install_game(&sandbox, "", &screen, &rules);
    write_save(&sandbox, r#""quest": Text("offered")"#);
    set_read_only(&sandbox.path("home/saves/test.ron"), true);
    let mut player = start(&sandbox);
    player.play_ticks_to(5);
    player.click("Buy");
    player.play_ticks_to(35);
    set_read_only(&sandbox.path("home/saves/test.ron"), false);
    player.play_ticks_to(40);
    player.await_edit(|_| !on_disk(&sandbox, "test", "drunk").is_empty());
    player.play_ticks_to(400);
    drop(player);
    assert_one_potion_was_drunk(&sandbox);
}

#[test]
fn the_saves_of_rules_and_screens_count_in_the_order_in_which_they_are_made() {
    let sandbox = Sandbox::new();
    let rules = r#"function it.think()
        if world.tick == 10 then world.saved("floor") world.save("first", 1) end
        if world.tick == 40 then
            world.save("hero", "rules")
            world.save("stage", world.saved("stage") + 1)
            world.save("gold", world.saved("gold") - 80)
        end
        if world.tick == 100 then world.save("floor", 10) end
    end"#;
    let saves = r#"app.save("hero", "screen") app.save("stage", 1) app.save("floor", 1)"#;
    let buys = r#"if app.saved("gold") >= 80 then app.save("hat", true) end"#;
    install_game(&sandbox, "", &screen_that_does(&[(40, buys), (80, saves)]), rules);
    write_save(&sandbox, r#""stage": Number(4), "floor": Number(4), "gold": Number(100)"#);
    start(&sandbox).play_ticks_to(120);
    let saved = ["hero", "stage", "floor", "gold", "hat"].map(|key| on_disk(&sandbox, "test", key));
    assert_eq!(saved, [r#"Text("screen")"#, "Number(1.0)", "Number(10.0)", "Number(20.0)", ""]);
    assert!(!sandbox.path("home/saves/test.ron.replaced-1").exists());
}

#[test]
fn a_screen_that_saves_as_it_is_drawn_overwrites_no_earning_of_either_copy() {
    let sandbox = Sandbox::new();
    let screen = r#"function it.draw(self)
        self.state.frames = (self.state.frames or 0) + 1
        if self.state.frames <= 400 then app.save("gold", (app.saved("gold") or 0) + 1) end
        return nil
    end"#;
    install_game(&sandbox, "", screen, WAGE);
    let mut copies = [start(&sandbox), start(&sandbox)];
    for tick in 1..=450 {
        for copy in &mut copies {
            copy.play_ticks_to(tick);
        }
    }
    drop(copies);
    assert_eq!(gold(&sandbox), "Number(2200.0)");
}

#[test]
fn earnings_reach_the_disk_while_the_match_goes_on_even_if_it_does_not_suspend() {
    for suspends in ["suspends: true", "suspends: false"] {
        let sandbox = Sandbox::new();
        install_game(&sandbox, suspends, "", WAGE);
        let mut player = start(&sandbox);
        player.play_ticks_to(60);
        player.await_edit(|_| gold(&sandbox) == "Number(100.0)");
        player.play_ticks_to(290);
        player.await_edit(|_| gold(&sandbox) == "Number(400.0)" || gold(&sandbox) == "Number(300.0)");
        drop(player);
        assert_eq!(gold(&sandbox), "Number(400.0)");
        assert_eq!(Player::in_hall(&sandbox).sees("Continue"), suspends.ends_with("true"));
        assert_eq!(gold(&sandbox), "Number(400.0)");
    }
}

#[test]
fn a_debt_that_two_copies_both_find_is_paid_once() {
    let sandbox = Sandbox::new();
    install_game(&sandbox, "", "", WAGE);
    write_save(&sandbox, r#""gold": Number(7)"#);
    set_read_only(&sandbox.path("home/saves/test.ron"), true);
    start(&sandbox).play_ticks_to(70);
    let copies = [Player::in_hall(&sandbox), Player::in_hall(&sandbox)];
    set_read_only(&sandbox.path("home/saves/test.ron"), false);
    drop(copies);
    assert_eq!(gold(&sandbox), "Number(107.0)");
}

const SHOWS_EARNS: &str = "function it.draw() return { text = `earns: {app.earns}` } end";

#[test]
fn a_match_keeps_what_it_earned_before_it_was_altered_and_nothing_after() {
    type Change = fn(&mut Player, &Sandbox);
    let changes: [(Change, _); 8] = [
        (|player, _| player.session().set_pace(0.5), true),
        (|player, _| player.session().step_once(), true),
        (
            |player, sandbox| {
                install_game(sandbox, r#"name: "Edited""#, SHOWS_EARNS, WAGE);
                player.await_edit(|player| !player.log.is_empty());
            },
            true,
        ),
        (|player, _| player.drag("test:game.params.prize", 999.0), false),
        (|player, _| player.session().cheat(Cheat::Autopilot { seat: 0, on: false }), false),
        (|player, _| player.session().seek(30), false),
        (|player, _| player.session().jump(200), false),
        (|player, _| player.session().start_loop(100, 140), false),
    ];
    for (index, (change, earns)) in changes.into_iter().enumerate() {
        let sandbox = Sandbox::new();
        install_game(&sandbox, "", SHOWS_EARNS, WAGE);
        let mut player = start(&sandbox);
        player.play_ticks_to(150);
        player.expect(&["earns: true"]);
        change(&mut player, &sandbox);
        player.arrive();
        player.session().stop();
        player.session().set_paused(false);
        player.play_ticks_to(250);
        player.expect(&[&format!("earns: {earns}")]);
        drop(player);

        let mut player = Player::continuing(&sandbox).unpaused();
        player.play_ticks_to(310);
        player.expect(&[&format!("earns: {earns}")]);
        drop(player);
        assert_eq!(gold(&sandbox), if earns { "Number(500.0)" } else { "Number(200.0)" }, "change {index}");
    }
}

#[test]
fn a_match_that_begins_or_continues_with_numbers_that_are_in_no_file_earns_nothing() {
    let sandbox = Sandbox::new();
    install_game(&sandbox, "", SHOWS_EARNS, WAGE);
    let mut player = Player::new(launch(&sandbox, Some("test:game"), &["test:game.params.prize=999"]));
    player.play_ticks_to(70);
    player.expect(&["earns: false", "earns nothing"]);
    drop(player);
    Player::continuing(&sandbox).unpaused().play_ticks_to(130);
    assert_eq!(gold(&sandbox), "");

    let mut player = start(&sandbox);
    player.drag("test:game.params.prize", 999.0);
    player.tap(Button::Escape);
    player.click("Restart");
    player.play_ticks_to(70);
    player.expect(&["earns: false"]);
    drop(player);
    assert_eq!(gold(&sandbox), "");

    start(&sandbox).play_ticks_to(70);
    let mut player = Player::in_hall(&sandbox);
    player.drag("test:game.params.prize", 999.0);
    player.press_continue();
    player.unpaused().play_ticks_to(130);
    assert_eq!(gold(&sandbox), "Number(100.0)");
}

#[test]
fn both_games_show_no_reward_that_they_do_not_pay() {
    let games = [
        ("arena:hunt", "arena:hunt.behaviours.clock.params.start=1", "SURVIVORS"),
        ("night:long", "night:full_night.seconds=1", "Dawn"),
    ];
    for (mode, set, title) in games {
        let sandbox = Sandbox::new();
        let mut player = Player::new(launch(&sandbox, Some(mode), &[set]));
        player.play_until(|player| player.sees("only while you play an unaltered match"));
        let is_reward = |words: &&str| words.starts_with('+') || ["150", "Unlocked"].contains(words);
        // Long Night's HUD lies under its results, and counts the gold faintly.
        let results: Vec<_> = player.words().into_iter().skip_while(|words| !words.starts_with(title)).collect();
        assert!(!results.is_empty() && !results.iter().any(is_reward), "{:?}", player.words());
        drop(player);
        assert_eq!(on_disk(&sandbox, "arena", "coins") + &on_disk(&sandbox, "night", "long_records"), "");
    }
}

#[test]
fn a_player_who_quits_with_something_unsaved_is_asked_first() {
    let quits = r#"function it.draw() return { anchor = "top", text = "Leave", press = app.quit } end"#;
    for answer in ["Try again", "Quit anyway"] {
        let sandbox = Sandbox::new();
        install_game(&sandbox, "", quits, WAGE);
        for folder in ["home/saves", "home/suspended"] {
            sandbox.write(folder, "a file where the folder should be");
        }
        let mut player = start(&sandbox);
        player.play_ticks_to(70);
        player.click("Leave");
        player.click("Keep playing");
        player.play_ticks_to(130);
        assert!(!player.app.ask_to_quit());
        player.wait(2.0);
        player.tap(Button::Enter);
        player.expect(&["Your progress could not be saved", "test.ron was not saved", "could not be kept"]);
        assert!(!player.quit && player.world().tick == 130);

        let is_mended = answer == "Try again";
        if is_mended {
            for folder in ["home/saves", "home/suspended"] {
                fs::remove_file(sandbox.path(folder)).unwrap();
            }
        }
        player.click(answer);
        assert!(player.quit);
        let unsaved = player.app.unsaved_flag();
        drop(player);
        assert_eq!(unsaved.load(std::sync::atomic::Ordering::Relaxed), !is_mended);
        assert_eq!(gold(&sandbox), if is_mended { "Number(200.0)" } else { "" });
        assert_eq!(Player::in_hall(&sandbox).sees("Continue"), is_mended);
    }
}

#[test]
fn a_win_that_could_not_be_written_is_paid_once_it_can() {
    let sandbox = Sandbox::new();
    let rules = format!("{WAGE}\nfunction it.think() if world.tick == 130 then world.finish('done') end end");
    install_game(&sandbox, "", "", &rules);
    let mut player = start(&sandbox);
    player.play_ticks_to(60);
    player.await_edit(|_| gold(&sandbox) == "Number(100.0)");
    let file = super::suspending::match_files(&sandbox).remove(0);
    set_read_only(&file, true);
    player.play_ticks_to(130);
    assert!(!player.app.ask_to_quit());
    player.frame(DT);
    assert_eq!((player.quit, gold(&sandbox)), (false, "Number(100.0)".into()));

    set_read_only(&file, false);
    player.click("Keep playing");
    player.wait(3.5);
    player.await_edit(|_| !file.exists());
    assert_eq!(gold(&sandbox), "Number(200.0)");
}

#[test]
fn screens_draw_other_numbers_in_each_run_and_each_scene_unless_a_seed_is_given() {
    let sandbox = Sandbox::new();
    let screen = "function it.draw(self)
        self.state.drawn = self.state.drawn or random.integer(1, 1e9)
        return { text = `drew {self.state.drawn}` }
    end";
    install_game(&sandbox, "", screen, "");
    let drawn = |player: &Player| player.words().into_iter().find(|it| it.starts_with("drew")).unwrap().to_owned();
    let run = |seed| Player::new(Launch { seed, ..launch(&sandbox, Some("test:game"), &[]) });
    assert_ne!(drawn(&run(None)), drawn(&run(None)));
    assert_ne!(drawn(&run(Some(1))), drawn(&run(Some(2))));
    let mut player = run(Some(1));
    let first = drawn(&player);
    assert_eq!(first, drawn(&run(Some(1))));
    player.tap(Button::Escape);
    player.click("Restart");
    assert_ne!(first, drawn(&player));
}
