//! One rule to a file. Each looks at one object on both sides, and says what changed.
//!
//! A rule reads a [`Subject`] and gives [`Difference`]s. Each of those names a declaration in
//! the file of the rule that finds it.

mod ability_removed;
mod abstract_added;
mod async_changed;
mod base_removed;
mod calling;
pub mod deprecated;
mod difference;
pub mod existence;
pub mod export_removed;
mod field_required;
pub mod kind_changed;
mod made_final;
mod method_kind;
mod overload_removed;
mod parameter_added;
mod parameter_default;
mod parameter_kind;
pub mod parameter_moved;
mod parameter_removed;
mod parameter_required;
pub mod parameter_type;
mod renames;
mod result_kind;
pub mod return_type;
mod setter_removed;
mod subject;
mod value_changed;

pub use calling::Calling;
pub use difference::{Difference, ObjectKind};
pub use subject::Subject;

use crate::rule::{Declaration, Impact, Level};

const RULES: &[fn(&Subject) -> Vec<Difference>] = &[
    ability_removed::check,
    abstract_added::check,
    async_changed::check,
    base_removed::check,
    deprecated::check,
    field_required::check,
    kind_changed::check,
    made_final::check,
    method_kind::check,
    overload_removed::check,
    parameter_added::check,
    parameter_default::check,
    parameter_kind::check,
    parameter_moved::check,
    parameter_removed::check,
    parameter_required::check,
    parameter_type::check,
    result_kind::check,
    return_type::check,
    setter_removed::check,
    value_changed::check,
];

pub fn apply(subject: &Subject) -> impl Iterator<Item = Difference> {
    RULES.iter().flat_map(|check| check(subject)).filter(|it| subject.calling.is_news(it))
}

/// One for each rule id, in the order of the ids.
pub fn declarations() -> impl Iterator<Item = &'static Declaration> {
    [
        &ability_removed::RULE,
        &abstract_added::RULE,
        &async_changed::RULE,
        &return_type::ATTRIBUTE,
        &base_removed::RULE,
        &deprecated::RULE,
        &export_removed::RULE,
        &field_required::RULE,
        &kind_changed::RULE,
        &made_final::RULE,
        &method_kind::RULE,
        &existence::ADDED,
        &existence::REMOVED,
        &overload_removed::RULE,
        &parameter_added::RULE,
        &parameter_default::RULE,
        &parameter_kind::RULE,
        &parameter_required::MADE_OPTIONAL,
        &parameter_required::MADE_REQUIRED,
        &parameter_moved::RULE,
        &parameter_removed::RULE,
        &parameter_type::RULE,
        &result_kind::RULE,
        &return_type::RETURN,
        &setter_removed::RULE,
        &value_changed::RULE,
    ]
    .into_iter()
}
