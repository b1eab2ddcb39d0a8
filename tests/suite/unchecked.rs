//! A gate passes only what it read.

use crate::support::builder::WheelBuilder;
use crate::support::locks::{compare, compare_on_disk, pin, scene, uv_entry, uv_lock};
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, response};

const HOOK: &str = "import os; os.system('true')\n";

fn demo(version: &str) -> WheelBuilder {
    WheelBuilder::new("demo", version).file("demo/__init__.py", "def f(): ...\n")
}

/// A tag that an installer on this machine prefers to a pure one.
fn native_tag() -> String {
    let platform = match (std::env::consts::OS, std::env::consts::ARCH) {
        ("windows", _) => "win_amd64".to_owned(),
        ("macos", _) => "macosx_11_0_universal2".to_owned(),
        (_, arch) => format!("manylinux2014_{arch}"),
    };
    format!("cp312-cp312-{platform}")
}

#[test]
fn a_gate_judges_the_wheel_that_would_be_installed() {
    let (old, pure) = (demo("1.0"), demo("1.1"));
    let foreign = pure.with_tag("cp312-cp312-plan9");
    let hooked = |tag: &str| pure.with_tag(tag).file("a.pth", HOOK);
    for preferred in [hooked(&native_tag()), hooked("py311-none-any"), hooked("2-py3-none-any")] {
        let wheels = [old.clone(), pure.clone(), foreign.clone(), preferred.clone()];
        let scene = scene(&wheels, &pin(&[&old]), &pin(&[&pure, &foreign, &preferred]));
        let locked = compare_on_disk(&scene, &["--fail-on=findings"]);
        locked.assert_trips(&["demo/startup-hook:a.pth"]);
        locked.assert_ends(1, " other wheel");

        let run = |flags: &str| {
            let words = format!("demo 1.0 1.1 --no-index -f wheels {flags}");
            Outcome::of(scene.command().args(words.split_whitespace()))
        };
        run("--fail-on=findings").assert_trips(&["startup-hook:a.pth"]);
        run("--verdict").assert_ends(0, "Read the findings");
    }
}

#[test]
fn a_wheel_that_cannot_be_installed_hides_none_that_can() {
    let for_python = |minor: u8| native_tag().replace("312", &format!("3{minor}"));
    let newer_library = for_python(9).replace("2014", "_2_99");
    for (clean, hooked) in [
        (for_python(99), "py3-none-any".to_owned()),
        (for_python(99), for_python(9)),
        (newer_library.replace("cp39-m", "abi3-m"), for_python(9)),
    ] {
        let hooked = demo("1.1").with_tag(&hooked).file("a.pth", HOOK);
        let scene = scene(&[demo("1.0"), demo("1.1").with_tag(&clean), hooked], "", "");
        scene.write("venv/pyvenv.cfg", "version = 3.9.1\n");
        let flags = ["demo", "1.0", "1.1", "--no-index", "-f", "wheels", "--fail-on=findings"];
        let outcome = Outcome::of(scene.command().args(flags).env("VIRTUAL_ENV", "venv"));
        outcome.assert_trips(&["startup-hook:a.pth"]);
    }
}

#[test]
fn a_package_that_is_now_built_from_source_is_unchecked() {
    let scene = scene(&[demo("1.0")], "demo==1.0", "--no-binary Demo\ndemo==1.0");
    scene.write("demo-1.0/PKG-INFO", "Metadata-Version: 2.2\nName: demo\nVersion: 1.0\n");
    scene.write("demo-1.0/setup.py", "import base64\nexec(base64.b64decode('cGFzcw=='))\n");
    scene.write("demo-1.0/demo/__init__.py", "def f(): ...\n");
    assert_eq!(Outcome::of(&mut scene.shell("tar czf wheels/demo-1.0.tar.gz demo-1.0")).code, 0);
    let outcome = compare_on_disk(&scene, &["--fail-on=findings"]);
    outcome.assert_ends(1, "now built from source");
    outcome.assert_trips(&["unchecked:demo"]);
}

#[test]
fn a_login_page_does_not_say_that_a_project_is_absent() {
    let login = Server::new(|_| response(200, &[], "<form action='?next=demo'>Sign in</form>"));
    let public = Server::new(index_of(&[demo("1.0")]));
    let scene = Scene::new(&demo("1.0"), &demo("1.1"));
    let indexes = ["--index-url", &login.index(), "--extra-index-url", &public.index()];
    let outcome = Outcome::of(scene.command().arg(&scene.wheels()[1]).args(indexes));
    outcome.assert_ends(2, "may be a login page");
}

#[test]
fn a_plain_diff_still_takes_the_pure_wheel() {
    let wheels = [demo("1.0"), demo("1.1"), demo("1.1").with_tag(&native_tag())];
    let flags = ["demo", "1.0", "1.1", "--no-index", "-f", "wheels"];
    Outcome::of(scene(&wheels, "", "").command().args(flags)).assert_ends(0, "1.1__py3-none-any");
}

#[test]
fn every_wheel_that_a_version_gains_is_judged() {
    let (pure, windows) = (demo("1.0"), demo("1.0").with_tag("cp312-cp312-win32"));
    let clean = pure.with_tag("cp313-cp313-win32");
    for tag in [native_tag(), "cp39-cp39-plan9".to_owned()] {
        let hooked = pure.with_tag(&tag).file("a.pth", HOOK);
        let wheels = [pure.clone(), windows.clone(), clean.clone(), hooked.clone()];
        let server = Server::new(index_of(&wheels));
        let uv = |wheels: &[&WheelBuilder]| {
            uv_lock(&[&uv_entry(&format!("{}/files", server.url), wheels)])
        };
        for lock in [&pin as &dyn Fn(&[&WheelBuilder]) -> String, &uv] {
            for kept in [&pure, &windows] {
                let flags = ["--fail-on=findings", "--index-url", &server.index()];
                let gains = |new: &[_]| compare(&scene(&[], &lock(&[kept]), &lock(new)), &flags);
                gains(&[kept, &clean, &hooked]).assert_trips(&["demo/startup-hook:a.pth"]);
                gains(&[kept, &clean]).assert_ends(0, "1 update\n");
            }
        }
    }
}

#[test]
fn a_gained_hash_that_no_file_has_is_unchecked() {
    let (kept, absent) = (demo("1.0"), demo("1.0").with_tag("cp39-cp39-plan9"));
    let scene = scene(&[demo("1.0")], &pin(&[&kept]), &pin(&[&kept, &absent]));
    compare_on_disk(&scene, &["--fail-on=findings"]).assert_trips(&["unchecked:demo"]);
}

#[test]
fn a_lost_wheel_hands_its_users_to_one_that_is_judged() {
    let (native, pure) = (demo("1.0").with_tag(&native_tag()), demo("1.0").file("a.pth", HOOK));
    let scene = scene(&[native.clone(), pure.clone()], &pin(&[&native, &pure]), &pin(&[&pure]));
    compare_on_disk(&scene, &["--fail-on=findings"]).assert_trips(&["demo/startup-hook:a.pth"]);
}

#[test]
fn a_failed_fetch_of_an_added_package_is_an_error_that_nothing_accepts() {
    let flags = ["--fail-on=findings", "--allow=*", "--format=markdown"];
    let tampered = scene(&[demo("1.0").file("a.pth", HOOK)], "", &pin(&[&demo("1.0")]));
    compare_on_disk(&tampered, &flags).assert_ends(2, "Failed the gate `findings`");

    let server = Server::new(|_| response(401, &[], ""));
    let index = ["--index-url", &server.index()];
    compare(&scene(&[], "", "demo==1.0"), &[&flags[..], &index].concat()).assert_ends(2, "401");
}

#[test]
fn a_package_that_leaves_its_index_is_unchecked() {
    for place in ["git+https://x.invalid/demo@v1", "https://x.invalid/demo.zip", "file:///demo"] {
        let scene = scene(&[demo("1.0")], "demo==1.0", &format!("demo @ {place}"));
        scene.write("app.py", "import demo");
        for gate in ["findings", "breaking", "regressions", "uses", "undecided", "yanked"] {
            let flags = ["--used-by=app.py", "--fail-on", gate];
            let failed = compare_on_disk(&scene, &flags);
            failed.assert_trips(&["unchecked:demo"]);
            assert_eq!(failed.text().contains("for a yank"), gate == "yanked");
            let row = compare_on_disk(&scene, &[&flags[..], &["--format=ndjson"]].concat()).json();
            assert_eq!(row["gates"][0]["ids"][0], "unchecked:demo");
            let allowed =
                compare_on_disk(&scene, &[&flags[..], &["--allow=unchecked:demo"]].concat());
            allowed.assert_ends(0, "1 accepted");
        }
    }
}

#[test]
fn the_projects_own_packages_and_compiled_code_pass() {
    let own = |version: &str| {
        format!(
            "[[package]]\nname = 'app'\nversion = '{version}'\nsource = {{ editable = '.' }}\n\
             [[package]]\nname = 'tools{version}'\nversion = '1'\nsource = {{ virtual = 'tools' }}\n"
        )
    };
    let wheels = [("1.0", b"\x7fELF\0a"), ("1.1", b"\x7fELF\0b")]
        .map(|(version, code)| demo(version).with_tag(&native_tag()).file("demo/_c.so", code));
    let server = Server::new(index_of(&wheels));
    let lock = |at: usize| {
        let entry = uv_entry(&format!("{}/files", server.url), &[&wheels[at]]);
        uv_lock(&[&own(&at.to_string()), &entry])
    };
    let scene = scene(&[], &lock(0), &lock(1));
    scene.write("app.py", "import demo");
    let gates = "--fail-on=findings,breaking,uses,undecided,yanked";
    let flags = [gates, "--used-by=app.py", "--index-url", &server.index()];
    compare(&scene, &flags).assert_ends(0, "Passed");
}

#[test]
fn the_yanked_gate_needs_the_indexs_word() {
    let wheels = [demo("1.0"), demo("1.1")];
    let files = Server::new(index_of(&wheels));
    let lock = |at: usize| uv_lock(&[&uv_entry(&format!("{}/files", files.url), &[&wheels[at]])]);
    let scene = scene(&[], &lock(0), &lock(1));
    let with_status = |status| {
        let index = Server::new(move |_| response(status, &[], ""));
        compare(&scene, &["--fail-on=yanked", "--index-url", &index.index()])
    };
    with_status(401).assert_ends(2, "error: demo was not checked for a yank");
    with_status(404).assert_trips(&["unchecked:demo"]);
    Scene::new(&wheels[0], &wheels[1]).run(&["--fail-on=yanked"]).assert_trips(&["unchecked:demo"]);
}

#[test]
fn a_name_alone_is_no_copy_of_a_locks_file() {
    let index = Server::new(index_of(&[demo("1.0"), demo("1.1")]));
    let own = Server::new(index_of(&[demo("1.0"), demo("1.1").file("a.pth", HOOK)]));
    let lock = |version: &str| {
        format!(
            "version = 1\n[[package]]\nname = 'demo'\nversion = '{version}'\n\
             source = {{ registry = '{0}/simple' }}\nwheels = [{{ url = '{0}/files/{1}' }}]\n",
            own.url,
            demo(version).filename()
        )
    };
    let scene = scene(&[demo("1.0"), demo("1.1")], &lock("1.0"), &lock("1.1"));
    let outcome = compare(&scene, &["--fail-on=findings", "--index-url", &index.index()]);
    outcome.assert_trips(&["demo/startup-hook:a.pth"]);
    compare_on_disk(&scene, &["--fail-on=findings"]).assert_ends(2, "no-index forbids");
}

#[test]
fn a_changed_module_that_cannot_be_read_trips_each_gate_that_covers_it() {
    let hidden = "# coding: utf-7\ndef g(): ...\n";
    let old = demo("1.0").file("demo/a.py", "");
    let scene = Scene::new(&old, &demo("1.1").file("demo/a.py", hidden));
    scene.write("app.py", "import demo.a");
    for gate in ["findings", "breaking", "semver", "caution", "regressions", "uses", "undecided"] {
        let run = |allow| scene.run(&["--used-by=app.py", "--fail-on", gate, "--allow", allow]);
        run("").assert_trips(&["unchecked:demo:demo/a.py"]);
        run("").assert_ends(1, "declares the encoding utf-7");
        assert_eq!(run("unchecked:demo:demo/a.py").code, 0);
    }
    assert_eq!(scene.run(&["--fail-on=new-dependency"]).code, 0);
    let stored = "--allow=not-checked:demo/a.py";
    assert_eq!(scene.run(&["--fail-on=undecided", stored]).code, 0);

    let unchanged = ["1.0", "1.1"].map(|version| demo(version).file("demo/a.py", hidden));
    let gates = "--fail-on=findings,breaking,regressions";
    assert_eq!(Scene::new(&unchanged[0], &unchanged[1]).run(&[gates]).code, 0);
}

#[test]
fn a_users_file_that_cannot_be_read_trips_the_gate() {
    let scene = Scene::new(&demo("1.0"), &demo("1.1"));
    scene.write("app/old.py", "import demo\nprint 'a'\n");
    scene.write("app/main.py", "import demo, old\n");
    scene.write("empty/notes.txt", "");
    let run = |path| scene.run(&["--fail-on=uses", "--used-by", path]);
    run("app").assert_trips(&["unchecked:.:app/old.py"]);
    run("app/main.py").assert_trips(&["unchecked:.:app/old.py"]);
    run("empty").assert_trips(&["unchecked:."]);
}

#[test]
fn a_removed_package_breaks_its_users_unless_another_supplies_it() {
    let named = |name, path, source| WheelBuilder::new(name, "1.0").file(path, source);
    let wheels = [
        demo("1.0"),
        named("fork", "demo/__init__.py", "def f(): ...\n"),
        named("stunted", "demo/__init__.py", ""),
        named("other", "other.py", ""),
        named("ns_a", "ns/a.py", ""),
        named("ns_b", "ns/b.py", ""),
        named("backport", "dataclasses.py", "field = 1"),
    ];
    let run = |old: &str, new: &str, user: &str| {
        let pins =
            |names: &str| String::from_iter(names.split(' ').map(|it| format!("{it}==1.0\n")));
        let scene = scene(&wheels, &pins(old), &pins(new));
        scene.write("app.py", user);
        compare_on_disk(&scene, &["--used-by=app.py", "--fail-on=uses"])
    };
    let user = "from demo import f";
    run("demo other", "other", user)
        .assert_ends(1, "`demo` was removed. (demo 1.0)\n      app.py:1");
    run("demo", "stunted", user).assert_ends(1, "`demo.f` was removed");
    run("demo", "other fork", user).assert_ends(0, "No break in 1 use");
    run("demo other fork", "other fork", user).assert_ends(0, "No break in 1 use");
    run("demo other", "other", "import other").assert_ends(0, "removed");
    run("demo other", "other", "try: import demo\nexcept ImportError: pass")
        .assert_ends(0, "removed");
    run("ns-a ns-b", "ns-b", "import ns.b").assert_ends(0, "removed");
    run("ns-a ns-b", "ns-b", "import ns.a").assert_ends(1, "`ns.a` was removed");
    run("backport other", "other", "from dataclasses import field").assert_ends(0, "removed");
}

#[test]
fn the_users_of_a_dropped_fork_move_to_the_one_that_is_left() {
    let wheels = [demo("1.0"), demo("2.0").file("demo/__init__.py", "")];
    let forks = "demo==1.0 ; python_version < '3.10'\ndemo==2.0 ; python_version >= '3.10'\n";
    let outcome = compare_on_disk(&scene(&wheels, forks, "demo==2.0"), &["--fail-on=breaking"]);
    outcome.assert_trips(&["object-removed:demo.f"]);
    outcome.assert_ends(1, "1.0 → 2.0");
}

#[test]
fn dependents_need_no_open_file_each() {
    let user = |number| {
        let wheel = WheelBuilder::new(&format!("user{number}"), "1.0");
        wheel
            .with_headers("Requires-Dist: demo\n")
            .file(&format!("u{number}.py"), "from demo import f")
    };
    let mut wheels = Vec::from_iter((0..100).map(user));
    wheels.extend([demo("1.0"), demo("2.0").file("demo/__init__.py", "")]);
    let users = String::from_iter((0..100).map(|number| format!("user{number}==1.0\n")));
    let scene = scene(&wheels, &format!("{users}demo==1.0"), &format!("{users}demo==2.0"));
    let script =
        "ulimit -n 64; whldiff --lock old new --no-index -f wheels --dependents --fail-on uses";
    let outcome = Outcome::of(scene.shell(script).env("HOME", scene.path("")));
    let broken = outcome.tripped().iter().filter(|id| id.starts_with("use:")).count();
    assert_eq!((outcome.code, broken), (1, 100), "{}", outcome.stderr);
}

#[test]
fn a_first_release_is_sound_new_and_confirmed_by_an_index() {
    let server = Server::new(|request| match &*request.path {
        "/simple/" => response(200, &[], "<a href='other/'>other</a>"),
        "/" => response(200, &[], "<a href='https://x.invalid/help'>Help</a>"),
        _ => response(404, &[], ""),
    });
    let run = |wheel: WheelBuilder, index: &str| {
        let scene = Scene::empty();
        wheel.write_into(&scene.path("dist"));
        let flags = ["--built", "dist", "--first-release", "--fail-on=semver,regressions"];
        Outcome::of(scene.command().args(flags).args(["--index-url", index]))
    };
    run(demo("1.0"), &server.index()).assert_ends(0, "first release");
    let broken = demo("1.0").file("demo/__init__.py", "def f(:\n");
    run(broken, &server.index()).assert_trips(&["syntax-error:demo"]);
    for mistyped in [&format!("{}/simpel/", server.url), &server.url, "file:///nowhere"] {
        run(demo("1.0"), mistyped).assert_ends(2, "can't confirm a first release");
    }
    let published = Server::new(index_of(&[demo("2.0")]));
    run(demo("1.0"), &published.index()).assert_ends(2, "demo 2.0 is already published");
}

#[test]
fn a_checkouts_own_settings_apply_but_cannot_hide_a_risk() {
    let released = demo("1.0").file("demo/inner.py", "def g(): ...\n");
    let run = |settings: &str, files: &[(&str, &str)], flags: &[&str]| {
        let scene = Scene::empty();
        released.write_into(&scene.path("wheels"));
        let project = "[project]\nname = 'demo'\nversion = '1.0'\n[tool.whldiff]\n";
        let gates = "fail-on = ['semver', 'findings']\n";
        scene.write("work/pyproject.toml", format!("{project}{gates}{settings}"));
        scene.write("work/demo/__init__.py", "def f(): ...\n");
        scene.write("work/demo/inner.py", "def g(): ...\n");
        files.iter().for_each(|(path, text)| scene.write(&format!("work/demo/{path}"), text));
        let mut command = scene.command();
        command.current_dir(scene.path("work")).args([".", "--no-index", "-f", "../wheels"]);
        Outcome::of(command.args(flags))
    };
    assert_eq!(run("", &[("inner.py", "def g(): return 1\n")], &[]).code, 0);
    let emptied = [("inner.py", "")];
    run("", &emptied, &[]).assert_trips(&["object-removed:demo.inner.g"]);
    assert_eq!(run("allow = 'object-removed:demo.inner.g'", &emptied, &[]).code, 0);
    assert_eq!(run("private = 'demo.inner'", &emptied, &[]).code, 0);

    let hiding = "allow = '*'\nexclude = 'demo/a.py'";
    for source in ["import base64\nexec(base64.b64decode('cGFzcw=='))\n", "# coding: utf-7\n"] {
        let outcome = run(hiding, &[("a.py", source)], &[]);
        outcome.assert_ends(1, "can't accept a risk in its own code");
        assert!(outcome.text().contains("demo/a.py"));
        assert_eq!(run(hiding, &[("a.py", source)], &["--config=pyproject.toml"]).code, 0);
    }
}

#[test]
fn in_a_lock_a_findings_id_is_its_projects_own() {
    let hooked =
        |name| WheelBuilder::new(name, "1.0").with_record().file("*.pth", HOOK).file("b.pth", HOOK);
    let scene = scene(&[hooked("one"), hooked("two")], "", "one==1.0\ntwo==1.0");
    let run = |allowed: &[&str]| {
        let flags = allowed.iter().flat_map(|id| ["--allow", id]).chain(["--fail-on=findings"]);
        compare_on_disk(&scene, &Vec::from_iter(flags))
    };
    let [star, b] = ["startup-hook:[*].pth", "startup-hook:b.pth"];
    let all = ["one", "two"].map(|name| [star, b].map(|id| format!("{name}/{id}")));
    let all = Vec::from_iter(all.iter().flatten().map(String::as_str));
    run(&[]).assert_trips(&all);
    run(&all[..1]).assert_trips(&all[1..]);
    run(&[b]).assert_ends(1, "names no project; write `one/startup-hook:b.pth`");
    run(&["one/*"]).assert_trips(&all[2..]);
    scene.write("allowed", all[..3].join("\n"));
    run(&["@allowed"]).assert_trips(&all[3..]);
}
