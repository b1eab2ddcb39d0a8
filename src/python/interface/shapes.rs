//! Annotations as trees of names, and the aliases and type variables that those names can lead to.

use std::sync::Arc;

use ruff_python_ast::{Expr, Operator, StmtTypeAlias, TypeParam, TypeParams};

use super::expression::arguments;
use super::reader::SymbolReader;
use super::records::keyword;
use super::symbols::{Attribute, Definition, Expression, Presence, Reference, Shape, TypeAlias};
use crate::limits;

impl<'a> SymbolReader<'a> {
    pub fn shape(&self, expr: &Expr, depth: usize) -> Shape {
        let as_written = || Shape::Members(self.union(expr).into());
        if depth == limits::TYPE_NESTING {
            return as_written();
        }
        let each = |items: &[Expr]| items.iter().map(|item| self.shape(item, depth + 1)).collect();
        match expr {
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                Shape::Union(operands(expr).map(|item| self.shape(item, depth + 1)).collect())
            }
            Expr::StringLiteral(_) => {
                self.unquoted(expr).map_or_else(as_written, |parsed| self.shape(&parsed, depth + 1))
            }
            Expr::EllipsisLiteral(_) => Shape::Ellipsis,
            Expr::List(list) => Shape::List(each(&list.elts)),
            Expr::Subscript(generic) => {
                let Some(name) = self.reference_of(&generic.value) else {
                    return as_written();
                };
                let arguments = arguments(generic);
                match name.last_name() {
                    "Optional" => {
                        let none = Shape::Members([Expression::NONE].into());
                        Shape::Union([Shape::Union(each(arguments)), none].into())
                    }
                    "Union" => Shape::Union(each(arguments)),
                    "Annotated" | "Final" | "ClassVar" | "Required" | "NotRequired"
                    | "ReadOnly" => Shape::Union(each(arguments.get(..1).unwrap_or_default())),
                    "Literal" => Shape::Union(
                        arguments.iter().map(|value| self.literal(value, depth + 1)).collect(),
                    ),
                    _ => Shape::Named(self.shared(name), each(arguments)),
                }
            }
            Expr::Name(name) if self.is_type_parameter(&name.id) => {
                Shape::Variable(name.id.as_str().into(), self.type_parameters[&*name.id].clone())
            }
            _ => match self.reference_of(expr) {
                Some(name) => Shape::Named(self.shared(name), Box::default()),
                None => as_written(),
            },
        }
    }

    fn shared(&self, name: Reference) -> Arc<Reference> {
        let mut names = self.type_names.borrow_mut();
        if let Some(known) = names.get(&name) {
            return known.clone();
        }
        let name = Arc::new(name);
        names.insert(name.clone());
        name
    }

    fn is_type_parameter(&self, name: &str) -> bool {
        self.type_parameters.contains_key(name) && !self.module.names.contains_key(name)
    }

    /// A `Literal` can hold other literal types as well as values.
    fn literal(&self, value: &Expr, depth: usize) -> Shape {
        let class = match value {
            Expr::Name(_) | Expr::Subscript(_) | Expr::NoneLiteral(_) => {
                return self.shape(value, depth);
            }
            Expr::StringLiteral(_) => "str",
            Expr::BytesLiteral(_) => "bytes",
            Expr::BooleanLiteral(_) => "bool",
            Expr::NumberLiteral(_) | Expr::UnaryOp(_) => "int",
            _ => "object",
        };
        Shape::Literal(self.literal_meaning(value), class)
    }

    /// Takes note of the `[T]` of a function, class or alias.
    pub fn declare_type_parameters(&mut self, parameters: Option<&TypeParams>) {
        let Some(parameters) = parameters else { return };
        for parameter in parameters.iter() {
            let bound = match parameter {
                TypeParam::TypeVar(variable) => variable.bound.as_deref(),
                _ => None,
            };
            let bounds = match bound {
                Some(Expr::Tuple(constraints)) => &constraints.elts[..],
                _ => bound.map_or(&[][..], std::slice::from_ref),
            };
            let shape = bounds.iter().map(|bound| self.shape(bound, 0)).collect();
            self.type_parameters.insert(parameter.name().as_str().into(), shape);
        }
        // The same text can now mean something else.
        self.annotations = foldhash::HashMap::default();
    }

    /// `type Name = value`
    pub fn type_statement(&mut self, statement: &'a StmtTypeAlias) {
        let Expr::Name(name) = &*statement.name else { return };
        self.declare_type_parameters(statement.type_params.as_deref());
        let alias = Some(Box::new(TypeAlias::Certain(self.annotation(&statement.value))));
        let attribute = Attribute { alias, ..Attribute::default() };
        self.bind(&name.id, name, Definition::Attribute(attribute), None);
    }

    /// What a variable stands for in an annotation, if its value can be a type.
    pub fn type_alias(&mut self, annotation: Option<&Expr>, value: &Expr) -> Option<TypeAlias> {
        if !self.classes.is_empty() {
            return None;
        }
        if let Expr::Call(call) = value
            && matches!(self.index.callee_name(value), "TypeVar" | "ParamSpec" | "TypeVarTuple")
        {
            let bounds = call.arguments.args.iter().skip(1).chain(keyword(Some(value), "bound"));
            return Some(TypeAlias::Variable(bounds.map(|bound| self.shape(bound, 0)).collect()));
        }
        let is_declared =
            annotation.is_some_and(|marker| self.index.last_name(marker) == Some("TypeAlias"));
        if is_declared || operands(value).any(|operand| self.is_surely_a_type(operand, value)) {
            // What only type checkers see is often a class at run time.
            let is_real = self.presence != Presence::Typing;
            let alias = if is_real { TypeAlias::Certain } else { TypeAlias::Possible };
            return Some(alias(self.annotation(value)));
        }
        let is_union = value.as_bin_op_expr().is_some_and(|union| union.op == Operator::BitOr);
        (is_union || value.is_subscript_expr()).then(|| TypeAlias::Possible(self.annotation(value)))
    }

    /// `table[key]` and `READ | WRITE` look like types too.
    fn is_surely_a_type(&self, operand: &Expr, whole: &Expr) -> bool {
        let head = match operand {
            Expr::Subscript(generic) => &generic.value,
            _ if !whole.is_bin_op_expr() => return false,
            Expr::NoneLiteral(_) => return true,
            _ => operand,
        };
        let Some(name) = self.reference_of(head) else { return false };
        matches!(&*name.module, "typing" | "typing_extensions" | "collections.abc")
            || matches!(
                name.last_name(),
                "Annotated" | "Callable" | "Literal" | "Optional" | "Union"
            )
            || matches!(
                name.last_name(),
                "bytes" | "dict" | "int" | "list" | "set" | "str" | "tuple"
            )
    }
}

/// The parts of `a | b | c`, from the right. It leans left, so a loop can follow it.
fn operands(expr: &Expr) -> impl Iterator<Item = &Expr> {
    let mut rest = Some(expr);
    std::iter::from_fn(move || match rest.take()? {
        Expr::BinOp(union) if union.op == Operator::BitOr => {
            rest = Some(&union.left);
            Some(&*union.right)
        }
        last => Some(last),
    })
}
