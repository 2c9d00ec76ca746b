//! Atomic writes: whenever the program or the power stops, a file is either all old or all new.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};
use tempfile::NamedTempFile;

/// How the name of a temporary file begins. That makes it hidden, so it is never read as part of a pack.
const DRAFT: &str = ".draft-";

/// The name of the folder of suspended matches, in the data folder.
pub(crate) const SUSPENDED: &str = "suspended";

/// Creates a temporary file beside `path`. It is deleted when dropped, unless [`put`] has moved it to `path`.
pub(crate) fn draft(path: &Path) -> io::Result<NamedTempFile> {
    // It is created as an ordinary file, since tempfile's own are private on Unix and marked as temporary on Windows.
    tempfile::Builder::new().prefix(DRAFT).make_in(folder_of(path), |name| File::create_new(name))
}

/// Replaces the file at `path` with `draft`, which takes its permissions. It is an error if that file is read-only.
pub(crate) fn put(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    if let Ok(old) = fs::metadata(path) {
        if old.permissions().readonly() || !old.is_file() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    // This avoids tempfile's `persist`, which on Windows fails while anything is reading the old file.
    fs::rename(draft.into_temp_path(), path)?;
    // Syncing the folder makes the rename durable. Not every system can, and the file is whole either way.
    File::open(folder_of(path)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// Replaces the contents of the file at `path` with `bytes`. If `path` is a link, the file that it leads to is
/// replaced.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.into());
    let draft = draft(path)?;
    draft.as_file().write_all(bytes)?;
    put(draft, path)
}

/// Deletes the temporary files that killed programs left in `folder`. No other program may be writing there.
pub(crate) fn remove_drafts(folder: &Path) {
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        if file.file_name().to_string_lossy().starts_with(DRAFT) {
            fs::remove_file(file.path()).ok();
        }
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref())
}
