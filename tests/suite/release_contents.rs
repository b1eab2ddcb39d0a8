//! Releases that lack something: a data file, their code, a valid script, or a name of some Python.

use crate::support::builder::WheelBuilder;
use crate::support::run::regressions;

const HEAD: &str = "import os, pkgutil, pkg_resources, contextlib\nfrom importlib import resources\n\
    from pathlib import Path\nHERE = os.path.dirname(os.path.abspath(__file__))\n";

fn wheel(code: &str) -> WheelBuilder {
    WheelBuilder::demo().file("demo/__init__.py", code)
}

fn reading(code: &str) -> WheelBuilder {
    wheel(&format!("{HEAD}{code}\n")).with_headers("Requires-Dist: setuptools\n")
}

#[test]
fn each_way_to_read_a_file_on_import_needs_the_file() {
    for code in [
        "open(os.path.join(HERE, 'data', 'a.txt'))",
        "open(HERE + '/data/a' + '.txt', 'rb')",
        "open(f'{HERE}/data/a.txt', mode='r')",
        "(Path(__file__).resolve().parent / 'data' / 'a.txt').read_text()",
        "Path(__file__).parents[1].joinpath('demo', 'data/a.txt').open()",
        "pkgutil.get_data(__name__, 'data/a.txt')",
        "pkg_resources.resource_string('demo', 'data/a.txt')",
        "resources.read_text('demo.data', 'a.txt', 'utf-8')",
        "resources.files(__package__).joinpath('data/a.txt').read_bytes()",
        "with resources.as_file(resources.files('demo') / 'data/a.txt') as p:\n    open(p)",
        "def load(name):\n    return open(os.path.join(HERE, 'data', name))\nA = load('a.txt')",
        "def at(name):\n    return Path(HERE, 'data', name)\nclass A:\n    text = at('a.txt').read_text()",
    ] {
        let (bare, high) = (reading(code), "high data-missing:demo/data/a.txt");
        let whole = bare.clone().file("demo/data/a.txt", "a");
        assert_eq!(regressions(&reading(""), &bare), high, "{code}");
        assert_eq!(regressions(&whole, &bare), high, "{code}");
        assert_eq!(regressions(&reading(""), &whole), "", "{code}");
    }
}

#[test]
fn a_read_counts_by_when_it_runs_and_what_guards_it() {
    let medium = "medium data-missing:demo/a";
    for (code, expected) in [
        ("def f():\n    name = 'a'\n    open(Path(HERE, name))", medium),
        ("def f(x):\n    if x:\n        return\n    open(P)\nf(1)", medium),
        ("try:\n    open(P)\nexcept KeyError:\n    pass", "high data-missing:demo/a"),
        ("open(HERE + '/../README.md')", "high data-missing:README.md"),
        ("def f():\n    open(HERE + '/../README.md')", ""),
        ("try:\n    open(P)\nexcept OSError:\n    pass", ""),
        ("def f():\n    open(P)\nwith contextlib.suppress(OSError):\n    f()", ""),
        ("def f():\n    if not P.exists():\n        return\n    open(P)", ""),
        ("HAS = os.path.isfile(P)\nif HAS:\n    open(P)", ""),
        ("P.write_text('a')\nopen(P)", ""),
        ("open(P, 'w')", ""),
        ("if os.name == 'nt':\n    P = 'b'\nopen(P)", ""),
        ("if __name__ == '__main__':\n    open(P)", ""),
        ("pkgutil.get_data('other', 'a')\nopen(__file__)\nos.listdir(HERE)", ""),
        ("def f(a):\n    return f(a + 'a')\nopen(f(HERE + '/a'))", ""),
    ] {
        let new = reading(&format!("P = Path(HERE) / 'a'\n{code}"));
        assert_eq!(regressions(&reading(""), &new), expected, "{code}");
    }
}

#[test]
fn a_package_hides_a_module_of_its_name() {
    let (module, package, cut) = ("demo/tools.py", "demo/tools/__init__.py", "def cut(): pass");
    let both = |init: &str| wheel("").file(module, cut).file(package, init);
    let medium = "medium module-hidden:demo.tools";
    assert_eq!(regressions(&wheel("").file(package, cut), &both(cut)), medium);
    assert_eq!(regressions(&wheel("").file(module, cut), &both("")), medium);
    assert_eq!(
        regressions(&wheel("").file(module, cut), &both(cut)),
        "low module-hidden:demo.tools"
    );
    assert_eq!(
        regressions(&wheel(""), &wheel("").file(module, cut).file("demo/tools/a.txt", "")),
        ""
    );
}

#[test]
fn a_wheel_without_code_is_broken_unless_it_is_a_metapackage() {
    let (old, empty) = (wheel("def go(): pass"), WheelBuilder::demo());
    assert_eq!(regressions(&old, &empty), "high no-code:demo");
    assert_eq!(regressions(&wheel(""), &empty), "");
    assert_eq!(regressions(&old, &empty.clone().with_headers("Requires-Dist: successor\n")), "");
    let (one, two) = ("Requires-Dist: six\n", "Requires-Dist: six\nRequires-Dist: idna\n");
    assert_eq!(
        regressions(&old.with_headers(one), &empty.with_headers(two)),
        "medium no-code:demo"
    );
}

#[test]
fn installers_refuse_some_scripts() {
    let with = |line: &str| {
        let text = format!("[console_scripts]\n{line}\n[plugins]\np = demo\n");
        wheel("def main(): pass").file("{info}/entry_points.txt", text)
    };
    for (name, target, is_refused) in [
        ("a", "demo", true),
        ("a", "demo.main", true),
        ("a", "demo:", true),
        ("a", "demo:main()", true),
        ("a", "my-demo:main", true),
        ("../a", "demo:main", true),
        ("python3.12", "demo:main", true),
        ("python-a", "demo : main [cli, b]", false),
    ] {
        let found = regressions(&with(""), &with(&format!("{name} = {target}")));
        let high = format!("high invalid-script:{name}");
        assert_eq!(found.contains(&high), is_refused, "{name} = {target}: {found}");
    }
}

#[test]
fn each_python_adds_and_removes_names() {
    let (too_new, removed) = ("high python-too-new:demo", "high removed-stdlib-module:ast.Str");
    for (pythons, code, expected) in [
        (">=3.9", "import annotationlib", too_new),
        (">=3.9", "from compression import zstd", too_new),
        (">=3.14", "import compression.zstd", ""),
        (">=3.14", "A = frozendict()", too_new),
        (">=3.9", "import ast\nA = (ast.Str,)", removed),
        (">=3.9", "from ast import Str", removed),
        (">=3.15", "from ast import Str", removed),
        (">=3.9,<3.14", "from ast import Str", ""),
        (">=3.9", "import ast\ndef f(a: ast.Str):\n    ast.Str", ""),
        (">=3.9", "import ast\nA = ast.Str if hasattr(ast, 'Str') else None", ""),
        (">=3.9", "import ast, sys\nif sys.version_info < (3, 12):\n    ast.Str", ""),
        (">=3.9", "import ast\nast.Str = ast.Constant\nA = ast.Str", ""),
        (">=3.9", "from typing import Pattern, ForwardRef", ""),
        (">=3.9", "import sre_compile", "high removed-stdlib-module:sre_compile"),
    ] {
        let with = |code| wheel(code).with_headers(&format!("Requires-Python: {pythons}\n"));
        assert_eq!(regressions(&with(""), &with(code)), expected, "{code} on {pythons}");
    }
}
