//! What can be told without running anything: whether a test holds.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use ruff_python_ast::{self as ast, CmpOp, Expr};
use ruff_text_size::Ranged;

use super::{BindingKind, Runs, ScopeId, SemanticIndex};

/// Names can stand for each other, and tests hold many parts. Only this many are looked at.
const MOST_PARTS: usize = 64;
/// The minor versions of Python 3 that a module is taken to run on.
pub const PYTHONS: RangeInclusive<u32> = 8..=40;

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
        match test {
            Expr::BooleanLiteral(literal) => sure(literal.value, Reason::Constant),
            Expr::NumberLiteral(_) => sure(number(test)? != 0, Reason::Constant),
            Expr::UnaryOp(not) if not.op.is_not() => {
                self.decision(&not.operand, parts).map(|it| Decision { holds: !it.holds, ..it })
            }
            Expr::BoolOp(operation) => combined(
                operation.values.iter().map(|it| self.decision(it, parts)),
                operation.op.is_or(),
            ),
            Expr::Compare(compare) => {
                let lefts = std::iter::once(&*compare.left).chain(&compare.comparators);
                let links = lefts.zip(&compare.ops).zip(&compare.comparators);
                combined(
                    links.map(|((left, &operator), right)| self.comparison(left, operator, right)),
                    false,
                )
            }
            Expr::Name(_) | Expr::Attribute(_) => {
                let (name, value) = (self.last_name(test)?, self.constant(test));
                // Any other flag may be set by a loop, a function or another module.
                if matches!(name, "TYPE_CHECKING" | "MYPY") {
                    let is_standard = match value {
                        Some(value)
                            if value.as_boolean_literal_expr().is_none_or(|it| it.value) =>
                        {
                            return self.decision(value, parts);
                        }
                        Some(_) => true,
                        None => self.root_module(test).is_some_and(|it| it.starts_with("typing")),
                    };
                    let is_assumed = !is_standard || self.may_rebind_globals();
                    return Some(Decision { holds: false, reason: Reason::Typing, is_assumed });
                }
                match (name, value) {
                    (_, Some(value)) => {
                        let decision = self
                            .decision(value, parts)
                            .filter(|it| it.reason != Reason::Constant)?;
                        Some(Decision {
                            is_assumed: decision.is_assumed || self.may_rebind_globals(),
                            ..decision
                        })
                    }
                    ("PY2" | "PY3", None) => Some(Decision {
                        holds: name == "PY3",
                        reason: Reason::PythonVersion,
                        is_assumed: true,
                    }),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn comparison(&self, left: &Expr, operator: CmpOp, right: &Expr) -> Option<Decision> {
        if let Some(holds) = self.compares_name(left, operator, right) {
            return Some(Decision { holds, reason: Reason::Script, is_assumed: false });
        }
        let on = |minors: RangeInclusive<u32>| {
            let holds = self.compares_version(left, operator, right, minors.clone());
            holds.or_else(|| self.compares_version(right, mirrored(operator), left, minors))
        };
        let holds = on(PYTHONS)?;
        Some(Decision {
            holds,
            reason: Reason::PythonVersion,
            is_assumed: on(0..=*PYTHONS.start()).is_none(),
        })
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

    /// The one value of a module's variable.
    fn constant(&self, expr: &Expr) -> Option<&'a Expr> {
        let binding = self.get(self.binding(expr.as_name_expr()?)?);
        let BindingKind::Assignment { value: Some(value), .. } = binding.kind else { return None };
        let is_overridden = self.stars.last().is_some_and(|(_, star)| star.start() > binding.start);
        (binding.scope == ScopeId::MODULE && !is_overridden).then_some(value)
    }

    fn may_rebind_globals(&self) -> bool {
        let words =
            ["globals", "locals", "vars(", "exec(", "setattr", "__dict__", ".TYPE_CHECKING ="];
        let has_word = || words.iter().any(|it| self.source.text.contains(it));
        self.has_global_statement || *self.may_rebind_globals.get_or_init(has_word)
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
        minors: RangeInclusive<u32>,
    ) -> Option<bool> {
        let wanted: Vec<u32> = match literal {
            Expr::Tuple(tuple) => tuple.elts.iter().map(number).collect::<Option<_>>()?,
            _ => vec![number(literal)?],
        };
        let part = self.version_part(subject)?;
        // The outcome can only change at the micro version that is named.
        let micros =
            [0, wanted.get(2usize.wrapping_sub(part.start)).copied().unwrap_or(0), u32::MAX];
        let mut outcomes =
            minors.flat_map(|minor| micros.map(|micro| [3, minor, micro, 0])).map(|version| {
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
}

/// Of `or`, or else of `and`. Type checkers read a branch if only their flag keeps it from running.
fn combined(parts: impl Iterator<Item = Option<Decision>>, is_or: bool) -> Option<Decision> {
    let all = Vec::from_iter(parts);
    let deciding = all.iter().flatten().filter(|it| it.holds == is_or);
    deciding.copied().max_by_key(|it| (!it.is_assumed, it.reason.runs())).or_else(|| {
        let all: Vec<_> = all.into_iter().collect::<Option<_>>()?;
        let is_assumed = all.iter().any(|it| it.is_assumed);
        Some(Decision { is_assumed, ..all.into_iter().min_by_key(|it| it.reason.runs())? })
    })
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
