//! `--notes` and `--next-version`.

use insta::assert_snapshot;

use crate::api_rules::package;
use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

fn notes(old: &WheelBuilder, new: &WheelBuilder) -> Outcome {
    Scene::new(old, &new.with_version("1.1")).run(&["--notes"])
}

/// Runs in a folder whose `wheels` stands in for an index.
fn run(scene: &Scene, arguments: &[&str]) -> Outcome {
    Outcome::of(scene.command().args(["--no-index", "--find-links=wheels"]).args(arguments))
}

fn published(releases: &[(&str, &str)]) -> Scene {
    let scene = Scene::empty();
    for (version, code) in releases {
        let wheel = package(code).with_version(version);
        scene.write(&format!("wheels/{}", wheel.filename()), wheel.bytes());
    }
    scene
}

#[test]
fn each_fact_has_one_line_under_its_heading() {
    let old = package(
        r#"import warnings
def load(path, strict=False): return path
def dump(data, indent=2): return data
def legacy(): warnings.warn("Use load() instead.", DeprecationWarning)
def peek(): return 1
def size(x: int): return x"#,
    )
    .with_headers("Requires-Python: >=3.8\nRequires-Dist: six\nRequires-Dist: pytest; extra == 'tests'\nProvides-Extra: tests\n");
    let new = package(
        r#"import warnings
def load(path): return str(path)
def dump(data, indent=4): return data
def peek():
    warnings.warn("Use load() instead.", DeprecationWarning)
    return 1
def size(x: str): return x
class Reader:
    """Reads *path* with :func:`~demo.load`, e.g. lazily. More text."""
    def __init__(self, path: str, *, lazy: bool = True): self._path = path"#,
    )
    .with_headers("Requires-Python: >=3.9\nRequires-Dist: idna>=3\nRequires-Dist: pytest>=8; extra == 'tests'\nProvides-Extra: tests\nProvides-Extra: fast\n");
    assert_snapshot!(notes(&old, &new).transcript());
}

#[test]
fn a_fix_in_private_code_is_told_under_the_names_that_users_write() {
    let release = |n: u32| {
        package(&format!(
            "from ._core import Engine as _Engine, split
engine = _Engine()
__all__ = ['engine', 'split']
#> _core.py
from . import _parser
_LIMIT = {n}
def split(text): return text[:_LIMIT]
class Engine:
    def run(self, text): return self._step(text)
    def _step(self, text): return _parser.parse(text)
    def stop(self): return {n}
    def idle(self): return None  # {n}
#> _parser.py
def parse(text): return text * {n}"
        ))
    };
    assert_snapshot!(notes(&release(1), &release(2)).transcript());
}

#[test]
fn a_docstring_stays_text() {
    let new = package(
        "def f():\n    '''# Ask @someone at www.example.com or https://example.com on #12, GH-3 or deadbeef1 :tada: <img src=x> ![a](b) \\x1b `odd'''",
    );
    assert_snapshot!(notes(&package(""), &new).transcript());
}

#[test]
fn long_notes_are_whole() {
    let function =
        |n| format!("def function_{n}():\n    'Does one of many things, and says so at length.'\n");
    let outcome = notes(&package(""), &package(&String::from_iter((0..1000).map(function))));
    assert!(outcome.text().len() > 65_536);
    assert_eq!(outcome.text().matches("\n- Added ").count(), 1000);
}

#[test]
fn a_release_of_data_or_of_nothing_says_so() {
    let [old, new] = ["a", "b"].map(|text| package("").file("demo/roots.pem", text));
    assert!(notes(&old, &new).text().ends_with("- Updated `demo/roots.pem`\n"));
    assert!(notes(&old, &old).text().contains("No changes to the code"));
}

#[test]
fn what_the_changelog_leaves_out_is_said() {
    let old = package("def load(path, strict=False): ...");
    // A name counts even where the quote is cut.
    let log = format!("## 1.3\n{}- `dump`\n## 1.1\n- b\n## 1.0\n- peek", "- a fix\n".repeat(2000));
    let new = package("def load(path): ...\ndef dump(): ...\ndef peek(): return 1")
        .file("demo/CHANGELOG.md", log)
        .with_version("1.4");
    assert_snapshot!(Scene::new(&old, &new).run(&["--notes", "-o", "notes.md"]).transcript());
}

#[test]
fn a_history_has_the_newest_release_first() {
    let scene = published(&[("1.0", "A = 1"), ("1.1", "A = 1\nB = 2"), ("2.0", "B = 2")]);
    assert_snapshot!(run(&scene, &["--history", "demo", "--notes"]).transcript());
}

#[test]
fn a_dynamic_version_is_read_from_where_the_settings_point() {
    let version = "__version__ = '1.1'";
    for (backend, settings, path, text) in [
        (
            "setuptools.build_meta",
            "setuptools.dynamic.version.attr = 'demo.__version__'",
            "src/demo/_v.py",
            version,
        ),
        (
            "setuptools.build_meta",
            "setuptools.dynamic.version.attr = 'demo._v.V'",
            "src/demo/_v.py",
            "V = (1, 1)",
        ),
        (
            "setuptools.build_meta",
            "setuptools.dynamic.version.file = ['VERSION']",
            "VERSION",
            "1.1\n",
        ),
        ("setuptools.build_meta", "", "setup.cfg", "[metadata]\nversion = 1.1"),
        ("hatchling.build", "hatch.version.path = 'v.py'", "v.py", "VERSION = \"v1.1\""),
        (
            "hatchling.build",
            "hatch.version = { path = 'v', pattern = 'is (?P<version>.+)' }",
            "v",
            "it is 1.1",
        ),
        ("hatchling.build", "hatch.version = { path = 'v.py', source = 'code' }", "v.py", version),
        ("flit_core.buildapi", "", "src/demo/_version.py", version),
        ("pdm.backend", "pdm.version = { source = 'file', path = 'v.py' }", "v.py", version),
    ] {
        let scene = published(&[("1.0", ""), ("2.0", "")]);
        let project = "[project]\nname = 'demo'\ndynamic = ['version']";
        let build = format!("[build-system]\nbuild-backend = '{backend}'");
        scene.write("tree/pyproject.toml", format!("{project}\n{build}\n[tool]\n{settings}"));
        scene.write("tree/src/demo/__init__.py", "from ._v import __version__");
        scene.write(&format!("tree/{path}"), text);
        let outcome = run(&scene, &["./tree", "--notes"]);
        let start = "## demo 1.1\n\nChanges since 1.0.\n";
        assert!(
            outcome.text().starts_with(start),
            "{backend} {settings}: {}",
            outcome.transcript()
        );
    }
}

#[test]
fn a_checkout_takes_the_next_version_and_its_own_changelog() {
    let scene = published(&[("1.0", ""), ("2.0", "")]);
    scene.write("tree/pyproject.toml", "[project]\nname = 'demo'\ndynamic = ['version']");
    scene.write("tree/demo/__init__.py", "def a(): return 1\ndef b(): return 2");
    scene.write("tree/CHANGELOG.md", "# Log\n## [Unreleased]\n- `a`\n## 2.0\n## 1.0\n- b");
    let transcripts = [&["./tree", "--notes"][..], &["./tree", "--notes", "--next-version=1.1"]]
        .map(|arguments| run(&scene, arguments).transcript());
    assert_snapshot!(transcripts.join("\n"));

    // Earlier notes are replaced, but not a changelog that starts with them.
    let write = || run(&scene, &["./tree", "--notes", "-o", "tree/notes.md"]);
    write().assert_ends(0, "");
    write().assert_ends(0, "");
    let changelog = scene.read("tree/notes.md") + "\n## 1.0\n\n- First\n";
    scene.write("tree/notes.md", &changelog);
    write().assert_ends(2, "notes.md");
    assert_eq!(scene.read("tree/notes.md"), changelog);
}

#[test]
fn what_has_no_place_in_notes_is_refused() {
    let scene = Scene::new(&package(""), &package("A = 1").with_version("1.1"));
    for flag in ["--review", "--sections=api", "--used-by=.", "--lock", "--rows=api"] {
        scene.run(&["--notes", flag]).assert_ends(2, "cannot be used with");
    }
    scene.run(&["--notes", "-o", "a.json"]).assert_ends(2, "--notes writes only Markdown");
    scene.run(&["--notes", "--next-version=2"]).assert_ends(2, "is version 1.1");
    scene.run(&["--notes", "--next-version=soon"]).assert_ends(2, "invalid value 'soon'");
}

#[test]
fn private_code_is_named_only_beside_what_relies_on_it() {
    let release = |n: u8| {
        package(&format!(
            "from . import _parser\ndef load(): return _parser.parse()\ndef dump(): return {n}\n"
        ))
        .file("demo/_parser.py", format!("def parse(): return {n}\n"))
        .file("demo/_speed.c", format!("int n = {n};\n"))
        .file("demo/page.js", format!("let n = {n};\n"))
        .file("demo/_timer.py", format!("def tick(): return {n}\n"))
    };
    assert_snapshot!(notes(&release(1), &release(2)).text(), @"
    ## demo 1.1

    Changes since 1.0.

    ### Changed

    - Updated `demo.dump`
    - Updated `demo.load`, with changes to the `parser` code
    - Updated the internals of `demo`, with changes to the `timer` code
    - Updated `demo/page.js`
    ");
}

#[test]
fn a_linters_rewrite_is_no_update_but_a_fix_that_looks_like_one_is() {
    let lists = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|it| package(&format!("def f(a, b):\n    {it}\n")));
        notes(&old, &new).text().contains("Updated `demo.f`")
    };
    let catching = |end: &str| format!("try: a()\n    except OSError{end}");
    for (old, new) in [
        ("return '%s=%r' % (a, b)", "return f'{a}={b!r}'"),
        ("return '{}!'.format(a)", "return f'{a}!'"),
        ("raise KeyError('no')", "msg = 'no'\n    raise KeyError(msg)"),
        ("a()\n    return None", "a()"),
        ("a.x = b", "a.x: int = typing.cast(int, b)"),
        ("class C(object): x = 1", "class C: x = 1"),
        (&catching(": raise KeyError"), &catching(" as e: raise KeyError from e")),
    ] {
        assert!(!lists(old, new), "{new}");
    }
    for (old, new) in [
        ("return '%s=%s' % (a, b)", "return f'{b}={a}'"),
        ("return '%s' % a", "return f'{a!r}'"),
        ("return '%s' % a", "return '%s' % (a,)"),
        ("return '%d' % a", "return '%s' % a"),
        ("return '{a}'", "return f'{a}'"),
        ("raise KeyError('no')", "msg = 'none'\n    raise KeyError(msg)"),
        ("if a: return None\n    b()", "if a: pass\n    b()"),
        (&catching(": return e"), &catching(" as e: return e")),
    ] {
        assert!(lists(old, new), "{new}");
    }
}
