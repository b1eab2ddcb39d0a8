//! Changes that could pass unseen: in what is cut short, and in what can't be checked.

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene, whldiff};

fn module(source: impl AsRef<[u8]>) -> WheelBuilder {
    WheelBuilder::demo().file("demo.py", source)
}

#[test]
fn a_module_is_decoded_as_it_declares() {
    let [old, new] =
        [&b"caf\xE9 = 1\n"[..], b""].map(|code| module([b"# coding: latin-1\n", code].concat()));
    let gate = whldiff(&old, &new, &["-q", "--fail-on", "breaking"]);
    assert_eq!(gate, "failed breaking: object-removed:demo.café\nexit 1");
}

#[test]
fn a_long_flat_sum_is_read() {
    let sum = format!("total = {}\n", vec!["a.b(c)[0] * -d.e"; 700].join(" + "));
    let gate =
        whldiff(&module(format!("{sum}x = 1\n")), &module(sum), &["-q", "--fail-on=breaking"]);
    assert_eq!(gate, "failed breaking: object-removed:demo.x\nexit 1");
}

#[test]
fn brackets_that_never_match_are_a_syntax_error() {
    for unit in ["(a,],", "{a,)\n", "f(a,},", "a ** [not lambda];", "lambda a=lambda\n"] {
        let gate =
            whldiff(&module(""), &module(unit.repeat(100_000)), &["-q", "--fail-on=undecided"]);
        assert!(gate.contains("syntax error in a bracket") && gate.ends_with("exit 1"), "{gate}");
    }
}

#[test]
fn long_values_show_where_they_differ() {
    let wheel = |word: &str| {
        let value = format!("{0} {word} {0}", "long ".repeat(300));
        module(format!("VALUE = '{value}'\n")).with_headers(&format!("Summary: {value}\n"))
    };
    let report = whldiff(&wheel("before"), &wheel("after"), &["--sections=metadata,api"]);
    for part in [" before ", " after "] {
        assert_eq!(report.matches(part).count(), 2, "{report}");
    }
    assert_eq!(report.matches('…').count(), 8, "{report}");
}

#[test]
fn a_table_keeps_the_end_of_a_long_specifier() {
    let excluded: String = (0..9).map(|minor| format!("!=3.{minor}.*,")).collect();
    let scene = Scene::empty();
    scene.write("old.whl", module("").bytes());
    let headers = format!("Requires-Python: {excluded}>=2.7\n");
    scene.write("new.whl", module("").with_headers(&headers).bytes());
    scene.write("pairs", "old.whl new.whl\n");
    let table = Outcome::of(scene.command().args(["--batch", "pairs"])).transcript();
    assert!(table.contains("2.7"), "{table}");
}

#[test]
fn a_large_file_leaves_room_for_small_hunks_in_markdown() {
    let large: String = (0..9000).map(|number| format!("line {number}\n")).collect();
    let new = module("small = 1\n").file("a.txt", large).file("b.txt", "x".repeat(64_000));
    let new = new.file("c.txt", "y".repeat(5_000));
    let notes = whldiff(&module(""), &new, &["--format=markdown", "--sections=hunks"]);
    assert!(notes.contains("+small = 1") && notes.contains("+yyy"), "{notes:.500}");
    assert!(notes.contains("Left out: 2 of 4 under Hunks"), "{notes:.500}");
}

#[test]
fn the_verdict_and_the_gates_say_what_was_not_checked() {
    let scene = Scene::new(&module(""), &module("# coding: utf-7\nx = 1\n"));
    for format in ["text", "markdown", "html"] {
        let report = scene.run(&["--review", "--format", format]);
        assert!(
            report.text().contains("Could not check") && !report.text().contains("No new hooks")
        );
    }
    insta::assert_snapshot!(scene.run(&["-q", "--fail-on=undecided"]).transcript(), @"
    warning: demo.py declares the encoding utf-7, which can't be decoded here, so its code was not checked for findings
    failed undecided: unchecked:demo:demo.py
    exit 1
    ");
    let allowed = ["--allow=not-checked:demo.py", "--allow=unreadable-module:demo.py"];
    assert_eq!(scene.run(&[&["-q", "--fail-on=undecided"], &allowed[..]].concat()).code, 0);
    let failed = scene.run(&["-q", "--fail-on=breaking"]);
    failed.assert_trips(&["unchecked:demo:demo.py"]);
}

#[test]
fn a_name_that_may_be_gone_is_undecided() {
    let new = module("from elsewhere import *\n");
    let gate = whldiff(&module("x = 1\n"), &new, &["-q", "--fail-on=undecided"]);
    assert_eq!(gate, "failed undecided: maybe-removed:demo.x\nexit 1");
    let passed = whldiff(&module("x = 1\n"), &new, &["-q", "--fail-on=breaking"]);
    assert!(passed.starts_with("note: the gate passed without judging 1 undecided item in demo"));
    assert_eq!(whldiff(&module("x = 1\n"), &module(""), &["-q", "--fail-on=undecided"]), "");
}

#[test]
fn deep_diffs_utf16_as_text() {
    let wheel = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        let units = std::iter::once(0xFEFF).chain(text.encode_utf16());
        WheelBuilder::demo().file("a.txt", units.flat_map(bytes).collect::<Vec<u8>>())
    };
    let old = wheel("one\ntwo\n", u16::to_le_bytes);
    let converted = WheelBuilder::demo().file("a.txt", "one\nzwö\n");
    for new in [wheel("one\nzwö\n", u16::to_be_bytes), converted] {
        let report = whldiff(&old, &new, &["--deep"]);
        assert!(report.ends_with("UTF-16)\n@@ -1,2 +1,2 @@\n one\n-two\n+zwö\n"), "{report}");
        assert!(whldiff(&old, &new, &[]).contains("binary"));
    }
}

#[test]
fn start_files_and_the_newest_standard_modules_give_findings() {
    let new = module("")
        .file("hook.start", "\u{FEFF}# why\r\n\r\n  demo:run\r\n")
        .file("quiet.start", " # nothing\n")
        .file("folder/other.start", "demo:run\n")
        .file("annotationlib.py", "")
        .file("profiling/__init__.py", "");
    insta::assert_snapshot!(whldiff(&module(""), &new, &["-q", "--fail-on=findings=medium"]), @r"
    failed findings: startup-hook:hook.start
    failed findings: stdlib-shadow:annotationlib
    failed findings: stdlib-shadow:profiling
    exit 1
    ");
}
