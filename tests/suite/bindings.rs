//! What a name is bound to and whether a statement runs, as every check sees it.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

const MODULES: usize = 60;
const NAMES: usize = 25;

const IMPORTS: &str = "import contextlib, sys, typing as t
from sys import version_info
from typing import TYPE_CHECKING
PY2 = sys.version_info[0] == 2
";

/// Statements that bind `@`, or only seem to.
const FORMS: &[&str] = &[
    "@ = 1",
    "_a = @ = 1",
    "@: int = 1",
    "@: int",
    "_a, @ = 1, 2",
    "_a, *@ = 1, 2",
    "[_a, (_b, @)] = 1, (2, 3)",
    "(@ := 1)",
    "[(@ := _i) for _i in (1,)]",
    "[@ for @ in (1,)]",
    "_a = lambda @: (@ := 1)",
    "def @(): pass",
    "async def @(): pass",
    "class @: pass",
    "class _C:\n  @ = 1",
    "class _C:\n  global @\n  @ = 1",
    "def _f_@():\n  @ = 1\n_f_@()",
    "def _f_@():\n  global @\n  @ = 1\n_f_@()",
    "import os as @",
    "import os.path as @",
    "from os import sep as @",
    "for @ in (1,): pass",
    "for _a, @ in [(1, 2)]: pass",
    "with contextlib.nullcontext(1) as @: pass",
    "with contextlib.nullcontext((1, 2)) as (_a, @): pass",
    "match (1, 2):\n  case (_a, @): pass",
    "match (1, 2):\n  case [_a, *@]: pass",
    "match {}:\n  case {**@}: pass",
    "match 1:\n  case int() as @: pass",
    "@ = 1\n@ += 1",
    "@ = 1\ndel @",
    "@ = _a = 1\ndel (_a, @)",
    "@ = 1\ndel @\n@ = 2",
    "try: 1 / 0\nexcept ZeroDivisionError as @: pass",
];

/// Blocks around `#` of which the source alone tells whether they run.
const GUARDS: &[&str] = &[
    "if True:\n#",
    "if 0:\n#",
    "if TYPE_CHECKING:\n#",
    "if t.TYPE_CHECKING:\n  pass\nelse:\n#",
    "if not TYPE_CHECKING:\n#",
    "if __name__ == '__main__':\n#",
    "if '__main__' != __name__:\n#",
    "if sys.version_info < (3,):\n#",
    "if sys.version_info[:2] >= (3, 6):\n#",
    "if (3, 5) > version_info:\n#",
    "if version_info.major == 2:\n  pass\nelif not PY2:\n#",
    "if PY2 or TYPE_CHECKING:\n#",
    "if PY2 and len(sys.argv):\n#",
    "try:\n#\nexcept KeyError:\n  pass",
    "try:\n  pass\nfinally:\n#",
    "with contextlib.suppress(ImportError):\n#",
];

/// Blocks that may or may not run.
const OPEN_GUARDS: &[&str] = &[
    "if len(sys.argv):\n#",
    "if not len(sys.argv):\n#",
    "for _i in sys.argv:\n#",
    "try:\n  pass\nexcept KeyError:\n  pass\nelse:\n#",
    "try:\n  import _absent\nexcept ImportError:\n#",
];

/// Statements about one name, and whether the source alone tells if they leave it defined.
fn statements(name: &str, random: &mut fastrand::Rng) -> (String, bool) {
    let (mut source, mut is_decided) = (String::new(), true);
    for _ in 0..random.usize(1..=2) {
        let mut block = random.choice(FORMS).unwrap().replace('@', name);
        // A handler that runs unbinds what its name held before.
        is_decided &= source.is_empty() || !block.contains("except");
        for _ in 0..random.usize(0..=2) {
            let is_open = random.usize(..6) == 0;
            let guard = random.choice(if is_open { OPEN_GUARDS } else { GUARDS }).unwrap();
            block = guard.replace('#', &format!("  {}", block.replace('\n', "\n  ")));
            is_decided &= !is_open;
        }
        source += &format!("{block}\n");
    }
    (source, is_decided)
}

#[test]
fn an_import_breaks_exactly_if_the_interpreter_lacks_the_name() {
    let mut random = fastrand::Rng::with_seed(1);
    let [mut old, mut new] =
        ["1", "2"].map(|it| WheelBuilder::new("kit", it).file("kit/__init__.py", ""));
    let (mut lines, mut sources) = (Vec::new(), Vec::new());
    for module in 0..MODULES {
        let (mut plain, mut varied) = (String::new(), IMPORTS.to_owned());
        for name in (0..NAMES).map(|at| format!("n{at}")) {
            let (source, is_decided) = statements(&name, &mut random);
            (plain, varied) = (format!("{plain}{name} = 1\n"), varied + &source);
            lines.push((format!("from kit.m{module} import {name}\n"), source, is_decided));
        }
        let path = format!("kit/m{module}.py");
        (old, new) = (old.file(&path, plain), new.file(&path, &varied));
        sources.push((path, varied));
    }
    let scene = Scene::new(&old, &new);
    sources.iter().for_each(|(path, source)| scene.write(path, source));
    scene.write("app/main.py", String::from_iter(lines.iter().map(|line| &*line.0)));

    let oracle = "for number, line in enumerate(open('app/main.py'), 1):
    try: exec(line)
    except ImportError: print(number)";
    let ran = Outcome::of(Command::new("python3").args(["-c", oracle]).current_dir(scene.path("")));
    let failing = BTreeSet::from_iter(ran.text().lines().map(|line| line.parse::<u64>().unwrap()));
    assert!((lines.len() / 5..lines.len() * 4 / 5).contains(&failing.len()));

    let report = scene.run(&["--used-by", "app", "--format", "json"]).json();
    let uses = report["uses"].as_array().unwrap().iter().filter(|it| it["effect"] == "breaks");
    let broken = BTreeSet::from_iter(uses.map(|it| it["line"].as_u64().unwrap()));
    let wrong = Vec::from_iter(failing.symmetric_difference(&broken).filter_map(|&line| {
        let ((_, source, is_decided), is_defined) =
            (&lines[line as usize - 1], !failing.contains(&line));
        (is_defined || *is_decided).then(|| format!("defined: {is_defined}\n{source}"))
    }));
    assert!(wrong.is_empty(), "{} of {}:\n{}", wrong.len(), lines.len(), wrong.join("\n"));
}

/// The rules of the high and medium findings and regressions of a new `__init__.py`, whose
/// placeholders may be unbound.
fn alarms(source: &str) -> String {
    let [old, new] = [("1", ""), ("2", source)]
        .map(|(version, source)| WheelBuilder::new("kit", version).file("kit/__init__.py", source));
    let report = Scene::new(&old, &new).run(&["--review", "--format=json"]).json();
    let all = ["findings", "regressions"].iter().flat_map(|it| report[it].as_array().unwrap());
    let serious = all.filter(|it| it["severity"] != "low" && it["rule"] != "undefined-name");
    Vec::from_iter(serious.map(|it| it["rule"].as_str().unwrap())).join(" ")
}

#[track_caller]
fn assert_alarms(expected: &str, start: &str, sources: &[&str]) {
    for source in sources {
        assert_eq!(alarms(&format!("{start}{source}\n")), expected, "{source}");
    }
}

#[test]
fn hidden_code_is_found_whichever_binding_reaches_it() {
    assert_alarms(
        "exec-hidden-code",
        "import base64\n",
        &[
            "def f(x):\n if x:\n  d = base64.b64decode(x)\n  def g(): exec(d)\n  return g",
            "def f(x):\n try:\n  if x:\n   d = base64.b64decode(x)\n   raise KeyError\n except KeyError: exec(d)",
            "def f(x):\n try:\n  if x:\n   d = base64.b64decode(x)\n   return\n finally: exec(d)",
            "b = None\ndef load():\n global b\n import base64 as b\nload()\nexec(b.b64decode(x))",
            "b64decode = None\nfrom base64 import *\nexec(b64decode(x))",
            "try:\n import zlib as c\n 1 / 0\nexcept Exception: import base64 as c\nexec(c.b64decode(x))",
            "eval = 1\ndel eval\neval(base64.b64decode(x))",
            "f = lambda: exec(b.b64decode(x))\nimport base64 as b",
        ],
    );
}

#[test]
fn a_call_counts_on_import_only_if_it_can_run_and_is_the_librarys() {
    let start = "import subprocess, sys, typing\nfrom subprocess import run\n";
    assert_alarms(
        "import-time-call",
        start,
        &[
            "def f():\n from asyncio import run\nrun(['a'])",
            "first = True\nfor n in 1, 2:\n if first: first = False\n else: run(['a'])",
            "if sys.version_info[:3] == (3, 11, 7): run(['a'])",
            "if sys.argv: import os as m\nelse: import subprocess as m\nm.run(['a'])",
            "def f(a: run(['a'])): pass",
            "try: import urllib3\nexcept ImportError: pass\nurllib3.ProxyManager('a').request('GET', '/')",
        ],
    );
    assert_alarms(
        "",
        start,
        &[
            "def run(x): pass\nrun(['a'])",
            "if typing.TYPE_CHECKING: run(['a'])",
            "if (2,) <= sys.version_info < (3,): run(['a'])",
            "def f(subprocess): subprocess.run(['a'])\nf(1)",
            "try: import requests\nexcept ImportError: pass\ns = requests.Session()\ns.headers.get('a')",
        ],
    );
}

#[test]
fn an_import_is_needed_unless_it_may_be_skipped_or_its_error_caught() {
    let start = "import contextlib, os, sys, typing\n";
    assert_alarms(
        "broken-import",
        start,
        &[
            "if not typing.TYPE_CHECKING: import kit.gone",
            "if sys.version_info >= (3,): import kit.gone",
            "try: import kit.gone\nexcept KeyError: pass",
            "try:\n os.getcwd()\n import kit.gone\nfinally: pass",
            "with contextlib.suppress(KeyError): import kit.gone",
        ],
    );
    assert_alarms(
        "",
        start,
        &[
            "try:\n get_ipython()\n import kit.gone\nexcept NameError: pass",
            "with contextlib.suppress(KeyError):\n os.environ['A']\n import kit.gone",
            "MISSING = (ImportError,)\ntry: import kit.gone\nexcept MISSING: pass",
            "X = True\nglobals()['X'] = False\nif X: import kit.gone",
            "PY3 = bool(0)\nif PY3: import kit.gone",
        ],
    );
}

#[test]
fn a_lazy_name_is_what_type_checkers_see_and_not_its_fallback() {
    let init = "from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from ._real import Widget
def __getattr__(name):
    try:
        if is_installed():
            from ._real import Widget
            return Widget
        raise ImportError
    except ImportError:
        from ._stand_in import Widget
        return Widget
";
    let [old, new] = [("1", ", size"), ("2", "")].map(|(version, parameter)| {
        WheelBuilder::new("kit", version)
            .file("kit/__init__.py", format!("{init}__all__ = ['Widget']\n"))
            .file("kit/_real.py", format!("class Widget:\n    def draw(self{parameter}): ...\n"))
            .file("kit/_stand_in.py", "class Widget: ...\n")
    });
    let outcome = Scene::new(&old, &new).run(&["--fail-on=breaking", "--format=json"]);
    outcome.assert_trips(&["parameter-removed:kit.Widget.draw:size"]);
}

#[test]
fn an_alias_leads_to_a_class_and_not_to_its_stand_in() {
    let [old, new] = [("1", ", size"), ("2", "")].map(|(version, parameter)| {
        let source = format!(
            "class _Dummy: ...\nclass Real:\n    def run(self{parameter}): ...\nif missing():\n    Real = _Dummy\nAlias = Real\n"
        );
        WheelBuilder::new("kit", version).file("kit/__init__.py", source)
    });
    let report = Scene::new(&old, &new).run(&["--sections=api", "--format=json"]).json();
    assert_eq!(report["api"]["changes"][0]["names"].as_array().unwrap().len(), 2);
}
