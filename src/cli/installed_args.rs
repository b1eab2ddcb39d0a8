//! `--installed` and `--environment`.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::index::{Origin, Request};
use crate::pair::Pair;
use crate::sides::disk::{environment, installed};
use crate::sides::snapshot::Snapshot;

#[derive(Debug, clap::Args)]
pub struct InstalledArgs {
    /// Compare the installed copy of NAME with VERSION, a wheel, or else the latest release
    #[arg(long, group = "in_environment", conflicts_with_all = ["lock", "history", "batch", "source"])]
    installed: bool,

    /// Where --installed and --outdated look [default: $VIRTUAL_ENV, then .venv]
    #[arg(long, value_name = "DIR", requires = "in_environment")]
    environment: Option<PathBuf>,
}

impl InstalledArgs {
    /// `None` without `--installed`.
    pub fn request(&self, inputs: &[OsString]) -> Result<Option<Request>> {
        if !self.installed {
            return Ok(None);
        }
        let usage = || {
            let message = "--installed takes a project's name, and at most a version or a wheel";
            Error::usage(message, "run `whldiff --installed NAME [VERSION]`")
        };
        let (first, second) = match inputs {
            [first] => (first, None),
            [first, second] => (first, Some(second)),
            _ => return Err(usage()),
        };
        let first = first.to_string_lossy();
        let (name, pin) = first.split_once("==").map_or((&*first, None), |(a, b)| (a, Some(b)));
        let release = Origin::published(name, pin).map_err(|error| match pin {
            Some(_) => error,
            None => usage(),
        })?;
        let (name, _) = release.claim().ok_or_else(usage)?;
        let new = match second {
            None => release,
            Some(_) if pin.is_some() => return Err(usage()),
            Some(word) => match Origin::parse(word)? {
                Some(origin) => origin,
                None => Origin::published(&name, Some(&word.to_string_lossy()))?,
            },
        };
        let copy = environment::find(&self.folder(), &name)?;
        Ok(Some(Request { old: Some(Origin::Path(copy)), new }))
    }

    /// What notes call the sides. Whether a copy is the old one isn't known until both are open.
    pub fn labels(&self) -> Pair<&'static str> {
        if self.installed { Pair::new("copy", "release") } else { Pair::new("old", "new") }
    }

    pub fn in_order(&self, sides: Pair<Snapshot>) -> Pair<Snapshot> {
        if self.installed { installed::in_order(sides) } else { sides }
    }

    pub fn names_environment(&self) -> bool {
        self.environment.is_some()
    }

    pub fn folder(&self) -> PathBuf {
        let active = std::env::var_os("VIRTUAL_ENV").filter(|path| !path.is_empty());
        self.environment.clone().or(active.map(PathBuf::from)).unwrap_or_else(|| ".venv".into())
    }
}
