//! Compares two wheels' public Python APIs, from the symbols of their modules.

mod changes;
mod layout;
mod lineage;
mod package;
mod rules;
mod stubs;
mod walk;

pub use layout::{Layout, Role};
pub use package::{ModuleFile, Package};

use crate::packaging::bump;
use crate::pair::Pair;
use crate::report::{Api, Bump};
use crate::rule::Impact;

pub fn compare(packages: Pair<&Package>, versions: Pair<&str>) -> Api {
    let (changes, unknown) = walk::walk(packages, versions).finish();
    let required_bump = match changes.first().map(|change| change.impact) {
        Some(Impact::Breaking) => Bump::Major,
        Some(_) => Bump::Minor,
        None => Bump::Patch,
    };
    Api { changes, unknown, required_bump, actual_bump: bump(versions) }
}
