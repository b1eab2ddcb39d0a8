//! From a request to two open wheels.

use std::collections::btree_map::{BTreeMap, Entry};
use std::str::FromStr;

use pep440_rs::{Version, VersionSpecifier};

use super::own_platform;
use super::project::{Project, Release};
use super::request::{Origin, Request};
use super::sdists;
use super::wheels::{Candidate, choose, share_a_tag};
use crate::error::{Error, Result};
use crate::index::Index;
use crate::index::link::Link;
use crate::packaging::is_project_name;
use crate::pair::{Pair, Side};
use crate::report::{Check, Problem, SideKind};
use crate::sides::input;
use crate::sides::snapshot::Snapshot;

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
        let mut files = origins
            .map(|origin| origin.and_then(Origin::path).map(input::open).transpose())
            .transpose()?;
        if let Some(new) = &mut files.new {
            // The version decides which release comes before it.
            input::set_next_version(new, self.settings.next_version.as_ref())?;
        }
        let linked = at_once(|side| match origins[side] {
            Some(Origin::Link(link)) => self.open_side(link).map(Some),
            _ => Ok(None),
        })?;

        let mut projects = Projects::default();
        let mut locate = |given: Option<Snapshot>, origin, other: Option<&Located>| match given {
            Some(wheel) => Ok(Located::Open(wheel.into())),
            None => Ok(Located::Release(self.release(origin, other, &mut projects)?.into())),
        };
        // A side that is only implied depends on the other.
        let checks_source = matches!(origins.old, Some(Origin::OwnSdist));
        let is_implied = matches!(origins.old, None | Some(Origin::OwnPlatform));
        let located = if !is_implied && !checks_source {
            let old = locate(files.old.or(linked.old), origins.old, None)?;
            Pair { new: locate(files.new.or(linked.new), origins.new, Some(&old))?, old }
        } else {
            let mut new = locate(files.new.or(linked.new), origins.new, None)?;
            let mut old = self.release(origins.old, Some(&new), &mut projects);
            if is_implied && request.new.path().is_some() {
                if let Located::Open(wheel) = &mut new {
                    wheel.info.is_unreleased = true;
                }
                let reused = self.reused_version(&mut new, &projects);
                // With nothing before it, the release whose version it reuses is the last one.
                if let (Err(_), Some(reused)) = (&old, reused) {
                    old = Ok(reused);
                }
            }
            match old {
                Ok(old) => Pair { old: Located::Release(old.into()), new },
                Err(error) if is_implied && error.is_absence() => {
                    return self.against_nothing(new, &projects, error);
                }
                Err(error) => return Err(error),
            }
        };

        let mut wheels = self.download(located, checks_source)?;
        input::line_up(origins.map(|origin| origin.and_then(Origin::path)), &mut wheels)?;
        for side in Side::BOTH {
            if let Some(Origin::Locked(package)) = origins[side] {
                self.describe_locked(package, &mut wheels[side]);
            }
        }
        if let Origin::Locked(package) = &request.new {
            let unread = self.unread_better_wheel(package, &wheels.new);
            wheels.new.warnings.extend(unread);
            // The other wheels of an unchanged version are old, or get their own turn.
            if matches!(origins.old, Some(Origin::Locked(old)) if old.has_version_of(package)) {
                wheels.new.info.other_wheels = 0;
            }
        }
        Ok(wheels)
    }

    /// With no origin, the release before the other side.
    fn release(
        &self,
        origin: Option<&Origin>,
        other: Option<&Located>,
        projects: &mut Projects,
    ) -> Result<Release> {
        match (origin, other) {
            (Some(Origin::Published(name, Some(pin))), _) => {
                projects.get(self, name)?.matching(pin).cloned()
            }
            (Some(Origin::Published(name, None)), _) => {
                self.last(projects.get(self, name)?, None, other.and_then(Located::version))
            }
            (Some(Origin::Release(release)), _) => Ok(release.clone()),
            (Some(Origin::Locked(entry)), _) => self.locked_release(entry),
            (Some(Origin::OwnSdist), Some(Located::Release(own))) => Ok((**own).clone()),
            (Some(Origin::OwnSdist), Some(wheel)) => {
                let version = wheel.version().ok_or_else(|| wheel.lacks("version"))?;
                let project = projects.get(self, wheel.name()?)?;
                project
                    .matching(&VersionSpecifier::equals_version(version.without_local()))
                    .cloned()
            }
            (Some(Origin::OwnPlatform), Some(new @ Located::Open(wheel))) => {
                let last = self.release_before(new, projects)?;
                let earlier = projects.get(self, new.name()?)?.regular(self.settings.pre);
                Ok(own_platform::last_release(&wheel.info.tags, last, earlier))
            }
            (_, Some(new)) => self.release_before(new, projects),
            (_, None) => Err(Error::usage("one side is missing", "give both")),
        }
    }

    fn release_before(&self, new: &Located, projects: &mut Projects) -> Result<Release> {
        let (name, version) = (new.name()?, new.version());
        if version.is_none() && new.kind() == Some(SideKind::Wheel) {
            return Err(new.lacks("version"));
        }
        let project = projects.get(self, name)?;
        // A checkout keeps the version of its last release until the next is made.
        if new.kind() == Some(SideKind::Folder)
            && let Some(version) = &version
            && let Ok(release) =
                project.matching(&VersionSpecifier::equals_version(version.clone()))
        {
            return Ok(release.clone());
        }
        self.last(project, version.clone().map(Version::without_local), version)
    }

    /// The release of a wheel's own version, if that has other code. The wheel is told so too.
    fn reused_version(&self, new: &mut Located, projects: &Projects) -> Option<Release> {
        let release = projects.0.get(new.name().ok()?)?.exactly(&new.version()?)?;
        let Located::Open(wheel) = new else { return None };
        if wheel.info.kind != SideKind::Wheel {
            return None;
        }
        self.hold_against_published(wheel, release);
        (!wheel.info.unlike_published.is_empty()).then(|| release.clone())
    }

    /// The new side against nothing, if that was asked for. `absence` says that nothing is before it.
    fn against_nothing(
        &self,
        new: Located,
        projects: &Projects,
        absence: Error,
    ) -> Result<Pair<Snapshot>> {
        if !self.settings.first_release {
            let Located::Open(_) = new else { return Err(absence) };
            let hint = "for a new project add --first-release; otherwise check --index-url";
            return Err(Error::new(absence.kind(), absence.to_string(), hint));
        }
        let project = projects.0.get(new.name()?);
        let wheel = match new {
            Located::Open(wheel) => *wheel,
            Located::Release(release) => {
                let mut wheel = self.open_alone(&release)?;
                release.describe(&mut wheel);
                wheel
            }
        };
        self.first_release(wheel, project, &absence)
    }

    /// Of several builds, the one that is like the `other` side's version.
    fn last(
        &self,
        project: &Project,
        before: Option<Version>,
        other: Option<Version>,
    ) -> Result<Release> {
        let last = project.last(before.as_ref(), self.settings.pre)?;
        Ok(other.map_or(last, |version| project.same_build(last, &version)).clone())
    }

    /// The file to fetch for each release, and a warning if that is an sdist for want of a wheel.
    fn links(
        &self,
        located: Pair<&Located>,
        checks_source: bool,
    ) -> Result<(Pair<Option<Link>>, Option<Problem>)> {
        let releases = located.map(Located::release);
        let is_judged = self.settings.target.is_for_install;
        let sdists = if checks_source {
            sdists::for_source_check(releases)?
        } else {
            let is_source = |side: &Located| side.kind() == Some(SideKind::Source);
            sdists::stand_ins(releases, located.into_iter().any(is_source), is_judged)
        };
        let candidates = Pair::from_fn(|side| match (located[side], sdists[side]) {
            (_, Some(sdist)) => Ok(Candidate::sdist(sdist)),
            (Located::Open(wheel), _) => Ok(Candidate::given(&wheel.info.tags)),
            (Located::Release(release), _) => Candidate::of_release(release, &self.settings.target),
        });
        let links = choose(&candidates.transpose()?, &self.settings.target);
        Ok((links.map(Option::<&Link>::cloned), sdists::fallback_warning(releases, is_judged)))
    }

    fn download(&self, located: Pair<Located>, checks_source: bool) -> Result<Pair<Snapshot>> {
        let (links, fallback) = self.links(located.as_ref(), checks_source)?;
        for side in Side::BOTH {
            if let Some(link) = &links[side] {
                self.progress.chosen(side, &link.filename);
            }
        }
        let mut fetched =
            at_once(|side| links[side].as_ref().map(|link| self.open_side(link)).transpose())?;
        let mut statuses = Vec::new();
        for (side, located) in Side::BOTH.into_iter().zip(located) {
            match located {
                Located::Open(wheel) => fetched[side] = Some(*wheel),
                Located::Release(release) => {
                    statuses.extend(release.status.warning(&release.name));
                    if let Some(wheel) = &mut fetched[side] {
                        release.describe(wheel);
                        if !checks_source {
                            self.add_fallbacks(wheel, &release)?;
                        }
                    }
                }
            }
        }
        let mut wheels = fetched
            .both()
            .ok_or_else(|| Error::usage("no wheel was chosen", "give both wheels as files"))?;
        let kinds = wheels.as_ref().map(|side| side.info.kind);
        if links.new.is_some() && kinds == Pair::new(SideKind::Wheel, SideKind::Source) {
            let filename = &wheels.new.info.filename;
            let message = format!("installing {filename} runs its build code, which was not read");
            statuses.push(Problem::new("sdist-compared", message).hiding(&[Check::Findings]));
        }
        statuses.dedup();
        wheels.new.warnings.extend(statuses.into_iter().chain(fallback));
        if (links.old.is_some() || links.new.is_some())
            && let Some(warning) = differing_tags(wheels.as_ref())
        {
            wheels.new.warnings.push(warning);
        }
        Ok(wheels)
    }
}

impl Located {
    fn release(&self) -> Option<&Release> {
        match self {
            Self::Release(release) => Some(release),
            Self::Open(_) => None,
        }
    }

    /// `None` until a file is chosen.
    fn kind(&self) -> Option<SideKind> {
        match self {
            Self::Release(_) => None,
            Self::Open(side) => Some(side.info.kind),
        }
    }

    fn name(&self) -> Result<&str> {
        match self {
            Self::Release(release) => Ok(&release.name),
            // The name goes into a URL, and a wheel is untrusted.
            Self::Open(side) if is_project_name(&side.info.name) => Ok(&side.info.name),
            Self::Open(_) => Err(self.lacks("name")),
        }
    }

    fn version(&self) -> Option<Version> {
        match self {
            Self::Release(release) => Some(release.version.clone()),
            Self::Open(side) => Version::from_str(&side.info.version).ok(),
        }
    }

    fn lacks(&self, field: &str) -> Error {
        let shown = match self {
            Self::Release(release) => &release.name,
            Self::Open(side) => &side.info.filename,
        };
        Error::input(
            format!("{shown} states no {field} to look up"),
            "give the old side too, as a path or as NAME==VERSION",
        )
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
    let are_wheels = wheels.into_iter().all(|side| side.info.kind == SideKind::Wheel);
    if !are_wheels || share_a_tag(wheels.map(|wheel| &wheel.info.tags[..])) {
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
