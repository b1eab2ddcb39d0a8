//! Finds the highest release of a package that breaks none of the user's lines.
//!
//! Each release that is tried is compared with the pinned one under the `uses` gate, so what passes
//! here passes that gate too. The latest is tried first, and then the rest are halved.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::series::{Pins, Queue, a_few_at_once};
use super::{Choices, Compared, Engine, Required};
use crate::checks::user_code::Users;
use crate::error::{Error, Result};
use crate::index::lockfile::LockedPackage;
use crate::index::{Flags, Index, Origin, Release, Request, Settings, declarations_of};
use crate::options::{Gate, Options, Section};
use crate::packaging::PythonVersion;
use crate::pair::Pair;
use crate::progress::Progress;
use crate::render::{Format, Output, count};
use crate::report::{
    Effect, GateResult, Obstacle, Outcome, Outdated, Outlook, OutlookStatus, Problem, Reason, Use,
    code,
};
use crate::sides::snapshot::Snapshot;

/// How many unreadable or broken releases one search steps over. Further ones count as breaking,
/// since a server that is down would otherwise be asked for every release.
const MOST_SKIPPED: usize = 3;

pub struct Search {
    engine: Engine,
}

/// What became of one release.
enum Trial {
    /// The user has no use of the package at all.
    Unused,
    /// With the lines that may break.
    Passed(Vec<Use>),
    Stopped(Obstacle),
}

impl Search {
    pub fn new(options: Options) -> Result<Self> {
        let options = Options { fail_on: vec![Gate::Uses(Effect::Breaks)], ..options };
        let sections = vec![Section::Uses, Section::Regressions];
        let choices = Choices { sections, has_users: true, is_series: true, ..Choices::default() };
        Ok(Self { engine: Engine::new(options, &choices, &[Output::plain(Format::Text)])? })
    }

    pub fn outdated(
        &self,
        pins: &Pins,
        mut flags: Flags,
        progress: Arc<dyn Progress>,
    ) -> Result<Outdated> {
        let users = self.engine.pipeline.users();
        if users.files.is_empty() {
            let hint = "give --used-by the folder of your code";
            return Err(Error::not_found("no Python file or notebook was found", hint));
        }
        let words = words_of(users, self.engine.shared.max_file_size);
        self.engine.aim(&mut flags.target);
        // The pinned release may have no wheel for this Python, and another one has the same API.
        let asked = flags.target.python.take();
        let locks = Pair::new(pins.packages.clone(), pins.packages.clone());
        let index = Index::new(Settings::for_locks(flags, &locks)?, progress.clone())?;
        let python = index.python_or(asked.or(pins.python));

        let entries = pins.highest();
        progress.series_started(entries.len());
        let surveys = a_few_at_once(&entries, |entry| survey(&index, entry, words.as_ref()));
        let mut packages = Vec::new();
        for (entry, (mut outlook, later)) in entries.into_iter().zip(surveys) {
            if !later.is_empty() {
                self.halve(&index, python, &Origin::Locked(entry.clone()), &later, &mut outlook);
            }
            packages.push(outlook);
            progress.pair_finished();
        }
        let moves = packages.iter().filter_map(|it| Some((&*it.package, it.highest.as_deref()?)));
        let (command, python) = (pins.command(moves), python.map(|it| it.to_string()));
        Ok(Outdated { pins: pins.path.display().to_string(), python, packages, command })
    }

    /// The same for the releases of a history: from the one that is pinned, or else the first.
    pub fn in_history(&self, queue: &Queue, pins: Option<&Pins>) -> Option<Outlook> {
        let releases = queue.releases();
        let entries = pins.map(Pins::highest).unwrap_or_default();
        let is_pinned = |release: &Release| {
            let has = |it: &&LockedPackage| it.parsed_version().as_ref() == Some(&release.version);
            entries.iter().filter(|entry| entry.name == release.name).any(has)
        };
        let start = releases.iter().position(is_pinned).unwrap_or(0);
        let (first, later) = releases[start..].split_first()?;
        let mut outlook = Outlook {
            package: first.name.clone(),
            version: Some(first.version.to_string()),
            latest: Some(later.last()?.version.to_string()),
            ..Outlook::default()
        };
        let python = queue.index().python_or(pins.and_then(|pins| pins.python));
        self.halve(queue.index(), python, &Origin::Release(first.clone()), later, &mut outlook);
        Some(outlook)
    }

    /// Takes it that what a release breaks stays broken, unless the latest passes.
    fn halve(
        &self,
        index: &Index,
        python: Option<PythonVersion>,
        pinned: &Origin,
        later: &[Release],
        outlook: &mut Outlook,
    ) {
        // The places of the releases above the highest that passed, and below the lowest that didn't.
        let mut open = Vec::from_iter(0..later.len());
        let mut obstacles = BTreeMap::new();
        let (mut turn, mut next, mut skipped) = (open.len() - 1, 0, 0);
        while let Some(&at) = open.get(turn) {
            let release = &later[at];
            let trial = self.try_release(index, python, pinned, release).unwrap_or_else(|error| {
                if error.is_failed_fetch() {
                    outlook.error.get_or_insert(Problem::new("failed", error.with_hint()));
                }
                unchecked(release, &error.to_string())
            });
            match trial {
                Trial::Unused => return outlook.status = OutlookStatus::Unused,
                Trial::Passed(may_break) => {
                    outlook.highest = Some(release.version.to_string());
                    (outlook.may_break, next) = (may_break, at + 1);
                    open.drain(..=turn);
                }
                Trial::Stopped(obstacle) => {
                    // Such a fault says nothing of the releases after it.
                    let is_own = matches!(obstacle.reason, Reason::Broken | Reason::Unchecked);
                    if is_own && skipped < MOST_SKIPPED {
                        skipped += 1;
                        open.remove(turn);
                    } else {
                        open.truncate(turn);
                    }
                    obstacles.insert(at, obstacle);
                }
            }
            turn = open.len() / 2;
        }
        outlook.next = obstacles.remove(&next);
        // A release that is itself broken hides what there is to fix.
        let breaking =
            obstacles.split_off(&next).into_values().find(|it| it.reason == Reason::Breaks);
        if let (Some(first), Some(later)) = (&mut outlook.next, breaking)
            && first.uses.is_empty()
        {
            first.message += &format!("; {} {}", later.version, later.message);
            first.uses = later.uses;
        }
        outlook.status = match &outlook.next {
            _ if outlook.highest.is_some() => OutlookStatus::Upgradable,
            Some(next) if next.reason != Reason::Unchecked => OutlookStatus::Blocked,
            _ => OutlookStatus::Unchecked,
        };
    }

    fn try_release(
        &self,
        index: &Index,
        python: Option<PythonVersion>,
        pinned: &Origin,
        release: &Release,
    ) -> Result<Trial> {
        let request = Request { old: Some(pinned.clone()), new: Origin::Release(release.clone()) };
        let sides = index.fetch(&request)?;
        let unsupported = python.and_then(|python| unsupported(python, sides.as_ref(), release));
        let required = Required::of(index, &request, &[]);
        let compared =
            self.engine.compare(sides, &Users::default(), Required::releases(&required))?;
        let trial = judge(&compared, release);
        Ok(match unsupported {
            Some(message) if !matches!(trial, Trial::Unused) => {
                stopped(release, Reason::Python, message, Vec::new())
            }
            _ => trial,
        })
    }
}

/// What is known of a package before any release is tried, and the releases to try.
fn survey(
    index: &Index,
    entry: &LockedPackage,
    words: Option<&HashSet<Vec<u8>>>,
) -> (Outlook, Vec<Release>) {
    let LockedPackage { name, version, obstacle, source, .. } = entry;
    let mut outlook =
        Outlook { package: name.clone(), version: version.clone(), ..Outlook::default() };
    let direct = source.as_ref().filter(|source| source.is_direct);
    let direct = direct.map(|source| format!("installed from {}", source.shown));
    if let Some(obstacle) = obstacle.as_ref().or(direct.as_ref()) {
        outlook.error = Some(Problem::new(Outcome::NOT_COMPARED, format!("it is {obstacle}")));
        return (outlook, Vec::new());
    }
    let later = index.releases_after(entry).and_then(|later| {
        outlook.latest = later.last().map(|it| it.version.to_string()).or(version.clone());
        if later.is_empty() {
            outlook.status = OutlookStatus::Current;
        } else if let Some(words) = words
            && !is_named(&index.open_locked(entry)?, words)
        {
            outlook.status = OutlookStatus::Unused;
            return Ok(Vec::new());
        }
        Ok(later)
    });
    outlook.error = later.as_ref().err().map(|error| Problem::new("failed", error.with_hint()));
    (outlook, later.unwrap_or_default())
}

/// Every word of the user's code, or `None` if some could not be read.
fn words_of(users: &Users, max_size: u64) -> Option<HashSet<Vec<u8>>> {
    let mut words = HashSet::new();
    for file in &users.files {
        let source = file.read(max_size).ok()?.source;
        words.extend(HashSet::<_>::from_iter(words_in(&source)).into_iter().map(<[u8]>::to_vec));
    }
    users.unread.is_empty().then_some(words)
}

fn words_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')
}

/// Whether one of its top-level names is among the words.
fn is_named(wheel: &Snapshot, words: &HashSet<Vec<u8>>) -> bool {
    wheel.installed().any(|entry| {
        let path = entry.install_path();
        let is_code = [".py", ".pyi", ".so", ".pyd"].iter().any(|end| path.ends_with(end));
        is_code && words_in(path.as_bytes()).next().is_some_and(|root| words.contains(root))
    })
}

/// Why this Python can't install the release. What the pinned one demands too is no obstacle.
fn unsupported(python: PythonVersion, sides: Pair<&Snapshot>, release: &Release) -> Option<String> {
    let Pair { old, new } = sides
        .map(|side| Some(declarations_of(side).ok()?.headers.first("Requires-Python")?.to_owned()));
    if let Some(required) = new.as_ref().filter(|it| new != old && !python.meets(it)) {
        return Some(format!("needs Python {}, not {python}", code(required)));
    }
    let has_file =
        !release.sdists.is_empty() || release.tags().iter().any(|it| python.may_install(it));
    (!has_file).then(|| format!("has no wheel for Python {python}, and no sdist"))
}

fn judge(compared: &Compared, release: &Release) -> Trial {
    let (Some(report), [gate]) = (compared.reports().next(), &compared.gates[..]) else {
        return unchecked(release, "it was not compared");
    };
    let accepted = GateResult::all_accepted(&compared.gates);
    let uses = || report.uses.iter().flatten();
    let with = |effect| {
        let counts = |it: &&Use| it.effect == effect && !accepted.contains(&*it.id);
        Vec::from_iter(uses().filter(counts).cloned())
    };
    let breaks = with(Effect::Breaks);
    let is_used = uses().next().is_some() || report.use_summary.iter().any(|it| it.uses > 0);
    let fault = report.regressions.iter().flatten().find(|it| it.stops_import());
    if let Some(fault) = fault.filter(|_| is_used) {
        let message = format!("can't be imported: {}", fault.in_brief());
        stopped(release, Reason::Broken, message, Vec::new())
    } else if !breaks.is_empty() {
        let lines = BTreeSet::from_iter(breaks.iter().map(|it| (&it.user, &it.path, it.line)));
        let message = format!("breaks {}", count(lines.len() as u64, "line"));
        stopped(release, Reason::Breaks, message, breaks)
    } else if let Some((_, problem)) = gate.unread.first() {
        unchecked(release, &problem.message)
    } else if is_used {
        Trial::Passed(with(Effect::MayBreak))
    } else {
        Trial::Unused
    }
}

fn unchecked(release: &Release, cause: &str) -> Trial {
    let message = format!("could not be checked: {}", code(cause));
    stopped(release, Reason::Unchecked, message, Vec::new())
}

fn stopped(release: &Release, reason: Reason, message: String, uses: Vec<Use>) -> Trial {
    Trial::Stopped(Obstacle { version: release.version.to_string(), reason, message, uses })
}
