//! The kinds and stats that one content knows: the engine's, and those that its packs declare.

use super::{
    declarations::{KindDef, StatDef},
    draft::Draft,
    kind::{KindDeclaration, KindInfo, LATER_FIELDS, STAT_FAMILIES},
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

/// The fields that every kind has.
pub const COMMON_FIELDS: &[&str] =
    &["id", "like", "abstract", "disabled", "name", "description", "icon", "tags", "script", "params", "behaviours"];
/// The fields that only attachments have, beside their struct's.
pub const LEVEL_FIELDS: &[&str] = &["max_level", "growth", "levels"];
/// Words that a stat or a field can't take, since patches or a definition's data use them.
const RESERVED_FIELDS: &[&str] = &["kind", "pack", "all", "mode", "tagged"];

/// The built-in kinds that release 0.1 lacked. A pack that declares a kind of such a name goes on meaning its own.
const LATER_KINDS: &[&str] = &["Font"];

/// The built-in kinds that have no [`Spec`] of their own, in the same form as [`KINDS`].
const DATA_KINDS: &[(&str, &str, &str)] = &[("Text", "Text", "()"), ("Stat", "Stat", "()"), ("Kind", "Kind", "()")];

static BUILT_IN: LazyLock<Vec<Arc<KindInfo>>> = LazyLock::new(|| {
    let mut kinds = Vec::new();
    for &(name, family, ron) in KINDS.iter().chain(DATA_KINDS) {
        let file = SourceFile::new(Author::Engine, "", "", format!("the starting fields of {name}"), ron);
        let initial_fields =
            parse_value(&file, 0, &Reporter::default()).expect("the starting fields of built-in kinds parse");
        kinds.push(Arc::new(KindInfo { name: name.into(), family: family.into(), initial_fields, declaration: None }));
    }
    kinds
});

pub struct Registry {
    kinds: Vec<Arc<KindInfo>>,
    pub stats: Vec<StatInfo>,
}

impl Registry {
    pub fn built_in() -> Self {
        Self { kinds: BUILT_IN.clone(), stats: StatInfo::built_in() }
    }

    /// The kind named at `span`. If two packs declare one name, a pack means the last of them that it builds on.
    pub fn kind(&self, span: &Span, plan: &BuildPlan) -> Result<Arc<KindInfo>, LoadError> {
        let name = span.text();
        let is_visible = |kind: &KindInfo| kind.declared_by().is_none_or(|pack| plan.builds_on(span.pack(), pack));
        let with_name = self.kinds.iter().filter(|kind| *kind.name == *name);
        if let Some(kind) = with_name.clone().rfind(|kind| is_visible(kind)) {
            return Ok(kind.clone());
        }
        let error = span.error(format!("unknown kind `{name}`"));
        if let Some(pack) = with_name.clone().find_map(|kind| kind.declared_by()) {
            return Err(error.help(format!("`{pack}` declares it: add that to `needs` in mod.ron")).into());
        }
        let mut names: Vec<_> = self.kinds.iter().filter(|kind| is_visible(kind)).map(|kind| &*kind.name).collect();
        names.push("Patch");
        Err(error.choices(name, &names).into())
    }

    pub fn has_stat(&self, name: &str) -> bool {
        self.stat_names().any(|stat| stat == name)
    }

    pub fn stat_names(&self) -> impl Iterator<Item = &str> {
        self.stats.iter().map(|stat| &*stat.name)
    }

    pub fn stat(&self, name: &str, span: &Span) -> Result<Stat, LoadError> {
        if let Some(index) = self.stat_names().position(|stat| stat == name) {
            return Ok(Stat(index as u16));
        }
        let names: Vec<_> = self.stat_names().collect();
        Err(span.error(format!("unknown stat `{name}`")).choices(name, &names).into())
    }

    /// Registers a merged `Stat` or `Kind`. Errors in its fields are reported later, when it is read like any other.
    pub fn declare(&mut self, draft: &Draft, reporter: &Reporter) {
        let ignored = Reporter::default();
        let context = ReadContext::new(None, &ignored, false);
        if draft.kind_span.text() == "Stat" {
            let stat = context.read(&draft.node, ReadAs::SomeFields).unwrap_or_default();
            self.declare_stat(draft, stat, reporter);
        } else if let Some(kind) = context.read(&draft.node, ReadAs::SomeFields) {
            self.declare_kind(draft, kind, reporter);
        }
    }

    fn declare_stat(&mut self, draft: &Draft, stat: StatDef, reporter: &Reporter) {
        let StatDef { default, min, max } = stat;
        let name = local_name(&draft.id);
        if is_taken_by_engine(name) && !LATER_FIELDS.contains(&name) {
            let message = format!("a stat can't be called `{name}`, because the engine has a field of that name");
            reporter.add(draft.span.error(message));
        } else if !(min..=max).contains(&default) {
            reporter.add(draft.node.error(format!("this stat's default, {default}, is not between its min and max")));
            // It is registered without a range, so that its uses don't each become another error.
            self.stats.push(StatInfo {
                name: name.into(),
                default,
                min: f64::MIN,
                max: f64::MAX,
                place: Some(draft.span.place()),
            });
        } else if let Some(first) = self.stats.iter().find(|stat| *stat.name == *name) {
            if first.default != default || first.min != min || first.max != max {
                let message = format!("an earlier pack declares `{name}` with another default or range, which stands");
                reporter.add(draft.span.warning(message));
            }
        } else if self.stats.len() == limits::STATS {
            reporter.add(draft.span.error(format!("there are more than the limit of {} stats", limits::STATS)));
        } else {
            self.stats.push(StatInfo { name: name.into(), default, min, max, place: Some(draft.span.place()) });
        }
    }

    fn declare_kind(&mut self, draft: &Draft, kind: KindDef, reporter: &Reporter) {
        let KindDef { kind: name, mut fields, .. } = kind;
        let name_node = draft.node.get("kind").unwrap_or(&draft.node);
        let fields_node = draft.node.get("fields").unwrap_or(&draft.node);
        let pack = draft.span.pack();
        reporter.charge(self.kinds.len(), &draft.span);

        // Two packs may each declare a kind of the same name.
        let is_reserved = !LATER_KINDS.contains(&&*name);
        let clashes =
            |kind: &Arc<KindInfo>| *kind.name == *name && kind.declared_by().map_or(is_reserved, |other| other == pack);
        if name == "Patch" || self.kinds.iter().any(clashes) {
            reporter.add(name_node.error(format!("there is already a kind called `{name}`")));
            return;
        }
        if !is_kind_name(&name) {
            reporter.add(name_node.error("a kind's name is one word with a capital, as in \"Recipe\""));
        }
        for (key, entry) in fields_node.entries() {
            let key: &str = key;
            if COMMON_FIELDS.contains(&key) || RESERVED_FIELDS.contains(&key) {
                let message = format!("a field can't be called `{key}`, because the engine has one of that name");
                reporter.add(entry.key.error(message));
                fields.remove(key);
            }
        }

        let mut initial_fields = Node::new(NodeData::Map(Arc::default()), draft.span.clone());
        if let Some(defaults) = draft.node.get("defaults")
            && defaults.fields().is_some()
        {
            let merger = Merger { reporter, skip_missing: false };
            merger.apply(&mut initial_fields, defaults);
        }
        self.kinds.push(Arc::new(KindInfo {
            name: name.into(),
            family: draft.id.clone(),
            initial_fields,
            declaration: Some(KindDeclaration { pack: pack.clone(), fields }),
        }));
    }
}

/// Whether a definition that has stats may already have a field called `name`.
fn is_taken_by_engine(name: &str) -> bool {
    [COMMON_FIELDS, LEVEL_FIELDS, RESERVED_FIELDS].iter().any(|fields| fields.contains(&name))
        || STAT_FAMILIES.iter().any(|family| Spec::fields(family).contains(&name))
        || StatInfo::built_in().iter().any(|stat| *stat.name == *name)
}

fn is_kind_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.bytes().all(|letter| letter.is_ascii_alphanumeric())
}
