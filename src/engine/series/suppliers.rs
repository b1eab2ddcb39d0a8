//! The packages of the new lock that install the modules of a removed one, as Pillow does PIL's.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::Queue;
use super::parallel::a_few_at_once;
use crate::error::Result;
use crate::index::lockfile::LockedPackage;
use crate::limits;
use crate::pair::Pair;
use crate::python::{stdlib, top_level};
use crate::sides::snapshot::Snapshot;

impl Queue {
    /// A removed package, against what these suppliers install.
    pub fn fetch_removed(
        &self,
        package: &LockedPackage,
        suppliers: &[Arc<Snapshot>],
    ) -> Result<Pair<Snapshot>> {
        let mut old = self.index.open_locked(package)?;
        // Python finds its own module before a backport of the same name.
        let is_backport = |path: &str| stdlib::is_module(top_level(&path.replace('/', ".")));
        old.entries.retain(|entry| !is_backport(&entry.install_path()));
        let new = Snapshot::supplied_by(&old.info.name, suppliers);
        Ok(Pair::new(old, new))
    }

    /// A further package that has the module of one of these `lost` objects. No lock records
    /// modules, so wheels are opened until one has it, the likeliest first.
    pub fn supplier<'a>(
        &self,
        sides: Pair<&Snapshot>,
        lost: impl Iterator<Item = &'a str>,
    ) -> Option<Arc<Snapshot>> {
        let modules = lost.filter_map(|object| module_of(sides.old, object));
        let wanted: BTreeSet<String> = modules.filter(|it| !installs(sides.new, it)).collect();
        if wanted.is_empty() {
            return None;
        }
        let changed: BTreeSet<&str> = self.jobs.iter().map(|job| &*job.outcome.package).collect();
        let mut others = Vec::from_iter(self.new_lock.iter().filter(|it| it.obstacle.is_none()));
        others.sort_by_cached_key(|other| {
            let is_alike = other.name.split('-').any(|word| sides.old.info.name.contains(word));
            Reverse((changed.contains(&*other.name), is_alike))
        });
        // One that can't be fetched supplies nothing, so the break stands.
        let open = |other: &&LockedPackage| self.index.open_locked(other).ok();
        let wheels = others.chunks(limits::LOOKUPS_AT_ONCE).flat_map(|it| a_few_at_once(it, open));
        wheels.flatten().find(|wheel| wanted.iter().any(|it| installs(wheel, it))).map(Arc::new)
    }
}

/// The path, without an extension, of the innermost module or package that holds the object.
fn module_of(wheel: &Snapshot, object: &str) -> Option<String> {
    let path = object.replace('.', "/");
    let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
    ends.rev().map(|end| &path[..end]).find(|module| installs(wheel, module)).map(str::to_owned)
}

fn installs(wheel: &Snapshot, module: &str) -> bool {
    wheel.installed().any(|entry| {
        let path = entry.install_path();
        let is_code = [".py", ".so", ".pyd"].iter().any(|extension| path.ends_with(extension));
        is_code && path.strip_prefix(module).is_some_and(|rest| rest.starts_with(['/', '.']))
    })
}
