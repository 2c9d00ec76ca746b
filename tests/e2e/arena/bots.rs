//! What bots decide, one situation at a time.

use super::{MIDDLE, field, setup, staged};
use crate::scene::Scene;
use sim::{EntityId, Setup};
use space::vec2;

/// A bot in the first seat, and no one in the rest.
fn bot(character: &str, defs: &str) -> Scene {
    let mut scene = staged(&field(defs), setup(character).with_bots());
    for seat in 1..scene.world().seats.len() as u32 {
        scene.game.world.seats.get_mut(seat).unwrap().bot = None;
    }
    scene
}

fn unmasked_killer(scene: &mut Scene, x: f32) -> EntityId {
    let killer = scene.put(scene.killer(), x, 0.0);
    scene.remove(scene.carried(killer, "disguised").unwrap());
    killer
}

fn gap(scene: &Scene, other: EntityId) -> f32 {
    scene.at(scene.player()).distance(scene.at(other))
}

#[test]
fn a_survivor_flees_a_killer_that_it_sees() {
    let mut scene = bot("skipper", "");
    let killer = unmasked_killer(&mut scene, 80.0);
    scene.until(4.0, |scene| gap(scene, killer) > 350.0);
    assert!(scene.metric("fled") > 0.0 && scene.metric("used_burst") == 1.0);
}

#[test]
fn a_survivor_works_on_beside_a_killer_that_is_disguised_or_behind_a_wall() {
    for walled in [false, true] {
        let mut scene = bot("courier", r#"Patch(id: "arena:sensor", hint: Delete)"#);
        scene.spawn("objective", MIDDLE);
        if walled {
            scene.wall(80.0);
            unmasked_killer(&mut scene, 150.0);
        } else {
            scene.put(scene.killer(), 80.0, 0.0);
        }
        scene.until(9.0, |scene| scene.metric("objectives") == 1.0);
    }
}

#[test]
fn a_survivor_takes_the_nearest_objective_that_it_can_reach() {
    let mut scene = bot("courier", r#"Patch(id: "field", legend: {'o': (solid: true)})"#);
    let [fenced, next, last] =
        [(140.0, 20.0), (-220.0, 0.0), (0.0, 340.0)].map(|at| scene.spawn("objective", MIDDLE + space::Vec2::from(at)));
    let pen = scene.world().map.tiles().cell_at(scene.at(fenced));
    for offset in (0..9).filter(|&index| index != 4).map(|index| space::ivec2(index % 3 - 1, index / 3 - 1)) {
        scene.game.world.set_tile(pen + offset, 'o').unwrap();
    }
    scene.until(12.0, |scene| scene.world().entity(next).is_none());
    assert_eq!(scene.all("objective"), [fenced, last]);
    assert_eq!(scene.world().navigation.stuck.recoveries, 0);
}

#[test]
fn a_support_brings_supplies_to_a_hurt_ally() {
    // Medic would heal itself.
    let mut scene = bot("courier", r#"Patch(id: "arena:medic", disabled: true)"#);
    let ally = scene.put(scene.others()[0], 250.0, 0.0);
    scene.game.world.seats.get_mut(1).unwrap().bot = scene.world().seats[0].bot;
    scene.hurt(ally, 50.0);
    scene.until(15.0, |scene| scene.hp(ally) == 65.0);
}

#[test]
fn the_killer_searches_where_it_lost_its_prey_and_knows_no_more() {
    let mut scene = bot("parasite", "");
    let prey = scene.put(scene.others()[0], 380.0, 0.0);
    scene.until(1.0, |scene| gap(scene, prey) < 330.0);
    scene.put(prey, -1500.0, 0.0);
    scene.until(4.0, |scene| scene.at(scene.player()).distance(MIDDLE + vec2(380.0, 0.0)) < 10.0);
    scene.play(1.5);
    assert!((10.0..400.0).contains(&scene.at(scene.player()).distance(MIDDLE + vec2(380.0, 0.0))));
}

#[test]
fn the_killer_prefers_the_wounded_when_the_clock_is_low() {
    for (clock, goes_left) in [(240, false), (60, true)] {
        let defs = format!(r#"Patch(id: "arena:hunt", behaviours: {{"clock": (params: (start: {clock}))}})"#);
        let mut scene = bot("parasite", &defs);
        let (healthy, wounded) = (scene.put(scene.others()[0], 200.0, 0.0), scene.put(scene.others()[1], -300.0, 0.0));
        scene.hurt(wounded, 70.0);
        scene.until(4.0, |scene| gap(scene, if goes_left { wounded } else { healthy }) < 80.0);
        assert_eq!(scene.at(scene.player()).x < MIDDLE.x, goes_left);
    }
}

#[test]
fn the_killer_goes_straight_for_the_last_man() {
    let mut scene = bot("parasite", "");
    let others = scene.others();
    let last = scene.put(others[0], 1500.0, 1000.0);
    others[1..].iter().for_each(|&other| scene.kill(other));
    scene.play(0.7);
    while gap(&scene, last) > 100.0 {
        let before = gap(&scene, last);
        scene.play(0.25);
        assert!(gap(&scene, last) < before);
    }
    scene.until(40.0, |scene| scene.outcome() == Some("killer"));
}

#[test]
fn a_killer_from_a_mod_joins_by_its_tag_and_bots_play_it_by_its_hints() {
    let defs = r#"
        Character(
            id: "sniper", tags: ["killer"], hp: 3000, radius: 16, speed: 80, sight: 400,
            carries: {"attack": (id: "rifle")},
        ),
        Ability(
            id: "rifle", like: "arena:ability", action: "arena:attack", range: 350, speed: 900, damage: 30, pierce: 1,
            hint: (purpose: "attack", aim: "lead"),
            script: "@scripts/abilities/shoot.luau", params: (shot: Id("bullet"), aimed: true),
        ),
        Shot(id: "bullet"),"#;
    let dealt = (1..=20)
        .any(|seed| !Scene::new(&field(defs), Setup { seed, ..setup("courier") }).all("test:sniper").is_empty());
    assert!(dealt);

    let mut scene = bot("test:sniper", defs);
    let prey = scene.put(scene.others()[0], 0.0, 300.0);
    scene.until(10.0, |scene| scene.hp(prey) == 0.0);
    assert!(scene.metric("used_rifle") >= 4.0);
}
