//! Which project and version a source tree is, as far as it says without being built.

use super::Files;
use crate::packaging::{Headers, normalize_name};
use crate::report::WheelInfo;

/// Fills in the name and version. Gives the metadata of pyproject.toml if that is all there is.
pub fn identify(files: &Files, info: &mut WheelInfo) -> Option<String> {
    let written = files.text("PKG-INFO");
    let stated = if written.is_some() { None } else { stated_metadata(files) };
    let headers = Headers::parse(written.as_ref().or(stated.as_ref())?.as_bytes());
    info.name = normalize_name(headers.first("Name").unwrap_or_default());
    info.version = headers.first("Version").unwrap_or_default().to_owned();
    stated
}

fn stated_metadata(files: &Files) -> Option<String> {
    let pyproject: toml::Table = toml::from_str(&files.text("pyproject.toml")?).ok()?;
    let project = pyproject.get("project")?;
    let mut text = String::new();
    for (header, key) in [("Name", "name"), ("Version", "version")] {
        if let Some(value) = project.get(key).and_then(toml::Value::as_str) {
            text += &format!("{header}: {}\n", value.replace(['\r', '\n'], " "));
        }
    }
    Some(text)
}
