//! Keeping the match on disk, paying what it earns, and telling it what is saved outside it.

use super::{App, player::LocalPlayer};
use crate::{
    Session,
    saves::{Account, Earning},
    suspend::{Autosave, Label},
};
use sim::{Changed, Data, SavedData};
use std::thread;

impl App {
    /// Saves what a screen of the player at `index` asks to. In a match it goes to disk with what the rules have saved.
    pub(super) fn save_for_screen(&mut self, index: usize, pack: &str, key: &str, value: Data) {
        self.collect_earnings();
        let player = &mut self.players[index];
        let Some(account) = player.account.as_mut().filter(|_| !self.is_paid && pack != defs::BASE) else {
            return player.saves.set(pack, key, value);
        };
        account.save(pack, key, value, &mut player.saves);
        if let Some(autosave) = &mut self.autosave {
            autosave.hurry();
        }
    }

    /// Tells the match what screens and other copies of the game have saved.
    pub(super) fn pass_on_saves(&mut self) {
        self.collect_earnings();
        let Some(session) = self.session.as_mut().filter(|session| session.is_live()) else { return };
        // The debts that are being paid must stay as they were listed, so other copies' news waits for that to end.
        let is_paying = self.autosave.as_ref().is_some_and(Autosave::is_writing);
        for player in &mut self.players {
            let Some((seat, account)) = player.seat().zip(player.account.as_mut()) else { continue };
            let saves = account.take_screens_saves(saved_by(session, seat));
            session.timeline.rebase(seat, saves, Changed::ByAScreen);
            if !is_paying {
                let news = account.take_news(saved_by(session, seat), &player.saves);
                session.timeline.rebase(seat, news, Changed::ByAnotherCopy);
            }
        }
    }

    /// Writes the match and pays for it, as far as that is due after `dt` more seconds. One that has ended is paid at
    /// once, so that its last screens show the new saves.
    pub(super) fn pay_if_due(&mut self, dt: f32) {
        self.retry_overdue_if_due(dt);
        let Some(session) = self.session.as_ref().filter(|_| !self.is_paid) else { return };
        if session.world().outcome.is_some() {
            return self.keep_and_pay();
        }
        self.collect_earnings();
        if self.autosave.as_ref().is_some_and(Autosave::has_finished) {
            self.finish_write();
            // On a slow disk the next write begins at once.
            self.pass_on_saves();
        }
        self.pay_those_with_no_folder();

        let Some((session, autosave)) = self.session.as_ref().zip(self.autosave.as_mut()) else { return };
        let has_debts = || !debts(&self.players[0]).is_empty();
        // In the middle of a jump, the people's seats are lent to bots.
        if autosave.is_due(dt, session.timeline.revision(), has_debts) && session.heading_for().is_none() {
            self.start_write();
        }
    }

    /// Puts the match on disk as it stands, with what it has earned, and waits until that is done or has failed.
    pub(super) fn keep_match(&mut self) {
        self.finish_write();
        // After a panic the match may be half way through a step, so the last autosave stands.
        if thread::panicking() {
            return;
        }
        self.deliver_answers_and_orders();
        self.collect_earnings();
        let Some(session) = self.session.as_mut().filter(|session| !session.is_replay() && !self.is_paid) else {
            return;
        };
        if session.timeline.revision() > 0 || !debts(&self.players[0]).is_empty() {
            if session.world().outcome.is_none() {
                session.stop();
            }
            self.start_write();
            self.finish_write();
        }
    }

    /// Does that for a match that has ended or is being left. What a save could not take is paid in memory.
    pub(super) fn keep_and_pay(&mut self) {
        self.keep_match();
        let Some(session) = self.session.as_ref().filter(|_| !self.is_paid) else { return };
        self.is_paid = session.world().outcome.is_some();
        if self.is_paid && session.is_altered() && self.players[0].account.is_some() {
            self.notify(&Session::forfeit_notice());
        }
        self.pay_those_with_no_folder();

        // If the match will be continued from an earlier tick, what it has earned since will be earned again.
        let is_behind = |autosave: &Autosave| autosave.is_behind() || thread::panicking();
        if self.autosave.as_ref().is_some_and(|autosave| !(is_behind(autosave) && autosave.can_be_continued())) {
            self.pay_from_memory();
        }
        if self.is_paid {
            self.end_autosave();
        }
    }

    /// Stops writing the match. If its last write failed, that is tried again until it works.
    pub(super) fn end_autosave(&mut self) {
        let Some(mut autosave) = self.autosave.take() else { return };
        self.saves_mut().warnings.append(&mut autosave.warnings);
        if autosave.is_behind() {
            self.overdue.push(autosave);
        }
    }

    /// Tries now to write the matches that could not be written as they were left.
    pub(super) fn retry_overdue(&mut self) {
        for autosave in &mut self.overdue {
            autosave.finish_write();
            autosave.retry(&self.players[0].saves);
        }
        self.finish_overdue(|_| true);
    }

    fn retry_overdue_if_due(&mut self, dt: f32) {
        self.finish_overdue(Autosave::has_finished);
        for autosave in &mut self.overdue {
            autosave.retry_if_due(dt, &self.players[0].saves);
        }
    }

    /// Waits for those retries that are `chosen`, and lets go of the matches that are now on disk.
    fn finish_overdue(&mut self, chosen: fn(&Autosave) -> bool) {
        let count = self.overdue.len();
        self.overdue.retain_mut(|autosave| {
            if !chosen(autosave) {
                return true;
            }
            autosave.finish_write();
            autosave.is_behind()
        });
        if self.overdue.len() < count {
            self.list_suspended();
        }
    }

    /// Starts writing the match, with what its first player is owed.
    fn start_write(&mut self) {
        let Some((session, autosave)) = self.session.as_ref().zip(self.autosave.as_mut()) else { return };
        let mut label = Label::new(session.world(), &autosave.began_in);
        label.chosen_seed = session.chosen_seed;
        label.is_altered = session.is_altered();
        label.is_over |= !autosave.suspends;
        label.unpaid = debts(&self.players[0]);
        // A match that failed as it began is not worth the older one that it would replace.
        let has_failed_at_once = autosave.suspends && session.timeline.game.halted() && autosave.kept().is_none();
        let has_nothing_to_keep = !autosave.suspends && label.unpaid.is_empty() && autosave.failures().is_empty();
        if has_failed_at_once && !label.unpaid.is_empty() {
            return self.pay_from_memory();
        }
        if has_failed_at_once || has_nothing_to_keep {
            return;
        }
        let excerpt = (!label.is_over).then(|| session.timeline.excerpt());
        autosave.write(label, excerpt, session.timeline.revision(), &mut self.players[0].saves);
    }

    /// Waits for the write that is under way, if any, and deals with how it went.
    pub(super) fn finish_write(&mut self) {
        if !self.autosave.as_ref().is_some_and(Autosave::is_writing) {
            return;
        }
        self.take_in_payment();
        // With no match on disk to earn it again, a debt need not wait for the match to be written.
        if self.autosave.as_ref().is_some_and(|autosave| autosave.is_behind() && !autosave.can_be_continued()) {
            self.pay_from_memory();
        }
    }

    /// Waits for that write, and takes in what it has paid.
    fn take_in_payment(&mut self) {
        let Some(autosave) = &mut self.autosave else { return };
        let (paid, lent) = autosave.finish_write();
        let player = &mut self.players[0];
        player.saves.take_back(lent);
        player.saves.warnings.append(&mut autosave.warnings);
        if let Some(account) = &mut player.account {
            for earning in &paid {
                account.note_paid(earning);
            }
        }
    }

    /// Pays the first player's saves on this thread. They keep what they can't write, and try again.
    fn pay_from_memory(&mut self) {
        let Some(autosave) = &mut self.autosave else { return };
        let player = &mut self.players[0];
        let Some(account) = &mut player.account else { return };
        if let Some((id, label)) = autosave.kept() {
            if autosave.is_behind() || thread::panicking() {
                // The debts include those that the label lists.
                player.saves.add_receipts(&id, label.serial, &label.unpaid);
            } else {
                let unpaid = account.debts();
                player.saves.pay_once(&id, label.serial, &unpaid);
                for earning in &unpaid {
                    account.note_paid(earning);
                }
            }
        }
        account.pay(&mut player.saves);
        player.saves.sync();
        autosave.forget_debts();
        if autosave.kept().is_some_and(|(_, label)| label.is_payment_written(&player.saves)) {
            autosave.finish_payment();
        }
    }

    /// Pays the people whose saves are only in memory.
    fn pay_those_with_no_folder(&mut self) {
        for player in self.players.iter_mut().skip(usize::from(self.autosave.is_some())) {
            if let Some(account) = &mut player.account {
                account.pay(&mut player.saves);
            }
        }
    }

    /// Enters in the accounts what the rules have saved. If the match has just been altered, that is the last of it.
    fn collect_earnings(&mut self) {
        let Some(session) = &mut self.session else { return };
        let last_earnings = session.take_last_earnings();
        for player in &mut self.players {
            let Some((seat, account)) = player.seat().zip(player.account.as_mut()) else { continue };
            match &last_earnings {
                Some(saved) => account.close(&saved[seat as usize]),
                None => account.collect(saved_by(session, seat)),
            }
        }
    }
}

fn saved_by(session: &Session, seat: u32) -> &SavedData {
    &session.world().seats[seat as usize].saved
}

/// What the match owes `player`.
fn debts(player: &LocalPlayer) -> Vec<Earning> {
    player.account.as_ref().map(Account::debts).unwrap_or_default()
}
