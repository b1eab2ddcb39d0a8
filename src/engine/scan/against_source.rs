//! Checks the Python of a built side against the source tree of the same version.
//!
//! This is a pass of its own, so that neither a filter nor a rename can hide a file from it.

use foldhash::HashMap;
use pep440_rs::Version;

use super::facts::{Facts, Gap};
use super::inspect::{has_python_name, is_python};
use super::load::Loader;
use crate::checks::findings::Departure;
use crate::diff::pairing::lone_tree;
use crate::options::Section;
use crate::ordered;
use crate::pair::{Pair, Side};
use crate::python::{first_difference, is_version_file};
use crate::report::Problem;
use crate::sides::snapshot::{Entry, Snapshot};
use crate::text::without_line_ending;

pub fn check(loader: Loader, facts: &mut Facts) {
    let Some(tree_side) = lone_tree(loader.snapshots) else { return };
    let (tree, built) = (loader.snapshots[tree_side], loader.snapshots[tree_side.other()]);
    if tree.info.version.is_empty() {
        let message = format!(
            "{} states no version, so {} was not checked against it as its source",
            tree.info.filename, built.info.filename
        );
        facts.unstated.push(Problem::new(Problem::NOT_STATED, message).about("version".to_owned()));
        return;
    }
    if !is_same_release(loader.snapshots) {
        return;
    }

    let sources: HashMap<_, _> = tree.installed().map(|it| (it.install_path(), it)).collect();
    let may_be_python = |entry: &&Entry| {
        has_python_name(entry) || runs_unparsed(entry) || entry.name.contains(".data/scripts/")
    };
    let entries: Vec<&Entry> = built.entries.iter().filter(may_be_python).collect();
    let compare = |entry: &&Entry| {
        departure(loader, tree_side, entry, sources.get(&entry.install_path()).copied())
    };
    let mut departures = Vec::new();
    for result in ordered::collect(&entries, |entry| entry.size, compare) {
        match result {
            Ok(departure) => departures.extend(departure),
            Err(problem) if problem.code == Problem::NOT_CHECKED => facts.unchecked.push(problem),
            Err(problem) => facts.gaps.push(Gap { section: Section::Findings, problem }),
        }
    }
    facts.against_source = Some(departures);
}

/// A build may add a local label, such as `+cpu`.
fn is_same_release(snapshots: Pair<&Snapshot>) -> bool {
    let infos = snapshots.map(|snapshot| &snapshot.info);
    let parsed = infos.map(|info| info.version.parse().ok().map(Version::without_local)).both();
    infos.old.name == infos.new.name
        && parsed.map_or(infos.old.version == infos.new.version, |it| it.old == it.new)
}

/// Bytecode can run in place of its source, and a `.pth` file at the top runs at every start.
fn runs_unparsed(entry: &Entry) -> bool {
    let path = entry.install_path();
    path.ends_with(".pyc") || (path.ends_with(".pth") && !path.contains('/'))
}

fn is_same_unparsed(entry: &Entry, source: &[u8], built: &[u8]) -> bool {
    let [source_lines, built_lines] = [source, built]
        .map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').map(without_line_ending));
    source == built || (entry.name.ends_with(".pth") && source_lines.eq(built_lines))
}

fn departure(
    loader: Loader,
    tree_side: Side,
    entry: &Entry,
    source: Option<&Entry>,
) -> Result<Option<Departure>, Problem> {
    let built = loader.snapshots[tree_side.other()];
    let whole = |side, entry: &Entry| loader.bytes(side, Some(entry));
    let unchecked = |cause: &str| {
        let message = format!("{} was not checked against its source: {cause}", entry.name);
        Err(Problem::new(Problem::NOT_CHECKED, message).at(&entry.name))
    };
    let code = whole(tree_side.other(), entry)?;
    if !is_python(entry, &code) && !runs_unparsed(entry) {
        return Ok(None);
    }
    if entry.is_link || source.is_some_and(|source| source.is_link) {
        return unchecked("one of the two is a link");
    }
    if code.len() as u64 != entry.size {
        return unchecked("it is a large binary");
    }
    let line = match source {
        Some(source) if runs_unparsed(entry) => {
            if is_same_unparsed(entry, &whole(tree_side, source)?, &code) {
                return Ok(None);
            }
            None
        }
        Some(source) => match first_difference(&whole(tree_side, source)?, &code) {
            None => return Ok(None),
            line => line,
        },
        None => None,
    };
    if !runs_unparsed(entry) && is_version_file(&entry.install_path(), &code, &built.info.version) {
        return Ok(None);
    }
    let source = source.map(|source| source.name.clone());
    Ok(Some(Departure { path: entry.name.clone(), source, line }))
}
