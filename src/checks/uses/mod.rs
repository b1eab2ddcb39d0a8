//! Finds the uses of a wheel, in a user's code, that an upgrade affects.
//!
//! [`find`] has `skim` pick the files that matter. `reexports` parses only those that could hand the wheel on
//! to others, and so learns which files to check. `search` takes those a `Batch` at a time: it lays
//! their modules over each side's package, and has the `judge` run each file's operations against both.
//!
//! One operation is a `Step` on a `Value` of each side. `members`, `results` and `targets` say what it
//! gives with one version, and `names`, `calls` and `dynamic` what the difference comes to. `cases`
//! does so for a value that is one of several, and `guesses` for one that is unknown.

mod batch;
mod calls;
mod cases;
mod dynamic;
mod guards;
mod guesses;
mod judge;
mod members;
mod names;
mod overrides;
mod reached;
mod reading;
mod reexports;
mod results;
mod search;
mod skim;
mod steps;
mod subclasses;
mod targets;
#[cfg(test)]
mod tests;
mod types;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::user_code::{UserFile, Users};
use crate::package::Package;
use crate::pair::Pair;
use crate::report::{OwnShare, Problem, Use, UseSummary, code};

/// The two versions of the wheel that is used.
#[derive(Clone, Copy)]
pub struct Upgrade<'a> {
    pub packages: Pair<&'a Arc<Package>>,
    pub project: &'a str,
    pub versions: Pair<&'a str>,
    pub max_file_size: u64,
}

#[derive(Clone, Default)]
pub struct Answer {
    /// The worst first, then by place.
    pub uses: Vec<Use>,
    pub summary: UseSummary,
    /// The wheel's top-level names that the user's own modules have too, each with the first file
    /// that would get the user's.
    shadowed: BTreeMap<String, String>,
}

impl Answer {
    /// Says why no use was seen, if the user's own modules may be the cause.
    pub fn warning(&self) -> Option<Problem> {
        let (name, path) = self.shadowed.first_key_value()?;
        let message = format!(
            "your code has its own {}, as seen from {path}, so imports of it there were not checked",
            code(name)
        );
        Some(Problem::new("shadowed-package", message))
    }
}

/// Dependents are judged apart, so that they can't change what is said of the user's own code.
pub fn find(own: &Users, dependents: &Users, upgrade: Upgrade) -> Answer {
    let [mut answer, theirs] = [own, dependents].map(|users| find_in(users, upgrade));
    let all = &mut answer.summary;
    let (affected, unread) = (answer.uses.len(), all.unread.len());
    all.own = OwnShare { uses: all.uses, files: all.files, affected, unread };
    all.uses += theirs.summary.uses;
    all.files += theirs.summary.files;
    all.unread.extend(theirs.summary.unread);
    all.conflicts.extend(theirs.summary.conflicts);
    all.reached.modules.extend(theirs.summary.reached.modules);
    answer.uses.extend(theirs.uses);
    answer
}

fn find_in(users: &Users, upgrade: Upgrade) -> Answer {
    let is_the_wheels_own = |file: &UserFile| {
        let mut packages = upgrade.packages.into_iter();
        match &file.owner {
            Some(owner) => owner.name == upgrade.project,
            None => {
                file.is_distributed() && packages.any(|it| it.has_module_file(&file.name.dotted))
            }
        }
    };
    let mut answer = Answer::default();
    let places = (0..users.files.len()).filter(|&at| !is_the_wheels_own(&users.files[at]));
    answer.summary.unread.clone_from(&users.unread);
    answer.summary.conflicts.clone_from(&users.conflicts);
    search::search(
        users.survey(upgrade.max_file_size),
        &Vec::from_iter(places),
        upgrade,
        &mut answer,
    );
    users.drop_unfounded(&mut answer.uses);
    answer.summary.unread.sort_by(|a, b| a.path.cmp(&b.path));
    answer
        .uses
        .sort_by_cached_key(|it| (it.effect, it.user.clone(), it.path.clone(), it.line, it.column));
    answer
}
