//! What each output shows: its format's defaults, under what the user chose.

use std::collections::BTreeSet;

use super::pipeline::View;
use crate::options::{Gate, Options, Section};
use crate::render::{Format, Output, RowKind};

/// What the user asked of the analysis. What is left open depends on the format.
#[derive(Debug, Default)]
pub struct Choices {
    pub review: bool,
    /// A review without files and hunks.
    pub verdict: bool,
    /// Empty if none were named.
    pub sections: Vec<Section>,
    pub fold: Option<bool>,
    pub deep: Option<bool>,
    pub rows: Option<RowKind>,
    pub is_series: bool,
    /// Whether the series is the update of a lock.
    pub is_lock: bool,
    /// Whether the process ends after one pair. Its memory is then left for the system to free.
    pub is_last_work: bool,
    /// Whether any code that uses the package was given.
    pub has_users: bool,
    /// Whether only some definitions are asked for.
    pub has_objects: bool,
    /// Whether a wheel is checked against its source, which the findings answer.
    pub checks_source: bool,
}

impl Choices {
    /// The flat rows that a format is written as, if it is.
    pub fn rows_of(&self, format: Format) -> Option<RowKind> {
        let usual = if self.is_series { RowKind::Releases } else { RowKind::Files };
        match format {
            Format::Csv => self.rows.or(Some(usual)),
            Format::Ndjson => self.rows,
            _ => None,
        }
    }

    pub(super) fn view(&self, shared: &Options, output: &Output) -> View {
        let is_whole_json =
            matches!(output.format, Format::Json | Format::Ndjson) && output.rows.is_none();
        let mut options = Options { hashes: is_whole_json, ..shared.clone() };
        if output.is_plain_diff() {
            (options.code_only, options.objects) = (false, Vec::new());
        } else if output.is_notes() {
            options.sections = [Section::Metadata, Section::Api, Section::Definitions].into();
            // Folding tells a clean-up across the package from a fix.
            (options.notes, options.fold) = (true, true);
        } else {
            let asked = self.asked_sections(output.format);
            let reviews_files = self.is_review(output.format)
                && !self.has_objects
                && (asked.contains(&Section::Files) || asked.contains(&Section::Hunks));
            options.fold = self.fold.unwrap_or(reviews_files);
            options.deep = self.deep.unwrap_or(reviews_files);
            options.hides_unused_files = output.format == Format::Html
                && self.is_lock
                && self.has_users
                && !self.review
                && !self.has_objects
                && self.sections.is_empty()
                && options.paths.is_empty()
                && asked.contains(&Section::Hunks);
            options.sections = self.fitted_sections(asked, output);
            if output.rows == Some(RowKind::Releases) {
                // Its last columns count functions, and the lines that --code-only leaves.
                options.sections.insert(Section::Definitions);
                options.code_only |= !self.has_objects;
                options.fold |= options.code_only;
            }
            options.hides_lesser_regressions = self.asks_only_about_users(output.format);
            let has_room =
                matches!(output.rows, None | Some(RowKind::Releases | RowKind::Definitions));
            if (self.has_users && has_room) || self.gates_unread_users(shared) {
                options.sections.insert(Section::Uses);
            }
        }
        // The table of a series gives the extent of each pair.
        let shows_summary = is_whole_json || (self.is_series && self.verdict);
        let is_read = output.format == Format::Text && output.style.listing.is_none();
        let leads_with_used = is_read || output.format == Format::Html;
        View { options, shows_summary, shows_scores: output.shows_scores(), leads_with_used }
    }

    /// Whether a gate trips on the user's unread files, which only the search for uses finds.
    pub(super) fn gates_unread_users(&self, shared: &Options) -> bool {
        self.has_users && shared.fail_on.contains(&Gate::Undecided)
    }

    fn is_review(&self, format: Format) -> bool {
        self.review
            || self.verdict
            || matches!(format, Format::Html | Format::Markdown | Format::Github)
    }

    fn asks_only_about_users(&self, format: Format) -> bool {
        self.has_users
            && self.sections.is_empty()
            && format == Format::Text
            && !self.is_review(format)
    }

    fn asked_sections(&self, format: Format) -> BTreeSet<Section> {
        if !self.sections.is_empty() {
            return self.sections.iter().copied().collect();
        }
        if self.has_objects && !self.review && !self.verdict {
            return [Section::Definitions, Section::Hunks].into();
        }
        if self.asks_only_about_users(format) {
            // No use survives a wheel that can't be imported.
            return [Section::Uses, Section::Regressions].into();
        }
        let usual = if self.is_review(format) { Options::review() } else { Options::default() };
        let mut sections = usual.sections;
        if self.checks_source {
            sections.insert(Section::Findings);
        }
        let is_verdict = self.verdict || format == Format::Github;
        if format == Format::Markdown || is_verdict {
            sections.remove(&Section::Hunks);
        }
        if is_verdict {
            sections.remove(&Section::Files);
        }
        if format == Format::Github {
            sections.remove(&Section::Definitions);
        }
        sections
    }

    /// Rows have fixed columns, and a series has defaults of its own.
    fn fitted_sections(&self, mut asked: BTreeSet<Section>, output: &Output) -> BTreeSet<Section> {
        let of_rows = |rows: RowKind| rows.sections().iter().copied().collect();
        if let Some(rows) = output.rows {
            return of_rows(rows);
        }
        if self.is_series && self.sections.is_empty() && !self.has_objects {
            match output.format {
                // The table ranks by risk, so it needs the whole analysis.
                Format::Text => return of_rows(RowKind::Releases),
                Format::Json | Format::Ndjson => _ = asked.remove(&Section::Hunks),
                _ => {}
            }
        }
        asked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(choices: &Choices, format: Format) -> Options {
        let output = Output { rows: choices.rows_of(format), ..Output::plain(format) };
        choices.view(&Options::default(), &output).options
    }

    #[test]
    fn a_page_is_a_review_and_a_patch_never_is() {
        let review = Options { hashes: false, ..Options::review() };
        assert_eq!(options(&Choices::default(), Format::Html), review);
        assert_eq!(options(&Choices::default(), Format::Json), Options::default());
        let asked = Choices { review: true, ..Choices::default() };
        assert_eq!(options(&asked, Format::Text), review);
        assert_eq!(options(&asked, Format::Patch), Options { hashes: false, ..Options::default() });
    }

    #[test]
    fn a_review_without_files_folds_only_on_request() {
        let mut choices = Choices { sections: vec![Section::Api], ..Choices::default() };
        assert!(!options(&choices, Format::Markdown).fold);
        choices.fold = Some(true);
        assert!(options(&choices, Format::Markdown).fold);
    }
}
