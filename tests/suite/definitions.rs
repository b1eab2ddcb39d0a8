//! Which definitions changed, and which lines of Python fold.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::real_definitions::lines_left;
use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene, json, whldiff};
use crate::support::seeded;
use crate::support::server::{Server, index_of};

/// `files` are modules of the package `demo`, each after a line `--- NAME`.
fn package(version: &str, files: &str) -> WheelBuilder {
    let wheel = WheelBuilder::new("demo", version).file("demo/__init__.py", "");
    files.split("--- ").skip(1).fold(wheel, |wheel, file| {
        let (name, text) = file.split_once('\n').unwrap();
        wheel.file(&format!("demo/{name}.py"), text)
    })
}

fn brief(report: &Value) -> String {
    let line = |it: &Value| {
        let aspects = it["aspects"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let from = it["old_object"].as_str().map(|old| format!("from {}", &old["demo.".len()..]));
        let name = it["object"].as_str().unwrap().trim_start_matches("demo.");
        let change = it["change"].as_str().filter(|&change| change != "changed");
        let words = [name].into_iter().chain(change).chain(from.as_deref()).chain(aspects);
        Vec::from_iter(words).join(" ")
    };
    Vec::from_iter(report["definitions"].as_array().unwrap().iter().map(line)).join("; ")
}

fn listed(old: &str, new: &str) -> String {
    brief(&json(&package("1", old), &package("1", new), &["--sections=definitions"]))
}

/// The first of `--fold` and `--code-only` that leaves no line to read.
fn folded_by(old: &[u8], new: &[u8]) -> &'static str {
    let [old, new] = [old, new].map(|text| WheelBuilder::demo().file("m.py", text));
    let hides_all = |flag: &&str| lines_left(&json(&old, &new, &[flag])["files"][0]).is_empty();
    ["--fold", "--code-only"].into_iter().find(hides_all).unwrap_or("nothing")
}

fn assert_folded_by(flag: &str, cases: &[(&str, &str)]) {
    for (old, new) in cases {
        assert_eq!(folded_by(old.as_bytes(), new.as_bytes()), flag, "{old:?} → {new:?}");
    }
}

#[test]
fn layout_and_a_harmless_order_fold() {
    assert_folded_by(
        "--fold",
        &[
            ("f('a', b)\n", "f(\n    \"a\",\n    b,\n)\n"),
            ("x = (a)\n\n\ny = 0XFF\n", "x = a\ny = 0xFF\n"),
            ("x = 'a' 'b'\n", "x = u'ab'\n"),
            ("if a: b; c  # why\n", "if a:\n  b\n  c  #why\n"),
            ("from a import b, \\\n  c\n", "from a import (b, c)\n"),
            (
                "def f():\n  '''One.\n\n  Two. '''\n",
                "def f():\n    \"\"\"One.\n\n    Two.\n    \"\"\"\n",
            ),
            (
                "def f():\n    a()\n\ndef g():\n    b()\n",
                "def g():\n    b()\n\ndef f():\n    a()\n",
            ),
            ("x = '''a\r\nb'''\r\ny  = 1\r\n", "x = '''a\nb'''\ny = 1\n"),
        ],
    );
}

#[test]
fn docs_and_annotations_fold_on_request() {
    assert_folded_by(
        "--code-only",
        &[
            ("x = 1\n", "# why\nx = 1  # noqa\n"),
            ("def f():\n    'One.'\n    g()\n", "def f():\n    'Two.'\n    g()\n"),
            ("def f(a, b=1):\n    c = a\n", "def f(a: int, b: int = 1) -> None:\n    c: int = a\n"),
            ("class A:\n    x = 1\n", "class A:\n    y: str\n    x: int = 1\n"),
            (
                "class A:\n    @property\n    def x(self): ...\n",
                "class A:\n    @property\n    def x(self) -> int: ...\n",
            ),
            (
                "import typing\ndef f(a): ...\n",
                "import typing\n@typing.overload\ndef f(a: int): ...\ndef f(a): ...\n",
            ),
        ],
    );
}

#[test]
fn no_change_in_what_runs_ever_folds() {
    let dataclass = "from dataclasses import dataclass\n@dataclass\nclass A:\n    x: int\n";
    let overload = "from typing import overload\n";
    assert_folded_by(
        "nothing",
        &[
            ("if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n"),
            ("if a:\n  if b:\n    c()\n    d()\n", "if a:\n    if b:\n        c()\n    d()\n"),
            ("x = (a)\n", "x = (a,)\n"),
            ("x[a]\n", "x[a,]\n"),
            ("x[a:]\n", "x[:a]\n"),
            ("x = ['a', 'b']\n", "x = ['a' 'b']\n"),
            ("x = (a + b) * c\n", "x = a + b * c\n"),
            ("x = {**a, b: c}\n", "x = {a: b, **c}\n"),
            ("x = 'a b'\n", "x = 'a  b'\n"),
            ("x = f'{a=}'\n", "x = f'{a = }'\n"),
            ("x = '\\ud800'\n", "x = '\\ud801'\n"),
            ("x = 1\n", "x = 1.0\n"),
            ("def f(a, b): ...\n", "def f(a, *, b): ...\n"),
            ("a()\nb()\n", "b()\na()\n"),
            ("a()\nb()\nb()\n", "b()\nb()\na()\n"),
            ("x = 1\n", "# coding: latin-1\nx = 1\n"),
            ("# a\n# coding: latin-1\nx = 1\n", "# a\n# b\n# coding: latin-1\nx = 1\n"),
            ("#!/bin/python\n", "#!/bin/sh\n"),
            ("x = 1\n# run()\n", "x = 1\n# \rrun()\n"),
            ("'''\nrun()\n'''\n", "run()\n"),
            (dataclass, &dataclass.replace("int", "str")),
            (
                "from a import Base\nclass A(Base):\n    x = 1\n",
                "from a import Base\nclass A(Base):\n    x: int = 1\n",
            ),
            ("@app.get\ndef f(a: int): ...\n", "@app.get\ndef f(a: str): ...\n"),
            ("def f(a): ...\n", "def f(a: run()): ...\n"),
            ("x = 1\ndef f():\n    return x\n", "x = 1\ndef f():\n    x: int\n    return x\n"),
            (
                &format!("{overload}def f(): ...\n"),
                &format!("{overload}def f(): ...\n@overload\ndef f(): ...\n"),
            ),
            ("def f():\n    a\n    b\nf()\n", "f()\ndef f():\n    a\n    b\n"),
            ("def f():\n    g()\ndef g(): ...\nf()\n", "def f():\n    g()\nf()\ndef g(): ...\n"),
            ("def f(): ...\nf = 1\n", "f = 1\ndef f(): ...\n"),
            ("class A: ...\nclass B(A): ...\n", "class B(A): ...\nclass A: ...\n"),
            (
                "@route\ndef a(): ...\n@route\ndef b(): ...\n",
                "@route\ndef b(): ...\n@route\ndef a(): ...\n",
            ),
            (
                "if a:\n    x\n    def f(): ...\nelse:\n    y\n",
                "if a:\n    x\nelse:\n    y\n    def f(): ...\n",
            ),
            (
                "class A:\n    x\n    def f(s):\n        s.go()\nclass B:\n    y\n",
                "class A:\n    x\nclass B:\n    y\n    def f(s):\n        s.go()\n",
            ),
            ("print 'a'\n", "print  'a'\n"),
            ("def f(): ...\nfrom . import n\n", "from . import n\ndef f(): ...\n"),
            (
                "from x import B\nclass A(B): ...\nclass C(B): ...\n",
                "from x import B\nclass C(B): ...\nclass A(B): ...\n",
            ),
            (
                "class M:\n    x: int\nclass A(M, Model): ...\n",
                "class M:\n    x: str\nclass A(M, Model): ...\n",
            ),
            (
                "class A:\n    x: int\nA = record(A)\n",
                "class A:\n    x: int\n    y: int\nA = record(A)\n",
            ),
            ("def main(a: int): ...\nrun(main)\n", "def main(a: str): ...\nrun(main)\n"),
            ("def f(x):\n    return len(x)\n", "def f(x):\n    len: int\n    return len(x)\n"),
        ],
    );
    assert_eq!(folded_by(b"x = '\xFF'\n", b"x = '\xFE'\n"), "nothing");
}

#[test]
fn each_aspect_is_told_apart_and_changed_public_code_leads() {
    let old = "--- m\ndef _a():\n    x\ndef b(p):\n    x\ndef c(p):\n    x\ndef d():\n    x\ndef e():\n    'x'\n    f(x)\n\
        def gone(): ...\nclass K:\n    v = 1\n    def f(self):\n        def inner():\n            x\n--- tests/test_m\ndef test():\n    x\n";
    let new = "--- m\ndef _a():\n    y\n@cache\ndef b(p):\n    x\ndef c(p: int):\n    x\ndef d():\n    x  # why\ndef e():\n    \"x\"\n    f( x )\n\
        def fresh(q): ...\nclass K:\n    v = 2\n    def f(self):\n        def inner():\n            y\n--- tests/test_m\ndef test():\n    y\n";
    assert_eq!(
        listed(old, new),
        "m.b signature; m.K code; m.K.f code; m._a code; m.fresh added; m.gone removed; \
        m.c annotations; m.d docs; m.e layout; tests.test_m.test code"
    );
    assert_eq!(listed("--- m\nx = 1\n", "--- m\nx = (\n"), "m code");
}

const WORK: &str = "def work(a):\n    b = clean(a)\n    c = b * LIMIT\n    log(c)\n    return c\n";
const STAY: &str = "def stay():\n    return [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]\n";

#[test]
fn moved_code_has_changed_if_a_name_in_it_leads_elsewhere() {
    let helpers = "--- x\ndef clean(a): return a\n--- y\ndef clean(a): return -a\n--- z\nfrom .x import clean\n";
    let old = format!("{helpers}--- a\nfrom .x import clean\nLIMIT = 1\n{STAY}{WORK}--- b\n{STAY}");
    for (head, aspects) in [
        ("from .x import clean\nLIMIT = 1\n", ""),
        ("from demo.z import *\nfrom .a import LIMIT\n", ""),
        ("from .y import clean\nLIMIT = 1\n", " code"),
        ("from .x import clean\nLIMIT = 2\n", " code"),
        ("from .x import clean\nfrom math import log\nLIMIT = 1\n", " code"),
        ("from .x import clean\n", " code"),
    ] {
        let new = format!(
            "{helpers}--- a\nfrom .x import clean\nLIMIT = 1\n{STAY}--- b\n{head}{STAY}{WORK}"
        );
        let found = listed(&old, &new);
        let expected = format!("b.work from a.work{aspects}");
        assert!(found.split("; ").any(|it| it == expected), "{head}: {found}");
        let text = whldiff(&package("1", &old), &package("1", &new), &["--fold"]);
        assert_eq!(text.contains("\n+    "), !aspects.is_empty(), "{text}");
    }
}

#[test]
fn a_move_that_can_change_what_runs_leaves_lines_to_read() {
    let read = "def f(a):\n    g(a)\n    return T\n";
    for (stays, comes, moved, is_same) in [
        ("T = 1, -2\n", "T = 1, -2\n", read, true),
        ("B = 1\nT = B * 2\n", "B = 9\nT = B * 2\n", read, false),
        ("T = {}\n", "T = {}\n", read, false),
        ("if a:\n    T = 1\n", "if b:\n    T = 1\n", read, false),
        ("T = 0\n", "T = 0\n", "def f():\n    global T\n    T = g()\n", false),
        ("from x import reg\n", "from x import reg\n", "@reg\ndef f():\n    g()\n", false),
        ("def r():\n    open()\n", "", "def open():\n    g()\n", false),
        ("", "", "def __getattr__(name):\n    g()\n", false),
        ("from __future__ import annotations\n", "", "def f(a: Nope):\n    g()\n", false),
    ] {
        let old = package("1", &format!("--- a\n{stays}{STAY}{moved}--- b\n{comes}{STAY}"));
        let new = package("1", &format!("--- a\n{stays}{STAY}--- b\n{comes}{STAY}{moved}"));
        let report = json(&old, &new, &["--code-only"]);
        assert_eq!(lines_left(&report["files"][1]).is_empty(), is_same, "{stays}{moved}");
    }
}

#[test]
fn an_object_has_all_its_statements_and_only_its_own() {
    let nested = |b| {
        format!("class A:\n  class M:\n    def f(s): 0\nclass B:\n  class M:\n    def f(s): {b}\n")
    };
    let bases =
        |base| format!("class A:\n  def m(s): 1\nclass C:\n  def m(s): 2\nclass B({base}): ...\n");
    for (old, new, name, said) in [
        (&*nested(1), &*nested(2), "B.M.f", "`demo.m.B.M.f`: code"),
        (&nested(1), &nested(2), "A.M.f", "No change"),
        ("if a: Y = 1\nelse: Y = 2\n", "if a: Y = 1\nelse: Y = 3\n", "Y", "`demo.m.Y`: code"),
        ("X = []\nX += [2]\n", "X = []\nX += [5]\n", "X", "+X += [5]"),
        ("def h(): ...\nh = d(h)\n", "def h(): ...\nh = e(h)\n", "h", "`demo.m.h`: code"),
        ("from json import loads\n", "from pickle import loads\n", "loads", "+from pickle"),
        ("__all__ = []\n", "__all__ = ['a']\n", "__all__", "+__all__"),
        (&bases("A"), &bases("C"), "B.m", "`demo.m.B.m` now leads to `demo.m.C.m`, and not to"),
        ("from .n import f\n", "", "f", "`demo.m.f` no longer leads to `demo.n.f`"),
    ] {
        let [old, new] =
            [old, new].map(|it| package("1", &format!("--- m\n{it}--- n\ndef f(): ...\n")));
        let text = whldiff(&old, &new, &["--object", &format!("demo.m.{name}")]);
        assert!(text.contains(said), "{text}");
    }
    let [base, child] = [
        "class Base:\n  def get(s):\n    s.go()\n",
        "class Child(Base):\n  def get(s):\n    Base.get(s)\n",
    ];
    let old = package(
        "1",
        &format!(
            "--- __init__\nfrom .c import Child\n--- b\n{base}--- c\nfrom .b import Base\n{child}"
        ),
    );
    let new = package("1", &format!("--- __init__\n{base}{child}"));
    let report = json(&old, &new, &["--object=demo.Child"]);
    assert_eq!(brief(&report), "Child from c.Child; Child.get from c.Child.get");
}

#[test]
fn a_definition_that_moved_and_changed_is_shown_against_its_old_self() {
    let old = package(
        "1",
        &format!("--- a\n{STAY}{WORK}class K:\n    def f(self):\n        a()\n        b()\n"),
    );
    let renamed = WORK.replace("work", "labour").replace("log(c)", "log(c, b)");
    let new = package(
        "1",
        &format!(
            "--- a\n{STAY}class K:\n    def f(self):\n        a( )\n        c()\n--- b\n{renamed}"
        ),
    );
    assert_snapshot!(whldiff(&old, &new, &["--review"]));
}

fn sessions(version: &str, send: &str) -> WheelBuilder {
    let files = format!(
        "--- __init__\nfrom ._impl import Session\nTIMEOUT = {}\n--- _impl\nclass Base:\n    def close(self): ...\n{send}\n\
         class Session(Base):\n    def get(self):\n        return {version}\n",
        version.len(),
    );
    package(version, &files)
}

const SEND: &str =
    "    def send(self):\n        a()\n        b()\n        c()\n        d()\n        e()\n";

#[test]
fn an_object_is_found_as_users_name_it_and_is_shown_whole() {
    let scene = Scene::new(&sessions("1", SEND), &sessions("1.1", &SEND.replace("e()", "f()")));
    let asked = [
        "demo.Session.send",
        "demo.Session.close",
        "demo.Session.*",
        "demo.TIMEOUT",
        "demo.Sesion.send",
    ];
    assert_snapshot!(asked.map(|name| scene.run(&["--object", name]).transcript()).join("\n"));
    let report = scene.run(&["--object=demo.Session.send", "--format=json"]).json();
    assert_eq!(brief(&report), "_impl.Base.send code");
    assert_eq!(report["files"][0]["hunks"][0]["lines"].as_array().unwrap().len(), 7);
}

#[test]
fn a_history_says_when_an_object_came_changed_and_went() {
    let changed = SEND.replace("a()", "z()");
    let releases = [("1", ""), ("2", SEND), ("3", SEND), ("4", &*changed), ("5", ""), ("6", "")];
    let server = Server::new(index_of(&releases.map(|(version, send)| sessions(version, send))));
    let history = |name| {
        let arguments = ["--history", "demo", "--index-url", &server.index(), "--object", name];
        Outcome::of(Scene::empty().command().args(arguments)).transcript()
    };
    assert_snapshot!(
        ["demo.Session.send", "demo.Session.close", "demo.Session.sent"].map(history).join("\n")
    );
}

#[test]
fn two_columns_fit_the_width_and_mark_only_the_changed_tokens() {
    let old = package("1", "--- m\nx = f('一二三四五六七八九十', b, c=1)\ny = 'a'\nz\n");
    let new =
        package("1", "--- m\nx = f(\n\t\"一二三四五六七八九十\",\n\tb,\n\tc=2,\n)\ny = \"a\"\nz\n");
    let scene = Scene::new(&old, &new);
    let run = |flags: &[&str]| {
        let mut command = scene.command();
        Outcome::of(
            command.env("COLUMNS", "60").args(scene.wheels()).args(flags).arg("--sections=hunks"),
        )
    };
    assert_snapshot!(run(&["-y", "--fold"]).text());
    for flags in [&["-y", "--color"][..], &["--fold", "--color"]] {
        let outcome = run(flags);
        let marked =
            outcome.text().split("\x1b[7m").skip(1).map(|it| it.split('\x1b').nth(1).unwrap());
        assert_eq!(Vec::from_iter(marked), ["[31m1", "[32m2"], "{flags:?}");
    }
}

const STATEMENTS: [&str; 9] = [
    "a()\n",
    "b(\n    1,\n)\n",
    "c(\n    1,\n)\n",
    "if a:\n    a()\n",
    "if a:\n    b(\n    1,\n)\n",
    "def f():\n    a()\n",
    "def f():\n    a()\n    a()\n",
    "@d\ndef g():\n    a()\n",
    "class K(B):\n    def f():\n        a()\n",
];

proptest! {
    #![proptest_config(seeded(200))]

    /// No two of these statements are alike or free to swap, and git often aligns parts of them.
    #[test]
    fn another_sequence_of_statements_leaves_a_line_to_read(
        old in prop::collection::vec(select(&STATEMENTS[..]), 1..6),
        new in prop::collection::vec(select(&STATEMENTS[..]), 1..6),
    ) {
        let [old, new] = [old, new].map(|it| it.join("f()\n"));
        prop_assume!(old != new);
        let [old, new] = [old, new].map(|text| WheelBuilder::demo().file("m.py", text));
        prop_assert!(!lines_left(&json(&old, &new, &["--code-only"])["files"][0]).is_empty());
        let text = whldiff(&old, &new, &["--code-only"]);
        prop_assert!(text.lines().any(|line| line.starts_with(['+', '-'])), "{}", text);
    }
}
