//! What the rules know of one entry.
//!
//! The scan makes an [`EntryFacts`] while an entry's bytes are at hand, and then lets them go.

mod excerpts;
mod startup;

pub use excerpts::Excerpt;
pub use startup::StartupCode;

use crate::packaging::native::is_native;
use crate::python::ModuleName;
use crate::python::flow::Flows;
use crate::python::flow::{Behavior, BehaviorKind, Caller};
use crate::sides::snapshot::{Entry, Snapshot};

/// What was learned from one entry's bytes.
pub struct EntryFacts<'a> {
    pub entry: &'a Entry,
    pub is_native: bool,
    /// Whether importing the package can run it: it is a module, and no test or script.
    pub is_importable: bool,
    pub behaviors: Vec<Behavior>,
    pub flows: Flows,
    /// Set while the two above have not been worked out.
    pub untraced: Option<Untraced>,
    /// Known once the module has been parsed, even if it is untraced.
    pub callers: Vec<Caller>,
    pub record_fault: Option<RecordFault>,
    /// The lines of Python source that hold a control which reorders text.
    pub reordered_lines: Vec<Excerpt>,
    /// The first line of base64 of each PEM private key.
    pub private_keys: Vec<Excerpt>,
    pub startup_code: Vec<StartupCode>,
}

/// Python whose data flow is left until something needs it.
pub struct Untraced {
    pub module: ModuleName,
    /// Whether it is known to have no behaviour and no notable site.
    pub is_quiet: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RecordFault {
    Unlisted,
    WrongHash,
}

impl<'a> EntryFacts<'a> {
    /// The facts that need only bytes: all of a text or small entry, or a large binary's start.
    pub fn of(entry: &'a Entry, bytes: &[u8]) -> Self {
        Self {
            entry,
            is_native: is_native(bytes) || is_static_library(bytes),
            is_importable: false,
            behaviors: Vec::new(),
            flows: Flows::default(),
            untraced: None,
            callers: Vec::new(),
            record_fault: None,
            reordered_lines: excerpts::reordered_lines(&entry.name, bytes),
            private_keys: excerpts::private_keys(bytes),
            startup_code: if entry.installs() {
                startup::code_in(&entry.install_path(), bytes)
            } else {
                Vec::new()
            },
        }
    }

    pub fn behaviors_of(&self, kind: BehaviorKind) -> impl Iterator<Item = &Behavior> {
        self.behaviors.iter().filter(move |behavior| behavior.kind == kind)
    }
}

/// Whether it is built, and claims to run anywhere.
pub fn is_pure(snapshot: &Snapshot) -> bool {
    !snapshot.is_tree() && snapshot.info.tags.iter().all(|tag| tag.ends_with("-any"))
}

/// A Debian package is an `ar` archive too, and names itself in its first member.
fn is_static_library(head: &[u8]) -> bool {
    head.strip_prefix(b"!<arch>\n").is_some_and(|rest| !rest.starts_with(b"debian-binary"))
}
