//! Matches that were left before their end, kept in the data folder so that they can be continued.
//!
//! Each has a folder of its own under `suspended/`:
//!
//! - `packs` is an archive of the content that it began with, and is written once.
//! - `match` is one line of JSON, its [`Label`], and then an excerpt as a short replay. It is always replaced whole.
//! - `lock` is held by the copy of the game that is playing it.
//!
//! A match is paid once, wherever the game is killed and whichever write fails. Its label lists what is still unpaid.
//! Each save takes its share in one write with a receipt for that label. That follows each write of the match, so the saves
//! are never ahead of it. What is not on disk by then is listed again in the next label. Whoever finds a label with
//! debts pays the saves that have no receipt.

mod autosave;
mod label;
mod slot;

pub(crate) use autosave::Autosave;
pub(crate) use label::Label;
pub(crate) use slot::Slot;

use crate::{disk, message, saves::Saves};
use script::SuspendedMatch;
use std::path::{Path, PathBuf};

/// Where suspended matches are kept, given the data folder.
pub(crate) fn folder(home: &Path) -> PathBuf {
    home.join(disk::SUSPENDED)
}

/// The matches in `folder` that can be continued, the latest first. What a killed game left unpaid goes into `saves`.
pub(crate) fn settle_and_list(folder: &Path, saves: &mut Saves) -> Vec<SuspendedMatch> {
    let mut found = Vec::new();
    // A later debt builds on an earlier one, so the oldest is paid first.
    let mut slots: Vec<Slot> = Slot::all_in(folder).collect();
    slots.sort_by_cached_key(Slot::written);
    for slot in slots {
        let label = match slot.label() {
            Ok(Some(label)) => label,
            Ok(None) => {
                slot.delete_if_abandoned();
                continue;
            }
            Err(cause) => {
                saves.warnings.push(message!("{} is left as it is: {}", slot.folder().display(), cause));
                continue;
            }
        };
        disk::remove_drafts(slot.folder());
        let id = slot.id();
        if !label.unpaid.is_empty() {
            saves.sync();
            label.pay(&id, saves);
            saves.sync();
        }
        if label.is_payment_written(saves)
            && let Err(cause) = slot.finish_payment(&label)
        {
            saves.warnings.push(message!("this match could not be kept: {}", cause));
        }
        if !label.is_over {
            let Label { mode, name, seconds, .. } = label;
            found.push(SuspendedMatch { id, mode, name: defs::Text(name), seconds });
        }
    }
    found.reverse();
    found
}
