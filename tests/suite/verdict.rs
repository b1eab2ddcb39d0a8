//! What the review says first, and what it keeps for later.

use insta::assert_snapshot;
use serde_json::json;

use crate::api_rules::package;
use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene, json, whldiff};

const OLD: &str = "import warnings
__all__ = ['fetch', 'same', 'parse']
def fetch(url: str, retries=0): ...
def same(a, b):
    warnings.warn('Use hmac.compare_digest instead.', DeprecationWarning)
def parse(text): ...
#> vendor/six.py
LIMIT = 1";
const NEW: &str = "__all__ = ['fetch', 'parse']
def fetch(url: bytes): ...
def parse(text): ...
#> vendor/six.py
";

fn releases() -> (WheelBuilder, WheelBuilder) {
    let old = package(OLD).with_headers(
        "Requires-Python: >=2.7,!=3.0.*,!=3.1.*,!=3.2.*\nLicense: MIT\nAuthor: Team\n\
         Requires-Dist: a; os_name == 'nt'\nRequires-Dist: a; os_name == 'java'\n",
    );
    let new = package(NEW)
        .with_version("2.0")
        .with_headers(
            "Requires-Python: >=3.9\nClassifier: License :: OSI Approved :: MIT License\n\
             Author: Another team\nRequires-Dist: a; os_name == 'nt' or os_name == 'java'\n\
             Requires-Dist: b; extra == 'x'\n",
        )
        .file("demo/CHANGES.md", "## 2.0\n\n- Ask @team, see ```<b>\x1b[2J\n\n## 1.0\n\n- First\n");
    (old, new)
}

#[test]
fn prominent_breaks_come_first_and_the_rest_is_kept_for_later() {
    let (old, new) = releases();
    assert_snapshot!(whldiff(&old, &new, &["--verdict"]));
}

#[test]
fn markdown_closes_the_rest_and_fences_the_changelog() {
    let (old, new) = releases();
    assert_snapshot!(whldiff(&old, &new, &["--verdict", "--format=markdown"]));
}

#[test]
fn json_keeps_the_rows_that_prose_passes_over() {
    let (old, new) = releases();
    let report = json(&old, &new, &["--verdict"]);
    let rows = |name: &str| report["metadata"][name].as_array().unwrap().len();
    assert_eq!((rows("fields"), rows("dependencies")), (4, 3));
    let text = "## 2.0\n\n- Ask @team, see ```<b>\x1b[2J\n";
    assert_eq!(
        report["metadata"]["changelog"],
        json!({"path": "demo/CHANGES.md", "line": 1, "text": text, "omitted_lines": 0})
    );
}

#[test]
fn a_less_prominent_break_is_still_called_one_but_is_not_red() {
    let scene =
        Scene::new(&package("\n#> vendor/six.py\nLIMIT = 1"), &package("\n#> vendor/six.py\n"));
    let [old, new] = scene.wheels();
    scene.write("pairs", format!("{}\t{}", old.display(), new.display()));
    let run = |flag| Outcome::of(scene.command().args(["--batch", "pairs", flag]));
    assert_snapshot!(
        ["--verdict", "--format=markdown"].map(|flag| run(flag).transcript()).join("\n")
    );
    assert!(run("--format=html").text().contains("<tr class=\"warning\">"));
}

#[test]
fn piped_prose_is_wrapped_at_words() {
    let names: Vec<String> = (0..40).map(|number| format!("function_{number}")).collect();
    let source: String = names.iter().map(|name| format!("def {name}(): ...\n")).collect();
    let text = whldiff(&package(&source), &package(""), &["--verdict"]);
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    assert!(names.iter().all(|name| text.contains(&format!("`{name}`"))), "{text}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminals_width_is_followed() {
    let (old, new) = releases();
    let command = "stty cols 50 rows 24; $WHLDIFF --verdict --no-pager --no-color";
    let text = crate::command::on_terminal(&Scene::new(&old, &new), command);
    // The title is not prose.
    assert!(text.lines().skip(1).all(|line| line.chars().count() <= 50), "{text}");
    assert!(text.contains("`retries`"), "{text}");
}
