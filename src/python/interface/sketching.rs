//! Turns functions and literals into a [`Sketch`](super::sketch::Sketch)'s terms.

use ruff_python_ast::{
    BoolOp, CmpOp, Comprehension, Expr, ExprCall, ExprList, ExprSet, ExprTuple,
    InterpolatedStringElement, Operator, Parameters, Pattern, Stmt, StmtFunctionDef, StmtTry,
};
use ruff_text_size::Ranged;

use super::namespace::items;
use super::reader::SymbolReader;
use super::sketch::{Call, Handler, Routine, Step, Table, Term};
use super::symbols::Reference;
use crate::python::dotted::top_level;
use crate::python::syntax::parsed::blocks;

/// A longer list is a table of names, and nobody unpacks it.
const LONGEST_UNPACKED: usize = 4;
/// The most bytes of a comprehension that are copied for each of its items.
const LONGEST_REPEATED: usize = 200;
/// Deeper code is unknown, so that a sketch needs little stack to copy or drop.
const DEEPEST: usize = 24;

/// Reads code at one depth.
#[derive(Clone, Copy)]
pub struct Sketcher<'r, 'a> {
    reader: &'r SymbolReader<'a>,
    depth: usize,
    /// A comprehension's variable, and the string that it stands for.
    variable: Option<(&'r str, &'r str)>,
}

impl<'r, 'a> Sketcher<'r, 'a> {
    pub fn new(reader: &'r SymbolReader<'a>) -> Self {
        Self { reader, depth: 0, variable: None }
    }

    fn deeper(self) -> Option<Self> {
        (self.depth < DEEPEST).then_some(Self { depth: self.depth + 1, ..self })
    }

    pub fn function(self, node: &StmtFunctionDef) -> Term {
        self.routine(Some(&node.parameters), self.steps(&node.body))
    }

    fn routine(self, all: Option<&Parameters>, body: Vec<Step>) -> Term {
        let mut parameters = Vec::new();
        for parameter in all.into_iter().flatten() {
            let default = parameter.default().map_or(Term::Unknown, |value| self.term(value));
            parameters.push((parameter.name().as_str().into(), default));
        }
        Term::Function(Routine { parameters, body }.into())
    }

    fn steps(self, body: &[Stmt]) -> Vec<Step> {
        let Some(inner) = self.deeper() else { return vec![Step::Return(Term::Unknown)] };
        let mut steps = Vec::new();
        for statement in body {
            inner.statement(statement, &mut steps);
        }
        steps
    }

    fn statement(self, statement: &Stmt, steps: &mut Vec<Step>) {
        let bind = |name: &str, value| Step::Assign { target: Term::Name(name.into()), value };
        let assign = |target, value| Step::Assign { target: self.term(target), value };
        let imported = |module, path| Term::Imported(Reference { module, path }.into());
        match statement {
            Stmt::FunctionDef(node) => steps.push(bind(&node.name, self.function(node))),
            Stmt::Assign(node) => {
                // The value is read once, and `a = b = value` passes it on.
                steps.push(bind("=", self.term(&node.value)));
                steps.extend(node.targets.iter().map(|to| assign(to, Term::Name("=".into()))));
            }
            Stmt::AnnAssign(node) => {
                if let Some(value) = &node.value {
                    steps.push(assign(&node.target, self.term(value)));
                }
            }
            Stmt::AugAssign(node) => steps.push(assign(&node.target, Term::Unknown)),
            Stmt::Import(node) => {
                for alias in &node.names {
                    let first = top_level(&alias.name);
                    steps.push(match &alias.asname {
                        Some(name) => bind(name, imported(alias.name.to_string(), Vec::new())),
                        None => bind(first, imported(first.to_owned(), Vec::new())),
                    });
                }
            }
            Stmt::ImportFrom(node) => {
                let module = self.reader.source.module_of(node);
                for alias in &node.names {
                    let value = imported(module.clone(), vec![alias.name.to_string()]);
                    steps.push(bind(alias.asname.as_ref().unwrap_or(&alias.name), value));
                }
            }
            Stmt::Expr(node) if node.value.is_call_expr() => {
                steps.push(Step::Evaluate(self.term(&node.value)));
            }
            Stmt::Return(node) => {
                steps.push(Step::Return(node.value.as_ref().map_or(Term::None, |v| self.term(v))));
            }
            Stmt::Raise(node) => {
                let error = node.exc.as_deref();
                let class = error.map_or("", |error| self.reader.index.callee_name(error));
                let message = error.and_then(|error| error.as_call_expr()?.arguments.args.first());
                let message = message.map_or(Term::Unknown, |message| self.term(message));
                steps.push(Step::Raise { class: class.into(), message });
            }
            Stmt::If(node) => {
                let mut arms = vec![(self.term(&node.test), self.steps(&node.body))];
                for clause in &node.elif_else_clauses {
                    let test = clause.test.as_ref().map_or(always(), |test| self.term(test));
                    arms.push((test, self.steps(&clause.body)));
                }
                steps.push(Step::Choose(arms));
            }
            Stmt::Match(node) => {
                steps.push(bind("match", self.term(&node.subject)));
                let mut arms = Vec::new();
                for case in &node.cases {
                    let guard = case.guard.as_ref().map_or(always(), |guard| self.term(guard));
                    let test = Term::All(vec![self.pattern(&case.pattern), guard]);
                    arms.push((test, self.steps(&case.body)));
                }
                steps.push(Step::Choose(arms));
            }
            Stmt::Try(node) => steps.push(self.attempt(node)),
            Stmt::With(node) => steps.extend(self.steps(&node.body)),
            // A loop may run or not.
            _ => {
                if let Stmt::For(node) = statement {
                    steps.push(assign(&node.target, Term::Unknown));
                }
                for body in blocks(statement) {
                    steps.push(Step::Choose(vec![(Term::Unknown, self.steps(body))]));
                }
            }
        }
    }

    fn attempt(self, node: &StmtTry) -> Step {
        let mut handlers = Vec::new();
        for handler in node.handlers.iter().filter_map(|handler| handler.as_except_handler()) {
            let classes = match handler.type_.as_deref() {
                Some(Expr::Tuple(tuple)) => &tuple.elts[..],
                Some(class) => std::slice::from_ref(class),
                None => &[],
            };
            let classes = classes.iter().map(|class| self.reader.index.callee_name(class).into());
            handlers.push(Handler { classes: classes.collect(), body: self.steps(&handler.body) });
        }
        Step::Try { body: self.steps(&node.body), handlers, otherwise: self.steps(&node.orelse) }
    }

    fn pattern(self, pattern: &Pattern) -> Term {
        let Some(inner) = self.deeper() else { return Term::Unknown };
        let subject = || Box::new(Term::Name("match".into()));
        match pattern {
            Pattern::MatchValue(node) => Term::Equals(subject(), inner.term(&node.value).into()),
            Pattern::MatchOr(node) => {
                Term::Any(node.patterns.iter().map(|each| inner.pattern(each)).collect())
            }
            Pattern::MatchAs(node) if node.pattern.is_none() => match &node.name {
                Some(name) => Term::Named(name.as_str().into(), subject()),
                None => always(),
            },
            _ => Term::Unknown,
        }
    }

    pub fn term(self, expr: &Expr) -> Term {
        let Some(inner) = self.deeper() else { return Term::Unknown };
        let boxed = |expr| Box::new(inner.term(expr));
        match expr {
            Expr::NoneLiteral(_) => Term::None,
            Expr::StringLiteral(text) => Term::Text(text.value.to_str().into()),
            Expr::Name(name) => match self.variable {
                Some((variable, text)) if name.id == variable => Term::Text(text.into()),
                _ => Term::Name(name.id.as_str().into()),
            },
            Expr::Attribute(node) => Term::Attribute(boxed(&node.value), node.attr.as_str().into()),
            Expr::Subscript(node) => Term::Item(boxed(&node.value), boxed(&node.slice)),
            Expr::Named(node) => match &*node.target {
                Expr::Name(name) => Term::Named(name.id.as_str().into(), boxed(&node.value)),
                _ => Term::Unknown,
            },
            Expr::Lambda(node) => inner
                .routine(node.parameters.as_deref(), vec![Step::Return(inner.term(&node.body))]),
            Expr::FString(node) => {
                let mut parts = Vec::new();
                for part in &node.value {
                    match part {
                        ruff_python_ast::FStringPart::Literal(text) => {
                            parts.push(Term::Text(text.value.clone()));
                        }
                        ruff_python_ast::FStringPart::FString(text) => {
                            parts.extend(text.elements.iter().map(|part| inner.element(part)));
                        }
                    }
                }
                Term::Joined(parts)
            }
            Expr::Tuple(ExprTuple { elts, .. })
            | Expr::List(ExprList { elts, .. })
            | Expr::Set(ExprSet { elts, .. }) => {
                let mut table = inner.table(elts.iter().map(|item| (Some(item), None)));
                if elts.len() <= LONGEST_UNPACKED {
                    table.items = elts.iter().map(|item| inner.term(item)).collect();
                }
                Term::Table(table.into())
            }
            Expr::Dict(node) => {
                let entries = node.items.iter().map(|item| (item.key.as_ref(), Some(&item.value)));
                Term::Table(inner.table(entries).into())
            }
            Expr::DictComp(node) => {
                inner.comprehension(&node.generators, node.key.as_deref(), Some(&node.value))
            }
            Expr::SetComp(node) => inner.comprehension(&node.generators, Some(&node.elt), None),
            Expr::BinOp(node) if matches!(node.op, Operator::Add | Operator::BitOr) => {
                Term::Sum(boxed(&node.left), boxed(&node.right))
            }
            Expr::UnaryOp(node) if node.op.is_not() => Term::Not(boxed(&node.operand)),
            Expr::BoolOp(node) => {
                let terms = node.values.iter().map(|value| inner.term(value)).collect();
                if node.op == BoolOp::And { Term::All(terms) } else { Term::Any(terms) }
            }
            Expr::Compare(node) => {
                let ([op], [right]) = (&*node.ops, &*node.comparators) else {
                    return Term::Unknown;
                };
                let (left, right) = (boxed(&node.left), boxed(right));
                match op {
                    CmpOp::Eq | CmpOp::Is => Term::Equals(left, right),
                    CmpOp::NotEq | CmpOp::IsNot => Term::Not(Term::Equals(left, right).into()),
                    CmpOp::In => Term::In(left, right),
                    CmpOp::NotIn => Term::Not(Term::In(left, right).into()),
                    _ => Term::Unknown,
                }
            }
            Expr::Call(call) => inner.call(call),
            _ => Term::Unknown,
        }
    }

    /// The table that one loop over literal strings makes.
    fn comprehension(
        self,
        loops: &[Comprehension],
        key: Option<&Expr>,
        value: Option<&Expr>,
    ) -> Term {
        let ([each], Some(key), None) = (loops, key, self.variable) else { return Term::Unknown };
        let (Expr::Name(variable), Some(items), []) = (&each.target, items(&each.iter), &*each.ifs)
        else {
            return Term::Unknown;
        };
        if value.unwrap_or(key).end().to_usize() - key.start().to_usize() > LONGEST_REPEATED {
            return Term::Unknown;
        }
        let mut table = Table::default();
        for item in items {
            let Expr::StringLiteral(item) = item else { return Term::Unknown };
            let once = Sketcher { variable: Some((&variable.id, item.value.to_str())), ..self };
            let Some(key) = constant(&once.term(key)) else { return Term::Unknown };
            table.entries.insert(key.into(), value.map_or(Term::Unknown, |value| once.term(value)));
        }
        Term::Table(table.into())
    }

    fn element(self, element: &InterpolatedStringElement) -> Term {
        match element {
            InterpolatedStringElement::Literal(text) => Term::Text(text.value.clone()),
            InterpolatedStringElement::Interpolation(field) if field.conversion.is_repr() => {
                let quote = || Term::Text("'".into());
                Term::Joined(vec![quote(), self.term(&field.expression), quote()])
            }
            InterpolatedStringElement::Interpolation(field) => self.term(&field.expression),
        }
    }

    fn table<'e>(
        self,
        entries: impl Iterator<Item = (Option<&'e Expr>, Option<&'e Expr>)>,
    ) -> Table {
        let mut table = Table::default();
        for entry in entries {
            if let (Some(Expr::StringLiteral(key)), value) = entry {
                let value = value.map_or(Term::Unknown, |value| self.term(value));
                table.entries.insert(key.value.to_str().into(), value);
            } else {
                table.is_partial = true;
            }
        }
        table
    }

    pub fn call(self, call: &ExprCall) -> Term {
        let name = self.reader.index.last_name(&call.func).unwrap_or_default();
        let arguments: Vec<_> = call.arguments.args.iter().map(|value| self.term(value)).collect();
        let mut keywords = Vec::new();
        for keyword in &call.arguments.keywords {
            keywords
                .push((keyword.arg.as_deref().unwrap_or("**").into(), self.term(&keyword.value)));
        }
        if name == "dict" && arguments.is_empty() {
            let is_partial = call.arguments.keywords.iter().any(|keyword| keyword.arg.is_none());
            let entries = keywords.into_iter().collect();
            return Term::Table(Table { entries, items: Vec::new(), is_partial }.into());
        }
        let (callee, line) = (self.term(&call.func), self.reader.source.line(call));
        Term::Call(Call { callee, name: name.into(), arguments, keywords, line }.into())
    }
}

fn constant(term: &Term) -> Option<String> {
    match term {
        Term::Text(text) => Some(text.to_string()),
        Term::Joined(parts) => parts.iter().map(constant).collect(),
        Term::Sum(left, right) => Some(constant(left)? + &constant(right)?),
        _ => None,
    }
}

fn always() -> Term {
    Term::All(Vec::new())
}
