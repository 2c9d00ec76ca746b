//! The kinds and stats that one content knows: the engine's, and those that its packs declare.

use crate::{
    KINDS, Spec, Stat, StatInfo,
    build::Plan,
    diagnostic::Report,
    draft::Draft,
    fault::Fault,
    limits,
    merge::Merge,
    names::bare,
    node::{Node, Shape},
    own_kind::{KindDef, Type},
    parse,
    reader::Role,
    reading::Reading,
    span::{Author, File, Span},
};
use serde::Deserialize;
use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

/// The fields that every kind has, and those that the loader adds to its data.
pub const COMMON: &[&str] =
    &["id", "like", "abstract", "disabled", "name", "description", "icon", "tags", "script", "params", "behaviours"];
/// The fields that only attachments have, beside their struct's.
pub const LEVELS: &[&str] = &["max_level", "growth", "levels"];
/// Words that a stat or a field can't take, since patches or a definition's data use them.
const RESERVED: &[&str] = &["kind", "pack", "all", "mode", "tagged"];

pub struct Kind {
    pub name: Arc<str>,
    /// Kinds with the same family may be `like` each other. A pack's own kind is a family by itself.
    pub family: Arc<str>,
    /// The fields that a definition without `like` starts from.
    pub start: Node,
    /// The pack that declared it and the fields that it gave, if it is not built in.
    pub own: Option<(Arc<str>, BTreeMap<String, Type>)>,
}

const STAT_FAMILIES: [&str; 3] = ["Entity", "Attachment", "Mode"];

impl Kind {
    pub fn has_stats(&self) -> bool {
        STAT_FAMILIES.contains(&&*self.family)
    }

    pub fn has_levels(&self) -> bool {
        &*self.family == "Attachment"
    }
}

static BUILT_IN: LazyLock<Vec<Arc<Kind>>> = LazyLock::new(|| {
    let loaders = [("Text", "Text", "()"), ("Stat", "Stat", "()"), ("Kind", "Kind", "()")];
    let kind = |&(name, family, start): &(&str, &str, &str)| {
        let file = File::new(Author::Engine, "", "", format!("the starting fields of {name}"), start);
        let start =
            parse::value(&file, 0, &Report::default()).expect("the starting fields of built-in kinds are sound");
        Arc::new(Kind { name: name.into(), family: family.into(), start, own: None })
    };
    KINDS.iter().chain(&loaders).map(kind).collect()
});

/// The fields of `Stat`.
#[derive(Deserialize)]
#[serde(default)]
pub struct StatDef {
    default: f32,
    min: f32,
    max: f32,
}

impl Default for StatDef {
    fn default() -> Self {
        Self { default: 0.0, min: -1e12, max: 1e12 }
    }
}

pub struct Schema {
    kinds: Vec<Arc<Kind>>,
    pub stats: Vec<StatInfo>,
}

impl Schema {
    pub fn built_in() -> Self {
        Self { kinds: BUILT_IN.clone(), stats: StatInfo::built_in() }
    }

    /// The kind named at `at`. Where two packs declare one name, each means the one that it builds on.
    pub fn kind(&self, at: &Span, plan: &Plan) -> Result<Arc<Kind>, Fault> {
        let name = at.text();
        let visible = |kind: &&Arc<Kind>| kind.own.as_ref().is_none_or(|(pack, _)| plan.builds_on(at.pack(), pack));
        let named = || self.kinds.iter().filter(|kind| *kind.name == *name);
        named().rfind(visible).cloned().ok_or_else(|| {
            let error = at.error(format!("unknown kind `{name}`"));
            if let Some((pack, _)) = named().find_map(|kind| kind.own.as_ref()) {
                return error.help(format!("`{pack}` declares it: add that to `needs` in mod.ron")).into();
            }
            let names: Vec<_> = self.kinds.iter().filter(visible).map(|kind| &*kind.name).chain(["Patch"]).collect();
            error.choices(name, &names).into()
        })
    }

    pub fn has_stat(&self, name: &str) -> bool {
        self.stat_names().any(|stat| stat == name)
    }

    pub fn stat_names(&self) -> impl Iterator<Item = &str> {
        self.stats.iter().map(|stat| &*stat.name)
    }

    pub fn stat(&self, name: &str, at: &Span) -> Result<Stat, Fault> {
        let found = self.stat_names().position(|stat| stat == name).map(|index| Stat(index as u16));
        found.ok_or_else(|| {
            at.error(format!("unknown stat `{name}`")).choices(name, &self.stat_names().collect::<Vec<_>>()).into()
        })
    }

    /// Takes in a merged `Stat` or `Kind`. Errors in its fields are left for when it is read like any other.
    pub fn declare(&mut self, draft: &Draft, report: &Report) {
        let unheard = Report::default();
        let reading = Reading::new(None, &unheard, false);
        match draft.kind_at.text() {
            "Stat" => self.declare_stat(draft, reading.read(&draft.node, Role::Part).unwrap_or_default(), report),
            _ => reading
                .read(&draft.node, Role::Part)
                .into_iter()
                .for_each(|kind| self.declare_kind(draft, kind, report)),
        }
    }

    fn declare_stat(&mut self, draft: &Draft, StatDef { default, min, max }: StatDef, report: &Report) {
        let name = bare(&draft.id);
        let fields = STAT_FAMILIES.into_iter().map(Spec::fields).chain([COMMON, LEVELS, RESERVED]);
        if fields.flatten().any(|field| *field == name) || StatInfo::built_in().iter().any(|stat| *stat.name == *name) {
            report.add(
                draft.at.error(format!("a stat can't be called `{name}`, because the engine has a field of that name")),
            );
        } else if !(min..=max).contains(&default) {
            report.add(draft.node.error(format!("this stat's default, {default}, is not between its min and max")));
            self.stats.push(StatInfo { name: name.into(), default, min: f32::MIN, max: f32::MAX });
        } else if let Some(first) = self.stats.iter().find(|stat| *stat.name == *name) {
            if (first.default, first.min, first.max) != (default, min, max) {
                report.add(
                    draft.at.warning(format!(
                        "an earlier pack declares `{name}` with another default or range, which stands"
                    )),
                );
            }
        } else if self.stats.len() == limits::STATS {
            report.add(draft.at.error(format!("there are more than the limit of {} stats", limits::STATS)));
        } else {
            self.stats.push(StatInfo { name: name.into(), default, min, max });
        }
    }

    fn declare_kind(&mut self, draft: &Draft, KindDef { kind: name, mut fields, .. }: KindDef, report: &Report) {
        let field = |name| draft.node.get(name).unwrap_or(&draft.node);
        let pack = draft.at.pack();
        report.spend(self.kinds.len(), &draft.at);
        let clashes =
            |kind: &Arc<Kind>| *kind.name == *name && kind.own.as_ref().is_none_or(|(other, _)| other == pack);
        if name == "Patch" || self.kinds.iter().any(clashes) {
            return report.add(field("kind").error(format!("there is already a kind called `{name}`")));
        }
        if !name.starts_with(|first: char| first.is_ascii_uppercase())
            || !name.bytes().all(|letter| letter.is_ascii_alphanumeric())
        {
            report.add(field("kind").error("a kind's name is one word with a capital, as in \"Recipe\""));
        }
        for (key, entry) in
            field("fields").entries().filter(|(key, _)| COMMON.contains(&&***key) || RESERVED.contains(&&***key))
        {
            report.add(
                entry.key.error(format!("a field can't be called `{key}`, because the engine has one of that name")),
            );
            fields.remove(&**key);
        }
        let mut start = Node::new(Shape::Map(Arc::default()), draft.at.clone());
        if let Some(defaults) = draft.node.get("defaults").filter(|defaults| defaults.fields().is_some()) {
            Merge { report, sparse: false }.apply(&mut start, defaults);
        }
        self.kinds.push(Arc::new(Kind {
            name: name.into(),
            family: draft.id.clone(),
            start,
            own: Some((pack.clone(), fields)),
        }));
    }
}
