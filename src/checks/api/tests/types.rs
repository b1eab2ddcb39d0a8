//! Types are compared by what they mean.

use super::support::check;

fn taking(prelude: &str, annotation: &str) -> String {
    format!("import typing as t\n{prelude}\ndef f(a: {annotation}): ...")
}

#[test]
fn spellings_of_one_type_are_no_change() {
    for (prelude, old, new) in [
        ("_V = str | bool", "_V", "bool | str"),
        ("_V: t.TypeAlias = 'str | bool'", "t.Optional['_V']", "bool | str | None"),
        ("type _V = list[int]", "_V", "t.List[int]"),
        ("type _V[T] = list[T]", "_V[int]", "list[int]"),
        ("_T = t.TypeVar('_T')\n_V = dict[str, _T]", "_V[int]", "dict[str, int]"),
        ("_A = t.Union[int, list['_A']]\n_B = t.Union[int, list['_B']]", "_A", "_B"),
        ("_T = t.TypeVar('_T', bound=int)\n_U = t.TypeVar('_U', bound='int')", "_T", "_U"),
        ("_M = t.Literal['r']", "t.Literal[_M, 'w', None]", "t.Literal['w', 'r'] | None"),
        ("", "t.Iterable", "t.Iterable[t.Any]"),
        ("", "t.Callable", "t.Callable[..., t.Any]"),
        ("", "tuple", "tuple[t.Any, ...]"),
        ("", "t.Generator[int, None, None]", "t.Generator[int]"),
    ] {
        check(&[(&taking(prelude, old), &taking(prelude, new), "")]);
    }
    let elsewhere = taking("from . import _m", "_m.V") + "\n#> _m.py\nV = W | None\nW = str";
    check(&[
        (&elsewhere, &taking("", "str | None"), ""),
        ("def f[T](a: T) -> T: ...", "def f[U](a: U) -> U: ...", ""),
    ]);
}

#[test]
fn other_types_are_a_change() {
    for (prelude, old, new) in [
        ("", "tuple", "tuple[t.Any]"),
        ("", "t.Generator[int, None, str]", "t.Generator[int]"),
        ("_T = t.TypeVar('_T')\n_U = t.TypeVar('_U', bound=int)", "_T", "_U"),
        ("_V = str | bool", "_V", "str"),
    ] {
        check(&[(
            &taking(prelude, old),
            &taking(prelude, new),
            "caution parameter-type-changed:f:a",
        )]);
    }
}

#[test]
fn an_alias_that_changes() {
    let (wide, narrow) = ("_M = t.Literal['r', 'w']", "_M = t.Literal['r']");
    check(&[
        (
            &taking(wide, "list[_M]"),
            &taking(narrow, "list[_M]"),
            "caution parameter-type-changed:f:a",
        ),
        (&taking(narrow, "list[_M]"), &taking(wide, "list[_M]"), ""),
        ("M = Literal['r', 'w']", "M = Literal['r']", "caution value-changed:M"),
        (
            &taking(wide, "_M"),
            &taking("_M = t.Literal['r', 'a']", "_M"),
            "caution parameter-type-changed:f:a",
        ),
        (&taking("_M = t.MutableSet[int]", "_M"), &taking("_M = t.Collection[int]", "_M"), ""),
        (
            "class Url: ...",
            "if TYPE_CHECKING:\n Url = Annotated[str, 1]\nelse:\n class Url: ...",
            "",
        ),
        (&taking(wide, "_M"), &taking("_M = str", "_M"), "added parameter-type-changed:f:a"),
        ("Url = str", "class Url: ...", "caution kind-changed:Url"),
        ("M = A | B", "M = A | C", ""),
        ("Url = Annotated[str, 1]", "class Url: ...", "caution kind-changed:Url"),
        ("Url = table['url']", "class Url: ...", ""),
    ]);
}

#[test]
fn aliases_that_multiply_are_compared_as_written() {
    let doubling: String = (0..60).map(|i| format!("_A{} = dict[_A{i}, _A{i}]\n", i + 1)).collect();
    let (old, new) = (taking(&doubling, "_A60"), taking(&doubling, "dict[_A59, _A59]"));
    check(&[(&old, &new, "caution parameter-type-changed:f:a")]);
}

#[test]
fn a_renamed_class_is_the_same_type_while_its_old_name_leads_to_it() {
    let old = "class A: ...\ndef f(a: list[A]) -> A: ...";
    let new = "class B: ...\ndef f(a: list[B]) -> B: ...\n";
    check(&[(old, &format!("{new}A = B"), "added object-added:B")]);
    let apart = super::support::api(old, &format!("{new}class A: ..."));
    assert!(apart.changes.iter().any(|change| change.rule == "return-type-changed"));
}
