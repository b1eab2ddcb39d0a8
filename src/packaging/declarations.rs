//! What a wheel declares in METADATA, WHEEL and entry_points.txt.

use std::collections::BTreeMap;

use super::headers::Headers;
use super::requirement::Requirement;

#[derive(Debug, Default)]
pub struct Declarations {
    pub headers: Headers,
    /// Those of WHEEL.
    pub wheel_headers: Headers,
    /// Each target and its line, by its group and name.
    pub entry_points: BTreeMap<(String, String), (String, u32)>,
    /// Whether its requirements can't be known without a build, or the other side's can't.
    pub lacks_requirements: bool,
}

impl Declarations {
    pub fn parse(metadata: &[u8], entry_points: &[u8]) -> Self {
        let mut declarations = Self { headers: Headers::parse(metadata), ..Self::default() };
        // Read as importlib.metadata reads it, which is not quite as an INI file.
        let text = encoding_rs::UTF_8.decode(entry_points).0;
        let mut group = "";
        let lines = text.lines().map(str::trim).zip(1..);
        for (line, number) in lines.filter(|(line, _)| !line.starts_with(['#', ';'])) {
            if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                group = name.trim();
            } else if let Some((name, target)) = line.split_once('=') {
                declarations.entry_points.insert(
                    (group.to_owned(), name.trim().to_owned()),
                    (target.split_whitespace().collect(), number),
                );
            }
        }
        declarations
    }

    /// Each with its line.
    pub fn requirements(&self) -> impl Iterator<Item = (Requirement, u32)> {
        let listed = self.headers.with_lines("Requires-Dist").filter(|(text, _)| !text.is_empty());
        listed.map(|(text, line)| (Requirement::parse(text), line))
    }
}
