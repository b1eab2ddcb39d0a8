//! Work that is skipped for unchanged code hides no change.

use super::support::{self, lazy_packages};
use crate::package::Affected;

#[test]
fn an_unchanged_module_is_read_only_if_it_may_depend_on_a_change() {
    let side = |version, method| {
        format!(
            "v = {version}\ndef same(): ...\n\
             #> base.py\nclass Base:\n def {method}(s): ...\n\
             #> child.py\nfrom .base import Base as B\nclass Child(B): ...\n\
             #> grandchild.py\nfrom . import child\nclass G(child.Child): ...\n\
             #> other.py\nfrom . import same\n"
        )
    };
    let packages = lazy_packages(&side(1, "f"), &side(2, "g"));
    let affected = Vec::from_iter(Affected::between(packages.as_ref()).modules);
    assert_eq!(affected, ["demo", "demo.base", "demo.child", "demo.grandchild"]);
    let other = &packages.new.module("demo.other").unwrap().files()[0];
    assert!(!other.symbols.may_mention(|_| false));
}

#[test]
fn an_unchanged_module_changes_with_all_that_it_depends_on() {
    let warns = "import warnings\ndef _h(): warnings.warn('Use g', DeprecationWarning)";
    for (user, old, new, expected) in [
        ("from ._d import f", "def f(a): ...", "def f(): ...", "parameter-removed:demo.f:a"),
        ("from ._d import *", "def f(a): ...", "", "object-removed:demo.f"),
        (
            "from . import _d as m\ng = m.f",
            "def f(a): ...",
            "def f(): ...",
            "parameter-removed:demo.g:a",
        ),
        (
            "from . import _d\nclass A:\n def f(s, **k): return _d.g(**k)",
            "def g(a=1): ...",
            "def g(): ...",
            "parameter-removed:demo.A.f:a",
        ),
        ("from . import _d\ndef f(): _d._h()", "def _h(): ...", warns, "deprecated:demo.f"),
        (
            "from . import _d\nclass A:\n def f(s, a: _d.T): ...",
            "T = Literal[1, 2]",
            "T = Literal[1]",
            "parameter-type-changed:demo.A.f:a",
        ),
        (
            "from . import _d\n__all__ = ['f']\ndef __getattr__(n): return getattr(_d, n)",
            "def f(a): ...",
            "def f(): ...",
            "parameter-removed:demo.f:a",
        ),
    ] {
        let side =
            |dependency| format!("{user}\n#> _d.py\nfrom typing import Literal\n{dependency}");
        let changes = support::api(&side(old), &side(new)).changes;
        assert!(changes.iter().any(|change| change.id == expected), "{user}\n{changes:?}");
    }
}

#[test]
fn an_unchanged_class_changes_with_its_base_and_with_what_it_returns() {
    let subclass = "from . import _b\nclass A(_b.B): ...";
    let maker = "from . import _b\nclass A:\n def make(s) -> _b.B: ...";
    for (shared, expected) in [(subclass, "demo.A"), (maker, "demo._b.B")] {
        let side = |method| format!("{shared}\n#> _b.py\nclass B:\n def {method}(s): ...");
        let changes = support::api(&side("f"), &side("g")).changes;
        assert!(
            changes.iter().any(|it| it.id == format!("object-removed:{expected}.f")),
            "{changes:?}"
        );
    }
}

#[test]
fn an_inherited_method_is_compared_as_each_heir_calls_it() {
    let quiet: String = (0..50).map(|n| format!("class A{n}(_B): ...\n")).collect();
    let side = |parameter| {
        format!(
            "class _B:\n def f(s, **k): return s._g(**k)\n def _g(s, a=1): ...\n\
             {quiet}class Z(_B):\n def _g(s, {parameter}=1): ...\n"
        )
    };
    let changes = support::api(&side("a"), &side("b")).changes;
    assert!(changes.iter().any(|it| it.id == "parameter-removed:demo.Z.f:a"), "{changes:?}");
}
