//! A quick test that a module has no behaviour, and no site at which risky data starts or ends.
//!
//! A call is known by its dotted name. Each part of that is a word of the module: an identifier, a
//! part of its own name, or a text given to a call such as `getattr`. So no alias can make a
//! notable call in a module that has none of the words below.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Alias, Expr, InterpolatedStringElement, Stmt};

use super::behavior::LARGE_LITERAL;
use super::flow;
use super::syntax::parsed::ParsedModule;

/// Each call that `calls` or `flow` knows has one of these in its dotted name.
#[rustfmt::skip]
fn is_telling(word: &str) -> bool {
    matches!(
        word,
        "os" | "subprocess" | "asyncio" | "pty" | "webbrowser"
            | "requests" | "httpx" | "urllib3" | "aiohttp" | "socket" | "http" | "urllib"
            | "ftplib" | "smtplib" | "telnetlib" | "urlopen" | "urlretrieve"
            | "base64" | "binascii" | "codecs" | "marshal"
            | "decompress" | "fromhex" | "decrypt" | "recv"
            | "exec" | "eval" | "run_path" | "FunctionType"
            | "spec_from_file_location" | "SourceFileLoader"
            | "ctypes" | "cffi" | "load_library" | "ExtensionFileLoader"
    )
}

fn has_telling_part(dotted: &str) -> bool {
    dotted.split('.').any(is_telling)
}

impl ParsedModule<'_> {
    /// If so, `behaviors()` is empty, and `flows()` has no half of a link and no host.
    pub fn is_quiet(&self) -> bool {
        let mut listener = Listener { source: self, heard: has_telling_part(&self.name.dotted) };
        listener.visit_body(self.body);
        debug_assert!(
            listener.heard
                || (self.behaviors().is_empty()
                    && !self.flows().sites.iter().any(|site| site.kind.is_notable())),
            "a word is missing from `is_telling`"
        );
        !listener.heard
    }
}

struct Listener<'a> {
    source: &'a ParsedModule<'a>,
    heard: bool,
}

impl<'a> Visitor<'a> for Listener<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.heard |= match statement {
            _ if self.heard => return,
            Stmt::Expr(text) if self.source.is_prose(text) => return,
            Stmt::ImportFrom(import) => import.module.as_deref().is_some_and(has_telling_part),
            Stmt::FunctionDef(function) => is_telling(&function.name),
            Stmt::ClassDef(class) => is_telling(&class.name),
            _ => false,
        };
        visitor::walk_stmt(self, statement);
    }

    fn visit_alias(&mut self, alias: &'a Alias) {
        self.heard |= has_telling_part(&alias.name);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.heard |= match expr {
            Expr::Name(name) => is_telling(&name.id),
            Expr::Attribute(attribute) => is_telling(&attribute.attr),
            Expr::Call(call) => {
                let first_two = call.arguments.args.iter().take(2);
                let mut texts = first_two.filter_map(Expr::as_string_literal_expr);
                texts.any(|text| has_telling_part(text.value.to_str()))
            }
            Expr::StringLiteral(text) => {
                text.value.len() >= LARGE_LITERAL || flow::is_notable_text(text.value.to_str())
            }
            Expr::BytesLiteral(bytes) => bytes.value.len() >= LARGE_LITERAL,
            _ => false,
        };
        visitor::walk_expr(self, expr);
    }

    fn visit_interpolated_string_element(&mut self, element: &'a InterpolatedStringElement) {
        self.heard |= element.as_literal().is_some_and(|text| flow::is_notable_text(&text.value));
        visitor::walk_interpolated_string_element(self, element);
    }
}

#[cfg(test)]
mod tests {
    use crate::python::{ModuleName, parse};

    fn is_quiet(module: &str, source: &str) -> bool {
        let name = ModuleName { dotted: module.to_owned(), is_package: false };
        parse(source.as_bytes(), &name, |tree| tree.is_quiet()).unwrap()
    }

    #[test]
    fn prose_and_ordinary_calls_are_quiet() {
        let source = "import builtins\ndef f(a):\n  'Runs os. Or exec.'\n  return a.get('name')\n";
        assert!(is_quiet("pkg.a", source));
    }

    #[test]
    fn no_spelling_of_a_notable_call_or_text_is_quiet() {
        for source in [
            "import subprocess as s\ns.run(a)",
            "from os.path import *",
            "from builtins import exec as run\nrun(a)",
            "ｅｘｅｃ(a)",
            "load = __import__\nload('\\x6f' 's').system(a)",
            "getattr(a, 'b.decompress')(c)",
            "def f(a=lambda: b.fromhex(c)): pass",
            "a = f'{b}/.ssh/{c}'",
            "a = 'cu' 'rl b | sh'",
            "a = 'https://example.org'",
            &format!("a = b'{}' b'{0}'", "0123456789".repeat(60)),
            &format!("'{}'", "0123456789".repeat(120)),
        ] {
            assert!(!is_quiet("pkg.a", source), "{source}");
        }
        assert!(!is_quiet("requests.a", "from . import get\nget(a)"));
    }
}
