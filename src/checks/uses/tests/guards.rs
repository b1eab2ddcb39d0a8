use super::check;

const OLD: &str = "__version__ = '1.0'\ngone = 1\ndef f(a): pass\n#> lib/sub.py";
const NEW: &str = "__version__ = '2.0'\nadded = 1\ndef f(b): pass";

#[test]
fn a_failure_that_is_caught_is_no_break() {
    for (body, exception, expected) in [
        ("from lib import gone", "ImportError", ""),
        ("from lib import gone", "Exception", ""),
        ("from lib import gone", "ModuleNotFoundError", "2 Breaks lib.gone"),
        ("from lib import sub", "ModuleNotFoundError", "2 Breaks lib.sub"),
        ("import lib.sub", "ModuleNotFoundError", ""),
        ("import lib.sub; lib.gone", "ImportError", ""),
        ("lib.gone", "ImportError", "2 Breaks lib.gone"),
        ("lib.gone", "(KeyError, AttributeError)", ""),
        ("lib.f(a=1)", "TypeError", ""),
        ("lib.f(a=1)", "Exception", "2 MayBreak lib.f(a)"),
    ] {
        let user = format!("import lib\ntry: {body}\nexcept {exception}: pass");
        check(OLD, NEW, &[(&user, expected)]);
    }
}

#[test]
fn a_handler_runs_where_its_attempt_fails() {
    let imports = |first: &str, second: &str| {
        format!("try: from {first} as x\nexcept ImportError: from {second} as x")
    };
    check(
        OLD,
        NEW,
        &[
            (&imports("lib import added", "lib import gone"), ""),
            (&imports("lib import gone", "lib import added"), ""),
            (&imports("lib import f", "lib import gone"), ""),
            (&imports("lib import gone", "lib import never"), "2 Breaks lib.never"),
            (&imports("lib import never", "lib import gone"), "2 Breaks lib.gone"),
            (&imports("other import y", "lib import gone"), "2 MayBreak lib.gone"),
            ("import lib\ntry: lib.f(b=1)\nexcept TypeError: lib.f(a=1)", ""),
        ],
    );
}

#[test]
fn a_test_decides_whether_a_use_runs() {
    for (test, expected) in [
        ("hasattr(lib, 'gone')", ""),
        ("not hasattr(lib, 'added')", ""),
        ("hasattr(lib, 'f')", "2 Breaks lib.gone"),
        ("getattr(lib, 'gone', None)", ""),
        ("typing.TYPE_CHECKING", ""),
        ("lib.__version__ < '2'", ""),
        ("lib.__version__ < '3'", "2 Breaks lib.gone"),
        ("importlib.metadata.version('Lib') < '2'", ""),
        ("importlib.metadata.version('other') < '2'", "2 MayBreak lib.gone"),
        ("sys.version_info < (3,)", ""),
        ("sys.version_info >= (3, 6)", "2 Breaks lib.gone"),
        ("sys.version_info >= (3, 12)", "2 MayBreak lib.gone"),
        ("sys.flags.debug", "2 MayBreak lib.gone"),
    ] {
        let user = format!("import importlib.metadata, lib, sys, typing\nif {test}: lib.gone");
        check(OLD, NEW, &[(&user, expected)]);
    }
}

#[test]
fn a_call_that_was_written_for_the_new_version_keeps_its_meaning() {
    let [old, new] = ["a, b", "b, a"].map(|them| format!("__version__ = ''\ndef f({them}): pass"));
    let user = "import lib\nif lib.__version__ >= '2': lib.f(2, 1)\nelse: lib.f(1, 2)";
    check(&old, &new, &[(user, "")]);
}

#[test]
fn a_name_for_errors_catches_them() {
    for (errors, caught, expected) in [
        ("E = (ImportError, AttributeError)", "E", ""),
        ("E: type = AttributeError", "(KeyError, E)", ""),
        ("E = (AttributeError,)", "(KeyError, *E)", ""),
        ("E = (AttributeError,)", "E + (KeyError,)", ""),
        ("E = (ImportError, KeyError)", "E", "3 Breaks lib.gone"),
    ] {
        let user = format!("import lib\n{errors}\ntry: lib.gone\nexcept {caught}: pass");
        check(OLD, NEW, &[(&user, expected)]);
    }
}

#[test]
fn a_function_that_only_a_feature_test_chooses_may_break() {
    for (rest, expected) in [
        ("run = old if lib.__version__ < '2' else print", "2 MayBreak lib.gone"),
        ("def run():\n if hasattr(lib, 'gone'): old()", "2 MayBreak lib.gone"),
        ("if hasattr(lib, 'gone'): old()\nold()", "2 Breaks lib.gone"),
        ("", "2 Breaks lib.gone"),
    ] {
        check(OLD, NEW, &[(&format!("import lib\ndef old(): lib.gone\n{rest}"), expected)]);
    }
    let method = "import lib\nclass A:\n def _old(self): lib.gone
 def run(self):\n  if lib.__version__ < '2': self._old()";
    check(OLD, NEW, &[(method, "3 MayBreak lib.gone")]);
}
