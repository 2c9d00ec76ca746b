//! Movement, stamina and statuses.

use super::{number, playing};
use crate::scene::{Scene, assert_near};

fn stamina(scene: &Scene) -> f64 {
    number(&scene.note(scene.player(), "stamina"))
}

#[test]
fn each_side_walks_and_sprints_at_its_own_pace() {
    for (name, walking, sprinting) in [("courier", 96.0, 208.0), ("parasite", 72.0, 238.5)] {
        let mut scene = playing(name);
        assert_near(scene.walk(1.0), walking, 0.1);
        scene.hold(&["sprint"]);
        assert_near(scene.walk(1.0), sprinting, 0.1);
        scene.hold(&[]);
        assert_near(scene.walk(1.0), walking, 0.1);
    }
}

#[test]
fn sprinting_drains_stamina_and_rest_restores_it() {
    let mut scene = playing("skipper");
    scene.hold(&["sprint"]);
    scene.play(1.0);
    assert_eq!(stamina(&scene), 100.0, "standing costs nothing");
    scene.walk(6.0);
    assert_near(stamina(&scene), 40.0, 0.1);
    scene.hold(&[]);
    scene.play(2.0);
    assert_near(stamina(&scene), 80.0, 0.1);
    scene.play(2.0);
    assert_eq!(stamina(&scene), 100.0);
}

#[test]
fn tapping_sprint_costs_as_much_as_holding_it() {
    let mut scene = playing("skipper");
    scene.hold(&["sprint"]);
    scene.walk(0.05);
    scene.hold(&[]);
    scene.walk(0.02);
    assert_near(stamina(&scene), 99.5, 0.01);
}

#[test]
fn running_out_gives_two_seconds_without_sprint_or_recovery() {
    let mut scene = playing("skipper");
    scene.put(scene.player(), -1500.0, 0.0);
    scene.hold(&["sprint"]);
    scene.input.movement = space::Vec2::X;
    assert_near(scene.until(11.0, |scene| scene.has(scene.player(), "exhausted")), 10.0, 0.11);
    scene.assert_status(scene.player(), "exhausted", 1, 2.0);
    assert_near(scene.walk(2.0), 2.0 * 96.0, 0.2);
    assert_eq!(stamina(&scene), 0.0);
    scene.hold(&[]);
    scene.play(1.0);
    assert_near(stamina(&scene), 20.0, 2.1);
}

#[test]
fn speed_and_slowness_are_a_tenth_a_level_and_keep_their_own_times() {
    let mut scene = playing("skipper");
    let player = scene.player();
    for (status, level, seconds) in [("speed", 1, 3.0), ("speed", 5, 1.0), ("slowness", 3, 2.0)] {
        scene.afflict(player, status, level, seconds);
    }
    for share in [1.3, 0.8, 1.1, 1.0] {
        assert_near(scene.walk(1.0), 96.0 * share, 0.1);
    }
}

#[test]
fn bleeding_takes_one_a_second_for_each_level_and_adds_up() {
    let mut scene = playing("skipper");
    let player = scene.player();
    scene.attach(player, "bleeding", 1);
    scene.play(7.0);
    assert_eq!(scene.hp(player), 95.0);
    scene.attach(player, "bleeding", 1);
    scene.attach(player, "bleeding", 2);
    scene.assert_status(player, "bleeding", 3, 5.0);
    scene.play(7.0);
    assert_eq!(scene.hp(player), 80.0);
}

#[test]
fn bleeding_never_kills() {
    let mut scene = playing("skipper");
    scene.attach(scene.player(), "bleeding", 60);
    scene.play(7.0);
    assert_eq!(scene.hp(scene.player()), 1.0);
}

#[test]
fn regeneration_gives_three_a_second_for_each_level() {
    let mut scene = playing("skipper");
    let player = scene.player();
    scene.hurt(player, 60.0);
    for (level, hp) in [(1, 55.0), (2, 85.0), (2, 100.0)] {
        scene.afflict(player, "regeneration", level, 5.0);
        scene.play(7.0);
        assert_eq!(scene.hp(player), hp);
    }
    assert_eq!(scene.metric("healed"), 60.0);
}

#[test]
fn a_stun_cancels_a_windup_and_stops_all_action() {
    let mut scene = playing("parasite");
    let victim = scene.put(scene.others()[0], 50.0, 0.0);
    scene.tap("attack");
    scene.play(0.2);
    scene.afflict(scene.player(), "stunned", 1, 4.0);
    scene.hold(&["attack", "ability_1", "ability_2", "ability_3", "sprint"]);
    assert_eq!(scene.walk(4.0), 0.0);
    assert_eq!(scene.hp(victim), 100.0);
    assert!(scene.all("swipe_arc").is_empty() && scene.all("slime").is_empty());
}

#[test]
fn a_stun_ends_a_dash() {
    let mut scene = playing("chief");
    scene.tap("ability_2");
    scene.afflict(scene.player(), "stunned", 1, 1.0);
    assert_eq!(scene.walk(1.0), 0.0);
}

#[test]
fn three_seconds_of_immunity_follow_a_stun() {
    let mut scene = playing("parasite");
    let player = scene.player();
    scene.afflict(player, "stunned", 1, 1.0);
    scene.afflict(player, "stunned", 1, 9.0);
    assert_near(scene.until(2.0, |scene| !scene.has(player, "stunned")), 1.0, 0.02);
    scene.play(2.9);
    scene.afflict(player, "stunned", 1, 1.0);
    assert!(!scene.has(player, "stunned"));
    scene.play(0.2);
    scene.afflict(player, "stunned", 1, 1.0);
    assert!(scene.has(player, "stunned"));
}

#[test]
fn endlag_allows_no_abilities_and_a_quarter_of_the_speed() {
    let mut scene = playing("skipper");
    scene.attach(scene.player(), "endlag", 1);
    scene.hold(&["ability_1"]);
    assert_near(scene.walk(2.0), 2.0 * 24.0, 0.1);
    scene.assert_cooling("burst", 0.0);
    scene.play(0.04);
    scene.assert_cooling("burst", 40.0);
}
