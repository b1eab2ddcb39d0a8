//! Types and values by meaning: `builtins.str` is `str`, and `Optional[X]` is `X | None`.
//!
//! A name stands for the last part of what it was imported as, so a class that moves is the same type.

use std::rc::Rc;
use std::sync::Arc;

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{Expr, ExprSubscript, Operator};

use super::reader::SymbolReader;
use super::symbols::{Expression, Shape};
use crate::limits;
use crate::python::fingerprint::fingerprint;
use crate::python::literal::literal_type;
use crate::python::syntax::nesting;

impl<'a> SymbolReader<'a> {
    pub fn annotation(&mut self, expr: &Expr) -> Arc<Expression> {
        let text = self.source.text_of(expr);
        if let Some(known) = self.annotations.get(text) {
            return known.clone();
        }
        let expression = expression(text, self.union(expr), Some(self.shape(expr, 0)));
        self.annotations.entry(text).or_insert(expression).clone()
    }

    pub fn value(&mut self, expr: &Expr) -> Arc<Expression> {
        let text = self.source.text_of(expr);
        if let Some(known) = self.values.get(text) {
            return known.clone();
        }
        let expression = expression(text, vec![self.value_meaning(expr)], None);
        self.values.entry(text).or_insert(expression).clone()
    }

    fn value_meaning(&self, expr: &Expr) -> u64 {
        match expr {
            Expr::Tuple(tuple) if tuple.is_empty() => fingerprint(("empty", "tuple")),
            Expr::List(list) if list.is_empty() => fingerprint(("empty", "list")),
            Expr::Dict(dict) if dict.is_empty() => fingerprint(("empty", "dict")),
            Expr::Call(call) if call.arguments.is_empty() => {
                match self.index.last_name(&call.func) {
                    Some(name @ ("tuple" | "list" | "dict")) => fingerprint(("empty", name)),
                    _ => fingerprint(ComparableExpr::from(expr)),
                }
            }
            Expr::Set(set) => {
                fingerprint(sorted(set.elts.iter().map(|item| self.value_meaning(item)).collect()))
            }
            _ => self
                .index
                .last_name(expr)
                .map_or_else(|| fingerprint(ComparableExpr::from(expr)), fingerprint),
        }
    }

    pub fn literal_meaning(&self, value: &Expr) -> u64 {
        literal_type(self.value_meaning(value))
    }

    pub fn union(&self, expr: &Expr) -> Vec<u64> {
        let members = match expr {
            Expr::NoneLiteral(_) => vec![Expression::NONE],
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                // `a | b | c` leans left. Following it in a loop sorts its members only once.
                let mut members = Vec::new();
                let mut rest = expr;
                while let Expr::BinOp(union) = rest
                    && union.op == Operator::BitOr
                {
                    members.extend(self.union(&union.right));
                    rest = &union.left;
                }
                members.extend(self.union(rest));
                members
            }
            Expr::StringLiteral(quoted) => match self.unquoted(expr) {
                Some(parsed) => self.union(&parsed),
                None => vec![fingerprint(quoted.value.to_str())],
            },
            Expr::List(list) => {
                vec![fingerprint(list.elts.iter().map(|item| self.union(item)).collect::<Vec<_>>())]
            }
            Expr::Subscript(generic) => {
                let arguments = arguments(generic);
                let unions = arguments.iter().map(|argument| self.union(argument));
                match self.index.last_name(&generic.value).unwrap_or_default() {
                    "Optional" => unions.flatten().chain([Expression::NONE]).collect(),
                    "Union" => unions.flatten().collect(),
                    "Annotated" | "Final" | "ClassVar" | "Required" | "NotRequired"
                    | "ReadOnly" => unions.take(1).flatten().collect(),
                    "Literal" => {
                        arguments.iter().map(|value| self.literal_meaning(value)).collect()
                    }
                    name => vec![fingerprint((modern_name(name), unions.collect::<Vec<_>>()))],
                }
            }
            _ => {
                vec![self.index.last_name(expr).map_or_else(
                    || self.value_meaning(expr),
                    |name| fingerprint(modern_name(name)),
                )]
            }
        };
        sorted(members)
    }

    /// As [`unquoted`], but each text is parsed once.
    pub fn unquoted(&self, expr: &Expr) -> Option<Rc<Expr>> {
        let text = expr.as_string_literal_expr()?.value.to_str();
        let mut quoted = self.quoted.borrow_mut();
        if let Some(known) = quoted.get(text) {
            return known.clone();
        }
        quoted.entry(text.into()).or_insert(unquoted(expr).map(Rc::new)).clone()
    }
}

/// The expression in a quoted annotation.
pub fn unquoted(expr: &Expr) -> Option<Expr> {
    let text = format!("({})", expr.as_string_literal_expr()?.value.to_str());
    if nesting::depth(&text)? > limits::QUOTED_NESTING {
        return None;
    }
    Some(ruff_python_parser::parse_expression(&text).ok()?.into_expr())
}

pub fn arguments(generic: &ExprSubscript) -> &[Expr] {
    generic.slice.as_tuple_expr().map_or(std::slice::from_ref(&*generic.slice), |tuple| &tuple.elts)
}

fn sorted(mut hashes: Vec<u64>) -> Vec<u64> {
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// The aliases that PEP 585 retired.
pub fn modern_name(name: &str) -> &str {
    match name {
        "List" => "list",
        "Dict" => "dict",
        "Set" => "set",
        "FrozenSet" => "frozenset",
        "Tuple" => "tuple",
        "Type" => "type",
        "Deque" => "deque",
        "DefaultDict" => "defaultdict",
        "AbstractContextManager" => "ContextManager",
        "AbstractAsyncContextManager" => "AsyncContextManager",
        "Text" => "str",
        other => other,
    }
}

fn expression(text: &str, meaning: Vec<u64>, shape: Option<Shape>) -> Arc<Expression> {
    let line = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    Arc::new(Expression { text: line.into(), meaning: meaning.into(), shape })
}

pub fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::UnaryOp(unary) => is_literal(&unary.operand),
        Expr::BinOp(binary) => is_literal(&binary.left) && is_literal(&binary.right),
        Expr::Tuple(tuple) => tuple.elts.iter().all(is_literal),
        Expr::List(list) => list.elts.iter().all(is_literal),
        Expr::Set(set) => set.elts.iter().all(is_literal),
        Expr::Dict(dict) => dict
            .items
            .iter()
            .all(|item| item.key.as_ref().is_some_and(is_literal) && is_literal(&item.value)),
        _ => expr.is_literal_expr() && !expr.is_ellipsis_literal_expr(),
    }
}
