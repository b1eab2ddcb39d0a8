//! The fields of METADATA that are compared as sets of values.

use std::collections::{BTreeMap, BTreeSet};

use super::restated::Statements;
use crate::packaging::{Declarations, normalize_name, specifiers_key};
use crate::pair::Pair;
use crate::report::FieldChange;

/// These fields are compared elsewhere, or describe the file rather than the project.
#[rustfmt::skip]
const PASSED_OVER: [&str; 7] = [
    "version", "requires-dist", "provides-extra", "metadata-version", "description",
    "description-content-type", "dynamic",
];
/// What matters most for an upgrade comes first.
const LEADING: [&str; 3] = ["Requires-Python", "License", "Tag"];

/// Each field's values and their lines, by what they mean.
type Fields = BTreeMap<String, BTreeMap<String, (String, u32)>>;

pub fn compare(declared: Pair<&Declarations>, tags: Pair<&[String]>) -> Vec<FieldChange> {
    let fields = Pair::from_fn(|side| fields(declared[side], tags[side]));
    let names: BTreeSet<&String> = fields.old.keys().chain(fields.new.keys()).collect();
    let statements = declared.map(|declared| Statements::of(&declared.headers));
    let no_values = BTreeMap::new();
    let mut changes = Vec::new();
    for name in names {
        let values = fields.as_ref().map(|fields| fields.get(name).unwrap_or(&no_values));
        let own: Pair<(Vec<String>, Vec<u32>)> = Pair::from_fn(|side| {
            let own =
                values[side].iter().filter(|(key, _)| !values[side.other()].contains_key(*key));
            own.map(|(_, value)| value.clone()).unzip()
        });
        let Pair { old: (old, old_lines), new: (new, new_lines) } = own;
        if old != new {
            let lines = Pair::new(old_lines, new_lines);
            let restated = Pair::from_fn(|side| {
                let (own, other) = (&statements[side], &statements[side.other()]);
                let values = Pair::new(&old, &new)[side].iter();
                values.filter(|value| other.restates(name, value, own)).cloned().collect()
            });
            changes.push(FieldChange { name: name.clone(), old, new, lines, restated });
        }
    }
    changes.sort_by_key(|change| {
        LEADING.iter().position(|name| *name == change.name).unwrap_or(LEADING.len())
    });
    changes
}

fn fields(declared: &Declarations, tags: &[String]) -> Fields {
    let mut fields = Fields::new();
    // The tags are those of the file's name, which WHEEL need not repeat.
    let tag_lines: BTreeMap<&str, u32> = declared.wheel_headers.with_lines("Tag").collect();
    let tags = tags.iter().map(|tag| ("Tag", &**tag, tag_lines.get(&**tag).copied().unwrap_or(0)));
    for (name, value, line) in declared.headers.iter().chain(tags) {
        let name = name.to_lowercase().replace('_', "-");
        // A folded line can start with a bar.
        let value =
            value.split_whitespace().filter(|word| *word != "|").collect::<Vec<_>>().join(" ");
        if PASSED_OVER.contains(&name.as_str()) || value == "UNKNOWN" {
            continue;
        }
        let values: Vec<&str> =
            if name == "keywords" { value.split([',', ' ']).collect() } else { vec![&value] };
        for value in values.into_iter().filter(|value| !value.is_empty()) {
            let key = match name.as_str() {
                "name" => normalize_name(value),
                "requires-python" => specifiers_key(value),
                "project-url" => value.to_lowercase().replace(' ', ""),
                _ => value.replace('"', ""),
            };
            fields.entry(spelling(&name)).or_default().insert(key, (value.to_owned(), line));
        }
    }
    fields
}

/// The name of a field as the specification spells it.
fn spelling(name: &str) -> String {
    let word = |word: &str| match word {
        "url" => "URL".to_owned(),
        "email" | "page" => word.to_owned(),
        _ => {
            word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
        }
    };
    // PEP 639 gave the licence a new field, and moving to it changes nothing.
    if name == "license-expression" {
        "License".to_owned()
    } else {
        name.split('-').map(word).collect::<Vec<_>>().join("-")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_compared_by_meaning() {
        let cases: [(&str, &str, &[&str]); 6] = [
            ("Name: A_b\nVersion: 1\n", "Name: a-b\nVersion: 2\n", &[]),
            ("License: MIT\nAuthor: UNKNOWN\n", "License-Expression: MIT\n", &[]),
            ("Keywords: a b\n", "Keywords: b,a\n", &[]),
            ("Requires-Python: >=3.8.0\n", "Requires-Python: >= 3.8\n", &[]),
            ("home_page: a\n", "project-url: a\n", &["Home-page", "Project-URL"]),
            ("Author: a\n", "Requires-Python: >=3\n", &["Requires-Python", "Author"]),
        ];
        for (old, new, expected) in cases {
            let declared =
                Pair::new(old, new).map(|text| Declarations::parse(text.as_bytes(), b""));
            let changes = compare(declared.as_ref(), Pair::default());
            let names: Vec<&str> = changes.iter().map(|change| &*change.name).collect();
            assert_eq!(names, expected, "{old:?} → {new:?}");
        }
    }
}
