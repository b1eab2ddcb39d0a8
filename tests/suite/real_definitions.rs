//! The definitions and the folds of published wheels, against Python's own syntax trees.

use std::process::Command;

use serde_json::Value;

use crate::support::builder::WheelBuilder;
use crate::support::corpus;
use crate::support::git::unpack;
use crate::support::run::{Outcome, Scene, json, on_paths};

/// Python takes minutes over the generated code of these.
const TOO_LARGE: [&str; 5] = ["pulumi-aws", "plotly", "scaleway", "spotinst", "spotinst-alpha"];

fn python(script: &str) -> Command {
    let mut command = Command::new(corpus::python());
    command.arg(format!("tests/{script}.py"));
    command
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

/// The side and the number of each changed line of a file that is not folded.
pub fn lines_left(file: &Value) -> Vec<(char, u64)> {
    let mut left = Vec::new();
    for hunk in file["hunks"].as_array().unwrap() {
        let (mut old, mut new) = (number(&hunk["old_start"]), number(&hunk["new_start"]));
        for (at, line) in hunk["lines"].as_array().unwrap().iter().enumerate() {
            let sign = line.as_str().unwrap().chars().next().unwrap();
            let is_folded = hunk["folded"].as_array().is_some_and(|all| all.contains(&at.into()));
            if "+-".contains(sign) && !is_folded {
                left.push((sign, if sign == '+' { new } else { old }));
            }
            old += u64::from(" -".contains(sign));
            new += u64::from(" +".contains(sign));
        }
    }
    left
}

#[test]
#[ignore = "downloads wheels"]
fn a_function_is_listed_if_python_finds_its_code_different() {
    let (mut different, mut same, mut false_alarms) = (0, 0, 0);
    let is_whole = std::env::var_os("WHLDIFF_WHOLE_CORPUS").is_some();
    for id in corpus::ids().filter(|id| is_whole || !TOO_LARGE.contains(id)) {
        let (wheels, scene) = (corpus::pair(id), Scene::empty());
        scene.write(
            "report",
            on_paths(&wheels, &["--format=json", "--sections=definitions,files"]).stdout,
        );
        let judged =
            Outcome::of(python("definitions_oracle").args(&wheels).arg(scene.path("report")))
                .json();
        assert_eq!(judged["missed"], Value::Array(Vec::new()), "{id}");
        different += number(&judged["different"]);
        same += number(&judged["same"]);
        false_alarms += judged["false"].as_array().unwrap().len() as u64;
    }
    println!("all {different} changed functions are listed, and {false_alarms} of {same} others");
    assert!(different > 1000 && 100 * false_alarms <= same);
}

#[test]
#[ignore = "downloads wheels"]
fn little_is_left_of_a_release_that_reformats_moves_or_annotates() {
    for (id, most) in [("paramiko", 300), ("semver", 1100), ("natsort", 550)] {
        let report = on_paths(&corpus::pair(id), &["--format=json", "--code-only"]).json();
        let python = report["files"].as_array().unwrap().iter().filter(|it| it["kind"] == "python");
        let left: usize = python.map(|file| lines_left(file).len()).sum();
        println!("{id}: {left} lines of Python are left");
        assert!((1..=most).contains(&left), "{id}");
    }
    let review = on_paths(&corpus::pair("paramiko"), &["--review"]);
    let first_screen = Vec::from_iter(review.text().lines().take(24)).join(" ");
    for words in ["37 of 43 changed modules were only reformatted", "Transport.run", "AuthHandler"]
    {
        assert!(first_screen.contains(words), "{first_screen}");
    }
}

#[test]
#[ignore = "downloads wheels"]
fn a_change_planted_in_a_reformatting_stays_and_little_else_does() {
    let styles = [
        ["line-length=60", "format.quote-style='single'"],
        ["line-length=140", "format.indent-style='tab'"],
    ];
    let (mut plants, mut changed, mut stray) = (0, 0, 0);
    for (seed, id) in ["paramiko", "requests", "urllib3", "dateutil", "httpx", "jinja-case"]
        .into_iter()
        .enumerate()
    {
        let (scene, mut old) = (Scene::empty(), WheelBuilder::demo());
        for (path, (_, content)) in
            unpack(&corpus::pair(id)[0]).into_iter().filter(|it| it.0.ends_with(".py"))
        {
            let name = path.replace('/', "_");
            scene.write(&format!("new/{name}"), &content);
            old = old.file(&name, content);
        }
        let folder = scene.path("new");
        let planted =
            Outcome::of(python("plant_changes").args(["plant", &seed.to_string()]).arg(&folder));
        scene.write("plants", &planted.stdout);
        let mut ruff = Command::new(corpus::tool("ruff"));
        ruff.args(["format", "--isolated", "--no-cache"]).arg(&folder);
        let formatted =
            Outcome::of(ruff.args(styles[seed % 2].iter().flat_map(|it| ["--config", it])));
        assert_eq!(formatted.code, 0, "{}", formatted.stderr);
        let plants_file = std::fs::File::open(scene.path("plants")).unwrap();
        let places =
            Outcome::of(python("plant_changes").arg("find").arg(&folder).stdin(plants_file)).json();

        let report = json(&old, &WheelBuilder::from_tree("demo", "1.0", &folder), &["--code-only"]);
        let files = report["files"].as_array().unwrap();
        for (name, place) in places.as_object().unwrap() {
            let file = files.iter().find(|file| file["path"] == **name).unwrap();
            let statement = number(&place[0])..=number(&place[1]);
            let added = Vec::from_iter(lines_left(file).into_iter().filter(|line| line.0 == '+'));
            assert!(
                added.iter().any(|line| statement.contains(&line.1)),
                "{id}: {name} at {place}"
            );
            plants += 1;
            changed += number(&file["additions"]);
            stray += added.iter().filter(|line| !statement.contains(&line.1)).count() as u64;
        }
    }
    println!("{plants} plants stay, with {stray} other added lines of {changed}");
    assert!(plants > 100 && stray <= plants / 10);
}
