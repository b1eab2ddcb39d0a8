//! Whether a wheel on disk holds other code than the published wheel of its own version.
//!
//! What a rebuild changes doesn't count: the zip's dates, order and modes, line endings, bytecode,
//! and what a backend writes into dist-info, apart from requirements and entry points. Few compilers
//! give the same bytes twice, so compiled files that differ get only a warning.

use std::collections::{BTreeMap, BTreeSet};

use super::project::Release;
use super::wheels::share_a_tag;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::limits;
use crate::packaging::{Declarations, Requirement, specifiers_key};
use crate::pair::{Pair, Side};
use crate::report::{Check, FileKind, Problem};
use crate::sides::snapshot::{Entry, Snapshot};

impl Index {
    /// Notes in the wheel which files differ, or warns of why that is not known.
    pub(in crate::index) fn hold_against_published(&self, wheel: &mut Snapshot, release: &Release) {
        let published = self.published_like(wheel, release);
        let failure = published.as_ref().err().map(Error::is_failed_fetch);
        let doubt = match published {
            Ok(Some(published)) => {
                let sides = Pair::new(&published, &*wheel);
                let (compiled, mut files): (Vec<_>, Vec<_>) = differing_files(sides)
                    .into_iter()
                    .partition(|name| wheel.kind_of(name) == FileKind::Native);
                files.extend(differing_declarations(sides));
                if !files.is_empty() || compiled.is_empty() {
                    wheel.info.unlike_published = files;
                    return;
                }
                "only compiled files differ from that wheel, which a rebuild can also cause".into()
            }
            Ok(None) => format!("it has no wheel for {} to compare with", wheel.info.tag_label),
            Err(error) => format!("its code could not be compared: {error}"),
        };
        let message = format!("{} {} is already published; {doubt}", release.name, release.version);
        let mut problem = Problem::new("published-not-checked", message);
        if let Some(is_failure) = failure {
            problem = Problem { is_failure, ..problem.hiding(&[Check::Regressions]) };
        }
        wheel.warnings.push(problem);
    }

    /// The release's wheel with the same tags, or else with one in common.
    fn published_like(&self, wheel: &Snapshot, release: &Release) -> Result<Option<Snapshot>> {
        let own = &wheel.info;
        let wheels = release.wheels.iter();
        let alike = wheels.filter(|(name, _)| share_a_tag(Pair::new(&name.tags(), &own.tags)));
        let best = alike.min_by_key(|(name, _)| name.tag_label() != own.tag_label);
        best.map(|(_, link)| self.open(link)).transpose()
    }
}

/// The installed files that were added, removed or changed.
fn differing_files(sides: Pair<&Snapshot>) -> Vec<String> {
    let mut files: BTreeMap<_, Pair<Option<&Entry>>> = BTreeMap::new();
    for side in Side::BOTH {
        for entry in &sides[side].entries {
            if sides[side].within_dist_info(&entry.name).is_none() && !entry.name.ends_with(".pyc")
            {
                files.entry(entry.install_path()).or_default()[side] = Some(entry);
            }
        }
    }
    files.retain(|_, entries| !entries.both().is_some_and(|both| are_alike(sides, both)));
    let entries = files.into_values().filter_map(|entries| entries.new.or(entries.old));
    entries.map(|entry| entry.name.clone()).collect()
}

fn are_alike(sides: Pair<&Snapshot>, entries: Pair<&Entry>) -> bool {
    if Snapshot::same_content(sides, entries) {
        return true;
    }
    let texts = Pair::from_fn(|side| text_of(sides[side], entries[side]));
    texts.both().is_some_and(|texts| texts.old.lines().eq(texts.new.lines()))
}

/// `None` if it is large, damaged or not UTF-8.
fn text_of(side: &Snapshot, entry: &Entry) -> Option<String> {
    if entry.size > limits::METADATA_SIZE {
        return None;
    }
    String::from_utf8(side.read(entry).ok()?).ok()
}

/// The files of dist-info that change what an install does.
fn differing_declarations(sides: Pair<&Snapshot>) -> Vec<String> {
    let declared = sides.map(|wheel| {
        let text = |file| wheel.dist_info_file(file).and_then(|entry| text_of(wheel, entry));
        let [metadata, entry_points] =
            ["METADATA", "entry_points.txt"].map(|file| text(file).unwrap_or_default());
        Declarations::parse(metadata.as_bytes(), entry_points.as_bytes())
    });
    let mut files = Vec::new();
    if requirements(&declared.old) != requirements(&declared.new) {
        files.push(sides.new.declaring_path("METADATA"));
    }
    if !entry_points(&declared.old).eq(entry_points(&declared.new)) {
        files.push(sides.new.declaring_path("entry_points.txt"));
    }
    files
}

/// Without their spelling, in which backends differ.
fn requirements(declared: &Declarations) -> impl Eq + use<> {
    let mut projects = BTreeSet::new();
    for (Requirement { name, extras, constraint, marker }, _) in declared.requirements() {
        projects.insert((name, extras, specifiers_key(&constraint), marker.key()));
    }
    (projects, declared.headers.first("Requires-Python").map(specifiers_key))
}

fn entry_points(declared: &Declarations) -> impl Iterator<Item = (&(String, String), &String)> {
    declared.entry_points.iter().map(|(name, (target, _))| (name, target))
}
