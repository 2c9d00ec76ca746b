//! The files of one pack, alike whether they lie in a folder, a zip or memory.

use super::{
    archive::{Zip, ZipEntry, list_zip, open_zip},
    listing::{MANIFEST, is_ignored, list_tree, no_manifest, pack_root, survey},
};
use crate::common::{Author, Diagnostic, Place, Reporter, SourceFile, composed, limits};
use std::{
    collections::{BTreeMap, HashSet},
    fs,
    io::{self, Read},
    iter,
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

/// What a folder or a zip holds. Most often it is one pack, at the top or in a wrapping folder.
pub(crate) struct Collection {
    /// Each pack, or where it is and why it can't be read.
    pub packs: Vec<Result<Files, (String, String)>>,
    /// The paths of the files that are in none of them.
    pub others: Vec<String>,
}

impl Files {
    /// The packs in the folder or the zip at `path`.
    pub(crate) fn packs(path: &Path) -> Result<Collection, String> {
        let path = pack_root(path);
        let metadata = fs::metadata(path).map_err(|error| format!("this pack can't be opened: {error}"))?;
        let collection = if metadata.is_file() {
            Self::zip(path)?
        } else {
            let found = survey(path);
            let open = |folder: &PathBuf| Self::folder(folder).map_err(|why| (folder.display().to_string(), why));
            Collection { packs: found.packs.iter().map(open).collect(), others: found.others }
        };
        if collection.packs.is_empty() { Err(no_manifest(collection.others)) } else { Ok(collection) }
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

    fn zip(path: &Path) -> Result<Collection, String> {
        let mut zip = open_zip(path)?;
        let listed = list_zip(&mut zip)?;
        let roots: HashSet<_> = listed.iter().filter_map(|file| file.name.strip_suffix(MANIFEST)).collect();
        let mut packs = BTreeMap::new();
        let mut others = Vec::new();
        for file in &listed {
            // The outermost folder counts, since a manifest within a pack belongs to an example or the like.
            let mut starts = iter::once(0).chain(file.name.match_indices('/').map(|(slash, _)| slash + 1));
            let Some(start) = starts.find(|&start| roots.contains(&file.name[..start])) else {
                others.push(file.name.clone());
                continue;
            };
            let (root, name) = file.name.split_at(start);
            let files = packs.entry(root).or_insert_with(|| {
                let shown = format!("{}/{root}", path.display());
                Self { shown: shown.trim_end_matches('/').into(), ..Self::default() }
            });
            files.add(name, file.size, Store::Zip(zip.clone(), file.location));
        }
        Ok(Collection { packs: packs.into_values().map(Ok).collect(), others })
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
