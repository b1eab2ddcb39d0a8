//! The lines about code that changed under an unchanged API, as in a release of fixes.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::{Heading, Lines, api};
use crate::python::top_level;
use crate::render::outline::{UNCUT, list};
use crate::report::{FileKind, Report, Status, Update, code};

/// The private modules, or the files, that one line names before it counts the rest.
const MOST_PARTS: usize = 10;

/// What changed in one class or module.
#[derive(Default, PartialEq, Eq, Hash)]
struct Contents<'a> {
    members: BTreeSet<&'a str>,
    /// Whether the class itself changed, or its constructor.
    has_owner: bool,
    areas: BTreeSet<&'a str>,
}

pub fn add(report: &Report, lines: &mut Lines) {
    let mut areas_of = BTreeMap::<_, BTreeSet<&str>>::new();
    for update in untold(report) {
        let areas = areas_of.entry((&*update.module, &*update.name)).or_default();
        areas.extend(update.area.as_deref());
    }
    // A line's areas must hold for every name on it.
    let mut by_class = BTreeMap::<_, Vec<&str>>::new();
    for ((module, name), areas) in areas_of {
        by_class.entry((module, top_level(name), areas)).or_default().push(name);
    }
    // A class has a line of its own if several of its members changed. The rest share their module's.
    let mut by_owner = BTreeMap::<_, Contents>::new();
    for ((module, class, areas), names) in by_class {
        let is_nameless = class.is_empty() && !areas.is_empty();
        let class = if names.len() == 1 { "" } else { class };
        let key = (dotted(module, class), is_nameless, areas.clone());
        let contents = by_owner.entry(key).or_insert(Contents { areas, ..Contents::default() });
        for name in names {
            match name[class.len()..].trim_start_matches('.') {
                "" => contents.has_owner = !class.is_empty(),
                member => _ = contents.members.insert(member),
            }
        }
    }
    // "Updated the internals" is worth a line only where there is nothing better.
    let says_more = |it: &Contents| !it.members.is_empty() || !it.areas.is_empty();
    if !lines.0.is_empty() || by_owner.values().any(says_more) {
        by_owner.retain(|_, contents| says_more(contents));
    }
    // Owners in which the same members changed share a line, as a client and its async twin do.
    let mut alike = IndexMap::<_, Vec<&str>, foldhash::fast::RandomState>::default();
    for ((owner, ..), contents) in &by_owner {
        alike.entry(contents).or_default().push(owner);
    }
    for (contents, owners) in alike {
        lines.add(Heading::Changed, line(&owners, contents));
    }
    add_files(report, lines);
}

/// Those that no line about the API explains, as the line about a new parameter does its function.
fn untold(report: &Report) -> impl Iterator<Item = &Update> {
    let (mut told, mut added) = (BTreeSet::new(), BTreeSet::new());
    for (_, change) in api::listed(report) {
        let names = change.names.iter().chain([&change.object]);
        let names = names.map(|name| name.trim_end_matches(".__init__"));
        if change.rule == "object-added" { &mut added } else { &mut told }.extend(names);
        told.insert(&change.wording.owner);
    }
    report.notes.iter().flat_map(|notes| &notes.updates).filter(move |update| {
        let name = dotted(&update.module, &update.name);
        let is_told = update.area.is_none() && !update.name.is_empty() && told.contains(&*name);
        let mut holders = name.match_indices('.').map(|(dot, _)| &name[..dot]).chain([&*name]);
        !is_told && !holders.any(|holder| added.contains(holder))
    })
}

fn dotted(module: &str, name: &str) -> String {
    if name.is_empty() { module.to_owned() } else { format!("{module}.{name}") }
}

fn line(owners: &[&str], contents: &Contents) -> String {
    let members = list(contents.members.iter().map(|name| code(name)), UNCUT);
    let all = list(owners.iter().map(|owner| code(owner)), UNCUT);
    let subject = match (owners, &Vec::from_iter(&contents.members)[..]) {
        (_, []) => format!("the internals of {all}"),
        ([_], _) if contents.has_owner => format!("{all} and its {members}"),
        _ if contents.has_owner => format!("{all}, and their {members}"),
        ([owner], [member]) => code(&dotted(owner, member)),
        _ => format!("{members} in {all}"),
    };
    match list(contents.areas.iter().map(|area| code(area)), MOST_PARTS) {
        areas if areas.is_empty() => format!("Updated {subject}"),
        areas => format!("Updated {subject}, with changes to the {areas} code"),
    }
}

/// Compiled code and generated C change with any rebuild, so they are named only if nothing else is.
fn add_files(report: &Report, lines: &mut Lines) {
    let mut others = Vec::new();
    for file in report.files.iter().filter(|file| file.kind != FileKind::Metadata) {
        if file.path.ends_with("/py.typed") && file.status == Status::Added {
            lines.add(Heading::Added, "Added type hints for type checkers (`py.typed`)".to_owned());
        } else if !file.path.ends_with(".py")
            && !file.path.ends_with(".pyi")
            && !file.is_only_recompressed()
        {
            others.push(file);
        }
    }
    if !lines.0.is_empty() {
        others.retain(|file| {
            let is_c = [".c", ".cpp", ".h"].iter().any(|it| file.path.ends_with(it));
            file.kind == FileKind::Data && file.status == Status::Modified && !is_c
        });
    }
    if !others.is_empty() {
        let paths = list(others.iter().map(|file| code(&file.path)), MOST_PARTS);
        lines.add(Heading::Changed, format!("Updated {paths}"));
    }
}
