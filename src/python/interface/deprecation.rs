//! The warnings and decorators by which code says that something is deprecated.

use std::collections::BTreeSet;

use ruff_python_ast::{Decorator, Expr, ExprCall, Stmt, StmtFunctionDef};

use super::body_facts::{Body, Notice, Signal};
use super::reader::SymbolReader;
use super::symbols::Deprecation;
use crate::python::syntax::parsed::blocks;

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric())
        && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// The words of a name in `snake_case` or `CamelCase`, in lower case.
pub fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() {
            spaced.push('_');
        }
        spaced.push(letter.to_ascii_lowercase());
    }
    spaced.split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Python's own categories, and those that other packages name after them.
pub fn is_deprecation_category(name: &str) -> bool {
    name == "FutureWarning"
        || name.starts_with("RemovedIn")
        || (name.starts_with(char::is_uppercase)
            && name_words(name).iter().any(|word| word == "deprecation" || word == "deprecated"))
}

/// What a decorator's name declares to be deprecated.
#[derive(PartialEq)]
enum Claim {
    Whole,
    Keywords,
    /// Some way of calling, which its arguments don't name.
    Other,
}

fn claim(decorator: &str) -> Option<Claim> {
    // Only the first letter of a word can be a capital.
    if !decorator.contains("eprecate") {
        return None;
    }
    let words = name_words(decorator);
    let has = |any: &str| {
        let is_listed =
            |word: &str| any.split(' ').any(|it| it == word || Some(it) == word.strip_suffix('s'));
        words.iter().any(|word| is_listed(word))
    };
    if !has("deprecated deprecate") || has("ignore suppress silence filter allow expect no not") {
        None
    } else if has("positional posarg nonkeyword") {
        Some(Claim::Other)
    } else if has("arg argument param parameter kw kwarg keyword") {
        Some(Claim::Keywords)
    } else {
        Some(Claim::Whole)
    }
}

/// The names that a decorator is given first, as in `("old", "new")` or `(old="new")`.
fn keywords_named(decorator: &Expr) -> Vec<Box<str>> {
    let Some(call) = decorator.as_call_expr() else { return Vec::new() };
    let keywords = &call.arguments.keywords;
    let labelled = keywords.iter().find(|keyword| {
        let label = keyword.arg.as_deref().unwrap_or_default();
        matches!(label, "name" | "names" | "old_name" | "old_arg_name" | "args_to_warn")
    });
    let mut given = call.arguments.args.iter().chain(labelled.map(|keyword| &keyword.value));
    let names = given.find_map(|argument| {
        let items: Vec<&Expr> = match argument {
            Expr::List(list) => list.elts.iter().collect(),
            Expr::Tuple(tuple) => tuple.elts.iter().collect(),
            Expr::Dict(dict) => dict.iter_keys().flatten().collect(),
            _ => vec![argument],
        };
        let texts =
            items.into_iter().filter_map(|it| Some(it.as_string_literal_expr()?.value.to_str()));
        let names: Vec<Box<str>> =
            texts.filter(|text| is_identifier(text)).map(Box::from).collect();
        (!names.is_empty()).then_some(names)
    });
    names.unwrap_or_else(|| {
        let renames = keywords.iter().filter(|keyword| {
            keyword
                .value
                .as_string_literal_expr()
                .is_some_and(|it| is_identifier(it.value.to_str()))
        });
        renames.filter_map(|keyword| keyword.arg.as_deref().map(Box::from)).collect()
    })
}

impl<'a> SymbolReader<'a> {
    /// By a decorator such as `@deprecated`, but not one such as `@deprecate_kwarg`.
    pub fn deprecating_decorator(&self, decorators: &[Decorator]) -> Option<Deprecation> {
        let mut decorators = decorators.iter().map(|decorator| &decorator.expression);
        let found = decorators.find(|it| claim(self.index.callee_name(it)) == Some(Claim::Whole));
        found.map(|decorator| self.deprecation_at(decorator))
    }

    /// By a decorator that is called by hand: `deprecated(f)` or `deprecated("Use g")(f)`.
    pub fn deprecating_wrapper(&self, value: &Expr) -> Option<Deprecation> {
        let call = value.as_call_expr()?;
        call.arguments.args.first().filter(|it| it.is_name_expr() || it.is_attribute_expr())?;
        let decorator = if call.func.is_call_expr() { &call.func } else { value };
        let name = self.index.callee_name(decorator);
        // `is_deprecated(f)` only asks.
        let is_wrapper = name.trim_start_matches('_').starts_with("deprecate");
        (is_wrapper && claim(name) == Some(Claim::Whole)).then(|| self.deprecation_at(decorator))
    }

    /// The calls that an import always makes, each of which may warn.
    pub fn top_level_calls(&mut self) -> Body {
        let mut notices = Vec::new();
        for statement in self.source.body.iter().filter_map(Stmt::as_expr_stmt) {
            let Expr::Call(call) = &*statement.value else { continue };
            let warning = self.warning(call);
            if let Some(signal) =
                warning.or_else(|| self.named_callee(&call.func).map(Signal::Helper))
            {
                let deprecation = self.deprecation_at(&statement.value);
                notices.push(Notice { signal, parameters: Vec::new(), deprecation });
            }
        }
        Body { notices, ..Body::default() }
    }

    fn deprecation_at(&self, decorator: &Expr) -> Deprecation {
        let advice = decorator.as_call_expr().and_then(|it| self.advice(it));
        Deprecation { line: self.source.line(decorator), advice, is_partial: false, when: None }
    }

    /// What a function's decorators and docstring say, or may say.
    pub fn declared_notices(&self, node: &'a StmtFunctionDef) -> Vec<Notice> {
        let mut notices = Vec::new();
        for Decorator { expression, .. } in &node.decorator_list {
            let parameters = || keywords_named(expression);
            let (signal, parameters) = match claim(self.index.callee_name(expression)) {
                Some(Claim::Whole) => (Signal::Declared, Vec::new()),
                Some(Claim::Keywords) if !parameters().is_empty() => {
                    (Signal::Declared, parameters())
                }
                Some(_) => continue,
                None => {
                    let callee = expression.as_call_expr().map_or(expression, |call| &call.func);
                    let Some(callee) = self.named_callee(callee) else { continue };
                    (Signal::Decorator(callee), parameters())
                }
            };
            notices.push(Notice {
                signal,
                parameters,
                deprecation: self.deprecation_at(expression),
            });
        }
        let directives = self.directives(&node.body);
        if directives.is_empty() {
            return notices;
        }
        let names: BTreeSet<&str> = node.parameters.iter().map(|it| it.name().as_str()).collect();
        for directive in directives {
            let words = directive.about.iter().flatten();
            let parameters: Vec<Box<str>> =
                words.filter(|word| names.contains(*word)).map(|&word| word.into()).collect();
            if directive.about.is_none() || !parameters.is_empty() {
                let deprecation = directive.deprecation;
                notices.push(Notice { signal: Signal::Declared, parameters, deprecation });
            }
        }
        notices
    }

    /// The message that a call is given. Words alone are names or versions, unless nothing else is.
    pub fn advice(&self, call: &ExprCall) -> Option<Box<str>> {
        let keyword = |labels: &[&str]| {
            let mut keywords = labels.iter().filter_map(|label| call.arguments.find_keyword(label));
            keywords.find_map(|keyword| self.message(&keyword.value))
        };
        let mut texts = call.arguments.args.iter().filter_map(|it| self.message(it));
        keyword(&["message", "msg", "reason", "details"])
            .or_else(|| texts.find(|text| text.contains(' ')))
            .or_else(|| {
                let other = keyword(&["alternative", "replacement", "new_name", "new_arg_name"])?;
                Some(if other.contains(' ') { other } else { format!("Use {other}").into() })
            })
    }

    /// The category that a call of `warn` is given, as a class or as an instance.
    fn category<'e>(&'e self, call: &'e ExprCall) -> Option<&'e Expr> {
        let callee = self.index.last_name(&call.func)?;
        if !callee.as_bytes().split(|&byte| byte == b'_').any(|word| word == b"warn") {
            return None;
        }
        let category = call.arguments.find_argument_value("category", 1);
        let category = category.or(call.arguments.args.first())?;
        let local = category.as_name_expr().and_then(|name| self.index.local_value_of(name));
        let category = local.unwrap_or(category);
        Some(category.as_call_expr().map_or(category, |instance| &instance.func))
    }

    fn warns_of_deprecation(&self, call: &ExprCall) -> bool {
        let category = self.category(call).and_then(|it| self.index.last_name(it));
        category.is_some_and(is_deprecation_category)
    }

    /// What the call signals, if it is a warning that may be one of deprecation.
    pub fn warning(&self, call: &'a ExprCall) -> Option<Signal> {
        let category = self.category(call)?;
        if self.warns_of_deprecation(call) {
            return Some(Signal::Warning);
        }
        if self.index.last_name(&call.func) != Some("warn") {
            return None;
        }
        self.reference_of(category).map(Signal::Category)
    }

    /// By a warning that is always given. One under an `if` is about some use, not the whole.
    pub fn deprecation_warning(&self, body: &[Stmt]) -> Option<Deprecation> {
        for statement in body {
            if let Some(call) = statement.as_expr_stmt().and_then(|it| it.value.as_call_expr())
                && self.warns_of_deprecation(call)
            {
                let advice = self.advice(call);
                return Some(Deprecation {
                    line: self.source.line(call),
                    advice,
                    is_partial: false,
                    when: None,
                });
            }
        }
        None
    }

    /// A warning at any depth, which is partial if it is under a condition.
    pub fn nested_warning(&self, body: &[Stmt]) -> Option<Deprecation> {
        let nested = |statement: &Stmt| match statement {
            Stmt::FunctionDef(inner) => self.nested_warning(&inner.body),
            _ => {
                let found = blocks(statement).find_map(|it| self.nested_warning(it))?;
                let is_conditional = !statement.is_with_stmt() && !statement.is_try_stmt();
                let is_partial = found.is_partial || is_conditional;
                Some(Deprecation { is_partial, ..found })
            }
        };
        self.deprecation_warning(body).or_else(|| body.iter().find_map(nested))
    }
}
