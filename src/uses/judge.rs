//! Runs a user's steps against both wheels, and tells where the two part ways.

use std::collections::BTreeSet;

use crate::api::Package;
use crate::pair::Pair;
use crate::python::ModuleName;
use crate::python::steps::Steps;
use crate::report::Effect;

/// One module of a user, between two versions of a wheel.
pub struct Site<'a> {
    /// With the user's modules added, this one included.
    pub packages: Pair<&'a Package>,
    /// The changed wheel's top-level names, on either side.
    pub roots: &'a BTreeSet<String>,
    pub project: &'a str,
    pub versions: Pair<&'a str>,
    pub module: &'a ModuleName,
}

/// A use that the upgrade affects.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub effect: Effect,
    pub line: u32,
    pub column: u32,
    /// As the changed wheel spells it.
    pub object: String,
    pub parameter: Option<String>,
    pub message: String,
    pub advice: Option<String>,
}

#[derive(Default)]
pub struct Judged {
    pub found: Vec<Found>,
    /// How many uses of the changed wheel were checked.
    pub uses: usize,
}

pub fn judge(_site: &Site, _steps: &Steps) -> Judged {
    Judged::default()
}
