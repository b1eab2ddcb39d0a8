//! What can be told without running anything: whether a test holds, and what a handler catches.

use std::cmp::Ordering;

use ruff_python_ast::{self as ast, CmpOp, Expr};
use ruff_text_size::Ranged;

use super::{BindingKind, Runs, ScopeId, SemanticIndex, written_name};

/// Names can stand for each other, and tests hold many parts. Only this many are looked at.
const MOST_PARTS: usize = 64;
/// The minor versions of Python 3 that a module is taken to run on.
pub const PYTHONS: std::ops::RangeInclusive<u32> = 8..=40;

/// The outcome of a test whenever the module is imported.
#[derive(Clone, Copy)]
pub struct Decision {
    pub holds: bool,
    pub reason: Reason,
    /// Whether it rests on a name that other code could change, or on a recent Python.
    pub is_assumed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// `TYPE_CHECKING`.
    Typing,
    /// Such as `if False:`, which is how older code hides imports from all but type checkers.
    Constant,
    /// `__name__`.
    Script,
    PythonVersion,
}

impl Reason {
    /// Of the branch that is not taken.
    pub(super) fn runs(self) -> Runs {
        match self {
            Self::Typing | Self::Constant => Runs::Typing,
            Self::Script => Runs::AsScript,
            Self::PythonVersion => Runs::Never,
        }
    }
}

impl<'a> SemanticIndex<'a> {
    /// `None` if it depends on anything that isn't known.
    pub fn decide(&self, test: &Expr) -> Option<Decision> {
        self.decision(test, &mut { MOST_PARTS })
    }

    fn decision(&self, test: &Expr, parts: &mut usize) -> Option<Decision> {
        *parts = parts.checked_sub(1)?;
        let sure = |holds, reason| Some(Decision { holds, reason, is_assumed: false });
        let assumed = |holds, reason| Some(Decision { holds, reason, is_assumed: true });
        match test {
            Expr::BooleanLiteral(literal) => sure(literal.value, Reason::Constant),
            Expr::NumberLiteral(_) => sure(number(test)? != 0, Reason::Constant),
            Expr::UnaryOp(not) if not.op.is_not() => {
                self.decision(&not.operand, parts).map(|it| Decision { holds: !it.holds, ..it })
            }
            Expr::BoolOp(operation) => {
                let all =
                    Vec::from_iter(operation.values.iter().map(|it| self.decision(it, parts)));
                // Type checkers read the branch if only their flag keeps it from running.
                let deciding = all.iter().flatten().filter(|it| it.holds == operation.op.is_or());
                deciding.copied().max_by_key(|it| (!it.is_assumed, it.reason.runs())).or_else(
                    || {
                        let all: Vec<_> = all.iter().copied().collect::<Option<_>>()?;
                        let is_assumed = all.iter().any(|it| it.is_assumed);
                        Some(Decision {
                            is_assumed,
                            ..all.into_iter().min_by_key(|it| it.reason.runs())?
                        })
                    },
                )
            }
            Expr::Compare(compare) => {
                let ([operator], [right]) = (&*compare.ops, &*compare.comparators) else {
                    return None;
                };
                if let Some(holds) = self.compares_name(&compare.left, *operator, right) {
                    return sure(holds, Reason::Script);
                }
                let on = |minors: std::ops::RangeInclusive<u32>| {
                    let holds =
                        self.compares_version(&compare.left, *operator, right, minors.clone());
                    holds.or_else(|| {
                        self.compares_version(right, mirrored(*operator), &compare.left, minors)
                    })
                };
                let holds = on(PYTHONS)?;
                let is_assumed = on(0..=*PYTHONS.start()).is_none();
                Some(Decision { holds, reason: Reason::PythonVersion, is_assumed })
            }
            Expr::Name(_) | Expr::Attribute(_) => {
                let constant = self.constant(test).and_then(|value| self.decision(value, parts));
                let constant = constant.map(|it| Decision {
                    holds: it.holds,
                    reason: match written_name(test) {
                        "TYPE_CHECKING" | "MYPY" => Reason::Typing,
                        _ => it.reason,
                    },
                    is_assumed: it.is_assumed || self.may_rebind_globals(),
                });
                constant.or_else(|| match self.last_name(test)? {
                    "TYPE_CHECKING" | "MYPY" => {
                        let is_standard =
                            self.resolve(test).is_some_and(|it| it.root().starts_with("typing"));
                        let is_assumed = !is_standard || self.may_rebind_globals();
                        Some(Decision { holds: false, reason: Reason::Typing, is_assumed })
                    }
                    "PY2" => assumed(false, Reason::PythonVersion),
                    "PY3" => assumed(true, Reason::PythonVersion),
                    _ => None,
                })
            }
            _ => None,
        }
    }

    /// Whether the test is true on older Pythons only, as `sys.version_info < (3, 11)` is.
    pub(super) fn asks_for_older_python(&self, test: &Expr) -> bool {
        let test = self.constant(test).unwrap_or(test);
        test.as_compare_expr().is_some_and(|compare| {
            matches!(compare.ops[..], [CmpOp::Lt | CmpOp::LtE])
                && self.version_part(&compare.left).is_some()
        })
    }

    /// The expression that was last given to a name. A parameter has it only if its default is a name.
    pub fn value_of(&self, name: &ast::ExprName) -> Option<&'a Expr> {
        for id in self.history(self.binding(name)?) {
            match self.get(id).kind {
                BindingKind::Assignment { value, .. } => return value,
                BindingKind::Parameter(default) => return default.filter(|it| it.is_name_expr()),
                BindingKind::Either(..) | BindingKind::Incidental => {}
                _ => break,
            }
        }
        None
    }

    /// The same, for a function's own variable only.
    pub fn local_value_of(&self, name: &ast::ExprName) -> Option<&'a Expr> {
        self.value_of(name)
            .filter(|_| self.binding(name).is_some_and(|id| self.get(id).scope != ScopeId::MODULE))
    }

    /// The one value of a module's variable. A flag may have been set by the time that a function
    /// reads it, so there a literal doesn't count.
    fn constant(&self, expr: &Expr) -> Option<&'a Expr> {
        let binding = self.get(self.binding(expr.as_name_expr()?)?);
        let BindingKind::Assignment { value: Some(value), .. } = binding.kind else { return None };
        let is_overridden = self.stars.last().is_some_and(|(_, star)| star.start() > binding.start);
        let may_be_set =
            value.is_literal_expr() && (self.is_top_level_done || self.has_global_statement);
        (binding.scope == ScopeId::MODULE && !is_overridden && !may_be_set).then_some(value)
    }

    fn may_rebind_globals(&self) -> bool {
        let words = ["globals", "vars(", "setattr", "__dict__", ".TYPE_CHECKING ="];
        *self
            .may_rebind_globals
            .get_or_init(|| words.iter().any(|it| self.source.text.contains(it)))
    }

    /// `__name__ == "__main__"`, either way round.
    fn compares_name(&self, left: &Expr, operator: CmpOp, right: &Expr) -> Option<bool> {
        let ((Expr::Name(name), Expr::StringLiteral(text))
        | (Expr::StringLiteral(text), Expr::Name(name))) = (left, right)
        else {
            return None;
        };
        let is_main = name.id == "__name__" && text.value.to_str() == "__main__";
        let is_equality = matches!(operator, CmpOp::Eq | CmpOp::NotEq);
        (is_main && is_equality && self.binding(name).is_none()).then_some(operator == CmpOp::NotEq)
    }

    /// Which of the numbers of `sys.version_info` the expression takes.
    fn version_part(&self, expr: &Expr) -> Option<std::ops::Range<usize>> {
        let is_whole = |it: &Expr| {
            self.last_name(it) == Some("version_info")
                && self.resolve(it).is_some_and(|it| it.root() == "sys")
        };
        let expr = self.constant(expr).unwrap_or(expr);
        match expr {
            Expr::Attribute(part) if is_whole(&part.value) => ["major", "minor"]
                .iter()
                .position(|it| *it == part.attr.as_str())
                .map(|at| at..at + 1),
            Expr::Subscript(part) if is_whole(&part.value) => match &*part.slice {
                Expr::Slice(slice) if slice.step.is_none() => {
                    let start = slice.lower.as_deref().map_or(Some(0), number)?;
                    Some(start as usize..number(slice.upper.as_deref()?)? as usize)
                }
                at => number(at).map(|at| at as usize..at as usize + 1),
            },
            _ => is_whole(expr).then_some(0..4),
        }
    }

    /// The outcome, if it is the same on each of these minor versions.
    fn compares_version(
        &self,
        subject: &Expr,
        operator: CmpOp,
        literal: &Expr,
        minors: std::ops::RangeInclusive<u32>,
    ) -> Option<bool> {
        let wanted: Vec<u32> = match literal {
            Expr::Tuple(tuple) => tuple.elts.iter().map(number).collect::<Option<_>>()?,
            _ => vec![number(literal)?],
        };
        let part = self.version_part(subject)?;
        let mut outcomes =
            minors.flat_map(|minor| [[3, minor, 0, 0], [3, minor, 99, 0]]).map(|version| {
                let order = version.get(part.clone())?.cmp(&wanted);
                Some(match operator {
                    CmpOp::Eq | CmpOp::NotEq => {
                        (order == Ordering::Equal) == (operator == CmpOp::Eq)
                    }
                    CmpOp::Lt | CmpOp::GtE => (order == Ordering::Less) == (operator == CmpOp::Lt),
                    CmpOp::Gt | CmpOp::LtE => {
                        (order == Ordering::Greater) == (operator == CmpOp::Gt)
                    }
                    _ => return None,
                })
            });
        let first = outcomes.next()?;
        first.filter(|_| outcomes.all(|it| it == first))
    }

    /// The last names of the exceptions that a handler catches.
    pub fn caught_by(&self, handler: &'a ast::ExceptHandlerExceptHandler) -> Vec<&str> {
        let mut names = Vec::new();
        match handler.type_.as_deref() {
            Some(classes) => self.add_exceptions(classes, &mut names, &mut { MOST_PARTS }),
            None => names.push("BaseException"),
        }
        names
    }

    /// The same for the manager of a `with`, such as `suppress(ImportError)`.
    pub fn suppressed_by(&self, manager: &'a Expr) -> Vec<&str> {
        let mut names = Vec::new();
        if let Expr::Call(call) = manager
            && matches!(
                self.callee_name(manager),
                "suppress" | "raises" | "assertRaises" | "assertRaisesRegex"
            )
        {
            for classes in &call.arguments.args {
                self.add_exceptions(classes, &mut names, &mut { MOST_PARTS });
            }
        }
        names
    }

    fn add_exceptions<'s>(
        &'s self,
        classes: &'a Expr,
        names: &mut Vec<&'s str>,
        parts: &mut usize,
    ) {
        let Some(left) = parts.checked_sub(1) else { return names.push("") };
        *parts = left;
        let binding = classes.as_name_expr().and_then(|name| self.binding(name));
        let mut kind = binding.map(|id| self.get(id).kind);
        if let Some(BindingKind::Either(first, _)) = kind {
            kind = Some(self.get(first).kind);
        }
        let inner: Vec<&'a Expr> = match (classes, kind) {
            (Expr::Tuple(tuple), _) => tuple.elts.iter().collect(),
            (Expr::Starred(starred), _) => vec![&starred.value],
            (Expr::BinOp(sum), _) => vec![&sum.left, &sum.right],
            (_, Some(BindingKind::Assignment { value: Some(value), .. }))
                if !value.is_call_expr() =>
            {
                vec![value]
            }
            _ => return names.push(written_name(classes)),
        };
        inner.into_iter().for_each(|it| self.add_exceptions(it, names, parts));
    }
}

pub fn mirrored(operator: CmpOp) -> CmpOp {
    match operator {
        CmpOp::Lt => CmpOp::Gt,
        CmpOp::LtE => CmpOp::GtE,
        CmpOp::Gt => CmpOp::Lt,
        CmpOp::GtE => CmpOp::LtE,
        other => other,
    }
}

pub fn number(expr: &Expr) -> Option<u32> {
    expr.as_number_literal_expr()?.value.as_int()?.as_u64()?.try_into().ok()
}
