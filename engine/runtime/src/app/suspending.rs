//! Paying for a match, keeping one that is left, and continuing it.

use super::App;
use crate::{
    Session, Timeline, message,
    suspend::{self, Autosave, Earning, Label, Slot},
};
use defs::{Content, Diagnostics, Loaded};
use script::Vm;
use std::{sync::Arc, thread};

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
        if let Some(autosave) = &mut self.autosave {
            autosave.wait();
        }
        self.pay();
        self.is_paid = is_over;
        if let Some(autosave) = &mut self.autosave {
            if is_over {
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
        let world = session.world();
        if session.has_cheated() {
            if world.outcome.is_some() && world.setup.people().next().is_some() {
                self.notify(&Session::forfeit_notice());
            }
            return;
        }
        for (player, seat) in self.players.iter_mut().zip(world.setup.people()) {
            player.saves.apply_match_changes(world.seats[seat as usize].saved.changes());
            player.saves.sync();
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
            && let Err(cause) = Slot::claim(folder.join(id)).and_then(Slot::delete)
        {
            self.saves_mut().warnings.push(message!("{} is left as it is: {}", folder.join(id).display(), cause));
        }
        self.list_suspended();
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
        let mut slot = Slot::claim(folder.join(id)).map_err(|cause| cause.to_string())?;
        let (label, replay) = slot.read()?;
        let mut timeline = replay.resume()?;
        let seat = timeline.world().setup.people().next().ok_or("no person plays in it")?;

        self.leave_match();
        self.players.truncate(1);
        self.start_recording(&mut timeline);
        timeline.rebase(seat, &self.saves_mut().begin_match());
        let diagnostics = self.take_edits(&mut timeline, &label);
        self.autosave = Some(Autosave::resumed(folder, slot, &label));
        self.begin_match(Session::play(timeline, label.chosen_seed, label.cheated), &diagnostics);
        // The player has been away, so the screens may want to pause until they are ready.
        self.with_screens(0, |screens, scene| screens.blur(scene));
        Ok(())
    }

    /// Gives a resumed match the edits that were made to its packs meanwhile, as if it had been running. If the packs
    /// were replaced rather than edited, or the edits are not sound, it plays on with its own copy of them.
    fn take_edits(&mut self, timeline: &mut Timeline, label: &Label) -> Diagnostics {
        let own = timeline.world().content.clone();
        let Loaded { content, diagnostics } = self.library.load(Some(&timeline.world().setup.mode));
        if content.hash == own.hash {
            return diagnostics;
        }
        let is_edit = label.began_in == env!("CARGO_PKG_VERSION")
            && has_same_packs(&own, &content)
            && self.library.sets().eq(timeline.bundle().sets.iter().map(String::as_str))
            && breaks_no_script(&own, &content);
        if is_edit && let Ok(notices) = timeline.reload(content, self.library.bundle()) {
            for notice in notices {
                self.notify(&notice.into());
            }
            return diagnostics;
        }
        self.notify(&message!("The packs have changed, so this match plays on with its own copy of them"));
        Diagnostics::default()
    }
}

fn has_same_packs(own: &Content, other: &Content) -> bool {
    let packs =
        |content: &Content| content.packs.iter().map(|it| (it.id.clone(), it.version.clone())).collect::<Vec<_>>();
    packs(own) == packs(other)
}

fn breaks_no_script(own: &Arc<Content>, edited: &Arc<Content>) -> bool {
    let faults = Vm::check(edited.clone());
    faults.is_empty() || faults.len() <= Vm::check(own.clone()).len()
}
