//! Moving to a Tiled map, and finding it again as it was left.

use super::*;
use crate::state::through_bytes;
use defs::tilemap::Cell;
use sim::MapChange;

const DEFS: &str = r#"
    Patch(id: "mode", map: "hub"),
    Map(id: "hub", size: (64, 64)),
    Patch(id: "town", behaviours: {"remember": (script: "@scripts/maps/remember.luau")}),
    Enemy(id: "rat", hp: 5, radius: 1), Pickup(id: "coin", radius: 1), Prop(id: "post", radius: 1)"#;

impl Scene {
    #[track_caller]
    fn go(&mut self, map: &str) {
        let map = self.def(map);
        self.game.world.set_map(map, MapChange::default()).unwrap();
        self.play(0.05);
        assert_eq!(self.world().map.id(), map);
    }

    /// The first row of each layer.
    fn first_rows(&self) -> Vec<Vec<Cell>> {
        let map = &self.world().map;
        let row = |layer| (0..8).map(|x| map.layers().get(layer, ivec2(x, 0))).collect();
        (0..map.tilemap().layers.len()).map(row).collect()
    }
}

fn house(roof: &str) -> String {
    let things = r#"<objectgroup name="things">
        <object id="1" type="rat" x="8" y="40"/><object id="2" type="rat" x="24" y="40"/>
        <object id="3" type="coin" x="40" y="40"/><object id="4" type="post" x="56" y="40"/>
    </objectgroup>"#;
    let walls = layer("walls", "", &property("solid", "bool", "true"), &[3 | 0xa000_0000, 2, 2]);
    tmx(&[plain_layer("floor", &[1; 8]), walls, things.into(), layer(roof, r#"offsetx="8""#, "", &[8; 8])].concat())
}

#[test]
fn a_tiled_map_in_a_zip_is_moved_to_and_found_again_as_it_was_left() {
    let town = Town::new(&house("roof"), DEFS);
    town.move_into_zip();
    let mut scene = town.play();
    scene.go("town");
    assert_eq!(scene.walls(), ["###"]);
    let drawn = scene.first_rows();
    scene.lay(0, "door_open", None);
    scene.lay(1, " ", None);
    scene.lay(4, " ", Some("roof"));
    scene.lay(5, "set:7", Some("floor"));
    let left = scene.first_rows();
    assert_ne!(left, drawn);
    let [slain, hurt] = scene.all("rat")[..] else { panic!("there are two rats") };
    scene.remove(slain);
    scene.hurt(hurt, 2.0);

    for _ in 0..2 {
        scene.go("hub");
        scene.game = through_bytes(&scene.game);
        scene.go("town");
        scene.game = through_bytes(&scene.game);
        assert_eq!((scene.first_rows(), scene.walls()), (left.clone(), vec!["  #".into()]));
        let rats: Vec<_> = scene.all("rat").into_iter().map(|id| (scene.at(id), scene.hp(id))).collect();
        assert_eq!(rats, [(vec2(24.0, 40.0), 3.0)]);
        assert_eq!([scene.all("coin").len(), scene.all("post").len()], [1, 1]);
    }

    scene.lay(0, "door", None);
    scene.go("hub");
    scene.go("town");
    assert_eq!(scene.walls(), ["# #"]);
}

#[test]
fn a_map_is_remembered_though_it_is_edited_between_visits() {
    let town = Town::new(&house("roof"), DEFS);
    let mut scene = town.play();
    scene.go("town");
    scene.lay(1, " ", None);
    scene.lay(4, " ", Some("roof"));
    scene.go("hub");
    town.write("town.tmx", house("thatch").replace("2,2,0", "2,2,2"));
    scene.reload(&town.sources());
    scene.go("town");
    assert_eq!(scene.walls(), ["# ##"]);
}

#[test]
fn a_large_map_is_remembered() {
    let cells = vec!["5"; 600 * 600].join(",");
    let map = tmx(&format!(r#"<layer name="bog"><data encoding="csv">{cells}</data></layer>"#));
    let mut scene = Town::new(&map.replace(r#" width="8" height="8""#, r#" width="600" height="600""#), DEFS).play();
    scene.go("town");
    scene.lay(599, "wall", None);
    scene.go("hub");
    scene.go("town");
    assert_eq!([598, 599].map(|x| scene.name_at(x, None)), ["mud", "wall"]);
}
