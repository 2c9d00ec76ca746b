//! Changing numbers in a pack's files, and leaving every other byte as it is.

use super::numbers::Number;
use crate::{
    common::{SourceFile, Span, limits},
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

impl Library {
    /// The files that `changes` to this library's numbers touch.
    pub fn rewrites(&self, changes: &[(&Number, f64)]) -> Vec<Rewrite> {
        let mut by_file = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (Number { span, .. }, value) in changes {
            by_file.entry((span.pack(), &span.file.path)).or_default().insert(span.start, (span, *value));
        }
        let rewrite = |spans: BTreeMap<u32, (&Span, f64)>| {
            let SourceFile { pack, path, .. } = &*spans.values().next()?.0.file;
            let files = &self.pack(pack)?.files;
            let before = files.read(path, limits::TEXT_BYTES).ok()?;
            let mut after = before.to_vec();
            // From the end, so that the places of the rest stay true.
            for (span, value) in spans.values().rev() {
                let start = file_offset(&before, span.start as usize);
                let point = if span.text().contains('.') && value.fract() == 0.0 { ".0" } else { "" };
                after.splice(start..start + span.text().len(), format!("{value}{point}").into_bytes());
            }
            let file = files.on_disk(path).map(Path::to_owned);
            Some(Rewrite { pack: pack.clone(), path: path.clone(), file, before, after })
        };
        by_file.into_values().filter_map(rewrite).collect()
    }

    /// Whether `number` is in a file that can be written: one that is neither built in nor zipped.
    pub fn can_rewrite(&self, number: &Number) -> bool {
        self.pack(number.span.pack()).is_some_and(|pack| pack.files.on_disk(&number.span.file.path).is_some())
    }

    /// The same packs, as they would be if `rewrites` were saved.
    pub fn rewritten(&self, rewrites: &[Rewrite]) -> Self {
        let mut library = self.clone();
        for pack in library.packs.values_mut().filter(|pack| rewrites.iter().any(|it| it.pack == *pack.id())) {
            let own = rewrites.iter().filter(|rewrite| rewrite.pack == pack.manifest.id);
            own.for_each(|rewrite| pack.files.replace(&rewrite.path, &rewrite.after));
            library.diagnostics.extend(pack.read());
        }
        library
    }
}

/// Where in a file's `bytes` the byte `at` of its text is. The text has no BOM, and one byte for each line end.
fn file_offset(bytes: &[u8], at: usize) -> usize {
    let first = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    (first..bytes.len()).filter(|&byte| !bytes[byte..].starts_with(b"\r\n")).nth(at).unwrap_or(bytes.len())
}
