//! One rule to a file.

mod bidi_control;
mod bytecode;
mod dependency;
mod duplicate_member;
mod encoded_literal;
mod exec_bit;
mod hidden_code;
mod import_time_call;
mod native_code;
mod path_escape;
mod private_key;
mod record_mismatch;
mod script;
mod startup_hook;
mod stdlib_shadow;
mod url_dependency;

use super::{Inspection, WheelFacts};
use crate::python::behavior::{Behavior, BehaviorKind};
use crate::rule::Severity;

pub const RULES: &[Rule] = &[
    bidi_control::RULE,
    bytecode::RULE,
    dependency::RULE,
    duplicate_member::RULE,
    encoded_literal::RULE,
    exec_bit::RULE,
    hidden_code::RULE,
    import_time_call::RULE,
    native_code::RULE,
    path_escape::RULE,
    private_key::RULE,
    record_mismatch::RULE,
    script::RULE,
    startup_hook::RULE,
    stdlib_shadow::RULE,
    url_dependency::RULE,
];

/// From a member's name and bytes.
type Read = fn(&str, &[u8]) -> Vec<Sighting>;

pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    /// Run during the scan, while a member's bytes are at hand.
    pub read: Option<Read>,
    pub look: fn(&WheelFacts) -> Vec<Sighting>,
}

/// Something risky in one wheel, new or not.
#[derive(Clone)]
pub struct Sighting {
    pub path: String,
    pub line: Option<u32>,
    /// It is old if the old wheel has a sighting with any of these.
    pub keys: Vec<String>,
    /// What its id names, if not its path.
    pub subject: Option<String>,
    pub message: String,
}

impl Sighting {
    pub fn new(path: &str, key: impl ToString, message: impl Into<String>) -> Self {
        Self {
            path: path.to_owned(),
            line: None,
            keys: vec![key.to_string()],
            subject: None,
            message: message.into(),
        }
    }

    pub fn or_same(mut self, key: String) -> Self {
        self.keys.push(key);
        self
    }

    fn at(self, line: usize) -> Self {
        Self { line: Some(line as u32), ..self }
    }

    fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..self }
    }
}

fn acts(
    facts: &WheelFacts,
    kind: BehaviorKind,
    message: impl Fn(&Inspection, &Behavior) -> Option<String>,
) -> Vec<Sighting> {
    let all = facts.inspected.iter().flat_map(|file| file.acts.iter().map(move |act| (file, act)));
    let sighting = |(file, act): (&Inspection, &Behavior)| {
        Some(
            Sighting::new(&file.entry.name, act.fingerprint, message(file, act)?)
                .at(act.line as usize),
        )
    };
    all.filter(|(_, act)| act.kind == kind).filter_map(sighting).collect()
}
