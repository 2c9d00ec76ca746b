//! Adds the objects of a Tiled map's layer: as objects, as pictures, and as walls.

use super::{
    builder::{Builder, require_within},
    cover::{Footprint, cover},
    objects::add_object,
    rules::Rules,
    shapes::extremes,
    tilesets::{SetTile, Tileset, Tilesets, span_at},
};
use crate::{
    common::{SourceFile, Span, limits},
    deserialize::LoadError,
    tiled::{document, parse_colour},
    types::{
        Colour, Value,
        tilemap::{Caption, Cell, Decal, Layer, Object, Outline},
    },
};
use glam::{BVec2, Vec2, vec2};
use std::{mem, sync::Arc};

/// Places the objects of one layer.
pub struct Placer<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    pub tilesets: &'a mut Tilesets,
    pub file: &'a Arc<SourceFile>,
    /// What the layer says for every shape in it.
    pub rules: &'a Rules,
    /// Gathers the number of each object that refers to another, the id that it refers to, and its place.
    pub references: &'a mut Vec<(usize, String, Span)>,
}

/// The tile that an object shows.
struct Shown {
    decal: Decal,
    footprint: Footprint,
}

impl Placer<'_, '_> {
    /// Adds `defs`, and gives `layer` their pictures and the cells that they cover. Pictures are painted in the order
    /// of the list, or else `top_down`.
    pub fn place(mut self, defs: Vec<document::Object>, top_down: bool, layer: &mut Layer) -> Result<(), LoadError> {
        let origin = self.builder.map.origin + mem::take(&mut layer.offset);
        let mut decals = Vec::new();
        for mut def in defs {
            let span = span_at(self.file, def.start);
            let number = self.builder.map.objects.len();
            let (object, shown) = self.read(&mut def, origin, &layer.name)?;
            add_object(self.builder, object, &span)?;
            self.references.extend(def.properties.references.drain(..).map(|id| (number, id, span.clone())));

            // What is spawned has a look and a body of its own.
            if self.builder.map.objects[number].spawns.is_none() {
                let footprint = shown.as_ref().map(|shown| shown.footprint);
                cover(self.builder, number, footprint, layer, self.rules, &span)?;
                if let Some(text) = def.text.as_ref().filter(|_| def.visible != Some(false)) {
                    layer.captions.push(self.caption(text, &self.builder.map.objects[number], &span)?);
                }
                decals.extend(shown.filter(|_| def.visible != Some(false)).map(|shown| (def.y, shown.decal)));
            }
        }
        if top_down {
            decals.sort_by(|left, right| left.0.total_cmp(&right.0));
        }
        layer.decals = decals.into_iter().map(|(_, decal)| decal).collect();
        Ok(())
    }

    /// The object that `def` describes. Its layer's own (0, 0) lies at `origin`.
    fn read(
        &mut self,
        def: &mut document::Object,
        origin: Vec2,
        layer: &Arc<str>,
    ) -> Result<(Object, Option<Shown>), LoadError> {
        let scale = self.tilesets.scale;
        let to_world = |point: Vec2| origin + point * scale;
        let mut shown = None;
        if let Some((set, tile, flips)) = self.tilesets.complete(self.builder, def, self.file)? {
            let class = self.builder.map.tile(tile.cell).class.as_deref();
            def.class = def.class.take().filter(|own| !own.is_empty()).or(class.map(String::from));
            def.properties.inherit(&tile.properties);
            shown = Some(show(def, set, tile, flips, origin, scale));
        }
        let class = def.class.take().unwrap_or_default();
        self.tilesets.classes.apply(self.builder, &mut def.properties, &class, &span_at(self.file, def.start))?;
        let mut properties = mem::take(&mut def.properties.values);
        if let Some(text) = &def.text {
            properties.insert("text".into(), Value::Text(text.text.clone()));
        }

        let shape = if shown.is_some() { Outline::Tile } else { outline(def) };
        let corners: Vec<_> = corners(def).into_iter().map(to_world).collect();
        let (min, max) = extremes(corners.iter().copied()).unwrap_or((origin, origin));
        let has_points = matches!(shape, Outline::Polygon | Outline::Polyline);
        let (at, size) = match (&shown, corners.first()) {
            (Some(shown), _) => (shown.decal.centre, shown.decal.size),
            (None, Some(&start)) if shape == Outline::Polyline => (start, max - min),
            _ => (min.midpoint(max), if has_points { max - min } else { size_of(def) * scale }),
        };
        // Objects had no ids before Tiled 0.11.
        let id = if def.id == 0 { format!("#{}", self.builder.map.objects.len() + 1) } else { def.id.to_string() };
        let object = Object {
            id: id.into(),
            name: def.name.take().unwrap_or_default().into(),
            class: class.into(),
            layer: layer.clone(),
            shape,
            at,
            size,
            angle: angle_of(def),
            mirrored: shown.as_ref().is_some_and(|shown| shown.decal.cell.flips() & Cell::HORIZONTAL != 0),
            points: if has_points { corners } else { Vec::new() },
            properties,
            spawns: None,
        };
        Ok((object, shown))
    }

    /// How the `text` of `object` is drawn. What it leaves out is as Tiled has it.
    fn caption(&self, text: &document::Text, object: &Object, span: &Span) -> Result<Caption, LoadError> {
        require_within(text.text.len(), limits::CAPTION_BYTES, "bytes in one text", span)?;
        let share = |alignment: &str| match alignment {
            "center" => 0.5,
            "right" | "bottom" => 1.0,
            _ => 0.0,
        };
        Ok(Caption {
            text: text.text.as_str().into(),
            centre: object.at,
            size: object.size,
            angle: object.angle,
            alignment: vec2(share(&text.halign), share(&text.valign)),
            wraps: text.wrap,
            letter_size: f32::from(text.pixelsize.unwrap_or(16)) * self.tilesets.scale,
            is_bold: text.bold,
            colour: parse_colour(&text.color).unwrap_or(Colour([0, 0, 0, 255])),
        })
    }
}

/// Where the tile of `def` is drawn.
fn show(def: &document::Object, set: &Tileset, tile: &SetTile, flips: u8, origin: Vec2, scale: f32) -> Shown {
    let room = if size_of(def).min_element() > 0.0 { size_of(def) } else { tile.size };
    let size = set.fit(tile.size, room);
    let stretch = size / tile.size;
    let middle = (0.5 - set.alignment) * room + set.offset * stretch;
    let to_world = |point: Vec2| origin + place_in(def, point) * scale;

    let (min, max) = tile.collision.unwrap_or((Vec2::ZERO, tile.size));
    let is_mirrored = BVec2::new(flips & Cell::HORIZONTAL != 0, flips & Cell::VERTICAL != 0);
    let from_middle =
        (min.midpoint(max) - tile.size / 2.0) * stretch * Vec2::select(is_mirrored, Vec2::NEG_ONE, Vec2::ONE);
    let decal = Decal {
        cell: tile.cell.flipped(flips),
        centre: to_world(middle),
        size: size * scale,
        angle: angle_of(def),
        opacity: def.opacity.unwrap_or(1.0),
        repeats: BVec2::FALSE,
        stands: true,
    };
    let footprint = Footprint {
        tile: decal.cell,
        at: to_world(middle + from_middle),
        size: ((max - min) * stretch * scale).min(size * scale),
    };
    Shown { decal, footprint }
}

fn outline(def: &document::Object) -> Outline {
    match def {
        document::Object { polygon: Some(_), .. } => Outline::Polygon,
        document::Object { polyline: Some(_), .. } => Outline::Polyline,
        document::Object { text: Some(_), .. } => Outline::Text,
        _ if def.point || size_of(def) == Vec2::ZERO => Outline::Point,
        _ if def.ellipse => Outline::Ellipse,
        _ if def.capsule => Outline::Capsule,
        _ => Outline::Rectangle,
    }
}

fn size_of(def: &document::Object) -> Vec2 {
    if def.point { Vec2::ZERO } else { vec2(def.width.unwrap_or(0.0), def.height.unwrap_or(0.0)) }
}

fn angle_of(def: &document::Object) -> f32 {
    def.rotation.unwrap_or(0.0).to_radians()
}

/// Where a point of `def` is in its layer. An object turns about its place, and not about its middle.
fn place_in(def: &document::Object, point: Vec2) -> Vec2 {
    vec2(def.x, def.y) + Vec2::from_angle(angle_of(def)).rotate(point)
}

/// The points of a shape, or else the corners of its box, in its layer's pixels.
pub fn corners(def: &document::Object) -> Vec<Vec2> {
    match def.polygon.as_ref().or(def.polyline.as_ref()) {
        Some(points) => points.iter().map(|point| place_in(def, vec2(point.x, point.y))).collect(),
        None => [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| place_in(def, corner * size_of(def))).into(),
    }
}
