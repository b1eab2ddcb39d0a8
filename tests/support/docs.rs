//! The examples in the manual, so that tests run what readers copy.

use std::path::Path;

/// The code blocks in `language` between a heading of docs/`page` and the next heading.
pub fn blocks(page: &str, heading: &str, language: &str) -> Vec<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page);
    let text = std::fs::read_to_string(path).unwrap();
    let (_, rest) = text.split_once(&format!("# {heading}\n")).expect(heading);
    let section = rest.split("\n##").next().unwrap();
    let fence = format!("```{language}\n");
    let code = |block: &str| block.split_once("```").unwrap().0.to_owned();
    section.split(&fence).skip(1).map(code).collect()
}
