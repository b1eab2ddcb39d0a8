//! Small upgrades of a package `kit`, from a text file, with the interpreter as their judge.

use std::process::Command;

use super::builder::WheelBuilder;
use super::run::Scene;

pub struct Case<'a> {
    pub name: &'a str,
    pub user: &'a str,
    pub scene: Scene,
}

/// Each case is `=== name`, the old side, `--- new`, the new side, `--- user` and a script.
pub fn cases(table: &str) -> impl Iterator<Item = Case<'_>> {
    table.split("\n=== ").skip(1).map(|case| {
        let (name, rest) = case.split_once('\n').unwrap();
        let (old, rest) = rest.split_once("--- new\n").unwrap();
        let (new, user) = rest.split_once("--- user\n").unwrap();
        let scene = Scene::new(&wheel("1.0", old), &wheel("1.1", new));
        scene.write("app.py", user);
        Case { name, user, scene }
    })
}

/// The source is that of `kit/__init__.py`. A line `#> path` starts another file.
fn wheel(version: &str, source: &str) -> WheelBuilder {
    let empty =
        WheelBuilder::new("kit", version).with_headers("Requires-Python: >=3.10\n").with_record();
    format!("\n#> kit/__init__.py\n{source}").split("\n#> ").skip(1).fold(empty, |wheel, file| {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        wheel.file(path, format!("{text}\n"))
    })
}

impl Case<'_> {
    /// Whether Python runs the user to its end, with each wheel.
    pub fn works(&self) -> [bool; 2] {
        self.scene.wheels().map(|wheel| {
            let mut python = Command::new("python3");
            python.args(["-B", "-S"]).arg(self.scene.path("app.py")).env("PYTHONPATH", wheel);
            python.output().unwrap().status.success()
        })
    }
}
