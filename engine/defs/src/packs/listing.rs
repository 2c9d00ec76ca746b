//! Listing what a folder or a zip holds, and refusing one that is too large or leads outside itself.

use crate::common::limits;
use std::{
    fmt, fs,
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};
use walkdir::WalkDir;

pub const MANIFEST: &str = "mod.ron";
pub const NO_MANIFEST: &str = "this is not a pack: it has no `mod.ron`";

pub type Zip = zip::ZipArchive<Cursor<Arc<[u8]>>>;

/// A file that has been found but not read.
pub struct ListedFile<L> {
    /// Its path from the root of the listing, with `/` between its parts.
    pub name: String,
    pub size: u64,
    /// Where to read it: a path on disk, or an index in a zip.
    pub location: L,
}

/// Every file under `root`, at any depth.
pub fn list_tree(root: &Path) -> Result<Vec<ListedFile<PathBuf>>, String> {
    let real_root = root.canonicalize().map_err(|error| error.to_string())?;
    let walk = WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| !is_ignored_entry(entry));
    let mut found = Vec::new();
    for (count, entry) in walk.enumerate() {
        let entry = entry.map_err(|error| error.to_string())?;
        if count == limits::PACK_ENTRIES {
            return Err(too_many_entries());
        }
        let name = relative_name(entry.path(), root);
        if entry.path_is_symlink()
            && let Ok(target) = entry.path().canonicalize()
            && !target.starts_with(&real_root)
        {
            return Err(format!("`{name}` is a link that leads out of the pack"));
        }
        if let Ok(metadata) = fs::metadata(entry.path())
            && metadata.is_file()
        {
            found.push(ListedFile { name, size: metadata.len(), location: entry.into_path() });
        }
    }
    Ok(found)
}

/// `path` as seen from `root`, with `/` between its parts on every system.
fn relative_name(path: &Path, root: &Path) -> String {
    let relative = path.strip_prefix(root).unwrap_or(path);
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// Reads the zip at `path` into memory, without unpacking it.
pub fn open_zip(path: &Path) -> Result<Zip, String> {
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() > limits::PACK_BYTES) {
        return Err(zip_too_large());
    }
    let bytes = fs::read(path).map_err(unreadable_zip)?;
    Zip::new(Cursor::new(bytes.into())).map_err(unreadable_zip)
}

/// Every file in `zip`.
pub fn list_zip(zip: &mut Zip) -> Result<Vec<ListedFile<usize>>, String> {
    if zip.len() > limits::PACK_ENTRIES {
        return Err(too_many_entries());
    }
    let mut found = Vec::new();
    let mut total_size = 0u64;
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(unreadable_zip)?;
        let name = entry.name().map_err(unreadable_zip)?.replace('\\', "/");
        total_size = total_size.saturating_add(entry.size());
        let leads_out = entry.is_symlink()
            || entry.enclosed_name().is_none()
            || name.starts_with('/')
            || name.split('/').any(|part| part == "..");
        if leads_out {
            return Err(format!("`{name}` is a link or a path that leads out of the pack"));
        }
        let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let is_folder = name.ends_with('/') || parts.is_empty();
        if !is_folder && !parts.iter().copied().any(is_ignored) {
            found.push(ListedFile { name: parts.join("/"), size: entry.size(), location: index });
        }
    }
    if total_size > limits::PACK_BYTES {
        return Err(zip_too_large());
    }
    Ok(found)
}

/// What is directly in `folder`, in order. A folder that doesn't exist counts as empty.
pub fn list_folder(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| !is_ignored_entry(entry)).map(walkdir::DirEntry::into_path)
}

/// The folder or the zip that `path` means. A pack can also be named by the path of its `mod.ron`.
pub fn pack_root(path: &Path) -> &Path {
    if path.file_name().is_none_or(|name| name != MANIFEST) {
        return path;
    }
    match path.parent() {
        Some(folder) if folder != "" => folder,
        _ => Path::new("."),
    }
}

/// Whether a file or a folder is hidden, or is one that systems and editors leave behind.
pub fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~') || name == "__MACOSX"
}

fn is_ignored_entry(entry: &walkdir::DirEntry) -> bool {
    is_ignored(&entry.file_name().to_string_lossy())
}

fn too_many_entries() -> String {
    format!("this pack has more than the limit of {} entries", limits::PACK_ENTRIES)
}

fn zip_too_large() -> String {
    format!("this zip unpacks to more than the limit of {} MiB", limits::PACK_BYTES >> 20)
}

fn unreadable_zip(error: impl fmt::Display) -> String {
    format!("this is not a folder, nor a zip that can be read: {error}")
}
