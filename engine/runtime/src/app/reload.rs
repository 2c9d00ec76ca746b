//! Swapping in new content between ticks, or keeping the last that was good.

use super::{App, watcher::Rebuilt};
use defs::{Content, Diagnostic, Loaded, Place};
use script::{Screens, Vm};
use std::sync::Arc;

/// A toast lists this many changes. The line on stderr has them all.
const TOASTED: usize = 4;

impl App {
    pub(super) fn reload(&mut self, Rebuilt { library, mode, loaded, faults }: Rebuilt) {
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
        let loses_a_pack = self.content.packs.iter().any(|old| content.packs.iter().all(|new| new.id != old.id));
        let old_faults = if faults.is_empty() { Vec::new() } else { Vm::check(self.content.clone()) };
        let spoilt = faults.into_iter().filter(|fault| !old_faults.contains(fault));
        let blockers: Vec<_> = errors.iter().filter(|_| loses_a_pack).cloned().chain(spoilt).collect();

        let outcome = if blockers.is_empty() { self.swap(content) } else { Err(blockers) };
        match outcome {
            Ok(changes) => {
                let mended = !self.problems.refused.is_empty() || errors.len() < self.problems.left_out.len();
                match errors.first().filter(|error| !self.problems.left_out.contains(error)) {
                    Some(error) if changes.is_empty() => self.log.push(format!("reload failed: {error}")),
                    _ if mended || !changes.is_empty() => self.announce(&changes),
                    _ => {}
                }
                (self.library, self.packs.diagnostics) = (library, diagnostics.into_iter().collect());
                (self.problems.left_out, self.problems.refused) = (errors, Vec::new());
            }
            Err(blockers) => {
                self.log.push(format!("reload failed: {}", blockers[0]));
                self.problems.refused = blockers;
            }
        }
        self.problems.dismissed.clear();
    }

    /// Returns what changed.
    pub(super) fn swap(&mut self, content: Arc<Content>) -> Result<Vec<String>, Vec<Diagnostic>> {
        if content.hash == self.content.hash {
            return Ok(Vec::new());
        }
        let mut changes = self.content.diff(&content);
        if let Some(session) = &mut self.session {
            let place = Place::whole(&session.world().setup.mode);
            changes.extend(
                session
                    .game
                    .reload(content.clone())
                    .map_err(|cause| vec![Diagnostic::error(place, cause.to_string())])?,
            );
            session.stage.reload(&session.game.world);
        }
        let mut screens = Screens::new(content.clone(), self.world().map(sim::World::mode));
        screens.succeed(&self.screens);
        self.screens = screens;
        self.problems.faults.clear();
        self.adopt(content);
        // What was last painted names the old screens' handlers.
        self.draw();
        Ok(changes)
    }

    fn announce(&mut self, changes: &[String]) {
        let unchanged = ["nothing has changed".to_owned()];
        let changes = if changes.is_empty() { &unchanged } else { changes };
        self.log.push(format!("reloaded: {}", changes.join(", ")));
        let more = (changes.len() > TOASTED).then(|| format!("+{}", changes.len() - TOASTED));
        self.notify(changes.iter().take(TOASTED).cloned().chain(more).collect::<Vec<_>>().join("\n"));
    }
}
