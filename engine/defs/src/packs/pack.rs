//! One pack: its manifest, its parsed definitions and its scripts.

use super::{
    archive::{LEGACY_NAMES, LEGACY_NAMES_HELP},
    files::Files,
    listing::MANIFEST,
    manifest::{Manifest, read_manifest},
    sources::Origin,
};
use crate::{
    common::{Diagnostic, Diagnostics, Reporter, Scripts, Span, extension, is_script},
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
    /// What is wrong with its own files, whatever other packs there are.
    pub(crate) diagnostics: Diagnostics,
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

    /// Whether it defines a mode.
    pub fn is_game(&self) -> bool {
        !self.modes.is_empty()
    }

    /// Reads the manifest, and nothing else yet.
    pub(crate) fn open(files: Files, origin: Origin) -> Result<Self, Diagnostics> {
        // Every span names its pack, so the manifest is parsed once just to learn the id, and then again.
        let first_pass = parse_manifest(&files, "", &Reporter::default());
        let id = first_pass.as_ref().and_then(|node| node.get("id")?.text()).unwrap_or_default();

        let reporter = Reporter::default();
        let Some(manifest_node) = parse_manifest(&files, id, &reporter) else {
            return Err(reporter.finish());
        };
        let Some(manifest) = read_manifest(&manifest_node, &reporter) else {
            return Err(reporter.finish());
        };
        let diagnostics = reporter.finish();
        if diagnostics.has_errors() {
            return Err(diagnostics);
        }
        Ok(Self {
            manifest,
            origin,
            on: false,
            diagnostics: Diagnostics::default(),
            needs: BTreeSet::new(),
            builds_on: BTreeSet::new(),
            files,
            modes: Vec::new(),
            definitions: ParsedDefinitions::default(),
            scripts: Scripts::new(),
            manifest_node,
        })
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
        self.lint_file_names(&reporter);
        self.diagnostics = reporter.finish();
        self.diagnostics.clone()
    }

    /// Warns of files that would be passed over, or not found, because of what a tool did to their names.
    fn lint_file_names(&self, reporter: &Reporter) {
        for path in self.files.paths() {
            let warning = |message: &str| Diagnostic::warning(self.files.place(self.id(), path), message);
            if path.to_lowercase().ends_with(".ron.txt") {
                let warning = warning("this file is not read, because its name ends in `.txt`");
                reporter.add(warning.help("rename it so that it ends in `.ron`"));
            } else if is_script(path) && self.files.has_legacy_name(path) {
                let warning = warning(&format!("`require` may not find this script, because {LEGACY_NAMES}"));
                reporter.add(warning.help(LEGACY_NAMES_HELP));
            }
        }
    }

    /// Where the manifest gives the pack's id.
    pub(crate) fn id_span(&self) -> &Span {
        &self.manifest_node.get("id").unwrap_or(&self.manifest_node).span
    }

    /// Where the manifest lists the pack `other` under `field`. If it doesn't, this is the field, or else the id.
    pub(crate) fn dependency_span(&self, field: &str, other: &str) -> &Span {
        let Some(list) = self.manifest_node.get(field) else { return self.id_span() };
        match list.fields().and_then(|fields| fields.entries.get(other)) {
            Some(entry) => &entry.key,
            None => &list.span,
        }
    }
}

fn parse_manifest(files: &Files, pack: &str, reporter: &Reporter) -> Option<Node> {
    let file = files.text(pack, MANIFEST, reporter)?;
    let mut manifest = parse_value(&file, 0, reporter)?.unwrap_newtype();
    if let Some(fields) = manifest.fields_mut() {
        fields.entries.retain(|_, entry| !entry.value.is_none());
    }
    Some(manifest)
}

/// Reads every script among `files`, as part of `pack`.
pub(crate) fn read_scripts(files: &Files, pack: &str, reporter: &Reporter) -> Scripts {
    let mut scripts = Scripts::new();
    for path in files.paths().filter(|path| is_script(path)) {
        if let Some(file) = files.text(pack, path, reporter) {
            scripts.insert(format!("{pack}/{path}").into(), file);
        }
    }
    scripts
}
