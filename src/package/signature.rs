//! Whether a call binds to a function's parameters, by Python's rules.

use std::collections::{BTreeMap, BTreeSet};

use crate::python::interface::symbols::{Parameter, ParameterKind};

/// The form of a call, without its values.
pub struct Call<'a> {
    pub positional: usize,
    pub keywords: Vec<&'a str>,
}

/// A reason for which a call raises `TypeError`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mismatch<'a> {
    TooManyPositional,
    UnknownKeyword(&'a str),
    GivenTwice(&'a str),
    Missing(&'a str),
}

#[derive(Clone, Copy)]
pub struct Signature<'a>(pub &'a [Parameter]);

impl<'a> Signature<'a> {
    pub fn takes(self, kind: ParameterKind) -> bool {
        self.0.iter().any(|parameter| parameter.kind == kind)
    }

    /// The call binds if there is no mismatch.
    pub fn bind(self, call: &Call<'a>) -> BTreeSet<Mismatch<'a>> {
        let mut mismatches = BTreeSet::new();
        let mut is_given = vec![false; self.0.len()];
        let mut by_keyword = BTreeMap::new();
        let mut unplaced = call.positional;
        for (at, parameter) in self.0.iter().enumerate() {
            if parameter.kind.is_positional() && unplaced > 0 {
                is_given[at] = true;
                unplaced -= 1;
            }
            if parameter.kind.is_keyword() {
                by_keyword.insert(&*parameter.name, at);
            }
        }
        if unplaced > 0 && !self.takes(ParameterKind::VarPositional) {
            mismatches.insert(Mismatch::TooManyPositional);
        }
        let takes_any_keyword = self.takes(ParameterKind::VarKeyword);
        for &keyword in &call.keywords {
            match by_keyword.get(keyword) {
                Some(&at) if is_given[at] => {
                    mismatches.insert(Mismatch::GivenTwice(keyword));
                }
                Some(&at) => is_given[at] = true,
                None if takes_any_keyword => {}
                None => {
                    mismatches.insert(Mismatch::UnknownKeyword(keyword));
                }
            }
        }
        for (parameter, is_given) in self.0.iter().zip(is_given) {
            if parameter.is_required && !is_given {
                mismatches.insert(Mismatch::Missing(&parameter.name));
            }
        }
        mismatches
    }
}
