//! Listing what a zip holds, and refusing one that is too large, can't be unpacked or leads outside itself.

use super::listing::{ListedFile, is_ignored, too_many_entries};
use crate::common::limits;
use std::{fmt, fs, io::Cursor, path::Path, sync::Arc};
use zip::SUPPORTED_COMPRESSION_METHODS;

pub type Zip = zip::ZipArchive<Cursor<Arc<[u8]>>>;

/// Why a name in a zip may differ from the name that its author gave the file.
pub const LEGACY_NAMES: &str =
    "the zip's file names are not UTF-8, but in the encoding of the system that made it, such as GBK or Shift-JIS";
pub const LEGACY_NAMES_HELP: &str = "unpack it on such a system and use the folder, or zip that with `gloaming pack`";

/// Where a file is in a zip.
#[derive(Clone, Copy)]
pub struct ZipEntry {
    pub index: usize,
    /// Whether its name is not UTF-8. A zip doesn't say what else it is, so it is read as the format's default, CP437.
    pub has_legacy_name: bool,
}

/// Reads the zip at `path` into memory, without unpacking it.
pub fn open_zip(path: &Path) -> Result<Zip, String> {
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() > limits::PACK_BYTES) {
        return Err(too_large());
    }
    let bytes: Arc<[u8]> = fs::read(path).map_err(unreadable)?.into();
    Zip::new(Cursor::new(bytes.clone())).map_err(|error| match infer::get(&bytes).map(|format| format.extension()) {
        Some("zip") => format!("this zip is cut short or damaged, so download or make it again: {error}"),
        Some(format) => format!("this is a .{format} file, but a pack is a folder or a zip: unpack it first"),
        None => unreadable(error),
    })
}

/// Every file in `zip`.
pub fn list_zip(zip: &mut Zip) -> Result<Vec<ListedFile<ZipEntry>>, String> {
    if zip.len() > limits::PACK_ENTRIES {
        return Err(too_many_entries());
    }
    let mut found = Vec::new();
    let mut total_size = 0u64;
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(unreadable)?;
        let name = entry.name().map_err(unreadable)?.replace('\\', "/");
        total_size = total_size.saturating_add(entry.size());
        let leads_out =
            entry.enclosed_name().is_none() || name.starts_with('/') || name.split('/').any(|part| part == "..");
        let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let is_folder = name.ends_with('/') || parts.is_empty();
        if !leads_out && (is_folder || parts.iter().copied().any(is_ignored)) {
            continue;
        }
        if leads_out || entry.is_symlink() {
            return Err(format!("`{name}` is a link or a path that leads out of the pack"));
        }
        if entry.encrypted() {
            return Err("this zip has a password: unpack it, and use the folder".into());
        }
        let method = entry.compression();
        if !SUPPORTED_COMPRESSION_METHODS.contains(&method) {
            return Err(format!(
                "this zip is compressed with {method}, and not the usual Deflate: unpack it, and use the folder"
            ));
        }
        let location = ZipEntry { index, has_legacy_name: str::from_utf8(entry.name_raw()).is_err() };
        found.push(ListedFile { name: parts.join("/"), size: entry.size(), location });
    }
    if total_size > limits::PACK_BYTES {
        return Err(too_large());
    }
    Ok(found)
}

fn too_large() -> String {
    format!("this zip unpacks to more than the limit of {} MiB", limits::PACK_BYTES >> 20)
}

fn unreadable(error: impl fmt::Display) -> String {
    format!("this is not a folder, nor a zip that can be read: {error}")
}
