//! One attempt at a [`Content`]: gather, declare, merge, read, hash.

use crate::{
    Content, Def, DefId, Link, PackInfo, ScriptUse, Spec, SpriteDef, Text, Value,
    address::SetOption,
    checks, defaults,
    diagnostic::{Diagnostics, Reporter},
    draft::{Draft, DraftState, Drafts},
    fault::LoadError,
    files::Files,
    levels, limits, lints,
    names::local_name,
    order::Packs,
    own_kind::{self, KindDef},
    pack::Pack,
    pack::Scripts,
    reader::{NodeDeserializer, ReadAs},
    reading::{NodeMark, ReadContext},
    request,
    schema::{self, KindInfo, Registry, StatDef},
    scope::Resolver,
    span::{Author, Span},
};
use serde::Deserialize;
use std::{collections::BTreeMap, sync::Arc};

/// What goes into a content.
pub struct BuildPlan<'a> {
    /// Every pack found, on or off.
    pub all_packs: &'a Packs,
    /// The files of the script library.
    pub script_files: &'a Files,
    /// The scripts among those files.
    pub scripts: &'a Scripts,
    /// In load order.
    pub packs: Vec<&'a Pack>,
    pub mode: Option<&'a str>,
    pub sets: Vec<&'a SetOption>,
    /// With these, every image and sound is decoded.
    pub decode_cache: Option<&'a DecodeCache>,
}

/// Whether each asset so far could be decoded, by its path.
pub type DecodeCache = std::cell::RefCell<std::collections::BTreeMap<Arc<str>, Result<(), String>>>;

impl<'a> BuildPlan<'a> {
    pub fn pack(&self, id: &str) -> Option<&'a Pack> {
        self.packs.iter().copied().find(|pack| **pack.id() == *id)
    }

    pub fn builds_on(&self, pack: &str, other: &str) -> bool {
        self.all_packs.get(pack).is_some_and(|pack| pack.builds_on(other))
    }

    /// Whether `pack` is absent, and whoever named it at `at` allowed for that.
    pub fn is_optional_and_absent(&self, pack: &str, span: &Span) -> bool {
        let allowed = match span.file.author {
            Author::CommandLine => self.all_packs.get(pack).is_some_and(|pack| pack.on),
            _ => {
                self.builds_on(span.pack(), pack)
                    || self.pack(span.pack()).is_some_and(|own| own.manifest.optional.contains_key(pack))
            }
        };
        allowed && self.pack(pack).is_none()
    }
}

/// A content, and what `show` needs to explain it.
pub struct BuildOutput {
    pub content: Content,
    pub drafts: Drafts,
    /// The abstract and disabled definitions.
    pub left_out: Vec<Def>,
    /// Whether there were so many errors, or so much work, that some definitions were not read at all.
    pub halted: bool,
}

/// The content is sound only if there are no errors.
pub fn build(plan: &BuildPlan) -> (BuildOutput, Diagnostics) {
    let reporter = Reporter::default();
    let mut drafts = Drafts::gather(plan, &reporter);
    // Stats and kinds go first, since they decide what the other definitions may say.
    let declares = |kind: &str| matches!(kind, "Stat" | "Kind");
    let mut registry = Registry::built_in();
    drafts.merge(declares, &registry, plan, &reporter);
    drafts
        .all
        .values()
        .filter(|draft| draft.is_live() && !reporter.halted())
        .for_each(|draft| registry.declare(draft, &reporter));
    drafts.merge(|kind| !declares(kind), &registry, plan, &reporter);

    check_value_limit(&drafts, &reporter);
    lints::lint_translations(&drafts, plan, &reporter);

    let numbers =
        drafts.all.values().scan(0, |next, draft| Some(std::mem::replace(next, *next + u32::from(draft.is_live()))));
    let resolver =
        Resolver { plan, registry: &registry, drafts: &drafts, numbers: numbers.collect(), assets: Default::default() };
    let (mut content, mut left_out) = (Content::default(), Vec::new());
    for draft in drafts.all.values().filter(|draft| draft.state == DraftState::Merged && !reporter.halted()) {
        let Some(kind) = &draft.kind else { continue };
        let def = read_def(draft, kind, &resolver, &reporter, |spec| checks::check_spec(spec, &draft.node, &reporter));
        if draft.is_live() {
            content.by_id.insert(def.id.clone(), DefId(content.defs.len() as u32));
            content.defs.push(def);
        } else {
            left_out.push(def);
        }
    }
    content.assets = resolver.assets.into_inner().into_iter().map(|(path, asset)| (path, asset.hash)).collect();
    for Pack { manifest, scripts, .. } in &plan.packs {
        content.packs.push(PackInfo {
            id: manifest.id.clone(),
            name: manifest.name.clone(),
            version: manifest.version.clone(),
            needs: manifest.needs.keys().chain(manifest.optional.keys()).cloned().collect(),
        });
        content.script_files.extend(scripts.clone());
    }
    content.script_files.extend(plan.scripts.clone());
    content.scripts = content.script_files.iter().map(|(key, file)| (key.clone(), file.text.clone())).collect();
    content.stats = registry.stats;
    content.hash = content.compute_hash();
    (BuildOutput { content, drafts, left_out, halted: reporter.halted() }, reporter.finish())
}

/// Halts if reading would pass the limit on values. Counting them first is far cheaper than finding out.
fn check_value_limit(drafts: &Drafts, reporter: &Reporter) {
    /// Each value is read once for its type and once as plain data.
    const READS: usize = 2;
    let mut values = 0;
    for draft in drafts.all.values().take_while(|_| !reporter.halted()) {
        draft.node.walk(&mut |node| values += READS * node.cost());
        if reporter.charged() + values > limits::VALUES {
            reporter.charge(values, &draft.span);
        }
    }
}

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

fn read_def(
    draft: &Draft,
    kind: &KindInfo,
    resolver: &Resolver,
    reporter: &Reporter,
    check: impl FnOnce(&Spec),
) -> Def {
    let (node, context) = (&draft.node, ReadContext::new(Some(resolver), reporter, !draft.is_live()));
    let common: CommonFields = context.read(node, ReadAs::SomeFields).unwrap_or_default();
    let levels = levels::read_levels(node, kind, resolver.registry, &context);
    let mut others = schema::COMMON_FIELDS.to_vec();
    others.extend(resolver.registry.stat_names().filter(|_| kind.has_stats()));
    others.extend(schema::LEVEL_FIELDS.iter().filter(|_| kind.has_levels()));
    defaults::apply_operators_to_defaults(node, &kind.family, &context);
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
        (Some((_, fields)), _) => own_kind::check_fields(fields, reader)?,
        (_, "Text") => drop(TextDef::deserialize(reader)?),
        (_, "Stat") => _ = StatDef::deserialize(reader)?,
        (_, "Kind") => drop(KindDef::deserialize(reader)?),
        (_, family) => return Spec::read(family, reader),
    }
    Ok(Spec::Data)
}
