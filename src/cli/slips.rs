//! For arguments that have already failed: the command that was probably meant, as the error's hint.
//!
//! A slip that has only one meaning never comes here. `Request::parse` and `values::respell` accept it.

use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, Command, CommandFactory};

use super::args::Args;
use super::values;
use crate::error::Error;
use crate::index::{LATEST, Origin, Request, is_only_a_side, is_range};
use crate::packaging::is_project_name;
use crate::render::Format;
use crate::text::redact::redact_path;
use crate::text::shell::quoted;

/// For inputs that name no pair.
pub fn suggest_form(error: Error, args: &Args) -> Error {
    if args.review.source {
        return error;
    }
    let words = inputs(args);
    with_hint(error, meant_form(&Vec::from_iter(words.iter().map(String::as_str)), args))
}

fn meant_form(words: &[&str], args: &Args) -> Option<String> {
    let command = |words: &[&str]| corrected(args, words, &[]);
    match *words {
        [name, range] if is_project_name(name) && is_range(range) => {
            let history = command(&["--history", name, range]);
            let ends = range.split_once("..").filter(|(from, _)| !from.is_empty());
            let ends = ends.map(|(from, to)| [name, from, if to.is_empty() { LATEST } else { to }]);
            let or_ends = ends.map(|ends| format!("; for the two ends, {}", command(&ends)));
            Some(format!("for each release, run {history}{}", or_ends.unwrap_or_default()))
        }
        ["diff" | "compare", ref rest @ ..] if is_pair(rest) => {
            Some(format!("there are no subcommands; run {}", command(rest)))
        }
        [task @ ("history" | "notes" | "review" | "lock" | "outdated"), ref rest @ ..] => {
            let flag = format!("--{task}");
            Some(format!("there are no subcommands; run {}", command(&[&[&*flag], rest].concat())))
        }
        // As in `--html report.html`.
        [ref pair @ .., file] if is_output(file, args) && is_pair(pair) => {
            Some(format!("to write that file, run {}", command(&[pair, &["-o", file]].concat())))
        }
        [name, side]
            if is_project_name(name) && !Path::new(name).exists() && is_only_a_side(side) =>
        {
            Some(format!(
                "to start from the latest release, run {}",
                command(&[name, LATEST, side])
            ))
        }
        _ => meant_paths(words, args),
    }
}

/// Whether a stray word is named as the report would be. Few members of a wheel are, at its top.
fn is_output(word: &str, args: &Args) -> bool {
    let format = values::format_of(Path::new(word));
    let is_page = matches!(format, Some(Format::Html | Format::Markdown | Format::Csv));
    format.is_some()
        && (args.format == format || (is_page && !word.contains('/') && !Path::new(word).exists()))
}

/// Paths to show are never taken without `--`: a stray word would hide every file from a gate.
fn meant_paths(words: &[&str], args: &Args) -> Option<String> {
    let end = (1..words.len().min(4)).rfind(|&end| is_pair(&words[..end]))?;
    let (pair, paths) = words.split_at(end);
    let is_side = |word: &str| matches!(Origin::parse(word.as_ref()), Ok(Some(_)));
    // Until both sides are named, a plain word is more likely a mistyped version.
    let has_both_sides = end == 3 || (end == 2 && is_side(pair[0]));
    let is_path = |word: &&str| {
        !is_only_a_side(word)
            && !word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
            && (has_both_sides || word.contains(['/', '.']))
    };
    if !paths.iter().all(is_path) {
        return None;
    }
    // With a user, `--` would leave these files unchecked and pass.
    let is_local = |word: &&str| Path::new(word).exists();
    if args.review.choices().has_users && paths.iter().all(is_local) {
        let more = paths.iter().flat_map(|path| ["--used-by", path]);
        let command = corrected(args, &Vec::from_iter(pair.iter().copied().chain(more)), &[]);
        return Some(format!("each path of your code needs its own --used-by: run {command}"));
    }
    let mut hint = format!("paths to show go after `--`: run {}", corrected(args, pair, paths));
    if let ([name, old], [folder]) = (pair, paths)
        && !has_both_sides
        && Path::new(folder).is_dir()
    {
        let command = corrected(args, &[name, old, &format!("./{folder}")], &[]);
        hint += &format!("; to compare with that folder, {command}");
    }
    if let (true, [folder]) = (has_both_sides, paths)
        && is_local(folder)
    {
        let command = corrected(args, &[pair, &["--used-by", folder]].concat(), &[]);
        hint += &format!("; if that is your code, {command}");
    }
    Some(hint)
}

/// For inputs that failed as one pair. Only then is a name a clue, since content decides what opens.
pub fn suggest_lock(error: Error, args: &Args) -> Error {
    let is_lock = |word: &str| Path::new(word).is_file() && is_named_as_lock(Path::new(word));
    // Such as `<(git show main:uv.lock)`, which can't be typed again from its path.
    let is_pipe =
        |word: &str| Path::new(word).metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
    let two = |command: &str| format!("for two lock or requirements files, run {command}");
    let hint = match &inputs(args)[..] {
        [lock] if is_lock(lock) => {
            let command = corrected(args, &["--outdated", lock], &[]);
            Some(format!("to see what a lock can upgrade to, run {command}"))
        }
        [old, new] if is_lock(old) && is_lock(new) => {
            Some(two(&corrected(args, &["--lock", old, new], &[])))
        }
        [old, new] if (is_lock(old) && is_pipe(new)) || (is_pipe(old) && is_lock(new)) => {
            Some(two("`whldiff --lock OLD NEW`"))
        }
        _ => None,
    };
    with_hint(error, hint)
}

pub fn is_named_as_lock(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["lock", "txt", "toml", "in"].iter().any(|it| end == *it))
}

/// For what `--outdated` was given and could not read as a lock.
pub fn suggest_outdated(error: Error, path: &Path, args: &Args) -> Error {
    let word = path.to_string_lossy();
    let command = |words: &[&str]| corrected(args, words, &[]);
    let is_code = path.is_dir() || path.extension().is_some_and(|end| end == "py" || end == "whl");
    let hint = if ["pyproject.toml", "setup.py", "setup.cfg"].iter().any(|it| path.ends_with(it)) {
        let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new(".")).to_string_lossy();
        Some(format!("for that project's lock, run {}", command(&["--outdated", &folder])))
    } else if is_code
        && path.exists()
        && Path::new(".").canonicalize().ok() != path.canonicalize().ok()
    {
        let command = command(&["--outdated", "--used-by", &word]);
        Some(format!(
            "--outdated takes a lock or an environment; if this is your code, run {command}"
        ))
    } else if !path.exists() && is_project_name(&word) && path.extension().is_none() {
        Some(format!("for one package's releases, run {}", command(&["--history", &word])))
    } else {
        None
    };
    with_hint(error, hint)
}

fn with_hint(error: Error, hint: Option<String>) -> Error {
    match hint {
        Some(hint) => Error::new(error.kind(), error.to_string(), hint),
        None => error,
    }
}

fn inputs(args: &Args) -> Vec<String> {
    args.inputs.iter().map(|word| word.to_string_lossy().into_owned()).collect()
}

fn is_pair(words: &[&str]) -> bool {
    Request::parse(&Vec::from_iter(words.iter().map(OsString::from))).is_ok()
}

/// The command as typed, with other inputs and perhaps more paths to show, ready to paste.
fn corrected(args: &Args, inputs: &[&str], more_paths: &[&str]) -> String {
    let flags = typed_flags();
    let paths = Vec::from_iter(more_paths.iter().copied().chain(args.paths.iter().map(|it| &**it)));
    let words = inputs.iter().copied().chain(flags.iter().map(|flag| &**flag));
    let words = words.chain((!paths.is_empty()).then_some("--")).chain(paths);
    format!("`whldiff {}`", Vec::from_iter(words.map(shown)).join(" "))
}

/// A URL that could hold a password or a token is left for the user to fill in.
fn shown(word: &str) -> String {
    if !word.contains(':') || redact_path(word) == word {
        return quoted(word);
    }
    match word.split_once('=') {
        Some((flag, _)) if flag.starts_with("--") => format!("{flag}=URL"),
        _ if word.starts_with('-') => format!("{}URL", String::from_iter(word.chars().take(2))),
        _ => "URL".to_owned(),
    }
}

/// Each flag with its value, except `--outdated`, which stands for inputs.
fn typed_flags() -> Vec<String> {
    let mut command = Args::command();
    command.build();
    let typed = values::respell(std::env::args_os().skip(1));
    let mut typed = typed.iter().map(|word| word.to_string_lossy().into_owned());
    let mut flags = Vec::new();
    while let Some(word) = typed.next().filter(|word| word != "--") {
        if word.starts_with('-') && word != "-" && !word.starts_with("--outdated") {
            let value = awaits_value(&command, &word).then(|| typed.next()).flatten();
            flags.extend([word].into_iter().chain(value));
        }
    }
    flags
}

/// Whether the next word is this flag's value, as after `-o` or `-wo`, but not `-ofile`.
fn awaits_value(command: &Command, word: &str) -> bool {
    let takes_value = |flag: &&Arg| flag.get_action().takes_values();
    let flags = || command.get_arguments().filter(takes_value);
    let flag = match word.strip_prefix("--") {
        Some(long) => flags().find(|flag| flag.get_long() == Some(long)),
        None => {
            let of_letter =
                |(at, letter)| Some((at, flags().find(|it| it.get_short() == Some(letter))?));
            let first = word.char_indices().find_map(of_letter);
            first.filter(|(at, _)| at + 1 == word.len()).map(|(_, flag)| flag)
        }
    };
    flag.is_some_and(|flag| !flag.is_require_equals_set())
}
