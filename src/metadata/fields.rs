//! The fields of METADATA that are compared as sets of values.

use std::collections::{BTreeMap, BTreeSet};

use crate::packaging::{Headers, normalize_name, specifiers_key};
use crate::pair::Pair;
use crate::report::FieldChange;

/// Compared elsewhere, or about the file rather than the project.
const PASSED_OVER: [&str; 7] = [
    "version",
    "requires-dist",
    "provides-extra",
    "metadata-version",
    "description",
    "description-content-type",
    "dynamic",
];
/// What matters most for an upgrade comes first.
const LEADING: [&str; 3] = ["Requires-Python", "License", "Tag"];

/// Each field's values, by what they mean.
type Fields = BTreeMap<String, BTreeMap<String, String>>;

pub fn compare(headers: Pair<&Headers>, tags: Pair<&[String]>) -> Vec<FieldChange> {
    let fields = Pair::from_fn(|side| fields(headers[side], tags[side]));
    let names: BTreeSet<&String> = fields.old.keys().chain(fields.new.keys()).collect();
    let change = |name: &String| {
        let Pair { old, new } = Pair::from_fn(|side| {
            let is_shared =
                |key| fields[side.other()].get(name).is_some_and(|values| values.contains_key(key));
            let own =
                fields[side].get(name).into_iter().flatten().filter(|(key, _)| !is_shared(*key));
            own.map(|(_, value)| value.clone()).collect::<Vec<_>>()
        });
        (old != new).then(|| FieldChange { name: name.clone(), old, new })
    };
    let mut changes: Vec<FieldChange> = names.into_iter().filter_map(change).collect();
    changes.sort_by_key(|change| {
        LEADING.iter().position(|name| *name == change.name).unwrap_or(LEADING.len())
    });
    changes
}

fn fields(headers: &Headers, tags: &[String]) -> Fields {
    let mut fields = Fields::new();
    for (name, value) in headers.iter().chain(tags.iter().map(|tag| ("Tag", tag.as_str()))) {
        let name = name.to_lowercase().replace('_', "-");
        // A folded line can start with a bar.
        let value =
            value.split_whitespace().filter(|word| *word != "|").collect::<Vec<_>>().join(" ");
        let values: Vec<&str> = match name.as_str() {
            _ if PASSED_OVER.contains(&name.as_str()) || value == "UNKNOWN" => continue,
            "keywords" => value.split([',', ' ']).collect(),
            _ => vec![&value],
        };
        for value in values.into_iter().filter(|value| !value.is_empty()) {
            let key = match name.as_str() {
                "name" => normalize_name(value),
                "requires-python" => specifiers_key(value),
                "project-url" => value.to_lowercase().replace(' ', ""),
                _ => value.replace('"', ""),
            };
            fields.entry(spelling(&name)).or_default().insert(key, value.to_owned());
        }
    }
    fields
}

/// As the specification spells a field.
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
