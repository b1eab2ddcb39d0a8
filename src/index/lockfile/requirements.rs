//! Requirements files, as pip reads them.

use std::path::{Path, PathBuf};

use super::file::{is_named_file, read_text, unreadable};
use super::lines::line_of;
use super::options;
use super::package::{LockedPackage, LockedWheel, Places, hashes_in, located};
use super::source::Source;
use crate::error::{Error, Result};
use crate::packaging::{Requirement, WheelName, is_project_name, normalize_name};
use crate::text::cut;
use crate::text::redact::redact_path;

/// Bytes of a bad line that its error shows.
const LONGEST_QUOTE: usize = 80;
const OWN_FOLDER: &str = "an include is found from its file's folder, so check the old revision out with `git worktree add`";

#[derive(Default)]
struct Reader {
    packages: Vec<LockedPackage>,
    /// The entries of `-c` files.
    constraints: Vec<LockedPackage>,
    places: Places,
    /// The extra indexes and `--find-links` places, as they were written.
    further_places: Vec<String>,
    /// The names after `--no-binary` and `--only-binary`, in order, each with whether it is the first.
    formats: Vec<(String, bool)>,
    /// The real path of each included file, so that files which include each other are read once.
    included: Vec<(PathBuf, Role)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Requirements,
    Constraints,
}

pub fn read(path: &Path, text: &str) -> Result<Vec<LockedPackage>> {
    let Reader { mut packages, constraints, places, further_places, formats, .. } =
        Reader::of(path, text)?;
    constrain(&mut packages, constraints);
    let index = if places.no_index { Some("no index") } else { places.index.as_deref() };
    let source = Source::indexes(index, &further_places);
    for package in &mut packages {
        let last = |name: &str| formats.iter().rfind(|(it, _)| it == name || it == ":none:");
        let format = last(&package.name).or(last(":all:"));
        package.is_built_from_source = format.is_some_and(|(it, no)| *no && it != ":none:");
        package.places = places.clone();
        package.source.get_or_insert_with(|| source.clone());
    }
    Ok(packages)
}

/// The real path of each file that `-r` and `-c` lead to.
pub fn included_files(path: &Path, text: &str) -> Result<Vec<PathBuf>> {
    Ok(Reader::of(path, text)?.included.into_iter().map(|(file, _)| file).collect())
}

/// A pin takes the place of an unpinned requirement. It counts without one too, since another
/// package may require it. A constraint that is only a range pins nothing.
fn constrain(packages: &mut Vec<LockedPackage>, constraints: Vec<LockedPackage>) {
    let is_pinned = |it: &LockedPackage| it.version.is_some() || it.source.is_some();
    for mut pin in constraints.into_iter().filter(is_pinned) {
        for open in packages.extract_if(.., |it| it.name == pin.name && !is_pinned(it)) {
            pin.edges.extras.extend(open.edges.extras);
            pin.hashes.extend(open.hashes);
        }
        let agrees = |it: &&mut LockedPackage| {
            it.name == pin.name
                && pin.source.is_none()
                && (it.source.is_some() || it.version == pin.version)
        };
        match packages.iter_mut().find(agrees) {
            Some(same) if same.hashes.is_empty() && same.source.is_none() => {
                same.hashes = pin.hashes
            }
            Some(_) => {}
            None => packages.push(pin),
        }
    }
}

impl Reader {
    fn of(path: &Path, text: &str) -> Result<Self> {
        let mut reader = Self::default();
        reader.included.extend(path.canonicalize().map(|real| (real, Role::Requirements)));
        let own = reader.included.len();
        reader.file(path, text, Role::Requirements)?;
        reader.included.drain(..own);
        Ok(reader)
    }

    fn entries(&mut self, role: Role) -> &mut Vec<LockedPackage> {
        match role {
            Role::Requirements => &mut self.packages,
            Role::Constraints => &mut self.constraints,
        }
    }

    fn file(&mut self, path: &Path, text: &str, role: Role) -> Result<()> {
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
                let (whole, next) = (std::mem::take(&mut joined), self.entries(role).len());
                self.line(whole.trim(), path, role, place)?;
                // Those of an included file have their own lines.
                for package in self.entries(role)[next..].iter_mut().filter(|it| it.line.is_none())
                {
                    package.line = line_of(path, first_line);
                }
                first_line = number + 1;
                if !whole.trim().is_empty() || remark.is_none() {
                    annotated = Some(next);
                }
                if let Some(remark) = remark
                    && let Some(at) = annotated
                    && let [package] = &mut self.entries(role)[at..]
                {
                    package.edges.read_comment(remark);
                }
            }
        }
        Ok(())
    }

    fn line(
        &mut self,
        line: &str,
        path: &Path,
        role: Role,
        place: impl Fn() -> String,
    ) -> Result<()> {
        let (requirement, options) = options::split(line);
        let options = options::parse(options).map_err(|cause| {
            let hint = "correct it; pip refuses this line too";
            Error::input(format!("{} {cause}", place()), hint)
        })?;
        if requirement.is_empty() {
            return options
                .iter()
                .try_for_each(|(option, argument)| self.option(option, argument, path, &place));
        }
        let Some(mut package) = package(requirement) else {
            let quote = cut::middle(&redact_path(line), LONGEST_QUOTE);
            let message = format!("{} is no requirement: {quote}", place());
            return Err(Error::input(message, "write NAME==VERSION"));
        };
        let hashes = options.iter().filter(|(option, _)| *option == "--hash");
        package.hashes.extend(hashes.map(|(_, hash)| hash.to_lowercase()));
        package.edges.extras = Requirement::parse(requirement).extras;
        self.entries(role).push(package);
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
            "--requirement" => self.include(argument, path, Role::Requirements, &place())?,
            "--constraint" if argument.contains("://") => {
                // Its pins are unknown, but another URL is a change.
                self.packages.push(unnamed(argument, "a constraints file that is not fetched:"));
            }
            "--constraint" => self.include(argument, path, Role::Constraints, &place())?,
            "--index-url" | "--pypi-url" => self.places.index = Some(argument.to_owned()),
            "--extra-index-url" => {
                self.places.extra_indexes.push(argument.to_owned());
                self.further_places.push(argument.to_owned());
            }
            "--find-links" => {
                self.places.find_links.push(located(argument, folder));
                self.further_places.push(argument.to_owned());
            }
            "--no-index" => self.places.no_index = true,
            "--no-binary" | "--only-binary" => {
                let names = argument.split(',').map(normalize_name);
                self.formats.extend(names.map(|name| (name, option == "--no-binary")));
            }
            "--editable" => self.packages.push(unnamed(argument, "an editable install of")),
            // The other options add no package.
            _ => {}
        }
        Ok(())
    }

    fn include(&mut self, name: &str, path: &Path, role: Role, place: &str) -> Result<()> {
        let refusal = |message| Err(Error::input(message, OWN_FOLDER));
        if name.contains("://") {
            let message = format!("{place} includes {}, which is not fetched", redact_path(name));
            return Err(Error::input(message, "download it, and include that file"));
        }
        if !is_named_file(path) {
            return refusal(format!(
                "{place} includes {}, but a pipe has no folder",
                redact_path(name)
            ));
        }
        let file = path.parent().unwrap_or(Path::new("")).join(name);
        let not_read = |error: Error| {
            Error::new(error.kind(), format!("{error}; {place} includes it"), OWN_FOLDER)
        };
        let real = file.canonicalize().map_err(|error| not_read(unreadable(&file, &error)))?;
        if !real.is_file() {
            return refusal(format!("{} is no regular file; {place} includes it", file.display()));
        }
        if self.included.contains(&(real.clone(), role)) {
            return Ok(());
        }
        self.included.push((real, role));
        self.file(&file, &read_text(&file).map_err(not_read)?, role)
    }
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
    let shown = source.shown.clone();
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
    LockedPackage { name: egg.unwrap_or(shown), obstacle, ..package }
}
