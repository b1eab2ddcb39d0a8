//! The workflows of docs/ci.md and the pre-commit hook, run on a scratch project.
//!
//! uv, its build backend and git are real. Only `gh` is a stand-in, which keeps the comment.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, index_of_files};
use crate::support::{corpus, docs};

const BOTH: &str = "def kept(): ...\ndef gone(): ...\n";
const ONE: &str = "def kept(): ...\n";

fn parse_yaml(text: &str) -> Value {
    const SCRIPT: &str = "import json, sys, yaml; print(json.dumps(yaml.safe_load(sys.argv[1])))";
    Outcome::of(Command::new(corpus::python()).args(["-c", SCRIPT, text])).json()
}

/// A checkout, and the folders that a runner keeps beside it.
struct Runner {
    checkout: Scene,
    outside: Scene,
    whldiff_wheel: PathBuf,
    index: Option<Server>,
}

struct Job {
    code: i32,
    log: String,
    comment: String,
}

impl Runner {
    fn new() -> Self {
        let outside = Scene::empty();
        outside.write("bin/gh", "#!/bin/sh\n[ \"$1 $2 $3 $4\" = 'pr comment 7 --body-file' ] && cp \"$5\" \"$HOME/posted\"\n");
        std::fs::set_permissions(outside.path("bin/gh"), PermissionsExt::from_mode(0o755)).unwrap();
        std::os::unix::fs::symlink(corpus::tool("uv"), outside.path("bin/uv")).unwrap();
        std::os::unix::fs::symlink(corpus::tool("uvx"), outside.path("bin/uvx")).unwrap();
        let launcher = format!("#!/bin/sh\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_whldiff"));
        let whldiff_wheel = WheelBuilder::new("whldiff", "1")
            .executable("whldiff-1.data/scripts/whldiff", launcher)
            .with_record()
            .write_into(&outside.path(""));
        Self { checkout: Scene::empty(), outside, whldiff_wheel, index: None }
    }

    /// With `BOTH` published as demo 1.0, by the backend that builds the next release.
    fn of_published_project() -> Self {
        let mut runner = Self::new();
        runner.write_project("1.0", BOTH, "");
        runner.run("uv build --wheel");
        let name = "demo-1.0-py3-none-any.whl";
        let wheel = std::fs::read(runner.checkout.path(&format!("dist/{name}"))).unwrap();
        runner.index = Some(Server::new(index_of_files(vec![(name.to_owned(), wheel)])));
        runner
    }

    fn write_project(&self, version: &str, code: &str, policy: &str) {
        let _ = std::fs::remove_dir_all(self.checkout.path("dist"));
        self.checkout.write("src/demo/__init__.py", code);
        let backend = "requires = ['uv_build>=0.13,<0.14']\nbuild-backend = 'uv_build'";
        self.checkout.write(
            "pyproject.toml",
            format!("[build-system]\n{backend}\n[project]\nname = 'demo'\nversion = '{version}'\n[tool.whldiff]\n{policy}\n"),
        );
    }

    fn shell(&self, script: &str) -> Command {
        let mut bash = self.checkout.shell(&format!("PATH=\"$HOME/bin:$PATH\"\n{script}"));
        bash.env("HOME", self.outside.path("")).env("RUNNER_TEMP", self.outside.path("temp"));
        bash.env("UV_PYTHON", corpus::python()).env("UV_OFFLINE", "1");
        bash.envs(self.index.as_ref().map(|server| ("PIP_INDEX_URL", server.index())));
        bash
    }

    fn run(&self, script: &str) {
        let outcome = Outcome::of(&mut self.shell(script));
        assert_eq!(outcome.code, 0, "{script}: {}", outcome.stderr);
    }

    /// A fork's pull request gets no `vars` or `secrets`, so none has a value here.
    fn value_of(&self, expression: &Value) -> &str {
        match expression.as_str().unwrap() {
            "URL" => self.whldiff_wheel.to_str().unwrap(),
            "${{ github.token }}" => "token",
            "${{ github.event.number }}" => "7",
            other => panic!("no value for {other}"),
        }
    }

    /// Runs the shell steps of the workflow under `heading`, as GitHub would.
    fn job(&self, heading: &str) -> Job {
        self.run("rm -rf \"$RUNNER_TEMP\"; mkdir \"$RUNNER_TEMP\"; : > \"$HOME/posted\"");
        let workflow = parse_yaml(&docs::blocks("ci.md", heading, "yaml")[0]);
        let job = workflow["jobs"].as_object().unwrap().values().next().unwrap();
        let (mut code, mut log) = (0, String::new());
        for step in job["steps"].as_array().unwrap() {
            let Some(script) = step["run"].as_str() else { continue };
            if code != 0 && step["if"] != "${{ !cancelled() }}" {
                continue;
            }
            let mut bash = self.shell(script);
            let tables = [&workflow["env"], &step["env"]].map(Value::as_object);
            for (name, expression) in tables.into_iter().flatten().flatten() {
                bash.env(name, self.value_of(expression));
            }
            let outcome = Outcome::of(&mut bash);
            log += &outcome.transcript();
            if code == 0 && step["continue-on-error"] != true {
                code = outcome.code;
            }
        }
        Job { code, log, comment: self.outside.read("posted") }
    }
}

impl Job {
    #[track_caller]
    fn expect(&self, code: i32, in_comment: &str) {
        let is_expected = self.code == code && self.comment.contains(in_comment);
        assert!(is_expected, "exit {}\n{}\n{}", self.code, self.log, self.comment);
    }

    /// The line that the comment says to add to pyproject.toml.
    fn accepting_line(&self) -> &str {
        self.comment.lines().find(|line| line.starts_with("allow = ")).expect(&self.comment)
    }
}

#[test]
#[ignore = "needs uv"]
fn a_removal_fails_until_one_line_accepts_it_and_that_line_goes_stale() {
    let runner = Runner::of_published_project();
    let release = |version, code, policy: &str| {
        runner.write_project(version, code, policy);
        runner.job("Before publishing")
    };
    let failed = release("1.1", ONE, "");
    failed.expect(1, "Removed `demo.gone`");
    assert!(failed.log.contains("::error"), "{}", failed.log);
    insta::assert_snapshot!(failed.comment);

    let accepted = release("1.1", ONE, failed.accepting_line());
    accepted.expect(0, "accepted");
    assert!(!accepted.log.contains("matches nothing"), "{}", accepted.log);

    let stale = release("1.1", BOTH, failed.accepting_line());
    stale.expect(0, "demo");
    let warning = stale.log.lines().find(|line| line.contains("matches nothing"));
    assert!(warning.expect(&stale.log).contains("object-removed:demo.gone"));

    release("2.0", ONE, "").expect(0, "demo");
    release("1.0", &format!("{BOTH}def more(): ...\n"), "").expect(1, "already-published");
}

#[test]
#[ignore = "needs uv"]
fn a_lock_fails_only_if_the_upgrade_breaks_a_line() {
    let mut runner = Runner::new();
    let release = |version, code| WheelBuilder::new("demo", version).file("demo.py", code);
    let server = Server::new(index_of(&[release("1.0", BOTH), release("2.0", ONE)]));
    let index = server.index();
    runner.index = Some(server);
    runner.checkout.write("app.py", "import demo\ndemo.gone()\n");
    runner.run("git init -q");
    for version in ["1.0", "2.0"] {
        runner.checkout.write(
            "pyproject.toml",
            format!("[project]\nname = 'app'\nversion = '1'\ndependencies = ['demo=={version}']\n"),
        );
        runner.run(&format!("UV_OFFLINE=0 uv lock --default-index {index}"));
        runner
            .run("git add .; git -c user.name=test -c user.email=test@example.com commit -qm Lock");
    }
    let failed = runner.job("On a lock's pull request");
    failed.expect(1, "app.py:2");
    assert!(failed.log.contains("::error file=app.py,line=2"), "{}", failed.log);

    runner.checkout.write("app.py", "import demo\ndemo.kept()\n");
    runner.job("On a lock's pull request").expect(0, "demo");
}

#[test]
#[ignore = "needs uv"]
fn the_hook_stops_a_break_that_the_version_does_not_allow() {
    let hook = &parse_yaml(include_str!("../../.pre-commit-hooks.yaml"))[0];
    let words = std::iter::once(&hook["entry"]).chain(hook["args"].as_array().unwrap());
    let command = Vec::from_iter(words.map(|word| word.as_str().unwrap())).join(" ");
    let runner = Runner::of_published_project();
    for (version, code, exit) in
        [("1.0", BOTH, 0), ("1.0", ONE, 1), ("1.1", ONE, 1), ("2.0", ONE, 0)]
    {
        runner.write_project(version, code, "");
        let outcome = Outcome::of(&mut runner.shell(&command));
        assert_eq!(outcome.code, exit, "{version}: {}", outcome.transcript());
        assert_eq!(outcome.text().contains("demo.gone"), code == ONE, "{}", outcome.text());
    }
}
