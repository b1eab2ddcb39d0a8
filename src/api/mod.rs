//! Compares two wheels' public Python APIs, from the symbols of their modules.

mod changes;
mod layout;
mod lineage;
mod package;
mod rules;
mod stubs;
mod walk;

pub use layout::{Layout, Role};
pub use package::ModuleFile;

use crate::packaging::bump;
use crate::pair::Pair;
use crate::report::{Api, Bump};
use crate::rule::Impact;
use package::Package;

pub fn compare(modules: Pair<Vec<ModuleFile>>, versions: Pair<&str>) -> Api {
    let (old, new) = rayon::join(|| Package::new(modules.old), || Package::new(modules.new));
    let (changes, unknown) = walk::walk(Pair::new(&old, &new), versions).finish();
    let required_bump = match changes.first().map(|change| change.impact) {
        Some(Impact::Breaking) => Bump::Major,
        Some(_) => Bump::Minor,
        None => Bump::Patch,
    };
    Api { changes, unknown, required_bump, actual_bump: bump(versions) }
}
