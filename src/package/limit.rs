//! Names a limit that left part of the model unread.

use crate::limits;
use crate::python::interface::symbols::Limit;

/// Such as "the limit of 100 nested classes (CLASS_NESTING)".
pub fn describe_limit(limit: Limit) -> String {
    let (name, most, unit) = match limit {
        Limit::CallsFollowed => {
            ("CALLS_FOLLOWED", limits::CALLS_FOLLOWED, "calls that pass arguments on")
        }
        Limit::ChangeAliases => {
            ("CHANGE_ALIASES", limits::CHANGE_ALIASES, "further names for changes")
        }
        Limit::ClassNesting => ("CLASS_NESTING", limits::CLASS_NESTING, "nested classes"),
        Limit::GetattrSteps => {
            let (each, total) = (limits::GETATTR_STEPS, limits::GETATTR_TOTAL_STEPS);
            return format!(
                "the limit of {each} steps through `__getattr__` for one name (GETATTR_STEPS), or {total} for all (GETATTR_TOTAL_STEPS)"
            );
        }
        Limit::InheritedMembers => {
            ("INHERITED_MEMBERS", limits::INHERITED_MEMBERS, "inherited members")
        }
        Limit::NameParts => ("NAME_PARTS", limits::NAME_PARTS, "parts in a dotted name"),
        Limit::OverloadParameters => {
            ("OVERLOAD_PARAMETERS", limits::OVERLOAD_PARAMETERS, "merged parameters of overloads")
        }
        Limit::ReferenceSteps => {
            ("REFERENCE_STEPS", limits::REFERENCE_STEPS, "imports or bases from one name")
        }
        Limit::StarredNames => {
            ("STAR_MODULES", limits::STAR_MODULES, "modules that pass an `import *` on")
        }
    };
    format!("the limit of {most} {unit} ({name})")
}
