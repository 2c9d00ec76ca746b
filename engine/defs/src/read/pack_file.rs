//! Finding the file that a path in RON names.
//!
//! A path is relative to the file that it is written in, unless it starts with `@pack/`. Only the pack's own listing
//! is consulted, and never the disk, so the result is the same on every system.

use crate::{
    common::{Span, composed, nearest},
    deserialize::{Cause, LoadError},
    packs::{BuildPlan, Files, LEGACY_NAMES, LEGACY_NAMES_HELP, LIBRARY},
};
use std::sync::Arc;

/// A file that exists in a pack or in the script library.
pub struct PackFile<'a> {
    /// The id of its pack.
    pub pack: &'a str,
    /// Its path from the pack's root.
    pub path: String,
    /// All the files of its pack.
    pub files: &'a Files,
}

impl PackFile<'_> {
    /// The key by which a content knows it: `pack/path`.
    pub fn key(&self) -> Arc<str> {
        format!("{}/{}", self.pack, self.path).into()
    }
}

/// The file that the path `written` at `span` names.
pub fn find_file<'a>(written: &'a str, span: &'a Span, plan: &BuildPlan<'a>) -> Result<PackFile<'a>, LoadError> {
    let (pack, folder, relative) = split_path(written, span);
    let files = files_of(pack, span, plan)?;
    let Some(path) = join(folder, relative) else {
        return Err(span.error(format!("`{written}` leads out of the pack")).into());
    };
    let error = if written.contains('\\') {
        span.error(format!("`{written}` has a backslash, but paths take `/` on every system"))
    } else if files.contains(&path) {
        return Ok(PackFile { pack, path, files });
    } else if !path.is_ascii() && files.paths().any(|other| files.has_legacy_name(other)) {
        let error = span.error(format!("there is no file `{path}` in `{pack}`, because {LEGACY_NAMES}"));
        return Err(error.help(LEGACY_NAMES_HELP).into());
    } else {
        span.error(format!("there is no file `{path}` in `{pack}`"))
    };
    let Some(similar) = similar_path(&path, files) else { return Err(error.into()) };
    // The suggestion is relative if the path was, and if it can be without `..`.
    let suggestion = match strip_folder(similar, folder) {
        Some(relative) if !written.starts_with('@') => relative.to_owned(),
        _ => format!("@{pack}/{similar}"),
    };
    Err(error.did_you_mean(&suggestion).into())
}

/// The pack that `written` leads into, the folder that it starts from, and the rest of it.
fn split_path<'a>(written: &'a str, span: &'a Span) -> (&'a str, &'a str, &'a str) {
    if let Some(rooted) = written.strip_prefix('@') {
        let (pack, rest) = rooted.split_once(['/', '\\']).unwrap_or((rooted, ""));
        return (pack, "", rest);
    }
    let folder = span.file.path.rsplit_once('/').map_or("", |(folder, _)| folder);
    (span.pack(), folder, written)
}

fn files_of<'a>(pack: &str, span: &Span, plan: &BuildPlan<'a>) -> Result<&'a Files, LoadError> {
    if let Some(pack) = plan.pack(pack) {
        return Ok(&pack.files);
    }
    if pack == LIBRARY {
        return Ok(plan.script_files);
    }
    let cause = if plan.is_optional_and_absent(pack, span) { Cause::Unavailable } else { Cause::Invalid };
    let loaded = plan.packs.iter().map(|pack| pack.id().as_ref()).chain([LIBRARY]);
    let error = span.error(format!("the pack `{pack}` is not loaded")).suggest(pack, loaded);
    Err(LoadError::placed(cause, error))
}

/// The path from the pack's root of `path` in `folder`, unless it leads out of the pack.
fn join(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.is_empty() => return None,
            ".." => {
                parts.pop();
            }
            name => parts.push(name),
        }
    }
    Some(composed(&parts.join("/")))
}

/// A path among `files` that is spelt nearly like `wrong`, or else one that has its file name in another folder.
fn similar_path<'a>(wrong: &str, files: &'a Files) -> Option<&'a str> {
    if let Some(near) = nearest(wrong, files.paths()) {
        return Some(near);
    }
    let wanted = lowercase_file_name(wrong);
    files.paths().find(|path| lowercase_file_name(path) == wanted)
}

fn lowercase_file_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_lowercase()
}

/// `path` as seen from `folder`, if it is inside it.
fn strip_folder<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() {
        return Some(path);
    }
    path.strip_prefix(folder)?.strip_prefix('/')
}
