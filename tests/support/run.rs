//! Runs the command as a user would, but with none of this user's settings.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::builder::WheelBuilder;

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Self {
            code: output.status.code().unwrap_or_else(|| panic!("killed: {stderr}")),
            stdout: output.stdout,
            stderr,
        }
    }

    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.stdout).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}", self.stderr))
    }

    /// The ids that standard error lists as tripping a gate.
    pub fn tripped(&self) -> Vec<&str> {
        let lines = self.stderr.lines().filter_map(|line| line.strip_prefix("failed "));
        lines.filter_map(|line| Some(line.split_once(": ")?.1)).collect()
    }

    #[track_caller]
    pub fn assert_trips(&self, ids: &[&str]) {
        assert_eq!((self.code, &self.tripped()[..]), (1, ids), "{}", self.transcript());
    }

    #[track_caller]
    pub fn assert_ends(&self, code: i32, words: &str) {
        let said = self.transcript();
        assert!(self.code == code && said.contains(words), "{said}");
    }

    /// Both streams, and the exit code unless it is 0.
    pub fn transcript(&self) -> String {
        let exit = if self.code == 0 { String::new() } else { format!("exit {}", self.code) };
        format!("{}{}{exit}", self.text(), self.stderr)
    }
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whldiff"));
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    // No pip.conf, no netrc, and no index unless a test names one.
    command.envs([
        ("PIP_CONFIG_FILE", "/dev/null"),
        ("NETRC", "/dev/null"),
        ("PIP_INDEX_URL", "file:///nowhere"),
    ]);
    command
}

pub fn on_paths(wheels: &[impl AsRef<OsStr>], arguments: &[&str]) -> Outcome {
    Outcome::of(command().args(wheels).args(arguments))
}

/// The transcript of a run on two built wheels.
pub fn whldiff(old: &WheelBuilder, new: &WheelBuilder, arguments: &[&str]) -> String {
    Scene::new(old, new).run(arguments).transcript()
}

pub fn json(old: &WheelBuilder, new: &WheelBuilder, arguments: &[&str]) -> Value {
    Scene::new(old, new).run(&[&["--format", "json"], arguments].concat()).json()
}

/// The severity and id of each regression. Also checks that a wheel which keeps the fault has none.
#[track_caller]
pub fn regressions(old: &WheelBuilder, new: &WheelBuilder) -> String {
    let found = |old, new| {
        let report = json(old, new, &["--sections=regressions"]);
        let all = report["regressions"].as_array().unwrap().iter();
        let all = all.map(|one| format!("{} {}", one["severity"], one["id"]).replace('"', ""));
        all.collect::<Vec<_>>().join(", ")
    };
    let next = new.with_version("2.0");
    assert_eq!(found(new, &next), "");
    found(old, new)
}

pub fn examples() -> [PathBuf; 2] {
    let testdata = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata");
    ["1.0.0", "1.1.0"].map(|version| testdata.join(format!("tidewatch-{version}-py3-none-any.whl")))
}

/// A folder with two wheels in it, where messages hold only relative paths.
pub struct Scene {
    folder: TempDir,
    names: [String; 2],
}

impl Scene {
    pub fn new(old: &WheelBuilder, new: &WheelBuilder) -> Self {
        let name = |side: &str, wheel: &WheelBuilder| format!("{side}/{}", wheel.filename());
        Self::of_files([(&name("old", old), old.bytes()), (&name("new", new), new.bytes())])
    }

    pub fn of_files(files: [(&str, Vec<u8>); 2]) -> Self {
        let scene = Self {
            folder: TempDir::new().unwrap(),
            names: files.each_ref().map(|(name, _)| name.to_string()),
        };
        files.iter().for_each(|(name, bytes)| scene.write(name, bytes));
        scene
    }

    /// With no wheels in it yet.
    pub fn empty() -> Self {
        Self { folder: TempDir::new().unwrap(), names: Default::default() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn wheels(&self) -> [PathBuf; 2] {
        self.names.each_ref().map(|name| self.path(name))
    }

    /// The command in this folder, with no arguments yet.
    pub fn command(&self) -> Command {
        let mut command = command();
        command.current_dir(self.folder.path()).env("HOME", self.folder.path());
        command
    }

    /// Bash in this folder, stopping at the first failure, with the command on its path.
    pub fn shell(&self, script: &str) -> Command {
        let whldiff = self.command();
        let folder = Path::new(whldiff.get_program()).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let settings = whldiff.get_envs().filter_map(|(name, value)| Some((name, value?)));
        let mut bash = Command::new("bash");
        bash.args(["-e", "-c", script]).current_dir(self.folder.path());
        bash.env_clear().envs(settings).env("PATH", path);
        bash
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(self.command().args(&self.names).args(arguments))
    }
}

/// The transcript of a run on two files of any bytes, named old.whl and new.whl.
pub fn on_bytes(old: Vec<u8>, new: Vec<u8>, arguments: &[&str]) -> String {
    Scene::of_files([("old.whl", old), ("new.whl", new)]).run(arguments).transcript()
}
