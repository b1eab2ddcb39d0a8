//! What a member's name says about its purpose.

use crate::packaging::file_name;

/// Folders for work on a project, which its users don't need.
#[rustfmt::skip]
pub const DEVELOPMENT_FOLDERS: [&str; 13] = [
    "bench", "benchmark", "benchmarks", "demos", "doc", "docs", "example", "examples", "samples",
    "test", "testdata", "testing", "tests",
];

/// Whether it is named as a licence's text is: `LICENSE`, `MIT-LICENSE.txt`, `COPYING.LESSER`.
pub fn is_licence(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let is_code = ["py", "pyi", "pyc", "so", "pyd", "json"]
        .contains(&name.rsplit_once('.').map_or("", |(_, extension)| extension));
    let words = ["license", "licenses", "licence", "unlicense", "copying", "copyright"];
    !is_code && name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| words.contains(&word))
}
