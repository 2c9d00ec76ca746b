//! Reading one merged draft into a [`Def`].

use super::{
    declared_kind::{check_as, check_fields},
    defaults::apply_operators_to_defaults,
    levels::read_levels,
    map::read_tilemap,
    resolver::Resolver,
    sheet::SheetReader,
};
use crate::{
    common::{Reporter, local_name},
    deserialize::{LoadError, NodeDeserializer, NodeMark, ReadAs, ReadContext},
    merge::{COMMON_FIELDS, Draft, KindDef, KindInfo, LEVEL_FIELDS, StatDef},
    types::{Def, Link, ScriptUse, Spec, SpriteDef, Text, Value, request},
};
use serde::{Deserialize, Deserializer};
use std::{collections::BTreeMap, sync::Arc};

/// The fields that every kind has. Those that start with `_` are read only to check their types.
#[derive(Default, Deserialize)]
#[serde(default)]
struct CommonFields {
    #[serde(rename = "abstract")]
    _abstract: bool,
    #[serde(rename = "disabled")]
    _disabled: bool,
    #[serde(rename = "description")]
    _description: Option<Text>,
    #[serde(rename = "icon")]
    _icon: Option<Link<SpriteDef>>,
    name: Option<Text>,
    tags: Vec<String>,
    script: Option<ScriptKey>,
    params: Params,
    behaviours: BTreeMap<String, Behaviour>,
}

#[derive(Deserialize)]
struct Behaviour {
    script: ScriptKey,
    #[serde(default)]
    params: Params,
}

/// The arguments of a script, which are always a map.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Params(Value);

impl Default for Params {
    fn default() -> Self {
        Self(Value::Map(Vec::new()))
    }
}

impl TryFrom<Value> for Params {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if let Value::Map(_) = value { Ok(Self(value)) } else { Err("params have names, as in (chance: 0.1)") }
    }
}

/// The key of a script that exists. In RON it is written as a path.
struct ScriptKey(Arc<str>);

impl<'de> Deserialize<'de> for ScriptKey {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        request::resolve(from, request::SCRIPT, &[]).map(Self)
    }
}

/// The fields of `Text`.
#[derive(Deserialize)]
struct TextDef {
    #[serde(rename = "text")]
    _text: Text,
}

/// Reads `draft`, which is of kind `kind`. If it has errors, the result holds what could be read.
///
/// `check` is called with the kind's struct, unless the draft is abstract or disabled or a value had to be skipped.
pub fn read_def(
    draft: &Draft,
    kind: &KindInfo,
    resolver: &Resolver,
    reporter: &Reporter,
    check: impl FnOnce(&Spec),
) -> Def {
    let node = &draft.node;
    let context = ReadContext::new(Some(resolver), reporter, !draft.is_live());
    let common: CommonFields = context.read(node, ReadAs::SomeFields).unwrap_or_default();
    let levels = read_levels(node, kind, resolver.registry, &context);

    let mut already_read = COMMON_FIELDS.to_vec();
    already_read.extend(resolver.registry.stat_names().filter(|name| kind.means_stat(node, name)));
    if kind.has_levels() {
        already_read.extend(LEVEL_FIELDS);
    }
    apply_operators_to_defaults(node, &kind.family, &context);
    let mut spec = context.attempt(node, ReadAs::AllFieldsExcept(&already_read), |from| read_spec(kind, from));
    if let Some(spec) = &mut spec
        && draft.is_live()
        && context.is_intact()
    {
        let errors = reporter.errors();
        check(spec);
        if let Spec::Sprite(sprite) = spec {
            SheetReader { id: &draft.id, node, resolver, reporter }.read(sprite);
        }
        if let Spec::Map(map) = spec
            && reporter.errors() == errors
            && let Err(error) = read_tilemap(map, node, resolver, reporter)
        {
            error.report(reporter);
        }
    }

    // This comes last, because it uses the marks that the typed reads have left.
    let mut data = read_data(draft, kind, levels.len(), &context);
    if let (Some(Spec::Map(map)), Value::Map(fields)) = (&spec, &mut data)
        && map.file.is_some()
    {
        fields.push(("properties".into(), Value::from(map.tilemap.properties.clone())));
    }

    let mut scripts = Vec::new();
    if let Some(script) = common.script {
        scripts.push(ScriptUse { name: "".into(), path: script.0, params: common.params.0 });
    }
    for (name, behaviour) in common.behaviours {
        scripts.push(ScriptUse { name: name.into(), path: behaviour.script.0, params: behaviour.params.0 });
    }
    Def {
        id: draft.id.clone(),
        kind: kind.name.clone(),
        pack: draft.span.pack().clone(),
        name: common.name.unwrap_or_else(|| local_name(&draft.id).into()),
        tags: common.tags,
        scripts,
        levels,
        data,
        spec: spec.unwrap_or(Spec::Data),
    }
}

/// The value of [`Def::data`]: the fields that the loader adds, and then the draft's own in the order of their keys.
fn read_data(draft: &Draft, kind: &KindInfo, max_level: usize, context: &ReadContext) -> Value {
    // Level rows are kept in `Def::levels`, and a kind's defaults end up in the definitions of that kind.
    let kept_elsewhere = if kind.has_levels() {
        draft.node.get("levels")
    } else if &*kind.name == "Kind" {
        draft.node.get("defaults")
    } else {
        None
    };
    if let Some(field) = kept_elsewhere {
        context.mark(field, NodeMark::Skipped);
    }

    let mut data: Vec<(String, Value)> = vec![
        ("id".into(), Value::Text(draft.id.to_string())),
        ("kind".into(), Value::Text(kind.name.to_string())),
        ("pack".into(), Value::Text(draft.span.pack().to_string())),
    ];
    if kind.has_levels() {
        data.push(("max_level".into(), Value::Number(max_level as f64)));
    }
    if let Some(Value::Map(mut fields)) = context.read(&draft.node, ReadAs::Value) {
        fields.retain(|(key, _)| data.iter().all(|(added, _)| added != key));
        fields.sort_by(|(left, _), (right, _)| left.cmp(right));
        data.extend(fields);
    }
    Value::Map(data)
}

/// Reads the fields that are particular to `kind`. Those of a kind that has no [`Spec`] are only checked.
fn read_spec(kind: &KindInfo, from: NodeDeserializer) -> Result<Spec, LoadError> {
    if let Some(declaration) = &kind.declaration {
        check_fields(&declaration.fields, from)?;
        return Ok(Spec::Data);
    }
    match &*kind.family {
        "Text" => check_as::<TextDef>(from)?,
        "Stat" => check_as::<StatDef>(from)?,
        "Kind" => check_as::<KindDef>(from)?,
        family => return Spec::read(family, from),
    }
    Ok(Spec::Data)
}
