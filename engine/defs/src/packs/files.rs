//! The files of one pack, alike whether they lie in a folder, a zip or memory.

use super::{
    archive::{Zip, ZipEntry, list_zip, open_zip},
    listing::{MANIFEST, is_ignored, list_tree, names_in, no_manifest, pack_folders, pack_root},
};
use crate::common::{Author, Diagnostic, Place, Reporter, SourceFile, composed, limits};
use std::{
    collections::BTreeMap,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

/// The files of a pack or of the script library, without hidden files and editors' backups.
#[derive(Clone, Default)]
pub struct Files {
    /// Where they are, as the user would say it.
    pub shown: String,
    /// The files by their path from the pack's root, with `/` between its parts.
    entries: BTreeMap<String, Stored>,
}

/// A file that is read when it is first wanted.
#[derive(Clone)]
struct Stored {
    size: u64,
    from: Store,
    bytes: OnceLock<Result<Arc<[u8]>, String>>,
}

#[derive(Clone)]
enum Store {
    Disk(PathBuf),
    Zip(Zip, ZipEntry),
    Memory(Arc<[u8]>),
}

impl Files {
    /// The packs in the folder or the zip at `path`. Most often there is one, at the top or in a wrapping folder.
    pub(crate) fn packs(path: &Path) -> Result<Vec<Self>, String> {
        let path = pack_root(path);
        let metadata = fs::metadata(path).map_err(|error| format!("this pack can't be opened: {error}"))?;
        if metadata.is_file() {
            return Self::zip(path);
        }
        let folders = pack_folders(path);
        if folders.is_empty() {
            return Err(no_manifest(names_in(path)));
        }
        folders.iter().map(|folder| Self::folder(folder)).collect()
    }

    pub(crate) fn folder(root: &Path) -> Result<Self, String> {
        // Going through the components drops a trailing slash.
        let shown = root.components().as_path().display().to_string();
        let mut files = Self { shown, ..Self::default() };
        for file in list_tree(root)? {
            files.add(&file.name, file.size, Store::Disk(file.location));
        }
        Ok(files)
    }

    fn zip(path: &Path) -> Result<Vec<Self>, String> {
        let mut zip = open_zip(path)?;
        let listed = list_zip(&mut zip)?;
        let roots = listed
            .iter()
            .filter_map(|file| file.name.strip_suffix(MANIFEST))
            .filter(|folder| folder.is_empty() || folder.ends_with('/'));
        // A manifest that lies deeper than another belongs to an example or the like.
        let depth = |folder: &str| folder.matches('/').count();
        let Some(least_depth) = roots.clone().map(depth).min() else {
            return Err(no_manifest(listed.iter().map(|file| &file.name)));
        };
        let mut packs = BTreeMap::new();
        for root in roots.filter(|root| depth(root) == least_depth) {
            let shown = format!("{}/{root}", path.display());
            packs.insert(root, Self { shown: shown.trim_end_matches('/').into(), ..Self::default() });
        }
        for file in &listed {
            let root_length = file.name.split_inclusive('/').take(least_depth).map(str::len).sum();
            let (root, name) = file.name.split_at(root_length);
            if let Some(files) = packs.get_mut(root) {
                files.add(name, file.size, Store::Zip(zip.clone(), file.location));
            }
        }
        Ok(packs.into_values().collect())
    }

    /// Those of `all` that are in `folder`, which is empty or ends with `/`.
    pub(crate) fn memory(shown: &str, folder: &str, all: &[(String, Arc<[u8]>)]) -> Self {
        let mut files = Self { shown: shown.into(), ..Self::default() };
        for (name, bytes) in all {
            if let Some(name) = name.strip_prefix(folder)
                && !name.split('/').any(is_ignored)
            {
                files.add(name, bytes.len() as u64, Store::Memory(bytes.clone()));
            }
        }
        files
    }

    fn add(&mut self, name: &str, size: u64, from: Store) {
        self.entries.insert(composed(name), Stored { size, from, bytes: OnceLock::new() });
    }

    /// Puts `bytes` in place of the file at `path`, in memory only.
    pub(crate) fn replace(&mut self, path: &str, bytes: &[u8]) {
        self.add(path, bytes.len() as u64, Store::Memory(bytes.into()));
    }

    /// Where the file at `path` lies, if it is a file of its own.
    pub(crate) fn on_disk(&self, path: &str) -> Option<&Path> {
        if let Store::Disk(path) = &self.entries.get(path)?.from { Some(path) } else { None }
    }

    /// The path and the bytes of each file that has been read so far.
    pub(crate) fn already_read(&self) -> impl Iterator<Item = (&String, &Arc<[u8]>)> {
        self.entries.iter().filter_map(|(path, stored)| match stored.bytes.get() {
            Some(Ok(bytes)) => Some((path, bytes)),
            _ => None,
        })
    }

    /// The path of every file, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        self.entries.contains_key(path)
    }

    /// Whether the name of the file at `path` comes from a zip that does not have it in UTF-8.
    pub(crate) fn has_legacy_name(&self, path: &str) -> bool {
        matches!(self.entries.get(path), Some(Stored { from: Store::Zip(_, entry), .. }) if entry.has_legacy_name)
    }

    /// The whole of the file at `path`, as part of `pack`.
    pub(crate) fn place(&self, pack: &str, path: &str) -> Place {
        Place { pack: Some(pack.into()), ..Place::whole(format!("{}/{path}", self.shown)) }
    }

    /// The file at `path`, unless it is longer than `limit` bytes.
    pub fn read(&self, path: &str, limit: u64) -> Result<Arc<[u8]>, String> {
        let stored = self.entries.get(path).ok_or_else(|| format!("there is no `{path}`"))?;
        if stored.size > limit {
            return Err(format!("`{path}` is larger than the limit of {} MiB", limit >> 20));
        }
        let read = || stored.read().map_err(|error| format!("`{path}` can't be read: {error}"));
        stored.bytes.get_or_init(read).clone()
    }

    /// The text file at `path`, as part of `pack`.
    pub(crate) fn text(&self, pack: &str, path: &str, reporter: &Reporter) -> Option<Arc<SourceFile>> {
        let place = self.place(pack, path);
        match self.read(path, limits::TEXT_BYTES) {
            Ok(bytes) => Some(decode_text(pack, path, place.file, &bytes, reporter)),
            Err(why) => {
                reporter.add(Diagnostic::error(place, why));
                None
            }
        }
    }
}

impl Stored {
    fn read(&self) -> io::Result<Arc<[u8]>> {
        match &self.from {
            Store::Memory(bytes) => Ok(bytes.clone()),
            Store::Disk(path) => Ok(fs::read(path)?.into()),
            Store::Zip(zip, entry) => {
                // The limits were checked against the stated size, which a zip can understate.
                let mut bytes = Vec::new();
                zip.clone().by_index(entry.index)?.take(self.size + 1).read_to_end(&mut bytes)?;
                if bytes.len() as u64 != self.size {
                    return Err(io::Error::other("it is not the size that the zip states"));
                }
                Ok(bytes.into())
            }
        }
    }
}

/// Makes a source file of a pack's `bytes`. One that isn't UTF-8 is reported, and comes back empty.
fn decode_text(pack: &str, path: &str, shown: String, bytes: &[u8], reporter: &Reporter) -> Arc<SourceFile> {
    if let Ok(text) = str::from_utf8(bytes) {
        return SourceFile::new(Author::Pack, pack, path, shown, text);
    }
    let lossy = SourceFile::new(Author::Pack, pack, path, shown.clone(), &String::from_utf8_lossy(bytes));
    let first_bad = lossy.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    let span = lossy.span(first_bad..first_bad + char::REPLACEMENT_CHARACTER.len_utf8());
    reporter.add(span.error("this file is not UTF-8").help("save it again, choosing UTF-8 as the encoding"));
    SourceFile::new(Author::Pack, pack, path, shown, "")
}
