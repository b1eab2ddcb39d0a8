//! The names that a definition depends on.

use std::sync::Arc;

use crate::python::interface::body_facts::{Body, Callee, Returned, Signal};
use crate::python::interface::symbols::{
    Definition, Expression, Parameter, Reference, Shape, TypeAlias,
};

#[derive(Default)]
pub struct References<'a> {
    pub named: Vec<&'a Reference>,
    /// Whether it calls a method through `self` or `super()`, and so depends on its class.
    pub calls_methods: bool,
}

impl<'a> References<'a> {
    pub fn of(definition: &'a Definition) -> Self {
        let mut references = Self::default();
        references.definition(definition);
        references
    }

    fn definition(&mut self, definition: &'a Definition) {
        match definition {
            Definition::Import(target) | Definition::Alias(target) => self.named.push(target),
            Definition::Function(function) => {
                self.parameters(&function.parameters);
                function
                    .overloads
                    .iter()
                    .for_each(|overload| self.parameters(&overload.parameters));
                function.builds.iter().for_each(|class| self.definition(&class.definition));
                self.annotation(function.returns.as_ref());
                self.named.extend(&function.returned);
                self.body(&function.body);
            }
            Definition::Class(class) => {
                self.named.extend(class.bases.iter().flatten().chain(&class.traits.metaclass));
                self.parameters(class.fields.iter().map(|field| &field.parameter));
                class.members.values().for_each(|member| self.definition(&member.definition));
            }
            Definition::Attribute(attribute) => {
                self.annotation(attribute.annotation.as_ref());
                self.named.extend(attribute.made_by.as_deref());
                attribute.getter.iter().for_each(|getter| self.body(getter));
                match attribute.alias.as_deref() {
                    Some(TypeAlias::Certain(it) | TypeAlias::Possible(it)) => {
                        self.annotation(Some(it));
                    }
                    Some(TypeAlias::Variable(bounds)) => self.shapes(bounds),
                    None => {}
                }
            }
        }
    }

    fn parameters(&mut self, parameters: impl IntoIterator<Item = &'a Parameter>) {
        for parameter in parameters {
            self.annotation(parameter.annotation.as_ref());
        }
    }

    fn annotation(&mut self, annotation: Option<&'a Arc<Expression>>) {
        self.shapes(annotation.map_or(&[], |annotation| annotation.shape.as_slice()));
    }

    fn shapes(&mut self, shapes: &'a [Shape]) {
        for shape in shapes {
            match shape {
                Shape::Named(name, arguments) => {
                    self.named.push(name);
                    self.shapes(arguments);
                }
                Shape::Union(inner) | Shape::List(inner) => self.shapes(inner),
                Shape::Variable(_, bounds) => self.shapes(bounds),
                Shape::Members(_) | Shape::Literal(..) | Shape::Ellipsis => {}
            }
        }
    }

    fn body(&mut self, body: &'a Body) {
        body.forward.iter().for_each(|forward| self.callee(&forward.callee));
        body.handovers.iter().for_each(|(callee, _)| self.callee(callee));
        for returned in &body.returned {
            if let Returned::Call(callee) = returned {
                self.callee(callee);
            }
        }
        for notice in &body.notices {
            match &notice.signal {
                Signal::Category(class) => self.named.push(class),
                Signal::Helper(callee) | Signal::Decorator(callee) => self.callee(callee),
                Signal::Declared | Signal::Warning => {}
            }
        }
    }

    fn callee(&mut self, callee: &'a Callee) {
        match callee {
            Callee::Named(target) | Callee::OfClass(target, _) => self.named.push(target),
            Callee::Own(_) | Callee::Super(_) => self.calls_methods = true,
        }
    }
}
