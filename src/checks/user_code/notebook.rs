//! The code cells of a Jupyter notebook (nbformat 4), as one module.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::magics::{self, fault};

/// Kernels' languages that run no Python. Any other may, as Sage does.
const OTHER_LANGUAGES: &str = "bash c c# c++ clojure f# go groovy haskell java javascript julia \
    kotlin matlab octave powershell r ruby rust sas scala sh sql stata typescript";

/// How a cell of such a kernel says that it is Python.
const PYTHON_CELLS: [&str; 4] = ["%%python", "%%pyspark", "%python", "#!python"];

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
    // Jupyter opens an empty file as a new notebook.
    if json.trim().is_empty() {
        return Ok(Default::default());
    }
    let refusal = |error| format!("is no notebook of format 4 ({error})");
    let notebook: Notebook = serde_json::from_str(&json).map_err(refusal)?;
    let (mut code, mut lines) = (String::new(), Vec::new());
    let is_of_other_language = is_of_other_language(&notebook.metadata);
    let newlines: Vec<usize> = memchr::memchr_iter(b'\n', json.as_bytes()).collect();
    for (Cell { cell_type, source }, cell) in notebook.cells.into_iter().zip(1..) {
        if cell_type != "code" {
            continue;
        }
        let pieces = serde_json::from_str(source.get()).unwrap_or_else(|_| vec![source]);
        let (code_before, lines_before) = (code.len(), lines.len());
        let (mut in_cell, mut is_line_open) = (0, false);
        for piece in pieces {
            let offset = piece.get().as_ptr().addr() - json.as_ptr().addr();
            let in_file = newlines.partition_point(|&newline| newline < offset) as u32 + 1;
            let text: String = serde_json::from_str(piece.get()).map_err(refusal)?;
            for part in text.replace("\r\n", "\n").replace('\r', "\n").split_inclusive('\n') {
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
        let text = code[code_before..].trim_start();
        if is_of_other_language && !PYTHON_CELLS.iter().any(|start| text.starts_with(start)) {
            code.truncate(code_before);
            lines.truncate(lines_before);
        }
    }
    Ok((code, lines))
}

/// Whether the notebook names a language, and none that may run Python.
fn is_of_other_language(metadata: &serde_json::Value) -> bool {
    let names = [&metadata["kernelspec"]["language"], &metadata["language_info"]["name"]];
    let names =
        Vec::from_iter(names.iter().filter_map(|it| it.as_str()).filter(|it| !it.is_empty()));
    let is_other = |name: &&str| {
        // Such as C++17.
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
        OTHER_LANGUAGES.split(' ').any(|other| other.eq_ignore_ascii_case(name))
    };
    !names.is_empty() && names.iter().all(is_other)
}

/// The same lines without what only IPython reads. A cell that still doesn't parse becomes a gap.
pub fn python_of(code: &str, lines: &[Line], gaps: &mut Vec<String>) -> String {
    let mut texts = code.split_inclusive('\n');
    let mut module = String::new();
    for cell_lines in lines.chunk_by(|line, next| line.cell == next.cell) {
        let mut cell: String = texts.by_ref().take(cell_lines.len()).collect();
        // In a cell that is Python as it stands, a line that starts with `%` is no magic.
        if fault(&cell).is_some() {
            let magic = cell.lines().find(|line| line.trim_start().starts_with('%'));
            let magic = magic.and_then(|line| line.split_whitespace().next()).map(str::to_owned);
            cell = magics::python_of(&cell);
            if let Some(fault) = fault(&cell) {
                let with = magic.map(|magic| format!(" with {magic}")).unwrap_or_default();
                let number = cell_lines[0].cell;
                gaps.push(format!("has a cell{with}, number {number}, that {fault}"));
                cell = "\n".repeat(cell_lines.len());
            }
        }
        module.push_str(&cell);
    }
    module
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
            ("pip install a", "None\n"),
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
