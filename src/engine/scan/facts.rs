//! What the scan learned for the metadata, the API and the findings.

use crate::checks::definitions::Source;
use crate::checks::findings::{Departure, EntryFacts, Gain};
use crate::checks::regressions::Library;
use crate::options::Section;
use crate::package::ModuleFile;
use crate::packaging::Declarations;
use crate::pair::{Pair, Side};
use crate::report::{Changelog, Problem};

#[derive(Default)]
pub struct Facts<'a> {
    pub declared: Pair<Declarations>,
    pub libraries: Pair<Vec<Library<'a>>>,
    pub unchecked_libraries: Vec<Problem>,
    pub changelog: Option<Changelog>,
    pub changelog_warnings: Vec<Problem>,
    pub modules: Pair<Vec<ModuleFile>>,
    pub inspected: Pair<Vec<EntryFacts<'a>>>,
    pub gains: Vec<Gain>,
    /// For the findings, on code that could not be checked.
    pub unchecked: Vec<Problem>,
    /// On changed modules that could not be parsed.
    pub unparsed: Vec<Problem>,
    /// On what a source tree leaves to its build.
    pub unstated: Vec<Problem>,
    /// If one side is built and the other is its source.
    pub against_source: Option<Vec<Departure>>,
    pub gaps: Vec<Gap>,
}

/// An entry that could not be read, and a section that is incomplete without it.
#[derive(Clone)]
pub struct Gap {
    pub section: Section,
    pub problem: Problem,
}

/// What one side of one visit gave.
pub struct SideFacts<'a> {
    pub side: Side,
    /// The places of the visit's entries in their snapshots.
    pub visited: Pair<Option<usize>>,
    /// Whether the other snapshot has an entry of the same name.
    pub has_namesake: bool,
    pub module: Option<ModuleFile>,
    /// For the definitions. The visit's row takes it.
    pub source: Option<Source>,
    pub inspected: Option<EntryFacts<'a>>,
    pub unchecked: Vec<Problem>,
    pub unparsed: Option<Problem>,
    pub gaps: Vec<Gap>,
}

impl<'a> Facts<'a> {
    /// Puts the facts in an order that doesn't depend on filters or renames. Files that kept
    /// their name come first, so of two like sightings it is the one in a new file that is new.
    pub fn gather(&mut self, mut all: Vec<SideFacts<'a>>) {
        all.sort_by_key(|&SideFacts { side, visited, has_namesake, .. }| {
            if has_namesake { (None, visited.new, side) } else { (Some(side), visited[side], side) }
        });
        for facts in all {
            self.modules[facts.side].extend(facts.module);
            self.inspected[facts.side].extend(facts.inspected);
            self.unchecked.extend(facts.unchecked);
            self.unparsed.extend(facts.unparsed);
            self.gaps.extend(facts.gaps);
        }
    }
}
