//! The flags that choose the analysis and what it may fail on.

use std::collections::BTreeSet;

use super::values::{self, one_of};
use crate::error::{Error, ErrorKind, Result};
use crate::options::{Gate, Section};
use crate::render::Format;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Review")]
pub struct ReviewArgs {
    /// Show a verdict and every section, with --fold and --deep; the default for HTML and Markdown
    #[arg(long)]
    pub review: bool,

    /// The parts of the report to show, joined by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = one_of(values::SECTIONS))]
    pub sections: Vec<Section>,

    /// List each repeated edit once, and leave the lines that it explains out of the hunks
    #[arg(long, overrides_with = "no_fold")]
    pub fold: bool,

    /// Show every changed line
    #[arg(long)]
    no_fold: bool,

    /// Look inside gzip members, one-line JSON and native libraries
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
    fn is_review(&self, format: Format) -> bool {
        self.review || matches!(format, Format::Html | Format::Markdown)
    }

    pub fn sections(&self, format: Format) -> BTreeSet<Section> {
        let all = values::SECTIONS.iter().map(|&(_, section)| section);
        match format {
            _ if !self.sections.is_empty() => self.sections.iter().copied().collect(),
            Format::Markdown => all.filter(|&section| section != Section::Hunks).collect(),
            _ if self.is_review(format) => all.collect(),
            _ => [Section::Files, Section::Hunks].into(),
        }
    }

    fn reviews_files(&self, format: Format) -> bool {
        self.is_review(format)
            && self
                .sections(format)
                .iter()
                .any(|section| matches!(section, Section::Files | Section::Hunks))
    }

    pub fn folds(&self, format: Format) -> bool {
        self.fold || (self.reviews_files(format) && !self.no_fold)
    }

    pub fn looks_deep(&self, format: Format) -> bool {
        self.deep || (self.reviews_files(format) && !self.no_deep)
    }

    /// A flag that asks for more than a plain diff.
    pub fn analysis_flag(&self) -> Option<&'static str> {
        let analyses =
            self.sections.iter().any(|section| !matches!(section, Section::Files | Section::Hunks));
        values::first_set([
            (self.fold, "--fold"),
            (self.deep, "--deep"),
            (self.review, "--review"),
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
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let lines = text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#'));
            ids.extend(
                lines
                    .map(|line| line.split(" #").next().unwrap_or_default().trim().to_owned())
                    .filter(|id| !id.is_empty()),
            );
        }
        Ok(ids)
    }
}
