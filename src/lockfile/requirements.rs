//! Requirements files, as pip reads them.

use std::path::{Path, PathBuf};

use super::file::read_text;
use super::lines::line_of;
use super::package::{LockedPackage, LockedWheel, Places, hashes_in, located};
use super::source::Source;
use crate::error::{Error, ErrorKind, Result};
use crate::packaging::{Requirement, WheelName, is_project_name, normalize_name};
use crate::text::cut;
use crate::text::redact::redact;

/// Bytes of a bad line that its error shows.
const LONGEST_QUOTE: usize = 80;
/// The long options that matter here. As in pip, any start that only one has will do.
const OPTIONS: [&str; 8] = [
    "--requirement",
    "--index-url",
    "--pypi-url",
    "--extra-index-url",
    "--find-links",
    "--no-index",
    "--editable",
    "--hash",
];

#[derive(Default)]
struct Reader {
    packages: Vec<LockedPackage>,
    places: Places,
    /// The extra indexes and `--find-links` places, as they were written.
    further_places: Vec<String>,
    /// So that files which include each other are read once.
    seen: Vec<PathBuf>,
}

pub fn read(path: &Path, text: &str) -> Result<Vec<LockedPackage>> {
    let mut reader = Reader::default();
    reader.file(path, text)?;
    let Reader { mut packages, places, further_places, .. } = reader;
    let index = if places.no_index { Some("no index") } else { places.index.as_deref() };
    let source = Source::indexes(index, &further_places);
    for package in &mut packages {
        package.places = places.clone();
        package.source.get_or_insert_with(|| source.clone());
    }
    Ok(packages)
}

impl Reader {
    fn file(&mut self, path: &Path, text: &str) -> Result<()> {
        if let Ok(path) = path.canonicalize() {
            self.seen.push(path);
        }
        let mut joined = String::new();
        let mut first_line = 1;
        // The package that a comment here is about.
        let mut annotated = None;
        for (line, number) in text.lines().chain([""]).zip(1..) {
            let comment = line
                .match_indices('#')
                .find(|&(at, _)| at == 0 || line[..at].ends_with(char::is_whitespace));
            let remark = comment.map(|(at, _)| &line[at + 1..]);
            let line = line[..comment.map_or(line.len(), |(at, _)| at)].trim_end();
            joined += line.strip_suffix('\\').unwrap_or(line);
            if !line.ends_with('\\') {
                let place = || format!("line {number} of {}", path.display());
                let (whole, next) = (std::mem::take(&mut joined), self.packages.len());
                self.line(whole.trim(), path, place)?;
                // Those of an included file have their own lines.
                for package in self.packages[next..].iter_mut().filter(|it| it.line.is_none()) {
                    package.line = line_of(path, first_line);
                }
                first_line = number + 1;
                if !whole.trim().is_empty() || remark.is_none() {
                    annotated = Some(next);
                }
                if let Some(remark) = remark
                    && let Some(at) = annotated
                    && let [package] = &mut self.packages[at..]
                {
                    package.edges.read_comment(remark);
                }
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &str, path: &Path, place: impl Fn() -> String) -> Result<()> {
        let (requirement, options) = split_options(line);
        if requirement.is_empty() {
            return options
                .iter()
                .try_for_each(|(option, argument)| self.option(option, argument, path, &place));
        }
        let Some(mut package) = package(requirement) else {
            let quote = cut::middle(&redact(line), LONGEST_QUOTE);
            let message = format!("{} is no requirement: {quote}", place());
            return Err(Error::new(ErrorKind::Input, message, "write NAME==VERSION"));
        };
        let hashes = options.iter().filter(|(option, _)| *option == "--hash");
        package.hashes.extend(hashes.map(|(_, hash)| hash.to_lowercase()));
        package.edges.extras = Requirement::parse(requirement).extras;
        self.packages.push(package);
        Ok(())
    }

    fn option(
        &mut self,
        option: &str,
        argument: &str,
        path: &Path,
        place: &dyn Fn() -> String,
    ) -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new(""));
        match option {
            "-r" | "--requirement" => {
                let included = folder.join(argument);
                if !included.canonicalize().is_ok_and(|included| self.seen.contains(&included)) {
                    let unreadable = |error: Error| {
                        Error::new(
                            error.kind(),
                            format!("{error}; {} includes it", place()),
                            "an include is found from its file's folder, so check the old revision out with `git worktree add`",
                        )
                    };
                    self.file(&included, &read_text(&included).map_err(unreadable)?)?;
                }
            }
            "-i" | "--index-url" | "--pypi-url" => self.places.index = Some(argument.to_owned()),
            "--extra-index-url" => {
                self.places.extra_indexes.push(argument.to_owned());
                self.further_places.push(argument.to_owned());
            }
            "-f" | "--find-links" => {
                self.places.find_links.push(located(argument, folder));
                self.further_places.push(argument.to_owned());
            }
            "--no-index" => self.places.no_index = true,
            "-e" | "--editable" => self.packages.push(unnamed(argument, "an editable install of")),
            // Constraints and the other options add no package.
            _ => {}
        }
        Ok(())
    }
}

/// What comes before a line's options, and each option with its argument.
fn split_options(line: &str) -> (&str, Vec<(&str, &str)>) {
    let (mut starts, mut quote, mut previous) = (Vec::new(), None, ' ');
    for (at, c) in line.char_indices() {
        match (c, quote) {
            (_, Some(open)) if c == open => quote = None,
            ('"' | '\'', None) if previous.is_whitespace() || previous == '=' => quote = Some(c),
            // A dash on its own is part of a path, as in `wheels - Copy`.
            ('-', None) if previous.is_whitespace() && !line[at..].starts_with("- ") => {
                starts.push(at)
            }
            _ => {}
        }
        previous = c;
    }
    starts.push(line.len());
    let options = starts.windows(2).map(|ends| option_and_argument(&line[ends[0]..ends[1]]));
    (line[..starts[0]].trim(), options.collect())
}

fn option_and_argument(text: &str) -> (&str, &str) {
    let (mut option, argument) = if text.starts_with("--") {
        text.split_once(|c: char| c == '=' || c.is_whitespace()).unwrap_or((text, ""))
    } else {
        text.split_at_checked(2).unwrap_or((text, ""))
    };
    let meant: Vec<_> = OPTIONS.into_iter().filter(|known| known.starts_with(option)).collect();
    if let [only] = meant[..] {
        option = only;
    }
    (option, argument.trim().trim_matches(['"', '\'']))
}

/// `None` if the text is no requirement.
fn package(text: &str) -> Option<LockedPackage> {
    let Requirement { name, constraint, .. } = Requirement::parse(text);
    let constraint: String = constraint.split_whitespace().collect();
    let is_named = is_project_name(&name)
        && (constraint.is_empty() || constraint.starts_with(['=', '<', '>', '~', '!', '@']));
    if is_named && let Some(url) = constraint.strip_prefix('@') {
        return Some(LockedPackage { name, ..unnamed(url, "installed from") });
    }
    let is_path = text.contains(['/', '\\']) || text.starts_with('.');
    if text.trim().ends_with(".whl") || (!is_named && is_path) {
        return Some(unnamed(text.trim(), "installed from"));
    }
    if !is_named {
        return None;
    }
    if let Some(version) = constraint.strip_prefix("==")
        && !version.contains([',', '*'])
    {
        let version = Some(version.trim_start_matches('=').to_owned());
        return Some(LockedPackage { name, version, ..LockedPackage::default() });
    }
    let obstacle = Some(format!("not pinned to one version: {name}{constraint}"));
    Some(LockedPackage { name, obstacle, ..LockedPackage::default() })
}

/// A path or URL, which names its project only if it is a wheel or has `#egg=`.
fn unnamed(place: &str, how: &str) -> LockedPackage {
    let source = Source::direct(place, None, None);
    let obstacle = Some(format!("{how} {}", source.shown));
    let package = LockedPackage {
        source: Some(source),
        hashes: hashes_in(place),
        ..LockedPackage::default()
    };
    if let Some(wheel) = LockedWheel::at(place)
        && let Some(WheelName { name, version, .. }) = WheelName::parse(&wheel.filename)
    {
        return LockedPackage { name, version: Some(version), wheels: vec![wheel], ..package };
    }
    let egg = place
        .split_once("#egg=")
        .map(|(_, rest)| normalize_name(rest.split(['&', '[']).next().unwrap_or_default()));
    LockedPackage { name: egg.unwrap_or_else(|| redact(place)), obstacle, ..package }
}
