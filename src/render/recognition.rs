//! Tells an earlier report from other files, by how each format starts.

use regex::bytes::{Regex, RegexSet};

use super::{Format, Listing, Output};

/// What only a report starts with.
const OPENINGS: [&str; 13] = [
    // A page.
    r#"\A<!DOCTYPE html>\n(.*\n){3}<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-"#,
    // JSON, of one pair or many, and rows.
    r#"\A(\[\n)?\{"schema_version":\d+,"(complete|package)":|\A\[\n\]\n\z"#,
    r#"\A(\{"package":.*,"error_code":|package,old_version,new_version,error,error_code,)"#,
    r"\A::(error|warning|notice) (file=.*,)?title=",
    // Text and Markdown, of one pair and then of many.
    r"\A.*(__\S*\.whl| \((source|folder|installed)\))( → |, first release)",
    r"\A## .*( → .*|, first release)\n(\n(\*\*|<details|### Hunks\n)|\z)",
    r"\A## .* \((source|folder|installed)\)( → .*)?\n",
    r"(?m)^(##+ )?\d+ (update|built wheel)s?(, .*)?\n(\z|\n(\| )?Package )",
    // The notes of one release and nothing else, since a changelog may start with pasted notes.
    r"\A## .*\n\n(Changes since .*|First release)\.\n(\n|### .*\n|- .*\n)*.*\z",
    // --stat, --numstat and --name-status.
    r"\A( .*\|.*\n)*( \.\.\.\n)? \d+ files? changed",
    r"\A((\d+\t\d+|-\t-)\t.*\n)+(\z|\ndiff --git )",
    r"\A([AMDT]\t.*\n|R\d{3}\t.*\n)+\z",
    r"\A((\d+\t\d+|-\t-)\t|([AMDT]|R\d{3})\x00).*\x00",
];

/// Whether a file that starts with these bytes is a report, which `output` may replace.
pub fn is_report(start: &[u8], output: &Output) -> bool {
    let regex = |pattern| Regex::new(pattern).expect("the pattern is valid");
    let text = regex(r"\x1B\[[\d;]*m").replace_all(start, b"");
    let has = |pattern| regex(pattern).is_match(&text);
    // A patch or a list of paths can be anyone's, so only another of its kind replaces it.
    let is_of_its_kind = match (output.format, output.style.listing) {
        // Git gives each text file an `index` line, and whldiff doesn't.
        (Format::Patch, _) => {
            has(r"\A(# .*\n)*diff --git ") && !has(r"\nindex \S+( 100\d+)?\n--- ")
        }
        (Format::Text, Some(Listing::NameOnly)) => {
            has(r"\A([^\s#=:][^\n\x00=:]*[\n\x00])+\z") && has(r"/|\.py[\n\x00]")
        }
        _ => false,
    };
    is_of_its_kind || RegexSet::new(OPENINGS).expect("the patterns are valid").is_match(&text)
}
