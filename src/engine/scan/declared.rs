//! Reads what each side declares, and keeps only what both sides can tell.
//!
//! A source tree leaves some of its metadata to the build. To take that as absent would make
//! changes and regressions up, so it is dropped from both sides, with a warning.

use std::collections::BTreeSet;

use super::facts::{Facts, Gap};
use super::load::Loader;
use crate::options::Section;
use crate::packaging::{Declarations, Headers};
use crate::pair::{Pair, Side};
use crate::report::{Check, Problem};
use crate::sides::snapshot::{Entry, Snapshot};

const REQUIREMENTS: [&str; 2] = ["requires-dist", "provides-extra"];
/// The fields that every backend takes over from pyproject.toml as they stand.
const VERBATIM: [&str; 5] =
    ["name", "version", "requires-python", "requires-dist", "provides-extra"];
/// The tables of `[project]` that are one group of entry points each.
const SCRIPT_TABLES: [(&str, &str); 2] =
    [("scripts", "console_scripts"), ("gui-scripts", "gui_scripts")];

/// What a side leaves to its build.
#[derive(Default)]
struct Unknown {
    /// In lower case.
    fields: BTreeSet<String>,
    entry_points: bool,
}

pub fn read(loader: Loader, facts: &mut Facts) {
    let mut unknown = Pair::<Unknown>::default();
    for side in Side::BOTH {
        (facts.declared[side], unknown[side]) = read_side(loader, side, &mut facts.gaps);
    }
    if !loader.snapshots.into_iter().any(Snapshot::is_tree) {
        return;
    }
    let sides = || loader.snapshots.into_iter().filter(|side| !side.info.is_nothing());
    let has_all = sides().all(|side| side.core_metadata().is_some());
    let is_any_stated = sides().any(|side| side.stated_metadata.is_some());
    let is_all_stated = sides().all(|side| side.stated_metadata.is_some());
    let is_known = |name: &str| {
        has_all
            && (is_any_stated == is_all_stated || VERBATIM.contains(&name))
            && !unknown.as_ref().into_iter().any(|unknown| unknown.fields.contains(name))
    };
    for side in Side::BOTH {
        let declared = &mut facts.declared[side];
        declared.headers.retain(is_known);
        declared.lacks_requirements = !is_known("requires-dist");
        if unknown.old.entry_points || unknown.new.entry_points {
            declared.entry_points.clear();
        }
        facts.unstated.extend(warnings(loader.snapshots[side], &unknown[side]));
    }
}

fn warnings(snapshot: &Snapshot, unknown: &Unknown) -> Vec<Problem> {
    let parts = [
        ("requirements", "requirements", unknown.fields.contains("requires-dist")),
        ("requires-python", "Requires-Python", unknown.fields.contains("requires-python")),
        ("entry-points", "entry points", unknown.entry_points),
    ];
    let warning = |(id, words, _): (&str, &str, bool)| {
        let message = format!(
            "{} leaves its {words} to the build, so the report doesn't cover that",
            snapshot.info.filename
        );
        let hides: &[Check] = if id == "requirements" { &[Check::Requirements] } else { &[] };
        Problem::new(Problem::NOT_STATED, message).about(id.to_owned()).hiding(hides)
    };
    parts.into_iter().filter(|(.., is_unknown)| *is_unknown).map(warning).collect()
}

fn read_side(loader: Loader, side: Side, gaps: &mut Vec<Gap>) -> (Declarations, Unknown) {
    let snapshot = loader.snapshots[side];
    let mut read = |entry: Option<&Entry>, sections: &[Section]| {
        loader.bytes(side, entry).unwrap_or_else(|problem| {
            gaps.extend(sections.iter().map(|&section| Gap { section, problem: problem.clone() }));
            Vec::new()
        })
    };
    let core = snapshot.core_metadata();
    let metadata = match core.and_then(|core| core.stated) {
        Some(stated) => stated.into(),
        None => {
            read(core.map(|core| core.entry), &[Section::Metadata, Section::Api, Section::Findings])
        }
    };
    let listing = snapshot.entry_points_file();
    let mut entry_points = read(listing, &[Section::Metadata, Section::Findings]);
    let mut unknown = Unknown::default();
    if snapshot.is_tree() && listing.is_none_or(|entry| entry.name == "pyproject.toml") {
        // setuptools writes no list if it would be empty.
        let stated = stated_entry_points(&entry_points);
        unknown.entry_points = stated.is_none() && snapshot.egg_info_file("PKG-INFO").is_none();
        entry_points = stated.unwrap_or_default().into();
    }
    let wheel_headers =
        Headers::parse(&read(snapshot.dist_info_file("WHEEL"), &[Section::Metadata]));
    let declared = Declarations { wheel_headers, ..Declarations::parse(&metadata, &entry_points) };
    if snapshot.is_tree() {
        unknown.fields = unknown_fields(snapshot, &declared.headers);
    }
    (declared, unknown)
}

/// A field of PKG-INFO that is `Dynamic` and yet has a value is taken at it, as a build wrote it.
fn unknown_fields(tree: &Snapshot, headers: &Headers) -> BTreeSet<String> {
    let mut unknown: BTreeSet<String> = headers.all("Dynamic").map(str::to_lowercase).collect();
    // Before version 2.2, PKG-INFO promised nothing, and setuptools listed requirements apart.
    let is_old =
        matches!(headers.first("Metadata-Version"), Some("1.0" | "1.1" | "1.2" | "2.0" | "2.1"));
    let has_none =
        tree.egg_info_file("PKG-INFO").is_some() && tree.egg_info_file("requires.txt").is_none();
    if tree.core_metadata().is_none() {
        unknown.extend(VERBATIM.map(str::to_owned));
    } else if is_old && !has_none && is_built_by_setuptools(tree) {
        unknown.insert("requires-dist".to_owned());
    }
    unknown.retain(|name| tree.stated_metadata.is_some() || headers.first(name).is_none());
    if unknown.contains("requires-dist") {
        unknown.extend(REQUIREMENTS.map(str::to_owned));
    }
    unknown
}

fn is_built_by_setuptools(tree: &Snapshot) -> bool {
    tree.entry("setup.py").is_some() || tree.egg_info_file("PKG-INFO").is_some()
}

/// The entry points of a pyproject.toml as entry_points.txt, unless it leaves them to the build.
fn stated_entry_points(pyproject: &[u8]) -> Option<String> {
    let pyproject: toml::Table = toml::from_str(&encoding_rs::UTF_8.decode(pyproject).0).ok()?;
    let (project, other_groups) = match pyproject.get("project") {
        Some(project) => (project, "entry-points"),
        None => (poetry_table(&pyproject)?, "plugins"),
    };
    let mut dynamic = project.get("dynamic").and_then(toml::Value::as_array).into_iter().flatten();
    if dynamic.any(|key| matches!(key.as_str(), Some("scripts" | "gui-scripts" | "entry-points"))) {
        return None;
    }
    let scripts = SCRIPT_TABLES.iter().filter_map(|(key, group)| Some((*group, project.get(key)?)));
    let others = project.get(other_groups).and_then(toml::Value::as_table).into_iter().flatten();
    let mut text = String::new();
    for (group, points) in scripts.chain(others.map(|(group, points)| (&**group, points))) {
        text += &format!("[{group}]\n");
        for (name, target) in points.as_table()? {
            text += &format!("{name} = {}\n", target.as_str()?);
        }
    }
    Some(text)
}

/// Poetry's own table, if Poetry builds the project.
fn poetry_table(pyproject: &toml::Table) -> Option<&toml::Value> {
    let backend = pyproject.get("build-system")?.get("build-backend")?.as_str()?;
    pyproject.get("tool")?.get("poetry").filter(|_| backend.starts_with("poetry"))
}
