//! The code cells of a Jupyter notebook (nbformat 4), as one module.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::python::{self, ModuleName};

/// The magics that run the rest of their line or cell as Python.
const RUNNERS: &[&str] = &["time", "timeit", "capture", "prun", "debug"];

/// A line for IPython: a magic, a shell command or a request for help, perhaps with a target.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let escape =
        r"^([ \t]*)([\w., ]+=[ \t]*)?(?:%{1,2}([A-Za-z]\w*)[ \t]*(.*)|![^=]|\?|[\w.*]+\?+\s*$)";
    Regex::new(escape).expect("the pattern is valid")
});

/// The magics that IPython also takes without their `%`.
static BARE_MAGIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:pip|conda|cd|ls|cat|mkdir|run|env) +[^=(\s]").expect("the pattern is valid")
});

/// Where a line of code is. All count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line {
    /// Among the cells of every kind.
    pub cell: u32,
    pub in_cell: u32,
    /// In the notebook's JSON.
    pub in_file: u32,
}

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    /// A string, or a list of strings to be joined.
    #[serde(borrow)]
    source: &'a RawValue,
}

/// The error says why there are none, in words that follow the file's name.
pub fn code_cells(bytes: &[u8]) -> Result<(String, Vec<Line>), String> {
    let json = encoding_rs::UTF_8.decode(bytes).0;
    let refusal = |error| format!("is no notebook of format 4 ({error})");
    let notebook: Notebook = serde_json::from_str(&json).map_err(refusal)?;
    let (mut code, mut lines) = (String::new(), Vec::new());
    let language = notebook.metadata["kernelspec"]["language"].as_str().unwrap_or("python");
    if !language.to_lowercase().contains("python") {
        return Ok((code, lines));
    }
    let newlines: Vec<usize> = memchr::memchr_iter(b'\n', json.as_bytes()).collect();
    for (Cell { cell_type, source }, cell) in notebook.cells.into_iter().zip(1..) {
        if cell_type != "code" {
            continue;
        }
        let pieces = serde_json::from_str(source.get()).unwrap_or_else(|_| vec![source]);
        let (mut in_cell, mut is_line_open) = (0, false);
        for piece in pieces {
            let offset = piece.get().as_ptr().addr() - json.as_ptr().addr();
            let in_file = newlines.partition_point(|&newline| newline < offset) as u32 + 1;
            let text: String = serde_json::from_str(piece.get()).map_err(refusal)?;
            for part in text.split_inclusive('\n') {
                if !is_line_open {
                    in_cell += 1;
                    lines.push(Line { cell, in_cell, in_file });
                }
                code.push_str(part);
                is_line_open = !part.ends_with('\n');
            }
        }
        if is_line_open {
            code.push('\n');
        }
    }
    Ok((code, lines))
}

/// The same lines without what only IPython reads. A cell that still doesn't parse becomes a gap.
pub fn python_of(code: &str, lines: &[Line], gaps: &mut Vec<String>) -> String {
    let unnamed = ModuleName { dotted: String::new(), is_package: false };
    let fault = |cell: &str| python::parse(cell.as_bytes(), &unnamed, |_| ()).err();
    let mut texts = code.split_inclusive('\n');
    let mut module = String::new();
    for cell_lines in lines.chunk_by(|line, next| line.cell == next.cell) {
        let mut cell: String = texts.by_ref().take(cell_lines.len()).collect();
        // In a cell that is Python as it stands, a line that starts with `%` is no magic.
        if fault(&cell).is_some() {
            cell = without_escapes(&cell);
            if let Some(fault) = fault(&cell) {
                gaps.push(format!("has a cell, number {}, that {fault}", cell_lines[0].cell));
                cell = "\n".repeat(cell_lines.len());
            }
        }
        module.push_str(&cell);
    }
    module
}

fn without_escapes(cell: &str) -> String {
    if let Some(magic) = cell.trim_start().strip_prefix("%%")
        && !RUNNERS.contains(&magic.split_whitespace().next().unwrap_or_default())
    {
        return "\n".repeat(cell.lines().count());
    }
    // IPython takes the first line's indentation off the whole cell.
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = &first[..first.len() - first.trim_start().len()];
    let mut python = String::new();
    let mut is_continued = false;
    for line in cell.lines() {
        let line = line.strip_prefix(margin).unwrap_or(line);
        if is_continued || BARE_MAGIC.is_match(line) {
            is_continued = line.ends_with('\\');
        } else if let Some(escape) = ESCAPE.captures(line) {
            let [indent, target, magic, rest] =
                [1, 2, 3, 4].map(|group| escape.get(group).map_or("", |found| found.as_str()));
            let is_python = matches!(magic, "time" | "timeit")
                && rest.starts_with(|c: char| c.is_alphabetic() || c == '_');
            is_continued = !is_python && line.ends_with('\\');
            python.extend([indent, target, if is_python { rest } else { "None" }]);
        } else {
            python.push_str(line);
        }
        python.push('\n');
    }
    python
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn python(cells: &[&str]) -> (String, Vec<String>) {
        let cells =
            Vec::from_iter(cells.iter().map(|it| json!({"cell_type": "code", "source": it})));
        let (code, lines) = code_cells(json!({"cells": cells}).to_string().as_bytes()).unwrap();
        let mut gaps = Vec::new();
        (python_of(&code, &lines, &mut gaps), gaps)
    }

    #[test]
    fn only_python_is_kept_and_on_its_own_lines() {
        for (cell, expected) in [
            ("%matplotlib inline\nimport a", "None\nimport a\n"),
            ("!pip install \\\n  a\nb", "None\n\nb\n"),
            ("pip install a", "\n"),
            ("if a:\n    files = !ls", "if a:\n    files = None\n"),
            ("%time b = a.f()\na.f??", "b = a.f()\nNone\n"),
            ("%%time\na.f()", "None\na.f()\n"),
            ("%%bash\necho a.f\n", "\n\n"),
            ("  import a\n  a.f()", "import a\na.f()\n"),
            ("b = (a\n%c)", "b = (a\n%c)\n"),
        ] {
            assert_eq!(python(&[cell]), (expected.to_owned(), Vec::new()));
        }
    }

    #[test]
    fn a_broken_cell_is_named_and_the_rest_go_on() {
        let gap = "has a cell, number 2, that has a Python 3 syntax error at line 1";
        assert_eq!(python(&["a", "b b", "c"]), ("a\n\nc\n".to_owned(), vec![gap.to_owned()]));
    }

    #[test]
    fn a_line_knows_its_cell_and_its_place_in_the_file() {
        let json = r#"{"cells": [{"cell_type": "markdown", "source": "text"},
            {"cell_type": "code", "source": [
            "import a\n",
            "a.", "f()"]}]}"#;
        let (code, lines) = code_cells(json.as_bytes()).unwrap();
        assert_eq!(code, "import a\na.f()\n");
        assert_eq!(lines[1..], [Line { cell: 2, in_cell: 2, in_file: 4 }]);
    }
}
