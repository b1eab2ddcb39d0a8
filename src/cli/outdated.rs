//! `--outdated`, and its line after a history.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::Args;
use super::exit::Exit;
use super::messages;
use super::output::Destinations;
use super::progress::Bars;
use super::slips;
use crate::engine::Search;
use crate::engine::series::{Pins, Queue};
use crate::error::{Error, Result};
use crate::render::{self, Format, Output};
use crate::report::{Outlook, OutlookStatus};

/// Its answer has fixed contents, with no diff and no gates.
#[rustfmt::skip]
pub const NOT_WITH_OUTDATED: [&str; 27] = [
    "review", "verdict", "sections", "object", "fold", "code_only", "deep", "dependents", "source",
    "next_version", "first_release", "installed", "rows", "resume", "fail_on", "exit_code", "quiet",
    "listing", "patch", "side_by_side", "line_numbers", "word_diff", "color_words", "paths",
    "exclude", "diff_filter", "nul_terminated",
];

pub fn run(args: &Args, lock: Option<&Path>) -> Result<Exit> {
    let lock = match (lock, &args.inputs[..]) {
        (lock, []) => lock,
        (None, [input]) => Some(Path::new(input)),
        _ => {
            let hint = "run `whldiff --outdated LOCK --used-by PATH`";
            return Err(Error::usage("--outdated takes at most one lock or environment", hint));
        }
    };
    let is_written =
        |it: &Output| matches!(it.format, Format::Text | Format::Markdown | Format::Json);
    let unwritable =
        || Error::usage("--outdated writes only text, Markdown and JSON", "try -o outdated.json");
    let destinations =
        if args.folder().is_none() { Destinations::plan(args)? } else { return Err(unwritable()) };
    if !destinations.outputs().iter().all(is_written) {
        return Err(unwritable());
    }
    let environment = args.installed.folder();
    let pins = match lock {
        None if args.installed.names_environment() => Pins::of_environment(&environment)?,
        None => Pins::find(None, &environment)?,
        Some(lock) => {
            named_pins(lock, &environment).map_err(|it| slips::suggest_outdated(it, lock, args))?
        }
    };
    let included = pins.packages.iter().filter_map(|it| Some(Path::new(&it.line.as_ref()?.0)));
    let mut inputs = Vec::from_iter(included);
    inputs.extend(pins.path.is_file().then_some(&*pins.path));
    destinations.spare(args, &inputs)?;

    super::start_threads(args.jobs, false)?;
    let bars = Arc::new(Bars::new(false, None));
    let outdated = Search::new(args.options()?)?.outdated(&pins, args.index.flags(), bars)?;
    destinations.write_each(|output| render::outdated::whole(&outdated, output))?;

    let is_used = |it: &Outlook| it.status < OutlookStatus::Unused;
    if !outdated.packages.iter().any(is_used)
        && outdated.packages.iter().any(|it| it.status == OutlookStatus::Unused)
    {
        messages::note("note", "if your code does use one, check the path after --used-by");
    }
    let mut exit = Exit::Complete;
    for failure in outdated.packages.iter().filter_map(Outlook::failure) {
        messages::note("failed", &failure.message);
        exit = Exit::Failed;
    }
    Ok(exit)
}

/// A file of only `#` lines reads as an empty list of requirements, even if it is a README.
fn named_pins(lock: &Path, environment: &Path) -> Result<Pins> {
    let pins = Pins::find(Some(lock), environment)?;
    if pins.packages.is_empty() && lock.is_file() && !slips::is_named_as_lock(lock) {
        let hint = "name a lock or requirements file, or none to use the project's own";
        return Err(Error::usage(format!("{} pins no package", lock.display()), hint));
    }
    Ok(pins)
}

/// The user's code, if neither a flag nor a setting names it.
pub fn default_user(args: &Args) -> Option<PathBuf> {
    let named = args.series.outdated.as_ref()?.as_deref().or(args.inputs.first().map(Path::new));
    let is_project = |path: &&Path| path.is_dir() && !Pins::is_environment(path);
    Some(named.filter(is_project).unwrap_or(Path::new(".")).to_owned())
}

/// `words` are a history's name and range. A range's own start comes before any pin.
pub fn in_history(
    args: &Args,
    words: &[String],
    queue: &Queue,
    outputs: &[Output],
) -> Result<Option<Outlook>> {
    let is_prose = |output: &Output| matches!(output.format, Format::Text | Format::Markdown);
    if args.review.used_by.is_empty() || args.review.notes || !outputs.iter().any(is_prose) {
        return Ok(None);
    }
    let has_start = words.get(1).is_some_and(|range| !range.starts_with(".."));
    let pins = (!has_start).then(|| Pins::find(None, &args.installed.folder()).ok()).flatten();
    Ok(Search::new(args.options()?)?.in_history(queue, pins.as_ref()))
}
