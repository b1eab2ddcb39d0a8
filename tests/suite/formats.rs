use insta::assert_snapshot;
use serde_json::json;

use crate::support::builder::WheelBuilder;
use crate::support::corpus::sha256_hex;
use crate::support::git::unpack;
use crate::support::run::{Scene, examples, json, on_paths, whldiff};

#[test]
fn the_example_wheels_hold_their_source_trees() {
    let folder = tempfile::tempdir().unwrap();
    for (version, wheel) in ["1.0.0", "1.1.0"].into_iter().zip(examples()) {
        let tree = wheel.with_file_name(format!("tidewatch-{version}"));
        let rebuilt =
            WheelBuilder::from_tree("tidewatch", version, &tree).write_into(folder.path());
        assert!(unpack(&rebuilt) == unpack(&wheel), "run `cargo run --example build-testdata`");
    }
}

#[test]
fn text() {
    assert_snapshot!(on_paths(&examples(), &[]).transcript());
}

#[test]
fn json_of_the_examples() {
    assert_snapshot!(format!(
        "{:#}",
        on_paths(&examples(), &["--format", "json", "--", "*table.py", "*.bin"]).json()
    ));
}

#[test]
fn json_hashes_both_wheels_and_each_changed_file() {
    let old = WheelBuilder::demo().file("a.py", "old\n");
    let new = old.clone().file("a.py", "new\n");
    let report = json(&old, &new, &[]);
    assert_eq!(report["old"]["sha256"], sha256_hex(&old.bytes()));
    assert_eq!(report["new"]["sha256"], sha256_hex(&new.bytes()));
    assert_eq!(report["files"][0]["old_sha256"], sha256_hex(b"old\n"));
    assert_eq!(report["files"][0]["new_sha256"], sha256_hex(b"new\n"));
}

#[test]
fn a_section_that_was_not_asked_for_is_absent() {
    let old = WheelBuilder::demo().file("a.py", "old\n");
    let new = old.clone().file("a.py", "new\n");
    assert_eq!(json(&old, &new, &["--sections", "files"])["files"][0].get("hunks"), None);
    assert_snapshot!(whldiff(&old, &new, &["--sections", "hunks"]), @"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    a.py CHANGED
    @@ -1 +1 @@
    -old
    +new
    ");
}

#[test]
fn exec_bits_final_newlines_and_carriage_returns_are_visible() {
    let old = WheelBuilder::demo()
        .file("cr.txt", "a\nb\n")
        .file("end.txt", "a\n")
        .file("run.sh", "true\n");
    let new =
        old.clone().file("cr.txt", "a\r\nb\n").file("end.txt", "a").executable("run.sh", "true\n");
    assert_snapshot!(whldiff(&old, &new, &[]), @r"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    Files changed (3)  +2 -2
       1. cr.txt +1 -1 (line endings only)
       2. end.txt +1 -1
       3. run.sh +0 -0 (mode 100644 → 100755)

    cr.txt CHANGED (line endings only)
    @@ -1,2 +1,2 @@
    -a
    +a^M
     b

    end.txt CHANGED
    @@ -1 +1 @@
    -a
    +a
    \ No newline at end of file

    run.sh CHANGED (mode 100644 → 100755)
    (same content)
    ");
    let files = &json(&old, &new, &[])["files"];
    assert_eq!(files[0]["hunks"][0]["lines"], json!(["-a", "+a\r", " b"]));
    assert_eq!(files[1]["hunks"][0]["lines"], json!(["-a", "+a", "\\ No newline at end of file"]));
}

#[test]
fn line_numbers() {
    let old = WheelBuilder::demo().file("a.py", "one\ntwo\nthree\n");
    let new = old.clone().file("a.py", "zero\none\nthree\n");
    assert_snapshot!(whldiff(&old, &new, &["-n", "--sections=hunks"]), @"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    a.py CHANGED
    @@ -1,3 +1,3 @@
            1 +zero
       1    2  one
       2      -two
       3    3  three
    ");
}

#[test]
fn colour_marks_the_changed_words() {
    let old = WheelBuilder::demo().file("a.py", "size = limit(10)\n");
    let new = old.clone().file("a.py", "size = limit(20)\n");
    assert_snapshot!(whldiff(&old, &new, &["--color", "--sections=hunks"]).replace('\x1b', "␛"), @"
    ␛[1mdemo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl␛[0m

    ␛[1ma.py␛[0m ␛[33mCHANGED␛[0m
    ␛[36m@@ -1 +1 @@␛[0m
    ␛[31m-␛[0m␛[31msize = limit(␛[0m␛[7m␛[31m10␛[0m␛[31m)␛[0m
    ␛[32m+␛[0m␛[32msize = limit(␛[0m␛[7m␛[32m20␛[0m␛[32m)␛[0m
    ");
}

#[test]
fn markup_stays_text_in_html() {
    let old = WheelBuilder::demo();
    let new = old.clone().file("<img src=x>.py", "</td><script>alert(1)</script>\n");
    let page = Scene::new(&old, &new).run(&["--format", "html"]).text().to_owned();
    assert!(!page.contains("<img src=x") && !page.contains("<script>alert"));
    assert!(page.contains("&#60;img src=x&#62;.py") && page.contains("alert"));
}

#[test]
fn output_is_the_same_at_any_thread_count() {
    let with_files = |salt: usize| {
        (0..200).fold(WheelBuilder::demo(), |wheel, n| {
            wheel.file(
                &format!("dir{}/{n}.py", salt * (n % 2)),
                format!("{}end = {}\n", "x = 1\n".repeat(n), salt * n),
            )
        })
    };
    let scene = Scene::new(&with_files(1), &with_files(2));
    for format in ["text", "json", "html", "patch"] {
        let run = |jobs| scene.run(&["--format", format, "-j", jobs]).stdout;
        assert!(run("1") == run("7"), "{format}");
    }
}
