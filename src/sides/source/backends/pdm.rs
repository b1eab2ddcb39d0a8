//! PDM ships `includes` less `excludes`, named from `package-dir`.

use globset::GlobSet;

use super::Selection;
use crate::sides::source::Files;
use crate::sides::source::paths::{clean, globs, holders, join, parent, within};
use crate::sides::source::pyproject::Pyproject;

pub fn select<'a>(files: &'a Files<'a>, pyproject: &'a Pyproject) -> Option<Selection<'a>> {
    let key = |option: &str| format!("tool.pdm.build.{option}");
    let list = |option| Vec::from_iter(pyproject.strings(&key(option)).map(clean));
    let (mut includes, mut excludes) = (list("includes"), list("excludes"));
    let is_in_src = if includes.is_empty() {
        files.has_folder("src")
    } else {
        includes.iter().any(|it| within("src", it).is_some())
            && !excludes.iter().any(|it| it == "src")
    };
    let usual_root = if is_in_src { "src" } else { "" };
    let root = clean(pyproject.string(&key("package-dir")).unwrap_or(usual_root));
    if includes.is_empty() {
        let is_package = |name: &&&str| {
            (name.ends_with("/__init__.py") || name.ends_with("-stubs/__init__.pyi"))
                && parent(parent(name)) == root
        };
        includes.extend(files.python.iter().filter(is_package).map(|it| parent(it).to_owned()));
    }
    if includes.is_empty() {
        includes.push(join(&root, "*.py"));
    }
    let for_sdists = list("source-includes");
    excludes.extend(if for_sdists.is_empty() { vec!["tests".to_owned()] } else { for_sdists });
    let (includes, excludes) = (Patterns::new(&includes)?, Patterns::new(&excludes)?);

    let has_code = files.has(pyproject.string(&key("custom-hook")).unwrap_or("pdm_build.py"))
        || pyproject.flag(&key("run-setuptools")) == Some(true);
    let mut selection = Selection::new(!has_code, move |name| {
        // Where both lists match one path, the more specific pattern wins, and a tie excludes it.
        let verdict = |path| match (includes.weight(path), excludes.weight(path)) {
            (None, None) => None,
            (included, excluded) => Some(included > excluded),
        };
        let verdicts: Vec<bool> = holders(name).filter_map(verdict).collect();
        let is_taken = verdict(name).unwrap_or(!verdicts.is_empty() && !verdicts.contains(&false));
        is_taken.then(|| within(&root, name).unwrap_or(name).to_owned())
    });
    selection.generated.extend(pyproject.string("tool.pdm.version.write_to").map(clean));
    Some(selection)
}

/// More parts make a pattern more specific, and then fewer wildcards do.
type Weight = (usize, isize);

struct Patterns(GlobSet, Vec<Weight>);

impl Patterns {
    fn new(patterns: &[String]) -> Option<Self> {
        let wildcards = |part: &str| match part {
            "**" => 2,
            _ => isize::from(part.contains(['*', '?', '['])),
        };
        let weigh =
            |it: &String| (it.split('/').count(), -it.split('/').map(wildcards).sum::<isize>());
        Some(Self(globs(patterns)?, patterns.iter().map(weigh).collect()))
    }

    fn weight(&self, path: &str) -> Option<Weight> {
        let matches = self.0.matches(path).into_iter().filter(|_| !path.is_empty());
        matches.map(|index| self.1[index]).max()
    }
}
