//! A file that the code reads from its own package, and that the wheel doesn't have.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::providers::Providers;
use crate::checks::regressions::reach::{Reach, Reaches, is_aside};
use crate::package::Package;
use crate::packaging::install_path;
use crate::pair::{Pair, Side};
use crate::python::data_files::{UseKind, may_use_files};
use crate::python::data_paths::{DataPath, OWN_FILE};
use crate::python::top_level;
use crate::report::code;
use crate::sides::snapshot::Snapshot;

pub const RULE: Rule = Rule {
    id: "data-missing",
    severity: Severity::High,
    reason: "Code that reads a file which the wheel lacks fails once it is installed.",
    find,
};

pub struct Fault<'a> {
    /// Where the file would be installed.
    pub file: String,
    module: &'a str,
    path: &'a str,
    line: u32,
    is_on_import: bool,
    /// Whether the old wheel had the file.
    is_lost: bool,
}

fn find(evidence: &Evidence) -> Vec<Regression> {
    let mut faults = new_faults(evidence);
    if faults.is_empty() {
        return Vec::new();
    }
    let reaches = Reaches::of(evidence, Side::New);
    let reach = |it: &Fault| if it.is_on_import { reaches.get(it.module) } else { Reach::None };
    faults.retain(|it| it.is_lost || !is_aside(it.module) || reaches.get(it.module) > Reach::None);
    // Each file is told once, at its worst read. The files that one module misses are one result.
    faults.sort_by_key(|it| (std::cmp::Reverse(reach(it)), it.module, it.line));
    let mut told = HashSet::default();
    faults.retain(|it| told.insert(it.file.clone()));
    faults.sort_by_key(|it| it.module);
    let regression = |faults: &[Fault]| {
        let first @ Fault { file, module, path, line, .. } = &faults[0];
        let which = if first.is_lost { "the wheel no longer has" } else { "the wheel lacks" };
        let mut message = format!("reads {}, which {which}", code(file));
        let gist = format!("{} {message}", code(path));
        let is_sure = reach(first) >= Reach::Module;
        if reach(first) > Reach::None {
            message += &format!(", so importing {} fails", code(reaches.victim(module)));
        }
        if faults.len() > 1 {
            message += &format!(". It reads {} missing files in all", faults.len());
        }
        Regression::new(file, path, gist, message)
            .at(*line)
            .failing_in([module])
            .stopping_import(reach(first) == Reach::Package)
            .lowered_to(if is_sure { Severity::High } else { Severity::Medium })
    };
    faults.chunk_by(|one, other| one.module == other.module).map(regression).collect()
}

/// The reads that fail in the new wheel, and didn't fail as soon in the old.
pub fn new_faults<'a>(evidence: &Evidence<'a>) -> Vec<Fault<'a>> {
    let Pair { old, new } = evidence.snapshots;
    // Unchanged code can only fail anew if a file has left.
    let has_lost = old.installed().any(|it| {
        !it.name.ends_with(".py")
            && old.within_dist_info(&it.name).is_none()
            && new.entry(&it.name).is_none()
    });
    let mut faults = reads(evidence.packages.new, has_lost);
    if faults.is_empty() {
        return faults;
    }
    let files = evidence.snapshots.map(installed_paths);
    faults.retain(|it| !holds(&files.new, &it.file));
    if faults.is_empty() {
        return faults;
    }
    let old_reads = reads(evidence.packages.old, has_lost);
    let old_reads: HashSet<_> = old_reads.iter().map(|it| (&*it.file, it.is_on_import)).collect();
    let providers = Providers::of(evidence.declared.new);
    faults.retain_mut(|it| {
        it.is_lost = holds(&files.old, &it.file);
        if it.is_lost {
            return old.is_tree() || !new.is_tree();
        }
        let was_wrong =
            [true, it.is_on_import].iter().any(|&at| old_reads.contains(&(&it.file, at)));
        // A function that reads `../README.md` is for work in a checkout. Only an import is hurt.
        let root = it.file.split('/').next().unwrap_or_default();
        let is_own = holds(&files.new, root)
            || (it.is_on_import && !providers.supplies(root))
            || !it.path.contains('/');
        // A build may make what a source tree lacks.
        is_own && !was_wrong && !new.is_tree()
    });
    faults
}

/// The reads of files that no code tests for or writes.
fn reads(package: &Package, with_unchanged: bool) -> Vec<Fault<'_>> {
    let (mut reads, mut tested, mut written) = (Vec::new(), HashSet::default(), HashSet::default());
    for module in package.own_modules() {
        let is_wanted = module.source_file().is_some_and(|it| {
            !it.symbols.is_unchanged() || (with_unchanged && it.symbols.may_mention(may_use_files))
        });
        let Some((source, own)) = is_wanted.then(|| module.source()).flatten() else { continue };
        for used in &source.file_uses {
            let Some(file) = locate(package, &used.path) else { continue };
            match used.kind {
                UseKind::Tested => _ = tested.insert(file),
                UseKind::Other => _ = written.insert(file),
                UseKind::Read { is_on_import } => {
                    let (module, path, line) = (module.name, &*own.path, used.line);
                    reads.push(Fault { file, module, path, line, is_on_import, is_lost: false });
                }
            }
        }
    }
    reads.retain(|Fault { file, .. }| {
        // The top-level folder is always there, so a test of it says nothing.
        let mut folders = file.match_indices('/').skip(1).map(|(end, _)| &file[..end]);
        !written.contains(file) && !tested.contains(file) && !folders.any(|it| tested.contains(it))
    });
    reads
}

/// The path from `site-packages`, if it starts in this wheel and stays inside.
fn locate(package: &Package, DataPath { anchor, relative }: &DataPath) -> Option<String> {
    let is_file = package.module(anchor).is_some_and(|it| it.has_code() && !it.is_package());
    // A namespace package's other parts come from other wheels.
    let is_own = package.has_module_file(anchor) || package.has_module_file(top_level(anchor));
    let up = if is_file { "/.." } else { "" };
    let file = install_path(&format!("{}{up}/{relative}", anchor.replace('.', "/"))).into_owned();
    let is_known = !file.is_empty() && !file.starts_with("..") && !file.contains(OWN_FILE);
    (is_own && is_known).then_some(file)
}

fn installed_paths(snapshot: &Snapshot) -> BTreeSet<String> {
    snapshot.installed().map(|entry| entry.install_path().into_owned()).collect()
}

/// Whether the path is one of the files, or a folder of some.
fn holds(files: &BTreeSet<String>, path: &str) -> bool {
    let folder = format!("{path}/");
    files.contains(path)
        || files.range(folder.clone()..).next().is_some_and(|it| it.starts_with(&folder))
}
