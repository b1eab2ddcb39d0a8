//! `--outdated`: the highest release that breaks none of the user's lines, and what stops the next.

use serde_json::{Value, json};

use crate::support::builder::WheelBuilder;
use crate::support::locks::{ON_DISK, scene, uv_entry};
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, response};

const KEPT: &str = "def f(): ...\n";

fn wheel(name: &str, version: &str, source: &str) -> WheelBuilder {
    WheelBuilder::new(name, version).file(&format!("{name}.py"), source)
}

/// Releases 1 to 16, of which those from `breaks_at` on lack `f`.
fn releases(breaks_at: u32) -> Vec<WheelBuilder> {
    let release = |it: u32| wheel("lib", &it.to_string(), if it < breaks_at { KEPT } else { "" });
    (1..=16).map(release).collect()
}

/// Its lock is `old`.
fn project(wheels: &[WheelBuilder], lock: &str) -> Scene {
    let scene = scene(wheels, lock, "");
    scene.write("app/main.py", "import lib, free\nlib.f()\nfree.f()\n");
    scene
}

fn run(scene: &Scene, flags: &[&str]) -> Outcome {
    Outcome::of(scene.command().args(ON_DISK).args(flags))
}

fn answer(scene: &Scene, flags: &[&str]) -> Value {
    run(scene, &[&["--outdated", "old", "--format=json"], flags].concat()).json()
}

fn brief(outlook: &Value) -> Value {
    let next = &outlook["next"];
    json!([outlook["status"], outlook["highest"], next["version"], next["reason"]])
}

#[test]
fn each_kind_of_package_has_its_line() {
    let mut wheels = releases(6);
    for name in ["free", "idle"] {
        wheels.extend(["1", "2", "3rc1"].map(|version| wheel(name, version, KEPT)));
    }
    wheels.push(wheel("fresh", "1", ""));
    let scene = project(&wheels, "lib==1\nfree==1\nidle==1\nfresh==1\nloose>=1\n-e .\n");
    let flags = ["--outdated", "old", "--used-by=app", "--python-version=3.12"];
    assert_eq!(
        run(&scene, &flags).text(),
        "2 of 2 outdated packages that you use can be upgraded; 1 package not checked\n\n\
         free 1 → 2, the latest\n\
         lib 1 → 5; the latest is 16\n  6 breaks 1 line:\n    app/main.py:2: `lib.f` was removed.\n\
         loose was not checked\n  it is not pinned to one version: loose>=1\n\n\
         Outdated, but not used by your code: idle.\n\n\
         Checked `old`, for Python 3.12. Up to date: 1 package.\n\n\
         Each package was checked alone, not resolved with the others. To try them:\n  \
         pip install free==2 lib==5\n"
    );
    let markdown = run(&scene, &[&flags[..], &["--format=markdown"]].concat());
    markdown.assert_ends(0, "    - `app/main.py:2`: `lib.f` was removed.\n");
    markdown.assert_ends(0, "\n    pip install free==2 lib==5\n");
    let schema = run(&scene, &["--outdated", "--print-schema"]).json();
    let keys = |object: &Value| Vec::from_iter(object.as_object().unwrap().keys().cloned());
    assert_eq!(keys(&schema["properties"]), keys(&answer(&scene, &[])));
}

#[test]
fn halving_finds_every_boundary_in_a_few_downloads() {
    for breaks_at in [2, 3, 9, 16, 17] {
        let (scene, server) = (project(&[], "lib==1"), Server::new(index_of(&releases(breaks_at))));
        let flags = ["--outdated", "old", "--format=json", "-i", &server.index()];
        let outlook = &Outcome::of(scene.command().args(flags)).json()["packages"][0];
        let (highest, next) = ((breaks_at - 1).to_string(), breaks_at.to_string());
        let expected = match breaks_at {
            2 => json!(["blocked", null, next, "breaks"]),
            17 => json!(["upgradable", highest, null, null]),
            _ => json!(["upgradable", highest, next, "breaks"]),
        };
        assert_eq!(brief(outlook), expected);
        assert!(server.downloads() <= 6, "{}", server.downloads());
    }
}

#[test]
fn a_yanked_release_is_never_named() {
    let server = Server::new(move |request| {
        let answer = index_of(&releases(6))(request);
        if !request.path.starts_with("/simple/") {
            return answer;
        }
        let page = String::from_utf8(answer).unwrap();
        let link = "href='../../files/lib-5-";
        let page =
            page.split_once("\r\n\r\n").unwrap().1.replace(link, &format!("data-yanked {link}"));
        response(200, &[("Content-Type", "text/html")], page)
    });
    let scene = project(&[], "lib==1");
    let outcome = Outcome::of(scene.command().args(["--outdated", "old", "-i", &server.index()]));
    outcome.assert_ends(0, "lib 1 → 4; the latest is 16\n  6 breaks");
}

#[test]
fn a_release_for_a_newer_python_stops_the_search() {
    let later = wheel("lib", "3", KEPT).with_headers("Requires-Python: >=3.11.2\n");
    let wheels = [wheel("lib", "1", KEPT), wheel("lib", "2", KEPT), later];
    let entry = uv_entry("wheels", &[&wheels[0]]);
    let scene = project(&wheels, &format!("version = 1\nrequires-python = \">=3.10\"\n{entry}"));
    let by_lock = answer(&scene, &[]);
    assert_eq!(brief(&by_lock["packages"][0]), json!(["upgradable", "2", "3", "python"]));
    assert_eq!(by_lock["command"], "uv lock --upgrade-package lib==2");
    assert_eq!(answer(&scene, &["--python-version=3.11"])["packages"][0]["highest"], "3");
}

#[test]
fn only_the_later_release_needs_a_wheel_for_the_python() {
    let built =
        |version, python| wheel("lib", version, KEPT).with_tag(&format!("{python}-none-any"));
    let scene = project(&[built("1", "cp39"), built("2", "cp312"), built("3", "cp313")], "lib==1");
    let outlook = &answer(&scene, &["--python-version=3.12"])["packages"][0];
    assert_eq!(brief(outlook), json!(["upgradable", "2", "3", "python"]));
}

#[test]
fn what_could_not_be_checked_is_never_offered() {
    let scene = project(&releases(10), "lib==1\nlost==1");
    scene.write("wheels/lib-9-py3-none-any.whl", "no zip");
    let packages = &answer(&scene, &[])["packages"];
    assert_eq!(brief(&packages[0]), json!(["upgradable", "8", "9", "unchecked"]));
    assert_eq!(brief(&packages[1]), json!(["unchecked", null, null, null]));
    run(&scene, &["--outdated", "old"]).assert_ends(2, "lost 1 was not checked");

    scene.write("app/legacy.py", "import lib\nprint 'a'\n");
    let unread = answer(&scene, &[]);
    assert_eq!(brief(&unread["packages"][0]), json!(["unchecked", null, "2", "unchecked"]));
    assert_eq!(unread["command"], Value::Null);
    let allowed = answer(&scene, &["--allow=unchecked:.:app/legacy.py"]);
    assert_eq!(allowed["packages"][0]["highest"], "8");
}

#[test]
fn a_release_that_cannot_be_imported_is_stepped_over() {
    let mut wheels = releases(13);
    wheels[8] = wheel("lib", "9", "def f(:\n");
    assert_eq!(answer(&project(&wheels, "lib==1"), &[])["packages"][0]["highest"], "12");
}

#[test]
fn the_pins_are_the_projects_lock_or_else_its_environment() {
    let scene = project(&releases(6), "");
    run(&scene, &["--outdated"]).assert_ends(2, "found no uv.lock");
    scene.write(".venv/pyvenv.cfg", "uv = 0.5\nversion_info = 3.9.1\n");
    scene.write(".venv/lib/python3.9/site-packages/lib-2.dist-info/METADATA", "");
    for words in ["lib 2 → 5", "for Python 3.9", "uv pip install lib==5"] {
        run(&scene, &["--outdated"]).assert_ends(0, words);
    }
    scene.write("requirements.txt", "lib==3");
    run(&scene, &["--outdated"]).assert_ends(0, "lib 3 → 5");
    run(&scene, &["--outdated", ".venv"]).assert_ends(0, "lib 2 → 5");
    run(&scene, &["--outdated", "--environment=.venv"]).assert_ends(0, "lib 2 → 5");
    run(&scene, &["--outdated", "-o", "requirements.txt"]).assert_ends(2, "overwrite an input");
}

#[test]
fn a_history_with_a_user_ends_with_the_same_line() {
    let scene = project(&releases(6), "");
    scene.write("requirements.txt", "lib==3");
    let history = |range| run(&scene, &["--history", "lib", range, "--used-by=app"]);
    history("4..7").assert_ends(0, "\nlib 4 → 5; the latest is 7\n  6 breaks 1 line:\n");
    history("..7").assert_ends(0, "\nlib 3 → 5; the latest is 7\n");
}

#[test]
fn other_flags_and_formats_are_refused() {
    let scene = project(&releases(6), "lib==1");
    for flag in ["--notes", "--lock", "--review", "--fail-on=uses", "--stat", "--dependents"] {
        run(&scene, &["--outdated", "old", flag]).assert_ends(2, "cannot be used with");
    }
    for flag in ["--format=html", "--format=csv", "--output=tables/"] {
        run(&scene, &["--outdated", "old", flag]).assert_ends(2, "only text, Markdown and JSON");
    }
    run(&scene, &["--outdated", "old", "new"]).assert_ends(2, "at most one lock");
    run(&scene, &["--outdated", "old", "--used-by=wheels"]).assert_ends(2, "no Python file");
}
