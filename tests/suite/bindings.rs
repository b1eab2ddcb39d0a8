//! The model against the interpreter, on which names a module defines.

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
