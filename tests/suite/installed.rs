//! An installed copy as a side.

use std::process::Command;

use insta::assert_snapshot;

use crate::support::builder::WheelBuilder;
use crate::support::corpus::tool;
use crate::support::run::{Outcome, Scene};

const SITE: &str = ".venv/lib/python3.12/site-packages";

fn run(scene: &Scene, line: &str) -> Outcome {
    let mut command = scene.command();
    Outcome::of(command.args(["--no-index", "--find-links", "wheels"]).args(line.split(' ')))
}

/// The paths and statuses of the changed files.
fn rows(scene: &Scene, line: &str) -> String {
    let outcome = run(scene, &format!("--name-status {line}"));
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    outcome.text().replace('\t', " ")
}

/// Versions 1.0 and 2.0 of `demo` on a shelf, and 1.0 in an environment.
fn scene() -> Scene {
    let scene = Scene::empty();
    let wheel = WheelBuilder::demo().with_record().file("demo/__init__.py", "a = 1\n");
    let wheel = wheel.file("demo/b.py", "b = 1\n");
    let next = wheel.with_version("2.0").file("demo/b.py", "b = 2\n");
    next.write_into(&scene.path("wheels"));
    let file = std::fs::File::open(wheel.write_into(&scene.path("wheels"))).unwrap();
    zip::ZipArchive::new(file).unwrap().extract(scene.path(SITE)).unwrap();
    scene.write(".venv/pyvenv.cfg", "");
    scene.write(&format!("{SITE}/demo-1.0.dist-info/INSTALLER"), "pip\n");
    scene
}

#[test]
fn an_upgrade_goes_from_the_copy() {
    assert_snapshot!(rows(&scene(), "--installed Demo"), @"
    M demo/b.py
    R071 demo-1.0.dist-info/METADATA demo-2.0.dist-info/METADATA
    R100 demo-1.0.dist-info/WHEEL demo-2.0.dist-info/WHEEL
    ");
}

#[test]
fn the_release_is_not_called_new_since_it_can_be_the_old_side() {
    let stderr = run(&scene(), "--installed demo 1.0").stderr;
    assert_eq!(stderr, "release: demo-1.0-py3-none-any.whl\n");
}

#[test]
fn edits_go_from_the_wheel_to_the_copy() {
    let scene = scene();
    assert_eq!(rows(&scene, "--installed demo 1.0"), "");
    std::fs::remove_file(scene.path(&format!("{SITE}/demo/b.py"))).unwrap();
    scene.write(&format!("{SITE}/demo/added/c.py"), "import os\n");
    scene.write(&format!("{SITE}/demo/plugin.py"), "import sys\n");
    scene.write(&format!("{SITE}/plugin-1.dist-info/RECORD"), "demo/plugin.py,,\n");
    for other in ["demo 1.0", "demo==1.0", "demo wheels/demo-1.0-py3-none-any.whl"] {
        let rows = rows(&scene, &format!("--installed {other}"));
        assert_eq!(rows, "A demo/added/c.py\nD demo/b.py\n");
    }
}

#[test]
#[cfg(unix)]
fn a_record_leads_nowhere_outside_its_environment() {
    let scene = scene();
    scene.write("outside/secret", "password\n");
    std::os::unix::fs::symlink(scene.path("outside"), scene.path(&format!("{SITE}/out"))).unwrap();
    let record = format!("{SITE}/demo-1.0.dist-info/RECORD");
    scene.write(&record, scene.read(&record) + "../../../../outside/secret,,\nout/secret,,\n");
    let transcript = run(&scene, "--installed demo 1.0").transcript();
    assert!(transcript.contains("outside its environment and was not read"), "{transcript}");
    assert!(!transcript.contains("password"));
}

#[test]
fn what_cannot_be_compared_is_named() {
    let scene = scene();
    let editable = r#"{"url": "file:///code/live", "dir_info": {"editable": true}}"#;
    for (name, content) in [
        ("live-1.dist-info/direct_url.json", editable),
        ("bare-1.dist-info/METADATA", ""),
        ("old-1-py3.12.egg-info/PKG-INFO", ""),
        ("twice-1.dist-info/METADATA", ""),
        ("twice-2.dist-info/METADATA", ""),
    ] {
        scene.write(&format!("{SITE}/{name}"), content);
    }
    let errors = ["live", "bare", "old", "twice", "absent", "demo --environment no", "demo 1 2"]
        .map(|words| run(&scene, &format!("--installed {words}")).transcript());
    assert_snapshot!(errors.join("\n").replace(SITE, "SITE"), @"
    error: SITE/live-1.dist-info is an editable install, which holds none of its code
      hint: compare its source folder: `whldiff live==1 file:///code/live`
    exit 2
    error: SITE/bare-1.dist-info has no RECORD that lists its files
      hint: install it again with pip or uv
    exit 2
    error: old is installed as SITE/old-1-py3.12.egg-info, which has no RECORD of its files
      hint: install it again with a current pip or uv, or compare its source folder
    exit 2
    error: twice is installed twice, as SITE/twice-1.dist-info and SITE/twice-2.dist-info
      hint: give the dist-info folder that you mean as the old side, without --installed
    exit 2
    error: absent is not installed in .venv
      hint: name its virtual environment or site-packages with --environment
    exit 2
    error: there is no environment at no
      hint: name its virtual environment or site-packages with --environment
    exit 2
    error: --installed takes a project's name, and at most a version or a wheel
      hint: run `whldiff --installed NAME [VERSION]`
    exit 2
    ");
}

/// A wheel with each part that installers move, rewrite or replace.
fn intricate() -> WheelBuilder {
    WheelBuilder::demo()
        .with_record()
        .file("demo/__init__.py", "def main():\n    return 1\n")
        .executable("demo/tool.sh", "#!/bin/sh\n")
        .file(
            "{info}/entry_points.txt",
            "[console_scripts]\ndemo = demo:main\n[gui_scripts]\nshow = demo:main\n",
        )
        .file("demo-1.0.data/purelib/moved.py", "moved = 1\n")
        .file("demo-1.0.data/scripts/plain", "#!python\nprint(1)\n")
        .executable("demo-1.0.data/scripts/flagged", "#!python -u\r\nprint(2)\r\n")
        .executable("demo-1.0.data/scripts/fixed", "#!/usr/bin/python3\nprint(3)\n")
        .file("demo-1.0.data/headers/demo.h", "int demo;\n")
        .file("demo-1.0.data/data/share/demo/a.txt", "a\n")
        .file("demo-1.0.data/data/bin/as-data", "b\n")
}

#[test]
#[ignore = "needs the real pip and uv"]
fn copies_by_pip_and_uv_equal_their_wheel_until_edited() {
    let wheel = "wheels/demo-1.0-py3-none-any.whl";
    let pip = format!("pip --python ENV install --no-index {wheel}");
    let uv = format!("uv pip install --python ENV --no-index --compile-bytecode {wheel}");
    for (environment, install) in [
        ("by pip", pip.clone()),
        ("by-uv", uv.clone()),
        ("by uv", uv),
        ("target", format!("pip install --no-index --target ENV {wheel}")),
        ("target", format!("uv pip install --python PYTHON --no-index --target ENV {wheel}")),
    ] {
        let scene = Scene::empty();
        intricate().write_into(&scene.path("wheels"));
        let call = |line: &str| {
            let mut words = line.split(' ');
            let mut command = Command::new(tool(words.next().unwrap()));
            command.args(words.map(|word| match word {
                "ENV" => scene.path(environment),
                "PYTHON" => tool("python"),
                _ => word.into(),
            }));
            command.current_dir(scene.path("")).env("UV_CACHE_DIR", scene.path("cache"));
            let outcome = Outcome::of(&mut command);
            assert_eq!(outcome.code, 0, "{line}: {}", outcome.stderr);
        };
        if environment != "target" {
            call("python -m venv --without-pip ENV");
        }
        call(&install);
        let compare = |flags: &[&str]| {
            let mut command = scene.command();
            command.env("VIRTUAL_ENV", environment).args(["--installed", "demo", wheel]);
            Outcome::of(command.args(flags)).transcript()
        };
        assert_eq!(compare(&["--numstat", "--fail-on", "findings"]), "", "{install}");

        let files = walkdir::WalkDir::new(scene.path(environment)).into_iter().flatten();
        for file in
            files.filter(|file| ["moved.py", "plain"].iter().any(|it| file.file_name() == *it))
        {
            let text = std::fs::read_to_string(file.path()).unwrap();
            std::fs::write(file.path(), text + "edited = 1\n").unwrap();
        }
        let edited = "1\t0\tdemo-1.0.data/purelib/moved.py\n1\t0\tdemo-1.0.data/scripts/plain\n";
        assert_eq!(compare(&["--numstat"]), edited, "{install}");
    }
}
