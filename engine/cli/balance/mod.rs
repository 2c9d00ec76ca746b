//! The balance lab's subcommands, and what they share.

pub mod compare;
mod progress;
pub mod report;
pub mod simulate;
pub mod sweep;
pub mod tune;

use crate::{
    options::{self, MatchArgs, ReportArgs, SimdArgs},
    output::{self, CommandResult, Failure},
    select,
};
use defs::{Diagnostics, Library, Sources};
use lab::{Batch, Error, MatchRunner, Report, ScriptError, Study};
use progress::Progress;
use serde::Serialize;
use serde_json::json;
use signal_hook::{consts::SIGINT, flag};
use space::TICK_RATE;
use std::{
    collections::BTreeSet,
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
};

/// The options of every command that plays many matches.
#[derive(clap::Args)]
struct LabArgs {
    /// The mode, such as night:classic
    mode: String,
    /// Cut each match off after this many seconds
    #[arg(long, value_name = "T", default_value_t = 3600.0, value_parser = seconds)]
    seconds: f64,
    /// How many matches to play at once [default: one for each core]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    simd: SimdArgs,
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    formats: OutputFormats,
}

/// The formats in which to write an answer.
#[derive(clap::Args)]
struct OutputFormats {
    #[command(flatten)]
    report: ReportArgs,
    /// Write the figures as CSV too
    #[arg(long, value_name = "FILE", value_parser = options::new_file())]
    csv: Option<PathBuf>,
    /// Write a page with plots too, as one HTML file
    #[arg(long, value_name = "FILE", value_parser = options::new_file())]
    html: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(seconds) if (0.0..=1e7).contains(&seconds) => Ok(seconds),
        _ => Err("expected seconds, from 0 to 10000000"),
    }
}

fn runs() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=10_000_000)
}

impl LabArgs {
    /// The matches that the options ask for, made from `sources` but with none of the user's own mods.
    fn study(&self, sources: Sources) -> Result<Study, Failure> {
        let sources = Sources { user_mods_off: true, ..select::mode(sources, &self.mode) };
        let library = Library::open(&sources);
        let loaded = library.load(Some(&self.mode));
        if loaded.content.find(&self.mode).is_none() {
            // An unknown mode is a usage error, unless a broken pack explains why it is missing.
            let hall = library.load(None);
            if !hall.diagnostics.has_errors() {
                self.game.setup(&hall.content, &self.mode, 1)?;
            }
        }
        self.diagnostics(&loaded.diagnostics)?;
        let setup = self.game.setup(&loaded.content, &self.mode, 1)?;
        let ticks = (self.seconds * f64::from(TICK_RATE)).round() as u32;
        let simd = self.simd.chosen();
        Ok(Study { library, mods: sources.mods, batch: Batch { content: loaded.content, setup, ticks, simd } })
    }

    fn diagnostics(&self, found: &Diagnostics) -> CommandResult {
        if found.has_errors() && self.formats.report.json {
            output::json(&json!({ "runs": [], "metrics": {}, "diagnostics": found.iter().collect::<Vec<_>>() }));
        }
        output::diagnostics(found)
    }

    fn failure(&self, error: Error) -> Failure {
        match error {
            Error::Content(found) => self.diagnostics(&found).err().unwrap_or(Failure::Reported),
            other => Failure::Usage(other.to_string()),
        }
    }

    /// Runs `question` with a progress bar, and reports its answer. After Ctrl-C it reports the matches that finished.
    fn ask<A: Report + Serialize>(
        &self,
        question: impl FnOnce(&MatchRunner) -> Result<A, Error>,
    ) -> Result<A, Failure> {
        let mut runner = MatchRunner::new(self.jobs.map_or(0, usize::from)).map_err(|error| self.failure(error))?;
        let progress = Arc::new(Progress::new(runner.jobs()));
        runner.listener = progress.clone();
        // The handlers are registered in this order so that only a second Ctrl-C ends the process at once.
        flag::register_conditional_default(SIGINT, runner.stop.clone()).expect("SIGINT can be handled");
        flag::register(SIGINT, runner.stop.clone()).expect("SIGINT can be handled");

        let answer = question(&runner);
        let script_errors = progress.finish();
        let answer = answer.map_err(|error| self.failure(error))?;
        let outcome = self.formats.write(&answer).and(report_errors(&script_errors));
        if runner.stopped() {
            output::note("interrupted: this is from the matches that had finished");
            return Err(Failure::Interrupted);
        }
        outcome.map(|()| answer)
    }
}

impl OutputFormats {
    /// Prints `answer`, and writes the files that were asked for. One that fails does not stop the other.
    fn write(&self, answer: &(impl Report + Serialize)) -> CommandResult {
        let page = std::cell::LazyCell::new(|| answer.page());
        if self.report.json {
            output::json(answer)
        } else {
            output::line(page.text())
        }
        let csv = save(self.csv.as_deref(), |path| answer.sheet().write(File::create(path)?));
        let html = save(self.html.as_deref(), |path| fs::write(path, page.html()));
        csv.and(html)
    }
}

/// Calls `write` if there is a `path`, and reports its failure.
fn save(path: Option<&Path>, write: impl FnOnce(&Path) -> std::io::Result<()>) -> CommandResult {
    let Some(path) = path else { return Ok(()) };
    write(path).map_err(|cause| output::error(format_args!("can't write {}: {cause}", path.display())))
}

fn report_errors(errors: &BTreeSet<ScriptError>) -> CommandResult {
    for error in errors {
        output::error(error);
    }
    if errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
