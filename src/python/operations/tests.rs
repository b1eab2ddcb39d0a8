//! Each row is a module and what it does with the name `it`, spelled as an expression with guards.

use super::{Action, Call, OperationId, Operations, Test, VersionOf};
use crate::python::{ModuleName, analyze};

fn read(source: &str) -> Operations {
    let name = ModuleName { dotted: "app.main".to_owned(), is_package: false };
    analyze(source.as_bytes(), &name, |module| module.operations()).expect(source)
}

fn spell(operations: &Operations, id: OperationId) -> String {
    let of = |earlier: &OperationId| {
        assert!(*earlier < id);
        spell(operations, *earlier)
    };
    match &operations.operations[id].action {
        Action::Import(module) => module.clone(),
        Action::ImportFrom { module, name, .. } => format!("{module}:{name}"),
        Action::ImportStar(module) => format!("{module}:*"),
        Action::Global(name) => format!(":{name}"),
        Action::Attribute { owner, name, .. } => {
            format!("{}.{name}", owner.as_ref().map_or("?".to_owned(), of))
        }
        Action::Item { owner, .. } => format!("{}[]", of(owner)),
        Action::Element(all) => format!("each({})", of(all)),
        Action::Part(whole, at) => format!("{}[{at}]", of(whole)),
        Action::Either(one, other) => format!("({}|{})", of(one), of(other)),
        Action::Call(Call { callee, positional, keywords, has_star, has_double_star, .. }) => {
            let mut arguments = vec!["_"; positional.len()];
            arguments.extend(has_star.then_some("*"));
            arguments.extend(keywords.iter().map(|keyword| &*keyword.0));
            arguments.extend(has_double_star.then_some("**"));
            format!("{}({})", of(callee), arguments.join(","))
        }
        Action::InstanceOf(class) => format!("<{}>", of(class)),
        Action::Super { class } => format!("super({})", of(class)),
        Action::Enter(manager) => format!("enter({})", of(manager)),
        Action::Await(awaited) => format!("await({})", of(awaited)),
        Action::Text(text) => format!("'{text}'"),
    }
}

fn spell_test(operations: &Operations, test: &Test) -> String {
    match test {
        Test::Catches(names) => format!("catches {}", names.join(",")),
        Test::Fallback { tried } => format!("failed {}", spell(operations, tried.end - 1)),
        Test::Has { owner, name } => format!("has {}.{name}", spell(operations, *owner)),
        Test::TypeChecking => "typing".to_owned(),
        Test::Version { subject, operator, version } => {
            let subject = match subject {
                VersionOf::Operation(operation) => spell(operations, *operation),
                VersionOf::Distribution(name) => name.clone(),
                VersionOf::Python => "Python".to_owned(),
            };
            let star = if operator.is_star() { ".*" } else { "" };
            format!("{subject}{operator}{version}{star}")
        }
        Test::Unknown => "unknown".to_owned(),
    }
}

/// Each module starts with `import p`. Guards are listed from the inside out.
fn check(rows: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (source, expected) in rows {
        let operations = read(&format!("import p\n{source}"));
        let mut uses = Vec::new();
        for (id, operation) in operations.operations.iter().enumerate() {
            let mut text = spell(&operations, id);
            let last = text.rsplit(['.', ':']).next().unwrap_or_default();
            let last = last.trim_end_matches('\'');
            if last != "it" && !last.starts_with("it(") {
                continue;
            }
            let mut next = operation.guard;
            while let Some(guard) = next.map(|id| &operations.guards[id]) {
                let not = if guard.holds { "" } else { "not " };
                text += &format!(" [{not}{}]", spell_test(&operations, &guard.test));
                next = guard.outer;
            }
            uses.push(text);
        }
        if uses.join("; ") != *expected {
            wrong.push(format!("{source}\n  gave {}\n  not  {expected}", uses.join("; ")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn imports_and_calls() {
    check(&[
        ("import q.a.it", "q.a.it"),
        ("import q.a\nq.a.it", "q.a.it"),
        ("import q.a as b\nb.it", "q.a.it"),
        ("from .a import it", "app.a:it"),
        ("from q import *\nit(len(()))", ":it; :it(_)"),
        ("from importlib import import_module as m\nm('q.a').it", "q.a.it"),
        ("getattr(p, 'it')\ngetattr(p, 'it', None)", "p.it"),
        ("p.it(1, *a, b=2, **c)", "p.it; p.it(_,*,b,**)"),
        ("@p.it\ndef f(): ...", "p.it; p.it(_)"),
        ("class A(p.it, metaclass=p.a.it): ...", "p.it; p.a.it"),
        ("f'{p.it}'", "p.it"),
        ("p.it = 1\np.it", ""),
        ("'p.it'\nx = 'p.a.it', 'p:it', 'run = p.a:it', 'see p.it'", "'p.a.it'; 'p:it'; 'p.a:it'"),
    ]);
}

#[test]
fn names_follow_pythons_scopes() {
    check(&[
        ("def f():\n import q\n q.it\ndef g(): q.it", "q.it"),
        ("def f(p): p.it", "?.it"),
        ("def f(p=p.it): ...", "p.it"),
        ("lambda p: p.it\np.it", "?.it; p.it"),
        ("[p.it for p in p.a.it]\np.it", "p.a.it; each(p.a.it).it; p.it"),
        ("for p in x: p.it", "?.it"),
        ("def f(x):\n for _ in x:\n  p.it\n  p = x", "?.it"),
        ("def f(x):\n match x:\n  case [p]: p.it", "?.it"),
        ("def f(): q.it\nimport q", "q.it"),
        ("class A:\n p = p.a\n p.it\n def f(self): p.it", "p.a.it; p.it"),
        ("c = None\ndef f():\n global c\n c = p.C()\ndef g(): c.it", "p.C().it"),
        ("def f():\n p = 1\n def g():\n  global p\n  p.it", "p.it"),
        ("def f():\n c = p.C()\n def g(): c.it", "p.C().it"),
        ("(c := p.C())\nc.it", "p.C().it"),
    ]);
}

#[test]
fn a_name_may_have_two_instances_but_not_two_imports() {
    check(&[
        ("if x: c = p.A()\nelse: c = p.B()\nc.it", "(p.A()|p.B()).it"),
        ("c = p.A()\nfor _ in x: c = p.B()\nc.it", "(p.B()|p.A()).it"),
        ("def f(x):\n c = p.A()\n if x:\n  c = p.B()\n  return\n c.it", "p.A().it"),
        ("def f(x):\n c = p.A()\n if x: c = p.B()\n else: c.it", "p.A().it"),
        ("try: from p import a, b\nexcept ImportError: from q import a, b\na.it", "?.it"),
        ("try: from p import a, b\nexcept ImportError: a = b = None\na.it", "p:a.it"),
        ("try: from p import a\nexcept ImportError: from q import a\na.it", "p:a.it"),
    ]);
}

#[test]
fn instances_are_followed() {
    check(&[
        ("with p.C() as c: c.it", "enter(p.C()).it"),
        ("async def f(): (await p.get()).it", "await(p.get()).it"),
        ("class A(p.B):\n def f(self): self.it", "<:A>.it"),
        ("class A(p.B):\n @classmethod\n def f(cls): cls.it", ":A.it"),
        ("class A(p.B):\n @staticmethod\n def f(x): x.it", "?.it"),
        (
            "class A(p.B):\n def f(self): super().it, super(A, self).it",
            "super(:A).it; super(:A).it",
        ),
        ("def f():\n class A(p.B):\n  def f(self): super().it", "<p.B>.it"),
        ("class A:\n def f(s): s.c.it\n def g(s): s.c = p.C()\n def h(s): s.c = None", "p.C().it"),
        ("class A:\n def f(s): s.c.it\n def g(s): s.c = p.C()\n def h(s): s.c = p.D()", "?.it"),
        ("class A(p.B):\n def f(s): s.it\n def g(s): s.it = 1", ""),
        ("class A:\n c: p.C\n def f(self): self.c.it", "<p.C>.it"),
    ]);
}

#[test]
fn annotations() {
    check(&[
        (
            "def f(a: p.C, b: 'p.C', c: p.C | None): a.it, b.it, c.it",
            "<p.C>.it; <p.C>.it; <p.C>.it",
        ),
        ("import typing as t\ndef f(a: t.Optional['p.C']): a.it", "<p.C>.it"),
        (
            "def f(a: p.C | p.D, b: list[p.C], *c: p.C): a.it, b[0].it, c.it",
            "(<p.C>|<p.D>).it; <p.C>.it",
        ),
        ("def f(a: type[p.C]): a.it", "p.C.it"),
        ("def f() -> p.it: ...", "p.it"),
        ("def f() -> list['p.it']: ...", "p.it [typing]"),
        ("def f():\n x: p.it", "p.it [typing]"),
        ("from __future__ import annotations\nx: p.it", "p.it [typing]"),
        ("from typing import Literal\ndef f(x: Literal['p']): x.it", "?.it"),
    ]);
}

#[test]
fn handlers() {
    check(&[
        ("try: p.it\nexcept (A, q.B): pass\np.it", "p.it [catches A,B]; p.it"),
        ("try: p.it\nexcept: pass", "p.it [catches BaseException]"),
        ("try: p.it\nexcept AttributeError: raise X", "p.it"),
        (
            "try: import q\nexcept ImportError: p.it\nelse: p.it",
            "p.it [not failed q]; p.it [failed q]",
        ),
        ("def f(x):\n try: int(x)\n except TypeError: return\n p.it", "p.it"),
        ("try: p.f()\nexcept ValueError: p.it", "p.it"),
        ("try: p.f()\nexcept Exception: p.it", "p.it [unknown]"),
        (
            "try:\n import q\n p.it\nexcept ImportError: 0",
            "p.it [not failed q] [catches ImportError]",
        ),
        ("try:\n import q\n def f(): p.it\nexcept ImportError: 0", "p.it [not failed q]"),
        ("def f():\n try: return p.new\n except AttributeError: 0\n p.it", "p.it [failed p.new]"),
        ("def f():\n try: import q\n except ImportError: return\n p.it", "p.it [not failed q]"),
        ("from contextlib import suppress as s\nwith s(E): p.it\np.it", "p.it [catches E]; p.it"),
    ]);
}

#[test]
fn conditions() {
    check(&[
        ("if hasattr(p, 'a'): p.it\nelse: p.it\np.it", "p.it [has p.a]; p.it [not has p.a]; p.it"),
        ("getattr(p, 'a', None) or p.it", "p.it [not has p.a]"),
        ("p.it if not hasattr(p, 'a') else 0", "p.it [not has p.a]"),
        (
            "def f(x):\n if x and hasattr(p, 'a'): p.it\n else: p.it",
            "p.it [has p.a]; p.it [unknown]",
        ),
        ("def f():\n a = getattr(p, 'a', None)\n if a is None: p.it", "p.it [not has p.a]"),
        ("def f():\n if hasattr(p, 'a'): return\n p.it", "p.it [not has p.a]"),
        ("def f(x):\n if x:\n  if hasattr(p, 'a'): return\n p.it", "p.it [unknown]"),
        ("def f(x):\n for _ in x:\n  if hasattr(p, 'a'): continue\n p.it", "p.it"),
        ("assert hasattr(p, 'a')\nassert p.b\np.it", "p.it [has p.a]"),
        ("from typing import TYPE_CHECKING as T\nif T: p.it", "p.it [typing]"),
        ("if p.a: p.it", "p.it [unknown]"),
        ("def f():\n a = p.a\n if a: p.it", "p.it [unknown]"),
        ("def f(x):\n if len(x) > 1 or isinstance(x, p.C): p.it", "p.it"),
        ("def f(x):\n if hasattr(x, 'it'): x.it", ""),
        ("if __name__ == '__main__': p.it", "p.it"),
        ("@skipUnless(hasattr(p, 'a'), '')\ndef f(): p.it\np.it", "p.it; p.it [has p.a]"),
    ]);
}

#[test]
fn versions() {
    for (test, expected) in [
        ("p.__version__ >= '2'", "p.__version__>=2"),
        ("'2' > p.__version__", "p.__version__<2"),
        ("p.__version__.startswith('1.')", "p.__version__==1.*"),
        ("p.VERSION[0] < 2", "p.VERSION<2"),
        ("p.VERSION[0] > 2", "p.VERSION>=3"),
        ("p.VERSION[:2] <= (2, 1)", "p.VERSION<2.2"),
        ("p.VERSION[1] < 2", "unknown"),
        ("int(p.__version__.split('.')[0]) == 2", "p.__version__==2.*"),
        ("tuple(map(int, p.__version__.split('.'))) < (2, 1)", "p.__version__<2.1"),
        ("Version(p.__version__) < Version('2.0')", "p.__version__<2.0"),
        ("Version(importlib.metadata.version('P')).major >= 2", "P>=2"),
        ("sys.version_info > (3, 8)", "Python>=3.8"),
    ] {
        let imports = "import sys, importlib.metadata\nfrom packaging.version import Version";
        let expected = format!("p.it [{expected}]");
        check(&[
            (&format!("{imports}\nif {test}: p.it"), &expected),
            (&format!("{imports}\ndef f():\n is_so = {test}\n if is_so: p.it"), &expected),
        ]);
    }
}

#[test]
fn a_column_counts_characters() {
    let operations = read("import p\n'é'; ü = 'ß', p.it");
    let last = operations.operations.last().unwrap();
    assert_eq!((last.line, last.column), (2, 17));
}

#[test]
fn builtins_and_plain_locals_give_no_operations() {
    assert!(read("x = []\nx.append(len('a'.strip()))\nprint(x)").operations.is_empty());
}
