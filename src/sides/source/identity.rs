//! Which project and version a source tree is, as far as it says without being built.

use toml::Value;

use super::Files;
use super::pyproject::{Pyproject, strings};
use crate::packaging::{Headers, normalize_name};
use crate::report::WheelInfo;

/// Each key of `[project]` that every backend writes alike, and its header.
const FIELDS: [(&str, &str); 6] = [
    ("name", "Name"),
    ("version", "Version"),
    ("description", "Summary"),
    ("classifiers", "Classifier"),
    ("requires-python", "Requires-Python"),
    ("dependencies", "Requires-Dist"),
];

/// The dist-info folder of a tree that is an unpacked wheel.
pub fn dist_info(files: &Files) -> Option<String> {
    if files.is_project() {
        return None;
    }
    let folders = files.names().filter_map(|name| name.strip_suffix("/METADATA"));
    let folders = folders.filter(|folder| folder.ends_with(".dist-info") && !folder.contains('/'));
    // A folder of several distributions is none of them.
    let [only] = folders.collect::<Vec<_>>()[..] else { return None };
    Some(only.to_owned())
}

pub fn name_from(metadata: &str, info: &mut WheelInfo) {
    let headers = Headers::parse(metadata.as_bytes());
    info.name = normalize_name(headers.first("Name").unwrap_or_default());
    info.version = headers.first("Version").unwrap_or_default().to_owned();
}

/// What pyproject.toml states, written as METADATA. What it leaves to the build is `Dynamic`.
pub fn stated_metadata(pyproject: &Pyproject) -> Option<String> {
    let mut headers = Vec::new();
    if let Some(project) = pyproject.get("project") {
        state_project(project, &mut headers);
    } else {
        // Poetry's own table spells constraints in a syntax that only its build translates.
        let poetry = pyproject.get("tool.poetry")?;
        for (key, header) in &FIELDS[..3] {
            headers.extend(strings(poetry.get(key)).map(|value| (*header, value.to_owned())));
        }
        let dynamic = ["Classifier", "Requires-Python", "Requires-Dist", "Provides-Extra"];
        headers.extend(dynamic.map(|header| ("Dynamic", header.to_owned())));
    }
    let line = |(header, value): (&str, String)| {
        format!("{header}: {}\n", value.replace(['\r', '\n'], " "))
    };
    Some(headers.into_iter().map(line).collect())
}

fn state_project(project: &Value, headers: &mut Vec<(&str, String)>) {
    for (key, header) in FIELDS {
        headers.extend(strings(project.get(key)).map(|value| (header, value.to_owned())));
    }
    let extras = project.get("optional-dependencies").and_then(Value::as_table);
    for (extra, requirements) in extras.into_iter().flatten() {
        let extra = normalize_name(extra);
        let requirements = strings(Some(requirements)).map(|text| only_with(&extra, text));
        headers.extend(requirements.map(|requirement| ("Requires-Dist", requirement)));
        headers.push(("Provides-Extra", extra));
    }
    for key in strings(project.get("dynamic")) {
        let dynamic: &[&str] = match key {
            "optional-dependencies" => &["Provides-Extra", "Requires-Dist"],
            _ => FIELDS[2..]
                .iter()
                .find(|field| field.0 == key)
                .map_or(&[], |field| std::slice::from_ref(&field.1)),
        };
        headers.extend(dynamic.iter().map(|header| ("Dynamic", (*header).to_owned())));
    }
}

/// A requirement whose marker also asks for the extra.
fn only_with(extra: &str, requirement: &str) -> String {
    // A URL can hold a semicolon, so after one a space comes before the marker.
    let has_url = requirement.split(';').next().is_some_and(|head| head.contains('@'));
    let separator = if has_url { " ;" } else { ";" };
    match requirement.split_once(separator) {
        Some((head, marker)) => {
            format!("{}{separator} ({}) and extra == \"{extra}\"", head.trim(), marker.trim())
        }
        None => format!("{requirement}{separator} extra == \"{extra}\""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stated(text: &str) -> Option<String> {
        stated_metadata(&Pyproject::parse(text).unwrap())
    }

    #[test]
    fn a_project_table_is_written_as_metadata() {
        let text = r#"
            [project]
            name = "Demo"
            description = "one\nVersion: 9"
            dynamic = ["version", "classifiers"]
            requires-python = ">=3.9"
            dependencies = ["a>=1"]
            optional-dependencies.Fast_IO = ["b; os_name == 'nt' or os_name == 'java'", "c @ file:///c;1"]
        "#;
        insta::assert_snapshot!(stated(text).unwrap(), @r#"
        Name: Demo
        Summary: one Version: 9
        Requires-Python: >=3.9
        Requires-Dist: a>=1
        Requires-Dist: b; (os_name == 'nt' or os_name == 'java') and extra == "fast-io"
        Requires-Dist: c @ file:///c;1 ; extra == "fast-io"
        Provides-Extra: fast-io
        Dynamic: Classifier
        "#);
    }

    #[test]
    fn other_tables_give_a_name_or_nothing() {
        let poetry = stated("[tool.poetry]\nname = 'demo'\nversion = '1'").unwrap();
        assert!(poetry.starts_with("Name: demo\nVersion: 1\nDynamic: "));
        assert_eq!(stated("[tool.ruff]"), None);
    }
}
