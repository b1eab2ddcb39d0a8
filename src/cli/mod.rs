//! The command: arguments in, reports and an exit code out.
//!
//! `args` parses, and `output` turns the flags into destinations. The engine does the work, and
//! `progress` draws it. For each pair, `exit` says what went wrong or tripped and picks the code.

mod actions_log;
mod args;
mod config;
mod config_file;
mod exit;
mod help;
mod index_args;
mod installed_args;
mod messages;
mod outdated;
mod output;
mod overwriting;
mod pager;
mod policy_notes;
mod progress;
mod review_args;
mod series_args;
mod sink;
mod slips;
mod tables;
mod use_notes;
mod values;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::CommandFactory;

use crate::checks::user_code::Users;
use crate::engine::series::{Queue, Series};
use crate::engine::{self, Choices, Engine, Event};
use crate::error::{Error, Result};
use crate::index::lockfile;
use crate::index::{Cache, Flags, Request, Settings};
use crate::packaging::normalize_name;
use crate::render::{self, Output, Subject};
use crate::report::{Report, UnknownObject};
use args::Args;
use exit::Exit;
use output::Destinations;
use progress::Bars;
use tables::Tables;
use use_notes::UseNotes;

const SERIES_PURGE_MILLISECONDS: std::ffi::c_long = 10;

/// Runs the command on this process's arguments.
pub fn main() -> ExitCode {
    let args = config::settle(Args::from_process());
    let exit = args.and_then(|args| run(&args)).unwrap_or_else(|error| {
        messages::error(&error);
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}

fn run(args: &Args) -> Result<Exit> {
    if args.print_schema && args.series.outdated.is_some() {
        return print(render::outdated::schema());
    }
    if args.print_schema {
        args.check_one_kind()?;
        let (format, choices) = (args.default_format(), args.choices());
        return print(render::schema(format, choices.is_series, choices.rows_of(format)));
    }
    if args.list_rules {
        return print(render::list_rules(&engine::rules()));
    }
    if let Some(shell) = args.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), "whldiff", &mut script);
        return print(script);
    }
    if args.index.cache_info || args.index.clear_cache {
        return manage_cache(args);
    }
    if let Some(lock) = &args.series.outdated {
        return outdated::run(args, lock.as_deref());
    }
    match args.series.series(&args.inputs, &args.review, args.folder().is_some())? {
        Some(series) => compare_series(args, &series),
        None => compare_pair(args),
    }
}

fn compare_pair(args: &Args) -> Result<Exit> {
    let parse = if args.review.source { Request::parse_source_check } else { Request::parse };
    let or_locks = |error| slips::suggest_lock(error, args);
    let parse = || parse(&args.inputs).map_err(|error| or_locks(slips::suggest_form(error, args)));
    let request = args.installed.request(&args.inputs)?.map_or_else(parse, Ok)?;
    start_threads(args.jobs, request.as_paths().is_some())?;
    let destinations = Destinations::plan(args)?;
    destinations.spare(args, &request.local_paths().collect::<Vec<_>>())?;
    let choices = Choices { is_last_work: true, ..args.choices() };
    let engine = Engine::new(args.options()?, &choices, &destinations.outputs())?;
    let bars = Arc::new(Bars::new(args.quiet, Some(args.installed.labels())));
    let (sides, index) =
        engine::open(&request, index_flags(args, &engine), bars).map_err(or_locks)?;
    let required = index.as_ref().and_then(|index| engine::Required::of(index, &request, &[]));
    let releases = engine::Required::releases(&required);
    let compared = engine.compare(args.installed.in_order(sides), &Users::default(), releases)?;
    compared.reports().try_for_each(Report::check_objects)?;
    if let Some(layout) = &destinations.folder {
        Tables::open(layout, args)?.write_one(&compared)?;
    }
    destinations.write(&compared)?;
    // This follows the report, where neither a pager nor a long diff can hide what it says.
    let exit = exit::judge(&compared);
    let mut notes = UseNotes::default();
    notes.add(&compared);
    notes.finish(args, exit);
    if request.as_paths().is_some() {
        // The process is about to end, which frees a large report at once.
        std::mem::forget(compared);
    }
    Ok(exit)
}

fn compare_series(args: &Args, series: &Series) -> Result<Exit> {
    let (mut inputs, subject): (Vec<&Path>, _) = match series {
        Series::Lock(paths, _) => (vec![paths.old, paths.new], Subject::Updates),
        Series::History(words) => {
            let name = words.first().map(|name| normalize_name(name));
            (Vec::new(), Subject::History(name.unwrap_or_default()))
        }
        Series::Batch(file, _) => (vec![file], Subject::Updates),
        Series::Built(wheels) => (wheels.iter().map(AsRef::as_ref).collect(), Subject::BuiltWheels),
    };
    start_threads(args.jobs, false)?;
    // By default freed memory is kept for a second, in which a series adds that of many pairs.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, SERIES_PURGE_MILLISECONDS);
    let destinations = Destinations::plan(args)?;
    let engine = Engine::new(args.options()?, &args.choices(), &destinations.outputs())?;
    let included = match series {
        Series::Lock(paths, _) => lockfile::included_files(*paths)?,
        _ => Vec::new(),
    };
    let bars = Arc::new(Bars::new(args.quiet, None));
    let mut queue = Queue::new(series, index_flags(args, &engine), bars.clone())?;
    inputs.extend(included.iter().map(|file| &**file).chain(queue.local_paths()));
    destinations.spare(args, &inputs)?;
    let outlook = match series {
        Series::History(words) => {
            outdated::in_history(args, words, &queue, &destinations.outputs())?
        }
        _ => None,
    };
    let mut tables = destinations.folder.as_ref().map(|it| Tables::open(it, args)).transpose()?;
    let has_skipped = tables.as_mut().is_some_and(|tables| tables.take_over(&mut queue));

    let mut exit = Exit::Complete;
    let mut notes = UseNotes::default();
    let closing = |output: &Output| {
        outlook.iter().map(|it| render::outdated::after_history(it, output)).collect()
    };
    destinations.write_series(subject, !args.gates().is_empty(), closing, |writers| {
        // The names that no pair so far has had.
        let mut unknown: Option<Vec<UnknownObject>> = None;
        engine.compare_each(&queue, |event| {
            let Event::Row(compared) = event else {
                return tables.as_mut().map_or(Ok(()), Tables::finish_job);
            };
            tables.iter_mut().for_each(|tables| tables.add(compared));
            if let Some(report) = compared.reports().next() {
                let here = &report.unknown_objects;
                UnknownObject::narrow(unknown.get_or_insert_with(|| here.clone()), here);
            }
            bars.suspend(|| {
                exit = exit.max(exit::judge(compared));
                notes.add(compared);
                if compared.is_asked_for(&args.review.object) {
                    writers.add(compared)
                } else {
                    Ok(())
                }
            })
        })?;
        // A pair that was skipped may have had the name.
        unknown.iter().flatten().find(|_| !has_skipped).map_or(Ok(()), |it| Err(it.error()))
    })?;
    tables.map(Tables::write).transpose()?;
    // The notes are about the whole series, such as an allowed id that no pair needed.
    if !has_skipped {
        notes.finish(args, exit);
    }
    Ok(exit)
}

fn index_flags(args: &Args, engine: &Engine) -> Flags {
    let mut flags = args.index.flags();
    flags.next_version.clone_from(&args.review.next_version);
    engine.aim(&mut flags.target);
    flags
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
    print(format!("{} {verb} {wheels}, {megabytes:.1} MB\n", cache.root.display()))
}

fn print(bytes: impl AsRef<[u8]>) -> Result<Exit> {
    output::finish_stdout(std::io::stdout().write_all(bytes.as_ref()).map_err(Error::from_writer))?;
    Ok(Exit::Complete)
}

/// With `joins_in`, this thread is one of them, which saves waking another for each step. It must
/// then never wait for a download, whose thread could be waiting for it to open a wheel.
fn start_threads(jobs: Option<u16>, joins_in: bool) -> Result<()> {
    // Rayon takes 0 to mean one thread for each core.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from));
    // On Windows the main thread has half the stack of the others.
    let pool = if joins_in && !cfg!(windows) { pool.use_current_thread() } else { pool };
    pool.build_global().map_err(|error| {
        Error::usage(format!("cannot start threads: {error}"), "ask for fewer with --jobs")
    })
}
