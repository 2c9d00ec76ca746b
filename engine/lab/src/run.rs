//! Playing matches with no one watching.

use defs::Content;
use rayon::prelude::*;
use runtime::Match;
use serde::Serialize;
use sim::{Error, Input, Setup, Stuck};
use space::Simd;
use std::{collections::BTreeMap, sync::Arc};

/// The outcome of a match that was cut off, or whose rules failed.
const UNFINISHED: &str = "unfinished";

/// Rules that make this many offers in a row, with time standing still, will never stop.
const LONGEST_PAUSE: u32 = 10_000;

/// Matches that differ only in their seed.
pub struct Batch {
    /// What they are made of.
    pub content: Arc<Content>,
    /// How they begin. A bot takes the first seat, whatever it says.
    pub setup: Setup,
    /// The tick at which each is cut off.
    pub ticks: u32,
    /// The instructions to compute with.
    pub simd: Simd,
}

/// How one match went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Run {
    /// Its seed.
    pub seed: u64,
    /// One of the mode's outcomes, or `unfinished`.
    pub outcome: String,
    /// How long it lasted.
    pub seconds: f64,
    /// Of the final world, in hexadecimal.
    pub hash: String,
    /// What the rules recorded, and 1 or 0 for each outcome.
    pub metrics: BTreeMap<String, f64>,
    /// The scripts that failed.
    pub script_errors: Vec<ScriptError>,
    /// Navigation's troubles.
    pub stuck: Stuck,
}

/// A script's failure, in the file that a user would open.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ScriptError {
    /// The pack that runs it.
    pub pack: String,
    /// Its path.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The cause.
    pub message: String,
}

impl Batch {
    /// Plays a match on each seed, on the threads of the current rayon pool. The runs come in the seeds' order.
    pub fn play_all(&self, seeds: &[u64]) -> Result<Vec<Run>, Error> {
        seeds.par_iter().with_max_len(1).map(|&seed| self.play(seed)).collect()
    }

    /// Plays one match.
    pub fn play(&self, seed: u64) -> Result<Run, Error> {
        let mut game = Match::new(self.content.clone(), Setup { seed, bot: true, ..self.setup.clone() })?;
        game.world.simd = self.simd;
        let mut paused = 0;
        while game.world.outcome.is_none() && game.world.tick < self.ticks && !game.halted() && paused < LONGEST_PAUSE {
            let before = game.world.tick;
            game.step(&Input::default());
            paused = if game.world.tick == before { paused + 1 } else { 0 };
        }

        let world = &game.world;
        let error = |pack: &str, script: &str, line: u32, message: &str| {
            let file = self.content.script_place(script, line as usize).file;
            ScriptError { pack: pack.into(), file, line, message: message.into() }
        };
        let mut script_errors: Vec<_> =
            game.faults().iter().map(|fault| error(&fault.pack, &fault.file, fault.line, &fault.message)).collect();
        let then = world.seats.iter().find_map(|seat| seat.offers.front()).map(|offer| &offer.then);
        if let Some((then, def)) = then.and_then(|then| Some((then, &self.content[world.def_of(then.who)?])))
            && let Some(script) = def.scripts.iter().find(|script| script.name == then.script)
            && paused == LONGEST_PAUSE
        {
            let message = format!("`{}` passed the limit of {LONGEST_PAUSE} offers in one tick", then.name);
            script_errors.push(error(&def.pack, &script.path, 1, &message));
        }

        let outcome = world.outcome.as_deref().unwrap_or(UNFINISHED);
        let recorded = world.metrics.iter().map(|(name, &value)| (name.to_string(), value));
        let rates = world.rules().outcomes.iter().map(|name| (name.clone(), f64::from(name == outcome)));
        Ok(Run {
            seed,
            outcome: outcome.into(),
            seconds: world.time(),
            hash: format!("{:016x}", world.hash()),
            metrics: recorded.chain(rates).collect(),
            script_errors,
            stuck: world.stuck,
        })
    }
}
