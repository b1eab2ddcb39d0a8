use super::{check, found};

#[test]
fn an_import_of_any_form_breaks_once() {
    let old = "from os import path\ndef gone(): pass\ndef kept(): pass\n_private = 1
#> lib/sub.py\na = b = 1\n#> extra/__init__.py\nx = 1";
    check(
        old,
        "def kept(): pass",
        &[
            ("from lib import kept, gone\ngone()\ngone.x", "1 Breaks lib.gone"),
            ("from lib import _private", "1 Breaks lib._private"),
            ("from lib import path", "1 Breaks lib.path"),
            ("from lib import sub", "1 Breaks lib.sub"),
            ("import lib as l\nl.kept()\nl.gone()", "3 Breaks lib.gone"),
            ("import lib.sub\nlib.sub.a", "1 Breaks lib.sub"),
            ("from lib.sub import (a,\n b)", "1 Breaks lib.sub"),
            ("from lib.sub import a\nfrom lib.sub import b", "1 Breaks lib.sub, 2 Breaks lib.sub"),
            ("from lib.sub import *\nprint(a)", "1 Breaks lib.sub"),
            ("from lib import *\nprint(kept)\ngone()", "3 Breaks lib.gone"),
            ("import extra\nextra.x", "1 Breaks extra"),
            ("import importlib\nimportlib.import_module('lib.sub')", "2 Breaks lib.sub"),
            ("import lib\ngetattr(lib, 'gone')", "2 Breaks lib.gone"),
            ("from lib import never\nimport lib.nowhere", ""),
            ("import lib, other\nlib.__file__\nother.gone", ""),
        ],
    );
}

#[test]
fn a_module_that_passes_a_name_on_takes_the_blame() {
    let old = "def gone(): pass\ndef f(a): pass";
    check(
        old,
        "def f(): pass",
        &[
            ("from compat import gone\ngone()\n#> compat.py\nfrom lib import gone", ""),
            ("from compat import gone\n#> compat.py\nfrom lib import *", "1 Breaks lib.gone"),
            ("from compat import lib\nlib.gone\n#> compat.py\nimport lib", "2 Breaks lib.gone"),
            (
                "from compat import g\ng(a=1)\n#> compat.py\nfrom lib import f as g",
                "2 Breaks lib.f(a)",
            ),
        ],
    );
}

#[test]
fn a_removal_comes_with_the_advice_of_either_version() {
    let warns = "import warnings\ndef f():
  warnings.warn('f is deprecated. Use g instead.', DeprecationWarning)";
    let refuses = "def __getattr__(name):
  if name == 'f': raise AttributeError('f was removed. Use g instead.')
  raise AttributeError(name)";
    for (old, new) in [(warns, ""), ("f = 1", refuses)] {
        let found = found(old, new, "import lib\nlib.f");
        assert_eq!(found[0].message, "`lib.f` was removed.");
        assert_eq!(found[0].advice.as_deref(), Some("Use g instead."));
    }
    check("def f(): pass", warns, &[("from lib import f\nf()", "1 Deprecated lib.f")]);
    check("f = 1", "from native import *", &[("from lib import f", "1 MayBreak lib.f")]);
}

#[test]
fn members_are_followed_where_the_type_is_plain() {
    let new = "class C:
  def __enter__(self): return self
  def copy(self) -> 'C | None': pass
def make() -> C: pass
@contextmanager
def opened() -> Iterator[C]: yield
async def fetch() -> C: pass";
    let old = new.replace("class C:", "class C:\n  def gone(self): pass\n  def items(self): pass");
    check(
        &old,
        new,
        &[
            ("import lib\nlib.C.gone", "2 Breaks lib.C.gone"),
            ("import lib\nc = lib.C()\nc.gone()", "3 Breaks lib.C.gone"),
            ("import lib\ndef f(c: lib.C): c.gone()", "2 Breaks lib.C.gone"),
            ("import lib\nlib.make().copy().gone()", "2 Breaks lib.C.gone"),
            ("import lib\nwith lib.opened() as c: c.gone()", "2 Breaks lib.C.gone"),
            ("import lib\nwith lib.C() as c: c.gone()", "2 Breaks lib.C.gone"),
            ("import lib\nasync def f(): (await lib.fetch()).gone()", "2 Breaks lib.C.gone"),
            ("import lib\nclass D(lib.C):\n def f(self): self.gone()", "3 Breaks lib.C.gone"),
            ("import lib\nclass D(lib.C):\n def gone(self): super().gone()", "3 Breaks lib.C.gone"),
            // The override may be idle now, but the call of it works.
            (
                "import lib\nclass D(lib.C):\n def gone(self): pass\nD().gone()",
                "3 MayBreak lib.C.gone",
            ),
            ("import lib, x\nclass D(x.M, lib.C): pass\nD().gone()", "3 MayBreak lib.C.gone"),
            ("import lib\ndef f(c): c.gone()", "2 MayBreak lib.C.gone"),
            ("import lib\ndef f(c): c.items()", ""),
            ("def f(c): c.gone()", ""),
            ("import lib\npatch('lib.C.gone')", "2 MayBreak lib.C.gone"),
            ("x = 'lib:C.gone'\ny = 'lib.never'", "1 MayBreak lib.C.gone"),
        ],
    );
    check(
        &old,
        &format!("{new}\nclass Subclass(C):\n  def gone(self): pass"),
        &[
            ("import lib\nlib.C().gone()", "2 Breaks lib.C.gone"),
            ("import lib\nlib.make().gone()", "2 MayBreak lib.C.gone"),
            ("import lib\ndef f(c): c.gone()", ""),
        ],
    );
    let subclass = "from lib import C\nclass D(C):\n def f(self): self.gone()\nD().copy()";
    check(&old, "", &[(subclass, "1 Breaks lib.C")]);
}
