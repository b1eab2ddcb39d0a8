//! How two entries for one package differ, apart from their versions.

use std::collections::BTreeSet;

use pep440_rs::Version;

use super::package::{LockedPackage, LockedWheel};
use super::source::Source;
use crate::packaging::WheelName;
use crate::pair::Pair;
use crate::text::redact::{redact, redact_path};

/// Wheels that a phrase names before it only counts the rest.
const NAMED_WHEELS: usize = 4;

impl LockedPackage {
    pub fn parsed_version(&self) -> Option<Version> {
        self.version.as_ref()?.parse().ok()
    }

    pub fn has_version_of(&self, other: &Self) -> bool {
        self.version == other.version
            || self.parsed_version().is_some_and(|own| Some(own) == other.parsed_version())
    }

    /// Of two entries for one version: whether an installer has the same files to choose from.
    pub fn has_files_of(&self, other: &Self) -> bool {
        changed_files(Pair::new(self, other)).is_empty()
    }

    pub fn wheel_named(&self, filename: &str) -> Option<&LockedWheel> {
        self.wheels.iter().find(|wheel| wheel.filename.eq_ignore_ascii_case(filename))
    }

    /// Whether it lists a wheel that is surely this one: by its hashes, or with none by its URL.
    pub fn has_same_wheel(&self, wheel: &LockedWheel) -> bool {
        self.wheel_named(&wheel.filename).is_some_and(|own| match wheel.hashes.is_empty() {
            true => own.url == wheel.url,
            false => wheel.hashes.is_subset(&own.hashes),
        })
    }

    /// Its wheels that the other entry lists under the same name with other bytes.
    pub fn replaced_wheels(&self, other: &Self) -> Vec<&LockedWheel> {
        let is_replaced = |own: &&LockedWheel| {
            other.wheel_named(&own.filename).is_some_and(|other| {
                !own.hashes.is_empty()
                    && !other.hashes.is_empty()
                    && own.hashes.is_disjoint(&other.hashes)
            })
        };
        self.wheels.iter().filter(is_replaced).collect()
    }
}

/// One phrase for each difference. What only one of the two formats records is no difference.
pub fn differences(entries: Pair<&LockedPackage>) -> Vec<String> {
    let mut phrases: Vec<String> = moved(entries).into_iter().collect();
    // Formats differ in whether they can say that a release has no wheel.
    let obstacles =
        entries.map(|entry| entry.obstacle.as_ref().filter(|_| entry.hashes.is_empty()));
    let is_same_version = entries.old.has_version_of(entries.new);
    if phrases.is_empty() && obstacles.old != obstacles.new {
        match obstacles {
            Pair { old: Some(old), new } if new.is_some() || is_same_version => {
                phrases.push(format!("was {old}"))
            }
            Pair { old: None, new: Some(new) } if is_same_version => {
                phrases.push(format!("now {new}"))
            }
            _ => {}
        }
    }
    if is_same_version {
        phrases.extend(changed_files(entries));
    }
    phrases
}

fn moved(entries: Pair<&LockedPackage>) -> Option<String> {
    let sources = entries.map(|entry| entry.source.as_ref());
    let is_direct = sources.map(|source| source.is_some_and(|source| source.is_direct));
    let is_same_version = entries.old.has_version_of(entries.new);
    let hosts = entries.map(hosts);
    if is_direct.old && is_direct.new && !is_same_version && is_next_in_place(entries) {
        return None;
    }
    if sources.both().is_some() || is_direct.old || is_direct.new {
        let unnamed = Source::indexes(Some("an index"), &[]);
        if let Some(phrase) = arrow(sources.map(|source| source.unwrap_or(&unnamed))) {
            return Some(phrase);
        }
    }
    if !hosts.old.is_empty() && !hosts.new.is_empty() && hosts.old != hosts.new {
        let Pair { old, new } = hosts.map(|hosts| Vec::from_iter(hosts).join(" + "));
        return Some(format!("wheels' host: {old} → {new}"));
    }
    entries.new.wheels.iter().find_map(|new| {
        let wheels = Pair::new(entries.old.wheel_named(&new.filename)?, new);
        // An index may sign its links anew each time, so the query doesn't count.
        let urls = wheels.map(|wheel| remote_url(wheel).map(redact));
        let Pair { old, new } = urls.both()?;
        (old != new).then(|| moved_to("wheel's URL", &redact_path(&old), &redact_path(&new)))
    })
}

/// Whether a new version's file is simply in the folder where the old one was.
fn is_next_in_place(entries: Pair<&LockedPackage>) -> bool {
    let folders = entries.map(|entry| {
        let source = entry.source.as_ref().filter(|_| entry.obstacle.is_none())?;
        let place = source.identity.split('&').next().unwrap_or_default();
        Some(place.rsplit_once('/').unwrap_or_default().0)
    });
    folders.old.is_some() && folders.old == folders.new
}

fn arrow(Pair { old, new }: Pair<&Source>) -> Option<String> {
    (old.identity != new.identity).then(|| moved_to("source", &old.shown, &new.shown))
}

/// For two places that differ, though perhaps not in what may be shown of them.
fn moved_to(what: &str, old: &str, new: &str) -> String {
    if old == new {
        format!("{what}: {new} changed in a part that may be secret")
    } else {
        format!("{what}: {old} → {new}")
    }
}

fn remote_url(wheel: &LockedWheel) -> Option<&str> {
    wheel.url.as_deref().filter(|url| url.contains("://"))
}

fn hosts(entry: &LockedPackage) -> BTreeSet<String> {
    let host = |url| redact(url).split('/').take(3).collect::<Vec<_>>().join("/");
    entry.wheels.iter().filter_map(remote_url).map(host).collect()
}

fn changed_files(entries: Pair<&LockedPackage>) -> Vec<String> {
    let Pair { old, new } = entries;
    let mut phrases = Vec::new();
    if old.is_built_from_source != new.is_built_from_source {
        let when = if new.is_built_from_source { "now" } else { "no longer" };
        phrases.push(format!("{when} built from source"));
    }
    let names_files = entries.map(|entry| {
        !entry.installed_files().is_empty()
            || (entry.obstacle.is_some() && !entry.hashes.is_empty())
    });
    let mut explained = BTreeSet::new();
    if names_files.old && names_files.new {
        for (verb, wheels) in [
            ("loses", wheels_only_in(old, new)),
            ("gains", wheels_only_in(new, old)),
            ("changes the hash of", new.replaced_wheels(old)),
        ] {
            phrases.extend(wheels_phrase(verb, &wheels));
            explained.extend(wheels.iter().flat_map(|wheel| &wheel.hashes));
        }
        explained.extend(old.replaced_wheels(new).iter().flat_map(|wheel| &wheel.hashes));
    }
    if !old.hashes.is_empty() {
        for (verb, own, other) in [("loses", old, new), ("gains", new, old)] {
            let hashes = own.hashes.difference(&other.hashes);
            match hashes.filter(|hash| !explained.contains(hash)).count() {
                0 => {}
                1 => phrases.push(format!("{verb} 1 hash")),
                number => phrases.push(format!("{verb} {number} hashes")),
            }
        }
    }
    phrases
}

fn wheels_only_in<'a>(own: &'a LockedPackage, other: &LockedPackage) -> Vec<&'a LockedWheel> {
    own.wheels.iter().filter(|wheel| other.wheel_named(&wheel.filename).is_none()).collect()
}

fn wheels_phrase(verb: &str, wheels: &[&LockedWheel]) -> Option<String> {
    let label = |wheel: &&LockedWheel| {
        WheelName::parse(&wheel.filename).map_or(wheel.filename.clone(), |name| name.tag_label())
    };
    let named = wheels.iter().take(NAMED_WHEELS).map(label).collect::<Vec<_>>().join(", ");
    Some(match wheels.len() {
        0 => return None,
        1 => format!("{verb} 1 wheel: {named}"),
        number @ ..=NAMED_WHEELS => format!("{verb} {number} wheels: {named}"),
        number => format!("{verb} {number} wheels: {named} and {} more", number - NAMED_WHEELS),
    })
}
