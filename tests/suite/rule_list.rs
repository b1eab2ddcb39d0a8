//! `--list-rules`, and the tables in the docs that must agree with it.

use std::collections::BTreeMap;

use crate::support::run::{Outcome, command};

/// Each id in a table's column of rules, with the first word of its column of levels.
fn documented(page: &str, heading: &str, rules: usize, level: usize) -> BTreeMap<String, String> {
    let table = page.split_once(heading).unwrap().1.lines().skip(2);
    let mut levels = BTreeMap::new();
    for row in table.take_while(|line| line.starts_with('|')) {
        let cells: Vec<&str> = row.split(" | ").map(|cell| cell.trim_matches(['|', ' '])).collect();
        let level = cells[level].split([' ', ',']).next().unwrap().to_lowercase();
        for id in cells[rules].split('`').skip(1).step_by(2) {
            levels.insert(id.to_owned(), level.clone());
        }
    }
    levels
}

#[test]
fn the_docs_give_every_rule_at_its_level() {
    let list = Outcome::of(command().arg("--list-rules"));
    let mut listed = BTreeMap::new();
    for line in list.text().lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        assert!(words.len() > 6 && line.ends_with('.'), "no reason: {line}");
        assert_eq!(listed.insert(words[0].to_owned(), words[2].to_owned()), None, "{line}");
    }
    let mut docs = documented(include_str!("../../docs/review.md"), "| Rule | Impact", 0, 1);
    docs.extend(documented(include_str!("../../docs/findings.md"), "| Severity | Rule", 1, 0));
    docs.extend(documented(include_str!("../../docs/regressions.md"), "| Rule | Severity", 0, 1));
    assert_eq!(listed, docs);
}
