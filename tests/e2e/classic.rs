//! Night Survivors Classic, held to the figures of its rules.

use crate::{
    scene::{Scene, assert_near},
    support::Sandbox,
};
use defs::Sources;
use sim::{Cue, Data, EntityId};
use space::{Vec2, vec2};

const MIDDLE: Vec2 = vec2(400.0, 300.0);

fn classic(sets: &[&str]) -> Scene {
    Scene::of(&sets.iter().fold(Sources::bundled(), |sources, set| sources.with_set(*set)), "night:classic")
}

/// No waves, and a player with no weapon.
fn quiet(sets: &[&str]) -> Scene {
    let mut scene = classic(&[&["night:classic_waves.waves=0"], sets].concat());
    scene.remove(scene.carried(scene.player(), "magic_knife").unwrap());
    scene
}

/// A bat that stands still and outlasts any test.
fn dummy(scene: &mut Scene, offset: Vec2) -> EntityId {
    let bat = scene.spawn("bat", MIDDLE + offset);
    scene.set_stat(bat, "speed", 0.0);
    scene.set_stat(bat, "hp", 1e5);
    bat
}

fn taken(scene: &Scene, bat: EntityId) -> f64 {
    1e5 - scene.hp(bat)
}

/// What `weapon` does a second to each of some dummies, measured over a minute once it is under way.
fn damage_a_second(weapon: &str, level: u32, offsets: &[Vec2]) -> Vec<f64> {
    let mut scene = quiet(&[]);
    let bats: Vec<_> = offsets.iter().map(|&offset| dummy(&mut scene, offset)).collect();
    scene.attach(scene.player(), weapon, level);
    scene.play(2.9);
    let before: Vec<_> = bats.iter().map(|&bat| taken(&scene, bat)).collect();
    scene.play(60.0);
    bats.iter().zip(before).map(|(&bat, before)| (taken(&scene, bat) - before) / 60.0).collect()
}

#[track_caller]
fn assert_rates(actual: Vec<f64>, expected: &[f64]) {
    assert_eq!(actual.len(), expected.len());
    actual.into_iter().zip(expected).for_each(|(actual, &expected)| assert_near(actual, expected, 0.01));
}

fn in_a_row(distances: &[f32]) -> Vec<Vec2> {
    distances.iter().map(|&x| vec2(x, 0.0)).collect()
}

fn give_xp(scene: &mut Scene, amount: f64) {
    let gem = scene.spawn("gem", scene.at(scene.player()));
    scene.set_stat(gem, "xp", amount);
    scene.step(1);
}

fn cards(scene: &Scene) -> Vec<Data> {
    scene.world().seats[0].pending().map_or_else(Vec::new, |offer| offer.options.clone())
}

fn pick(scene: &mut Scene, card: u32) {
    scene.input.answer = Some(sim::Answer::pending(card));
    scene.step(1);
}

#[test]
fn the_player_starts_in_the_middle_and_walks_no_faster_on_a_diagonal() {
    let mut scene = classic(&["night:classic_waves.waves=0"]);
    let player = scene.player();
    assert_eq!((scene.at(player), scene.hp(player), scene.stat(player, "radius")), (MIDDLE, 100.0, 14.0));
    assert_eq!(scene.world().carried(player), [scene.carried(player, "magic_knife").unwrap()]);
    scene.input.movement = vec2(1.0, 1.0);
    scene.play(1.0);
    assert_near(scene.at(player).distance(MIDDLE), 200.0, 0.01);
    scene.play(5.0);
    assert_eq!(scene.at(player), vec2(786.0, 586.0));
}

#[test]
fn enemies_have_the_figures_of_the_rules() {
    let mut scene = quiet(&[]);
    for (id, figures) in [
        ("bat", [8.0, 120.0, 5.0, 2.0, 10.0]),
        ("skeleton", [20.0, 70.0, 10.0, 5.0, 14.0]),
        ("wolf", [35.0, 180.0, 15.0, 8.0, 16.0]),
        ("boss", [200.0, 50.0, 20.0, 50.0, 24.0]),
    ] {
        let enemy = scene.spawn(id, vec2(0.0, 0.0));
        assert_eq!(["hp", "speed", "damage", "xp", "radius"].map(|stat| scene.stat(enemy, stat)), figures);
        scene.play(1.0);
        assert_near(scene.at(enemy).distance(MIDDLE), 500.0 - figures[1], 0.01);
        scene.remove(enemy);
    }
}

#[test]
fn the_knife_pierces_three_each_once() {
    let row = in_a_row(&[100.0, 140.0, 180.0, 220.0]);
    assert_rates(damage_a_second("magic_knife", 1, &row), &[15.0, 15.0, 15.0, 0.0]);
    let fifth = 15.0 * 1.8 * 1.6;
    assert_rates(damage_a_second("magic_knife", 5, &row), &[fifth, fifth, fifth, 0.0]);
}

#[test]
fn the_knife_waits_for_a_target_then_flies_until_it_is_far_outside() {
    let mut scene = quiet(&[]);
    scene.attach(scene.player(), "magic_knife", 1);
    let bat = dummy(&mut scene, vec2(411.0, 0.0));
    scene.play(2.5);
    assert_eq!(scene.all("knife_shot"), []);
    scene.game.world.place(bat, MIDDLE + vec2(409.0, 0.0));
    scene.step(1);
    let [knife] = scene.all("knife_shot")[..] else { panic!("a ready weapon fires at once") };
    assert_eq!(scene.stat(knife, "radius"), 4.0);
    scene.step(58);
    assert_near(scene.at(knife).x, 400.0 + 500.0 * 59.0 / 60.0, 0.01);
    scene.step(2);
    assert!(scene.world().entity(knife).is_none());
}

#[test]
fn the_aura_burns_all_that_reach_into_its_ring() {
    let around = [vec2(69.0, 0.0), vec2(0.0, -40.0), vec2(-71.0, 0.0), vec2(0.0, 93.0), vec2(-67.5, -67.5)];
    let (first, fifth) = (10.0 / 0.3, 10.0 * 1.8 * 1.6 / 0.3);
    assert_rates(damage_a_second("fire_aura", 1, &around), &[first, first, 0.0, 0.0, 0.0]);
    assert_rates(damage_a_second("fire_aura", 5, &around), &[fifth, fifth, fifth, fifth, 0.0]);
}

#[test]
fn lightning_jumps_to_three_others_that_are_near_enough() {
    for (level, each) in [(1, 25.0 / 2.0), (5, 25.0 * 2.0 * 1.6 / 2.0)] {
        // Only the first is in range, so the chain always starts there.
        let chain = in_a_row(&[505.0, 620.0, 735.0, 850.0, 965.0]);
        assert_rates(damage_a_second("lightning", level, &chain), &[each, each, each, each, 0.0]);
        assert_rates(damage_a_second("lightning", level, &in_a_row(&[505.0, 640.0])), &[each, 0.0]);
    }
    assert_rates(damage_a_second("lightning", 1, &in_a_row(&[515.0])), &[0.0]);
    let apart = damage_a_second("lightning", 1, &in_a_row(&[-200.0, 200.0]));
    assert!(apart.iter().all(|&rate| rate > 2.0), "it picks at random: {apart:?}");
}

#[test]
fn boomerangs_circle_evenly_spaced_and_hit_once_a_lap() {
    for (level, count, range, damage) in
        [(1, 1, 100.0, 12.0), (2, 1, 110.0, 14.4), (3, 2, 120.0, 16.8), (5, 3, 140.0, 21.6)]
    {
        let mut scene = quiet(&[]);
        scene.attach(scene.player(), "boomerang", level);
        scene.play(1.0);
        let offsets: Vec<_> = scene.all("boomerang_shot").into_iter().map(|shot| scene.at(shot) - MIDDLE).collect();
        assert_eq!(offsets.len(), count);
        offsets.iter().for_each(|offset| assert_near(offset.length(), range, 0.01));
        assert!(count == 1 || offsets.iter().sum::<Vec2>().length() < 0.1);
        let laps = 300.0 / (std::f32::consts::TAU * range);
        let rate = damage_a_second("boomerang", level, &in_a_row(&[range]))[0];
        assert_near(rate, damage * laps * count as f32, f64::from(damage) / 60.0);
    }
}

#[test]
fn a_boomerang_spares_an_enemy_for_its_cooldown() {
    for (level, rate) in [(1, 12.0 / 0.8), (5, 3.0 * 12.0 * 1.8 * 1.6 / 0.8)] {
        let mut scene = quiet(&[]);
        // So wide that every boomerang is always inside it.
        let giant = dummy(&mut scene, Vec2::ZERO);
        scene.set_stat(giant, "radius", 200.0);
        scene.set_stat(giant, "recoil", 0.0);
        scene.set_stat(giant, "damage", 0.0);
        scene.attach(scene.player(), "boomerang", level);
        scene.play(20.0);
        assert_near(taken(&scene, giant) / 20.0, rate, 0.02);
    }
}

#[test]
fn each_tick_of_contact_deals_a_sixtieth_and_shoves_the_enemy_away() {
    let mut scene = quiet(&[]);
    let wolf = scene.spawn("wolf", MIDDLE + vec2(25.0, 0.0));
    scene.set_stat(wolf, "speed", 0.0);
    scene.play(1.0);
    assert_eq!(scene.hp(scene.player()), 100.0 - 15.0 / 60.0);
    assert_eq!((scene.at(wolf), scene.at(scene.player())), (MIDDLE + vec2(45.0, 0.0), MIDDLE));
}

#[test]
fn waves_come_every_half_minute_in_their_sizes_from_outside_the_edges() {
    let mut scene = classic(&["night:classic.params.seconds=2000"]);
    let kinds = ["bat", "skeleton", "wolf", "boss"];
    let mut total = 0;
    for wave in 0..=40usize {
        let boss = usize::from(wave > 0 && wave % 5 == 0);
        let sizes =
            if wave < 40 { [3 + 2 * wave, wave.saturating_sub(1), wave.saturating_sub(3), boss] } else { [0; 4] };
        assert_eq!(kinds.map(|kind| scene.all(kind).len()), sizes, "wave {wave}");
        for enemy in kinds.map(|kind| scene.all(kind)).concat() {
            let outside = (scene.at(enemy) - MIDDLE).abs() - MIDDLE;
            assert_near(outside.max_element(), 50.0, 0.001);
            assert!(outside.min_element() <= 0.0);
            scene.remove(enemy);
            total += 1;
        }
        scene.step(1799);
        assert_eq!(scene.all("bat"), []);
        scene.step(1);
    }
    assert_eq!(total, 3094);
}

#[test]
fn a_kill_drops_its_xp_within_reach() {
    let mut scene = quiet(&[]);
    for (at, near) in [(vec2(100.0, 100.0), vec2(100.0, 100.0)), (vec2(-50.0, 650.0), vec2(6.0, 594.0))] {
        let wolf = scene.spawn("wolf", at);
        scene.set_stat(wolf, "speed", 0.0);
        scene.hurt(wolf, 35.0);
        scene.step(1);
        let [gem] = scene.all("gem")[..] else { panic!("one kill, one gem") };
        assert_eq!((scene.stat(gem, "xp"), scene.stat(gem, "radius")), (8.0, 6.0));
        assert!((scene.at(gem) - near).abs().max_element() <= 5.0);
        scene.remove(gem);
    }
    assert_eq!(scene.metric("kills"), 2.0);
}

#[test]
fn a_gem_flies_to_the_player_from_80_away_gaining_speed() {
    let mut scene = quiet(&[]);
    let [near, far] = [79.0, -81.0].map(|x| scene.spawn("gem", MIDDLE + vec2(x, 0.0)));
    scene.set_stat(near, "xp", 7.0);
    scene.step(1 + 12);
    assert_near(scene.at(near).x, 479.0 - (200.0 * 0.2 + 400.0 * 0.2 * 0.2 / 2.0), 1.0);
    scene.play(1.0);
    assert_eq!((scene.all("gem"), scene.at(far).x), (vec![far], 319.0));
    assert_eq!(scene.note(scene.player(), "xp"), Data::Number(7.0));
}

#[test]
fn gems_left_lying_stay_few_and_keep_all_their_xp() {
    let mut scene = quiet(&[]);
    for index in 0..20_000 {
        let bat = scene.spawn("bat", vec2((index % 800) as f32, (index % 97) as f32));
        scene.hurt(bat, 8.0);
        scene.step(u32::from(index % 200 == 199));
    }
    let gems = scene.all("gem");
    assert_eq!((gems.len(), gems.iter().map(|&gem| scene.stat(gem, "xp")).sum::<f64>()), (500, 40_000.0));
}

#[test]
fn levels_cost_what_the_rules_say() {
    let mut scene = classic(&["night:classic_waves.waves=0"]);
    for cost in [50.0, 84.0, 109.0, 142.0, 185.0, 241.0, 313.0, 407.0, 530.0, 689.0] {
        give_xp(&mut scene, cost - 1.0);
        assert!(!scene.world().paused());
        give_xp(&mut scene, 1.0);
        assert!(scene.world().paused(), "{cost}");
        pick(&mut scene, 2);
    }
    assert_eq!(scene.metric("level"), 11.0);
}

#[test]
fn one_gem_worth_three_levels_stops_time_for_three_choices_in_turn() {
    let mut scene = classic(&["night:classic_waves.waves=0"]);
    let player = scene.player();
    scene.hurt(player, 50.0);
    give_xp(&mut scene, 50.0 + 84.0 + 109.0 + 7.0);
    let stopped = scene.world().tick;
    scene.step(100);
    let kinds = cards(&scene).iter().map(|card| card.get("card").cloned().unwrap()).collect::<Vec<_>>();
    assert_eq!(kinds, ["upgrade", "weapon", "heal"].map(Data::from));

    pick(&mut scene, 0);
    assert_eq!(scene.world().attachment(scene.carried(player, "magic_knife").unwrap()).unwrap().level(), 2);
    assert_eq!(cards(&scene)[0].get("from"), Some(&Data::Number(2.0)));
    pick(&mut scene, 1);
    assert_eq!((scene.world().carried(player).len(), scene.world().tick), (2, stopped));
    pick(&mut scene, 2);
    assert_eq!((scene.hp(player), scene.note(player, "xp")), (90.0, Data::Number(7.0)));
    assert_eq!((scene.world().paused(), scene.world().tick), (false, stopped + 1));

    give_xp(&mut scene, 142.0);
    pick(&mut scene, 2);
    assert_eq!(scene.hp(player), 100.0);
}

#[test]
fn with_every_weapon_owned_the_second_card_is_another_upgrade() {
    let mut scene = classic(&["night:classic_waves.waves=0"]);
    for weapon in ["fire_aura", "lightning", "boomerang"] {
        scene.attach(scene.player(), weapon, 1);
    }
    give_xp(&mut scene, 50.0);
    let cards = cards(&scene);
    assert_eq!([cards[0].get("card"), cards[1].get("card")], [Some(&"upgrade".into()); 2]);
    assert_ne!(cards[0].get("weapon"), cards[1].get("weapon"));
}

#[test]
fn the_run_is_won_at_twenty_minutes_and_a_tie_is_a_loss() {
    for (dies, outcome) in [(false, "win"), (true, "loss")] {
        let mut scene = quiet(&[]);
        scene.step(1200 * 60 - 1);
        assert_eq!(scene.world().outcome, None);
        if dies {
            scene.hurt(scene.player(), 99.99);
            scene.spawn("bat", MIDDLE);
        }
        scene.step(1);
        assert_eq!((scene.world().outcome.as_deref(), scene.world().time()), (Some(outcome), 1200.0));
        assert_eq!(scene.world().cues.iter().any(|cue| matches!(cue, Cue::Death { .. })), dies);
    }
}

fn outcomes(level: &str) -> Vec<String> {
    let report =
        Sandbox::new().run(&["sim", "night:classic", "--runs", "6", "--bot-level", level, "--json"]).exits(0).json();
    report["runs"].as_array().unwrap().iter().map(|run| run["outcome"].as_str().unwrap().into()).collect()
}

#[test]
fn the_bot_wins_some_full_runs() {
    assert!(outcomes("normal").contains(&"win".into()));
}

#[test]
fn a_player_who_stands_still_loses() {
    assert_eq!(outcomes("idle"), ["loss"; 6]);
}
