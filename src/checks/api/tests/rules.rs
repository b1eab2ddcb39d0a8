//! Each rule as a table of old source, new source and expected changes.

use super::support::check;

#[test]
fn objects() {
    check(&[
        ("def f(): ...", "def g(): ...", "breaking object-removed:f, added object-added:g"),
        ("class A:\n def m(s): ...\n x = 1", "", "breaking object-removed:A"),
        ("\n#> sub/__init__.py\nx = 1\n#> sub/a.py\ny = 1", "", "breaking object-removed:sub"),
        (
            "class A:\n def __init__(s): s.x = s._y = 1",
            "class A: ...",
            "breaking object-removed:A.x",
        ),
        (
            "class A:\n def __len__(s): ...\n def __repr__(s): ...",
            "class A: ...",
            "breaking object-removed:A.__len__",
        ),
        (
            "class A:\n class B:\n  x = 1",
            "class A:\n class B: ...",
            "breaking object-removed:A.B.x",
        ),
        ("def f(): ...", "f = 1", "breaking kind-changed:f"),
        ("def f(): ...", "class f: ...", "caution kind-changed:f"),
        ("def f(): ...", "f = make()", ""),
        (
            "class A:\n def x(s): ...",
            "class A:\n @property\n def x(s): ...",
            "breaking kind-changed:A.x",
        ),
        ("def f(): ...", "async def f(): ...", "breaking async-changed:f"),
    ]);
}

#[test]
fn parameters() {
    check(&[
        ("def f(a): ...", "def f(a, b): ...", "breaking parameter-added:f:b"),
        ("def f(a): ...", "def f(a, b=1, _c=2): ...", "added parameter-added:f:b"),
        ("def f(a, b): ...", "def f(a): ...", "breaking parameter-removed:f:b"),
        ("def f(a, b=1, **k): ...", "def f(a, **kw): ...", "breaking parameter-removed:f:b"),
        (
            "def f(a, b): ...",
            "def f(a, **k): ...",
            "breaking parameter-removed:f:b, added parameter-added:f:**k",
        ),
        ("def f(a, **k): ...", "def f(a, b, **k): ...", "breaking parameter-added:f:b"),
        (
            "def f(a=1): ...",
            "def f(*_old, a=1): ...",
            "caution parameter-kind-changed:f:a, added parameter-added:f:*_old",
        ),
        ("def f(__a): ...", "def f(a, /): ...", ""),
        (
            "class A:\n def __init__(s, a): ...",
            "@attrs.define\nclass A:\n _a: int",
            "breaking ability-removed:A:hash(), caution ability-removed:A:__dict__",
        ),
        ("def f(a=1): ...", "def f(a): ...", "breaking parameter-made-required:f:a"),
        ("def f(a): ...", "def f(a=1): ...", "added parameter-made-optional:f:a"),
        ("def f(a, b, c): ...", "def f(c, a, b): ...", "breaking parameter-moved:f"),
        ("def f(*, a, b): ...", "def f(*, b, a): ...", ""),
        ("def f(a): ...", "def f(*, a): ...", "breaking parameter-kind-changed:f:a"),
        ("def f(a): ...", "def f(a, /): ...", "breaking parameter-kind-changed:f:a"),
        ("def f(a, /): ...", "def f(b, /): ...", ""),
        ("def f(a=1): ...", "def f(a=2): ...", "caution parameter-default-changed:f:a"),
        ("def f(a='x', b=0x10): ...", "def f(a=\"x\", b=(16)): ...", ""),
        ("class A:\n def m(self, a): ...", "class A:\n @staticmethod\n def m(a): ...", ""),
        (
            "class A: ...",
            "class A:\n def __init__(s, a): ...",
            "breaking parameter-added:A.__init__:a",
        ),
    ]);
}

#[test]
fn types_and_values() {
    check(&[
        ("def f(a: int): ...", "def f(a: str): ...", "caution parameter-type-changed:f:a"),
        ("def f(a: int): ...", "def f(a: int | str): ...", "added parameter-type-changed:f:a"),
        ("def f(a): ...", "def f(a: int) -> int: ...", ""),
        ("def f() -> str: ...", "def f() -> str | None: ...", "caution return-type-changed:f"),
        (
            "class A:\n @property\n @lib.getter\n def x(s) -> int: ...",
            "class A:\n @property\n @lib.getter\n def x(s) -> str: ...",
            "caution return-type-changed:A.x",
        ),
        ("x: int = f()", "x: str = f()", "caution attribute-type-changed:x"),
        (
            "import typing as t\ndef f(a: t.Optional[t.List[str]]): ...",
            "import builtins as _b\ndef f(a: 'None | list[_b.str]'): ...",
            "",
        ),
        (
            "from typing import Union as U\ndef f(a: U[int, str]): ...",
            "def f(a: str | int): ...",
            "",
        ),
        (
            "class A:\n @property\n def x(s): ...",
            "import builtins as _b\nclass A:\n @_b.property\n def x(s): ...",
            "",
        ),
        ("LIMIT = 1\nstate = 1", "LIMIT = 2\nstate = 2", "caution value-changed:LIMIT"),
        (
            "class A:\n @property\n def x(s): ...\n @x.setter\n def x(s, v): ...",
            "class A:\n @property\n def x(s): ...",
            "breaking setter-removed:A.x",
        ),
    ]);
}

#[test]
fn bases_and_inheritance() {
    check(&[
        ("class E(ValueError): ...", "class E(Exception): ...", "breaking base-removed:E"),
        ("class E(Exception): ...", "class E(ValueError): ...", ""),
        ("class A(object): ...", "class A: ...", ""),
        ("class A:\n def m(s): ...", "class _B:\n def m(s): ...\nclass A(_B): ...", ""),
        (
            "class _B:\n def m(s): ...\nclass A(_B): ...",
            "class _B: ...\nclass A(_B): ...",
            "breaking object-removed:A.m",
        ),
        (
            "import io\nclass A(io.IOBase):\n def close(s): ...\n def m(s): ...",
            "import io\nclass A(io.IOBase): ...",
            "breaking object-removed:A.m",
        ),
        (
            "@dataclass\nclass _B:\n a: int\n@dataclass\nclass A(_B):\n b: int = 1",
            "@dataclass\nclass A:\n a: int\n b: int",
            "breaking parameter-made-required:A.__init__:b",
        ),
        ("class A(B): ...\nclass B(A): ...", "class A(B): ...\nclass B(A): ...", ""),
    ]);
}

#[test]
fn deprecations() {
    check(&[
        ("def f(): ...", "@deprecated('x')\ndef f(): ...", "deprecated deprecated:f"),
        (
            "def f(): ...",
            "def f():\n warnings.warn('x', category=DeprecationWarning)",
            "deprecated deprecated:f",
        ),
        (
            "def f(a): ...",
            "def f(a):\n if a: warnings.warn('x', DeprecationWarning)",
            "deprecated deprecated:f:a",
        ),
        ("def f(a): ...", "@deprecate_kwarg('a')\ndef f(a): ...", "deprecated deprecated:f:a"),
        (
            "\n#> m.py\n",
            "\n#> m.py\nfrom warnings import warn\nwarn('x', FutureWarning)",
            "deprecated deprecated:m",
        ),
    ]);
}

#[test]
fn what_is_public() {
    check(&[
        (
            "__all__ = ['a']\n__all__ += ['b']\na = b = c = 1",
            "",
            "breaking object-removed:a, breaking object-removed:b",
        ),
        ("_a = 1\nimport os\nfrom json import loads", "", ""),
        (
            "try:\n from ._m import f\nexcept E: pass\n#> _m.py\ndef f(): ...",
            "\n#> _m.py\ndef f(): ...",
            "breaking object-removed:f",
        ),
        ("\n#> m.py\nfrom ._m import f\n#> _m.py\ndef f(): ...", "\n#> m.py\n#> _m.py", ""),
        ("if TYPE_CHECKING:\n class A: ...\nif __name__ == '__main__':\n x = 1", "", ""),
        ("\n#> tests/a.py\n#> test/test_a.py", "", ""),
        ("\n#> test/client.py", "", "breaking object-removed:test"),
    ]);
}

#[test]
fn names_are_followed() {
    check(&[
        ("def f(a): ...", "from ._impl import f\n#> _impl.py\ndef f(a): ...", ""),
        (
            "def f(a): ...",
            "from ._a import *\n#> _a.py\nfrom ._b import *\n#> _b.py\ndef f(): ...",
            "breaking parameter-removed:f:a",
        ),
        ("def f(a): ...", "def _g(a): ...\nf = _g", ""),
        ("def f(a): ...", "from other import f", ""),
        (
            "from ._a import f\n#> _a.py\ndef f(): ...",
            "from ._a import f",
            "breaking object-removed:f",
        ),
        (
            "from ._a import f\n#> _a.py\ndef f(): ...",
            "from ._a import f\n#> _a.py",
            "breaking object-removed:f",
        ),
        (
            "from ._a import f\n#> _a.py\ndef f(): ...",
            "try:\n from ._a import f\nexcept E:\n def f(): ...",
            "",
        ),
        ("def f(): ...", "def f(): ...\ndel f # globals()[f]", "breaking object-removed:f"),
        ("def f(): ...", "if TYPE_CHECKING:\n def f(): ...", "breaking object-removed:f"),
        (
            "def f(a): ...\n#> __init__.pyi\ndef f(x): ...",
            "def f(a): ...\n#> __init__.pyi\ndef f(a): ...",
            "",
        ),
        (
            "class A:\n x = 1\nif no:\n A = None",
            "class A: ...\nif no:\n A = None",
            "breaking object-removed:A.x",
        ),
        (
            "class A:\n x = 1\n#> __init__.pyi\nclass A: ...",
            "class A: ...\n#> __init__.pyi\nclass A: ...",
            "breaking object-removed:A.x",
        ),
        ("\n#> m.py\nX = 1", "def m(): ...", "breaking object-removed:m.X"),
        ("\n#> m.py\ndef f(): ...", "from . import _m as m\n#> _m.py\ndef f(): ...", ""),
        (
            "\n#> m.so\n#> m.pyi\ndef f(a): ...",
            "\n#> m.so\n#> m.pyi\ndef f(): ...",
            "breaking parameter-removed:m.f:a",
        ),
        (
            "@overload\ndef f(a): ...\n@overload\ndef f(a, b): ...\ndef f(*a): ...",
            "@overload\ndef f(a): ...\ndef f(*a): ...",
            "breaking parameter-removed:f:b",
        ),
        (
            "from .a import x\n#> a.py\nfrom . import x",
            "from .a import x\n#> a.py\nfrom . import x",
            "",
        ),
    ]);
}

#[test]
fn doubt_is_never_breaking() {
    check(&[
        ("def f(): ...", "def __getattr__(name): ...", "maybe-removed"),
        ("def f(): ...", "from other import *", "maybe-removed"),
        ("import x\nclass A(x.B):\n def m(s): ...", "import x\nclass A(x.B): ...", "maybe-removed"),
        ("\n#> m.py\ndef f(): ...", "\n#> m.cpython-312-darwin.so", "maybe-removed"),
        ("def f(): ...", "print 'f'", "unreadable-module, maybe-removed"),
    ]);
}
