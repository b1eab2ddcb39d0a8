//! The record of a folder's pairs, from which its tables are written.
//!
//! The first line holds the options. Each further line holds one job: its [`Entry`], a tab, and its
//! rows in every table. A line counts once it has its newline, so a job is either there for all
//! tables or for none, whenever the run is killed.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::settings::Settings;
use crate::cli::sink::Sink;
use crate::engine::series::Key;
use crate::error::{Error, Result};
use crate::render::rows::Row;
use crate::report::Outcome;

pub const START_AGAIN: &str = "run once without --resume, which compares every pair again";

/// By the name of their kind.
pub type Rows = BTreeMap<String, Vec<Row>>;

/// Which pair some rows are of, as a reader of the tables would tell.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label {
    pub package: String,
    pub old: Option<String>,
    pub new: Option<String>,
    built_for: Option<String>,
}

impl Label {
    pub fn of(outcome: &Outcome) -> Self {
        let Outcome { package, old_version, new_version, built_for, .. } = outcome.clone();
        Self { package, old: old_version, new: new_version, built_for }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    pub key: Option<Key>,
    pub label: Label,
    pub is_of_history: bool,
    /// The kinds that have their rows and no failure, with how many columns each had then.
    pub done: BTreeMap<String, usize>,
    /// Where its rows start in the file. They stay there, since all of them may not fit in memory.
    #[serde(skip)]
    offset: u64,
}

pub struct Journal {
    path: PathBuf,
    file: File,
    header: String,
    /// The system releases it however the process ends.
    lock: File,
}

impl Journal {
    pub fn path_in(folder: &Path) -> PathBuf {
        folder.join(".whldiff").join("journal")
    }

    /// Also gives its entries, the oldest first. Unless it `resumes`, it starts empty.
    pub fn open(folder: &Path, settings: &Settings, resumes: bool) -> Result<(Self, Vec<Entry>)> {
        let path = Self::path_in(folder);
        let failed = |error| Error::from_writer(error).writing_to(folder.display());
        let open = |path: &Path| File::options().read(true).append(true).create(true).open(path);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        let lock = open(&path.with_file_name("lock")).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::usage(
                format!("another whldiff is writing to {}", folder.display()),
                "wait for it to finish, or choose another folder",
            ),
            TryLockError::Error(error) => failed(error),
        })?;
        let (file, header) = (open(&path).map_err(failed)?, format!("{}\n", json!(settings)));
        let mut journal = Self { path, file, header, lock };
        let (entries, length) = if resumes { journal.read(settings)? } else { (Vec::new(), 0) };
        // On Windows a file that is open for appending can't be cut.
        let cut = File::options().write(true).open(&journal.path);
        cut.and_then(|file| file.set_len(length)).map_err(failed)?;
        if length == 0 {
            journal.file.write_all(journal.header.as_bytes()).map_err(failed)?;
        }
        Ok((journal, entries))
    }

    /// The entries, and the length of the whole lines.
    fn read(&self, settings: &Settings) -> Result<(Vec<Entry>, u64)> {
        let (mut reader, mut line) = (BufReader::new(&self.file), Vec::new());
        let (mut entries, mut length) = (Vec::new(), 0);
        for number in 1.. {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(|error| self.unreadable(error))?;
            if !line.ends_with(b"\n") {
                break;
            }
            let damaged = |_| self.unreadable(format!("line {number} is damaged"));
            if number == 1 {
                settings.check(&serde_json::from_slice(&line).map_err(damaged)?, &self.path)?;
            } else {
                let (entry, rows) = line.split_at(memchr::memchr(b'\t', &line).unwrap_or(0));
                serde_json::from_slice::<IgnoredAny>(rows).map_err(damaged)?;
                let offset = length + entry.len() as u64;
                entries.push(Entry { offset, ..serde_json::from_slice(entry).map_err(damaged)? });
            }
            length += line.len() as u64;
        }
        Ok((entries, length))
    }

    pub fn rows(&self, entry: &Entry) -> Result<Rows> {
        let (mut reader, mut line) = (BufReader::new(&self.file), String::new());
        let read =
            reader.seek(SeekFrom::Start(entry.offset)).and_then(|_| reader.read_line(&mut line));
        read.map_err(|error| self.unreadable(error))?;
        serde_json::from_str(&line).map_err(|error| self.unreadable(error))
    }

    pub fn append(&mut self, entry: &mut Entry, rows: &Rows) -> Result<()> {
        let start = self.file.seek(SeekFrom::End(0));
        let written = start.and_then(|start| Ok(start + write_line(&self.file, entry, rows)?));
        entry.offset = written.map_err(|error| self.unwritable(error))?;
        Ok(())
    }

    /// Keeps only these entries, and hands the rows of each to `take`. It gives back the lock,
    /// for the caller to hold until the tables are in place.
    pub fn replace(
        self,
        entries: &[Entry],
        mut take: impl FnMut(Rows) -> Result<()>,
    ) -> Result<File> {
        let sink = Sink::open(&self.path)?;
        sink.file().write_all(self.header.as_bytes()).map_err(|error| self.unwritable(error))?;
        for entry in entries {
            let rows = self.rows(entry)?;
            write_line(sink.file(), entry, &rows).map_err(|error| self.unwritable(error))?;
            take(rows)?;
        }
        drop(self.file);
        sink.commit()?;
        Ok(self.lock)
    }

    fn unreadable(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("{} cannot be read: {cause}", self.path.display()), START_AGAIN)
    }

    fn unwritable(&self, error: io::Error) -> Error {
        Error::from_writer(error).writing_to(self.path.display())
    }
}

/// Gives the place of the rows in the line.
fn write_line(mut file: &File, entry: &Entry, rows: &Rows) -> io::Result<u64> {
    let entry = serde_json::to_string(entry)?;
    file.write_all(format!("{entry}\t{}\n", serde_json::to_string(rows)?).as_bytes())?;
    Ok(entry.len() as u64)
}
