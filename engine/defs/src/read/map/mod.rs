//! Makes the [`Tilemap`](crate::types::tilemap::Tilemap) of a `Map`, from its file and its own fields.

mod builder;
mod classes;
mod cover;
mod fields;
mod links;
mod objects;
mod rules;
mod shapes;
mod tiled_layers;
mod tiled_objects;
mod tilesets;

use super::resolver::Resolver;
use crate::{
    common::{Reporter, limits},
    deserialize::LoadError,
    parse::Node,
    types::MapDef,
};
use builder::Builder;
use glam::{IVec2, Vec2};

/// Fills in the `tilemap` of `map`, which was read from `node` and has passed its checks. A map with a file also takes
/// its size from there, and the `tile_size` and the `ground` that it has not been given.
pub fn read_tilemap(map: &mut MapDef, node: &Node, resolver: &Resolver, reporter: &Reporter) -> Result<(), LoadError> {
    let mut builder = Builder::new(resolver, reporter);
    if let (Some(path), Some(field)) = (&map.file, node.get("file")) {
        let file = resolver.document(path, &field.span)?;
        let tile_width = node.get("tile_size").map(|_| map.tile_size);
        let background = tiled_layers::import(&mut builder, &file, tile_width)?;
        let tilemap = &builder.map;
        map.size = Some((tilemap.size.as_vec2() * tilemap.tile_size).into());
        map.tile_size = tilemap.tile_size.x / tilemap.split.x as f32;
        map.ground = background.filter(|_| node.get("ground").is_none()).unwrap_or(map.ground);
    } else {
        builder.map.size = (Vec2::from(map.extent()) / map.tile_size).ceil().as_ivec2().max(IVec2::ONE);
        builder.map.tile_size = Vec2::splat(map.tile_size);
    }
    fields::add_fields(&mut builder, map, node)?;

    let tiles_field = node.get("legend").or(node.get("file")).unwrap_or(node);
    map.tilemap = builder.finish(&tiles_field.span)?.into();
    links::read_links(map, node, reporter)?;
    if map.exceptions().len() > limits::EXCEPTIONS {
        let message =
            format!("its `speeds` and its links name more than the limit of {} teams and tags", limits::EXCEPTIONS);
        return Err(tiles_field.error(message).into());
    }
    Ok(())
}
