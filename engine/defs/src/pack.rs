//! One pack: its manifest, its parsed definitions and its scripts.

use crate::{
    Text,
    diagnostic::{Diagnostics, Report},
    files::{Files, MANIFEST, ending},
    names::is_name,
    node::Node,
    parse::{self, Definitions},
    reader::Role,
    reading::Reading,
    sources::Origin,
    span::{File, Span},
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
    pub(crate) faulty: bool,
    /// The packs that must be in any content that it is in.
    pub(crate) needs: BTreeSet<Arc<str>>,
    /// Every pack that it builds on, however indirectly or optionally, and itself.
    pub(crate) builds_on: BTreeSet<Arc<str>>,
    /// All that it holds.
    pub files: Files,
    /// The full ids of the modes that it defines. With any, it is a game.
    pub(crate) modes: Vec<String>,
    pub(crate) definitions: Definitions,
    pub(crate) scripts: Scripts,
    manifest_node: Node,
}

/// By `pack/path`.
pub(crate) type Scripts = BTreeMap<Arc<str>, Arc<File>>;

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
        let read = |pack: &str, report: &Report| {
            let file = files.text(pack, MANIFEST, report)?;
            parse::value(&file, 0, report)
        };
        let first_look = read("", &Report::default());
        let report = Report::default();
        let node = read(first_look.as_ref().and_then(|node| node.get("id")?.text()).unwrap_or_default(), &report);
        let manifest = node.as_ref().and_then(|node| manifest(node, &report));
        match (manifest, node, report.finish()) {
            (Some(manifest), Some(manifest_node), found) if !found.has_errors() => Ok(Self {
                manifest,
                origin,
                on: false,
                faulty: false,
                needs: BTreeSet::new(),
                builds_on: BTreeSet::new(),
                files,
                modes: Vec::new(),
                definitions: Definitions::default(),
                scripts: Scripts::new(),
                manifest_node,
            }),
            (.., found) => Err(found),
        }
    }

    /// Reads the definitions and the scripts.
    pub(crate) fn read(&mut self) -> Diagnostics {
        let report = Report::default();
        self.definitions = Definitions::default();
        for path in self.files.paths().filter(|path| ending(path) == "ron" && *path != MANIFEST) {
            if let Some(file) = self.files.text(&self.manifest.id, path, &report) {
                parse::definitions(&file, &mut self.definitions, &report);
            }
        }
        let modes = self.definitions.sound.iter().filter(|node| node.kind() == Some("Mode"));
        self.modes = modes.filter_map(|node| Some(node.at.qualify(node.get("id")?.text()?))).collect();
        self.scripts = scripts(&self.files, self.id(), &report);
        let found = report.finish();
        self.faulty = found.has_errors();
        found
    }

    /// Where the manifest gives `field`, or `key` within it.
    pub(crate) fn span(&self, field: &str, key: &str) -> &Span {
        let node = self.manifest_node.get(field).or(self.manifest_node.get("id")).unwrap_or(&self.manifest_node);
        node.fields().and_then(|fields| fields.entries.get(key)).map_or(&node.at, |entry| &entry.key)
    }
}

fn manifest(node: &Node, report: &Report) -> Option<Manifest> {
    // A newer format may have other fields, and complaints about those would hide the cause.
    if let Some(format) =
        node.get("format").filter(|format| format.number().is_some_and(|format| format != f64::from(FORMAT)))
    {
        let error = format
            .error(format!("this pack is in format {}, but this Gloaming reads format {FORMAT}", format.at.text()));
        report.add(error.help("a newer Gloaming may read it"));
        return None;
    }
    if node.fields().is_none_or(|fields| fields.name.as_deref().is_some_and(|name| name != "Mod")) {
        report.add(node.error("expected `Mod(id: …, name: …, version: …)`"));
        return None;
    }
    if let Some((id, at)) = node.get("id").and_then(|id| Some((id.text()?, &id.at))) {
        if id == LIBRARY {
            report.add(at.error(format!("the id `{LIBRARY}` belongs to the script library")));
        }
        check_name(id, at, report);
    }
    let reading = Reading::new(None, report, false);
    if let Some(version) =
        node.get("version").filter(|version| version.text().is_none_or(|text| Version::parse(text).is_err()))
    {
        reading.reject(version, version.error("a version is a string of three numbers, as in \"1.0.0\""));
    }
    reading.read(node, Role::Value)
}

pub(crate) fn check_name(name: &str, at: &Span, report: &Report) {
    if !is_name(name) {
        let error = at.error(format!("`{name}` is not a valid id: use only a-z, 0-9 and _"));
        let mended = name.to_lowercase().replace([' ', '-'], "_");
        report.add(if is_name(&mended) { error.meant(&mended) } else { error });
    }
}

pub(crate) fn is_script(path: &str) -> bool {
    matches!(&*ending(path), "lua" | "luau") && !path.ends_with(".d.luau")
}

/// Whether the script at `path` holds tests, and so plays no part in a match.
pub fn is_test(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with(".test"))
}

pub(crate) fn scripts(files: &Files, pack: &str, report: &Report) -> Scripts {
    let paths = files.paths().filter(|path| is_script(path));
    paths.filter_map(|path| Some((format!("{pack}/{path}").into(), files.text(pack, path, report)?))).collect()
}
