//! The objects on a map: those that are spawned, and those that scripts read.

use super::*;
use crate::state::through_bytes;
use sim::Data;

const RAT: &str = r#"Enemy(id: "rat", hp: 5, radius: 1)"#;

fn objects(list: &str) -> String {
    tmx(&format!(r#"<objectgroup name="things">{list}</objectgroup>"#))
}

#[test]
fn an_entity_is_spawned_with_its_stats_its_team_and_its_data() {
    let list = r##"<object id="1" type="rat" x="8" y="16" width="16" height="8" rotation="90"><properties>
        <property name="hp" value="40"/><property name="team" value="vermin"/>
        <property name="glow" type="color" value="#80ff0000"/><property name="note">two
lines &amp; more</property>
    </properties></object>"##;
    let scene = Town::new(&objects(list), RAT).play();
    let [rat] = scene.all("rat")[..] else { panic!("there is one rat") };
    assert!(scene.at(rat).abs_diff_eq(vec2(4.0, 24.0), 0.001));
    assert!(scene.world().facing(rat).unwrap().abs_diff_eq(Vec2::Y, 0.001));
    assert_eq!(scene.hp(rat), 40.0);
    assert_eq!(&**scene.world().teams.name(scene.world().team_of(rat.into()).unwrap()), "vermin");
    assert_eq!([scene.note(rat, "glow"), scene.note(rat, "note")], ["#ff000080", "two\nlines & more"].map(Data::from));
}

#[test]
fn an_object_takes_what_it_leaves_out_from_its_template_and_its_tile() {
    let list = format!(
        r#"<object id="1" template="kit/rat.tx" x="8" y="16"/>
        <object id="2" template="kit/rat.tx" x="24" y="16">{}</object>"#,
        property("hp", "int", "9")
    );
    let town = Town::new(&objects(&list), RAT);
    // A speed of 150 would be refused of ground.
    let tile = format!(r#"<tile id="1" type="rat">{}</tile>"#, property("speed", "int", "150"));
    let tileset = r#"<tileset name="kit" tilewidth="8" tileheight="8"><image source="../sheet.png"/>"#;
    town.write("kit/kit.tsx", format!("{tileset}{tile}</tileset>"));
    let object = format!(r#"<object gid="2" width="8" height="8">{}</object>"#, property("hp", "int", "7"));
    town.write("kit/rat.tx", format!(r#"<template><tileset firstgid="1" source="kit.tsx"/>{object}</template>"#));
    let scene = town.play();
    let rats: Vec<_> =
        scene.all("rat").into_iter().map(|id| (scene.at(id), scene.hp(id), scene.stat(id, "speed"))).collect();
    assert_eq!(rats, [(vec2(12.0, 12.0), 7.0, 150.0), (vec2(28.0, 12.0), 9.0, 150.0)]);
}

#[test]
fn scripts_read_every_object_and_follow_references() {
    let list = format!(
        r#"<object id="1" name="lever" type="guard" x="8" y="8">{}</object>
        <object id="2" type="rat" x="16" y="8"><point/></object>
        <object id="3" name="round" type="patrol" x="8" y="32"><polyline points="0,0 16,8"/></object>
        <object id="4" x="0" y="0" width="16" height="8"><text>Keep out</text></object>"#,
        property("watches", "object", "2")
    );
    let map = objects(&list).replace("<objectgroup", &(property("music", "string", "calm") + "<objectgroup"));
    let town = Town::new(&map, &format!(r#"{RAT}, Prop(id: "guard", script: "guard.luau")"#));
    let guard = "return { start = function(self) self:set('found', world.objects({ id = self:get('watches') })[1].entity) end }";
    town.write("guard.luau", guard);
    let test = r#"test.case("objects", { mode = "mode" }, function()
        test.equal(#world.objects(), 4)
        test.equal(#world.objects({ layer = "things", class = "rat" }), 1)
        test.equal(#world.objects({ id = "9" }), 0)
        local guard, rat = world.objects()[1].entity, world.objects()[2].entity
        test.equal(guard:get("found"), rat)
        test.equal(world.objects({ entity = guard })[1].name, "lever")
        local round = world.objects({ name = "round" })[1]
        test.equal({ round.shape, round.class, round.pos, round.points }, { "polyline", "patrol", vec(8, 32), { vec(8, 32), vec(24, 40) } })
        test.equal(world.objects({ id = "4" })[1].properties, { text = "Keep out" })
        test.equal(content.get(world.map).properties.music, "calm")
        rat:remove()
        test.equal(world.objects({ id = "2" })[1].entity, nil)
    end)"#;
    town.write("objects.test.luau", test);
    assert_eq!(town.0.run(&["test", "test", "--json"]).exits(0).json()["passed"], 1);
}

fn rat(id: u32, x: u32) -> String {
    format!(r#"<object id="{id}" type="rat" x="{x}" y="8"/>"#)
}

#[test]
fn saving_spawns_moves_and_removes_only_what_was_edited() {
    let town = Town::new(&objects(&[rat(1, 8), rat(2, 16), rat(3, 24), rat(4, 32)].concat()), RAT);
    let mut scene = town.play();
    let before = scene.all("rat");
    scene.hurt(before[0], 2.0);
    scene.remove(before[1]);
    scene.game = through_bytes(&scene.game);

    town.write("town.tmx", objects(&[rat(1, 8), rat(2, 16), rat(3, 48), rat(5, 56)].concat()));
    scene.reload(&town.sources());
    let mut rats: Vec<_> =
        scene.all("rat").into_iter().map(|id| (scene.at(id).x as u32, scene.hp(id) as u32)).collect();
    rats.sort_unstable();
    assert_eq!(rats, [(8, 3), (48, 5), (56, 5)]);
}

#[test]
fn saving_never_takes_away_what_a_seat_controls() {
    let town = Town::new(&objects(&rat(1, 8)), RAT);
    let mut scene = town.play();
    let rats = scene.all("rat");
    scene.game.world.control(0, Some(rats[0]));
    for list in [rat(1, 40), String::new()] {
        town.write("town.tmx", objects(&list));
        scene.reload(&town.sources());
        assert_eq!((scene.all("rat"), scene.player()), (rats.clone(), rats[0]));
    }
}

#[test]
fn an_object_takes_the_members_of_its_class_and_an_empty_team_is_none() {
    let town = Town::new(&objects(&rat(1, 8)), r#"Enemy(id: "rat", team: "vermin", radius: 1)"#);
    let project = serde_json::json!({"propertyTypes": [
        {"name": "Loot", "members": [{"name": "gold", "type": "int", "value": 5}]},
        {"name": "rat", "members": [
            {"name": "team", "type": "string", "value": ""},
            {"name": "loot", "type": "class", "propertyType": "Loot", "value": {}},
        ]},
    ]});
    town.write("game.tiled-project", project.to_string());
    let scene = town.play();
    let rat = scene.all("rat")[0];
    assert_eq!(&**scene.world().teams.name(scene.world().team_of(rat.into()).unwrap()), "vermin");
    assert_eq!(scene.note(rat, "loot").get("gold"), Some(&Data::Number(5.0)));
}

#[test]
fn all_stays_in_place_when_an_infinite_map_grows_to_the_left() {
    let map = |chunks: &[i32]| {
        let chunk = |x| format!(r#"<chunk x="{x}" y="0" width="2" height="1">2,2</chunk>"#);
        let chunks: String = chunks.iter().map(chunk).collect();
        let body = format!(
            r#"<layer name="walls"><data encoding="csv">{chunks}</data></layer><objectgroup>{}</objectgroup>"#,
            rat(1, 40)
        );
        tmx(&body).replace("<map ", r#"<map infinite="1" "#)
    };
    let town = Town::new(&map(&[0]), RAT);
    let mut scene = town.play();
    let rats = scene.all("rat");
    scene.lay(0, " ", None);
    town.write("town.tmx", map(&[-16, 0]));
    scene.reload(&town.sources());
    assert_eq!((scene.all("rat"), scene.at(rats[0])), (rats, vec2(168.0, 8.0)));
    assert_eq!((scene.world().map.size(), scene.walls()), (vec2(256.0, 128.0), vec![format!("##{:>16}", "#")]));
}

#[test]
fn a_map_that_is_moved_to_spawns_its_objects_and_scales_with_its_tiles() {
    let defs = format!(r#"{RAT}, Map(id: "large", like: "town", tile_size: 32)"#);
    let mut scene = Town::new(&objects(&rat(1, 16)), &defs).play();
    let large = scene.def("large");
    scene.game.world.set_map(large, sim::MapChange::default()).unwrap();
    scene.step(1);
    let [rat] = scene.all("rat")[..] else { panic!("only the new map's rat is left") };
    assert_eq!((scene.world().map.size(), scene.at(rat)), (vec2(256.0, 256.0), vec2(64.0, 32.0)));
}

#[test]
fn an_object_in_ron_makes_walls_as_a_shape_in_tiled_does() {
    let defs = r#"Prop(id: "post", radius: 1), Patch(id: "town", objects: {
        "fence": (at: (20, 12), size: (24, 8), properties: {"solid": true}),
        "gap": (at: (4, 4), properties: {"solid": false}),
        "post": (class: "post", at: (60, 4), properties: {"solid": true}),
    })"#;
    let mut scene = Town::new(&tmx(&plain_layer("walls", &[2, 2])), defs).play();
    assert_eq!(scene.walls(), [" #", " ###"]);
    scene.game.world.lay_tile(ivec2(2, 1), " ", None).unwrap();
    scene.game = through_bytes(&scene.game);
    assert_eq!(scene.walls(), [" #", " # #"]);
}
