//! The lines about what the wheel declares: requirements, extras, commands and licence.

use std::collections::BTreeMap;

use super::{Heading, Lines};
use crate::render::outline::{self, UNCUT, list};
use crate::report::{DependencyChange, Metadata, code};

/// An extra with one of these words in its name is for those who work on the project.
const DEVELOPMENT_WORDS: &str = "bench benchmark benchmarks build check checks ci contrib cov cover \
    coverage dev devel develop development doc docs documentation enabler flake8 lint linters linting \
    maintainer mypy release style test testing tests tox type typecheck types typing";
/// A licence with a longer value is a whole text, and no name.
const LONGEST_LICENCE: usize = 60;

fn is_for_users(extra: &str) -> bool {
    !extra.split('-').any(|part| DEVELOPMENT_WORDS.split(' ').any(|word| word == part))
}

pub fn add(metadata: &Metadata, lines: &mut Lines) {
    if let Some(sentence) = outline::needed_python(metadata) {
        lines.add(Heading::Requirements, sentence);
    }
    let extras = &metadata.extras;
    let changes = || metadata.dependencies.iter().filter(|change| !change.is_restated);
    // One change can be in several extras. An extra that came or went has its own line.
    let mut alike = BTreeMap::<_, Vec<String>>::new();
    for change in changes() {
        let is_listed = |extra: &String| {
            is_for_users(extra) && !extras.added.contains(extra) && !extras.removed.contains(extra)
        };
        if change.extra.as_ref().is_none_or(is_listed) {
            let key = (change.extra.is_some(), &change.name, dependency(change));
            alike.entry(key).or_default().extend(change.extra.as_deref().map(code));
        }
    }
    for ((.., sentence), extras) in alike {
        let line = match extras.len() {
            0 => sentence,
            1 => format!("{sentence}, for the extra {}", extras[0]),
            _ => format!("{sentence}, for the extras {}", list(extras, UNCUT)),
        };
        lines.add(Heading::Requirements, line);
    }
    for (verb, names) in [("Added", &extras.added), ("Removed", &extras.removed)] {
        for extra in names.iter().filter(|extra| is_for_users(extra)) {
            lines.add(Heading::Requirements, format!("{verb} the extra {}", code(extra)));
        }
    }
    add_entry_points(metadata, lines);
    for field in metadata.fields.iter().filter(|field| field.name == "License") {
        if let ([old], [new]) = (&field.old[..], &field.new[..])
            && old.len().max(new.len()) <= LONGEST_LICENCE
            && !(field.restated.old.contains(old) || field.restated.new.contains(new))
        {
            let line = format!("Changed the licence from {} to {}", code(old), code(new));
            lines.add(Heading::Changed, line);
        }
    }
}

fn dependency(change: &DependencyChange) -> String {
    let written = outline::requirements(change);
    match (&change.old, &change.new) {
        (None, _) => format!("Needs {}", written.new),
        (_, None) => format!("No longer needs {}", written.old),
        _ => format!("Needs {} (was {})", written.new, written.old),
    }
}

fn add_entry_points(metadata: &Metadata, lines: &mut Lines) {
    for point in &metadata.entry_points {
        let subject = match &*point.group {
            "console_scripts" | "gui_scripts" => format!("the command {}", code(&point.name)),
            group => format!("the {} entry point {}", code(group), code(&point.name)),
        };
        match (&point.old, &point.new) {
            (None, _) => lines.add(Heading::Added, format!("Added {subject}")),
            (_, None) => lines.add(Heading::Breaking, format!("Removed {subject}")),
            _ => {}
        }
    }
}
