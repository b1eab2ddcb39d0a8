//! The wheels that a build left on disk.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Job;
use crate::error::{Error, Result};
use crate::index::{Origin, Request};
use crate::packaging::WheelName;
use crate::pair::Pair;
use crate::report::Outcome;
use crate::text::redact::redact_path;

const USAGE: &str = "build first, then run `whldiff --built dist/*.whl` or `whldiff --built dist`";

/// A folder stands for the wheels in it, since not every shell expands `dist/*.whl`.
pub fn wheels_among(arguments: &[OsString]) -> Result<Vec<PathBuf>> {
    if arguments.is_empty() {
        return Err(Error::usage("--built was given no wheel", USAGE));
    }
    let mut wheels = Vec::new();
    for path in arguments.iter().map(Path::new) {
        if path.is_dir() {
            wheels.extend(wheels_in(path)?);
        } else if path.exists() {
            wheels.push(path.to_owned());
        } else {
            let message = format!("{} does not exist", redact_path(&path.to_string_lossy()));
            return Err(Error::not_found(message, USAGE));
        }
    }
    Ok(wheels)
}

fn wheels_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |error| {
        let message = format!("{} cannot be read: {error}", folder.display());
        Error::input(message, "check its permissions")
    };
    let mut wheels = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("whl")) {
            wheels.push(path);
        }
    }
    if wheels.is_empty() {
        let message = format!("{} holds no wheel", folder.display());
        return Err(Error::not_found(message, USAGE));
    }
    wheels.sort();
    Ok(wheels)
}

pub fn job(path: &Path) -> Job {
    let filename = path.file_name().unwrap_or_default().to_string_lossy();
    let outcome = match WheelName::parse(&filename) {
        Some(wheel) => Outcome {
            built_for: Some(wheel.tag_label()),
            ..Outcome::of(&wheel.name, Pair::new(None, Some(&wheel.version)))
        },
        // `dist/*` also names the sdist, whose row would look like a wheel's.
        None => Outcome {
            built_for: filename.ends_with(".tar.gz").then(|| "sdist".to_owned()),
            ..Outcome::of(&filename, Pair::default())
        },
    };
    let request = Request { old: Some(Origin::OwnPlatform), new: Origin::Path(path.to_owned()) };
    Job::new(outcome, Some(request))
}
