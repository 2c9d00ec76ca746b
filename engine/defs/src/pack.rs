//! One pack: its manifest, its parsed definitions and its scripts.

use crate::{
    Text,
    diagnostic::{Diagnostics, Reporter},
    files::{Files, MANIFEST, extension},
    names::is_name,
    node::Node,
    parse::{self, ParsedDefinitions},
    reader::ReadAs,
    reading::ReadContext,
    sources::Origin,
    span::{SourceFile, Span},
};
use semver::{Version, VersionReq};
use serde::Deserialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// The pack that every other needs without saying so.
pub const BASE: &str = "base";
/// What the script library goes by in paths.
pub const LIBRARY: &str = "scripts";
/// The one version of the format so far.
const FORMAT: u32 = 1;

/// What a `mod.ron` says.
#[derive(Clone, Debug, Deserialize)]
pub struct Manifest {
    /// The first half of its definitions' ids.
    pub id: Arc<str>,
    /// What players see.
    pub name: Text,
    /// A line about it.
    #[serde(default)]
    pub description: Text,
    /// Its own version.
    pub version: Version,
    /// The version of the format that it is written in.
    pub format: Option<u32>,
    /// Packs that it can't load without.
    #[serde(default)]
    pub needs: BTreeMap<Arc<str>, VersionReq>,
    /// Packs that it loads after, if they are on.
    #[serde(default)]
    pub optional: BTreeMap<Arc<str>, VersionReq>,
    /// Packs that it can't load with.
    #[serde(default)]
    pub conflicts: BTreeMap<Arc<str>, VersionReq>,
}

/// A pack that was found, whether or not it loads.
#[derive(Clone)]
pub struct Pack {
    /// Its `mod.ron`.
    pub manifest: Manifest,
    /// Where it was found.
    pub origin: Origin,
    /// Whether it is switched on. One that is on may still be left out of a [`Content`](crate::Content) for its errors.
    pub on: bool,
    /// Whether its own text has errors.
    pub(crate) has_errors: bool,
    /// The packs that must be in any content that it is in.
    pub(crate) needs: BTreeSet<Arc<str>>,
    /// Every pack that it builds on, however indirectly or optionally, and itself.
    pub(crate) builds_on: BTreeSet<Arc<str>>,
    /// All that it holds.
    pub files: Files,
    /// The full ids of the modes that it defines. With any, it is a game.
    pub(crate) modes: Vec<String>,
    pub(crate) definitions: ParsedDefinitions,
    pub(crate) scripts: Scripts,
    manifest_node: Node,
}

/// By `pack/path`.
pub(crate) type Scripts = BTreeMap<Arc<str>, Arc<SourceFile>>;

impl Pack {
    /// Its id.
    pub fn id(&self) -> &Arc<str> {
        &self.manifest.id
    }

    /// Its folder or zip, as the user would name it.
    pub fn location(&self) -> &str {
        &self.files.shown
    }

    /// Whether it is `other`, or loads after it because of `needs` or `optional`, however indirectly.
    pub fn builds_on(&self, other: &str) -> bool {
        self.builds_on.contains(other)
    }

    /// Reads the manifest, and nothing else yet.
    pub(crate) fn open(files: Files, origin: Origin) -> Result<Self, Diagnostics> {
        // Every place names its pack, so a first look finds out which that is.
        let read = |pack: &str, reporter: &Reporter| {
            let file = files.text(pack, MANIFEST, reporter)?;
            parse::parse_value(&file, 0, reporter)
        };
        let first_look = read("", &Reporter::default());
        let reporter = Reporter::default();
        let node = read(first_look.as_ref().and_then(|node| node.get("id")?.text()).unwrap_or_default(), &reporter);
        let manifest = node.as_ref().and_then(|node| read_manifest(node, &reporter));
        match (manifest, node, reporter.finish()) {
            (Some(manifest), Some(manifest_node), found) if !found.has_errors() => Ok(Self {
                manifest,
                origin,
                on: false,
                has_errors: false,
                needs: BTreeSet::new(),
                builds_on: BTreeSet::new(),
                files,
                modes: Vec::new(),
                definitions: ParsedDefinitions::default(),
                scripts: Scripts::new(),
                manifest_node,
            }),
            (.., found) => Err(found),
        }
    }

    /// Reads the definitions and the scripts.
    pub(crate) fn read(&mut self) -> Diagnostics {
        let reporter = Reporter::default();
        self.definitions = ParsedDefinitions::default();
        for path in self.files.paths().filter(|path| extension(path) == "ron" && *path != MANIFEST) {
            if let Some(file) = self.files.text(&self.manifest.id, path, &reporter) {
                parse::parse_definitions(&file, &mut self.definitions, &reporter);
            }
        }
        let modes = self.definitions.nodes.iter().filter(|node| node.kind() == Some("Mode"));
        self.modes = modes.filter_map(|node| Some(node.span.qualify(node.get("id")?.text()?))).collect();
        self.scripts = read_scripts(&self.files, self.id(), &reporter);
        let found = reporter.finish();
        self.has_errors = found.has_errors();
        found
    }

    /// Where the manifest gives `field`, or `key` within it.
    pub(crate) fn span(&self, field: &str, key: &str) -> &Span {
        let node = self.manifest_node.get(field).or(self.manifest_node.get("id")).unwrap_or(&self.manifest_node);
        node.fields().and_then(|fields| fields.entries.get(key)).map_or(&node.span, |entry| &entry.key)
    }
}

fn read_manifest(node: &Node, reporter: &Reporter) -> Option<Manifest> {
    // A newer format may have other fields, and complaints about those would hide the cause.
    if let Some(format) =
        node.get("format").filter(|format| format.number().is_some_and(|format| format != f64::from(FORMAT)))
    {
        let error = format
            .error(format!("this pack is in format {}, but this Gloaming reads format {FORMAT}", format.span.text()));
        reporter.add(error.help("a newer Gloaming may read it"));
        return None;
    }
    if node.fields().is_none_or(|fields| fields.name.as_deref().is_some_and(|name| name != "Mod")) {
        reporter.add(node.error("expected `Mod(id: …, name: …, version: …)`"));
        return None;
    }
    if let Some((id, span)) = node.get("id").and_then(|id| Some((id.text()?, &id.span))) {
        if id == LIBRARY {
            reporter.add(span.error(format!("the id `{LIBRARY}` belongs to the script library")));
        }
        check_id(id, span, reporter);
    }
    let context = ReadContext::new(None, reporter, false);
    if let Some(version) =
        node.get("version").filter(|version| version.text().is_none_or(|text| Version::parse(text).is_err()))
    {
        context.reject(version, version.error("a version is a string of three numbers, as in \"1.0.0\""));
    }
    context.read(node, ReadAs::Value)
}

pub(crate) fn check_id(name: &str, span: &Span, reporter: &Reporter) {
    if !is_name(name) {
        let error = span.error(format!("`{name}` is not a valid id: use only a-z, 0-9 and _"));
        let mended = name.to_lowercase().replace([' ', '-'], "_");
        reporter.add(if is_name(&mended) { error.did_you_mean(&mended) } else { error });
    }
}

pub(crate) fn is_script(path: &str) -> bool {
    matches!(&*extension(path), "lua" | "luau") && !path.ends_with(".d.luau")
}

/// Whether the script at `path` holds tests, and so plays no part in a match.
pub fn is_test(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with(".test"))
}

pub(crate) fn read_scripts(files: &Files, pack: &str, reporter: &Reporter) -> Scripts {
    let paths = files.paths().filter(|path| is_script(path));
    paths.filter_map(|path| Some((format!("{pack}/{path}").into(), files.text(pack, path, reporter)?))).collect()
}
