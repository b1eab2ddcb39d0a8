//! Deprecations of modules and properties, and those that a wrapper makes.

use super::support::{api, check};

const HELPER: &str = "from warnings import warn\ndef _old(text): warn(text, DeprecationWarning)\n";

#[test]
fn a_helper_deprecates_a_property_or_a_module() {
    let property = |body| format!("{HELPER}class A:\n @property\n def x(self): {body}");
    let module = |body| format!("{HELPER}#> m.py\nfrom . import _old\n{body}");
    check(&[
        (&property("..."), &property("_old('Use y')"), "deprecated deprecated:A.x"),
        (&module(""), &module("_old('Use n')"), "deprecated deprecated:m"),
        (&module(""), &module("if x: _old('Use n')"), ""),
    ]);
    assert_eq!(
        api(&module(""), &module("_old('Use n')")).changes[0].advice.as_deref(),
        Some("Use n")
    );
}

#[test]
fn a_decorator_may_be_called_by_hand() {
    let old = "def f(): ...";
    check(&[
        (old, "def f(): ...\nf = deprecated(f)", "deprecated deprecated:f"),
        (old, "def f(): ...\nf = deprecated('Use g')(f)", "deprecated deprecated:f"),
        (old, "def _g(): ...\nf = deprecate(_g)", "deprecated deprecated:f"),
        ("x = g(y)", "x = is_deprecated(y)", ""),
    ]);
}

#[test]
fn a_module_that_forwards_all_with_a_warning_is_deprecated_once() {
    let names = "def f(): ...\ndef g(): ...\n";
    let forwarding = |own| {
        format!(
            "\n#> _m.py\n{names}#> m.py\nfrom . import _m\n{own}\ndef __getattr__(name):\n warn('Use n', DeprecationWarning)\n return getattr(_m, name)"
        )
    };
    let old = format!("\n#> m.py\n{names}");
    check(&[
        (&old, &forwarding(""), "deprecated deprecated:m"),
        (&old, &forwarding("def g(): ..."), "deprecated deprecated:m.f"),
    ]);
}

#[test]
fn a_command_does_not_inherit_the_deprecation_of_some_values() {
    let with = |body| format!("def _f(a):\n {body}\n@command\ndef main(a): _f(a)\ndef g(a): _f(a)");
    let warning = "if isinstance(a, str): warn('`a` as text', DeprecationWarning)";
    check(&[(&with("..."), &with(warning), "deprecated deprecated:g:a")]);
}
