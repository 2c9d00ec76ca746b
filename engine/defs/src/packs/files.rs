//! The files of one pack, alike whether they lie in a folder, a zip or memory.

use crate::common::{Author, Diagnostic, Place, Reporter, SourceFile, limits};
use std::{
    collections::BTreeMap,
    fs,
    io::{Cursor, Read},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

pub const MANIFEST: &str = "mod.ron";

type Zip = zip::ZipArchive<Cursor<Arc<[u8]>>>;

/// The files of a pack or of the script library, less litter.
#[derive(Clone, Default)]
pub struct Files {
    /// Where they are, as the user would say it.
    pub shown: String,
    /// By path from the pack's root, with `/` between its parts.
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
    Zip(Zip, usize),
    Memory(Arc<[u8]>),
}

impl Files {
    /// The pack at `path`: a folder or a zip, with its `mod.ron` at the top or inside one wrapping folder.
    pub(crate) fn pack(path: &Path) -> Result<Self, String> {
        let path = pack_root(path);
        if fs::metadata(path).map_err(|error| format!("this pack can't be opened: {error}"))?.is_file() {
            return Self::zip(path);
        }
        let inner: Vec<_> = list_folder(path).filter(|folder| folder.join(MANIFEST).is_file()).collect();
        match &inner[..] {
            _ if path.join(MANIFEST).is_file() => Self::folder(path),
            [only] => Self::folder(only),
            _ => Err(NO_MANIFEST.into()),
        }
    }

    pub(crate) fn folder(root: &Path) -> Result<Self, String> {
        let real_root = root.canonicalize().map_err(|error| error.to_string())?;
        let mut files = Self { shown: root.components().as_path().display().to_string(), ..Self::default() };
        let walk = walkdir::WalkDir::new(root).min_depth(1).into_iter();
        for (count, entry) in walk.filter_entry(|entry| !is_ignored(&entry.file_name().to_string_lossy())).enumerate() {
            let entry = entry.map_err(|error| error.to_string())?;
            let parts = entry.path().strip_prefix(root).unwrap_or(entry.path()).iter();
            let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            if count == limits::PACK_ENTRIES {
                return Err(too_many_entries());
            }
            if entry.path_is_symlink() && entry.path().canonicalize().is_ok_and(|real| !real.starts_with(&real_root)) {
                return Err(format!("`{name}` is a link that leads out of the pack"));
            }
            if let Some(about) = fs::metadata(entry.path()).ok().filter(fs::Metadata::is_file) {
                files.add(name, about.len(), Store::Disk(entry.into_path()));
            }
        }
        Ok(files)
    }

    fn zip(path: &Path) -> Result<Self, String> {
        let unreadable =
            |error: &dyn std::fmt::Display| format!("this is not a folder, nor a zip that can be read: {error}");
        let too_big = || format!("this zip unpacks to more than the limit of {} MiB", limits::PACK_BYTES >> 20);
        if fs::metadata(path).is_ok_and(|about| about.len() > limits::PACK_BYTES) {
            return Err(too_big());
        }
        let bytes = fs::read(path).map_err(|error| unreadable(&error))?;
        let mut zip = Zip::new(Cursor::new(bytes.into())).map_err(|error| unreadable(&error))?;
        if zip.len() > limits::PACK_ENTRIES {
            return Err(too_many_entries());
        }
        let (mut found, mut total) = (Vec::new(), 0u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(|error| unreadable(&error))?;
            let name = entry.name().map_err(|error| unreadable(&error))?.replace('\\', "/");
            total = total.saturating_add(entry.size());
            if entry.is_symlink()
                || entry.enclosed_name().is_none()
                || name.starts_with('/')
                || name.split('/').any(|part| part == "..")
            {
                return Err(format!("`{name}` is a link or a path that leads out of the pack"));
            }
            let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
            if !name.ends_with('/') && !parts.is_empty() && !parts.iter().copied().any(is_ignored) {
                found.push((parts.join("/"), entry.size(), index));
            }
        }
        if total > limits::PACK_BYTES {
            return Err(too_big());
        }
        let roots = found.iter().filter_map(|(name, ..)| name.strip_suffix(MANIFEST));
        let root = roots
            .filter(|root| root.is_empty() || root.ends_with('/'))
            .min_by_key(|root| root.len())
            .ok_or(NO_MANIFEST)?;
        let shown = format!("{}/{root}", path.display());
        let mut files = Self { shown: shown.trim_end_matches('/').into(), ..Self::default() };
        for (name, size, index) in &found {
            if let Some(name) = name.strip_prefix(root) {
                files.add(name.into(), *size, Store::Zip(zip.clone(), *index));
            }
        }
        Ok(files)
    }

    /// Those of `all` that are in `folder`, which is empty or ends with `/`.
    pub(crate) fn memory(shown: &str, folder: &str, all: &[(String, Arc<[u8]>)]) -> Self {
        let mut files = Self { shown: shown.into(), ..Self::default() };
        for (name, bytes) in all {
            if let Some(name) = name.strip_prefix(folder).filter(|name| !name.split('/').any(is_ignored)) {
                files.add(name.into(), bytes.len() as u64, Store::Memory(bytes.clone()));
            }
        }
        files
    }

    fn add(&mut self, name: String, size: u64, from: Store) {
        self.entries.insert(name, Stored { size, from, bytes: OnceLock::new() });
    }

    /// Puts `bytes` in place of the file at `path`, in memory only.
    pub(crate) fn replace(&mut self, path: &str, bytes: &[u8]) {
        self.add(path.into(), bytes.len() as u64, Store::Memory(bytes.into()));
    }

    /// Where the file at `path` lies, if it is a file of its own.
    pub(crate) fn on_disk(&self, path: &str) -> Option<&Path> {
        if let Store::Disk(path) = &self.entries.get(path)?.from { Some(path) } else { None }
    }

    pub(crate) fn already_read(&self) -> impl Iterator<Item = (&String, &Arc<[u8]>)> {
        self.entries.iter().filter_map(|(path, stored)| Some((path, stored.bytes.get()?.as_ref().ok()?)))
    }

    /// In order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        self.entries.contains_key(path)
    }

    /// The file at `path`, unless it is longer than `limit` bytes.
    pub fn read(&self, path: &str, limit: u64) -> Result<Arc<[u8]>, String> {
        let stored = self.entries.get(path).ok_or_else(|| format!("there is no `{path}`"))?;
        if stored.size > limit {
            return Err(format!("`{path}` is larger than the limit of {} MiB", limit >> 20));
        }
        stored.bytes.get_or_init(|| stored.read().map_err(|error| format!("`{path}` can't be read: {error}"))).clone()
    }

    /// The text file at `path`, as part of `pack`.
    pub(crate) fn text(&self, pack: &str, path: &str, reporter: &Reporter) -> Option<Arc<SourceFile>> {
        let shown = format!("{}/{path}", self.shown);
        match self.read(path, limits::TEXT_BYTES) {
            Ok(bytes) => Some(SourceFile::decode(pack, path, shown, &bytes, reporter)),
            Err(why) => {
                reporter.add(Diagnostic::error(Place { pack: Some(pack.into()), ..Place::whole(shown) }, why));
                None
            }
        }
    }
}

impl Stored {
    fn read(&self) -> std::io::Result<Arc<[u8]>> {
        match &self.from {
            Store::Memory(bytes) => Ok(bytes.clone()),
            Store::Disk(path) => Ok(fs::read(path)?.into()),
            Store::Zip(zip, index) => {
                // The limits were checked against the stated size, which a zip can understate.
                let mut bytes = Vec::new();
                zip.clone().by_index(*index)?.take(self.size + 1).read_to_end(&mut bytes)?;
                let honest = bytes.len() as u64 == self.size;
                honest
                    .then(|| bytes.into())
                    .ok_or_else(|| std::io::Error::other("it is not the size that the zip states"))
            }
        }
    }
}

const NO_MANIFEST: &str = "this is not a pack: it has no `mod.ron`";

fn too_many_entries() -> String {
    format!("this pack has more than the limit of {} entries", limits::PACK_ENTRIES)
}

/// The folder or zip that `path` means: a pack can be named by its `mod.ron` too.
pub fn pack_root(path: &Path) -> &Path {
    match path.file_name().is_some_and(|name| name == MANIFEST) {
        true => path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref()),
        false => path,
    }
}

/// What is directly in `folder`, in order. One that isn't there is empty.
pub fn list_folder(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| !is_ignored(&entry.file_name().to_string_lossy())).map(walkdir::DirEntry::into_path)
}

/// Whether a file or a folder is one that systems and editors leave about.
fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~') || name == "__MACOSX"
}

impl SourceFile {
    /// A pack's file. One that isn't UTF-8 is reported, and comes back empty.
    pub fn decode(pack: &str, path: &str, shown: String, bytes: &[u8], reporter: &Reporter) -> Arc<Self> {
        let whole = SourceFile::new(Author::Pack, pack, path, shown.clone(), &String::from_utf8_lossy(bytes));
        if str::from_utf8(bytes).is_ok() {
            return whole;
        }
        let bad = whole.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let at = whole.span(bad..bad + char::REPLACEMENT_CHARACTER.len_utf8());
        reporter.add(at.error("this file is not UTF-8").help("save it again, choosing UTF-8 as the encoding"));
        SourceFile::new(Author::Pack, pack, path, shown, "")
    }
}
