//! The player's saved data: one file for each pack, so that a pack that is switched off keeps its own.

use serde::{Deserialize, Serialize};
use sim::{Data, Profile};
use std::{
    collections::BTreeMap,
    error::Error,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Raised when an older program could no longer read a save.
const FORMAT: u32 = 1;
/// The most that one pack may save.
const MAX_BYTES: usize = 8 << 20;
/// The least seconds from one write to the next, or a dragged slider would wait for the disk on every frame.
const REST: f32 = 0.5;

type Entries = BTreeMap<String, Data>;
type Failure = Box<dyn Error>;

#[derive(Serialize, Deserialize)]
struct Save {
    format: u32,
    data: Entries,
}

/// The part of a save that every format has.
#[derive(Deserialize)]
#[serde(rename = "Save")]
struct Header {
    format: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Saves {
    /// With none, nothing outlasts the program.
    folder: Option<PathBuf>,
    pub profile: Profile,
    /// Only these are written, over whatever is on disk by then: another copy of the game may be open.
    unwritten: Profile,
    /// What each pack's data weighs, once it has set any.
    weights: BTreeMap<String, usize>,
    /// Whether anything has been set since the last write, and the seconds until there can be another.
    changed: bool,
    resting: f32,
    /// What the player should be told.
    pub troubles: Vec<String>,
}

impl Saves {
    pub fn open(home: Option<&Path>) -> Self {
        let mut saves = Self { folder: home.map(|home| home.join("saves")), ..Self::default() };
        for file in saves.folder.clone().into_iter().flat_map(fs::read_dir).flatten().flatten() {
            let (path, name) = (file.path(), file.file_name());
            let Some(pack) = name.to_str().and_then(|name| name.strip_suffix(".ron")) else { continue };
            match saves.read(&path) {
                Ok(entries) => drop(saves.profile.insert(pack.into(), entries)),
                Err(cause) => saves.troubles.push(format!("{} is left as it is: {cause}", path.display())),
            }
        }
        saves
    }

    pub fn get(&self, pack: &str, key: &str) -> Option<&Data> {
        self.profile.get(pack)?.get(key).filter(|value| **value != Data::Nil)
    }

    pub fn set(&mut self, pack: &str, key: &str, value: Data) {
        if *self.get(pack, key).unwrap_or(&Data::Nil) == value {
            return;
        }
        let entries = self.profile.entry(pack.into()).or_default();
        let entry = |key: &str, value| key.len() + weight(value);
        let total = self.weights.entry(pack.into()).or_insert_with(|| entries.iter().map(|it| entry(it.0, it.1)).sum());
        let after = *total + entry(key, &value) - entries.get(key).map_or(0, |old| entry(key, old));
        if after > MAX_BYTES.max(*total) {
            return self.troubles.push(format!("`{pack}` can save no more: the limit is {} MiB", MAX_BYTES >> 20));
        }
        (*total, self.changed) = (after, true);
        entries.insert(key.into(), value.clone());
        self.unwritten.entry(pack.into()).or_default().insert(key.into(), value);
    }

    /// Ends a frame of `dt` seconds.
    pub fn flush_if_due(&mut self, dt: f32) {
        self.resting -= dt;
        if self.resting <= 0.0 && std::mem::take(&mut self.changed) {
            self.resting = REST;
            self.flush();
        }
    }

    /// Writes what has been set. What can't be written is tried again the next time.
    pub fn flush(&mut self) {
        let Some(folder) = self.folder.clone() else { return self.unwritten.clear() };
        for (pack, changes) in std::mem::take(&mut self.unwritten) {
            let path = folder.join(format!("{pack}.ron"));
            if let Err(cause) = self.write(&folder, &path, &changes) {
                self.troubles.push(format!("{} was not saved: {cause}", path.display()));
                self.unwritten.insert(pack, changes);
            }
        }
    }

    fn write(&mut self, folder: &Path, path: &Path, changes: &Entries) -> Result<(), Failure> {
        fs::create_dir_all(folder)?;
        let lock = File::create(folder.join(".lock"))?;
        lock.lock()?;
        let mut data = self.read(path)?;
        if !data.is_empty() {
            replace(&path.with_extension("ron.bak"), data.clone())?;
        }
        data.extend(changes.clone());
        data.retain(|_, value| *value != Data::Nil);
        replace(path, data)
    }

    /// What `path` holds. A damaged file is moved aside, and its backup takes its place.
    fn read(&mut self, path: &Path) -> Result<Entries, Failure> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Entries::new()),
            bytes => bytes?,
        };
        if ron::de::from_bytes(&bytes).is_ok_and(|header: Header| header.format > FORMAT) {
            return Err("it was written by a newer version of the game".into());
        }
        if let Some(data) = parse(&bytes) {
            return Ok(data);
        }
        let names = (1..).map(|number| path.with_extension(format!("ron.damaged-{number}")));
        let aside = names.into_iter().find(|name| !name.exists()).expect("there is no end of numbers");
        fs::copy(path, &aside)?;
        let backup = fs::read(path.with_extension("ron.bak")).ok().and_then(|bytes| parse(&bytes));
        let instead = if backup.is_some() { "its backup is used" } else { "it has no backup" };
        self.troubles.push(format!("a damaged save was moved to {}, and {instead}", aside.display()));
        let data = backup.unwrap_or_default();
        replace(path, data.clone())?;
        Ok(data)
    }
}

/// About how many bytes `value` takes.
fn weight(value: &Data) -> usize {
    16 + match value {
        Data::Text(text) => text.len(),
        Data::Table(entries) => entries.iter().map(|(key, value)| weight(key) + weight(value)).sum(),
        _ => 0,
    }
}

fn parse(bytes: &[u8]) -> Option<Entries> {
    ron::de::from_bytes(bytes).ok().map(|save: Save| save.data)
}

/// Whenever the program stops, `path` holds all of the old save or all of the new.
fn replace(path: &Path, data: Entries) -> Result<(), Failure> {
    let text =
        ron::ser::to_string_pretty(&Save { format: FORMAT, data }, ron::ser::PrettyConfig::new().depth_limit(2))?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().ok_or("it is in no folder")?)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
