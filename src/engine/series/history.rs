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

/// A range of one project's versions. Both ends are included.
pub struct Span {
    name: String,
    from: Option<Version>,
    to: Option<Version>,
}

impl Span {
    fn contains(&self, version: &Version) -> bool {
        self.from.as_ref().is_none_or(|from| version >= from)
            && self.to.as_ref().is_none_or(|to| version <= to)
    }

    pub fn covers(&self, package: &str, versions: Pair<Option<&str>>) -> bool {
        let is_inside = |text: &str| text.parse().is_ok_and(|version| self.contains(&version));
        package == self.name && versions.into_iter().all(|it| it.is_some_and(is_inside))
    }
}

/// Also gives the span of which these are all the pairs. With fewer than two releases there are none.
pub fn jobs(index: &Index, arguments: &[String]) -> Result<(Vec<Job>, Span)> {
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
    // An index says nothing of the old releases that it has deleted.
    let span = Span { name: name.clone(), from: from.max(index.oldest_version(&name)?), to };
    releases.retain(|release| span.contains(&release.version));

    let job = |releases: Pair<&Release>| {
        let versions = releases.map(|release| release.version.to_string());
        let outcome = Outcome::of(&name, versions.as_ref().map(|version| Some(&**version)));
        let Pair { old, new } = releases.map(|release| Origin::Release(release.clone()));
        Job::new(outcome, Some(Request { old: Some(old), new }))
    };
    Ok((releases.windows(2).map(|pair| job(Pair::new(&pair[0], &pair[1]))).collect(), span))
}
