use super::{check, found};

#[test]
fn a_call_must_bind_and_mean_the_same() {
    for (old, new, arguments, expected) in [
        ("a, b=1", "a", "1, b=2", "2 Breaks lib.f(b)"),
        ("a, b=1", "a", "1, 2", "2 Breaks lib.f(b)"),
        ("a, b=1", "a", "1", ""),
        ("a, b=1", "a, *, b=1", "1, 2", "2 Breaks lib.f(b)"),
        ("a", "a, /", "a=1", "2 Breaks lib.f(a)"),
        ("a", "b", "a=1", "2 Breaks lib.f(a)"),
        ("a", "b", "1", ""),
        ("a", "a, b", "1", "2 Breaks lib.f(b)"),
        ("a", "a, b", "*x", ""),
        ("a", "a, b", "1, **x", ""),
        ("a", "a, *, b", "*x", "2 Breaks lib.f(b)"),
        ("a, b=1", "a, c=1, b=1", "1, 2", "2 Breaks lib.f(b)"),
        ("a, b=1", "a, c=1, b=1", "1, b=2", ""),
        ("a=1", "a=2", "", "2 Changed lib.f(a)"),
        ("a=1", "a=2", "3", ""),
        ("a=_UNSET", "a=2", "", ""),
        ("a=1", "**rest", "a=1", "2 MayBreak lib.f(a)"),
        ("a", "", "z=1", ""),
    ] {
        let [old, new] = [old, new].map(|parameters| format!("def f({parameters}): pass"));
        check(&old, &new, &[(&format!("import lib\nlib.f({arguments})"), expected)]);
    }
}

#[test]
fn constructors_and_methods_are_reached_through_the_users_classes() {
    let old = "class C:\n def __init__(self, a=1, app=1): pass\n def m(self, a, b=1): pass";
    let new = "class C:\n def __init__(self, a=1): pass\n def m(self, a): pass";
    let subclass =
        |body: &str| format!("import lib\nclass D(lib.C):\n def __init__(self, **k): {body}");
    check(
        old,
        new,
        &[
            ("import lib\nlib.C(app=1)", "2 Breaks lib.C.__init__(app)"),
            ("import lib\nlib.C().m(1, 2)", "2 Breaks lib.C.m(b)"),
            ("import lib\nlib.C.m(c, 1)", ""),
            ("import lib\nlib.C.m(c, 1, 2)", "2 Breaks lib.C.m(b)"),
            (&subclass("super().__init__(app=1)\nD()"), "3 Breaks lib.C.__init__(app)"),
            (&subclass("lib.C.__init__(self, 1)"), ""),
            (&subclass("super().__init__(**k)\nD(app=1)"), "4 Breaks lib.C.__init__(app)"),
            (&subclass("lib.C.__init__(self, **k)\nD(app=1)"), "4 Breaks lib.C.__init__(app)"),
            (&subclass("k.pop('app'); super().__init__(**k)\nD(app=1)"), ""),
        ],
    );
    assert_eq!(
        found(old, new, "import lib\nlib.C(app=1)")[0].message,
        "`lib.C` no longer takes `app`."
    );
    let record =
        |fields| format!("import dataclasses\n@dataclasses.dataclass\nclass C:\n {fields}");
    check(
        &record("app: int"),
        &record("a: int"),
        &[
            ("import lib\nlib.C(app=1)", "2 Breaks lib.C.__init__(app)"),
            (&subclass("super().__init__(app=1)"), "3 Breaks lib.C.__init__(app)"),
        ],
    );
}

#[test]
fn a_function_may_change_how_it_is_called() {
    let (plain, waits) = ("def f(a=1): return 1", "async def f(a=1): return 1");
    let warns = "import warnings\ndef f(a=1):\n if a: warnings.warn('No a.', DeprecationWarning)";
    let call = "import lib\nlib.f(a=2)";
    check(plain, waits, &[(call, "2 Breaks lib.f")]);
    check(waits, plain, &[("import lib\nasync def g(): await lib.f()", "2 Breaks lib.f")]);
    check(plain, "@renames('a')\ndef f(b=1): pass", &[(call, "2 MayBreak lib.f(a)")]);
    check(plain, warns, &[(call, "2 Deprecated lib.f(a)"), ("import lib\nlib.f()", "")]);
    check(
        "class C:\n def f(self): return 1",
        "class C:\n @property\n def f(self): return 1",
        &[("import lib\nlib.C().f()", "2 Breaks lib.C.f")],
    );
}

#[test]
fn the_standard_library_imports_and_calls_for_the_user() {
    let old = "def f(a, b=1): pass\nclass C:\n def m(self): pass\n#> lib/sub.py";
    for (line, expected) in [
        ("__import__('lib.sub')", "3 Breaks lib.sub"),
        ("importlib.import_module('.sub', package='lib')", "3 Breaks lib.sub"),
        ("importlib.import_module('.sub', __package__)", ""),
        ("typing.cast(lib.C, x).m()", "3 Breaks lib.C.m"),
        ("patch.object(lib.C, 'm')", "3 Breaks lib.C.m"),
        ("patch.object(lib.C, 'm', create=True)", ""),
        ("functools.partial(lib.f, b=2)", "3 Breaks lib.f(b)"),
        ("functools.partial(lib.f)", ""),
        ("lib.f(1, **{'b': 2})", "3 Breaks lib.f(b)"),
        ("lib.f(**{'a': 2})", ""),
        ("lib.f(**{key: 2})", ""),
    ] {
        let user = format!(
            "import functools, importlib, lib, typing\nfrom unittest.mock import patch\n{line}"
        );
        check(old, "def f(a): pass\nclass C: pass", &[(&user, expected)]);
    }
}

#[test]
fn another_module_may_make_the_instance() {
    let [old, new] = [", b=1", ""].map(|more| format!("class C:\n def m(self{more}): pass"));
    let shared = "#> shared.py\nimport lib\none = lib.C()
if flag: either = lib.C()\nelse: either = other()";
    for (line, expected) in [
        ("shared.one.m(b=2)", "2 Breaks lib.C.m(b)"),
        ("shared.one.m()", ""),
        ("shared.either.m(b=2)", ""),
    ] {
        check(&old, &new, &[(&format!("import shared\n{line}\n{shared}"), expected)]);
    }
}
