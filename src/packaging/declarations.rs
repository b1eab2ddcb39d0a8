//! What a wheel declares in METADATA and entry_points.txt.

use std::collections::BTreeMap;

use super::headers::Headers;
use super::requirement::Requirement;

#[derive(Debug, Default)]
pub struct Declarations {
    pub headers: Headers,
    /// Each target by its group and name.
    pub entry_points: BTreeMap<(String, String), String>,
}

impl Declarations {
    pub fn parse(metadata: &[u8], entry_points: &[u8]) -> Self {
        let mut declarations = Self { headers: Headers::parse(metadata), ..Self::default() };
        // Read as importlib.metadata reads it, which is not quite as an INI file.
        let text = encoding_rs::UTF_8.decode(entry_points).0;
        let mut group = "";
        for line in text.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';'])) {
            if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                group = name.trim();
            } else if let Some((name, target)) = line.split_once('=') {
                declarations.entry_points.insert(
                    (group.to_owned(), name.trim().to_owned()),
                    target.split_whitespace().collect(),
                );
            }
        }
        declarations
    }

    pub fn requirements(&self) -> impl Iterator<Item = Requirement> {
        self.headers.all("Requires-Dist").filter(|text| !text.is_empty()).map(Requirement::parse)
    }
}
