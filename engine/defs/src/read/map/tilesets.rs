//! The tilesets, the templates and the project that a Tiled map draws on.

use super::{
    builder::{Builder, require_within, unique_name},
    classes::Classes,
    objects::{find_entity, is_too_far, too_far, weight},
    rules::{Rules, light_from},
    shapes::extremes,
    tiled_objects::corners,
};
use crate::{
    common::{SourceFile, Span, extension, limits},
    deserialize::{LoadError, Resolve},
    tiled::{self, document, parse_colour},
    types::tilemap::{Art, Cell, Image, Picture, Properties},
};
use glam::{UVec2, Vec2, uvec2, vec2};
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    mem,
    sync::Arc,
};

/// What has been read for one map.
#[derive(Default)]
pub struct Tilesets {
    /// The world's pixels to one of the file's.
    pub scale: f32,
    pub classes: Classes,
    /// The map's own tilesets: the number in `sets` of each, by its first global id.
    of_map: BTreeMap<u32, usize>,
    sets: Vec<Tileset>,
    names: HashSet<String>,
    by_path: HashMap<String, usize>,
    templates: HashMap<String, (document::Template, Arc<SourceFile>)>,
}

pub struct Tileset {
    name: String,
    /// The point of a tile object that its place gives, as a share of its size.
    pub alignment: Vec2,
    /// Whether a tile keeps its shape when it is drawn at another size.
    pub keeps_aspect: bool,
    /// How far its tiles are moved, in their own pixels.
    pub offset: Vec2,
    tiles: BTreeMap<u32, SetTile>,
}

/// What a tile passes on to the objects that show it.
pub struct SetTile {
    pub cell: Cell,
    /// Its size in its own pixels.
    pub size: Vec2,
    pub properties: Properties,
    /// The corners of the box round its collision shapes.
    pub collision: Option<(Vec2, Vec2)>,
}

/// The span at which something that starts at the byte `start` of `file` is reported.
pub fn span_at(file: &Arc<SourceFile>, start: usize) -> Span {
    file.span(start..start)
}

impl Tilesets {
    /// Reads the tilesets that the map in `file` lists.
    pub fn read(
        builder: &mut Builder,
        listed: Vec<document::Tileset>,
        file: &Arc<SourceFile>,
        scale: f32,
    ) -> Result<Self, LoadError> {
        let mut all = Self { scale, classes: Classes::read(builder, file)?, ..Self::default() };
        for tileset in listed {
            let first_id = tileset.firstgid;
            let number = match &tileset.source {
                Some(path) => all.open(builder, path, &span_at(file, tileset.start))?,
                None => all.add(builder, tileset, file)?,
            };
            all.of_map.insert(first_id, number);
        }
        Ok(all)
    }

    /// The tile that the map's global id stands for, whatever its flips.
    pub fn tile(&self, gid: u32) -> Result<(&Tileset, &SetTile), String> {
        let id = Cell(gid).index() as u32;
        let (first, &number) =
            self.of_map.range(..=id).next_back().ok_or_else(|| format!("no tileset has tile {id}"))?;
        self.sets[number].tile(id - first)
    }

    /// Fills in `object`, which is in `file`, from its template. Returns the tile that it shows, if any, with its flips.
    pub fn complete(
        &mut self,
        builder: &mut Builder,
        object: &mut document::Object,
        file: &Arc<SourceFile>,
    ) -> Result<Option<(&Tileset, &SetTile, u8)>, LoadError> {
        let span = span_at(file, object.start);
        let from_template = self.apply_template(builder, object, file)?;
        let (gid, found) = match (object.gid, from_template) {
            (Some(0), _) | (None, None) => return Ok(None),
            (Some(gid), _) => (gid, self.tile(gid)),
            (None, Some((gid, first_id, path, span))) => {
                let number = self.open(builder, &path, &span)?;
                (gid, self.sets[number].tile((Cell(gid).index() as u32).wrapping_sub(first_id)))
            }
        };
        let (set, tile) = found.map_err(|why| span.error(format!("object {}: {why}", object.id)))?;
        Ok(Some((set, tile, Cell(gid).flips())))
    }

    /// Fills in `object` from its template. If that has a tile, this returns the tile's global id, and the first id, the
    /// path and the place of its tileset.
    fn apply_template(
        &mut self,
        builder: &Builder,
        object: &mut document::Object,
        file: &Arc<SourceFile>,
    ) -> Result<Option<(u32, u32, String, Span)>, LoadError> {
        let Some(path) = &object.template else { return Ok(None) };
        let span = span_at(file, object.start);
        let source = builder.resolver.document(path, &span)?;
        if !self.templates.contains_key(&source.shown) {
            builder.charge(source.text.len() / 16, &span)?;
            self.templates.insert(source.shown.clone(), (tiled::parse(&source)?, source.clone()));
        }
        let (template, source) = &self.templates[&source.shown];
        builder.charge(source.text.len() / 16, &span)?;
        object.inherit(template.object.clone());
        let (Some(gid), Some(tileset)) = (template.object.gid, &template.tileset) else { return Ok(None) };
        Ok(tileset.source.clone().map(|path| (gid, tileset.firstgid, path, span_at(source, tileset.start))))
    }

    /// The number of the tileset in the file at `path`, which is read if it is new.
    fn open(&mut self, builder: &mut Builder, path: &str, span: &Span) -> Result<usize, LoadError> {
        let file = builder.resolver.document(path, span)?;
        if let Some(&number) = self.by_path.get(&file.shown) {
            return Ok(number);
        }
        builder.charge(file.text.len() / 64, span)?;
        let number = self.add(builder, tiled::parse(&file)?, &file)?;
        self.by_path.insert(file.shown.clone(), number);
        Ok(number)
    }

    fn add(
        &mut self,
        builder: &mut Builder,
        mut def: document::Tileset,
        file: &Arc<SourceFile>,
    ) -> Result<usize, LoadError> {
        let span = span_at(file, def.start);
        require_within(self.sets.len() + 1, limits::MAP_TILESETS, "tilesets", &span)?;
        let name = unique_name(&format!("{:.100}", def.name), |name| self.names.contains(name));
        self.names.insert(name.clone());
        let mut set = Tileset {
            name,
            alignment: alignment(&def.objectalignment),
            keeps_aspect: def.fillmode == "preserve-aspect-fit",
            offset: vec2(def.tileoffset.x, def.tileoffset.y),
            tiles: BTreeMap::new(),
        };
        if set.offset.to_array().into_iter().any(is_too_far) {
            return Err(span.error(format!("the tileset `{}` {}", set.name, too_far())).into());
        }
        let mut described: BTreeMap<_, _> =
            mem::take(&mut def.tiles.0).into_iter().map(|tile| (tile.id, tile)).collect();
        for (id, properties) in mem::take(&mut def.tileproperties) {
            described.entry(id).or_insert_with(|| document::Tile { id, ..document::Tile::default() }).properties =
                properties;
        }

        self.classes.apply(builder, &mut def.properties, &def.class, &span)?;
        let mut animations = Vec::new();
        for (id, mut picture) in cut(builder, &def, &described, file)? {
            let mut tile =
                described.remove(&id).unwrap_or(document::Tile { id, start: def.start, ..document::Tile::default() });
            let grid = (def.tilerendersize == "grid").then_some(builder.map.tile_size);
            set.lay_out(&mut picture, grid, self.scale);
            let excess = (picture.size.max_element() - builder.map.tile_size.min_element()).max(0.0);
            builder.map.overhang = builder.map.overhang.max(excess + picture.offset.abs().max_element());
            self.classes.apply(builder, &mut tile.properties, &tile.class, &span_at(file, tile.start))?;
            tile.properties.inherit(&def.properties.values);
            if !tile.animation.is_empty() {
                animations.push((id, mem::take(&mut tile.animation), span_at(file, tile.start)));
            }
            let added = self.add_tile(builder, &set.name, tile, picture, file)?;
            set.tiles.insert(id, added);
        }
        for (id, frames, span) in animations {
            let frames = set.timed(&frames).map_err(|why| span.error(format!("the animation of tile {id}: {why}")))?;
            if let Art::Picture(picture) = &mut builder.map.tiles[set.tiles[&id].cell.index()].art {
                picture.frames = frames;
            }
        }
        self.sets.push(set);
        Ok(self.sets.len() - 1)
    }

    fn add_tile(
        &mut self,
        builder: &mut Builder,
        set: &str,
        tile: document::Tile,
        picture: Picture,
        file: &Arc<SourceFile>,
    ) -> Result<SetTile, LoadError> {
        let span = span_at(file, tile.start);
        let properties = tile.properties.values;
        builder.charge(weight(&properties), &span)?;
        let mut shapes = tile.objectgroup.map(|group| group.objects).unwrap_or_default();
        for shape in &mut shapes {
            self.apply_template(builder, shape, file)?;
        }
        // A point marks something, and stops nothing.
        let solid_shapes =
            shapes.iter().map(corners).filter(|corners| corners.iter().any(|&corner| corner != corners[0]));
        let collision = extremes(solid_shapes.flatten());

        // The `speed` of a tile that stands for an entity is that entity's. Painted in a layer, it is still a wall.
        let is_ground = tile.class.is_empty() || matches!(find_entity(builder, &tile.class, &span), Ok(None));
        let described = |why| span.error(format!("tile {} of `{set}`: {why}", tile.id));
        let read_rules = if is_ground { Rules::from_properties } else { Rules::walls_from };
        let mut rules = read_rules(&properties).map_err(described)?;
        rules.solid = rules.solid.or(collision.map(|_| true));
        let light = light_from(&properties).map_err(described)?;
        let size = picture.texels.as_vec2();
        let cell =
            builder.add_tile(format!("{set}:{}", tile.id), &tile.class, Art::Picture(picture), light, &rules, &span)?;
        Ok(SetTile { cell, size, properties, collision })
    }
}

impl Tileset {
    fn tile(&self, id: u32) -> Result<(&Self, &SetTile), String> {
        let tile = self.tiles.get(&id).ok_or_else(|| format!("the tileset `{}` has no tile {id}", self.name))?;
        Ok((self, tile))
    }

    /// The size at which a tile of `texels` is drawn in a box of `size`.
    pub fn fit(&self, texels: Vec2, size: Vec2) -> Vec2 {
        if self.keeps_aspect { texels * (size / texels).min_element() } else { size }
    }

    /// Gives `picture` the size and the offset that it has in a cell. With a `grid`, it is drawn at that size.
    fn lay_out(&self, picture: &mut Picture, grid: Option<Vec2>, scale: f32) {
        let texels = picture.texels.as_vec2();
        let room = grid.unwrap_or(texels * scale);
        picture.size = self.fit(texels, room);
        picture.offset = self.offset * picture.size / texels + (room - picture.size) * vec2(0.5, -0.5);
    }

    /// Each frame's tile, and the millisecond at which it ends.
    fn timed(&self, frames: &[document::Frame]) -> Result<Vec<(Cell, u64)>, String> {
        let mut end = 0;
        let time = |frame: &document::Frame| {
            end += u64::from(frame.duration);
            Ok((self.tile(frame.tileid)?.1.cell, end))
        };
        frames.iter().map(time).collect()
    }
}

/// The picture of each tile of `def`. A sheet is cut by its image's real size, as Tiled does, whatever size it states.
fn cut(
    builder: &mut Builder,
    def: &document::Tileset,
    described: &BTreeMap<u32, document::Tile>,
    file: &Arc<SourceFile>,
) -> Result<Vec<(u32, Picture)>, LoadError> {
    let span = span_at(file, def.start);
    let mut pictures = Vec::new();
    if let Some(path) = def.image.as_deref().filter(|path| !path.is_empty()) {
        let sheet = whole_image(builder, path, def.transparentcolor.as_deref(), &span)?;
        let texels = uvec2(def.tilewidth, def.tileheight);
        if texels.min_element() == 0 {
            return Err(span.error(format!("the tileset `{}` needs `tilewidth` and `tileheight`", def.name)).into());
        }
        let step = texels.saturating_add(UVec2::splat(def.spacing));
        let room = sheet.texels.saturating_sub(UVec2::splat(def.margin));
        let count = if room.cmpge(texels).all() { (room - texels) / step + 1 } else { UVec2::ZERO };
        require_within(count.element_product() as usize, limits::MAP_TILES, "tiles in its tilesets", &span)?;
        for id in 0..count.element_product() {
            let corner = uvec2(id % count.x, id / count.x) * step + def.margin;
            pictures.push((id, Picture { corner, texels, ..sheet.clone() }));
        }
        return Ok(pictures);
    }
    for (&id, tile) in described {
        let Some(path) = &tile.image else { continue };
        let image = whole_image(builder, path, None, &span_at(file, tile.start))?;
        let corner = uvec2(tile.x, tile.y).min(image.texels - 1);
        let wanted = uvec2(tile.width, tile.height);
        let room = image.texels - corner;
        let texels = if wanted.min_element() == 0 { room } else { wanted.min(room) };
        pictures.push((id, Picture { corner, texels, ..image }));
    }
    Ok(pictures)
}

/// Adds the image at `path` to the map, and returns a picture of all of it.
pub fn whole_image(
    builder: &mut Builder,
    path: &str,
    transparent: Option<&str>,
    span: &Span,
) -> Result<Picture, LoadError> {
    if extension(path) != "png" {
        return Err(span.error(format!("`{path}` is not a PNG, as the images of a map must be")).into());
    }
    let file = builder.resolver.asset(path, span)?;
    let texels = UVec2::from(file.image_size().map_err(|why| span.error(why))?);
    builder.map.images.push(Image { file, transparent: transparent.and_then(parse_colour) });
    let image = builder.map.images.len() - 1;
    Ok(Picture { image, corner: UVec2::ZERO, texels, size: texels.as_vec2(), offset: Vec2::ZERO, frames: Vec::new() })
}

fn alignment(name: &str) -> Vec2 {
    match name {
        "topleft" => vec2(0.0, 0.0),
        "top" => vec2(0.5, 0.0),
        "topright" => vec2(1.0, 0.0),
        "left" => vec2(0.0, 0.5),
        "center" => vec2(0.5, 0.5),
        "right" => vec2(1.0, 0.5),
        "bottom" => vec2(0.5, 1.0),
        "bottomright" => vec2(1.0, 1.0),
        _ => vec2(0.0, 1.0),
    }
}
