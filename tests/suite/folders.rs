//! A folder as a side.

use std::process::Command;

use insta::assert_snapshot;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

fn run(scene: &Scene, line: &str) -> Outcome {
    Outcome::of(scene.command().args(line.split(' ')))
}

/// Two folders with one equal file.
fn twins() -> Scene {
    let scene = Scene::empty();
    scene.write("old/demo/__init__.py", "a = 1\n");
    scene.write("new/demo/__init__.py", "a = 1\n");
    scene
}

#[test]
fn a_folder_holds_what_git_would_add() {
    let scene = twins();
    scene.write("new/.gitignore", b"\xef\xbb\xbf*.log\r\n# caf\xe9\r\n/build/\r\n!keep.log\r\n");
    scene.write("new/demo/.gitignore", "!own.log\n*.tmp\n");
    for name in
        "a.log keep.log a.tmp .hidden build/a demo/build/a demo/own.log demo/b.log demo/b.tmp"
            .split(' ')
    {
        scene.write(&format!("new/{name}"), name);
    }
    let git = |line: &str| {
        let mut git = Command::new("git");
        git.current_dir(scene.path("new")).args(line.split(' '));
        Outcome::of(&mut git).text().to_owned()
    };
    git("init -q");
    let expected = git("ls-files -o --exclude-per-directory=.gitignore -x __init__.py");
    assert!(expected.contains("demo/own.log"));
    scene.write("new/.git/info/exclude", "*.tmp\n");
    scene.write(".config/git/ignore", "*.tmp\n");
    assert_eq!(run(&scene, "old/ new/ --name-only").transcript(), expected);
}

#[test]
fn a_repositorys_rules_reach_its_folders_but_not_one_that_it_ignores() {
    let scene = twins();
    scene.write("new/demo/a.log", "x\n");
    scene.write("new/demo/__pycache__/a.pyc", "x\n");
    scene.write("new/env/pyvenv.cfg", "x\n");
    let names = || run(&scene, "old/ new/ --name-only").transcript();
    scene.write(".gitignore", "*.log\n");
    assert_eq!(names(), "demo/a.log\n");
    scene.write(".git/HEAD", "");
    assert_eq!(names(), "");
    scene.write(".gitignore", "*\n");
    assert_eq!(names(), "demo/a.log\n");
}

#[test]
#[cfg(unix)]
fn links_are_not_followed_and_pipes_are_not_opened() {
    let scene = twins();
    scene.write("outside/secret.py", "password\n");
    for (target, link) in
        [("../../outside", "new/demo/out"), ("../../outside/secret.py", "new/demo/s.py")]
    {
        std::os::unix::fs::symlink(target, scene.path(link)).unwrap();
    }
    assert!(Command::new("mkfifo").arg(scene.path("new/.gitignore")).status().unwrap().success());
    let outcome = run(&scene, "old/ new/");
    assert_eq!(outcome.code, 0);
    assert!(outcome.text().contains("+../../outside/secret.py"));
    assert!(!outcome.text().contains("password"));
    assert_snapshot!(outcome.stderr, @"warning: .gitignore in new is a pipe, socket or device, and is left out");
}

#[test]
fn an_unpacked_wheel_equals_its_wheel() {
    let scene = Scene::empty();
    let wheel = WheelBuilder::demo().with_record().file("demo/a.py", "").file(".gitignore", "*");
    scene.write("demo.whl", wheel.bytes());
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(wheel.bytes())).unwrap();
    zip.extract(scene.path("unpacked")).unwrap();
    scene.write("unpacked/demo/__pycache__/a.cpython-312.pyc", "");
    let report = run(&scene, "demo.whl unpacked/ --format json").json();
    assert_eq!(report["files"], serde_json::json!([]));
    assert_eq!(report["new"]["tags"][0], "py3-none-any");
    assert!(report["new"]["sha256"].is_null());
}

#[test]
fn a_folder_that_is_no_side_is_refused() {
    let scene = twins();
    scene.write("hidden/.gitignore", "*");
    scene.write("env/pyvenv.cfg", "");
    let errors = ["old/ hidden/", "old/ env/"].map(|line| run(&scene, line).transcript());
    assert_snapshot!(errors.join("\n"), @"
    error: hidden/ is a folder with no files to compare
      hint: check the path, and its .gitignore
    exit 2
    error: env/ is a Python environment
      hint: compare one of its packages, with --installed NAME --environment DIR
    exit 2
    ");
}

#[test]
fn a_folder_of_several_distributions_is_named_for_none() {
    let scene = twins();
    for (side, name) in [("old", "a"), ("old", "b"), ("new", "b"), ("new", "c")] {
        let metadata = format!("Name: {name}\nVersion: 1\n");
        scene.write(&format!("{side}/{name}-1.dist-info/METADATA"), metadata);
    }
    let report = run(&scene, "old/ new/ --review --format json").json();
    assert_eq!([&report["old"]["name"], &report["new"]["name"]], ["", ""]);
}

#[test]
fn files_beside_a_distribution_are_not_held_to_its_record() {
    let scene = Scene::empty();
    let wheel = WheelBuilder::demo().with_record().file("demo/a.py", "a = 1\n");
    for side in ["old", "new"] {
        let mut zip = zip::ZipArchive::new(std::io::Cursor::new(wheel.bytes())).unwrap();
        zip.extract(scene.path(side)).unwrap();
        scene.write(&format!("{side}/demo-1.0.dist-info/INSTALLER"), "pip\n");
    }
    scene.write("new/handler.py", "b = 1\n");
    scene.write("new/demo/a.py", "a = 2\n");
    let report = run(&scene, "old/ new/ --review --format json").json();
    let ids = report["findings"].as_array().unwrap().iter().map(|finding| &finding["id"]);
    assert_eq!(Vec::from_iter(ids), ["record-mismatch:demo/a.py"]);
}

#[test]
fn what_an_unpacked_sdist_ignores_is_said() {
    let scene = twins();
    scene.write("new/.gitignore", "_version.py\n*.c\n");
    scene.write("new/demo/_version.py", "");
    scene.write("new/demo/fast.c", "");
    assert_eq!(run(&scene, "old/ new/ --name-only").stderr, "");
    scene.write("new/PKG-INFO", "Name: demo\nVersion: 1\n");
    assert_snapshot!(run(&scene, "old/ new/ --name-only").stderr, @"warning: new is an unpacked sdist, and a .gitignore leaves out demo/_version.py and 1 more; give the archive to compare every file");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_be_read_gets_a_hint_for_local_files() {
    use std::os::unix::fs::PermissionsExt;

    let scene = twins();
    scene.write("new/demo/a.py", "b = 1\n");
    let path = scene.path("new/demo/a.py");
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o000)).unwrap();
    // Root reads any file until it gives up its capabilities.
    let prefix = if std::fs::read(&path).is_ok() { "setpriv --bounding-set -all" } else { "" };
    let outcome = Outcome::of(&mut scene.shell(&format!("{prefix} whldiff old/ new/")));
    assert_snapshot!(outcome.stderr, @"error: demo/a.py in new cannot be read: Permission denied (os error 13); check its permissions and that nothing is changing it, or pass over it with --exclude");
    assert_eq!(outcome.code, 2);
}
