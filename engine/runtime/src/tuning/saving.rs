//! Writing the panel's edits into their files, or into a mod where the files can't be written.

use super::{NumberSheet, Tuner};
use crate::disk;
use defs::{Number, patch};
use std::{fs, io, path::Path};

impl Tuner {
    /// Saves the edits, as soon as the last of them has been tried. The game then reloads the files, which by then
    /// match what it plays.
    pub fn save(&mut self) {
        self.save_waits = self.edits != self.playing && !self.is_settled();
        if self.save_waits {
            return;
        }
        let Some(sheet) = self.sheet.clone() else { return };
        if self.playing.is_empty() {
            return;
        }
        let outcome = self.write_edits(&sheet);
        if outcome.is_ok() {
            self.undo.clear();
            self.redo.clear();
        }
        self.message = Some(outcome);
    }

    /// Returns a message that says where the edits were saved, or why they were not.
    fn write_edits(&mut self, sheet: &NumberSheet) -> Result<String, String> {
        let (writable, read_only): (Vec<_>, Vec<_>) =
            sheet.changes(&self.playing).into_iter().partition(|(number, _)| sheet.library.can_rewrite(number));
        let mut places = rewrite_files(sheet, &writable)?;
        if !read_only.is_empty() {
            let mods = self.user_mods.as_deref().ok_or("there is no mods folder to write a patch in")?;
            let id = write_mod(mods, sheet, &read_only).map_err(|cause| format!("the patch was not saved: {cause}"))?;
            places.push(format!("the new mod {id}"));
            // The files of these numbers still have the old values, so the edits would stay. The patch replaces them.
            for (number, _) in &read_only {
                self.edits.remove(&number.key);
            }
        }
        Ok(format!("Saved to {}", places.join(", ")))
    }
}

/// Writes `changes` into their own files, and returns the names of those. If any has changed on disk, none is written.
fn rewrite_files(sheet: &NumberSheet, changes: &[(&Number, f64)]) -> Result<Vec<String>, String> {
    let rewrites = sheet.library.rewrites(changes);
    let files: Vec<_> = rewrites.iter().filter_map(|rewrite| Some((rewrite.file.as_deref()?, rewrite))).collect();
    for &(path, rewrite) in &files {
        let is_unchanged = fs::read(path).is_ok_and(|bytes| bytes == *rewrite.before);
        if !is_unchanged {
            let name = file_name(path);
            return Err(format!("{name} has changed on disk, so nothing was saved: try again once it reloads"));
        }
    }
    let mut names = Vec::new();
    for (path, rewrite) in files {
        disk::replace(path, &rewrite.after).map_err(|cause| format!("{} was not saved: {cause}", path.display()))?;
        names.push(file_name(path));
    }
    Ok(names)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// Writes `changes` as patches in a mod, and returns its id. The mod is always new, so that nothing is overwritten.
fn write_mod(mods: &Path, sheet: &NumberSheet, changes: &[(&Number, f64)]) -> io::Result<String> {
    let free = |id: &String| sheet.library.pack(id).is_none() && !mods.join(id).exists();
    let id = (1..).map(|number| format!("tuned_{number}")).find(free).expect("there is no end of numbers");
    let needed = |pack: &str| changes.iter().any(|(number, _)| number.pack() == pack);
    let patches: String = changes.iter().map(|(number, value)| number.patch(*value)).collect();
    // The folder has a hidden name until it is complete, so that a reload can't find half a mod.
    let folder = tempfile::tempdir_in(mods)?;
    fs::write(folder.path().join("mod.ron"), patch::manifest(&id, &sheet.content, needed))?;
    fs::write(folder.path().join("tuned.ron"), format!("// Saved from the tuning panel.\n[\n{patches}]\n"))?;
    fs::rename(folder.path(), mods.join(&id))?;
    Ok(id)
}
