//! Reading one merged draft into a [`Def`].

use super::{
    declared_kind::check_fields, defaults::apply_operators_to_defaults, levels::read_levels, resolver::Resolver,
};
use crate::{
    common::{Reporter, local_name},
    deserialize::{LoadError, NodeDeserializer, NodeMark, ReadAs, ReadContext},
    merge::{COMMON_FIELDS, Draft, KindDef, KindInfo, LEVEL_FIELDS, StatDef},
    types::{Def, Link, ScriptUse, Spec, SpriteDef, Text, Value, request},
};
use serde::Deserialize;
use std::{collections::BTreeMap, sync::Arc};

/// The fields that every kind has. Those with no use here are read to check them.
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

/// A path that has been found to name a script.
struct ScriptKey(Arc<str>);

impl<'de> Deserialize<'de> for ScriptKey {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        request::resolve(from, request::SCRIPT, &[]).map(Self)
    }
}

/// The fields of `Text`.
#[derive(Deserialize)]
struct TextDef {
    #[serde(rename = "text")]
    _text: Text,
}

pub fn read_def(
    draft: &Draft,
    kind: &KindInfo,
    resolver: &Resolver,
    reporter: &Reporter,
    check: impl FnOnce(&Spec),
) -> Def {
    let (node, context) = (&draft.node, ReadContext::new(Some(resolver), reporter, !draft.is_live()));
    let common: CommonFields = context.read(node, ReadAs::SomeFields).unwrap_or_default();
    let levels = read_levels(node, kind, resolver.registry, &context);
    let mut others = COMMON_FIELDS.to_vec();
    others.extend(resolver.registry.stat_names().filter(|_| kind.has_stats()));
    others.extend(LEVEL_FIELDS.iter().filter(|_| kind.has_levels()));
    apply_operators_to_defaults(node, &kind.family, &context);
    let spec = context.attempt(node, ReadAs::AllFieldsExcept(&others), |reader| read_spec(kind, reader));
    if let Some(spec) = spec.as_ref().filter(|_| draft.is_live() && context.is_intact()) {
        check(spec);
    }

    // Rows live in `Def::levels`, and a kind's defaults in its definitions.
    let not_data =
        if kind.has_levels() { node.get("levels") } else { node.get("defaults").filter(|_| &*kind.name == "Kind") };
    not_data.into_iter().for_each(|field| context.mark(field, NodeMark::Skipped));
    let text = |text: &str| Value::Text(text.into());
    let mut data = vec![
        ("id".into(), text(&draft.id)),
        ("kind".into(), text(&kind.name)),
        ("pack".into(), text(draft.span.pack())),
    ];
    data.extend(kind.has_levels().then(|| ("max_level".into(), Value::Number(levels.len() as f64))));
    if let Some(Value::Map(mut fields)) = context.read(node, ReadAs::Value) {
        fields.retain(|(key, _)| data.iter().all(|(added, _): &(String, _)| added != key));
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        data.extend(fields);
    }

    let main = common.script.map(|script| (String::new(), Behaviour { script, params: common.params }));
    let scripts = main.into_iter().chain(common.behaviours);
    Def {
        id: draft.id.clone(),
        kind: kind.name.clone(),
        pack: draft.span.pack().clone(),
        name: common.name.unwrap_or_else(|| local_name(&draft.id).into()),
        tags: common.tags,
        scripts: scripts
            .map(|(name, used)| ScriptUse { name: name.into(), path: used.script.0, params: used.params.0 })
            .collect(),
        levels,
        data: Value::Map(data),
        spec: spec.unwrap_or(Spec::Data),
    }
}

fn read_spec(kind: &KindInfo, reader: NodeDeserializer) -> Result<Spec, LoadError> {
    match (&kind.declaration, &*kind.family) {
        (Some((_, fields)), _) => check_fields(fields, reader)?,
        (_, "Text") => drop(TextDef::deserialize(reader)?),
        (_, "Stat") => _ = StatDef::deserialize(reader)?,
        (_, "Kind") => drop(KindDef::deserialize(reader)?),
        (_, family) => return Spec::read(family, reader),
    }
    Ok(Spec::Data)
}
