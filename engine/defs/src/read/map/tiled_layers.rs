//! Adds the layers of a Tiled map.

use super::{
    builder::{Builder, require_within},
    objects::{describe, is_too_far, too_far, weight},
    rules::Rules,
    shapes::extremes,
    tiled_objects::Placer,
    tilesets::{Tilesets, span_at, whole_image},
};
use crate::{
    common::{SourceFile, Span, limits},
    deserialize::LoadError,
    tiled::{self, document, parse_colour},
    types::{
        Colour, Depth, Value,
        tilemap::{Art, Cell, Decal, Layer, Properties, Tilemap},
    },
};
use glam::{BVec2, IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
use std::{mem, sync::Arc};

/// Tiled rounds the edges of an infinite map out to a multiple of this many tiles.
const CHUNK_SIDE: i32 = 16;

/// A layer of the file that is not a group.
struct Leaf {
    def: document::Layer,
    /// How it is drawn, with what it takes from its groups.
    layer: Layer,
    rules: Rules,
    /// The place and the global id of each of its cells that is not empty.
    tiles: Vec<(IVec2, u32)>,
}

/// Adds all of the map in `file`, and returns its background colour. With a `tile_width`, it is scaled to that.
pub fn import(
    builder: &mut Builder,
    file: &Arc<SourceFile>,
    tile_width: Option<f32>,
) -> Result<Option<Colour>, LoadError> {
    builder.charge(file.text.len() / 64, &span_at(file, 0))?;
    let mut map: document::Map = tiled::parse(file)?;
    let span = span_at(file, map.start);
    if map.orientation != "orthogonal" {
        let message = format!("`{}` is {:.20}, and only orthogonal maps can be played", file.path, map.orientation);
        return Err(span.error(message).into());
    }
    let scale = set_tile_size(builder, uvec2(map.tilewidth, map.tileheight), tile_width, &span)?;
    let mut tilesets = Tilesets::read(builder, mem::take(&mut map.tilesets), file, scale)?;

    let mut leaves = Vec::new();
    let reader = LayerReader { file, tilesets: &tilesets, size: uvec2(map.width, map.height) };
    if !map.infinite {
        set_size(builder, reader.size, &span)?;
    }
    reader.flatten(builder, mem::take(&mut map.layers), &Layer::named(""), &Rules::default(), &mut leaves)?;
    let mut corner = IVec2::ZERO;
    if map.infinite {
        let (first, size) = painted_area(&leaves).unwrap_or((corner, reader.size));
        corner = first;
        set_size(builder, size, &span)?;
    }

    tilesets.classes.apply(builder, &mut map.properties, &map.class, &span)?;
    let tilemap = &mut builder.map;
    tilemap.properties = map.properties.values;
    tilemap.origin = -corner.as_vec2() * tilemap.tile_size;
    tilemap.parallax_origin = tilemap.origin + vec2(map.parallaxoriginx, map.parallaxoriginy) * scale;
    tilemap.reversed = BVec2::new(map.renderorder.starts_with("left"), map.renderorder.ends_with("up"));
    if tilemap.parallax_origin.to_array().into_iter().any(is_too_far) {
        return Err(span.error(format!("this map {}", too_far())).into());
    }

    let is_painted = |leaf: &Leaf| leaf.layer.visible && !(leaf.tiles.is_empty() && leaf.def.image.is_empty());
    let painted: Vec<_> = leaves.iter().map(is_painted).collect();
    let mut references = Vec::new();
    for Leaf { mut def, mut layer, rules, tiles } in leaves {
        let span = span_at(file, def.start);
        layer.name = builder.layer_name(&layer.name).into();
        if !tiles.is_empty() {
            layer.cells = lay_tiles(builder, &tilesets, &layer.name, &tiles, corner, &span)?.into();
        } else if !def.image.is_empty() {
            add_image(builder, &def, &mut layer, scale, &span)?;
        } else if !def.objects.is_empty() {
            let placer = Placer { builder, tilesets: &mut tilesets, file, rules: &rules, references: &mut references };
            placer.place(mem::take(&mut def.objects), def.draworder != "index", &mut layer)?;
        }
        builder.add_layer(layer, rules, &span)?;
    }
    raise_layers_over_bodies(&mut builder.map, &painted);
    warn_of_missing_objects(builder, references);
    Ok(map.backgroundcolor.as_deref().and_then(parse_colour))
}

/// Sets the size of a tile, and returns the world's pixels to one of the file's.
fn set_tile_size(builder: &mut Builder, tile: UVec2, width: Option<f32>, span: &Span) -> Result<f32, LoadError> {
    if tile.min_element() == 0 || tile.max_element() > limits::IMAGE_SIDE {
        return Err(span
            .error(format!("a map's tiles must be from 1 to {} pixels each way", limits::IMAGE_SIDE))
            .into());
    }
    // The simulation's cells are square, so an oblong tile is split into the largest squares that fit it.
    let side = (1..=tile.min_element()).rfind(|&side| tile % side == UVec2::ZERO).unwrap_or(1);
    let scale = width.map_or(1.0, |width| width / tile.x as f32);
    builder.map.split = (tile / side).as_ivec2();
    builder.map.tile_size = tile.as_vec2() * scale;
    Ok(scale)
}

fn set_size(builder: &mut Builder, size: UVec2, span: &Span) -> Result<(), LoadError> {
    let side = limits::MAP_SIDE;
    let split = builder.map.split.as_uvec2();
    let is = format!("this map is {} × {} tiles", size.x, size.y);
    if size.min_element() == 0 {
        return Err(span.error(format!("{is}, and must be at least 1 × 1")).into());
    }
    if size.saturating_mul(split).max_element() as usize > side {
        let error = span.error(format!("{is}, past the limit of {side} × {side}"));
        let help = format!("each of its oblong tiles counts as {} × {} square ones", split.x, split.y);
        return Err(if split == UVec2::ONE { error } else { error.help(help) }.into());
    }
    if is_too_far((size.as_vec2() * builder.map.tile_size).max_element()) {
        return Err(span.error(format!("this map {}", too_far())).into());
    }
    builder.map.size = size.as_ivec2();
    Ok(())
}

/// The first cell and the size of the part of an infinite map that has tiles.
fn painted_area(leaves: &[Leaf]) -> Option<(IVec2, UVec2)> {
    let chunks = leaves.iter().flat_map(|leaf| &leaf.tiles).map(|(at, _)| at.div_euclid(IVec2::splat(CHUNK_SIDE)));
    let (first, last) = extremes(chunks.map(|chunk| chunk.as_vec2()))?;
    Some((first.as_ivec2() * CHUNK_SIDE, (last - first + 1.0).as_uvec2() * CHUNK_SIDE as u32))
}

struct LayerReader<'a> {
    file: &'a Arc<SourceFile>,
    tilesets: &'a Tilesets,
    /// The size that the map states.
    size: UVec2,
}

impl LayerReader<'_> {
    /// Adds the layers `defs` of the group `parent` to `leaves`, from the bottom up.
    fn flatten(
        &self,
        builder: &mut Builder,
        defs: Vec<document::Layer>,
        parent: &Layer,
        parent_rules: &Rules,
        leaves: &mut Vec<Leaf>,
    ) -> Result<(), LoadError> {
        for mut def in defs {
            let span = span_at(self.file, def.start);
            require_within(leaves.len() + 1, limits::MAP_LAYERS, "layers", &span)?;
            self.tilesets.classes.apply(builder, &mut def.properties, &def.class, &span)?;
            builder.charge(16 + weight(&def.properties.values) + parent_rules.weight(), &span)?;
            let name = format!("{:.100}", def.name);
            let within = |why: String| span.error(format!("the layer `{name}`: {why}"));
            let layer = self.style(&def, &name, parent).map_err(within)?;
            let mut rules = Rules::from_properties(&def.properties.values).map_err(within)?;
            if [&def.name, &def.class].iter().any(|word| matches!(&*word.to_lowercase(), "collision" | "collisions")) {
                rules.solid.get_or_insert(true);
            }
            let rules = rules.or(parent_rules);
            if let Some(mode) = def.mode.as_deref().filter(|&mode| !matches!(mode, "normal" | "add")) {
                let message = format!("the layer `{name}` is blended as normal, since `{mode:.20}` can't be drawn");
                builder.reporter.add(span.warning(message).help("the modes are `normal` and `add`"));
            }
            match def.layers.take() {
                Some(children) => self.flatten(builder, children, &layer, &rules, leaves)?,
                None => {
                    let tiles = self.decode(builder, &mut def, &span)?;
                    leaves.push(Leaf { def, layer, rules, tiles });
                }
            }
        }
        Ok(())
    }

    /// How `def` is drawn within `parent`.
    fn style(&self, def: &document::Layer, name: &str, parent: &Layer) -> Result<Layer, String> {
        let opacity = Colour([255, 255, 255, (def.opacity.unwrap_or(1.0) * 255.0).round() as u8]);
        let tint = def.tintcolor.as_deref().and_then(parse_colour).unwrap_or(Colour::WHITE);
        let layer = Layer {
            visible: parent.visible && def.visible != Some(false),
            depth: depth(&def.properties.values)?.or(parent.depth),
            offset: parent.offset + vec2(def.offsetx, def.offsety) * self.tilesets.scale,
            parallax: parent.parallax * vec2(def.parallaxx.unwrap_or(1.0), def.parallaxy.unwrap_or(1.0)),
            tint: parent.tint.tinted(tint).tinted(opacity),
            additive: def.mode.as_ref().map_or(parent.additive, |mode| mode == "add"),
            ..Layer::named(name)
        };
        if [layer.offset, layer.parallax].iter().flat_map(Vec2::to_array).any(is_too_far) {
            return Err(format!("it {}", too_far()));
        }
        Ok(layer)
    }

    /// The place and the global id of each tile in `def`.
    fn decode(
        &self,
        builder: &mut Builder,
        def: &mut document::Layer,
        span: &Span,
    ) -> Result<Vec<(IVec2, u32)>, LoadError> {
        /// Far past any map, and far from overflowing.
        const FARTHEST: u32 = 1 << 24;
        let size = if def.width == 0 { self.size } else { uvec2(def.width, def.height) };
        let whole = def.data.take().map(|data| document::Chunk { x: 0, y: 0, width: size.x, height: size.y, data });
        let within = |why: String| span.error(format!("the layer `{:.100}`: {why}", def.name));
        let mut tiles = Vec::new();
        for document::Chunk { x, y, width, height, data } in mem::take(&mut def.chunks).into_iter().chain(whole) {
            if x.unsigned_abs().max(y.unsigned_abs()) > FARTHEST {
                return Err(within(format!("a chunk {}", too_far())).into());
            }
            let count = (width as usize).saturating_mul(height as usize);
            builder.spend_cells(count, span)?;
            let gids = data.decode(&def.compression, count).map_err(within)?;
            let painted = (0..).zip(gids).filter(|&(_, gid)| !Cell(gid).is_empty());
            tiles.extend(painted.map(|(place, gid)| (ivec2(x + place % width as i32, y + place / width as i32), gid)));
        }
        Ok(tiles)
    }
}

/// What the property `depth` says. Maps made for other engines may have a number there, which means nothing here.
fn depth(properties: &Properties) -> Result<Option<Depth>, String> {
    let named = properties.iter().find(|(name, _)| name.eq_ignore_ascii_case("depth"));
    let Some((_, Value::Text(word))) = named else { return Ok(None) };
    match &*word.trim().to_lowercase() {
        "under" => Ok(Some(Depth::Under)),
        "sorted" => Ok(Some(Depth::Sorted)),
        "over" => Ok(Some(Depth::Over)),
        other if other.is_empty() || other.parse::<f64>().is_ok() => Ok(None),
        other => Err(format!("`depth` must be `under`, `sorted` or `over`, but is `{other:.20}`")),
    }
}

/// The cells of the layer `name`. The map's first cell is at `corner` in the file.
fn lay_tiles(
    builder: &mut Builder,
    tilesets: &Tilesets,
    name: &str,
    tiles: &[(IVec2, u32)],
    corner: IVec2,
    span: &Span,
) -> Result<Vec<Cell>, LoadError> {
    let mut cells = builder.empty_grid(span)?;
    for &(at, gid) in tiles {
        let misplaced = |why| span.error(format!("the layer `{name}`, at {}, {}: {why}", at.x, at.y));
        let (_, tile) = tilesets.tile(gid).map_err(misplaced)?;
        if let Some(place) = builder.place_of(at - corner) {
            cells[place] = tile.cell.flipped(Cell(gid).flips());
        }
    }
    Ok(cells)
}

fn add_image(
    builder: &mut Builder,
    def: &document::Layer,
    layer: &mut Layer,
    scale: f32,
    span: &Span,
) -> Result<(), LoadError> {
    let picture = whole_image(builder, &def.image, def.transparentcolor.as_deref(), span)?;
    let size = picture.size * scale;
    let cell =
        builder.add_tile(format!("image:{}", layer.name), "", Art::Picture(picture), None, &Rules::default(), span)?;
    let centre = builder.map.origin + mem::take(&mut layer.offset) + size / 2.0;
    let repeats = BVec2::new(def.repeatx, def.repeaty);
    layer.decals.push(Decal { cell, centre, size, angle: 0.0, opacity: 1.0, repeats, stands: false });
    Ok(())
}

/// Bodies are drawn where the artist saw them: the first `painted` layer above the last that spawns any is over them,
/// and so is all above that. If nothing is painted below the layer that spawns, its place was not meant.
fn raise_layers_over_bodies(map: &mut Tilemap, painted: &[bool]) {
    let last = map.objects.iter().rfind(|object| object.spawns.is_some()).and_then(|last| map.find_layer(&last.layer));
    let Some(last) = last.filter(|&last| painted[..last].contains(&true)) else { return };
    for (layer, _) in map.layers.iter_mut().zip(painted).skip(last).skip_while(|&(_, &is_painted)| !is_painted) {
        layer.depth.get_or_insert(Depth::Over);
    }
}

/// Each of `references` is the number of an object, the id that it refers to, and its place.
fn warn_of_missing_objects(builder: &Builder, references: Vec<(usize, String, Span)>) {
    for (number, id, span) in references.into_iter().filter(|(_, id, _)| builder.map.object(id).is_none()) {
        let object = &builder.map.objects[number];
        let label = describe(&object.id, &object.name);
        builder.reporter.add(span.warning(format!("{label}: it refers to object {id:.20}, which is not on the map")));
    }
}
