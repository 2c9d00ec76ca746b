//! Runs the binary in a folder of its own.

use serde_json::Value;
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

/// A temporary working folder, whose `home/` is `$GLOAMING_HOME`.
///
/// The binary finds the checkout's packs, unless the folder has a `root/` to stand in for the checkout.
pub struct Sandbox(tempfile::TempDir);

/// How a run of the binary went.
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Writes a pack whose id is the last part of `folder`. `more` goes into its `Mod(…)`, and `defs` is its `defs.ron`.
    pub fn pack(&self, folder: &str, more: &str, defs: &str) {
        self.write(
            &format!("{folder}/mod.ron"),
            manifest(Path::new(folder).file_name().unwrap().to_str().unwrap(), more),
        );
        self.write(&format!("{folder}/defs.ron"), defs);
    }

    pub fn zip<N: AsRef<str>, B: AsRef<[u8]>>(&self, name: &str, files: impl IntoIterator<Item = (N, B)>) {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, contents) in files {
            zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(contents.as_ref()).unwrap();
        }
        self.write(name, zip.finish().unwrap().into_inner());
    }

    /// What holds the bundled packs.
    pub fn root(&self) -> PathBuf {
        Some(self.path("root")).filter(|root| root.exists()).unwrap_or(env!("CARGO_MANIFEST_DIR").into())
    }

    /// Fills `root/` with the checkout's packs and scripts, so that a test can edit them.
    pub fn copy_checkout(&self) {
        for folder in ["content", "scripts"] {
            copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &self.path("root").join(folder));
        }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gloaming"));
        command.current_dir(self.0.path()).env("GLOAMING_HOME", self.path("home")).env("GLOAMING_ROOT", self.root());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        let output = self.command().args(args).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Run { code: output.status.code().unwrap_or_else(|| panic!("killed by a signal: {stderr}")), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// The one value on stdout.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }
}

/// A `mod.ron`, with `more` after the fields that it must have.
pub fn manifest(id: &str, more: &str) -> String {
    format!(r#"Mod(id: "{id}", name: "{id}", version: "1.0.0", {more})"#)
}

/// Every file under `folder`, by its path from there, in order.
pub fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    entries.filter(|it| it.file_type().is_file()).map(|it| (name(it.path()), fs::read(it.path()).unwrap())).collect()
}

/// Copies a folder, less its hidden files.
pub fn copy(from: &Path, to: &Path) {
    for (name, bytes) in files_in(from).into_iter().filter(|(name, _)| !name.starts_with('.')) {
        fs::create_dir_all(to.join(&name).parent().unwrap()).unwrap();
        fs::write(to.join(name), bytes).unwrap();
    }
}

/// What each release left in a player's data folder.
pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join("fixtures")
}
