//! The command: arguments in, reports and an exit code out.

mod args;
mod index_args;
mod messages;
mod output;
mod pager;
mod plan;
mod progress;
mod review_args;
mod series;
mod sink;
mod values;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use clap::CommandFactory;

use crate::error::{Error, ErrorKind, Result};
use crate::index::{Cache, Index, Request, Settings};
use crate::pair::Pair;
use crate::pipeline::Comparison;
use crate::render;
use crate::report::Report;
use crate::snapshot::Snapshot;
use crate::wheel;
use args::Args;
use output::Outputs;
use plan::Plan;
use progress::Bars;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Complete = 0,
    GateTripped = 1,
    Failed = 2,
}

impl Exit {
    fn of(report: &Report) -> Self {
        match (report.is_complete(), report.gates.iter().any(|gate| gate.tripped)) {
            (false, _) => Self::Failed,
            (true, true) => Self::GateTripped,
            (true, false) => Self::Complete,
        }
    }
}

/// Runs the command on this process's arguments.
pub fn main() -> ExitCode {
    let exit = run(&Args::from_process()).unwrap_or_else(|error| {
        messages::error(&error);
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}

fn run(args: &Args) -> Result<Exit> {
    if args.print_schema {
        return print(
            render::schema(
                args.default_format(),
                args.series.is_chosen(),
                args.rows_of(args.default_format()),
            )
            .as_bytes(),
        );
    }
    if let Some(shell) = args.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), "whldiff", &mut script);
        return print(&script);
    }
    if args.index.cache_info || args.index.clear_cache {
        return manage_cache(args);
    }
    start_threads(args.jobs)?;

    if args.series.is_chosen() {
        return series::run(args);
    }
    let request = Request::parse(&args.inputs)?;
    let outputs = Outputs::plan(args, &request.local_paths().collect::<Vec<_>>())?;
    let plan = Plan::new(args, &outputs)?;
    let comparisons = plan.run(open(&request, args)?)?;
    outputs.write(|format, style, out| {
        let comparison = &comparisons[plan.index_of(format)];
        render::render(comparison.report(), comparison, format, style, out)
    })?;
    // After the report, where neither a pager nor a long diff can hide what it says.
    Ok(judge(&comparisons))
}

/// Says what went wrong or tripped in one pair's comparisons, and gives the exit code.
fn judge(comparisons: &[Comparison]) -> Exit {
    let reports: Vec<&Report> = comparisons.iter().map(Comparison::report).collect();
    messages::problems(&reports);
    for gate in &reports[0].gates {
        gate.ids.iter().for_each(|id| messages::tripped(gate.name, id));
    }
    reports.into_iter().map(Exit::of).fold(Exit::Complete, Exit::max)
}

fn open(request: &Request, args: &Args) -> Result<Pair<Snapshot>> {
    // Two files need no settings, so a broken pip.conf can't get in their way.
    if let Some(paths) = request.as_paths() {
        return wheel::open_pair(paths);
    }
    let bars = Arc::new(Bars::new(args.quiet, true));
    Index::new(Settings::resolve(args.index.flags())?, bars)?.fetch(request)
}

fn manage_cache(args: &Args) -> Result<Exit> {
    let cache = Cache::at(Settings::resolve(args.index.flags())?.cache_dir.as_deref())?;
    let (wheels, bytes) = cache.usage();
    let mut verb = "holds";
    if args.index.clear_cache {
        cache.clear()?;
        verb = "is now empty; it held";
    }
    let (wheels, megabytes) = (render::count(wheels as u64, "wheel"), bytes as f64 / 1e6);
    print(format!("{} {verb} {wheels}, {megabytes:.1} MB\n", cache.root.display()).as_bytes())
}

fn print(bytes: &[u8]) -> Result<Exit> {
    output::finish_stdout(std::io::stdout().write_all(bytes).map_err(Error::from_writer))?;
    Ok(Exit::Complete)
}

fn start_threads(jobs: Option<u16>) -> Result<()> {
    // Rayon takes 0 to mean one thread for each core.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from));
    pool.build_global().map_err(|error| {
        Error::new(
            ErrorKind::Usage,
            format!("cannot start threads: {error}"),
            "ask for fewer with --jobs",
        )
    })
}
