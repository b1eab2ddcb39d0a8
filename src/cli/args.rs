//! The command line. These doc comments are the text of `--help`, which `help` lays out.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;

use super::help;
use super::index_args::IndexArgs;
use super::installed_args::InstalledArgs;
use super::review_args::ReviewArgs;
use super::series_args::SeriesArgs;
use super::values::{self, first_set, one_of};
use crate::engine::Choices;
use crate::error::{Error, Result};
use crate::options::{Algorithm, Gate, Options, Whitespace};
use crate::render::{Format, Listing, RowKind, StatSize, WordDiff};

/// Show what changed between two Python wheels, and what it breaks
#[derive(Debug, Parser)]
#[command(
    name = "whldiff",
    version,
    arg_required_else_help = true,
    args_override_self = true,
    max_term_width = 100
)]
pub struct Args {
    /// Wheels, sdists or folders, or a project's name and versions
    #[arg(value_name = "WHAT")]
    pub inputs: Vec<OsString>,

    /// Show only these files, folders or globs, named as in the wheel
    #[arg(last = true, value_name = "PATH")]
    pub paths: Vec<String>,

    #[command(flatten)]
    pub review: ReviewArgs,

    #[command(flatten)]
    pub series: SeriesArgs,

    /// How to write the report; without it, as the -o file's extension says, or as text
    #[arg(long, ignore_case = true, value_parser = values::format())]
    pub format: Option<Format>,

    /// Write to FILE, in the format of its extension; repeatable; add --review to get the API in JSON
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,

    /// Write NDJSON or CSV as flat rows of this kind; with -o DIR/, of several, joined by commas
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = one_of(values::ROWS))]
    pub rows: Vec<RowKind>,

    /// With -o DIR/, keep the pairs that are there and add the rest
    #[arg(long)]
    pub resume: bool,

    /// Show only a bar of changed lines for each file; as in git, =WIDTH[,NAME_WIDTH[,COUNT]] sizes it
    #[arg(long, value_name = "WIDTH", num_args = 0..=1, require_equals = true, default_missing_value = "0")]
    #[arg(value_parser = values::stat_size, group = "listing")]
    stat: Option<StatSize>,

    /// Show only the last line of --stat
    #[arg(long, group = "listing")]
    shortstat: bool,

    /// Show only the added lines, removed lines and path of each file
    #[arg(long, group = "listing")]
    numstat: bool,

    /// Show only the path of each file
    #[arg(long, group = "listing")]
    name_only: bool,

    /// Show only a status letter and the path of each file
    #[arg(long, group = "listing")]
    name_status: bool,

    /// Show the changed lines, which is the default; after --stat or --numstat, add a patch
    #[arg(short, long, short_alias = 'u')]
    pub patch: bool,

    /// In a list of files, end each field with a NUL and quote no path
    #[arg(short = 'z')]
    pub nul_terminated: bool,

    /// Show the old and new number of each line
    #[arg(short = 'n', long, conflicts_with_all = ["word_diff", "color_words"])]
    pub line_numbers: bool,

    /// Show old and new in two columns, as wide as the terminal or $COLUMNS
    #[arg(short = 'y', long, conflicts_with_all = ["word_diff", "color_words", "listing"])]
    pub side_by_side: bool,

    /// Show changed words in place of changed lines
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "plain")]
    #[arg(value_parser = one_of(values::WORD_DIFFS))]
    word_diff: Option<std::option::Option<WordDiff>>,

    /// The same as --word-diff=color
    #[arg(long, overrides_with = "word_diff")]
    color_words: bool,

    /// When to use colour; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", num_args = 0..=1, require_equals = true, default_missing_value = "always")]
    #[arg(default_value = "auto", overrides_with = "no_color")]
    pub color: ColorChoice,

    /// The same as --color=never
    #[arg(long)]
    pub no_color: bool,

    /// Don't page the output on a terminal
    #[arg(long)]
    pub no_pager: bool,

    /// Leave out files that match GLOB; without a slash, it applies in every folder
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,

    /// Show only files that are added (A), deleted (D), modified (M) or renamed (R); a small letter excludes
    #[arg(long, value_name = "LETTERS")]
    diff_filter: Vec<String>,

    /// Follow a moved file if it is at least this alike, as in -M70% [default: 50%]
    #[arg(short = 'M', long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "50%")]
    #[arg(value_parser = values::similarity, overrides_with = "no_renames")]
    find_renames: Option<u8>,

    /// Show every moved file as removed and added
    #[arg(long)]
    no_renames: bool,

    /// The largest text file to diff [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    pub max_file_size: Option<u64>,

    /// Lines of context around each change
    #[arg(short = 'U', long, value_name = "N", default_value_t = 3)]
    unified: u32,

    /// Ignore all white space
    #[arg(short = 'w', long)]
    ignore_all_space: bool,

    /// Ignore changes in the amount of white space
    #[arg(short = 'b', long)]
    ignore_space_change: bool,

    /// Ignore a carriage return at the end of a line
    #[arg(long)]
    ignore_cr_at_eol: bool,

    /// Ignore changes whose lines all match REGEX
    #[arg(short = 'I', long, value_name = "REGEX")]
    ignore_matching_lines: Vec<String>,

    /// How lines are matched
    #[arg(long, value_name = "NAME", default_value = "myers", value_parser = one_of(values::ALGORITHMS))]
    diff_algorithm: Algorithm,

    /// The same as --diff-algorithm=patience
    #[arg(long, overrides_with_all = ["diff_algorithm", "histogram"])]
    patience: bool,

    /// The same as --diff-algorithm=histogram
    #[arg(long, overrides_with = "diff_algorithm")]
    histogram: bool,

    /// Exit with 1 if any file differs
    #[arg(long)]
    pub exit_code: bool,

    /// Print no report; without --fail-on, exit with 1 if any file differs
    #[arg(short, long)]
    pub quiet: bool,

    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,

    /// Print the JSON Schema of what the other flags would write
    #[arg(long)]
    pub print_schema: bool,

    /// Print every rule, with its section, level and reason
    #[arg(long, exclusive = true)]
    pub list_rules: bool,

    /// Print a completion script for SHELL
    #[arg(long, value_name = "SHELL")]
    pub completions: Option<Shell>,

    #[command(flatten)]
    pub installed: InstalledArgs,

    #[command(flatten)]
    pub index: IndexArgs,
}

impl Args {
    pub fn from_process() -> Self {
        let arguments = values::respell(std::env::args_os());
        let is_long = arguments.iter().any(|argument| argument == "--help");
        let command = if is_long { help::long } else { help::short }(Self::command());
        Self::from_arg_matches(&command.get_matches_from(arguments))
            .unwrap_or_else(|error| error.exit())
    }

    /// What every output shares.
    pub fn options(&self) -> Result<Options> {
        if self.index.partial && self.gates().iter().any(|gate| matches!(gate, Gate::Findings(_))) {
            return Err(Error::usage(
                "the findings gate can't be used with --partial, where a forged CRC would hide a change",
                "leave out --partial",
            ));
        }
        let mut options = Options {
            code_only: self.review.code_only,
            objects: self.review.object.clone(),
            paths: self.paths.clone(),
            exclude: self.exclude.clone(),
            context: self.unified,
            ignore_matching_lines: self.ignore_matching_lines.clone(),
            algorithm: first_set([
                (self.patience, Algorithm::Patience),
                (self.histogram, Algorithm::Histogram),
            ])
            .unwrap_or(self.diff_algorithm),
            diff_filter: self.diff_filter.concat(),
            used_by: self.review.used_by.clone(),
            fail_on: self.gates(),
            allow: self.review.allowed.keys().cloned().collect(),
            self_allowed: self.review.self_allowed.keys().cloned().collect(),
            spans_projects: self.series.spans_projects(),
            private: self.review.private.clone(),
            ..Options::default()
        };
        if self.ignore_all_space {
            options.whitespace = Whitespace::IgnoreAll;
        } else if self.ignore_space_change {
            options.whitespace = Whitespace::IgnoreChange;
        } else if self.ignore_cr_at_eol {
            options.whitespace = Whitespace::IgnoreCrAtEol;
        }
        if self.no_renames {
            options.rename_threshold = None;
        } else if self.find_renames.is_some() {
            options.rename_threshold = self.find_renames;
        }
        if let Some(size) = self.max_file_size {
            options.max_file_size = size;
        }
        Ok(options)
    }

    /// The `-o` that names a folder of tables.
    pub fn folder(&self) -> Option<&Path> {
        self.output.iter().map(PathBuf::as_path).find(|name| values::is_folder(name))
    }

    /// A file or a stream has room for only one kind of rows.
    pub fn check_one_kind(&self) -> Result<()> {
        if self.rows.iter().all(|kind| *kind == self.rows[0]) {
            return Ok(());
        }
        let message = "--rows names several kinds, but a file or standard output holds only one";
        Err(Error::usage(message, "write them to a folder alone, as in `-o tables/`"))
    }

    pub fn choices(&self) -> Choices {
        Choices {
            rows: self.rows.first().copied(),
            is_series: self.series.is_chosen(),
            is_lock: self.series.lock,
            ..self.review.choices()
        }
    }

    pub fn default_format(&self) -> Format {
        let plain = if self.review.notes { Format::Markdown } else { Format::Text };
        self.format.unwrap_or(if self.rows.is_empty() { plain } else { Format::Ndjson })
    }

    pub fn gates(&self) -> Vec<Gate> {
        let mut gates = self.review.fail_on.clone();
        // Beside --fail-on, --quiet only silences.
        if (self.exit_code || (self.quiet && gates.is_empty())) && !gates.contains(&Gate::Changes) {
            gates.push(Gate::Changes);
        }
        gates
    }

    pub fn word_diff(&self) -> Option<WordDiff> {
        if self.color_words { Some(WordDiff::Color) } else { self.word_diff.flatten() }
    }

    pub fn listing(&self) -> Option<Listing> {
        first_set([
            (self.stat.is_some(), Listing::Stat(self.stat.unwrap_or_default())),
            (self.shortstat, Listing::Shortstat),
            (self.numstat, Listing::Numstat),
            (self.name_only, Listing::NameOnly),
            (self.name_status, Listing::NameStatus),
        ])
    }

    /// A flag that no other format could honour.
    pub fn text_only_flag(&self) -> Option<&'static str> {
        self.one_pair_flag().or(self.side_by_side.then_some("--side-by-side"))
    }

    /// One of those that has no place in a series.
    pub fn one_pair_flag(&self) -> Option<&'static str> {
        first_set([
            (self.stat.is_some(), "--stat"),
            (self.shortstat, "--shortstat"),
            (self.color_words, "--color-words"),
            (self.numstat, "--numstat"),
            (self.name_only, "--name-only"),
            (self.name_status, "--name-status"),
            (self.word_diff.flatten().is_some(), "--word-diff"),
        ])
    }
}
