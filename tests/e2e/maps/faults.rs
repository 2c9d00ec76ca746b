//! Maps that are damaged, too large or mistaken.

use super::*;
use crate::fuzz::mutate::NUMBERS;
use defs::Library;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

/// The first error in `town`, on one line with its place.
#[track_caller]
fn refusal(town: &Town) -> String {
    let loaded = Library::open(&town.sources()).load(Some("test:mode"));
    loaded.diagnostics.errors().next().expect("it is refused").to_string()
}

#[test]
fn each_fault_is_refused_by_name_with_its_file() {
    let good = tmx(&plain_layer("only", &[1]));
    let data =
        |attributes: &str, text: &str| tmx(&format!(r#"<layer name="bad"><data {attributes}>{text}</data></layer>"#));
    let object = |text: &str| tmx(&format!("<objectgroup>{text}</objectgroup>"));
    let far_apart =
        r#"<chunk x="0" y="0" width="1" height="1">1</chunk><chunk x="9000" y="0" width="1" height="1">1</chunk>"#;
    let speeds: String = (0..17).map(|tag| format!(r#"<property name="speeds.tag{tag}" value="1"/>"#)).collect();
    let cases = [
        (
            tmx(&layer("bad", "", &format!("<properties>{speeds}</properties>"), &[])),
            "the layer `bad`: `speeds` names more than the limit of 16",
        ),
        (good.replace("orthogonal", "isometric"), "is isometric, and only orthogonal maps"),
        (String::new(), "it is empty"),
        (good.replace("</map>", ""), "ends too soon"),
        (good[..good.len() / 2].into(), "tag not closed"),
        (TILESET.into(), "it holds a <tileset>"),
        (r#"{"orientation": "orthogonal", "width": -1"#.into(), "can't be read as a Tiled map"),
        (good.replace("set.tsx", "sets.tsx"), "there is no file `sets.tsx`"),
        (good.replace("set.tsx", "../../art/set.tsx"), "leads out of the pack"),
        (good.replacen(r#"width="8""#, r#"width="4000000000""#, 1), "past the limit of 1024 × 1024"),
        (good.replace(r#"tilewidth="8""#, r#"tilewidth="0""#), "tiles must be from 1 to"),
        (tmx(&plain_layer("bad", &[0, 9])), "the layer `bad`, at 1, 0: the tileset `set` has no tile 8"),
        (data(r#"encoding="csv""#, "1,2"), "it has 2 cells, but its size calls for 64"),
        (data(r#"encoding="csv""#, "1,x"), "`x` is not a tile's number"),
        (data(r#"encoding="base64" compression="zlib""#, "AAAA"), "its zlib data is damaged"),
        (data(r#"encoding="base64" compression="zstd""#, "AAAA"), "its zstd data is damaged"),
        (
            data(r#"encoding="csv""#, r#"<chunk x="0" y="0" width="99999" height="99999">1</chunk>"#),
            "cells in all its layers",
        ),
        (
            data(r#"encoding="csv""#, far_apart).replace("<map ", r#"<map infinite="1" "#),
            "9008 × 16 tiles, past the limit",
        ),
        (tmx(&"<group>".repeat(100_000)), "nests past the limit of 64"),
        (tmx(&"<objectgroup/>".repeat(1001)), "more than the limit of 1000 layers"),
        (tmx(&layer("bad", "", &property("speed", "int", "0"), &[])), "the layer `bad`: `speed` must be more than 0"),
        (tmx(&layer("bad", "", &property("depth", "", "above"), &[])), "`depth` must be `under`, `sorted` or `over`"),
        (object(r#"<object id="3" x="NaN"/>"#), "object 3 has a place or a size past the limit"),
        (object(r#"<object id="3" gid="99"/>"#), "object 3: the tileset `set` has no tile 98"),
        (object(r#"<object id="3" name="boss" type="test:rta"/>"#), "object 3 (`boss`): there is no `test:rta`"),
        (object(r#"<object id="3" type="test:town"/>"#), "object 3: `test:town` is of the kind Map"),
        (
            object(&format!(r#"<object id="3" type="rat">{}</object>"#, property("hp", "", "lots"))),
            "object 3: `hp` must be a number",
        ),
    ];
    let town = Town::new("", r#"Enemy(id: "rat")"#);
    for (map, expected) in cases {
        town.write("town.tmx", map);
        let error = refusal(&town);
        assert!(error.contains(expected) && error.contains("town.tmx:"), "no `{expected}` in: {error}");
    }
}

#[test]
fn a_fault_in_a_tileset_or_its_image_is_shown_in_that_tileset() {
    let town = Town::new(&tmx(""), "");
    town.write("set.tsx", TILESET.replace(r#"value="0.5""#, r#"value="-1""#));
    assert!(town.check(1).contains("set.tsx:9:"));
    town.write("set.tsx", TILESET);
    town.write("sheet.png", "not an image");
    let said = town.check(1);
    assert!(said.contains("set.tsx:1:") && said.contains("`test/sheet.png` is not a PNG"), "{said}");
}

#[test]
fn a_class_that_holds_itself_is_refused() {
    let town = Town::new(&tmx(r#"<objectgroup><object id="1" type="Box"/></objectgroup>"#), "");
    let members = r#"[{"name": "inner", "type": "class", "propertyType": "Box", "value": {}}]"#;
    town.write("game.tiled-project", format!(r#"{{"propertyTypes": [{{"name": "Box", "members": {members}}}]}}"#));
    assert!(refusal(&town).contains("the class `Box` nests past the limit of 24"));
}

#[test]
fn what_is_far_off_a_map_of_tiny_tiles_overflows_nothing() {
    let town = Town::new(&tmx(&layer("far", r#"offsetx="-1e24""#, "", &[2])), r#"Patch(id: "town", tile_size: 1e-18)"#);
    assert_eq!(town.play().walls(), [""; 0]);
    let line = r#"<object id="1"><polyline points="0,0 1e24,0"/></object>"#;
    town.write("town.tmx", tmx(&format!(r#"<objectgroup name="Collision">{line}</objectgroup>"#)));
    assert!(refusal(&town).contains("cells in all its layers and under its shapes"));
}

#[test]
fn check_warns_of_slips_and_not_of_labels() {
    let list = format!(
        r#"<objectgroup><object id="1" type="Goblin"/><object id="2" type="goblim"/><object id="3" type="start"/>
        <object id="4" type="goblin" x="-9">{}</object><object id="5">{}</object></objectgroup>"#,
        property("sped", "int", "3"),
        property("to", "object", "77"),
    );
    let said = Town::new(&tmx(&list), r#"Enemy(id: "goblin")"#).check(0);
    let expected = [
        "object 1: nothing is spawned, because no entity has the id `Goblin`",
        "object 2: nothing is spawned, because no entity has the id `goblim`",
        "object 4: `sped` is not a stat",
        "object 4: it is spawned outside the map",
        "object 5: it refers to object 77, which is not on the map",
    ];
    assert!(expected.iter().all(|words| said.contains(words)) && !said.contains("object 3"), "{said}");
}

#[test]
fn no_number_in_a_file_crashes_loading_playing_or_drawing() {
    let objects = r#"<objectgroup name="Collision" offsetx="1" parallaxx="1" opacity="1">
        <object id="1" x="8" y="8" width="8" height="8" rotation="0"><ellipse/></object>
        <object id="2" gid="7" x="8" y="8" width="8" height="8" rotation="0" opacity="1"/>
        <object id="3" x="8" y="8"><polygon points="0,0 8,0 8,8"/></object>
        <object id="4" type="rat" x="8" y="8"/>
        <object id="5" x="8" y="8" width="8" height="8"><text pixelsize="8" wrap="1">Some words</text></object>
    </objectgroup>
    <imagelayer repeatx="1" offsety="0" parallaxy="1"><image source="sheet.png"/></imagelayer>
    <layer offsetx="0"><data encoding="csv"><chunk x="0" y="0" width="2" height="1">1,2</chunk></data></layer>"#;
    let map = tmx(objects).replace("<map ", r#"<map infinite="0" parallaxoriginx="0" "#);
    let tileset = r#"<tileset tilewidth="8" tileheight="8" margin="0" spacing="0"><tileoffset x="0" y="0"/>
        <image source="sheet.png"/><tile id="0"><animation><frame tileid="1" duration="9"/></animation></tile>
        <tile id="6"><objectgroup><object x="1" y="1" width="2" height="2"/></objectgroup></tile></tileset>"#;
    let numbers: Vec<_> = NUMBERS.split_whitespace().collect();
    let mut rng = Pcg32::seed_from_u64(1);
    let mut change = |text: &str| {
        let vary = |part: &str| match part.parse::<f32>() {
            Ok(_) if rng.random_ratio(1, 40) => (*numbers.choose(&mut rng).unwrap()).to_owned(),
            _ => part.to_owned(),
        };
        text.split('"').map(vary).collect::<Vec<_>>().join("\"")
    };
    let town = Town::new("", r#"Enemy(id: "rat")"#);
    let mut played = 0;
    for _ in 0..60 {
        town.write("town.tmx", change(&map));
        town.write("set.tsx", change(tileset));
        if Library::open(&town.sources()).content(Some("test:mode")).is_ok() {
            let mut scene = town.play();
            scene.step(2);
            drawing::draw(&scene);
            played += 1;
        }
    }
    assert!((10..60).contains(&played), "{played}");
}
