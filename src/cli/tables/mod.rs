//! `-o DIR/`: one table for each kind of rows, which `--resume` adds to.
//!
//! Each finished job goes into the folder's `Journal`. When the run ends, the files of the
//! [`Layout`] are written anew from that, each whole or not at all. They are never read back, so
//! neither a kill nor a spreadsheet can leave a wrong row in them.

mod journal;
mod layout;
mod settings;

use std::collections::{HashMap, HashSet, VecDeque};
use std::io::Write;

use serde_json::Value;

pub use layout::Layout;

use super::args::Args;
use super::messages;
use super::sink::Sink;
use super::values::name_of;
use crate::engine::Compared;
use crate::engine::series::Queue;
use crate::error::{Error, Result};
use crate::pair::Pair;
use crate::render::{RowKind, count, rows};
use journal::{Entry, Journal, Label, Rows, START_AGAIN};
use settings::Settings;

pub struct Tables<'a> {
    layout: &'a Layout<'a>,
    args: &'a Args,
    journal: Journal,
    /// The jobs that this run names, in its order.
    named: Vec<Entry>,
    /// The stored jobs that it doesn't name.
    others: Vec<Entry>,
    /// The places in `named` of the jobs still to do.
    due: VecDeque<usize>,
    /// The rows so far of the first of those, and whether one is of a failure.
    current: (Rows, bool),
}

impl<'a> Tables<'a> {
    pub fn open(layout: &'a Layout, args: &'a Args) -> Result<Self> {
        layout.check_existing()?;
        let journal = Journal::path_in(layout.folder);
        if args.resume
            && !journal.exists()
            && let Some((_, table)) = layout.tables.iter().find(|(_, table)| table.exists())
        {
            let (table, journal) = (table.display(), journal.display());
            return Err(Error::usage(
                format!("{table} cannot be resumed without {journal}, which lists its pairs"),
                format!("restore that file, or {START_AGAIN} and replaces the tables"),
            ));
        }
        let (journal, mut others) =
            Journal::open(layout.folder, &Settings::of(args)?, args.resume)?;
        layout.tables.iter().try_for_each(|(_, table)| Sink::check(table))?;
        // A failure is tried again or forgotten. Of a job that was done twice, the later counts.
        let mut seen = HashSet::new();
        others.reverse();
        others.retain(|entry| {
            let sides = entry.key.as_ref().map(|key| key.sides.clone());
            !entry.done.is_empty() && seen.insert((sides, entry.label.clone()))
        });
        others.reverse();
        let (named, due, current) = Default::default();
        Ok(Self { layout, args, journal, named, others, due, current })
    }

    /// Leaves in the queue only the jobs that the tables lack, and says whether they had any.
    pub fn take_over(&mut self, queue: &mut Queue) -> bool {
        let keyed =
            self.others.iter().filter_map(|entry| Some((entry.key.clone()?, entry.clone())));
        let mut stored = HashMap::<_, _>::from_iter(keyed);
        // The code that uses a package can have changed since.
        let may_skip = !self.args.choices().has_users;
        let mut seen = HashSet::new();
        queue.retain(|job| {
            let key = job.key();
            // Two lines of a batch can overlap.
            if key.as_ref().is_some_and(|key| !seen.insert(key.sides.clone())) {
                return false;
            }
            let mut entry = key.as_ref().and_then(|key| stored.remove(key)).unwrap_or_default();
            (entry.key, entry.is_of_history) = (key, job.is_of_history());
            let is_due = !may_skip || self.layout.tables.iter().any(|it| lacks(&entry, it.0));
            self.due.extend(is_due.then_some(self.named.len()));
            self.named.push(entry);
            is_due
        });
        self.others.retain(|entry| {
            let Label { package, old, new, .. } = &entry.label;
            let versions = Pair::new(old.as_deref(), new.as_deref());
            let is_named = entry.key.as_ref().is_some_and(|key| !stored.contains_key(key));
            // A backport has come between its two releases, or one of them was yanked.
            let is_outdated = entry.is_of_history && queue.covers(package, versions);
            !is_named && !is_outdated
        });
        self.due.len() < self.named.len()
    }

    pub fn add(&mut self, compared: &Compared) {
        let (rows, has_failed) = &mut self.current;
        if rows.is_empty() {
            self.named[self.due[0]].label = Label::of(&compared.outcome);
        }
        *has_failed |= compared.has_failed() || compared.outcome.error.is_some();
        for (at, (kind, _)) in self.layout.tables.iter().enumerate() {
            let table = rows.entry(name_of(*kind).to_owned()).or_default();
            if compared.is_asked_for(&self.args.review.object) {
                let report = compared.view(self.layout.first_output + at).map(|(report, _)| report);
                table.extend(kind.rows(&compared.outcome, &compared.gates, report));
            }
        }
    }

    pub fn finish_job(&mut self) -> Result<()> {
        let Some(at) = self.due.pop_front() else { return Ok(()) };
        let (entry, (mut rows, has_failed)) =
            (&mut self.named[at], std::mem::take(&mut self.current));
        if !entry.done.is_empty() {
            // A failure doesn't replace the rows that an earlier run got.
            for (kind, earlier) in self.journal.rows(entry)? {
                if entry.done.contains_key(&kind) && (has_failed || !rows.contains_key(&kind)) {
                    rows.insert(kind, earlier);
                }
            }
        }
        for (kind, _) in self.layout.tables.iter().filter(|_| !has_failed) {
            entry.done.insert(name_of(*kind).to_owned(), kind.column_names().count());
        }
        self.journal.append(entry, &rows)
    }

    /// For a run of one pair.
    pub fn write_one(mut self, compared: &Compared) -> Result<()> {
        self.named.push(Entry::default());
        self.due.push_back(0);
        self.add(compared);
        self.finish_job()?;
        self.write()
    }

    pub fn write(mut self) -> Result<()> {
        let Layout { format, tables, .. } = self.layout;
        let entries = self.in_order();
        let sinks = tables.iter().map(|(_, path)| Sink::open(path)).collect::<Result<Vec<_>>>()?;
        let write_each = |bytes_of: &mut dyn FnMut(RowKind) -> Result<Vec<u8>>| {
            tables.iter().zip(&sinks).try_for_each(|((kind, path), sink)| {
                let written = sink.file().write_all(&bytes_of(*kind)?);
                written.map_err(|error| Error::from_writer(error).writing_to(path.display()))
            })
        };
        write_each(&mut |kind| rows::header(kind, *format))?;
        let _lock = self.journal.replace(&entries, |mut all| {
            write_each(&mut |kind| {
                let mut table = all.remove(name_of(kind)).unwrap_or_default();
                // Columns are only ever added at the end, so older rows get nulls there.
                let width = kind.column_names().count();
                table.iter_mut().for_each(|row| row.resize(width, Value::Null));
                rows::encode(kind, *format, table)
            })
        })?;
        sinks.into_iter().try_for_each(Sink::commit)?;
        self.layout.warn_of_other_tables();
        Ok(())
    }

    /// This run's jobs in its order. Each other job that stays goes before the first of its
    /// package, or else before them all.
    fn in_order(&mut self) -> Vec<Entry> {
        let done = self.named.iter().filter(|entry| !entry.done.is_empty());
        let labels = HashSet::<_>::from_iter(done.map(|entry| &entry.label));
        self.others.retain(|entry| !labels.contains(&entry.label));
        for (kind, path) in &self.layout.tables {
            let lacking = self.others.iter().filter(|entry| lacks(entry, *kind)).count();
            if lacking > 0 {
                let (path, pairs) = (path.display(), count(lacking as u64, "earlier pair"));
                messages::warning(&format!(
                    "{path} lacks rows or columns for {pairs} that this run doesn't name"
                ));
            }
        }
        let places =
            self.named.iter().enumerate().rev().map(|(at, it)| (it.label.package.clone(), at));
        let first_places = HashMap::<_, _>::from_iter(places);
        let others =
            self.others.drain(..).map(|it| (first_places.get(&it.label.package).copied(), it));
        let named = self.named.drain(..).enumerate().map(|(at, entry)| (Some(at), entry));
        let mut all = Vec::from_iter(others.chain(named));
        all.sort_by_key(|(place, _)| *place);
        all.into_iter().map(|(_, entry)| entry).collect()
    }
}

/// Whether the job has no rows of this kind yet, or has them from a whldiff with fewer columns.
fn lacks(entry: &Entry, kind: RowKind) -> bool {
    entry.done.get(name_of(kind)).is_none_or(|&width| width < kind.column_names().count())
}
