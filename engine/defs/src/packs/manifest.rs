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

pub fn read_manifest(node: &Node, reporter: &Reporter) -> Option<Manifest> {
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
