//! Writing a file so that, whenever the program or the power stops, it is all old or all new.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};
use tempfile::NamedTempFile;

/// How a draft's name begins. It is hidden, so it is no part of a pack.
pub(crate) const DRAFT: &str = ".draft-";

/// A file that is written beside `path`, and is deleted unless it is [`put`] there.
pub(crate) fn draft(path: &Path) -> io::Result<NamedTempFile> {
    // An ordinary file: tempfile's own are private on Unix, and marked as temporary on Windows.
    tempfile::Builder::new().prefix(DRAFT).make_in(folder_of(path), |name| File::create_new(name))
}

/// Puts `draft` in the place of the file at `path`, with its permissions. One that is read-only stays as it is.
pub(crate) fn put(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    if let Ok(old) = fs::metadata(path) {
        if old.permissions().readonly() || !old.is_file() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    // Not tempfile's `persist`, which on Windows fails while anything is reading the old file.
    fs::rename(draft.into_temp_path(), path)?;
    // This takes the new name to the disk, where a folder can be synced. The file is whole either way.
    File::open(folder_of(path)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// Makes `bytes` all that is at `path`. A link stays a link.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.into());
    let draft = draft(path)?;
    draft.as_file().write_all(bytes)?;
    put(draft, path)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref())
}
