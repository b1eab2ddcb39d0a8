//! The files in which two locks differ for one and the same version.

use std::collections::BTreeSet;

use super::project::Release;
use super::wheels::{Candidate, choose, replaces};
use crate::error::{ErrorKind, Result};
use crate::index::Index;
use crate::index::link::Link;
use crate::index::locked_hashes::is_ruled_out;
use crate::index::lockfile::LockedPackage;
use crate::packaging::Target;
use crate::pair::Pair;
use crate::sides::snapshot::Snapshot;

/// A wheel that only the new lock has, with the old lock's file that is most like it.
pub struct GainedWheel {
    links: Pair<Link>,
    sibling_tags: Vec<String>,
    pub tag_label: String,
    /// Whether its users had the old file until now, so that it can break what worked for them.
    pub replaces_old: bool,
}

#[derive(Default)]
pub struct Gains {
    pub wheels: Vec<GainedWheel>,
    /// How many more files the lock gains that no place offers.
    pub missing: usize,
}

impl GainedWheel {
    pub fn filename(&self) -> &str {
        &self.links.new.filename
    }
}

impl Index {
    /// Whether an installer would take another file from the new entry than from the old.
    pub fn installs_another_file(&self, entries: Pair<&LockedPackage>) -> Result<bool> {
        let releases = entries.map(|entry| self.locked_release(entry)).transpose()?;
        let links = releases.as_ref().map(|release| self.installed_link(release)).transpose()?;
        Ok(links.old.filename != links.new.filename)
    }

    pub fn gains(&self, entries: Pair<&LockedPackage>) -> Result<Gains> {
        let Pair { old, new } = entries;
        let hashes: BTreeSet<String> = new.hashes.difference(&old.hashes).cloned().collect();
        let is_named = !old.installed_files().is_empty() && !new.installed_files().is_empty();
        let names = Vec::from_iter(new.wheels.iter().filter(|wheel| !old.has_same_wheel(wheel)));
        let expected = match is_named {
            true => names.len(),
            false if old.hashes.is_empty() => 0,
            false => hashes.len(),
        };
        if expected == 0 {
            return Ok(Gains::default());
        }

        let releases = entries.map(|entry| self.locked_release(entry)).transpose()?;
        let is_gained = |link: &Link| match is_named {
            true => Ok(names.iter().any(|it| it.filename.eq_ignore_ascii_case(&link.filename))),
            false => self.has_one_of(link, &hashes),
        };
        let mut gains = Gains { wheels: Vec::new(), missing: expected };
        for (name, link) in &releases.new.wheels {
            if is_gained(link)? {
                let tags = name.tags();
                let (old, replaces_old) = self.nearest(&releases.old, &tags)?;
                let links = Pair::new(old, link.clone());
                gains.wheels.push(GainedWheel {
                    links,
                    sibling_tags: releases.new.tags(),
                    tag_label: name.tag_label(),
                    replaces_old,
                });
            }
        }
        let mut found = gains.wheels.len();
        for sdist in &releases.new.sdists {
            found += usize::from(is_gained(sdist)?);
        }
        gains.missing = expected.saturating_sub(found);
        gains.wheels.sort_by(|a, b| a.tag_label.cmp(&b.tag_label));
        Ok(gains)
    }

    pub fn open_gained(
        &self,
        wheel: &GainedWheel,
        entry: &LockedPackage,
    ) -> Result<Pair<Snapshot>> {
        let mut sides = wheel.links.as_ref().map(|link| self.open(link)).transpose()?;
        self.describe_locked(entry, &mut sides.new);
        sides.new.info.sibling_tags.clone_from(&wheel.sibling_tags);
        Ok(sides)
    }

    /// A listing that gives no such hash leaves only the file itself to ask.
    fn has_one_of(&self, link: &Link, hashes: &BTreeSet<String>) -> Result<bool> {
        let link = Link { pinned_hashes: hashes.clone(), ..link.clone() };
        if is_ruled_out(&link) {
            return Ok(false);
        }
        if link.checksum.as_ref().is_some_and(|it| hashes.contains(&it.spelled())) {
            return Ok(true);
        }
        match self.open(&link) {
            Err(error) if error.kind() == ErrorKind::HashMismatch => Ok(false),
            opened => opened.map(|_| true),
        }
    }

    /// The release's file that is most like a wheel with these tags, and whether that replaces it.
    fn nearest(&self, release: &Release, tags: &[String]) -> Result<(Link, bool)> {
        if release.wheels.is_empty() {
            return Ok((self.installed_link(release)?, true));
        }
        let anywhere = Target::default();
        let candidates =
            Pair::new(Candidate::of_release(release, &anywhere)?, Candidate::given(tags));
        let link = choose(&candidates, &anywhere).old;
        let found = release.wheels.iter().find(|(_, it)| link.is_some_and(|l| std::ptr::eq(l, it)));
        let (name, link) = found.unwrap_or(&release.wheels[0]);
        Ok((link.clone(), replaces(Pair::new(&name.tags(), tags))))
    }
}
