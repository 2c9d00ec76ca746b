//! Where the files of a replay's content are kept, each under its hash.

use defs::{Blob, Bundle};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

/// Any file that a store lacks is inside the replay itself.
#[derive(Clone)]
pub(crate) enum Store {
    /// It has no files.
    Inside,
    /// A folder that many replays share, and to which each adds its files.
    Folder(PathBuf),
    /// The files of an archive, to which nothing is added.
    Archive(Arc<HashMap<u128, Blob>>),
}

pub(super) fn file_name(hash: u128) -> String {
    format!("{hash:032x}")
}

impl Store {
    /// The folder that is shared by the replays in `folder`.
    pub(super) fn folder_for(folder: &Path) -> PathBuf {
        folder.join("files")
    }

    /// Writes the files of `bundle` as an archive: a gzip stream of each one's length and bytes.
    pub fn write_archive(bundle: &Bundle, out: impl Write) -> io::Result<Self> {
        let blobs: HashMap<_, _> = bundle.files.values().map(|blob| (blob.hash, blob.clone())).collect();
        let mut packer = GzEncoder::new(out, Compression::fast());
        for blob in bundle.files.values() {
            packer.write_all(&(blob.bytes.len() as u64).to_le_bytes())?;
            packer.write_all(&blob.bytes)?;
        }
        packer.finish()?;
        Ok(Self::Archive(Arc::new(blobs)))
    }

    /// The inverse of [`Store::write_archive`].
    pub fn read_archive(input: impl Read) -> io::Result<Self> {
        let mut unpacked = Vec::new();
        GzDecoder::new(input).take(super::format::MOST_BYTES as u64).read_to_end(&mut unpacked)?;
        let mut blobs = HashMap::new();
        let mut rest = &unpacked[..];
        while let Some((length, after)) = rest.split_first_chunk() {
            let bytes;
            (bytes, rest) =
                after.split_at_checked(u64::from_le_bytes(*length) as usize).ok_or(io::ErrorKind::InvalidData)?;
            let blob = Blob::from(Arc::from(bytes));
            blobs.insert(blob.hash, blob);
        }
        Ok(Self::Archive(Arc::new(blobs)))
    }

    /// Makes sure that it has `blob`, if it can. Returns whether it has.
    pub(super) fn keep(&self, blob: &Blob) -> io::Result<bool> {
        let folder = match self {
            Self::Inside => return Ok(false),
            Self::Archive(blobs) => return Ok(blobs.contains_key(&blob.hash)),
            Self::Folder(folder) => folder,
        };
        let path = folder.join(file_name(blob.hash));
        if self.fetch(blob.hash, blob.bytes.len()).is_some() {
            // Its time shows that it is still in use.
            File::options().write(true).open(path)?.set_modified(SystemTime::now())?;
        } else {
            // There are hundreds, so none waits for the disk. One that is cut short has another hash, and is written again.
            fs::write(path, &blob.bytes)?;
        }
        Ok(true)
    }

    /// The file with this `hash`, unless it is longer than `limit`.
    pub(super) fn fetch(&self, hash: u128, limit: usize) -> Option<Blob> {
        match self {
            Self::Inside => None,
            Self::Archive(blobs) => blobs.get(&hash).cloned(),
            Self::Folder(folder) => {
                let path = folder.join(file_name(hash));
                fs::metadata(&path).ok().filter(|about| about.is_file() && about.len() <= limit as u64)?;
                Some(Blob::from(Arc::from(fs::read(path).ok()?))).filter(|blob| blob.hash == hash)
            }
        }
    }
}
