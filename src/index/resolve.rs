//! From a request to two open wheels.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::str::FromStr;

use pep440_rs::Version;

use super::Index;
use super::choice::{Candidate, choose, share_a_tag};
use super::link::Link;
use super::project::{Project, Release};
use super::request::{Request, Source};
use crate::error::{Error, Result};
use crate::packaging::is_project_name;
use crate::report::{Pair, Problem, Side};
use crate::wheel::Wheel;

enum Located {
    Open(Box<Wheel>),
    Release(Release),
}

/// Each project's listing, read once for both sides.
#[derive(Default)]
struct Projects(HashMap<String, Project>);

impl Index {
    /// `announce` hears which files were chosen, before they are downloaded.
    pub fn fetch(&self, request: &Request, announce: impl Fn(Side, &str)) -> Result<Pair<Wheel>> {
        let sources = Pair::new(request.old.as_ref(), Some(&request.new));
        let given = at_once(|side| match sources[side] {
            Some(Source::Path(path)) => Wheel::open(path).map(Some),
            Some(Source::Link(link)) => self.open(link).map(Some),
            _ => Ok(None),
        })?;

        let mut projects = Projects::default();
        let new = self.locate(given.new, sources.new, None, &mut projects)?;
        let old = self.locate(given.old, sources.old, Some(&new), &mut projects)?;
        let located = Pair::new(old, new);

        let candidates = located.as_ref().map(|located| match located {
            Located::Open(wheel) => Ok(Candidate::given(&wheel.info.tags)),
            Located::Release(release) => Candidate::of_release(release, &self.settings.target),
        });
        let links: Pair<Option<Link>> =
            choose(&candidates.transpose()?, &self.settings.target).map(Option::<&Link>::cloned);
        for side in Side::BOTH {
            links[side].iter().for_each(|link| announce(side, &link.filename));
        }
        let mut fetched =
            at_once(|side| links[side].as_ref().map(|link| self.open(link)).transpose())?;

        let mut located = located.map(Some);
        let mut wheels = Pair::from_fn(|side| match located[side].take() {
            Some(Located::Open(wheel)) => Ok(*wheel),
            _ => fetched[side]
                .take()
                .ok_or_else(|| Error::new("no wheel was chosen", "give both wheels as files")),
        })
        .transpose()?;
        let mut warnings: Vec<Problem> =
            projects.0.into_values().flat_map(|project| project.warnings).collect();
        warnings.sort_by(|a, b| a.message.cmp(&b.message));
        if links.old.is_some() || links.new.is_some() {
            warnings.extend(differing_tags(wheels.as_ref()));
        }
        wheels.new.warnings.extend(warnings);
        Ok(wheels)
    }

    /// With no source, the release before `newer`.
    fn locate(
        &self,
        given: Option<Wheel>,
        source: Option<&Source>,
        newer: Option<&Located>,
        projects: &mut Projects,
    ) -> Result<Located> {
        let pre = self.settings.pre;
        let release = match (given, source, newer) {
            (Some(wheel), ..) => return Ok(Located::Open(wheel.into())),
            (_, Some(Source::Published(name, Some(pin))), _) => {
                projects.get(self, name)?.matching(pin)?
            }
            (_, Some(Source::Published(name, None)), _) => {
                projects.get(self, name)?.last(None, pre)?
            }
            (_, _, newer) => {
                let (name, version) = newer.and_then(Located::identity).ok_or_else(|| {
                    Error::new(
                        "the wheel's METADATA gives no name and version to look up",
                        "give the old wheel too",
                    )
                })?;
                projects.get(self, name)?.last(Some(&version.without_local()), pre)?
            }
        };
        Ok(Located::Release(release.clone()))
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

fn differing_tags(wheels: Pair<&Wheel>) -> Option<Problem> {
    let labels = wheels.map(|wheel| &wheel.info.tag_label);
    let message = format!(
        "the tags differ, {} against {}, so some changes may come from the build",
        labels.old, labels.new
    );
    (!share_a_tag(wheels.map(|wheel| &wheel.info.tags[..])))
        .then(|| Problem::new("tags-differ", message))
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
