//! Calls, kinds of callable and deprecations.

use super::support::{api, check};

#[test]
fn every_form_of_call_must_bind() {
    check(&[
        (
            "def f(*x): ...",
            "def f(**x): ...",
            "breaking parameter-removed:f:*x, added parameter-added:f:**x",
        ),
        (
            "def f(**x): ...",
            "def f(*x): ...",
            "breaking parameter-removed:f:**x, added parameter-added:f:*x",
        ),
        (
            "def f(x): ...",
            "def f(*x): ...",
            "breaking parameter-removed:f:x, added parameter-added:f:*x",
        ),
        (
            "def f(a, t=1): ...",
            "def f(a, p=2, t=1): ...",
            "breaking parameter-moved:f, added parameter-added:f:p",
        ),
        (
            "def f(a: int, **k): ...",
            "def f(b: str, /, **k): ...",
            "breaking parameter-added:f:b, breaking parameter-removed:f:a",
        ),
        ("def f(*, b=1, **k): ...", "def f(**k): ...", "caution parameter-removed:f:b"),
        (
            "def f(*, a_x=1, **k): ...",
            "def f(*, b_x=1, **k): ...",
            "breaking parameter-removed:f:a_x, added parameter-added:f:b_x",
        ),
        (
            "def f(*, a_x=1, **k): ...",
            "def f(*, b_x=1, **k): b_x = k.pop('a_x', b_x)",
            "caution parameter-removed:f:a_x, added parameter-added:f:b_x",
        ),
        (
            "class _A:\n def m(s, x=False): ...\nclass B(_A): ...",
            "class B:\n def m(s, y=False, x=False): ...",
            "caution parameter-moved:B.m, added parameter-added:B.m:y",
        ),
    ]);
}

#[test]
fn stars_are_followed() {
    for call in ["super().NAME(", "super(B, s).NAME(", "_A.NAME(s, "] {
        for name in ["__init__", "m"] {
            let class = |base: &str, own: &str, passed: &str| {
                format!("class _A:\n def NAME(s, {base}): ...\nclass B(_A):\n def NAME(s, {own}): {call}{passed})")
                    .replace("NAME", name)
            };
            let removed = format!("breaking parameter-removed:B.{name}:y");
            check(&[
                (&class("x=0", "*, y=1, **k", "**k"), &class("x=0", "**k", "**k"), &removed),
                (&class("y=0", "**k", "**k"), &class("", "**k", "**k"), &removed),
                (&class("*, x=0", "*a, **k", "*a, **k"), &class("*, x=0", "**k", "**k"), ""),
                (&class("x, y=0", "x, y=0", "x, y"), &class("x, y=0", "*a, **k", "*a, **k"), ""),
                (&class("x=0", "**k", "**k"), &class("x=1, z=0", "**k", "**k"), ""),
                (&class("x=0", "**k", "k.pop('x'), **k"), &class("x=0", "**k", "**k"), ""),
            ]);
        }
    }
}

#[test]
fn kinds_of_callable() {
    let method = "class A:\n def f(s): ...";
    let class_method = "class A:\n @classmethod\n def f(c): ...";
    let static_method = "class A:\n @staticmethod\n def f(): ...";
    let generator = "def f(): yield";
    let manager = "from contextlib import contextmanager as cm\n@cm\ndef f(): yield";
    let broken = "breaking result-kind-changed:f";
    check(&[
        (class_method, method, "breaking method-kind-changed:A.f"),
        (static_method, method, "breaking method-kind-changed:A.f"),
        (method, class_method, ""),
        (static_method, class_method, ""),
        (manager, generator, broken),
        (generator, manager, broken),
        (manager, "def f(): return _Manager()", ""),
        ("async def f(): return 1", "async def f(): yield", broken),
        ("def f(): return [1]", generator, "caution result-kind-changed:f"),
        ("def f(): return iter([1])", generator, ""),
        ("def f(): return 1", "def f():\n def g(): yield\n return 1", ""),
        ("async def _g(): ...\ndef f(): return _g()", "async def f(): ...", ""),
        ("async def f(): ...", "def f() -> Awaitable[int]: return other()", ""),
        ("def _g(): ...\ndef f(): return _g()", "async def f(): ...", "breaking async-changed:f"),
        (
            "class _A:\n def f(s): return s._g()\nclass B(_A):\n async def _g(s): ...",
            "class B:\n async def f(s): ...",
            "",
        ),
    ]);
}

#[test]
fn overloads() {
    let forms = |types: &[&str]| {
        let forms = types.iter().map(|name| format!("@overload\ndef f(x: {name}): ...\n"));
        forms.collect::<String>() + "def f(x): ..."
    };
    let old = forms(&["int", "str", "bytes"]);
    check(&[
        (&old, &forms(&["int", "str"]), "caution overload-removed:f"),
        (&old, &forms(&["int", "str | bytes"]), ""),
        (&old, &forms(&[]), ""),
    ]);
}

#[test]
fn deprecations_and_their_advice() {
    let helpers = "\n#> _w.py\nclass Old(FutureWarning): ...\n\
        def tell(m): warn(m, Old)\n\
        def inner(a):\n if a: warn('Use g', Old)\n\
        def legacy(f):\n def run():\n  warn('Use g', FutureWarning)\n return run\n\
        def suppress_deprecation_warnings(f): return f";
    for (new, id, advice) in [
        ("@deprecated('Use g')\ndef f(a=0): ...", "f", "Use g"),
        ("@_w.legacy\ndef f(a=0): ...", "f", "Use g"),
        ("@_w.suppress_deprecation_warnings\ndef f(a=0): ...", "", ""),
        ("@deprecate_kwarg('a', msg='Use g')\ndef f(a=0): ...", "f:a", "Use g"),
        ("def f(a=0): _w.tell('Use ' + _G)\n_G = 'g'", "f", "Use g"),
        ("def f(a=0): warn(_w.Old(f'Use {a} or g'))", "f", "Use … or g"),
        ("def f(a=0): warn('Use %s' % a, category=_w.Old)", "f", "Use …"),
        ("def f(a=0): warn('Use g', UserWarning)", "", ""),
        ("def f(a=0):\n if a:\n  m = 'Use g'\n  _w.tell(m)", "f:a", "Use g"),
        ("def f(a=0):\n if a is None: return\n _w.tell('Use g')", "f:a", "Use g"),
        ("def f(a=0): return _w.inner(a=a)", "f:a", "Use g"),
        ("def f(a=0):\n if _once(): _w.tell('f is old')", "f", "f is old"),
        ("def f(a=0):\n from ._w import tell as t\n t('Use g')", "f", "Use g"),
        ("def f(a=0):\n if a.is_old(): _w.tell('Use g')", "", ""),
        ("def f(a=0):\n if PY2: _w.tell('upgrade Python')", "", ""),
        ("def f(a=0):\n '''x\n\n .. deprecated:: 1\n    Use g\n '''", "f", "Use g"),
        ("def f(a=0):\n '''x\n a : int\n   .. deprecated:: 1 Use g\n '''", "f:a", "Use g"),
    ] {
        let report = api("def f(a=0): ...", &format!("import demo._w as _w\n{new}{helpers}"));
        let found = report.changes.iter().map(|it| (it.id.clone(), it.advice.as_deref()));
        let expected = (!id.is_empty()).then(|| (format!("deprecated:demo.{id}"), Some(advice)));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{new}");
    }
    check(&[
        ("def f(**k): ...", "def f(**k):\n if k: warn('f takes no extras', FutureWarning)", ""),
        ("class A: ...", "class A:\n '''.. deprecated:: 1'''", "deprecated deprecated:A"),
        (
            "def f(*, a=0, **k): ...",
            "def f(**k):\n if 'a' in k: warn('x', FutureWarning)",
            "deprecated deprecated:f:a",
        ),
    ]);
}

#[test]
fn a_deprecated_case_is_no_deprecated_parameter() {
    for body in [
        "if isinstance(a, str): warn('x', FutureWarning)",
        "if 'key' in a: warn('x', FutureWarning)",
        "'''x\n a : int\n  .. deprecated:: 1\n   If negative.\n '''",
    ] {
        let changes = api("def f(a=0): ...", &format!("def f(a=0):\n {body}")).changes;
        assert_eq!(changes[0].message, "Deprecated some uses of `a` in `demo.f`");
    }
}

#[test]
fn a_rename_and_a_move_name_their_parameters() {
    let renamed = api("def f(many=0): ...", "def f(collection=0): ...").changes;
    assert_eq!(renamed[0].message, "Renamed `many` to `collection` in `demo.f`");
    assert!(renamed[1].is_implied && renamed[1].id == "parameter-added:demo.f:collection");
    let moved = api("def f(a, b): ...", "def f(b, a): ...").changes;
    assert!(moved[0].message.ends_with("`a` from 1 to 2, `b` from 2 to 1"));
}

#[test]
fn a_named_lambda_is_a_function() {
    check(&[
        ("f = lambda a, b=1: a", "f = lambda a: a", "breaking parameter-removed:f:b"),
        ("def f(a): return a", "f = lambda a: a", ""),
    ]);
}

#[test]
fn the_definition_for_the_newer_python_counts() {
    for test in ["sys.version_info < (3,)", "sys.version_info[:2] <= (3, 7)", "six.PY2"] {
        let split = format!("import sys, six\nif {test}:\n def f(): ...\nelse:\n def f(a): ...");
        check(&[("def f(a): ...", &split, ""), (&split, "def f(a): ...", "")]);
    }
}

#[test]
fn a_method_of_a_module_s_instance_is_that_method() {
    let bound = |parameters: &str| {
        format!("class _A:\n def f({parameters}): ...\nclass _B(_A): ...\n_b = _B()\nf = _b.f")
    };
    check(&[
        (&bound("self, a"), &bound("self"), "breaking parameter-removed:f:a"),
        (
            &(bound("self, a") + "\nB = _B"),
            &(bound("self") + "\nB = _B"),
            "breaking parameter-removed:B.f:a, breaking parameter-removed:f:a",
        ),
        ("def f(a): ...", &bound("self, a"), ""),
        (&bound("self, a"), "def f(a): ...", ""),
        ("def f(): ...", "class _A(_a.f): ...\n_a = _A()\nf = _a.f", ""),
        ("def f(): ...", "class _A(_A): ...\n_a = _A()\nf = _a.f", ""),
    ]);
}

#[test]
fn a_parameter_that_is_renamed_and_made_keyword_only_is_one_line() {
    let changes = api("def f(pass_many=0): ...", "def f(*, pass_collection=0): ...").changes;
    assert_eq!(changes[0].message, "Renamed `pass_many` to `pass_collection` in `demo.f`");
    assert!(changes[1].is_implied);
    let changes = api("def f(many=0): ...", "def f(*, strict=0): ...").changes;
    assert_eq!(changes[0].message, "Removed `many` from `demo.f`");
}

#[test]
fn an_empty_collection_is_the_same_default_however_it_is_spelled() {
    check(&[
        ("def f(a=tuple(), b=list(), c=dict()): ...", "def f(a=(), b=[], c={}): ...", ""),
        ("def f(a=tuple()): ...", "def f(a=[]): ...", "caution parameter-default-changed:f:a"),
    ]);
}
