//! Prominence, order, names, moves and advice.

use super::support::{api, package};
use crate::checks::api::{Private, compare};
use crate::package::Affected;
use crate::pair::Pair;

/// The prominent removals, in order, when each line that ends in `#-` is dropped.
fn prominent_with(source: &str, readme: &str) -> String {
    let kept: Vec<&str> = source.lines().filter(|line| !line.ends_with("#-")).collect();
    let packages = Pair::new(package(&source.replace(" #-", "")), package(&kept.join("\n")));
    let report = compare(
        packages.as_ref(),
        &Affected::between(packages.as_ref()),
        "demo",
        Pair::new("1.0", "2.0"),
        Pair::new(readme, ""),
        Private::default(),
    );
    assert!(!report.changes.is_empty(), "{source}");
    assert!(report.changes.is_sorted_by_key(|change| (change.impact, !change.prominent)));
    let prominent = report.changes.iter().filter(|change| change.prominent);
    Vec::from_iter(prominent.map(|change| change.object.replace("demo.", ""))).join(" ")
}

/// The sentences that prose shows.
fn told(old: &str, new: &str) -> Vec<String> {
    let shown = api(old, new).changes.into_iter().filter(|change| !change.is_implied);
    shown.map(|change| change.message).collect()
}

#[test]
fn what_a_package_offers_is_prominent() {
    for (source, expected) in [
        ("def f(): ... #-", "f"),
        ("#> a/b.py\ndef f(): ... #-\nLIMIT = 1 #-\nclass C: ... #-", ""),
        ("#> a/b.py\ndef f(): 'Does.' #-", "a.b.f"),
        ("#> a/b.py\n__all__ = ['X'] #-\nX = 1 #-", "a.b.X"),
        ("#> a/b.py\n@deprecated('No.') #-\ndef f(): ... #-", "a.b.f"),
        ("#> a/b.py\nX = 1 #-\n'The limit.' #-", "a.b.X"),
        ("#> a/b.pyi\ndef f(): ... #-\n#> a/b.py\ndef f(): 'Does.' #-", "a.b.f"),
        ("#> a/__init__.py\nfrom ._b import f #-\n#> a/_b.py\ndef f(): ...", "a.f"),
        ("#> a/__init__.py\nfrom ..b import f #-\n#> b.py\ndef f(): 'Does.'", ""),
        ("#> errors.py\nclass E(Exception): ... #-\nPATTERN = 'a' #-", "errors.E"),
        ("#> vendor/x.py\n__all__ = ['f'] #-\ndef f(): 'Does.' #-", ""),
        ("#> py3_compat.py\ndef f(): 'Does.' #-", ""),
        ("#> units.py #-\ndef f(): ... #-\n#> b.py", "units"),
        ("#> util.py\n__all__ = ['HAS_X', 'f'] #-\nHAS_X = True #-\ndef f(): ... #-", "util.f"),
        ("#> util/__init__.py\n__all__ = []\n#> util/a.py\ndef f(): 'Does.' #-", ""),
        ("#> util/__init__.py\n#> util/a.py\ndef f(): 'Does.' #-", "util.a.f"),
        ("#> test_x.py\ndef f(): 'Does.' #-", ""),
        ("#> a/b.py #-\ndef f(): 'Does.' #-\n#> a/c.py #-\nX = 1 #-\n#> a/d.py", "a.b"),
    ] {
        assert_eq!(prominent_with(&format!("\n{source}"), ""), expected, "{source}");
    }
}

#[test]
fn a_member_needs_a_docstring_unless_its_class_is_advertised() {
    let class = "class C:\n 'A class.'\n def f(self): ... #-\n def g(self): 'Does.' #-\n X = 1 #-";
    assert_eq!(prominent_with(class, ""), "C.f C.g");
    assert_eq!(prominent_with(&format!("\n#> a/b.py\n{class}"), ""), "a.b.C.g");
    assert_eq!(prominent_with("import enum\nclass E(enum.Enum):\n A = 1\n B = 2 #-", ""), "E.B");
}

#[test]
fn a_readme_offers_what_it_names_as_code() {
    let source = "\n#> a/tools.py\ndef run(): ... #-";
    assert_eq!(prominent_with(source, "    from demo.a.tools import run"), "a.tools.run");
    assert_eq!(prominent_with(source, "Call `demo.a.tools.run()`."), "a.tools.run");
    assert_eq!(prominent_with(source, "These tools run fast. See `run`."), "");
    assert_eq!(prominent_with(source, "Changes\n=======\nFixed `demo.a.tools.run()`."), "");
}

#[test]
fn top_level_and_deprecated_names_go_first() {
    let source = "def f(): ... #-\n#> a.py\ndef f2(): 'Does.' #-\n\
                  #> b.py\n@deprecated('No.') #-\ndef f3(): ... #-";
    assert_eq!(prominent_with(source, ""), "f b.f3 a.f2");
}

#[test]
fn an_object_and_its_id_are_named_as_users_write_it() {
    let source = |parameter| format!("class Integer:\n def f(self{parameter}): ...\nInt = Integer");
    let change = &api(&source(", a=0"), &source("")).changes[0];
    assert_eq!(change.id, "parameter-removed:demo.Integer.f:a");
    assert_eq!(change.object, "demo.Integer.f");
    assert!(change.message.contains("`demo.Integer.f`"), "{}", change.message);

    let old = "from .a import Client\n#> a.py\nclass Mixin:\n x = 1\n#-\nclass Client(Mixin): ...";
    let change = &api(old, &old.replace("#-", " def f(self): ...")).changes[0];
    assert_eq!(change.id, "object-added:demo.Client.f");
    assert_eq!(change.object, "demo.Client.f");
}

#[test]
fn an_object_has_its_dotted_name_and_a_parameter_its_function() {
    assert_eq!(told("class C:\n def f(s): ...", "class C: ..."), ["Removed `demo.C.f`"]);
    assert_eq!(told("def f(a): ...", "def f(): ..."), ["Removed `a` from `demo.f`"]);
    assert_eq!(told("def f(): ...", "@deprecated('')\ndef f(): ..."), ["Deprecated `demo.f`"]);
}

#[test]
fn a_move_or_a_rename_is_one_sentence() {
    let code = "(x):\n return x + 1";
    for (old, new, expected) in [
        ("def f$", "def g$", "Renamed `demo.f` to `demo.g`"),
        (
            "class C:\n def f(x): g()",
            "class C:\n def h(x): g()",
            "Renamed `demo.C.f` to `demo.C.h`",
        ),
        ("#> a.py\ndef f$\n#> b.py", "#> a.py\n#> b.py\ndef f$", "Moved `demo.a.f` to `demo.b.f`"),
        ("#> a.py\ndef f$", "#> a.py\n#> b.py\ndef f$", "Moved `demo.a.f` to `demo.b.f`"),
        ("#> a.py\ndef f$", "#> b.py\ndef f$", "Renamed `demo.a` to `demo.b`"),
        ("#> a/m.py\ndef f$", "#> b/m.py\ndef f$", "Renamed `demo.a` to `demo.b`"),
    ] {
        let [old, new] = [old, new].map(|source| format!("\n{}", source.replace('$', code)));
        assert_eq!(told(&old, &new), [expected]);
        assert_eq!(api(&old, &new).changes.len(), 2, "{old}");
    }
}

#[test]
fn a_move_is_told_only_if_the_advice_agrees() {
    for (advice, start) in [("Use demo.v1.f.", "Moved"), ("Use other.f.", "Removed")] {
        let old = format!("@deprecated('{advice}')\ndef f(x): ...");
        assert!(told(&old, "\n#> v1.py\ndef f(x): ...")[0].starts_with(start), "{advice}");
    }
}

#[test]
fn things_that_are_merely_alike_did_not_move() {
    for (old, new) in [
        ("def f(x): ...", "def g(x): ..."),
        ("def f(x): a()", "def g(x): b()"),
        ("\n#> a.py\ndef main(): a()", "\n#> b.py\ndef main(): b()"),
        ("def f(x): a()", "def g(x): a()\ndef h(x): a()"),
        ("\n#> a.py\ndef f(x): ...\n#> b.py", "\n#> a.py\n#> b.py\ndef f(y): ..."),
    ] {
        let told = told(old, new);
        assert!(told[0].starts_with("Removed") && told[1].starts_with("Added"), "{told:?}");
    }
}

#[test]
fn a_removal_quotes_the_warning_of_the_object_its_class_or_its_module() {
    let mark = "@deprecated('It is deprecated. Use g instead.')";
    let warning = "import warnings\nwarnings.warn('Old; use g instead.', DeprecationWarning)";
    for (kept, removed) in [
        (String::new(), format!("{mark}\ndef f(): ...")),
        (format!("{mark}\nclass C:\n x = 1"), " def f(self): ...".to_owned()),
        (warning.to_owned(), "def f(): ...".to_owned()),
    ] {
        let change = &api(&format!("{kept}\n{removed}"), &kept).changes[0];
        assert!(change.was_deprecated, "{kept}");
        assert_eq!(change.advice.as_deref(), Some("Use g instead."));
    }
    let change = &api("def f(): ...", "").changes[0];
    assert!(!change.was_deprecated && change.advice.is_none());
}

#[test]
fn a_removal_was_deprecated_by_a_constructor_or_by_all_that_a_module_offers() {
    let base = "from warnings import warn\nclass A:\n def __init__(self): warn('Use g', DeprecationWarning)\n";
    let subclass = "class B(A):\n def __init__(self): super().__init__()\n";
    let was_deprecated = |old: &str, new: &str| api(old, new).changes[0].was_deprecated;
    assert!(was_deprecated(&format!("{base}{subclass}"), base));
    let at_times = base.replace("self): warn", "self):\n  if type(self) is A: warn");
    assert!(!was_deprecated(&format!("{at_times}{subclass}"), &at_times));

    let module = format!("\n#> m.py\n{base}{subclass}");
    assert!(was_deprecated(&module, ""));
    assert!(!was_deprecated(&format!("{module}def f(): ..."), ""));
    assert!(!was_deprecated("\n#> m.py\n", ""));
}
