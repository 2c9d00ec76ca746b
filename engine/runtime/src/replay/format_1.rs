//! The lines that format 1 wrote differently. In it, only the first seat could be a person's.

use crate::{
    Cheat,
    history::{Check, Entry},
};
use serde::Deserialize;
use sim::{SeatSetup, Setup};
use std::sync::Arc;

/// One such line, as it is now.
pub(super) enum Migrated {
    Setup(Box<Setup>),
    Entry(Entry),
}

#[derive(Deserialize)]
enum Line<T> {
    Setup(T),
    Cheat(OldCheat),
    /// Its hash covered only part of a match, and is no longer worked out.
    Check {
        tick: u32,
        outcome: Option<Arc<str>>,
    },
}

#[derive(Deserialize)]
enum OldCheat {
    Autopilot(bool),
}

/// Nothing, unless `line` is one that has changed.
pub(super) fn migrate(line: &[u8]) -> Option<Migrated> {
    match serde_json::from_slice::<Line<Setup>>(line).ok()? {
        Line::Setup(setup) => {
            // The first seat's fields stood among the setup's own.
            let Line::<SeatSetup>::Setup(seat) = serde_json::from_slice(line).ok()? else { return None };
            Some(Migrated::Setup(Box::new(Setup { seats: vec![seat], ..setup })))
        }
        Line::Cheat(OldCheat::Autopilot(on)) => Some(Migrated::Entry(Entry::Cheat(Cheat::Autopilot { seat: 0, on }))),
        Line::Check { tick, outcome } => {
            Some(Migrated::Entry(Entry::Check(Check { tick, hash: None, outcome, checkpoint: None })))
        }
    }
}
