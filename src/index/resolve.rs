//! From a request to two open wheels.

use std::collections::btree_map::{BTreeMap, Entry};
use std::str::FromStr;

use pep440_rs::Version;

use super::Index;
use super::choice::{Candidate, choose, share_a_tag};
use super::link::Link;
use super::project::{Project, Release};
use super::request::{Origin, Request};
use crate::error::{Error, ErrorKind, Result};
use crate::input;
use crate::packaging::is_project_name;
use crate::pair::{Pair, Side};
use crate::report::Problem;
use crate::snapshot::Snapshot;

enum Located {
    Open(Box<Snapshot>),
    Release(Box<Release>),
}

/// Each project's listing, read once for both sides.
#[derive(Default)]
struct Projects(BTreeMap<String, Project>);

impl Index {
    /// The progress hears which files were chosen, before they are downloaded.
    pub fn fetch(&self, request: &Request) -> Result<Pair<Snapshot>> {
        let origins = Pair::new(request.old.as_ref(), Some(&request.new));
        // Files first, so that a mistyped path fails before any download starts.
        let files = origins
            .map(|origin| origin.and_then(Origin::path).map(input::open).transpose())
            .transpose()?;
        let linked = at_once(|side| match origins[side] {
            Some(Origin::Link(link)) => self.open(link).map(Some),
            _ => Ok(None),
        })?;

        let mut projects = Projects::default();
        let mut locate = |given: Option<Snapshot>, origin, other: Option<&Located>| match given {
            Some(wheel) => Ok(Located::Open(wheel.into())),
            None => Ok(Located::Release(self.release(origin, other, &mut projects)?.into())),
        };
        // A side that is only implied depends on the other.
        let located = if origins.old.is_some() {
            let old = locate(files.old.or(linked.old), origins.old, None)?;
            Pair { new: locate(files.new.or(linked.new), origins.new, Some(&old))?, old }
        } else {
            let new = locate(files.new.or(linked.new), origins.new, None)?;
            Pair { old: locate(None, None, Some(&new))?, new }
        };

        let mut wheels = self.download(located)?;
        for side in Side::BOTH {
            if let Some(Origin::Locked(package)) = origins[side] {
                self.describe_locked(package, &mut wheels[side]);
            }
        }
        let failures = projects.0.into_values().flat_map(|project| project.failures);
        wheels
            .new
            .warnings
            .extend(failures.map(|error| Problem::new("index-failed", error.to_string())));
        Ok(wheels)
    }

    /// With no origin, the release before the other side.
    fn release(
        &self,
        origin: Option<&Origin>,
        other: Option<&Located>,
        projects: &mut Projects,
    ) -> Result<Release> {
        let other = other.and_then(Located::identity);
        let (name, before) = match (origin, &other) {
            (Some(Origin::Published(name, Some(pin))), _) => {
                return projects.get(self, name)?.matching(pin).cloned();
            }
            (Some(Origin::Release(release)), _) => return Ok(release.clone()),
            (Some(Origin::Locked(entry)), _) => return self.locked_release(entry),
            (Some(Origin::Published(name, None)), _) => (name.as_str(), None),
            (_, Some((name, version))) => (*name, Some(version.clone().without_local())),
            _ => {
                return Err(Error::new(
                    ErrorKind::Input,
                    "the wheel's METADATA gives no name and version to look up",
                    "give the old wheel too",
                ));
            }
        };
        let project = projects.get(self, name)?;
        let last = project.last(before.as_ref(), self.settings.pre)?;
        Ok(other.map_or(last, |(_, version)| project.same_build(last, &version)).clone())
    }

    fn download(&self, located: Pair<Located>) -> Result<Pair<Snapshot>> {
        let candidates = located.as_ref().map(|located| match located {
            Located::Open(wheel) => Ok(Candidate::given(&wheel.info.tags)),
            Located::Release(release) => Candidate::of_release(release, &self.settings.target),
        });
        let links: Pair<Option<Link>> =
            choose(&candidates.transpose()?, &self.settings.target).map(Option::<&Link>::cloned);
        for side in Side::BOTH {
            if let Some(link) = &links[side] {
                self.progress.chosen(side, &link.filename);
            }
        }
        let mut fetched =
            at_once(|side| links[side].as_ref().map(|link| self.open(link)).transpose())?;
        let mut statuses = Vec::new();
        for (side, located) in Side::BOTH.into_iter().zip(located) {
            match located {
                Located::Open(wheel) => fetched[side] = Some(*wheel),
                Located::Release(release) => {
                    statuses.extend(release.status.warning(&release.name));
                    if let Some(wheel) = &mut fetched[side] {
                        release.describe(wheel);
                    }
                }
            }
        }
        let mut wheels = fetched.both().ok_or_else(|| {
            Error::new(ErrorKind::Usage, "no wheel was chosen", "give both wheels as files")
        })?;
        statuses.dedup();
        wheels.new.warnings.extend(statuses);
        if (links.old.is_some() || links.new.is_some())
            && let Some(warning) = differing_tags(wheels.as_ref())
        {
            wheels.new.warnings.push(warning);
        }
        Ok(wheels)
    }
}

impl Located {
    fn identity(&self) -> Option<(&str, Version)> {
        match self {
            Self::Release(release) => Some((&release.name, release.version.clone())),
            // The name goes into a URL, and a wheel is untrusted.
            Self::Open(wheel) if is_project_name(&wheel.info.name) => {
                Some((&wheel.info.name, Version::from_str(&wheel.info.version).ok()?))
            }
            Self::Open(_) => None,
        }
    }
}

impl Projects {
    fn get(&mut self, index: &Index, name: &str) -> Result<&Project> {
        Ok(match self.0.entry(name.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(index.project(name)?),
        })
    }
}

fn differing_tags(wheels: Pair<&Snapshot>) -> Option<Problem> {
    if share_a_tag(wheels.map(|wheel| &wheel.info.tags[..])) {
        return None;
    }
    let labels = wheels.map(|wheel| &wheel.info.tag_label);
    let message = format!(
        "the tags differ, {} against {}, so some changes may come from the build",
        labels.old, labels.new
    );
    Some(Problem::new("tags-differ", message))
}

/// On threads of its own, since waiting for a server needs no core and so no `--jobs`.
fn at_once<T: Send>(work: impl Fn(Side) -> Result<T> + Sync) -> Result<Pair<T>> {
    std::thread::scope(|scope| {
        let old = scope.spawn(|| work(Side::Old));
        let new = work(Side::New);
        Pair::new(old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new)
            .transpose()
    })
}
