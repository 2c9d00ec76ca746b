//! Changing numbers in a pack's files, and leaving every other byte as it is.

use super::numbers::Number;
use crate::{
    common::{Span, limits},
    library::Library,
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A pack's file, with some of its numbers changed and every other byte as it was.
pub struct Rewrite {
    pub(crate) pack: Arc<str>,
    pub(crate) path: String,
    /// Where it lies, unless it is built in or zipped.
    pub file: Option<PathBuf>,
    /// Its bytes as the library read them.
    pub before: Arc<[u8]>,
    /// Its bytes with the changes.
    pub after: Vec<u8>,
}

/// The numbers to change in one file, by where they start: the span of each one's digits, and its new value.
type FileEdits<'a> = BTreeMap<u32, (&'a Span, f64)>;

impl Library {
    /// The files that `changes` to this library's numbers touch.
    pub fn rewrites(&self, changes: &[(&Number, f64)]) -> Vec<Rewrite> {
        let mut by_file: BTreeMap<_, FileEdits> = BTreeMap::new();
        for &(number, value) in changes {
            let span = &number.span;
            let edits = by_file.entry((span.pack(), &span.file.path)).or_default();
            edits.insert(span.start, (span, value));
        }
        by_file.iter().filter_map(|((pack, path), edits)| self.rewrite(pack, path, edits)).collect()
    }

    /// The file `path` of `pack` with `edits` made, unless this library can't read it.
    fn rewrite(&self, pack: &Arc<str>, path: &str, edits: &FileEdits) -> Option<Rewrite> {
        let files = &self.pack(pack)?.files;
        let before = files.read(path, limits::TEXT_BYTES).ok()?;
        let mut after = before.to_vec();
        // Editing from the end leaves the offsets of the remaining edits valid.
        for (span, value) in edits.values().rev() {
            let start = file_offset(&before, span.start as usize);
            let old = span.text();
            // A number that was written with a point keeps one.
            let point = if old.contains('.') && value.fract() == 0.0 { ".0" } else { "" };
            after.splice(start..start + old.len(), format!("{value}{point}").into_bytes());
        }
        let file = files.on_disk(path).map(Path::to_owned);
        Some(Rewrite { pack: pack.clone(), path: path.to_owned(), file, before, after })
    }

    /// Whether `number` is in a file that can be written: one that is neither built in nor zipped.
    pub fn can_rewrite(&self, number: &Number) -> bool {
        self.pack(number.span.pack()).is_some_and(|pack| pack.files.on_disk(&number.span.file.path).is_some())
    }

    /// The same packs, as they would be if `rewrites` were saved.
    pub fn rewritten(&self, rewrites: &[Rewrite]) -> Self {
        let mut library = self.clone();
        for (id, pack) in &mut library.packs {
            let own: Vec<_> = rewrites.iter().filter(|rewrite| rewrite.pack == *id).collect();
            if own.is_empty() {
                continue;
            }
            for rewrite in own {
                pack.files.replace(&rewrite.path, &rewrite.after);
            }
            library.diagnostics.extend(pack.read());
        }
        library
    }
}

/// Converts an offset in a source file's text to one in the `bytes` that it was read from. The text has no byte order
/// mark, and has `\n` where the bytes may have `\r\n`.
fn file_offset(bytes: &[u8], text_offset: usize) -> usize {
    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    let first = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let mut offsets_in_text = (first..bytes.len()).filter(|&offset| !bytes[offset..].starts_with(b"\r\n"));
    offsets_in_text.nth(text_offset).unwrap_or(bytes.len())
}
