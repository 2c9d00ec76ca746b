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

/// What a folder holds, down to its packs.
#[derive(Default)]
pub struct Survey {
    /// The folders that hold a manifest. One that lies within another is just an example or the like, and is not listed.
    pub packs: Vec<PathBuf>,
    /// The paths from the folder of whatever is in no pack.
    pub others: Vec<String>,
}

/// Looks for packs in `folder`, which may be one itself.
pub fn survey(folder: &Path) -> Survey {
    let mut found = Survey::default();
    let mut level = vec![folder.to_owned()];
    for _ in 0..=MOST_WRAPPERS {
        found.packs.extend(level.extract_if(.., |folder| folder.join(MANIFEST).is_file()));
        level = level.iter().flat_map(|folder| list_folder(folder)).take(limits::PACK_ENTRIES).collect();
        found.others.extend(level.iter().filter(|path| path.is_file()).map(|path| relative_name(path, folder)));
    }
    let too_deep = level.iter().map(|folder| folder.join(MANIFEST)).filter(|manifest| manifest.is_file());
    found.others.extend(too_deep.map(|manifest| relative_name(&manifest, folder)));
    found
}

/// Why what holds the files `names` is not a pack, and what would make it one.
pub fn no_manifest(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let complaint = format!("this is not a pack: it has no `{MANIFEST}`");
    match names.into_iter().find_map(|path| how_to_load(path.as_ref())) {
        Some(cure) => format!("{complaint}, so {cure}"),
        None => complaint,
    }
}

/// What to do with the file at `path`, which is in no pack, if it may have been meant as one.
pub fn how_to_load(path: &str) -> Option<String> {
    let name = path.rsplit('/').next().unwrap_or(path);
    if name == MANIFEST {
        Some(format!("move the folder of `{path}` further up"))
    } else if name.to_lowercase().starts_with(MANIFEST) {
        Some(format!("give `{path}` exactly that name"))
    } else {
        is_archive(name).then(|| format!("take `{path}` out of it and unpack that"))
    }
}

/// Whether `name` is that of an archive of any format.
pub fn is_archive(name: &str) -> bool {
    const EXTENSIONS: [&str; 11] = ["zip", "zipx", "7z", "rar", "tar", "gz", "tgz", "bz2", "xz", "zst", "001"];
    EXTENSIONS.contains(&extension(name).as_str())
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
