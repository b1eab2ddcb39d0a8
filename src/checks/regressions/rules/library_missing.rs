//! A native library that needs another, which is neither bundled nor allowed by the wheel's tag.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::libraries::{Library, library_stem, native_names};
use crate::packaging::{file_name, install_path, normalize_name};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "library-missing",
    severity: Severity::High,
    reason: "A native library fails to load without one that is neither bundled nor allowed by the tag.",
    find,
};

/// The starts of the names of libraries that come with a GPU's driver or toolkit.
#[rustfmt::skip]
const GPU_LIBRARIES: [&str; 19] = [
    "libcuda", "libcublas", "libcudnn", "libcufft", "libcufile", "libcupti", "libcurand",
    "libcusolver", "libcusparse", "libnccl", "libnvidia", "libnvinfer", "libnvJit", "libnvrtc",
    "libnvToolsExt", "libamdhip", "libhip", "librocblas", "libze_loader",
];

fn find(evidence: &Evidence) -> Vec<Regression> {
    let old_missing = evidence.libraries.old.iter().flat_map(|library| &library.missing);
    let excused: HashSet<&str> = old_missing.map(|name| library_stem(name)).collect();
    let context = Context::of(evidence);
    // Each missing library is told once, of the file that is surest to fail.
    let mut worst: BTreeMap<&str, (Severity, Regression)> = BTreeMap::new();
    for library in evidence.libraries.new {
        let looks_elsewhere = context.looks_elsewhere(library);
        for name in &library.missing {
            let stem = library_stem(name);
            let (severity, outcome) = context.judge(library, name, looks_elsewhere);
            if excused.contains(stem) || worst.get(stem).is_some_and(|seen| seen.0 <= severity) {
                continue;
            }
            let (file, name) = (&library.entry.name, code(name));
            let gist = format!("{} needs {name}, which isn't bundled", code(file_name(file)));
            let message = format!(
                "This needs {name}, which is neither in the wheel nor allowed by its tag{outcome}"
            );
            worst.insert(stem, (severity, Regression::new(stem, file, gist, message)));
        }
    }
    worst
        .into_values()
        .map(|(severity, regression)| regression.failing_in(evidence.roots()).lowered_to(severity))
        .collect()
}

/// What tells whether a library may come from somewhere else.
struct Context<'a> {
    required: BTreeSet<String>,
    has_new_requirement: bool,
    /// The stems of the old wheel's native files.
    old_stems: HashSet<&'a str>,
    /// The stems of all that the new wheel's native files need.
    needed: HashSet<&'a str>,
    top_level: HashSet<String>,
}

impl<'a> Context<'a> {
    fn of(evidence: &Evidence<'a>) -> Self {
        let required = evidence.declared.map(|declared| -> BTreeSet<String> {
            declared.requirements().map(|(requirement, _)| requirement.name).collect()
        });
        let needed = evidence.libraries.new.iter().flat_map(|library| &library.linkage.libraries);
        let paths = evidence.snapshots.new.entries.iter().map(|entry| entry.install_path());
        Self {
            has_new_requirement: !required.new.is_subset(&required.old),
            required: required.new,
            old_stems: native_names(evidence.snapshots.old).into_iter().map(library_stem).collect(),
            needed: needed.map(|name| library_stem(name)).collect(),
            top_level: paths.filter_map(|path| Some(path.split_once('/')?.0.to_owned())).collect(),
        }
    }

    /// The severity, and the end of the message.
    fn judge(
        &self,
        library: &Library,
        name: &str,
        looks_elsewhere: bool,
    ) -> (Severity, &'static str) {
        let (stem, own_stem) = (library_stem(name), library_stem(&library.entry.name));
        if self.old_stems.contains(stem) && !self.has_new_requirement {
            (Severity::High, "; the old wheel bundled it, and this fails to load without it")
        } else if GPU_LIBRARIES.iter().any(|start| name.starts_with(start)) {
            (Severity::Low, "; it usually comes with a GPU's driver or toolkit")
        } else if looks_elsewhere {
            (Severity::Low, "; it seems to come from a required project")
        } else if !self.required.is_empty() {
            (
                Severity::Medium,
                ", so it fails to load unless a required project or the system has it",
            )
        } else if own_stem.starts_with("lib")
            && !self.old_stems.contains(own_stem)
            && !self.needed.contains(own_stem)
        {
            (Severity::Medium, "; no other native file needs this new one, so it may be optional")
        } else {
            (Severity::High, ", so it fails to load on a system without it")
        }
    }

    /// Whether it needs a library named after a required project, or searches another's folder.
    fn looks_elsewhere(&self, library: &Library) -> bool {
        let names_project = |name: &String| {
            let name = normalize_name(library_stem(name));
            let bare = name.strip_prefix("lib").unwrap_or(&name);
            let word = bare.split('-').next().unwrap_or(bare);
            [&*name, bare, word, &format!("py{word}")].iter().any(|it| self.required.contains(*it))
        };
        let path = library.entry.install_path();
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let leaves_wheel = |searched: &String| {
            let Some(rest) =
                searched.strip_prefix("$ORIGIN").or(searched.strip_prefix("${ORIGIN}"))
            else {
                return false;
            };
            let joined = format!("{folder}{rest}");
            let resolved = install_path(&joined);
            let root = resolved.split('/').next().unwrap_or_default();
            // auditwheel's own folder is this wheel's, even if it was left out.
            !root.is_empty() && !root.ends_with(".libs") && !self.top_level.contains(root)
        };
        library.missing.iter().any(names_project)
            || (!self.required.is_empty() && library.linkage.search_path.iter().any(leaves_wheel))
    }
}
