//! Tables in a folder, which `--resume` keeps up with a growing index.

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::builder::WheelBuilder;
use crate::support::docs;
use crate::support::run::{Outcome, Scene, examples, on_paths};
use crate::support::server::{Server, index_of, response};

const KINDS: &str = "--rows=releases,api,definitions";
const JOURNAL: &str = "tables/.whldiff/journal";

/// Releases with the same first number have the same code, and so rows only in `releases`.
fn release(pin: &str) -> WheelBuilder {
    let (name, version) = pin.split_once(' ').unwrap();
    let code = format!("def f{0}(): return {0}\n", &version[..1]);
    WheelBuilder::new(name, version).with_record().file(&format!("{name}.py"), code)
}

#[derive(Default)]
struct State {
    wheels: Vec<WheelBuilder>,
    /// A path that has this in it is not found.
    missing: Option<&'static str>,
    /// A path that has this in it gets no answer yet.
    stalled: Option<&'static str>,
}

struct Nights {
    scene: Scene,
    server: Server,
    state: Arc<Mutex<State>>,
}

impl Nights {
    fn new(packages: &str, pins: &[&str]) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let server = Server::new(move |request| {
            let has = |part: Option<&str>| part.is_some_and(|part| request.path.contains(part));
            while has(shared.lock().unwrap().stalled) {
                std::thread::sleep(Duration::from_millis(10));
            }
            let state = shared.lock().unwrap();
            if has(state.missing) {
                response(404, &[], "")
            } else {
                index_of(&state.wheels)(request)
            }
        });
        let nights = Self { scene: Scene::empty(), server, state };
        nights.scene.write("packages.txt", packages);
        nights.publish(pins);
        nights
    }

    fn publish(&self, pins: &[&str]) {
        self.state.lock().unwrap().wheels.extend(pins.iter().map(|pin| release(pin)));
    }

    /// As on a new machine, nothing is cached.
    fn command(&self, flags: &[&str]) -> Command {
        let mut command = self.scene.command();
        command.arg(format!("--cache-dir=cache-{}", self.server.requests().len()));
        command.args(["--batch=packages.txt", "-i", &self.server.index()]).args(flags);
        command
    }

    fn resume(&self, flags: &[&str]) -> Outcome {
        Outcome::of(self.command(&["-o", "tables/", "--resume"]).args(flags))
    }

    /// The wheels that a successful run fetched.
    #[track_caller]
    fn night(&self, flags: &[&str]) -> Vec<String> {
        let before = self.server.requests().len();
        assert_eq!(self.resume(flags).transcript(), "");
        let requests = self.server.requests().split_off(before);
        let pin = |path: &str| Some(path.strip_prefix("/files/")?.split_once("-py3")?.0.to_owned());
        let mut wheels = Vec::from_iter(requests.iter().filter_map(|it| pin(&it.path)));
        wheels.sort();
        wheels
    }

    fn pairs(&self) -> Vec<String> {
        let pair = |line| {
            let row: Value = serde_json::from_str(line).unwrap();
            let cells = ["package", "old_version", "new_version", "error_code"];
            Vec::from_iter(cells.iter().filter_map(|name| row[name].as_str())).join(" ")
        };
        self.scene.read("tables/releases.ndjson").lines().map(pair).collect()
    }

    #[track_caller]
    fn assert_as_from_nothing(&self, flags: &[&str]) {
        Outcome::of(self.command(&["-o", "fresh/"]).args(flags));
        let files = |folder| {
            let paths = self.scene.path(folder).read_dir().unwrap().map(|it| it.unwrap().path());
            let mut paths = Vec::from_iter(paths.filter(|path| path.is_file()));
            paths.sort();
            Vec::from_iter(paths.iter().map(|path| std::fs::read_to_string(path).unwrap()))
        };
        assert!(!files("fresh").is_empty());
        assert_eq!(files("tables"), files("fresh"));
    }
}

#[test]
fn three_nights_and_a_kill_give_the_tables_of_one_run() {
    for format in ["--format=ndjson", "--format=csv"] {
        let flags = [KINDS, format];
        let nights = Nights::new("a\nb 2..\nc\n", &["a 1", "a 3", "b 1", "b 2", "b 2.1", "c 1"]);
        assert_eq!(nights.night(&flags), ["a-1", "a-3", "b-2", "b-2.1"]);

        nights.publish(&["a 4", "b 3", "c 2"]);
        nights.state.lock().unwrap().stalled = Some("/files/b-3");
        let lines = || nights.scene.read(JOURNAL).matches('\n').count();
        let before = lines();
        let mut command = nights.command(&["-o", "tables/", "--resume", KINDS, format]);
        let mut run = command.stderr(Stdio::null()).spawn().unwrap();
        while lines() == before {
            assert!(run.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(10));
        }
        let second = nights.resume(&flags);
        run.kill().unwrap();
        run.wait().unwrap();
        second.assert_ends(2, "another whldiff is writing to tables/");
        nights.state.lock().unwrap().stalled = None;
        assert!(!nights.night(&flags).iter().any(|wheel| wheel.starts_with('a')));
        nights.assert_as_from_nothing(&flags);

        // A backport, between two known releases.
        nights.publish(&["a 2"]);
        assert_eq!(nights.night(&flags), ["a-1", "a-2", "a-3"]);
        nights.assert_as_from_nothing(&flags);
        let journal = nights.scene.read(JOURNAL);
        assert_eq!(nights.night(&flags), [""; 0]);
        assert_eq!(nights.scene.read(JOURNAL), journal);
    }
}

#[test]
fn a_journal_that_ends_anywhere_is_resumed() {
    let nights = Nights::new("a\n", &["a 1", "a 1.1", "a 2"]);
    nights.night(&[KINDS]);
    let journal = nights.scene.read(JOURNAL);
    let ends = journal.match_indices(['\n', '\t']).flat_map(|(at, _)| [at, at + 1]);
    for end in ends.chain([0]) {
        nights.scene.write(JOURNAL, &journal[..end]);
        nights.scene.write("tables/api.ndjson", r#"{"package":"a","old_v"#);
        let whole_pairs = journal[..end].matches('\n').count().saturating_sub(1);
        assert_eq!(nights.night(&[KINDS]).len(), [3, 2, 0][whole_pairs]);
        assert_eq!(nights.scene.read(JOURNAL), journal);
    }
    nights.assert_as_from_nothing(&[KINDS]);
    nights.scene.write(JOURNAL, journal + "=======\n");
    nights.resume(&[KINDS]).assert_ends(2, "line 4 is damaged");
}

#[test]
fn a_failure_is_tried_again_and_loses_no_row() {
    let nights = Nights::new("a\nb\n", &["a 1", "a 2", "b 1", "b 2", "b 3"]);
    let fail = |part, flag| {
        nights.state.lock().unwrap().missing = Some(part);
        assert_eq!(nights.resume(&[flag]).code, 2);
        nights.state.lock().unwrap().missing = None;
        nights.pairs()
    };
    assert_eq!(fail("b-3", KINDS), ["a 1 2", "b 1 2", "b 2 3 failed"]);
    assert_eq!(fail("/simple/b", KINDS), ["a 1 2", "b 1 2", "b failed"]);
    assert_eq!(nights.night(&[KINDS]), ["b-2", "b-3"]);
    nights.assert_as_from_nothing(&[KINDS]);

    let more = "--rows=releases,api,definitions,files";
    assert_eq!(fail("a-2", more), ["a 1 2", "b 1 2", "b 2 3"]);
    assert!(nights.scene.read("tables/files.ndjson").contains(r#""error_code":"failed""#));
    assert_eq!(nights.night(&[more]), ["a-1", "a-2"]);
    nights.assert_as_from_nothing(&[more]);
}

#[test]
fn pairs_that_a_run_does_not_name_stay_and_none_is_doubled() {
    let nights = Nights::new("a\na 2..\na 1 2\nb\n", &["a 1", "a 2", "a 3", "b 1", "b 2"]);
    let all = ["a 1 2", "a 2 3", "b 1 2"];
    nights.night(&[KINDS]);
    assert_eq!(nights.pairs(), all);
    // The index deletes its oldest release.
    nights.state.lock().unwrap().wheels.remove(0);
    for packages in ["a\nb\n", "b 1\n", "b 1\n", "b 1.0 2.0\n", "b\n", ""] {
        nights.scene.write("packages.txt", packages);
        nights.night(&[KINDS]);
        assert_eq!(nights.pairs(), all, "{packages}");
    }
    nights.resume(&["--rows=files"]).assert_ends(0, "lacks rows or columns for 3 earlier pairs");
    nights.resume(&["--rows=api"]).assert_ends(0, "releases.ndjson was not updated");
}

#[test]
fn wheels_on_disk_are_known_by_their_content() {
    let nights = Nights::new("old.whl new.whl\n", &[]);
    nights.scene.write("old.whl", release("a 1").bytes());
    nights.scene.write("new.whl", release("a 2").bytes());
    let flags = [KINDS, "--fail-on=changes"];
    assert_eq!([nights.resume(&flags).code, nights.resume(&flags).code], [1, 0]);
    nights.scene.write("new.whl", release("a 2").file("more.py", "def g(): ...\n").bytes());
    assert_eq!(nights.resume(&flags).code, 1);
    nights.assert_as_from_nothing(&flags);
}

#[test]
fn rows_from_a_whldiff_with_fewer_columns_are_filled() {
    let nights = Nights::new("a\n", &["a 1", "a 2"]);
    nights.night(&[KINDS]);
    let journal = nights.scene.read(JOURNAL);
    let row: Value = serde_json::from_str(&nights.scene.read("tables/releases.ndjson")).unwrap();
    let width = format!(r#""releases":{}"#, row.as_object().unwrap().len());
    nights.scene.write(JOURNAL, journal.replace(&width, r#""releases":37"#));
    assert_eq!(nights.night(&[KINDS]), ["a-1", "a-2"]);
    assert_eq!(nights.scene.read(JOURNAL), journal);
}

#[test]
fn what_cannot_be_resumed_is_refused_and_left_alone() {
    let nights = Nights::new("a\n", &["a 1", "a 2"]);
    let (flags, table) = ([KINDS, "--format=csv"], "tables/releases.csv");
    let refuses = |content: &str, words| {
        nights.scene.write(table, content);
        nights.resume(&flags).assert_ends(2, words);
        assert_eq!(nights.scene.read(table), content);
    };
    refuses("package\nmine\n", "releases.csv is not a table as whldiff writes it");
    refuses("package,old_version,new_version,error,error_code\n", "run once without --resume");
    assert_eq!(Outcome::of(nights.command(&flags).args(["-o", "tables"])).code, 0);

    let written = nights.scene.read(table);
    refuses(&written.replacen('\n', ",my notes\n", 1), "move it out of the folder");
    let saved = written.replace(',', ";").replace("true", "TRUE").replace('\n', "\r\n");
    nights.scene.write(table, format!("\u{feff}{saved}"));
    assert_eq!(nights.night(&flags), [""; 0]);
    for (flag, words) in [
        ("--exclude=*.py", r#"exclude was not set, and is now ["*.py"]"#),
        ("--platform=win32", "platform was not set"),
        ("--format=json", "takes only rows"),
        ("--output=more/", "two folders"),
        ("--output=one.csv", "holds only one"),
    ] {
        nights.resume(&[KINDS, "--format=csv", flag]).assert_ends(2, words);
    }
    assert_eq!(nights.scene.read(table), written);
    Outcome::of(&mut nights.command(&["--resume"])).assert_ends(2, "--resume needs a folder");
}

#[test]
fn each_table_is_what_its_kind_gives_alone() {
    let scene = Scene::empty();
    let folder = format!("--output={}", scene.path("made/here/").display());
    let kinds = ["releases", "files", "api", "definitions", "dependencies", "findings"];
    assert_eq!(on_paths(&examples(), &["--rows", &kinds.join(","), &folder]).transcript(), "");
    for kind in kinds {
        let alone = on_paths(&examples(), &["--rows", kind]);
        assert_eq!(scene.read(&format!("made/here/{kind}.ndjson")), alone.text());
    }
}

#[test]
fn a_lock_is_resumed_too() {
    let nights = Nights::new("", &["a 1", "a 2", "b 1", "c 1"]);
    nights.scene.write("old.txt", "a==1\nb==1\n");
    nights.scene.write("new.txt", "a==2\nc==1\n");
    let run = |flags: &[&str]| {
        let mut command = nights.scene.command();
        command.args(["--lock", "old.txt", "new.txt", "-i", &nights.server.index()]);
        Outcome::of(command.arg("--rows=releases").args(flags)).transcript()
    };
    let alone = run(&[]);
    for compared_again in [&alone, ""] {
        assert_eq!(run(&["-o", "tables/", "--resume", "-o", "-"]), compared_again);
        assert_eq!(nights.scene.read("tables/releases.ndjson"), alone);
    }
}

#[test]
fn a_batch_takes_ranges_and_nothing_new_is_no_error() {
    let nights = Nights::new("a\nA ..2\na 3..\nb ..\na 8..9\n", &["a 1", "a 2", "a 3", "b 1"]);
    let flags = ["--rows=releases", "-o", "tables/releases.ndjson"];
    std::fs::create_dir(nights.scene.path("tables")).unwrap();
    assert_eq!(Outcome::of(&mut nights.command(&flags)).transcript(), "");
    assert_eq!(nights.pairs(), ["a 2 3", "a 1 2"]);
    for format in ["ndjson", "csv", "json", "text", "markdown", "html", "github"] {
        let mut command = nights.scene.command();
        command.args(["--history", "b", "-i", &nights.server.index(), "--format", format]);
        let outcome = Outcome::of(&mut command);
        assert_eq!((outcome.code, &*outcome.stderr), (0, ""), "{format}");
    }
}

#[test]
fn a_release_counts_its_python_apart() {
    let counts = |row: Value| {
        let lines = ["python_additions", "python_deletions", "code_lines"];
        let functions = ["functions_changed", "functions_added", "functions_removed"];
        json!([lines.map(|name| &row[name]), functions.map(|name| &row[name])])
    };
    let row = |old, new| Scene::new(old, new).run(&["--rows=releases"]).json();
    let (old, same) = (release("a 1"), release("a 1.1"));
    assert_ne!(row(&old, &same)["additions"], 0);
    assert_eq!(counts(row(&old, &same)), json!([[0, 0, 0], [0, 0, 0]]));
    let new = release("a 2").file("a.py", "# Why.\ndef f1(): return 2\ndef g(x): print(x)\n");
    assert_eq!(counts(row(&old, &new)), json!([[3, 1, 3], [1, 1, 0]]));
    assert_eq!(counts(row(&new, &old)), json!([[1, 3, 3], [1, 0, 1]]));

    let report = on_paths(&examples(), &["--code-only", "--format=json"]).json();
    let python = report["files"].as_array().unwrap().iter().filter(|it| it["kind"] == "python");
    let left = python.map(|file| {
        let [added, removed, folded] =
            ["additions", "deletions", "folded_lines"].map(|name| file[name].as_u64().unwrap());
        added + removed - folded
    });
    assert_eq!(on_paths(&examples(), &["--rows=releases"]).json()["code_lines"], left.sum::<u64>());
}

#[test]
#[ignore = "needs jq"]
fn the_guide_goes_from_a_list_to_a_chart_and_commits_each_night() {
    let pins = ["itsdangerous 1", "itsdangerous 2", "urllib3 2.0.0", "urllib3 2.1", "urllib3 3"];
    let Nights { scene, server, state } = Nights::new("", &pins);
    let run = |script: &str| {
        let outcome = Outcome::of(scene.shell(script).env("PIP_INDEX_URL", server.index()));
        assert_eq!(outcome.code, 0, "{script}{}", outcome.stderr);
        outcome.text().to_owned()
    };
    let block = |heading, language| docs::blocks("dashboards.md", heading, language).remove(0);
    run(&block("Load a dashboard", "sh"));
    run(&block("Draw a chart", "sh"));
    assert!(scene.read("chart.md").ends_with("x-axis [\"2.1\",\"3\"]\nbar [0,2]\n~~~\n"));

    let workflow = block("Run it every night", "yaml");
    let compare = workflow.split_once("\"$WHLDIFF\" ").unwrap().1.lines().next().unwrap();
    let night = format!("{compare}\n{}", workflow.split_once("run: |\n").unwrap().1);
    run("git init -qb main; git init -q --bare remote; git remote add origin remote
        git config push.default current");
    for (pin, commits) in [(None, "1\n"), (None, "1\n"), (Some("urllib3 4"), "2\n")] {
        state.lock().unwrap().wheels.extend(pin.map(release));
        run(&night);
        assert_eq!(run("git -C remote rev-list --count main"), commits);
    }
}
