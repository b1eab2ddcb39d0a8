//! Each limit is named in the report when it is reached.

use super::support::{api, check, lazy_api};
use crate::limits;
use crate::pair::Pair;

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[track_caller]
fn assert_reaches(limit: &str, old: &str, new: &str) {
    let unknown = lazy_api(old, new).unknown;
    assert!(unknown.iter().any(|problem| problem.message.contains(limit)), "{unknown:?}");
}

#[test]
fn reference_steps() {
    let chain = |count: usize, names: &str, end: &str| {
        each(count, |i| format!("from ._m{i} import {names}\n#> _m{i}.py\n")) + end
    };
    let (most, ends) = (limits::REFERENCE_STEPS, Pair::new("def f(): ...", ""));
    for (names, limit) in [("*", "STAR_MODULES"), ("f", "REFERENCE_STEPS")] {
        let [short, long] = [250, most + 10].map(|count| ends.map(|end| chain(count, names, end)));
        check(&[(&short.old, &short.new, "breaking object-removed:f")]);
        assert_reaches(limit, &long.old, &long.new);
    }
    let subclasses = each(most + 10, |i| format!("class _C{}(_C{i}): ...\n", i + 1))
        + &format!("C = _C{}", most + 10);
    assert_reaches("REFERENCE_STEPS", &subclasses, &format!("class _C0: ...\n{subclasses}"));
}

#[test]
fn python_nesting() {
    let nested = |depth: usize| format!("_x = {}1", "-".repeat(depth));
    check(&[("", &nested(limits::PYTHON_NESTING - 10), "")]);
    assert_reaches("limit of 12000 levels", "", &nested(limits::PYTHON_NESTING + 1));
}

#[test]
fn name_parts() {
    assert_reaches(
        "NAME_PARTS",
        "",
        &each(limits::NAME_PARTS, |i| format!("a{} = a{i}.x\n", i + 1)),
    );
    assert_reaches("NAME_PARTS", "", &format!("\n#> {}m.py", "a/".repeat(limits::NAME_PARTS)));
}

#[test]
fn class_nesting() {
    let nested =
        |depth| each(depth, |i| " ".repeat(i) + "class A:\n") + &" ".repeat(depth) + "x = 1";
    check(&[(&nested(limits::CLASS_NESTING), &nested(limits::CLASS_NESTING), "")]);
    assert_reaches("CLASS_NESTING", "", &nested(limits::CLASS_NESTING + 1));
}

#[test]
fn overload_parameters() {
    assert_reaches(
        "OVERLOAD_PARAMETERS",
        "",
        &each(1500, |i| format!("@overload\ndef f(a{i}): ...\n")),
    );
}

#[test]
fn subclass_names() {
    let side = |parameter: &str| {
        let methods = each(200, |i| format!(" def m{i}(s{parameter}): ...\n"));
        format!("class _B:\n{methods}{}", each(101, |i| format!("class C{i}(_B): ...\n")))
    };
    let report = api(&side(", a"), &side(""));
    assert_eq!(Vec::from_iter(report.changes.iter().map(|it| it.names.len())), [100; 200]);
    assert!(report.unknown[0].message.contains("SUBCLASS_NAMES"));
}

#[test]
fn inherited_members() {
    let source = format!(
        "class B:\n{}{}",
        each(5000, |i| format!(" _x{i} = 1\n")),
        each(1010, |i| format!("class C{i}(B): ...\n"))
    );
    assert_reaches("INHERITED_MEMBERS", &source, &source.replace("_x0 ", "_y "));
}

#[test]
fn change_aliases() {
    let aliases = each(510, |i| format!("class C{i}(B): ...\n"));
    let old = format!("class B:\n{}{aliases}", each(1000, |i| format!(" x{i} = 1\n")));
    assert_reaches("CHANGE_ALIASES", &old, &format!("class B: ...\n{aliases}"));
}

#[test]
fn quoted_nesting() {
    let quoted = |name: &str, depth: usize| {
        format!("def f(a: '{}int{}'): ...", format!("{name}[").repeat(depth), "]".repeat(depth))
    };
    check(&[
        (&quoted("List", 10), &quoted("list", 10), ""),
        (&quoted("List", 30), &quoted("list", 30), "caution parameter-type-changed:f:a"),
    ]);
}

#[test]
fn a_class_that_derives_from_its_earlier_self_hides_no_other_base() {
    let with = |body: &str| {
        format!("class _L: ...\nclass _L(_L): ...\nclass _B: {body}\nclass C(_L, _B): ...")
    };
    check(&[(&with("m = 1"), &with("..."), "maybe-removed")]);
}

#[test]
fn calls_followed() {
    let chain = |calls: usize, end: &str| {
        let links = each(calls - 1, |i| format!("def _f{}(**k): return _f{i}(**k)\n", i + 1));
        format!("def _f0({end}): ...\n{links}def f(**k): return _f{}(**k)", calls - 1)
    };
    let (most, circle) = (limits::CALLS_FOLLOWED, "def f(**k): return f(**k)");
    check(&[
        (&chain(most, "a=1"), &chain(most, ""), "breaking parameter-removed:f:a"),
        (circle, circle, ""),
    ]);
    assert_reaches("CALLS_FOLLOWED", &chain(most + 1, "a=1"), &chain(most + 1, ""));
}
