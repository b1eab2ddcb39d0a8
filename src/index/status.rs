//! What an index says of a project as a whole (PEP 792).

use serde::{Deserialize, Serialize};

use crate::report::{Problem, Withdrawal};

/// From the mildest to the gravest. Its serialised form is part of the cache's layout.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Marker {
    #[default]
    Active,
    Archived,
    Deprecated,
    Quarantined,
}

impl Marker {
    /// A marker that a later standard adds reads as active.
    pub fn named(name: &str) -> Self {
        match name {
            "archived" => Self::Archived,
            "deprecated" => Self::Deprecated,
            "quarantined" => Self::Quarantined,
            _ => Self::Active,
        }
    }
}

/// Of two indexes' statuses, the greater is the graver.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Status {
    pub marker: Marker,
    pub reason: Option<String>,
}

impl Status {
    pub fn withdrawal(&self) -> Option<Withdrawal> {
        (self.marker == Marker::Quarantined)
            .then(|| Withdrawal::quarantined(self.reason.as_deref()))
    }

    /// An active project needs no warning.
    pub fn warning(&self, project: &str) -> Option<Problem> {
        let (code, state) = match self.marker {
            Marker::Active => return None,
            Marker::Archived => ("project-archived", "archived, so it expects no more releases"),
            Marker::Deprecated => ("project-deprecated", "deprecated"),
            Marker::Quarantined => ("project-quarantined", "quarantined by its index as unsafe"),
        };
        let message = match self.reason.as_deref() {
            None | Some("") => format!("{project} is {state}"),
            Some(reason) => format!("{project} is {state}: {reason}"),
        };
        Some(Problem::new(code, message))
    }
}
