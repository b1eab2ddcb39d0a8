//! The only stage that reads entries for analysis. It keeps small facts and lets the bytes go.
//!
//! [`scan`] pairs the entries and visits each pair once. A `Visit` tests the two for equality and
//! loads each at most once, for two consumers: the `Inspector` takes facts for the API and the
//! findings, lending one syntax tree to both, and then the `RowMaker` diffs the texts. A
//! [`DiffConsumer`] can be a third. The [`Goals`] say which of them have work, and the [`Scan`]
//! holds all that they found.

mod against_source;
mod built;
mod changelog;
mod declared;
mod deep;
mod deferred;
mod facts;
mod followed;
mod goals;
mod inspect;
mod libraries;
mod load;
mod modules;
mod prefetch;
mod record;
mod row;
mod tracing;
mod visit;

pub use facts::{Facts, Gap};
pub use goals::Goals;
pub use inspect::layout;
pub use modules::ModuleReader;
pub use row::{Row, Rows};

use crate::checks::definitions;
use crate::diff::hunks::DiffConsumer;
use crate::diff::pairing::{self, Match, PathFilter};
use crate::diff::text::LineDiffer;
use crate::ordered;
use crate::pair::{Pair, Side};
use crate::report::{FileChange, Problem};
use crate::sides::snapshot::{Entry, Snapshot};
use deep::{Opened, Opener};
use facts::SideFacts;
use inspect::Inspector;
use load::Loader;
use row::RowMaker;
use visit::Visit;

pub struct Scan<'a> {
    /// The files that differ and that pair by name.
    pub named: Vec<Rows>,
    /// The other files that differ: added, removed, or renamed by content.
    pub unnamed: Vec<Rows>,
    pub rename_warnings: Vec<Problem>,
    /// Those of both that are Python, if the definitions are wanted.
    pub python: Vec<definitions::File>,
    /// Of all entries, whatever the filter.
    pub facts: Facts<'a>,
}

pub fn scan<'a>(
    snapshots: Pair<&'a Snapshot>,
    goals: &Goals,
    filter: &PathFilter,
    differ: &LineDiffer,
    consumer: Option<&dyn DiffConsumer>,
) -> Scan<'a> {
    prefetch::announce(snapshots, goals, filter);
    let loader = Loader::new(snapshots, goals.max_file_size);
    let (inspector, mut facts) = Inspector::new(loader, goals);
    if goals.metadata {
        facts.changelog = changelog::find(loader, &mut facts.changelog_warnings);
    }
    let rows = RowMaker { loader, goals, differ, consumer };
    let scanner = Scanner { loader, inspector, rows, hashes: goals.hashes };

    let follows_renames = goals.wants_rows() && goals.rename_threshold.is_some();
    let names = pairing::by_name(snapshots, filter, follows_renames);
    let mut rename_warnings = Vec::new();
    let scan_unnamed = || {
        let threshold = if follows_renames { goals.rename_threshold } else { None };

        let matches =
            pairing::by_content(snapshots, names.unpaired, threshold, &mut rename_warnings);
        scanner.visit_all(&matches, goals.wants_rows())
    };
    let scan_named = || {
        let mut visited = scanner.visit_all(&names.matches, goals.wants_rows());
        visited.append(&mut scanner.visit_all(&names.filtered_out, false));
        visited
    };
    // One large library can hold up the search for renames, so the rest is scanned meanwhile.
    let (unnamed, named) = rayon::join(scan_unnamed, scan_named);

    let (named, named_facts): (Vec<_>, Vec<_>) = named.into_iter().unzip();
    let (unnamed, unnamed_facts): (Vec<_>, Vec<_>) = unnamed.into_iter().unzip();
    facts.gather(named_facts.into_iter().chain(unnamed_facts).flatten().collect());
    scanner.inspector.finish(&mut facts);
    built::lend_modules(snapshots, &mut facts);
    // A checkout keeps its last release's version while it is edited, and isn't that one's source.
    if goals.findings && !(snapshots.new.info.is_unreleased && snapshots.new.is_tree()) {
        against_source::check(loader, &mut facts);
    }
    if goals.regressions {
        libraries::read(snapshots, &mut facts);
    }
    let [mut named, mut unnamed] =
        [named, unnamed].map(|it| Vec::from_iter(it.into_iter().flatten()));
    let python = named.iter_mut().chain(&mut unnamed).filter_map(|rows| Some(*rows.python.take()?));
    Scan { python: python.collect(), named, unnamed, rename_warnings, facts }
}

struct Scanner<'s, 'a> {
    loader: Loader<'a>,
    inspector: Inspector<'a>,
    rows: RowMaker<'s>,
    hashes: bool,
}

impl<'a> Scanner<'_, 'a> {
    fn visit_all(
        &self,
        matches: &[Match],
        with_rows: bool,
    ) -> Vec<(Option<Rows>, Vec<SideFacts<'a>>)> {
        // Only small results are kept, so a large entry need not have a batch to itself.
        let weight = |found: &Match| {
            let entries = found.resolve(self.loader.snapshots).into_iter().flatten();
            entries.map(|entry| entry.size.min(load::HELD_SIZE)).sum()
        };
        ordered::collect(matches, weight, |found| {
            let visit = Visit::new(self.loader, found, self.hashes && with_rows);
            let mut facts =
                self.inspector.inspect(&visit, with_rows && self.rows.goals.definitions);
            let mut sources = Pair::default();
            facts.iter_mut().for_each(|it| sources[it.side] = it.source.take());
            let rows = if with_rows { self.rows.make(visit, sources) } else { None };
            (rows, facts)
        })
    }
}

/// Reads again the two texts that a row's edits are ranges of.
pub fn texts(
    snapshots: Pair<&Snapshot>,
    entries: Pair<Option<&Entry>>,
    file: &FileChange,
    max_file_size: u64,
) -> Result<Pair<Vec<u8>>, Problem> {
    if let Some(listings) = &file.listings {
        return Ok(Pair::clone(listings));
    }
    if file.transform.is_none() {
        let read = |side: Side| match entries[side] {
            Some(entry) => snapshots[side].read(entry),
            None => Ok(Vec::new()),
        };
        return Pair::from_fn(read).transpose();
    }
    let loader = Loader::new(snapshots, max_file_size);
    let loaded = Pair::from_fn(|side| loader.load(side, entries[side], false)).transpose()?;
    let contents = loaded.as_ref().map(|loaded| &loaded.content);
    match (Opener { loader, entries, contents }).open() {
        Some(Opened::Texts(_, texts)) => Ok(texts),
        Some(Opened::Failed(problem)) => Err(problem),
        Some(Opened::StaysBinary(_)) | None => {
            Err(Problem::new("corrupt-member", format!("{} can no longer be opened", file.path)))
        }
    }
}
