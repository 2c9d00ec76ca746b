//! What a map looks like. A view of 64 × 64 pixels is drawn, and its pixels are read from the quads.

use super::*;
use view::{Atlas, DrawList, MatchView, Quad};

const VIEW: Vec2 = vec2(64.0, 64.0);
const BLACK: [u8; 4] = [0, 0, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
/// A square body of 8 × 8 pixels. It is solid, or it would be a mark on the ground.
const BLOCK: &str =
    r##"Prop(id: "block", radius: 4, solid: true, walls: Ignore, look: (shape: Rect, fill: "#ff0000"))"##;

pub struct Picture {
    quads: Vec<Quad>,
    texels: RgbaImage,
}

pub fn draw(scene: &Scene) -> Picture {
    let mut list = DrawList::default();
    let mut atlas = Atlas::default();
    list.begin(VIEW);
    MatchView::new(scene.world(), 0, VIEW).draw(&mut list, &mut atlas, scene.world());
    let (width, height) = (atlas.width() as u32, atlas.height() as u32);
    let texels = RgbaImage::from_raw(width, height, atlas.take_changes().unwrap().1.to_vec()).unwrap();
    Picture { quads: list.batches().flat_map(|(_, quads)| quads).copied().collect(), texels }
}

impl Picture {
    /// The colour of a pixel. Every quad that is not an image counts as a plain box.
    fn at(&self, x: u32, y: u32) -> [u8; 4] {
        let mut colour = [0.0; 4];
        for quad in &self.quads {
            let from_centre = vec2(x as f32, y as f32) + 0.5 - Vec2::from(quad.centre);
            let unit = Vec2::from_angle(-quad.angle).rotate(from_centre) / Vec2::from(quad.half);
            if unit.abs().max_element() >= 1.0 {
                continue;
            }
            let [left, top, right, bottom] = quad.detail;
            let place = (vec2(left, top) + (unit + 1.0) / 2.0 * vec2(right - left, bottom - top)).as_uvec2();
            let texel = if quad.mode[0] == 0 { self.texels.get_pixel(place.x, place.y).0 } else { [255; 4] };
            let [r, g, b, a] = quad.fill.map(|channel| f32::from(channel) / 255.0);
            let tint = [r * a, g * a, b * a, a];
            let over: [f32; 4] = std::array::from_fn(|at| f32::from(texel[at]) * tint[at]);
            colour = std::array::from_fn(|at| over[at] + colour[at] * (1.0 - over[3] / 255.0));
        }
        colour.map(|channel| channel.round() as u8)
    }
}

fn picture_of(body: &str) -> Picture {
    draw(&Town::new(&tmx(body), "").play())
}

#[test]
fn each_of_the_eight_flips_is_drawn() {
    let gids: Vec<u32> = (0..8).map(|flips| flips << 29 | 1).collect();
    let picture = picture_of(&plain_layer("only", &gids));
    let shown: Vec<_> = (0..8).map(|tile| picture.at(tile * SIDE + 1, 2)).collect();
    let sources = [(1, 2), (2, 1), (1, 5), (5, 1), (6, 2), (2, 6), (6, 5), (5, 6)];
    assert_eq!(shown, sources.map(|(x, y)| texel(1, x, y)));
}

#[test]
fn a_group_passes_on_its_offset_its_tint_its_opacity_and_its_hiding() {
    let inner = layer("inner", r#"offsety="3" opacity="0.5""#, "", &[5]);
    let picture = picture_of(&format!(
        r##"<group offsetx="10" offsety="1" tintcolor="#ff00ff">{inner}</group><group visible="0">{}</group>"##,
        plain_layer("unseen", &[1])
    ));
    assert_eq!([picture.at(0, 0), picture.at(9, 4), picture.at(14, 8)], [BLACK, BLACK, [50, 0, 20, 255]]);
}

#[test]
fn a_sheet_is_cut_by_its_margin_and_spacing_and_loses_its_transparent_colour() {
    let town = Town::new(&tmx(&plain_layer("only", &[0, 4])), "");
    let tileset = r#"<tileset tilewidth="8" tileheight="8" margin="1" spacing="2"><tileoffset x="-2" y="3"/>
        <image source="sheet.png" trans="0c0b00" width="999" height="999"/></tileset>"#;
    town.write("set.tsx", tileset);
    town.write("sheet.png", png(20, 20, |x, y| [x as u8, y as u8, 0, 255]));
    let picture = draw(&town.play());
    assert_eq!([picture.at(6, 3), picture.at(7, 3), picture.at(13, 10)], [[11, 11, 0, 255], BLACK, [18, 18, 0, 255]]);
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_duration() {
    let town = Town::new(&tmx(&plain_layer("only", &[1])), "");
    let frames = r#"<tile id="0"><animation><frame tileid="2" duration="100"/><frame tileid="4" duration="200"/></animation></tile>"#;
    town.write("set.tsx", TILESET.replace("</tileset>", &format!("{frames}</tileset>")));
    let mut scene = town.play();
    for gid in [3, 5, 5, 3] {
        assert_eq!(draw(&scene).at(0, 0), texel(gid, 0, 0));
        scene.play(0.1);
    }
}

#[test]
fn an_image_layer_repeats_and_a_tile_object_is_stretched_and_turned() {
    let picture = picture_of(
        r#"<imagelayer offsetx="3" offsety="50" repeatx="1"><image source="sheet.png"/></imagelayer>
        <objectgroup><object id="1" gid="1" x="8" y="8" width="16" height="8" rotation="90"/></objectgroup>"#,
    );
    assert_eq!([picture.at(2, 51), picture.at(12, 51), picture.at(12, 58)], [BLACK, texel(2, 1, 1), BLACK]);
    assert_eq!([picture.at(8, 8), picture.at(15, 23), picture.at(16, 8)], [texel(1, 0, 7), texel(1, 7, 0), BLACK]);
    assert_eq!(
        picture_of(r#"<imagelayer offsetx="13" repeatx="1"><image source="sheet.png"/></imagelayer>"#).at(0, 0),
        texel(7, 3, 0)
    );
}

#[test]
fn a_text_object_is_written_in_its_box_and_turns_with_it() {
    let red_pixels = |attributes: &str| {
        let text = r##"<text color="#ff0000" halign="right" valign="bottom">HH</text>"##;
        let picture = picture_of(&format!(
            r#"<objectgroup><object width="60" height="30" {attributes}>{text}</object></objectgroup>"#
        ));
        let red: Vec<_> =
            (0..64 * 64).map(|at| (at % 64, at / 64)).filter(|&(x, y)| picture.at(x, y)[0] > 128).collect();
        assert!(red.len() > 20, "{red:?}");
        red
    };
    assert!(red_pixels("").iter().all(|&(x, y)| (30..60).contains(&x) && (10..30).contains(&y)));
    assert!(red_pixels(r#"x="30" rotation="90""#).iter().all(|&(x, y)| x < 20 && (30..60).contains(&y)));
}

#[test]
fn only_what_is_in_view_and_not_covered_is_drawn() {
    let cells = |gid: &str| vec![gid; 200 * 200].join(",");
    let layers = ["1", "5", "8"].map(|gid| format!(r#"<layer><data encoding="csv">{}</data></layer>"#, cells(gid)));
    let map = tmx(&layers.concat()).replace(r#"width="8" height="8""#, r#"width="200" height="200""#);
    let picture = draw(&Town::new(&map, "").play());
    assert_eq!(picture.quads.len(), 2 * 64);
    assert_eq!([picture.at(0, 0), picture.at(7, 0)], [texel(8, 0, 0), texel(5, 7, 0)]);
}

#[test]
fn thousands_of_different_tiles_are_drawn_at_once() {
    let gids: Vec<_> = (1..=64 * 64).map(|gid| gid.to_string()).collect();
    let map = tmx(&format!(r#"<layer><data encoding="csv">{}</data></layer>"#, gids.join(",")));
    let town = Town::new(
        &map.replace(r#"="8" tileheight="8""#, r#"="1" tileheight="1""#)
            .replace(r#"width="8" height="8""#, r#"width="64" height="64""#),
        "",
    );
    town.write("set.tsx", r#"<tileset tilewidth="1" tileheight="1"><image source="sheet.png"/></tileset>"#);
    town.write("sheet.png", png(64, 64, |x, y| [x as u8, y as u8, 1, 255]));
    let picture = draw(&town.play());
    assert_eq!([picture.at(0, 0), picture.at(40, 63)], [[0, 0, 1, 255], [40, 63, 1, 255]]);
}

/// Whether a body whose middle is at `y` is seen at the pixel (4, 12).
fn is_seen(town: &Town, y: f32) -> bool {
    let mut scene = town.play();
    scene.spawn("block", vec2(4.0, y));
    draw(&scene).at(4, 12) == RED
}

#[test]
fn layers_above_the_one_that_spawns_are_over_the_bodies_unless_they_say_otherwise() {
    let seen_under = |inside: &str, class: &str| {
        let objects = format!(r#"<objectgroup><object id="1" type="{class}" x="60" y="60"/></objectgroup>"#);
        let body = [plain_layer("floor", &[1; 64]), objects, layer("roof", "", inside, &[5; 64])];
        is_seen(&Town::new(&tmx(&body.concat()), BLOCK), 12.0)
    };
    assert!(!seen_under("", "block"));
    assert!(seen_under("", "label"));
    assert!(seen_under(&property("depth", "", "under"), "block"));
    assert!(!seen_under(&property("depth", "", "Over"), "label"));
}

#[test]
fn tall_tiles_and_tile_objects_hide_those_behind_them_and_keep_what_is_painted_on_them() {
    let tall = r#"<tileset firstgid="20" tilewidth="8" tileheight="16"><image source="tall.png"/></tileset>"#;
    let mut second_row = [0; 9];
    second_row[8] = 20;
    let as_tile = format!("{tall}{}{}", plain_layer("trees", &second_row), plain_layer("carving", &[3]));
    let as_object = format!(
        r#"{tall}<objectgroup><object id="1" gid="20" x="0" y="16"/></objectgroup>{}"#,
        plain_layer("carving", &[3])
    );
    for body in [as_tile, as_object] {
        let town = Town::new(&tmx(&body), BLOCK);
        town.write("tall.png", png(8, 16, |x, _| [0, 200, 0, if x == 7 { 0 } else { 255 }]));
        assert!(!is_seen(&town, 10.0) && is_seen(&town, 14.0));
        assert_eq!(draw(&town.play()).at(0, 0), texel(3, 0, 0));
    }
}

#[test]
fn layers_keep_their_order_where_one_lies_partly_on_something_tall() {
    let body = [
        r#"<objectgroup><object id="1" gid="1" x="0" y="8"/></objectgroup>"#.into(),
        layer("astride", r#"offsetx="4""#, "", &[3]),
        plain_layer("top", &[0, 5]),
    ];
    let picture = picture_of(&body.concat());
    assert_eq!([0, 4, 8].map(|x| picture.at(x, 0)), [1, 3, 5].map(|gid| texel(gid, 0, 0)));
}

#[test]
fn in_a_sorted_layer_a_crown_stands_on_its_trunk() {
    let mut gids = [0; 17];
    (gids[8], gids[16]) = (1, 2);
    let town = Town::new(&tmx(&layer("trees", "", &property("depth", "", "sorted"), &gids)), BLOCK);
    assert!(!is_seen(&town, 15.0));
    gids[16] = 0;
    town.write("town.tmx", tmx(&layer("trees", "", &property("depth", "", "sorted"), &gids)));
    assert!(is_seen(&town, 15.0));
}

/// A map in RON of 8 × 8 tiles, whose `#` is `tile` and whose sprite `sheet` has `size` tiles that tell their places.
fn ron_map(tile: &str, size: (u32, u32), rows: &str) -> Town {
    let defs = format!(
        r#"{BLOCK}, Patch(id: "mode", map: "ron"), Sprite(id: "sheet", file: "walls.png"),
        Map(id: "ron", size: (64, 64), tile_size: 8, legend: {{'#': {tile}, '+': ()}}, rows: {rows})"#
    );
    let town = Town::new(&tmx(""), &defs);
    town.write("walls.png", png(size.0 * SIDE, size.1 * SIDE, |x, y| [(x / SIDE) as u8, (y / SIDE) as u8, 9, 255]));
    town
}

#[test]
fn an_auto_tile_fits_its_neighbours_and_follows_scripts() {
    let rows = r####"["", " ###+", " ##", " #", "", "   #"]"####;
    // The sheet's tile in each quarter of the wall at (1, 1), of that at (2, 1), and in one of those at (3, 1) and (3, 5).
    let pixels = [(8, 8), (15, 8), (8, 15), (15, 15), (23, 15), (31, 8), (24, 40)];
    let layouts = [
        ("Strip", (5, 1), [(0, 0), (2, 0), (1, 0), (4, 0), (3, 0), (2, 0), (0, 0)]),
        ("Block", (2, 3), [(0, 1), (0, 1), (0, 1), (0, 1), (1, 0), (0, 1), (0, 1)]),
        ("Grid", (4, 4), [(0, 0), (0, 0), (0, 0), (0, 0), (1, 0), (1, 3), (3, 3)]),
    ];
    for (layout, size, expected) in layouts {
        let tile = format!(r#"(autotile: (sprite: "sheet", layout: {layout}, joins: "+"))"#);
        let mut scene = ron_map(&tile, size, rows).play();
        let picture = draw(&scene);
        assert_eq!(pixels.map(|(x, y)| picture.at(x, y)), expected.map(|(x, y)| [x, y, 9, 255]), "{layout}");
        scene.game.world.set_tile(ivec2(4, 1), ' ').unwrap();
        assert_ne!(draw(&scene).at(31, 8), picture.at(31, 8), "{layout}");
    }
}

#[test]
fn a_legends_tile_with_a_height_is_tall() {
    let town = ron_map(r#"(sprite: "sheet", height: 2)"#, (1, 2), r##"["", "#"]"##);
    assert_eq!(draw(&town.play()).at(0, 0), [0, 0, 9, 255]);
    assert!(!is_seen(&town, 10.0) && is_seen(&town, 14.0));
}
