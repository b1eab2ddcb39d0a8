//! Native libraries, and what they need beyond what their wheel holds and its tag promises.

use std::collections::{BTreeSet, HashSet};

use crate::packaging::native::Linkage;
use crate::packaging::{Platform, file_name};
use crate::report::FileKind;
use crate::sides::snapshot::{Entry, Snapshot};

/// An ELF file of a manylinux or musllinux wheel.
pub struct Library<'a> {
    pub entry: &'a Entry,
    /// The libraries that it needs, and that are neither in the wheel nor allowed by the tag.
    pub missing: BTreeSet<String>,
    /// The version of glibc that it needs, if the tag doesn't promise it.
    pub excess_glibc: Option<(u32, u32)>,
    pub linkage: Linkage,
}

impl<'a> Library<'a> {
    pub fn judge_all(
        snapshot: &Snapshot,
        platform: &Platform,
        read: Vec<(&'a Entry, Linkage)>,
    ) -> Vec<Self> {
        let sonames: Vec<String> = read.iter().filter_map(|(_, it)| it.soname.clone()).collect();
        let mut bundled: HashSet<&str> = sonames.iter().map(String::as_str).collect();
        bundled.extend(snapshot.entries.iter().map(|entry| file_name(&entry.name)));
        let is_outside = |name: &str| !bundled.contains(file_name(name));

        let mut libraries = Vec::new();
        for (entry, linkage) in read {
            if !linkage.may_run_on(platform.arch) {
                continue;
            }
            let needed = linkage.libraries.iter();
            let missing = needed.filter(|name| is_outside(name) && !platform.has_library(name));
            let versions = linkage.glibc_versions.iter().filter(|(version, library)| {
                platform.family == "manylinux"
                    && is_outside(library)
                    && !platform.has_glibc(*version)
            });
            let excess_glibc = versions.map(|(version, _)| *version).max();
            libraries.push(Self {
                entry,
                missing: missing.cloned().collect(),
                excess_glibc,
                linkage,
            });
        }
        libraries
    }

    pub fn breaks_its_tag(&self) -> bool {
        self.excess_glibc.is_some() || !self.missing.is_empty()
    }
}

/// A library's name without its folder, version, ABI tag, or the hash that auditwheel adds.
pub fn library_stem(path: &str) -> &str {
    let mut stem = file_name(path).split('.').next().unwrap_or_default();
    while let Some((rest, last)) = stem.rsplit_once('-')
        && last.bytes().all(|byte| byte.is_ascii_hexdigit())
    {
        stem = rest;
    }
    stem
}

/// The file names of the members that are named as native code.
pub fn native_names(snapshot: &Snapshot) -> HashSet<&str> {
    let names = snapshot.entries.iter().map(|entry| &*entry.name);
    names.filter(|name| snapshot.kind_of(name) == FileKind::Native).map(file_name).collect()
}
