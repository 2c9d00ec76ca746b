//! Swapping in new content between ticks, or keeping the last that was good.

use super::{App, commands::leaves_scene, suspending::own_copy_notice, watcher::Rebuilt};
use crate::{message, tuning::TunedContent};
use defs::{Bundle, Content, Diagnostic, Diagnostics, Loaded, Place};
use script::Vm;
use std::sync::Arc;

/// A toast lists this many changes. The line on stderr has them all.
const MAX_CHANGES_SHOWN: usize = 4;

impl App {
    /// Plays the packs as they now are on disk, unless that would break something which works.
    pub(super) fn reload(&mut self, rebuilt: Rebuilt) {
        let Rebuilt { library, mode, loaded, bundle, changes, compared_with, faults } = rebuilt;
        if mode.as_ref() != self.world().map(|world| &world.setup.mode) {
            // The scene changed while the content was being built.
            if let Some(watcher) = &self.watcher {
                watcher.rebuild();
            }
            return;
        }
        let Loaded { content, diagnostics } = loaded;
        let lacks_mode = mode.is_some_and(|mode| content.find(&mode).is_none());
        let errors = self.errors_to_show(&diagnostics, lacks_mode);
        let blockers = self.reload_blockers(&content, &errors, faults);

        // If the panel has edits, the new files are not played until the tuner has applied those to them.
        let tuned_sheet = if self.tuner.is_tuning() && !lacks_mode { self.tuner.sheet() } else { None };
        let before = tuned_sheet.as_ref().map_or(&self.latest, |sheet| &sheet.content);
        let mut changes = if compared_with == before.hash { changes } else { before.diff(&content) };

        let outcome = if !blockers.is_empty() {
            Err(blockers)
        } else if self.keeps_own_copy(&content) {
            // The new files wait for the next scene.
            changes.clear();
            self.notify(&own_copy_notice());
            Ok(Vec::new())
        } else if tuned_sheet.is_some() {
            Ok(Vec::new())
        } else {
            self.swap(content, bundle)
        };
        self.problems.dismissed.clear();
        match outcome {
            Ok(notices) => changes.extend(notices),
            Err(blockers) => {
                self.log.push(format!("reload failed: {}", blockers[0]));
                self.problems.refused = blockers;
                return;
            }
        }

        self.report_reload(&errors, &changes);
        let library = Arc::new(library);
        self.tuner.set_disk_library(library.clone());
        if tuned_sheet.is_none() {
            drop_in_background(std::mem::replace(&mut self.library, library));
        }
        self.packs.diagnostics = diagnostics.into_iter().collect();
        self.problems.left_out = errors;
        self.problems.refused.clear();
    }

    /// The errors of new content, with those that the player has not seen yet first.
    fn errors_to_show(&self, diagnostics: &Diagnostics, lacks_mode: bool) -> Vec<Diagnostic> {
        let mut errors: Vec<_> = diagnostics.errors().cloned().collect();
        // If a pack's file is to blame for the missing mode, the error that the mode is missing adds nothing.
        if lacks_mode && errors.iter().any(|error| error.place.pack.is_some()) {
            errors.retain(|error| error.place.pack.is_some());
        }
        errors.sort_by_cached_key(|error| self.problems.left_out.contains(error));
        errors
    }

    /// The reasons not to play `content`: its `errors` if it has lost a pack, and any of its `faults` that is new. What
    /// was broken already must not hold up the rest.
    fn reload_blockers(&self, content: &Content, errors: &[Diagnostic], faults: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut blockers = Vec::new();
        let loses_a_pack = self.latest.packs.iter().any(|old| content.packs.iter().all(|new| new.id != old.id));
        if loses_a_pack {
            blockers.extend_from_slice(errors);
        }
        if !faults.is_empty() {
            let old_faults = Vm::check(self.latest.clone());
            blockers.extend(faults.into_iter().filter(|fault| !old_faults.contains(fault)));
        }
        blockers
    }

    /// Says what an accepted reload did. It must be called before the old problems are replaced.
    fn report_reload(&mut self, errors: &[Diagnostic], changes: &[String]) {
        let fixed_something = !self.problems.refused.is_empty() || errors.len() < self.problems.left_out.len();
        let new_error = errors.first().filter(|error| !self.problems.left_out.contains(error));
        if let Some(error) = new_error
            && changes.is_empty()
        {
            self.log.push(format!("reload failed: {error}"));
        } else if fixed_something || !changes.is_empty() {
            self.notify_of_changes(changes);
        }
    }

    /// Plays content that has the panel's edits in it.
    pub(super) fn apply_tuned(&mut self, TunedContent { library, content, bundle }: TunedContent) {
        let is_alteration =
            self.tuner.plays_edits() && content.hash != self.latest.hash && !self.keeps_own_copy(&content);
        if is_alteration && let Some(session) = &mut self.session {
            session.alter();
        }
        match self.swap(content, bundle) {
            Ok(_) => drop_in_background(std::mem::replace(&mut self.library, library)),
            Err(errors) => self.problems.refused = errors,
        }
    }

    /// Makes `content` the one that is played. Returns notices for the player, or why the match refused it.
    pub(super) fn swap(&mut self, content: Arc<Content>, bundle: Bundle) -> Result<Vec<String>, Vec<Diagnostic>> {
        if content.hash == self.latest.hash {
            return Ok(Vec::new());
        }
        let keeps_own_copy = self.keeps_own_copy(&content);
        let mut notices = Vec::new();
        match &mut self.session {
            Some(session) => {
                let place = Place::whole(&session.world().setup.mode);
                if keeps_own_copy {
                    return Err(vec![Diagnostic::error(place, own_copy_notice().to_string())]);
                }
                let refusal = |cause: sim::Error| vec![Diagnostic::error(place, cause.to_string())];
                notices = session.reload(content.clone(), bundle).map_err(refusal)?;
            }
            None => self.show(content.clone(), true),
        }
        self.plays_own_copy = false;
        self.set_latest(content);
        Ok(notices)
    }

    pub(super) fn set_latest(&mut self, content: Arc<Content>) {
        if let Some(watcher) = &self.watcher {
            watcher.compare_with(content.clone());
        }
        self.latest = content;
    }

    /// Gives every player new screens, of `content`. They either carry on from the old ones or start again.
    pub(super) fn show(&mut self, content: Arc<Content>, screens_carry_on: bool) {
        let mode = self.world().map(sim::World::mode);
        for index in 0..self.players.len() {
            let mut screens = self.open_screens(content.clone(), mode);
            let player = &mut self.players[index];
            if screens_carry_on {
                screens.carry_on_from(&player.screens);
            }
            player.screens = screens;
        }
        self.problems.faults.clear();
        if !Arc::ptr_eq(&content, &self.content) {
            self.adopt(content);
        }
        // The widgets that were last drawn refer to the old screens' functions, so they are replaced at once.
        self.draw();
        if !screens_carry_on {
            // Screens that start again would play their opening sounds again.
            self.run_commands_but(|command| matches!(command, script::Command::Sound(_)) || leaves_scene(command));
        }
    }

    fn notify_of_changes(&mut self, changes: &[String]) {
        let unchanged = message!("nothing has changed");
        if changes.is_empty() {
            self.log.push(format!("reloaded: {unchanged}"));
            self.notify(&unchanged);
            return;
        }
        self.log.push(format!("reloaded: {}", changes.join(", ")));
        let mut lines: Vec<_> = changes.iter().take(MAX_CHANGES_SHOWN).cloned().collect();
        if changes.len() > MAX_CHANGES_SHOWN {
            lines.push(format!("+{}", changes.len() - MAX_CHANGES_SHOWN));
        }
        self.notify(&lines.join("\n").into());
    }
}

/// Freeing content takes a good part of a frame, so another thread does it.
pub(super) fn drop_in_background(old: impl Send + 'static) {
    std::thread::spawn(|| drop(old));
}
