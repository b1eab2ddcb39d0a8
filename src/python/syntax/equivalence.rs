//! Whether a build left a module's code as its source has it.

use ruff_python_ast::comparable::ComparableStmt;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{Expr, Stmt};

use super::parsed::{ParsedModule, parse};
use crate::python::dotted::{ModuleName, last_part};

/// Names that build tools fill in, in a module that is otherwise the author's.
const STAMPS: [&str; 3] = ["__version__", "__version_info__", "__version_tuple__"];
/// All that generated version files import.
const HARMLESS_MODULES: [&str; 4] = ["__future__", "json", "typing", "typing_extensions"];

/// The line in `built` of the first statement that is not the source's. Comments, layout, line
/// endings and a stamped version are no difference. Of what doesn't parse, every byte counts.
pub fn first_difference(source: &[u8], built: &[u8]) -> Option<u32> {
    if lines(source).eq(lines(built)) {
        return None;
    }
    let compared = parse(source, &ModuleName::NONE, |source| {
        parse(built, &ModuleName::NONE, |built| differing_line(built, source.body, built.body, 1))
    });
    compared.flatten().unwrap_or(Some(1))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line))
}

fn differing_line(
    module: &ParsedModule,
    source: &[Stmt],
    built: &[Stmt],
    start: u32,
) -> Option<u32> {
    let is_same = |(a, b): &(&Stmt, &Stmt)| {
        ComparableStmt::from(*a) == ComparableStmt::from(*b)
            || stamp(a).is_some_and(|name| stamp(b) == Some(name))
    };
    let same = source.iter().zip(built).take_while(is_same).count();
    let line = built.get(same).or(built.last()).map_or(start, |it| module.line(it));
    let bodies = match (source.get(same), built.get(same)) {
        (None, None) => return None,
        (Some(Stmt::ClassDef(a)), Some(Stmt::ClassDef(b))) if a.name.id == b.name.id => {
            (&a.body, &b.body)
        }
        (Some(Stmt::FunctionDef(a)), Some(Stmt::FunctionDef(b))) if a.name.id == b.name.id => {
            (&a.body, &b.body)
        }
        _ => return Some(line),
    };
    differing_line(module, bodies.0, bodies.1, line).or(Some(line))
}

/// The name in `__version__ = "1.0"`.
fn stamp(statement: &Stmt) -> Option<&str> {
    let (target, value) = match statement {
        Stmt::Assign(it) if it.targets.len() == 1 => (&it.targets[0], &*it.value),
        Stmt::AnnAssign(it) if it.annotation.is_name_expr() => (&*it.target, it.value.as_deref()?),
        _ => return None,
    };
    let is_literal = value.is_literal_expr()
        || value.as_tuple_expr().is_some_and(|tuple| tuple.iter().all(Expr::is_literal_expr));
    let name = target.as_name_expr()?.id.as_str();
    (is_literal && STAMPS.contains(&name)).then_some(name)
}

/// Whether a module is named as those are that build tools write the version into.
pub fn is_version_module(dotted: &str) -> bool {
    last_part(dotted).split('_').any(|word| matches!(word, "version" | "about"))
}

/// Whether a file is named so, holds the version, and does nothing but give values names.
pub fn is_version_file(path: &str, code: &[u8], version: &str) -> bool {
    let name = path.rsplit('/').next().and_then(|name| name.split('.').next());
    let is_plain = |module: &ParsedModule| module.body.iter().all(is_inert);
    name.is_some_and(is_version_module)
        && memchr::memmem::find(code, version.as_bytes()).is_some()
        && parse(code, &ModuleName::NONE, is_plain).unwrap_or(false)
}

fn is_inert(statement: &Stmt) -> bool {
    match statement {
        Stmt::Pass(_) => true,
        Stmt::Expr(it) => it.value.is_literal_expr(),
        Stmt::Assign(it) => it.targets.iter().all(Expr::is_name_expr) && is_value(&it.value),
        Stmt::AnnAssign(it) => {
            it.target.is_name_expr()
                && is_value(&it.annotation)
                && it.value.as_deref().is_none_or(is_value)
        }
        Stmt::Import(it) => it.names.iter().all(|it| HARMLESS_MODULES.contains(&it.name.as_str())),
        Stmt::ImportFrom(it) => {
            it.level == 0
                && it.module.as_ref().is_some_and(|it| HARMLESS_MODULES.contains(&it.as_str()))
        }
        Stmt::If(it) => {
            let mut clauses = it.elif_else_clauses.iter();
            is_value(&it.test)
                && it.body.iter().all(is_inert)
                && clauses.all(|it| it.test.is_none() && it.body.iter().all(is_inert))
        }
        // versioneer's `def get_versions(): return json.loads(version_json)`.
        Stmt::FunctionDef(it) => {
            it.name.as_str() == "get_versions"
                && it.decorator_list.is_empty()
                && it.parameters.is_empty()
                && it.returns.is_none()
                && matches!(&it.body[..], [Stmt::Return(it)] if it.value.as_deref().is_some_and(loads_json))
        }
        _ => false,
    }
}

/// Literals, and names of the module's own or of types. A built-in such as `exec` is none.
fn is_value(expression: &Expr) -> bool {
    const TYPES: [&str; 7] = ["bool", "dict", "int", "list", "object", "str", "tuple"];
    let is_active = |part: &Expr| match part {
        Expr::Name(name) => {
            let id = name.id.as_str();
            let is_own = id.starts_with(char::is_uppercase)
                || id.contains("version")
                || id.contains("commit");
            !is_own && !TYPES.contains(&id)
        }
        Expr::Tuple(_) | Expr::List(_) | Expr::Dict(_) | Expr::Subscript(_) | Expr::BinOp(_) => {
            false
        }
        _ => !part.is_literal_expr(),
    };
    !any_over_expr(expression, &is_active)
}

fn loads_json(expression: &Expr) -> bool {
    let Expr::Call(call) = expression else { return false };
    let Expr::Attribute(method) = &*call.func else { return false };
    method.value.as_name_expr().is_some_and(|name| name.id == "json")
        && method.attr.as_str() == "loads"
        && call.arguments.keywords.is_empty()
        && call.arguments.args.iter().all(is_value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_is_a_difference() {
        for (source, built, line) in [
            ("a = \"\"\"x\ny\"\"\"\n", "a = \"\"\"x\r\ny\"\"\"\r\n", None),
            ("#!/usr/bin/env python\nf('a')", "#!python\nf( \"a\" )  # why", None),
            ("__version__ = '0'\nf()", "__version__ = '1.0'\nf()", None),
            ("__version__ = '0'", "__version__ = f()", Some(1)),
            ("a = 1\ndef f():\n  g()\n  h(1)", "a = 1\ndef f():\n  g()\n  h(2)", Some(4)),
            ("def f(a=1): pass", "\ndef f(a=2): pass", Some(2)),
            ("a = 1\ncheck()", "a = 1", Some(1)),
            ("a = 1 # x", "a = 1 # x\rf()", Some(1)),
            ("print 'a'", "print 'b'", Some(1)),
        ] {
            assert_eq!(first_difference(source.as_bytes(), built.as_bytes()), line, "{built}");
        }
    }

    #[test]
    fn a_version_file_does_nothing() {
        for (path, code, expected) in [
            (
                "a/_version.py",
                "from typing import Tuple\nv: Tuple[int, ...]\nversion = '1.0'",
                true,
            ),
            (
                "a/_version.py",
                "import json\nversion_json = '1.0'\ndef get_versions():\n  return json.loads(version_json)",
                true,
            ),
            ("a/_version.py", "version = '1.0'\nimport evil", false),
            ("a/_version.py", "version = '1.0'\nparse = exec", false),
            ("a/_version.py", "version = open('1.0')", false),
            ("a/_version.py", "version = '2.0'", false),
            ("a/settings.py", "version = '1.0'", false),
        ] {
            assert_eq!(is_version_file(path, code.as_bytes(), "1.0"), expected, "{code}");
        }
    }
}
