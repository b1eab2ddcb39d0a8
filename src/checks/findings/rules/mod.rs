//! One rule to a file, except for the table of those that only pick a kind of gain.

mod bidi_control;
mod bytecode;
mod dependency;
mod differs_from_source;
mod duplicate_member;
mod encoded_literal;
mod exec_bit;
mod gained;
mod hidden_code;
mod import_time_call;
mod native_code;
mod not_in_source;
mod path_escape;
mod private_key;
mod provenance;
mod record_mismatch;
mod script;
mod startup_hook;
mod stdlib_shadow;
mod url_dependency;

use super::sighting::{Rule, Sighting, SnapshotFacts};
use crate::rule::Severity;

pub fn all() -> impl Iterator<Item = &'static Rule> {
    RULES.iter().chain(gained::RULES)
}

const RULES: &[Rule] = &[
    bidi_control::RULE,
    bytecode::RULE,
    dependency::RULE,
    differs_from_source::RULE,
    duplicate_member::RULE,
    encoded_literal::RULE,
    exec_bit::RULE,
    hidden_code::RULE,
    import_time_call::RULE,
    native_code::RULE,
    not_in_source::RULE,
    path_escape::RULE,
    private_key::RULE,
    provenance::RULE,
    record_mismatch::RULE,
    script::RULE,
    startup_hook::RULE,
    stdlib_shadow::RULE,
    url_dependency::RULE,
];
