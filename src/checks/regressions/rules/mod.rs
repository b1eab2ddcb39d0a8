//! One rule to a file.

mod already_published;
mod command_removed;
mod data_missing;
mod data_removed;
mod entry_point_removed;
mod extra_removed;
mod fewer_platforms;
mod fewer_pythons;
mod glibc_too_new;
mod hidden_module;
mod invalid_script;
mod late_header;
mod library_missing;
mod licence_removed;
mod no_code;
mod own_import;
mod py_typed;
pub mod python_too_new;
pub mod removed_module;
mod size_jumped;
mod stray_top_level;
mod undeclared_import;
pub mod undefined_name;
pub mod unparsable;
mod wheel_lost;

pub use already_published::reused_version_warning;

use super::evidence::Evidence;
use super::regression::{Regression, Rule};
use crate::rule::Severity;

/// They read every module, so they run only if `suspects` finds that an import may have broken.
#[rustfmt::skip]
pub const IMPORT_RULES: &[Rule] = &[
    unparsable::RULE,
    own_import::BROKEN,
    own_import::CIRCULAR,
    own_import::ENTRY_POINT,
    undefined_name::RULE,
    undeclared_import::RULE,
    python_too_new::RULE,
    removed_module::RULE,
];

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    already_published::RULE,
    no_code::RULE,
    invalid_script::RULE,
    data_missing::RULE,
    hidden_module::RULE,
    py_typed::RULE,
    glibc_too_new::RULE,
    library_missing::RULE,
    command_removed::RULE,
    entry_point_removed::RULE,
    extra_removed::RULE,
    licence_removed::RULE,
    data_removed::RULE,
    stray_top_level::RULE,
    late_header::RULE,
    fewer_pythons::RULE,
    fewer_platforms::RULE,
    size_jumped::RULE,
    wheel_lost::RULE,
];
