//! What is known of a suspended match without opening it.

use crate::{
    replay::SIMULATION,
    saves::{Earning, Saves},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Raised when an older program could no longer read a suspended match's folder. Every format up to this one must
/// stay readable.
pub(super) const FORMAT: u32 = 1;

/// The first line of a suspended match. It is stored data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Label {
    format: u32,
    simulation: u32,
    /// It counts the writes of the match, so that a receipt can name one.
    pub serial: u64,
    /// The release in which the match began, and so that its copy of the bundled packs is from.
    pub began_in: String,
    pub mode: String,
    /// The mode's name, by language.
    pub name: BTreeMap<String, String>,
    pub seconds: f64,
    /// The seed that whoever started it insisted on, which a restart keeps.
    pub chosen_seed: Option<u64>,
    /// Whether it has been altered, and so earns no more.
    #[serde(rename = "cheated")]
    pub is_altered: bool,
    /// Whether it can't be continued, because it has ended or its mode does not suspend. It is then kept only until it
    /// has been paid.
    pub is_over: bool,
    pub unpaid: Vec<Earning>,
}

impl Label {
    /// The label of `world`, which is owed nothing and has not been altered.
    pub fn new(world: &sim::World, began_in: &str) -> Self {
        Self {
            format: FORMAT,
            simulation: SIMULATION,
            serial: 0,
            began_in: began_in.into(),
            mode: world.setup.mode.clone(),
            name: world.content[world.mode()].name.0.clone(),
            seconds: world.time(),
            chosen_seed: None,
            is_altered: false,
            is_over: world.outcome.is_some(),
            unpaid: Vec::new(),
        }
    }

    /// Reads a line that is trusted in nothing.
    pub(super) fn parse(line: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
            #[serde(default)]
            simulation: u32,
        }
        if serde_json::from_slice(line).is_ok_and(|it: Version| it.format > FORMAT || it.simulation > SIMULATION) {
            return Err("it was written by a newer version of the game".into());
        }
        let label: Self = serde_json::from_slice(line).map_err(|_| "it is damaged")?;
        let is_sound = |Earning { pack, before, after, .. }: &Earning| {
            // The pack names a file among the saves.
            defs::is_name(pack) && before.check_savable().is_ok() && after.check_savable().is_ok()
        };
        if label.unpaid.iter().all(is_sound) { Ok(label) } else { Err("it is damaged".into()) }
    }

    /// Pays whatever `saves` has no receipt for, given the match's `id`.
    pub fn pay(&self, id: &str, saves: &mut Saves) {
        saves.pay_once(id, self.serial, &self.unpaid);
    }

    /// Whether the saves that it pays into are on disk, so that it need not list its debts any longer.
    pub fn is_payment_written(&self, saves: &Saves) -> bool {
        self.unpaid.iter().all(|earning| saves.is_written(&earning.pack))
    }
}
