//! `[tool.whldiff]`, globs in `--allow`, `--private` and the gate `caution`.

use serde_json::json;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

const GATED: &str = "[tool.whldiff]\nfail-on = ['breaking']\n";

/// Removes `demo.a`, `demo.inner.b`, and `demo.inner.c`, which is also `demo.c`.
fn scene() -> Scene {
    let old = WheelBuilder::new("demo", "1.0")
        .file("demo/__init__.py", "from .inner import c\n__all__ = ['a', 'c']\ndef a(): pass\n")
        .file("demo/inner.py", "def b(): pass\ndef c(): pass\n");
    let new =
        WheelBuilder::new("demo", "1.1").file("demo/__init__.py", "").file("demo/inner.py", "");
    Scene::new(&old, &new)
}

fn configured(settings: impl AsRef<[u8]>, arguments: &[&str]) -> Outcome {
    let scene = scene();
    scene.write("pyproject.toml", settings);
    scene.run(arguments)
}

#[track_caller]
fn assert_says(outcome: &Outcome, code: i32, words: &str) {
    let transcript = outcome.transcript();
    assert!(outcome.code == code && transcript.contains(words), "{transcript}");
}

#[test]
fn settings_gate_a_run_and_flags_win() {
    assert_says(&configured(GATED, &[]), 1, "those of [tool.whldiff] in pyproject.toml");
    assert_says(&configured(GATED, &["--stat"]), 0, "doesn't check the gates of pyproject.toml");
    for flag in ["--no-config", "--fail-on=new-dependency", "--allow=object-removed:*"] {
        assert_eq!(configured(GATED, &[flag]).code, 0, "{flag}");
    }
}

#[test]
fn a_glob_accepts_under_any_name_and_a_stale_entry_is_named() {
    let allow = "allow = ['*:demo.inner.*', 'object-removd:demo.a', 'startup-hook:x.pth']";
    let outcome = configured(format!("{GATED}{allow}"), &["--format=json"]);
    let gate = &outcome.json()["gates"][0];
    assert_eq!(gate["ids"], json!(["object-removed:demo.a"]));
    assert_eq!(gate["accepted"], json!(["object-removed:demo.c", "object-removed:demo.inner.b"]));
    assert_says(&outcome, 1, "`object-removd:demo.a` in pyproject.toml matches nothing");
    assert_eq!(outcome.transcript().matches("matches nothing").count(), 1);
}

#[test]
fn an_entry_is_stale_only_if_no_pair_has_it() {
    let scene = scene();
    let [old, new] = scene.wheels().map(|path| path.display().to_string());
    scene.write("pairs", format!("{old} {new}\n{new} {new}\n"));
    let flags = "--batch=pairs -q --fail-on=breaking --allow=object-removed:* --allow=*:gone";
    let outcome = Outcome::of(scene.command().args(flags.split(' ')));
    assert_says(&outcome, 0, "`*:gone` in --allow matches nothing");
    assert_eq!(outcome.transcript().matches("matches nothing").count(), 1);
}

#[test]
fn an_id_that_looks_like_a_glob_means_only_itself() {
    let hooks = ["*.pth", "[a].pth", "?.pth", "a.pth"];
    let new =
        hooks.iter().fold(WheelBuilder::new("demo", "2"), |it, name| it.file(name, "import os\n"));
    let scene = Scene::new(&WheelBuilder::new("demo", "1"), &new);
    scene.write("ids", "startup-hook:*.pth\nstartup-hook:[a].pth\nstartup-hook:?.pth\n");
    let report = scene.run(&["--format=json", "--fail-on=findings", "--allow=@ids"]).json();
    assert_eq!(report["gates"][0]["ids"], json!(["startup-hook:a.pth"]));

    let with = |source| WheelBuilder::new("demo", "1").file("demo.py", source);
    let scene = Scene::new(&with("def f(myargs): pass"), &with("def f(): pass"));
    for object in ["demo.f", "demo.*"] {
        let allow = format!("--allow=parameter-removed:{object}:*args");
        let outcome = scene.run(&["-q", "--fail-on=breaking", &allow]);
        assert_says(&outcome, 1, "parameter-removed:demo.f:myargs");
    }
}

#[test]
fn an_accepted_id_with_a_star_accepts_nothing_else_in_a_later_release() {
    let adding = |hook| {
        let new = WheelBuilder::new("demo", "2").file(hook, "import os\n");
        Scene::new(&WheelBuilder::new("demo", "1"), &new)
    };
    let comment = adding("*.pth").run(&["--fail-on=findings", "--format=markdown"]).transcript();
    let line = comment.lines().find(|line| line.starts_with("allow = ")).unwrap();
    for setting in [line, "allow = '@ids'"] {
        for (hook, code) in [("*.pth", 0), ("other.pth", 1)] {
            let scene = adding(hook);
            scene.write("ids", "startup-hook:*.pth\n");
            scene.write("pyproject.toml", format!("[tool.whldiff]\n{setting}\n"));
            let outcome = scene.run(&["-q", "--fail-on=findings"]);
            assert_eq!(outcome.code, code, "{setting} {hook}");
            assert_eq!(outcome.stderr.contains("its star is plain text"), code == 1);
        }
    }
}

#[test]
fn paths_are_relative_to_the_settings() {
    let scene = scene();
    let settings = "[tool.whldiff]\nfail-on = 'uses'\nused-by = 'app.py'\nallow = '@ids'";
    scene.write("pyproject.toml", settings);
    scene.write("app.py", "from demo import a\n");
    scene.write("ids", "use:gone\n");
    scene.write("sub/pyproject.toml", "[project]\n");
    let outcome = Outcome::of(scene.command().current_dir(scene.path("sub")).args(scene.wheels()));
    assert_says(&outcome, 1, "`use:gone` in ../ids matches nothing");
    assert_says(&outcome, 1, "failed uses");
}

#[test]
fn a_file_without_gates_leaves_a_diff_alone() {
    let plain = scene().run(&[]).transcript();
    let files: [&[u8]; 4] =
        [b"[project]", b"[x\ndev = ['whldiff']", b"\xff\x00", b"[tool.whldiff]\nused-by = '.'"];
    for text in files {
        assert_eq!(configured(text, &[]).transcript(), plain);
    }
}

#[test]
fn a_fault_in_the_settings_names_its_cure() {
    for (line, words) in [
        ("fail_on = []", "did you mean `fail-on`?"),
        ("fail-on = 'braking'", "did you mean `breaking`?"),
        ("index-url = 'x'", "only the command line can give --index-url"),
        ("allow = [1]", "`allow` takes strings"),
        ("private = 'demo/inner'", "give one dotted name"),
        ("allow = [x]", "pyproject.toml: line 2 is not valid TOML"),
    ] {
        assert_says(&configured(format!("[tool.whldiff]\n{line}\n"), &[]), 2, words);
    }
    assert_says(&configured("# why\r[tool.whldiff]\r", &[]), 2, "carriage return");
    assert_says(&configured("[tool.whl-diff]", &[]), 0, "write [tool.whldiff]");
    assert_says(&configured("", &["--config=pyproject.toml"]), 2, "has no [tool.whldiff]");
}

#[test]
fn settings_are_read_however_they_are_saved() {
    let utf16 = format!("\u{feff}{GATED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [format!("\u{feff}{GATED}"), GATED.replace('\n', "\r\n")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_says(&configured(bytes, &[]), 1, "failed breaking");
    }
}

#[test]
fn a_compared_folder_sets_terms_only_as_the_current_project() {
    let scene = scene();
    let project = "[project]\nname = 'demo'\nversion = '1.1'\n[tool.whldiff]\nallow = '*'";
    scene.write("tree/pyproject.toml", project);
    scene.write("tree/demo/__init__.py", "");
    let run = |folder, tree| {
        let mut command = scene.command();
        command.current_dir(scene.path(folder)).arg(&scene.wheels()[0]);
        Outcome::of(command.args([tree, "-q", "--fail-on=breaking"])).code
    };
    assert_eq!([run("", "tree/"), run("tree", ".")], [1, 0]);
}

#[test]
fn private_names_are_not_api_unless_exported() {
    let report = configured(format!("{GATED}private = '*.inner'"), &["--format=json"]).json();
    let ids = json!(["object-removed:demo.a", "object-removed:demo.c"]);
    assert_eq!(report["gates"][0]["ids"], ids);
    let report = scene().run(&["--format=json", "--sections=api", "--private=demo"]).json();
    assert_eq!(report["api"]["changes"], json!([]));
    assert_eq!(report["api"]["required_bump"], "patch");
}

#[test]
fn a_private_name_that_matches_nothing_gets_a_warning() {
    let old = WheelBuilder::new("demo", "1.0")
        .file("demo/__init__.py", "class A:\n    def kept(self): pass\ndef gone(): pass\n")
        .file("demo/inner.py", "");
    let new =
        old.with_version("1.1").file("demo/__init__.py", "class A:\n    def kept(self): pass\n");
    let scene = Scene::new(&old, &new);
    let warnings = |glob| scene.run(&["--verdict", "--private", glob]).stderr;
    for glob in ["demo", "*.inner", "demo.gone", "demo.A", "demo.A.kept", "*.kept"] {
        assert_eq!(warnings(glob), "", "{glob}");
    }
    for glob in ["inner", "demo.iner", "demo.A.kep"] {
        assert!(warnings(glob).contains(&format!("`{glob}` in --private matches no")), "{glob}");
    }
    // Settings can be about another project than the one that is compared.
    scene.write("pyproject.toml", "[tool.whldiff]\nprivate = ['demo.iner', 'mine.inner']");
    assert_eq!(
        scene.run(&["--verdict"]).stderr,
        "warning: `demo.iner` in pyproject.toml matches no module or public name; write it as it is imported\n"
    );
}

#[test]
fn caution_trips_on_what_needs_care() {
    let with = |source| WheelBuilder::new("demo", "1").file("demo.py", source);
    let changed = Scene::new(&with("def f(a=1): pass"), &with("def f(a=2): pass"));
    assert_eq!(changed.run(&["--fail-on=breaking"]).code, 0);
    assert_eq!(changed.run(&["--fail-on=caution"]).code, 1);
    assert_eq!(scene().run(&["--fail-on=caution"]).code, 1);
}
