//! Whether two definitions say the same, wherever they stand in their files.

use std::sync::Arc;

use crate::python::interface::symbols::{
    Assigned, Attribute, Class, Definition, Deprecation, Expression, Function, Overload, Parameter,
    Record, Shape, Symbol, Traits, TypeAlias,
};

pub fn same_symbol(a: &Symbol, b: &Symbol) -> bool {
    (a.presence, a.is_conditional) == (b.presence, b.is_conditional)
        && same_deprecation(&a.deprecation, &b.deprecation)
        && match (&a.definition, &b.definition) {
            (Definition::Import(a), Definition::Import(b))
            | (Definition::Alias(a), Definition::Alias(b)) => a == b,
            (Definition::Function(a), Definition::Function(b)) => same_function(a, b),
            (Definition::Class(a), Definition::Class(b)) => a.is_shared_with(b) || same_class(a, b),
            (Definition::Attribute(a), Definition::Attribute(b)) => same_attribute(a, b),
            _ => false,
        }
}

/// Whether both have as many items, and each pair is the same.
fn all<I: IntoIterator<IntoIter: ExactSizeIterator>>(
    a: I,
    b: I,
    same: impl Fn(I::Item, I::Item) -> bool,
) -> bool {
    let (a, b) = (a.into_iter(), b.into_iter());
    a.len() == b.len() && a.zip(b).all(|(a, b)| same(a, b))
}

fn same_deprecation(a: &Option<Deprecation>, b: &Option<Deprecation>) -> bool {
    all(a, b, |a, b| (&a.advice, a.is_partial, &a.when) == (&b.advice, b.is_partial, &b.when))
}

fn same_function(a: &Function, b: &Function) -> bool {
    (a.is_async, a.is_overloaded, a.source.is_some())
        == (b.is_async, b.is_overloaded, b.source.is_some())
        && all(&a.parameters, &b.parameters, same_parameter)
        && all(&a.overloads, &b.overloads, same_overload)
        && all(&a.implementation, &b.implementation, same_overload)
        && all(&a.builds, &b.builds, |a, b| same_symbol(a, b))
        && all(&a.returns, &b.returns, same_expression)
        && (&a.returned, &a.body) == (&b.returned, &b.body)
}

fn same_overload(a: &Arc<Overload>, b: &Arc<Overload>) -> bool {
    all(&a.parameters, &b.parameters, same_parameter)
        && all(&a.returns, &b.returns, same_expression)
}

fn same_parameter(a: &Parameter, b: &Parameter) -> bool {
    (&a.name, a.kind, a.is_required) == (&b.name, b.kind, b.is_required)
        && all(&a.annotation, &b.annotation, same_expression)
        && all(&a.default, &b.default, same_expression)
        && same_deprecation(&a.deprecation, &b.deprecation)
}

pub fn same_class(a: &Class, b: &Class) -> bool {
    let methods = |it: Record| (it.kind, it.init, it.eq, it.order, it.frozen, it.hash, it.slots);
    (&a.bases, a.record.map(methods)) == (&b.bases, b.record.map(methods))
        && all(&a.members, &b.members, |a, b| a.0 == b.0 && same_symbol(a.1, b.1))
        && all(&a.fields, &b.fields, |a, b| {
            (&a.name, a.is_in_init) == (&b.name, b.is_in_init)
                && same_parameter(&a.parameter, &b.parameter)
        })
        && same_traits(&a.traits, &b.traits)
}

fn same_traits(a: &Traits, b: &Traits) -> bool {
    let flags = |it: &Traits| {
        (it.frozen_setting, it.is_final, it.is_runtime_checkable, it.decorators.is_empty())
    };
    (&a.metaclass, flags(a)) == (&b.metaclass, flags(b))
        && (&a.abstract_members, &a.final_members) == (&b.abstract_members, &b.final_members)
        && (&a.unbound, &a.set_by_methods) == (&b.unbound, &b.set_by_methods)
        && all(&a.assigned, &b.assigned, |a, b| {
            a.0 == b.0
                && match (&a.1, &b.1) {
                    (Assigned::Integer(a), Assigned::Integer(b)) => a == b,
                    (Assigned::Text(a), Assigned::Text(b)) => a == b,
                    (Assigned::Auto, Assigned::Auto) | (Assigned::Other, Assigned::Other) => true,
                    _ => false,
                }
        })
}

fn same_attribute(a: &Attribute, b: &Attribute) -> bool {
    (a.storage, &a.getter, &a.made_by) == (b.storage, &b.getter, &b.made_by)
        && all(&a.annotation, &b.annotation, same_expression)
        && all(&a.value, &b.value, same_expression)
        && all(&a.alias, &b.alias, |a, b| match (&**a, &**b) {
            (TypeAlias::Certain(a), TypeAlias::Certain(b))
            | (TypeAlias::Possible(a), TypeAlias::Possible(b)) => same_expression(a, b),
            (TypeAlias::Variable(a), TypeAlias::Variable(b)) => all(a, b, same_shape),
            _ => false,
        })
}

fn same_expression(a: &Arc<Expression>, b: &Arc<Expression>) -> bool {
    Arc::ptr_eq(a, b) || (a.meaning == b.meaning && all(&a.shape, &b.shape, same_shape))
}

fn same_shape(a: &Shape, b: &Shape) -> bool {
    let each = |a: &[Shape], b: &[Shape]| all(a, b, same_shape);
    match (a, b) {
        (Shape::Members(a), Shape::Members(b)) => a == b,
        (Shape::Literal(a, _), Shape::Literal(b, _)) => a == b,
        (Shape::Ellipsis, Shape::Ellipsis) => true,
        (Shape::Named(a, of_a), Shape::Named(b, of_b)) => a == b && each(of_a, of_b),
        (Shape::Variable(a, of_a), Shape::Variable(b, of_b)) => a == b && each(of_a, of_b),
        (Shape::Union(a), Shape::Union(b)) | (Shape::List(a), Shape::List(b)) => each(a, b),
        _ => false,
    }
}
