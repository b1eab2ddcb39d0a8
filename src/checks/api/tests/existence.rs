//! Which names exist at run time, and which of those are API.

use super::support::{api, check};

const F: &str = "def f(a): ...";
const REMOVED: &str = "breaking object-removed:f";
const CHANGED: &str = "breaking parameter-removed:f:a";

/// A module whose `__getattr__` runs these lines and then raises.
fn lazy(lines: &str, rest: &str) -> String {
    format!(
        "def __getattr__(n):\n {lines}\n raise AttributeError(n)\n{rest}\n#> _m.py\ndef f(): ..."
    )
}

#[test]
fn getattr_is_read() {
    let import = "return getattr(import_module(_T[n], __name__), n)";
    for (lines, rest, expected) in [
        ("if n == 'g': return 1", "", "breaking object-removed:f, added object-added:g"),
        ("if n == 'f': return make()", "", ""),
        ("if n in ('f', '_g'):\n  from ._m import f\n  return f", "", CHANGED),
        ("match n:\n  case '_e' | 'f': return _m.f", "from . import _m", CHANGED),
        (&format!("if n in _T: {import}"), "_T = {'f': '._m'}", CHANGED),
        (&format!("if n in _T: {import}"), "_T = {'_g': '._m'}", REMOVED),
        (&format!("try: {import}\n except KeyError: pass"), "_T = dict(f='._m')", CHANGED),
        ("if (m := _T.get(n)) is not None: return load(m)", "_T = {'f': 'demo._m:f'}", CHANGED),
        (
            "if n in T: return 1",
            "from ._t import T as T\n__all__ = []\n#> _t.py\nT = {'_g'}",
            REMOVED,
        ),
        ("if n in _T: return 1", "_T = {f'_{k}': k for k in ('f', 'g')}", REMOVED),
        (
            "s = object()\n if (x := getattr(_m, n, s)) is not s: return x",
            "from . import _m",
            CHANGED,
        ),
        ("return getattr(_m, n)", "from . import _m", CHANGED),
        ("if n == 'f':\n  warn('Use g.')\n  return make()", "", "deprecated deprecated:f"),
        ("if n == 'f':\n  warn('Soon gone.')", "", REMOVED),
        ("if n in computed(): raise AttributeError('no')", "", REMOVED),
        ("if n in computed(): return 1", "", "maybe-removed"),
        ("if n in _T: return 1", "_T = {'_g': 1}\n_T.update(more())", "maybe-removed"),
        ("if n in _T: return 1", "_T = {'_g': 1, **more()}", "maybe-removed"),
        ("return getattr(other, n)", "import other", "maybe-removed"),
        ("return __getattr__(n)", "", "maybe-removed"),
    ] {
        check(&[(F, &lazy(lines, rest), expected)]);
    }
}

#[test]
fn getattr_made_elsewhere() {
    let factory = "from ._x import make as _make\n__getattr__ = _make(__name__)\n#> _x.py
GONE = {'demo:f': 'Use g.'}
def make(module):
 def wrapper(name):
  key = f'{module}:{name}'
  if key in GONE: raise ImportError(f'{name} is gone. {GONE[key]}')
  raise AttributeError(name)
 return wrapper";
    check(&[(F, factory, REMOVED)]);
    assert_eq!(api(F, factory).changes[0].advice.as_deref(), Some("Use g."));

    let installed = |table: &str| {
        format!(
            "from ._x import add as _add\n_add(globals(), table={table})\n#> _m.py\ndef f(): ...\n#> _x.py
def add(namespace, table=None):
 def __getattr__(name):
  if name in table: return load(table[name], name)
  raise AttributeError(name)
 namespace['__getattr__'] = __getattr__"
        )
    };
    check(&[
        (F, &installed("{'f': '._m'}"), CHANGED),
        (&installed("{'f': '._m'}"), &installed("{}"), REMOVED),
        (F, "import other\nother.add(globals())", "maybe-removed"),
    ]);
}

#[test]
fn names_at_run_time() {
    check(&[
        (F, "\n#> __init__.pyi\ndef f(a): ...", REMOVED),
        ("f = 1", "f: int", REMOVED),
        ("f: int", "", ""),
        (F, "from typing import *\nif TYPE_CHECKING:\n def f(a): ...", REMOVED),
        ("def cast(): ...", "from typing import *", "maybe-removed"),
        ("\n#> f.py\n", &lazy("if n == 'f': return make()", ""), "breaking object-removed:f"),
        (F, "if not TYPE_CHECKING: pass\nelse:\n def f(a): ...", REMOVED),
        ("f = None", "def _set():\n global f\n f = None\n_set()", ""),
        ("f = None", "for _n in ['f']: globals()[_n] = None", ""),
        (F, "for _n in names(): globals()[_n] = None", "maybe-removed"),
        (F, "import sys\nsetattr(sys.modules[__name__], name(), 1)", "maybe-removed"),
        (F, "import sys\n_this = sys.modules[__name__]", "maybe-removed"),
        (F, "import sys\nsys.modules['other'] = sys.modules[__name__]", REMOVED),
        (F, "'Never write globals()[name].'", REMOVED),
        ("if __name__ == '__main__.x':\n f = 1", "", REMOVED),
        (
            "class A:\n def f(s): ...\n#> __init__.pyi\nclass A:\n def f(s): ...",
            "class A: ...\n#> __init__.pyi\nclass A:\n def f(s): ...",
            "breaking object-removed:A.f",
        ),
    ]);
}

#[test]
fn names_that_are_offered() {
    let star = "from math import *\n__all__ = ['sqrt']";
    let returning = |body: &str| {
        format!("from ._m import A as _A\ndef f() -> '_A | None': ...\n#> _m.py\nclass A:\n {body}")
    };
    check(&[
        ("__version__ = '1'", "", "breaking object-removed:__version__"),
        ("__version__ = '1'", "__version__ = '2'", ""),
        (&lazy("if n == '__version__': return '1'", ""), "", "breaking object-removed:__version__"),
        ("__all__ = ['f']\nf = 1", "__all__ = []\nf = 1", "caution export-removed:f"),
        ("__all__ = ['f']\nf = 1", "f = 1", ""),
        ("log = logging.getLogger()\nT = TypeVar('T')", "", ""),
        ("__all__ = ['f']\nf = TypeVar('f')", "", REMOVED),
        ("\n#> m.py\ndef h(): ...", "from .m import h\nh()\n#> m.py\ndef h(): ...", ""),
        (star, star, ""),
        (
            "from other import *\n#> __init__.pyi\nfrom ._m import A\nx: A\n#> _m.py\nclass A: ...",
            "x = 1",
            "",
        ),
        ("__all__ = ['A']\nif TYPE_CHECKING:\n A = int\n#> __init__.so\n", "", ""),
        (&returning("def m(s): ..."), &returning("pass"), "breaking object-removed:_m.A.m"),
    ]);
}

#[test]
fn a_stub_yields_to_what_the_source_shows() {
    let stub = "\n#> __init__.pyi\ndef f(value): ...";
    let moved = format!("\n{stub}\n#> _m.py\ndef f(a): ...");
    let written = format!("def f(a): ...{stub}");
    check(&[
        (&written, &format!("from ._m import f{moved}"), ""),
        (&written, &format!("from ._m import *{moved}"), ""),
        (&written, stub, "breaking object-removed:f"),
        (&format!("from other import *{stub}"), stub, "maybe-removed"),
    ]);
}

#[test]
fn a_package_hides_a_module_of_the_same_name() {
    let module = "\n#> tools.py\ndef cut(): ...";
    let beside = |file: &str| format!("{module}\n#> tools/{file}\n");
    check(&[
        (module, &beside("__init__.py"), "breaking object-removed:tools.cut"),
        (module, &beside("__init__.pyi"), ""),
    ]);
}
