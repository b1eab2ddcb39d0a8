//! Each release of a project against the one before.

use pep440_rs::Version;

use super::Job;
use crate::error::{Error, ErrorKind, Result};
use crate::index::{Index, Origin, Release, Request};
use crate::packaging::{is_project_name, normalize_name};
use crate::pair::Pair;
use crate::report::{Outcome, Problem};

const FORM: &str =
    "write --history NAME, or --history NAME 1.0..2.0, where either end can be left out";

/// Both ends of the range are included.
pub fn jobs(index: &Index, arguments: &[String]) -> Result<Vec<Job>> {
    let (name, range) = match arguments {
        [name] if is_project_name(name) => (normalize_name(name), ".."),
        [name, range] if is_project_name(name) => (normalize_name(name), range.as_str()),
        _ => {
            return Err(Error::new(
                ErrorKind::Usage,
                "--history takes a project's name, and perhaps a range",
                FORM,
            ));
        }
    };
    let invalid = || Error::new(ErrorKind::Usage, format!("{range} is no range of versions"), FORM);
    let (from, to) = range.split_once("..").ok_or_else(invalid)?;
    let end = |text: &str| match text {
        "" => Ok(None),
        _ => text.parse::<Version>().map(Some).map_err(|_| invalid()),
    };
    let (from, to) = (end(from)?, end(to)?);

    let mut releases = index.releases(&name)?;
    releases.retain(|release| {
        from.as_ref().is_none_or(|from| release.version >= *from)
            && to.as_ref().is_none_or(|to| release.version <= *to)
    });
    if releases.len() < 2 {
        return Err(Error::new(
            ErrorKind::NotFound,
            format!("{name} has fewer than two releases in the range {range}"),
            "widen the range, or add --pre",
        ));
    }

    let mut jobs = Vec::new();
    let mut previous: Option<&Release> = None;
    for release in &releases {
        let versions =
            Pair::new(previous, Some(release)).map(|release| Some(release?.version.to_string()));
        let mut outcome = Outcome::of(&name, versions.as_ref().map(Option::as_deref));
        if release.wheels.is_empty() {
            // The next release is compared across it.
            outcome.error = Some(Problem::new(
                Outcome::NOT_COMPARED,
                format!("{name} {} has only a source distribution", release.version),
            ));
            jobs.push(Job { outcome, request: None, locked: None });
        } else if let Some(old) = previous.replace(release) {
            let request = Request {
                old: Some(Origin::Release(old.clone())),
                new: Origin::Release(release.clone()),
            };
            jobs.push(Job { outcome, request: Some(request), locked: None });
        }
    }
    Ok(jobs)
}
