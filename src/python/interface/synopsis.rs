//! What each definition of a module says and refers to. Few runs need it, so it is kept apart from
//! the symbols.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{Expr, ParameterWithDefault, Stmt, StmtFunctionDef};

use super::mentions::{Mention, References, mention};
use super::restyling::Code;
use crate::python::fingerprint;
use crate::python::syntax::parsed::{ParsedModule, blocks};

/// By name inside the module, such as `Class.method`. The module's own has an empty name.
pub type Synopses = BTreeMap<String, Synopsis>;

/// A module, class, function or top-level variable, in brief.
#[derive(Default)]
pub struct Synopsis {
    /// From the first decorator to the name, for each statement that defines it.
    pub headers: Vec<RangeInclusive<u32>>,
    /// Such as `(a, *, b=1)`, without annotations or `self`.
    pub signature: Option<String>,
    /// The first sentence of its docstring.
    pub summary: Option<String>,
    pub references: References,
    /// A class's bases, or what is called to make a variable's value.
    pub classes: Vec<Mention>,
    /// A hash of a variable's values, which layout doesn't change.
    pub value: Option<u64>,
    pub code: Code,
}

impl ParsedModule<'_> {
    /// Hashing each definition's [`Code`] takes most of the time, so it is done only if asked for.
    pub fn synopses(&self, hashes_code: bool) -> Synopses {
        let own = Synopsis { summary: summary(self.body), ..Synopsis::default() };
        let mut all = Synopses::from([(String::new(), own)]);
        self.add_synopses(self.body, "", hashes_code, &mut all);
        all
    }

    fn add_synopses(&self, body: &[Stmt], class: &str, hashes_code: bool, all: &mut Synopses) {
        let inner = |name: &str| [class, name].join(if class.is_empty() { "" } else { "." });
        for statement in body {
            match statement {
                Stmt::FunctionDef(function) => {
                    let it = all.entry(inner(&function.name)).or_default();
                    it.headers.push(self.line(statement)..=self.line(&function.name));
                    it.summary = it.summary.take().or_else(|| summary(&function.body));
                    if hashes_code {
                        it.code.add(statement);
                    }
                    it.signature = self.call_signature(function, !class.is_empty());
                    it.references.add_function(self, statement, &function.parameters);
                }
                Stmt::ClassDef(definition) => {
                    let name = inner(&definition.name);
                    let it = all.entry(name.clone()).or_default();
                    it.headers.push(self.line(statement)..=self.line(&definition.name));
                    it.summary = summary(&definition.body);
                    if hashes_code {
                        it.code.add(statement);
                    }
                    it.classes.extend(definition.bases().iter().filter_map(mention));
                    it.references.mentions.extend(it.classes.iter().cloned());
                    self.add_synopses(&definition.body, &name, hashes_code, all);
                }
                _ => {
                    if let Some((name, value)) = assignment(statement) {
                        let owner = if class.is_empty() { name } else { class };
                        let it = all.entry(owner.to_owned()).or_default();
                        it.references.add_value(self, value);
                        if class.is_empty() {
                            let values = (it.value, ComparableExpr::from(value));
                            it.value = Some(fingerprint(values));
                            it.classes
                                .extend(value.as_call_expr().and_then(|it| mention(&it.func)));
                        }
                    }
                    for block in blocks(statement) {
                        self.add_synopses(block, class, hashes_code, all);
                    }
                }
            }
        }
    }

    /// `None` for a property, which isn't called, and for an overload, which is one form of many.
    fn call_signature(&self, function: &StmtFunctionDef, is_in_class: bool) -> Option<String> {
        let has = |suffix: &str| {
            function.decorator_list.iter().any(|it| self.text_of(&it.expression).ends_with(suffix))
        };
        if ["property", ".setter", ".deleter", "overload"].into_iter().any(has) {
            return None;
        }
        let written = |it: &ParameterWithDefault| match &it.default {
            Some(default) => format!("{}={}", it.parameter.name, self.text_of(&**default)),
            None => it.parameter.name.to_string(),
        };
        let all = &function.parameters;
        let mut parts = Vec::from_iter(all.posonlyargs.iter().chain(&all.args).map(written));
        let bound = usize::from(is_in_class && !has("staticmethod") && !parts.is_empty());
        if all.posonlyargs.len() > bound {
            parts.insert(all.posonlyargs.len(), "/".to_owned());
        }
        match &all.vararg {
            Some(rest) => parts.push(format!("*{}", rest.name)),
            None if !all.kwonlyargs.is_empty() => parts.push("*".to_owned()),
            None => {}
        }
        parts.extend(all.kwonlyargs.iter().map(written));
        parts.extend(all.kwarg.iter().map(|rest| format!("**{}", rest.name)));
        Some(format!("({})", parts[bound..].join(", ")))
    }
}

/// The name and value of `name = value`.
pub(super) fn assignment(statement: &Stmt) -> Option<(&str, &Expr)> {
    let (target, value) = match statement {
        Stmt::Assign(it) => (it.targets.first()?, &*it.value),
        Stmt::AnnAssign(it) => (&*it.target, it.value.as_deref()?),
        _ => return None,
    };
    Some((&target.as_name_expr()?.id, value))
}

fn summary(body: &[Stmt]) -> Option<String> {
    let docstring = body.first()?.as_expr_stmt()?.value.as_string_literal_expr()?;
    first_sentence(docstring.value.to_str())
}

fn first_sentence(docstring: &str) -> Option<String> {
    // A blank line, an underline, a field or an example ends the first paragraph.
    let is_prose = |line: &&str| {
        line.contains(char::is_alphanumeric)
            && ![":param", ":return", ":raise", ".. ", ">>>", "Args:"]
                .iter()
                .any(|start| line.starts_with(start))
    };
    let lines = docstring.trim().lines().map(str::trim).take_while(is_prose);
    let mut words = Vec::new();
    for word in lines.flat_map(str::split_whitespace) {
        words.push(word);
        if word.ends_with('.') && !["e.g.", "i.e.", "vs."].iter().any(|it| word.ends_with(it)) {
            break;
        }
    }
    (!words.is_empty()).then(|| words.join(" "))
}
