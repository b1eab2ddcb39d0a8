//! The flags that choose the analysis and what it may fail on.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::values::{self, one_of};
use crate::engine::Choices;
use crate::error::{Error, ErrorKind, Result};
use crate::options::{Gate, Section};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Review")]
pub struct ReviewArgs {
    /// Show a verdict and every section, with --fold and --deep; the default for HTML and Markdown
    #[arg(long)]
    pub review: bool,

    /// Show the review without its rewrites, files and hunks; for many pairs, after their table
    #[arg(long)]
    pub verdict: bool,

    /// Check the wheel of NAME [VERSION] against its sdist, and show the findings
    #[arg(long, conflicts_with_all = ["lock", "history", "batch"])]
    pub source: bool,

    /// Show the lines of this code that the upgrade breaks: a file, a folder or a wheel; repeatable
    #[arg(long, value_name = "PATH")]
    pub used_by: Vec<PathBuf>,

    /// With --lock, do the same for each locked package that requires a changed one
    #[arg(long)]
    pub dependents: bool,

    /// The parts of the report to show, joined by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = one_of(values::SECTIONS))]
    pub sections: Vec<Section>,

    /// List each repeated edit once, and leave the lines that it explains out of the hunks
    #[arg(long, overrides_with = "no_fold")]
    pub fold: bool,

    /// Show every changed line
    #[arg(long)]
    no_fold: bool,

    /// Look inside gzip members, one-line JSON, UTF-16 text and native libraries
    #[arg(long, overrides_with = "no_deep")]
    deep: bool,

    /// Diff every file as it is stored
    #[arg(long)]
    no_deep: bool,

    /// Exit with 1 if any of these gates trips
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = one_of(values::GATES))]
    pub fail_on: Vec<Gate>,

    /// An id that trips no gate, or @FILE with one on each line
    #[arg(long, value_name = "ID")]
    allow: Vec<String>,
}

impl ReviewArgs {
    pub fn choices(&self) -> Choices {
        Choices {
            review: self.review,
            verdict: self.verdict,
            sections: self.sections.clone(),
            fold: values::first_set([(self.fold, true), (self.no_fold, false)]),
            deep: values::first_set([(self.deep, true), (self.no_deep, false)]),
            has_users: !self.used_by.is_empty() || self.dependents,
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
            (self.deep, "--deep"),
            (self.review, "--review"),
            (self.verdict, "--verdict"),
            (!self.used_by.is_empty(), "--used-by"),
            (self.dependents, "--dependents"),
            (analyses, "--sections"),
        ])
    }

    pub fn allowed(&self) -> Result<BTreeSet<String>> {
        let mut ids = BTreeSet::new();
        for value in &self.allow {
            let Some(file) = value.strip_prefix('@') else {
                ids.insert(value.trim().to_owned());
                continue;
            };
            let bytes = std::fs::read(file).map_err(|error| {
                Error::new(
                    ErrorKind::Usage,
                    format!("{file} cannot be read: {error}"),
                    "check the path after --allow @",
                )
            })?;
            ids.extend(ids_in(&encoding_rs::UTF_8.decode(&bytes).0));
        }
        Ok(ids)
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
