//! Leaving a match and continuing it.

use super::*;
use crate::support::{copy, files_in};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use runtime::{Cheat, Replay};
use sim::Data;
use std::{
    fs,
    io::{Read, Write},
    path::{Path, PathBuf},
};

/// Rules that earn a coin a second in three ways, keep the longest time, and win after twenty seconds.
const EARNER: &str = r#"
    function it.start(self)
        self.state.began_with, self.state.earned = world.saved("cached") or 0, 0
        self:every(1, "earn")
    end
    function it.earn(self)
        self.state.earned += 1
        world.save("coins", (world.saved("coins") or 0) + 1)
        world.save("cached", self.state.began_with + self.state.earned)
        world.save("best", math.max(world.saved("best") or 0, self.state.earned))
        world.save("last", self.state.earned)
        if self.state.earned == 20 then world.finish("win") end
    end"#;

fn with_earner() -> Sandbox {
    let sandbox = Sandbox::new();
    install(&sandbox, RULES_OF_CLASSIC, "", EARNER);
    sandbox
}

/// The mod's `coins`, `cached`, `best` and `last`, as a game that is started now finds them.
fn earnings(sandbox: &Sandbox) -> [f64; 4] {
    let player = Player::new(launch(sandbox, Some("arena:lobby"), &[]));
    ["coins", "cached", "best", "last"].map(|key| match player.world().seats[0].saved.get("test", key) {
        Data::Number(number) => *number,
        _ => 0.0,
    })
}

pub(super) fn match_files(sandbox: &Sandbox) -> Vec<PathBuf> {
    let folders = fs::read_dir(sandbox.path("home/suspended")).into_iter().flatten();
    folders.map(|folder| folder.unwrap().path().join("match")).filter(|file| file.exists()).collect()
}

/// The seconds that the suspended match says it has been played, or 0 if there is none.
fn seconds_kept(sandbox: &Sandbox) -> f64 {
    let Some(bytes) = match_files(sandbox).first().and_then(|file| fs::read(file).ok()) else { return 0.0 };
    let label: serde_json::Value = serde_json::from_slice(bytes.split(|&byte| byte == b'\n').next().unwrap()).unwrap();
    label["seconds"].as_f64().unwrap()
}

/// Changes the text of the suspended match: its label, and the lines of its excerpt.
fn rewrite(sandbox: &Sandbox, change: impl Fn(String) -> String) {
    let path = &match_files(sandbox)[0];
    let bytes = fs::read(path).unwrap();
    let (label, packed) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap() + 1);
    let mut lines = String::new();
    GzDecoder::new(packed).read_to_string(&mut lines).unwrap();
    let label = String::from_utf8(label.into()).unwrap();
    let (new_label, new_lines) = (change(label.clone()), change(lines.clone()));
    assert!(new_label != label || new_lines != lines, "nothing was changed");
    let mut packer = GzEncoder::new(new_label.into_bytes(), Compression::fast());
    packer.write_all(new_lines.as_bytes()).unwrap();
    fs::write(path, packer.finish().unwrap()).unwrap();
}

impl Player {
    fn continue_buttons(&self) -> Vec<String> {
        self.words().into_iter().filter(|text| text.starts_with("Continue")).map(String::from).collect()
    }

    /// Starts the game and presses its first Continue. The match opens paused.
    pub(super) fn continuing(sandbox: &Sandbox) -> Self {
        let mut player = Self::in_hall(sandbox);
        player.press_continue();
        player
    }

    pub(super) fn press_continue(&mut self) {
        let label = self.continue_buttons().first().cloned().unwrap_or_else(|| panic!("{:?}", self.words()));
        for event in
            [Event::Pointer(self.place_of(&label)), Event::Down(Button::MouseLeft), Event::Up(Button::MouseLeft)]
        {
            self.app.event(event);
        }
        self.frame(0.1);
    }

    /// Closes the pause menu that a continued match opens with. No time passes.
    pub(super) fn unpaused(mut self) -> Self {
        self.expect(&["Paused"]);
        self.app.event(Event::Down(Button::Escape));
        self.app.event(Event::Up(Button::Escape));
        self.frame(0.0);
        self.frame(0.0);
        self
    }

    /// Aims with a stick, which unlike the mouse does not depend on where the camera has got to.
    fn aim_and_fight_until(&mut self, tick: u32) -> u64 {
        self.app.event(Event::Sticks { left: Vec2::ZERO, right: Vec2::X });
        self.fight_until(tick)
    }

    fn play_to(&mut self, seconds: f32) {
        self.play_until(|player| player.world().tick >= sim::ticks(seconds.into()));
    }
}

#[test]
fn a_match_that_is_closed_continues_as_if_it_never_was_and_its_replay_verifies() {
    for mode in ["night:classic", "night:long", "arena:hunt"] {
        let [left_alone, closed] = [(); 2].map(|()| Sandbox::new());
        for sandbox in [&left_alone, &closed] {
            // The HUDs save which tips they have shown, and only a continued match would come to know that.
            let no_tips = r#"[
                Patch(id: "night:long_field", behaviours: {"tips": Delete}),
                Patch(id: "arena:hunt", screens: Replace({})),
            ]"#;
            sandbox.pack("home/mods/quiet", r#"needs: {"night": "*", "arena": "*"}"#, no_tips);
        }
        let mut steady = Player::new(launch(&left_alone, Some(mode), &[]));
        let mut player = Player::new(launch(&closed, Some(mode), &[]));
        // Before the first keyframe, on one, and between two.
        for tick in [80, 600, 720] {
            let hashes = [&mut player, &mut steady].map(|it| it.aim_and_fight_until(tick));
            let [own, other] = [&mut player, &mut steady].map(|it| it.session().timeline().game.snapshot().state());
            assert_eq!(hashes[0], hashes[1], "{mode} at {tick}: {:?}", own.first_difference(&other));
            let positions = player.world().checksum();
            drop(player);
            player = Player::continuing(&closed).unpaused();
            assert_eq!((player.world().tick, player.world().checksum()), (tick, positions), "{mode}");
        }
        let hash = player.aim_and_fight_until(1000);
        assert_eq!((hash, &player.log[..]), (steady.aim_and_fight_until(1000), &[][..]), "{mode}");
        drop(player);
        let replay = Replay::open(&runtime::replay::newest(&closed.path("home/replays")).unwrap()).unwrap();
        assert_eq!(replay.verify(), Ok(Ok(hash)), "{mode}");
    }
}

#[test]
fn leaving_for_the_hall_keeps_the_match_until_it_ends_and_pays_once() {
    let sandbox = with_earner();
    let mut player = Player::in_classic(&sandbox, &[]);
    for seconds in [4.5, 9.5] {
        player.play_to(seconds);
        player.tap(Button::Escape);
        player.click("Back to the hall");
        assert_eq!((player.continue_buttons().len(), earnings(&sandbox)), (1, [f64::from(seconds.floor()); 4]));
        player.press_continue();
        player = player.unpaused();
    }
    player.play_to(20.0);
    drop(player);
    assert_eq!(earnings(&sandbox), [20.0; 4]);
    assert_eq!(Player::in_hall(&sandbox).continue_buttons(), [""; 0]);
    assert_eq!(files_in(&sandbox.path("home/suspended")), []);
}

#[test]
fn what_is_spent_and_earned_while_a_match_is_suspended_still_counts() {
    let sandbox = with_earner();
    let save = |[coins, cached, best, last]: [u32; 4]| {
        let data = format!(
            r#""coins": Number({coins}), "cached": Number({cached}), "best": Number({best}), "last": Number({last})"#
        );
        sandbox.write("home/saves/test.ron", format!("(format: 1, data: {{{data}}})"));
    };
    save([100, 100, 0, 0]);
    Player::in_classic(&sandbox, &[]).play_to(5.5);
    assert_eq!(earnings(&sandbox), [105.0, 105.0, 5.0, 5.0]);

    save([5, 5, 12, 77]);
    Player::continuing(&sandbox).unpaused().play_to(8.5);
    assert_eq!(earnings(&sandbox), [8.0, 8.0, 12.0, 8.0]);

    save([58, 58, 12, 8]);
    Player::continuing(&sandbox).unpaused().play_to(20.0);
    assert_eq!(earnings(&sandbox), [70.0, 70.0, 20.0, 20.0]);
}

#[test]
fn a_kill_loses_only_the_last_seconds_and_what_was_earned_is_paid_once() {
    let sandbox = with_earner();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.play_to(3.5);
    player.await_edit(|_| seconds_kept(&sandbox) > 0.0);
    player.play_to(7.5);
    player.await_edit(|_| seconds_kept(&sandbox) > 4.5);
    // A folder can't be copied while its files are being replaced, and the backup is the last of them.
    let coins = format!(r#""coins": Number({:?})"#, seconds_kept(&sandbox).floor());
    let backup = sandbox.path("home/saves/test.ron.bak");
    player.await_edit(|_| fs::read_to_string(&backup).is_ok_and(|text| text.contains(&coins)));
    assert_eq!(Player::in_hall(&sandbox).continue_buttons(), [""; 0], "another copy must not take a match in play");

    // What is on disk now is what a kill would leave.
    let killed = Sandbox::new();
    copy(&sandbox.path("home"), &killed.path("home"));
    let kept = seconds_kept(&killed).floor();
    assert_eq!([earnings(&killed), earnings(&killed)], [[kept; 4]; 2]);
    Player::continuing(&killed).unpaused().play_to(20.0);
    assert_eq!(earnings(&killed), [20.0; 4]);
}

#[test]
fn a_match_with_cheats_earns_nothing_after_it_is_continued() {
    let sandbox = with_earner();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.session().cheat(Cheat::Spawn { id: "night:bat".into(), at: Vec2::ZERO, count: 1 });
    player.play_to(2.5);
    drop(player);
    let mut player = Player::continuing(&sandbox).unpaused();
    player.wait(0.1);
    player.expect(&["earns nothing"]);
    player.play_to(20.0);
    assert_eq!(earnings(&sandbox), [0.0; 4]);
}

#[test]
fn each_mode_keeps_its_latest_match_and_bots_and_lobbies_keep_none() {
    let sandbox = Sandbox::new();
    for (mode, seconds) in [("night:classic", 2.0), ("arena:hunt", 1.0), ("arena:lobby", 1.0), ("night:classic", 1.0)] {
        Player::new(launch(&sandbox, Some(mode), &[])).wait(seconds);
    }
    let start = Some(Setup { mode: "night:classic".into(), ..Setup::default() }.with_bots());
    Player::new(Launch { start, ..launch(&sandbox, None, &[]) }).wait(4.0);
    // One that is left before its first tick replaces nothing.
    drop(Player::in_classic(&sandbox, &[]));

    assert_eq!(Player::in_hall(&sandbox).continue_buttons().len(), 2);
    let player = Player::continuing(&sandbox);
    assert!(player.world().setup.mode == "night:classic" && player.world().tick.abs_diff(60) <= 1);
}

#[test]
fn a_match_takes_edits_to_its_packs_and_outlives_their_removal() {
    let sandbox = Sandbox::new();
    let pack = |speed: &str| {
        let defs = format!(
            r#"[Mode(id: "walk", map: "field", character: "walker", script: "rules.luau"),
            Map(id: "field", size: (500, 500)), Character(id: "walker", speed: {speed})]"#
        );
        sandbox.pack("home/mods/own", "", &defs);
    };
    let rules = "function it.start() world.seats[1].entity = world.spawn('walker', { at = vec(9, 9) }) end";
    sandbox.write("home/mods/own/rules.luau", script(rules));
    pack("10");
    Player::new(launch(&sandbox, Some("own:walk"), &[])).wait(6.0);
    let continued = || {
        let player = Player::continuing(&sandbox);
        assert!(player.world().tick >= 359);
        (player.stat("own:walker", Stat::SPEED).unwrap(), player.sees("its own copy"))
    };

    pack("20");
    assert_eq!(continued(), (20.0, false));
    pack("nonsense");
    assert_eq!(continued(), (20.0, true));

    // Another version of the pack is no edit, even when its files are saved under the running match.
    let manifest = fs::read_to_string(sandbox.path("home/mods/own/mod.ron")).unwrap();
    let upgrade = |speed: &str| {
        pack(speed);
        sandbox.write("home/mods/own/mod.ron", manifest.replace("1.0.0", "2.0.0"));
    };
    upgrade("30");
    let mut player = Player::continuing(&sandbox);
    player.wait(10.0);
    assert!(!player.sees("its own copy"), "the first toast has gone");
    sandbox.write("home/mods/own/rules.luau", script(rules) + "-- Saved again.");
    let start = Instant::now();
    while !player.sees("its own copy") {
        assert!(start.elapsed() < Duration::from_secs(30), "the edit was never noticed");
        thread::sleep(Duration::from_millis(10));
        player.frame(DT);
    }
    assert_eq!(player.stat("own:walker", Stat::SPEED), Some(20.0));
    drop(player);

    fs::remove_dir_all(sandbox.path("home/mods/own")).unwrap();
    assert_eq!(continued(), (20.0, true));
}

#[test]
fn a_match_whose_tape_leads_elsewhere_or_is_of_another_simulation_continues_from_where_it_was_left() {
    for (from, to) in [(r#""simulation":2"#, r#""simulation":0"#), ("[1.0,0.0]", "[0.0,1.0]")] {
        let [left_alone, closed] = [(); 2].map(|()| Sandbox::new());
        let mut steady = Player::in_classic(&left_alone, &[]);
        steady.aim_and_fight_until(500);
        let hash = Player::in_classic(&closed, &[]).aim_and_fight_until(500);
        rewrite(&closed, |text| text.replace(from, to));
        let player = Player::continuing(&closed);
        assert_eq!((player.world().tick, player.hash()), (500, hash));

        let mut player = player.unpaused();
        let hash = player.aim_and_fight_until(1500);
        steady.aim_and_fight_until(1500);
        assert_eq!(player.world().checksum(), steady.world().checksum());
        drop(player);
        let replay = Replay::open(&runtime::replay::newest(&closed.path("home/replays")).unwrap()).unwrap();
        assert_eq!(replay.verify(), Ok(Ok(hash)));
    }
}

pub(super) fn set_read_only(path: &Path, is_read_only: bool) {
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(path, permissions).unwrap();
}

#[test]
fn a_match_that_can_no_longer_be_written_is_paid_once_for_what_is_kept_of_it() {
    assert_paid_once_if_unwritten_at(9.5);
}

#[test]
fn a_match_whose_end_cannot_be_written_is_paid_once() {
    assert_paid_once_if_unwritten_at(20.0);
}

fn assert_paid_once_if_unwritten_at(seconds: f32) {
    let sandbox = with_earner();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.play_to(3.5);
    player.await_edit(|_| seconds_kept(&sandbox) > 0.0);
    let kept = seconds_kept(&sandbox).floor();
    set_read_only(&match_files(&sandbox)[0], true);
    player.play_to(seconds);
    drop(player);
    assert_eq!([earnings(&sandbox), earnings(&sandbox)], [[kept; 4]; 2]);

    // The label still lists its debt, and spending must not make that look unpaid.
    let save = fs::read_to_string(sandbox.path("home/saves/test.ron")).unwrap();
    let spent = save.replace(&format!(r#""coins": Number({kept:?})"#), r#""coins": Number(0)"#);
    sandbox.write("home/saves/test.ron", spent);
    assert_eq!(earnings(&sandbox), [0.0, kept, kept, kept]);

    set_read_only(&match_files(&sandbox)[0], false);
    Player::continuing(&sandbox).unpaused().play_to(20.0);
    assert_eq!(earnings(&sandbox), [20.0 - kept, 20.0, 20.0, 20.0]);
}

#[test]
fn what_a_save_could_not_take_is_paid_once_it_can() {
    for seconds in [5.5, 20.0] {
        let sandbox = with_earner();
        sandbox.write("home/saves/test.ron", r#"(format: 1, data: {"coins": Number(100)})"#);
        set_read_only(&sandbox.path("home/saves/test.ron"), true);
        Player::in_classic(&sandbox, &[]).play_to(seconds);
        let earned = f64::from(seconds.floor());
        assert_eq!(earnings(&sandbox)[0], 100.0 + earned, "it is paid in memory");
        if seconds < 20.0 {
            let player = Player::continuing(&sandbox);
            assert!(player.app.world().is_none() && player.log.concat().contains("could not be saved yet"));
        }
        set_read_only(&sandbox.path("home/saves/test.ron"), false);
        assert_eq!([earnings(&sandbox)[0], earnings(&sandbox)[0]], [100.0 + earned; 2]);
        assert_eq!(match_files(&sandbox).len(), usize::from(seconds < 20.0));
    }
}

#[test]
fn a_match_that_is_left_while_wound_back_continues_from_there_and_keeps_its_edits_through_a_rewind() {
    let sandbox = Sandbox::new();
    let slow = |speed: u32| install(&sandbox, &format!(r#"Patch(id: "night:hero", speed: {speed})"#), "", "");
    slow(100);
    let mut player = Player::in_classic(&sandbox, &[]);
    player.fight_until(700);
    let hash = player.seek(500);
    drop(player);
    assert_eq!(Player::continuing(&sandbox).hash(), hash);

    slow(150);
    let mut player = Player::continuing(&sandbox).unpaused();
    player.seek(400);
    player.fight_until(420);
    assert_eq!(player.stat("night:hero", Stat::SPEED), Some(150.0));
}

#[test]
fn a_match_whose_rules_failed_gets_another_chance_and_one_that_fails_at_once_replaces_nothing() {
    let sandbox = Sandbox::new();
    let fail_after = |seconds: f32| {
        let defs = format!(r#"Patch(id: "night:classic", script: "rules.luau", params: Replace((at: {seconds})))"#);
        let rules = "function it.start(self) self:after(self.params.at, 'fail') end function it.fail() error('no') end";
        install(&sandbox, &defs, "", rules);
        Player::in_classic(&sandbox, &[]).wait(seconds + 1.0);
    };
    fail_after(5.0);
    let mut player = Player::continuing(&sandbox).unpaused();
    player.wait(1.0);
    assert!(player.world().tick > 350);
    drop(player);

    fail_after(0.1);
    assert!(seconds_kept(&sandbox) > 5.0);
}

#[test]
fn a_match_that_is_damaged_or_from_a_newer_version_says_so_and_is_left_alone() {
    let damages = [
        (r#"{"State":"R0xTV"#, r#"{"State":"AAAAA"#, "not the state of a match"),
        (r#""simulation":2"#, r#""simulation":99"#, "written by a newer version"),
        (r#"{"format":1,"#, r#"{"format":99,"#, "written by a newer version"),
    ];
    for (from, to, cause) in damages {
        let sandbox = Sandbox::new();
        Player::in_classic(&sandbox, &[]).wait(6.0);
        rewrite(&sandbox, |text| text.replace(from, to));
        let files = files_in(&sandbox.path("home/suspended"));
        let mut player = Player::in_hall(&sandbox);
        if !player.continue_buttons().is_empty() {
            player.press_continue();
        }
        assert!(player.app.world().is_none() && player.log.concat().contains(cause), "{:?}", player.log);
        assert_eq!(files_in(&sandbox.path("home/suspended")), files);
        if cause.contains("newer") {
            Player::in_classic(&sandbox, &[]).wait(1.0);
            assert_eq!(match_files(&sandbox).len(), 2, "a new match must not replace it");
        }
    }
}

#[test]
fn orders_that_are_sent_as_a_match_is_left_are_all_heard() {
    let sandbox = Sandbox::new();
    let screen = "function it.draw() return { anchor = 'left', text = 'Cash out', press = function()
        for _ = 1, 40 do app.order('test:mint') end
        app.home()
    end } end";
    let rules = "function it.any_order() world.save('coins', (world.saved('coins') or 0) + 1) end";
    install(&sandbox, &format!("{EXTRA_SCREEN}, {RULES_OF_CLASSIC}"), screen, rules);
    let mut player = Player::in_classic(&sandbox, &[]);
    player.wait(0.5);
    player.click("Cash out");
    assert_eq!((player.app.world().is_none(), earnings(&sandbox)[0]), (true, 40.0));
}

#[test]
fn a_restart_replaces_the_match_however_soon_the_new_one_ends() {
    let sandbox = Sandbox::new();
    install_prize(&sandbox, 60);
    let mut player = Player::in_classic(&sandbox, &[]);
    player.wait(0.5);
    player.tap(Button::Escape);
    player.click("Restart");
    player.play_until(|player| player.world().outcome.is_some());
    assert_eq!(match_files(&sandbox).len(), 0);
}

#[test]
fn errors_in_the_scripts_of_a_continued_match_name_their_files_on_disk() {
    let sandbox = Sandbox::new();
    install(&sandbox, EXTRA_SCREEN, "function it.draw() assert(world.tick < 90) end", "");
    Player::in_classic(&sandbox, &[]).wait(1.0);
    let file = sandbox.path("home/mods/test/screen.luau");
    let mut player = Player::continuing(&sandbox).unpaused();
    player.wait(1.0);
    assert!(player.log[0].starts_with(&format!("error: {}:2:", file.display())), "{:?}", player.log);
    drop(player);

    fs::write(&file, "oops(").unwrap();
    let log = Player::continuing(&sandbox).log;
    assert!(log.concat().contains(&format!("reload failed: {}:1:", file.display())), "{log:?}");
}

#[test]
fn a_number_that_is_reset_after_it_was_spent_elsewhere_is_zero() {
    let sandbox = Sandbox::new();
    let rules =
        "function it.start(self) world.save('coins', (world.saved('coins') or 0) + 100) self:after(2, 'lose') end
        function it.lose() world.save('coins', 0) world.save('last', 1) end";
    install(&sandbox, RULES_OF_CLASSIC, "", rules);
    Player::in_classic(&sandbox, &[]).play_to(1.0);
    sandbox.write("home/saves/test.ron", r#"(format: 1, data: {"coins": Number(30)})"#);
    Player::continuing(&sandbox).unpaused().play_to(3.0);
    assert_eq!(earnings(&sandbox), [0.0, 0.0, 0.0, 1.0]);
}
