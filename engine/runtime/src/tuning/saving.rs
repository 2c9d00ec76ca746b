//! Writing the panel's edits into their files, or into a mod where the files can't be written.

use super::{Sheet, Tuner};
use crate::disk;
use defs::{Number, patch};
use std::{fs, io, path::Path};

impl Tuner {
    /// Saves the edits that play. The game then reloads the files, and finds nothing left to differ.
    pub fn save(&mut self) {
        let Some(sheet) = self.sheet.clone().filter(|_| !self.playing.is_empty()) else { return };
        let (own, sealed): (Vec<_>, Vec<_>) =
            sheet.changes(&self.playing).into_iter().partition(|(number, _)| sheet.library.can_rewrite(number));
        let rewrites = sheet.library.rewrites(&own);
        let files = || rewrites.iter().filter_map(|rewrite| Some((rewrite.file.as_deref()?, rewrite)));
        let short = |path: &Path| path.file_name().unwrap_or_default().display().to_string();

        let mut save = || {
            if let Some((path, _)) = files().find(|(path, it)| !fs::read(path).is_ok_and(|now| now == *it.before)) {
                return Err(format!(
                    "{} has changed on disk, so nothing was saved: try again once it reloads",
                    short(path)
                ));
            }
            let mut places = Vec::new();
            for (path, rewrite) in files() {
                disk::replace(path, &rewrite.after)
                    .map_err(|cause| format!("{} was not saved: {cause}", path.display()))?;
                places.push(short(path));
            }
            if !sealed.is_empty() {
                let mods = self.user_mods.as_deref().ok_or("there is no mods folder to write a patch in")?;
                let id =
                    write_mod(mods, &sheet, &sealed).map_err(|cause| format!("the patch was not saved: {cause}"))?;
                places.push(format!("the new mod {id}"));
                // Their own files still have the old values, and the patch now does their work.
                sealed.iter().for_each(|(number, _)| _ = self.edits.remove(&number.key));
            }
            Ok(format!("Saved to {}", places.join(", ")))
        };
        self.message = Some(save());
        if let Some(Ok(_)) = self.message {
            (self.undo, self.redo) = Default::default();
        }
    }
}

/// Always a new one, so that nothing is overwritten. Returns its id.
fn write_mod(mods: &Path, sheet: &Sheet, changes: &[(&Number, f64)]) -> io::Result<String> {
    let free = |id: &String| sheet.library.pack(id).is_none() && !mods.join(id).exists();
    let id = (1..).map(|number| format!("tuned_{number}")).find(free).expect("there is no end of numbers");
    let needed = |pack: &str| changes.iter().any(|(number, _)| number.pack() == pack);
    let patches: String = changes.iter().map(|(number, value)| number.patch(*value)).collect();
    // Hidden until it is whole.
    let folder = tempfile::tempdir_in(mods)?;
    fs::write(folder.path().join("mod.ron"), patch::manifest(&id, &sheet.content, needed))?;
    fs::write(folder.path().join("tuned.ron"), format!("// Saved from the tuning panel.\n[\n{patches}]\n"))?;
    fs::rename(folder.path(), mods.join(&id))?;
    Ok(id)
}
