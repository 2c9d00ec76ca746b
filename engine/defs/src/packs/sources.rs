//! Where packs come from.

use super::files::{Files, MANIFEST, list_folder, pack_root};
use crate::common::extension;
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
    let named = env::var_os("GLOAMING_HOME").filter(|value| !value.is_empty()).map(PathBuf::from);
    named.or_else(|| Some(directories::ProjectDirs::from("", "", "Gloaming")?.data_dir().to_owned()))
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
    /// Packs held in memory, treated likewise.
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
}

impl Sources {
    /// For tests and benchmarks: the packs in the checkout that built this, and none of the user's.
    pub fn bundled() -> Self {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is engine/defs");
        Self { root: Root::Disk(checkout.into()), ..Self::default() }
    }

    /// Adds a pack made of `(path, contents)` pairs, one of which is its `mod.ron`.
    pub fn with_pack<P: AsRef<str>, B: AsRef<[u8]>>(mut self, files: impl IntoIterator<Item = (P, B)>) -> Self {
        self.memory
            .push(files.into_iter().map(|(path, bytes)| (path.as_ref().into(), bytes.as_ref().into())).collect());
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
        let bundled = match &self.root {
            Root::Disk(root) => vec![root.join("content"), root.join("scripts")],
            Root::BuiltIn(_) => Vec::new(),
        };
        let shelves = || bundled.iter().chain(&self.user_mods);
        let links = shelves().flat_map(|folder| packs_in(folder)).filter(|pack| pack.is_symlink());
        shelves().cloned().chain(links).chain(self.mods.iter().map(|path| pack_root(path).into())).collect()
    }

    pub(crate) fn script_library(&self) -> Result<Files, String> {
        match &self.root {
            Root::Disk(root) if root.join("scripts").is_dir() => Files::folder(&root.join("scripts")),
            Root::Disk(_) => Ok(Files::default()),
            Root::BuiltIn(all) => Ok(Files::memory("scripts", "scripts/", all)),
        }
    }

    pub(crate) fn candidates(&self) -> Vec<Candidate> {
        let on_disk =
            |origin, path: &Path| Candidate { origin, shown: path.display().to_string(), files: Files::pack(path) };
        let in_memory = |origin, shown: &str, folder: &str, all| Candidate {
            origin,
            shown: shown.into(),
            files: Ok(Files::memory(shown, folder, all)),
        };
        let mut found = Vec::new();
        match &self.root {
            Root::Disk(root) => {
                let examples = root.join("content").join("examples");
                found.extend(
                    packs_in(&root.join("content"))
                        .filter(|path| *path != examples)
                        .map(|path| on_disk(Origin::Bundled, &path)),
                );
                found.extend(packs_in(&examples).map(|path| on_disk(Origin::Example, &path)));
            }
            Root::BuiltIn(all) => {
                let folders = all.iter().filter_map(|(path, _)| path.strip_suffix(MANIFEST));
                for folder in folders.filter(|folder| folder.ends_with('/')).collect::<BTreeSet<_>>() {
                    let origin =
                        if folder.starts_with("content/examples/") { Origin::Example } else { Origin::Bundled };
                    found.push(in_memory(origin, folder.trim_end_matches('/'), folder, all));
                }
            }
        }
        found
            .extend(self.user_mods.iter().flat_map(|folder| packs_in(folder)).map(|path| on_disk(Origin::User, &path)));
        found.extend(self.mods.iter().map(|path| on_disk(Origin::Named, path)));
        for (number, all) in (1..).zip(&self.memory) {
            found.push(in_memory(Origin::Named, &format!("<memory {number}>"), "", all));
        }
        found
    }
}

/// The zips in `folder`, and the folders that hold RON or wrap a pack.
fn packs_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let ends = |path: &Path, wanted| extension(&path.to_string_lossy()) == wanted;
    list_folder(folder).filter(move |path| {
        (ends(path, "zip") && path.is_file())
            || list_folder(path).any(|inner| ends(&inner, "ron") || inner.join(MANIFEST).is_file())
    })
}
