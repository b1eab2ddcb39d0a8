//! Types and values by meaning: `builtins.str` is `str`, and `Optional[X]` is `X | None`.
//!
//! A name stands for the last part of what it was imported as, so a class that moves is the same type.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::quality::FixedState;
use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{Expr, Operator};

use super::module::Reader;
use super::nesting;
use super::symbols::{Definition, Expression, Reference};

const LONGEST_TEXT: usize = 100;
/// A quoted annotation is parsed again, so it gets a limit of its own.
const QUOTED_NESTING: usize = 24;

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl<'a> Reader<'a> {
    pub fn annotation(&mut self, expr: &Expr) -> Arc<Expression> {
        let text = self.source.text_of(expr);
        if let Some(known) = self.annotations.get(text) {
            return known.clone();
        }
        let expression = expression(text, self.union(expr));
        self.annotations.entry(text).or_insert(expression).clone()
    }

    pub fn value(&mut self, expr: &Expr) -> Arc<Expression> {
        let text = self.source.text_of(expr);
        if let Some(known) = self.values.get(text) {
            return known.clone();
        }
        let expression = expression(text, vec![self.value_meaning(expr)]);
        self.values.entry(text).or_insert(expression).clone()
    }

    fn value_meaning(&self, expr: &Expr) -> u64 {
        match expr {
            Expr::Set(set) => {
                hash(sorted(set.elts.iter().map(|item| self.value_meaning(item)).collect()))
            }
            _ => self.last_name(expr).map_or_else(|| hash(ComparableExpr::from(expr)), hash),
        }
    }

    /// `Optional` for `t.Optional`, or for a name imported from `typing.Optional`; the same for a call of it.
    pub fn last_name<'e>(&'e self, expr: &'e Expr) -> Option<&'e str> {
        match expr {
            Expr::Attribute(attribute) => Some(&attribute.attr),
            Expr::Name(name) => {
                Some(match self.module.names.get(&*name.id).map(|symbol| &symbol.definition) {
                    Some(Definition::Import(target) | Definition::Alias(target)) => {
                        target.last_name()
                    }
                    _ => &name.id,
                })
            }
            _ => None,
        }
    }

    /// As [`Reader::last_name`], for something that may be called with arguments.
    pub fn callee_name<'e>(&'e self, expr: &'e Expr) -> &'e str {
        self.last_name(expr.as_call_expr().map_or(expr, |call| &call.func)).unwrap_or_default()
    }

    /// Where a dotted name leads, as far as this module can tell at this point.
    pub fn reference(&self, expr: &Expr) -> Option<Reference> {
        match expr {
            Expr::Attribute(attribute) => {
                let mut reference = self.reference(&attribute.value)?;
                reference.path.push(attribute.attr.to_string());
                Some(reference)
            }
            Expr::Name(name) => {
                Some(match self.module.names.get(&*name.id).map(|symbol| &symbol.definition) {
                    Some(Definition::Import(target) | Definition::Alias(target)) => {
                        (**target).clone()
                    }
                    _ => Reference {
                        module: self.source.name.dotted.clone(),
                        path: vec![name.id.to_string()],
                    },
                })
            }
            _ => None,
        }
    }

    fn union(&self, expr: &Expr) -> Vec<u64> {
        let members = match expr {
            Expr::NoneLiteral(_) => vec![Expression::NONE],
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                [self.union(&union.left), self.union(&union.right)].concat()
            }
            Expr::StringLiteral(quoted) => {
                let text = format!("({})", quoted.value.to_str());
                let parsed = (nesting::depth(&text) <= QUOTED_NESTING)
                    .then(|| ruff_python_parser::parse_expression(&text).ok());
                parsed
                    .flatten()
                    .map_or_else(|| vec![hash(&text)], |parsed| self.union(parsed.expr()))
            }
            Expr::List(list) => {
                vec![hash(list.elts.iter().map(|item| self.union(item)).collect::<Vec<_>>())]
            }
            Expr::Subscript(generic) => {
                let arguments = generic
                    .slice
                    .as_tuple_expr()
                    .map_or(std::slice::from_ref(&*generic.slice), |tuple| &tuple.elts);
                let unions = arguments.iter().map(|argument| self.union(argument));
                match self.last_name(&generic.value).unwrap_or_default() {
                    "Optional" => unions.flatten().chain([Expression::NONE]).collect(),
                    "Union" => unions.flatten().collect(),
                    "Annotated" | "Final" | "ClassVar" => unions.take(1).flatten().collect(),
                    "Literal" => arguments
                        .iter()
                        .map(|value| hash(("Literal", self.value_meaning(value))))
                        .collect(),
                    name => vec![hash((modern_name(name), unions.collect::<Vec<_>>()))],
                }
            }
            _ => vec![
                self.last_name(expr)
                    .map_or_else(|| self.value_meaning(expr), |name| hash(modern_name(name))),
            ],
        };
        sorted(members)
    }
}

fn sorted(mut hashes: Vec<u64>) -> Vec<u64> {
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// The aliases that PEP 585 retired.
fn modern_name(name: &str) -> &str {
    match name {
        "List" => "list",
        "Dict" => "dict",
        "Set" => "set",
        "FrozenSet" => "frozenset",
        "Tuple" => "tuple",
        "Type" => "type",
        "Deque" => "deque",
        "DefaultDict" => "defaultdict",
        "Text" => "str",
        other => other,
    }
}

fn expression(text: &str, meaning: Vec<u64>) -> Arc<Expression> {
    let head = &text[..text.floor_char_boundary(8 * LONGEST_TEXT)];
    let mut line = head.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    if line.len() > LONGEST_TEXT || head.len() < text.len() {
        line.truncate(line.floor_char_boundary(LONGEST_TEXT));
        line.push('…');
    }
    Arc::new(Expression { text: line.into(), meaning: meaning.into() })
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
