//! Releases that can no longer be imported, and near misses. Nothing here is ever run.

use crate::support::builder::WheelBuilder;
use crate::support::run::regressions;

fn wheel(headers: &str, files: &[(&str, &str)]) -> WheelBuilder {
    let mut wheel = WheelBuilder::demo().with_headers(headers).file("demo/__init__.py", "");
    for (name, source) in files {
        wheel = wheel.file(&format!("demo/{name}"), source);
    }
    wheel
}

fn init(headers: &str, source: &str) -> WheelBuilder {
    wheel(headers, &[("__init__.py", source)])
}

#[test]
fn a_module_that_no_longer_parses() {
    let conflict = "<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> main\n";
    let old = wheel("", &[("a.py", ""), ("_b.py", ""), ("templates/c.py", "")]);
    let deep = format!("x = {}1", "-".repeat(100_000));
    for (name, source, expected) in [
        ("a.py", conflict, "high syntax-error:demo.a"),
        ("_b.py", "f(", "high syntax-error:demo._b"),
        ("new.py", conflict, "medium syntax-error:demo.new"),
        ("templates/c.py", "class {{ name }}: pass", ""),
        ("tests/bad.py", conflict, ""),
        ("a.py", &deep, ""),
        ("a.py", "if x:\n return", "high syntax-error:demo.a"),
        ("a.py", "for x in y: pass\nelse: break", "high syntax-error:demo.a"),
        ("a.py", "x = 1\nfrom __future__ import annotations", "high syntax-error:demo.a"),
        ("a.py", "'Doc.'\nfrom __future__ import division\nfrom __future__ import annotations", ""),
        ("a.py", "while id:\n if id: break\ndef f(): return", ""),
    ] {
        assert_eq!(regressions(&old, &old.clone().file(&format!("demo/{name}"), source)), expected);
    }
}

#[test]
fn an_own_import_that_leads_nowhere() {
    let a = "x = 1\nwith open('a') as w: pass\ndef g():\n global late\n late = 1\n\
        from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n import T";
    let with = |source| {
        wheel(
            "",
            &[
                ("__init__.py", source),
                ("a.py", a),
                ("lazy.py", "def __getattr__(name): return name"),
                ("six.py", "import sys\nsys.meta_path.append(None)"),
                ("fast.cpython-311-x86_64-linux-gnu.so", ""),
                ("tests/helper.py", ""),
                ("files/a.txt", ""),
                ("listed.py", "__all__ = ['absent']"),
                ("grown.py", "__all__ = []\ndef add(name): __all__.append(name)\nz = 1\nadd('z')"),
                ("starring.py", "from .grown import *"),
            ],
        )
    };
    for (source, expected) in [
        ("from .gone.inner import y", "demo.gone"),
        ("from .listed import *", "demo.listed.absent"),
        ("from .starring import y", "demo.starring.y"),
        ("import demo.gone", "demo.gone"),
        ("import warnings\nwith warnings.catch_warnings():\n import demo.gone", "demo.gone"),
        ("import typing\nif typing.TYPE_CHECKING: pass\nelse: import demo.gone", "demo.gone"),
        ("from . import gone", "demo.gone"),
        ("from .a import x, y", "demo.a.y"),
        ("from .a import T", "demo.a.T"),
        ("class A:\n from .gone import y", "demo.gone"),
    ] {
        assert_eq!(
            regressions(&with(""), &with(source)),
            format!("high broken-import:{expected}"),
            "{source}"
        );
    }
    for source in [
        "from .a import x, w, late, __doc__",
        "from . import a, files, tests, fast",
        "from .lazy import anything\nfrom .fast import f\nfrom .fast.inner import g",
        "from .starring import z",
        "from . import a\na.given = 1\nfrom .a import given",
        "import contextlib\nwith contextlib.suppress(ImportError):\n import demo.gone",
        "from .six.moves import range",
        "from .tests.helper import h",
        "try:\n from . import gone\nexcept ImportError:\n pass",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n from .gone import y",
        "def f():\n from .gone import y",
    ] {
        assert_eq!(regressions(&with(""), &with(source)), "", "{source}");
    }
}

#[test]
fn an_unchanged_importer_whose_target_went_away() {
    let old = wheel("", &[("a.py", "from ._b import x\nimport helper"), ("_b.py", "x = 1")]);
    let old = old.file("helper.py", "");
    assert_eq!(regressions(&old, &old.clone().without("demo/_b.py")), "high broken-import:demo._b");
    assert_eq!(
        regressions(&old, &old.clone().file("demo/_b.py", "")),
        "high broken-import:demo._b.x"
    );
    assert_eq!(regressions(&old, &old.clone().without("helper.py")), "high broken-import:helper");
}

#[test]
fn a_standard_module_that_was_removed() {
    for (headers, old, new, expected) in [
        ("", "", "import imp", "high removed-stdlib-module:imp"),
        ("", "import cgi", "import cgi, imp", "high removed-stdlib-module:imp"),
        ("Requires-Dist: other\n", "", "import cgi", "medium removed-stdlib-module:cgi"),
        ("", "import imp", "import cgi, imp", ""),
        ("Requires-Python: <3.13\n", "", "import cgi", ""),
        ("Requires-Dist: legacy-cgi\n", "", "import cgi", ""),
        (
            "Requires-Dist: setuptools\n",
            "",
            "import distutils",
            "medium removed-stdlib-module:distutils",
        ),
        ("", "", "try:\n import imp\nexcept ImportError:\n pass", ""),
    ] {
        assert_eq!(regressions(&init(headers, old), &init(headers, new)), expected, "{new}");
    }
}

#[test]
fn code_that_needs_a_newer_python() {
    let python = |minor: u8| format!("Requires-Python: >=3.{minor}\n");
    for (since, source) in [
        (9, "X = list[int]"),
        (9, "from collections import abc\nclass A(abc.Mapping[str, int]): pass"),
        (9, "import zoneinfo"),
        (9, "import functools\n@functools.cache\ndef f(): pass"),
        (10, "class A: pass\ndef f(a: A | None = None): pass"),
        (10, "X = int | str"),
        (10, "def f(a):\n match a:\n  case 1: pass"),
        (11, "from typing import Self"),
        (11, "from datetime import UTC"),
        (12, "type X = int"),
    ] {
        let (early, late) = (python(since - 1), python(since));
        let expected = "high python-too-new:demo";
        assert_eq!(regressions(&init(&early, ""), &init(&early, source)), expected, "{source}");
        assert_eq!(regressions(&init(&late, ""), &init(&late, source)), "", "{source}");
    }
    let with = |source| wheel(&python(8), &[("__init__.py", source), ("_new.py", "type X = int")]);
    for source in [
        "from __future__ import annotations\ndef f(a: list[int] | None): pass",
        "def f():\n x: list[int] = []\n import tomllib",
        "import sys\nif sys.version_info >= (3, 12):\n import tomllib\n from . import _new",
        "from typing import List as list\nX = list[int]",
        "import re\nX = re.I | re.M",
        "X = list[int] if id(1) else list",
    ] {
        assert_eq!(regressions(&with(""), &with(source)), "", "{source}");
    }
    assert_eq!(
        regressions(&with(""), &with("from . import _new")),
        "high python-too-new:demo._new"
    );
}

#[test]
fn a_requirement_supplies_its_namespace_and_a_backport_only_its_own_module() {
    let namespace = "Requires-Dist: zc.lockfile\n";
    assert_eq!(regressions(&init(namespace, ""), &init(namespace, "import zc.lockfile")), "");
    let source = "import playhouse\ntry: import cached_property\nexcept ImportError: pass\n";
    let old = init("Requires-Dist: peewee\nRequires-Dist: cached-property\n", source);
    assert_eq!(regressions(&old, &init("Requires-Dist: peewee\n", "import playhouse")), "");
}
