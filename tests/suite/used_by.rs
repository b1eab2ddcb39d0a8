//! `--used-by` from end to end: the answer, its formats and its gate.

use serde_json::{Value, json};

use crate::support::builder::WheelBuilder;
use crate::support::corpus;
use crate::support::run::{self, Outcome, Scene};

const OLD: &str = r#"
import warnings

def kept(): ...
def aging(): ...
def fetch(url, verify=True): ...
def compare(a, b):
    warnings.warn("'compare' is deprecated. Use 'hmac.compare_digest' instead.", DeprecationWarning)
"#;

const NEW: &str = r#"
import warnings

def kept(): ...
def aging():
    warnings.warn("'aging' is deprecated. Use 'kept' instead.", DeprecationWarning)
def fetch(url): ...
"#;

/// One line of each effect, with the mildest first.
const AFFECTED: &str = "\
import demo
demo.aging()
HANDLER = 'demo.compare'
demo.fetch('x', verify=False)
from demo import compare
";

const WORKING: &str = "import demo\ndemo.kept()\n";
const USES: [&str; 3] = ["--used-by", "app", "--sections=uses"];

fn releases() -> [WheelBuilder; 2] {
    [("1.0", OLD), ("2.0", NEW)].map(|(version, source)| {
        WheelBuilder::new("demo", version).file("demo/__init__.py", source)
    })
}

fn scene(user: &str) -> Scene {
    let [old, new] = releases();
    let scene = Scene::new(&old, &new);
    scene.write("app/main.py", user);
    scene
}

fn with(scene: &Scene, flags: &[&str]) -> Outcome {
    scene.run(&[&USES, flags].concat())
}

#[track_caller]
fn assert_says(outcome: &Outcome, code: i32, phrases: &[&str]) {
    let said = outcome.transcript();
    assert_eq!(outcome.code, code, "{said}");
    let mut rest = &*said;
    for phrase in phrases {
        let Some((_, later)) = rest.split_once(phrase) else {
            panic!("no {phrase:?} next in {said}")
        };
        rest = later;
    }
}

#[test]
fn breaks_come_first_and_deprecations_last() {
    let scene = scene(AFFECTED);
    scene.write("app/other.py", "from demo import compare\n");
    insta::assert_snapshot!(with(&scene, &[]).transcript());
}

#[test]
fn the_answer_leads_a_verdict_that_has_other_breaks() {
    let outcome = scene(WORKING).run(&["--used-by", "app", "--verdict"]);
    assert_says(&outcome, 0, &["\n\nNo break in ", " in 1 file. Breaking changes in a major"]);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn json_and_rows_give_each_use() {
    let scene = scene("from demo import compare\n");
    let report = with(&scene, &["--format=json"]).json();
    let expected = json!({
        "id": "use:app/main.py:demo.compare",
        "effect": "breaks",
        "user": null,
        "path": "app/main.py",
        "line": 1,
        "column": 18,
        "object": "demo.compare",
        "message": "`demo.compare` was removed.",
        "advice": "Use 'hmac.compare_digest' instead.",
    });
    assert_eq!(report["uses"], json!([expected]));
    assert_eq!(
        report["use_summary"],
        json!({"uses": 1, "files": 1, "unread": [], "conflicts": []})
    );

    let row = scene.run(&["--used-by", "app", "--rows", "uses"]).json();
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&row[name], value, "{name}");
    }
    assert_eq!(scene.run(&["--used-by", "app", "--rows", "releases"]).json()["broken_uses"], 1);
    assert_eq!(scene.run(&["--rows", "releases"]).json()["broken_uses"], Value::Null);
    let without = scene.run(&["--review", "--format=json"]).json();
    assert!(without.get("uses").is_none() && without.get("use_summary").is_none());
}

#[test]
fn asking_for_uses_needs_a_user() {
    for flag in ["--sections=uses", "--rows=uses", "--fail-on=uses", "--fail-on=uses=may-break"] {
        assert_says(&scene("").run(&[flag]), 2, &["error: ", "--used-by"]);
    }
}

#[test]
fn the_gate_has_two_levels_and_takes_ids() {
    let gate =
        |user, flags: &[&str]| scene(user).run(&[&["--used-by", "app", "-q"], flags].concat());
    let (broken, doubtful) = ("from demo import compare\n", "import demo\nX = 'demo.compare'\n");
    let id = "use:app/main.py:demo.compare";
    assert_says(&gate(broken, &["--fail-on=uses"]), 1, &["failed uses: ", id]);
    assert_eq!(gate(broken, &["--fail-on=uses", "--allow", id]).transcript(), "");
    assert_eq!(gate(doubtful, &["--fail-on=uses"]).transcript(), "");
    assert_says(&gate(doubtful, &["--fail-on=uses=may-break"]), 1, &["failed uses=may-break"]);
}

#[test]
fn no_use_at_all_is_a_warning() {
    let outcome = with(&scene("import os\n"), &["--fail-on=uses"]);
    let phrases = ["No use of ", "warning: no use of demo", "passed without seeing any use"];
    assert_says(&outcome, 0, &phrases);
}

#[test]
fn a_file_that_does_not_parse_is_named_and_unchecked() {
    let scene = scene(WORKING);
    scene.write("app/bad.py", "import demo\ndef (:\n");
    let failed = with(&scene, &["--fail-on=uses"]);
    assert_says(&failed, 1, &["Could not read 1 file", "warning: app/bad.py"]);
    assert_eq!(failed.stderr.matches("warning: ").count(), 1);
    let undecided = scene.run(&["--used-by", "app", "-q", "--fail-on=undecided"]);
    assert_says(&undecided, 1, &["failed undecided: ", "app/bad.py"]);
}

#[test]
fn the_page_shows_the_line_and_links_to_the_diff() {
    let page = scene("from demo import compare\n").run(&["--used-by", "app", "--format=html"]);
    let link = "<a href=\"#file-1\" data-line=\"-L7\">";
    let phrases =
        ["1 line of your code breaks.", link, "app/main.py:1", ">from demo import compare<"];
    assert_says(&page, 0, &phrases);
}

#[test]
fn a_users_text_stays_text() {
    let scene = scene("");
    scene.write("app/<b>`@x\x1b[2J.py", "from demo import compare  # </pre><script>\x1b\n");
    assert_says(&with(&scene, &[]), 0, &["\n      app/<b>`@x^[[2J.py:1  "]);
    assert_says(&with(&scene, &["--format=markdown"]), 0, &["\n  - `app/<b>'@x^[[2J.py:1`\n"]);
    let page = with(&scene, &["--format=html"]);
    assert_says(&page, 0, &["&#60;b&#62;`@x^[[2J.py:1", "&#60;/pre&#62;&#60;script&#62;^["]);
    assert!(!page.stdout.contains(&0x1b));
}

/// `demo` moves, `plugin` stays and needs the old one, and `unused` has the more breaking changes.
fn lock(user: &str, flags: &[&str]) -> Outcome {
    let scene = Scene::empty();
    let others = [
        WheelBuilder::new("plugin", "0.5")
            .with_headers("Requires-Dist: demo<2\n")
            .file("plugin/__init__.py", "from demo import compare\n"),
        WheelBuilder::new("unused", "1.0").file("unused.py", "a = b = c = d = 1\n"),
        WheelBuilder::new("unused", "2.0").file("unused.py", ""),
        WheelBuilder::new("gone", "1.0").file("gone.py", ""),
    ];
    for wheel in releases().iter().chain(&others) {
        wheel.with_record().write_into(&scene.path("wheels"));
    }
    scene.write("old.txt", "demo==1.0\nplugin==0.5\nunused==1.0\ngone==1.0\n");
    scene.write("new.txt", "demo==2.0\nplugin==0.5\nunused==2.0\n");
    scene.write("app/main.py", user);
    let common = ["--lock", "old.txt", "new.txt", "--no-index", "-f", "wheels", "--used-by", "app"];
    Outcome::of(scene.command().args(common).args(flags))
}

#[test]
fn a_lock_opens_with_the_broken_lines() {
    insta::assert_snapshot!(
        lock(&format!("{AFFECTED}import plugin\n"), &["--dependents"]).transcript()
    );
}

#[test]
fn a_lock_is_ordered_by_the_answer_in_markdown_and_the_page() {
    let answer = "2 lines of your code break, and 1 more may";
    let markdown = ["## ", answer, "- `app/main.py:4`", "| `demo` |", "(removed), `unused`"];
    assert_says(&lock(AFFECTED, &["--format=markdown"]), 0, &markdown);
    let rows = ["danger\"><th scope=\"row\">demo<", "\">unused</a></p>"];
    assert_says(
        &lock(AFFECTED, &["--format=html"]),
        0,
        &[answer, "app/main.py:4", rows[0], rows[1]],
    );
}

#[test]
fn a_lock_warns_only_if_no_package_is_used() {
    let used = lock(WORKING, &["--fail-on=uses"]);
    assert_says(&used, 0, &["No break in "]);
    assert_eq!(used.stderr, "");
    assert_says(&lock("import os\n", &[]), 0, &["warning: no use of any updated package"]);
}

#[test]
fn a_dependent_that_cannot_be_fetched_is_named() {
    let scene = Scene::empty();
    for wheel in releases() {
        wheel.write_into(&scene.path("wheels"));
    }
    scene.write("old.txt", "demo==1.0\nlost==1.0\n");
    scene.write("new.txt", "demo==2.0\nlost==1.0\n");
    let flags = "--lock old.txt new.txt --no-index -f wheels --dependents --format=markdown";
    let outcome = Outcome::of(scene.command().args(flags.split(' ')));
    assert_says(&outcome, 0, &["Could not fully read 1 dependent.", "- `lost 1.0 "]);
    assert!(!outcome.stderr.contains("--used-by"), "{}", outcome.stderr);
}

#[test]
#[ignore = "downloads real wheels"]
fn known_breaks_are_found_at_their_lines_and_working_users_have_none() {
    let mut wrong = Vec::new();
    for row in include_str!("../../testdata/users.tsv").lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let [target, old, new, user, place, name, old_hash, new_hash, user_hash] = cells[..] else {
            panic!("not a row: {row}");
        };
        let wheels = [corpus::wheel(old, target, old_hash), corpus::wheel(new, target, new_hash)];
        let user_wheel = corpus::wheel(user, "any", user_hash);
        let flags = ["--used-by", user_wheel.to_str().unwrap(), "--sections=uses", "--format=json"];
        let report = run::on_paths(&wheels, &flags).json();
        let uses = report["uses"].as_array().unwrap();
        let breaks: Vec<&Value> = uses.iter().filter(|used| used["effect"] == "breaks").collect();
        let is_known = |used: &&Value| {
            format!("{}:{}", used["path"].as_str().unwrap(), used["line"]) == place
                && used["message"].as_str().unwrap().contains(name)
        };
        let is_right = match place {
            "-" => breaks.is_empty() && report["use_summary"]["uses"] != 0,
            _ => breaks.iter().any(is_known),
        };
        if !is_right {
            wrong.push(format!("{user} with {new}: {}", json!(breaks)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
