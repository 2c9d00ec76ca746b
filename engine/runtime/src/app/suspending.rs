//! Paying for a match, keeping one that is left, and continuing it.

use super::{App, commands::leaves_scene};
use crate::{
    Message, Session, message,
    suspend::{self, Autosave, Earning, Label, Slot},
};
use defs::{Content, Diagnostic, Diagnostics, Loaded};
use script::Vm;
use std::{io, path::PathBuf, sync::Arc, thread};

impl App {
    /// Pays for a match as soon as it ends, so that its last screens show the new saves.
    pub(super) fn pay_if_over(&mut self) {
        if !self.is_paid && self.world().is_some_and(|world| world.outcome.is_some()) {
            self.keep_and_pay();
        }
    }

    pub(super) fn autosave_if_due(&mut self, dt: f32) {
        let Some((session, autosave)) = self.session.as_ref().zip(self.autosave.as_mut()) else { return };
        // In the middle of a jump, the people's seats are lent to bots.
        if autosave.is_due(dt, session.timeline.revision()) && session.heading_for().is_none() {
            self.write_match();
        }
    }

    /// Puts the match on disk as it stands, and pays what it has earned so far. One that is over is then not kept.
    pub(super) fn keep_and_pay(&mut self) {
        if !thread::panicking() {
            self.deliver_answers_and_orders();
        }
        let Some(session) = self.session.as_mut().filter(|session| !session.is_replay() && !self.is_paid) else {
            return;
        };
        let is_over = session.world().outcome.is_some();
        // After a panic the match may be half way through a step, so the last autosave stands.
        if !thread::panicking() && session.timeline.revision() > 0 {
            if !is_over {
                session.stop();
            }
            self.write_match();
        }
        self.pay();
        self.is_paid = is_over;
        if let Some(autosave) = &mut self.autosave
            && let Some((_, label)) = autosave.kept()
            && label.is_payment_written(&self.players[0].saves)
        {
            if label.is_over {
                autosave.delete();
            } else {
                autosave.mark_paid();
            }
        }
        self.collect_autosave_error();
        if is_over {
            self.autosave = None;
        }
    }

    /// Starts writing the match, with what its first player is owed.
    fn write_match(&mut self) {
        let Some((session, autosave)) = self.session.as_ref().zip(self.autosave.as_mut()) else { return };
        // A match that failed as it began is not worth the older one that it would replace.
        if session.timeline.game.halted() && autosave.kept().is_none() {
            return;
        }
        let world = session.world();
        let mut label = Label::new(world, &autosave.began_in);
        label.chosen_seed = session.chosen_seed;
        label.cheated = session.has_cheated();
        if !label.cheated {
            label.unpaid = Earning::all(world.seats[session.seat() as usize].saved.changes(), &self.players[0].saves);
        }
        let excerpt = (!label.is_over).then(|| session.timeline.excerpt());
        autosave.write(label, excerpt, session.timeline.revision());
    }

    /// Gives each person what the rules have saved for their seat. A bot's seat or a cheat earns nothing.
    fn pay(&mut self) {
        let Some(session) = &self.session else { return };
        if let Some(autosave) = &mut self.autosave {
            autosave.wait();
            let is_behind = thread::panicking() || autosave.is_failing();
            let saves = &mut self.players[0].saves;
            match autosave.kept() {
                // The match will be continued from an earlier tick, and what it has earned since will be earned again.
                Some((id, label)) if is_behind && !label.is_over => {
                    label.pay(&id, saves);
                    saves.sync();
                    return;
                }
                Some((id, label)) => label.add_receipts(&id, saves),
                None => {}
            }
        }
        let world = session.world();
        for (player, seat) in self.players.iter_mut().zip(world.setup.people()) {
            if !session.has_cheated() {
                player.saves.apply_match_changes(world.seats[seat as usize].saved.changes());
            }
            player.saves.sync();
        }
        if session.has_cheated() && world.outcome.is_some() && world.setup.people().next().is_some() {
            self.notify(&Session::forfeit_notice());
        }
    }

    pub(super) fn collect_autosave_error(&mut self) {
        if let Some(cause) = self.autosave.as_mut().and_then(Autosave::take_error) {
            self.saves_mut().warnings.push(message!("this match could not be kept: {}", cause));
        }
    }

    /// Looks for the matches that can be continued, and pays for any whose game was killed.
    pub(super) fn list_suspended(&mut self) {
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
        let folder = self.suspended_folder().ok_or("there is no data folder")?;
        let mut slot = self.claim_paid(folder.join(id)).map_err(|cause| cause.to_string())?;
        let (label, replay) = slot.read()?;
        let mut timeline = replay.resume()?;
        let seat = timeline.world().setup.people().next().ok_or("no person plays in it")?;

        self.leave_match();
        self.players.truncate(1);
        self.start_recording(&mut timeline);
        timeline.rebase(seat, &self.saves_mut().begin_match());
        if label.cheated {
            self.notify(&Session::forfeit_notice());
        }
        let mut session = Session::play(timeline, label.chosen_seed, label.cheated);
        self.autosave = Some(Autosave::resumed(folder, slot, label));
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
