//! Wheels on disk against an index: a reused version, a first release, and several at once.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, response};

fn demo(version: &str) -> WheelBuilder {
    WheelBuilder::new("demo", version).file("demo/__init__.py", "A = 1\n")
}

fn changed(version: &str) -> WheelBuilder {
    demo(version).file("demo/more.py", "B = 2\n")
}

/// Runs in a folder whose `dist` holds the built wheels.
fn run(index: &Server, built: &[WheelBuilder], arguments: &str) -> Outcome {
    let scene = Scene::empty();
    for wheel in built {
        wheel.write_into(&scene.path("dist"));
    }
    let mut command = scene.command();
    command.env("PIP_RETRIES", "0").args(["--index-url", &index.index()]);
    let mut outcome = Outcome::of(command.args(arguments.split(' ')));
    outcome.stderr = outcome.stderr.replace(&index.index(), "INDEX");
    outcome
}

const WHEEL: &str = "dist/demo-1.1-py3-none-any.whl";

#[test]
fn a_forgotten_version_bump_is_a_high_regression() {
    let index = Server::new(index_of(&[demo("1.0"), demo("1.1")]));
    let built = [changed("1.1")];
    let gated = run(&index, &built, &format!("{WHEEL} --verdict --fail-on regressions=high"));
    assert_snapshot!(gated.transcript(), @"
    demo 1.0__py3-none-any.whl → 1.1__py3-none-any.whl

    This wheel needs a new version: `1.1` is already published with other code. No breaking changes
    found. Requirements unchanged. No new hooks, hidden code, processes or network use found.
    API: 1 added.
    No function's code changed.

    Broken in this release
      - `demo-1.1.dist-info/METADATA`: Version `1.1` is already published with other code, in
        `demo/more.py`, so raise the version (`already-published:demo`)

    Added
      - Added `demo.more` (demo/more.py:1)

    Definitions
      - Added `demo.more`
    old: demo-1.0-py3-none-any.whl
    failed regressions: already-published:demo
    exit 1
    ");
    assert_snapshot!(run(&index, &built, &format!("{WHEEL} --shortstat")).transcript(), @"
     3 files changed, 2 insertions(+), 1 deletion(-)
    old: demo-1.0-py3-none-any.whl
    warning: demo 1.1 is already published with other code, in demo/more.py, so raise the version
    ");
}

#[test]
fn the_only_release_can_be_reused_too_even_as_a_first_release() {
    let index = Server::new(index_of(&[demo("1.1")]));
    for flag in ["", " --first-release"] {
        let arguments = format!("{WHEEL} -q --fail-on regressions{flag}");
        let outcome = run(&index, &[changed("1.1")], &arguments);
        assert_eq!(outcome.code, 1, "{}", outcome.stderr);
        assert!(outcome.stderr.contains("already-published:demo"));
    }
}

#[test]
fn only_what_a_rebuild_would_not_change_is_other_code() {
    let requiring = |text: &str| demo("1.1").with_headers(&format!("Requires-Dist: {text}\n"));
    let published = requiring("A_b (>=1,<2)");
    let index = Server::new(index_of(&[demo("1.0"), published.clone()]));
    let commands = "[console_scripts]\ndemo = demo:main\n";
    for (built, is_other) in [
        (published.clone(), false),
        (published.with_record().with_method(zip::CompressionMethod::Stored), false),
        (
            published.clone().without("demo/__init__.py").file("demo/__init__.py", "A = 1\r\n"),
            false,
        ),
        (published.clone().file("demo/__pycache__/a.cpython-312.pyc", "x"), false),
        (published.clone().file("demo-1.1.dist-info/sboms/a.json", "{}"), false),
        (requiring("a-b<2,>=1"), false),
        (requiring("a-b<3,>=1"), true),
        (published.clone().without("demo/__init__.py").file("demo/__init__.py", "A = 2\n"), true),
        (published.clone().without("demo/__init__.py"), true),
        (published.clone().file("demo-1.1.dist-info/entry_points.txt", commands), true),
    ] {
        let outcome = run(&index, &[built], &format!("{WHEEL} --review --format json"));
        let report = outcome.json();
        let mut regressions = report["regressions"].as_array().unwrap().iter();
        assert_eq!(
            regressions.any(|it| it["id"] == "already-published:demo"),
            is_other,
            "{report}"
        );
    }
}

#[test]
fn what_cannot_be_judged_of_a_published_version_is_said() {
    let native = |tag, bytes| demo("1.1").with_tag(tag).file("demo/_a.pyd", bytes);
    let index = Server::new(index_of(&[demo("1.0"), native("cp312-abi3-win32", "\0a")]));
    let built = [native("cp312-abi3-win32", "\0b"), native("cp312-abi3-win_arm64", "\0b")];
    let outcome = run(&index, &built, "--built dist -q --fail-on regressions=high");
    assert_snapshot!(outcome.transcript(), @"
    warning: demo 1.1 is already published; only compiled files differ from that wheel, which a rebuild can also cause
    warning: the tags differ, py3-none-any against cp312-abi3-win32, so some changes may come from the build
    warning: demo 1.1 is already published; it has no wheel for cp312-abi3-win_arm64 to compare with
    warning: the tags differ, py3-none-any against cp312-abi3-win_arm64, so some changes may come from the build
    ");
}

#[test]
fn a_first_release_passes_with_a_report_in_every_format() {
    let index = Server::new(|it| response(if it.path == "/simple/" { 200 } else { 404 }, &[], ""));
    let built = [demo("1.1").with_record()];
    assert_snapshot!(run(&index, &built, WHEEL).transcript(), @"
    error: no project named demo was found at INDEX: 404 Not Found, or no files
      hint: for a new project add --first-release; otherwise check --index-url
    exit 2
    ");
    let gates = "--first-release --fail-on semver,regressions,new-dependency,findings,undecided";
    let markdown = run(&index, &built, &format!("{WHEEL} {gates} --format markdown"));
    assert_snapshot!(markdown.transcript().replace(&index.index(), "INDEX"), @"
    ## demo 1.1, first release

    **Passed the gates `regressions`, `findings` and `undecided`; the gates `semver` and `new-dependency` checked nothing in a first release.**

    **No new hooks, hidden code, processes or network use found.** 

    ### Warnings

    - `demo-1.1-py3-none-any.whl is taken as a first release, so its metadata and API are not checked: no project named demo was found at INDEX: 404 Not Found, or no files`

    <details><summary>4 files, +11 -0</summary>

    - `demo/__init__.py` +1 -0 (added)
    - `demo-1.1.dist-info/METADATA` +3 -0 (added)
    - `demo-1.1.dist-info/RECORD` +4 -0 (added)
    - `demo-1.1.dist-info/WHEEL` +3 -0 (added)

    </details>
    warning: demo-1.1-py3-none-any.whl is taken as a first release, so its metadata and API are not checked: no project named demo was found at INDEX: 404 Not Found, or no files
    ");
    for form in [WHEEL, "--built dist"] {
        for format in ["text", "json", "html", "markdown", "ndjson", "csv"] {
            let outcome = run(&index, &built, &format!("{form} {gates} --format {format}"));
            assert_eq!(outcome.code, 0, "{form} {format}: {}", outcome.stderr);
            assert!(outcome.text().contains("demo"), "{form} {format}");
        }
    }
    let table = run(&index, &built, &format!("--built dist {gates}"));
    assert!(table.text().contains("`py3-none-any`, first release"), "{}", table.text());
    let index = Server::new(index_of(&built));
    assert_eq!(run(&index, &[], &format!("demo {gates}")).code, 0);
}

#[test]
fn an_index_that_fails_or_refuses_makes_no_first_release() {
    let lacking = Server::new(|_| response(404, &[], ""));
    for status in [401, 403, 500] {
        let failing = Server::new(move |_| response(status, &[], ""));
        let arguments = format!("{WHEEL} --first-release");
        assert_eq!(run(&failing, &[demo("1.1")], &arguments).code, 2, "{status}");
        let arguments = format!("{arguments} --extra-index-url {}", failing.index());
        assert_eq!(run(&lacking, &[demo("1.1")], &arguments).code, 2, "{status} of an extra");
    }
    for flag in ["--offline", "--find-links missing"] {
        let arguments = format!("{WHEEL} --first-release {flag}");
        assert_eq!(run(&lacking, &[demo("1.1")], &arguments).code, 2, "{flag}");
    }
}

#[test]
fn each_built_wheel_meets_its_own_platforms_last_release() {
    let index = Server::new(index_of(&[
        demo("0.9").with_tag("cp312-cp312-macosx_11_0_arm64"),
        demo("1.0").with_tag("cp312-cp312-manylinux_2_17_x86_64"),
        demo("1.0").with_tag("cp312-cp312-win_amd64"),
    ]));
    let built = [
        "cp312-cp312-macosx_14_0_arm64",
        "cp312-cp312-manylinux_2_17_x86_64",
        "cp313-cp313-win_amd64",
    ]
    .map(|tag| changed("1.1").with_tag(tag));
    let pairs = run(&index, &built, "--built dist --format json").json();
    let olds = pairs.as_array().unwrap().iter().map(|pair| &pair["report"]["old"]["filename"]);
    assert_eq!(
        json!(Vec::from_iter(olds)),
        json!([
            "demo-0.9-cp312-cp312-macosx_11_0_arm64.whl",
            "demo-1.0-cp312-cp312-manylinux_2_17_x86_64.whl",
            "demo-1.0-cp312-cp312-win_amd64.whl",
        ])
    );
    let two = format!("--built dist/{} dist/{}", built[1].filename(), built[2].filename());
    assert_snapshot!(run(&index, &built, &two).transcript(), @"
    2 built wheels

    Package  Version    Changed         Notes
    demo     1.0 → 1.1  3 files, +3 -2  `cp313-cp313-win_amd64`, it now needs Python 3.13
    demo     1.0 → 1.1  3 files, +2 -1  `cp312-cp312-manylinux_2_17_x86_64`
    warning: the tags differ, cp312-cp312-win_amd64 against cp313-cp313-win_amd64, so some changes may come from the build
    ");
}

#[test]
fn a_build_that_left_no_wheel_is_an_error() {
    let index = Server::new(index_of(&[]));
    let runs = ["--built", "--built dist/*.whl", "--built ."];
    assert_snapshot!(runs.map(|it| run(&index, &[], it).transcript()).join("\n"), @"
    error: --built was given no wheel
      hint: build first, then run `whldiff --built dist/*.whl` or `whldiff --built dist`
    exit 2
    error: dist/*.whl does not exist
      hint: build first, then run `whldiff --built dist/*.whl` or `whldiff --built dist`
    exit 2
    error: . holds no wheel
      hint: build first, then run `whldiff --built dist/*.whl` or `whldiff --built dist`
    exit 2
    ");
}

#[test]
fn built_wheels_are_annotated() {
    let index = Server::new(index_of(&[demo("1.0").file("demo/more.py", "B = 2\n")]));
    let arguments = "--built dist --first-release --fail-on semver --format github";
    let newcomer = || WheelBuilder::new("other", "1.0").with_record();
    let builds = [vec![demo("1.1")], vec![newcomer()], vec![changed("1.1"), newcomer()]];
    let texts = builds.map(|built| {
        let outcome = run(&index, &built, arguments);
        format!("{}exit {}\n", outcome.text(), outcome.code)
    });
    assert_snapshot!(texts.concat(), @r#"
    ::error title=whldiff::Failed the gate `semver` on 1 item.%0ATo accept, add this under `[tool.whldiff]` in pyproject.toml:%0Aallow = ["object-removed:demo.more"]
    ::error title=demo 1.1 fails semver::demo 1.1: Removed `demo.more`%0Aid: object-removed:demo.more
    exit 1
    ::warning title=whldiff::The gate `semver` checked nothing in a first release.
    exit 0
    ::warning title=whldiff::Passed the gate `semver`; the gate `semver` checked nothing in a first release.
    exit 0
    "#);
}

#[test]
fn a_gate_that_passes_a_break_says_why() {
    let index = Server::new(index_of(&[changed("0.1")]));
    let arguments = "--built dist --fail-on semver --format github";
    let excuse = "Passed the gate `semver`; the step in version allows breaking changes.";
    assert!(run(&index, &[demo("0.2")], arguments).text().contains(excuse));
    assert!(run(&index, &[changed("0.2")], arguments).text().contains("Passed the gate `semver`."));
}

#[test]
fn the_page_of_built_wheels_is_titled_so() {
    let scene = Scene::new(&WheelBuilder::new("demo", "1.0"), &WheelBuilder::new("demo", "1.1"));
    let arguments = ["--built", "new", "--no-index", "--find-links=old", "--format=html"];
    let page = Outcome::of(scene.command().args(arguments));
    assert!(page.text().contains("<title>Built wheels"), "{}", page.stderr);
}
