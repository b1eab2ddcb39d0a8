//! `--lock`, `--history` and `--batch`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::Args;
use super::output::Outputs;
use super::plan::Plan;
use super::progress::Bars;
use super::{Exit, messages};
use crate::error::{Error, ErrorKind, Result};
use crate::hunks::HunkSource;
use crate::index::{Index, Settings};
use crate::options::Gate;
use crate::packaging::normalize_name;
use crate::pair::Pair;
use crate::pipeline::Comparison;
use crate::progress::Progress;
use crate::report::{Change, Outcome};
use crate::series::{self, Job};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Many pairs")]
#[group(multiple = false)]
pub struct SeriesArgs {
    /// Compare every package that differs between two lock or requirements files
    #[arg(long)]
    lock: bool,

    /// Compare each release of NAME, in the range FROM..TO if given, with the one before
    #[arg(long)]
    history: bool,

    /// Compare the pair on each line of FILE; - is standard input
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with = "inputs")]
    batch: Option<PathBuf>,
}

impl SeriesArgs {
    pub fn is_chosen(&self) -> bool {
        self.lock || self.history || self.batch.is_some()
    }
}

fn jobs(args: &Args, words: &[String], index: &Index) -> Result<Vec<Job>> {
    match (&args.series.batch, &args.inputs[..]) {
        (Some(file), _) => series::batch::jobs(file),
        _ if args.series.history => series::history::jobs(index, words),
        (None, [old, new]) => series::lock::jobs(Pair::new(old, new).map(Path::new)),
        _ => Err(Error::new(
            ErrorKind::Usage,
            "--lock takes two files",
            "run `whldiff --lock OLD NEW`",
        )),
    }
}

pub fn run(args: &Args) -> Result<Exit> {
    let progress = Arc::new(Bars::new(args.quiet, false));
    let index = Index::new(Settings::resolve(args.index.flags())?, progress.clone())?;
    let words: Vec<String> =
        args.inputs.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let inputs: Vec<&Path> =
        args.inputs.iter().map(Path::new).chain(args.series.batch.as_deref()).collect();
    let outputs = Outputs::plan(args, &inputs)?;
    let plan = Plan::new(args, &outputs)?;
    let jobs = jobs(args, &words, &index)?;

    progress.series_started(jobs.len());
    let mut exit = Exit::Complete;
    let history_of = words.first().filter(|_| args.series.history).map(|name| normalize_name(name));
    outputs.write_series(history_of, |add| {
        series::fetch_in_order(&jobs, &index, |job, wheels| {
            let (outcome, comparisons) = conclude(job, wheels.map(|wheels| plan.run(wheels?)));
            progress.pair_finished();
            progress.suspend(|| {
                exit = exit.max(judge(args, &plan, &outcome, &comparisons));
                add(&outcome, &|format| {
                    comparisons
                        .get(plan.index_of(format))
                        .map(|found| (found.report(), found as &dyn HunkSource))
                })
            })
        })
    })?;
    Ok(exit)
}

/// The wheels know their own name and versions best.
fn conclude(job: &Job, compared: Option<Result<Vec<Comparison>>>) -> (Outcome, Vec<Comparison>) {
    match compared {
        Some(Ok(comparisons)) => (comparisons[0].report().outcome(), comparisons),
        Some(Err(error)) => (job.outcome.clone().failed(&error), Vec::new()),
        None => (job.outcome.clone(), Vec::new()),
    }
}

/// Says what there is to say about one pair, and gives its exit code.
fn judge(args: &Args, plan: &Plan, outcome: &Outcome, comparisons: &[Comparison]) -> Exit {
    if !comparisons.is_empty() {
        return super::judge(comparisons);
    }
    messages::outcome(outcome);
    let id = format!("dependency-added:{}", outcome.package);
    let is_new = outcome.change == Some(Change::Added)
        && args.gates().contains(&Gate::NewDependency)
        && !plan.allow.contains(&id);
    if is_new {
        messages::tripped(Gate::NewDependency.name(), &id);
    }
    match (outcome.has_failed(), is_new || args.gates().contains(&Gate::Changes)) {
        (true, _) => Exit::Failed,
        (false, true) => Exit::GateTripped,
        (false, false) => Exit::Complete,
    }
}
