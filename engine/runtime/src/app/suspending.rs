//! Listing the matches that were left, and continuing one.

use super::{App, commands::leaves_scene};
use crate::{
    Message, Session, message,
    suspend::{self, Autosave, Slot},
};
use defs::{Content, Diagnostic, Diagnostics, Loaded};
use script::Vm;
use std::{io, path::PathBuf, sync::Arc};

impl App {
    /// Looks for the matches that can be continued, and pays for any whose game was killed.
    pub(super) fn list_suspended(&mut self) {
        self.finish_write();
        if let Some(folder) = self.suspended_folder() {
            self.suspended = suspend::settle_and_list(&folder, self.saves_mut());
        }
    }

    pub(super) fn discard(&mut self, id: &str) {
        self.list_suspended();
        if let Some(folder) = self.suspended_folder()
            && let Err(cause) = self.claim_paid(folder.join(id)).and_then(Slot::delete)
        {
            self.saves_mut().warnings.push(message!("{} is left as it is: {}", folder.join(id).display(), cause));
        }
        self.list_suspended();
    }

    /// Takes a suspended match, unless its label is the only record on disk of something that it has earned.
    fn claim_paid(&self, folder: PathBuf) -> io::Result<Slot> {
        let slot = Slot::claim(folder)?;
        if slot.label().is_ok_and(|label| label.is_some_and(|label| !label.is_payment_written(self.saves()))) {
            return Err(io::Error::other("what it has earned could not be saved yet"));
        }
        Ok(slot)
    }

    /// Continues the suspended match `id`. If that can't be done, the scene and the match stay as they are.
    pub(super) fn resume(&mut self, id: &str) {
        self.list_suspended();
        if let Err(cause) = self.try_to_resume(id) {
            self.saves_mut().warnings.push(message!("That match can't be continued: {}", cause));
        }
        self.list_suspended();
    }

    fn try_to_resume(&mut self, id: &str) -> Result<(), String> {
        let home = self.home.clone().ok_or("there is no data folder")?;
        let mut slot = self.claim_paid(suspend::folder(&home).join(id)).map_err(|cause| cause.to_string())?;
        let (label, replay) = slot.read()?;
        let mut timeline = replay.resume()?;
        let seat = timeline.world().setup.people().next().ok_or("no person plays in it")?;

        self.leave_match();
        self.players.truncate(1);
        self.start_recording(&mut timeline);
        let profile = self.saves_mut().begin_match();
        let differences = timeline.world().seats[seat as usize].saved.differences(&profile);
        timeline.rebase(seat, differences, sim::Changed::WhileSuspended);
        let mut session = Session::play(timeline, label.chosen_seed, label.is_altered);
        self.autosave = Some(Autosave::resumed(home, slot, label));
        let Loaded { content, mut diagnostics } = self.library.load(Some(&session.world().setup.mode));
        let script_errors = self.take_edits(&mut session, &content);
        if self.plays_own_copy {
            diagnostics = Diagnostics::default();
        }
        self.begin_match(session, &diagnostics);
        if !self.plays_own_copy {
            // This is the same content, but it knows where its files are on disk.
            self.set_latest(content);
        }
        if let Some(error) = script_errors.first() {
            self.log.push(format!("reload failed: {error}"));
            self.problems.refused = script_errors;
        }
        // The player has been away, so the screens may want to pause until they are ready.
        self.with_screens(0, |screens, context| screens.blur(context));
        self.run_commands_but(leaves_scene);
        Ok(())
    }

    /// Gives a resumed match the edits that were made to its packs meanwhile, as if it had been running. If the packs
    /// were replaced rather than edited, or the edits are not sound, it plays on with its own copy of them.
    /// Returns the errors that the edits have put into scripts.
    fn take_edits(&mut self, session: &mut Session, content: &Arc<Content>) -> Vec<Diagnostic> {
        let own = session.world().content.clone();
        let mut script_errors = Vec::new();
        if content.hash != own.hash {
            if self.is_edit(session, content) {
                script_errors = errors_if_more_broken(&own, content);
                if script_errors.is_empty()
                    && let Ok(notices) = session.reload(content.clone(), self.library.bundle())
                {
                    if self.tuner.plays_edits() {
                        session.alter();
                    }
                    for notice in notices {
                        self.notify(&notice.into());
                    }
                    return script_errors;
                }
            }
            self.plays_own_copy = true;
            self.notify(&own_copy_notice());
        }
        // Only a reload gives failed rules another chance, and with these packs none may ever come.
        if session.timeline.game.halted() {
            let bundle = session.timeline.bundle().clone();
            session.timeline.reload(own, bundle).ok();
        }
        script_errors
    }

    /// Whether `content` is an edit of the packs of a resumed match, and not another release or another set of them.
    fn is_edit(&self, session: &Session, content: &Content) -> bool {
        let began_here = self.autosave.as_ref().is_some_and(|it| it.began_in == env!("CARGO_PKG_VERSION"));
        // A match whose rules have failed has nothing to lose by a newer release of them.
        (began_here || session.timeline.game.halted())
            && has_same_packs(&session.world().content, content)
            && self.library.sets().eq(session.timeline.bundle().sets.iter().map(String::as_str))
    }

    /// Whether the match plays its own copy of the packs, and must not be moved onto `content`.
    pub(super) fn keeps_own_copy(&self, content: &Content) -> bool {
        self.plays_own_copy && self.session.as_ref().is_some_and(|session| !self.is_edit(session, content))
    }
}

pub(super) fn own_copy_notice() -> Message {
    message!("The packs have changed, so this match plays on with its own copy of them")
}

fn has_same_packs(own: &Content, other: &Content) -> bool {
    let packs =
        |content: &Content| content.packs.iter().map(|it| (it.id.clone(), it.version.clone())).collect::<Vec<_>>();
    packs(own) == packs(other)
}

/// The errors in the scripts of `edited`, if it has more than `own`.
fn errors_if_more_broken(own: &Arc<Content>, edited: &Arc<Content>) -> Vec<Diagnostic> {
    let errors = Vm::check(edited.clone());
    if !errors.is_empty() && errors.len() > Vm::check(own.clone()).len() { errors } else { Vec::new() }
}
