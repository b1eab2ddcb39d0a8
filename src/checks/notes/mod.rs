//! The facts that only release notes need: what each addition is, and where users meet changed code.
//!
//! `public` gives a definition the name that users write, and `callers` goes from private code to
//! such names.

mod callers;
mod public;

use std::collections::BTreeSet;

use crate::checks::api::Private;
use crate::checks::sources::{Site, Sources};
use crate::package::Package;
use crate::pair::Pair;
use crate::python::{is_private, last_part};
use crate::report::{
    ApiChange, Audience, Definition, DefinitionKind, DefinitionStatus, Introduction, Notes, Report,
    Update,
};
use crate::sides::snapshot::Snapshot;
use callers::Callers;
use public::PublicNames;

/// One edit that is repeated in more definitions than this is a clean-up, and no fix.
const MOST_REWRITTEN: usize = 8;

/// Names of private modules that say nothing of what is in them.
const VAGUE_AREAS: [&str; 12] = [
    "base", "common", "compat", "core", "helpers", "impl", "internal", "misc", "shared", "types",
    "util", "utils",
];

pub fn gather(report: &Report, snapshots: Pair<&Snapshot>, packages: Pair<&Package>) -> Notes {
    let both = Sources::both(snapshots, packages, report.options.max_file_size);
    let Pair { old, new: sources } = both.map(Sources::hashing_code);
    packages.new.parse_all();
    sources.read_ahead(packages.new.modules.keys().map(String::as_str));
    let changes = report.api.iter().flat_map(|api| &api.changes);
    let introductions = changes
        .filter(|change| change.rule == "object-added")
        .filter_map(|change| Some((change.id.clone(), introduction(change, &sources)?)))
        .collect();

    let private = Private(&report.options.private);
    let names = PublicNames::of(&sources, private);
    let callers = Callers::of(&sources);
    let mut updates = BTreeSet::new();
    for site in changed_sites(report, &old, &sources) {
        if let Some(update) = names.get(site).filter(|_| !sources.is_variable(site)) {
            updates.insert(update);
            continue;
        }
        let area = is_private(site.module).then(|| last_part(site.module).trim_matches('_'));
        let area = area.filter(|area| !VAGUE_AREAS.contains(area));
        let mut found = callers.nearest_public(site, &names);
        if found.is_empty() && !sources.is_variable(site) {
            let module = site.module.split("._").next().unwrap_or_default().to_owned();
            found.push((None, Update { module, name: String::new(), area: None }));
        }
        for (caller, update) in found.into_iter().filter(|it| !private.covers(&it.1.module)) {
            let is_elsewhere = caller.is_none_or(|caller| caller.module != site.module);
            let area = area.filter(|area| is_elsewhere && *area != update.name).map(str::to_owned);
            updates.insert(Update { area, ..update });
        }
    }
    Notes { introductions, updates }
}

fn introduction(change: &ApiChange, sources: &Sources) -> Option<Introduction> {
    let file = sources.file(&change.path)?;
    let name = if change.new.as_deref() == Some("module") {
        ""
    } else {
        file.iter().find(|(_, it)| it.headers.iter().any(|lines| lines.contains(&change.line)))?.0
    };
    // A stub seldom has docstrings, but the source beside it does.
    let files = [sources.file(change.path.trim_end_matches('i')), Some(file)];
    let named = |name: &str| files.map(|file| file?.get(name)).into_iter().flatten();
    let mut callable = named(name).chain(named(&format!("{name}.__init__")));
    Some(Introduction {
        signature: callable.find_map(|it| it.signature.clone()),
        summary: named(name).find_map(|it| it.summary.clone()),
    })
}

/// The functions, classes and top-level variables that both sides have, and that may act otherwise.
fn changed_sites<'a>(report: &'a Report, old: &Sources, sources: &'a Sources) -> Vec<Site<'a>> {
    let runs_otherwise = |it: &&Definition| {
        it.change == DefinitionStatus::Changed
            && it.changes_code()
            && it.audience != Audience::Tests
            && !it.path.ends_with(".pyi")
    };
    let mut changed = Vec::from_iter(report.definitions.iter().flatten().filter(runs_otherwise));
    if changed.iter().filter(|it| it.is_rewritten).count() > MOST_REWRITTEN {
        changed.retain(|it| !it.is_rewritten);
    }
    // A constant whose new value has a line of its own needs no other.
    let changes = report.api.iter().flat_map(|api| &api.changes);
    let told = changes.filter(|it| it.rule == "value-changed");
    let told = BTreeSet::from_iter(told.map(|it| (&*it.path, last_part(&it.object))));
    let mut sites = Vec::new();
    for definition in changed {
        let module = definition.module();
        let path = definition.old_path.as_deref().unwrap_or_default();
        let before = |name: &str| old.file(path)?.get(name);
        if definition.kind != DefinitionKind::Module || definition.is_unparsed {
            let site = Site { module, name: definition.local_name() };
            let both = before(site.name).zip(sources.get(site));
            if !both.is_some_and(|(old, new)| new.code.is_restyling_of(old.code)) {
                sites.push(site);
            }
            continue;
        }
        for (name, now) in sources.file(&definition.path).into_iter().flatten() {
            let values = before(name).and_then(|it| it.value).zip(now.value);
            // Every release has another version, whatever the variable is called.
            let is_trivial = name.ends_with("__") || name.to_lowercase().contains("version");
            if values.is_some_and(|(old, new)| old != new)
                && !is_trivial
                && !told.contains(&(&*definition.path, &**name))
            {
                sites.push(Site { module, name });
            }
        }
    }
    sites
}
