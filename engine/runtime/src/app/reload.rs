//! Swapping in new content between ticks, or keeping the last that was good.

use super::{App, commands::leaves_scene, watcher::Rebuilt};
use crate::{message, tuning::Tuned};
use defs::{Bundle, Content, Diagnostic, Loaded, Place};
use script::{Screens, Vm};
use std::sync::Arc;

/// A toast lists this many changes. The line on stderr has them all.
const TOASTED: usize = 4;

impl App {
    pub(super) fn reload(&mut self, Rebuilt { library, mode, loaded, bundle, changes, faults }: Rebuilt) {
        if mode.as_ref() != self.world().map(|world| &world.setup.mode) {
            // The scene changed while it was being built.
            return self.watcher.iter().for_each(|watcher| watcher.rebuild());
        }
        let Loaded { content, diagnostics } = loaded;
        let mut errors: Vec<_> = diagnostics.errors().cloned().collect();
        // That the mode can't be played goes without saying when a file is to blame.
        let unplayable = mode.is_some_and(|mode| content.find(&mode).is_none());
        if unplayable && errors.iter().any(|error| error.place.pack.is_some()) {
            errors.retain(|error| error.place.pack.is_some());
        }
        errors.sort_by_key(|error| self.problems.left_out.contains(error));

        // What was broken already, and so is no part of what plays, must not hold up the rest.
        let loses_a_pack = self.latest.packs.iter().any(|old| content.packs.iter().all(|new| new.id != old.id));
        let old_faults = if faults.is_empty() { Vec::new() } else { Vm::check(self.latest.clone()) };
        let spoilt = faults.into_iter().filter(|fault| !old_faults.contains(fault));
        let blockers: Vec<_> = errors.iter().filter(|_| loses_a_pack).cloned().chain(spoilt).collect();

        // The panel's edits must be laid over the new files before they play.
        let edited = (self.tuner.is_tuning() && !unplayable).then(|| self.tuner.sheet()).flatten();
        let before = edited.as_ref().map_or(&self.latest, |sheet| &sheet.content);
        let changes = if changes.1 == before.hash { changes.0 } else { before.diff(&content) };
        let outcome = match &edited {
            _ if !blockers.is_empty() => Err(blockers),
            Some(_) => Ok(changes),
            None => self.swap(content, bundle).map(|notices| [changes, notices].concat()),
        };
        match outcome {
            Ok(changes) => {
                let mended = !self.problems.refused.is_empty() || errors.len() < self.problems.left_out.len();
                match errors.first().filter(|error| !self.problems.left_out.contains(error)) {
                    Some(error) if changes.is_empty() => self.log.push(format!("reload failed: {error}")),
                    _ if mended || !changes.is_empty() => self.announce(&changes),
                    _ => {}
                }
                let library = Arc::new(library);
                self.tuner.follow_disk(library.clone());
                if edited.is_none() {
                    drop_elsewhere(std::mem::replace(&mut self.library, library));
                }
                self.packs.diagnostics = diagnostics.into_iter().collect();
                (self.problems.left_out, self.problems.refused) = (errors, Vec::new());
            }
            Err(blockers) => {
                self.log.push(format!("reload failed: {}", blockers[0]));
                self.problems.refused = blockers;
            }
        }
        self.problems.dismissed.clear();
    }

    pub(super) fn retune(&mut self, Tuned { library, content, bundle }: Tuned) {
        match self.swap(content, bundle) {
            Ok(_) => drop_elsewhere(std::mem::replace(&mut self.library, library)),
            Err(errors) => self.problems.refused = errors,
        }
    }

    /// Returns notices for the player.
    pub(super) fn swap(&mut self, content: Arc<Content>, bundle: Bundle) -> Result<Vec<String>, Vec<Diagnostic>> {
        if content.hash == self.latest.hash {
            return Ok(Vec::new());
        }
        let mut notices = Vec::new();
        match &mut self.session {
            Some(session) => {
                let place = Place::whole(&session.world().setup.mode);
                let refusal = |cause: sim::Error| vec![Diagnostic::error(place, cause.to_string())];
                notices = session.reload(content.clone(), bundle).map_err(refusal)?;
            }
            None => self.show(content.clone(), true),
        }
        self.set_latest(content);
        Ok(notices)
    }

    pub(super) fn set_latest(&mut self, content: Arc<Content>) {
        self.watcher.iter().for_each(|watcher| watcher.compare_with(content.clone()));
        self.latest = content;
    }

    /// Gives every player new screens, of `content`. They either carry on from the old ones or start again.
    pub(super) fn show(&mut self, content: Arc<Content>, screens_carry_on: bool) {
        let mode = self.world().map(sim::World::mode);
        for player in &mut self.players {
            let mut screens = Screens::new(content.clone(), mode);
            if screens_carry_on {
                screens.succeed(&player.screens);
            }
            player.screens = screens;
        }
        self.problems.faults.clear();
        if !Arc::ptr_eq(&content, &self.content) {
            self.adopt(content);
        }
        // What was last painted names the old screens' handlers.
        self.draw();
        if !screens_carry_on {
            // Screens that start again would play their opening sounds again.
            self.run_commands_but(|command| matches!(command, script::Command::Sound(_)) || leaves_scene(command));
        }
    }

    fn announce(&mut self, changes: &[String]) {
        let unchanged = message!("nothing has changed");
        if changes.is_empty() {
            self.log.push(format!("reloaded: {unchanged}"));
            return self.notify(&unchanged);
        }
        self.log.push(format!("reloaded: {}", changes.join(", ")));
        let more = (changes.len() > TOASTED).then(|| format!("+{}", changes.len() - TOASTED));
        self.notify(&changes.iter().take(TOASTED).cloned().chain(more).collect::<Vec<_>>().join("\n").into());
    }
}

/// Freeing content takes a good part of a frame, so another thread does it.
pub(super) fn drop_elsewhere(old: impl Send + 'static) {
    std::thread::spawn(|| drop(old));
}
