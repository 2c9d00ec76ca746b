//! The classes of a Tiled project, which hold the defaults that its maps and tilesets leave out.

use super::{builder::Builder, objects::weight, tilesets::span_at};
use crate::{
    common::{SourceFile, Span, extension, limits},
    deserialize::LoadError,
    tiled::{self, PropertyList, document},
    types::Value,
};
use std::{collections::HashMap, mem, sync::Arc};

/// The default properties of each class, by its name.
#[derive(Default)]
pub struct Classes(HashMap<String, PropertyList>);

impl Classes {
    /// Those of the project in the folder of `map`, or in the nearest folder above it that has one.
    pub fn read(builder: &Builder, map: &Arc<SourceFile>) -> Result<Self, LoadError> {
        let folder_length = |path: &str| path.rfind('/').map_or(0, |slash| slash + 1);
        let is_above = |path: &&str| map.path.starts_with(&path[..folder_length(path)]);
        let projects =
            builder.resolver.paths_in(&map.pack).filter(is_above).filter(|path| extension(path) == "tiled-project");
        let Some(path) = projects.max_by_key(|path| folder_length(path)) else { return Ok(Self::default()) };
        let span = span_at(map, 0);
        let file = builder.resolver.document(&format!("@{}/{path}", map.pack), &span)?;
        builder.charge(file.text.len() / 64, &span)?;
        let project: document::Project = tiled::parse(&file)?;
        Ok(Self(project.property_types.into_iter().map(|class| (class.name, class.members)).collect()))
    }

    /// Adds to `properties` the defaults of their owner's `class`, and to each that is of a class, the defaults of that.
    pub fn apply(
        &self,
        builder: &Builder,
        properties: &mut PropertyList,
        class: &str,
        span: &Span,
    ) -> Result<(), LoadError> {
        self.apply_at_depth(builder, properties, class, 0, span)
    }

    fn apply_at_depth(
        &self,
        builder: &Builder,
        properties: &mut PropertyList,
        class: &str,
        depth: usize,
        span: &Span,
    ) -> Result<(), LoadError> {
        if depth > limits::PROPERTY_NESTING {
            let message = format!("the class `{class:.40}` nests past the limit of {}", limits::PROPERTY_NESTING);
            return Err(span.error(message).into());
        }
        if let Some(defaults) = self.0.get(class) {
            let type_names: usize =
                defaults.types.iter().map(|(name, class)| 1 + (name.len() + class.len()) / 16).sum();
            builder.charge(weight(&defaults.values) + type_names, span)?;
            properties.inherit_with_types(defaults);
        }
        for (name, class) in mem::take(&mut properties.types) {
            let Some(Value::Map(written)) = properties.values.get(&name) else { continue };
            let mut members = match self.0.get(&class).filter(|_| properties.untyped.remove(&name)) {
                Some(defaults) => PropertyList::of_untyped_members(written, defaults),
                None => PropertyList::of_members(written),
            };
            self.apply_at_depth(builder, &mut members, &class, depth + 1, span)?;
            properties.references.append(&mut members.references);
            properties.values.insert(name, members.values.into());
        }
        Ok(())
    }
}
