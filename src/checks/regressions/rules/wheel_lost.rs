//! A published release without a wheel for a platform or Python that the one before had.

use std::collections::{BTreeMap, BTreeSet};

use pep440_rs::{Version, VersionSpecifiers};

use super::{Evidence, Regression, Rule, Severity};
use crate::packaging::systems;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "wheel-lost",
    severity: Severity::Low,
    reason: "Where a release has no wheel, pip builds it from source or fails.",
    find,
};

/// The last minor version of Python 3 that is tried against `Requires-Python`.
const LAST_MINOR: u64 = 40;
const ANY: &str = "any";

/// The Pythons that a tag is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Python {
    Any,
    /// CPython 3 of this minor version.
    Exact(u64),
    FreeThreaded(u64),
    /// CPython 3 from this minor version on.
    Stable(u64),
    /// Its versions come and go with PyPy's own releases, so any of them serves.
    PyPy(u64),
}

type Wheels = BTreeMap<String, BTreeSet<Python>>;

fn find(evidence: &Evidence) -> Vec<Regression> {
    let infos = evidence.snapshots.map(|snapshot| &snapshot.info);
    if infos.old.release_tags.is_empty() || infos.new.release_tags.is_empty() {
        return Vec::new();
    }
    let mut wheels = infos.map(|info| by_system(&info.release_tags));
    // The two wheels' own tags show that one is no longer pure.
    if infos.old.tags.iter().any(|tag| tag.ends_with("-any")) {
        wheels.old.remove(ANY);
    }
    let required = evidence.declared.new.headers.first("Requires-Python");
    let required: Option<VersionSpecifiers> = required.and_then(|text| text.parse().ok());

    let path = evidence.snapshots.new.declaring_path("WHEEL");
    let lost = |subject: &str, target: String| {
        let message = format!(
            "The old release had a wheel for {target} and this one has none, \
             so there pip builds it from source or fails"
        );
        Regression::new(subject, &path, format!("it has no wheel for {target}"), message)
    };
    let mut found = Vec::new();
    let mut lost_pythons: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (system, pythons) in &wheels.old {
        let offers = [system, ANY].into_iter().filter_map(|system| wheels.new.get(system));
        let offers: Vec<Python> = offers.flatten().copied().collect();
        let wanted = pythons.iter().filter_map(|python| python.oldest_allowed(required.as_ref()));
        let unserved = wanted.filter(|old| !offers.iter().any(|new| new.serves(*old)));
        let names: BTreeSet<String> = unserved.map(Python::name).collect();
        if offers.is_empty() && !names.is_empty() {
            let target = if system == ANY { "other platforms".to_owned() } else { code(system) };
            found.push(lost(system, target));
            continue;
        }
        for name in names {
            lost_pythons.entry(name).or_default().push(system);
        }
    }
    for (python, systems) in lost_pythons {
        let target = format!("{python} on {}", code(&systems.join(", ")));
        found.push(lost(&python.to_lowercase().replace(' ', "-"), target));
    }
    found
}

fn by_system(tags: &[String]) -> Wheels {
    let mut wheels = Wheels::new();
    for tag in tags {
        if let [python, abi, platform] = tag.split('-').collect::<Vec<_>>()[..]
            && let Some(python) = Python::of(python, abi)
        {
            for system in systems(platform) {
                wheels.entry(system).or_default().insert(python);
            }
        }
    }
    wheels
}

impl Python {
    /// `None` for Python 2 and for other implementations.
    fn of(python: &str, abi: &str) -> Option<Self> {
        let (implementation, minor) = python.split_at_checked(3)?;
        if implementation == "py3" {
            return Some(Self::Any);
        }
        let minor = minor.parse().ok()?;
        match implementation {
            "cp3" if abi == "abi3" => Some(Self::Stable(minor)),
            "cp3" if abi.ends_with('t') => Some(Self::FreeThreaded(minor)),
            "cp3" => Some(Self::Exact(minor)),
            "pp3" => Some(Self::PyPy(minor)),
            _ => None,
        }
    }

    /// The oldest of its Pythons that the new release still claims.
    fn oldest_allowed(self, required: Option<&VersionSpecifiers>) -> Option<Self> {
        let allows = |minor: u64| {
            let patches = [0, 99].map(|patch| Version::new([3, minor, patch]));
            required.is_none_or(|required| patches.iter().any(|it| required.contains(it)))
        };
        match self {
            Self::Any => Some(self),
            Self::Stable(first) => {
                (first..=LAST_MINOR).find(|&minor| allows(minor)).map(Self::Exact)
            }
            Self::Exact(minor) | Self::FreeThreaded(minor) | Self::PyPy(minor) => {
                allows(minor).then_some(self)
            }
        }
    }

    fn serves(self, old: Self) -> bool {
        match (self, old) {
            (Self::Any, _) | (_, Self::Any) | (Self::PyPy(_), Self::PyPy(_)) => true,
            (Self::Stable(first), Self::Exact(minor)) => first <= minor,
            _ => self == old,
        }
    }

    fn name(self) -> String {
        match self {
            Self::Any => "Python 3".to_owned(),
            Self::Exact(minor) | Self::Stable(minor) => format!("Python 3.{minor}"),
            Self::FreeThreaded(minor) => format!("Python 3.{minor}t"),
            Self::PyPy(_) => "PyPy".to_owned(),
        }
    }
}
