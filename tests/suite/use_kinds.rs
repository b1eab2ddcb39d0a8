//! The kinds of use that an upgrade breaks, or only seems to.

use std::collections::BTreeSet;

use crate::support::cases::cases;

#[test]
fn just_the_marked_lines_are_reported_and_python_agrees() {
    let mut wrong = Vec::new();
    for case in cases(include_str!("../../testdata/uses.txt")) {
        let marks = case
            .user
            .lines()
            .zip(1..)
            .filter_map(|(text, line)| Some((line, text.split_once("  # ")?.1)));
        let marks = BTreeSet::from_iter(marks);
        let fails = case.user.contains("# breaks") || case.user.contains("# fails");
        assert_eq!(case.works(), [true, !fails], "{}", case.name);

        let report =
            case.scene.run(&["--used-by=app.py", "--sections=uses", "--format=json"]).json();
        let uses = report["uses"].as_array().unwrap().iter();
        let found = BTreeSet::from_iter(
            uses.map(|it| (it["line"].as_u64().unwrap(), it["effect"].as_str().unwrap())),
        );
        if found != marks {
            wrong.push(format!("{}: {found:?}, not {marks:?}", case.name));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
