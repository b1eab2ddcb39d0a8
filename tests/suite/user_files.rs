//! Which files `--used-by` reads, and what it calls them.

use serde_json::{Value, json};

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

const BROKEN: &str = "from demo import gone\n";

fn scene(files: &[(&str, &str)]) -> Scene {
    let old = WheelBuilder::demo().file("demo/__init__.py", "def gone(): ...\ndef kept(): ...\n");
    let new = old.with_version("2.0").file("demo/__init__.py", "def kept(): ...\n");
    let scene = Scene::new(&old, &new);
    for (name, content) in files {
        std::fs::create_dir_all(scene.path(name).parent().unwrap()).unwrap();
        scene.write(name, content);
    }
    scene
}

fn report(scene: &Scene, users: &[&str]) -> Value {
    let flags: Vec<_> = users.iter().flat_map(|user| ["--used-by", user]).collect();
    scene.run(&[&flags[..], &["--format=json"]].concat()).json()
}

fn places(scene: &Scene, users: &[&str]) -> Vec<String> {
    let place = |it: &Value| format!("{}:{}", it["path"].as_str().unwrap(), it["line"]);
    report(scene, users)["uses"].as_array().unwrap().iter().map(place).collect()
}

fn unread(scene: &Scene, flags: &[&str]) -> Vec<String> {
    let report = scene.run(&[&["--used-by=.", "--format=json"], flags].concat()).json();
    let path = |problem: &Value| problem["path"].as_str().unwrap().to_owned();
    report["use_summary"]["unread"].as_array().unwrap().iter().map(path).collect()
}

#[test]
fn what_git_ignores_and_environments_are_skipped_unless_named() {
    let scene = scene(&[
        (".gitignore", "build/\ngenerated.py\n"),
        (".ci/check.py", BROKEN),
        ("app/main.py", BROKEN),
        ("app/generated.py", BROKEN),
        ("build/a.py", BROKEN),
        (".tox/a.py", BROKEN),
        ("node_modules/a.py", BROKEN),
        ("conda/conda-meta/history", ""),
        ("conda/a.py", BROKEN),
        ("env/pyvenv.cfg", ""),
        ("env/.gitignore", "*"),
        ("env/lib/python3.12/site-packages/a.py", BROKEN),
    ]);
    assert_eq!(places(&scene, &["."]), [".ci/check.py:1", "app/main.py:1"]);
    assert_eq!(places(&scene, &["./app/", "app/main.py"]), ["app/main.py:1"]);
    assert_eq!(places(&scene, &[scene.path("app").to_str().unwrap()]), ["app/main.py:1"]);
    assert_eq!(
        places(&scene, &["build", "app/generated.py"]),
        ["app/generated.py:1", "build/a.py:1"]
    );
    for named in ["env", "env/lib/python3.12/site-packages"] {
        assert_eq!(places(&scene, &[named]), ["env/lib/python3.12/site-packages/a.py:1"]);
    }
}

#[test]
fn a_distribution_has_one_id_whether_it_is_installed_or_a_wheel() {
    let scene = scene(&[
        ("site-packages/My_Tool-3.1.dist-info/RECORD", "tool/a.py,,\n"),
        ("site-packages/tool/a.py", BROKEN),
        ("site-packages/demo-1.0.dist-info/RECORD", "demo/__init__.py,,\ndemo/own.py,,\n"),
        ("site-packages/demo/__init__.py", ""),
        ("site-packages/demo/own.py", BROKEN),
    ]);
    let wheel = WheelBuilder::new("my_tool", "3.2").file("tool/a.py", BROKEN);
    scene.write(&wheel.filename(), wheel.bytes());
    for (named, path) in
        [("site-packages", "site-packages/tool/a.py"), (&wheel.filename(), "tool/a.py")]
    {
        let report = report(&scene, &[named]);
        let [found] = &report["uses"].as_array().unwrap()[..] else { panic!("{report}") };
        let expected = ["my-tool", path, "use:my-tool:tool/a.py:demo.gone"];
        assert_eq!([&found["user"], &found["path"], &found["id"]], expected);
    }
}

#[test]
fn the_package_is_followed_through_the_users_modules_in_every_layout() {
    let passes = "import demo as library\n";
    let uses = |module| format!("from {module} import library\nlibrary.gone()\n");
    let scene = scene(&[
        ("src/app/__init__.py", "from .inner.compat import *\n"),
        ("src/app/inner/compat.py", passes),
        ("src/app/inner/main.py", &uses("..")),
        ("tests/test_app.py", &uses("app")),
        ("loose/base.py", passes),
        ("loose/absolute.py", &uses("loose.base")),
        ("loose/relative.py", &uses(".base")),
        ("my-scripts/util.py", passes),
        ("my-scripts/run.py", &uses("util")),
        ("other-scripts/util.py", "import demo, json as library\n"),
        ("other-scripts/run.py", &uses("util")),
        ("ring/a.py", "from b import library\n"),
        ("ring/b.py", "import a, demo as library\n"),
        ("ring/c.py", &uses("a")),
    ]);
    let expected = [
        "loose/absolute.py:2",
        "loose/relative.py:2",
        "my-scripts/run.py:2",
        "ring/c.py:2",
        "src/app/inner/main.py:2",
        "tests/test_app.py:2",
    ];
    assert_eq!(places(&scene, &["."]), expected);
    for file in ["my-scripts/run.py", "src/app/inner/main.py"] {
        scene.write(&file.replace(".py", "_too.py"), BROKEN);
    }
    assert_eq!(places(&scene, &["my-scripts/run.py"]), ["my-scripts/run.py:2"]);
    assert_eq!(places(&scene, &["src/app/inner/main.py"]), ["src/app/inner/main.py:2"]);
}

#[test]
fn every_line_ending_counts() {
    let scene = scene(&[("a.py", "\u{feff}import os\r\nimport demo\r\rdemo.gone()\n")]);
    assert_eq!(places(&scene, &["."]), ["a.py:4"]);
}

#[test]
fn a_module_that_shadows_the_package_is_the_users_own() {
    let scene = scene(&[
        ("scripts/demo.py", "def gone(): ...\n"),
        ("scripts/run.py", BROKEN),
        ("app/__init__.py", ""),
        ("app/demo.py", "def gone(): ...\n"),
        ("app/main.py", "from .demo import gone\nfrom demo import gone\n"),
        ("wrappers/demo.py", BROKEN),
    ]);
    assert_eq!(places(&scene, &["."]), ["app/main.py:2", "wrappers/demo.py:1"]);
    assert_eq!(places(&scene, &["app"]), ["app/main.py:2"]);
    assert_eq!(places(&scene, &["wrappers"]), ["wrappers/demo.py:1"]);
    let alone = report(&scene, &["scripts/run.py"]);
    assert_eq!(
        (&alone["uses"], &alone["warnings"][0]["code"]),
        (&json!([]), &json!("shadowed-package"))
    );
    assert!(alone["warnings"][0]["message"].as_str().unwrap().contains("from scripts/run.py"));
}

#[test]
fn only_a_file_that_may_reach_the_package_is_parsed() {
    let scene = scene(&[
        ("a_names_it.py", "import demo\n)("),
        ("b_imports_it.py", "import passes\n)("),
        ("c_is_unrelated.py", "import demolition\n)("),
        ("d_imports_a_mere_user.py", "import keeps\n)("),
        ("passes.py", "import demo\n"),
        ("keeps.py", "def f():\n    from demo import gone\n"),
        ("large.py", &"#".repeat(2000)),
        ("z.ipynb", "not JSON"),
    ]);
    let expected = ["a_names_it.py", "b_imports_it.py", "large.py", "z.ipynb"];
    assert_eq!(unread(&scene, &["--max-file-size=1000"]), expected);
    assert_eq!(places(&scene, &["."]), ["keeps.py:2"]);
}

#[cfg(unix)]
#[test]
fn links_and_pipes_hold_nothing_up() {
    let scene = scene(&[("app/main.py", BROKEN)]);
    let elsewhere = tempfile::tempdir().unwrap();
    for (target, link) in
        [("..".as_ref(), "app/up"), ("x".as_ref(), "dead.py"), (elsewhere.path(), "out")]
    {
        std::os::unix::fs::symlink(target, scene.path(link)).unwrap();
    }
    let made = std::process::Command::new("mkfifo").arg(scene.path("pipe.py")).status();
    assert!(made.unwrap().success());
    assert_eq!(places(&scene, &["."]), ["app/main.py:1"]);
    assert_eq!(unread(&scene, &[]), ["dead.py", "out", "pipe.py"]);
    assert!(scene.run(&["--used-by=pipe.py"]).transcript().contains("pipe.py is no Python file"));
}

#[test]
fn a_use_in_a_notebook_has_its_cell_and_its_line_in_the_file() {
    let notebook = r#"{"cells": [
        {"cell_type": "markdown", "source": ["demo.gone()"]},
        {"cell_type": "code", "source": ["!pip install demo\n", "import demo"]},
        {"cell_type": "code", "source": [
            "%%time\n",
            "demo.gone()"]}]}"#;
    let scene = scene(&[("a.ipynb", notebook)]);
    assert_eq!(places(&scene, &["."]), ["a.ipynb:6"]);
    let message = report(&scene, &["."])["uses"][0]["message"].to_string();
    assert!(message.contains("In cell 3, line 2: "), "{message}");
}

#[test]
fn a_wrong_path_is_an_error_before_any_index_is_asked() {
    let arguments = ["demo", "1.0", "2.0", "--no-index", "--used-by=nowhere"];
    let outcome = Outcome::of(Scene::empty().command().args(arguments));
    insta::assert_snapshot!(outcome.transcript(), @"
    error: nowhere does not exist
      hint: give --used-by the code that uses the package, such as `--used-by .`
    exit 2
    ");
}

#[test]
fn the_library_takes_users_too() {
    let scene = scene(&[("main.py", BROKEN)]);
    let mut options = whldiff::Options::default();
    options.used_by.push(scene.path("main.py"));
    let [old, new] = scene.wheels().map(|wheel| scene.path("").join(wheel));
    let comparison = whldiff::compare(old, new, &options).unwrap();
    assert_eq!(comparison.report().uses.as_ref().unwrap()[0].object, "demo.gone");
}

#[cfg(unix)]
fn run_shell(scene: &Scene, script: &str) {
    let outcome = Outcome::of(&mut scene.shell(script));
    assert_eq!(outcome.code, 0, "{script}: {outcome:?}");
}

#[cfg(unix)]
#[test]
fn a_tracked_file_is_read_whatever_gitignore_says() {
    let long = format!("lib/{}.py", "a".repeat(200));
    for (init, then) in [
        ("", "git add -fN lib/intended.txt"),
        ("", "git update-index --index-version 4"),
        ("", "git update-index --split-index"),
        ("--object-format=sha256", "true"),
        ("--separate-git-dir=elsewhere", "true"),
    ] {
        let names = ["lib/deep/kept.py", "lib/deep/loose.py", "local.py", "local_too.py"];
        let scene = scene(&names.map(|name| (name, BROKEN)));
        scene.write(".gitignore", "lib/\nlocal*\nelsewhere\n");
        [&long, "lib/intended.txt"].iter().for_each(|name| scene.write(name, ""));
        let add = format!("git add -f {long} lib/deep/kept.py local.py");
        let trap = "git config core.fsmonitor 'touch ran'";
        run_shell(&scene, &format!("git init -q {init}; {add}; {then}; {trap}"));
        assert_eq!(places(&scene, &["."]), ["lib/deep/kept.py:1", "local.py:1"], "{init}{then}");
        assert!(!scene.path("ran").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_submodule_has_its_own_index_and_a_damaged_one_hides_nothing() {
    let scene = scene(&[(".gitignore", "*.py\n"), ("a.py", BROKEN), ("inner/b.py", BROKEN)]);
    run_shell(&scene, "git init -q; git init -q inner; echo '*' > inner/.git/info/exclude");
    assert_eq!(places(&scene, &["."]), [""; 0]);
    run_shell(&scene, "git -C inner add -f b.py; echo DIRC > .git/index");
    assert_eq!(places(&scene, &["."]), ["a.py:1", "inner/b.py:1"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_among_gits_files_holds_nothing_up() {
    let scene = scene(&[("app/main.py", BROKEN), ("app/.gitignore", "*.log\nlogs\n")]);
    run_shell(
        &scene,
        "mkdir -p .git/info app/logs; mkfifo .gitignore .git/{index,config,info/exclude}",
    );
    for named in [".", "app", "app/main.py"] {
        assert_eq!(places(&scene, &[named]), ["app/main.py:1"]);
    }
}

#[test]
fn scripts_and_a_project_that_is_its_own_environment_are_read() {
    let script = format!("#!/usr/bin/env python3\n{BROKEN}");
    let scene = scene(&[
        ("bin/manage", &script),
        ("bin/other", &format!("#!/bin/sh\n{BROKEN}")),
        ("fast.pyx", "import demo\ncdef int a\n"),
        ("service/pyvenv.cfg", ""),
        ("service/.gitignore", "*"),
        ("service/lib/python3.12/site-packages/a.py", ""),
        ("service/main.py", BROKEN),
    ]);
    assert_eq!(places(&scene, &["."]), ["bin/manage:2", "service/main.py:1"]);
    assert_eq!(places(&scene, &["service"]), ["service/main.py:1"]);
    assert_eq!(unread(&scene, &[]), ["fast.pyx"]);
    let wheel = WheelBuilder::new("tool", "1").file("tool-1.data/scripts/run", &script);
    scene.write(&wheel.filename(), wheel.bytes());
    assert_eq!(places(&scene, &[&wheel.filename()]), ["tool-1.data/scripts/run:2"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_that_is_named_too_is_not_reported() {
    let (scene, elsewhere) = (scene(&[]), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(elsewhere.path(), scene.path("out")).unwrap();
    assert_eq!(unread(&scene, &["--used-by=out"]), [""; 0]);
}

#[test]
fn code_behind_a_magic_is_read_or_reported() {
    // With how many uses break, and how many parts are reported as not read.
    for (language, cell, expected) in [
        ("python", "%timeit -n 10 demo.gone()", (1, 0)),
        ("python", "%prun -s time demo.gone()", (1, 0)),
        ("python", "%%timeit -r 2 a = demo.gone()\na", (1, 0)),
        ("python", "%%unknown\ndemo.gone()", (1, 0)),
        ("python", "%matplotlib inline\rdemo.gone()", (1, 0)),
        ("", "demo.gone()", (1, 0)),
        ("sage", "demo.gone()", (1, 0)),
        ("scala", "%%python\nimport demo\ndemo.gone()", (1, 0)),
        ("python", "%%unknown\ncdef int a = demo.gone()", (0, 1)),
        ("python", "%unknown -f a demo.gone()", (0, 1)),
        ("python", "%%bash\necho demo.gone()", (0, 0)),
        ("python", "%%sql\nselect demo.gone() from a", (0, 0)),
        ("python", "%matplotlib inline\n%load_ext a.b\n%autoreload 2", (0, 0)),
        ("R", "a <- demo.gone() %>% b", (0, 0)),
    ] {
        let cells = ["import demo", cell].map(|it| json!({"cell_type": "code", "source": it}));
        let notebook = json!({"cells": cells, "metadata": {"kernelspec": {"language": language}}});
        let scene = scene(&[("a.ipynb", &notebook.to_string()), ("empty.ipynb", "")]);
        assert_eq!((places(&scene, &["."]).len(), unread(&scene, &[]).len()), expected, "{cell}");
    }
}
