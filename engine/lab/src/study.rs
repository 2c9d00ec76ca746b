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
    /// Those of them that were named by path.
    pub mods: Vec<PathBuf>,
    /// Its matches.
    pub batch: Batch,
}

/// All but the seed that decides how a match goes.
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
    /// In seconds.
    pub cut_off: f64,
    /// The metrics that are rates.
    pub outcomes: Vec<String>,
    /// With a seed after it, the command that shows that seed's match.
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

    /// The same matches, after more `ADDRESS=VALUE`s.
    pub(crate) fn with(&self, more: impl IntoIterator<Item = String>) -> Result<Batch, Error> {
        let sets: Vec<_> = self.library.sets().map(String::from).chain(more).collect();
        self.made_from(&self.library.clone().with_sets(&sets))
    }

    pub(crate) fn conditions(&self) -> Conditions {
        let Batch { content, setup, ticks, .. } = &self.batch;
        let packs = content.packs.iter();
        Conditions {
            mode: setup.mode.clone(),
            packs: packs
                .map(|pack| PackVersion { id: pack.id.to_string(), version: pack.version.to_string() })
                .collect(),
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
        let choices = [("character", &setup.seats[0].character), ("map", &setup.map), ("bot-level", &setup.bot_level)];
        let choices = choices.into_iter().filter_map(|(flag, value)| Some((flag, value.clone()?)));
        let mods = self.mods.iter().map(|path| ("mod", path.display().to_string()));
        let sets = self.library.sets().map(|set| ("set", set.into()));
        let options = choices.chain(mods).chain(sets);
        // Only a NUL can't be quoted, and no command line holds one.
        let options = options.filter_map(|(flag, value)| Some(format!(" --{flag} {}", shlex::try_quote(&value).ok()?)));
        format!("gloaming play {} --bot --fresh{} --seed", setup.mode, options.collect::<String>())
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
        facts(self).into_iter().zip(facts(other)).find(|(a, b)| a != b).map(|((what, a), (_, b))| (what, a, b))
    }
}
