//! Damage, intervals and modifiers against arithmetic in whole numbers, on seeded random cases.

use crate::scene::Scene;
use defs::Stat;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sim::EntityId;
use space::vec2;

fn seeds(count: u64) -> impl Iterator<Item = Pcg32> {
    (0..count).map(Pcg32::seed_from_u64)
}

/// The double nearest to so many thousandths, which is what reading it from a file gives.
fn thousandths(count: i64) -> f64 {
    count as f64 / 1000.0
}

fn is_alive(scene: &Scene, id: EntityId) -> bool {
    scene.world().entity(id).is_some_and(|entity| entity.alive())
}

fn body_with(scene: &mut Scene, hp: f64) -> EntityId {
    let body = scene.spawn("body", vec2(500.0, 500.0));
    scene.set_stat(body, "hp", hp);
    body
}

const BODY: &str = r#"Prop(id: "body", hp: 1, solid: false),"#;

#[test]
fn hits_and_healing_add_up_and_the_hit_that_takes_the_last_of_the_health_kills() {
    let mut scene = Scene::test(BODY, &[]);
    for mut rng in seeds(400) {
        let scale = 10_i64.pow(rng.random_range(3..=14));
        let full = rng.random_range(1..=scale);
        let body = body_with(&mut scene, thousandths(full));
        let mut left = full;
        for _ in 0..200 {
            let scale = 10_i64.pow(rng.random_range(0..=12));
            let amount = rng.random_range(1..=scale);
            if rng.random_bool(0.2) {
                scene.game.world.heal(body, thousandths(amount));
                left = full.min(left + amount);
            } else if amount < left {
                scene.hurt(body, thousandths(amount));
                left -= amount;
            }
            // Up to a million it reads as the very number that is on paper.
            let within = if full < 1_000_000_000 { 0.0 } else { thousandths(full) * 1e-15 };
            assert!((scene.hp(body) - thousandths(left)).abs() <= within, "{} is not {left}", scene.hp(body));
        }
        if left > 10 {
            scene.hurt(body, thousandths(left - 10));
            left = 10;
        }
        assert!(is_alive(&scene, body), "{full}");
        scene.hurt(body, thousandths(left));
        assert!(!is_alive(&scene, body), "{} is left of {full}", scene.hp(body));
    }
}

#[test]
fn equal_shares_of_the_health_kill_on_the_last_share() {
    let mut scene = Scene::test(BODY, &[]);
    for mut rng in seeds(300) {
        let scale = 10_i64.pow(rng.random_range(1..=15));
        let full = thousandths(rng.random_range(1..=scale));
        let shares = rng.random_range(1..=700);
        let percent_taken = [100.0, 50.0, 30.0, 110.0][rng.random_range(0..4)];
        let body = body_with(&mut scene, full);
        scene.set_stat(body, "damage_taken", percent_taken / 100.0);
        for share in 0..shares {
            assert!(is_alive(&scene, body), "{full} died of {share} of {shares}");
            scene.hurt(body, full / f64::from(shares) / percent_taken * 100.0);
        }
        assert!(!is_alive(&scene, body), "{} is left of {full} after {shares}", scene.hp(body));
    }
}

#[test]
fn the_smallest_hits_count_against_the_largest_health() {
    let mut scene = Scene::test(BODY, &[]);
    let body = body_with(&mut scene, 1e12);
    for _ in 0..100_000 {
        scene.hurt(body, 1e-5);
    }
    assert_eq!(scene.hp(body), 1e12 - 1.0);
}

#[test]
fn a_script_that_subtracts_tenths_from_health_ends_at_zero() {
    let drain = "return { think = function(self) self.hp -= 0.1 end }";
    let mut scene = Scene::test(r#"Prop(id: "body", hp: 100, script: "drain.luau")"#, &[("drain.luau", drain)]);
    let body = scene.spawn("body", vec2(0.0, 0.0));
    for tenths in (0..1000).rev() {
        scene.step(1);
        assert_eq!((scene.hp(body), is_alive(&scene, body)), (f64::from(tenths) / 10.0, tenths > 0));
    }
}

#[test]
fn shares_that_a_script_subtracts_kill_on_the_last_and_shares_of_what_is_left_never_do() {
    for (full, shares) in [(25_000.0, 9), (1e5, 7), (1e4, 700), (1e6, 3), (1e9, 3), (1e12, 7)] {
        let mut scene = Scene::test(BODY, &[]);
        let body = body_with(&mut scene, full);
        for _ in 0..shares {
            assert!(is_alive(&scene, body));
            let left = scene.hp(body) - full / f64::from(shares);
            scene.game.world.set_hp(body, left);
        }
        assert!(!is_alive(&scene, body), "{} is left of {full}", scene.hp(body));

        let body = body_with(&mut scene, full);
        for _ in 0..500 {
            scene.hurt(body, scene.hp(body) / 2.0);
        }
        assert!(is_alive(&scene, body) && scene.hp(body) > 0.0);
    }
}

/// How many of the times `first`, `first + interval` and so on, in thousandths of a second, have come by `tick`.
fn beats_by(tick: i64, first: i64, interval: i64) -> f64 {
    ((tick * 1000 - first * 60).div_euclid(interval * 60) + 1).max(0) as f64
}

fn random_interval(rng: &mut Pcg32) -> i64 {
    let longest = [16, 60, 700][rng.random_range(0..3)];
    rng.random_range(1..=longest)
}

const COUNTER: (&str, &str) = (
    "count.luau",
    r#"local it = {}
    function it.start(self)
        if self.params.every then self:every(self.params.every, "beat") end
        if self.params.after then self:after(self.params.after, "chain") end
    end
    function it.beat() world.add_metric("beats", 1) end
    function it.chain(self) world.add_metric("links", 1) self:after(self.params.after, "chain") end
    function it.cast(self) world.add_metric(self.id, 1) end
    function it.touch() world.add_metric("touches", 1) end
    return it"#,
);

#[test]
fn timers_cooldowns_windups_endlags_and_rehits_keep_their_rates() {
    for mut rng in seeds(25) {
        let [every, cooldown, windup, endlag, slow] = [(); 5].map(|()| random_interval(&mut rng));
        let slow = slow + 17;
        let [every_s, cooldown_s, windup_s, endlag_s, slow_s] =
            [every, cooldown, windup, endlag, slow].map(thousandths);
        let defs = format!(
            r#"Character(id: "hero", team: "a"), Action(id: "act"),
            Passive(id: "clock", script: "count.luau", params: (every: {every_s}, after: {slow_s})),
            Weapon(id: "gun", cooldown: {cooldown_s}, script: "count.luau"),
            Weapon(id: "bow", like: "gun", windup: {windup_s}),
            Ability(id: "jab", action: "act", cooldown: {cooldown_s}, windup: {windup_s}, endlag: {endlag_s}, script: "count.luau"),
            Zone(id: "pool", team: "b", rehit: {slow_s}, script: "count.luau")"#
        );
        let mut scene = Scene::test(&defs, &[COUNTER]);
        let [hero, archer] = [100.0, 500.0].map(|x| scene.spawn("hero", vec2(x, 500.0)));
        scene.spawn("pool", vec2(100.0, 500.0));
        scene.game.world.control(0, Some(hero));
        scene.input.held.push(scene.def("act"));
        for (carrier, id) in [(hero, "clock"), (hero, "gun"), (hero, "jab"), (archer, "bow")] {
            scene.attach(carrier, id, 1);
        }
        for tick in 1..=400 {
            scene.step(1);
            // Timers go off once the clock has moved on, and casts and touches before that.
            let expected = [
                beats_by(tick, every, every),
                beats_by(tick - 1, 0, cooldown),
                beats_by(tick - 1, windup, windup + cooldown),
                beats_by(tick - 1, windup, windup + cooldown.max(endlag)),
                beats_by(tick - 1, 0, slow),
            ];
            let counts = ["beats", "test:gun", "test:bow", "test:jab", "touches"].map(|name| scene.metric(name));
            assert_eq!(counts, expected, "on tick {tick} of {defs}");
            assert!((scene.metric("links") - beats_by(tick, slow, slow)).abs() <= 1.0, "on tick {tick} of {defs}");
        }
    }
}

#[test]
fn a_bot_thinks_at_its_rate() {
    for interval in [17, 25, 40, 125, 333] {
        let turns = (1..=6000).filter(|&tick| sim::is_turn(tick, thousandths(interval))).count();
        assert_eq!(turns as i64, 100_000 / interval);
    }
}

#[test]
fn a_status_has_the_same_beats_whenever_in_a_tick_it_is_given() {
    let defs = r#"Prop(id: "body", team: "a"), Shot(id: "dart", team: "b", applies: {"it": (id: "sting")}),
        Status(id: "sting", duration: 1, script: "count.luau", params: (every: 0.01))"#;
    let mut scene = Scene::test(defs, &[COUNTER]);
    let body = scene.spawn("body", vec2(500.0, 500.0));
    scene.attach(body, "sting", 1);
    scene.play(2.0);
    assert_eq!(scene.metric("beats"), 100.0);
    scene.spawn("dart", vec2(500.0, 500.0));
    scene.play(2.0);
    assert_eq!(scene.metric("beats"), 200.0);
}

#[test]
fn a_status_that_a_cast_gives_is_at_work_for_just_its_duration() {
    let defs = r#"Character(id: "hero", team: "a", hp: 1000), Zone(id: "fire", team: "b", damage: 60, continuous: true),
        Status(id: "ward", duration: 0.5, modifiers: {"damage_taken": (times: 0)}),
        Weapon(id: "warding", cooldown: 9, script: "ward.luau")"#;
    let mut scene =
        Scene::test(defs, &[("ward.luau", "return { cast = function(self) self.owner:attach('ward') end }")]);
    let hero = scene.spawn("hero", vec2(500.0, 500.0));
    scene.spawn("fire", vec2(500.0, 500.0));
    scene.attach(hero, "warding", 1);
    scene.play(2.0);
    assert_eq!(scene.hp(hero), 1000.0 - 1.5 * 60.0);
}

#[test]
fn times_that_stack_add_up() {
    let mut scene = Scene::test(&format!(r#"{BODY} Status(id: "haste", duration: 0.04, stacking: Time)"#), &[]);
    let body = body_with(&mut scene, 1.0);
    for _ in 0..100 {
        scene.attach(body, "haste", 1);
    }
    scene.play(4.0);
    assert!(scene.carried(body, "haste").is_some());
    scene.step(1);
    assert!(scene.carried(body, "haste").is_none());
}

#[test]
fn continuous_damage_is_by_the_second_whatever_the_rehit() {
    for rehit in [0.0, 0.025, 0.5, 3.0, 1e6] {
        let defs = format!(
            r#"Prop(id: "body", team: "a", hp: 1000), Zone(id: "fire", team: "b", damage: 10, continuous: true, rehit: {rehit})"#
        );
        let mut scene = Scene::test(&defs, &[]);
        let body = scene.spawn("body", vec2(500.0, 500.0));
        scene.spawn("fire", vec2(500.0, 500.0));
        scene.play(10.0);
        assert_eq!(scene.hp(body), 900.0, "{rehit}");
    }
}

/// Changes one stat through a carrier of its own for each modifier, and returns what the stat then is.
fn modify(scene: &mut Scene, body: EntityId, stat: &str, flat: f64, percent: f64, times: f64) -> f64 {
    let charm = scene.attach(body, "charm", 1);
    let index: Stat = scene.world().content.stat(stat).unwrap();
    scene.game.world.modify(charm, index, Some(defs::Modifier { flat, percent, times, of: None }));
    scene.stat(body, stat)
}

fn charms() -> Scene {
    Scene::test(&format!(r#"{BODY} Passive(id: "charm", stacking: Separate), Stat(id: "armour")"#), &[])
}

#[test]
fn modifiers_give_the_number_that_is_on_paper() {
    let mut scene = charms();
    for mut rng in seeds(1000) {
        let body = body_with(&mut scene, 1.0);
        // These are in tenths, in percent, and as a fraction over a power of ten.
        let mut sum: i64 = rng.random_range(0..10_000);
        let mut percent: i64 = 100;
        let mut times: (i64, i64) = (1, 1);
        scene.set_stat(body, "damage", sum as f64 / 10.0);
        for _ in 0..4 {
            let more: [i64; 3] = [rng.random_range(0..500), rng.random_range(-90..100), rng.random_range(0..20)];
            sum += more[0];
            percent += more[1];
            times = (times.0 * more[2], times.1 * 10);
            let value =
                modify(&mut scene, body, "damage", more[0] as f64 / 10.0, more[1] as f64, more[2] as f64 / 10.0);
            assert_eq!(value, (sum * percent.max(0) * times.0) as f64 / (1000 * times.1) as f64);
        }
    }
}

#[test]
fn another_penalty_never_raises_a_stat_nor_takes_away_its_end() {
    let mut scene = charms();
    for mut rng in seeds(600) {
        let stat = ["hp", "speed", "damage_taken", "duration", "pierce", "armour"][rng.random_range(0..6)];
        let body = body_with(&mut scene, 1.0);
        let mut before = f64::from(rng.random_range(1..100));
        scene.set_stat(body, stat, before);
        for _ in 0..8 {
            let lowest_times = if stat == "armour" { 0.0 } else { -1.0 };
            let (flat, percent, times) = match rng.random_range(0..3) {
                0 => (rng.random_range(-60.0..0.0), 0.0, 1.0),
                1 => (0.0, rng.random_range(-80.0..0.0), 1.0),
                _ => (0.0, 0.0, rng.random_range(lowest_times..1.0)),
            };
            let after = modify(&mut scene, body, stat, flat, percent, times);
            assert!(after <= before, "{stat} rose from {before} to {after}");
            assert!(after > 0.0 || !["hp", "duration", "pierce"].contains(&stat), "{stat} has no end");
            before = after;
        }
    }
}

#[test]
fn a_curse_on_all_health_neither_protects_nor_heals() {
    let curse = r#"Status(id: "curse", duration: 1, stacking: Level, modifiers: {"hp": (percent: -25)})"#;
    let mut scene = Scene::test(&format!("{BODY} {curse}"), &[]);
    let [spared, struck] = [(); 2].map(|()| body_with(&mut scene, 100.0));
    for body in [spared, struck] {
        scene.hurt(body, 90.0);
        scene.attach(body, "curse", 5);
    }
    scene.hurt(struck, 0.01);
    scene.play(2.0);
    assert_eq!((scene.hp(spared), is_alive(&scene, struck)), (10.0, false));
}

#[test]
fn check_names_the_limit_of_what_happens_once_a_tick() {
    let sandbox = crate::support::Sandbox::new();
    sandbox.pack(
        "mine",
        "",
        r#"[Zone(id: "fire", rehit: 0.005), Bot(id: "bot", every: 0.01), Zone(id: "ice", rehit: 0)]"#,
    );
    let warnings = sandbox.run(&["check", "mine"]).exits(0).stderr;
    assert_eq!(warnings.matches("is under the limit of one tick").count(), 2, "{warnings}");
}
