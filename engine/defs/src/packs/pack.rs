//! One pack: its manifest, its parsed definitions and its scripts.

use super::{
    files::{Files, MANIFEST},
    manifest::{Manifest, read_manifest},
    sources::Origin,
};
use crate::{
    common::{Diagnostics, Reporter, Scripts, Span, extension, is_script},
    parse::{Node, ParsedDefinitions, parse_definitions, parse_value},
};
use std::{collections::BTreeSet, sync::Arc};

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
            parse_value(&file, 0, reporter)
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
                parse_definitions(&file, &mut self.definitions, &reporter);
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

pub(crate) fn read_scripts(files: &Files, pack: &str, reporter: &Reporter) -> Scripts {
    let paths = files.paths().filter(|path| is_script(path));
    paths.filter_map(|path| Some((format!("{pack}/{path}").into(), files.text(pack, path, reporter)?))).collect()
}
