//! Where packs come from.

use super::{
    files::Files,
    listing::{MANIFEST, how_to_load, is_archive, list_folder, no_manifest, pack_root, survey},
};
use crate::common::{Diagnostic, Place, extension};
use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Files by path, with `/` between its parts.
pub type MemoryFiles = Vec<(String, Arc<[u8]>)>;

/// What holds the bundled `content/` and `scripts/`.
#[derive(Clone, Debug)]
pub enum Root {
    /// A folder, which can be edited and watched.
    Disk(PathBuf),
    /// Files built into the binary.
    BuiltIn(MemoryFiles),
}

impl Default for Root {
    fn default() -> Self {
        Self::BuiltIn(Vec::new())
    }
}

/// The folder of saves, settings and the user's `mods/`: `$GLOAMING_HOME`, or the platform's own.
pub fn home() -> Option<PathBuf> {
    if let Some(folder) = env::var_os("GLOAMING_HOME")
        && !folder.is_empty()
    {
        return Some(folder.into());
    }
    let folders = directories::ProjectDirs::from("", "", "Gloaming")?;
    Some(folders.data_dir().to_owned())
}

/// Everything that decides which content there is. The default has no packs at all.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The bundled packs and the script library.
    pub root: Root,
    /// The user's mods folder, which need not exist.
    pub user_mods: Option<PathBuf>,
    /// Whether the packs in that folder start off, so that only those named or needed load.
    pub user_mods_off: bool,
    /// Packs named by path. Each is on, and stands in for an installed pack with the same id.
    pub mods: Vec<PathBuf>,
    /// Packs held in memory, which are treated like those named by path.
    pub memory: Vec<MemoryFiles>,
    /// Installed packs switched on or off, by id.
    pub switches: BTreeMap<String, bool>,
    /// `ADDRESS=VALUE`, applied last.
    pub sets: Vec<String>,
}

/// How a pack came to be found. A later one may stand in for an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// In `content/`.
    Bundled,
    /// In `content/examples/`.
    Example,
    /// In the user's mods folder.
    User,
    /// Named by path, or held in memory.
    Named,
}

/// Something that may be a pack.
pub(crate) struct Candidate {
    pub origin: Origin,
    pub shown: String,
    pub files: Result<Files, String>,
    /// Warnings about what lies beside it in its folder or zip, and may have been meant as another pack.
    pub strays: Vec<Diagnostic>,
}

impl Candidate {
    fn new(origin: Origin, shown: String, files: Result<Files, String>) -> Self {
        Self { origin, shown, files, strays: Vec::new() }
    }

    /// One for each pack at `path`, or one that says why there is none.
    fn on_disk(origin: Origin, path: &Path) -> Vec<Self> {
        let shown = path.display().to_string();
        let collection = match Files::packs(path) {
            Ok(collection) => collection,
            Err(why) => return vec![Self::new(origin, shown, Err(why))],
        };
        let candidate = |pack: Result<Files, _>| match pack {
            Ok(files) => Self::new(origin, files.shown.clone(), Ok(files)),
            Err((shown, why)) => Self::new(origin, shown, Err(why)),
        };
        let mut found: Vec<_> = collection.packs.into_iter().map(candidate).collect();
        for cure in collection.others.iter().filter_map(|other| how_to_load(other)) {
            let message = format!("not all of this is loaded, since each pack needs a `{MANIFEST}`: {cure}");
            found[0].strays.push(Diagnostic::warning(Place::whole(shown.clone()), message));
        }
        found
    }

    fn in_memory(origin: Origin, shown: &str, folder: &str, all: &MemoryFiles) -> Self {
        Self::new(origin, shown.into(), Ok(Files::memory(shown, folder, all)))
    }
}

impl Sources {
    /// For tests and benchmarks: the packs in the checkout that built this, and none of the user's.
    pub fn bundled() -> Self {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is engine/defs");
        Self { root: Root::Disk(checkout.into()), ..Self::default() }
    }

    /// Adds a pack made of `(path, contents)` pairs, one of which is its `mod.ron`.
    pub fn with_pack<P: AsRef<str>, B: AsRef<[u8]>>(mut self, files: impl IntoIterator<Item = (P, B)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.as_ref().into(), bytes.as_ref().into()));
        self.memory.push(files.collect());
        self
    }

    /// Adds an `ADDRESS=VALUE`.
    pub fn with_set(mut self, set: impl Into<String>) -> Self {
        self.sets.push(set.into());
        self
    }

    /// The folders and zips in which a change may change the content. Some may not exist yet. A pack that is a link
    /// is listed beside the folder that holds it.
    pub fn watched(&self) -> Vec<PathBuf> {
        let mut folders = match &self.root {
            Root::Disk(root) => vec![root.join("content"), root.join("scripts")],
            Root::BuiltIn(_) => Vec::new(),
        };
        folders.extend(self.user_mods.clone());

        let mut watched = folders.clone();
        for folder in &folders {
            watched.extend(packs_in(folder).filter(|pack| pack.is_symlink()));
        }
        for path in &self.mods {
            watched.push(pack_root(path).into());
        }
        watched
    }

    pub(crate) fn script_library(&self) -> Result<Files, String> {
        match &self.root {
            Root::Disk(root) if root.join("scripts").is_dir() => Files::folder(&root.join("scripts")),
            Root::Disk(_) => Ok(Files::default()),
            Root::BuiltIn(all) => Ok(Files::memory("scripts", "scripts/", all)),
        }
    }

    /// Everything that may be a pack: the bundled ones, then the user's, then those that are named.
    pub(crate) fn candidates(&self) -> Vec<Candidate> {
        let mut found = match &self.root {
            Root::Disk(root) => bundled_on_disk(root),
            Root::BuiltIn(all) => bundled_in_memory(all),
        };
        if let Some(folder) = &self.user_mods {
            for path in packs_in(folder) {
                found.extend(Candidate::on_disk(Origin::User, &path));
            }
        }
        for path in &self.mods {
            found.extend(Candidate::on_disk(Origin::Named, path));
        }
        for (number, all) in (1..).zip(&self.memory) {
            found.push(Candidate::in_memory(Origin::Named, &format!("<memory {number}>"), "", all));
        }
        found
    }

    /// A warning for each thing in the user's mods folder that may have been meant as a mod, but can't be one.
    pub(crate) fn strays(&self) -> Vec<Diagnostic> {
        let Some(folder) = self.user_mods.as_ref().filter(|_| !self.user_mods_off) else { return Vec::new() };
        let mut warnings = Vec::new();
        for path in list_folder(folder).filter(|path| !may_be_pack(path)) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if let Some(why) = why_not_a_pack(&path, &name) {
                let place = Place::whole(path.display().to_string());
                warnings.push(Diagnostic::warning(place, format!("`{name}` is not loaded: {why}")));
            }
        }
        warnings
    }
}

/// Why `path` is no pack. Nothing is said of an empty folder, or of the notes and pictures that lie beside mods.
fn why_not_a_pack(path: &Path, name: &str) -> Option<String> {
    const HARMLESS: [&str; 9] = ["txt", "md", "pdf", "html", "url", "png", "jpg", "ini", "db"];
    if path.is_dir() {
        let names = survey(path).others;
        return (!names.is_empty()).then(|| no_manifest(names));
    }
    let why = if !path.exists() {
        "it is a link to something that is not there"
    } else if is_archive(name) {
        "a mod is a folder or a .zip, so unpack it here"
    } else if HARMLESS.contains(&extension(name).as_str()) {
        return None;
    } else {
        "a mod is a folder or a .zip, with a `mod.ron` and its other files inside"
    };
    Some(why.into())
}

fn bundled_on_disk(root: &Path) -> Vec<Candidate> {
    let content = root.join("content");
    let examples = content.join("examples");
    let mut found = Vec::new();
    for path in packs_in(&content).filter(|path| *path != examples) {
        found.extend(Candidate::on_disk(Origin::Bundled, &path));
    }
    for path in packs_in(&examples) {
        found.extend(Candidate::on_disk(Origin::Example, &path));
    }
    found
}

fn bundled_in_memory(all: &MemoryFiles) -> Vec<Candidate> {
    let folders: BTreeSet<_> =
        all.iter().filter_map(|(path, _)| path.strip_suffix(MANIFEST)).filter(|folder| folder.ends_with('/')).collect();
    let mut found = Vec::new();
    for folder in folders {
        let origin = if folder.starts_with("content/examples/") { Origin::Example } else { Origin::Bundled };
        found.push(Candidate::in_memory(origin, folder.trim_end_matches('/'), folder, all));
    }
    found
}

fn packs_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    list_folder(folder).filter(|path| may_be_pack(path))
}

/// Whether `path` is a zip, or a folder that holds RON or wraps a pack.
fn may_be_pack(path: &Path) -> bool {
    if has_extension(path, "zip") && path.is_file() {
        return true;
    }
    !survey(path).packs.is_empty() || list_folder(path).any(|inner| has_extension(&inner, "ron"))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    extension(&path.to_string_lossy()) == wanted
}
