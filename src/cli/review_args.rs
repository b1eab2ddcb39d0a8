//! The flags that choose the analysis and what it may fail on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::values::{self, one_of};
use crate::checks::gates::allow;
use crate::engine::Choices;
use crate::error::{Error, Result};
use crate::options::{Gate, Section};

/// Notes have fixed contents, and are about the releases of one project.
const NOT_WITH_NOTES: [&str; 13] = [
    "review",
    "verdict",
    "sections",
    "object",
    "code_only",
    "rows",
    "used_by",
    "dependents",
    "source",
    "lock",
    "batch",
    "built",
    "outdated",
];

#[derive(Debug, clap::Args)]
pub struct ReviewArgs {
    /// Show a verdict and every section, with --fold and --deep; the default for HTML and Markdown
    #[arg(long)]
    pub review: bool,

    /// Show the review without its rewrites, files and hunks; for many pairs, after their table
    #[arg(long)]
    pub verdict: bool,

    /// Write release notes for the package's users, as Markdown; with --history, for each release
    #[arg(long, conflicts_with_all = NOT_WITH_NOTES)]
    pub notes: bool,

    /// The version that a checkout will be released as, or that of a new side that states none
    #[arg(long, value_name = "VERSION", conflicts_with_all = ["lock", "history", "batch", "built", "source"])]
    pub next_version: Option<pep440_rs::Version>,

    /// Check the wheel of NAME [VERSION] against its sdist, and show the findings
    #[arg(long, conflicts_with_all = ["lock", "history", "batch"])]
    pub source: bool,

    /// Show the lines of this code that the upgrade breaks: a file, a folder or a wheel; repeatable
    #[arg(long, value_name = "PATH")]
    pub used_by: Vec<PathBuf>,

    /// With --lock, do the same for the locked packages, as far as your imports load them
    #[arg(long)]
    pub dependents: bool,

    /// The parts of the report to show, joined by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = one_of(values::SECTIONS))]
    pub sections: Vec<Section>,

    /// Leave repeated edits, layout and moved code out of the hunks, and list them once
    #[arg(long, overrides_with = "no_fold")]
    pub fold: bool,

    /// As --fold, and also leave out what changes only comments, docstrings or annotations
    #[arg(long, overrides_with = "no_fold")]
    pub code_only: bool,

    /// Show only this function, class or module, whole: a dotted name, where * is any text; repeatable
    #[arg(long, value_name = "NAME", value_parser = values::dotted_glob)]
    pub object: Vec<String>,

    /// Show every changed line
    #[arg(long)]
    no_fold: bool,

    /// Look inside gzip members, one-line JSON, UTF-16 text and native libraries
    #[arg(long, overrides_with = "no_deep")]
    deep: bool,

    /// Diff every file as it is stored
    #[arg(long)]
    no_deep: bool,

    /// Exit with 1 if any of these gates trips; see Gates below
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = one_of(values::GATES))]
    pub fail_on: Vec<Gate>,

    /// An id that trips no gate, where * is any text, or @FILE with one exact id on each line
    #[arg(long, value_name = "ID")]
    allow: Vec<String>,

    /// A dotted name that is not API, such as pkg.internal or *.tests; repeatable
    #[arg(long, value_name = "GLOB", value_parser = values::dotted_glob)]
    pub private: Vec<String>,

    /// Take settings from [tool.whldiff] in FILE [default: the nearest pyproject.toml]
    #[arg(long, value_name = "FILE", overrides_with = "no_config")]
    pub config: Option<PathBuf>,

    /// Take no settings from any file
    #[arg(long)]
    pub no_config: bool,

    /// Each entry of the allow list, with where it was written.
    #[arg(skip)]
    pub allowed: BTreeMap<String, String>,

    /// The same for the settings of a project that is itself compared.
    #[arg(skip)]
    pub self_allowed: BTreeMap<String, String>,

    /// The private names that only the settings gave, with their file.
    #[arg(skip)]
    pub private_from: BTreeMap<String, String>,

    /// The settings and allow files that were read.
    #[arg(skip)]
    pub settings_files: Vec<PathBuf>,

    /// The file that chose the gates, if no flag did.
    #[arg(skip)]
    pub gates_from: Option<String>,
}

impl ReviewArgs {
    pub fn choices(&self) -> Choices {
        Choices {
            review: self.review,
            verdict: self.verdict,
            sections: self.sections.clone(),
            fold: values::first_set([(self.fold || self.code_only, true), (self.no_fold, false)]),
            deep: values::first_set([(self.deep, true), (self.no_deep, false)]),
            has_users: !self.used_by.is_empty() || self.dependents,
            has_objects: !self.object.is_empty(),
            checks_source: self.source,
            ..Choices::default()
        }
    }

    /// A flag that asks for more than a plain diff.
    pub fn analysis_flag(&self) -> Option<&'static str> {
        let analyses =
            self.sections.iter().any(|section| !matches!(section, Section::Files | Section::Hunks));
        values::first_set([
            (self.fold, "--fold"),
            (self.code_only, "--code-only"),
            (!self.object.is_empty(), "--object"),
            (self.deep, "--deep"),
            (self.review, "--review"),
            (self.verdict, "--verdict"),
            (self.notes, "--notes"),
            (!self.used_by.is_empty(), "--used-by"),
            (self.dependents, "--dependents"),
            (analyses, "--sections"),
        ])
    }

    pub fn read_allow_flags(&mut self) -> Result<()> {
        for value in std::mem::take(&mut self.allow) {
            self.add_allowed(&value, Path::new(""), "--allow")?;
        }
        Ok(())
    }

    /// Adds one entry, or those of an `@FILE`, which is relative to `folder`.
    pub fn add_allowed(&mut self, value: &str, folder: &Path, origin: &str) -> Result<()> {
        let Some(file) = value.strip_prefix('@') else {
            // A script's empty variable allows nothing, and is not stale.
            if !value.trim().is_empty() {
                self.allowed.insert(value.trim().to_owned(), origin.to_owned());
            }
            return Ok(());
        };
        let file = folder.join(file);
        let bytes = std::fs::read(&file).map_err(|error| {
            let place =
                if origin == "--allow" { "--allow @".to_owned() } else { format!("@ in {origin}") };
            Error::usage(
                format!("{} cannot be read: {error}", file.display()),
                format!("check the path after {place}"),
            )
        })?;
        for id in ids_in(&encoding_rs::UTF_8.decode(&bytes).0) {
            self.allowed.insert(allow::entry_for_line(&id), file.display().to_string());
        }
        self.settings_files.push(file);
        Ok(())
    }
}

/// The ids of an allow file: one on each line, with `#` comments.
fn ids_in(text: &str) -> Vec<String> {
    let mut ids = Vec::new();
    for line in text.split(['\n', '\r']) {
        let id = line.split(" #").next().unwrap_or_default().trim();
        if !id.is_empty() && !id.starts_with('#') {
            ids.push(id.to_owned());
        }
    }
    ids
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_allow_file_has_comments_and_any_line_ending() {
        let text = "# why\r\n a:b  # why\r\n\n\t# indented\rc:d#e";
        assert_eq!(super::ids_in(text), ["a:b", "c:d#e"]);
    }
}
