//! Releases that fail in the order in which Python imports them, with the interpreter as the oracle.

use std::process::Command;

use crate::support::cases::cases;
use crate::support::corpus;
use crate::support::run::Outcome;

#[test]
fn each_case_has_just_its_regressions_and_python_agrees() {
    let mut wrong = Vec::new();
    for case in cases(include_str!("../../testdata/imports.txt")) {
        let expected = case.user.lines().next().unwrap().trim_start_matches(['#', ' ']);
        assert_eq!(case.works(), [true, expected.is_empty()], "{}", case.name);

        let report = case.scene.run(&["--sections=regressions", "--format=json"]).json();
        let all = report["regressions"].as_array().unwrap().iter();
        let found = Vec::from_iter(
            all.map(|it| format!("{} {}", it["severity"], it["id"]).replace('"', "")),
        );
        if found.join(", ") != expected {
            wrong.push(format!("{}: {found:?}", case.name));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_message_gives_the_chain_of_imports_and_the_other_losses() {
    let table =
        "\n=== lost\nfrom . import a\n#> kit/a.py\nfrom . import _b, _c\n#> kit/_b.py\n#> kit/_c.py
--- new\nfrom . import a\n#> kit/a.py\nfrom . import _b, _c\n--- user\n";
    let report =
        cases(table).next().unwrap().scene.run(&["--sections=regressions", "--format=json"]).json();
    assert_eq!(
        report["regressions"][0]["message"],
        "imports `kit._b`, which the wheel lacks, like `kit._c`, so importing `kit` fails, through `kit.a`"
    );
}

#[test]
#[ignore = "downloads real wheels"]
fn damaged_wheels_are_told_from_those_that_still_import() {
    let rows = include_str!("../../testdata/importable.tsv").lines().skip(1);
    let rows = rows.map(|row| Vec::from_iter(row.split('\t'))).filter(|row| row[5] == "-");
    let mut python = Command::new("python3");
    python.args(["-I", "-S", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/damage.py")]);
    python.args([env!("CARGO_BIN_EXE_whldiff"), "25", "1"]);
    let outcome = Outcome::of(python.args(rows.map(|row| corpus::wheel(row[1], "any", row[3]))));
    let said = outcome.transcript();
    let counts =
        outcome.text().lines().last().expect(&said).split(' ').map(|it| it.parse().expect(&said));
    let [broken, caught, working, alarms] = Vec::<u32>::from_iter(counts)[..] else {
        panic!("{said}")
    };
    assert!(broken > 30 && caught * 100 >= broken * 95, "{said}");
    assert!(working > 30 && alarms * 100 <= working, "{said}");
}
