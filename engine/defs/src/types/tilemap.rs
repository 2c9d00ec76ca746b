//! A map as it is played and drawn. The fields of a `Map` and the files of Tiled's both become one of these.
//!
//! Places and sizes are in the world's pixels, from the map's top left corner.

use super::{
    asset::Asset,
    colour::Colour,
    kinds::{Depth, Light, TileDef},
    link::DefId,
    value::Value,
};
use glam::{BVec2, IVec2, UVec2, Vec2};
use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

/// The name of the empty tile, which is bare ground.
pub const BARE: &str = " ";

/// Data that a map's author has put on something, by name. One that refers to an object holds that object's id.
pub type Properties = BTreeMap<String, Value>;

/// Layers of tiles, and objects.
#[derive(Clone, Debug, Default)]
pub struct Tilemap {
    /// How many tiles wide and high it is.
    pub size: IVec2,
    /// The width and height of a tile.
    pub tile_size: Vec2,
    /// How many square cells of the simulation's grid a tile covers each way. It is 1 unless tiles are oblong.
    pub split: IVec2,
    /// Where the point that its file calls (0, 0) lies. An infinite map grows on every side of that.
    pub origin: Vec2,
    /// Layers with parallax lie where they were drawn when the middle of the view is here.
    pub parallax_origin: Vec2,
    /// Whether columns are painted from the right, and whether rows are painted from the bottom.
    pub reversed: BVec2,
    /// The farthest that any tile is drawn outside its cell.
    pub overhang: f32,
    /// The farthest that any tile shines.
    pub light_radius: f32,
    /// Each mix of `solid`, `speed`, `speeds` and `cost` that a cell can have. The first is that of bare ground.
    pub kinds: Vec<TileDef>,
    /// Every tile that a layer can hold. The first is the empty one.
    pub tiles: Vec<Tile>,
    /// The images that tiles are cut from.
    pub images: Vec<Image>,
    /// From the bottom up: those of its file, that of its `rows`, and then its `layers`.
    pub layers: Vec<Layer>,
    /// Which of the layers holds its `rows`.
    pub rows_layer: usize,
    /// In the order in which they are spawned.
    pub objects: Vec<Object>,
    /// Those of its file as a whole.
    pub properties: Properties,
    pub(crate) tiles_by_name: HashMap<Arc<str>, u32>,
    pub(crate) objects_by_id: HashMap<Arc<str>, usize>,
}

impl Tilemap {
    /// The tile whose key is `name`, or else the first whose class is.
    pub fn find_tile(&self, name: &str) -> Option<Cell> {
        self.tiles_by_name.get(name).map(|&index| Cell(index))
    }

    /// The number of the layer called `name`.
    pub fn find_layer(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| *layer.name == *name)
    }

    /// The object whose id is `id`.
    pub fn object(&self, id: &str) -> Option<&Object> {
        self.objects_by_id.get(id).map(|&index| &self.objects[index])
    }

    /// The tile that `cell` holds.
    #[inline]
    pub fn tile(&self, cell: Cell) -> &Tile {
        &self.tiles[cell.index()]
    }

    /// What `cell` does to bodies and to sight when it is in the layer numbered `layer`.
    #[inline]
    pub fn rule(&self, layer: usize, cell: Cell) -> Rule {
        if cell.is_empty() { Rule::default() } else { self.layers[layer].rules[self.tile(cell).rule] }
    }
}

/// One place in a layer: the number of a tile, and how it is flipped. The bits are laid out as Tiled's are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell(pub(crate) u32);

impl Cell {
    /// The bit of [`Cell::flips`] that mirrors it left to right.
    pub const HORIZONTAL: u8 = 4;
    /// The bit that mirrors it top to bottom.
    pub const VERTICAL: u8 = 2;
    /// The bit that swaps its axes, before either mirroring.
    pub const DIAGONAL: u8 = 1;

    /// Its place in [`Tilemap::tiles`].
    #[inline]
    pub fn index(self) -> usize {
        (self.0 & 0x0fff_ffff) as usize
    }

    /// Whether it holds no tile.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.index() == 0
    }

    /// How it is flipped.
    #[inline]
    pub fn flips(self) -> u8 {
        (self.0 >> 29) as u8
    }

    /// The same tile with these flips. An empty cell has none.
    pub fn flipped(self, flips: u8) -> Self {
        if self.is_empty() { Self(0) } else { Self(self.index() as u32 | u32::from(flips) << 29) }
    }
}

/// A character of the legend, or a tile of a tileset.
#[derive(Clone, Debug)]
pub struct Tile {
    /// What tells it from every other: its character, or `tileset:number`.
    pub key: Arc<str>,
    /// What its author calls it. A legend's tile goes by its character.
    pub class: Option<Arc<str>>,
    /// How it is drawn.
    pub art: Art,
    /// The light that it gives.
    pub light: Option<Light>,
    /// Its place in each layer's `rules`.
    pub(crate) rule: usize,
}

impl Tile {
    /// What scripts call it.
    pub fn name(&self) -> &Arc<str> {
        self.class.as_ref().unwrap_or(&self.key)
    }
}

/// How a tile is drawn.
#[derive(Clone, Debug)]
pub enum Art {
    /// It is not.
    Nothing,
    /// As this entry of the legend says.
    Legend(Box<TileDef>),
    /// As part of an image.
    Picture(Picture),
}

/// Part of an image, which stands on the bottom left corner of its cell.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Its place in [`Tilemap::images`].
    pub image: usize,
    /// The top left corner of the part, in the image's pixels.
    pub corner: UVec2,
    /// The size of the part, in the image's pixels.
    pub texels: UVec2,
    /// The size that it is drawn at.
    pub size: Vec2,
    /// How far it is moved.
    pub offset: Vec2,
    /// The tiles that it shows in turn, each with the millisecond at which it ends.
    pub frames: Vec<(Cell, u64)>,
}

/// An image that tiles are cut from.
#[derive(Clone, Debug)]
pub struct Image {
    /// Its file.
    pub file: Asset,
    /// The colour that stands for no pixel.
    pub transparent: Option<Colour>,
}

/// What a tile does to bodies and to sight. What it leaves unsaid is left to the layers below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    /// Its place in [`Tilemap::kinds`].
    pub kind: Option<u8>,
    /// Whether it stops bodies and shots.
    pub solid: Option<bool>,
    /// Whether it stops sight.
    pub opaque: Option<bool>,
}

impl Rule {
    /// What comes of laying `upper` over it. A solid tile gives way only to one that says whether it is solid itself,
    /// so that a bridge crosses a river and a cobweb opens no wall.
    #[inline]
    pub fn under(self, upper: Self) -> Self {
        let upper_decides = upper.kind.is_some() && (self.solid != Some(true) || upper.solid.is_some());
        Self { opaque: upper.opaque.or(self.opaque), ..if upper_decides { upper } else { self } }
    }
}

/// A grid of tiles, and the pictures that are placed freely on it.
#[derive(Clone, Debug)]
pub struct Layer {
    /// No other layer of the map has it.
    pub name: Arc<str>,
    /// Whether it is drawn. A hidden layer counts in every other way.
    pub visible: bool,
    /// Where it is drawn. With none, what is tall is sorted and the rest is under.
    pub depth: Option<Depth>,
    /// How far its grid is moved.
    pub offset: Vec2,
    /// How fast it scrolls, where 1 is with the world.
    pub parallax: Vec2,
    /// Multiplies its colours and its opacity.
    pub tint: Colour,
    /// Whether it adds light to what is below.
    pub additive: bool,
    /// Row by row. Those past the end are empty.
    pub cells: Arc<Vec<Cell>>,
    /// Its tile objects or its image, in the order in which they are painted.
    pub decals: Vec<Decal>,
    /// Its text objects, which are painted after those.
    pub captions: Vec<Caption>,
    /// What each tile does when it is in this layer.
    pub(crate) rules: Arc<[Rule]>,
}

impl Layer {
    pub(crate) fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            visible: true,
            depth: None,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            tint: Colour::WHITE,
            additive: false,
            cells: Arc::default(),
            decals: Vec::new(),
            captions: Vec::new(),
            rules: Arc::default(),
        }
    }
}

/// A tile that is drawn off the grid.
#[derive(Clone, Debug)]
pub struct Decal {
    /// The tile and its flips.
    pub cell: Cell,
    /// Its middle.
    pub centre: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// Radians, clockwise.
    pub angle: f32,
    /// From 0 to 1.
    pub opacity: f32,
    /// Whether it repeats without end across, and down.
    pub repeats: BVec2,
    /// Whether it is an object that stands on the ground, and not the image of a layer.
    pub stands: bool,
}

/// Words that are written on the map.
#[derive(Clone, Debug)]
pub struct Caption {
    /// The words.
    pub text: Arc<str>,
    /// The middle of their box.
    pub centre: Vec2,
    /// The width and height of that box.
    pub size: Vec2,
    /// Radians, clockwise.
    pub angle: f32,
    /// Where they lie in the box, from 0 at its top left to 1 at its bottom right.
    pub alignment: Vec2,
    /// Whether a line that is too long for the box is broken.
    pub wraps: bool,
    /// The size of the letters.
    pub letter_size: f32,
    /// Whether they are bold.
    pub is_bold: bool,
    /// Their colour.
    pub colour: Colour,
}

/// Something placed on a map, which is spawned or is there for scripts to read.
#[derive(Clone, Debug)]
pub struct Object {
    /// Its number in Tiled, its key in `objects`, or `layer:x,y` for one that a legend places.
    pub id: Arc<str>,
    /// What its author called it.
    pub name: Arc<str>,
    /// What sort of thing it is.
    pub class: Arc<str>,
    /// The name of its layer.
    pub layer: Arc<str>,
    /// Its form.
    pub shape: Outline,
    /// Its middle, or the start of a line.
    pub at: Vec2,
    /// Its width and height, before it is turned.
    pub size: Vec2,
    /// Radians, clockwise.
    pub angle: f32,
    /// Whether it is a tile that is mirrored left to right.
    pub mirrored: bool,
    /// The corners of a polygon or a line.
    pub points: Vec<Vec2>,
    /// Its own, over those of its template, its tile and its class.
    pub properties: Properties,
    /// The entity that its class names.
    pub spawns: Option<DefId>,
}

/// The form of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    /// It has no size.
    Point,
    /// A box, which may be turned.
    Rectangle,
    /// The ellipse that fits such a box.
    Ellipse,
    /// Such a box with round ends.
    Capsule,
    /// Its points, joined in a ring.
    Polygon,
    /// Its points, joined in order.
    Polyline,
    /// A box that shows a tile.
    Tile,
    /// A box that holds words, which are its property `text`.
    Text,
}
