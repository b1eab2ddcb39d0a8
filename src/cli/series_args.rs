//! `--lock`, `--history`, `--batch`, `--built` and `--outdated`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::outdated::NOT_WITH_OUTDATED;
use super::review_args::ReviewArgs;
use crate::engine::series::{LockUsers, NameAlone, Series, wheels_among};
use crate::error::{Error, Result};
use crate::index::{LATEST, is_range, is_version};
use crate::pair::Pair;

#[derive(Debug, clap::Args)]
#[group(multiple = false)]
pub struct SeriesArgs {
    /// Compare every package that differs between two lock or requirements files
    #[arg(long)]
    pub lock: bool,

    /// Compare each release of NAME, in the range FROM..TO if given, with the one before
    #[arg(long)]
    history: bool,

    /// Compare the pair, or the history NAME FROM..TO, on each line of FILE; - is standard input
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with = "inputs")]
    batch: Option<PathBuf>,

    /// Compare each wheel, as in dist/*.whl, with its own platform's last release
    #[arg(long, conflicts_with_all = ["source", "installed"])]
    built: bool,

    /// For each pinned package, find the highest release that breaks none of your lines [default: the project's lock, or else its environment]
    #[arg(long, value_name = "LOCK", group = "in_environment", conflicts_with_all = NOT_WITH_OUTDATED)]
    pub outdated: Option<Option<PathBuf>>,
}

impl SeriesArgs {
    pub fn is_chosen(&self) -> bool {
        self.lock || self.history || self.batch.is_some() || self.built
    }

    pub fn spans_projects(&self) -> bool {
        self.lock || self.is_batch()
    }

    pub fn is_batch(&self) -> bool {
        self.batch.is_some()
    }

    /// `None` if the run is of one pair.
    pub fn series<'a>(
        &'a self,
        inputs: &'a [OsString],
        review: &ReviewArgs,
        has_folder: bool,
    ) -> Result<Option<Series<'a>>> {
        let users = if !review.dependents {
            LockUsers::None
        } else if !self.lock {
            return Err(Error::usage(
                "--dependents needs --lock",
                "run `whldiff --lock OLD NEW --dependents`, or give a dependent's wheel to --used-by",
            ));
        } else {
            LockUsers::Dependents
        };
        if let Some(file) = &self.batch {
            // Tables that got only the last pair each night would miss releases.
            let name_alone = if has_folder { NameAlone::History } else { NameAlone::LastPair };
            return Ok(Some(Series::Batch(file, name_alone)));
        }
        if self.built {
            return Ok(Some(Series::Built(wheels_among(inputs)?)));
        }
        if self.history {
            let words = inputs.iter().map(|word| word.to_string_lossy().into_owned());
            return Ok(Some(Series::History(with_range(words.collect()))));
        }
        match inputs {
            _ if !self.lock => Ok(None),
            [old, new] => Ok(Some(Series::Lock(Pair::new(old, new).map(Path::new), users))),
            _ => Err(Error::usage("--lock takes two files", "run `whldiff --lock OLD NEW`")),
        }
    }
}

/// A history's name and range. As for one pair, `NAME 1.0 2.0` gives the two ends, and `NAME 1.0`
/// ends at the latest.
fn with_range(words: Vec<String>) -> Vec<String> {
    let (from, to) = match &words[..] {
        [_, range] if is_range(range) => range.split_once("..").unwrap_or_default(),
        [_, from] if is_version(from) => (&**from, ""),
        [_, from, to] if is_version(from) && is_version(to) => (&**from, &**to),
        _ => return words,
    };
    vec![words[0].clone(), format!("{from}..{}", if to == LATEST { "" } else { to })]
}
