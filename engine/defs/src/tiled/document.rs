//! What Tiled's files hold, under the names that its JSON uses. Each `start` is the byte at which an XML element starts.

use super::{cells::Data, properties::PropertyList};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Map {
    pub orientation: String,
    #[serde(default)]
    pub renderorder: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    #[serde(default)]
    pub infinite: bool,
    pub backgroundcolor: Option<String>,
    #[serde(default)]
    pub parallaxoriginx: f32,
    #[serde(default)]
    pub parallaxoriginy: f32,
    #[serde(default)]
    pub class: String,
    #[serde(default)]
    pub properties: PropertyList,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
    #[serde(skip)]
    pub start: usize,
}

/// A tileset, or with a `source`, a reference to the file that holds one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub name: String,
    pub class: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub properties: PropertyList,
    pub tiles: Tiles,
    /// Where JSON from before Tiled 1.2 keeps the properties of tiles, by their ids.
    pub tileproperties: BTreeMap<u32, PropertyList>,
    #[serde(skip)]
    pub start: usize,
}

/// The tiles that a tileset says anything about.
#[derive(Default, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Tiles(pub Vec<Tile>);

impl TryFrom<serde_json::Value> for Tiles {
    type Error = serde_json::Error;

    /// They are a list, except that before Tiled 1.2 they were a map by id.
    fn try_from(json: serde_json::Value) -> Result<Self, Self::Error> {
        if json.is_array() {
            return serde_json::from_value(json).map(Self);
        }
        let by_id: BTreeMap<u32, Tile> = serde_json::from_value(json)?;
        Ok(Self(by_id.into_iter().map(|(id, tile)| Tile { id, ..tile }).collect()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    /// Tiled 1.9 writes `class`, and every other version writes `type`.
    #[serde(alias = "type")]
    pub class: String,
    pub image: Option<String>,
    /// The part of its image that it shows. A width or a height of 0 is all of it.
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    pub animation: Vec<Frame>,
    /// The shapes from the collision editor.
    pub objectgroup: Option<Box<Layer>>,
    pub properties: PropertyList,
    #[serde(skip)]
    pub start: usize,
}

#[derive(Deserialize)]
pub struct Frame {
    pub tileid: u32,
    pub duration: u32,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

/// A layer of any sort. It has tiles, objects, an image or more layers.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub name: String,
    pub class: String,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub tintcolor: Option<String>,
    pub mode: Option<String>,
    pub offsetx: f32,
    pub offsety: f32,
    pub parallaxx: Option<f32>,
    pub parallaxy: Option<f32>,
    pub properties: PropertyList,

    pub width: u32,
    pub height: u32,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,

    pub draworder: String,
    pub objects: Vec<Object>,

    pub image: String,
    pub transparentcolor: Option<String>,
    pub repeatx: bool,
    pub repeaty: bool,

    pub layers: Option<Vec<Layer>>,
    #[serde(skip)]
    pub start: usize,
}

/// A rectangle of a layer's cells.
#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

/// An object. What it leaves out comes from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u32,
    pub template: Option<String>,
    pub name: Option<String>,
    #[serde(alias = "type")]
    pub class: Option<String>,
    pub x: f32,
    pub y: f32,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub rotation: Option<f32>,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub gid: Option<u32>,
    pub point: bool,
    pub ellipse: bool,
    pub capsule: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<Text>,
    pub properties: PropertyList,
    #[serde(skip)]
    pub start: usize,
}

impl Object {
    /// Fills in what it leaves out from the object of its template, all but the tile.
    pub fn inherit(&mut self, template: Self) {
        self.name = self.name.take().or(template.name);
        self.class = self.class.take().filter(|class| !class.is_empty()).or(template.class);
        self.width = self.width.or(template.width);
        self.height = self.height.or(template.height);
        self.rotation = self.rotation.or(template.rotation);
        self.visible = self.visible.or(template.visible);
        self.opacity = self.opacity.or(template.opacity);
        self.point |= template.point;
        self.ellipse |= template.ellipse;
        self.capsule |= template.capsule;
        self.polygon = self.polygon.take().or(template.polygon);
        self.polyline = self.polyline.take().or(template.polyline);
        self.text = self.text.take().or(template.text);
        self.properties.inherit_with_types(&template.properties);
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Text {
    pub text: String,
    pub pixelsize: Option<u16>,
    pub color: String,
    pub bold: bool,
    pub wrap: bool,
    pub halign: String,
    pub valign: String,
}

#[derive(Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

/// A `.tiled-project`, which is always JSON.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Project {
    pub property_types: Vec<CustomType>,
}

/// A class or an enum. The default values of a class's members are written nowhere else.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CustomType {
    pub name: String,
    pub members: PropertyList,
}
