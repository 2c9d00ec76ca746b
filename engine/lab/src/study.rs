//! A batch, and where its content came from.

use crate::{Batch, Error};
use defs::Library;
use serde::{Deserialize, Serialize};
use space::TICK_RATE;
use std::path::PathBuf;

/// A batch that can be varied, and played again by someone else.
#[derive(Clone)]
pub struct Study {
    /// The packs as they were when it began. Files that are saved meanwhile change nothing in it.
    pub library: Library,
    /// The packs that were named by path.
    pub mods: Vec<PathBuf>,
    /// Its matches.
    pub batch: Batch,
}

/// Everything that decides how a match goes, except its seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub mode: String,
    pub packs: Vec<PackVersion>,
    /// The content's hash.
    pub content: String,
    pub engine: String,
    pub character: Option<String>,
    pub map: Option<String>,
    pub bot_level: Option<String>,
    /// The time at which a match is cut off, in seconds.
    pub cut_off: f64,
    /// The metrics that are rates.
    pub outcomes: Vec<String>,
    /// The command that shows a match, once its seed is added at the end.
    pub watch: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackVersion {
    pub id: String,
    pub version: String,
}

impl Study {
    /// The same matches, made from `library`.
    pub(crate) fn made_from(&self, library: &Library) -> Result<Batch, Error> {
        let content = library.content(Some(&self.batch.setup.mode)).map_err(Error::Content)?;
        Ok(Batch { content, ..self.batch.clone() })
    }

    /// The same matches, with `more` changes of the form `ADDRESS=VALUE`.
    pub(crate) fn with(&self, more: impl IntoIterator<Item = String>) -> Result<Batch, Error> {
        let sets: Vec<_> = self.library.sets().map(String::from).chain(more).collect();
        self.made_from(&self.library.clone().with_sets(&sets))
    }

    pub(crate) fn conditions(&self) -> Conditions {
        let Batch { content, setup, ticks, .. } = &self.batch;
        let packs =
            content.packs.iter().map(|pack| PackVersion { id: pack.id.to_string(), version: pack.version.to_string() });
        Conditions {
            mode: setup.mode.clone(),
            packs: packs.collect(),
            content: format!("{:016x}", content.hash),
            engine: env!("CARGO_PKG_VERSION").into(),
            character: setup.seats[0].character.clone(),
            map: setup.map.clone(),
            bot_level: setup.bot_level.clone(),
            cut_off: f64::from(*ticks) / f64::from(TICK_RATE),
            outcomes: self.batch.outcomes(),
            watch: self.watch(),
        }
    }

    fn watch(&self) -> String {
        let setup = &self.batch.setup;
        let mut command = format!("gloaming play {} --bot --fresh", setup.mode);
        let mut add_option = |flag: &str, value: &str| {
            // Only a NUL can't be quoted, and no command line holds one.
            if let Ok(quoted) = shlex::try_quote(value) {
                command += &format!(" --{flag} {quoted}");
            }
        };
        let choices = [("character", &setup.seats[0].character), ("map", &setup.map), ("bot-level", &setup.bot_level)];
        for (flag, choice) in choices {
            if let Some(value) = choice {
                add_option(flag, value);
            }
        }
        for path in &self.mods {
            add_option("mod", &path.display().to_string());
        }
        for set in self.library.sets() {
            add_option("set", set);
        }
        command + " --seed"
    }
}

impl Conditions {
    /// The first thing that would make a seed's match go differently under `other`, and its two values.
    pub fn mismatch(&self, other: &Self) -> Option<(&'static str, String, String)> {
        let facts = |it: &Self| {
            let chosen = |choice: &Option<String>| choice.clone().unwrap_or("the default".into());
            [
                ("mode", it.mode.clone()),
                ("content", it.content.clone()),
                ("engine version", it.engine.clone()),
                ("--character", chosen(&it.character)),
                ("--map", chosen(&it.map)),
                ("--bot-level", chosen(&it.bot_level)),
                ("--seconds", it.cut_off.to_string()),
            ]
        };
        for ((what, ours), (_, theirs)) in facts(self).into_iter().zip(facts(other)) {
            if ours != theirs {
                return Some((what, ours, theirs));
            }
        }
        None
    }
}
