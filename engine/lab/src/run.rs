//! Playing a match with no one watching.

use crate::observer::{Observations, Observer};
use defs::{Content, ModeDef};
use runtime::{Match, SeatInputs};
use serde::{Deserialize, Serialize};
use sim::{Error, Setup, Stuck};
use space::Simd;
use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

/// The outcome of a match that was cut off, or whose rules failed.
pub const UNFINISHED: &str = "unfinished";

/// A match is given up after this many offers in a row with no tick between them, since they would never stop.
const LONGEST_PAUSE: u32 = 10_000;

/// Matches that differ only in their seed.
#[derive(Clone)]
pub struct Batch {
    /// What they are made of.
    pub content: Arc<Content>,
    /// How they begin. Its seed is the first to be played. A bot takes every seat, whatever it says.
    pub setup: Setup,
    /// The tick at which each is cut off.
    pub ticks: u32,
    /// The instructions to compute with.
    pub simd: Simd,
}

/// How one match went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Its seed.
    pub seed: u64,
    /// One of the mode's outcomes, or `unfinished`.
    pub outcome: String,
    /// How long it lasted.
    pub seconds: f64,
    /// The hash of the match at its end, in hexadecimal.
    pub hash: String,
    /// What the rules recorded, and 1 or 0 for each outcome.
    pub metrics: BTreeMap<String, f64>,
    /// The scripts that failed.
    pub script_errors: Vec<ScriptError>,
    /// How often bodies got stuck on their routes.
    pub stuck: Stuck,
    #[serde(flatten)]
    pub(crate) observed: Observations,
}

/// A script's failure, in the file that a user would open.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error)]
#[error("{file}:{line}: {message} (pack `{pack}`)")]
pub struct ScriptError {
    /// The pack that runs it.
    pub pack: String,
    /// Its path.
    pub file: String,
    /// The line number, counting from 1.
    pub line: u32,
    /// The cause.
    pub message: String,
}

impl Batch {
    /// Matches of up to an hour.
    pub fn new(content: Arc<Content>, setup: Setup) -> Self {
        Self { content, setup, ticks: sim::ticks(3600.0), simd: Simd::best() }
    }

    pub(crate) fn rules(&self) -> Option<&ModeDef> {
        self.content.get(self.content.find(&self.setup.mode)?)
    }

    /// The metrics that are rates: the mode's outcomes in its own order, and then `unfinished`.
    pub fn outcomes(&self) -> Vec<String> {
        let mut outcomes = self.rules().map(|rules| rules.outcomes.clone()).unwrap_or_default();
        outcomes.push(UNFINISHED.into());
        outcomes
    }

    /// Plays one match, unless `stop` is raised before its end.
    pub(crate) fn play(&self, seed: u64, stop: &AtomicBool) -> Result<Option<Run>, Error> {
        let mut game = Match::new(self.content.clone(), Setup { seed, ..self.setup.clone() }.with_bots())?;
        game.world.simd = self.simd;
        let mut observer = Observer::new(&game.world);
        let mut paused = 0;
        while game.world.outcome.is_none() && game.world.tick < self.ticks && !game.halted() && paused < LONGEST_PAUSE {
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let before = game.world.tick;
            game.step(&SeatInputs::new());
            observer.watch(&game.world);
            paused = if game.world.tick == before { paused + 1 } else { 0 };
        }

        let world = &game.world;
        let outcome = world.outcome.as_deref().unwrap_or(UNFINISHED);
        let recorded = world.metrics.iter().map(|(name, &value)| (name.to_string(), value));
        let rates = self.outcomes().into_iter().map(|name| (name.clone(), f64::from(name == outcome)));
        Ok(Some(Run {
            seed,
            outcome: outcome.into(),
            seconds: world.time(),
            hash: format!("{:016x}", game.hash()),
            metrics: recorded.chain(rates).collect(),
            script_errors: self.script_errors(&game, paused == LONGEST_PAUSE),
            stuck: world.navigation.stuck,
            observed: observer.finish(world),
        }))
    }

    fn script_errors(&self, game: &Match, offers_for_ever: bool) -> Vec<ScriptError> {
        let error = |pack: &str, script: &str, line: u32, message: &str| {
            let file = self.content.script_place(script, line as usize).file;
            ScriptError { pack: pack.into(), file, line, message: message.into() }
        };
        let mut errors: Vec<_> =
            game.faults().iter().map(|fault| error(&fault.pack, &fault.file, fault.line, &fault.message)).collect();
        if offers_for_ever
            && let Some(offer) = game.world.seats.iter().find_map(|seat| seat.pausing_offer())
            && let Some(def) = game.world.def_of(offer.then.who).map(|def| &self.content[def])
            && let Some(script) = def.scripts.iter().find(|script| script.name == offer.then.script)
        {
            let message = format!("`{}` passed the limit of {LONGEST_PAUSE} offers in one tick", offer.then.name);
            errors.push(error(&def.pack, &script.path, 1, &message));
        }
        errors
    }
}
