//! What a newcomer types either works, or is answered with a command that does.

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

/// A checkout of `demo` with a lock, beside three releases.
fn project() -> Scene {
    let scene = Scene::empty();
    for version in ["1.0", "2.0", "3.0"] {
        let code = format!("x = {version}\n");
        let wheel = WheelBuilder::new("demo", version).file("demo/__init__.py", &code);
        wheel.file("demo/it's new.py", &code).write_into(&scene.path(".wheels"));
    }
    scene.write("pyproject.toml", "[project]\nname = 'demo'\nversion = '4.0'\n");
    scene.write("src/demo/__init__.py", "x = 4\n");
    scene.write("app.py", "import demo\n");
    scene.write("requirements.txt", "demo==1.0\n");
    scene
}

fn run(scene: &Scene, line: &str) -> Outcome {
    let settings = [("PIP_NO_INDEX", "1"), ("PIP_FIND_LINKS", ".wheels")];
    Outcome::of(scene.shell(&format!("whldiff {line}")).envs(settings))
}

#[test]
fn a_slip_with_one_meaning_works() {
    let scene = project();
    for (slip, meant) in [
        ("demo --json", "demo --format json"),
        ("demo --html", "demo --format html"),
        ("demo --csv", "demo --format csv"),
        ("demo --markdown", "demo --format markdown"),
        ("demo --format md", "demo --format markdown"),
        ("demo --format=JSON", "demo --format json"),
        ("demo --changelog", "demo --notes"),
        ("demo 1.0 latest", "demo 1.0 3.0"),
        ("demo latest", "demo"),
        ("demo==1.0 2.0", "demo 1.0 2.0"),
        ("demo@1.0 demo@latest", "demo 1.0 3.0"),
        ("demo=1.0 v2.0", "demo 1.0 2.0"),
        ("demo 1.0 .", "demo==1.0 ."),
        ("demo latest .", "demo==3.0 ."),
        ("--history demo 1.0 2.0", "--history demo 1.0..2.0"),
        ("--history demo 2.0", "--history demo 2.0.."),
        ("--history demo 2.0..latest", "--history demo 2.0.."),
    ] {
        let [got, expected] = [slip, meant].map(|line| run(&scene, line));
        assert_eq!((got.code, got.text()), (0, expected.text()), "{slip}: {}", got.stderr);
    }
}

#[test]
fn another_slip_gets_a_command_that_can_be_pasted() {
    let scene = project();
    for (slip, meant) in [
        ("demo 1.0 2.0 demo/__init__.py", "demo 1.0 2.0 -- demo/__init__.py"),
        ("-wU 1 demo 1.0 '*.py' -- a", "demo 1.0 -wU 1 -- '*.py' a"),
        ("demo \"demo/it's new.py\" --stat", r"demo --stat -- 'demo/it'\''s new.py'"),
        ("--exclude demo demo 1.0 2.0 demo", "demo 1.0 2.0 --exclude demo -- demo"),
        ("demo 1.0 src/", "demo 1.0 ./src/"),
        ("demo .", "demo latest ."),
        ("demo 1.0..2.0 --notes", "--history demo 1.0..2.0 --notes"),
        ("demo 1.0..2.0 --notes", "demo 1.0 2.0 --notes"),
        ("diff demo 1.0 2.0", "demo 1.0 2.0"),
        ("history demo", "--history demo"),
        ("demo --html page.html", "demo -o page.html --format=html"),
        ("./requirements.txt", "--outdated ./requirements.txt"),
        ("--outdated pyproject.toml", "--outdated ."),
        ("--outdated=app.py", "--outdated --used-by app.py"),
        ("--outdated src", "--outdated --used-by src"),
        ("--outdated demo", "--history demo"),
    ] {
        run(&scene, slip).assert_ends(2, &format!("`whldiff {meant}`"));
        let pasted = run(&scene, meant);
        assert_eq!(pasted.code, 0, "{meant}: {}", pasted.stderr);
    }
}

#[test]
fn a_mistyped_version_or_a_third_wheel_is_not_taken_for_a_path() {
    let scene = project();
    for slip in ["demo 1.0 lates", "demo 1.0 2.x", "demo 1.0 2.0 3.0", ".wheels/*.whl"] {
        let outcome = run(&scene, slip);
        assert!(outcome.code == 2 && !outcome.stderr.contains(" -- "), "{}", outcome.stderr);
    }
}

#[test]
fn folders_named_like_releases_stay_folders() {
    let scene = Scene::empty();
    for (old, new) in [("old", "latest"), ("demo@1", "demo@2")] {
        scene.write(&format!("{old}/a.py"), "x = 1\n");
        scene.write(&format!("{new}/a.py"), "x = 2\n");
        run(&scene, &format!("{old} {new}")).assert_ends(0, "+x = 2");
    }
}

#[test]
fn a_file_that_is_no_lock_is_not_up_to_date() {
    let scene = project();
    scene.write("README.md", "# demo\n");
    run(&scene, "--outdated README.md").assert_ends(2, "README.md pins no package");
}

#[test]
fn a_corrected_command_holds_no_credentials() {
    let scene = project();
    for (slip, shown) in [
        ("demo a/b -i http://me:secret@127.0.0.1/simple", "demo -i URL -- a/b"),
        ("demo a/b -ihttp://127.0.0.1/?key=secret", "demo -iURL -- a/b"),
        ("demo a/b --index-url=http://127.0.0.1/secret/simple", "demo --index-url=URL -- a/b"),
        ("http://secret@127.0.0.1/a.whl b.whl a/b", "URL b.whl -- a/b"),
        ("me:secret@127.0.0.1", "is no project's name"),
    ] {
        let outcome = run(&scene, slip);
        outcome.assert_ends(2, shown);
        assert!(!outcome.stderr.contains("secret"), "{}", outcome.stderr);
    }
}

#[test]
fn a_stray_word_may_be_a_report_to_write_or_more_of_the_users_code() {
    let scene = project();
    scene.write("other.py", "import demo\n");
    for (slip, meant) in [
        ("demo 1.0 2.0 report.html", "-o report.html"),
        ("demo 1.0 2.0 --notes notes.md", "-o notes.md"),
        ("demo 1.0 2.0 --used-by app.py other.py", "--used-by other.py"),
        ("demo 1.0 2.0 app.py", "--used-by app.py"),
    ] {
        run(&scene, slip).assert_ends(2, meant);
    }
}
