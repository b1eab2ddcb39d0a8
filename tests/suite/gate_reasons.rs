//! What Markdown, the page, a lock's table and annotations say of the gates.

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

fn releases(old: &str, new: &str) -> [WheelBuilder; 2] {
    [("1.0", old), ("1.1", new)].map(|(version, source)| {
        WheelBuilder::new("demo", version).file("demo/__init__.py", source)
    })
}

fn removals() -> [WheelBuilder; 2] {
    releases("def gone(): ...\ndef get(url, verify=True): ...\n", "def get(url): ...\n")
}

fn scene([old, new]: [WheelBuilder; 2]) -> Scene {
    Scene::new(&old, &new)
}

fn lock(name: &str, text: &str, flags: &str) -> Outcome {
    let scene = Scene::empty();
    for wheel in removals() {
        wheel.write_into(&scene.path("wheels"));
    }
    scene.write("app.py", "import demo\ndemo.gone()\n");
    scene.write("old.txt", "demo==1.0\n");
    scene.write(name, text);
    let flags = format!("--lock old.txt {name} --no-index -f wheels {flags}");
    Outcome::of(scene.command().args(flags.split(' ')))
}

#[test]
fn markdown_says_what_tripped_and_what_was_accepted() {
    let scene = scene(removals());
    let flags = ["--format=markdown", "--sections=api", "--fail-on=breaking,new-dependency"];
    let allow = ["--allow=object-removed:demo.gone", "--allow=parameter-removed:demo.get:verify"];
    let runs = [0, 1, 2].map(|count| scene.run(&[&flags, &allow[..count]].concat()).transcript());
    insta::assert_snapshot!(runs.join("\n=====\n"));
}

#[test]
fn the_line_for_many_breaks_is_short_and_accepts_them() {
    let functions = |parameters: &str| -> String {
        (0..3000).map(|number| format!("def get{number}({parameters}): ...\n")).collect()
    };
    let scene =
        scene(releases(&(functions("url, app=1") + "def gone(): ...\n"), &functions("url")));
    let flags = ["--format=markdown", "--fail-on=breaking"];
    let failed = scene.run(&flags);
    assert_eq!(failed.code, 1);
    assert!(failed.stdout.len() <= 65_536);
    let line = failed.text().lines().find(|line| line.starts_with("allow = ")).unwrap();
    assert_eq!(line, r#"allow = ["object-removed:demo.gone", "parameter-removed:demo.*:app"]"#);

    assert!(failed.text().contains("- Removed `app` from `demo.get0`, and 2999 like it\n"));

    scene.write("pyproject.toml", format!("[tool.whldiff]\n{line}\n"));
    let passed = scene.run(&flags);
    assert_eq!((passed.code, &*passed.stderr), (0, ""));
    assert!(passed.text().contains("**Passed the gate `breaking`, with 3001 accepted.**"));
}

#[test]
fn a_lock_opens_with_its_gates() {
    let formats = ["text", "markdown", "github"];
    let runs = formats.map(|format| {
        let flags = format!("--used-by app.py --fail-on=uses,breaking --format={format}");
        lock("new.txt", "# pins\ndemo==1.1\n", &flags).text().to_owned()
    });
    insta::assert_snapshot!(runs.join("=====\n"));
}

#[test]
fn both_pages_open_with_the_gates() {
    let pair = scene(removals()).run(&["--format=html", "--fail-on=breaking"]);
    for page in [pair, lock("new.txt", "demo==1.1\n", "--format=html --fail-on=breaking")] {
        let main = page.text().split_once("<main>").unwrap().1;
        let first = main.split_once("</section>").unwrap().0;
        assert!(first.contains("Failed the gate <code>breaking</code> on 2 items."), "{first}");
        assert!(first.contains("<pre>allow = ["), "{first}");
    }
}

#[test]
fn an_annotation_is_on_the_line_that_pins_the_version() {
    let toml = "version = 1\r\n\r\n[[package]]\r\nname = 'demo'\r\nversion = '1.1'\r\n";
    let json =
        "{\"_meta\": {\"sources\": []},\n\"default\": {\n\"Demo\": {\n\"version\": \"==1.1\"\n}}}";
    for (name, text, line) in [
        ("uv.lock", toml, 5),
        ("Pipfile.lock", json, 4),
        ("new.txt", "# pins\n\ndemo==1.1 \\\n  ; python_version > '3'\n", 3),
    ] {
        let outcome = lock(name, text, "--format=github");
        let start = format!("::warning file={name},line={line},title=demo 1.1::demo 1.1: ");
        let placed = outcome.text().lines().filter(|command| command.starts_with(&start));
        assert_eq!(placed.count(), 2, "{}", outcome.transcript());
    }
}

#[test]
fn annotations_leave_out_what_is_accepted_and_tell_of_a_failure() {
    let flags = ["--format=github", "--fail-on=breaking", "--allow=*-removed:demo.*"];
    assert_eq!(
        scene(removals()).run(&flags).transcript(),
        "::notice title=whldiff::Passed the gate `breaking`, with 2 accepted.\n"
    );
    let failed = lock("new.txt", "demo==9\n", "--format=github --fail-on=breaking");
    assert_eq!(failed.code, 2);
    failed.assert_ends(2, "::error file=new.txt,line=1,title=demo was not compared");
    failed.assert_ends(2, "Failed the gate `breaking`; 1 update could not be read.");
}

#[test]
fn a_review_of_no_change_counts_no_lines() {
    let [old, _] = removals();
    let review = Scene::new(&old, &old).run(&["--review"]).transcript();
    assert!(!review.contains("Rewrites") && !review.contains("changed line"), "{review}");
}
