//! Facts about the standard library, from the table that testdata/stdlib_facts.py writes.

use std::sync::LazyLock;

use foldhash::HashMap;

const TABLE: &str = include_str!("stdlib.tsv");

/// A class that packages often derive from.
#[derive(Clone, Copy)]
pub struct KnownClass {
    /// Its own name and its bases' names.
    ancestors: &'static str,
    members: &'static str,
}

static CLASSES: LazyLock<HashMap<&str, KnownClass>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let [name, ancestors, members] = line.split('\t').collect::<Vec<_>>().try_into().ok()?;
        Some((name, KnownClass { ancestors, members }))
    };
    TABLE.lines().filter_map(row).collect()
});

impl KnownClass {
    /// By its dotted name, or its bare name for a built-in.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.replace("typing_extensions.", "typing.");
        let alias = name.strip_prefix("typing.").map(|name| format!("collections.abc.{name}"));
        CLASSES
            .get(name.trim_start_matches("builtins."))
            .or_else(|| CLASSES.get(alias?.as_str()))
            .copied()
    }

    pub fn ancestors(self) -> impl Iterator<Item = &'static str> {
        self.ancestors.split(' ')
    }

    pub fn has(self, member: &str) -> bool {
        self.members.split(' ').any(|known| known == member)
    }
}

pub fn is_module(name: &str) -> bool {
    TABLE.lines().next().is_some_and(|modules| modules.split(' ').any(|module| module == name))
}
