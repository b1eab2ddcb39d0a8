//! What a class asks of its subclasses, and classes that are made from their fields.

use super::support;

const IMPORTS: &str = "import abc, attr, attrs, collections, enum, pydantic\n\
    from dataclasses import dataclass, field\n\
    from typing_extensions import NamedTuple, NotRequired, Protocol, Required, TypedDict, final\n";

/// Each row is a source, a part of it, what replaces that part, and the expected changes.
#[track_caller]
fn check(table: &[(&str, &str, &str, &str)]) {
    for (source, part, replacement, expected) in table {
        assert!(source.contains(part), "{source}");
        let new = source.replacen(part, replacement, 1);
        support::check(&[(&format!("{IMPORTS}{source}"), &format!("{IMPORTS}{new}"), expected)]);
    }
}

#[test]
fn abstract_members() {
    let marked = "@abc.abstractmethod\n def";
    let subclass = "class _B(abc.ABC):\n def _f(s): ...\nclass A(_B): pass";
    check(&[
        ("class A(abc.ABC):\n def f(s): ...", "def", marked, "breaking abstract-added:A:f"),
        (
            "class A(metaclass=abc.ABCMeta):\n def f(s): ...",
            "def",
            marked,
            "breaking abstract-added:A:f",
        ),
        ("class A:\n def f(s): ...", "def", marked, ""),
        ("class A(abc.ABC):\n @abc.abstractmethod\n def f(s): ...", marked, "def", ""),
        (
            "class A(six.with_metaclass(abc.ABCMeta)):\n @abc.abstractmethod\n def f(s): ...",
            "six.with_metaclass(abc.ABCMeta)",
            "abc.ABC",
            "",
        ),
        (subclass, "def", marked, "breaking abstract-added:A:_f"),
        (&subclass.replace("pass", "_f = 1"), "def", marked, ""),
        (&subclass.replace("pass", "_f: int"), "def", marked, "breaking abstract-added:A:_f"),
        (
            "class A(collections.abc.Sized):\n def __len__(s): ...",
            "__len__",
            "_n",
            "breaking abstract-added:A:__len__",
        ),
        (
            "class P(Protocol):\n pass",
            "pass",
            "x: int",
            "caution abstract-added:P:x, added object-added:P.x",
        ),
        (
            "@runtime_checkable\nclass P(Protocol):\n pass",
            "pass",
            "_x: int",
            "breaking abstract-added:P:_x",
        ),
        ("class A: ...", "class", "@final\nclass", "caution made-final:A"),
        ("class A:\n def f(s): ...", "def", "@final\n def", "caution made-final:A:f"),
    ]);
}

#[test]
fn abilities() {
    let data = "@dataclass(repr=True)\nclass D:\n a: int";
    let with = |option| data.replace("repr=True", option);
    check(&[
        (data, "repr", "frozen", "breaking ability-removed:D:setattr()"),
        (data, "repr", "slots", "caution ability-removed:D:__dict__"),
        (data, "repr", "order", ""),
        (data, "repr=True", "eq=False", "breaking ability-removed:D:=="),
        (&with("order=True"), "order", "repr", "breaking ability-removed:D:sorted()"),
        (&with("frozen=True"), "frozen", "repr", "breaking ability-removed:D:hash()"),
        (&with("frozen=True"), "frozen", "unsafe_hash", ""),
        ("class A:\n pass", "pass", "def __eq__(s, o): ...", "breaking ability-removed:A:hash()"),
        ("class A:\n pass", "pass", "__hash__ = None", "breaking ability-removed:A:hash()"),
        ("class A:\n pass", "pass", "def __eq__(s, o): ...\n def __hash__(s): ...", ""),
        ("class A(dict):\n pass", "pass", "def __eq__(s, o): ...", ""),
        (
            "class M(pydantic.BaseModel):\n a: int",
            "Model",
            "Model, frozen=True",
            "breaking ability-removed:M:setattr()",
        ),
    ]);
}

#[test]
fn attrs_fields() {
    let classic = "@attr.s\nclass A:\n _a = attr.ib(default=1)\n _n: int = 0";
    check(&[
        (classic, "default=1", "", "breaking parameter-made-required:A.__init__:a"),
        (classic, "default=1", "factory=list", ""),
        (classic, "default=1)", ")\n @_a.default\n def _make(s): ...", ""),
        (classic, " = 0", "", ""),
        (
            "@attrs.define\nclass A:\n _a: int",
            "int",
            "int\n _b: int",
            "breaking parameter-added:A.__init__:b",
        ),
    ]);
}

#[test]
fn named_tuples_and_enums() {
    let call = "N = collections.namedtuple('N', 'a, b')";
    let numbered = "class E(enum.IntEnum):\n A = enum.auto()\n B = enum.auto()";
    check(&[
        (call, call, "class N(NamedTuple):\n a: int\n b: int", ""),
        (call, call, "class N(collections.namedtuple('N', ['a', 'b'])): ...", ""),
        (
            call,
            "b'",
            "b c', defaults=[0]",
            "breaking ability-removed:N:len(), added object-added:N.c, added parameter-added:N.__init__:c",
        ),
        (numbered, "A = enum.auto()\n B", "B = enum.auto()\n A", "caution value-changed:E"),
        (&numbered.replace("Int", "Str"), "A = enum.auto()\n B", "B = enum.auto()\n A", ""),
        ("class N(collections.namedtuple('N', _names)): ...", "_names", "'a b'", ""),
        (numbered, "enum.auto()", "1", ""),
        (numbered, numbered, "E = enum.IntEnum('E', 'A B')", ""),
        ("E = enum.Enum('E', 'A B')", " B", "", "breaking object-removed:E.B"),
    ]);
}

#[test]
fn keys_and_model_fields() {
    let partial = "class _B(TypedDict, total=False):\n items: int\nclass D(_B): ...";
    let model = "class M(pydantic.BaseModel):\n a: int = pydantic.Field(1)";
    check(&[
        (partial, ", total=False", "", "breaking field-required:D:items"),
        (partial, "int", "'Required[int]'", "breaking field-required:D:items"),
        (partial, ", total=False):\n items: int", "):\n items: NotRequired[int]", ""),
        (partial, "items: int", "pass", "breaking object-removed:D.items"),
        (
            "D = TypedDict('D', {'a': int}, total=False)",
            "False",
            "True",
            "breaking field-required:D:a",
        ),
        (model, "(1)", "(...)", "breaking field-required:M:a"),
        (model, "(1)", "(default_factory=int)", ""),
        (model, "pydantic.Field(1)", "...", "breaking field-required:M:a"),
        (model, "a:", "_a:", "breaking object-removed:M.a"),
    ]);
}

#[test]
fn an_annotation_alone_makes_no_attribute() {
    let plain = "class N:\n x: int = 1";
    check(&[
        (plain, " = 1", "", "breaking object-removed:N.x"),
        (plain, " = 1", "\n def __init__(s): s.x = 1", "breaking object-removed:N.x"),
        ("class N:\n x: int", "x: int", "x: int\n def __init__(s): s.x = 1", ""),
        (plain, " = 1", "\nN.x = 1", ""),
        ("class _B:\n x = 2\nclass N(_B):\n x: int = 1", " = 1", "", ""),
        ("class N:\n x: int", "x: int", "pass", "caution object-removed:N.x"),
    ]);
}

#[test]
fn a_class_variable_that_only_instances_have_now_is_removed() {
    let set = "class C:\n def __init__(self):\n  self.a = 1";
    support::check(&[
        ("class C:\n a = 1", set, "breaking object-removed:C.a"),
        (
            &format!("class _B:\n a = 1\n{}", set.replace("C:", "C(_B):")),
            set,
            "breaking object-removed:C.a",
        ),
        ("class C:\n a = 1", &format!("{set}\n a = 1"), ""),
        ("class C:\n @property\n def a(self): ...", set, ""),
        (&format!("{set}\n __slots__ = ('a',)"), set, ""),
    ]);
}

#[test]
fn a_stale_stub_hides_no_method_of_a_class_with_bases() {
    let with = |base: &str, own: &str| {
        let stub = "class _B(dict): ...\nclass C(_B):\n def f(self): ...";
        format!("class _B(dict):\n {base}\nclass C(_B):\n {own}\n#> __init__.pyi\n{stub}")
    };
    let method = "def f(self): ...";
    support::check(&[
        (&with("pass", method), &with("pass", "pass"), "breaking object-removed:C.f"),
        (&with("pass", method), &with(method, "pass"), ""),
    ]);
}

#[test]
fn with_metaclass_stands_for_its_bases() {
    let start = "import six\nclass B:\n def f(self): ...\n";
    let old = format!("{start}class C(six.with_metaclass(type, B)): ...");
    support::check(&[(&old, &format!("{start}class C(B, metaclass=type): ..."), "")]);
    let changes = support::api(&old, &format!("{start}class C: ...")).changes;
    assert!(changes.iter().any(|change| change.rule == "base-removed"));
}
