//! The map, the clock, objectives, the end of a match, and coins.

use super::{MAPS, MIDDLE, NO_BOTS, field, number, playing, setup, staged};
use crate::scene::{Scene, assert_near};
use defs::Sources;
use sim::{Data, Setup};
use space::{DT, Vec2, ivec2, vec2};

fn with_survivors(count: f64, character: &str) -> Setup {
    Setup { options: Data::table(vec![("survivors".into(), Data::Number(count))]), ..setup(character) }
}

fn list(data: &Data) -> Vec<Data> {
    let Data::Table(entries) = data else { panic!("{data:?} is not a list") };
    entries.iter().map(|entry| entry.1.clone()).collect()
}

/// The first seat's figures on the results screen.
fn score<const N: usize>(scene: &Scene, keys: [&str; N]) -> [f64; N] {
    let scores = list(&scene.note(scene.world().root, "scores"));
    keys.map(|key| number(scores[0].get(key).unwrap()).round())
}

#[test]
fn each_seed_makes_its_own_map_of_rooms_all_joined_two_tiles_wide() {
    let content = defs::Library::open(&Sources::bundled()).content(Some("arena:hunt")).unwrap();
    let mut layouts = std::collections::BTreeSet::new();
    let seeds = || (1..=30).chain([1]);
    for ((map, rooms), seed) in MAPS.into_iter().zip([12, 12, 20]).flat_map(|map| seeds().map(move |seed| (map, seed)))
    {
        let setup = Setup { seed, map: Some(map.into()), ..setup("courier") };
        let (game, seed) = (runtime::Match::new(content.clone(), setup).unwrap(), format!("{seed} of {map}"));
        let scene = Scene { game, input: Default::default() };
        let (world, killer) = (scene.world(), scene.at(scene.killer()));
        assert_eq!((world.map.size(), world.map.tiles().side()), (vec2(2400.0, 1600.0), 40.0));
        assert_eq!(list(&scene.note(world.root, "rooms")).len(), rooms);
        assert_eq!(scene.tagged("landmark").len(), 3, "seed {seed}");

        let cells = || (0..40).flat_map(|y| (0..60).map(move |x| ivec2(x, y)));
        // So no way depends on a pallet's gap, which is one tile wide and can be shut.
        for cell in
            cells().filter(|&cell| !world.map.tiles().get(cell).solid && !"pq".contains(world.map.symbol_at(cell)))
        {
            assert!(cell.min_element() > 0 && cell.x < 59 && cell.y < 39, "seed {seed} has a hole at {cell}");
            // A body that fills two tiles can cover it, and can get there.
            let corners = [(-20.0, -20.0), (20.0, -20.0), (-20.0, 20.0), (20.0, 20.0)].map(Vec2::from);
            let reached = corners.map(|corner| world.map.tiles().centre(cell) + corner).into_iter().any(|at| {
                world.map.tiles().fits(at, 39.0)
                    && world.ground(None).1.reachable(world.ground(None).0, killer, at, 39.0)
            });
            assert!(reached, "seed {seed} cuts off {cell}");
        }
        assert!(scene.tagged("survivor").iter().all(|&id| scene.at(id).distance(killer) >= 1000.0), "seed {seed}");
        assert_eq!(scene.all("objective").len(), 4);
        layouts.insert(cells().map(|cell| world.map.symbol_at(cell)).collect::<String>());
    }
    assert_eq!(layouts.len(), 90);
}

#[test]
fn every_room_has_two_ways_out() {
    for seed in 1..=5 {
        let scene = Scene::new(&Sources::bundled(), Setup { seed, ..setup("courier") });
        let tiles = scene.world().map.tiles();
        for room in list(&scene.note(scene.world().root, "rooms")) {
            let [Some(&Data::Vector(low)), Some(&Data::Vector(high))] = [room.get("low"), room.get("high")] else {
                panic!("{room:?}")
            };
            let (low, high) = (tiles.cell_at(low) - 1, tiles.cell_at(high));
            let walls = [
                (low.x..=high.x).flat_map(|x| [ivec2(x, low.y), ivec2(x, high.y)]).collect::<Vec<_>>(),
                (low.y..=high.y).flat_map(|y| [ivec2(low.x, y), ivec2(high.x, y)]).collect(),
            ];
            assert!(walls.concat().into_iter().filter(|&cell| !tiles.get(cell).solid).count() >= 4, "seed {seed}");
        }
    }
}

#[test]
fn bots_take_every_seat_but_the_first_on_either_side() {
    for (setup, survivors, side) in [
        (setup("courier"), 6, "survivor"),
        (setup("parasite"), 6, "killer"),
        (with_survivors(2.0, "chief"), 2, "survivor"),
        (with_survivors(8.0, "parasite"), 8, "killer"),
    ] {
        let scene = Scene::new(&Sources::bundled(), setup);
        assert_eq!((scene.tagged("survivor").len(), scene.tagged("killer").len()), (survivors, 1));
        assert!(scene.world().has_tag(scene.player(), side));
        let seats = &scene.world().seats;
        assert!(seats[0].bot.is_none() && seats[1..].iter().all(|seat| seat.bot.is_some() && seat.entity().is_some()));
    }
}

#[test]
fn a_setup_that_makes_no_sense_is_refused_in_words() {
    for (setup, words) in [
        (with_survivors(1.0, "courier"), "from 2 to 8 survivors"),
        (with_survivors(9.0, "courier"), "from 2 to 8 survivors"),
        (with_survivors(2.5, "courier"), "from 2 to 8 survivors"),
        (setup("slime"), "neither the tag"),
        (Setup { bot_level: Some("courier".into()), ..setup("courier") }, "no bot level"),
    ] {
        let mut scene = Scene::new(&Sources::bundled(), setup);
        scene.step(30);
        assert!(scene.game.faults()[0].message.contains(words), "{:?}", scene.game.faults());
    }
}

#[test]
fn everyone_is_frozen_through_the_countdown() {
    let mut scene = Scene::new(&Sources::bundled(), setup("chief"));
    let places = |scene: &Scene| scene.tagged("fighter").into_iter().map(|id| scene.at(id)).collect::<Vec<_>>();
    let (start, mut calls) = (places(&scene), Vec::new());
    scene.input.movement = Vec2::X;
    scene.hold(&["ability_2"]);
    for _ in 0..180 {
        scene.play(DT.into());
        calls.extend(scene.shown("countdown").map(|text| (scene.world().time().round(), number(&text))));
        assert_eq!(scene.clock(), 240.0);
    }
    assert_eq!(calls, [(0.0, 3.0), (1.0, 2.0), (2.0, 1.0)]);
    assert!(scene.shown("hunt_begins").is_some());
    assert_eq!(places(&scene), start);
    scene.play(1.0);
    assert!(scene.at(scene.player()) != start[0] && scene.clock() < 240.0);
}

#[test]
fn eight_seconds_of_holding_finish_an_objective_and_take_five_off_the_clock() {
    let mut scene = playing("courier");
    scene.spawn("objective", MIDDLE + vec2(40.0, 0.0));
    scene.hold(&["interact"]);
    let took = scene.until(9.0, |scene| scene.all("objective").is_empty());
    assert_near(took, 8.0, 0.1);
    assert_near(scene.clock(), 240.0 - took - 5.0, 0.001);
    assert_eq!((scene.shown("time_taken"), scene.metric("objectives")), (Some(Data::Number(-5.0)), 1.0));
    scene.until(60.0, |scene| scene.all("objective").len() == 1);
}

#[test]
fn damage_interrupts_an_objective_and_its_progress_is_kept() {
    let mut scene = playing("courier");
    let objective = scene.spawn("objective", MIDDLE + vec2(40.0, 0.0));
    let progress = |scene: &Scene| number(&scene.note(objective, "progress"));
    scene.hold(&["interact"]);
    scene.play(4.0);
    scene.hurt(scene.player(), 1.0);
    scene.play(0.9);
    assert_near(progress(&scene), 0.5, 0.001);
    scene.put(scene.player(), -200.0, 0.0);
    scene.play(5.0);
    assert_near(progress(&scene), 0.5, 0.001);
    scene.put(scene.player(), 0.0, 0.0);
    assert_near(scene.until(5.0, |scene| scene.all("objective").is_empty()), 4.0, 0.1);
}

#[test]
fn the_killer_cannot_work_on_an_objective() {
    let mut scene = playing("parasite");
    let objective = scene.spawn("objective", MIDDLE + vec2(40.0, 0.0));
    scene.hold(&["interact"]);
    scene.play(2.0);
    assert_eq!(number(&scene.note(objective, "progress")), 0.0);
}

#[test]
fn a_kill_adds_forty_seconds_until_the_last_man_has_exactly_seventy_three() {
    let mut scene = playing("courier");
    let others = scene.others();
    for &victim in &others[..4] {
        let before = scene.clock();
        scene.kill(victim);
        assert_near(scene.clock() - before, 40.0, 0.02);
        assert_eq!(scene.shown("time_added"), Some(Data::Number(40.0)));
        assert!(!scene.has(scene.player(), "revealed"));
    }
    scene.kill(others[4]);
    assert!(scene.shown("last_man_standing").is_some() && scene.shown("time_added").is_none());
    assert_near(scene.clock(), 73.0 - DT, 1e-4);
    assert_near(scene.until(80.0, |scene| scene.outcome().is_some()), 73.0 - DT, 1e-3);
    assert_eq!(scene.outcome(), Some("survivors"));
}

#[test]
fn two_deaths_on_one_tick_start_last_man_standing_once() {
    let mut scene = staged(&field(NO_BOTS), with_survivors(3.0, "courier"));
    for victim in scene.others() {
        scene.hurt(victim, 100.0);
    }
    scene.play(1.0);
    assert_near(scene.clock(), 72.0, 1e-4);
}

#[test]
fn the_last_man_and_the_killer_get_arrows_to_each_other_every_two_seconds() {
    let mut scene = staged(&field(NO_BOTS), with_survivors(2.0, "courier"));
    scene.kill(scene.others()[0]);
    let arrow = |scene: &Scene, to| {
        scene.world().attachment(scene.carried(to, "revealed").unwrap()).unwrap().blackboard["at"].clone()
    };
    for (round, fighter) in [scene.killer(), scene.player(), scene.killer()].into_iter().enumerate() {
        assert_eq!(arrow(&scene, fighter), Data::Vector(scene.at(fighter)));
        scene.put(fighter, 500.0, 100.0 * round as f32);
        let wait = scene.until(3.0, |scene| arrow(scene, fighter) == Data::Vector(scene.at(fighter)));
        assert_near(wait, 2.0, 0.02);
    }
}

#[test]
fn survivors_win_when_four_minutes_pass_or_the_killer_falls() {
    let mut scene = playing("courier");
    assert_near(scene.until(300.0, |scene| scene.outcome().is_some()), 240.0, 1e-3);
    assert_eq!(scene.outcome(), Some("survivors"));

    let mut scene = playing("courier");
    scene.kill(scene.killer());
    assert_eq!(scene.outcome(), Some("survivors"));
}

#[test]
fn the_killer_wins_when_no_survivor_is_left() {
    let mut scene = staged(&field(NO_BOTS), with_survivors(2.0, "parasite"));
    for (victim, y) in scene.others().into_iter().zip([-20.0, 20.0]) {
        scene.put(victim, 50.0, y);
    }
    scene.hold(&["attack"]);
    scene.until(15.0, |scene| scene.outcome().is_some());
    assert_eq!(scene.outcome(), Some("killer"));
    assert_eq!(score(&scene, ["kills", "dealt", "taken"]), [2.0, 200.0, 0.0]);
}

#[test]
fn the_results_count_what_the_player_did_and_add_its_coins_to_those_saved() {
    let mut setup = setup("chief");
    setup.seats[0].profile =
        sim::Profile::from([("arena".into(), [("coins".into(), Data::Number(100.0))].into())]).into();
    let mut scene = staged(&field(NO_BOTS), setup);
    scene.spawn("objective", MIDDLE);
    scene.hold(&["interact"]);
    scene.play(10.0);
    scene.put(scene.killer(), 50.0, 0.0);
    scene.tap("ability_1");
    scene.play(90.0);
    scene.hurt(scene.player(), 30.0);
    scene.kill(scene.player());
    // Time alive, the objective and the stun have been paid for already.
    assert_eq!(scene.world().seats[0].saved.get("arena", "coins"), &Data::Number(100.0 + 8.0 + 3.0 + 4.0));
    scene.until(300.0, |scene| scene.outcome().is_some());

    assert_eq!(score(&scene, ["seconds", "objectives", "stuns", "dealt", "taken"]), [100.0, 1.0, 1.0, 30.0, 100.0]);
    // For finishing, the win, time alive, an objective and a stun.
    let coins = 35.0 + 15.0 + 8.0 + 3.0 + 4.0;
    assert_eq!(score(&scene, ["coins"]), [coins]);
    assert_eq!(scene.world().seats[0].saved.get("arena", "coins"), &Data::Number(100.0 + coins));
}
