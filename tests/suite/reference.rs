//! Five published reports, kept in testdata/reference as their rows and the digests of their hunks.

use crate::support::corpus::{self, sha256_hex};
use crate::support::run::on_paths;

/// The lines of one hunk of the text report.
fn hunk<'a>(report: &'a str, path: &str, header: &str) -> impl Iterator<Item = &'a str> {
    let (_, file) = report.split_once(&format!("\n{path} CHANGED\n")).unwrap();
    let from_header =
        file.lines().take_while(|line| !line.is_empty()).skip_while(move |line| *line != header);
    from_header
        .skip(1)
        .take_while(|line| line.starts_with([' ', '+', '-']))
        .collect::<Vec<_>>()
        .into_iter()
}

#[test]
#[ignore = "downloads wheels"]
fn the_reference_reports_come_out_the_same() {
    let mut hunks = 0;
    for id in ["nomad-alpha", "scaleway", "nomad", "spotinst-alpha", "spotinst"] {
        let outcome = on_paths(&corpus::pair(id), &[]);
        let report = outcome.text();
        let mut rows = Vec::new();
        for fact in std::fs::read_to_string(format!("testdata/reference/{id}.tsv")).unwrap().lines()
        {
            match fact.split('\t').collect::<Vec<_>>()[..] {
                ["title", title] => assert_eq!(report.lines().next(), Some(title)),
                ["row", path, added, removed] => {
                    rows.push(format!("{:4}. {path} +{added} -{removed}", rows.len() + 1))
                }
                [kept, path, header, digest] => {
                    // Two reports were saved without indentation, and one hunk without some text.
                    let as_saved = |line: &str| match kept {
                        "hunk" => line.to_owned(),
                        "trimmed-hunk" => format!("{}{}", &line[..1], line[1..].trim()),
                        _ => line[..1].to_owned(),
                    };
                    let lines: Vec<String> = hunk(report, path, header).map(as_saved).collect();
                    assert!(
                        sha256_hex(lines.join("\n").as_bytes()).starts_with(digest),
                        "{id} {path} {header}"
                    );
                    hunks += 1;
                }
                _ => panic!("unknown fact: {fact}"),
            }
        }
        if !rows.is_empty() {
            assert_eq!(
                report.lines().skip(3).take_while(|line| !line.is_empty()).collect::<Vec<_>>(),
                rows
            );
        }
    }
    assert_eq!(hunks, 212);
}
