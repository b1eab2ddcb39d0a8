//! One rule to a file.

mod py_typed;

use super::regression::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    py_typed::RULE,
];
