//! What the walk of imports finds.

use crate::checks::regressions::reach::Reach;
use crate::report::code;

/// A longer chain of imports is shown by its ends.
const LONGEST_CHAIN: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The wheel has no such module.
    Module,
    Name,
    /// A submodule is read as an attribute, and nothing has imported it.
    NotLoaded,
    /// The module has the name once it has run, but is still running.
    Circular,
    EntryPoint,
}

pub struct Fault {
    pub kind: Kind,
    /// The dotted name that is absent.
    pub target: String,
    /// The module with the failing line, or an entry point's group and name.
    pub importer: String,
    pub line: u32,
    /// The modules from the one that a user imports to the importer. An empty name stands for a gap.
    pub chain: Vec<String>,
    pub reach: Reach,
    /// Whether only statements that always run lead to it.
    pub is_sure: bool,
    /// Whether the line imports the target, or else reads it as an attribute.
    pub is_import: bool,
}

impl Fault {
    pub(super) fn new(
        kind: Kind,
        target: &str,
        line: u32,
        chain: &[&str],
        reach: Reach,
        is_sure: bool,
    ) -> Self {
        let importer = chain.last().copied().unwrap_or_default().to_owned();
        let shown = match chain.len() > LONGEST_CHAIN {
            true => [&chain[..2], &[""], &chain[chain.len() - 2..]].concat(),
            false => chain.to_vec(),
        };
        let chain = shown.into_iter().map(str::to_owned).collect();
        Self {
            kind,
            target: target.to_owned(),
            importer,
            line,
            chain,
            reach,
            is_sure,
            is_import: true,
        }
    }

    pub(super) fn of_entry_point(key: String, target: String, line: u32) -> Self {
        Self::new(Kind::EntryPoint, &target, line, &[&key], Reach::Module, true)
    }

    /// The more it hurts, the higher.
    pub fn weight(&self) -> (bool, Reach) {
        (self.is_sure, self.reach)
    }

    /// Such as "importing `a` fails, through `a.b` → `a.c`".
    pub fn consequence(&self) -> String {
        let mut names =
            self.chain.iter().map(|it| if it.is_empty() { "…".to_owned() } else { code(it) });
        let verb = if self.is_sure { "fails" } else { "can fail" };
        let start = format!("importing {} {verb}", names.next().unwrap_or_default());
        match Vec::from_iter(names) {
            rest if rest.is_empty() => start,
            rest => format!("{start}, through {}", rest.join(" → ")),
        }
    }
}
