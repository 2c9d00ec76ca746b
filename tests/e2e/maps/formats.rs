//! One map, in each form that Tiled saves.

use super::*;
use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{
    Compression,
    read::{GzEncoder, ZlibEncoder},
};
use serde_json::json;
use std::io::Read;

const GIDS: [u32; 4] = [2, 0, 1, 0x8000_0002];

fn packed(compression: &str) -> String {
    let plain: Vec<u8> = GIDS.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut reader: Box<dyn Read> = match compression {
        "zlib" => Box::new(ZlibEncoder::new(&*plain, Compression::default())),
        "gzip" => Box::new(GzEncoder::new(&*plain, Compression::default())),
        // The header of a frame of sixteen bytes, and that of one block which is stored as it is.
        "zstd" => Box::new([0x28, 0xb5, 0x2f, 0xfd, 0x20, 16, 16 << 3 | 1, 0, 0].chain(&*plain)),
        _ => Box::new(&*plain),
    };
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    BASE64_STANDARD.encode(bytes)
}

#[track_caller]
fn assert_loads(town: &Town) {
    let scene = town.play();
    assert_eq!(scene.walls(), ["#", " #"]);
    assert_eq!(scene.world().map.layers().get(0, ivec2(1, 1)).flips(), defs::tilemap::Cell::HORIZONTAL);
}

fn json_map(tileset: serde_json::Value, layer: serde_json::Value) -> String {
    let map = json!({
        "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8,
        "tilesets": [tileset], "layers": [layer],
    });
    map.to_string()
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let town = Town::new("", "");
    let of_xml = |data: &str| tmx(&format!(r#"<layer name="only" width="2" height="2">{data}</layer>"#));
    let of_json = |layer| json_map(json!({"firstgid": 1, "source": "set.tsx"}), layer);
    let mut maps = vec![
        of_xml(r#"<data><tile gid="2"/><tile/><tile gid="1"/><tile gid="2147483650"/></data>"#),
        format!("\u{feff}{}", of_xml("<data encoding=\"csv\">\n2,0,\n1,2147483650\n</data>").replace('\n', "\r\n")),
        of_json(json!({"width": 2, "height": 2, "data": GIDS})),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = packed(compression);
        maps.push(of_xml(&format!("<data encoding=\"base64\" compression=\"{compression}\">\n  {data}\n </data>")));
        maps.push(of_json(json!({"width": 2, "height": 2, "compression": compression, "data": data})));
    }
    for map in maps {
        town.write("town.tmx", map);
        assert_loads(&town);
    }
}

#[test]
fn json_tilesets_load_old_or_new_and_embedded_or_not() {
    let town = Town::new("", r#"Patch(id: "town", file: "maps/town.tmj")"#);
    let layer = json!({"type": "tilelayer", "width": 2, "height": 2, "data": GIDS});
    let solid = json!([{"name": "solid", "type": "bool", "value": true}]);
    let forms = [
        json!({"image": "../sheet.png", "tiles": [{"id": 1, "properties": solid}]}),
        json!({"image": "../sheet.png", "tiles": {"1": {"type": "wall"}}, "tileproperties": {"1": {"solid": "true"}}}),
        json!({"tiles": [{"id": 0, "image": "../sheet.png"}, {"id": 1, "image": "../sheet.png", "properties": solid}]}),
    ];
    for mut tileset in forms {
        for (field, value) in [("firstgid", 1), ("tilewidth", 8), ("tileheight", 8)] {
            tileset[field] = value.into();
        }
        town.write("maps/set.tsj", tileset.to_string());
        for listed in [tileset, json!({"firstgid": 1, "source": "set.tsj"})] {
            town.write("maps/town.tmj", json_map(listed, layer.clone()));
            assert_loads(&town);
        }
    }
}

#[test]
fn a_map_plays_from_a_zip_and_from_the_files_that_a_replay_keeps() {
    let town = Town::new(&tmx(&plain_layer("only", &[2, 0, 0, 0, 0, 0, 0, 0, 1, GIDS[3]])), "");
    town.move_into_zip();
    assert_loads(&town);

    let library = defs::Library::open(&town.sources());
    let hash = library.content(Some("test:mode")).unwrap().hash;
    assert_eq!(Scene::of(&library.bundle().sources(), "test:mode").world().content.hash, hash);
}

#[test]
fn each_file_of_a_map_is_part_of_the_content() {
    let town = Town::new(&tmx(""), "");
    let before = town.play();
    town.write("town.tmx", tmx(&plain_layer("only", &[1])));
    town.write("set.tsx", TILESET.replace("mud", "bog"));
    town.write("sheet.png", png(64, 8, |_, _| [9; 4]));
    let [before, after] = [before, town.play()].map(|scene| scene.world().content.clone());
    assert_ne!(before.hash, after.hash);
    assert_eq!(before.diff(&after), ["test/set.tsx changed", "test/sheet.png changed", "test/town.tmx changed"]);
}

#[test]
fn a_colour_and_an_object_in_a_class_are_the_same_in_json_and_xml() {
    let xml = tmx(r##"<objectgroup><object id="1" type="rat" x="4" y="4"><properties>
        <property name="aura" type="class" propertytype="Aura"><properties>
            <property name="glow" type="color" value="#80ff0000"/><property name="on" type="object" value="7"/>
            <property name="word" value="#80ff0000"/>
            <property name="edge" type="class" propertytype="Edge"><properties>
                <property name="ink" type="color" value="#400000ff"/>
            </properties></property>
        </properties></property>
    </properties></object></objectgroup>"##);
    let aura = json!({"glow": "#80ff0000", "on": 7, "word": "#80ff0000", "edge": {"ink": "#400000ff"}});
    let properties = json!([{"name": "aura", "type": "class", "propertytype": "Aura", "value": aura}]);
    let objects = json!({"objects": [{"id": 1, "type": "rat", "x": 4, "y": 4, "properties": properties}]});
    let project = json!({"propertyTypes": [
        {"name": "Edge", "members": [{"name": "ink", "type": "color", "value": ""}]},
        {"name": "Aura", "members": [
            {"name": "glow", "type": "color", "value": ""},
            {"name": "on", "type": "object", "value": 0},
            {"name": "word", "type": "string", "value": ""},
            {"name": "edge", "type": "class", "propertyType": "Edge", "value": {}},
            {"name": "halo", "type": "class", "propertyType": "Edge", "value": {"ink": "#2000ff00"}},
        ]},
    ]});
    for map in [xml, json_map(json!({"firstgid": 1, "source": "set.tsx"}), objects)] {
        let town = Town::new(&map, r#"Enemy(id: "rat", radius: 1)"#);
        town.write("game.tiled-project", project.to_string());
        let scene = town.play();
        let aura = &scene.world().map.tilemap().objects[0].properties["aura"];
        let expected = json!({
            "glow": "#ff000080", "on": "7", "word": "#80ff0000", "edge": {"ink": "#0000ff40"}, "halo": {"ink": "#00ff0020"},
        });
        assert_eq!(json!(aura), expected);
        assert!(town.check(0).contains("it refers to object 7, which is not on the map"));
    }
}
