//! Which versions and wheels a request means, and where its settings come from.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, response};

fn demo(version: &str) -> WheelBuilder {
    WheelBuilder::new("My_Demo", version)
}

/// Standard error of a run for each line of arguments, over a folder of these wheels.
fn chosen(wheels: &[WheelBuilder], runs: &[&str]) -> String {
    let scene = Scene::empty();
    wheels.iter().for_each(|wheel| drop(wheel.write_into(&scene.path("wheels"))));
    scene.write("wheels/my.demo-0.1.tar.gz", "");
    let run = |arguments: &&str| {
        let outcome = Outcome::of(
            scene.command().args(["--no-index", "-f", "wheels"]).args(arguments.split(' ')),
        );
        format!("$ {arguments}\n{}", outcome.stderr.replace(scene.path("").to_str().unwrap(), ""))
    };
    runs.iter().map(run).collect()
}

#[test]
fn every_form_finds_its_versions() {
    let wheels = ["1.0.0", "1.2", "1.10", "1.10.1+cpu", "2.0rc1"].map(demo);
    let runs = [
        "MY.demo 1 1.2.0",
        "my-demo==1.2 my_demo[fast]==1.10.1",
        "my-demo 1.0",
        "my-demo",
        "my-demo --pre",
        "wheels/My_Demo-1.10-py3-none-any.whl",
        "my-demo==1.0 wheels/My_Demo-1.2-py3-none-any.whl",
    ];
    assert_snapshot!(chosen(&wheels, &runs), @"
    $ MY.demo 1 1.2.0
    old: My_Demo-1.0.0-py3-none-any.whl
    new: My_Demo-1.2-py3-none-any.whl
    $ my-demo==1.2 my_demo[fast]==1.10.1
    old: My_Demo-1.2-py3-none-any.whl
    new: My_Demo-1.10.1+cpu-py3-none-any.whl
    $ my-demo 1.0
    old: My_Demo-1.0.0-py3-none-any.whl
    new: My_Demo-1.10.1+cpu-py3-none-any.whl
    $ my-demo
    old: My_Demo-1.10-py3-none-any.whl
    new: My_Demo-1.10.1+cpu-py3-none-any.whl
    $ my-demo --pre
    old: My_Demo-1.10.1+cpu-py3-none-any.whl
    new: My_Demo-2.0rc1-py3-none-any.whl
    $ wheels/My_Demo-1.10-py3-none-any.whl
    old: My_Demo-1.2-py3-none-any.whl
    $ my-demo==1.0 wheels/My_Demo-1.2-py3-none-any.whl
    old: My_Demo-1.0.0-py3-none-any.whl
    ");
}

#[test]
fn mistakes_are_explained() {
    let runs = [
        "my-demo 1.1 1.2",
        "my-demo==0.1",
        "nothing",
        "old new",
        "a.whl my-demo",
        "my-demo 1.0 --platform win32",
    ];
    assert_snapshot!(chosen(&[demo("1.0").with_tag("cp39-cp39-win_amd64"), demo("1.2")], &runs), @"
    $ my-demo 1.1 1.2
    error: my-demo has no version 1.1
      hint: the nearest are 0.1, 1.0, 1.2
    $ my-demo==0.1
    error: my-demo has no release before 0.1
      hint: name two versions or two wheels
    $ nothing
    error: no project named nothing was found at wheels: no wheel or sdist there has that name
      hint: check its spelling, and --find-links or --index-url
    $ old new
    error: new is no version of old
      hint: write a version such as 2.31.0; for a file, write ./NAME
    $ a.whl my-demo
    error: cannot tell what to compare from: a.whl my-demo
      hint: give two wheels, sdists or folders, as paths, URLs or NAME==VERSION, or give NAME OLD_VERSION NEW_VERSION; paths to show go after `--`
    $ my-demo 1.0 --platform win32
    error: my-demo 1.0 has no wheel for win32
      hint: it has cp39-cp39-win_amd64
    ");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn wheels_with_the_same_tags_are_preferred() {
    let built = |version: &str, tags: &[&str]| {
        tags.iter().map(|tag| demo(version).with_tag(tag)).collect::<Vec<_>>()
    };
    let (linux, windows, mac) = (
        "cp311-cp311-manylinux2014_x86_64",
        "cp311-cp311-win_amd64",
        "cp311-cp311-macosx_10_9_universal2",
    );
    let wheels = [
        built("1", &["py3-none-any", linux, windows]),
        built("2", &["py3-none-any", linux, windows, mac, "cp38-abi3-win32", "7-cp38-abi3-win32"]),
        built("3", &[linux, windows, mac, "cp312-cp312-manylinux_2_28_x86_64"]),
        built("4", &["cp312-cp312-manylinux_2_34_x86_64", "cp313-cp313-manylinux_2_34_x86_64"]),
    ];
    let runs = [
        "my-demo 1 2",
        "my-demo 2 3",
        "my-demo 3 4",
        "my-demo 1 2 --platform win_amd64",
        "my-demo 1 2 --platform win32 --python-version 3.12",
        "my-demo 2 3 --platform macosx_14_0_arm64 --python-version 311",
    ];
    assert_snapshot!(chosen(&wheels.concat(), &runs), @"
    $ my-demo 1 2
    old: My_Demo-1-py3-none-any.whl
    new: My_Demo-2-py3-none-any.whl
    $ my-demo 2 3
    old: My_Demo-2-cp311-cp311-manylinux2014_x86_64.whl
    new: My_Demo-3-cp311-cp311-manylinux2014_x86_64.whl
    $ my-demo 3 4
    old: My_Demo-3-cp312-cp312-manylinux_2_28_x86_64.whl
    new: My_Demo-4-cp312-cp312-manylinux_2_34_x86_64.whl
    warning: the tags differ, cp312-cp312-manylinux_2_28_x86_64 against cp312-cp312-manylinux_2_34_x86_64, so some changes may come from the build
    $ my-demo 1 2 --platform win_amd64
    old: My_Demo-1-cp311-cp311-win_amd64.whl
    new: My_Demo-2-cp311-cp311-win_amd64.whl
    $ my-demo 1 2 --platform win32 --python-version 3.12
    old: My_Demo-1-py3-none-any.whl
    new: My_Demo-2-7-cp38-abi3-win32.whl
    warning: the tags differ, py3-none-any against 7-cp38-abi3-win32, so some changes may come from the build
    $ my-demo 2 3 --platform macosx_14_0_arm64 --python-version 311
    old: My_Demo-2-cp311-cp311-macosx_10_9_universal2.whl
    new: My_Demo-3-cp311-cp311-macosx_10_9_universal2.whl
    ");
}

#[test]
fn both_forms_of_page_give_yanks_and_relative_links() {
    let wheels = ["1", "2", "3"].map(demo);
    let [one, two, three] = wheels.each_ref().map(WheelBuilder::filename);
    let files = json!([
        {"filename": one, "url": format!("../files/{one}"), "hashes": {}, "upload-time": "2024-01-02T03:04:05Z"},
        {"filename": two, "url": format!("/files/{two}"), "hashes": {"blake9": "00"}, "yanked": false},
        {"filename": three, "url": format!("/files/{three}"), "hashes": {}, "yanked": "a & b"},
        {"filename": "My_Demo-4-py3-none-any.whl", "url": "file:///etc/passwd", "hashes": {}},
    ]);
    let html = format!(
        "<base href=/files/><A HREF={one}>x</A><a href='{two}'></a><a href='{three}' data-yanked='a &amp; b'>"
    );
    let pages = [
        (
            "application/vnd.pypi.simple.v1+json",
            json!({"meta": {"api-version": "1.1"}, "files": files}).to_string(),
        ),
        ("text/html", html),
    ];
    for (media_type, page) in pages {
        let files = index_of(&wheels);
        let server = Server::new(move |request| match request.path.as_str() {
            "/simple/my-demo/" => response(301, &[("Location", "/moved/")], ""),
            "/moved/" => response(200, &[("Content-Type", media_type)], &page),
            _ => files(request),
        });
        let run = |arguments: &[&str]| {
            Outcome::of(
                Scene::empty()
                    .command()
                    .args(["-i", &server.index(), "--format=json"])
                    .args(arguments),
            )
        };
        let latest = run(&["my-demo"]).json();
        assert_eq!(
            (&latest["old"]["version"], &latest["new"]["version"], &latest["new"]["yanked"]),
            (&json!("1"), &json!("2"), &json!(false))
        );
        assert_eq!(latest["old"]["upload_time"].is_string(), media_type.ends_with("json"));
        assert!(
            run(&["my-demo", "2", "3"])
                .stderr
                .ends_with("warning: My_Demo-3-py3-none-any.whl is yanked: a & b\n")
        );
    }
}

#[test]
fn settings_follow_pips_precedence() {
    let server = Server::new(|_| response(404, &[], ""));
    let scene = Scene::empty();
    let asked = |variables: &[(&str, &str)], flags: &[&str]| {
        let mut command = scene.command();
        command
            .env_remove("PIP_INDEX_URL")
            .env("PIP_CONFIG_FILE", "pip.conf")
            .envs(variables.iter().copied());
        let before = server.requests().len();
        Outcome::of(command.arg("demo").args(flags));
        server.requests()[before..]
            .iter()
            .map(|request| request.path.replace("/demo/", ""))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let [conf, download, extra, more, uv, pip, flag] =
        ["conf", "download", "extra;x", "more", "uv", "pip", "flag"]
            .map(|name| format!("{}/{name}", server.url));

    scene.write("pip.conf", format!("\u{feff}# note\r\n[global]\r\nINDEX_URL: {conf}\r\nextra-index-url =\r\n  {extra}\r\n  {more}\r\n"));
    assert_eq!(asked(&[], &[]), "/conf /extra;x /more");
    scene.write(
        "pip.conf",
        format!("[download]\nindex-url = {download}\n[global]\nindex-url = {conf}\n"),
    );
    assert_eq!(asked(&[("PIP_INDEX_URL", "")], &[]), "/download");
    assert_eq!(asked(&[("UV_DEFAULT_INDEX", &format!("name={uv}"))], &[]), "/uv");
    assert_eq!(asked(&[("UV_DEFAULT_INDEX", &uv), ("PIP_INDEX_URL", &pip)], &[]), "/pip");
    assert_eq!(
        asked(
            &[("PIP_INDEX_URL", &pip), ("PIP_EXTRA_INDEX_URL", &extra)],
            &["-i", &flag, "--extra-index-url", &more]
        ),
        "/flag /extra;x /more"
    );
    assert_eq!(asked(&[("PIP_NO_INDEX", "yes")], &[]), "");
}

#[test]
fn an_implied_side_is_the_same_build() {
    assert_snapshot!(chosen(&["1+cpu", "1+cu121", "2+cpu", "2+cu121"].map(demo), &["my-demo 1+cpu", "my-demo==2+cpu"]), @"
    $ my-demo 1+cpu
    old: My_Demo-1+cpu-py3-none-any.whl
    new: My_Demo-2+cpu-py3-none-any.whl
    $ my-demo==2+cpu
    old: My_Demo-1+cpu-py3-none-any.whl
    new: My_Demo-2+cpu-py3-none-any.whl
    ");
}

#[test]
fn only_the_flag_makes_a_release_candidate_the_baseline() {
    let scene = Scene::empty();
    for (version, code) in [("1.0", "def f(): ...\n"), ("1.1rc1", ""), ("1.1", "")] {
        demo(version).file("demo.py", code).write_into(&scene.path("wheels"));
    }
    scene.write("pip.conf", "[install]\npre = true\n");
    for setting in [("PIP_PRE", "1"), ("PIP_CONFIG_FILE", "pip.conf"), ("UV_PRERELEASE", "allow")] {
        let mut command = scene.command();
        command
            .envs([setting])
            .args("my-demo==1.1 --no-index -f wheels --fail-on semver".split(' '));
        let outcome = Outcome::of(&mut command);
        assert!(outcome.stderr.starts_with("old: My_Demo-1.0-"), "{}", outcome.stderr);
        assert_eq!(outcome.code, 1);
    }
}
