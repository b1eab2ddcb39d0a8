//! Metadata, Markdown and gates.

use insta::assert_snapshot;
use serde_json::json;

use crate::api_rules::package;
use crate::support::builder::WheelBuilder;
use crate::support::run::{Scene, examples, json, on_paths, whldiff};

fn declaring(headers: &str) -> WheelBuilder {
    WheelBuilder::demo().with_headers(headers)
}

#[test]
fn the_examples_as_markdown() {
    assert_snapshot!(on_paths(&examples(), &["--format=markdown"]).transcript());
}

#[test]
fn the_examples_reviewed() {
    assert_snapshot!(on_paths(&examples(), &["--review", "--", "*/predict.py"]).transcript());
}

#[test]
fn a_respelling_is_no_change() {
    let pairs = [
        ("Requires-Dist: Six_Lib (>=1.5,<2.0)\n", "Requires-Dist: six-lib <2, >=1.5\n"),
        (
            "Requires-Dist: a[Y,x] ; (os_name=='nt') and extra == 'My_Extra'\n",
            "Requires-Dist: a[x,y]; extra==\"my-extra\" and os_name == \"nt\"\n",
        ),
        (
            "Requires-Dist: a; extra == 'x' or extra == 'y'\n",
            "Requires-Dist: a; extra == 'y'\nRequires-Dist: a; extra == 'x'\n",
        ),
        ("Requires-Dist: a (>=1.19.*)\n", "Requires-Dist: a>=1.19.*\n"),
        (
            "Platform: UNKNOWN\nLicense: MIT\nhome-page: x\n",
            "License-Expression: MIT\nHome-Page: x\n",
        ),
        (
            "Keywords: a,b\n  c\nClassifier: A\nClassifier: B\n",
            "Classifier: B\r\nClassifier: A\r\nKeywords: c b a\r\n",
        ),
        (
            "License: one\n        \n        two\nRequires-Dist: a\n\nRequires-Dist: body\n",
            "License: one two\nRequires-Dist: a\n",
        ),
        ("Requires-Python: >=3.8, <4\n", "Requires-Python: <4.0,>=3.8\n"),
    ];
    for (old, new) in pairs {
        let metadata =
            &json(&declaring(old), &declaring(new), &["--sections=metadata"])["metadata"];
        assert_eq!(
            (&metadata["fields"], &metadata["dependencies"]),
            (&json!([]), &json!([])),
            "{old}"
        );
    }
}

#[test]
fn real_metadata_changes_are_listed() {
    let old = declaring("Requires-Dist: a~=1.0\nRequires-Dist: b\nRequires-Dist: c; os_name == 'nt'\nProvides-Extra: old\nLicense: MIT\n")
        .file("{info}/entry_points.txt", "[console_scripts]\nrun = demo:main\ngone = demo:x\n");
    let new = (old.with_tag("cp312-abi3-win32"))
        .with_headers("Requires-Dist: a~=1.0.0\nRequires-Dist: c\nRequires-Dist: d @ https://x.invalid/a;b ; extra == 'new'\nProvides-Extra: new\nLicense: GPL\n")
        .file("{info}/entry_points.txt", "[console_scripts]\r\nrun=demo.cli:main\r\n");
    assert_snapshot!(whldiff(&old, &new, &["--sections=metadata"]), @"
    demo 1.0__py3-none-any.whl → 1.0__cp312-abi3-win32.whl

    Requirements: 1 removed and 2 changed.

    Requirements
      - Changed `a~=1.0` → `a~=1.0.0`
      - Removed `b`
      - Changed `c; os_name == 'nt'` → `c`

    Metadata
      - `License`: `MIT` → `GPL`
      - `Tag`: `py3-none-any` → `cp312-abi3-win32`
      - Entry point `gone` in `console_scripts`: removed `demo:x`
      - Entry point `run` in `console_scripts`: `demo:main` → `demo.cli:main`

    Extras (3 changes)
      - Added the extra `new`
      - Removed the extra `old`
      - Added `d@ https://x.invalid/a;b` (extra `new`)
    ");
}

#[test]
fn a_wheels_text_stays_text_in_markdown() {
    let hostile = "@team #1 [a](http://x.invalid) <img src=x> `tick` | **b** \x1b[2J</details>";
    let old = package("A = 1\ndef f(a=1): ...");
    let new = package(&format!("A = '{hostile}'\ndef f(a='{hostile}'): ...")).file(&format!("../{hostile}"), "```\n")
        .file("{info}/METADATA", format!("Name: {hostile}\nVersion: {hostile}\nLicense: {hostile}\n  # h\nRequires-Dist: a; {hostile}\n{{items}}@x: 1\n"));
    let notes = Scene::new(&old, &new)
        .run(&["--format=markdown", "--sections=metadata,api,files,hunks"])
        .stdout;
    let mut in_code_block = false;
    for event in pulldown_cmark::Parser::new_ext(
        std::str::from_utf8(&notes).unwrap(),
        pulldown_cmark::Options::all(),
    ) {
        use pulldown_cmark::{Event, Tag, TagEnd};
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                in_code_block = !in_code_block
            }
            Event::Text(text) if !in_code_block => assert!(
                !["@", "#1", "http", "tick"].iter().any(|part| text.contains(part)),
                "{text}"
            ),
            Event::Html(html) => assert!(
                html.starts_with("<details><summary>") || html.trim() == "</details>",
                "{html}"
            ),
            Event::InlineHtml(_)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Table(_)) => {
                panic!("{event:?}")
            }
            _ => {}
        }
    }
    assert!(!notes.contains(&0x1b));
}

#[test]
fn long_notes_are_cut_and_say_so() {
    let with = |name: &str| {
        (0..3000).fold(WheelBuilder::demo(), |wheel, n| {
            wheel.file(&format!("demo/m{n}.py"), format!("{name}{n} = 1\n"))
        })
    };
    let notes = whldiff(&with("old"), &with("new"), &["--format=markdown"]);
    assert!((60_000..=65_536).contains(&notes.chars().count()));
    assert_snapshot!(notes.lines().last().unwrap(), @"_Cut to fit 65,536 characters. Left out: 2042 of 3000 under Breaking, 2858 of 3000 under Added, 2928 of 3000 under Files. The HTML and JSON reports are whole._");
}

#[test]
fn semver_allows_a_break_only_with_the_right_step() {
    let steps = [
        ("1.2", "1.3", 1),
        ("1.2", "2.0", 0),
        ("0.2", "0.3", 0),
        ("0.2.1", "0.2.2", 1),
        ("0.0.1", "0.0.2", 0),
        ("0.9", "1.0", 0),
        ("2.0a1", "2.0", 0),
        ("2.0", "1.0", 1),
    ];
    for (old, new, code) in steps {
        let scene =
            Scene::new(&package("def f(): ...").with_version(old), &package("").with_version(new));
        assert_eq!(scene.run(&["-q", "--fail-on=semver"]).code, code, "{old} → {new}");
        assert_eq!(scene.run(&["-q", "--fail-on=breaking"]).code, 1);
    }
}

#[test]
fn prominent_gates_pass_what_users_were_not_offered() {
    let helper = || package("\n#> inner/util.py\ndef helper(): ...");
    let without = |version| package("\n#> inner/util.py").with_version(version);
    let scene = Scene::new(&helper(), &without("1.1"));
    assert_eq!(scene.run(&["-q", "--fail-on=breaking"]).code, 1);
    assert_eq!(scene.run(&["-q", "--fail-on=breaking=prominent,semver=prominent"]).code, 0);

    // The README is read even when only the API is asked for.
    let offered = helper().with_headers("\n    from demo.inner.util import helper\n");
    let gates = ["--sections=api", "--fail-on=breaking=prominent,semver=prominent"];
    for (version, trips_semver) in [("1.1", true), ("2.0", false)] {
        let transcript = Scene::new(&offered, &without(version)).run(&gates).transcript();
        let id = "object-removed:demo.inner.util.helper";
        assert!(transcript.contains(&format!("failed breaking=prominent: {id}")), "{transcript}");
        assert_eq!(transcript.contains("failed semver=prominent"), trips_semver);
    }
}

#[test]
fn a_change_is_allowed_under_any_of_its_names() {
    let source = |parameter| package(&format!("def integer({parameter}): ...\nint_ = integer"));
    let scene = Scene::new(&source("a"), &source(""));
    for (name, code) in [("int_", 0), ("integer", 0), ("other", 1)] {
        let allow = format!("--allow=parameter-removed:demo.{name}:a");
        assert_eq!(scene.run(&["-q", "--fail-on=breaking", &allow]).code, code, "{name}");
    }
}

#[test]
fn gates_ignore_filters_and_obey_allow() {
    let new = package("").with_headers(
        "Requires-Dist: a\nRequires-Dist: b; extra == 'x'\nRequires-Python: >=3.14\n",
    );
    let scene = Scene::new(&package("def f(): ..."), &new);
    let gates = ["--fail-on=breaking,new-dependency", "--exclude=*"];
    assert_snapshot!(scene.run(&gates).transcript(), @"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    Files changed (0)  +0 -0
    failed breaking: object-removed:demo.f
    failed new-dependency: dependency-added:a
    exit 1
    ");

    let list = "# accepted\r\n object-removed:demo.f  # gone for good\r\n\r\n";
    scene.write(
        "utf16.txt",
        [0xFEFF]
            .into_iter()
            .chain(list.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    let allowed = scene.run(
        &[
            &gates[..],
            &[
                "--allow=@utf16.txt",
                "--allow=dependency-added:a",
                "--format=json",
                "--sections=api",
            ],
        ]
        .concat(),
    );
    assert_eq!(
        (allowed.code, &allowed.json()["api"]["changes"][0]["id"]),
        (0, &json!("object-removed:demo.f"))
    );
    assert_eq!(allowed.json().get("metadata"), None);
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_diff_on_a_terminal_ends_with_a_hint() {
    let scene =
        Scene::new(&WheelBuilder::demo(), &WheelBuilder::demo().file("a", "x\n".repeat(2001)));
    assert!(crate::command::on_terminal(&scene, "$WHLDIFF --no-pager").contains("--review"));
    assert!(!scene.run(&[]).text().contains("--review"));
}
