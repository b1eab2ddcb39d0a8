//! The Python source of a user's file.

use std::path::Path;

use super::notebook::{self, Line};
use super::{Origin, UserFile, has_extension};
use crate::limits;
use crate::python;
use crate::python::syntax::skim;
use crate::text::is_binary;

pub struct Code {
    pub source: Vec<u8>,
    /// Why parts of it are left out, in words that follow the file's name.
    pub gaps: Vec<String>,
    /// Where each line of `source` is, if it is a notebook's.
    notebook_lines: Option<Vec<Line>>,
}

impl UserFile {
    /// The error says why there is no code, in words that follow the file's name.
    pub fn read(&self, max_size: u64) -> Result<Code, String> {
        if self.size > max_size.min(limits::TEXT_SIZE_CEILING) {
            return Err("is over --max-file-size".to_owned());
        }
        let bytes = match &self.origin {
            _ if self.excerpt.is_some() => Ok(self.excerpt.as_deref().unwrap_or_default().to_vec()),
            Origin::Wheel(wheel, at) => wheel.store.read(&wheel.entries[*at]),
            _ => std::fs::read(&self.place),
        };
        let mut source = bytes.map_err(|error| format!("cannot be read: {error}"))?;
        // Python and editors end a line at a carriage return that stands alone, too.
        for at in Vec::from_iter(memchr::memchr_iter(b'\r', &source)) {
            if source.get(at + 1) != Some(&b'\n') {
                source[at] = b'\n';
            }
        }
        if has_extension(&self.place, &["ipynb"]) {
            let (source, lines) = notebook::code_cells(&source)?;
            return Ok(Code {
                source: source.into(),
                gaps: Vec::new(),
                notebook_lines: Some(lines),
            });
        }
        if is_binary(&source) {
            return Err("is binary or UTF-16, which Python doesn't read".to_owned());
        }
        Ok(Code { source, gaps: Vec::new(), notebook_lines: None })
    }
}

impl Code {
    /// Takes out of a notebook what is not Python. This parses it, so it is a step of its own.
    pub fn keep_python(&mut self) {
        if let Some(lines) = &self.notebook_lines {
            let source = String::from_utf8_lossy(&self.source);
            self.source = notebook::python_of(&source, lines, &mut self.gaps).into();
        }
    }

    /// The text of each line of the source.
    pub fn lines(&self) -> Vec<String> {
        let text = python::decode(&self.source).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }

    /// Where a line of the source is, if the file is a notebook.
    pub fn notebook_line(&self, line: u32) -> Option<Line> {
        self.notebook_lines.as_ref()?.get((line as usize).checked_sub(1)?).copied()
    }
}

/// Whether the module at this path seems to import a top-level name.
pub fn imports_name(module: &Path, name: &str) -> bool {
    if !module.metadata().is_ok_and(|metadata| metadata.len() <= limits::TEXT_SIZE) {
        return false;
    }
    let source = std::fs::read(module).unwrap_or_default();
    let is_taken = |import: skim::Import| import.level == 0 && import.module == name;
    skim::imports(&source).into_iter().any(is_taken)
}
