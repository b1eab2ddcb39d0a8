//! Whether a plain install of a wheel brings a module, by following its requirements and theirs.
//!
//! A [`Supply`] does so for each Python that the wheel allows. It asks [`Releases`] about one project
//! at a time, and stops at the first that has the module.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use super::evidence::Evidence;
use super::providers::is_named_after;
use crate::limits;
use crate::packaging::{PythonVersion, Requirement, Target};
use crate::pair::Side;

/// A tag of each system that markers tell apart, for a wheel that is for any.
const PLATFORMS: [&str; 3] = ["linux_x86_64", "win_amd64", "macosx_11_0_arm64"];

/// Where the wheels of required projects come from.
pub trait Releases: Sync {
    /// The release that an installer takes for one of these Pythons, under all these constraints.
    /// `None` if that can't be learned.
    fn installed(
        &self,
        project: &str,
        constraints: &BTreeSet<String>,
        pythons: &[PythonVersion],
    ) -> Option<Installed>;
}

/// What one release's wheel holds and asks for.
#[cfg_attr(not(feature = "index"), allow(dead_code))]
pub struct Installed {
    pub version: String,
    /// Its top-level modules.
    pub modules: BTreeSet<String>,
    pub requirements: Vec<Requirement>,
    /// Those of the Pythons asked about that it allows.
    pub pythons: Vec<PythonVersion>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Answer {
    Supplied,
    /// On these Pythons, or on all if none is listed.
    Missing(Vec<PythonVersion>),
    /// This project, which could not be looked up, may bring it.
    Unknown(String),
}

pub struct Supply<'a> {
    releases: Option<&'a dyn Releases>,
    required: &'a [Requirement],
    pythons: Vec<PythonVersion>,
    platforms: Vec<&'a str>,
    /// By project and constraints.
    known: BTreeMap<(String, BTreeSet<String>), Option<Rc<Installed>>>,
}

impl<'a> Supply<'a> {
    pub fn new(evidence: &Evidence<'a>, side: Side, required: &'a [Requirement]) -> Self {
        let tags = evidence.snapshots[side].info.tags.iter();
        let tagged = tags.filter_map(|tag| tag.rsplit('-').next()).filter(|it| *it != "any");
        Self {
            releases: evidence.releases,
            required,
            pythons: evidence.pythons(side),
            platforms: tagged.chain(PLATFORMS).collect(),
            known: BTreeMap::new(),
        }
    }

    /// Whether on each Python some requirement applies that `is_it` accepts. Nothing is looked up.
    pub fn requires(&self, is_it: impl Fn(&Requirement) -> bool) -> bool {
        let named = Vec::from_iter(self.required.iter().filter(|it| is_it(it)));
        let applies = |&python: &_| named.iter().any(|it| self.target(it, python).is_some());
        !named.is_empty() && self.pythons.iter().all(applies)
    }

    /// A direct requirement that `has_it` accepts is taken to have the module, and isn't looked up.
    pub fn of(&mut self, module: &str, has_it: impl Fn(&Requirement) -> bool) -> Answer {
        let (mut missing, mut unknown, mut is_supplied) = (Vec::new(), None, false);
        for python in self.pythons.clone() {
            match self.on(python, module, &has_it) {
                Some(Answer::Supplied) => is_supplied = true,
                Some(Answer::Missing(_)) => missing.push(python),
                Some(answer) => unknown = Some(answer),
                None => {}
            }
        }
        match (unknown, self.required.first()) {
            (None, _) if !missing.is_empty() && !is_supplied => Answer::Missing(Vec::new()),
            _ if !missing.is_empty() => Answer::Missing(missing),
            (Some(unknown), _) => unknown,
            _ if is_supplied => Answer::Supplied,
            (None, Some(first)) => Answer::Unknown(first.name.clone()),
            (None, None) => Answer::Missing(Vec::new()),
        }
    }

    /// `None` if a release that was looked up is not for this Python.
    fn on(
        &mut self,
        python: PythonVersion,
        module: &str,
        has_it: impl Fn(&Requirement) -> bool,
    ) -> Option<Answer> {
        let applying = |it: &Requirement| Some((it.clone(), self.target(it, python)?));
        let mut added = Vec::from_iter(self.required.iter().filter_map(applying));
        if added.iter().any(|(requirement, _)| has_it(requirement)) {
            return Some(Answer::Supplied);
        }
        let mut constraints: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        let (mut due, mut followed, mut unknown) = (VecDeque::new(), BTreeSet::new(), None);
        loop {
            for (requirement, target) in added.drain(..) {
                let all = constraints.entry(requirement.name.clone()).or_default();
                all.extend(Some(requirement.constraint.clone()).filter(|it| !it.is_empty()));
                // The likeliest first, which spares downloads.
                match is_named_after(&requirement, module) {
                    true => due.push_front((requirement, target)),
                    false => due.push_back((requirement, target)),
                }
            }
            let Some((Requirement { name, extras, .. }, target)) = due.pop_front() else {
                return Some(unknown.map_or(Answer::Missing(Vec::new()), Answer::Unknown));
            };
            let Some(release) = self.look_up(&name, &constraints[&name]) else {
                unknown.get_or_insert(name);
                continue;
            };
            if release.modules.contains(module) {
                return Some(Answer::Supplied);
            }
            if !release.pythons.contains(&python) {
                return None;
            }
            let has_extra = |extra: &str| extras.iter().any(|it| it == extra);
            for (at, next) in release.requirements.iter().enumerate() {
                if next.marker.may_hold(&target, &has_extra)
                    && followed.insert((name.clone(), release.version.clone(), at))
                {
                    added.push((next.clone(), target.clone()));
                }
            }
        }
    }

    /// Where a direct requirement applies. A wheel for any platform may be meant only for Windows,
    /// so its own markers choose the platform on which those of further projects are evaluated.
    fn target(&self, requirement: &Requirement, python: PythonVersion) -> Option<Target> {
        let mut targets = self.platforms.iter().map(|&platform| Target {
            platforms: vec![platform.to_owned()],
            python: Some(python),
            ..Target::default()
        });
        targets.find(|target| requirement.marker.may_hold(target, &|_| false))
    }

    fn look_up(&mut self, project: &str, constraints: &BTreeSet<String>) -> Option<Rc<Installed>> {
        let (releases, key) = (self.releases?, (project.to_owned(), constraints.clone()));
        if self.known.len() >= limits::REQUIREMENTS_FOLLOWED {
            return self.known.get(&key)?.clone();
        }
        let fetch = || releases.installed(project, constraints, &self.pythons).map(Rc::new);
        self.known.entry(key).or_insert_with(fetch).clone()
    }
}
