//! `[tool.whldiff]`: finds a project's settings, and puts them under the flags.

use std::path::{Path, PathBuf};

use super::args::Args;
use super::config_file::Config;
use super::{messages, values};
use crate::error::{Error, Result};
use crate::index::Origin;
use crate::options::{Gate, Section};
use crate::render::Format;

const FILE_NAME: &str = "pyproject.toml";

/// The arguments with the settings added, and every allow file read.
pub fn settle(mut args: Args) -> Result<Args> {
    let compares_nothing = args.print_schema
        || args.list_rules
        || args.completions.is_some()
        || args.index.cache_info
        || args.index.clear_cache;
    if compares_nothing {
        return Ok(args);
    }
    args.review.read_allow_flags()?;
    if let Some(config) = find(&args)? {
        args.review.settings_files.push(config.file.clone());
        apply(config, &mut args)?;
    }
    if args.review.used_by.is_empty() {
        let user = super::outdated::default_user(&args);
        args.review.used_by.extend(user);
    }
    Ok(args)
}

fn find(args: &Args) -> Result<Option<Config>> {
    if args.review.no_config {
        return Ok(None);
    }
    if let Some(file) = &args.review.config {
        let missing = || {
            let message = format!("{} has no [tool.whldiff]", file.display());
            Error::usage(message, "put the settings under that heading")
        };
        return Config::parse(file, &read(file)?)?.ok_or_else(missing).map(Some);
    }
    let Ok(start) = std::env::current_dir() else { return Ok(None) };
    // Messages name the file as the user would, from the current folder.
    let mut way_up = PathBuf::new();
    for folder in start.ancestors() {
        let file = way_up.join(FILE_NAME);
        if file.is_file()
            && let Some(config) = found_in(&file, args)?
        {
            return Ok(Some(config));
        }
        if folder.join(".git").exists() {
            break;
        }
        way_up.push("..");
    }
    Ok(None)
}

/// Nobody named this file, so only a fault in settings that apply is an error.
fn found_in(file: &Path, args: &Args) -> Result<Option<Config>> {
    let text = match read(file) {
        Ok(text) => text,
        Err(error) => {
            messages::warning(&format!("{error}; any settings in it are not used"));
            return Ok(None);
        }
    };
    let config = Config::parse(file, &text);
    if args.series.is_batch() {
        if !matches!(config, Ok(None)) {
            let file = file.display();
            messages::warning(&format!(
                "the settings in {file} are not used, as a line of --batch could compare its folder; choose with --config {file} or --no-config"
            ));
        }
        return Ok(None);
    }
    Ok(config?.map(|config| Config { is_compared: is_in_a_side(file, args), ..config }))
}

fn is_in_a_side(file: &Path, args: &Args) -> bool {
    // The file can be a link, into a side or out of one.
    let places = [file.canonicalize(), file.with_file_name(".").canonicalize()];
    args.inputs.iter().any(|input| {
        let side = match Origin::parse(input) {
            Ok(Some(Origin::Path(path))) => path,
            _ => PathBuf::from(input),
        };
        side.canonicalize()
            .is_ok_and(|side| places.iter().flatten().any(|place| place.starts_with(&side)))
    })
}

fn read(file: &Path) -> Result<String> {
    let bytes = std::fs::read(file).map_err(|error| {
        let message = format!("{} cannot be read: {error}", file.display());
        Error::usage(message, "check the path after --config")
    })?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn apply(config: Config, args: &mut Args) -> Result<()> {
    let file = config.file.display().to_string();
    let folder = config.file.parent().unwrap_or(Path::new(""));
    if args.review.fail_on.is_empty() && !args.exit_code && !config.fail_on.is_empty() {
        if is_only_a_look(args) {
            let message = format!("a list of files or a patch doesn't check the gates of {file}");
            messages::note("note", &message);
        } else {
            args.review.fail_on = config.fail_on;
            args.review.gates_from = Some(file.clone());
        }
    }
    if args.review.used_by.is_empty() && has_use_for_users(args) {
        for path in &config.used_by {
            let path = folder.join(path);
            if !path.exists() {
                let message =
                    format!("{file}: `used-by` names {}, which doesn't exist", path.display());
                return Err(Error::usage(message, "write it relative to that file"));
            }
            args.review.used_by.push(path);
        }
    }
    let flagged = std::mem::take(&mut args.review.allowed);
    for entry in &config.allow {
        args.review.add_allowed(entry, folder, &file)?;
    }
    if config.is_compared {
        args.review.self_allowed = std::mem::take(&mut args.review.allowed);
    }
    args.review.allowed.extend(flagged);
    for glob in config.private {
        if !args.review.private.contains(&glob) {
            args.review.private_from.insert(glob.clone(), file.clone());
            args.review.private.push(glob);
        }
    }
    if !config.is_compared {
        args.exclude.extend(config.exclude);
    } else if !config.exclude.is_empty() {
        messages::warning(&format!(
            "`exclude` in {file} is not used, as a project can't hide its own files; to use it, pass --config {file}"
        ));
    }
    args.max_file_size = args.max_file_size.or(config.max_file_size);
    Ok(())
}

fn formats(args: &Args) -> Vec<Format> {
    let usual = args.default_format();
    let of_file = |file: &PathBuf| match args.format {
        Some(format) if args.output.len() == 1 => format,
        _ => values::format_of(file).unwrap_or(usual),
    };
    if args.output.is_empty() { vec![usual] } else { args.output.iter().map(of_file).collect() }
}

/// Whether the run only lists files or writes a patch, which scripts expect to end as git's do.
fn is_only_a_look(args: &Args) -> bool {
    let is_plain = |format: &Format| match format {
        Format::Text => args.listing().is_some(),
        format => *format == Format::Patch,
    };
    !args.quiet && formats(args).iter().all(is_plain)
}

/// `--used-by` turns a diff into a list of uses. A setting must not do that to every diff.
fn has_use_for_users(args: &Args) -> bool {
    let review = &args.review;
    if review.fail_on.iter().any(|gate| matches!(gate, Gate::Uses(_))) {
        return true;
    }
    let is_report = review.review
        || review.verdict
        || review.sections.contains(&Section::Uses)
        || args.series.is_chosen()
        || args.series.outdated.is_some()
        || formats(args).iter().any(|format| !matches!(format, Format::Text | Format::Patch));
    is_report && !is_only_a_look(args)
}
