//! `gloaming replay`: watch a recording, check it, or bundle it for sharing.

use crate::{
    options::{self, ReportArgs},
    output::{self, CommandResult, Failure},
    play,
};
use runtime::{App, Replay, Session, Summary};
use serde_json::json;
use std::{fmt::Display, path::PathBuf};

const EXAMPLES: &str = "Examples:
  # Watch your last match from 1:30, at half speed
  gloaming replay --seek 90 --speed 0.5
  # Keep it for good, or share it
  gloaming replay --export best.replay
  # Check that it still plays as it did
  gloaming replay best.replay --verify";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// With none, your last match
    #[arg(value_parser = options::existing())]
    file: Option<PathBuf>,
    /// Play it with no window, and name the first tick that differs from the recording
    #[arg(long, group = "action")]
    verify: bool,
    /// Only say what it holds
    #[arg(long, group = "action")]
    summary: bool,
    /// Write a copy with its content and checkpoints inside, which plays anywhere and in every later release
    #[arg(long, value_name = "FILE", value_parser = options::new_file(), group = "action")]
    export: Option<PathBuf>,
    /// Start watching at this second
    #[arg(long, value_name = "SECONDS", default_value_t = 0, conflicts_with = "action")]
    seek: u16,
    /// Watch at this many times its pace, from 0.1 to 16
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = pace, conflicts_with = "action")]
    speed: f32,
    #[command(flatten)]
    report: ReportArgs,
}

fn pace(text: &str) -> Result<f32, String> {
    let (slowest, fastest) = Session::PACES;
    text.parse().ok().filter(|pace| (slowest..=fastest).contains(pace)).ok_or(format!("give {slowest} to {fastest}"))
}

pub fn run(args: Args) -> CommandResult {
    let last = || runtime::replay::newest(&runtime::replay::folder(&defs::home()?));
    let path = args.file.clone().or_else(last).ok_or(Failure::Usage("no match has been recorded yet".into()))?;
    let fail = |cause: &dyn Display| output::file_error(&path, cause);
    let mut replay = Replay::open(&path).map_err(|cause| fail(&cause))?;
    let say = |text: &str| output::remark(args.report.json, text);
    describe(&replay.summary).iter().for_each(|line| say(line));

    let verdict = args.verify.then(|| replay.verify());
    if args.report.json {
        let played = verdict.as_ref().and_then(|verdict| verdict.as_ref().ok());
        output::json(&json!({
            "summary": replay.summary,
            "verified": verdict.as_ref().map(|verdict| matches!(verdict, Ok(Ok(_)))),
            "hash": played.and_then(|played| played.as_ref().ok()).map(|hash| format!("{hash:016x}")),
            "first_difference": played.and_then(|played| played.as_ref().err()).map(|divergence| divergence.tick),
        }));
    }
    match (verdict, &args.export) {
        (Some(verdict), _) => {
            let hash = verdict.map_err(|cause| fail(&cause))?;
            let hash = hash.map_err(|divergence| fail(&explain(&replay, &divergence)))?;
            say(&format!("verified: every tick is as recorded, and the last hash is {hash:016x}"));
            Ok(())
        }
        (_, Some(copy)) => {
            if replay.summary.checkpoints == 0 && replay.timeline().is_ok() {
                match replay.add_checkpoints() {
                    Ok(()) => say(&format!("checkpoints added: {}", replay.summary.checkpoints)),
                    Err(cause) => say(&format!("the copy has no checkpoints: {}", explain(&replay, &cause))),
                }
            }
            replay.export(copy).map_err(|cause| fail(&format!("it was not exported: {cause}")))
        }
        _ if args.summary => Ok(()),
        _ => play::show(|| {
            let mut app = App::watch(&replay).map_err(|cause| Err(fail(&cause)))?;
            if let Some(session) = app.session() {
                session.set_pace(args.speed);
                session.seek(sim::ticks(args.seek.into()));
            }
            Ok(app)
        }),
    }
}

/// Why `replay` did not play as it was recorded, and if another simulation recorded it, what can be done.
fn explain(replay: &Replay, cause: &dyn Display) -> String {
    match replay.upgrade_advice() {
        Some(advice) => format!("{cause}. {advice}"),
        None if replay.summary.header.has_this_simulation() => cause.to_string(),
        None => format!("{cause}. Another simulation recorded it, so it can be watched here but not verified"),
    }
}

fn describe(summary: &Summary) -> Vec<String> {
    let Summary { header, seconds, outcome, edits, cheats, rewinds, checkpoints, script_errors, cut_short } = summary;
    let outcome = outcome.as_deref().unwrap_or("unfinished");
    let seconds = *seconds as u32;
    let mut lines = vec![
        format!("{}, seed {}: {outcome} after {}:{:02}", header.mode, header.seed, seconds / 60, seconds % 60),
        format!("edits: {edits}, cheats: {cheats}, rewinds: {rewinds}, checkpoints: {checkpoints}"),
        format!("recorded by Gloaming {}, simulation {}", header.release, header.simulation),
    ];
    lines.extend(script_errors.iter().map(|(tick, error)| format!("a script failed on tick {tick}: {error}")));
    lines.extend(cut_short.then(|| "the file breaks off there, as it does when the game is killed".into()));
    lines
}
