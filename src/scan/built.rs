//! Modules that only a build makes, which a source tree doesn't lack just for not holding them.

use foldhash::HashSet;

use super::facts::Facts;
use crate::api::{ModuleFile, Role};
use crate::pair::Pair;
use crate::pairing::lone_tree;
use crate::python::is_version_module;
use crate::snapshot::Snapshot;

/// Gives a tree the built side's extension modules and version files.
pub fn lend_modules(snapshots: Pair<&Snapshot>, facts: &mut Facts) {
    let Some(tree) = lone_tree(snapshots) else { return };
    let sources = facts.modules[tree].iter().filter(|file| file.role != Role::Stub);
    let held: HashSet<&str> = sources.map(|file| &*file.name.dotted).collect();
    let mut lent = Vec::new();
    for ModuleFile { path, name, role, symbols } in &facts.modules[tree.other()] {
        let is_generated = is_version_module(&name.dotted) && !held.contains(&*name.dotted);
        if *role == Role::Native || (*role == Role::Source && is_generated) {
            let (path, name, symbols) = (path.clone(), name.clone(), symbols.clone());
            lent.push(ModuleFile { path, name, role: *role, symbols });
        }
    }
    facts.modules[tree].extend(lent);
}
