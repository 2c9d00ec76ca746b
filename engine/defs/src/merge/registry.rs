//! The kinds and stats that one content knows: the engine's, and those that its packs declare.

use super::{
    declarations::{KindDef, StatDef},
    draft::Draft,
    kind::{KindInfo, STAT_FAMILIES},
    merger::Merger,
};
use crate::{
    common::{Author, Reporter, SourceFile, Span, limits, local_name},
    deserialize::{LoadError, ReadAs, ReadContext},
    packs::BuildPlan,
    parse::{Node, NodeData, parse_value},
    types::{KINDS, Spec, Stat, StatInfo},
};
use std::sync::{Arc, LazyLock};

/// The fields that every kind has, and those that the loader adds to its data.
pub const COMMON_FIELDS: &[&str] =
    &["id", "like", "abstract", "disabled", "name", "description", "icon", "tags", "script", "params", "behaviours"];
/// The fields that only attachments have, beside their struct's.
pub const LEVEL_FIELDS: &[&str] = &["max_level", "growth", "levels"];
/// Words that a stat or a field can't take, since patches or a definition's data use them.
const RESERVED_FIELDS: &[&str] = &["kind", "pack", "all", "mode", "tagged"];

static BUILT_IN: LazyLock<Vec<Arc<KindInfo>>> = LazyLock::new(|| {
    let loaders = [("Text", "Text", "()"), ("Stat", "Stat", "()"), ("Kind", "Kind", "()")];
    let kind = |&(name, family, initial_fields): &(&str, &str, &str)| {
        let file = SourceFile::new(Author::Engine, "", "", format!("the starting fields of {name}"), initial_fields);
        let initial_fields =
            parse_value(&file, 0, &Reporter::default()).expect("the starting fields of built-in kinds are sound");
        Arc::new(KindInfo { name: name.into(), family: family.into(), initial_fields, declaration: None })
    };
    KINDS.iter().chain(&loaders).map(kind).collect()
});

pub struct Registry {
    kinds: Vec<Arc<KindInfo>>,
    pub stats: Vec<StatInfo>,
}

impl Registry {
    pub fn built_in() -> Self {
        Self { kinds: BUILT_IN.clone(), stats: StatInfo::built_in() }
    }

    /// The kind named at `at`. Where two packs declare one name, each means the one that it builds on.
    pub fn kind(&self, span: &Span, plan: &BuildPlan) -> Result<Arc<KindInfo>, LoadError> {
        let name = span.text();
        let visible =
            |kind: &&Arc<KindInfo>| kind.declaration.as_ref().is_none_or(|(pack, _)| plan.builds_on(span.pack(), pack));
        let named = || self.kinds.iter().filter(|kind| *kind.name == *name);
        named().rfind(visible).cloned().ok_or_else(|| {
            let error = span.error(format!("unknown kind `{name}`"));
            if let Some((pack, _)) = named().find_map(|kind| kind.declaration.as_ref()) {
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

    pub fn stat(&self, name: &str, span: &Span) -> Result<Stat, LoadError> {
        let found = self.stat_names().position(|stat| stat == name).map(|index| Stat(index as u16));
        found.ok_or_else(|| {
            span.error(format!("unknown stat `{name}`")).choices(name, &self.stat_names().collect::<Vec<_>>()).into()
        })
    }

    /// Takes in a merged `Stat` or `Kind`. Errors in its fields are left for when it is read like any other.
    pub fn declare(&mut self, draft: &Draft, reporter: &Reporter) {
        let ignored = Reporter::default();
        let context = ReadContext::new(None, &ignored, false);
        match draft.kind_span.text() {
            "Stat" => {
                self.declare_stat(draft, context.read(&draft.node, ReadAs::SomeFields).unwrap_or_default(), reporter)
            }
            _ => context
                .read(&draft.node, ReadAs::SomeFields)
                .into_iter()
                .for_each(|kind| self.declare_kind(draft, kind, reporter)),
        }
    }

    fn declare_stat(&mut self, draft: &Draft, StatDef { default, min, max }: StatDef, reporter: &Reporter) {
        let name = local_name(&draft.id);
        let fields = STAT_FAMILIES.into_iter().map(Spec::fields).chain([COMMON_FIELDS, LEVEL_FIELDS, RESERVED_FIELDS]);
        if fields.flatten().any(|field| *field == name) || StatInfo::built_in().iter().any(|stat| *stat.name == *name) {
            reporter.add(
                draft
                    .span
                    .error(format!("a stat can't be called `{name}`, because the engine has a field of that name")),
            );
        } else if !(min..=max).contains(&default) {
            reporter.add(draft.node.error(format!("this stat's default, {default}, is not between its min and max")));
            self.stats.push(StatInfo { name: name.into(), default, min: f32::MIN, max: f32::MAX });
        } else if let Some(first) = self.stats.iter().find(|stat| *stat.name == *name) {
            if (first.default, first.min, first.max) != (default, min, max) {
                reporter.add(
                    draft.span.warning(format!(
                        "an earlier pack declares `{name}` with another default or range, which stands"
                    )),
                );
            }
        } else if self.stats.len() == limits::STATS {
            reporter.add(draft.span.error(format!("there are more than the limit of {} stats", limits::STATS)));
        } else {
            self.stats.push(StatInfo { name: name.into(), default, min, max });
        }
    }

    fn declare_kind(&mut self, draft: &Draft, KindDef { kind: name, mut fields, .. }: KindDef, reporter: &Reporter) {
        let field = |name| draft.node.get(name).unwrap_or(&draft.node);
        let pack = draft.span.pack();
        reporter.charge(self.kinds.len(), &draft.span);
        let clashes = |kind: &Arc<KindInfo>| {
            *kind.name == *name && kind.declaration.as_ref().is_none_or(|(other, _)| other == pack)
        };
        if name == "Patch" || self.kinds.iter().any(clashes) {
            return reporter.add(field("kind").error(format!("there is already a kind called `{name}`")));
        }
        if !name.starts_with(|first: char| first.is_ascii_uppercase())
            || !name.bytes().all(|letter| letter.is_ascii_alphanumeric())
        {
            reporter.add(field("kind").error("a kind's name is one word with a capital, as in \"Recipe\""));
        }
        for (key, entry) in field("fields")
            .entries()
            .filter(|(key, _)| COMMON_FIELDS.contains(&&***key) || RESERVED_FIELDS.contains(&&***key))
        {
            reporter.add(
                entry.key.error(format!("a field can't be called `{key}`, because the engine has one of that name")),
            );
            fields.remove(&**key);
        }
        let mut initial_fields = Node::new(NodeData::Map(Arc::default()), draft.span.clone());
        if let Some(defaults) = draft.node.get("defaults").filter(|defaults| defaults.fields().is_some()) {
            Merger { reporter, skip_missing: false }.apply(&mut initial_fields, defaults);
        }
        self.kinds.push(Arc::new(KindInfo {
            name: name.into(),
            family: draft.id.clone(),
            initial_fields,
            declaration: Some((pack.clone(), fields)),
        }));
    }
}
