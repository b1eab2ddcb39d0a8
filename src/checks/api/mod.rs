//! Compares two wheels' public Python APIs, from the symbols of their modules.
//!
//! [`Layout`] says which members are modules. Their symbols make a [`Package`] for each side,
//! which outlives the comparison and says what a name leads to, as a `Resolution`. A `Lineage`
//! adds what a class inherits, and a `Signature` says whether a call binds.
//!
//! [`compare`] walks the public names of both packages. It hands each object that both have to the
//! `rules`, which give typed `Difference`s. `Changes` gathers those under all of their names,
//! along with each limit that was reached. `telling` then names and words each change, with what
//! `moves`, `advice` and `prominence` say of it.

pub mod advice;
pub mod callable;
mod changes;
mod contract;
mod deprecations;
mod guests;
mod layout;
mod lazy;
mod lazy_call;
mod lazy_value;
mod leads;
pub mod lineage;
pub mod module_entry;
mod moves;
mod offering;
mod owners;
pub mod package;
mod private;
mod prominence;
pub mod route;
mod rules;
pub mod signature;
mod stubs;
mod telling;
#[cfg(test)]
mod tests;
mod types;
mod walk;

pub use layout::{Layout, Role};
pub use module_entry::ModuleFile;
pub use package::Package;
pub use private::Private;
pub use rules::declarations;

use crate::packaging::{bump, equivalent_step};
use crate::pair::Pair;
use crate::report::{Api, Bump};
use crate::rule::Impact;

pub fn compare(
    packages: Pair<&Package>,
    versions: Pair<&str>,
    readmes: Pair<&str>,
    private: Private,
) -> Api {
    let walked = walk::walk(packages, versions, private);
    let unmatched_private = private.unmatched(packages, &walked);
    let (found, unknown) = walked.finish(private);
    let changes = telling::tell(found, packages, readmes);
    let step = match changes.first().map(|change| change.impact) {
        Some(Impact::Breaking) => Bump::Major,
        Some(_) => Bump::Minor,
        None => Bump::Patch,
    };
    let required_bump = equivalent_step(step, versions.old);
    Api { changes, unknown, required_bump, actual_bump: bump(versions), unmatched_private }
}
