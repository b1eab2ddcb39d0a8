//! Code without the choices of style that linters rewrite, so that notes can leave such edits out.

use ruff_python_ast::comparable::{ComparableExpr, ComparableStmt};
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{
    ConversionFlag, ExceptHandler, Expr, ExprContext, ExprName, InterpolatedStringElement,
    Operator, Parameter, Stmt, StmtAssign,
};

use super::namespace::is_name;
use super::synopsis::assignment;
use crate::python::fingerprint;

/// Hashes of a definition's code.
#[derive(Clone, Copy, Default)]
pub struct Code {
    written: u64,
    unstyled: u64,
}

impl Code {
    /// Adds a statement that defines it. A class counts without its methods and inner classes.
    pub fn add(&mut self, definition: &Stmt) {
        let hash = |before, it: &Stmt| fingerprint((before, ComparableStmt::from(it)));
        let mut copy = definition.clone();
        if let Stmt::ClassDef(class) = &mut copy {
            class.body.retain(|it| !it.is_function_def_stmt() && !it.is_class_def_stmt());
        }
        self.written = hash(self.written, &copy);
        Unstyle.visit_stmt(&mut copy);
        self.unstyled = hash(self.unstyled, &copy);
    }

    /// Code that is written the same isn't restyled: it changed through a name that it uses.
    pub fn is_restyling_of(self, old: Self) -> bool {
        self.unstyled == old.unstyled && self.written != old.written
    }
}

struct Unstyle;

impl Transformer for Unstyle {
    fn visit_stmt(&self, statement: &mut Stmt) {
        macro_rules! tidy {
            ($($block:expr),*) => {{ $($block = tidy(std::mem::take(&mut $block)).collect();)* }};
        }
        match statement {
            Stmt::FunctionDef(it) => {
                it.returns = None;
                let last = it.body.last().and_then(Stmt::as_return_stmt);
                if last.is_some_and(|it| it.value.as_deref().is_none_or(Expr::is_none_literal_expr))
                {
                    it.body.pop();
                }
                tidy!(it.body);
            }
            Stmt::ClassDef(it) => {
                it.arguments.take_if(|it| {
                    it.keywords.is_empty() && it.args.iter().all(|base| is_name(base, "object"))
                });
                tidy!(it.body);
            }
            // A class's annotations may be fields, and so only those of attributes are dropped.
            Stmt::AnnAssign(it) if it.target.is_attribute_expr() => {
                if let Some(value) = it.value.take() {
                    let (range, node_index) = Default::default();
                    let targets = vec![(*it.target).clone()];
                    *statement = Stmt::Assign(StmtAssign { targets, value, range, node_index });
                }
            }
            Stmt::With(it) => tidy!(it.body),
            Stmt::For(it) => tidy!(it.body, it.orelse),
            Stmt::While(it) => tidy!(it.body, it.orelse),
            Stmt::If(it) => {
                tidy!(it.body);
                it.elif_else_clauses.iter_mut().for_each(|clause| tidy!(clause.body));
            }
            Stmt::Try(it) => {
                tidy!(it.body, it.orelse, it.finalbody);
                for ExceptHandler::ExceptHandler(handler) in &mut it.handlers {
                    let raise = handler.body.last().and_then(Stmt::as_raise_stmt);
                    let cause = raise.and_then(|it| it.cause.as_deref()?.as_name_expr());
                    handler.name.take_if(|name| cause.is_some_and(|it| it.id == name.id));
                    tidy!(handler.body);
                }
            }
            Stmt::Raise(it) => it.cause = None,
            _ => {}
        }
        transformer::walk_stmt(self, statement);
    }

    fn visit_parameter(&self, parameter: &mut Parameter) {
        parameter.annotation = None;
    }

    fn visit_expr(&self, expression: &mut Expr) {
        transformer::walk_expr(self, expression);
        if let Expr::Call(call) = expression
            && let [_, value] = &*call.arguments.args
            && is_typing_cast(&call.func)
        {
            *expression = value.clone();
            return;
        }
        let Some((template, values)) = formatted(expression) else { return };
        let values = Vec::from_iter(values.into_iter().map(ComparableExpr::from));
        *expression = Expr::Name(ExprName {
            id: fingerprint((template, values)).to_string().into(),
            ctx: ExprContext::Load,
            range: Default::default(),
            node_index: Default::default(),
        });
    }
}

/// A bare `cast` may be that of `ctypes` or of an SQL library.
fn is_typing_cast(function: &Expr) -> bool {
    function
        .as_attribute_expr()
        .is_some_and(|it| it.attr.as_str() == "cast" && is_name(&it.value, "typing"))
}

/// Drops `pass` and docstrings, and puts a message that was named only to be raised into its call.
fn tidy(block: impl IntoIterator<Item = Stmt>) -> impl Iterator<Item = Stmt> {
    let mut kept = Vec::<Stmt>::new();
    for mut statement in block {
        let is_text = statement.as_expr_stmt().is_some_and(|it| it.value.is_string_literal_expr());
        if is_text || statement.is_pass_stmt() {
            continue;
        }
        if let Stmt::Raise(raise) = &mut statement
            && let Some(Expr::Call(call)) = raise.exc.as_deref_mut()
            && let Some(first) = call.arguments.args.first_mut()
            && let Some((name, value)) = kept.last().and_then(assignment)
            && is_name(first, name)
        {
            *first = value.clone();
            kept.pop();
        }
        kept.push(statement);
    }
    kept.into_iter()
}

/// The template, with `{}` and `{!r}` for its fields, and the values of `%`, `format` or an f-string.
fn formatted(expression: &Expr) -> Option<(String, Vec<&Expr>)> {
    let text = |it: &Expr| Some(it.as_string_literal_expr()?.value.to_str().to_owned());
    match expression {
        Expr::BinOp(it) if it.op == Operator::Mod => {
            let template = text(&it.left)?.replace("%s", "{}").replace("%r", "{!r}");
            // `% x` and `% (x,)` differ when `x` is a tuple.
            let several = it.right.as_tuple_expr().filter(|it| it.len() > 1);
            Some((template, several.map_or(vec![&*it.right], |it| it.iter().collect())))
        }
        Expr::Call(it) if it.arguments.keywords.is_empty() => {
            let method = it.func.as_attribute_expr().filter(|it| it.attr.as_str() == "format")?;
            Some((text(&method.value)?, it.arguments.args.iter().collect()))
        }
        Expr::FString(it) => {
            let (mut template, mut values) = (String::new(), Vec::new());
            for part in &it.value {
                template.push_str(part.as_literal().map_or("", |it| &it.value));
                for element in part.as_f_string().into_iter().flat_map(|it| &it.elements) {
                    match element {
                        InterpolatedStringElement::Literal(it) => template.push_str(&it.value),
                        InterpolatedStringElement::Interpolation(it) => {
                            template.push_str(match it.conversion {
                                _ if it.format_spec.is_some() || it.debug_text.is_some() => {
                                    return None;
                                }
                                ConversionFlag::None | ConversionFlag::Str => "{}",
                                ConversionFlag::Repr => "{!r}",
                                ConversionFlag::Ascii => return None,
                            });
                            values.push(&*it.expression);
                        }
                    }
                }
            }
            Some((template, values))
        }
        _ => None,
    }
}
