//! The lines whose edit may have caused a change. Only the diff tells which of them was edited.

use std::collections::HashMap;

use super::rules::{Difference, deprecated, parameter_moved, parameter_type, return_type};
use crate::package::Object;
use crate::pair::Side;
use crate::python::interface::symbols::{Definition, Function, Parameter};
use crate::report::Location;

pub fn definition(side: Side, object: Object) -> Location {
    Location::new(side, object.path, object.symbol.line)
}

/// One side's definition of an object that both sides have.
pub struct Locator<'a> {
    side: Side,
    object: Object<'a>,
    function: Option<&'a Function>,
    parameters: HashMap<&'a str, &'a Parameter>,
}

impl<'a> Locator<'a> {
    pub fn new(side: Side, object: Object<'a>) -> Self {
        let function = match &object.symbol.definition {
            Definition::Function(function) => Some(&**function),
            _ => None,
        };
        let parameters = function.iter().flat_map(|function| &function.parameters);
        let parameters = parameters.map(|parameter| (&*parameter.name, parameter)).collect();
        Self { side, object, function, parameters }
    }

    /// The line of the very part that differs, if this side has that part.
    pub fn part(&self, difference: &Difference) -> Option<Location> {
        let is_deprecation = difference.rule == deprecated::RULE.id;
        let (path, line) = match difference.parameter.as_deref() {
            None if difference.rule == return_type::RETURN.id => {
                (None, self.function?.returns_line?)
            }
            None if is_deprecation => (None, self.object.symbol.deprecation.as_ref()?.line),
            name => {
                let parameter = self.parameters.get(name?)?;
                let warning = parameter.deprecation.as_ref().filter(|_| is_deprecation);
                match parameter.stub_line {
                    Some(line) if difference.rule == parameter_type::RULE.id => (None, line),
                    _ => (parameter.path.as_deref(), warning.map_or(parameter.line, |it| it.line)),
                }
            }
        };
        Some(Location::new(self.side, path.unwrap_or(self.object.path), line))
    }

    /// The definition that holds it: a stub's parameters are those of its source.
    pub fn whole(&self, difference: &Difference) -> Location {
        let is_of_parameters =
            difference.parameter.is_some() || difference.rule == parameter_moved::RULE.id;
        let is_in_stub = self.part(difference).is_some_and(|part| part.path == self.object.path);
        match self.function.and_then(|function| function.source.as_ref()) {
            Some((path, line)) if is_of_parameters && !is_in_stub => {
                Location::new(self.side, path, *line)
            }
            _ => definition(self.side, self.object),
        }
    }
}
