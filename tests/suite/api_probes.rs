//! What is called breaking, with the Python interpreter as the oracle.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::api_rules::package;
use crate::support::builder::WheelBuilder;
use crate::support::corpus;
use crate::support::run::{Outcome, json};

/// Runs a user's code with a wheel that a test built on its path.
fn python(wheel: &WheelBuilder, code: &str) -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, wheel.bytes()).unwrap();
    let code = format!("import demo\n{code}");
    Outcome::of(Command::new(corpus::python()).env("PYTHONPATH", file.path()).args(["-c", &code]))
}

/// The objects that have a change of this impact.
fn objects<'a>(report: &'a Value, impact: &str) -> BTreeSet<&'a str> {
    let changes = report["api"]["changes"].as_array().unwrap();
    let changes = changes.iter().filter(|change| change["impact"] == impact);
    changes.map(|change| change["object"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "runs Python"]
fn a_change_is_breaking_when_its_probe_stops_working() {
    let mut wrong = Vec::new();
    for case in include_str!("../../testdata/probes.txt").split("\n== ").skip(1) {
        let (title, body) = case.split_once('\n').unwrap();
        let marked = |marks: &[char]| {
            let lines = body.lines().filter(|line| line.starts_with(marks));
            lines.map(|line| &line[2..]).collect::<Vec<_>>().join("\n")
        };
        let (old, new) = (package(&marked(&[' ', '-'])), package(&marked(&[' ', '+'])));
        let probe = marked(&['?']);
        let before = python(&old, &probe);
        assert_eq!(before.code, 0, "{title}: {}", before.stderr);

        let report = json(&old, &new, &["--sections=api"]);
        let says = |impact| !objects(&report, impact).is_empty();
        let is_right = match python(&new, &probe).code {
            0 => !says("breaking") && report["api"]["unknown"] == serde_json::json!([]),
            _ => says("breaking") || (title.ends_with("(care)") && says("caution")),
        };
        if !is_right {
            wrong.push(format!("{title}: {}", report["api"]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The parameters of a function, drawn from few names so that two draws have much in common.
fn random_parameters(random: &mut fastrand::Rng) -> String {
    let mut names = vec!["a", "b", "c"];
    if random.u8(..4) == 0 {
        random.shuffle(&mut names);
    }
    names.retain(|_| random.u8(..5) > 0);
    let first_default = random.usize(..=names.len());
    let mut parameters = Vec::new();
    for (at, name) in names.iter().enumerate() {
        parameters.push(if at < first_default { name.to_string() } else { format!("{name}=0") });
    }
    let star = random.usize(..=names.len() + 3).min(names.len());
    if random.u8(..4) == 0 {
        parameters.insert(star, "*rest".to_owned());
    } else if star < names.len() {
        parameters.insert(star, "*".to_owned());
    }
    if star > 0 && random.u8(..5) == 0 {
        parameters.insert(random.usize(1..=star), "/".to_owned());
    }
    if random.u8(..4) == 0 {
        parameters.push("**more".to_owned());
    }
    parameters.join(", ")
}

/// Prints, for each function, which name each argument of each form of call is bound to.
const CALL_EVERY_WAY: &str = "
import itertools, json
def bound(function, count, keywords):
    try:
        return function(*range(1, count + 1), **{name: name for name in keywords})
    except TypeError:
        return None
forms = [(n, k) for n in range(5) for r in range(5) for k in itertools.combinations('abcz', r)]
functions = {name: value for name, value in vars(demo).items() if name.startswith('f')}
print(json.dumps({name: [bound(f, *form) for form in forms] for name, f in functions.items()}))
";

#[test]
#[ignore = "runs Python"]
fn a_signature_breaks_when_a_call_stops_binding() {
    let mut random = fastrand::Rng::with_seed(1);
    let pairs: Vec<[String; 2]> =
        (0..1500).map(|_| [(); 2].map(|()| random_parameters(&mut random))).collect();
    let [old, new] = [0, 1].map(|side| {
        let define = |(at, pair): (usize, &[String; 2])| {
            format!("def f{at}({}): return locals()\n", pair[side])
        };
        package(&pairs.iter().enumerate().map(define).collect::<String>())
    });
    let [before, after] = [&old, &new].map(|wheel| python(wheel, CALL_EVERY_WAY).json());
    let report = json(&old, &new, &["--sections=api"]);
    let breaking = objects(&report, "breaking");

    let mut wrong = Vec::new();
    for (at, [old, new]) in pairs.iter().enumerate() {
        let [before, after] =
            [&before, &after].map(|all| all[format!("f{at}")].as_array().unwrap());
        // A keyword that went to `**more` and now has its own parameter is meant for that one.
        let is_promoted = |was: &Value| {
            let mut extras = was["more"].as_object().into_iter().flatten();
            extras.any(|(name, _)| name != "z")
        };
        let calls = before.iter().zip(after).filter(|(was, _)| !was.is_null() && !is_promoted(was));
        let calls: Vec<_> = calls.collect();
        let one_fails = calls.iter().any(|(_, is)| is.is_null());
        let all_bind_alike = calls.iter().all(|(was, is)| {
            let mut given = was.as_object().unwrap().iter().filter(|(_, value)| **value != 0);
            !is.is_null() && given.all(|(name, value)| is[name] == *value)
        });
        // Between the two, an argument lands in `*rest` or `**more`, and only the body can tell.
        let is_breaking = breaking.contains(&*format!("demo.f{at}"));
        if (one_fails && !is_breaking) || (all_bind_alike && is_breaking) {
            wrong.push(format!("({old}) → ({new}): breaking is {is_breaking}"));
        }
    }
    assert!(wrong.is_empty(), "{} are wrong:\n{}", wrong.len(), wrong.join("\n"));
}
