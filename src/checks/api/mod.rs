//! Compares two wheels' public Python APIs, from the symbols of their modules.
//!
//! [`compare`] walks the public names that may differ. It hands each object that both have to the
//! `rules`, which give typed `Difference`s. `Changes` gathers those under all of their names,
//! along with each limit that was reached. `wording` then names and words each change, with what
//! `moves`, `advice` and `prominence` say of it.

pub mod advice;
mod changes;
mod locations;
mod moves;
mod private;
mod prominence;
mod route;
mod rules;
#[cfg(test)]
mod tests;
mod types;
mod walk;
mod wording;

pub use private::Private;
pub use rules::declarations;

use crate::package::{Affected, Package};
use crate::packaging::{bump, equivalent_step};
use crate::pair::Pair;
use crate::report::{Api, Bump};
use crate::rule::Impact;

pub fn compare(
    packages: Pair<&Package>,
    affected: &Affected,
    project: &str,
    versions: Pair<&str>,
    readmes: Pair<&str>,
    private: Private,
) -> Api {
    let walked = walk::walk(packages, affected, versions, private);
    let unmatched_private = private.unmatched(packages, &walked);
    let (found, unknown) = walked.finish(private);
    let changes = wording::describe(found, packages, affected, readmes, project);
    let step = match changes.first().map(|change| change.impact) {
        Some(Impact::Breaking) => Bump::Major,
        Some(_) => Bump::Minor,
        None => Bump::Patch,
    };
    let required_bump = equivalent_step(step, versions.old);
    Api { changes, unknown, required_bump, actual_bump: bump(versions), unmatched_private }
}
