//! One object as both wheels define it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::calling::Calling;
use super::renames;
use crate::checks::api::types::Types;
use crate::package::{Mro, Signature};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::{
    Attribute, Definition, Expression, Function, Parameter, ParameterKind, Symbol,
};

pub struct Subject<'a, 'p> {
    /// The last part of its name.
    pub name: &'a str,
    pub symbols: Pair<&'a Symbol>,
    /// If it is a class on both sides.
    pub mros: Option<&'a Pair<Mro<'a>>>,
    /// If it is a function on both sides.
    pub functions: Option<Pair<&'a Function>>,
    /// If it is a variable or property on both sides.
    pub attributes: Option<Pair<&'a Attribute>>,
    pub types: &'a Pair<Types<'p>>,
    /// The versions of the two wheels.
    pub versions: Pair<&'a str>,
    pub calling: &'a Calling,
    /// The new name of each parameter that has one.
    pub renames: BTreeMap<&'a str, &'a str>,
    /// The place of each parameter on each side that has it.
    places: Vec<Pair<Option<usize>>>,
}

impl<'a, 'p> Subject<'a, 'p> {
    pub fn new(
        name: &'a str,
        symbols: Pair<&'a Symbol>,
        mros: Option<&'a Pair<Mro<'a>>>,
        types: &'a Pair<Types<'p>>,
        versions: Pair<&'a str>,
        calling: &'a Calling,
    ) -> Self {
        let functions = symbols.map(|symbol| match &symbol.definition {
            Definition::Function(function) => Some(&**function),
            _ => None,
        });
        let attributes = symbols.map(|symbol| match &symbol.definition {
            Definition::Attribute(attribute) => Some(attribute),
            _ => None,
        });
        let (functions, attributes) = (functions.both(), attributes.both());
        let functions = calling.effective.as_ref().map(Pair::as_ref).or(functions);
        let places = functions.map(match_parameters).unwrap_or_default();
        Self {
            name,
            symbols,
            mros,
            functions,
            attributes,
            types,
            versions,
            calling,
            renames: functions.map(|both| renames::find(both, &places)).unwrap_or_default(),
            places,
        }
    }

    /// The parameters that both sides have, with their places.
    pub fn kept_parameters(&self) -> impl Iterator<Item = (Pair<&'a Parameter>, Pair<usize>)> {
        self.places.iter().filter_map(|places| {
            let (functions, places) = (self.functions?, places.both()?);
            Some((Pair::from_fn(|side| &functions[side].parameters[places[side]]), places))
        })
    }

    /// Whether a new parameter took this one's position and default, and left its name deprecated.
    /// Old calls then work as they did, by position and by keyword.
    pub fn is_superseded(&self, places: Pair<usize>) -> bool {
        let Some(Pair { old, new }) = self.functions.map(|both| both.map(|it| &it.parameters))
        else {
            return false;
        };
        let was = &old[places.old];
        new[places.new].deprecation.is_some()
            && was.kind.is_positional()
            && new.get(places.old).is_some_and(|heir| {
                heir.kind.is_positional()
                    && self.places.contains(&Pair::only(Side::New, places.old))
                    && (was.is_required
                        || differing(Pair::new(&was.default, &heir.default)).is_none())
            })
    }

    /// The parameters that only one side has, but for optional private ones.
    pub fn parameters_only_in(&self, side: Side) -> impl Iterator<Item = &'a Parameter> {
        let alone = self.places.iter().filter(move |places| places[side.other()].is_none());
        let parameters =
            alone.filter_map(move |places| Some(&self.functions?[side].parameters[places[side]?]));
        parameters.filter(|parameter| parameter.is_required || !parameter.name.starts_with('_'))
    }

    /// It has no parameters unless the object is a function on both sides.
    pub fn signature(&self, side: Side) -> Signature<'a> {
        Signature(self.functions.map_or(&[], |functions| &functions[side].parameters))
    }
}

/// By name, or by place where no caller can use the old name.
fn match_parameters(functions: Pair<&Function>) -> Vec<Pair<Option<usize>>> {
    fn key(parameter: &Parameter) -> &str {
        match parameter.kind {
            ParameterKind::VarPositional => "*",
            ParameterKind::VarKeyword => "**",
            _ => &parameter.name,
        }
    }
    let Pair { old, new } = functions.map(|function| &function.parameters);
    let mut unmatched: BTreeMap<&str, usize> =
        new.iter().enumerate().map(|(at, parameter)| (key(parameter), at)).collect();
    let mut places: Vec<_> = old
        .iter()
        .enumerate()
        .map(|(at, parameter)| Pair::new(Some(at), unmatched.remove(key(parameter))))
        .collect();
    for (at, place) in places.iter_mut().enumerate() {
        let is_nameless = old[at].kind == ParameterKind::PositionalOnly
            || (old[at].kind.is_positional() && old[at].name.starts_with('_'));
        if place.new.is_none()
            && is_nameless
            && let Some(other) = new.get(at)
            && other.kind.is_positional()
        {
            place.new = unmatched.remove(key(other));
        }
    }
    places.extend(unmatched.into_values().map(|at| Pair::only(Side::New, at)));
    places
}

/// Both expressions, if both sides have one and they differ. Adding an annotation changes nothing.
pub fn differing(expressions: Pair<&Option<Arc<Expression>>>) -> Option<Pair<&Expression>> {
    expressions.map(Option::as_deref).both().filter(|both| both.old.meaning != both.new.meaning)
}
