//! Ordinary code of a large size is followed to its end, and what is past a limit is said to be.

use serde_json::Value;

use crate::support::builder::WheelBuilder;
use crate::support::run::Scene;

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// The source is that of `demo/__init__.py`. A line `#> path` starts another file of the package.
fn wheel(version: &str, source: &str) -> WheelBuilder {
    let source = format!("__init__.py\n{source}");
    let files = source.split("\n#> ").map(|file| file.split_once('\n').unwrap_or((file, "")));
    files.fold(WheelBuilder::new("demo", version), |wheel, (path, text)| {
        wheel.file(&format!("demo/{path}"), text)
    })
}

/// The new release lacks whatever stands between `«` and `»`.
fn scene(source: &str, user: &str) -> Scene {
    let kept: String = source.split(['«', '»']).step_by(2).collect();
    let scene = Scene::new(&wheel("1.0", &source.replace(['«', '»'], "")), &wheel("2.0", &kept));
    scene.write("app/main.py", user);
    scene
}

fn report(scene: &Scene) -> Value {
    scene.run(&["--used-by=app", "--sections=api,uses,regressions", "--format=json"]).json()
}

#[track_caller]
fn assert_breaks(source: &str, user: &str, rule: &str) {
    let report = report(&scene(source, user));
    assert_eq!(report["api"]["unknown"], Value::Array(Vec::new()));
    assert_eq!(report["api"]["changes"][0]["rule"], rule);
    assert_eq!(report["uses"][0]["effect"], "breaks", "{}", report["use_summary"]);
}

fn forwarding(hops: usize) -> String {
    let links = each(hops - 1, |i| format!("def _f{}(**k): return _f{i}(**k)\n", i + 1));
    format!("def _f0(«a=1»): ...\n{links}def f(**k): return _f{}(**k)", hops - 1)
}

#[test]
fn many_files_that_star_import_many_names() {
    let core = each(1000, |i| format!("def f{i}(): ...\n"));
    let importers = each(600, |i| format!("\n#> m{i:03}/__init__.py\nfrom demo._core import *"));
    let source = format!("\n#> _core.py\n{core}«def gone(): ...»{importers}");
    assert_breaks(&source, "from demo.m599 import gone", "object-removed");
}

#[test]
fn stacked_diamonds() {
    let diamonds = each(12, |i| {
        format!(
            "class _L{i}(_D{i}): ...\nclass _R{i}(_D{i}): ...\nclass _D{}(_L{i}, _R{i}): ...\n",
            i + 1
        )
    });
    let source = format!("class _D0:\n x = 1\n «def gone(s): ...»\n{diamonds}class C(_D12): ...");
    assert_breaks(&source, "import demo\ndemo.C().gone()", "object-removed");
}

#[test]
fn many_mixins() {
    let chain = each(10, |i| format!("class _B{}(_B{i}): ...\n", i + 1));
    let mixins =
        each(30, |i| format!("class _M{i}(_B10):\n def __init__(s, **k): super().__init__(**k)\n"));
    let bases = each(30, |i| format!("_M{i}, "));
    let source =
        format!("class _B0:\n def __init__(s, «a=1»): ...\n{chain}{mixins}class C({bases}): ...");
    assert_breaks(&source, "import demo\ndemo.C(a=2)", "parameter-removed");
}

#[test]
fn many_hops_of_keywords() {
    assert_breaks(&forwarding(40), "import demo\ndemo.f(a=2)", "parameter-removed");
}

#[test]
fn a_broken_import_behind_many_star_imports() {
    let wide = each(210, |i| format!("from ._m{i} import *\n"))
        + &each(210, |i| format!("\n#> _m{i}.py\n"));
    let deep = each(210, |i| format!("from ._m{i} import *\n#> _m{i}.py\n"));
    for stars in [wide, deep] {
        let report =
            report(&scene(&format!("from .hub import gone\n#> hub.py\n{stars}«gone = 1»"), ""));
        assert_eq!(report["regressions"][0]["id"], "broken-import:demo.hub.gone");
    }
}

#[test]
fn a_use_that_is_past_a_limit_trips_the_gate() {
    let aliases =
        each(1010, |i| format!("from ._m{i} import f\n#> _m{i}.py\n")) + "def f(«a»): ...";
    let bases = each(1010, |i| format!("class _C{}(_C{i}): ...\n", i + 1));
    let bases = format!("class _C0:\n x = 1\n «a = 1»\n{bases}f = _C1010");
    let stars = each(1010, |i| format!("from ._m{i} import *\n#> _m{i}.py\n")) + "«def f(a): ...»";
    for (source, limit) in [
        (forwarding(210), "CALLS_FOLLOWED"),
        (aliases, "REFERENCE_STEPS"),
        (bases, "REFERENCE_STEPS"),
        (stars, "STAR_MODULES"),
    ] {
        let scene = scene(&source, "import demo\ndemo.f(a=2)");
        let outcome = scene.run(&["--used-by=app", "--sections=uses", "--fail-on=uses"]);
        assert!(outcome.transcript().contains(limit), "{}", outcome.transcript());
        outcome.assert_trips(&["unchecked:.:app/main.py"]);
    }
}

#[test]
fn an_unchanged_module_that_more_users_now_run_is_checked() {
    let side = |version, init| {
        wheel(
            version,
            &format!("{init}\n#> _lazy.py\nfrom . import _inner\n#> _inner.py\nimport demo.gone"),
        )
    };
    let scene = Scene::new(&side("1.0", ""), &side("2.0", "from . import _lazy"));
    scene.write("app/main.py", "");
    assert_eq!(report(&scene)["regressions"][0]["id"], "broken-import:demo.gone");
}

#[test]
fn a_class_that_both_sides_define_alike_keeps_its_old_lines() {
    let base = "class Base:\n    def run(self): ...\n";
    let [old, new] = [
        ("1", format!("{base}class Job(Base): ...\n")),
        ("2", format!("\n\n\n{base}class Job: ...\n")),
    ]
    .map(|(version, source)| WheelBuilder::new("kit", version).file("kit/__init__.py", source));
    let report = Scene::new(&old, &new).run(&["--sections=api", "--format=json"]).json();
    let changes = report["api"]["changes"].as_array().unwrap();
    let removal = changes.iter().find(|it| it["object"] == "kit.Job.run").unwrap();
    assert_eq!((&removal["side"], &removal["line"]), (&"old".into(), &2.into()));
}
