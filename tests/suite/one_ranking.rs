//! Every format tells things in one order, and counts them alike.

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

fn release(version: &str, files: &[(&str, &str)]) -> WheelBuilder {
    let wheel = WheelBuilder::new("demo", version);
    files.iter().fold(wheel, |wheel, (path, text)| wheel.file(path, text))
}

/// A run on the releases of `demo`, or on two locks of it, with `app.py` as a user.
fn runner(wheels: [WheelBuilder; 2], user: &str) -> impl Fn(&str) -> String + use<> {
    let scene = Scene::empty();
    for wheel in wheels {
        wheel.write_into(&scene.path("wheels"));
    }
    scene.write("app.py", user);
    scene.write("old.txt", "demo==1.0\n");
    scene.write("new.txt", "demo==1.1\n");
    move |flags| {
        let flags = format!("{flags} --no-index -f wheels");
        Outcome::of(scene.command().args(flags.split(' '))).text().to_owned()
    }
}

#[track_caller]
fn assert_in_order(text: &str, phrases: &[&str]) {
    let mut rest = text;
    for phrase in phrases {
        rest = rest.split_once(phrase).unwrap_or_else(|| panic!("no {phrase:?} next in {text}")).1;
    }
}

const AGED: &str =
    "import warnings\ndef aging():\n    warnings.warn('aging is deprecated', DeprecationWarning)\n";

#[test]
fn the_verdict_topics_reasons_annotations_and_table_agree_on_the_order() {
    let old = [("demo/__init__.py", "def gone(): ...\ndef aging(): ...\n"), ("demo/py.typed", "")];
    let new =
        [("demo/__init__.py", &*format!("import demo.lost\n{AGED}")), ("demo.pth", "import os\n")];
    let run = runner(
        [release("1.0", &old), release("1.1", &new)],
        "import demo\nHOOK = 'demo.gone'\ndemo.aging()\n",
    );
    let text = run("demo 1.0 1.1 --verdict --used-by app.py").replace('\n', " ");
    let verdict =
        ["This wheel", "Read the findings", "Newly deprecated", "Breaking changes", "Regression:"];
    let topics =
        [" Broken in this", " High-risk", " Deprecated in your", " Breaking ", " Regressions "];
    assert_in_order(&text, &[verdict, topics].concat());

    let lock = "--lock old.txt new.txt --used-by app.py --fail-on=regressions,findings,breaking,uses=may-break";
    let reasons = ["demo.lost", "demo.pth", "app.py:2", "Removed", "py.typed"];
    let notes = [
        "Notes",
        "demo.lost",
        "1 high finding",
        "deprecates 1 line",
        "1 breaking change",
        "py.typed",
    ];
    let text = run(lock);
    let (lead, table) = text.split_once("To accept").unwrap();
    assert_in_order(lead, &reasons);
    assert_in_order(table, &notes);
    assert_in_order(run(&format!("{lock} --format=github")).split_once('\n').unwrap().1, &reasons);
}

#[test]
fn a_rename_is_one_break_in_prose_table_and_plot_and_the_gate_says_why_it_has_two() {
    let source = |name| format!("def get({name}): ...\n");
    let wheels = [
        release("1.0", &[("demo/__init__.py", &source("url")), ("demo/a/b/c.py", "LIMIT = 1\n")]),
        release("1.1", &[("demo/__init__.py", &source("address")), ("demo/a/b/c.py", "")]),
    ];
    let run = runner(wheels, "");
    assert_in_order(
        &run("demo 1.0 1.1 --format=markdown --fail-on=breaking"),
        &["on 3 items (a rename counts as a", "API: 1 breaking. Less prominent: 1 breaking."],
    );
    assert_in_order(
        &run("--history demo --format=html"),
        &["1.1: 1, and 1 less prominent", "1 breaking change, 1 less prominent break"],
    );
    assert_in_order(&run("--history demo --rows=releases"), &[r#""breaking":3,"#]);
}

#[test]
fn a_line_with_two_effects_counts_under_the_worse() {
    let old = release("1.0", &[("demo/__init__.py", "def gone(): ...\ndef aging(): ...\n")]);
    let new = release("1.1", &[("demo/__init__.py", AGED)]);
    let run = runner([old, new], "import demo\ndemo.gone(demo.aging())\ndemo.aging()\n");
    assert_in_order(
        &run("demo 1.0 1.1 --used-by app.py --format=html"),
        &["Newly deprecated: 1 line.", "Deprecated in your code", ">1 line, and 1 counted above<"],
    );
}
