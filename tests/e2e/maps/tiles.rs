//! What tiles do to bodies, and how scripts read and change them.

use super::*;
use crate::state::through_bytes;

const TURNED: u32 = 0xa000_0000;

#[test]
fn the_topmost_tile_that_says_anything_decides_and_only_a_bridge_opens_a_wall() {
    let lower = plain_layer("lower", &[1, 2, 2, 2, 5, 5, 7, 1]);
    let upper = plain_layer("upper", &[8, 8, 5, 6, 8, 2, 0, 5]);
    let scene = Town::new(&tmx(&(lower + &upper)), "").play();
    assert_eq!(scene.walls(), [" ##  ##"]);
    let opaque: Vec<_> = (0..8).filter(|&x| scene.tile(x, 0).opaque).collect();
    assert_eq!(opaque, [1, 2, 3, 5]);
    let kind = |x| &scene.world().map.tilemap().kinds[usize::from(scene.tile(x, 0).kind)];
    assert_eq!([0, 4, 7].map(|x| (kind(x).speed, kind(x).cost)), [(1.0, 1.0), (0.5, 3.0), (0.5, 3.0)]);
    assert_eq!(kind(4).speeds["flier"], 1.0);
}

#[test]
fn mud_slows_a_walker_and_not_a_flier() {
    let defs = r#"Enemy(id: "walker", chase: "bait", speed: 20, radius: 2, solid: false),
        Enemy(id: "bird", like: "walker", tags: ["flier"]), Prop(id: "bait", tags: ["bait"], radius: 1)"#;
    let mut scene = Town::new(&tmx(&plain_layer("mud", &[5; 64])), defs).play();
    scene.spawn("bait", middle(7, 3));
    let [walker, bird] = ["walker", "bird"].map(|id| scene.spawn(id, middle(0, 3)));
    scene.play(1.0);
    crate::scene::assert_near(scene.at(walker).x, 4.0 + 10.0, 1.0);
    crate::scene::assert_near(scene.at(bird).x, 4.0 + 20.0, 1.5);
}

#[test]
fn a_layer_or_a_group_speaks_for_its_tiles_even_when_hidden() {
    let solid = property("solid", "bool", "true");
    let body = [
        layer("hidden", r#"visible="0""#, &solid, &[1, 6]),
        format!(r#"<group name="all">{solid}{}</group>"#, plain_layer("inner", &[0, 0, 8])),
        plain_layer("Collision", &[0, 0, 0, 0, 1]),
        layer("moved", r#"offsetx="16" offsety="7""#, "", &[0, 0, 0, 0, 2]),
    ];
    assert_eq!(Town::new(&tmx(&body.concat()), "").play().walls(), ["# # #", "      #"]);
}

#[test]
fn shapes_make_walls_of_the_cells_that_they_cover_or_lie_along() {
    let shapes = format!(
        r#"<objectgroup name="Collisions">
            <object id="1" x="1" y="1" width="14" height="14"/>
            <object id="2" x="25" y="0" width="1" height="16"/>
            <object id="3" x="64" y="0" width="16" height="8" rotation="90"/>
            <object id="4" x="0" y="24"><polygon points="0,0 25,0 0,25"/></object>
            <object id="5" x="36" y="28"><polyline points="0,0 24,0 24,8"/></object>
            <object id="6" x="8" y="8" width="8" height="8">{}</object>
        </objectgroup>
        <objectgroup name="things">
            <object id="7" gid="7" x="0" y="64"/>
            <object id="8" x="16" y="56" width="16" height="8">{}</object>
            <object id="9" x="32" y="56"><polyline points="0,0 24,0"/>{}</object>
        </objectgroup>"#,
        property("solid", "bool", "false"),
        property("solid", "bool", "true"),
        property("speed", "int", "500"),
    );
    let town = Town::new(&tmx(&shapes), "");
    assert_eq!(town.play().walls(), ["## #   #", "#  #   #", "", "### ####", "##     #", "#", "", "# ##"]);
    assert_eq!(town.check(0), "");
}

#[test]
fn the_classes_of_a_project_give_their_defaults() {
    let town = Town::new(&tmx(&plain_layer("only", &[4, 1])), "");
    let members = r#"[{"name": "solid", "type": "bool", "value": true}]"#;
    town.write(
        "game.tiled-project",
        format!(r#"{{"propertyTypes": [{{"name": "door_open", "members": {members}}}]}}"#),
    );
    assert_eq!(town.play().walls(), ["#"]);
}

#[test]
fn a_property_of_a_class_has_the_members_that_it_leaves_out_and_a_layer_adds_its_own() {
    let speeds = r#"<properties><property name="speeds" type="class" propertytype="Speeds">
        <properties><property name="swimmer" type="float" value="2"/></properties>
    </property></properties>"#;
    let town = Town::new(&tmx(&layer("only", "", speeds, &[1, 5])), "");
    let members = r#"[{"name": "swimmer", "value": 1}, {"name": "flier", "value": 3}]"#;
    town.write("game.tiled-project", format!(r#"{{"propertyTypes": [{{"name": "Speeds", "members": {members}}}]}}"#));
    let scene = town.play();
    let speeds = |x| &scene.world().map.tilemap().kinds[usize::from(scene.tile(x, 0).kind)].speeds;
    assert_eq!([0, 1].map(|x| (speeds(x)["swimmer"], speeds(x)["flier"])), [(2.0, 3.0), (2.0, 1.0)]);
}

#[test]
fn a_tileset_takes_the_defaults_of_its_class() {
    let town = Town::new(&tmx(&plain_layer("only", &[1, 6, 8])), "");
    town.write("set.tsx", TILESET.replace("<tileset ", r#"<tileset class="Walls" "#));
    let members = r#"[{"name": "solid", "type": "bool", "value": true}]"#;
    town.write("game.tiled-project", format!(r#"{{"propertyTypes": [{{"name": "Walls", "members": {members}}}]}}"#));
    assert_eq!(town.play().walls(), ["# #"]);
}

#[test]
fn a_painted_tile_is_a_wall_though_an_entity_has_its_class_as_an_id() {
    let scene = Town::new(&tmx(&plain_layer("only", &[2, 1, 3])), r#"Prop(id: "wall"), Prop(id: "door")"#).play();
    assert_eq!((scene.walls(), scene.tile(0, 0).opaque), (vec!["# #".into()], true));
}

#[test]
fn the_thin_parts_of_a_polygon_leave_no_gap() {
    // A post of one cell, with an arm to the right and an arm downwards that cover no cell's middle.
    let polygon = r#"<object id="1"><polygon points="0,0 32,0 32,2 8,2 8,8 2,8 2,24 0,24"/></object>"#;
    let town = Town::new(&tmx(&format!(r#"<objectgroup name="Collision">{polygon}</objectgroup>"#)), "");
    assert_eq!(town.play().walls(), ["####", "#", "#"]);
}

#[test]
fn oblong_tiles_are_split_into_squares() {
    let map = tmx(&plain_layer("only", &[0, 2])).replace(r#"tilewidth="8""#, r#"tilewidth="16""#);
    let mut scene = Town::new(&map, "").play();
    assert_eq!((scene.world().map.size(), scene.walls()), (vec2(128.0, 64.0), vec!["  ##".into()]));
    scene.lay(3, " ", None);
    scene.lay(4, "wall", None);
    assert_eq!(scene.walls(), ["    ##"]);
}

fn house() -> String {
    let collision = layer("Collision", r#"visible="0""#, "", &[0, 0, 1, 1]);
    tmx(&[plain_layer("floor", &[1; 8]), plain_layer("walls", &[3 | TURNED, 2, 2, 8]), collision].concat())
}

#[test]
fn a_door_opens_and_shuts_over_its_floor() {
    let mut scene = Town::new(&house(), "").play();
    let door = |scene: &Scene| scene.world().map.layers().get(1, ivec2(0, 0));
    let shut = door(&scene);
    assert_eq!(
        [scene.name_at(0, None), scene.name_at(5, None), scene.name_at(5, Some("floor"))],
        ["door", " ", "set:0"]
    );

    scene.lay(0, " ", None);
    assert_eq!([scene.name_at(0, None), scene.name_at(0, Some("floor"))], [" ", "set:0"]);
    scene.lay(0, "door_open", None);
    assert_eq!((scene.name_at(0, Some("walls")), door(&scene).flips()), ("door_open", shut.flips()));
    assert_eq!(scene.walls(), [" ###"]);
    scene.lay(0, "door", None);
    assert_eq!((door(&scene), scene.walls()), (shut, vec!["####".into()]));
}

#[test]
fn a_door_is_found_under_a_collision_layer_and_opens_in_a_solid_one() {
    let walls = layer("walls", "", &property("solid", "bool", "true"), &[3 | TURNED]);
    let mut scene = Town::new(&tmx(&(walls + &layer("Collision", r#"visible="0""#, "", &[1]))), "").play();
    let flips = scene.world().map.layers().get(0, ivec2(0, 0)).flips();
    assert_eq!(scene.name_at(0, None), "door");
    scene.lay(0, "door_open", None);
    assert_eq!((scene.name_at(0, None), scene.tile(0, 0).solid), ("door_open", false));
    assert_eq!(scene.world().map.layers().get(2, ivec2(0, 0)).flips(), flips);
}

#[test]
fn a_secret_wall_goes_from_every_layer_and_comes_back() {
    let mut scene = Town::new(&house(), "").play();
    let was = scene.name_at(2, None).to_owned();
    scene.lay(2, " ", None);
    scene.lay(3, "mud", None);
    assert_eq!(scene.walls(), ["##"]);
    assert_eq!([scene.name_at(2, Some("walls")), scene.name_at(3, Some("walls"))], [" ", "set:7"]);
    assert_eq!(scene.name_at(3, None), "mud");
    scene.lay(2, &was, None);
    assert_eq!((scene.name_at(2, Some("walls")), scene.walls()), ("wall", vec!["###".into()]));
}

#[test]
fn a_tile_of_a_legend_is_laid_on_a_tiled_map_and_taken_away() {
    let mut scene = Town::new(&house(), "Patch(all: Map, legend: {'≈': (solid: true)})").play();
    scene.lay(6, "≈", None);
    assert_eq!((scene.name_at(6, None), scene.walls()), ("≈", vec!["####  #".into()]));
    scene.lay(6, " ", None);
    assert_eq!((scene.name_at(6, Some("floor")), scene.walls()), ("set:0", vec!["####".into()]));
    let mut refusal = |name, layer| scene.game.world.lay_tile(ivec2(0, 0), name, layer).unwrap_err().to_string();
    assert_eq!(refusal("dor", None), "`dor` is not in the map's legend or its tilesets");
    assert_eq!(refusal("door", Some("roof")), "`roof` is not a layer of the map");
}

#[test]
fn what_scripts_lay_is_in_the_saved_state() {
    let defs = r#"Patch(id: "mode", script: "rules.luau"), Patch(id: "town", legend: {'x': (solid: true)})"#;
    let town = Town::new(&house(), defs);
    let rules = r#"return { think = function()
        local names = { " ", "x", "wall", "door", "door_open", "set:7" }
        local at = vec(random.integer(0, 63), random.integer(0, 15))
        world.set_tile(at, random.pick(names), if world.tick % 3 == 0 then "walls" else nil)
        world.add_metric(world.tile(vec(random.integer(0, 63), 4)), 1)
    end }"#;
    town.write("rules.luau", rules);
    let mut scene = town.play();
    scene.play(1.0);
    let restored = through_bytes(&scene.game);
    let cells = |world: &sim::World| -> Vec<_> {
        (0..4 * 64).map(|place| world.map.layers().get(place as usize / 64, ivec2(place % 8, place / 8 % 8))).collect()
    };
    assert_ne!(cells(scene.world()), cells(town.play().world()));
    assert_eq!(cells(&restored.world), cells(scene.world()));
    assert_eq!(restored.hash(), scene.game.hash());
}

#[test]
fn saving_keeps_what_scripts_laid_except_where_the_artist_has_painted() {
    let town = Town::new(&tmx(&plain_layer("walls", &[2, 2, 2])), "");
    let mut scene = town.play();
    scene.lay(0, " ", None);
    scene.lay(1, " ", None);
    town.write("town.tmx", tmx(&(plain_layer("new", &[1]) + &plain_layer("walls", &[2, 3, 0, 0, 4, 2]))));
    scene.reload(&town.sources());
    assert_eq!(scene.walls(), [" #   #"]);

    let solid_when_open = format!(r#"class="door_open">{}</tile>"#, property("solid", "bool", "true"));
    town.write("set.tsx", TILESET.replace(r#"class="door_open"/>"#, &solid_when_open));
    scene.reload(&town.sources());
    assert_eq!(scene.walls(), [" #  ##"]);
}

#[test]
fn layers_in_ron_follow_the_same_rules() {
    let map = r#"Patch(id: "mode", map: "river"), Map(
        id: "river", rows: ["~~~ "], legend: {'~': (solid: true), '=': (solid: false), '*': (speed: 0.5), '^': ()},
        layers: [(name: "top", rows: ["=*"]), (name: "roof", depth: Over, rows: ["^^^^^", "^"])],
    )"#;
    let scene = Scene::test(map, &[]);
    assert_eq!((scene.world().map.size(), scene.walls()), (vec2(200.0, 80.0), vec![" ##".into()]));
    assert_eq!([0, 1, 2, 3].map(|x| scene.name_at(x, None)), ["=", "*", "~", " "]);
    assert_eq!([scene.name_at(0, Some("rows")), scene.name_at(0, Some("roof"))], ["~", "^"]);
}
