//! A quick test that a module has no behaviour, and no site at which risky data starts or ends.
//!
//! Most modules are quiet, and their graphs are built only if another's data could pass through.

use ruff_python_ast::{Expr, ExprCall};

use super::behavior::encoded;
use super::texts::is_notable_text;
use crate::python::risky_calls::{self, has_clients};
use crate::python::semantic::SemanticIndex;
use crate::python::syntax::parsed::literal_text;
use crate::python::top_level;

/// What is done with such a module can be notable without a call that names it.
fn is_telling(module: &str) -> bool {
    top_level(module) == "os" || has_clients(top_level(module))
}

impl SemanticIndex<'_> {
    /// If so, it has no behaviour, and `flows()` has no half of a link and no host.
    pub fn is_quiet(&self) -> bool {
        let is_loud = self.outside_names().chain([self.own_name()]).any(is_telling)
            || self.calls.iter().any(|call| self.is_notable_call(call))
            || self.literals.iter().any(|literal| is_notable_literal(literal));
        debug_assert!(
            is_loud || {
                let flows = self.flows();
                self.behaviors(&flows).is_empty()
                    && !flows.sites.iter().any(|site| site.kind.is_notable())
            }
        );
        !is_loud
    }

    fn is_notable_call(&self, call: &ExprCall) -> bool {
        match self.last_possible_name(&call.func) {
            Some("__import__" | "import_module") => {
                call.arguments.args.first().and_then(literal_text).is_some_and(is_telling)
            }
            Some(name) if !risky_calls::is_listed(name) => false,
            _ => self.resolve_possible(&call.func).is_some_and(|it| it.is_risky_call()),
        }
    }
}

fn is_notable_literal(literal: &Expr) -> bool {
    match literal {
        Expr::FString(text) => text
            .value
            .elements()
            .filter_map(|it| it.as_literal())
            .any(|it| is_notable_text(&it.value)),
        _ => literal_text(literal).is_some_and(is_notable_text) || encoded(literal).is_some(),
    }
}

#[cfg(test)]
mod tests {
    use crate::python::{ModuleName, analyze};

    fn is_quiet(module: &str, source: &str) -> bool {
        let name = ModuleName { dotted: module.to_owned(), is_package: false };
        analyze(source.as_bytes(), &name, |index| index.is_quiet()).unwrap()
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
            "getattr(a, 'decompress')(c)",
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
