//! The rules that every game can lean on: shots, walls, stats, statuses, hits and offers.

use crate::scene::{Scene, assert_near};
use sim::{Attach, Data, Spawn};
use space::{Vec2, vec2};

const FIGHTERS: &str = r#"
    Character(id: "hero", team: "blue", tags: ["hero"], hp: 100, speed: 100, radius: 10),
    Enemy(id: "dummy", team: "red", hp: 100, radius: 10),"#;

/// A wall one tile thick, from x = 200 to 220 and y = 0 to 100.
const WALL: &str = r##"Patch(id: "field", tile_size: 20, legend: {'#': (solid: true, opaque: true)},
    rows: ["          #", "          #", "          #", "          #", "          #"]),"##;

fn scene(defs: &str, scripts: &[(&str, &str)]) -> Scene {
    Scene::test(&format!("{FIGHTERS}{defs}"), scripts)
}

fn fire(scene: &mut Scene, shot: &str, at: Vec2, facing: Vec2) -> sim::EntityId {
    let (def, spawn) = (scene.def(shot), Spawn { at, facing: Some(facing), ..Spawn::default() });
    scene.game.edit(|world, hooks| world.spawn(hooks, def, &spawn)).unwrap()
}

/// Runs `body` as the start of a passive that a hero carries.
#[track_caller]
fn script(defs: &str, body: &str) -> Scene {
    let source = format!("return {{ start = function(self) local hero = self.owner {body} end }}");
    let mut scene =
        scene(&format!(r#"Passive(id: "probe", script: "probe.luau"), {defs}"#), &[("probe.luau", &source)]);
    let hero = scene.spawn("hero", vec2(100.0, 50.0));
    scene.attach(hero, "probe", 1);
    assert_eq!(scene.game.faults(), []);
    scene
}

#[test]
fn a_fast_shot_hits_the_nearest_first_and_stops_at_walls() {
    let mut scene =
        scene(&format!(r#"{WALL} Shot(id: "bolt", team: "blue", damage: 1, speed: 24000, radius: 2, pierce: 2)"#), &[]);
    let open = [300.0, 150.0, 60.0].map(|x| scene.spawn("dummy", vec2(x, 300.0)));
    let walled = [150.0, 300.0].map(|x| scene.spawn("dummy", vec2(x, 50.0)));
    let grazing = scene.spawn("dummy", vec2(300.0, 111.0));
    for y in [300.0, 50.0, 101.5] {
        fire(&mut scene, "bolt", vec2(10.0, y), Vec2::X);
    }
    scene.step(1);
    assert_eq!(open.map(|dummy| scene.hp(dummy)), [100.0, 99.0, 99.0]);
    assert_eq!((walled.map(|dummy| scene.hp(dummy)), scene.hp(grazing)), ([99.0, 100.0], 100.0));
    assert_eq!(scene.all("bolt"), []);
}

#[test]
fn a_shot_that_is_not_swept_can_jump_a_body_and_one_that_wraps_comes_round() {
    let defs = r#"Shot(id: "bolt", team: "blue", damage: 1, speed: 6000, radius: 2, swept: false, edge: Wrap)"#;
    let mut scene = scene(defs, &[]);
    let [jumped, hit] = [900.0, 50.0].map(|x| scene.spawn("dummy", vec2(x, 300.0)));
    fire(&mut scene, "bolt", vec2(850.0, 300.0), Vec2::X);
    scene.step(2);
    assert_eq!((scene.hp(jumped), scene.hp(hit)), (100.0, 99.0));
}

#[test]
fn a_bouncing_shot_is_told_of_the_wall() {
    let defs =
        format!(r#"{WALL} Shot(id: "disc", speed: 600, damage: 10, radius: 5, walls: Bounce, script: "disc.luau")"#);
    let disc = "return { hit_wall = function(self, normal) assert(normal == vec(-1, 0)) self.damage *= 1.5 end }";
    let mut scene = scene(&defs, &[("disc.luau", disc)]);
    let disc = fire(&mut scene, "disc", vec2(100.0, 50.0), Vec2::X);
    scene.play(0.3);
    assert_eq!((scene.stat(disc, "damage"), scene.world().facing(disc)), (15.0, Some(-Vec2::X)));
    assert_near(scene.at(disc).x, 115.0, 0.1);
}

#[test]
fn a_dash_of_many_tiles_a_tick_stops_at_a_wall() {
    let mut scene = script(WALL, "hero:dash(vec(600, 0), 0.05)");
    scene.play(0.2);
    assert_near(scene.at(scene.all("hero")[0]).x, 190.0, 0.2);
}

#[test]
fn a_dash_that_grazes_a_corner_is_caught_by_it_and_one_that_just_clears_it_is_not() {
    let [caught, clear] = [105, 111].map(|y| {
        let mut scene = script(WALL, &format!("hero.pos = vec(100, {y}) hero:dash(vec(600, 0), 0.05)"));
        scene.play(0.2);
        scene.at(scene.all("hero")[0])
    });
    assert!(clear.distance(vec2(700.0, 111.0)) < 0.1, "{clear}");
    assert!(caught.x < 200.0 || caught.y >= 110.0, "it went through the corner, to {caught}");
}

#[test]
fn the_lighter_body_gives_way_more() {
    let mut scene = scene(r#"Enemy(id: "giant", radius: 40, mass: 9)"#, &[]);
    let (giant, dummy) = (scene.spawn("giant", vec2(500.0, 500.0)), scene.spawn("dummy", vec2(530.0, 500.0)));
    scene.play(1.0);
    assert_near(scene.at(giant).x, 498.0, 0.1);
    assert_near(scene.at(dummy).x, 548.0, 0.1);
}

#[test]
fn two_armies_and_their_fire_on_one_spot_do_not_meet_pair_by_pair() {
    let defs = r#"Enemy(id: "ours", team: "blue", tags: ["ours"], chase: "theirs", hp: 1e9, damage: 60, speed: 1),
        Enemy(id: "theirs", like: "ours", team: "red", tags: ["theirs"], chase: "ours"),
        Zone(id: "fire", team: "blue", damage: 1, rehit: 0, radius: 500)"#;
    let mut scene = scene(defs, &[]);
    for id in ["ours", "theirs", "fire"].repeat(20_000) {
        scene.spawn(id, vec2(500.0, 500.0));
    }
    scene.step(1);
    let hits = ["ours", "theirs", "fire"].map(|id| scene.world().tally(scene.def(id)).damage);
    assert!(hits.iter().all(|hits| (1e4..4e6).contains(hits)), "of 400 million pairs each: {hits:?}");
}

#[test]
fn a_chaser_makes_for_the_nearest_with_its_tag() {
    let defs =
        r#"Enemy(id: "hound", chase: "hero", speed: 60), Status(id: "scent", carrier_tags: ["hero"], duration: 1)"#;
    let mut scene = scene(defs, &[]);
    let hound = scene.spawn("hound", vec2(500.0, 500.0));
    scene.spawn("hero", vec2(900.0, 500.0));
    let decoy = scene.spawn("dummy", vec2(300.0, 500.0));
    scene.attach(decoy, "scent", 1);
    scene.play(1.0);
    assert_near(scene.at(hound).x, 440.0, 0.01);
    scene.play(2.0);
    assert_near(scene.at(hound).x, 560.0, 0.01);
}

#[test]
fn a_stat_is_base_plus_flat_times_percentages_times_multipliers() {
    let defs = r#"
        Stat(id: "luck", default: 2),
        Passive(id: "boots", modifiers: {"speed": (flat: 10, percent: 10), "luck": (times: 2), "hp": (flat: 50)}),
        Passive(id: "wind", modifiers: {"speed": (percent: 30, times: 2), "damage": (percent: 50, of: "blade")}),
        Weapon(id: "sword", tags: ["blade"], damage: 10), Weapon(id: "bow", damage: 10)"#;
    let mut scene = scene(defs, &[]);
    let hero = scene.spawn("hero", vec2(50.0, 50.0));
    scene.hurt(hero, 50.0);
    let weapons = ["sword", "bow"].map(|weapon| scene.attach(hero, weapon, 1));
    let (boots, wind) = (scene.attach(hero, "boots", 2), scene.attach(hero, "wind", 1));
    assert_eq!((scene.stat(hero, "speed"), scene.stat(hero, "luck"), scene.hp(hero)), (120.0 * 1.5 * 2.0, 8.0, 100.0));
    assert_eq!((weapons.map(|weapon| scene.stat(weapon, "damage")), scene.stat(hero, "damage")), ([15.0, 10.0], 0.0));
    scene.remove(boots);
    scene.remove(wind);
    assert_eq!((scene.stat(hero, "speed"), scene.stat(weapons[0], "damage"), scene.hp(hero)), (100.0, 10.0, 50.0));
}

#[test]
fn statuses_stack_as_they_say_and_run_out() {
    for (stacking, count, level, seconds) in
        [("Separate", 2, 2, 1.0), ("Refresh", 1, 2, 2.0), ("Level", 1, 3, 2.0), ("Time", 1, 2, 3.0)]
    {
        let mut scene = scene(&format!(r#"Status(id: "burn", duration: 2, stacking: {stacking})"#), &[]);
        let dummy = scene.spawn("dummy", vec2(50.0, 50.0));
        let first = scene.attach(dummy, "burn", 2);
        scene.play(1.0);
        scene.attach(dummy, "burn", 1);
        assert_eq!(
            (scene.world().carried(dummy).len(), scene.world().attachment(first).unwrap().level()),
            (count, level)
        );
        scene.play(seconds);
        assert!(scene.world().attachment(first).is_some(), "{stacking}");
        scene.step(1);
        assert!(scene.world().attachment(first).is_none(), "{stacking}");
    }
}

#[test]
fn an_ability_winds_up_lags_and_can_be_interrupted() {
    let defs = r#"
        Action(id: "go"),
        Ability(id: "punch", action: "go", windup: 0.5, endlag: 2, cooldown: 1, script: "punch.luau"),
        Status(id: "stun", tags: ["stun"], duration: 0.25, blocks: [Move, Cast]), Status(id: "ward", resists: ["stun"])"#;
    let mut scene =
        scene(defs, &[("punch.luau", "return { cast = function() world.set_metric('cast', world.tick) end }")]);
    let hero = scene.spawn("hero", vec2(50.0, 50.0));
    scene.game.world.control(0, Some(hero));
    scene.attach(hero, "punch", 1);
    scene.play(1.0);
    scene.input.held.push(scene.def("go"));
    scene.play(1.0);
    assert_eq!(scene.metric("cast"), 90.0);
    scene.play(2.1);
    assert_eq!(scene.metric("cast"), 240.0);

    scene.play(2.1);
    scene.input.movement = Vec2::X;
    scene.attach(hero, "stun", 1);
    scene.play(0.25);
    assert_eq!((scene.metric("cast"), scene.at(hero).x), (240.0, 50.0));
    scene.play(0.6);
    assert_eq!(scene.metric("cast"), 372.0 + 15.0 + 30.0);

    scene.attach(hero, "ward", 1);
    let stun = scene.def("stun");
    assert_eq!(scene.game.edit(|world, hooks| world.attach(hooks, hero, stun, Attach::default())), Ok(None));
}

#[test]
fn a_hit_passes_each_handler_in_order_and_carries_its_source() {
    let log = |names: &str| {
        format!(
            "local handlers = {{}} for _, name in string.split('{names}', ' ') do handlers[name] = function(self, hit)
                world.match:set('log', `{{world.match:get('log') or ''}}{{name}}={{hit.amount}} `)
                assert(hit.attacker.id == 'test:hero' and hit.weapon.id == 'test:gun' and hit.source.id == 'test:bolt')
                if string.find(name, 'before') then hit.amount *= 2 end
            end end return handlers"
        )
    };
    let defs = r#"
        Weapon(id: "gun", cooldown: 9, script: "gun.luau", behaviours: {"log": (script: "a.luau")}),
        Shot(id: "bolt", damage: 20, speed: 600),
        Patch(id: "dummy", script: "b.luau"), Patch(id: "mode", script: "c.luau")"#;
    let (a, b) = (log("before_deal dealt killed"), log("before_damage damaged died"));
    let c = log("any_before_damage any_damaged any_died");
    let gun = "return { cast = function(self) self:spawn('bolt') end }";
    let mut scene = scene(defs, &[("gun.luau", gun), ("a.luau", &a), ("b.luau", &b), ("c.luau", &c)]);
    let hero = scene.spawn("hero", vec2(50.0, 50.0));
    scene.spawn("dummy", vec2(150.0, 50.0));
    scene.attach(hero, "gun", 1);
    scene.play(1.0);
    let expected = "before_deal=20 before_damage=40 any_before_damage=80 damaged=160 dealt=160 any_damaged=160 \
        died=160 killed=160 any_died=160 ";
    assert_eq!(scene.note(scene.world().root, "log"), Data::from(expected));
    assert_eq!(scene.world().tally(scene.def("gun")), sim::Tally { damage: 100.0, kills: 1 });
}

#[test]
fn a_hit_can_be_refused_and_a_death_undone() {
    let ward = "return { before_damage = function(_, hit) return hit.amount > 10 end,
        died = function(self) self.owner.hp = 5 self:remove() end }";
    let mut scene = scene(r#"Passive(id: "ward", script: "ward.luau")"#, &[("ward.luau", ward)]);
    let hero = scene.spawn("hero", vec2(50.0, 50.0));
    scene.attach(hero, "ward", 1);
    assert_eq!([10.0, 500.0].map(|amount| scene.hurt(hero, amount)), [0.0, 100.0]);
    scene.play(0.1);
    assert_eq!(scene.hurt(hero, 10.0), 5.0);
    scene.play(0.1);
    assert_eq!(scene.all("hero"), []);
}

#[test]
fn removing_an_attachment_removes_what_it_made() {
    let mut scene = script("", "self:spawn('dummy') hero:spawn('dummy') self:modify('speed', { flat = 5 })");
    let hero = scene.all("hero")[0];
    assert_eq!((scene.all("dummy").len(), scene.stat(hero, "speed")), (2, 105.0));
    scene.remove(scene.carried(hero, "probe").unwrap());
    assert_eq!((scene.all("dummy").len(), scene.stat(hero, "speed")), (1, 100.0));
}

#[test]
fn a_script_can_lengthen_or_end_the_wait_for_an_entity_to_go() {
    let body = "world.spawn('spark') world.spawn('spark').remaining += 1 world.spawn('spark').remaining = nil";
    let mut scene = script(r#"Zone(id: "spark", duration: 1)"#, body);
    for (seconds, left) in [(0.9, 3), (0.1, 2), (0.9, 2), (0.1, 1), (9.0, 1)] {
        scene.play(seconds);
        assert_eq!(scene.all("spark").len(), left);
    }
}

#[test]
fn searches_take_any_shape_and_come_nearest_first() {
    script(
        WALL,
        "local function at(x, y, team) return world.spawn('dummy', { at = vec(x, y), team = team }) end
        local far, near, behind, friend, hidden = at(180, 50), at(130, 50), at(40, 50), at(100, 90, 'blue'), at(260, 50)
        local function finds(query, expected)
            local found = world.find(query)
            assert(#found == #expected and world.nearest(query) == expected[1], #found)
            for place, entity in found do assert(entity == expected[place]) end
        end
        finds({ side = 'foes' }, { near, behind, far, hidden })
        finds({ side = 'foes', radius = 51 }, { near, behind })
        finds({ side = 'allies', except = { hero } }, { friend })
        finds({ id = 'dummy', radius = 100, arc = 1 }, { near, far })
        finds({ side = 'foes', to = vec(999, 50) }, { near, far, hidden })
        finds({ side = 'foes', seen = true }, { near, behind, far })
        finds({ tag = 'hero', of = far }, { hero })
        assert(world.ray(hero.pos, hidden.pos).at.x < 200.1 and hero:sees(far) and not hero:sees(hidden))
        far.visibility = 'allies'
        assert(not hero:sees(far) and near:sees(far))",
    );
}

#[test]
fn another_script_can_edit_an_offer_and_a_timer_can_be_cancelled() {
    let rules = "local rules = {}
        function rules.start(self) self:every(0.5, 'ask', { 10, 20 }) end
        function rules.ask(self, options) world.seats[1]:offer('take', { options = options, kind = 'gift' }) end
        function rules.take(self, seat, option) world.add_metric('taken', option) self:cancel('ask') end
        return rules";
    let extra =
        "return { before_offer = function(self, seat, offer) table.insert(offer.options, self.params.gift) end }";
    let defs =
        r#"Patch(id: "mode", script: "rules.luau", behaviours: {"x": (script: "extra.luau", params: (gift: 99))})"#;
    let mut scene = scene(defs, &[("rules.luau", rules), ("extra.luau", extra)]);
    scene.play(1.0);
    for answer in [3, 2] {
        assert_eq!(scene.world().seats[0].offers().len(), 2);
        scene.input.answer = Some(sim::Answer::pending(answer));
        scene.play(0.1);
    }
    scene.play(2.0);
    assert_eq!((scene.metric("taken"), scene.world().seats[0].offers().len()), (99.0, 1));
}
