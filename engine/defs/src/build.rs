//! One attempt at a [`Content`]: gather, declare, merge, read, hash.

use crate::{
    Content, Def, DefId, Library, Link, PackInfo, ScriptUse, Spec, SpriteDef, Text, Value,
    address::Set,
    checks, defaults,
    diagnostic::{Diagnostics, Report},
    draft::{Draft, Drafts, State},
    fault::Fault,
    levels, limits, lints,
    names::bare,
    own_kind::{self, KindDef},
    pack::Pack,
    reader::{Reader, Role},
    reading::{Mark, Reading},
    request,
    schema::{self, Kind, Schema, StatDef},
    scope::Scope,
    span::{Author, Span},
};
use serde::Deserialize;
use std::{collections::BTreeMap, sync::Arc};

/// What goes into a content.
pub struct Plan<'a> {
    pub library: &'a Library,
    /// In load order.
    pub packs: Vec<&'a Pack>,
    pub mode: Option<&'a str>,
    pub sets: Vec<&'a Set>,
    /// With these, every image and sound is decoded.
    pub verdicts: Option<&'a Verdicts>,
}

/// Whether each asset so far could be decoded, by its path.
pub type Verdicts = std::cell::RefCell<std::collections::BTreeMap<Arc<str>, Result<(), String>>>;

impl<'a> Plan<'a> {
    pub fn pack(&self, id: &str) -> Option<&'a Pack> {
        self.packs.iter().copied().find(|pack| **pack.id() == *id)
    }

    pub fn builds_on(&self, pack: &str, other: &str) -> bool {
        self.library.pack(pack).is_some_and(|pack| pack.builds_on(other))
    }

    /// Whether `pack` is absent, and whoever named it at `at` allowed for that.
    pub fn may_lack(&self, pack: &str, at: &Span) -> bool {
        let allowed = match at.file.author {
            Author::CommandLine => self.library.pack(pack).is_some_and(|pack| pack.on),
            _ => {
                self.builds_on(at.pack(), pack)
                    || self.pack(at.pack()).is_some_and(|own| own.manifest.optional.contains_key(pack))
            }
        };
        allowed && self.pack(pack).is_none()
    }
}

/// A content, and what `show` needs to explain it.
pub struct Built {
    pub content: Content,
    pub drafts: Drafts,
    /// The abstract and disabled definitions.
    pub left_out: Vec<Def>,
    /// Whether there were so many errors, or so much work, that some definitions were not read at all.
    pub halted: bool,
}

/// The content is sound only if there are no errors.
pub fn build(plan: &Plan) -> (Built, Diagnostics) {
    let report = Report::default();
    let mut drafts = Drafts::gather(plan, &report);
    // Stats and kinds go first, since they decide what the other definitions may say.
    let declares = |kind: &str| matches!(kind, "Stat" | "Kind");
    let mut schema = Schema::built_in();
    drafts.merge(declares, &schema, plan, &report);
    drafts
        .all
        .values()
        .filter(|draft| draft.is_live() && !report.halted())
        .for_each(|draft| schema.declare(draft, &report));
    drafts.merge(|kind| !declares(kind), &schema, plan, &report);

    foresee(&drafts, &report);
    lints::translations(&drafts, plan, &report);

    let numbers =
        drafts.all.values().scan(0, |next, draft| Some(std::mem::replace(next, *next + u32::from(draft.is_live()))));
    let scope =
        Scope { plan, schema: &schema, drafts: &drafts, numbers: numbers.collect(), assets: Default::default() };
    let (mut content, mut left_out) = (Content::default(), Vec::new());
    for draft in drafts.all.values().filter(|draft| draft.state == State::Merged && !report.halted()) {
        let Some(kind) = &draft.kind else { continue };
        let def = read(draft, kind, &scope, &report);
        if draft.is_live() {
            content.by_id.insert(def.id.clone(), DefId(content.defs.len() as u32));
            content.defs.push(def);
        } else {
            left_out.push(def);
        }
    }
    content.assets = scope.assets.into_inner().into_iter().map(|(path, asset)| (path, asset.hash)).collect();
    for Pack { manifest, scripts, .. } in &plan.packs {
        content.packs.push(PackInfo {
            id: manifest.id.clone(),
            name: manifest.name.clone(),
            version: manifest.version.clone(),
            needs: manifest.needs.keys().chain(manifest.optional.keys()).cloned().collect(),
        });
        content.script_files.extend(scripts.clone());
    }
    content.script_files.extend(plan.library.scripts.clone());
    content.scripts = content.script_files.iter().map(|(key, file)| (key.clone(), file.text.clone())).collect();
    content.stats = schema.stats;
    content.hash = content.digest();
    (Built { content, drafts, left_out, halted: report.halted() }, report.finish())
}

/// Halts if reading would pass the limit on values. Counting them first is far cheaper than finding out.
fn foresee(drafts: &Drafts, report: &Report) {
    /// Each value is read once for its type and once as plain data.
    const READS: usize = 2;
    let mut values = 0;
    for draft in drafts.all.values().take_while(|_| !report.halted()) {
        draft.node.walk(&mut |node| values += READS * node.weight());
        if report.spent() + values > limits::VALUES {
            report.spend(values, &draft.at);
        }
    }
}

/// The fields that every kind has. Those with no use here are read to check them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Common {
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
    script: Option<Script>,
    params: Params,
    behaviours: BTreeMap<String, Behaviour>,
}

#[derive(Deserialize)]
struct Behaviour {
    script: Script,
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
struct Script(Arc<str>);

impl<'de> Deserialize<'de> for Script {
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

fn read(draft: &Draft, kind: &Kind, scope: &Scope, report: &Report) -> Def {
    let (node, reading) = (&draft.node, Reading::new(Some(scope), report, !draft.is_live()));
    let common: Common = reading.read(node, Role::Part).unwrap_or_default();
    let levels = levels::read(node, kind, scope.schema, &reading);
    let mut others = schema::COMMON.to_vec();
    others.extend(scope.schema.stat_names().filter(|_| kind.has_stats()));
    others.extend(schema::LEVELS.iter().filter(|_| kind.has_levels()));
    defaults::settle(node, &kind.family, &reading);
    let spec = reading.attempt(node, Role::Rest(&others), |reader| spec(kind, reader));
    if let Some(spec) = spec.as_ref().filter(|_| draft.is_live() && reading.is_sound()) {
        checks::check(spec, node, report);
    }

    // Rows live in `Def::levels`, and a kind's defaults in its definitions.
    let not_data =
        if kind.has_levels() { node.get("levels") } else { node.get("defaults").filter(|_| &*kind.name == "Kind") };
    not_data.into_iter().for_each(|field| reading.mark(field, Mark::SetAside));
    let text = |text: &str| Value::Text(text.into());
    let mut data =
        vec![("id".into(), text(&draft.id)), ("kind".into(), text(&kind.name)), ("pack".into(), text(draft.at.pack()))];
    data.extend(kind.has_levels().then(|| ("max_level".into(), Value::Number(levels.len() as f64))));
    if let Some(Value::Map(mut fields)) = reading.read(node, Role::Value) {
        fields.retain(|(key, _)| data.iter().all(|(added, _): &(String, _)| added != key));
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        data.extend(fields);
    }

    let main = common.script.map(|script| (String::new(), Behaviour { script, params: common.params }));
    let scripts = main.into_iter().chain(common.behaviours);
    Def {
        id: draft.id.clone(),
        kind: kind.name.clone(),
        pack: draft.at.pack().clone(),
        name: common.name.unwrap_or_else(|| bare(&draft.id).into()),
        tags: common.tags,
        scripts: scripts
            .map(|(name, used)| ScriptUse { name: name.into(), path: used.script.0, params: used.params.0 })
            .collect(),
        levels,
        data: Value::Map(data),
        spec: spec.unwrap_or(Spec::Data),
    }
}

fn spec(kind: &Kind, reader: Reader) -> Result<Spec, Fault> {
    match (&kind.own, &*kind.family) {
        (Some((_, fields)), _) => own_kind::check_fields(fields, reader)?,
        (_, "Text") => drop(TextDef::deserialize(reader)?),
        (_, "Stat") => _ = StatDef::deserialize(reader)?,
        (_, "Kind") => drop(KindDef::deserialize(reader)?),
        (_, family) => return Spec::read(family, reader),
    }
    Ok(Spec::Data)
}
