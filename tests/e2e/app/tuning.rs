//! The tuning panel's numbers, cheats and gauges, as the panel drives them.

use super::*;
use defs::Number;
use runtime::{Cheat, Inspection, Overlay, OverlayShape, Tuner, entity_at};
use std::fs;

const DEFS: &str = "home/mods/test/defs.ron";

impl Player {
    /// The last number that is written for `address` and matters in this mode.
    #[track_caller]
    pub(super) fn number(&mut self, address: &str) -> Number {
        self.app.tuner().sheet();
        self.settle();
        let sheet = self.app.tuner().sheet().unwrap();
        let found = Tuner::search(&sheet, address).into_iter().map(|at| &sheet.numbers[at]);
        found.rev().find(|number| number.address() == address).unwrap_or_else(|| panic!("no {address}")).clone()
    }

    pub(super) fn drag(&mut self, address: &str, value: f64) {
        let number = self.number(address);
        self.app.tuner().set(&number, value);
        self.app.tuner().end_drag();
        self.settle();
    }

    /// Waits for the panel's edits to play, while no time passes in the game.
    fn settle(&mut self) {
        let start = Instant::now();
        while !self.app.tuner().is_settled() {
            assert!(start.elapsed() < Duration::from_secs(60), "the edit never played");
            thread::sleep(Duration::from_millis(2));
            self.frame(0.0);
        }
    }

    fn save(&mut self) -> Result<String, String> {
        self.app.tuner().save();
        self.app.tuner().message.clone().unwrap()
    }

    fn await_reload(&mut self) {
        self.log.clear();
        self.await_edit(|player| player.log.iter().any(|line| line.starts_with("reload")));
        self.settle();
    }

    fn bat(&self, stat: Stat) -> f64 {
        self.stat("night:bat", stat).unwrap()
    }
}

fn with_defs(sandbox: &Sandbox, text: &str) -> Player {
    sandbox.pack("home/mods/test", r#"needs: {"night": "*"}"#, text);
    let mut player = Player::in_classic(sandbox, &[]);
    player.wait(0.2);
    player
}

#[test]
fn a_drag_is_felt_at_once_and_is_one_step_to_undo() {
    let sandbox = Sandbox::new();
    let mut player = with_defs(&sandbox, "[]");
    let speed = player.number("night:bat.speed");
    assert_eq!((speed.pack(), speed.value), ("night", 120.0));
    for value in [130.0, 140.5] {
        player.app.tuner().set(&speed, value);
        player.settle();
        assert_eq!((player.bat(Stat::SPEED), player.world().tick), (value, 12));
    }
    player.app.tuner().end_drag();
    // A parent's number moves its children, as it will once it is saved.
    player.drag("night:creature.recoil", 7.0);
    assert_eq!((player.bat(Stat::RECOIL), player.app.tuner().unsaved()), (7.0, 2));

    let steps: [(fn(&mut Tuner), _); 4] = [
        (Tuner::undo, [140.5, 20.0]),
        (Tuner::undo, [120.0, 20.0]),
        (Tuner::redo, [140.5, 20.0]),
        (Tuner::revert, [120.0, 20.0]),
    ];
    for (step, expected) in steps {
        step(player.app.tuner());
        player.settle();
        assert_eq!([Stat::SPEED, Stat::RECOIL].map(|stat| player.bat(stat)), expected);
    }
}

#[test]
fn search_finds_by_heir_name_and_pack_and_leaves_out_what_is_overridden() {
    let sandbox = Sandbox::new();
    let mut player = with_defs(&sandbox, r#"[Patch(id: "night:bat", hp: 9, speed: Times(2))]"#);
    player.number("night:bat.hp");
    let sheet = player.app.tuner().sheet().unwrap();
    let found = |query| -> Vec<_> {
        let numbers = Tuner::search(&sheet, query).into_iter().map(|at| &sheet.numbers[at]);
        numbers.map(|it| format!("{} {} {}", it.pack(), it.address(), it.value)).collect()
    };
    assert_eq!(found("night:bat.hp"), ["test night:bat.hp 9"]);
    assert_eq!(found("night:bat.speed"), ["night night:bat.speed 120", "test night:bat.speed 2"]);
    assert_eq!(found("night:bat. recoil"), ["night night:creature.recoil 20"]);
    assert_eq!(found("蝙蝠 test"), ["test night:bat.hp 9", "test night:bat.speed 2"]);
    assert_eq!(player.number("night:bat.speed").result(&sheet.content), Some(240.0));
}

#[test]
fn a_value_out_of_range_is_refused_and_a_whole_number_is_rounded() {
    let sandbox = Sandbox::new();
    let mut player = with_defs(&sandbox, r#"[Patch(id: "night:magic_knife", max_level: 9)]"#);
    player.drag("night:bat.speed", 90.0);
    player.drag("night:bat.speed", -5.0);
    let refusal = player.app.tuner().message.clone().unwrap().unwrap_err();
    assert!(refusal.contains("must be at least 0"), "{refusal}");
    assert_eq!(player.bat(Stat::SPEED), 90.0);

    player.drag("night:magic_knife.max_level", 11.7);
    let number = player.number("night:magic_knife.max_level");
    assert_eq!(player.app.tuner().edited(&number), Some(12.0));
}

#[test]
fn save_changes_those_numbers_and_no_other_byte() {
    let sandbox = Sandbox::new();
    let text = |hp, times| {
        format!(
            "\u{feff}// 蝙蝠: 8 hp\r\n[\r\n\tPatch(id: \"night:bat\",\r\n\t\thp:   {hp}, // was 8\r\n\t\tspeed: Times( {times} ), mass: 8),\r\n]"
        )
    };
    let mut player = with_defs(&sandbox, &text("8", "1.5"));
    player.drag("night:bat.hp", 1200.25);
    player.drag("night:bat.speed", 2.0);
    let felt = player.world().content.hash;
    assert_eq!(player.save(), Ok("Saved to defs.ron".into()));
    assert_eq!(fs::read_to_string(sandbox.path(DEFS)).unwrap(), text("1200.25", "2.0"));

    player.await_reload();
    assert_eq!((player.app.tuner().unsaved(), player.world().content.hash), (0, felt));
    assert_eq!(Player::in_classic(&sandbox, &[]).world().content.hash, felt);
}

#[test]
fn a_save_straight_after_an_edit_writes_that_edit() {
    let sandbox = Sandbox::new();
    let mut player = with_defs(&sandbox, r#"[Patch(id: "night:bat", hp: 8)]"#);
    player.drag("night:bat.hp", 20.0);
    let number = player.number("night:bat.hp");
    player.app.tuner().set(&number, 30.0);
    player.app.tuner().save();
    player.settle();
    assert_eq!(fs::read_to_string(sandbox.path(DEFS)).unwrap(), r#"[Patch(id: "night:bat", hp: 30)]"#);
}

#[test]
fn save_never_overwrites_what_an_editor_wrote_meanwhile() {
    let sandbox = Sandbox::new();
    let mut player = with_defs(&sandbox, r#"[Patch(id: "night:bat", hp: 8, speed: 50, mass: 1)]"#);
    player.drag("night:bat.hp", 30.0);
    player.drag("night:bat.speed", 60.0);
    let theirs = "// Mine.\n[Patch(id: \"night:bat\", mass: 4, hp: 8, speed: 55)]";
    sandbox.write(DEFS, theirs);
    assert!(player.save().unwrap_err().contains("has changed on disk"));
    assert_eq!(fs::read_to_string(sandbox.path(DEFS)).unwrap(), theirs);

    // The edit that the editor left alone finds its number again, and the other gives way.
    player.await_reload();
    assert_eq!([Stat::HP, Stat::SPEED, Stat::MASS].map(|stat| player.bat(stat)), [30.0, 55.0, 4.0]);
    player.save().unwrap();
    assert_eq!(fs::read_to_string(sandbox.path(DEFS)).unwrap(), theirs.replace("hp: 8", "hp: 30"));
}

#[test]
fn numbers_of_a_zipped_or_built_in_pack_are_saved_as_a_mod() {
    let sandbox = Sandbox::new();
    let defs = r#"[Patch(id: "night:bat", mode: "night:classic", speed: Times(2)), Patch(all: Enemy, mass: Plus(1))]"#;
    let manifest = crate::support::manifest("zipped", r#"needs: {"night": "*"}"#);
    sandbox.zip("home/mods/zipped.zip", [("mod.ron", manifest.as_str()), ("defs.ron", defs)]);
    let built_in = || {
        let mut launch = launch(&sandbox, Some("night:classic"), &[]);
        let files =
            ["content", "scripts"].into_iter().flat_map(|folder| walkdir::WalkDir::new(sandbox.root().join(folder)));
        let files = files.flatten().filter_map(|file| {
            let name = file.path().strip_prefix(sandbox.root()).ok()?.to_str()?.replace('\\', "/");
            Some((name, fs::read(file.path()).ok()?.into()))
        });
        launch.sources.root = Root::BuiltIn(files.collect());
        Player::new(launch)
    };
    let mut player = built_in();
    player.wait(0.2);
    player.drag("night:bat.speed", 3.0);
    player.drag("night:creature.recoil", 7.0);
    player.drag("night:bat.mass", 5.0);
    let felt = player.world().content.hash;
    assert_eq!(player.save(), Ok("Saved to the new mod tuned_1".into()));
    player.await_reload();
    assert_eq!([Stat::SPEED, Stat::RECOIL, Stat::MASS].map(|stat| player.bat(stat)), [360.0, 7.0, 6.0]);
    assert_eq!((player.app.tuner().unsaved(), built_in().world().content.hash), (0, felt));
}

#[test]
fn what_is_spawned_and_granted_shows_in_the_inspector_with_its_modifiers_and_state() {
    let sandbox = Sandbox::new();
    let defs = r#"Enemy(id: "post", hp: 50, speed: 100, script: "rules.luau"), Passive(id: "boots", modifiers: {"speed": (percent: 10)})"#;
    install(&sandbox, defs, "", "function it.start(self) self.state.bag = { keys = 3 } end");
    let mut player = Player::in_classic(&sandbox, &[]);
    let session = player.app.session().unwrap();
    session.cheat(Cheat::Spawn { id: "test:post".into(), at: vec2(90.0, 70.0), count: 1 });
    let post = entity_at(session.world(), vec2(95.0, 72.0)).unwrap();
    (0..2).for_each(|_| session.cheat(Cheat::Grant(post, "test:boots".into())));

    let Inspection(parts) = Inspection::of(&session.timeline().game, post).unwrap();
    let speed = parts[0].stats.iter().find(|stat| &*stat.name == "speed").unwrap();
    assert_eq!((speed.base, speed.value, &speed.modifiers[..]), (100.0, 120.0, &["+20% test:boots".to_owned()][..]));
    assert_eq!((&parts[0].state[..], &*parts[1].summary), (&[("bag.keys".into(), "3".into())][..], "level 2"));

    let (session, match_view) = player.app.shown_match().unwrap();
    let marks = Overlay::Hitboxes.marks(session.world(), &session.monitor, match_view.camera.visible(), None);
    assert!(marks.iter().any(|mark| matches!(mark.0, OverlayShape::Ring(at, 8.0) if at == vec2(90.0, 70.0))));
}

#[test]
fn a_jump_plays_to_the_minute_and_hands_back_a_mortal_hero_with_the_gauges_filled() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.app.session().unwrap().jump(3600);
    player.arrive();
    let world = player.world();
    assert_eq!(
        (world.tick, world.seats[0].bot, player.stat("night:hero", Stat::DAMAGE_TAKEN)),
        (3600, None, Some(1.0))
    );

    let knife = world.tally(world.content.find("night:magic_knife").unwrap()).damage;
    let monitor = &player.app.session().unwrap().monitor;
    let (_, rates) = monitor.damage_rates().into_iter().find(|curve| &*curve.0 == "night:magic_knife").unwrap();
    let area: f64 = rates.iter().map(|point| point[1] / 2.0).sum();
    assert!(knife > 0.0 && (area / knife - 1.0).abs() < 0.2, "{area} under the curve, and {knife} dealt");
    assert!(monitor.samples.iter().any(|sample| sample.enemies > 0) && monitor.phases["movement"] > 0.0);
}

#[test]
fn the_stuck_overlay_marks_where_a_body_was_stuck_and_then_moved_and_forgets_it_in_time() {
    let sandbox = Sandbox::new();
    let defs = r#"Character(id: "walker", radius: 14, speed: 120), Enemy(id: "boulder", radius: 19, speed: 0, mass: 1e6),
        Map(id: "hall", rows: ["xxxxxxxxxxxx", "............", "xxxxxxxxxxxx"], legend: {'x': (solid: true), '.': ()}),
        Mode(id: "maze", map: "hall", script: "rules.luau")"#;
    let rules = r#"function it.start(self)
        self.state.things = { world.spawn("walker", { at = vec(220, 60) }) }
        self.state.things[1]:go_to(vec(460, 60))
        for _, x in { 193, 259 } do table.insert(self.state.things, world.spawn("boulder", { at = vec(x, 60) })) end
        self:after(6, "free")
    end
    function it.free(self) for _, thing in self.state.things do thing:remove() end end"#;
    install(&sandbox, defs, "", rules);
    let mut player = Player::new(launch(&sandbox, Some("test:maze"), &[]));
    let labels_after = |player: &mut Player, seconds| {
        player.wait(seconds);
        let (session, match_view) = player.app.shown_match().unwrap();
        let marks = Overlay::Stuck.marks(session.world(), &session.monitor, match_view.camera.visible(), None);
        let label = |mark: runtime::OverlayMark| {
            if let OverlayShape::Label(at, words) = mark.0 { Some((at, words)) } else { None }
        };
        marks.into_iter().filter_map(label).collect::<Vec<_>>()
    };
    assert_eq!(labels_after(&mut player, 0.2), []);
    let (labels, counts) = (labels_after(&mut player, 5.0), player.world().navigation.stuck);
    let moved = labels.iter().filter(|label| label.1 == "moved").count();
    assert!(labels.len() == counts.recoveries as usize && labels[0].1 == "stuck", "{labels:?}");
    assert!(counts.teleports > 0 && moved >= counts.teleports as usize, "{labels:?}");
    assert!(labels[0].0.distance(vec2(226.0, 46.0)) < 10.0, "{labels:?}");
    assert_eq!(labels_after(&mut player, 22.0), []);
}
