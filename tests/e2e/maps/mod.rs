//! Maps with layers and objects, from Tiled's files and from RON.

mod drawing;
mod faults;
mod formats;
mod objects;
mod tiles;
mod travel;

use crate::{scene::Scene, support::Sandbox};
use defs::{Root, Sources};
use image::{ImageFormat, RgbaImage};
use space::{Tile, Vec2, ivec2, vec2};
use std::io::Cursor;

/// The side of a tile.
const SIDE: u32 = 8;

/// A tileset of eight tiles in a row, whose global ids are in the comments.
const TILESET: &str = r#"<tileset name="set" tilewidth="8" tileheight="8">
 <image source="sheet.png"/>
 <!-- 1 is a floor and 8 is a flower, which say nothing. -->
 <!-- 2 --><tile id="1" type="wall"><properties>
  <property name="solid" type="bool" value="true"/><property name="opaque" type="bool" value="true"/>
 </properties></tile>
 <!-- 3 --><tile id="2" type="door"><properties><property name="Solid" value="true"/></properties></tile>
 <!-- 4 --><tile id="3" class="door_open"/>
 <!-- 5 --><tile id="4" type="mud"><properties>
  <property name="speed" type="float" value="0.5"/><property name="cost" type="int" value="3"/>
  <property name="speeds.flier" type="float" value="1"/>
 </properties></tile>
 <!-- 6 --><tile id="5" type="bridge"><properties><property name="solid" type="bool" value="false"/></properties></tile>
 <!-- 7 --><tile id="6"><objectgroup><object id="1" x="2" y="2" width="4" height="4"/></objectgroup></tile>
</tileset>"#;

/// A pack `test` whose mode plays `town.tmx`.
struct Town(Sandbox);

impl Town {
    /// `defs` is the inside of a list of more definitions.
    fn new(map: &str, defs: &str) -> Self {
        let town = Self(Sandbox::new());
        town.define(defs);
        town.write("town.tmx", map);
        town.write("set.tsx", TILESET);
        town.write("sheet.png", png(8 * SIDE, SIDE, |x, y| texel(x / SIDE + 1, x % SIDE, y)));
        town
    }

    fn define(&self, defs: &str) {
        let own = r#"Mode(id: "mode", map: "town", view: (64, 64)), Map(id: "town", file: "town.tmx")"#;
        self.0.pack("home/mods/test", "", &format!("[{own}, {defs}]"));
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.0.write(&format!("home/mods/test/{name}"), contents);
    }

    /// Leaves the pack only as a zip.
    fn move_into_zip(&self) {
        self.0.run(&["pack", "home/mods/test", "-o", "test.zip"]).exits(0);
        std::fs::remove_dir_all(self.0.path("home/mods/test")).unwrap();
        std::fs::rename(self.0.path("test.zip"), self.0.path("home/mods/test.zip")).unwrap();
    }

    fn sources(&self) -> Sources {
        Sources { root: Root::Disk(self.0.root()), user_mods: Some(self.0.path("home/mods")), ..Sources::default() }
    }

    #[track_caller]
    fn play(&self) -> Scene {
        Scene::of(&self.sources(), "test:mode")
    }

    /// What `check` says, which must exit with `code`.
    #[track_caller]
    fn check(&self, code: i32) -> String {
        self.0.run(&["check", "test"]).exits(code).stderr
    }
}

/// The colour at `x`, `y` in the tile `gid`. It tells all three, so every flip shows. A flower is mostly clear.
fn texel(gid: u32, x: u32, y: u32) -> [u8; 4] {
    if gid == 8 && x > 3 { [0; 4] } else { [gid as u8 * 20, x as u8 * 10, y as u8 * 10, 255] }
}

fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into()).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A map of 8 × 8 tiles that has [`TILESET`] and then `body`.
fn tmx(body: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="8" height="8" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="set.tsx"/>
{body}
</map>"#
    )
}

/// A layer of that map, whose first cells are `gids`. `inside` goes before its data.
fn layer(name: &str, attributes: &str, inside: &str, gids: &[u32]) -> String {
    let cells: Vec<_> = (0..64).map(|place| gids.get(place).unwrap_or(&0).to_string()).collect();
    let data = format!(r#"<data encoding="csv">{}</data>"#, cells.join(","));
    format!(r#"<layer name="{name}" width="8" height="8" {attributes}>{inside}{data}</layer>"#)
}

fn plain_layer(name: &str, gids: &[u32]) -> String {
    layer(name, "", "", gids)
}

fn property(name: &str, kind: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" type="{kind}" value="{value}"/></properties>"#)
}

fn middle(x: i32, y: i32) -> Vec2 {
    vec2(x as f32 + 0.5, y as f32 + 0.5) * SIDE as f32
}

impl Scene {
    fn tile(&self, x: i32, y: i32) -> Tile {
        self.world().map.tiles().get(ivec2(x, y))
    }

    /// Its rows, with `#` for each solid cell and nothing after the last.
    fn walls(&self) -> Vec<String> {
        let size = self.world().map.tiles().size();
        let row = |y| (0..size.x).map(|x| if self.tile(x, y).solid { '#' } else { ' ' }).collect::<String>();
        let mut rows: Vec<String> = (0..size.y).map(|y| row(y).trim_end().into()).collect();
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        rows
    }

    fn name_at(&self, x: i32, layer: Option<&str>) -> &str {
        self.world().map.tile_name(ivec2(x, 0), layer).unwrap()
    }

    #[track_caller]
    fn lay(&mut self, x: i32, name: &str, layer: Option<&str>) {
        self.game.world.lay_tile(ivec2(x, 0), name, layer).unwrap();
    }
}
