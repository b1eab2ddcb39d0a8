//! Paths, `--exclude` and `--diff-filter`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::error::{Error, Result};
use crate::options::Options;
use crate::pair::Pair;
use crate::report::{Problem, Status};
use crate::sides::snapshot::Snapshot;

pub struct PathFilter {
    paths: Vec<(String, GlobSet)>,
    excluded: Vec<GlobSet>,
}

impl PathFilter {
    pub fn new(options: &Options) -> Result<Self> {
        // A path that is no glob can still be a file's name, and gets a warning if it isn't.
        let path = |path: &String| {
            Ok((
                path.clone(),
                globs(path, false).or_else(|_| globs(&globset::escape(path), false))?,
            ))
        };
        // As in .gitignore, a pattern without a slash inside it applies in every folder.
        let exclusion = |glob: &String| globs(glob, !glob.trim_end_matches('/').contains('/'));
        Ok(Self {
            paths: options.paths.iter().map(path).collect::<Result<_>>()?,
            excluded: options.exclude.iter().map(exclusion).collect::<Result<_>>()?,
        })
    }

    /// Whether a file is shown: some name of it must be asked for and not excluded.
    pub fn admits<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> bool {
        names.into_iter().any(|name| {
            (self.paths.is_empty() || self.paths.iter().any(|(_, globs)| globs.is_match(name)))
                && !self.excluded.iter().any(|globs| globs.is_match(name))
        })
    }

    /// A mistyped path would otherwise look like "no changes".
    pub fn unmatched_paths(&self, snapshots: Pair<&Snapshot>) -> impl Iterator<Item = Problem> {
        let entries = move || snapshots.into_iter().flat_map(|snapshot| &snapshot.entries);
        let unmatched = self
            .paths
            .iter()
            .filter(move |(_, globs)| !entries().any(|entry| globs.is_match(&entry.name)));
        unmatched.map(|(path, _)| {
            Problem::new("unmatched-path", format!("{path} matches no file in either wheel"))
        })
    }
}

/// Git's letters: capitals name the statuses to show, and small letters those to leave out.
pub struct StatusFilter(String);

impl StatusFilter {
    pub fn new(letters: &str) -> Result<Self> {
        // No file of a wheel has one of git's other statuses, but scripts name them.
        match letters.chars().find(|letter| !"ADMRBCTUX".contains(letter.to_ascii_uppercase())) {
            None => Ok(Self(letters.to_owned())),
            Some(unknown) => Err(Error::usage(
                format!("{unknown} in --diff-filter={letters} is no status"),
                "use A, D, M or R, or a small letter to leave one out",
            )),
        }
    }

    pub fn admits(&self, status: Status) -> bool {
        let names_some = self.0.contains(|letter: char| letter.is_ascii_uppercase());
        (!names_some || self.0.contains(status.letter()))
            && !self.0.contains(status.letter().to_ascii_lowercase())
    }
}

/// Matches a file or everything in a folder, by its literal name or as a glob. As in a git
/// pathspec, `*` crosses slashes.
fn globs(pattern: &str, in_any_folder: bool) -> Result<GlobSet> {
    let invalid = |error: globset::Error| {
        Error::usage(
            format!("{pattern} is no glob: {}", error.kind()),
            "write a literal [ or { as [[] or [{]",
        )
    };
    let trimmed = match pattern.trim_start_matches("./").trim_end_matches('/') {
        "" | "." => "*",
        trimmed => trimmed,
    };
    let prefix = if in_any_folder { "**/" } else { "" };
    let mut set = GlobSetBuilder::new();
    for spelling in [globset::escape(trimmed), trimmed.to_owned()] {
        for suffix in ["", "/**"] {
            let glob = format!("{prefix}{spelling}{suffix}");
            set.add(GlobBuilder::new(&glob).backslash_escape(false).build().map_err(invalid)?);
        }
    }
    set.build().map_err(invalid)
}
