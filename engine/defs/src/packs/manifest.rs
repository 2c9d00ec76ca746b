//! A pack's `mod.ron`.

use crate::{
    common::{Reporter, Span, is_name},
    deserialize::{ReadAs, ReadContext},
    parse::Node,
    types::Text,
};
use semver::{Version, VersionReq};
use serde::Deserialize;
use std::{collections::BTreeMap, sync::Arc};

/// The pack that every other needs without saying so.
pub const BASE: &str = "base";

/// The name of the script library in paths.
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

/// Checks and reads the parsed text of a `mod.ron`.
pub fn read_manifest(node: &Node, reporter: &Reporter) -> Option<Manifest> {
    // A newer format may have other fields, and errors about those would hide the cause.
    if let Some(format) = node.get("format")
        && let Some(number) = format.number()
        && number != f64::from(FORMAT)
    {
        let message = format!("this pack is in format {}, but this Gloaming reads format {FORMAT}", format.span.text());
        reporter.add(format.error(message).help("a newer Gloaming may read it"));
        return None;
    }
    if node.fields().is_none() || node.kind().is_some_and(|kind| kind != "Mod") {
        reporter.add(node.error("expected `Mod(id: …, name: …, version: …)`"));
        return None;
    }
    if let Some(id) = node.get("id")
        && let Some(name) = id.text()
    {
        if name == LIBRARY {
            reporter.add(id.span.error(format!("the id `{LIBRARY}` belongs to the script library")));
        }
        check_id(name, &id.span, reporter);
    }
    let context = ReadContext::new(None, reporter, false);
    if let Some(version) = node.get("version")
        && version.text().is_none_or(|text| Version::parse(text).is_err())
    {
        context.reject(version, version.error("a version is a string of three numbers, as in \"1.0.0\""));
    }
    context.read(node, ReadAs::Value)
}

/// Reports an error if `name` is not valid as the id of a pack or a definition.
pub(crate) fn check_id(name: &str, span: &Span, reporter: &Reporter) {
    if is_name(name) {
        return;
    }
    let mut error = span.error(format!("`{name}` is not a valid id: use only a-z, 0-9 and _"));
    let corrected = name.to_lowercase().replace([' ', '-'], "_");
    if is_name(&corrected) {
        error = error.did_you_mean(&corrected);
    }
    reporter.add(error);
}
