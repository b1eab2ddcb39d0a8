//! Requirements files, as pip reads them.

use std::path::{Path, PathBuf};

use super::file::read_text;
use super::package::{LockedPackage, Places, located};
use crate::error::{Error, ErrorKind, Result};
use crate::packaging::{Requirement, WheelName, is_project_name, normalize_name};
use crate::text::redact::redact;

#[derive(Default)]
struct Reader {
    packages: Vec<LockedPackage>,
    places: Places,
    /// So that files which include each other are read once.
    seen: Vec<PathBuf>,
}

pub fn read(path: &Path, text: &str) -> Result<Vec<LockedPackage>> {
    let mut reader = Reader::default();
    reader.file(path, text)?;
    Ok(reader
        .packages
        .into_iter()
        .map(|package| LockedPackage { places: reader.places.clone(), ..package })
        .collect())
}

impl Reader {
    fn file(&mut self, path: &Path, text: &str) -> Result<()> {
        if let Ok(path) = path.canonicalize() {
            self.seen.push(path);
        }
        let mut joined = String::new();
        for (line, number) in text.lines().chain([""]).zip(1..) {
            let comment = line
                .match_indices('#')
                .find(|&(at, _)| at == 0 || line[..at].ends_with(char::is_whitespace));
            let line = line[..comment.map_or(line.len(), |(at, _)| at)].trim_end();
            joined += line.strip_suffix('\\').unwrap_or(line);
            if !line.ends_with('\\') {
                let place = || format!("line {number} of {}", path.display());
                self.line(std::mem::take(&mut joined).trim(), path, place)?;
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &str, path: &Path, place: impl Fn() -> String) -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let (option, value) = match line.strip_prefix("--") {
            Some(_) => {
                line.split_once(|c: char| c == '=' || c.is_whitespace()).unwrap_or((line, ""))
            }
            None if line.starts_with('-') => line.split_at_checked(2).unwrap_or((line, "")),
            None => ("", line),
        };
        let argument = value.trim().trim_matches(['"', '\'']);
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
            "-i" | "--index-url" => self.places.index = Some(argument.to_owned()),
            "--extra-index-url" => self.places.extra_indexes.push(argument.to_owned()),
            "-f" | "--find-links" => self.places.find_links.push(located(argument, folder)),
            "-e" | "--editable" => self.packages.push(unnamed(argument, "an editable install of")),
            "" if !line.is_empty() => {
                let invalid = || {
                    Error::new(
                        ErrorKind::Input,
                        format!("{} is no requirement: {:.80}", place(), redact(line)),
                        "write NAME==VERSION",
                    )
                };
                self.packages.push(package(line).ok_or_else(invalid)?);
            }
            // Constraints and the other options add no package.
            _ => {}
        }
        Ok(())
    }
}

/// `None` if the line is no requirement.
fn package(line: &str) -> Option<LockedPackage> {
    let first_option =
        line.match_indices("--").find(|&(at, _)| line[..at].ends_with(char::is_whitespace));
    let (text, options) = line.split_at(first_option.map_or(line.len(), |(at, _)| at));
    let hashes = options
        .split(|c: char| c == '=' || c.is_whitespace())
        .filter_map(|word| word.strip_prefix("sha256:"));
    Some(LockedPackage {
        sha256: hashes.map(str::to_lowercase).collect(),
        ..without_options(text)?
    })
}

fn without_options(text: &str) -> Option<LockedPackage> {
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
    Some(LockedPackage { name, obstacle, is_unpinned: true, ..LockedPackage::default() })
}

/// A path or URL, which names its project only if it is a wheel or has `#egg=`.
fn unnamed(place: &str, how: &str) -> LockedPackage {
    let filename = place
        .split(['#', '?'])
        .next()
        .unwrap_or_default()
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    if let Some(wheel) = WheelName::parse(&filename.replace("%2B", "+")) {
        return LockedPackage {
            name: wheel.name,
            version: Some(wheel.version),
            wheel_urls: vec![place.to_owned()],
            ..LockedPackage::default()
        };
    }
    let egg = place
        .split_once("#egg=")
        .map(|(_, rest)| normalize_name(rest.split(['&', '[']).next().unwrap_or_default()));
    LockedPackage {
        name: egg.unwrap_or_else(|| redact(place)),
        obstacle: Some(format!("{how} {}", redact(place))),
        ..LockedPackage::default()
    }
}
