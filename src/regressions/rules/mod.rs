//! One rule to a file.

mod own_import;
mod py_typed;
mod python_too_new;
mod undeclared_import;
mod unparsable;

use super::regression::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    unparsable::RULE,
    own_import::RULE,
    undeclared_import::RULE,
    python_too_new::RULE,
    py_typed::RULE,
];
