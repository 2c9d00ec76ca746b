//! Listing what a folder holds, and refusing one that is too large or leads outside itself.

use crate::common::{extension, limits};
use std::{
    fs,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

pub const MANIFEST: &str = "mod.ron";

/// How many folders may wrap a pack on disk.
const MOST_WRAPPERS: usize = 4;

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
    let walk =
        WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().filter_entry(|entry| !is_ignored_entry(entry));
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

/// The folders that hold a manifest and are nearest to `folder`, which may be one itself.
pub fn pack_folders(folder: &Path) -> Vec<PathBuf> {
    let mut level = vec![folder.to_owned()];
    for _ in 0..=MOST_WRAPPERS {
        let packs: Vec<_> = level.iter().filter(|folder| folder.join(MANIFEST).is_file()).cloned().collect();
        if !packs.is_empty() {
            return packs;
        }
        level = level.iter().flat_map(|folder| list_folder(folder)).take(limits::PACK_ENTRIES).collect();
    }
    Vec::new()
}

/// Why what holds the files `names` is not a pack, and what would make it one.
pub fn no_manifest(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let complaint = format!("this is not a pack: it has no `{MANIFEST}`");
    for path in names {
        let path = path.as_ref();
        let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
        if name.starts_with(MANIFEST) {
            return format!("{complaint}, so give `{path}` exactly that name");
        }
        if is_archive(&name) {
            return format!("{complaint}, so take `{path}` out of it and unpack that");
        }
    }
    complaint
}

/// Whether `name` is that of an archive of any format.
pub fn is_archive(name: &str) -> bool {
    const EXTENSIONS: [&str; 11] = ["zip", "zipx", "7z", "rar", "tar", "gz", "tgz", "bz2", "xz", "zst", "001"];
    EXTENSIONS.contains(&extension(name).as_str())
}

/// The names of what is directly in `folder`, in order.
pub fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    list_folder(folder).map(move |path| relative_name(&path, folder))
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

pub fn too_many_entries() -> String {
    format!("this pack has more than the limit of {} entries", limits::PACK_ENTRIES)
}
