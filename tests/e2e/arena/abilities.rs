//! Each character's abilities.

use super::{MIDDLE, playing};
use crate::scene::{Scene, assert_near};
use sim::EntityId;
use space::{DT, vec2};

fn look(scene: &Scene, id: EntityId) -> Option<defs::DefId> {
    scene.world().entity(id).unwrap().extras().unwrap().look
}

#[test]
fn the_characters_have_their_prices_and_bodies() {
    for (name, price, hp, radius) in
        [("courier", 0, 100, 14), ("skipper", 0, 100, 14), ("chief", 120, 100, 14), ("parasite", 0, 5000, 18)]
    {
        let scene = playing(name);
        let figures = ["price", "hp", "radius"].map(|stat| scene.stat(scene.player(), stat));
        assert_eq!(figures, [price, hp, radius].map(f64::from), "{name}");
    }
}

#[test]
fn survivors_have_no_basic_attack() {
    for name in ["courier", "skipper", "chief"] {
        let mut scene = playing(name);
        let killer = scene.put(scene.killer(), 34.0, 0.0);
        scene.hold(&["attack"]);
        scene.play(2.0);
        assert_eq!(scene.hp(killer), 5000.0);
    }
}

#[test]
fn courier_speeds_up_when_chased_near_a_teammate() {
    let mut scene = playing("courier");
    let (courier, killer) = (scene.player(), scene.put(scene.killer(), 150.0, 0.0));
    let teammate = scene.put(scene.others()[0], -150.0, 0.0);
    scene.play(0.5);
    assert!(!scene.has(courier, "speed"), "a crate chases no one");

    scene.put(teammate, -900.0, 0.0);
    scene.remove(scene.carried(killer, "disguised").unwrap());
    scene.play(0.5);
    assert!(!scene.has(courier, "speed"), "there is no teammate near");

    scene.put(teammate, -150.0, 0.0);
    scene.until(0.1, |scene| scene.has(courier, "speed"));
    scene.assert_status(courier, "speed", 1, 4.0);
    scene.assert_cooling("rush_delivery", 40.0);
}

#[test]
fn supply_box_heals_a_survivor_or_slows_the_killer() {
    for (side, status, other) in [("survivor", "regeneration", "slowness"), ("killer", "slowness", "regeneration")] {
        let mut scene = playing("courier");
        scene.tap("ability_1");
        scene.assert_cooling("supply_box", 60.0);
        scene.play(1.0);
        let place = scene.at(scene.all("supplies")[0]) - MIDDLE;
        let toucher = scene.put(*scene.tagged(side).last().unwrap(), place.x, place.y);
        scene.play(DT.into());
        scene.assert_status(toucher, status, 1, 5.0);
        assert!(!scene.has(toucher, other) && scene.all("supplies").is_empty());
    }
}

#[test]
fn a_sensor_finds_a_near_killer_every_two_seconds() {
    let mut scene = playing("courier");
    let killer = scene.put(scene.killer(), 400.0, 0.0);
    scene.wall(120.0);
    scene.tap("ability_2");
    scene.assert_cooling("sensor", 40.0);
    scene.play(2.0);
    assert!(!scene.has(killer, "revealed"));

    scene.put(killer, 280.0, 0.0);
    assert_near(scene.until(3.0, |scene| scene.has(killer, "revealed")), 2.0, 0.04);
    scene.put(killer, 900.0, 0.0);
    assert_near(scene.until(3.0, |scene| !scene.has(killer, "revealed")), 2.0, 0.06);
}

#[test]
fn a_second_sensor_replaces_the_first() {
    let mut scene = playing("courier");
    scene.tap("ability_2");
    let first = scene.all("sensor_post");
    scene.play(40.0);
    assert_eq!(scene.all("sensor_post"), first);
    scene.tap("ability_2");
    assert!(matches!(scene.all("sensor_post")[..], [second] if second != first[0]));
}

#[test]
fn burst_gives_speed_five_for_a_second() {
    let mut scene = playing("skipper");
    scene.tap("ability_1");
    scene.assert_status(scene.player(), "speed", 5, 1.0);
    scene.assert_cooling("burst", 40.0);
    assert_near(scene.walk(2.0), 96.0 * 1.5 + 96.0, 2.0);
}

#[test]
fn pass_finishes_a_near_objective_at_the_cost_of_heavy_endlag() {
    let mut scene = playing("skipper");
    let objective = scene.spawn("objective", MIDDLE + vec2(200.0, 0.0));
    scene.tap("ability_2");
    scene.assert_cooling("pass", 0.0);

    scene.put(objective, 50.0, 0.0);
    let before = scene.clock();
    scene.tap("ability_2");
    assert!(scene.all("objective").is_empty());
    assert_near(before - scene.clock(), 5.0, 0.04);
    scene.assert_status(scene.player(), "endlag", 1, 2.0);
    scene.assert_cooling("pass", 80.0);
}

#[test]
fn fist_stuns_for_four_seconds_or_two_once_the_clock_is_under_ninety() {
    for (clock, stun) in [(240.0, 4.0), (91.0, 4.0), (90.0, 2.0)] {
        let mut scene = playing("chief");
        scene.play(240.0 - clock);
        let killer = scene.put(scene.killer(), 50.0, 0.0);
        scene.tap("ability_1");
        assert_near(scene.until(1.0, |scene| scene.has(killer, "stunned")), 0.4, 0.02);
        scene.assert_status(killer, "stunned", 1, stun);
        scene.assert_cooling("fist", 30.0);
        assert_eq!((scene.hp(killer), scene.metric("stuns")), (4970.0, 1.0));
        assert!(!scene.has(scene.player(), "endlag"));
    }
}

#[test]
fn a_missed_fist_costs_a_second_of_endlag() {
    let mut scene = playing("chief");
    let killer = scene.put(scene.killer(), -50.0, 0.0);
    scene.tap("ability_1");
    scene.play(0.4);
    scene.assert_status(scene.player(), "endlag", 1, 1.0);
    scene.assert_cooling("fist", 30.0);
    assert!(!scene.has(killer, "stunned"));
}

#[test]
fn lunge_is_a_short_dash_that_walls_stop() {
    let mut scene = playing("chief");
    scene.tap("ability_2");
    scene.assert_cooling("lunge", 30.0);
    scene.play(30.0);
    assert_near(scene.at(scene.player()).x - MIDDLE.x, 120.0, 0.1);
    scene.wall(160.0);
    scene.tap("ability_2");
    scene.play(1.0);
    assert_near(scene.at(scene.player()).x - MIDDLE.x, 160.0 - 14.0, 1.0);
}

#[test]
fn gambit_pushes_the_killer() {
    let mut scene = playing("chief");
    let killer = scene.put(scene.killer(), 140.0, 0.0);
    scene.tap("ability_3");
    scene.assert_cooling("gambit", 45.0);
    scene.play(1.0);
    assert_eq!(scene.hp(killer), 4980.0);
    assert_near(scene.at(killer).x - MIDDLE.x, 140.0 + 160.0, 6.0);
    assert!(scene.at(scene.player()).x - MIDDLE.x < 140.0 && !scene.has(scene.player(), "slowness"));
}

#[test]
fn a_missed_gambit_gives_slowness_three_for_three_seconds() {
    let mut scene = playing("chief");
    scene.tap("ability_3");
    scene.until(1.0, |scene| scene.has(scene.player(), "slowness"));
    scene.assert_status(scene.player(), "slowness", 3, 3.0);
}

#[test]
fn parasite_looks_like_scenery_until_its_first_attack() {
    for attack in ["attack", "ability_1", "ability_3"] {
        let mut scene = playing("parasite");
        let parasite = scene.player();
        scene.hold(&["sprint"]);
        scene.walk(2.0);
        assert!([scene.def("crate"), scene.def("rock")].contains(&look(&scene, parasite).unwrap()));
        assert!(scene.world().has_tag(parasite, "disguised"));
        scene.tap(attack);
        scene.play(0.4);
        assert!(look(&scene, parasite).is_none() && !scene.world().has_tag(parasite, "disguised"));
    }
}

#[test]
fn swipe_deals_twenty_and_bleeding_after_its_windup() {
    let mut scene = playing("parasite");
    let victim = scene.put(scene.others()[0], 50.0, 0.0);
    scene.tap("attack");
    assert_near(scene.until(1.0, |scene| scene.hp(victim) < 100.0), 0.4, 0.02);
    assert_eq!(scene.hp(victim), 80.0);
    scene.assert_status(victim, "bleeding", 1, 5.0);
    scene.assert_cooling("swipe", 1.8);
}

#[test]
fn the_drawn_arc_is_the_hitbox() {
    let mut scene = playing("parasite");
    scene.tap("attack");
    let reach = scene.stat(scene.all("swipe_arc")[0], "radius") as f32;
    let drawn: &defs::EntityDef = scene.world().content.get(scene.def("swipe_arc")).unwrap();
    let edge = space::heading(drawn.look.arc.to_radians() / 2.0);
    let (along, across) = (edge * reach * 0.8, edge.perp());
    let mirror = vec2(1.0, -1.0);
    // Each survivor's edge is a pixel inside the shape, or a pixel outside it.
    let places = [
        (vec2(reach + 13.0, 0.0), 80.0),
        (space::heading(0.5) * (reach + 15.0), 100.0),
        (along + across * 13.0, 80.0),
        ((along + across * 15.0) * mirror, 100.0),
        (vec2(-40.0, 0.0), 100.0),
    ];
    let others = scene.others();
    for (&id, (at, _)) in others.iter().zip(places) {
        scene.put(id, at.x, at.y);
    }
    scene.play(0.5);
    assert_eq!(others[..5].iter().map(|&id| scene.hp(id)).collect::<Vec<_>>(), places.map(|place| place.1));
    assert!(scene.all("swipe_arc").is_empty());
}

#[test]
fn walls_stop_swipes_and_shots() {
    let mut scene = playing("parasite");
    scene.wall(40.0);
    scene.put(scene.player(), 21.0, 0.0);
    let victim = scene.put(scene.others()[0], 95.0, 0.0);
    for action in ["attack", "ability_3"] {
        scene.tap(action);
        scene.play(1.5);
    }
    assert_eq!((scene.metric("used_swipe"), scene.metric("used_slime_throw"), scene.hp(victim)), (1.0, 1.0, 100.0));
}

#[test]
fn a_spawned_slime_chases_the_nearest_survivor_round_walls_for_fifteen_seconds() {
    let mut scene = playing("parasite");
    scene.wall(120.0);
    let (near, far) = (scene.put(scene.others()[0], 220.0, 0.0), scene.put(scene.others()[1], -900.0, 0.0));
    scene.tap("ability_1");
    scene.assert_cooling("spawn", 30.0);
    assert!(scene.stat(scene.all("slime")[0], "speed") < 96.0);
    let chase = scene.until(12.0, |scene| scene.hp(near) < 100.0);
    assert_eq!((scene.hp(near), scene.hp(far)), (90.0, 100.0));
    assert_near(chase + scene.until(15.0, |scene| scene.all("slime").is_empty()), 15.0, 0.04);
}

#[test]
fn melt_is_a_fast_puddle_for_ten_seconds_and_then_heavy_endlag() {
    let mut scene = playing("parasite");
    let (parasite, victim) = (scene.player(), scene.put(scene.others()[0], 34.0, 0.0));
    scene.tap("ability_2");
    scene.assert_cooling("melt", 30.0);
    scene.assert_status(parasite, "melted", 1, 10.0);
    assert_eq!((scene.hp(victim), look(&scene, parasite)), (95.0, Some(scene.def("puddle"))));
    assert!(scene.stat(parasite, "speed") > 72.0);
    scene.play(3.5);
    assert_eq!(scene.hp(victim), 80.0);

    scene.until(7.0, |scene| !scene.has(parasite, "melted"));
    scene.assert_status(parasite, "endlag", 1, 2.0);
    assert!(look(&scene, parasite).is_none() && scene.all("puddle").is_empty());
}

#[test]
fn slime_throw_deals_five_and_bleeding_two() {
    let mut scene = playing("parasite");
    let (first, behind) = (scene.put(scene.others()[0], 250.0, 0.0), scene.put(scene.others()[1], 300.0, 0.0));
    scene.tap("ability_3");
    scene.assert_cooling("slime_throw", 40.0);
    scene.until(1.0, |scene| scene.hp(first) < 100.0);
    scene.assert_status(first, "bleeding", 2, 5.0);
    scene.play(0.5);
    assert_eq!((scene.hp(first), scene.hp(behind)), (95.0, 100.0));
}
