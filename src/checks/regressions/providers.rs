//! Which of a wheel's requirements may supply a module. A project's name only hints at its modules,
//! so these are guesses. `supply` finds out, where the requirements' own wheels are at hand.

use foldhash::HashSet;

use crate::packaging::{Declarations, Marker, Requirement, normalize_name};

/// A shorter name is part of too many others to mean anything there.
const SHORTEST_PART: usize = 3;

pub struct Providers {
    /// What a plain install brings, on some platform.
    pub required: Vec<Requirement>,
    /// What only an extra brings.
    pub optional: Vec<Requirement>,
}

impl Providers {
    pub fn of(declared: &Declarations) -> Self {
        let requirements = declared.requirements().map(|(requirement, _)| requirement);
        let (optional, required) =
            requirements.partition(|it| it.marker.given(None) == Marker::NEVER);
        Self { required, optional }
    }

    /// Whether a plain install seems to supply a top-level module.
    pub fn supplies(&self, module: &str) -> bool {
        named_after(&self.required, module).is_some()
    }

    /// Whether every install gets a project that has the module's own name.
    pub fn always_supplies(&self, module: &str) -> bool {
        let is_unconditional = |it: &Requirement| it.marker.given(None) == Marker::ALWAYS;
        self.required.iter().any(|it| has_name_of(it, module) && is_unconditional(it))
    }

    /// Whether it requires a project that the other doesn't.
    pub fn requires_more_than(&self, other: &Self) -> bool {
        self.required_beyond(other).next().is_some()
    }

    pub fn required_beyond(&self, other: &Self) -> impl Iterator<Item = &Requirement> {
        let known: HashSet<_> = other.required.iter().map(|it| normalize_name(&it.name)).collect();
        self.required.iter().filter(move |it| !known.contains(&normalize_name(&it.name)))
    }
}

/// The first requirement whose name suggests that it installs a top-level module.
pub fn named_after<'a>(requirements: &'a [Requirement], module: &str) -> Option<&'a Requirement> {
    requirements.iter().find(|requirement| is_named_after(requirement, module))
}

/// Whether the project has the module's name, but for the usual ways to spell one: `PyYAML`,
/// `python-dateutil`, `GitPython`, or `scikit-learn` for `sklearn`.
pub fn has_name_of(requirement: &Requirement, module: &str) -> bool {
    let (project, module) = (letters(&requirement.name), letters(module));
    let is_affix = |rest: Option<&str>| matches!(rest, Some("" | "py" | "python"));
    let shortens_first_word = requirement.name.rsplit_once('-').is_some_and(|(_, last)| {
        module.strip_suffix(last).is_some_and(|it| (1..SHORTEST_PART).contains(&it.len()))
            && abbreviates(&module, &project)
    });
    is_affix(project.strip_prefix(&module))
        || is_affix(project.strip_suffix(&module))
        || shortens_first_word
}

/// Whether the project's name is at least like the module's, as `attrs` is like `attr`.
pub fn is_named_after(requirement: &Requirement, module: &str) -> bool {
    // `markdown` may install `markdown2`, but `markdown_it` reads as another project's name.
    let is_one_word = !module.contains('_');
    let (project, module) = (letters(&requirement.name), letters(module));
    let is_part = || project.contains(&module) || abbreviates(&module, &project);
    has_name_of(requirement, &module)
        || requirement
            .name
            .split_once(['.', '-', '_'])
            .is_some_and(|(namespace, _)| letters(namespace) == module)
        || (module.len() >= SHORTEST_PART && is_part())
        || (project.len() >= SHORTEST_PART && is_one_word && module.starts_with(&project))
}

/// As `sklearn` does `scikitlearn`: it has the same ends, and only leaves letters out.
fn abbreviates(short: &str, long: &str) -> bool {
    let ends = |name: &str| (name.chars().next(), name.chars().last());
    let mut rest = long.chars();
    ends(short) == ends(long) && short.chars().all(|letter| rest.any(|it| it == letter))
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
