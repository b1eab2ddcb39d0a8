//! Each release of a project against the one before.

use pep440_rs::Version;

use super::Job;
use crate::error::{Error, Result};
use crate::index::{Index, Origin, Release, Request};
use crate::packaging::{is_project_name, normalize_name};
use crate::pair::Pair;
use crate::report::Outcome;

const FORM: &str =
    "write --history NAME, or --history NAME 1.0..2.0, where either end can be left out";

/// Both ends of the range are included.
pub fn jobs(index: &Index, arguments: &[String]) -> Result<Vec<Job>> {
    let (name, range) = match arguments {
        [name] if is_project_name(name) => (normalize_name(name), ".."),
        [name, range] if is_project_name(name) => (normalize_name(name), range.as_str()),
        _ => {
            return Err(Error::usage(
                "--history takes a project's name, and perhaps a range",
                FORM,
            ));
        }
    };
    let invalid = || Error::usage(format!("{range} is no range of versions"), FORM);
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
        return Err(Error::not_found(
            format!("{name} has fewer than two releases in the range {range}"),
            "widen the range, or add --pre",
        ));
    }

    let job = |releases: Pair<&Release>| {
        let versions = releases.map(|release| release.version.to_string());
        let outcome = Outcome::of(&name, versions.as_ref().map(|version| Some(&**version)));
        let Pair { old, new } = releases.map(|release| Origin::Release(release.clone()));
        Job::new(outcome, Some(Request { old: Some(old), new }))
    };
    Ok(releases.windows(2).map(|pair| job(Pair::new(&pair[0], &pair[1]))).collect())
}
