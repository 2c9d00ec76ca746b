//! `gloaming sim`: bot matches with no window.

use crate::{
    options::{ContentArgs, MatchArgs, ReportArgs},
    output::{self, Failure, Outcome},
};
use defs::{Content, Library, Sources, printable};
use lab::{Batch, Run, Summary};
use serde_json::json;
use space::{Simd, TICK_RATE};
use std::{collections::BTreeSet, num::NonZeroUsize};

#[derive(clap::Args)]
pub struct Args {
    /// Such as night:classic
    mode: String,
    /// How many matches, on consecutive seeds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    runs: u32,
    /// Cut each match off after this long
    #[arg(long, value_name = "T", default_value_t = 3600.0, value_parser = seconds)]
    seconds: f64,
    /// How many matches to play at once [default: one for each core]
    #[arg(long, value_name = "J")]
    jobs: Option<NonZeroUsize>,
    /// Use only the instructions that every processor has. The results are the same
    #[arg(long)]
    no_simd: bool,
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    content: ContentArgs,
    #[command(flatten)]
    report: ReportArgs,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..=1e7).contains(seconds)).ok_or("expected seconds, from 0 to 10000000")
}

pub fn run(args: Args) -> Outcome {
    let loaded = Library::open(&Sources { user_mods_off: true, ..args.content.sources() }).load(Some(&args.mode));
    if let Err(failure) = output::diagnostics(&loaded.diagnostics) {
        if args.report.json {
            output::json(&json!({ "runs": [], "diagnostics": loaded.diagnostics.iter().collect::<Vec<_>>() }));
        }
        return Err(failure);
    }
    let content = loaded.content;
    let setup = args.game.setup(&content, &args.mode, 1)?;
    let seeds: Vec<u64> = (0..args.runs.into()).map(|run| setup.seed.wrapping_add(run)).collect();
    let ticks = (args.seconds * f64::from(TICK_RATE)).round() as u32;
    let simd = if args.no_simd { Simd::baseline() } else { Simd::best() };
    let batch = Batch { content: content.clone(), setup, ticks, simd };

    let jobs = args.jobs.map_or(0, |jobs| jobs.get().min(seeds.len()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(8 << 20).build();
    let pool = pool.map_err(|error| Failure::Usage(format!("can't start {jobs} jobs: {error}")))?;
    let runs = pool.install(|| batch.play_all(&seeds)).map_err(|error| Failure::Usage(error.to_string()))?;

    let (summary, hash) = (Summary::of(&runs), format!("{:016x}", content.hash));
    if args.report.json {
        let packs = content.packs.iter().map(|pack| json!({ "id": pack.id, "version": pack.version }));
        let packs: Vec<_> = packs.collect();
        output::json(&json!({ "mode": args.mode, "packs": packs, "content": hash, "runs": runs, "summary": summary }));
    } else {
        print_table(&args.mode, &content, &hash, &summary);
    }
    report_errors(&runs)
}

fn print_table(mode: &str, content: &Content, hash: &str, summary: &Summary) {
    let packs: Vec<_> = content.packs.iter().map(|pack| format!("{} {}", pack.id, pack.version)).collect();
    let outcomes: Vec<_> =
        summary.outcomes.iter().map(|(name, count)| format!("{count} {}", printable(name))).collect();
    output::line(format!("{mode} with {} (content {hash})\n{}\n", packs.join(", "), outcomes.join(", ")));
    output::line(format!("{:<24}{:>12}{:>12}{:>12}", "", "mean", "least", "most"));
    for (name, figure) in &summary.metrics {
        output::line(format!("{:<24}{:>12.2}{:>12.2}{:>12.2}", printable(name), figure.mean, figure.min, figure.max));
    }
}

fn report_errors(runs: &[Run]) -> Outcome {
    let errors: BTreeSet<_> = runs.iter().flat_map(|run| &run.script_errors).collect();
    for error in &errors {
        let text = format!("{}:{}: {} (pack `{}`)", error.file, error.line, error.message, error.pack);
        output::note(format_args!("error: {}", printable(&text)));
    }
    if errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
