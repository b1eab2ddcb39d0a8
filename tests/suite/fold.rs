use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use crate::support::builder::WheelBuilder;
use crate::support::run::{examples, json, on_paths, whldiff};
use crate::support::{corpus, seeded};

/// Ten files that each change in this way.
fn ten_files(old: &str, new: &str) -> [WheelBuilder; 2] {
    [old, new].map(|text| {
        (0..10).fold(WheelBuilder::demo(), |wheel, n| wheel.file(&format!("{n}.py"), text))
    })
}

fn lines_left(report: &Value, counts: impl Fn(&Value) -> bool) -> u64 {
    let count = |file: &Value, field| file[field].as_u64().unwrap();
    let files = report["files"].as_array().unwrap().iter().filter(|file| counts(file));
    files
        .map(|file| {
            count(file, "additions") + count(file, "deletions") - count(file, "folded_lines")
        })
        .sum()
}

#[test]
fn the_examples_folded() {
    assert_snapshot!(on_paths(&examples(), &["--fold", "-n"]).transcript());
}

#[test]
fn what_folds_and_what_never_does() {
    let cases = [
        ("x: str\n", "x: builtins.str\n", true),
        ("\tpass\n", "    pass\n", true),
        ("a\r\nb\r\n", "a\nb\n", true),
        ("x\n", "import os\nx\n", true),
        ("x\n", "import os; os.remove(x)\nx\n", false),
        ("x\n", "delete_all()\nx\n", false),
        ("x: str\n", "x: Optional[str]\n", false),
        ("    check()\n", "        check()\n", false),
        ("x\n", "x", true),
        ("no Python\n", "no Python", false),
        ("x = 1\n", "x = -1\n", false),
        ("size = 2024\n", "size = 2039\n", false),
        ("verify = True\n", "verify = False\n", false),
        ("        y()\n", "\ty()\n", false),
        ("timeout = 30\n", "timeout = 60\n", false),
        ("# (c) 2023 Demo\n", "# (c) 2024 Demo\n", true),
        (
            "# one two three four\n# five six seven\n",
            "# one two three\n# four five six seven\n",
            false,
        ),
    ];
    for (old_text, new_text, folds) in cases {
        let [old, new] = ten_files(old_text, new_text);
        assert_eq!(
            lines_left(&json(&old, &new, &["--fold"]), |_| true) == 0,
            folds,
            "{new_text:?}"
        );
    }
    let [old, new] = ten_files("a = old\n", "a = new\n").map(|wheel| wheel.without("9.py"));
    assert_eq!(lines_left(&json(&old, &new, &["--fold"]), |_| true), 18, "nine times is too few");
}

#[test]
fn a_number_that_only_looks_like_the_version_is_shown() {
    let wheel = |version: &str| {
        WheelBuilder::new("demo", version)
            .file("a.py", format!("__version__ = '{version}'\ntimeout = {version}\n"))
    };
    assert_snapshot!(whldiff(&wheel("1.5"), &wheel("2.0"), &["--fold", "--", "a.py"]), @"
    demo 1.5__py3-none-any.whl → 2.0__py3-none-any.whl

    Rewrites (1)  2 of 4 changed lines folded, 2 left to read
       1. version: 1.5 → 2.0  (1 line in 1 file)
          a.py:1
          - __version__ = '1.5'
          + __version__ = '2.0'

    Files changed (1)  +2 -2
       1. a.py +2 -2 (2 left to read)

    a.py CHANGED (2 left to read)
    @@ -1,2 +1,2 @@
    ~__version__ = '2.0'
    -timeout = 1.5
    +timeout = 2.0
    ");
}

#[test]
fn a_patch_refuses_to_fold() {
    assert_eq!(on_paths(&examples(), &["--fold", "--format=patch"]).code, 2);
}

/// Whether applying rewrites at some places of `old` gives `new`.
fn replays(old: &str, new: &str, rewrites: &[(&str, &str)]) -> bool {
    let (mut pending, mut seen) = (vec![(0, 0)], std::collections::HashSet::new());
    while let Some((from, to)) = pending.pop() {
        let (old, new) = (&old.as_bytes()[from..], &new.as_bytes()[to..]);
        if old == new {
            return true;
        }
        let applicable = rewrites
            .iter()
            .filter(|(a, b)| old.starts_with(a.as_bytes()) && new.starts_with(b.as_bytes()));
        let steps = applicable
            .map(|(a, b)| (a.len(), b.len()))
            .chain((old.first() == new.first()).then_some((1, 1)));
        pending.extend(steps.map(|(a, b)| (from + a, to + b)).filter(|&place| seen.insert(place)));
    }
    false
}

/// Checks every folded line of a report against its rewrites, and says how many there were.
fn replay_all(report: &Value) -> usize {
    let listed =
        || report["rewrites"].as_array().unwrap().iter().chain(report["noise"].as_array().unwrap());
    let rewrites: Vec<_> = listed()
        .filter_map(|rewrite| rewrite["old"].as_str().zip(rewrite["new"].as_str()))
        .collect();
    let is_whole_line = |side: &str, line: &str| {
        listed().any(|rewrite| rewrite["kind"] == "line" && rewrite[side] == line.trim_end())
    };
    let files = report["files"].as_array().unwrap().iter().filter(|file| file["kind"] != "record");
    let (mut replayed, mut unexplained) = (0, Vec::new());
    for hunk in files.flat_map(|file| file["hunks"].as_array().unwrap()) {
        let folded = || {
            hunk["folded"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|at| hunk["lines"][at.as_u64().unwrap() as usize].as_str().unwrap())
        };
        let [old, new] = ['-', '+'].map(|sign| {
            folded()
                .filter_map(|line| line.strip_prefix(sign))
                .map(|line| format!("{line}\n"))
                .collect::<Vec<_>>()
        });
        let is_old_replayed = |line: &&String| {
            is_whole_line("old", line) || new.iter().any(|new| replays(line, new, &rewrites))
        };
        let is_new_replayed = |line: &&String| {
            is_whole_line("new", line) || old.iter().any(|old| replays(old, line, &rewrites))
        };
        unexplained.extend(old.iter().filter(|line| !is_old_replayed(line)).cloned());
        unexplained.extend(new.iter().filter(|line| !is_new_replayed(line)).cloned());
        replayed += old.iter().filter(is_old_replayed).count();
    }
    // The tests of the definitions hold these kinds to Python's own trees.
    let by_syntax = listed().filter(|it| it["kind"] == "layout" || it["kind"] == "moved");
    let by_syntax: u64 = by_syntax.map(|it| it["count"].as_u64().unwrap()).sum();
    assert!(unexplained.len() as u64 <= by_syntax, "{unexplained:?}");
    replayed
}

/// Lines of tokens that each hold the name `legacy`.
fn code() -> impl Strategy<Value = Vec<Vec<&'static str>>> {
    let token = select(&["legacy", "x", "value", "1", "=", ",", ".", "(", ")", "not", "'s'"][..]);
    let line = (prop::collection::vec(token, 1..8), any::<Index>()).prop_map(|(mut line, at)| {
        line.insert(at.index(line.len()), "legacy");
        line
    });
    prop::collection::vec(line, 60..120)
}

fn wheel_of(lines: &[Vec<&str>], name: &str) -> WheelBuilder {
    let text = |lines: &[Vec<&str>]| {
        lines.iter().map(|line| line.join(" ").replace("legacy", name) + "\n").collect::<String>()
    };
    lines
        .chunks(25)
        .enumerate()
        .fold(WheelBuilder::demo(), |wheel, (n, lines)| wheel.file(&format!("{n}.py"), text(lines)))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_change_planted_in_a_mass_rename_is_shown(
        old in code(), line: Index, token: Index, plant in select(&["planted", "", "+", "2", "legacy planted"][..]),
        name in select(&["modern", "pkg.legacy"][..]),
    ) {
        let mut new = old.clone();
        let line = line.get_mut(&mut new);
        *token.get_mut(line) = plant;
        let planted = format!("\n+{}\n", line.join(" ").replace("legacy", name));
        let output = whldiff(&wheel_of(&old, "legacy"), &wheel_of(&new, name), &["--fold", "--sections=hunks"]);
        prop_assert!(output.contains(&planted) && output.contains("\n~"), "{planted}{output}");
    }

    #[test]
    fn the_rewrites_turn_each_folded_line_into_the_new_one(
        old in code(), changes in prop::collection::vec(any::<(Index, Index)>(), 0..40),
        name in select(&["modern", "pkg.legacy", "legacy.v2", "a b"][..]),
    ) {
        let mut new = old.clone();
        changes.into_iter().for_each(|(line, token)| *token.get_mut(&mut line.get_mut(&mut new)[..]) = "other");
        prop_assert!(replay_all(&json(&wheel_of(&old, "legacy"), &wheel_of(&new, name), &["--fold"])) >= 10);
    }
}

fn folded(id: &str) -> Value {
    on_paths(&corpus::pair(id), &["--fold", "--format=json"]).json()
}

#[test]
#[ignore = "downloads wheels"]
fn generated_releases_fold_to_a_few_lines() {
    for (id, most) in [
        ("nomad-alpha", 20),
        ("spotinst-alpha", 60),
        ("scaleway", 1400),
        ("nomad", 1700),
        ("spotinst", 3800),
    ] {
        let report = folded(id);
        let left = lines_left(&report, |file| file["status"] == "modified");
        println!("{id}: {left} lines left, {} replayed", replay_all(&report));
        assert!(left <= most);
    }
}

#[test]
#[ignore = "downloads wheels"]
fn the_real_change_stands_out_in_scaleway() {
    let outcome = on_paths(&corpus::pair("scaleway"), &["--fold"]);
    assert!(outcome.text().contains("\n   1. builtins → _builtins  (41"));
    let (_, file) =
        outcome.text().split_once("\npulumiverse_scaleway/get_lb_acls.py CHANGED").unwrap();
    assert!(
        file.split("\n\n")
            .next()
            .unwrap()
            .contains("\n+    def zone(self) -> Optional[_builtins.str]:")
    );
}

#[test]
#[ignore = "downloads wheels"]
fn files_that_only_change_line_endings_fold() {
    let report = folded("pip-crlf");
    let is_crlf = |file: &Value| file["line_endings_only"] == true;
    assert_eq!(
        report["files"].as_array().unwrap().iter().filter(|file| is_crlf(file)).count(),
        230
    );
    assert_eq!(lines_left(&report, is_crlf), 0);
}

#[test]
fn a_bound_that_equals_the_version_is_shown() {
    let wheel = |version: &str| {
        WheelBuilder::new("demo", version)
            .with_headers(&format!("Requires-Dist: other>={version}\n"))
    };
    assert!(
        whldiff(&wheel("1.0.0"), &wheel("1.1.0"), &["--fold"])
            .contains("\n+Requires-Dist: other>=1.1.0\n")
    );
}

#[test]
fn an_import_whose_ending_changed_is_no_new_line() {
    let [old, new] = ten_files("import os\n", "import os\r\n");
    assert_eq!(json(&old, &new, &["--fold"])["rewrites"], serde_json::json!([]));
}

#[test]
fn half_of_a_replacement_does_not_fold() {
    let [old, new] = ten_files("import os\nx\n", "x\n");
    let output = whldiff(
        &old.file("z.py", "import os\n"),
        &new.file("z.py", "import evil as os\n"),
        &["--fold"],
    );
    assert!(output.ends_with("\n-import os\n+import evil as os\n"), "{output}");
}
