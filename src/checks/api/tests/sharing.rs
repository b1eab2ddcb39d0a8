//! Work that is skipped for unchanged code hides no change.

use super::support::{self, modules};
use crate::checks::api::{Private, compare};
use crate::package::Package;
use crate::pair::Pair;

/// The ids of the changes, when both sides share the symbols of their first file.
fn ids_when_shared(old: &str, new: &str) -> Vec<String> {
    let (old, mut new) = (modules(old), modules(new));
    new[0].symbols = old[0].symbols.clone();
    let packages = Pair::new(old, new).map(Package::new);
    let api = compare(packages.as_ref(), Pair::new("1", "2"), Pair::default(), Private::default());
    api.changes.into_iter().map(|change| change.id).collect()
}

#[test]
fn an_unchanged_class_changes_with_its_base_and_with_what_it_returns() {
    let subclass = "from . import _b\nclass A(_b.B): ...";
    let maker = "from . import _b\nclass A:\n def make(s) -> _b.B: ...";
    for (shared, expected) in [(subclass, "demo.A"), (maker, "demo._b.B")] {
        let side = |method| format!("{shared}\n#> _b.py\nclass B:\n def {method}(s): ...");
        let ids = ids_when_shared(&side("f"), &side("g"));
        assert!(ids.contains(&format!("object-removed:{expected}.f")), "{ids:?}");
        let unshared = support::api(&side("f"), &side("g")).changes;
        assert_eq!(ids, Vec::from_iter(unshared.into_iter().map(|change| change.id)));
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
